#include "dagsel/View/CodeViews.h"

#include "dagsel/DAGText/TextWriter.h"
#include "dagsel/Emit/Relaxation.h"
#include "dagsel/Emit/Statements.h"
#include "dagsel/LLVMImport/IRListing.h"
#include "dagsel/Machine/MachineTrace.h"
#include "dagsel/Machine/Passes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel::view {

using llvm::StringRef;

View makeIRView(const IRListing &Listing, llvm::ArrayRef<std::string> Names,
                SourceFiles *Sources) {
  View Made;
  Made.Stage = IR;
  std::string &Header = Made.Lines.emplace_back(Listing.Header + '(').Text;
  llvm::ListSeparator Comma;
  auto Next = Listing.Values.begin();
  for (size_t I = 0; I != Listing.NumArguments; ++I, ++Next) {
    Header += StringRef(Comma);
    Made.addItemAt(Header.size(), Next->Text.size(), Next->Name).Block = 0;
    Header += Next->Text;
  }
  Header += ") {";
  for (auto [Block, Name] : llvm::zip(Listing.Blocks, Names)) {
    Made.addBlock(Name, Block.Label + ':');
    const IRListing::Value *Last = nullptr;
    for (size_t I = 0; I != Block.NumInstructions; ++I, ++Next) {
      if (Sources && Next->Line != 0 &&
          (!Last || Last->Line != Next->Line || Last->Path != Next->Path)) {
        Made.addLeadingLine("  ; " +
                            Sources->describeLine(Next->Path, Next->Line));
        Last = &*Next;
      }
      Made.addItemLine("  " + Next->Text, Next->Name);
    }
  }
  Made.Lines.push_back({"}"});
  for (auto [Each, Value] : llvm::zip(Made.Items, Listing.Values)) {
    Each.Inputs = Value.Operands;
    if (Value.Is == IRListing::Value::Parameter)
      Each.Is = Item::Parameter;
  }
  return Made;
}

static void addExits(const MachineFunction &MF, const MachineBlock &Block,
                     View &Made) {
  for (const MachineEdge &Edge : MF.edges(Block))
    Made.Blocks.back().Exits.push_back({"", Edge.Target});
}

/// The last line has a `%` for each of `Registers`, in order.
static void addParameters(llvm::ArrayRef<VirtReg> Registers, View &Made,
                          MachineItems &Items) {
  StringRef Text = Made.Lines.back().Text;
  size_t End = 0;
  for (VirtReg Reg : Registers) {
    size_t Start = Text.find('%', End);
    End = Text.find_first_of(",()", Start);
    Items.OfRegister[index(Reg)] = Made.Items.size();
    Made.addItemAt(Start, End - Start, {}).Is = Item::Parameter;
  }
}

static void addInstr(const MachineFunction &MF, uint32_t Position,
                     std::string Text, View &Made, MachineItems &Items) {
  const MachineInstr &MI = MF.Instrs[Position];
  std::vector<VirtReg> Defs;
  for (MachineOperand Op : MF.operands(MI))
    if (Op.isVirtual() && Op.IsDef)
      Defs.push_back(Op.getVirtReg());
  if (MI.Opcode == TargetOpcode::ARGUMENTS) {
    Made.Lines.push_back({std::move(Text), uint32_t(Made.Blocks.size() - 1)});
    return addParameters(Defs, Made, Items);
  }
  Items.OfInstr[Position] = Made.Items.size();
  for (VirtReg Reg : Defs)
    Items.OfRegister[index(Reg)] = Made.Items.size();
  Made.addItemLine(std::move(Text));
}

View makeMachineView(Kind Stage, const MachineFunction &MF,
                     MachineItems &Items) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  printMachineFunction(MF, OS);
  StringRef Rest = Text;
  auto TakeLine = [&] {
    auto [First, Others] = Rest.split('\n');
    Rest = Others;
    return First.str();
  };

  // A block is printed as its header, a line for each instruction, and perhaps
  // one for its edges. Only headers are not indented.
  View Made;
  Made.Stage = Stage;
  Items.OfInstr.assign(MF.Instrs.size(), None);
  Items.OfEdges.assign(MF.Blocks.size(), None);
  Items.OfRegister.assign(MF.VirtRegClasses.size(), None);
  do
    Made.Lines.push_back({TakeLine()});
  while (Rest.starts_with(" "));
  for (auto [Number, Block] : llvm::enumerate(MF.Blocks)) {
    Made.addBlock(MF.Trace->BlockNames[Number], TakeLine());
    addExits(MF, Block, Made);
    addParameters(MF.params(Block), Made, Items);
    for (uint32_t I = 0; I != Block.NumInstrs; ++I)
      addInstr(MF, Block.FirstInstr + I, TakeLine(), Made, Items);
    if (Block.NumEdges != 0 && Stage == Selected) {
      Items.OfEdges[Number] = Made.Items.size();
      Made.addItemLine(TakeLine()).Is = Item::Edges;
    } else if (Block.NumEdges != 0) {
      Made.Lines.push_back({TakeLine(), static_cast<uint32_t>(Number)});
    }
  }
  Made.Lines.push_back({TakeLine()});
  return Made;
}

namespace {
/// Blocks, constants and tables are named as in the machine view.
class ListingNames final : public AsmNames {
public:
  ListingNames(llvm::raw_ostream &OS, const MachineFunction &MF)
      : OS(OS), MF(MF) {}

  void print(MachineOperand Op) override {
    if (Op.Role == MachineOperand::Symbol)
      OS << getName(Op.getSymbol());
    else if (Op.Role == MachineOperand::Block)
      OS << ".L" << MF.Trace->BlockNames[Op.Value];
    else
      OS << (Op.Role == MachineOperand::JumpTable ? ".Ltable" : ".Lconst")
         << Op.Value;
  }
  std::string getName(SymbolId Id) const {
    std::string Text;
    llvm::raw_string_ostream Spelling(Text);
    writeSymbol(Spelling, *MF.Symbols, Id);
    return (llvm::isDigit(Text[1]) ? ".L" : "") + Text.substr(1);
  }

private:
  llvm::raw_ostream &OS;
  const MachineFunction &MF;
};
} // namespace

View makeAssemblyView(const MachineFunction &MF, const TargetEmitter &Emitter,
                      View &Allocated, const MachineItems &Items) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  ListingNames Names(OS, MF);
  std::vector<MachineInstr> Instrs = getRelaxedInstrs(MF, Emitter);
  View Made;
  Made.Stage = Assembly;
  Made.Lines.push_back({Names.getName(MF.Info.Symbol) + ':'});
  for (auto [Number, Block] : llvm::enumerate(MF.Blocks)) {
    const std::string &Name = MF.Trace->BlockNames[Number];
    Made.addBlock(Name, ".L" + Name + ':');
    addExits(MF, Block, Made);
    for (uint32_t I = 0; I != Block.NumInstrs; ++I) {
      const MachineInstr &MI = Instrs[Block.FirstInstr + I];
      uint32_t Origin = Items.OfInstr[Block.FirstInstr + I];
      Text.clear();
      if (MF.getDesc(MI).isMeta())
        Allocated.Items[Origin].Fate = "it encodes to nothing";
      else if (!MachineFunction::isStatement(MI))
        Emitter.print(MF, MI, Names, OS);
      else if (auto Filled = fillStatement(MF, MI, Emitter, Origin, Names, OS))
        Text = Filled->Before + Filled->Text + Filled->After;
      else
        Text = toString(Filled.takeError());
      std::ranges::replace(Text, '\t', ' ');
      for (StringRef Each : llvm::split(Text, '\n')) {
        if (Each = Each.trim(); Each.ends_with(":"))
          Made.Lines.push_back({Each.str(), static_cast<uint32_t>(Number)});
        else if (!Each.empty())
          Made.addItemLine("  " + Each.str()).Origins = {Origin};
      }
    }
  }
  return Made;
}

} // namespace dagsel::view
