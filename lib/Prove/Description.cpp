#include "dagsel/Prove/Description.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Parser.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {

Expected<std::unique_ptr<Description>>
Description::load(StringRef Path, const std::vector<std::string> &IncludeDirs) {
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/true);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(std::move(*Buffer), SMLoc());
  Sources.setIncludeDirs(IncludeDirs);
#if LLVM_VERSION_MAJOR >= 22
  Sources.setVirtualFileSystem(vfs::getRealFileSystem());
#endif
  auto Loaded = std::make_unique<Description>();
  if (TableGenParseFile(Sources, Loaded->Records))
    return createStringError("cannot parse " + Path);
  // The parser hands the files back, but diagnostics look for them here.
  SrcMgr.takeSourceBuffersFrom(Sources);
  if (!Loaded->Records.getClass("Meaning"))
    return createStringError(Path +
                             " does not include dagsel/Target/Semantics.td");
  Loaded->index();
  return Loaded;
}

/// Layout does not tell two pieces of C++ apart.
static std::string collapseSpaces(StringRef Code) {
  SmallVector<StringRef> Words;
  SplitString(Code, Words);
  return join(Words, " ");
}

StringRef getNameOf(const Record *Def) {
  return Def->isAnonymous() && Def->isSubClassOf("SDNode")
             ? Def->getValueAsString("Opcode")
             : Def->getName();
}

void Description::indexMeaning(const Record *Meaning) {
  const auto &Candidates = Records.getAllDerivedDefinitionsIfDefined(
      Meaning->getValueAsString("SubjectClass"));
  SmallVector<StringRef> Words;
  SplitString(Meaning->getValueAsString("Subject"), Words);
  for (StringRef Word : Words) {
    Regex Names(("^(" + Word + ")$").str());
    bool IsUsed = false;
    for (const Record *Def : Candidates) {
      if (!Names.match(getNameOf(Def)))
        continue;
      IsUsed = true;
      if (!Meanings.try_emplace(Def, Meaning).second)
        PrintFatalError(Meaning, "'" + getNameOf(Def) +
                                     "' already has a meaning, at " +
                                     locationOf(Meanings[Def]));
    }
    if (!IsUsed)
      PrintFatalError(Meaning, "no " +
                                   Meaning->getValueAsString("SubjectClass") +
                                   " is named '" + Word + "'");
  }
}

void Description::index() {
  Types.emplace(Records);
  for (const Record *Def : definitionsOf(Records, "Meaning"))
    indexMeaning(Def);
  for (const Record *Def : definitionsOf(Records, "Contract"))
    if (!Contracts
             .try_emplace(collapseSpaces(Def->getValueAsString("Code")), Def)
             .second)
      PrintFatalError(Def, "this code already has a contract");
  Flags = definitionsOf(Records, "Flag");
  if (Records.getAllDerivedDefinitionsIfDefined("Target").empty())
    return;
  Patterns.emplace(Target.emplace(Records));
  for (const Record *Def :
       Records.getAllDerivedDefinitionsIfDefined("LoadStoreTarget"))
    if (Def->getValueAsBit("IsBigEndian"))
      PrintFatalError(Def, "proofs need a little-endian target");
  chooseMode();
  RegUnitMask Integers =
      Target->RegClasses[Target->classOf(Types->Pointer)].Units;
  for (const RegClassModel &Class : Target->RegClasses)
    for (PhysReg Member : Class.Order) {
      unsigned &Width = RegisterWidths[Target->Registers[Member].Def];
      Width = Target->Modes.size() > 1 && (Class.Units & Integers)
                  ? PointerWidth
                  : std::max(Width, 8 * Class.Size);
    }
}

void Description::chooseMode() {
  Mode = &Target->Modes.front();
  for (const Record *Def : definitionsOf(Records, "ProvedForPointers")) {
    auto Found = find_if(Target->Modes, [&](const PointerMode &Each) {
      return Each.Types.Pointer == Types->get(Def->getValueAsDef("Type"));
    });
    if (Found == Target->Modes.end())
      PrintFatalError(Def, "no subtarget has pointers of this type");
    Mode = &*Found;
  }
  Types.emplace(Mode->Types);
  PointerWidth = Mode->Bits;
}

const Record *Description::findContract(StringRef Code) const {
  return Contracts.lookup(collapseSpaces(Code));
}

const Record *Description::findRepresentation(MVT VT) const {
  for (const Record *Def : Records.getAllDerivedDefinitions("Representation"))
    if (Types->get(Def->getValueAsDef("Type")) & typeBit(VT.getSimple()))
      return Def;
  return nullptr;
}

MVT Description::getType(TypeSet Single) const {
  MVT Found;
  Types->filter(Single, [&](MVT VT) {
    Found = VT;
    return true;
  });
  return Found;
}

unsigned Description::getClassWidth(RegClassId Class) const {
  const RegClassModel &Model = Target->RegClasses[Class];
  return getRegisterWidth(Target->Registers[Model.Order.front()].Def);
}

unsigned Description::getRegisterWidth(const Record *Register) const {
  if (Register->isSubClassOf("Flag"))
    return 1;
  unsigned Width = RegisterWidths.lookup(Register);
  return Width ? Width : PointerWidth;
}

std::string spell(const Init *Value) {
  // The number of an anonymous record changes with every edit above it.
  if (const auto *Def = dyn_cast<DefInit>(Value))
    return getNameOf(Def->getDef()).starts_with("anonymous_")
               ? "_"
               : getNameOf(Def->getDef()).str();
  const auto *Dag = dyn_cast<DagInit>(Value);
  if (!Dag)
    return Value->getAsString();
  std::string Text = "(" + spell(Dag->getOperator());
  if (Dag->getName())
    Text += ":$" + Dag->getNameStr().str();
  for (unsigned I = 0; I != Dag->getNumArgs(); ++I) {
    Text += I ? ", " : " ";
    bool IsBareName = isa<UnsetInit>(Dag->getArg(I)) && Dag->getArgName(I);
    if (!IsBareName)
      Text += spell(Dag->getArg(I));
    if (Dag->getArgName(I))
      Text += (IsBareName ? "$" : ":$") + Dag->getArgNameStr(I).str();
  }
  return Text + ")";
}

} // namespace dagsel::prove
