// What the one-pass allocator learns beforehand: where each value is last used,
// and whether it outlives the strand that defines it.

#include "Machine/RegAlloc/OnePassAllocator.h"

#include <bit>

namespace dagsel::regalloc {

/// Most instructions are plain: short, with no fixed register, and with at most
/// one def, which is not early. For those, gives a bit for each virtual
/// operand. It reads on past the last one, since their number is hard to
/// predict.
[[gnu::always_inline]] inline unsigned
OnePassAllocator::findPlainOperands(MachineInstr MI, const InstrDesc &Desc,
                                    const MachineOperand *Ops) {
  if (MI.NumOperands > MaxPlainOperands || Desc.NumDefs > 1 ||
      Desc.isVariadic() || Desc.isCall() ||
      MI.Opcode < TargetOpcode::FirstTargetOpcode ||
      (Desc.NumDefs == 1 && Desc.OperandList[0].isEarlyClobber()))
    return NotPlain;
  unsigned Virtuals = 0, Fixed = 0;
#pragma GCC unroll 6
  for (unsigned No = MaxPlainOperands; No-- != 0;) {
    Virtuals = 2 * Virtuals + Ops[No].isVirtual();
    Fixed = 2 * Fixed + (Ops[No].FixedReg != 0);
  }
  unsigned Own = (1U << MI.NumOperands) - 1;
  return Fixed & Own ? NotPlain : Virtuals & Own;
}

bool OnePassAllocator::continuesPrevious(uint32_t Id) const {
  llvm::ArrayRef<FlowGraph::Predecessor> Preds = State.Flow->predecessors(Id);
  return Preds.size() == 1 && Preds.front().Block + 1 == Id &&
         State.MF->Blocks[Id].NumParams == 0;
}

/// If the arguments take all the scratch registers, a saved one must serve for
/// the address of the callee.
void OnePassAllocator::ensureScratch(const MachineInstr &Call,
                                     RegClassId Class) {
  RegUnitMask Taken = State.ReservedUnits;
  for (MachineOperand Op : State.MF->operands(Call))
    Taken |= State.getUnits(Op.FixedReg);
  if (!State.findRegister(Class, Taken | State.UntouchedUnits))
    State.UntouchedUnits &= ~State.getUnits(State.findRegister(Class, Taken));
}

void OnePassAllocator::survey() {
  MachineFunction &MF = *State.MF;
  MF.Operands.append(MaxPlainOperands, {});
  VirtualMasks.resize(MF.Instrs.size());
  RegUnitMask Fixed = 0;
  uint32_t Strand = 0;
  auto AddUse = [&](uint32_t Id) {
    Values[Id].LastUse = Position;
    Values[Id].NeedsHome |= Values[Id].Link != Strand;
  };
  for (uint32_t Id = 0; Id != MF.Blocks.size(); ++Id) {
    MachineBlock &Block = MF.Blocks[Id];
    Strand += !continuesPrevious(Id);
    for (VirtReg Param : MF.params(Block))
      Values[index(Param)].DefBlock = Id;
    uint32_t Kept = Block.FirstInstr;
    for (MachineInstr MI : MF.instrs(Block)) {
      const InstrDesc &Desc = MF.getDesc(MI);
      if (makesConstant(MF, MI, Desc)) {
        Values[MF.operands(MI)[0].Value].Home =
            Location::constant(State.Constants.size());
        State.Constants.push_back(MI);
        continue;
      }
      MF.Instrs[Kept++] = MI;
      ++Position;
      const MachineOperand *Ops = MF.operands(MI).data();
      if (unsigned Mask = findPlainOperands(MI, Desc, Ops); Mask != NotPlain) {
        VirtualMasks[Kept - 1] = Mask;
        Fixed |= Desc.ImplicitDefs;
        // The low bit is that of the first operand.
        if (Mask & Ops[0].IsDef) {
          Values[Ops[0].Value].Link = Strand;
          Values[Ops[0].Value].DefBlock = Id;
          --Mask;
        }
        for (; Mask; Mask &= Mask - 1)
          AddUse(Ops[std::countr_zero(Mask)].Value);
        continue;
      }
      VirtualMasks[Kept - 1] = NotPlain;
      Fixed |= MF.getImplicitDefs(MI);
      for (MachineOperand Op : MF.operands(MI)) {
        if (!Op.isVirtual())
          continue;
        Value &V = Values[Op.Value];
        if (Op.FixedReg) {
          Fixed |= State.getUnits(Op.FixedReg);
          V.Hint = Op.FixedReg;
        } else if (Desc.isCall()) [[unlikely]] {
          ensureScratch(MI, MF.VirtRegClasses[Op.Value]);
        }
        if (Op.IsDef) {
          // The results of a call belong to the strand after it.
          V.Link = Strand + Desc.isCall();
          V.DefBlock = Id;
        } else {
          AddUse(Op.Value);
        }
      }
      Strand += Desc.isCall();
    }
    Block.NumInstrs = Kept - Block.FirstInstr;
    ++Position;
    for (const MachineEdge &Edge : MF.edges(Block)) {
      if (Edge.Target <= Id)
        Blocks[Edge.Target].LastLatch = Id;
      for (VirtReg Arg : MF.args(Edge))
        AddUse(index(Arg));
    }
  }
  // A convention that saves more than C's may leave too few for scratch. Those
  // further ones serve all the same, and so the prologue saves them.
  if (MF.Convention != CallConv::C)
    State.UntouchedUnits &= State.TII->Convention.getSaves(CallConv::C).Units;
  NotScratch = State.UntouchedUnits | State.ReservedUnits;
  State.UntouchedUnits &= ~Fixed;
  FreeHomes = State.UntouchedUnits & ~State.ReservedUnits;
}

} // namespace dagsel::regalloc
