// A target that is hard on an allocator: few registers, two views of them, a
// subclass, floats that overlap, and every kind of constraint.
#pragma once

#include "dagsel/Machine/TargetInstrInfo.h"

#include <initializer_list>

namespace dagsel::toy {

// clang-format off
enum : PhysReg {
  R0 = 1, R1, R2, R3, R4, R5, S0, S1, S2, S3, S4, S5, S6, S7, D0, D1, D2, D3,
  FLAGS
};
enum : RegClassId { Word, Long, Single, Double, Low };
enum : uint16_t {
  // Made from values at random.
  ADD = TargetOpcode::FirstTargetOpcode, ADD_TIED, ADD_LONG, NEGATE, ADD_LOW,
  EXCLUSIVE, EXCLUSIVE_TIED, DIVIDE, SHIFT, ACCUMULATE, STORE, ADD_SINGLE,
  ADD_DOUBLE, FUSED, WIDEN, NARROW, TO_SINGLE, FROM_DOUBLE,
  // One for each class but the subclass.
  CONST_WORD, CONST_LONG, CONST_SINGLE, CONST_DOUBLE,
  CALL, RETURN, TAIL_CALL, BRANCH, SWITCH, JUMP, IN_MEMORY,
  ASSEMBLY, COMPARE, COUNT, READ_FLAGS
};
// clang-format on

const MachineTables &getTables();
RegUnitMask getUnits(std::initializer_list<PhysReg> Regs);
inline RegUnitMask getCalleeSavedUnits() { return getUnits({R3, R5, D3}); }

inline constexpr FrameConvention NoFrames{};

/// Enough for allocation and block layout; it has no frames.
class InstrInfo final : public TargetInstrInfo {
public:
  RegUnitMask Reserved = 0, Compact = ~RegUnitMask{0};

  InstrInfo() : TargetInstrInfo(NoFrames) {}

  RegUnitMask getReservedUnits(const MachineFunction &) const override {
    return Reserved;
  }
  RegUnitMask getCompactUnits() const override { return Compact; }
  void commute(MachineFunction &MF, const MachineInstr &MI) const override {
    std::swap(MF.operands(MI)[1], MF.operands(MI)[2]);
  }
  bool invertBranch(MachineFunction &MF, MachineInstr &MI) const override {
    MF.operands(MI).back().Value ^= 1;
    return true;
  }
  void emitJump(MachineFunction &MF, MachineOperand Target) const override {
    MF.append(JUMP, {Target});
  }
  uint8_t getLog2LoopAlign() const override { return 2; }

  void emitCopy(MachineFunction &, PhysReg, PhysReg,
                RegClassId) const override {}
  void emitReload(MachineFunction &, PhysReg, StackAddress,
                  RegClassId) const override {}
  void emitSpill(MachineFunction &, StackAddress, PhysReg,
                 RegClassId) const override {}
  void emitAddImmediate(MachineFunction &, PhysReg, PhysReg,
                        int64_t) const override {}
  void emitFrameAccess(MachineFunction &, MachineInstr, unsigned,
                       StackAddress) const override {}
  void planFrame(const MachineFunction &, FrameLayout &) const override {}
  void emitPrologue(MachineFunction &, const FrameLayout &) const override {}
  void emitEpilogue(MachineFunction &, const FrameLayout &,
                    MachineInstr) const override {}
  void finishBlock(MachineFunction &, uint32_t, RegUnitMask) const override {}
};

/// Any control flow, irreducible loops included, in SSA form.
MachineFunction makeRandomFunction(uint32_t Seed);

} // namespace dagsel::toy
