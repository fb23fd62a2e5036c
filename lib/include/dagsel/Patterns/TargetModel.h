// A target's features, registers, nodes and instructions, numbered and checked.
#pragma once

#include "dagsel/Machine/InstrDesc.h"
#include "dagsel/Patterns/Compatibility.h"
#include "dagsel/Patterns/TypeSet.h"
#include "dagsel/SelectionDAG/Opcodes.h"
#include "dagsel/Support/CallConv.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"

namespace dagsel::tblgen {

/// Subclasses of `Class`, in the order in which the description defines them.
std::vector<const llvm::Record *>
definitionsOf(const llvm::RecordKeeper &Records, llvm::StringRef Class);

struct RegisterModel {
  const llvm::Record *Def = nullptr;
  RegUnitMask Units = 0;
};

struct RegClassModel {
  const llvm::Record *Def = nullptr;
  std::vector<PhysReg> Order;
  RegUnitMask Units = 0;
  TypeSet Types = 0;
  unsigned Size = 0;
};

/// An operand as (outs ...) or (ins ...) names it. It may fill several slots.
struct NamedOperand {
  llvm::StringRef Name;
  const llvm::Record *Def = nullptr;
  unsigned FirstSlot = 0, NumSlots = 0;
};

struct InstrModel {
  const llvm::Record *Def = nullptr;
  std::vector<NamedOperand> Operands; ///< The defs come first.
  std::vector<OperandDesc> Slots;
  unsigned NumDefs = 0;
  bool IsVariadic = false;
  RegUnitMask ImplicitDefs = 0;
  /// Only zero, unless it is a Reach.
  ImmediateRange Reach{0, 0, 0};

  /// Reports an error if there is none.
  const NamedOperand &getOperand(llvm::StringRef Name) const;
};

struct TypesModel {
  FeatureMask Required, Excluded;
  TypeSet Types;
};

/// The subtargets that have one type of pointers.
struct PointerMode {
  FeatureMask Required, Excluded;
  unsigned Bits;
  TypeTable Types;
  /// Those that some of these subtargets have.
  TypeSet LegalTypes = 0;
};

class TargetModel {
public:
  explicit TargetModel(const llvm::RecordKeeper &Records);

  /// The position of a feature, register, register class or instruction.
  unsigned numberOf(const llvm::Record *Def) const { return Numbers.at(Def); }
  ISD::NodeType opcodeOf(const llvm::Record *Node) const;
  static ISD::NodeType genericOpcodeOf(const llvm::Record *Node);
  /// With all that they imply.
  FeatureMask maskOf(llvm::ArrayRef<const llvm::Record *> Features) const;
  /// Whether the Predicates of `Def` can hold for some of those subtargets.
  bool appliesIn(const llvm::Record *Def, const PointerMode &Mode) const;
  /// The legal types that none of them has.
  TypeSet getAbsentTypes(const PointerMode &Mode) const {
    return LegalTypes & ~Mode.LegalTypes;
  }
  /// The features in `Field`, "Required" or "Excluded", of the Predicates of
  /// `Def`.
  FeatureMask featuresOf(const llvm::Record *Def, llvm::StringRef Field) const;
  RegUnitMask unitsOf(llvm::ArrayRef<const llvm::Record *> Registers) const;
  /// Of the register in a field, which need not be set.
  RegUnitMask unitsOf(const llvm::Record *Def, llvm::StringRef Field) const;
  /// What a call with this CallingConvention may write.
  RegUnitMask getClobbers(const llvm::Record *Convention) const;
  /// The class that holds values of one type.
  RegClassId classOf(TypeSet Type) const;
  /// The class of a register that is used as both. Unrelated classes give `A`.
  RegClassId join(RegClassId A, RegClassId B) const;
  /// Returns its position in `Ranges`, which is never zero.
  uint8_t addRange(ImmediateRange Range, const llvm::Record *Owner);

  const llvm::RecordKeeper &Records;
  llvm::StringRef Name;
  /// These two allow for every subtarget.
  TypeTable Types;
  TypeSet LegalTypes = 0;
  /// One, or two if a feature decides.
  std::vector<PointerMode> Modes;
  /// What each register class makes legal, and where.
  std::vector<TypesModel> ClassTypes;
  std::vector<const llvm::Record *> Features, PureNodes, EffectNodes;
  /// Register 0 is no register, and has no record.
  std::vector<RegisterModel> Registers;
  std::vector<RegClassModel> RegClasses;
  std::vector<InstrModel> Instrs;
  /// By CallConv. Null for one that the target lacks.
  std::array<const llvm::Record *, NumCallConvs> Conventions{};
  /// The first allows every immediate.
  std::vector<ImmediateRange> Ranges{{INT32_MIN, INT32_MAX, 0}};

private:
  void readPointerType(const llvm::Record *Def);
  void readRegisters();
  void readRegClasses();
  void readRanges();
  void readNodes();
  void readInstruction(const llvm::Record *Def);
  void addOperand(InstrModel &Instr, const llvm::Record *Def,
                  uint8_t Flags) const;
  void readConventions();

  llvm::DenseMap<const llvm::Record *, unsigned> Numbers;
};

} // namespace dagsel::tblgen
