#include "dagsel/Patterns/TypeSet.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;

namespace dagsel::tblgen {

static MVT typeOf(const Record *Simple) {
  unsigned Bits = Simple->getValueAsInt("ScalarBits");
  MVT Scalar = Simple->getValueAsBit("IsFloat") ? MVT::getFloat(Bits)
                                                : MVT::getInteger(Bits);
  unsigned Lanes = Simple->getValueAsInt("Lanes");
  return Lanes ? MVT::getVector(Scalar, Lanes) : Scalar;
}

TypeTable::TypeTable(const RecordKeeper &Records) {
  if (!Records.getClass("SimpleValueType"))
    PrintFatalError("a description must include dagsel/Target/Target.td");
  for (const Record *Type :
       Records.getAllDerivedDefinitions("SimpleValueType")) {
    Entries.push_back({typeOf(Type), Type->getName().str()});
    All |= get(Type);
  }
  sort(Entries, [](const Entry &A, const Entry &B) {
    return A.VT.getSimple() < B.VT.getSimple();
  });
  // Rules that belong to no target hold for pointers of either width.
  Pointer = typeBit(SimpleType::i32) | typeBit(SimpleType::i64);
  for (const Record *Target :
       Records.getAllDerivedDefinitionsIfDefined("Target"))
    Pointer = get(Target->getValueAsDef("PointerType"));
}

TypeSet TypeTable::get(const Record *Type) const {
  if (Type->isSubClassOf("SimpleValueType"))
    return typeBit(typeOf(Type).getSimple());
  if (Type->isSubClassOf("TypeChoice"))
    return get(Type->getValueAsListOfDefs("Members"));
  return Type->getName() == "iPTR" ? Pointer : typeBit(SimpleType::Other);
}

TypeSet TypeTable::get(ArrayRef<const Record *> Types) const {
  TypeSet Set = 0;
  for (const Record *Type : Types)
    Set |= get(Type);
  return Set;
}

TypeSet TypeTable::filter(TypeSet Set, function_ref<bool(MVT)> Keep) const {
  TypeSet Kept = 0;
  for (const Entry &E : Entries)
    if (TypeSet Bit = typeBit(E.VT.getSimple()); (Set & Bit) && Keep(E.VT))
      Kept |= Bit;
  return Kept;
}

std::string TypeTable::describe(TypeSet Set) const {
  std::vector<StringRef> Names;
  for (const Entry &E : Entries)
    if (Set & typeBit(E.VT.getSimple()))
      Names.emplace_back(E.Name);
  return Names.size() == 1 ? Names[0].str() : "{" + join(Names, ", ") + "}";
}

std::vector<TypeSet> members(TypeSet Set) {
  std::vector<TypeSet> Singles;
  for (; Set; Set &= Set - 1)
    Singles.push_back(Set & -Set);
  return Singles;
}

} // namespace dagsel::tblgen
