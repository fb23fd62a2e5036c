// Spells the names of symbols in assembly, and declares the symbols.

#include "Emit/Assembly/Writer.h"

#include "llvm/ADT/StringExtras.h"

namespace dagsel {

using llvm::StringRef;

bool AssemblyWriter::isPlainName(StringRef Name) {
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

void AssemblyWriter::declareUsedSymbols() {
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

} // namespace dagsel
