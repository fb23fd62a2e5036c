#include "ToyTarget.h"

#include <algorithm>
#include <random>

namespace dagsel::toy {
namespace {

/// So that a set of blocks is one word.
constexpr uint32_t MaxBlocks = 40;

class Generator {
public:
  explicit Generator(uint32_t Seed) : Random(Seed) {}
  MachineFunction run();

private:
  uint32_t below(uint32_t Bound) { return Random() % Bound; }
  RegClassId pickClass() {
    constexpr RegClassId Choices[] = {Word, Word, Long, Single, Double};
    return Choices[below(std::size(Choices))];
  }
  void makeGraph();
  void findDominators();
  VirtReg makeConstant(RegClassId Class);
  VirtReg pickValue(RegClassId Class);
  void addPassed(std::vector<MachineOperand> &Ops, bool AreDefs);
  void addInstr(uint16_t Opcode);
  void addAssembly();
  void addBody();
  void finishBlock(uint32_t Id);

  std::mt19937 Random;
  MachineFunction MF;
  std::vector<std::vector<uint32_t>> Successors;
  std::vector<uint64_t> Dominators;
  /// The values that dominate the end of the code so far.
  std::vector<VirtReg> Available;
  /// How far back an operand may reach, which sets the register pressure.
  uint32_t Reach = 0;
};

void Generator::makeGraph() {
  uint32_t Size = 1 + below(below(4) ? 8 : MaxBlocks);
  std::vector<std::vector<uint32_t>> Edges(Size);
  for (uint32_t From = 0; From + 1 < Size; ++From) {
    if (From != 0 && below(12) == 0)
      continue;
    Edges[From].push_back(From + 1);
    for (uint32_t Extra = below(8) ? below(2) : 2 + below(3); Extra; --Extra)
      Edges[From].push_back(below(3)
                                ? std::clamp(From + below(7), 4U, Size + 2) - 3
                                : 1 + below(Size - 1));
    std::swap(Edges[From].front(), Edges[From][below(Edges[From].size())]);
  }

  std::vector<uint32_t> Postorder, Position(Size);
  uint64_t Seen = 0;
  auto Visit = [&](auto &Self, uint32_t Block) -> void {
    Seen |= uint64_t{1} << Block;
    for (uint32_t To : Edges[Block])
      if (!(Seen >> To & 1))
        Self(Self, To);
    Position[Block] = Postorder.size();
    Postorder.push_back(Block);
  };
  Visit(Visit, 0);
  for (size_t I = Postorder.size(); I-- != 0;)
    for (uint32_t &To : Successors.emplace_back(Edges[Postorder[I]]))
      To = Postorder.size() - 1 - Position[To];
}

void Generator::findDominators() {
  Dominators.assign(Successors.size(), ~uint64_t{0});
  Dominators[0] = 1;
  for (std::vector<uint64_t> Previous; Previous != Dominators;) {
    Previous = Dominators;
    for (uint32_t From = 0; From != Successors.size(); ++From)
      for (uint32_t To : Successors[From])
        Dominators[To] &= Dominators[From] | uint64_t{1} << To;
  }
}

VirtReg Generator::makeConstant(RegClassId Class) {
  VirtReg Reg = MF.createVirtReg(Class);
  if (below(8) == 0)
    MF.append(TargetOpcode::IMPLICIT_DEF, {MachineOperand::def(Reg)});
  else
    MF.append(CONST_WORD + Class,
              {MachineOperand::def(Reg),
               MachineOperand::imm(static_cast<int32_t>(below(3)))});
  return Reg;
}

VirtReg Generator::pickValue(RegClassId Class) {
  for (int Attempt = 0; Attempt != 8 && !Available.empty(); ++Attempt) {
    uint32_t Limit = below(8) ? Reach : Available.size();
    VirtReg Reg = Available.end()[-1 - static_cast<int>(below(std::min<size_t>(
                                           Limit, Available.size())))];
    RegClassId Has = MF.VirtRegClasses[index(Reg)];
    bool IsInteger = Has != Single && Has != Double;
    if (Has == Class || (IsInteger && (Class == Word || Class == Low)))
      return Reg;
  }
  return makeConstant(Class == Low ? RegClassId{Word} : Class);
}

/// Arguments or results, in the registers that a calling convention might use.
void Generator::addPassed(std::vector<MachineOperand> &Ops, bool AreDefs) {
  for (PhysReg Reg : {R0, R1, R2, S0, S1, D1, D2}) {
    if (below(2) == 0)
      continue;
    RegClassId Class = Reg >= D0   ? Double
                       : Reg >= S0 ? Single
                       : below(2)  ? Word
                                   : Long;
    Ops.push_back(AreDefs ? MachineOperand::def(MF.createVirtReg(Class), Reg)
                          : MachineOperand::use(pickValue(Class), Reg));
  }
}

void Generator::addInstr(uint16_t Opcode) {
  const InstrDesc &Desc = MF.Tables->Instrs[Opcode];
  std::vector<MachineOperand> Ops;
  for (const OperandDesc &Op : Desc.operands()) {
    if (Op.Role == OperandDesc::Target)
      Ops.push_back(MachineOperand::indexed(MachineOperand::Successor, 0));
    else if (Op.Role == OperandDesc::Immediate)
      Ops.push_back(MachineOperand::imm(0));
    else if (Ops.size() >= Desc.NumDefs)
      Ops.push_back(MachineOperand::use(pickValue(Op.RegClass), Op.FixedReg));
    else // A later use may take a word for a long, as a zero extension does.
      Ops.push_back(MachineOperand::def(
          MF.createVirtReg(Op.RegClass == Word && !Desc.isMoveReg() &&
                                   below(6) == 0
                               ? RegClassId{Long}
                               : Op.RegClass),
          Op.FixedReg));
  }
  if (Desc.isCall() || Desc.isReturn())
    addPassed(Ops, false);
  if (Desc.isCall() || Desc.variadicOpsAreDefs())
    addPassed(Ops, true);
  MF.append(Opcode, Ops);
  if (Desc.isCall() && below(3) == 0)
    MF.editFacts(MF.Instrs.back()).Clobbers = getUnits({R1, R3, D1});
  for (MachineOperand Op : Ops)
    if (Op.IsDef)
      Available.push_back(Op.getVirtReg());
}

/// An instruction whose constraints are all its own.
void Generator::addAssembly() {
  RegClassId Class = below(2) ? RegClassId{Low} : pickClass();
  bool IsTied = below(2) == 0;
  uint8_t Flags = below(2) ? OperandDesc::EarlyClobber : 0;
  MachineOperand First = MachineOperand::use(pickValue(Class));
  MachineOperand Second = MachineOperand::use(pickValue(Word));
  VirtReg Result = MF.createVirtReg(Class);
  MF.append(ASSEMBLY, {MachineOperand::def(Result), First, Second});
  InstrFacts &Facts = MF.editFacts(MF.Instrs.back());
  Facts.FirstConstraint = MF.Constraints.size();
  if (below(2) == 0)
    Facts.Clobbers = getUnits({R4, D0});
  MF.Constraints.push_back({OperandDesc::Register, Flags, Class, 0, -1});
  MF.Constraints.push_back(
      {OperandDesc::Register, 0, Class, 0, static_cast<int8_t>(IsTied - 1)});
  MF.Constraints.push_back({OperandDesc::Register, 0, Word, 0, -1});
  Available.push_back(Result);
}

void Generator::addBody() {
  for (uint32_t Count = below(4) ? below(6) : below(40); Count; --Count) {
    uint32_t Kind = below(20);
    if (Kind == 0)
      Available.push_back(makeConstant(pickClass()));
    else if (Kind == 1)
      addInstr(TargetOpcode::COPY);
    else if (Kind == 2)
      addInstr(CALL);
    else if (Kind == 3)
      addAssembly();
    else
      addInstr(ADD + below(CONST_WORD - ADD));
  }
}

void Generator::finishBlock(uint32_t Id) {
  MachineBlock &Block = MF.Blocks[Id];
  Block.FirstEdge = MF.Edges.size();
  Block.NumEdges = Successors[Id].size();
  bool IsWeighted = below(3) == 0;
  for (uint32_t To : Successors[Id]) {
    MF.Edges.push_back({To, static_cast<uint32_t>(MF.EdgeArgs.size()),
                        IsWeighted ? 1U << below(12) : 0});
    for (VirtReg Param : MF.params(MF.Blocks[To]))
      MF.EdgeArgs.push_back(pickValue(MF.VirtRegClasses[index(Param)]));
  }
  if (Block.NumEdges == 0)
    addInstr(below(4) ? RETURN : TAIL_CALL);
  else if (Block.NumEdges > 1)
    addInstr(Block.NumEdges == 2 ? BRANCH : SWITCH);
  Block.NumInstrs = MF.Instrs.size() - Block.FirstInstr;
}

MachineFunction Generator::run() {
  MF.Tables = &getTables();
  MF.CalleeSavedUnits = getCalleeSavedUnits();
  MF.Info.OptimizeForSize = below(8) == 0;
  MF.Info.CallsReturnsTwice = below(16) == 0;
  Reach = 2 << below(5);
  makeGraph();
  findDominators();
  MF.Blocks.resize(Successors.size());
  for (uint32_t Id = 1; Id < MF.Blocks.size(); ++Id) {
    MF.Blocks[Id].FirstParam = MF.Params.size();
    MF.Blocks[Id].NumParams = below(4) ? below(3) : below(12);
    for (uint32_t I = 0; I != MF.Blocks[Id].NumParams; ++I)
      MF.Params.push_back(MF.createVirtReg(pickClass()));
  }

  std::vector<std::vector<VirtReg>> AtEnd;
  for (uint32_t Id = 0; Id != MF.Blocks.size(); ++Id) {
    MF.Blocks[Id].FirstInstr = MF.Instrs.size();
    if (Id == 0)
      addInstr(TargetOpcode::ARGUMENTS);
    else
      Available = AtEnd[std::bit_width(Dominators[Id] ^ uint64_t{1} << Id) - 1];
    for (VirtReg Param : MF.params(MF.Blocks[Id]))
      Available.push_back(Param);
    addBody();
    finishBlock(Id);
    AtEnd.push_back(Available);
  }
  return std::move(MF);
}

} // namespace

MachineFunction makeRandomFunction(uint32_t Seed) {
  return Generator(Seed).run();
}

} // namespace dagsel::toy
