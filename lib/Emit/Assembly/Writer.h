// Writes a module as text for GNU as.
#pragma once

#include "Emit/DebugPrinter.h"
#include "Emit/FunctionEncoder.h"
#include "Emit/Sections.h"
#include "Emit/SiteTables.h"
#include "dagsel/Emit/AssemblyJob.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel {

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
  // Writer.cpp
  void startFile();
  void printHead();
  void printSection(const Section &S);
  void switchTo(SectionId Id, unsigned Log2Align);
  void printAlignment(unsigned Log2Align);
  void startPart(llvm::StringRef CPU, llvm::StringRef Features,
                 const ObjectFormat &For);
  void printExcerpt(llvm::StringRef Text, bool InSecondSyntax,
                    const TargetEmitter &Target, AssemblyJob::Excerpt About);

  // Names.cpp
  static bool isPlainName(llvm::StringRef Name);
  void print(MachineOperand Op) override;
  void printIndexed(MachineOperand::Kind Role, uint32_t Index) {
    print(MachineOperand::indexed(Role, Index));
  }
  void printQuotedName(llvm::StringRef Name);
  void printString(llvm::StringRef Text);
  void printLocalLabel(SymbolId Id);
  void printName(SymbolId Id);
  void printReference(SymbolId Id, int64_t Offset = 0);
  void printDirective(llvm::StringRef Directive, SymbolId Id,
                      llvm::StringRef Rest = {});
  void printBinding(SymbolId Id);
  void printDefinition(SymbolId Id, llvm::StringRef Type);
  llvm::Error printRemainingSymbol(SymbolId Id);
  void declareUsedSymbols();
  llvm::Error checkNames() const;

  // Functions.cpp
  llvm::Error printStatement(const MachineFunction &MF, const MachineInstr &MI,
                             const TargetEmitter &Target);
  llvm::Error printInstr(const MachineFunction &MF, const MachineInstr &MI,
                         const TargetEmitter &Target);
  llvm::Error printWithPatchArea(const MachineFunction &MF,
                                 const MachineInstr &MI,
                                 const TargetEmitter &Target);
  void printSiteLabels(uint32_t Position, bool IsAfter);
  void printRenumbered(llvm::StringRef Text);

  // Data.cpp
  void printSiteTable(const SiteTables::Table &Table);
  void printPool(const MachineFunction &MF);
  void printJumpTables(const MachineFunction &MF);
  void printAddressCells();
  void printContents(const DataObject &Object, uint64_t From, uint64_t To);
  llvm::Error printData(const PlacedData &Data);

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

} // namespace dagsel
