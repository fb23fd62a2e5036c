// What the back ends share for writing C++.
#pragma once

#include "dagsel/Machine/InstrDesc.h"
#include "dagsel/Object/FixupKind.h"
#include "dagsel/Patterns/Compatibility.h"
#include "dagsel/Patterns/TargetModel.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TableGen/Record.h"
#include "llvm/TableGen/TableGenBackend.h"

namespace dagsel::tblgen {

/// Registers `Emit` as an option.
template <auto Emit> struct Generator : llvm::TableGen::Emitter::Opt {
  Generator(llvm::StringRef Name, llvm::StringRef Help, bool ByDefault = false)
      : Opt(Name, run, Help, ByDefault) {}

private:
  static void run(Handed<llvm::RecordKeeper> &All, llvm::raw_ostream &OS) {
    Emit(All, OS);
  }
};

// Generators that make checks of their own, which -check runs too.
void emitDescriptors(const llvm::RecordKeeper &Records, llvm::raw_ostream &OS);
void emitLoadStore(const llvm::RecordKeeper &Records, llvm::raw_ostream &OS);

/// `Text` as a C++ string literal.
inline std::string quoted(llvm::StringRef Text) {
  std::string Literal;
  llvm::raw_string_ostream OS(Literal);
  OS << '"';
  OS.write_escaped(Text);
  OS << '"';
  return Literal;
}

/// A dag as its author would write it.
inline std::string spell(const llvm::Init *Value, llvm::StringRef Name = "") {
  std::string Text;
  if (const auto *Dag = llvm::dyn_cast<llvm::DagInit>(Value)) {
    Text = "(" + spell(Dag->getOperator(), Dag->getNameStr());
    for (unsigned I = 0; I != Dag->getNumArgs(); ++I)
      Text += (I ? ", " : " ") + spell(Dag->getArg(I), Dag->getArgNameStr(I));
    Text += ")";
  } else if (!llvm::isa<llvm::UnsetInit>(Value) || Name.empty()) {
    Text = Value->getAsString();
  }
  return Name.empty() ? Text : Text + (Text.empty() ? "$" : ":$") + Name.str();
}

inline llvm::FormattedNumber hex(uint64_t Value) {
  return llvm::format_hex(Value, 0);
}

/// The initializer of a RegUnitMask.
inline std::string spellUnits(RegUnitMask Units) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  for (unsigned No = 0; No != MaxRegUnits / 64; ++No)
    OS << (No ? ", " : "RegUnitMask{") << hex(getWord(Units, No));
  OS << '}';
  return Text;
}

/// The number of a FixupKind record.
inline FixupKind getFixupKind(const llvm::Record *Def) {
  auto All = definitionsOf(Def->getRecords(), "FixupKind");
  return FirstTargetFixup + (llvm::find(All, Def) - All.begin());
}

inline void writeRange(llvm::raw_ostream &OS, ImmediateRange Range) {
  // The least number has no literal.
  OS << "{" << (Range.Min == INT64_MIN ? "INT64_MIN" : llvm::Twine(Range.Min))
     << ", " << Range.Max << ", " << Range.ZeroBits << "}";
}

/// Writes a constant array, calling `Write` for each element of `Elements`.
template <typename Range, typename Writer>
void writeArray(llvm::raw_ostream &OS, llvm::StringRef Type,
                const llvm::Twine &Name, const Range &Elements, Writer Write) {
  OS << "constexpr std::array<" << Type << ", " << std::size(Elements) << "> "
     << Name << "{{\n";
  for (const auto &Element : Elements) {
    OS << "  ";
    Write(Element);
    OS << ",\n";
  }
  OS << "}};\n\n";
}

/// Null if the description has a plain Target.
inline const llvm::Record *
findLoadStoreTarget(const llvm::RecordKeeper &Records) {
  auto All = Records.getAllDerivedDefinitionsIfDefined("LoadStoreTarget");
  return All.empty() ? nullptr : All.front();
}

inline bool hasTargetBit(const llvm::RecordKeeper &Records,
                         llvm::StringRef Field) {
  const llvm::Record *Def = findLoadStoreTarget(Records);
  return Def && Def->getValueAsBit(Field);
}

} // namespace dagsel::tblgen
