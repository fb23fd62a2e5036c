// The operations that Thumb2Actions.td calls `Custom`.

#include "Thumb2Lowering.h"

#include "Thumb2.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/CommonLowering.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"

namespace dagsel {

using namespace Thumb2;
using llvm::ArrayRef;

namespace {

constexpr MVT Word = MVT::i32;

ValuePair getHalves(SelectionDAG &DAG, SDValue Pair) {
  SDValue Low = DAG.getNode(ISD::EXTRACT_ELEMENT, Word, ArrayRef(Pair), 0);
  return {Low, DAG.getNode(ISD::EXTRACT_ELEMENT, Word, ArrayRef(Pair), 1)};
}

SDValue joinHalves(SelectionDAG &DAG, ValuePair Halves) {
  return DAG.getNode(ISD::BUILD_PAIR, MVT::i64, Halves.First, Halves.Second);
}

/// The helpers of the run-time ABI take and give floats in core registers.
ValuePair callHelper(SelectionDAG &DAG, const llvm::Twine &Name,
                     ArrayRef<SDValue> Operands, MVT VT,
                     unsigned NumResults = 1) {
  llvm::SmallVector<SDValue, 3> Args;
  llvm::SmallVector<ArgInfo, 3> Params;
  for (SDValue Op : Operands) {
    Params.push_back({DAG.getType(Op).changeTypeToInteger(), ArgInfo::ZExt});
    Args.push_back(DAG.getBitcast(Params.back().VT, Op));
  }
  llvm::SmallVector<ArgInfo, 2> Types(NumResults, {VT.changeTypeToInteger()});
  std::array<SDValue, 2> Results;
  DAG.getCall(DAG.getLibraryFunction(Name.str()), Args, {Params, Types},
              {Results.data(), NumResults});
  return {DAG.getBitcast(VT, Results[0]), Results[1]};
}

ValuePair lowerDivision(SelectionDAG &DAG, const NodeDesc &Desc) {
  bool IsSigned = Desc.Opc == ISD::SDIV || Desc.Opc == ISD::SDIVREM;
  bool GivesBoth = Desc.Opc == ISD::SDIVREM || Desc.Opc == ISD::UDIVREM;
  return callHelper(DAG,
                    llvm::Twine(IsSigned ? "__aeabi_" : "__aeabi_u") +
                        (Desc.VT == Word ? "idiv" : "ldiv") +
                        (GivesBoth ? "mod" : ""),
                    Desc.Ops, Desc.VT, GivesBoth ? 2 : 1);
}

ValuePair lowerConversion(SelectionDAG &DAG, const NodeDesc &Desc) {
  bool IsUnsigned = Desc.Opc == ISD::UINT_TO_FP || Desc.Opc == ISD::FP_TO_UINT;
  auto Abbreviate = [&](MVT VT) {
    if (VT == Word)
      return IsUnsigned ? "ui" : "i";
    if (VT.isInteger())
      return IsUnsigned ? "ul" : "l";
    return VT == MVT::f16 ? "h" : VT == MVT::f32 ? "f" : "d";
  };
  MVT FromVT = DAG.getType(Desc.Ops[0]);
  // Only later versions of libgcc have the ABI's names for half precision.
  bool HasHalf = FromVT == MVT::f16 || Desc.VT == MVT::f16;
  const char *Suffix = HasHalf ? "_ieee" : Desc.VT.isInteger() ? "z" : "";
  return callHelper(DAG,
                    llvm::Twine(HasHalf ? "__gnu_" : "__aeabi_") +
                        Abbreviate(FromVT) + "2" + Abbreviate(Desc.VT) + Suffix,
                    Desc.Ops, Desc.VT);
}

ValuePair callFloatHelper(SelectionDAG &DAG, const char *Operation,
                          ArrayRef<SDValue> Operands, MVT VT) {
  bool IsSingle = DAG.getType(Operands[0]) == MVT::f32;
  return callHelper(
      DAG, llvm::Twine(IsSingle ? "__aeabi_f" : "__aeabi_d") + Operation,
      Operands, VT);
}

SDValue compareSoftFloats(SelectionDAG &DAG, ArrayRef<SDValue> Operands,
                          ISD::CondCode CC) {
  if (CC == ISD::SETFALSE)
    return DAG.getConstant(0, MVT::i1);
  if (CC == ISD::SETONE) {
    SDValue Less = compareSoftFloats(DAG, Operands, ISD::SETOLT);
    return DAG.getNode(ISD::OR, MVT::i1, Less,
                       compareSoftFloats(DAG, Operands, ISD::SETOGT));
  }
  if (CC == ISD::SETO || CC > ISD::SETUO)
    return DAG.getNOT(compareSoftFloats(
        DAG, Operands, ISD::getSetCCInverse(CC, /*IsInteger=*/false)));
  constexpr std::array Ordered{"cmpeq", "cmpgt", "cmpge", "cmplt", "cmple"};
  const char *Name = CC == ISD::SETUO ? "cmpun" : Ordered[CC - ISD::SETOEQ];
  return DAG.getSetCC(callFloatHelper(DAG, Name, Operands, Word).First,
                      DAG.getConstant(0, Word), ISD::SETNE);
}

ValuePair lowerPairAddition(SelectionDAG &DAG, const NodeDesc &Desc) {
  for (unsigned First : {0, 2}) {
    const Node &Product = DAG[Desc.Ops[First]];
    if ((Product.Opc == ISD::UMUL_LOHI || Product.Opc == ISD::SMUL_LOHI) &&
        Desc.Ops[First + 1] == Desc.Ops[First].getValue(1))
      return DAG.getNode(
          {Product.Opc == ISD::UMUL_LOHI ? Thumb2ISD::UMLAL : Thumb2ISD::SMLAL,
           Word,
           {Product.Ops[0], Product.Ops[1], Desc.Ops[2 - First],
            Desc.Ops[3 - First]},
           0,
           Word});
  }
  return DAG.getRawNode(Desc);
}

/// A negative amount has a low byte above 32, so its term is zero.
ValuePair lowerPairShift(SelectionDAG &DAG, const NodeDesc &Desc) {
  bool IsLeft = Desc.Opc == ISD::SHL_PARTS;
  // Bits leave `From` for `To`.
  SDValue From = Desc.Ops[IsLeft ? 0 : 1], To = Desc.Ops[IsLeft ? 1 : 0];
  ISD::NodeType Forward = IsLeft ? Thumb2ISD::LSL : Thumb2ISD::LSR;
  ISD::NodeType Backward = IsLeft ? Thumb2ISD::LSR : Thumb2ISD::LSL;
  ISD::NodeType Outer = Desc.Opc == ISD::SRA_PARTS ? Thumb2ISD::ASR : Forward;
  auto Shift = [&](ISD::NodeType Opc, SDValue X, SDValue By) {
    return isNullConstant(DAG, X) ? X : DAG.getNode(Opc, Word, X, By);
  };
  SDValue Amount = DAG.getNodeWithImm(ISD::AND, Desc.Ops[2], 63);
  SDValue Rest = DAG.getNode(ISD::SUB, Word, DAG.getConstant(32, Word), Amount);
  SDValue Crossing = Shift(Backward, From, Rest);
  SDValue Near =
      DAG.getNode(ISD::OR, Word, Crossing, Shift(Forward, To, Amount));
  SDValue Excess = DAG.getNodeWithImm(ISD::ADD, Amount, -32);
  SDValue Far = Shift(Outer, From, Excess);
  To = Desc.Opc == ISD::SRA_PARTS
           ? DAG.getSelect(
                 DAG.getSetCC(Excess, DAG.getConstant(0, Word), ISD::SETLT),
                 Near, Far)
           : DAG.getNode(ISD::OR, Word, Near, Far);
  From = Shift(Outer, From, Amount);
  return IsLeft ? ValuePair{From, To} : ValuePair{To, From};
}

/// A subtraction with borrow tells "less" from "not less", but not whether the
/// two are equal. There is no value if the generic expansion does as well.
SDValue lowerPairComparison(SelectionDAG &DAG, const NodeDesc &Desc) {
  auto CC = static_cast<ISD::CondCode>(Desc.Payload);
  if (ISD::isEqualitySetCC(CC))
    return {};
  SDValue Left = Desc.Ops[0], Right = Desc.Ops[1];
  bool IsSigned = ISD::isSignedIntSetCC(CC);
  bool IsLess = CC == ISD::SETLT || CC == ISD::SETULT || CC == ISD::SETLE ||
                CC == ISD::SETULE;
  std::optional<uint64_t> Limit = DAG.getConstantValue(Right);
  if (IsLess == ISD::isTrueWhenEqual(CC)) {
    if (Limit && *Limit != lowBits(IsSigned ? 63 : 64)) {
      Right = DAG.getConstant(++*Limit, MVT::i64);
    } else {
      Limit.reset();
      std::swap(Left, Right);
      IsLess = !IsLess;
    }
  }
  auto [LeftLow, LeftHigh] = getHalves(DAG, Left);
  auto [RightLow, RightHigh] = getHalves(DAG, Right);
  if ((Limit && static_cast<uint32_t>(*Limit) == 0) || LeftHigh == RightHigh)
    return {};
  CondCode Less = IsSigned ? COND_LT : COND_LO;
  return DAG.getNode(Thumb2ISD::COMPARE_PAIRS, MVT::i1,
                     {LeftLow, LeftHigh, RightLow, RightHigh},
                     IsLess ? Less : Less ^ 1);
}

SDValue lowerBitcast(SelectionDAG &DAG, MVT VT, SDValue V) {
  if (VT == MVT::i64)
    return joinHalves(
        DAG, DAG.getNode(NodeDesc{Thumb2ISD::VMOVRRD, Word, V, 0, Word}));
  auto [Low, High] = getHalves(DAG, V);
  return DAG.getNode(Thumb2ISD::VMOVDRR, VT, Low, High);
}

ValuePair lowerFloatAccess(SelectionDAG &DAG, const NodeDesc &Desc) {
  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  if (Mem.getAlign() >= 4)
    return DAG.getRawNode(Desc);
  SDValue First = Desc.Ops.back();
  bool IsDouble = Mem.MemVT == MVT::f64;
  SDValue Second = IsDouble ? DAG.getMemBasePlusOffset(First, 4) : SDValue();
  if (Desc.Opc == ISD::LOAD) {
    SDValue Low = DAG.getLoad(Word, First, Mem);
    return {IsDouble ? DAG.getNode(Thumb2ISD::VMOVDRR, Desc.VT, Low,
                                   DAG.getLoad(Word, Second, Mem))
                     : DAG.getNode(Thumb2ISD::VMOVSR, Desc.VT, Low)};
  }
  auto [Low, High] =
      DAG.getNode(NodeDesc{IsDouble ? Thumb2ISD::VMOVRRD : Thumb2ISD::VMOVRS,
                           Word, Desc.Ops[0], 0, IsDouble ? Word : MVT()});
  DAG.getStore(Low, First, Mem);
  if (IsDouble)
    DAG.getStore(High, Second, Mem);
  return {DAG.getChain()};
}

SDValue applyToPairs(SelectionDAG &DAG, ISD::NodeType Opc,
                     ArrayRef<SDValue> Pairs, uint64_t Payload = 0) {
  auto [A0, A1] = getHalves(DAG, Pairs[0]);
  auto [B0, B1] = getHalves(DAG, Pairs[1]);
  return joinHalves(DAG,
                    DAG.getNode({Opc, Word, {A0, A1, B0, B1}, Payload, Word}));
}

SDValue lowerPairExtreme(SelectionDAG &DAG, const NodeDesc &Desc) {
  bool IsSigned = Desc.Opc == ISD::SMIN || Desc.Opc == ISD::SMAX;
  bool IsMax = Desc.Opc == ISD::SMAX || Desc.Opc == ISD::UMAX;
  if (IsSigned && isNullConstant(DAG, Desc.Ops[1])) {
    SDValue Sign = DAG.getNodeWithImm(ISD::SRA, Desc.Ops[0], 63);
    return DAG.getNode(ISD::AND, Desc.VT, Desc.Ops[0],
                       IsMax ? DAG.getNOT(Sign) : Sign);
  }
  // The halves of a constant often settle part of the comparison.
  if (DAG.getOpcode(Desc.Ops[1]) == ISD::Constant)
    return {};
  CondCode Less = IsSigned ? COND_LT : COND_LO;
  return applyToPairs(DAG, Thumb2ISD::CHOOSE_PAIR, Desc.Ops,
                      IsMax ? Less : Less ^ 1);
}

/// A narrow value is the lowest lane of a word.
SDValue lowerSaturation(SelectionDAG &DAG, const NodeDesc &Desc) {
  if (Desc.VT == MVT::i64)
    return applyToPairs(DAG,
                        Desc.Opc == ISD::UADDSAT ? Thumb2ISD::UADDSAT_PAIRS
                                                 : Thumb2ISD::USUBSAT_PAIRS,
                        Desc.Ops);
  constexpr std::array OfBytes{Thumb2ISD::QADD8, Thumb2ISD::UQADD8,
                               Thumb2ISD::QSUB8, Thumb2ISD::UQSUB8};
  constexpr std::array OfHalves{Thumb2ISD::QADD16, Thumb2ISD::UQADD16,
                                Thumb2ISD::QSUB16, Thumb2ISD::UQSUB16};
  SDValue A = DAG.getAnyExtOrTrunc(Desc.Ops[0], Word);
  SDValue Lanes = DAG.getNode(
      (Desc.VT == MVT::i8 ? OfBytes : OfHalves)[Desc.Opc - ISD::SADDSAT], Word,
      A, DAG.getAnyExtOrTrunc(Desc.Ops[1], Word));
  return DAG.getAnyExtOrTrunc(Lanes, Desc.VT);
}

/// The access itself, without barriers.
ValuePair accessAtomically(SelectionDAG &DAG, NodeDesc Desc, MVT VT,
                           MemOperand Mem) {
  if (VT == MVT::i64 && Desc.Opc == ISD::ATOMIC_LOAD)
    return {joinHalves(DAG, DAG.getNode({Thumb2ISD::ATOMIC_LOAD_PAIR, Word,
                                         Desc.Ops, 0, Word}))};
  if (VT == MVT::i64) {
    // No plain store of eight bytes is sure to be atomic.
    if (Desc.Opc == ISD::ATOMIC_STORE)
      Mem.Operation = AtomicOperation::Swap;
    auto [Low, High] = getHalves(DAG, Desc.Ops[0]);
    return {joinHalves(DAG, DAG.getNode({Thumb2ISD::ATOMIC_RMW_PAIR,
                                         Word,
                                         {Low, High, Desc.Ops[1]},
                                         Mem.pack(),
                                         Word}))};
  }
  Desc.Payload = Mem.pack();
  if (VT == Word)
    return DAG.getRawNode(Desc);
  SDValue Wide = DAG.getAnyExtOrTrunc(Desc.Ops[0], Word);
  SDValue Old =
      DAG.getRawNode({Desc.Opc, Word, {Wide, Desc.Ops[1]}, Desc.Payload}).First;
  return {DAG.getAnyExtOrTrunc(
      DAG.getNode(ISD::AssertZext, Word, ArrayRef(Old), VT.raw()), VT)};
}

/// Its function takes no lock, so other accesses may be plain instructions.
ValuePair swapInLibrary(SelectionDAG &DAG, const NodeDesc &Desc, MVT MemVT) {
  SDValue Expected = DAG.getZExtOrTrunc(Desc.Ops[1], MemVT);
  SDValue Old =
      callHelper(
          DAG,
          "__sync_val_compare_and_swap_" + llvm::Twine(MemVT.getStoreSize()),
          {Desc.Ops[0], Expected, DAG.getZExtOrTrunc(Desc.Ops[2], MemVT)},
          MemVT)
          .First;
  SDValue Wide = DAG.getZExtOrTrunc(Old, Desc.VT);
  return {Wide, DAG.getSetCC(Old, Expected, ISD::SETEQ)};
}

std::optional<ValuePair> lowerAtomic(SelectionDAG &DAG, const NodeDesc &Desc,
                                     bool HasExclusives) {
  using enum AtomicOrdering;
  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  bool IsStore = Desc.Opc == ISD::ATOMIC_STORE;
  MVT VT = IsStore ? DAG.getType(Desc.Ops[0]) : Desc.VT;
  if (Mem.Operation == AtomicOperation::Nand ||
      Mem.Operation > AtomicOperation::Xor)
    return std::nullopt;
  if (!Mem.MemVT)
    Mem.MemVT = VT;
  if (Desc.Opc == ISD::ATOMIC_CMP_SWAP && (VT == MVT::i64 || !HasExclusives))
    return swapInLibrary(DAG, Desc, Mem.MemVT);

  auto Fence = [&] {
    MemOperand Full;
    Full.Ordering = SequentiallyConsistent;
    DAG.getNode(ISD::ATOMIC_FENCE, MVT::Other, {}, Full.pack());
  };
  if (Desc.Opc != ISD::ATOMIC_LOAD && Mem.Ordering >= Release)
    Fence();
  ValuePair Result = accessAtomically(DAG, Desc, VT, Mem);
  if (Mem.Ordering == Acquire || Mem.Ordering >= AcquireRelease)
    Fence();
  return IsStore ? ValuePair{DAG.getChain()} : Result;
}

} // namespace

/// The frame pointer points at it.
SDValue Thumb2Lowering::getOwnFrameRecord(SelectionDAG &DAG) const {
  return DAG.getNode(Thumb2ISD::FRAME_POINTER, Word);
}

SDValue Thumb2Lowering::lowerThreadLocal(SelectionDAG &DAG,
                                         SymbolId Variable) const {
  // No relocation puts a thread-local's offset in MOVW and MOVT.
  if (hasFeatures(FeatureExecuteOnly))
    return DAG.fail("thread-locals are not supported with '+execute-only'",
                    Word);
  TLSModel Model = getTLSModel(DAG, Variable);
  SymbolFlag Flag = Model == TLSModel::LocalExec     ? MO_TPOFF
                    : Model == TLSModel::InitialExec ? MO_GOTTPOFF
                                                     : MO_TLSGD;
  SDValue Name = DAG.getGlobalAddress(Variable);
  SDValue Value =
      DAG.getNode(Thumb2ISD::LINKER_VALUE, Word, ArrayRef(Name), Flag);
  if (Flag == MO_TLSGD)
    return callHelper(DAG, "__tls_get_addr", Value, Word).First;
  return DAG.getNode(ISD::ADD, Word, DAG.getNode(ISD::THREADPOINTER, Word),
                     Value);
}

PlatformABI Thumb2Lowering::getPlatformABI() const {
  return {.Name = "aapcs",
          .TracksCleanups = true,
          .EntryHook = "__gnu_mcount_nc",
          .HasPlainHandlers = !hasFeatures(FeatureAClass)};
}

bool Thumb2Lowering::trapsOnMisalignedAccess() const {
  return hasFeatures(FeatureStrictAlign);
}

bool Thumb2Lowering::heedsRoundingMode(MVT VT) const {
  return !hasFeatures(FeatureFPRegs) || isTypeLegal(VT);
}

std::optional<ValuePair>
Thumb2Lowering::lowerOperation(SelectionDAG &DAG, const NodeDesc &Desc) const {
  switch (Desc.Opc) {
  case ISD::SDIV:
  case ISD::UDIV:
  case ISD::SDIVREM:
  case ISD::UDIVREM:
    return lowerDivision(DAG, Desc);
  case ISD::MUL:
    return callHelper(DAG, "__aeabi_lmul", Desc.Ops, Desc.VT);
  case ISD::FADD:
  case ISD::FSUB:
  case ISD::FMUL:
  case ISD::FDIV: {
    constexpr std::array Names{"add", "sub", "mul", "div"};
    return callFloatHelper(DAG, Names[Desc.Opc - ISD::FADD], Desc.Ops, Desc.VT);
  }
  case ISD::SINT_TO_FP:
  case ISD::UINT_TO_FP:
  case ISD::FP_TO_SINT:
  case ISD::FP_TO_UINT:
  case ISD::FP_EXTEND:
  case ISD::FP_ROUND:
    return lowerConversion(DAG, Desc);
  case ISD::SMIN... ISD::UMAX:
    if (SDValue Result = lowerPairExtreme(DAG, Desc))
      return {{Result}};
    return std::nullopt;
  case ISD::SADDSAT... ISD::USUBSAT:
    return {{lowerSaturation(DAG, Desc)}};
  case ISD::ADD_PARTS:
    return lowerPairAddition(DAG, Desc);
  case ISD::SHL_PARTS:
  case ISD::SRL_PARTS:
  case ISD::SRA_PARTS:
    return lowerPairShift(DAG, Desc);
  case ISD::SETCC:
    if (DAG.getType(Desc.Ops[0]).isFloatingPoint())
      return {{compareSoftFloats(DAG, Desc.Ops,
                                 static_cast<ISD::CondCode>(Desc.Payload))}};
    if (SDValue Result = lowerPairComparison(DAG, Desc))
      return {{Result}};
    return std::nullopt;
  case ISD::BITCAST:
    return {{lowerBitcast(DAG, Desc.VT, Desc.Ops[0])}};
  case ISD::LOAD:
  case ISD::STORE:
    return lowerFloatAccess(DAG, Desc);
  case ISD::INDEXED_LOAD:
  case ISD::INDEXED_STORE:
    if (MemOperand Mem = MemOperand::unpack(Desc.Payload);
        trapsOnMisalignedAccess() && Mem.getAlign() < Mem.MemVT.getStoreSize())
      return std::nullopt;
    if (const Node &Step = DAG[Desc.Ops.back()];
        Step.Opc == ISD::Constant &&
        isLegalIndexedOffset({}, {}, Step.getSExtValue()))
      return DAG.getRawNode(Desc);
    return std::nullopt;
  case ISD::ATOMIC_LOAD:
  case ISD::ATOMIC_STORE:
  case ISD::ATOMIC_RMW:
  case ISD::ATOMIC_CMP_SWAP:
    return lowerAtomic(DAG, Desc, !isV6M(getFeatures()));
  case ISD::TLS_ADDRESS:
    return {{lowerThreadLocal(DAG, static_cast<SymbolId>(Desc.Payload))}};
  case ISD::THREADPOINTER:
    if (hasFeatures(FeatureThreadRegister))
      return {{DAG.getNode(Thumb2ISD::THREAD_POINTER, Word)}};
    return callHelper(DAG, "__aeabi_read_tp", {}, Word);
  case ISD::GET_ROUNDING:
  case ISD::SET_ROUNDING: {
    static constexpr uint8_t Codes[] = {3, 0, 1, 2};
    return {{RoundingField{22, 2, Codes}.lower(DAG, Desc, Thumb2ISD::READ_FPSCR,
                                               Thumb2ISD::WRITE_FPSCR)}};
  }
  case ISD::READCYCLECOUNTER:
    return {{DAG.getZExtOrTrunc(DAG.getNode(Thumb2ISD::CYCLE_COUNT, Word),
                                Desc.VT)}};
  default:
    return LoadStoreLowering::lowerOperation(DAG, Desc);
  }
}

std::optional<SDValue>
Thumb2Lowering::buildIntrinsic(SelectionDAG &DAG, llvm::StringRef Name, MVT,
                               ArrayRef<SDValue> Args) const {
  static constexpr OptionIntrinsic Known[] = {
      {"llvm.arm.dsb", Thumb2ISD::DSB, 15},
      {"llvm.arm.dmb", Thumb2ISD::DMB, 15},
      {"llvm.arm.isb", Thumb2ISD::ISB, 15},
      {"llvm.arm.dbg", Thumb2ISD::DBG, 15},
      {"llvm.arm.hint", Thumb2ISD::HINT, 4}};
  if (Name == "llvm.arm.dbg" && hasFeatures(FeatureBaseline))
    return std::nullopt;
  return buildOptionIntrinsic(DAG, Known, Name, Args);
}

SDValue Thumb2Lowering::combineNode(SelectionDAG &DAG,
                                    const NodeDesc &Desc) const {
  if (Desc.Opc != ISD::XOR || Desc.VT != MVT::i1)
    return {};
  const Node &Test = DAG[Desc.Ops[0]];
  if (Test.Opc != Thumb2ISD::COMPARE_PAIRS || !isOneConstant(DAG, Desc.Ops[1]))
    return {};
  return DAG.getNode(Test.Opc, MVT::i1, DAG.operands(Test), Test.Payload ^ 1);
}

} // namespace dagsel
