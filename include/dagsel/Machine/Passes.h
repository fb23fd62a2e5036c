// The passes between instruction selection and encoding.
#pragma once

#include <memory>

namespace llvm {
class Error;
class raw_ostream;
} // namespace llvm

namespace dagsel {

struct MachineFunction;
class TargetInstrInfo;

/// Run them all on each function, in the order in which they are declared:
/// the later ones use what the first has learnt. It keeps its memory from one
/// function to the next. Errors do not name the function.
class MachinePasses {
public:
  MachinePasses();
  ~MachinePasses();

  /// Replaces virtual registers and block parameters. What it inserts is
  /// `COPY to, from, class`, where one side may be the FrameIndex of a spill
  /// slot. So may the MemoryOperand of an instruction with a MemoryForm.
  /// With `Check`, a symbolic checker confirms the result, and the verifier
  /// runs after this pass and each later one.
  llvm::Error allocateRegisters(MachineFunction &MF, const TargetInstrInfo &TII,
                                bool Check = false);
  /// Places the frame objects, adds the prologue and the epilogues, and leaves
  /// only instructions of the target. Fails if the frame is too large.
  llvm::Error layOutFrame(MachineFunction &MF, const TargetInstrInfo &TII);
  /// Orders the blocks and completes their branches.
  /// With `Narrow`, instructions then take the shorter forms that the target
  /// lists, and `WhyWide` is told why any did not.
  llvm::Error layOutBlocks(MachineFunction &MF, const TargetInstrInfo &TII,
                           bool Narrow = true,
                           llvm::raw_ostream *WhyWide = nullptr);
  /// Fails if an immediate is outside its operand's range, `Check` or not.
  llvm::Error checkFinished(const MachineFunction &MF);
  /// Fills any delay slots, and notes how to unwind from each instruction. The
  /// code may not change again.
  void describe(MachineFunction &MF, const TargetInstrInfo &TII);

private:
  struct Impl;
  std::unique_ptr<Impl> Self;
};

/// Works at any stage.
void printMachineFunction(const MachineFunction &MF, llvm::raw_ostream &OS);

} // namespace dagsel
