// Writes the code of a function as assembly.

#include "Emit/Assembly/Writer.h"

#include "Emit/UnwindTables.h"
#include "dagsel/Emit/Statements.h"
#include "dagsel/Support/InlineAssembly.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dagsel {

using llvm::StringRef;

llvm::Error AssemblyWriter::printStatement(const MachineFunction &MF,
                                           const MachineInstr &MI,
                                           const TargetEmitter &Target) {
  std::string Buffer;
  llvm::raw_string_ostream Scratch(Buffer);
  llvm::SaveAndRestore<llvm::raw_ostream *> Redirect(NamesOut, &Scratch);
  llvm::Expected<FilledStatement> Filled =
      fillStatement(MF, MI, Target, NumStatements++, *this, Scratch);
  if (!Filled)
    return Filled.takeError();
  const AsmStatement &Statement = MF.getStatement(MI);
  std::string Context = "in function '" + M[MF.Info.Symbol].Name.str() + "'";
  if (!Statement.Location.empty())
    Context += ": " + Statement.Location;
  Out << Filled->Before;
  if (!Filled->Text.empty())
    printExcerpt('\t' + Filled->Text, Statement.UsesSecondSyntax, Target,
                 {0, 0, std::move(Context), Statement.Cookies});
  // Its choice of processor must not outlast it.
  auto Says = [&](StringRef Word) {
    return StringRef(Filled->Text).contains(Word);
  };
  if (Job &&
      (Says(".arch ") || Says(".arch\t") || Says(".cpu") || Says(".fpu"))) {
    Job->Parts.push_back(AssemblyJob::Part(Job->Parts.back()));
    Job->Parts.back().Start = Out.tell();
  }
  Out << Filled->After;
  return llvm::Error::success();
}

/// Some instructions have labels such as 1: within them. The program's text may
/// mean its own by 1b or 1f, so these get a number that it will not.
void AssemblyWriter::printRenumbered(StringRef Text) {
  auto IsInName = [](char C) { return isPlainName(std::string{'_', C}); };
  while (!Text.empty()) {
    StringRef Word = Text.take_while(IsInName);
    Text = Text.drop_front(Word.size());
    bool IsLabel = Word.size() == 1
                       ? Text.starts_with(":")
                       : Word.size() == 2 && StringRef("bf").contains(Word[1]);
    Out << (IsLabel && llvm::isDigit(Word[0]) ? "7654" : "") << Word
        << Text.take_front();
    Text = Text.substr(1);
  }
}

llvm::Error AssemblyWriter::printInstr(const MachineFunction &MF,
                                       const MachineInstr &MI,
                                       const TargetEmitter &Target) {
  if (MachineFunction::isStatement(MI))
    return printStatement(MF, MI, Target);
  Out << '\t';
  uint64_t Before = Out.tell();
  if (MF.Info.Statements) {
    std::string Text;
    llvm::raw_string_ostream Scratch(Text);
    llvm::SaveAndRestore<llvm::raw_ostream *> Redirect(NamesOut, &Scratch);
    Target.print(MF, MI, *this, Scratch);
    printRenumbered(Text);
  } else {
    Target.print(MF, MI, *this, Out);
  }
  // A stream that discards its input stays at zero.
  if (Before != 0 && Out.tell() == Before)
    return makeUnexpandedError(MF.getDesc(MI));
  Out << '\n';
  return llvm::Error::success();
}

llvm::Error AssemblyWriter::printWithPatchArea(const MachineFunction &MF,
                                               const MachineInstr &MI,
                                               const TargetEmitter &Target) {
  PatchArea Area = findPatchArea(MF, MI, Target).value_or(PatchArea());
  if (Area.HasCall)
    if (llvm::Error Failure = printInstr(MF, MI, Target))
      return Failure;
  for (unsigned Byte : Area.Nops)
    Out << "\t.byte\t" << Byte << '\n';
  return llvm::Error::success();
}

void AssemblyWriter::printSiteLabels(uint32_t Position, bool IsAfter) {
  for (; !SiteLabels.empty() && SiteLabels.back().Position == Position &&
         SiteLabels.back().IsAfter == IsAfter;
       SiteLabels.pop_back())
    Out << ".Lsite" << NumSiteLabels++ << ":\n";
}

llvm::Error AssemblyWriter::addFunction(const MachineFunction &MF,
                                        const TargetEmitter &Target) {
  startFile();
  if (Job)
    startPart(MF.CPU, MF.Features, Target.getFormat());
  Instrs.assign(MF.Instrs.begin(), MF.Instrs.end());
  if (!Format.AssemblerRelaxesBranches) {
    if (llvm::Error Failure = Encoder.layOut(MF, Target, /*OnlyMeasure=*/true))
      return Failure;
    Encoder.applyRelaxation(Instrs);
  }
  SymbolId Function = MF.Info.Symbol;
  uint8_t Log2Align = getLog2FunctionAlign(MF, Format);
  switchTo(Sections.forFunction(M[Function]), Log2Align);
  StringRef Preamble = Target.getFormat().AsmPreamble;
  bool HasOwnPreamble =
      !Job && !Format.AsmPush.empty() && Preamble != Format.AsmPreamble;
  if (HasOwnPreamble)
    Out << Format.AsmPush << Preamble;
  if (StringRef Prefix = M[Function].Prefix; !Prefix.empty()) {
    if (uint64_t Padding = -Prefix.size() % (uint64_t{1} << Log2Align))
      Out << "\t.zero\t" << Padding << '\n';
    Out << "\t.ascii\t";
    printString(Prefix);
    Out << '\n';
  }
  printDefinition(Function, "function");
  printName(Function);
  Out << ":\n";
  UnwindPrinter Unwinding(MF, Format, FunctionNumber, *this, Out);
  Unwinding.beginFunction();
  if (Debug)
    Debug->beginFunction(MF);
  if (!MF.Sites.empty()) {
    SiteLabels = Sites.addFunction(MF, Sections);
    std::ranges::reverse(SiteLabels);
  }
  uint32_t Position = 0;
  for (auto [Number, Block] : llvm::enumerate(MF.Blocks)) {
    if (Block.MaxPadding == UINT8_MAX)
      printAlignment(Block.Log2Align);
    else
      Out << "\t.p2align\t" << +Block.Log2Align << ",," << +Block.MaxPadding
          << '\n';
    if (Block.Label != SymbolId::None) {
      mark(Defined, Block.Label);
      printName(Block.Label);
      Out << ":\n";
    }
    if (MF.Blocks.size() != 1 || Block.NumEdges != 0) {
      printIndexed(MachineOperand::Block, Number);
      Out << ":\n";
    }
    for (const MachineInstr &MI :
         llvm::ArrayRef(Instrs).slice(Block.FirstInstr, Block.NumInstrs)) {
      Unwinding.beforeInstruction();
      if (Debug)
        Debug->beforeInstruction();
      printSiteLabels(Position, /*IsAfter=*/false);
      if (!MF.getDesc(MI).isMeta())
        if (llvm::Error Failure = printWithPatchArea(MF, MI, Target))
          return Failure;
      printSiteLabels(Position++, /*IsAfter=*/true);
      if (Debug)
        Debug->afterInstruction();
    }
  }
  if (Debug)
    Debug->endFunction();
  Unwinding.endFunction();
  if (HasOwnPreamble)
    Out << Format.AsmPop;
  printDirective(".size", Function, ", .-");
  printReference(Function);
  Out << '\n';
  if (const ExceptionTable *Table = MF.Info.Exceptions.get();
      Table && !Format.Index) {
    switchTo(Sections.forExceptionTable(M[Function]), 0);
    Unwinding.printExceptionTable();
    mark(NeedsCell, Table->Personality);
    for (SymbolId Type : Table->Types)
      mark(NeedsCell, Type);
  }
  printJumpTables(MF);
  printPool(MF);
  ++FunctionNumber;
  return llvm::Error::success();
}

} // namespace dagsel
