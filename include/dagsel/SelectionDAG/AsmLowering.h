// The places that the constraints of inline assembly allow.
#pragma once

#include "dagsel/SelectionDAG/TargetLowering.h"
#include "dagsel/Support/InlineAssembly.h"

namespace dagsel {

/// What is known of an operand before it has a place.
struct AsmValue {
  /// None if it can only be in memory.
  MVT VT{};
  bool IsOutput = false;
  /// It is `Symbol + Signed`, or a number that is `Signed` or `Unsigned`
  /// depending on how its type is extended.
  bool IsConstant = false;
  SymbolId Symbol = SymbolId::None;
  int64_t Signed = 0;
  uint64_t Unsigned = 0;

  bool isNumber() const { return IsConstant && Symbol == SymbolId::None; }
};

struct AsmPlace {
  /// None if the constraint does not allow the value.
  std::optional<AsmOperand::Kind> Role{};
  /// The legal type of each register. A Named place gets its value through
  /// such a register or, if there is no type, through memory.
  MVT Held{};
  unsigned NumParts = 1;
  /// The registers to choose from, in groups of `NumParts`. If there are none,
  /// the allocator chooses from those that hold the type.
  std::vector<PhysReg> Among{};
  int64_t Value = 0;
  std::string Name{};
  /// The value is the address of a Memory place, and not its contents.
  bool IsAddress = false;
  /// How a value that is narrower than `Held` is extended.
  bool ExtendsSign = false;

  explicit operator bool() const { return Role.has_value(); }

  static AsmPlace number(const AsmValue &V, bool Fits, int64_t Value) {
    return V.isNumber() && Fits
               ? AsmPlace{.Role = AsmOperand::Constant, .Value = Value}
               : AsmPlace{};
  }
  static AsmPlace signedIn(const AsmValue &V, int64_t Min, int64_t Max) {
    return number(V, V.Signed >= Min && V.Signed <= Max, V.Signed);
  }
  static AsmPlace unsignedUpTo(const AsmValue &V, uint64_t Max) {
    return number(V, V.Unsigned <= Max, static_cast<int64_t>(V.Unsigned));
  }
  static AsmPlace named(llvm::StringRef Name, MVT Held = {}) {
    return {.Role = AsmOperand::Named, .Held = Held, .Name = Name.str()};
  }
};

/// As many registers of the size of a pointer as the value needs.
AsmPlace placeInIntegers(const TargetLowering &Target, const AsmValue &V,
                         std::vector<PhysReg> Among = {});
/// One register of the kind of `Model`, in the least type that has room.
AsmPlace placeInRegisterLike(const TargetLowering &Target, PhysReg Model,
                             const AsmValue &V,
                             std::vector<PhysReg> Among = {});
/// From `First` up to and including `Last`.
std::vector<PhysReg> listRegisters(PhysReg First, PhysReg Last);
/// What stands between the braces of `Code`, or nothing.
llvm::StringRef getNamedRegister(llvm::StringRef Code);
/// All that have this spelling, or are part of a register that has.
std::vector<PhysReg> findRegisters(const TargetLowering &Target,
                                   llvm::StringRef Name);

/// Adds a line to what brings in the value of operand `No`, or takes it out. In
/// the patterns, {0} stands for that operand and {1} for its carrier, each with
/// any modifier after a colon.
void carryOperand(AsmStatement &Statement, size_t No, llvm::StringRef In,
                  llvm::StringRef Out);

} // namespace dagsel
