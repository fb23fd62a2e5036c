// The scalar operations that the description calls `Custom`, and what is known
// of the target's own nodes.

#include "AArch64Lowering.h"

#include "AArch64VectorLowering.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/CommonLowering.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/KnownBits.h"

using namespace dagsel;

static SDValue convertHalf(SelectionDAG &DAG, const NodeDesc &Desc) {
  if (Desc.Opc == ISD::FP_EXTEND) {
    SDValue Bits =
        DAG.getAnyExtOrTrunc(DAG.getBitcast(MVT::i16, Desc.Ops[0]), MVT::i32);
    return DAG.getNode(AArch64ISD::FROM_HALF, Desc.VT,
                       DAG.getBitcast(MVT::f32, Bits));
  }
  SDValue Bits = DAG.getBitcast(
      MVT::i32, DAG.getNode(AArch64ISD::TO_HALF, MVT::f32, Desc.Ops));
  return DAG.getBitcast(MVT::f16, DAG.getNode(ISD::TRUNCATE, MVT::i16, Bits));
}

std::optional<ValuePair>
AArch64Lowering::lowerOperation(SelectionDAG &DAG, const NodeDesc &Desc) const {
  switch (Desc.Opc) {
  case ISD::INDEXED_LOAD:
  case ISD::INDEXED_STORE:
    if (const Node &Step = DAG[Desc.Ops.back()];
        Step.Opc == ISD::Constant &&
        isLegalIndexedOffset({}, {}, Step.getSExtValue()))
      return DAG.getRawNode(Desc);
    return std::nullopt;
  case ISD::TLS_ADDRESS: {
    auto Variable = static_cast<SymbolId>(Desc.Payload);
    TLSModel Model = chooseTLSModel(DAG, Variable, IsPIC);
    return {{DAG.getNode(
        Model == TLSModel::LocalExec     ? AArch64ISD::TLS_LOCAL_EXEC
        : Model == TLSModel::InitialExec ? AArch64ISD::TLS_INITIAL_EXEC
                                         : AArch64ISD::TLS_DESCRIPTOR,
        WordVT, DAG.getGlobalAddress(Variable))}};
  }
  case ISD::ATOMIC_LOAD:
  case ISD::ATOMIC_STORE:
    return lowerAtomicAccess(DAG, Desc);
  case ISD::ATOMIC_RMW:
    return lowerAtomicUpdate(DAG, Desc);
  case ISD::ATOMIC_CMP_SWAP:
    return lowerCompareAndSwap(DAG, Desc);
  case ISD::CTPOP:
    if (Desc.VT.isVector())
      break;
    return DAG.getRawNode(Desc);
  case ISD::RETURNADDR:
    return {{DAG.getNode(AArch64ISD::STRIP_SIGNATURE, WordVT,
                         getReturnAddress(DAG, Desc.Payload))}};
  case ISD::GET_ROUNDING:
  case ISD::SET_ROUNDING: {
    static constexpr uint8_t Codes[] = {3, 0, 1, 2};
    return {{RoundingField{22, 2, Codes}.lower(DAG, Desc, AArch64ISD::READ_FPCR,
                                               AArch64ISD::WRITE_FPCR)}};
  }
  case ISD::VAARG:
    if (DAG.getSignature().Convention == CallConv::Win64)
      return LoadStoreLowering::lowerOperation(DAG, Desc);
    return {{lowerVAArg(DAG, Desc.Ops[0], Desc.VT)}};
  case ISD::VACOPY:
    lowerVACopy(DAG, Desc.Ops[0], Desc.Ops[1]);
    return {{DAG.getChain()}};
  default:
    break;
  }
  if (Desc.VT.isVector() ||
      (!Desc.Ops.empty() && DAG.getType(Desc.Ops[0]).isVector())) {
    if (SDValue Lowered = AArch64::lowerVectorOperation({*this, DAG}, Desc))
      return {{Lowered}};
    return std::nullopt;
  }
  if (Desc.Opc == ISD::FP_EXTEND || Desc.Opc == ISD::FP_ROUND)
    return {{convertHalf(DAG, Desc)}};
  return LoadStoreLowering::lowerOperation(DAG, Desc);
}

PlatformABI AArch64Lowering::getPlatformABI() const {
  using namespace llvm::ELF;
  return {.Name = "aapcs",
          .PropertyType = GNU_PROPERTY_AARCH64_FEATURE_1_AND,
          .BranchTargetsBit = GNU_PROPERTY_AARCH64_FEATURE_1_BTI,
          .SignedReturnsBit = GNU_PROPERTY_AARCH64_FEATURE_1_PAC,
          .ShadowStackBit = GNU_PROPERTY_AARCH64_FEATURE_1_GCS,
          .Nop = "\x1F\x20\x03\xD5",
          .MarksEveryEntry = true,
          .PassesCallerToProfiler = true};
}

/// (or (and Whole, ~Field), Bits), where `Bits` lie within a run of ones
/// `Field`. Only the `Read` bits of the result matter.
static SDValue matchFieldInsert(SelectionDAG &DAG, uint64_t Read,
                                SDValue Cleared, SDValue Bits) {
  const Node &And = DAG[Cleared];
  if (And.Opc != ISD::AND || DAG.getOpcode(And.Ops[1]) != ISD::Constant)
    return {};
  uint64_t Kept = DAG[And.Ops[1]].getZExtValue() & Read;
  unsigned Position = 0, Width = 0;
  if (!llvm::isShiftedMask_64(~Kept & Read, Position, Width) ||
      DAG[Bits].isLiteral() || !maskedValueIsZero(DAG, Bits, Kept))
    return {};
  auto DropMask = [&](unsigned Low) {
    if (DAG.getOpcode(Bits) == ISD::AND &&
        (~DAG.getConstantValue(DAG[Bits].Ops[1]).value_or(0) & lowBits(Width)
                                                                   << Low) == 0)
      Bits = DAG[Bits].Ops[0];
  };
  DropMask(Position);
  if (Position != 0) {
    if (DAG.getOpcode(Bits) != ISD::SHL ||
        DAG.getConstantValue(DAG[Bits].Ops[1]) != Position)
      return {};
    Bits = DAG[Bits].Ops[0];
    DropMask(0);
  }
  return DAG.getNode(AArch64ISD::BFI, And.VT, std::array{And.Ops[0], Bits},
                     Position | Width << 6);
}

SDValue AArch64Lowering::extendLanes(SelectionDAG &DAG, SDValue V,
                                     unsigned First, MVT VT,
                                     bool IsSigned) const {
  MVT Half =
      VT.changeElementType(MVT::getInteger(VT.getScalarSizeInBits() / 2));
  if (MVT Whole = lanesOf(Half.getScalarSizeInBits());
      DAG.getType(V) != Whole) {
    unsigned Within = First % Whole.getNumLanes();
    V = extendLanes(DAG, V, First - Within, Whole, IsSigned);
    First = Within;
  }
  return DAG.getNode(
      IsSigned ? ISD::SIGN_EXTEND : ISD::ZERO_EXTEND, VT,
      DAG.getNode(ISD::EXTRACT_SUBVECTOR, Half, llvm::ArrayRef(V), First));
}

SDValue AArch64Lowering::combineNode(SelectionDAG &DAG,
                                     const NodeDesc &Desc) const {
  // Patterns look for a negation in the first factor, and a lane in the second.
  if (Desc.Opc == ISD::FMA &&
      (DAG.getOpcode(Desc.Ops[0]) == AArch64ISD::DUPLANE ||
       DAG.getOpcode(Desc.Ops[1]) == ISD::FNEG))
    return DAG.getNode(ISD::FMA, Desc.VT, Desc.Ops[1], Desc.Ops[0],
                       Desc.Ops[2]);
  if (Desc.Opc != ISD::OR ||
      !llvm::is_contained({MVT::i8, MVT::i16, MVT::i32, MVT::i64}, Desc.VT))
    return {};
  // A narrow value has been promoted already.
  auto Peek = [&](SDValue V) {
    return DAG.getOpcode(V) == ISD::LEGAL_PARTS ? DAG[V].Ops[0] : V;
  };
  SDValue A = Peek(Desc.Ops[0]), B = Peek(Desc.Ops[1]);
  uint64_t Read = lowBits(Desc.VT.getSizeInBits());
  SDValue Inserted = matchFieldInsert(DAG, Read, A, B);
  if (!Inserted)
    Inserted = matchFieldInsert(DAG, Read, B, A);
  return Inserted ? DAG.getAnyExtOrTrunc(Inserted, Desc.VT) : SDValue();
}

void AArch64Lowering::computeKnownBitsForTargetNode(const SelectionDAG &DAG,
                                                    SDValue V,
                                                    llvm::KnownBits &Known,
                                                    unsigned) const {
  const Node &N = DAG[V];
  if (N.Opc == AArch64ISD::UMOV)
    Known.Zero.setBitsFrom(DAG.getType(N.Ops[0]).getScalarSizeInBits());
  else if (N.Opc == AArch64ISD::SHLI)
    Known.Zero.setLowBits(N.Payload);
  else if (N.Opc == AArch64ISD::USHRI)
    Known.Zero.setHighBits(N.Payload);
}

unsigned
AArch64Lowering::computeNumSignBitsForTargetNode(const SelectionDAG &DAG,
                                                 SDValue V, unsigned) const {
  const Node &N = DAG[V];
  if (N.Opc == AArch64ISD::SSHRI)
    return std::min<unsigned>(N.Payload + 1, N.VT.getScalarSizeInBits());
  bool Compares = llvm::is_contained({AArch64ISD::CMEQ, AArch64ISD::CMGT,
                                      AArch64ISD::CMGE, AArch64ISD::CMHI,
                                      AArch64ISD::CMHS, AArch64ISD::CMTST},
                                     N.Opc);
  return Compares ? N.VT.getScalarSizeInBits() : 1;
}
