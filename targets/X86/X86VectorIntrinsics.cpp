// The intrinsics of SSE up to SSE4.1. Clang writes most of <emmintrin.h> as
// plain IR; these are the rest. The features of a function are not known while
// it is built, so it is selection that refuses an instruction which they lack.
#include "X86VectorBuilder.h"
#include "X86VectorLowering.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/Twine.h"

#include <algorithm>

namespace dagsel {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;
using namespace X86;

/// How the arguments of an intrinsic become the operands of its node.
enum Shape : uint8_t {
  Plain,
  /// The last argument is the payload.
  WithImmediate,
  /// As those two, but all lanes after the first are the first argument's.
  FirstLane,
  FirstLaneWithImmediate,
  /// The same, and the node takes only the second argument.
  FirstLaneOfSecond,
  /// The node takes the first lane of the argument.
  OfFirstLane,
  /// The amount is a scalar.
  ShiftByScalar,
  /// The node joins neighbouring lanes of both arguments.
  Horizontal,
  AddSub,
  MaskedStore,
  UnalignedLoad,
};

struct Intrinsic {
  StringRef Name;
  ISD::NodeType Opc;
  Shape How = Plain;
};

// clang-format off
constexpr std::array Intrinsics = std::to_array<Intrinsic>({
  {"sse.cmp.ps", X86ISD::CMPP, WithImmediate},
  {"sse.cmp.ss", X86ISD::CMPP, FirstLaneWithImmediate},
  {"sse.cvtss2si", X86ISD::CVT2SI, OfFirstLane},
  {"sse.cvtss2si64", X86ISD::CVT2SI, OfFirstLane},
  {"sse.cvttss2si", X86ISD::CVTT2SI, OfFirstLane},
  {"sse.cvttss2si64", X86ISD::CVTT2SI, OfFirstLane},
  {"sse.ldmxcsr", X86ISD::LDMXCSR},
  {"sse.max.ps", X86ISD::MAXP},
  {"sse.max.ss", X86ISD::MAXP, FirstLane},
  {"sse.min.ps", X86ISD::MINP},
  {"sse.min.ss", X86ISD::MINP, FirstLane},
  {"sse.movmsk.ps", ISD::SIGN_MASK},
  {"sse.rcp.ps", X86ISD::RCPPS},
  {"sse.rcp.ss", X86ISD::RCPPS, FirstLane},
  {"sse.rsqrt.ps", X86ISD::RSQRTPS},
  {"sse.rsqrt.ss", X86ISD::RSQRTPS, FirstLane},
  {"sse.sfence", X86ISD::SFENCE},
  {"sse.stmxcsr", X86ISD::STMXCSR},
  {"sse2.clflush", X86ISD::CLFLUSH},
  {"sse2.cmp.pd", X86ISD::CMPP, WithImmediate},
  {"sse2.cmp.sd", X86ISD::CMPP, FirstLaneWithImmediate},
  {"sse2.cvtpd2dq", X86ISD::CVTPD2DQ},
  {"sse2.cvtpd2ps", X86ISD::CVTPD2PS},
  {"sse2.cvtps2dq", X86ISD::CVTPS2DQ},
  {"sse2.cvtsd2si", X86ISD::CVT2SI, OfFirstLane},
  {"sse2.cvtsd2si64", X86ISD::CVT2SI, OfFirstLane},
  {"sse2.cvtsd2ss", X86ISD::CVTPD2PS, FirstLaneOfSecond},
  {"sse2.cvttpd2dq", X86ISD::CVTTPD2DQ},
  {"sse2.cvttps2dq", X86ISD::CVTTPS2DQ},
  {"sse2.cvttsd2si", X86ISD::CVTT2SI, OfFirstLane},
  {"sse2.cvttsd2si64", X86ISD::CVTT2SI, OfFirstLane},
  {"sse2.lfence", X86ISD::LFENCE},
  {"sse2.maskmov.dqu", ISD::MSTORE, MaskedStore},
  {"sse2.max.pd", X86ISD::MAXP},
  {"sse2.max.sd", X86ISD::MAXP, FirstLane},
  {"sse2.mfence", X86ISD::MFENCE},
  {"sse2.min.pd", X86ISD::MINP},
  {"sse2.min.sd", X86ISD::MINP, FirstLane},
  {"sse2.movmsk.pd", ISD::SIGN_MASK},
  {"sse2.packssdw.128", X86ISD::PACKSS},
  {"sse2.packsswb.128", X86ISD::PACKSS},
  {"sse2.packuswb.128", X86ISD::PACKUS},
  {"sse2.pause", X86ISD::PAUSE},
  {"sse2.pavg.b", X86ISD::PAVG},
  {"sse2.pavg.w", X86ISD::PAVG},
  {"sse2.pmadd.wd", X86ISD::PMADDWD},
  {"sse2.pmovmskb.128", ISD::SIGN_MASK},
  {"sse2.pmulh.w", ISD::MULHS},
  {"sse2.pmulhu.w", ISD::MULHU},
  {"sse2.psad.bw", X86ISD::PSADBW},
  {"sse2.psll.d", X86ISD::VSHL},
  {"sse2.psll.q", X86ISD::VSHL},
  {"sse2.psll.w", X86ISD::VSHL},
  {"sse2.pslli.d", X86ISD::VSHL, ShiftByScalar},
  {"sse2.pslli.q", X86ISD::VSHL, ShiftByScalar},
  {"sse2.pslli.w", X86ISD::VSHL, ShiftByScalar},
  {"sse2.psra.d", X86ISD::VSRA},
  {"sse2.psra.w", X86ISD::VSRA},
  {"sse2.psrai.d", X86ISD::VSRA, ShiftByScalar},
  {"sse2.psrai.w", X86ISD::VSRA, ShiftByScalar},
  {"sse2.psrl.d", X86ISD::VSRL},
  {"sse2.psrl.q", X86ISD::VSRL},
  {"sse2.psrl.w", X86ISD::VSRL},
  {"sse2.psrli.d", X86ISD::VSRL, ShiftByScalar},
  {"sse2.psrli.q", X86ISD::VSRL, ShiftByScalar},
  {"sse2.psrli.w", X86ISD::VSRL, ShiftByScalar},
  {"sse3.addsub.pd", ISD::FADD, AddSub},
  {"sse3.addsub.ps", ISD::FADD, AddSub},
  {"sse3.hadd.pd", ISD::FADD, Horizontal},
  {"sse3.hadd.ps", ISD::FADD, Horizontal},
  {"sse3.hsub.pd", ISD::FSUB, Horizontal},
  {"sse3.hsub.ps", ISD::FSUB, Horizontal},
  {"sse3.ldu.dq", ISD::LOAD, UnalignedLoad},
  {"sse41.blendvpd", X86ISD::BLENDV},
  {"sse41.blendvps", X86ISD::BLENDV},
  {"sse41.dppd", X86ISD::DPP, WithImmediate},
  {"sse41.dpps", X86ISD::DPP, WithImmediate},
  {"sse41.insertps", X86ISD::INSERTPS, WithImmediate},
  {"sse41.mpsadbw", X86ISD::MPSADBW, WithImmediate},
  {"sse41.packusdw", X86ISD::PACKUS},
  {"sse41.pblendvb", X86ISD::BLENDV},
  {"sse41.phminposuw", X86ISD::PHMINPOSUW},
  {"sse41.round.pd", X86ISD::ROUNDP, WithImmediate},
  {"sse41.round.ps", X86ISD::ROUNDP, WithImmediate},
  {"sse41.round.sd", X86ISD::ROUNDP, FirstLaneOfSecond},
  {"sse41.round.ss", X86ISD::ROUNDP, FirstLaneOfSecond},
  {"ssse3.phadd.d.128", X86ISD::PHADD},
  {"ssse3.phadd.sw.128", X86ISD::PHADDS},
  {"ssse3.phadd.w.128", X86ISD::PHADD},
  {"ssse3.phsub.d.128", X86ISD::PHSUB},
  {"ssse3.phsub.sw.128", X86ISD::PHSUBS},
  {"ssse3.phsub.w.128", X86ISD::PHSUB},
  {"ssse3.pmadd.ub.sw.128", X86ISD::PMADDUBSW},
  {"ssse3.pmul.hr.sw.128", X86ISD::PMULHRSW},
  {"ssse3.pshuf.b.128", X86ISD::PSHUFB},
  {"ssse3.psign.b.128", X86ISD::PSIGN},
  {"ssse3.psign.d.128", X86ISD::PSIGN},
  {"ssse3.psign.w.128", X86ISD::PSIGN},
});
// clang-format on

} // namespace

/// A shuffle of at most four lanes, whose lane I is `LaneAt(I, lanes)`.
template <typename LaneFn>
static SDValue pickLanes(SelectionDAG &DAG, SDValue A, SDValue B,
                         LaneFn LaneAt) {
  std::array<int, 4> Mask{};
  int NumLanes = static_cast<int>(DAG.getType(A).getNumLanes());
  for (int I = 0; I != NumLanes; ++I)
    Mask[I] = LaneAt(I, NumLanes);
  return DAG.getVectorShuffle(A, B, ArrayRef(Mask).take_front(NumLanes));
}

/// Unlike a shift in IR, it has a result for every amount.
static SDValue shiftByScalar(SelectionDAG &DAG, ISD::NodeType Opc, SDValue V,
                             SDValue Amount) {
  MVT VT = DAG.getType(V);
  std::optional<uint64_t> Known = DAG.getConstantValue(Amount);
  if (!Known)
    return DAG.getNode(Opc, VT, V,
                       DAG.getNode(X86ISD::MOVD, MVT::v4i32, Amount));
  uint64_t Last = VT.getScalarSizeInBits() - 1;
  if (*Known > Last && Opc != X86ISD::VSRA)
    return DAG.getConstant(0, VT);
  return DAG.getNodeWithImm(Opc == X86ISD::VSHL   ? ISD::SHL
                            : Opc == X86ISD::VSRL ? ISD::SRL
                                                  : ISD::SRA,
                            V, static_cast<int64_t>(std::min(*Known, Last)));
}

static SDValue buildNode(SelectionDAG &DAG, ISD::NodeType Opc, MVT VT,
                         ArrayRef<SDValue> Args, bool HasImmediate) {
  if (!HasImmediate)
    return DAG.getNode(Opc, VT, Args);
  uint64_t Imm = DAG[Args.back()].Payload & 0xff;
  if (Opc != X86ISD::CMPP)
    return DAG.getNode(Opc, VT, Args.drop_back(), Imm);
  if (Imm > CMP_ORD)
    return DAG.fail("the comparison predicate " + llvm::Twine(Imm) +
                        " needs AVX instructions, which are not supported",
                    VT);
  return DAG.getBitcast(
      VT, DAG.getNode(Opc, VT.changeTypeToInteger(), Args.drop_back(), Imm));
}

static SDValue build(SelectionDAG &DAG, const Intrinsic &Info, MVT VT,
                     ArrayRef<SDValue> Args) {
  auto KeepLaterLanes = [&](SDValue V) {
    return pickLanes(DAG, V, Args[0],
                     [](int I, int N) { return I ? N + I : 0; });
  };
  switch (Info.How) {
  case Plain:
  case WithImmediate:
    return buildNode(DAG, Info.Opc, VT, Args, Info.How == WithImmediate);
  case FirstLane:
  case FirstLaneWithImmediate:
    return KeepLaterLanes(
        buildNode(DAG, Info.Opc, VT, Args, Info.How != FirstLane));
  case FirstLaneOfSecond:
    return KeepLaterLanes(
        buildNode(DAG, Info.Opc, VT, Args.drop_front(), Args.size() == 3));
  case OfFirstLane:
    return DAG.getNode(Info.Opc, VT, DAG.getExtractVectorElt(Args[0], 0));
  case ShiftByScalar:
    return shiftByScalar(DAG, Info.Opc, Args[0], Args[1]);
  case Horizontal: {
    SDValue Even =
        pickLanes(DAG, Args[0], Args[1], [](int I, int) { return 2 * I; });
    SDValue Odd =
        pickLanes(DAG, Args[0], Args[1], [](int I, int) { return 2 * I + 1; });
    return DAG.getNode(Info.Opc, VT, Even, Odd);
  }
  case AddSub: {
    SDValue Difference = DAG.getNode(ISD::FSUB, VT, Args);
    return pickLanes(DAG, Difference, DAG.getNode(ISD::FADD, VT, Args),
                     [](int I, int N) { return I + I % 2 * N; });
  }
  case MaskedStore: {
    SDValue Mask =
        DAG.getSetCC(Args[1], DAG.getConstant(0, MVT::v16i8), ISD::SETLT);
    return DAG.getNode(Info.Opc, VT, std::array{Args[0], Args[2], Mask},
                       MemOperand{.MemVT = MVT::v16i8}.pack());
  }
  case UnalignedLoad:
    break;
  }
  return DAG.getLoad(VT, Args[0], MemOperand::aligned(1));
}

/// The i1 that a comparison of first lanes, or a PTEST, gives.
static SDValue buildTest(SelectionDAG &DAG, StringRef Name,
                         ArrayRef<SDValue> Args) {
  if (Name.consume_front("sse41.ptest"))
    return DAG.getNode(X86ISD::PTEST, MVT::i1, Args,
                       Name == "z"   ? COND_E
                       : Name == "c" ? COND_B
                                     : COND_A);
  Name = Name.split('.').second.split('.').first;
  Name.consume_front("u");
  auto CC = llvm::StringSwitch<ISD::CondCode>(Name)
                .Case("comieq", ISD::SETOEQ)
                .Case("comilt", ISD::SETOLT)
                .Case("comile", ISD::SETOLE)
                .Case("comigt", ISD::SETOGT)
                .Case("comige", ISD::SETOGE)
                .Case("comineq", ISD::SETUNE)
                .Default(ISD::SETFALSE);
  if (CC == ISD::SETFALSE)
    return {};
  SDValue A = DAG.getExtractVectorElt(Args[0], 0);
  return DAG.getSetCC(A, DAG.getExtractVectorElt(Args[1], 0), CC);
}

std::optional<SDValue> buildX86VectorIntrinsic(SelectionDAG &DAG,
                                               StringRef Name, MVT VT,
                                               ArrayRef<SDValue> Args) {
  if (!Name.consume_front("llvm.x86.") || !Name.starts_with("ss"))
    return std::nullopt;
  const auto *Info = std::ranges::find(Intrinsics, Name, &Intrinsic::Name);
  if (Info != Intrinsics.end())
    return build(DAG, *Info, VT, Args);
  if (SDValue Holds = buildTest(DAG, Name, Args))
    return DAG.getZExtOrTrunc(Holds, VT);
  return std::nullopt;
}

} // namespace dagsel
