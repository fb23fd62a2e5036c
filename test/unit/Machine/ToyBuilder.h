// Functions for the toy target, written out in a test.
#pragma once

#include "Catch.h"
#include "ToyTarget.h"
#include "dagsel/Machine/Passes.h"

#include "llvm/Support/Error.h"

namespace dagsel::toy {

/// Builds a function block by block.
struct Builder {
  MachineFunction MF;
  InstrInfo Target;

  Builder() {
    MF.Tables = &getTables();
    MF.CalleeSavedUnits = getCalleeSavedUnits();
    MF.Blocks.emplace_back();
  }
  VirtReg argument(PhysReg Reg) {
    VirtReg Value = MF.createVirtReg(Word);
    add(TargetOpcode::ARGUMENTS, {MachineOperand::def(Value, Reg)});
    return Value;
  }
  void add(uint16_t Opcode, llvm::ArrayRef<MachineOperand> Ops) {
    MF.append(Opcode, Ops);
    ++MF.Blocks.back().NumInstrs;
  }
  VirtReg compute(uint16_t Opcode, std::vector<MachineOperand> Ops) {
    VirtReg Value = MF.createVirtReg(Word);
    Ops.insert(Ops.begin(), MachineOperand::def(Value));
    add(Opcode, Ops);
    return Value;
  }
  void branchOn(VirtReg Value) {
    add(BRANCH, {MachineOperand::indexed(MachineOperand::Successor, 0),
                 MachineOperand::use(Value), MachineOperand::imm(0)});
  }
  void edge(uint32_t To, llvm::ArrayRef<VirtReg> Args = {}) {
    MF.Edges.push_back({To, static_cast<uint32_t>(MF.EdgeArgs.size())});
    MF.EdgeArgs.insert(MF.EdgeArgs.end(), Args.begin(), Args.end());
    ++MF.Blocks.back().NumEdges;
  }
  std::vector<VirtReg> startBlock(uint32_t NumParams = 0) {
    MachineBlock &Block = MF.Blocks.emplace_back();
    Block.FirstInstr = MF.Instrs.size();
    Block.FirstEdge = MF.Edges.size();
    Block.FirstParam = MF.Params.size();
    for (; Block.NumParams != NumParams; ++Block.NumParams)
      MF.Params.push_back(MF.createVirtReg(Word));
    return MF.params(Block);
  }
  void allocate() {
    REQUIRE(toString(MachinePasses().allocateRegisters(MF, Target, true)) ==
            "");
  }
  long count(uint32_t Block, uint16_t Opcode) const {
    return std::ranges::count(MF.instrs(MF.Blocks[Block]), Opcode,
                              &MachineInstr::Opcode);
  }
};

inline MachineOperand use(VirtReg Value, PhysReg Fixed = 0) {
  return MachineOperand::use(Value, Fixed);
}

} // namespace dagsel::toy
