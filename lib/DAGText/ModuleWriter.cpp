#include "dagsel/DAGText/ModuleWriter.h"

#include "DAGText/Keywords.h"
#include "dagsel/DAGText/TextWriter.h"
#include "dagsel/SelectionDAG/Reachability.h"
#include "dagsel/Support/ExceptionTable.h"
#include "dagsel/Support/InlineAssembly.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel {

void SymbolSelection::addFunction(const SelectionDAG &DAG, bool KeepDead) {
  const Module &M = DAG.getModule();
  Uses.resize(M.getSymbolLimit());
  std::vector<SymbolId> Pending{DAG.Info.Symbol, DAG.Info.EntryHook};
  if (const ExceptionTable *Table = DAG.Info.Exceptions.get()) {
    Pending.push_back(Table->Personality);
    llvm::append_range(Pending, Table->Types);
  }
  if (DAG.Info.Statements)
    for (const AsmStatement &Statement : *DAG.Info.Statements)
      for (const AsmOperand &Operand : Statement.Operands)
        Pending.push_back(Operand.Symbol);
  Reachability Graph(DAG, KeepDead);
  for (SDValue V; V.Id != DAG.size(); ++V.Id)
    if (Graph.isLive(V) &&
        getPayloadKind(DAG.getOpcode(V)) == PayloadKind::Symbol)
      Pending.push_back(DAG[V].getSymbol());
  for (BlockId B : Graph.blocks())
    Pending.push_back(DAG.getBlockLabel(B));

  llvm::DenseMap<uint32_t, const DataObject *> Contents;
  for (const DataObject &Object : M.data())
    Contents[index(Object.Name)] = &Object;
  while (!Pending.empty()) {
    SymbolId Id = Pending.back();
    Pending.pop_back();
    if (Id == SymbolId::None || contains(Id))
      continue;
    Uses[index(Id)] = Referenced;
    Pending.insert(Pending.end(), {M[Id].Base, M[Id].Associated});
    if (const DataObject *Object = Contents.lookup(index(Id)))
      for (const DataRelocation &Each : Object->Relocations)
        Pending.insert(Pending.end(), {Each.Target, Each.Minus});
  }
  Uses[index(DAG.Info.Symbol)] = HasBody;
}

bool SymbolSelection::isDefined(const Module &M, SymbolId Id) const {
  while (M[Id].Base != SymbolId::None)
    Id = M[Id].Base;
  return M[Id].Role == Symbol::Data || Uses[index(Id)] == HasBody;
}

namespace {

class HeaderWriter {
public:
  HeaderWriter(llvm::raw_ostream &OS, const Module &M,
               llvm::ArrayRef<uint32_t> Numbers)
      : OS(OS), M(M), Numbers(Numbers) {}

  void writeName(SymbolId Id) { writeSymbol(OS << ' ', M, Id, Numbers); }
  void writeDeclaration(SymbolId Id, const Symbol &Declared);
  void writeData(const DataObject &Object);
  void writeInitializers(const char *Keyword, llvm::ArrayRef<Initializer> List);

private:
  void writeWord(llvm::StringRef Word) {
    if (!Word.empty())
      OS << ' ' << Word;
  }

  llvm::raw_ostream &OS;
  const Module &M;
  llvm::ArrayRef<uint32_t> Numbers;
};

void HeaderWriter::writeDeclaration(SymbolId Id, const Symbol &Declared) {
  OS << "declare " << keywords::SymbolRoles[Declared.Role];
  writeName(Id);
  if (Declared.Base != SymbolId::None) {
    OS << " of";
    writeName(Declared.Base);
    writeOffset(OS, Declared.Offset);
  }
  writeWord(keywords::Linkages[index(Declared.Link)]);
  writeWord(keywords::Visibilities[index(Declared.Visible)]);
  writeWord(keywords::TLSModels[index(Declared.ThreadLocal)]);
  if (Declared.IsDSOLocal && Declared.Link != Linkage::Internal &&
      Declared.Link != Linkage::Private)
    writeWord("dso_local");
  writeWord(Declared.IsRetained ? "retained" : "");
  if (Declared.Log2Align)
    OS << " align " << (uint64_t{1} << Declared.Log2Align);
  if (!Declared.Section.empty())
    writeQuoted(OS << " section ", Declared.Section);
  if (!Declared.Comdat.empty())
    writeQuoted(OS << " comdat ", Declared.Comdat);
  writeWord(Declared.KeepsDuplicates ? "no_deduplicate" : "");
  writeWord(Declared.IsFar ? "far" : "");
  writeWord(Declared.IsInLargeSection ? "large_section" : "");
  writeWord(Declared.IsInSmallSection ? "small_section" : "");
  writeWord(Declared.IsInZeroSection ? "zero_section" : "");
  if (Declared.Associated != SymbolId::None) {
    OS << " associated";
    writeName(Declared.Associated);
  }
  if (!Declared.Prefix.empty())
    writeQuoted(OS << " prefix ", Declared.Prefix);
  OS << '\n';
}

void HeaderWriter::writeData(const DataObject &Object) {
  constexpr size_t BytesPerLine = 32;
  OS << "data";
  writeName(Object.Name);
  OS << " size " << Object.Size;
  writeWord(Object.IsConstant ? "constant" : "");
  writeWord(Object.IsMergeable ? "mergeable" : "");
  if (Object.Bytes.empty() && Object.Relocations.empty()) {
    OS << '\n';
    return;
  }
  OS << " {\n";
  llvm::StringRef Bytes = llvm::toStringRef(Object.Bytes);
  for (size_t At = 0; At < Bytes.size(); At += BytesPerLine) {
    writeQuoted(OS << "  bytes ", Bytes.substr(At, BytesPerLine));
    OS << '\n';
  }
  for (const DataRelocation &Each : Object.Relocations) {
    OS << "  relocation " << Each.Offset << " size " << unsigned(Each.Size);
    writeName(Each.Target);
    if (Each.Minus != SymbolId::None) {
      OS << " minus";
      writeName(Each.Minus);
    }
    writeOffset(OS, Each.Addend);
    OS << '\n';
  }
  OS << "}\n";
}

void HeaderWriter::writeInitializers(const char *Keyword,
                                     llvm::ArrayRef<Initializer> List) {
  for (const Initializer &Each : List) {
    OS << Keyword;
    writeName(Each.Function);
    OS << " priority " << Each.Priority;
    if (Each.Owner != SymbolId::None) {
      OS << " with";
      writeName(Each.Owner);
    }
    OS << '\n';
  }
}

} // namespace

void writeModuleHeader(llvm::raw_ostream &OS, const Module &M,
                       const SymbolSelection *Only,
                       llvm::ArrayRef<uint32_t> SymbolNumbers) {
  OS << "dag " << keywords::FormatVersion << '\n';
  if (!M.TargetTriple.empty()) {
    writeQuoted(OS << "target ", M.TargetTriple);
    for (auto [Keyword, Field] : keywords::Choices)
      if (!(M.Choices.*Field).empty())
        writeQuoted(OS << ' ' << Keyword << ' ', M.Choices.*Field);
    OS << '\n';
  }
  if (!M.SourceName.empty()) {
    writeQuoted(OS << "source ", M.SourceName);
    OS << '\n';
  }
  if (M.HasAssembly) {
    writeQuoted(OS << "assembly ", M.Assembly);
    OS << '\n';
  }
  OS << '\n';

  HeaderWriter Writer(OS, M, SymbolNumbers);
  for (uint32_t Number = 1; Number != M.getSymbolLimit(); ++Number) {
    SymbolId Id{Number};
    if (Only && !Only->contains(Id))
      continue;
    Symbol Declared = M[Id];
    if (Only && Declared.IsDefined && !Only->isDefined(M, Id)) {
      // The definition is left to another file.
      Declared.Role = Symbol::Function;
      Declared.Base = SymbolId::None;
      Declared.Link = Linkage::External;
    }
    Writer.writeDeclaration(Id, Declared);
  }
  for (const DataObject &Object : M.data())
    if (!Only || Only->contains(Object.Name))
      Writer.writeData(Object);
  if (!Only) {
    Writer.writeInitializers("constructor", M.Constructors);
    Writer.writeInitializers("destructor", M.Destructors);
  }
}

} // namespace dagsel
