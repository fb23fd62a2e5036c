#include "Evaluate/Values.h"

#include "dagsel/DAGText/TextWriter.h"
#include "dagsel/Support/SmallList.h"

#include "llvm/ADT/StringExtras.h"

namespace dagsel {

using llvm::APInt;
using llvm::ArrayRef;
using namespace ISD;

static std::string formatLane(const Lane &Value, MVT VT) {
  if (Value.isDefined())
    return formatLiteral(Value.Bits, VT);
  if (Value.Undefined.isAllOnes())
    return Value.IsPoison ? "poison" : "undef";
  if (eval::isSurelyQuietNaN(Value, VT))
    return "nan";
  std::string Text = "0x";
  unsigned Width = VT.getSizeInBits();
  for (unsigned Digit = (Width + 3) / 4; Digit-- != 0;) {
    unsigned Count = std::min(4U, Width - 4 * Digit);
    Text +=
        Value.Undefined.extractBitsAsZExtValue(Count, 4 * Digit)
            ? '?'
            : llvm::hexdigit(
                  Value.Bits.extractBitsAsZExtValue(Count, 4 * Digit), true);
  }
  return Text;
}

std::string RuntimeValue::str() const {
  std::vector<std::string> Texts;
  Texts.reserve(Lanes.size());
  for (const Lane &Each : Lanes)
    Texts.push_back(formatLane(Each, VT.getScalarType()));
  return VT.isVector() ? '<' + llvm::join(Texts, ", ") + '>' : Texts[0];
}

namespace eval {

static unsigned getLaneOffset(MVT VT, unsigned I, bool IsBigEndian) {
  return VT.getScalarSizeInBits() *
         (IsBigEndian ? VT.getNumLanes() - 1 - I : I);
}

void Packed::insert(const Lane &Part, unsigned Offset) {
  Bits.insertBits(Part.Bits, Offset);
  Undefined.insertBits(Part.Undefined, Offset);
  if (Part.IsPoison)
    Poison.insertBits(Part.Undefined, Offset);
}

Lane Packed::extract(unsigned Width, unsigned Offset) const {
  if (!Poison.extractBits(Width, Offset).isZero())
    return Lane::poison(Width);
  return {Bits.extractBits(Width, Offset),
          Undefined.extractBits(Width, Offset)};
}

Packed pack(const RuntimeValue &Value, unsigned Width, bool IsBigEndian) {
  Packed Whole(Width);
  for (auto [I, Each] : llvm::enumerate(Value.Lanes))
    Whole.insert(Each, getLaneOffset(Value.VT, I, IsBigEndian));
  return Whole;
}

RuntimeValue unpack(const Packed &Whole, MVT VT, bool IsBigEndian) {
  RuntimeValue Value{VT};
  for (unsigned I = 0; I != VT.getNumLanes(); ++I)
    Value.Lanes.push_back(Whole.extract(VT.getScalarSizeInBits(),
                                        getLaneOffset(VT, I, IsBigEndian)));
  return Value;
}

static Outcome evaluateEachLane(const NodeDesc &Desc,
                                ArrayRef<RuntimeValue> Operands) {
  LaneOperation Op{Desc.Opc, Desc.VT.getScalarType(),
                   Operands[0].VT.getScalarType(), Desc.Payload,
                   Desc.SecondVT.getScalarType()};
  Outcome Result{{Desc.VT}, {Desc.SecondVT}};
  for (unsigned I = 0; I != Desc.VT.getNumLanes(); ++I) {
    std::vector<Lane> Inputs;
    // The condition of a SELECT serves all lanes.
    for (const RuntimeValue &Each : Operands)
      Inputs.push_back(Each.Lanes[Each.VT.isVector() ? I : 0]);
    LaneResult Computed = evaluateLane(Op, Inputs);
    if (Computed.Fault)
      return {.Fault = Computed.Fault};
    Result.First.Lanes.push_back(std::move(Computed.First));
    Result.Second.Lanes.push_back(std::move(Computed.Second));
  }
  return Result;
}

static Lane reduce(const NodeDesc &Desc, ArrayRef<RuntimeValue> Operands) {
  static constexpr NodeType Steps[] = {
      ADD,  MUL,     AND,     OR,       XOR,      SMIN, SMAX, UMIN,
      UMAX, FMINNUM, FMAXNUM, FMINIMUM, FMAXIMUM, FADD, FMUL};
  LaneOperation Op{Steps[Desc.Opc - VECREDUCE_ADD], Desc.VT, Desc.VT};
  ArrayRef<Lane> Rest = Operands[0].Lanes;
  Lane Total = Operands.size() > 1 ? Operands[1].Lanes[0] : takeFirst(Rest);
  // A lone NaN need not come out with its payload either.
  if (Rest.empty() && Desc.VT.isFloatingPoint())
    Rest = Operands[0].Lanes;
  for (const Lane &Each : Rest)
    Total = evaluateLane(Op, {Total, Each}).First;
  return Total;
}

static RuntimeValue sumLanes(const NodeDesc &Desc,
                             ArrayRef<RuntimeValue> Operands) {
  MVT Wide = Desc.VT.getScalarType(), Narrow = Operands[0].VT.getScalarType();
  NodeType Extend = isSignedLaneSum(Desc.Opc) ? SIGN_EXTEND : ZERO_EXTEND;
  unsigned Group = Wide.getSizeInBits() / Narrow.getSizeInBits();
  RuntimeValue Result{Desc.VT};
  for (unsigned I = 0; I != Operands[0].Lanes.size(); ++I) {
    std::vector<Lane> Factors;
    for (const RuntimeValue &Each : Operands)
      Factors.push_back(
          evaluateLane({Extend, Wide, Narrow}, Each.Lanes[I]).First);
    Lane Term = Factors.size() == 1
                    ? Factors[0]
                    : evaluateLane({MUL, Wide, Wide}, Factors).First;
    if (I % Group == 0)
      Result.Lanes.push_back(Term);
    else
      Result.Lanes.back() =
          evaluateLane({ADD, Wide, Wide}, {Result.Lanes.back(), Term}).First;
  }
  return Result;
}

static RuntimeValue moveLanes(const SelectionDAG &DAG, const NodeDesc &Desc,
                              ArrayRef<RuntimeValue> Operands) {
  RuntimeValue Result = makeUndefined(Desc.VT);
  std::vector<Lane> All;
  for (const RuntimeValue &Each : Operands)
    llvm::append_range(All, Each.Lanes);
  const Lane &Index = All.back();
  unsigned NumLanes = Operands[0].Lanes.size();
  bool HasIndex = Index.isDefined() && Index.Bits.ult(NumLanes);

  if (Desc.Opc == SIGN_MASK ? std::ranges::any_of(All, &Lane::IsPoison)
                            : !HasIndex && (Desc.Opc == EXTRACT_VECTOR_ELT ||
                                            Desc.Opc == INSERT_VECTOR_ELT)) {
    std::ranges::fill(Result.Lanes,
                      Lane::poison(Desc.VT.getScalarSizeInBits()));
    return Result;
  }

  switch (Desc.Opc) {
  case EXTRACT_VECTOR_ELT:
    Result.Lanes = {All[Index.Bits.getZExtValue()]};
    break;
  case INSERT_VECTOR_ELT:
    Result = Operands[0];
    Result.Lanes[Index.Bits.getZExtValue()] = Operands[1].Lanes[0];
    break;
  case EXTRACT_SUBVECTOR:
    Result.Lanes = ArrayRef(All).slice(Desc.Payload, Desc.VT.getNumLanes());
    break;
  case INSERT_SUBVECTOR:
    Result = Operands[0];
    std::ranges::copy(Operands[1].Lanes, &Result.Lanes[Desc.Payload]);
    break;
  case VECTOR_SHUFFLE:
    for (auto [I, From] : llvm::enumerate(DAG.getShuffleMask(Desc.Payload)))
      if (From >= 0)
        Result.Lanes[I] = All[From];
    break;
  case SIGN_MASK:
    Result.Lanes = {Lane::defined(APInt(32, 0))};
    for (auto [I, Each] : llvm::enumerate(All)) {
      Result.Lanes[0].Bits.setBitVal(I, Each.Bits.isNegative());
      Result.Lanes[0].Undefined.setBitVal(I, Each.Undefined.isNegative());
    }
    break;
  default:
    std::ranges::copy(All, Result.Lanes.begin());
  }
  return Result;
}

std::optional<Outcome> evaluatePure(const SelectionDAG &DAG,
                                    const NodeDesc &Desc,
                                    ArrayRef<RuntimeValue> Operands) {
  bool IsBigEndian = DAG.getDataLayout().IsBigEndian;
  switch (Desc.Opc) {
  case BITCAST:
    return {{unpack(pack(Operands[0], Desc.VT.getSizeInBits(), IsBigEndian),
                    Desc.VT, IsBigEndian)}};
  case FREEZE ... AssertSext:
  case ADD ... UINT_TO_FP:
  case SIGN_EXTEND_INREG ... VSELECT:
    return evaluateEachLane(Desc, Operands);
  case SLANESUM ... UDOTSUM:
    return {{sumLanes(Desc, Operands)}};
  case BUILD_VECTOR ... VECTOR_SHUFFLE:
  case SIGN_MASK:
    return {{moveLanes(DAG, Desc, Operands)}};
  case VECREDUCE_ADD ... VECREDUCE_SEQ_FMUL:
    return {{{Desc.VT, {reduce(Desc, Operands)}}}};
  default:
    return std::nullopt;
  }
}

} // namespace eval
} // namespace dagsel
