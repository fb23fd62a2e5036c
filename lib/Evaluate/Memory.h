// The evaluator's memory: separate objects of bytes whose bits may be
// undefined. An access must lie within one object.
#pragma once

#include "Evaluate/Values.h"
#include "dagsel/Module/Module.h"

#include <map>
#include <random>

namespace dagsel::eval {

/// Why a run ends early. The first reason is kept, and the work goes on
/// harmlessly to the end of the node.
struct Halt {
  std::string Reason;
  bool IsUndefinedBehavior = false;

  explicit operator bool() const { return !Reason.empty(); }
  void undefined(const llvm::Twine &Why) {
    if (Reason.empty())
      *this = {Why.str(), true};
  }
  void unsupported(const llvm::Twine &Why) {
    if (Reason.empty())
      *this = {Why.str(), false};
  }
};

/// Fills in undefined bits, if it has a seed.
class Chooser {
public:
  explicit Chooser(std::optional<uint64_t> Seed) : Random(Seed) {}
  bool isActive() const { return Random.has_value(); }
  uint64_t next() { return (*Random)(); }
  void settle(RuntimeValue &Value);

private:
  std::optional<std::mt19937_64> Random;
};

class Memory {
public:
  struct Byte {
    uint8_t Bits = 0, Undefined = 0;
    bool IsPoison = false;

    static Byte from(const Lane &Value) {
      return {uint8_t(Value.Bits.getZExtValue()),
              uint8_t(Value.Undefined.getZExtValue()), Value.IsPoison};
    }
  };

  Memory(const Module &M, DataLayout Layout, Chooser &Choices, Halt &Stop)
      : M(M), Layout(Layout), Choices(Choices), Stop(Stop) {}

  /// Its contents are undefined.
  uint64_t allocate(uint64_t Size, uint64_t Align);
  void release(uint64_t Address);
  /// A function or a label has an address, but no bytes.
  uint64_t getAddress(SymbolId Id);
  /// The symbol that starts there, or none.
  SymbolId findSymbol(uint64_t Address) const;

  /// Empty if the access is not allowed.
  llvm::MutableArrayRef<Byte> access(uint64_t Address, uint64_t Size,
                                     bool Writes, uint64_t Align = 1);
  RuntimeValue load(uint64_t Address, MVT VT, uint64_t Align = 1);
  void store(uint64_t Address, const RuntimeValue &Value, uint64_t Align = 1);

private:
  struct Object {
    std::vector<Byte> Bytes;
    SymbolId Name = SymbolId::None;
    /// What it will hold, until it is first used.
    const DataObject *Pending = nullptr;
    bool IsConstant = false;
  };
  void initialize(uint64_t Address, Object &Data);

  const Module &M;
  DataLayout Layout;
  Chooser &Choices;
  Halt &Stop;
  std::map<uint64_t, Object> Objects;
  std::map<SymbolId, uint64_t> Addresses;
  uint64_t NextAddress = 0x10000, BytesInUse = 0;
};

} // namespace dagsel::eval
