// Moves, branches and frames, from the instructions that a description names.
#pragma once

#include "dagsel/LoadStore/Tables.h"
#include "dagsel/Machine/TargetInstrInfo.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace dagsel {

/// From high addresses to low, a frame holds the registers of any variadic
/// arguments, the return address, the frame pointer, the other saved registers,
/// the locals, any dynamic allocations, and the outgoing arguments.
class LoadStoreInstrInfo : public TargetInstrInfo {
public:
  LoadStoreInstrInfo(const LoadStoreTables &Tables, FeatureMask Features);

  // InstrInfo.cpp

  void emitCopy(MachineFunction &MF, PhysReg To, PhysReg From,
                RegClassId Class) const override;
  void emitReload(MachineFunction &MF, PhysReg To, StackAddress From,
                  RegClassId Class) const override;
  void emitSpill(MachineFunction &MF, StackAddress To, PhysReg From,
                 RegClassId Class) const override;
  /// It may use the scratch register, which may also be `To`.
  void emitAddImmediate(MachineFunction &MF, PhysReg To, PhysReg From,
                        int64_t Amount) const override;
  void emitFrameAccess(MachineFunction &MF, MachineInstr MI, unsigned OperandNo,
                       StackAddress Object) const override;
  /// Expands the pseudo-instructions that need no encoding.
  void finishBlock(MachineFunction &MF, uint32_t First,
                   RegUnitMask LiveOut) const override;
  bool invertBranch(MachineFunction &MF, MachineInstr &MI) const override;
  void emitJump(MachineFunction &MF, MachineOperand Target) const override;
  uint8_t getLog2LoopAlign() const override { return 0; }
  FeatureMask getFeatures() const override { return Features; }
  const ImmediateRange *findReach(uint16_t Opcode) const override {
    return &Tables.ReachOf[Opcode];
  }

  // Frame.cpp

  bool canProbeStack() const override { return true; }
  void planFrame(const MachineFunction &MF, FrameLayout &Frame) const override;
  void emitPrologue(MachineFunction &MF,
                    const FrameLayout &Frame) const override;
  void emitEpilogue(MachineFunction &MF, const FrameLayout &Frame,
                    MachineInstr Return) const override;

protected:
  static MachineOperand use(PhysReg Reg) {
    return MachineOperand::physical(Reg);
  }
  static MachineOperand def(PhysReg Reg) {
    return MachineOperand::physical(Reg, /*IsDef=*/true);
  }
  RegUnitMask unitsOf(PhysReg Reg) const {
    return Tables.Machine->Registers[Reg].Units;
  }

  /// The bytes that the saved registers, the locals and the arguments take.
  int64_t measureFrame(const MachineFunction &MF,
                       const FrameLayout &Frame) const;
  void emitStackMove(MachineFunction &MF, int64_t Amount) const;

  /// Appends the instructions that one marked isPseudo stands for.
  virtual void expandPseudo(MachineFunction &MF, MachineInstr MI) const;
  // These may use the scratch register.
  virtual void emitAlignDown(MachineFunction &MF, PhysReg Reg,
                             uint64_t Align) const;
  /// Emits whatever makes `Address` one that `Opcode` can hold, and returns it.
  virtual StackAddress bringInReach(MachineFunction &MF, uint16_t Opcode,
                                    StackAddress Address) const;
  /// Ends an epilogue that has taken down the frame: pops any arguments, and
  /// emits `Return`.
  virtual void emitLastSteps(MachineFunction &MF, const FrameLayout &Frame,
                             MachineInstr Return) const;
  /// An instruction with no operands, if there is one, that lowers the stack
  /// pointer to the scratch register, and touches it every ProbeInterval bytes.
  virtual uint16_t getProbeLoop() const { return TargetOpcode::INVALID; }
  /// In a frame of at most this size, the short or paired forms of a store
  /// reach the saved registers.
  virtual uint64_t getSmallFrameSize() const { return 496; }

  const LoadStoreTables &Tables;
  const FeatureMask Features;

private:
  /// From the incoming arguments to the frame pointer.
  int64_t getFramePointerDepth(const MachineFunction &MF) const;
  /// Visits each saved register with its distance below the incoming arguments,
  /// and returns the aligned size of all.
  int64_t forEachSave(
      const MachineFunction &MF, const FrameLayout &Frame,
      llvm::function_ref<void(PhysReg, RegClassId, int64_t)> Visit) const;
  /// How far the stack pointer moves before the registers are saved.
  int64_t getFirstAdjustment(const MachineFunction &MF,
                             const FrameLayout &Frame) const;

  void emitStackGrowth(MachineFunction &MF, int64_t Size) const;
};

} // namespace dagsel
