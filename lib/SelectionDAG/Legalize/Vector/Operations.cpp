// Sorts requests by kind, and legalizes those that compute lane by lane.
#include "SelectionDAG/Legalize/Scalars.h"
#include "SelectionDAG/Legalize/Vector/VectorLegalizer.h"

#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/VectorQueries.h"
#include "dagsel/Support/SmallList.h"

#include "llvm/ADT/Twine.h"

#include <algorithm>

namespace dagsel {

using llvm::ArrayRef;

static bool canTrap(ISD::NodeType Opc) {
  return Opc >= ISD::SDIV && Opc <= ISD::UREM;
}

bool VectorLegalizer::hasLegalTypes(const NodeDesc &Desc) const {
  auto IsLegal = [&](MVT VT) { return !VT.isVector() || TLI.isTypeLegal(VT); };
  if (!IsLegal(Desc.VT) || !IsLegal(Desc.SecondVT) ||
      !std::ranges::all_of(
          Desc.Ops, [&](SDValue Op) { return IsLegal(DAG.getType(Op)); }))
    return false;
  return !ISD::hasTrait(Desc.Opc, ISD::Memory) ||
         IsLegal(MemOperand::unpack(Desc.Payload).MemVT);
}

/// Keeps a legal node, or lets the target lower it.
std::optional<ValuePair> VectorLegalizer::applyAction(const NodeDesc &Desc) {
  ISD::NodeType Opc = Desc.Opc;
  if (!hasLegalTypes(Desc))
    return std::nullopt;
  if (Opc == ISD::FREEZE || Opc == ISD::AssertZext || Opc == ISD::AssertSext)
    return DAG.getRawNode(Desc);
  if ((Opc == ISD::EXTRACT_VECTOR_ELT || Opc == ISD::INSERT_VECTOR_ELT) &&
      !DAG.getConstantValue(Desc.Ops.back()))
    return std::nullopt;

  MVT SecondVT;
  if (Opc == ISD::SIGN_EXTEND_INREG)
    SecondVT = MVT::fromRaw(Desc.Payload);
  else if (ISD::hasTrait(Opc, ISD::Converts))
    SecondVT = ISD::hasTrait(Opc, ISD::Memory)
                   ? MemOperand::unpack(Desc.Payload).MemVT
                   : DAG.getType(Desc.Ops[0]);
  MVT KeyVT = ISD::hasTrait(Opc, ISD::KeyedByOperand) ? DAG.getType(Desc.Ops[0])
                                                      : Desc.VT;
  switch (TLI.getOperationAction(Opc, KeyVT, SecondVT)) {
  case LegalizeAction::Legal:
    if (Opc == ISD::SETCC &&
        !TLI.isCondCodeLegal(static_cast<ISD::CondCode>(Desc.Payload), KeyVT))
      return unrollVectorOp(DAG, Desc);
    return DAG.getRawNode(Desc);
  case LegalizeAction::Custom:
    return TLI.lowerOperation(DAG, Desc);
  default:
    return std::nullopt;
  }
}

/// Does the operation on each part in turn.
SDValue VectorLegalizer::mapParts(const NodeDesc &Desc, MVT OperandVT,
                                  MVT ResultVT) {
  SmallList<PartList, 3> Split;
  for (SDValue Op : Desc.Ops)
    Split.push_back(split(Op, OperandVT));
  PartList Result, Ops;
  for (size_t I = 0; I != Split[0].size(); ++I) {
    Ops.clear();
    for (const PartList &Parts : Split)
      Ops.push_back(Parts[I]);
    Result.push_back(DAG.getNode(Desc.Opc, ResultVT, Ops, Desc.Payload));
  }
  return join(Desc.VT, Result);
}

/// How the first operand must be extended for the operation to give the same
/// low bits in wider lanes.
static std::optional<ISD::NodeType> getPromotion(ISD::NodeType Opc) {
  using namespace ISD;
  switch (Opc) {
  case ADD:
  case SUB:
  case MUL:
  case AND:
  case OR:
  case XOR:
  case SHL:
  case SIGN_EXTEND_INREG:
    return ANY_EXTEND;
  case SRL:
  case UMIN:
  case UMAX:
  case USUBSAT:
  case ABDU:
  case AVGFLOORU:
  case AVGCEILU:
  case CTPOP:
  case PARITY:
    return ZERO_EXTEND;
  case SRA:
  case SMIN:
  case SMAX:
  case ABS:
  case ABDS:
  case AVGFLOORS:
  case AVGCEILS:
    return SIGN_EXTEND;
  default:
    return std::nullopt;
  }
}

/// Does the operation in lanes of `Bits` bits, if that is simple.
SDValue VectorLegalizer::promote(const NodeDesc &Desc, unsigned Bits) {
  std::optional<ISD::NodeType> Extend = getPromotion(Desc.Opc);
  if (!Extend)
    return {};
  MVT Wide = withIntegerLanes(Desc.VT, Bits);
  bool Shifts = Desc.Opc >= ISD::SHL && Desc.Opc <= ISD::SRA;
  PartList Ops;
  for (SDValue Op : Desc.Ops)
    Ops.push_back(DAG.getNode(
        Shifts && !Ops.empty() ? ISD::ZERO_EXTEND : *Extend, Wide, Op));
  return DAG.getNode(ISD::TRUNCATE, Desc.VT,
                     DAG.getNode(Desc.Opc, Wide, Ops, Desc.Payload));
}

static SDValue expandSignExtendInReg(SelectionDAG &DAG, const NodeDesc &Desc,
                                     bool HasArithmeticShift) {
  unsigned From = MVT::fromRaw(Desc.Payload).getScalarSizeInBits();
  SDValue V = Desc.Ops[0];
  if (From == 1 && !HasArithmeticShift)
    return DAG.getNegative(DAG.getNodeWithImm(ISD::AND, V, 1));
  unsigned Amount = Desc.VT.getScalarSizeInBits() - From;
  return DAG.getNodeWithImm(ISD::SRA, DAG.getNodeWithImm(ISD::SHL, V, Amount),
                            Amount);
}

/// For a native type whose register lacks the operation.
ValuePair VectorLegalizer::expand(const NodeDesc &Desc) {
  MVT PartVT = getRegister(Desc.VT);
  unsigned Bits = PartVT.getScalarSizeInBits();
  if (Desc.Opc == ISD::SIGN_EXTEND_INREG)
    return {expandSignExtendInReg(DAG, Desc, Bits == 16 || Bits == 32)};
  if (TLI.getOperationAction(Desc.Opc, PartVT) == LegalizeAction::Promote)
    if (SDValue Promoted = promote(Desc, 2 * Bits))
      return {Promoted};
  if (std::optional<ValuePair> Expanded = expandOperation(DAG, Desc))
    return *Expanded;
  return unrollVectorOp(DAG, Desc);
}

SDValue VectorLegalizer::lowerMaskOperation(const NodeDesc &Desc) {
  NodeDesc Logic = Desc;
  switch (Desc.Opc) {
  case ISD::ADD:
  case ISD::SUB:
  case ISD::XOR:
    Logic.Opc = ISD::XOR;
    break;
  case ISD::MUL:
  case ISD::UMIN:
  case ISD::SMAX:
  case ISD::AND:
    Logic.Opc = ISD::AND;
    break;
  case ISD::UMAX:
  case ISD::SMIN:
  case ISD::UADDSAT:
  case ISD::SADDSAT:
  case ISD::OR:
    Logic.Opc = ISD::OR;
    break;
  default:
    return promote(Desc, 8);
  }
  MVT PartVT = choosePartType(Desc.VT, Desc.Ops);
  return mapParts(Logic, PartVT, PartVT);
}

ValuePair VectorLegalizer::lowerLaneWise(const NodeDesc &Desc) {
  MVT VT = Desc.VT, PartVT = choosePartType(VT, Desc.Ops);
  if (Desc.Opc == ISD::AssertZext || Desc.Opc == ISD::AssertSext)
    return {Desc.Ops[0]};
  if (!PartVT)
    return unrollVectorOp(DAG, Desc);
  if (Desc.Opc == ISD::FREEZE) {
    // An undefined lane of a mask may hold any bits until now.
    if (!isMask(VT))
      return {mapParts(Desc, PartVT, PartVT)};
    MVT Wide = withIntegerLanes(VT, PartVT.getScalarSizeInBits());
    SDValue Frozen =
        DAG.getNode(Desc.Opc, Wide, join(Wide, split(Desc.Ops[0])));
    return {DAG.getNode(ISD::TRUNCATE, VT, Frozen)};
  }
  if (!isNative(VT)) {
    SDValue Result = isMask(VT) ? lowerMaskOperation(Desc)
                                : promote(Desc, PartVT.getScalarSizeInBits());
    return Result ? ValuePair{Result} : unrollVectorOp(DAG, Desc);
  }
  bool HasPadding = VT.getNumLanes() % PartVT.getNumLanes() != 0;
  if (VT != PartVT && !Desc.SecondVT && !(HasPadding && canTrap(Desc.Opc)) &&
      TLI.isOperationLegalOrCustom(Desc.Opc, PartVT))
    return {mapParts(Desc, PartVT, PartVT)};
  return expand(Desc);
}

SDValue VectorLegalizer::lowerSetCC(const NodeDesc &Desc) {
  SDValue A = Desc.Ops[0], B = Desc.Ops[1];
  auto CC = static_cast<ISD::CondCode>(Desc.Payload);
  MVT VT = DAG.getType(A), PartVT = choosePartType(VT, Desc.Ops);
  if (PartVT && VT.isInteger() && !isNative(VT)) {
    // Sign extension keeps the unsigned order too.
    MVT Wide = withIntegerLanes(VT, PartVT.getScalarSizeInBits());
    B = DAG.getSExtOrTrunc(B, Wide);
    return DAG.getSetCC(DAG.getSExtOrTrunc(A, Wide), B, CC, Desc.VT);
  }
  if (!isNative(VT) || hasLegalTypes(Desc))
    return unrollVectorOp(DAG, Desc).First;
  NodeDesc AsMask = Desc;
  AsMask.VT = withIntegerLanes(VT, 1);
  if (VT != PartVT && TLI.isTypeLegal(VT) &&
      TLI.isOperationLegalOrCustom(ISD::SETCC, VT)) {
    SDValue Short = DAG.getSetCC(A, B, CC, VT.changeTypeToInteger());
    return DAG.getSExtOrTrunc(join(AsMask.VT, split(Short)), Desc.VT);
  }
  return DAG.getSExtOrTrunc(
      mapParts(AsMask, PartVT, PartVT.changeTypeToInteger()), Desc.VT);
}

SDValue VectorLegalizer::lowerSelect(const NodeDesc &Desc) {
  MVT PartVT = choosePartType(Desc.VT, Desc.Ops.drop_front());
  if (!PartVT)
    return unrollVectorOp(DAG, Desc).First;
  SDValue Cond = Desc.Ops[0];
  if (Desc.Opc == ISD::VSELECT && hasLegalTypes(Desc)) {
    MVT IntegerVT = Desc.VT.changeTypeToInteger();
    auto Keep = [&](SDValue V, SDValue Where) {
      return DAG.getNode(ISD::AND, IntegerVT, DAG.getBitcast(IntegerVT, V),
                         Where);
    };
    SDValue FromTrue = Keep(Desc.Ops[1], Cond);
    SDValue FromFalse = Keep(Desc.Ops[2], DAG.getNOT(Cond));
    return DAG.getBitcast(Desc.VT,
                          DAG.getNode(ISD::OR, IntegerVT, FromTrue, FromFalse));
  }

  PartList Result = split(Desc.Ops[1], PartVT);
  PartList IfFalse = split(Desc.Ops[2], PartVT);
  PartList Conds;
  if (Desc.Opc == ISD::VSELECT) {
    Conds = splitCondition(Cond, PartVT);
  } else {
    SDValue Splat = DAG.getSplat(reshape(PartVT, MVT::i32),
                                 DAG.getSExtOrTrunc(Cond, MVT::i32));
    Conds.assign(Result.size(),
                 DAG.getBitcast(PartVT.changeTypeToInteger(), Splat));
  }
  if (Desc.VT != PartVT && TLI.isOperationLegal(ISD::VSELECT, Desc.VT))
    return DAG.getSelect(join(Desc.VT.changeTypeToInteger(), Conds),
                         Desc.Ops[1], Desc.Ops[2]);
  for (size_t I = 0; I != Result.size(); ++I)
    Result[I] = DAG.getSelect(Conds[I], Result[I], IfFalse[I]);
  return join(Desc.VT, Result);
}

SDValue VectorLegalizer::lowerIntegerCast(const NodeDesc &Desc) {
  SDValue V = Desc.Ops[0];
  MVT From = DAG.getType(V), To = Desc.VT;
  if (!getRegister(From) || !getRegister(To))
    return unrollVectorOp(DAG, Desc).First;
  unsigned NumLanes = To.getNumLanes();
  unsigned Bits = getRegister(To).getScalarSizeInBits();
  if (isMask(From)) {
    PartList Parts = split(V, getRegister(To));
    if (Desc.Opc == ISD::ZERO_EXTEND)
      for (SDValue &Part : Parts)
        Part = Bits == 8 ? DAG.getNodeWithImm(ISD::AND, Part, 1)
                         : DAG.getNodeWithImm(ISD::SRL, Part, Bits - 1);
    return join(To, Parts);
  }

  PartList Parts = split(V);
  Fill How = Desc.Opc == ISD::ZERO_EXTEND   ? Fill::Zero
             : Desc.Opc == ISD::SIGN_EXTEND ? Fill::Sign
                                            : Fill::Any;
  if (isMask(To) || (How != Fill::Any && !isDense(From)))
    for (SDValue &Part : Parts)
      Part = How == Fill::Zero
                 ? DAG.getZeroExtendInReg(Part, From.getScalarType())
                 : DAG.getSignExtendInReg(
                       Part, (isMask(To) ? To : From).getScalarType());
  return join(To, isMask(To) ? Parts : resizeLanes(Parts, NumLanes, Bits, How));
}

/// Between 32 and 64 bits, a target converts as many lanes at a time as its
/// registers have of the latter. Two may be asked for with a type such as
/// v2f32, which need not be legal.
SDValue VectorLegalizer::convertInHalves(const NodeDesc &Desc) {
  SDValue V = Desc.Ops[0];
  unsigned NumLanes = Desc.VT.getNumLanes();
  unsigned Step = getIntegerRegister(64, NumLanes).getNumLanes();
  MVT From = MVT::getVector(DAG.getType(V).getScalarType(), Step);
  MVT To = MVT::getVector(Desc.VT.getScalarType(), Step);
  LegalizeAction Action = TLI.getOperationAction(Desc.Opc, To, From);
  if (!TLI.isOperationLegalOrCustom(Desc.Opc, To, From))
    return {};
  unsigned Whole = llvm::alignTo(NumLanes, Step);
  V = resizeVector(DAG, V, Whole);
  PartList Pieces;
  for (unsigned First = 0; First != Whole; First += Step) {
    SDValue Piece =
        DAG.getNode(ISD::EXTRACT_SUBVECTOR, From, ArrayRef(V), First);
    std::optional<ValuePair> Converted =
        Action == LegalizeAction::Legal
            ? DAG.getNode({Desc.Opc, To, Piece})
            : TLI.lowerOperation(DAG, {Desc.Opc, To, Piece});
    if (!Converted)
      return {};
    Pieces.push_back(Converted->First);
  }
  MVT Joined = MVT::getVector(To.getScalarType(), Whole);
  return resizeVector(DAG, DAG.getNode(ISD::CONCAT_VECTORS, Joined, Pieces),
                      NumLanes);
}

/// Gives no value if the conversion must be done lane by lane.
SDValue VectorLegalizer::lowerFloatCast(const NodeDesc &Desc) {
  ISD::NodeType Opc = Desc.Opc;
  SDValue V = Desc.Ops[0];
  MVT From = DAG.getType(V), To = Desc.VT;
  if (!isNative(From.isFloatingPoint() ? From : To))
    return {};
  // Narrow integers, signed or not, go by way of signed 32-bit ones.
  MVT Words = withIntegerLanes(To, 32);
  if (From.isInteger() && From.getScalarSizeInBits() < 32)
    return DAG.getNode(ISD::SINT_TO_FP, To,
                       Opc == ISD::SINT_TO_FP ? DAG.getSExtOrTrunc(V, Words)
                                              : DAG.getZExtOrTrunc(V, Words));
  if ((Opc == ISD::FP_TO_SINT || Opc == ISD::FP_TO_UINT) &&
      To.getScalarSizeInBits() < 32)
    return DAG.getNode(ISD::TRUNCATE, To,
                       DAG.getNode(ISD::FP_TO_SINT, Words, V));
  if (!isNative(From) || !isNative(To) || hasLegalTypes(Desc))
    return {};
  if (From.getScalarSizeInBits() != To.getScalarSizeInBits())
    return convertInHalves(Desc);
  if (!TLI.isOperationLegalOrCustom(Opc, getRegister(To), getRegister(From)))
    return {};
  return mapParts(Desc, getRegister(From), getRegister(To));
}

SDValue VectorLegalizer::lowerReduction(const NodeDesc &Desc) {
  ISD::NodeType Step = getReductionStep(Desc.Opc);
  SDValue V = Desc.Ops[0], Total;
  MVT VT = DAG.getType(V);
  unsigned NumLanes = VT.getNumLanes();
  if (isMask(VT) && getRegister(VT)) {
    bool Adds = Step == ISD::ADD || Step == ISD::XOR;
    bool WantsAny = Step == ISD::OR || Step == ISD::UMAX || Step == ISD::SMIN;
    if (reducesMasksInLanes(TLI)) {
      V = getMaskLanes(DAG, V);
      if (VT = DAG.getType(V); VT.getScalarSizeInBits() == 64 && !Adds) {
        VT = MVT::getVector(MVT::i32, 2 * NumLanes);
        V = DAG.getBitcast(VT, V);
      }
      ISD::NodeType Opc = Adds       ? ISD::VECREDUCE_ADD
                          : WantsAny ? ISD::VECREDUCE_UMAX
                                     : ISD::VECREDUCE_UMIN;
      return DAG.getAnyExtOrTrunc(DAG.getNode(Opc, VT.getScalarType(), V),
                                  MVT::i1);
    }
    MVT BitsVT = MVT::getInteger(NumLanes);
    SDValue Bits = DAG.getBitcast(BitsVT, V);
    if (Adds)
      return DAG.getAnyExtOrTrunc(DAG.getNode(ISD::CTPOP, BitsVT, Bits),
                                  MVT::i1);
    if (WantsAny)
      return DAG.getSetCC(Bits, DAG.getConstant(0, BitsVT), ISD::SETNE);
    return DAG.getSetCC(Bits, DAG.getAllOnesConstant(BitsVT), ISD::SETEQ);
  }

  auto Accumulate = [&](unsigned Lane) {
    SDValue Scalar = DAG.getExtractVectorElt(V, Lane);
    Total = Total ? DAG.getNode(Step, Desc.VT, Total, Scalar) : Scalar;
  };
  if (Desc.Ops.size() == 2) {
    Total = Desc.Ops[1];
  } else {
    // Fold the upper half onto the lower. A single lane would be scalarized.
    for (; NumLanes > 1; NumLanes /= 2) {
      if (!Total && V != Desc.Ops[0] &&
          TLI.isOperationLegalOrCustom(Desc.Opc, DAG.getType(V)))
        return DAG.getNode(Desc.Opc, Desc.VT, V);
      if (NumLanes % 2 != 0)
        Accumulate(NumLanes - 1);
      unsigned Half = NumLanes / 2;
      ShuffleMask Upper(std::max(Half, 2U), -1);
      for (unsigned I = 0; I != Half; ++I)
        Upper[I] = Half + I;
      SDValue High =
          DAG.getVectorShuffle(V, DAG.getUNDEF(DAG.getType(V)), Upper);
      V = DAG.getNode(Step, DAG.getType(High),
                      resizeVector(DAG, V, Upper.size()), High);
    }
  }
  for (unsigned Lane = 0; Lane != NumLanes; ++Lane)
    Accumulate(Lane);
  return Total;
}

static SDValue expandLaneSum(SelectionDAG &DAG, const NodeDesc &Desc) {
  MVT From = DAG.getType(Desc.Ops[0]);
  unsigned Count = Desc.VT.getNumLanes(), Group = From.getNumLanes() / Count;
  Extension Kind = getExtension(ISD::isSignedLaneSum(Desc.Opc));
  Term Sum(DAG, DAG.getConstant(0, Desc.VT));
  for (unsigned First = 0; First != Group; ++First) {
    ShuffleMask Mask;
    for (unsigned I = 0; I != Count; ++I)
      Mask.push_back(First + I * Group);
    Term Product = Sum.constant(1);
    for (SDValue Op : Desc.Ops)
      Product =
          Product * Sum.with(DAG.getVectorShuffle(Op, DAG.getUNDEF(From), Mask))
                        .extend(Kind, Desc.VT);
    Sum = Sum + Product;
  }
  return Sum;
}

ValuePair VectorLegalizer::legalize(const NodeDesc &Desc) {
  using namespace ISD;
  if (Desc.Opc == BITCAST)
    return {lowerBitcast(Desc.VT, Desc.Ops[0])};
  if (Desc.Opc == LEGAL_PARTS || isTargetOpcode(Desc.Opc))
    return DAG.getRawNode(Desc);
  if (std::optional<ValuePair> Answer = applyAction(Desc))
    return *Answer;

  switch (Desc.Opc) {
  case SETCC:
    return {lowerSetCC(Desc)};
  case SELECT:
  case VSELECT:
    return {lowerSelect(Desc)};
  case TRUNCATE ... ANY_EXTEND:
    return {lowerIntegerCast(Desc)};
  case FP_ROUND ... UINT_TO_FP:
    if (SDValue Converted = lowerFloatCast(Desc))
      return {Converted};
    return unrollVectorOp(DAG, Desc);
  case BUILD_VECTOR:
  case SCALAR_TO_VECTOR:
    return {lowerBuildVector(Desc.VT, Desc.Ops)};
  case EXTRACT_VECTOR_ELT:
    return {lowerExtractElt(Desc)};
  case INSERT_VECTOR_ELT:
    return {lowerInsertElt(Desc)};
  case CONCAT_VECTORS:
  case EXTRACT_SUBVECTOR:
  case INSERT_SUBVECTOR:
  case VECTOR_SHUFFLE:
    return {lowerPermutation(Desc)};
  case SLANESUM ... UDOTSUM:
    return {expandLaneSum(DAG, Desc)};
  case SIGN_MASK:
    return {lowerSignMask(Desc)};
  case VECREDUCE_ADD ... VECREDUCE_SEQ_FMUL:
    return {lowerReduction(Desc)};
  case LOAD ... ZEXTLOAD:
    return {lowerLoad(Desc)};
  case STORE:
  case TRUNCSTORE:
    lowerStore(Desc);
    return {DAG.getChain()};
  case MLOAD ... MSCATTER:
    return {lowerMaskedAccess(Desc)};
  case ATOMIC_LOAD:
  case ATOMIC_STORE:
    return {lowerAtomic(Desc)};
  case ATOMIC_RMW:
    return dagsel::lowerAtomic(L, Desc);
  default:
    break;
  }
  if (isLaneWise(Desc.Opc))
    return lowerLaneWise(Desc);
  SDValue Refused = DAG.fail(llvm::Twine(getOpcodeName(Desc.Opc)) +
                                 " of a vector is not supported",
                             Desc.VT);
  return {Refused, Desc.SecondVT ? DAG.getUNDEF(Desc.SecondVT) : SDValue()};
}

ValuePair legalizeVectorNode(Legalizer &L, const NodeDesc &Desc) {
  return VectorLegalizer(L).legalize(Desc);
}

} // namespace dagsel
