// Decides what becomes of each request, and keeps the parts of illegal values.

#include "SelectionDAG/Legalize/Calls.h"
#include "SelectionDAG/Legalize/Scalars.h"
#include "SelectionDAG/Legalize/Switches.h"
#include "dagsel/Support/SmallList.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/Twine.h"

using namespace dagsel;
using llvm::ArrayRef;

namespace {

constexpr std::array IntegerTypes{MVT::i1, MVT::i8, MVT::i16, MVT::i32,
                                  MVT::i64};

/// Whether more than the type of the result bears on the opcode's legality.
bool dependsOnOperands(ISD::NodeType Opc, bool IsVector) {
  if (ISD::hasTrait(Opc, ISD::KeyedByOperand | ISD::Converts) ||
      Opc == ISD::SIGN_EXTEND_INREG || Opc == ISD::BUILD_PAIR ||
      Opc == ISD::EXTRACT_ELEMENT)
    return true;
  bool HasOneType = (Opc >= ISD::ADD && Opc <= ISD::BITREVERSE) ||
                    (Opc >= ISD::FADD && Opc <= ISD::FROUNDEVEN);
  return IsVector && !HasOneType && Opc != ISD::LOAD;
}

uint32_t findPlainTypes(const TargetLowering &TLI, ISD::NodeType Opc) {
  if (ISD::isTargetOpcode(Opc) || Opc == ISD::LEGAL_PARTS ||
      Opc == ISD::TokenFactor || ISD::hasTrait(Opc, ISD::Leaf))
    return ~0U;
  if (Opc >= ISD::NumGenericOpcodes || Opc == ISD::DYNAMIC_STACKALLOC ||
      (Opc == ISD::LOAD && TLI.trapsOnMisalignedAccess()))
    return 0;
  uint32_t Types = 0;
  for (unsigned I = index(SimpleType::Other); I != NumSimpleTypes; ++I) {
    MVT VT = MVT::get(static_cast<SimpleType>(I));
    if (!dependsOnOperands(Opc, VT.isVector()) && TLI.isOperationLegal(Opc, VT))
      Types |= 1U << I;
  }
  return Types;
}

/// The narrowest legal integer of at least `Bits` bits, if there is one.
MVT findLegalInteger(const TargetLowering &TLI, unsigned Bits) {
  for (MVT VT : IntegerTypes)
    if (VT.getSizeInBits() >= Bits && TLI.isTypeLegal(VT))
      return VT;
  return {};
}

/// The next wider type at which the target has a rule for the operation.
MVT findPromotedType(const TargetLowering &TLI, ISD::NodeType Opc, MVT VT) {
  MVT Wide = VT;
  do
    Wide = findLegalInteger(TLI, Wide.getSizeInBits() + 1);
  while (Wide && TLI.getOperationAction(Opc, Wide) == LegalizeAction::Promote);
  return Wide;
}

/// Tries the other three ways to ask the same question, and then for floats
/// tests the outcomes apart.
SDValue expandCondCode(SelectionDAG &DAG, const NodeDesc &Desc) {
  Term A(DAG, Desc.Ops[0]), B(DAG, Desc.Ops[1]);
  auto CC = static_cast<ISD::CondCode>(Desc.Payload);
  ISD::CondCode Inverse = ISD::getSetCCInverse(CC, A.type().isInteger());
  // Raw nodes, since folding would put these back into their canonical form.
  auto TryCompare = [&](ISD::CondCode Code) -> SDValue {
    if (DAG.getTarget()->isCondCodeLegal(Code, A.type()))
      return DAG.getRawNode({ISD::SETCC, MVT::i1, {A, B}, Code}).First;
    Code = ISD::getSetCCSwappedOperands(Code);
    if (DAG.getTarget()->isCondCodeLegal(Code, A.type()))
      return DAG.getRawNode({ISD::SETCC, MVT::i1, {B, A}, Code}).First;
    return {};
  };
  if (SDValue Result = TryCompare(CC))
    return Result;
  if (SDValue Opposite = TryCompare(Inverse))
    return DAG
        .getRawNode(
            {ISD::XOR, MVT::i1, {Opposite, DAG.getConstant(1, MVT::i1)}})
        .First;
  if (CC == ISD::SETFALSE || CC == ISD::SETTRUE)
    return DAG.getConstant(CC == ISD::SETTRUE, MVT::i1);
  auto Lowest = static_cast<ISD::CondCode>(CC & -CC);
  bool IsUnordered = CC == ISD::SETUO;
  if (!IsUnordered && (A.type().isInteger() || Lowest == CC))
    return refuseNode(DAG, Desc).First;
  if (IsUnordered && A == B)
    return A.is(ISD::SETUNE, A);
  Term Second = IsUnordered ? B.is(ISD::SETUNE, B)
                            : A.is(static_cast<ISD::CondCode>(CC ^ Lowest), B);
  Term First = IsUnordered ? A.is(ISD::SETUNE, A) : A.is(Lowest, B);
  return DAG.getRawNode({ISD::OR, MVT::i1, {First, Second}}).First;
}

SDValue lowerBitcast(Legalizer &L, MVT VT, SDValue V) {
  SelectionDAG &DAG = L.getDAG();
  MVT FromVT = DAG.getType(V);
  if (L.getLayout(VT).PartVT == L.getLayout(FromVT).PartVT) {
    PartList Parts;
    L.appendParts(V, Parts);
    return L.joinParts(VT, Parts);
  }
  unsigned Size = VT.getStoreSize();
  SDValue Slot = DAG.createStackTemporary(Size, Size);
  DAG.getStore(V, Slot, MemOperand::aligned(Size));
  return DAG.getLoad(VT, Slot, MemOperand::aligned(Size));
}

SDValue hideParts(Legalizer &L, const NodeDesc &Desc) {
  SelectionDAG &DAG = L.getDAG();
  PartList Parts;
  L.appendParts(Desc.Ops[0], Parts);
  for (SDValue &Part : Parts)
    Part = DAG.getRawNode({ISD::OPAQUE, DAG.getType(Part), Part}).First;
  return L.joinParts(Desc.VT, Parts);
}

} // namespace

ValuePair dagsel::refuseNode(SelectionDAG &DAG, const NodeDesc &Desc) {
  bool HasValue = Desc.VT != MVT::Other;
  MVT VT = Desc.VT;
  if (ISD::hasTrait(Desc.Opc, ISD::KeyedByOperand))
    VT = DAG.getType(Desc.Ops[0]);
  SDValue Undef = DAG.fail(llvm::Twine("the target does not support ") +
                               ISD::getOpcodeName(Desc.Opc) +
                               (VT == MVT::Other ? "" : " of " + VT.getName()),
                           HasValue ? Desc.VT : MVT::i1);
  return {HasValue ? Undef : DAG.getChain(),
          Desc.SecondVT ? DAG.getUNDEF(Desc.SecondVT) : SDValue()};
}

Legalizer::Legalizer()
    : Calls(std::make_unique<CallLowering>(*this)),
      Switches(std::make_unique<SwitchLowering>()) {}
Legalizer::~Legalizer() = default;

void Legalizer::beginFunction(const SelectionDAG &Source, SelectionDAG &Result,
                              const TargetLowering &Target) {
  DAG = &Result;
  TLI = &Target;
  NumExpansions = 0;
  HasScalarized = false;
  SeesWholeSource = &Source != &Result;
  Calls->beginFunction(Source);
  // The address of a target does not identify it: another may take its place.
  TargetKey Key{Target.getTables().Actions.data(),
                Target.getTables().Actions.size(), Target.getFeatures()};
  if (RegisterVT && Key == PreparedFor)
    return;
  PreparedFor = Key;
  SplitsMisaligned = Target.trapsOnMisalignedAccess();
  for (unsigned Opc = 0; Opc != ISD::OpcodeLimit; ++Opc)
    PlainTypes[Opc] = findPlainTypes(Target, static_cast<ISD::NodeType>(Opc));
  for (MVT VT : IntegerTypes)
    if (Target.isTypeLegal(VT))
      RegisterVT = VT;
}

ValuePair Legalizer::legalize(const NodeDesc &Desc) {
  if (Desc.Opc == ISD::OPAQUE || ISD::servesRuntime(Desc.Opc)) [[unlikely]] {
    if (Desc.Opc == ISD::OPAQUE)
      return {hideParts(*this, Desc)};
    auto IsLegal = [&](SDValue V) { return TLI->isTypeLegal(DAG->getType(V)); };
    return std::ranges::all_of(Desc.Ops, IsLegal) ? DAG->getRawNode(Desc)
                                                  : refuseNode(*DAG, Desc);
  }
  // It changes how the calls before it pass their arguments.
  if (Desc.Opc == ISD::DYNAMIC_STACKALLOC && !SeesWholeSource) [[unlikely]]
    return {DAG->fail("it must be built before it is legalized", Desc.VT)};
  MVT OperandVT = Desc.Ops.empty() ? MVT() : DAG->getType(Desc.Ops[0]);
  bool IsVector = Desc.VT.isVector() || OperandVT.isVector();
  MVT KeyVT =
      ISD::hasTrait(Desc.Opc, ISD::KeyedByOperand) ? OperandVT : Desc.VT;
  MVT SecondVT;
  if (ISD::hasTrait(Desc.Opc, ISD::Converts))
    SecondVT = ISD::hasTrait(Desc.Opc, ISD::Memory)
                   ? MemOperand::unpack(Desc.Payload).MemVT
                   : OperandVT;
  else if (Desc.Opc == ISD::SIGN_EXTEND_INREG)
    SecondVT = MVT::fromRaw(Desc.Payload);

  if (!IsVector && TLI->isOperationLegal(Desc.Opc, KeyVT, SecondVT) &&
      (Desc.Opc != ISD::SETCC ||
       TLI->isCondCodeLegal(static_cast<ISD::CondCode>(Desc.Payload), KeyVT)))
    return SplitsMisaligned && isMisaligned(Desc) ? splitMisaligned(*DAG, Desc)
                                                  : DAG->getRawNode(Desc);

  if (!IsVector)
    return lowerScalar(Desc, KeyVT, SecondVT);
  HasScalarized |= !TLI->isTypeLegal(MVT::v16i8);
  return legalizeVectorNode(*this, Desc);
}

ValuePair Legalizer::lowerScalar(const NodeDesc &Desc, MVT KeyVT,
                                 MVT SecondVT) {
  LegalizeAction Action = TLI->getOperationAction(Desc.Opc, KeyVT, SecondVT);
  if (Action == LegalizeAction::Legal)
    return {expandCondCode(*DAG, Desc)};
  if (Action == LegalizeAction::Custom)
    if (std::optional<ValuePair> Lowered =
            Desc.Opc == ISD::DYNAMIC_STACKALLOC
                ? Calls->lowerDynamicAllocation(Desc)
                : TLI->lowerOperation(*DAG, Desc))
      return *Lowered;

  switch (Desc.Opc) {
  case ISD::AssertZext:
  case ISD::AssertSext:
    return {Desc.Ops[0]};
  case ISD::TRUNCATE:
  case ISD::ZERO_EXTEND:
  case ISD::SIGN_EXTEND:
  case ISD::ANY_EXTEND:
    return {resizeInteger(*this, Desc)};
  case ISD::BITCAST:
    return {lowerBitcast(*this, Desc.VT, Desc.Ops[0])};
  case ISD::FP_ROUND:
  case ISD::FP_EXTEND:
  case ISD::FP_TO_SINT:
  case ISD::FP_TO_UINT:
  case ISD::SINT_TO_FP:
  case ISD::UINT_TO_FP:
    return {lowerFloatConversion(*this, Desc)};
  case ISD::FP_TO_SINT_SAT:
  case ISD::FP_TO_UINT_SAT:
  case ISD::BUILD_PAIR:
  case ISD::EXTRACT_ELEMENT:
    return *expandOperation(*DAG, Desc);
  case ISD::LOAD:
  case ISD::EXTLOAD:
  case ISD::SEXTLOAD:
  case ISD::ZEXTLOAD:
    return {lowerLoad(*this, Desc)};
  case ISD::STORE:
  case ISD::TRUNCSTORE:
    lowerStore(*this, Desc);
    return {DAG->getChain()};
  case ISD::INDEXED_LOAD:
  case ISD::INDEXED_STORE:
    return lowerIndexedAccess(*DAG, Desc);
  case ISD::MEMCPY:
  case ISD::MEMMOVE:
  case ISD::MEMSET:
    lowerMemoryIntrinsic(*this, Desc);
    return {DAG->getChain()};
  case ISD::ATOMIC_LOAD:
  case ISD::ATOMIC_STORE:
  case ISD::ATOMIC_RMW:
  case ISD::ATOMIC_CMP_SWAP:
  case ISD::ATOMIC_FENCE:
    return lowerAtomic(*this, Desc);
  case ISD::VASTART:
    Calls->lowerVAStart(Desc.Ops[0]);
    return {DAG->getChain()};
  case ISD::TRAP:
  case ISD::DEBUGTRAP:
    makeLibCall(*DAG, "abort", {}, {});
    return {DAG->getChain()};
  case ISD::PREFETCH:
    return {DAG->getChain()};
  case ISD::POP_ARGUMENTS:
    return DAG->getRawNode(Desc);
  case ISD::SIGNAL_UNORDERED:
    lowerSignalUnordered(*this, Desc);
    return {DAG->getChain()};
  case ISD::GET_ROUNDING:
    // Soft floats always round to nearest.
    if (!TLI->isTypeLegal(MVT::f32))
      return {DAG->getConstant(1, Desc.VT)};
    break;
  case ISD::READCYCLECOUNTER:
  case ISD::READSTEADYCOUNTER:
    return {DAG->getConstant(0, Desc.VT)};
  case ISD::THREADPOINTER:
    return refuseNode(*DAG, Desc);
  default:
    break;
  }
  if (ISD::hasTrait(Desc.Opc, ISD::Effect))
    return refuseNode(*DAG, Desc);
  if (KeyVT.isFloatingPoint())
    return lowerFloatOperation(*this, Desc);
  return lowerIntegerOperation(Desc, KeyVT, Action);
}

ValuePair Legalizer::lowerIntegerOperation(const NodeDesc &Desc, MVT VT,
                                           LegalizeAction Action) {
  if (!TLI->isTypeLegal(VT)) {
    auto [PartVT, NumParts] = getLayout(VT);
    NumExpansions += NumParts > 1;
    MVT WholeVT = MVT::getInteger(NumParts * PartVT.getSizeInBits());
    return WholeVT == VT ? expandInteger(*this, Desc)
                         : promoteInteger(*DAG, Desc, WholeVT);
  }
  if (Action == LegalizeAction::Promote || VT == MVT::i1)
    if (MVT WideVT = findPromotedType(*TLI, Desc.Opc, VT))
      return promoteInteger(*DAG, Desc, WideVT);
  if (isDivision(Desc.Opc))
    return lowerDivision(*this, Desc);
  if (Desc.Opc == ISD::MUL)
    return {makeLibCall(*DAG, llvm::Twine("__mul") + getLibCallMode(VT) + "3",
                        VT, Desc.Ops)};
  if (std::optional<ValuePair> Expanded = expandOperation(*DAG, Desc))
    return *Expanded;
  return refuseNode(*DAG, Desc);
}

PartLayout Legalizer::getLayout(MVT VT) const {
  if (TLI->isTypeLegal(VT))
    return {VT, 1};
  if (VT.isVector())
    return getVectorLayout(*this, VT);
  unsigned Bits = VT.getSizeInBits();
  if (MVT PartVT = findLegalInteger(*TLI, Bits))
    return {PartVT, 1};
  return {RegisterVT, (Bits - 1) / RegisterVT.getSizeInBits() + 1};
}

void Legalizer::appendParts(SDValue V, PartList &Parts) {
  const Node &N = (*DAG)[V];
  if (TLI->isTypeLegal(N.VT))
    return Parts.push_back(V);
  if (N.VT.isVector())
    return appendVectorParts(*this, V, Parts);
  if (N.Opc == ISD::LEGAL_PARTS) {
    ArrayRef<SDValue> Ops = DAG->operands(N);
    Parts.insert(Parts.end(), Ops.begin(), Ops.end());
    return;
  }
  auto [PartVT, NumParts] = getLayout(N.VT);
  if (N.Opc != ISD::Constant && N.Opc != ISD::ConstantFP) {
    assert((N.Opc == ISD::UNDEF || DAG->hasFailed()) &&
           "an illegal value escaped the legalizer");
    Parts.insert(Parts.end(), NumParts, DAG->getUNDEF(PartVT));
    return;
  }
  // Sign extension keeps small negative numbers small.
  unsigned Width = PartVT.getSizeInBits();
  llvm::APInt Bits = DAG->getConstantBits(V).sext(NumParts * Width);
  for (unsigned I = 0; I != NumParts; ++I)
    Parts.push_back(DAG->getConstant(
        Bits.extractBitsAsZExtValue(Width, I * Width), PartVT));
}

SDValue Legalizer::joinParts(MVT VT, ArrayRef<SDValue> Parts) {
  if (TLI->isTypeLegal(VT))
    return Parts[0];
  return DAG->getRawNode({ISD::LEGAL_PARTS, VT, Parts}).First;
}

LoopBuilder::LoopBuilder(Legalizer &L, ArrayRef<SDValue> Initial)
    : DAG(L.getDAG()) {
  SmallList<MVT, 8> Types;
  for (SDValue V : Initial)
    Types.push_back(DAG.getType(V));
  Body = DAG.createBlock(Types);
  DAG.createBr({Body, Initial});
  DAG.setInsertBlock(Body);
}

void LoopBuilder::repeatWhile(SDValue Cond, ArrayRef<SDValue> Next) {
  BlockId Exit = DAG.createBlock();
  DAG.createBrCond(Cond, {Body, Next}, {Exit});
  DAG.setInsertBlock(Exit);
}
