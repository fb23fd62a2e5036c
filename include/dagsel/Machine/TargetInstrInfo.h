// What the machine passes need to know of a target.
#pragma once

#include "dagsel/Machine/MachineFunction.h"

namespace dagsel {

struct StackAddress {
  PhysReg Base = 0;
  int64_t Offset = 0;
};

/// Settled before allocation, since it decides which registers are reserved.
struct FrameShape {
  FrameShape(const MachineFunction &MF, unsigned Log2StackAlign);

  /// Some object needs more alignment than the stack has.
  bool IsRealigned;
  bool HasFramePointer;
  /// Neither the stack pointer nor the frame pointer can address the locals.
  bool HasBasePointer;
  bool ReservesFramePointer;
};

struct FrameLayout {
  // What the function needs.
  /// The callee-saved registers that it writes.
  RegUnitMask SavedUnits = 0;
  /// The bytes of its locals and spill slots, and of its outgoing arguments.
  uint64_t LocalSize = 0, OutgoingSize = 0;
  uint8_t Log2LocalAlign = 0;

  // What the target makes of that.
  /// How far the prologue moves the stack pointer after saving registers.
  uint64_t Adjustment = 0;
  /// The lowest address of each area.
  StackAddress Locals, IncomingArguments, OutgoingArguments;
};

/// The functions named emit... append to `MF.Instrs`. All but the prologue and
/// the epilogue must preserve the flags. Those two note their frame effects.
class TargetInstrInfo {
public:
  virtual ~TargetInstrInfo() = default;

  /// Only the narrowing table asks.
  virtual FeatureMask getFeatures() const { return 0; }
  virtual RegUnitMask getCalleeSavedUnits() const = 0;
  /// Allocatable registers that this function needs for its frame.
  virtual RegUnitMask getReservedUnits(const MachineFunction &MF) const = 0;
  /// The registers that short encodings can name. Saving one more of these in
  /// the prologue is taken to be cheaper than using any other.
  virtual RegUnitMask getCompactUnits() const { return ~RegUnitMask{0}; }
  /// Exchanges the first two uses of a commutable instruction.
  virtual void commute(MachineFunction &MF, const MachineInstr &MI) const = 0;

  virtual void emitCopy(MachineFunction &MF, PhysReg To, PhysReg From,
                        RegClassId Class) const = 0;
  virtual void emitReload(MachineFunction &MF, PhysReg To, StackAddress From,
                          RegClassId Class) const = 0;
  virtual void emitSpill(MachineFunction &MF, StackAddress To, PhysReg From,
                         RegClassId Class) const = 0;
  /// Emits the MemoryForm of `MI`.
  virtual void emitMemoryForm(MachineFunction &MF, MachineInstr MI,
                              StackAddress Slot) const = 0;
  /// Emits `MI` with `Object` in place of the FrameIndex at `OperandNo`.
  virtual void emitFrameAccess(MachineFunction &MF, MachineInstr MI,
                               unsigned OperandNo,
                               StackAddress Object) const = 0;

  /// The most bytes of frame that the instructions can address.
  virtual uint64_t getMaxFrameSize() const = 0;
  /// Whether prologues and dynamic allocations honour Info.ProbesStack.
  virtual bool canProbeStack() const { return false; }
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

  // For Info.MarksJumpTargets. Marking the entry is the prologue's work.

  /// Emits what an indirect jump must land on.
  virtual void emitJumpTargetMarker(MachineFunction &) const {}
  /// Lets the jump of a table land anywhere, or returns false.
  virtual bool exemptTableJump(MachineInstr &) const { return false; }

  /// The last change to a function, once the order of its blocks and the sizes
  /// of its instructions are settled: for data that must lie near its users.
  virtual void finishFunction(MachineFunction &) const {}

  /// A target that overrides this gets unwind tables and landing pads.
  virtual const UnwindConvention *getUnwindConvention() const {
    return nullptr;
  }
};

} // namespace dagsel
