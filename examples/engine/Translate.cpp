#include "Translate.h"

#include <map>

using namespace dagsel;
using calc::Op;

namespace {

const std::map<uint16_t, Op> OpOf = {
    {Calc::CONST, Op::Const},   {Calc::ADD, Op::Add},
    {Calc::ADDI, Op::AddImm},   {Calc::SUB, Op::Sub},
    {Calc::MUL, Op::Mul},       {Calc::MULADD, Op::MulAdd},
    {Calc::SHL, Op::Shl},       {Calc::SHR, Op::Shr},
    {Calc::SAR, Op::Sar},       {Calc::AND, Op::And},
    {Calc::OR, Op::Or},         {Calc::XOR, Op::Xor},
    {Calc::EQ, Op::Eq},         {Calc::LT, Op::Lt},
    {Calc::LTU, Op::Ltu},       {Calc::SELECT, Op::Select},
    {Calc::JZ, Op::JumpIfZero}, {Calc::JNZ, Op::JumpIfNotZero},
    {Calc::RET, Op::Return},    {Calc::IMPLICIT_DEF, Op::Const}};

class Translator {
public:
  explicit Translator(const MachineFunction &MF) : MF(MF) {}

  llvm::Expected<calc::Program> run() {
    Out.NumSlots = MF.VirtRegClasses.size();
    std::vector<size_t> Starts;
    for (const MachineBlock &Block : MF.Blocks) {
      Starts.push_back(Out.Code.size());
      for (const MachineInstr &MI : MF.instrs(Block))
        if (!addInstr(MI))
          return llvm::createStringError(llvm::Twine("the calculator has no ") +
                                         MF.getDesc(MI).Name);
      addEdges(Block);
    }
    for (calc::Instr &Each : Out.Code)
      if (Each.Code == Op::Jump)
        Each.Imm = static_cast<int64_t>(Starts[Each.Imm]);
    return std::move(Out);
  }

private:
  bool addInstr(const MachineInstr &MI) {
    if (MI.Opcode == Calc::ARGUMENTS) {
      for (MachineOperand Arg : MF.operands(MI))
        Out.Code.push_back({Op::Arg, {Arg.Value}, Arg.FixedReg - Calc::A0});
      return true;
    }
    if (!OpOf.contains(MI.Opcode))
      return false;
    calc::Instr &New = Out.Code.emplace_back(calc::Instr{OpOf.at(MI.Opcode)});
    for (MachineOperand Operand : MF.operands(MI)) {
      if (Operand.isVirtual())
        New.Slots.push_back(Operand.Value);
      else if (Operand.Role != MachineOperand::Successor)
        New.Imm = MF.getImm(Operand);
    }
    return true;
  }

  /// A block with two edges has ended in a branch that takes the first. One
  /// with none has returned, or else its end cannot be reached.
  void addEdges(const MachineBlock &Block) {
    llvm::ArrayRef<MachineEdge> Edges = MF.edges(Block);
    if (Edges.size() == 2) {
      size_t Branch = Out.Code.size() - 1;
      addEdge(Edges[1]);
      Out.Code[Branch].Imm = static_cast<int64_t>(Out.Code.size());
    }
    if (!Edges.empty())
      addEdge(Edges[0]);
    else if (Block.NumInstrs == 0 ||
             MF.instrs(Block).back().Opcode != Calc::RET)
      Out.Code.push_back({Op::Trap});
  }

  /// The parameters change all at once, and one may be the argument of another,
  /// so the arguments go through new slots.
  void addEdge(const MachineEdge &Edge) {
    uint32_t Temporary = Out.NumSlots;
    for (VirtReg Arg : MF.args(Edge))
      Out.Code.push_back({Op::Move, {Out.NumSlots++, index(Arg)}});
    for (VirtReg Param : MF.params(MF.Blocks[Edge.Target]))
      Out.Code.push_back({Op::Move, {index(Param), Temporary++}});
    Out.Code.push_back({Op::Jump, {}, Edge.Target});
  }

  const MachineFunction &MF;
  calc::Program Out;
};

} // namespace

llvm::Expected<calc::Program> translate(const MachineFunction &MF) {
  return Translator(MF).run();
}
