// What the machine passes need to know of a target.
#pragma once

#include "dagsel/Machine/CallConv.h"
#include "dagsel/Machine/MachineFunction.h"

namespace dagsel {

class CustomInserter;

struct StackAddress {
  PhysReg Base = 0;
  int64_t Offset = 0;
};

/// Settled before allocation, since it decides which registers are reserved.
struct FrameShape {
  FrameShape() = default;
  FrameShape(const MachineFunction &MF, const FrameConvention &ABI);

  /// Of the stack at the entry, in bytes, and what the function aligns it to
  /// even without an object that needs that.
  uint8_t KnownAlign = 1, Log2ForcedAlign = 0;
  /// Some object needs more alignment than the stack has.
  bool IsRealigned = false;
  bool HasFramePointer = false;
  /// Neither the stack pointer nor the frame pointer can address the locals.
  bool HasBasePointer = false;
  /// Of those two pointers, if it has them.
  RegUnitMask PointerUnits = 0;
};

struct FrameLayout : FrameShape {
  // What the function needs.
  /// The callee-saved registers that it writes.
  RegUnitMask SavedUnits = 0;
  /// The bytes of its locals and spill slots, and of its outgoing arguments,
  /// which lie at the stack pointer. Each is a multiple of its alignment.
  uint64_t LocalSize = 0, OutgoingSize = 0;
  uint8_t Log2LocalAlign = 0;
  /// The prologue is not at the entry, which has one for an empty frame.
  bool IsLate = false;

  // What the target makes of that.
  /// How far the prologue moves the stack pointer after saving registers.
  uint64_t Adjustment = 0;
  /// The lowest address of each area.
  StackAddress Locals{}, IncomingArguments{};
};

/// The functions named emit... append to `MF.Instrs`. All but the prologue and
/// the epilogue must preserve the flags. Those two note their frame effects.
class TargetInstrInfo {
public:
  explicit TargetInstrInfo(const FrameConvention &Convention)
      : Convention(Convention) {}
  virtual ~TargetInstrInfo() = default;

  const FrameConvention &Convention;

  /// Only the narrowing table asks.
  virtual FeatureMask getFeatures() const { return 0; }
  /// Allocatable registers that this function needs for its frame.
  virtual RegUnitMask getReservedUnits(const MachineFunction &MF) const;
  /// The registers that short encodings can name. Saving one more of these in
  /// the prologue is taken to be cheaper than using any other.
  virtual RegUnitMask getCompactUnits() const { return ~RegUnitMask{0}; }
  /// The same, in a function that is optimized for size.
  virtual RegUnitMask getCompactUnitsForSize() const {
    return getCompactUnits();
  }
  /// Exchanges the first two uses of a commutable instruction. By default a
  /// select also gets the low bit of its last operand, the condition, inverted.
  virtual void commute(MachineFunction &MF, const MachineInstr &MI) const;

  // These two run just after selection. They return false for an instruction
  // that they do not know, and the function is then refused.

  /// For hasPostISelHook: changes the opcode or the operands of `MI`.
  virtual bool adjustAfterSelection(MachineFunction &,
                                    MachineInstr & /*MI*/) const {
    return false;
  }
  /// For usesCustomInserter: appends what takes the place of `MI`.
  virtual bool insertCustom(CustomInserter &, MachineInstr /*MI*/) const {
    return false;
  }

  virtual void emitCopy(MachineFunction &MF, PhysReg To, PhysReg From,
                        RegClassId Class) const = 0;
  virtual void emitReload(MachineFunction &MF, PhysReg To, StackAddress From,
                          RegClassId Class) const = 0;
  virtual void emitSpill(MachineFunction &MF, StackAddress To, PhysReg From,
                         RegClassId Class) const = 0;
  /// Either register may be the stack pointer.
  virtual void emitAddImmediate(MachineFunction &MF, PhysReg To, PhysReg From,
                                int64_t Amount) const = 0;
  /// Emits the MemoryForm of the instruction, on a target that has any.
  virtual void emitMemoryForm(MachineFunction &, MachineInstr,
                              StackAddress /*Slot*/) const {
    llvm_unreachable("the target has a MemoryForm, but cannot emit one");
  }
  /// Emits `MI` with `Object` in place of the FrameIndex at `OperandNo`.
  virtual void emitFrameAccess(MachineFunction &MF, MachineInstr MI,
                               unsigned OperandNo,
                               StackAddress Object) const = 0;

  /// Whether prologues honour Info.ProbesStack.
  virtual bool canProbeStack() const { return false; }
  /// Whether the prologue may come after early exits, which then get the
  /// epilogue of an empty frame. Its operands must show all that it writes.
  virtual bool canShrinkWrap() const { return false; }
  /// Fills in the second half of `Frame`.
  virtual void planFrame(const MachineFunction &MF,
                         FrameLayout &Frame) const = 0;
  virtual void emitPrologue(MachineFunction &MF,
                            const FrameLayout &Frame) const = 0;
  /// Also emits `Return`, which may be a tail call.
  virtual void emitEpilogue(MachineFunction &MF, const FrameLayout &Frame,
                            MachineInstr Return) const = 0;

  /// Expands pseudos and improves the code of one block, which is the end of
  /// `MF.Instrs` from `First` on. `LiveOut` has the allocatable registers that
  /// may be read after it.
  virtual void finishBlock(MachineFunction &MF, uint32_t First,
                           RegUnitMask LiveOut) const = 0;

  /// Whether a label may go before position `At` of a finished block.
  virtual bool canSplitBlock(const MachineFunction &,
                             llvm::ArrayRef<MachineInstr> /*Block*/,
                             size_t /*At*/) const {
    return true;
  }
  /// Negates the condition of a branch, or returns false.
  virtual bool invertBranch(MachineFunction &MF, MachineInstr &MI) const = 0;
  virtual void emitJump(MachineFunction &MF, MachineOperand Target) const = 0;
  virtual uint8_t getLog2LoopAlign() const = 0;
  /// Of the lines in which code is fetched, if a short loop is slower across
  /// two of them. Otherwise zero.
  virtual uint8_t getLog2FetchSize() const { return 0; }

  // For Info.OptimizeForSize.

  /// How far a branch gets before it needs its RelaxedForm, if that is known.
  virtual const ImmediateRange *findReach(uint16_t /*Opcode*/) const {
    return nullptr;
  }
  virtual OutliningRules getOutliningRules() const { return {}; }

  // For Info.MarksJumpTargets. Marking the entry is the prologue's work.

  /// Emits what an indirect jump must land on.
  virtual void emitJumpTargetMarker(MachineFunction &) const {}
  /// Lets the jump of a table land anywhere, or returns false.
  virtual bool exemptTableJump(MachineInstr &) const { return false; }

  /// The last change to a function, once the order of its blocks and the sizes
  /// of its instructions are settled: for data that must lie near its users.
  virtual void finishFunction(MachineFunction &) const {}

  /// Null if the target has neither unwind tables nor landing pads.
  virtual const UnwindConvention *getUnwindConvention() const {
    return Convention.ExceptionRegister != 0 ? &Convention : nullptr;
  }
};

} // namespace dagsel
