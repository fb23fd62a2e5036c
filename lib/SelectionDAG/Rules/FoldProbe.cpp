// A rule of a .td file is explained by its own tests, which dag-tblgen writes a
// second time with a sentence for each. Of a fold in C++, only the opcodes in
// NamedFolds.def are known.

#include "dagsel/SelectionDAG/FoldProbe.h"

#include "SelectionDAG/Rules/Terms.h"
#include "dagsel/SelectionDAG/FoldObserver.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/ADT/STLExtras.h"

using namespace dagsel;

#define DAGSEL_RULE_PROBES
#include "Rules.inc"

namespace {

struct NamedFold {
  /// The rest of each list is EntryToken.
  using Opcodes = std::array<ISD::NodeType, 12>;
  const char *Name;
  Opcodes Roots, Operands;
  const char *Text;
  bool IsCombine;
};

llvm::ArrayRef<NamedFold> getNamedFolds() {
  using namespace ISD;
  static_assert(EntryToken == 0);
  static constexpr NamedFold Folds[] = {
#define DAGSEL_LIST(...) {__VA_ARGS__}
#define DAGSEL_FOLD(Name, Roots, Operands, Text)                               \
  {#Name, DAGSEL_LIST Roots, DAGSEL_LIST Operands, Text, false},
#define DAGSEL_COMBINE(Name, Roots, Operands, Text)                            \
  {#Name, DAGSEL_LIST Roots, DAGSEL_LIST Operands, Text, true},
#include "SelectionDAG/Fold/NamedFolds.def"
#undef DAGSEL_LIST
  };
  return Folds;
}

std::string listOpcodes(const NamedFold::Opcodes &Opcodes) {
  std::string Text;
  for (ISD::NodeType Opc : Opcodes)
    if (Opc != ISD::EntryToken)
      Text.append(Text.empty() ? "" : " or ").append(ISD::getOpcodeName(Opc));
  return Text;
}

} // namespace

std::vector<llvm::StringRef> dagsel::getFoldNames() {
  std::vector<llvm::StringRef> Names;
  for (const FoldRule &Each : getFoldRules())
    Names.emplace_back(Each.Name);
  for (const NamedFold &Each : getNamedFolds())
    Names.emplace_back(Each.Name);
  return Names;
}

FoldProbe::FoldProbe(const SelectionDAG &DAG, llvm::StringRef Name) : DAG(DAG) {
  std::vector<llvm::StringRef> Names = getFoldNames();
  Rule = llvm::find(Names, Name) - Names.begin();
  size_t NumRules = getFoldRules().size();
  IsCombine = Rule < NumRules ? RuleIsCombine[Rule]
                              : getNamedFolds()[Rule - NumRules].IsCombine;
  Order.compute(DAG);
}

std::optional<FoldProbe::Obstacle> FoldProbe::findObstacle(SDValue V) {
  Root = V;
  if (Rule >= getFoldRules().size())
    return explainNamedFold();
  MostPassed = 0;
  if (tryRule(DAG.describe(V)))
    return std::nullopt;
  return Furthest;
}

FoldProbe::Obstacle FoldProbe::explainNamedFold() const {
  const NamedFold &Fold = getNamedFolds()[Rule - getFoldRules().size()];
  auto IsAmong = [&](const NamedFold::Opcodes &Opcodes, SDValue V) {
    return Opcodes[0] == ISD::EntryToken ||
           llvm::is_contained(Opcodes, DAG.getOpcode(V));
  };
  if (!IsAmong(Fold.Roots, Root))
    return {"{} is not " + listOpcodes(Fold.Roots), {Root}};
  if (Fold.Operands[0] != ISD::EntryToken &&
      llvm::none_of(DAG.operands(Root),
                    [&](SDValue Op) { return IsAmong(Fold.Operands, Op); }))
    return {"no operand of {} is " + listOpcodes(Fold.Operands), {Root}};
  return {std::string("{} has the opcodes for it, but is no case of this: ") +
              Fold.Text,
          {Root}};
}

bool FoldProbe::begin(ISD::NodeType Opc, bool FitsType) {
  NumPassed = 0;
  std::string Mismatch = std::string("{} is not ") + ISD::getOpcodeName(Opc);
  ISD::NodeType Own = DAG.getOpcode(Root);
  return test((Own == ISD::VSELECT ? ISD::SELECT : Own) == Opc,
              Mismatch.c_str(), {Root}) &&
         test(FitsType, "{} is not a scalar of up to 64 bits", {Root});
}

bool FoldProbe::test(bool Holds, const char *Text,
                     std::initializer_list<SDValue> Values) {
  if (++NumPassed > MostPassed && !Holds) {
    MostPassed = NumPassed;
    Furthest = {Text, Values};
  }
  return Holds;
}

bool FoldProbe::hasOneUse(SDValue V) const {
  return Order.getNumUses(V) <= 1 && DAG[V].Block == DAG[Root].Block;
}

bool FoldProbe::canCreate(const SelectionDAG &, ISD::NodeType Opc, MVT VT,
                          MVT SecondVT) const {
  return !DAG.hasEntryRegisters() ||
         DAG.getTarget()->isOperationLegal(Opc, VT, SecondVT);
}

bool FoldProbe::canCompare(const SelectionDAG &, ISD::CondCode CC,
                           MVT VT) const {
  return !DAG.hasEntryRegisters() || (canCreate(DAG, ISD::SETCC, VT) &&
                                      DAG.getTarget()->isCondCodeLegal(CC, VT));
}

bool FoldProbe::canResize(const SelectionDAG &, ISD::NodeType Opc, MVT To,
                          MVT From) const {
  return To == From || canCreate(DAG, chooseResize(Opc, To, From), To, From);
}
