#include "dagsel/View/CodeViews.h"

#include "dagsel/DAGText/TextWriter.h"
#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/LLVMImport/IRListing.h"
#include "dagsel/Machine/Passes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel::view {

using llvm::StringRef;

View makeIRView(const IRListing &Listing) {
  View Made;
  Made.Stage = IR;
  std::string &Header = Made.Lines.emplace_back(Listing.Header + '(').Text;
  llvm::ListSeparator Comma;
  for (const IRListing::Value &Each : Listing.Arguments) {
    Header += StringRef(Comma);
    Made.addItemAt(Header.size(), Each.Text.size(), Each.Name).Block = 0;
    Header += Each.Text;
  }
  Header += ") {";
  for (const IRListing::Block &Block : Listing.Blocks) {
    Made.addBlock(Block.Name, Block.Name + ':');
    for (const IRListing::Value &Each : Block.Instructions)
      Made.addItemLine("  " + Each.Text, Each.Name);
  }
  Made.Lines.push_back({"}"});
  return Made;
}

static void addExits(const MachineFunction &MF, const MachineBlock &Block,
                     View &Made) {
  for (const MachineEdge &Edge : MF.edges(Block))
    Made.Blocks.back().Exits.push_back({"", Edge.Target});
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
  // one for its edges.
  View Made;
  Made.Stage = Stage;
  Items.OfInstr.assign(MF.Instrs.size(), None);
  Items.OfParam.assign(MF.Params.size(), None);
  while (!Rest.empty() && !Rest.starts_with("bb"))
    Made.Lines.push_back({TakeLine()});
  for (auto [Number, Block] : llvm::enumerate(MF.Blocks)) {
    Made.addBlock("bb" + llvm::utostr(Number), TakeLine());
    addExits(MF, Block, Made);
    size_t End = 0;
    for (uint32_t I = 0; I != Block.NumParams; ++I) {
      StringRef Header = Made.Lines.back().Text;
      size_t Start = Header.find('%', End);
      End = Header.find_first_of(",)", Start);
      Items.OfParam[Block.FirstParam + I] = Made.Items.size();
      Made.addItemAt(Start, End - Start, {});
    }
    for (uint32_t I = 0; I != Block.NumInstrs; ++I) {
      Items.OfInstr[Block.FirstInstr + I] = Made.Items.size();
      Made.addItemLine(TakeLine());
    }
    while (Rest.starts_with(" "))
      Made.Lines.push_back({TakeLine(), static_cast<uint32_t>(Number)});
  }
  Made.Lines.push_back({TakeLine()});
  return Made;
}

namespace {
/// Blocks, constants and tables are numbered as in the machine view.
class ListingNames final : public AsmNames {
public:
  ListingNames(llvm::raw_ostream &OS, const Module &M) : OS(OS), M(M) {}

  void print(MachineOperand Op) override {
    if (Op.Role == MachineOperand::Symbol)
      OS << getName(Op.getSymbol());
    else if (Op.Role == MachineOperand::Block)
      OS << ".Lbb" << Op.Value;
    else
      OS << (Op.Role == MachineOperand::JumpTable ? ".Ltable" : ".Lconst")
         << Op.Value;
  }
  std::string getName(SymbolId Id) const {
    std::string Text;
    llvm::raw_string_ostream Spelling(Text);
    writeSymbol(Spelling, M, Id);
    return (llvm::isDigit(Text[1]) ? ".L" : "") + Text.substr(1);
  }

private:
  llvm::raw_ostream &OS;
  const Module &M;
};
} // namespace

View makeAssemblyView(const MachineFunction &MF, const TargetEmitter &Emitter,
                      const MachineItems &Allocated) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  ListingNames Names(OS, *MF.Symbols);
  View Made;
  Made.Stage = Assembly;
  Made.Lines.push_back({Names.getName(MF.Info.Symbol) + ':'});
  for (auto [Number, Block] : llvm::enumerate(MF.Blocks)) {
    std::string Name = "bb" + llvm::utostr(Number);
    Made.addBlock(Name, ".L" + Name + ':');
    addExits(MF, Block, Made);
    for (auto [I, MI] : llvm::enumerate(MF.instrs(Block))) {
      Text.clear();
      Emitter.print(MF, MI, Names, OS);
      std::ranges::replace(Text, '\t', ' ');
      for (StringRef Each : llvm::split(Text, '\n'))
        if (!Each.trim().empty())
          Made.addItemLine("  " + Each.trim().str()).Origins = {
              Allocated.OfInstr[Block.FirstInstr + I]};
    }
  }
  return Made;
}

} // namespace dagsel::view
