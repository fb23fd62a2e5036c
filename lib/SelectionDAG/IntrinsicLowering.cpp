#include "dagsel/SelectionDAG/IntrinsicLowering.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"

#include <algorithm>

namespace dagsel {

using llvm::ArrayRef;
using llvm::StringRef;

SDValue getIntrinsicNode(SelectionDAG &DAG, const IntrinsicCall &Call) {
  // The legalizer takes a target's own nodes on trust.
  auto IsLegal = [&](MVT VT) {
    return !VT || VT == MVT::Other || DAG.getTarget()->isTypeLegal(VT);
  };
  if (ISD::isTargetOpcode(Call.Opc) &&
      !(IsLegal(Call.VT) && IsLegal(Call.SecondVT) &&
        llvm::all_of(Call.Ops,
                     [&](SDValue Op) { return IsLegal(DAG.getType(Op)); })))
    return {};
  NodeDesc Desc = Call;
  if (ISD::hasTrait(Desc.Opc, ISD::Memory)) {
    MemOperand Mem = MemOperand::unpack(Desc.Payload);
    if (!Mem.MemVT)
      Mem.MemVT = Desc.VT == MVT::Other ? DAG.getType(Desc.Ops[0]) : Desc.VT;
    Desc.Payload = Mem.pack();
  }
  auto [First, Second] = DAG.getNode(Desc);
  for (unsigned I = 0; I != Call.LaterResults.size(); ++I)
    Call.LaterResults[I] = Second.getValue(I);
  return First;
}

namespace {

/// Walks the steps of one rule.
class RuleRunner {
public:
  RuleRunner(SelectionDAG &DAG, StringRef Name, ArrayRef<SDValue> Args,
             ArrayRef<MVT> Types, uint64_t ElementBytes,
             const IntrinsicStep *First)
      : DAG(DAG), Name(Name), Args(Args), Types(Types),
        ElementBytes(ElementBytes), Next(First) {}

  SDValue run(llvm::MutableArrayRef<SDValue> LaterResults) {
    Operands Root;
    if (Next->Op == IntrinsicStep::Node)
      return buildNode(*Next++, true, LaterResults);
    return addOperand(Root) ? Root.Values.front() : SDValue();
  }

private:
  struct Operands {
    llvm::SmallVector<SDValue, 6> Values;
    uint64_t Payload = 0;
  };

  MVT getResultType() const { return Types.empty() ? MVT::Other : Types[0]; }

  MVT getType(const IntrinsicStep &Step, MVT Inferred) const {
    if (Step.Type == SimpleType::None)
      return Inferred;
    return Step.Type == SimpleType::Other ? getResultType()
                                          : MVT::get(Step.Type);
  }

  MVT inferType(ISD::NodeType Opc, ArrayRef<SDValue> Ops) const {
    if (Ops.empty())
      return getResultType();
    MVT VT = DAG.getType(Ops[Opc == ISD::SELECT || Opc == ISD::VSELECT]);
    if (Opc == ISD::SETCC)
      return VT.changeElementType(MVT::i1);
    return Opc == ISD::EXTRACT_VECTOR_ELT ? VT.getScalarType() : VT;
  }

  SDValue buildNode(const IntrinsicStep &Step, bool IsRoot,
                    llvm::MutableArrayRef<SDValue> LaterResults) {
    Operands Ops;
    for (unsigned I = 0; I != Step.NumOperands; ++I)
      if (!addOperand(Ops))
        return {};
    MVT VT = IsRoot ? getResultType()
                    : getType(Step, inferType(Step.Opc, Ops.Values));
    MVT SecondVT = LaterResults.empty() ? MVT() : Types[1];
    return Step.Function(
        DAG, {{Step.Opc, VT, Ops.Values, Ops.Payload, SecondVT}, LaterResults});
  }

  SDValue getArgument(const IntrinsicStep &Step) const {
    size_t Number = Step.Value < 0 ? Args.size() - 1 : Step.Value;
    return Number < Args.size() ? Args[Number] : SDValue();
  }

  bool readImmediate(const IntrinsicStep &Step, uint64_t &Payload) {
    SDValue Arg = getArgument(Step);
    if (!Arg)
      return false;
    bool HasRange = Step.Least != Step.Most;
    if (std::optional<uint64_t> Value = DAG.getConstantValue(Arg)) {
      Payload = Step.Least < 0 ? DAG[Arg].getSExtValue() : *Value;
      auto Signed = static_cast<int64_t>(Payload);
      if (!HasRange || (Signed >= Step.Least && Signed <= Step.Most))
        return true;
    }
    std::string Range = HasRange ? " from " + std::to_string(Step.Least) +
                                       " to " + std::to_string(Step.Most)
                                 : "";
    DAG.fail("the intrinsic '" + Name + "' needs a constant" + Range);
    return false;
  }

  bool addOperand(Operands &Ops) {
    const IntrinsicStep &Step = *Next++;
    SDValue V;
    switch (Step.Op) {
    case IntrinsicStep::AllArguments:
    case IntrinsicStep::LeadingArguments:
      llvm::append_range(
          Ops.Values,
          Args.take_front(Args.size() -
                          (Step.Op == IntrinsicStep::LeadingArguments)));
      return true;
    case IntrinsicStep::Payload:
      Ops.Payload = Step.Value;
      return true;
    case IntrinsicStep::ArgumentPayload:
      return readImmediate(Step, Ops.Payload);
    case IntrinsicStep::ElementPayload:
      Ops.Payload = ElementBytes;
      return std::has_single_bit(ElementBytes) &&
             ElementBytes <= static_cast<uint64_t>(Step.Most);
    case IntrinsicStep::Argument:
      V = getArgument(Step);
      break;
    case IntrinsicStep::Integer:
      V = DAG.getSignedConstant(
          Step.Value,
          getType(Step, Ops.Values.empty() ? getResultType()
                                           : DAG.getType(Ops.Values.back())));
      break;
    case IntrinsicStep::Node:
      V = buildNode(Step, false, {});
      break;
    }
    Ops.Values.push_back(V);
    return bool(V);
  }

  SelectionDAG &DAG;
  StringRef Name;
  ArrayRef<SDValue> Args;
  ArrayRef<MVT> Types;
  uint64_t ElementBytes;
  const IntrinsicStep *Next;
};

} // namespace

static ArrayRef<IntrinsicRow> findRows(const TargetLowering &TLI,
                                       StringRef Name) {
  const IntrinsicTable *Table = TLI.getTables().Intrinsics;
  if (!Table || !Name.consume_front("llvm."))
    return {};
  auto [First, End] = std::ranges::equal_range(
      Table->Rows, Name, {},
      [](const IntrinsicRow &Row) { return StringRef(Row.Name); });
  return {First, End};
}

bool hasTargetIntrinsic(const TargetLowering &TLI, StringRef Name) {
  return llvm::any_of(findRows(TLI, Name), [&](const IntrinsicRow &Row) {
    return TLI.hasFeatures(Row.Required) &&
           (TLI.getFeatures() & Row.Excluded) == 0;
  });
}

bool buildTargetIntrinsic(SelectionDAG &DAG, StringRef Name,
                          ArrayRef<SDValue> Args, ArrayRef<MVT> Types,
                          llvm::MutableArrayRef<SDValue> Results,
                          uint64_t ElementBytes) {
  const TargetLowering &TLI = *DAG.getTarget();
  const IntrinsicTable *Table = TLI.getTables().Intrinsics;
  SimpleType Type = Types.empty() ? SimpleType::Other : Types[0].getSimple();
  const char *Missing = nullptr;
  for (const IntrinsicRow &Row : findRows(TLI, Name)) {
    if ((Row.Types >> index(Type) & 1) == 0 ||
        (TLI.getFeatures() & Row.Excluded) != 0)
      continue;
    if (!TLI.hasFeatures(Row.Required)) {
      Missing = Row.Features;
      continue;
    }
    SDValue First = RuleRunner(DAG, Name, Args, Types, ElementBytes,
                               &Table->Steps[Row.FirstStep])
                        .run(Results.drop_front(!Results.empty()));
    if (!Results.empty())
      Results[0] = First;
    if (First)
      return true;
  }
  if (Missing)
    DAG.fail("the intrinsic '" + Name + "' needs " + Missing);
  return false;
}

} // namespace dagsel
