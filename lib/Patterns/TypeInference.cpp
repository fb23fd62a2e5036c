// Each node starts with every type that its own spelling allows. Constraints
// only ever remove types, so applying them all until none changes terminates.

#include "dagsel/Patterns/PatternTree.h"

#include "llvm/TableGen/Record.h"

#include <map>

using namespace llvm;

namespace dagsel::tblgen {

std::string narrowType(TypeChoice &Choice, TypeSet Set,
                       const std::string &Reason, const TypeTable &Types) {
  if (isSubset(Choice.Set, Set))
    return "";
  if (!(Choice.Set & Set))
    return "type conflict: " + Choice.Reason + " needs " +
           Types.describe(Choice.Set) + ", but " + Reason + " needs " +
           Types.describe(Set);
  Choice = {Choice.Set & Set, Reason};
  return "";
}

namespace {

struct Relation {
  const char *Class, *Wording;
  bool (*Holds)(MVT, MVT);
};

constexpr Relation Relations[] = {
    {"SDTCisSameAs", "the same type as", [](MVT A, MVT B) { return A == B; }},
    {"SDTCisSameSizeAs", "the same size as",
     [](MVT A, MVT B) { return A.getSizeInBits() == B.getSizeInBits(); }},
    {"SDTCisSameNumEltsAs", "as many lanes as",
     [](MVT A, MVT B) { return A.getNumLanes() == B.getNumLanes(); }},
    {"SDTCisEltOfVec", "an element and a vector with",
     [](MVT A, MVT B) { return B.isVector() && A == B.getScalarType(); }},
    {"SDTCisOpSmallerThanOp", "a change of width from",
     [](MVT A, MVT B) {
       return A.getNumLanes() == B.getNumLanes() &&
              A.getScalarSizeInBits() < B.getScalarSizeInBits();
     }},
};

class Inference {
public:
  explicit Inference(const TypeTable &Types) : Types(Types) {}

  std::string run(PatternNode &Tree, TypeSet Allowed) {
    Tree.walk([&](PatternNode &N) {
      narrow(N.Type, Allowed, "a legal type");
      narrow(N.SecondType, Allowed, "a legal type");
      if (N.Role == PatternNode::Integer)
        narrow(N.Type,
               Types.filter(Types.all(), [](MVT VT) { return VT.isInteger(); }),
               "the integer " + std::to_string(N.Value));
    });
    while (std::exchange(Changed, false) && Conflict.empty()) {
      std::map<std::string, TypeChoice *> Named;
      Tree.walk([&](PatternNode &N) {
        if (N.Role == PatternNode::Operator)
          for (const Record *C : N.Def->getValueAsDef("TypeProfile")
                                     ->getValueAsListOfDefs("Constraints"))
            apply(N, C);
        for (const std::string &Name : N.Names)
          if (auto [Found, IsNew] = Named.emplace(Name, &N.Type); !IsNew)
            relate(N.Type, *Found->second, Relations[0], "$" + Name);
      });
    }
    return Conflict;
  }

private:
  void narrow(TypeChoice &Choice, TypeSet Set, const std::string &Reason) {
    if (!Conflict.empty() || isSubset(Choice.Set, Set))
      return;
    Conflict = narrowType(Choice, Set, Reason, Types);
    Changed = true;
  }

  /// Null for an operand of a variadic node that the pattern leaves out.
  static TypeChoice *at(PatternNode &N, unsigned Position) {
    unsigned Results = N.getNumResults();
    if (Position < Results)
      return Position ? &N.SecondType : &N.Type;
    return Position - Results < N.Children.size()
               ? &N.Children[Position - Results].Type
               : nullptr;
  }

  void relate(TypeChoice &A, TypeChoice &B, const Relation &R,
              const std::string &Subject) {
    auto Narrow = [&](TypeChoice &This, const TypeChoice &That, bool IsFirst) {
      TypeSet Possible = Types.filter(Types.all(), [&](MVT X) {
        return Types.filter(That.Set, [&](MVT Y) {
          return IsFirst ? R.Holds(X, Y) : R.Holds(Y, X);
        }) != 0;
      });
      if (!isSubset(This.Set, Possible))
        narrow(This, Possible,
               Subject + " (" + R.Wording + " " + That.Reason + ")");
    };
    Narrow(A, B, true);
    Narrow(B, A, false);
  }

  void apply(PatternNode &N, const Record *Constraint) {
    TypeChoice *Choice = at(N, Constraint->getValueAsInt("Position"));
    if (!Choice)
      return;
    std::string Subject = "'" + N.Def->getName().str() + "'";
    if (Constraint->isSubClassOf("SDTCisVT"))
      return narrow(*Choice, Types.get(Constraint->getValueAsDef("VT")),
                    Subject);
    if (!Constraint->isSubClassOf("SDTypeRelation")) {
      bool WantsInteger = Constraint->isSubClassOf("SDTCisInt");
      return narrow(
          *Choice,
          Types.filter(Types.all(),
                       [&](MVT VT) { return VT.isInteger() == WantsInteger; }),
          Subject);
    }
    TypeChoice *Other = at(N, Constraint->getValueAsInt("Other"));
    for (const Relation &R : Relations)
      if (Other && Constraint->isSubClassOf(R.Class))
        relate(*Choice, *Other, R, Subject);
  }

  const TypeTable &Types;
  std::string Conflict;
  bool Changed = true;
};

} // namespace

std::string inferTypes(PatternNode &Tree, const TypeTable &Types,
                       TypeSet Allowed) {
  return Inference(Types).run(Tree, Allowed);
}

} // namespace dagsel::tblgen
