// What dag-tblgen says of a target's registers and instructions.
#pragma once

#include "dagsel/Support/Ids.h"
#include "dagsel/Support/RegSet.h"

#include "llvm/ADT/ArrayRef.h"

namespace dagsel {

using RegClassId = uint8_t;

struct RegisterDesc {
  const char *Name;
  RegUnitMask Units;
  uint16_t Encoding;
  int16_t DwarfNumber;
};

/// Classes may hold the same registers at different widths, as 32-bit and
/// 64-bit views of one file do. A value moves between such classes for free.
struct RegClassDesc {
  const char *Name;
  /// The allocatable members, the most preferred first.
  llvm::ArrayRef<PhysReg> Order;
  /// The units of `Order`. Equal masks mean views of the same registers.
  RegUnitMask Units;
  /// The bytes that a copy or a spill must move.
  uint8_t Size;
  /// Which of a register's names assembly uses for this class.
  uint8_t NameIndex;
  bool IsAllocatable = true;
};

enum class InstrFlag : uint8_t {
#define DAGSEL_INSTR_FLAG(Enumerator, Field) Enumerator,
#include "dagsel/Machine/InstrFlags.def"
};

/// The values that an immediate operand has room for.
struct ImmediateRange {
  int64_t Min, Max;
  /// These must be clear, as the low bits of a scaled offset are.
  uint32_t ZeroBits;

  constexpr bool contains(int64_t Value) const {
    return Value >= Min && Value <= Max && (Value & ZeroBits) == 0;
  }
  bool operator==(const ImmediateRange &) const = default;
};

/// One slot of an instruction. A compound operand, such as an address, has one
/// of these for each of its parts.
struct OperandDesc {
  enum Kind : uint8_t {
    /// A register. As part of an address it may also be absent, or be a frame
    /// object, a symbol or a constant.
    Register,
    Immediate,
    /// A block to branch to.
    Target,
  };
  enum Flag : uint8_t {
    /// A def that is written before all the uses are read.
    EarlyClobber = 1,
    InAddress = 2,
    Predicate = 4,
    OptionalDef = 8,
  };
  Kind Role;
  uint8_t Flags;
  RegClassId RegClass;
  /// The one register that it must be, or zero.
  PhysReg FixedReg;
  /// For a use: the def that must get the same register, or -1.
  int8_t TiedTo;
  /// For an immediate: a position in MachineTables::Ranges. Zero allows any.
  uint8_t Range = 0;

  bool isPredicate() const { return (Flags & Predicate) != 0; }
  bool isOptionalDef() const { return (Flags & OptionalDef) != 0; }
  bool isEarlyClobber() const { return (Flags & EarlyClobber) != 0; }
  bool isTied() const { return TiedTo >= 0; }
};

/// Opcodes that every target has, before its own.
namespace TargetOpcode {
enum : uint16_t {
  /// Also "none", where a descriptor names another opcode.
  INVALID,
  /// (dst, src), between overlapping classes.
  COPY,
  /// Defines a register and emits nothing.
  IMPLICIT_DEF,
  /// First in the entry block: defines the arguments in their registers.
  ARGUMENTS,
  /// Stands for an effect that needs no code. It may have uses and defs.
  BARRIER,
  /// (dst, src) A new value in the place of an old one, which may be a spill
  /// slot. One on each side of a call lets a collector change that place.
  KEEP,
  /// (dst, src, class), of which one is the pinned register.
  PINNED_COPY,
  /// (pad, action) Ends a block whose last call unwinds to its first successor.
  /// This and those below last until the code is written.
  UNWIND_EDGE,
  /// (statement, its registers and addresses in order, clobbers) It may write
  /// the flags.
  INLINE_ASM,
  /// Ends a block whose last statement has labels. After allocation it is that
  /// statement, with an operand more for each label.
  ASM_GOTO,
  FirstTargetOpcode,
};
} // namespace TargetOpcode

struct InstrDesc {
  const char *Name;
  /// The defs come first. A variadic instruction may have more than these.
  const OperandDesc *OperandList;
  uint64_t Flags;
  /// Registers that it reads and writes without an operand: the flags, or what
  /// a call clobbers. It writes them after it has read all of its operands.
  RegUnitMask ImplicitUses, ImplicitDefs;
  /// The same operation with register operand `MemoryOperand` replaced by an
  /// address, or INVALID. It accesses `MemorySize` bytes, which it needs
  /// aligned only if they are 16. If that operand is a tied use, the address
  /// replaces its def too.
  uint16_t MemoryForm;
  /// For a branch: the form with a longer reach, or INVALID.
  uint16_t RelaxedForm;
  /// Zero for none; the target's SchedClass records are numbered from one.
  uint16_t SchedClass;
  uint8_t MemoryOperand, MemorySize;
  uint8_t NumOperands, NumDefs;
  /// In bytes, or zero if that depends on the operands.
  uint8_t Size;
  /// Some operand is a Target.
  bool NamesBlock = false;
  /// A bit for each operand that has a Range.
  uint32_t RangedOperands = 0;

  bool has(InstrFlag Flag) const { return (Flags >> index(Flag) & 1) != 0; }
#define DAGSEL_INSTR_FLAG(Enumerator, Field)                                   \
  bool Field() const { return has(InstrFlag::Enumerator); }
#include "dagsel/Machine/InstrFlags.def"

  llvm::ArrayRef<OperandDesc> operands() const {
    return {OperandList, NumOperands};
  }
  /// The first slot of the predicate, or -1.
  int findFirstPredOperandIdx() const {
    for (int No = 0; No != NumOperands; ++No)
      if (OperandList[No].isPredicate())
        return No;
    return -1;
  }
  bool isConditionalBranch() const {
    return isBranch() && !isBarrier() && !isIndirectBranch();
  }
  bool isUnconditionalBranch() const {
    return isBranch() && isBarrier() && !isIndirectBranch();
  }
  /// These two hold if any part of the register is read, or written.
  bool hasImplicitUseOf(const RegisterDesc &Reg) const {
    return (ImplicitUses & Reg.Units) != 0;
  }
  bool hasImplicitDefOf(const RegisterDesc &Reg) const {
    return (ImplicitDefs & Reg.Units) != 0;
  }
};

/// A shorter instruction that stands in for another if the operands suit it.
struct NarrowingRow {
  static constexpr unsigned MaxOperands = 8;
  uint16_t Narrow;
  /// For each of its operands, the one of the wide form that it takes.
  uint8_t Sources[MaxOperands];
  /// A bit for each immediate of the wide form that it lacks. Those must be 0.
  uint8_t DroppedSlots;
  /// Its optional def is not a choice, but follows from its predicate.
  bool SetsFlagsUnlessPredicated;
  FeatureMask Required;
  const char *Location;
};

struct NarrowingTable {
  llvm::ArrayRef<NarrowingRow> Rows{};
  /// By the wide form's opcode, and one more.
  llvm::ArrayRef<uint16_t> FirstRows{};
  /// What optional defs write and predicates read, if the target has either.
  PhysReg Flags = 0;
  /// The predicate of an instruction that always runs.
  int32_t Always = 0;

  llvm::ArrayRef<NarrowingRow> getRows(uint16_t Wide) const {
    return Rows.slice(FirstRows[Wide], FirstRows[Wide + 1] - FirstRows[Wide]);
  }
};

struct FrameConvention;

/// Each list is indexed by the matching id.
struct MachineTables {
  llvm::ArrayRef<RegisterDesc> Registers;
  llvm::ArrayRef<RegClassDesc> RegClasses;
  llvm::ArrayRef<InstrDesc> Instrs;
  llvm::ArrayRef<ImmediateRange> Ranges{};
  NarrowingTable Narrowing{};
  const FrameConvention *Frames = nullptr;
  /// INVALID unless some instruction has a delay slot.
  uint16_t DelaySlotNop = TargetOpcode::INVALID;
  /// Some instruction has usesCustomInserter or hasPostISelHook.
  bool HasSelectionHooks = false;
};

} // namespace dagsel
