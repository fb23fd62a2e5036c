// What `dag-tblgen -gen-load-store` makes of the records of LoadStore.td, where
// the fields are explained.
#pragma once

#include "dagsel/Machine/InstrDesc.h"
#include "dagsel/Object/FixupKind.h"

#include <array>

namespace dagsel {

struct Moves {
  uint16_t Copy, Load, Store;
};

struct FrameInstructions {
  uint16_t AddImmediate, LoadImmediate, Add, And, Jump, FrameAddress;
};

struct ElfFormat {
  uint16_t Machine;
  uint8_t Log2FunctionAlign;
  llvm::ArrayRef<FixupDesc> Fixups;
  llvm::ArrayRef<uint8_t> Nop;
  uint32_t Flags = 0;
  /// As in ElfTarget.
  bool (*WriteAddend)(FixupKind, int64_t Addend, uint8_t *Field) = nullptr;
  const char *AsmPreamble = "";
};

struct AddendField {
  uint8_t Width, From;
  int64_t Bias;
  bool IsPart, IsBigEndian;

  /// Returns false if it does not fit.
  bool write(int64_t Addend, uint8_t *Word) const;
};

struct FeatureDesc {
  const char *Name;
  /// Its own bit, and those of the features that it implies.
  FeatureMask Implies;
};

struct LoweringTables;
struct MatcherTable;

struct LoadStoreTables {
  const LoweringTables *Lowering;
  const MachineTables *Machine;
  const MatcherTable *Matcher;
  uint8_t PointerSize;
  FrameInstructions Frame;
  ElfFormat Elf;
  /// By bit, by RegClassId, by opcode and by opcode.
  llvm::ArrayRef<FeatureDesc> Features;
  llvm::ArrayRef<Moves> MovesOf;
  llvm::ArrayRef<ImmediateRange> ReachOf;
  llvm::ArrayRef<uint16_t> InverseOf;
  bool IsBigEndian = false, TrapsOnMisalignedAccess = false;
};

} // namespace dagsel
