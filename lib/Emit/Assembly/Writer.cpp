// Begins and ends a file of assembly, and switches between its sections.

#include "Emit/Assembly/Writer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"

namespace dagsel {

using namespace llvm::ELF;
using llvm::StringRef;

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

  declareUsedSymbols();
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
