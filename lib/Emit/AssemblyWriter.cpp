// Writes a module as text for GNU as.

#include "Emit/DebugPrinter.h"
#include "Emit/FunctionEncoder.h"
#include "Emit/Sections.h"
#include "Emit/SiteTables.h"
#include "Emit/UnwindTables.h"
#include "dagsel/Emit/AssemblyJob.h"
#include "dagsel/Emit/Statements.h"
#include "dagsel/Support/InlineAssembly.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/raw_ostream.h"

#include <bit>

namespace dagsel {

using namespace llvm::ELF;
using llvm::StringRef;

static bool isPlainName(StringRef Name) {
  return !Name.empty() && Name != "." && !llvm::isDigit(Name[0]) &&
         Name[0] != '$' && llvm::all_of(Name, [](char C) {
           return llvm::isAlnum(C) || C == '_' || C == '.' || C == '$';
         });
}

/// Not even quotes let a name span lines, and the writer's labels start so.
static bool isSpellable(StringRef Name) {
  return Name.find_first_of(StringRef("\n\r\0", 3)) == StringRef::npos &&
         !Name.starts_with(".L") && Name != ".";
}

static bool goesByLabel(const Symbol &S) {
  return isTemporary(S) ||
         (S.Link == Linkage::Internal && !isSpellable(S.Name));
}

namespace {

class AssemblyWriter final : public FileWriter, AsmNames {
public:
  AssemblyWriter(const Module &M, const TargetEmitter &Target, bool IsPIC,
                 llvm::raw_ostream &Out, AssemblyJob *Job = nullptr)
      : M(M), ModuleTarget(Target), Format(Target.getFormat()), Out(Out),
        Job(Job), Sections(M, Known, Format.PointerSize, IsPIC) {}

  llvm::Error addFunction(const MachineFunction &MF,
                          const TargetEmitter &Target) override;
  llvm::Error finish() override;

private:
  void print(MachineOperand Op) override;
  void printIndexed(MachineOperand::Kind Role, uint32_t Index) {
    print(MachineOperand::indexed(Role, Index));
  }
  void printQuotedName(StringRef Name);
  void printString(StringRef Text);
  void printLocalLabel(SymbolId Id);
  void printName(SymbolId Id);
  void printReference(SymbolId Id, int64_t Offset = 0);
  void printDirective(StringRef Directive, SymbolId Id, StringRef Rest = {});
  void printBinding(SymbolId Id);
  void printDefinition(SymbolId Id, StringRef Type);

  void startFile();
  void printHead();
  void printSection(const Section &S);
  void switchTo(SectionId Id, unsigned Log2Align);
  void printAlignment(unsigned Log2Align);
  void startPart(StringRef CPU, StringRef Features, const ObjectFormat &For);
  void printExcerpt(StringRef Text, bool InSecondSyntax,
                    const TargetEmitter &Target, AssemblyJob::Excerpt About);
  llvm::Error printStatement(const MachineFunction &MF, const MachineInstr &MI,
                             const TargetEmitter &Target);
  llvm::Error printInstr(const MachineFunction &MF, const MachineInstr &MI,
                         const TargetEmitter &Target);
  llvm::Error printWithPatchArea(const MachineFunction &MF,
                                 const MachineInstr &MI,
                                 const TargetEmitter &Target);
  void printSiteLabels(uint32_t Position, bool IsAfter);
  void printSiteTable(const SiteTables::Table &Table);
  void printPool(const MachineFunction &MF);
  void printJumpTables(const MachineFunction &MF);
  void printAddressCells();
  void printContents(const DataObject &Object, uint64_t From, uint64_t To);
  llvm::Error printData(const PlacedData &Data);
  llvm::Error printRemainingSymbol(SymbolId Id);
  llvm::Error checkNames() const;

  void mark(llvm::BitVector &Set, SymbolId Id) const {
    Set.resize(M.getSymbolLimit());
    Set.set(index(Id));
  }

  const Module &M;
  const TargetEmitter &ModuleTarget;
  const ObjectFormat &Format;
  llvm::raw_ostream &Out;
  /// If there is one, `Out` is its text, which no person will read.
  AssemblyJob *Job;
  /// Where names go: to `Out`, or into the text of an instruction.
  llvm::raw_ostream *NamesOut = &Out;
  unsigned NumStatements = 0;
  /// They stay empty, since their contents go out as text.
  std::vector<Section> Known;
  SectionTable Sections;
  FunctionEncoder Encoder;
  std::optional<DebugPrinter> Debug;
  SiteTables Sites;
  /// Those that the function still needs, the next one last.
  std::vector<SiteTables::Label> SiteLabels;
  unsigned NumSiteLabels = 0;
  std::vector<MachineInstr> Instrs;
  std::optional<SectionId> CurrentSection;
  unsigned FunctionNumber = 0;
  bool HasStarted = false;
  /// All by SymbolId.
  llvm::BitVector Used, Defined, NeedsCell;
};

} // namespace

/// In the name of a symbol, a backslash stands only for the next character.
void AssemblyWriter::printQuotedName(StringRef Name) {
  if (isPlainName(Name)) {
    Out << Name;
    return;
  }
  Out << '"';
  for (char C : Name)
    Out << (C == '"' || C == '\\' ? "\\" : "") << C;
  Out << '"';
}

void AssemblyWriter::printString(StringRef Text) {
  Out << '"';
  Out.write_escaped(Text);
  Out << '"';
}

void AssemblyWriter::printLocalLabel(SymbolId Id) {
  // A program's own labels may well be .L1 and .L2.
  *NamesOut << (M.HasAssembly ? ".Lsym." : ".L") << index(Id);
  if (StringRef Name = M[Id].Name; isPlainName(Name))
    *NamesOut << (Name[0] == '.' ? "" : ".") << Name;
}

void AssemblyWriter::printName(SymbolId Id) {
  if (goesByLabel(M[Id]))
    printLocalLabel(Id);
  else
    printQuotedName(M[Id].Name);
}

/// In an expression, as finds registers and relocations even between quotes.
/// So an unusual name goes by a label there, which .weakref ties to it.
void AssemblyWriter::printReference(SymbolId Id, int64_t Offset) {
  mark(Used, Id);
  if (goesByLabel(M[Id]) || !isPlainName(M[Id].Name))
    printLocalLabel(Id);
  else
    *NamesOut << M[Id].Name;
  if (Offset != 0)
    Out << (Offset > 0 ? "+" : "") << Offset;
}

void AssemblyWriter::print(MachineOperand Op) {
  if (Op.Role == MachineOperand::Symbol) {
    printReference(Op.getSymbol());
    return;
  }
  *NamesOut << (Op.Role == MachineOperand::Block       ? ".LBB"
                : Op.Role == MachineOperand::JumpTable ? ".LJTI"
                                                       : ".LCPI")
            << FunctionNumber << '_' << Op.Value;
}

void AssemblyWriter::printDirective(StringRef Directive, SymbolId Id,
                                    StringRef Rest) {
  Out << '\t' << Directive << '\t';
  printName(Id);
  Out << Rest;
}

void AssemblyWriter::printBinding(SymbolId Id) {
  const Symbol &S = M[Id];
  if (isTemporary(S) || S.Link == Linkage::Internal)
    return;
  // The program's own text may define it, and with any binding. But a name that
  // only .weakref mentions would be weak.
  if (S.Link == Linkage::Weak || S.IsDefined || !M.HasAssembly ||
      !isPlainName(S.Name))
    printDirective(S.Link == Linkage::Weak ? ".weak" : ".globl", Id, "\n");
  if (S.Visible != Visibility::Default)
    printDirective(S.Visible == Visibility::Hidden ? ".hidden" : ".protected",
                   Id, "\n");
}

void AssemblyWriter::printDefinition(SymbolId Id, StringRef Type) {
  mark(Defined, Id);
  printBinding(Id);
  if (!Type.empty()) {
    printDirective(".type", Id, ",%");
    Out << Type << '\n';
  }
}

/// Not the constructor's work, since the module may be empty until later.
void AssemblyWriter::startFile() {
  if (!std::exchange(HasStarted, true))
    printHead();
  if (M.Debug && !Debug)
    Debug.emplace(M, Format, static_cast<AsmNames &>(*this), Out);
}

void AssemblyWriter::printHead() {
  Out << (Job ? Format.AssemblerPreamble : "") << Format.AsmPreamble;
  if (!M.SourceName.empty()) {
    Out << "\t.file\t";
    printString(M.SourceName);
    Out << '\n';
  }
  // The preamble's choice of features must not outlast it.
  auto Restart = [&] {
    if (Job)
      Job->Parts.push_back(
          {Out.tell(), Job->Parts.front().CPU, Job->Parts.front().Features});
  };
  Restart();
  if (M.Assembly.empty())
    return;
  printExcerpt(M.Assembly + '\n', /*InSecondSyntax=*/false, ModuleTarget,
               {.Start = 0,
                .End = 0,
                .Context = "in module-level assembly",
                .Cookies = {}});
  Restart();
}

void AssemblyWriter::startPart(StringRef CPU, StringRef Features,
                               const ObjectFormat &For) {
  std::string All = (For.AssemblerFeatures + "," + Features).str();
  if (Job->Parts.back().CPU != CPU || Job->Parts.back().Features != All)
    Job->Parts.push_back({Out.tell(), CPU.str(), std::move(All)});
}

void AssemblyWriter::printExcerpt(StringRef Text, bool InSecondSyntax,
                                  const TargetEmitter &Target,
                                  AssemblyJob::Excerpt About) {
  size_t Before = Out.tell();
  Target.printAsmText(Text, InSecondSyntax, Out);
  CurrentSection.reset();
  if (!Job)
    return;
  About.Start = Job->Text.find(Text, Before);
  About.End = Job->Text.size();
  Job->Excerpts.push_back(std::move(About));
}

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
static void printRenumbered(StringRef Text, llvm::raw_ostream &Out) {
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
    printRenumbered(Text, Out);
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

static StringRef getDataDirective(unsigned Size) {
  static constexpr StringRef Directives[] = {".byte", ".short", ".long",
                                             ".quad"};
  return Directives[std::countr_zero(Size)];
}

void AssemblyWriter::printSiteTable(const SiteTables::Table &Table) {
  using Field = SiteTables::Field;
  switchTo(Table.Home, Table.getLog2Align());
  if (SymbolId Id = M.findSymbol(SiteTables::StackMapsName);
      Table.IsStandard && Id != SymbolId::None && !M[Id].IsDefined) {
    mark(Defined, Id);
    printName(Id);
    Out << ":\n";
  }
  for (const Field &Each : Table.Fields) {
    Out << '\t' << getDataDirective(Each.Size) << '\t';
    if (Each.Role == Field::Number)
      Out << Each.Value;
    else if (Each.Role == Field::Address)
      printReference(static_cast<SymbolId>(Each.Value));
    else if (Each.Role == Field::Relative)
      Out << ".Lsite" << Each.Value << "-.";
    else
      Out << ".Lsite" << Each.Value << "-.Lsite" << Each.Base;
    Out << '\n';
  }
}

void AssemblyWriter::printAlignment(unsigned Log2Align) {
  if (Log2Align != 0)
    Out << "\t.p2align\t" << Log2Align << '\n';
}

void AssemblyWriter::printSection(const Section &S) {
  static constexpr std::pair<uint32_t, char> FlagLetters[] = {
      {SHF_ALLOC, 'a'},   {SHF_WRITE, 'w'},      {SHF_EXECINSTR, 'x'},
      {SHF_MERGE, 'M'},   {SHF_TLS, 'T'},        {SHF_GROUP, 'G'},
      {SHF_STRINGS, 'S'}, {SHF_GNU_RETAIN, 'R'}, {SHF_LINK_ORDER, 'o'},
      {SHF_EXCLUDE, 'e'},
  };
  Out << "\t.section\t";
  if (isPlainName(S.Name))
    Out << S.Name;
  else
    printString(S.Name);
  Out << ",\"";
  // The assemblers agree on no letter for a target's own flags.
  uint32_t OwnFlags = S.Kind == SectionKind::Code ? Format.Elf.CodeFlags : 0;
  if (OwnFlags != 0)
    Out << "0x" << llvm::utohexstr(getElfFlags(S) | OwnFlags);
  for (auto [Flag, Letter] : FlagLetters)
    if (OwnFlags == 0 && (getElfFlags(S) & Flag) != 0)
      Out << Letter;
  Out << (S.IsLarge ? "l" : "") << "\",%" << getElfType(S, Format.Elf).second;
  if (S.EntrySize != 0)
    Out << ',' << S.EntrySize;
  if (S.LinkedTo != SymbolId::None) {
    Out << ',';
    printName(S.LinkedTo);
  }
  if (!S.Group.empty()) {
    Out << ',';
    printString(S.Group);
    Out << (S.IsComdat ? ",comdat" : "");
  }
  // A section that an assembler has made already keeps its flags.
  Out << (OwnFlags != 0 ? ",unique,0\n" : "\n");
}

void AssemblyWriter::switchTo(SectionId Id, unsigned Log2Align) {
  Out << '\n';
  if (std::exchange(CurrentSection, Id) != Id)
    printSection(Known[Id]);
  printAlignment(Log2Align);
}

void AssemblyWriter::printPool(const MachineFunction &MF) {
  for (auto [Number, Constant] : llvm::enumerate(MF.Constants)) {
    switchTo(Sections.forPoolConstant(Constant.Size),
             llvm::Log2_32_Ceil(Constant.Size));
    printIndexed(MachineOperand::ConstantPool, Number);
    Out << ":\n\t.byte\t";
    llvm::ListSeparator Comma;
    for (unsigned Byte : llvm::ArrayRef(Constant.Bytes.data(), Constant.Size))
      Out << Comma << Byte;
    Out << '\n';
  }
}

void AssemblyWriter::printJumpTables(const MachineFunction &MF) {
  for (auto [Number, Table] : llvm::enumerate(MF.JumpTables)) {
    switchTo(Sections.forJumpTables(M[MF.Info.Symbol]), 2);
    printIndexed(MachineOperand::JumpTable, Number);
    Out << ":\n";
    for (uint32_t I = 0; I != Table.NumEntries; ++I) {
      Out << "\t.long\t";
      printIndexed(MachineOperand::Block,
                   MF.JumpTableEntries[Table.FirstEntry + I]);
      Out << '-';
      printIndexed(MachineOperand::JumpTable, Number);
      Out << '\n';
    }
  }
}

void AssemblyWriter::printAddressCells() {
  for (unsigned Number : NeedsCell.set_bits()) {
    auto Id = static_cast<SymbolId>(Number);
    if (Id == SymbolId::None)
      continue;
    switchTo(Sections.forAddressCells(), std::countr_zero(Format.PointerSize));
    Out << UnwindPrinter::getCellLabel(Id) << ":\n\t.dc.a\t";
    printReference(Id);
    Out << '\n';
  }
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

void AssemblyWriter::printContents(const DataObject &Object, uint64_t From,
                                   uint64_t To) {
  constexpr size_t BytesPerLine = 64;
  StringRef Text = llvm::toStringRef(Object.Bytes).slice(From, To).rtrim('\0');
  for (size_t Done = 0; Done < Text.size(); Done += BytesPerLine) {
    Out << "\t.ascii\t";
    printString(Text.substr(Done, BytesPerLine));
    Out << '\n';
  }
  if (uint64_t Zeros = To - From - Text.size())
    Out << "\t.zero\t" << Zeros << '\n';
}

llvm::Error AssemblyWriter::printData(const PlacedData &Data) {
  const DataObject &Object = *Data.Object;
  switchTo(Data.Home, Data.Log2Align);
  if (Object.Name != SymbolId::None) {
    printDefinition(Object.Name, "object");
    printDirective(".size", Object.Name, ", ");
    Out << Object.Size << '\n';
    printName(Object.Name);
    Out << ":\n";
  }
  uint64_t Done = 0;
  for (const DataRelocation &Field : Object.Relocations) {
    if (!std::has_single_bit(Field.Size) || Field.Size > 8)
      return makeFieldSizeError(M[Object.Name].Name, Field.Size);
    printContents(Object, Done, Field.Offset);
    Out << '\t' << getDataDirective(Field.Size) << '\t';
    printReference(Field.Target, Field.Addend);
    if (Field.Minus != SymbolId::None) {
      Out << '-';
      printReference(Field.Minus);
    }
    Out << '\n';
    Done = Field.Offset + Field.Size;
  }
  printContents(Object, Done, Object.Size);
  return llvm::Error::success();
}

/// Defines a symbol that has no bytes of its own.
llvm::Error AssemblyWriter::printRemainingSymbol(SymbolId Id) {
  const Symbol &S = M[Id];
  if (S.Role == Symbol::Function || S.Role == Symbol::Data ||
      Defined[index(Id)])
    return llvm::Error::success();
  auto Resolved = resolveAlias(M, S.Base);
  if (!Resolved)
    return Resolved.takeError();
  auto [Base, Offset] = *Resolved;
  if (M[Base].Role != Symbol::IndirectFunction &&
      (!Defined[index(Base)] || M[Base].Link == Linkage::Common))
    return makeUndefinedBaseError(S, M[Base]);
  printDefinition(
      Id, S.Role == Symbol::IndirectFunction ? "gnu_indirect_function" : "");
  printDirective(".set", Id, ", ");
  printReference(Base, Offset + S.Offset);
  Out << '\n';
  return llvm::Error::success();
}

llvm::Error AssemblyWriter::checkNames() const {
  for (unsigned Id : Used.set_bits()) {
    const Symbol &S = M[static_cast<SymbolId>(Id)];
    if (!Defined[Id] && (isTemporary(S) || S.Link == Linkage::Internal))
      return makeUndefinedLocalError(S);
    if (!goesByLabel(S) && !isSpellable(S.Name))
      return makeSymbolError(S, "is a name that assembly cannot spell");
  }
  for (const Section &S : Known)
    if (SymbolId Id = M.findSymbol(S.Name);
        Used[index(Id)] && !goesByLabel(M[Id]))
      return makeSymbolError(M[Id], "names both a symbol and a section, which "
                                    "assembly cannot tell apart");
  return llvm::Error::success();
}

llvm::Error AssemblyWriter::finish() {
  startFile();
  printAddressCells();
  for (const SiteTables::Table &Table : Sites.finish(Sections))
    printSiteTable(Table);
  llvm::Expected<std::vector<PlacedData>> Placed = Sections.placeData();
  if (!Placed)
    return Placed.takeError();
  for (const PlacedData &Data : *Placed)
    if (llvm::Error Failure = printData(Data))
      return Failure;
  Out << '\n';
  for (const DataObject &Object : M.data())
    if (const Symbol &S = M[Object.Name]; S.Link == Linkage::Common) {
      printDefinition(Object.Name, "object");
      printDirective(".comm", Object.Name, ", ");
      Out << std::max<uint64_t>(Object.Size, 1) << ", " << (1ULL << S.Log2Align)
          << '\n';
    }
  Used.resize(M.getSymbolLimit());
  Defined.resize(M.getSymbolLimit());
  for (uint32_t Id = 1; Id != M.getSymbolLimit(); ++Id)
    if (llvm::Error Failure = printRemainingSymbol(static_cast<SymbolId>(Id)))
      return Failure;

  if (Debug)
    if (llvm::Error Failure =
            Debug->finish([&](const Section &S) { printSection(S); }))
      return Failure;

  for (unsigned Number : Used.set_bits()) {
    auto Id = static_cast<SymbolId>(Number);
    if (!goesByLabel(M[Id]) && !isPlainName(M[Id].Name)) {
      Out << "\t.weakref\t";
      printLocalLabel(Id);
      Out << ", ";
      printName(Id);
      Out << '\n';
    }
    if (!Defined[Number])
      printBinding(Id);
  }
  Out << "\t.section\t.note.GNU-stack,\"\",%progbits\n";
  Used |= Defined;
  return checkNames();
}

std::unique_ptr<FileWriter> createAssemblyWriter(const Module &M,
                                                 const TargetEmitter &Target,
                                                 bool IsPIC,
                                                 llvm::raw_ostream &Out) {
  return std::make_unique<AssemblyWriter>(M, Target, IsPIC, Out);
}

namespace {
class AssemblingWriter final : public FileWriter {
public:
  AssemblingWriter(const Module &M, AssemblyJob Begun, Assembler *Assemble)
      : Job(std::move(Begun)), Writer(M, *Job.Target, Job.IsPIC, Text, &Job),
        Assemble(Assemble) {}

  llvm::Error addFunction(const MachineFunction &MF,
                          const TargetEmitter &Target) override {
    return Writer.addFunction(MF, Target);
  }
  llvm::Error finish() override {
    if (llvm::Error Failure = Writer.finish())
      return Failure;
    return Assemble(Job);
  }

private:
  AssemblyJob Job;
  llvm::raw_string_ostream Text{Job.Text};
  AssemblyWriter Writer;
  Assembler *Assemble;
};
} // namespace

std::unique_ptr<FileWriter>
createAssemblingWriter(const Module &M, AssemblyJob Job, Assembler *Assemble) {
  return std::make_unique<AssemblingWriter>(M, std::move(Job), Assemble);
}

} // namespace dagsel
