#include "Emit/DebugPrinter.h"

#include "Emit/DebugSections.h"
#include "Emit/UnwindTables.h"
#include "dagsel/Machine/DebugNotes.h"

#include "llvm/ADT/StringExtras.h"

namespace dagsel {

using debug::Field;

DebugPrinter::DebugPrinter(const Module &M, const ObjectFormat &Format,
                           AsmNames &Names, llvm::raw_ostream &Out)
    : Declared(*M.Debug), Format(Format), Names(Names), Out(Out) {
  if (usesDebugFrames(M, Format))
    Out << "\t.cfi_sections\t.debug_frame\n";
  if (Declared.Version != 5)
    return;
  // That is also how an assembler knows the version.
  printFile(0, Declared.getMainFile());
  Files.setMain(Declared.getMainFile());
}

void DebugPrinter::printFile(uint32_t Number, debug::FileId Id) {
  debug::FileId Main = Declared.getMainFile();
  Out << "\t.file\t" << Number << " \"";
  if (Number == 0)
    Out.write_escaped(Declared.Files[Main].Directory) << "\" \"";
  Out.write_escaped(Declared.getPath(Id, {.Source = Main})) << "\"\n";
}

void DebugPrinter::printNewFiles() {
  for (; NumPrintedFiles != Files.Files.size(); ++NumPrintedFiles)
    printFile(NumPrintedFiles + 1, Files.Files[NumPrintedFiles]);
}

void DebugPrinter::beginFunction(const MachineFunction &MF) {
  NeedsLabel.clear();
  Next = 0;
  if (!MF.Debug)
    return;
  Functions.push_back({MF.Debug->Finished, {}, Format.LinkerShortensCode});
  const debug::Code &Body = *Functions.back().Body;
  Rows = Body.Rows;
  NeedsLabel.resize(Body.End + 1);
  auto Mark = [&](debug::Extent Each) {
    NeedsLabel.set(Each.Begin).set(Each.End);
  };
  for (llvm::ArrayRef<debug::Extent> Extents : Body.Scopes)
    std::ranges::for_each(Extents, Mark);
  std::ranges::for_each(Body.Places, Mark, &debug::Code::Place::While);
  for (const debug::Code::Call &Each : Body.Calls)
    NeedsLabel.set(Each.At);
}

void DebugPrinter::printRow(const debug::Code::Row &Row) {
  uint32_t File = Files.getNumber(Declared.describeFile(Row.Source.File));
  printNewFiles();
  Out << "\t.loc\t" << File << ' ' << Row.Source.Line << ' '
      << Row.Source.Column;
  if (Row.EndsPrologue)
    Out << " prologue_end";
  if (std::exchange(IsStatement, Row.IsStatement) != Row.IsStatement)
    Out << " is_stmt " << int{IsStatement};
  if (Row.Source.Discriminator != 0)
    Out << " discriminator " << Row.Source.Discriminator;
  Out << '\n';
}

void DebugPrinter::printLabel() {
  if (Next < NeedsLabel.size() && NeedsLabel[Next])
    Out << ".Lpoint" << Functions.size() - 1 << '_' << Next << ":\n";
  ++Next;
}

void DebugPrinter::beforeInstruction() {
  for (; !Rows.empty() && Rows.front().At == Next; Rows = Rows.drop_front())
    printRow(Rows.front());
  printLabel();
}

void DebugPrinter::afterInstruction() { printLabel(); }

void DebugPrinter::endFunction() {
  printLabel();
  Rows = {};
}

void DebugPrinter::printPoint(uint32_t Function, debug::Point At) {
  Out << ".Lpoint" << Function << '_' << At;
}

static void printSectionLabel(llvm::raw_ostream &Out, unsigned Section,
                              uint64_t Offset) {
  Out << ".Ldebug" << Section << '_' << Offset;
}

void DebugPrinter::printField(unsigned Home, const Field &Next) {
  Out << (Next.Size == 0   ? "\t.uleb128\t"
          : Next.Size == 4 ? "\t.long\t"
                           : "\t.quad\t");
  switch (Next.Role) {
  case Field::CodeAddress:
    printPoint(Next.Subject, Next.From);
    Out << (Next.To != 0 ? "-1" : "");
    break;
  case Field::SymbolAddress:
  case Field::ThreadLocalOffset:
    Names.print(MachineOperand::symbol(SymbolId{Next.Subject}));
    if (Next.Role == Field::ThreadLocalOffset)
      Out << Format.ThreadLocalOffsetSuffix;
    if (Next.From != 0)
      Out << (Next.From > 0 ? "+" : "") << Next.From;
    break;
  case Field::SectionOffset:
    printSectionLabel(Out, Next.Subject, Next.From);
    break;
  case Field::CodeDistance:
    // The label of a call's last byte comes after that.
    printPoint(Next.Subject, Next.To);
    Out << '-';
    printPoint(Next.Subject, Next.From);
    Out << (Next.To % 2 != 0 ? "-1" : "") << (Next.From % 2 != 0 ? "+1" : "");
    break;
  case Field::Span:
    printSectionLabel(Out, Home, Next.To);
    printSectionLabel(Out << '-', Home, Next.From);
    break;
  }
  Out << '\n';
}

/// `Labels` are sorted.
void DebugPrinter::printContents(unsigned Home, const debug::Section &Contents,
                                 llvm::ArrayRef<uint32_t> Labels) {
  constexpr uint32_t BytesPerLine = 64;
  llvm::ArrayRef<Field> Fields = Contents.Fields;
  for (uint32_t At = 0; At != Contents.Bytes.size() || !Labels.empty();) {
    if (!Labels.empty() && Labels.front() == At) {
      printSectionLabel(Out, Home, At);
      Out << ":\n";
      Labels = Labels.drop_front();
    } else if (!Fields.empty() && Fields.front().At == At) {
      printField(Home, Fields.front());
      At += std::max<uint32_t>(Fields.front().Size, 1);
      Fields = Fields.drop_front();
    } else {
      uint32_t End = std::min(
          {At + BytesPerLine, static_cast<uint32_t>(Contents.Bytes.size()),
           Labels.empty() ? UINT32_MAX : Labels.front(),
           Fields.empty() ? UINT32_MAX : Fields.front().At});
      Out << "\t.ascii\t\"";
      Out.write_escaped(llvm::toStringRef(Contents.Bytes).slice(At, End))
          << "\"\n";
      At = End;
    }
  }
}

llvm::Error
DebugPrinter::finish(llvm::function_ref<void(const Section &)> SwitchTo) {
  Declared.LocatesThreadLocals = Format.ThreadLocalOffsetFixup != 0;
  llvm::Expected<debug::Sections> All = writeDwarf(
      Declared, Functions, {Format.PointerSize, Format.IsBigEndian, &Files});
  if (!All)
    return All.takeError();
  printNewFiles();

  std::array<std::vector<uint32_t>, debug::NumSections> Labels;
  for (auto [Home, Contents] : llvm::enumerate(*All))
    for (const Field &Each : Contents.Fields)
      if (Each.Role == Field::SectionOffset)
        Labels[Each.Subject].push_back(Each.From);
      else if (Each.Role == Field::Span)
        Labels[Home].insert(Labels[Home].end(),
                            {static_cast<uint32_t>(Each.From), Each.To});
  for (auto [Home, Contents, Own] : llvm::enumerate(*All, Labels)) {
    if (Contents.Bytes.empty() && Own.empty())
      continue;
    llvm::sort(Own);
    Own.erase(llvm::unique(Own), Own.end());
    SwitchTo(describeDebugSection(*All, Home));
    printContents(Home, Contents, Own);
  }
  return llvm::Error::success();
}

} // namespace dagsel
