// The text form of machine code, for dumps and tests.

#include "dagsel/Machine/MachineFunction.h"
#include "dagsel/Machine/MachineTrace.h"
#include "dagsel/Machine/Passes.h"
#include "dagsel/Module/Module.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel {
namespace {

class Printer {
public:
  Printer(const MachineFunction &MF, llvm::raw_ostream &OS) : MF(MF), OS(OS) {}
  void printFunction();

private:
  void printSymbol(SymbolId Id);
  void printDef(VirtReg Reg);
  void printBlockOperand(uint32_t Id);
  void printOperand(MachineOperand Op, const MachineBlock &Block);
  void printInstr(const MachineInstr &MI, const MachineBlock &Block);
  void printSite(const MachineSite &Site);
  void printBlock(uint32_t Id);

  const MachineFunction &MF;
  llvm::raw_ostream &OS;
};

} // namespace

void Printer::printSymbol(SymbolId Id) {
  OS << '@';
  if (MF.Symbols && !(*MF.Symbols)[Id].Name.empty())
    llvm::printEscapedString((*MF.Symbols)[Id].Name, OS);
  else
    OS << index(Id);
}

void Printer::printDef(VirtReg Reg) {
  OS << '%' << index(Reg) << ':'
     << MF.Tables->RegClasses[MF.VirtRegClasses[index(Reg)]].Name;
}

/// A name from the input may look like an immediate.
void Printer::printBlockOperand(uint32_t Id) {
  OS << (MF.Trace ? "block." : "") << getBlockName(MF, Id);
}

void Printer::printOperand(MachineOperand Op, const MachineBlock &Block) {
  switch (Op.Role) {
  case MachineOperand::None:
    OS << '_';
    break;
  case MachineOperand::Virtual:
    if (Op.IsDef)
      printDef(Op.getVirtReg());
    else
      OS << '%' << Op.Value;
    if (Op.FixedReg)
      OS << "($" << MF.Tables->Registers[Op.FixedReg].Name << ')';
    break;
  case MachineOperand::Physical:
    OS << '$' << MF.Tables->Registers[Op.Value].Name;
    break;
  case MachineOperand::Immediate:
  case MachineOperand::WideImmediate:
    OS << MF.getImm(Op);
    break;
  case MachineOperand::Symbol:
    printSymbol(Op.getSymbol());
    break;
  case MachineOperand::FrameIndex:
    OS << "frame." << Op.Value;
    break;
  case MachineOperand::ConstantPool:
    OS << "const." << Op.Value;
    break;
  case MachineOperand::JumpTable:
    OS << "table." << Op.Value;
    break;
  case MachineOperand::Successor:
    printBlockOperand(MF.edges(Block)[Op.Value].Target);
    break;
  case MachineOperand::Block:
    printBlockOperand(Op.Value);
    break;
  }
  if (Op.TargetFlags)
    OS << '#' << unsigned{Op.TargetFlags};
}

void Printer::printInstr(const MachineInstr &MI, const MachineBlock &Block) {
  llvm::ArrayRef<MachineOperand> Ops = MF.operands(MI);
  bool IsMove = MI.Opcode == TargetOpcode::COPY && Ops.size() == 3;
  auto PrintAll = [&](bool Defs, const char *Lead) {
    bool Any = false;
    for (unsigned No = 0; No != Ops.size() - IsMove; ++No) {
      if ((Ops[No].IsDef || (IsMove && No == 0)) != Defs)
        continue;
      OS << (Any ? ", " : Lead);
      printOperand(Ops[No], Block);
      Any = true;
    }
    return Any;
  };
  OS << "  ";
  if (PrintAll(true, ""))
    OS << " = ";
  OS << MF.getDesc(MI).Name;
  if (IsMove)
    OS << ':' << MF.Tables->RegClasses[Ops[2].getImm()].Name;
  PrintAll(false, " ");
  if (const MachineSite *Site = MF.findSite(MI))
    printSite(*Site);
  OS << '\n';
}

void Printer::printSite(const MachineSite &Site) {
  if (Site.Tag != 0)
    OS << " [tag " << Site.Tag << ']';
  if (Site.NumValues == 0)
    return;
  OS << " [map ";
  llvm::interleaveComma(MF.values(Site), OS, [&](const SiteValue &V) {
    const char *Base = MF.Tables->Registers[V.Base].Name;
    if (V.Role == SiteValue::Constant)
      OS << V.Offset;
    else if (V.Role == SiteValue::InRegister)
      OS << '$' << Base;
    else if (V.Base != 0)
      OS << (V.Role == SiteValue::Address ? "&" : "") << V.Offset << "($"
         << Base << ')';
    else if (V.Role == SiteValue::Address)
      OS << "&frame." << V.Object;
    else
      OS << '%' << V.Kept;
  });
  OS << ']';
}

void Printer::printBlock(uint32_t Id) {
  const MachineBlock &Block = MF.Blocks[Id];
  OS << getBlockName(MF, Id);
  if (Block.NumParams != 0) {
    OS << '(';
    llvm::interleaveComma(MF.params(Block), OS,
                          [&](VirtReg Param) { printDef(Param); });
    OS << ')';
  }
  if (Block.Label != SymbolId::None) {
    OS << " label ";
    printSymbol(Block.Label);
  }
  if (Block.Log2Align)
    OS << " align " << (1U << Block.Log2Align);
  OS << ":\n";
  for (const MachineInstr &MI : MF.instrs(Block))
    printInstr(MI, Block);
  if (Block.NumEdges == 0)
    return;
  OS << "  -> ";
  llvm::interleaveComma(MF.edges(Block), OS, [&](const MachineEdge &Edge) {
    OS << getBlockName(MF, Edge.Target);
    if (!MF.args(Edge).empty()) {
      OS << '(';
      llvm::interleaveComma(MF.args(Edge), OS,
                            [&](VirtReg Arg) { OS << '%' << index(Arg); });
      OS << ')';
    }
    if (Edge.Weight)
      OS << " weight " << Edge.Weight;
  });
  OS << '\n';
}

void Printer::printFunction() {
  static constexpr const char *Roles[] = {"local", "spill", "incoming",
                                          "outgoing"};
  OS << "machine function ";
  printSymbol(MF.Info.Symbol);
  OS << " {\n";
  if (MF.RanOutOfEvictions)
    OS << "  ; the allocator used up its budget for evictions\n";
  for (size_t Id = 0; Id != MF.Frame.size(); ++Id) {
    const FrameObject &Object = MF.Frame[Id];
    OS << "  frame." << Id << ": " << Roles[Object.Role] << ", size "
       << Object.Size << ", align " << (uint64_t{1} << Object.Log2Align);
    if (Object.Role == FrameObject::IncomingArgument)
      OS << ", offset " << Object.Offset;
    OS << '\n';
  }
  for (size_t Id = 0; Id != MF.Constants.size(); ++Id) {
    const PoolConstant &Constant = MF.Constants[Id];
    OS << "  const." << Id << ": bytes "
       << llvm::toHex(llvm::ArrayRef(Constant.Bytes.data(), Constant.Size))
       << '\n';
  }
  for (uint32_t Id = 0; Id != MF.Blocks.size(); ++Id)
    printBlock(Id);
  OS << "}\n";
}

std::string getBlockName(const MachineFunction &MF, uint32_t Id) {
  // Between allocation and block layout, the blocks that were added have none.
  if (MF.Trace && Id < MF.Trace->BlockNames.size())
    return MF.Trace->BlockNames[Id];
  return "bb" + llvm::utostr(Id);
}

void printMachineFunction(const MachineFunction &MF, llvm::raw_ostream &OS) {
  Printer(MF, OS).printFunction();
}

} // namespace dagsel
