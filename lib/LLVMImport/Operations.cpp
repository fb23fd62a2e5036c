// Instructions that compute a value from values.
//
// The graph has no poison flags. Where `exact`, `disjoint` or `nneg` allows a
// cheaper operation, that operation is what gets built.

#include "LLVMImport/FunctionImporter.h"

#include "llvm/IR/Operator.h"

using llvm::cast;
using llvm::Instruction;

namespace dagsel {

SDValue FunctionImporter::buildOperation(const llvm::User &U, unsigned Opcode,
                                         MVT VT) {
  switch (Opcode) {
    // clang-format off
  case Instruction::Add:     return buildBinary(U, ISD::ADD, VT);
  case Instruction::Sub:     return buildBinary(U, ISD::SUB, VT);
  case Instruction::Mul:     return buildBinary(U, ISD::MUL, VT);
  case Instruction::And:     return buildBinary(U, ISD::AND, VT);
  case Instruction::Xor:     return buildBinary(U, ISD::XOR, VT);
  case Instruction::Shl:     return buildBinary(U, ISD::SHL, VT);
  case Instruction::LShr:    return buildBinary(U, ISD::SRL, VT);
  case Instruction::AShr:    return buildBinary(U, ISD::SRA, VT);
  case Instruction::SRem:    return buildBinary(U, ISD::SREM, VT);
  case Instruction::URem:    return buildBinary(U, ISD::UREM, VT);
  case Instruction::FAdd:    return buildFloatSum(U, ISD::FADD, VT);
  case Instruction::FSub:    return buildFloatSum(U, ISD::FSUB, VT);
  case Instruction::FMul:    return buildBinary(U, ISD::FMUL, VT);
  case Instruction::FDiv:    return buildFloatDivision(U, VT);
  case Instruction::FRem:    return buildBinary(U, ISD::FREM, VT);
  case Instruction::SDiv:    return buildDivision(U, ISD::SDIV, VT);
  case Instruction::UDiv:    return buildDivision(U, ISD::UDIV, VT);
  case Instruction::FNeg:    return buildUnary(U, ISD::FNEG, VT);
  case Instruction::Trunc:   return buildUnary(U, ISD::TRUNCATE, VT);
  case Instruction::ZExt:    return buildUnary(U, ISD::ZERO_EXTEND, VT);
  case Instruction::SExt:    return buildUnary(U, ISD::SIGN_EXTEND, VT);
  case Instruction::FPTrunc: return buildUnary(U, ISD::FP_ROUND, VT);
  case Instruction::FPExt:   return buildUnary(U, ISD::FP_EXTEND, VT);
  case Instruction::FPToSI:  return buildUnary(U, ISD::FP_TO_SINT, VT);
  case Instruction::FPToUI:  return buildUnary(U, ISD::FP_TO_UINT, VT);
  case Instruction::SIToFP:  return buildUnary(U, ISD::SINT_TO_FP, VT);
  case Instruction::BitCast: return buildUnary(U, ISD::BITCAST, VT);
  case Instruction::VAArg:   return buildVAArg(U, VT);
  case Instruction::Select:  return buildSelect(U, VT);
  case Instruction::Freeze:  return buildFreeze(U, VT);
  // clang-format on
  case Instruction::Or: {
    // A constant that is added can become part of an address.
    bool IsOffset = cast<llvm::PossiblyDisjointInst>(U).isDisjoint() &&
                    llvm::isa<llvm::ConstantInt>(U.getOperand(1)) &&
                    (VT == MVT::i32 || VT == MVT::i64);
    return buildBinary(U, IsOffset ? ISD::ADD : ISD::OR, VT);
  }
  case Instruction::UIToFP:
    return buildUnary(
        U, cast<Instruction>(U).hasNonNeg() ? ISD::SINT_TO_FP : ISD::UINT_TO_FP,
        VT);
  case Instruction::AddrSpaceCast: // It keeps the offset into a segment.
  case Instruction::PtrToInt:
#if LLVM_VERSION_MAJOR >= 22
  case Instruction::PtrToAddr:
#endif
  case Instruction::IntToPtr: {
    SDValue Source = getOperand(U, 0);
    return DAG->hasFailed() ? Source : DAG->getZExtOrTrunc(Source, VT);
  }
  case Instruction::ICmp:
  case Instruction::FCmp:
    return buildCompare(cast<llvm::CmpInst>(U), VT);
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector:
    return buildVectorOperation(U, Opcode, VT);
  case Instruction::ExtractValue:
    return buildExtractValue(cast<llvm::ExtractValueInst>(U), VT);
  case Instruction::InsertValue:
    return buildInsertValue(cast<llvm::InsertValueInst>(U));
  case Instruction::GetElementPtr:
    return buildGEP(U, VT);
  case Instruction::Alloca:
    return buildAlloca(cast<llvm::AllocaInst>(U));
  case Instruction::Load:
    return buildLoad(cast<llvm::LoadInst>(U), VT);
  case Instruction::Store:
    buildStore(cast<llvm::StoreInst>(U));
    return {};
  case Instruction::AtomicRMW:
    return buildAtomicRMW(cast<llvm::AtomicRMWInst>(U), VT);
  case Instruction::AtomicCmpXchg:
    return buildCompareExchange(cast<llvm::AtomicCmpXchgInst>(U));
  case Instruction::Fence:
    buildFence(cast<llvm::FenceInst>(U));
    return {};
  case Instruction::LandingPad:
    return buildLandingPad(cast<llvm::LandingPadInst>(U), VT);
  case Instruction::Call:
    return buildCall(cast<llvm::CallBase>(U), VT);
  default:
    return refuseOpcode(Opcode);
  }
}

SDValue FunctionImporter::refuseOpcode(unsigned Opcode) {
  return refuse(llvm::Twine("the instruction '") +
                Instruction::getOpcodeName(Opcode) + "'");
}

SDValue FunctionImporter::buildUnary(const llvm::User &U, ISD::NodeType Opc,
                                     MVT VT) {
  SDValue Source = getOperand(U, 0);
  if (DAG->hasFailed() || (Opc == ISD::BITCAST && DAG->getType(Source) == VT))
    return Source;
  return DAG->getNode(Opc, VT, Source);
}

SDValue FunctionImporter::buildBinary(const llvm::User &U, ISD::NodeType Opc,
                                      MVT VT) {
  SDValue Left = getOperand(U, 0);
  return DAG->getNode(Opc, VT, Left, getOperand(U, 1));
}

/// With no remainder, dividing by 2^K times an odd number is shifting by K and
/// multiplying by the inverse of that number.
SDValue FunctionImporter::buildDivision(const llvm::User &U, ISD::NodeType Opc,
                                        MVT VT) {
  const auto *Divisor = llvm::dyn_cast<llvm::ConstantInt>(U.getOperand(1));
  if (!Divisor || Divisor->isZero() || !cast<Instruction>(U).isExact())
    return buildBinary(U, Opc, VT);
  bool IsSigned = Opc == ISD::SDIV;
  const llvm::APInt &Bits = Divisor->getValue();
  unsigned Shift = Bits.countr_zero();
  llvm::APInt Odd = IsSigned ? Bits.ashr(Shift) : Bits.lshr(Shift);
  SDValue Shifted = DAG->getNodeWithImm(IsSigned ? ISD::SRA : ISD::SRL,
                                        getOperand(U, 0), Shift);
  return DAG->getNode(ISD::MUL, VT, Shifted,
                      DAG->getConstant(Odd.multiplicativeInverse(), VT));
}

static ISD::CondCode getCondCode(llvm::CmpInst::Predicate Predicate) {
  using enum ISD::CondCode;
  // Float predicates are sets of outcomes, with the same bits as here.
  if (llvm::CmpInst::isFPPredicate(Predicate))
    return static_cast<ISD::CondCode>(Predicate);
  static constexpr std::array IntegerCodes = {
      SETEQ, SETNE, SETUGT, SETUGE, SETULT, SETULE, SETGT, SETGE, SETLT, SETLE};
  return IntegerCodes[Predicate - llvm::CmpInst::FIRST_ICMP_PREDICATE];
}

SDValue FunctionImporter::buildCompare(const llvm::CmpInst &I, MVT VT) {
  SDValue Left = getValue(I.getOperand(0)), Right = getValue(I.getOperand(1));
  if (DAG->hasFailed())
    return Left;
  ISD::CondCode CC = getCondCode(I.getPredicate());
  if (I.isFPPredicate())
    CC = relaxCondition(I, CC, DAG->getType(Left));
  return DAG->getSetCC(Left, Right, CC, VT);
}

SDValue FunctionImporter::buildSelect(const llvm::User &U, MVT VT) {
  if (VT.isFloatingPoint())
    if (SDValue Extreme = buildFastSelect(U, VT))
      return Extreme;
  SDValue Cond = getOperand(U, 0);
  if (VT != MVT::Other) [[likely]] {
    SDValue IfTrue = getOperand(U, 1);
    return DAG->getSelect(Cond, IfTrue, getOperand(U, 2));
  }
  Results.clear();
  Operands.clear();
  appendValue(U.getOperand(1), Results);
  appendValue(U.getOperand(2), Operands);
  for (auto [Result, IfFalse] : llvm::zip_equal(Results, Operands))
    Result = DAG->getSelect(Cond, Result, IfFalse);
  return joinValue(VT, Results);
}

SDValue FunctionImporter::buildFreeze(const llvm::User &U, MVT VT) {
  Results.clear();
  appendValue(U.getOperand(0), Results);
  for (SDValue &Part : Results)
    Part = DAG->getNode(ISD::FREEZE, DAG->getType(Part), Part);
  return joinValue(VT, Results);
}

SDValue FunctionImporter::buildVectorOperation(const llvm::User &U,
                                               unsigned Opcode, MVT VT) {
  SDValue First = getOperand(U, 0), Second = getOperand(U, 1);
  SDValue Lane =
      Opcode == Instruction::InsertElement ? getOperand(U, 2) : SDValue();
  if (DAG->hasFailed())
    return First;
  if (Opcode == Instruction::ExtractElement)
    return DAG->getNode(ISD::EXTRACT_VECTOR_ELT, VT, First, Second);
  if (Opcode == Instruction::InsertElement)
    return DAG->getNode(ISD::INSERT_VECTOR_ELT, VT, First, Second, Lane);
  const auto *Shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&U);
  return DAG->getVectorShuffle(
      First, Second,
      Shuffle ? Shuffle->getShuffleMask()
              : cast<llvm::ConstantExpr>(U).getShuffleMask());
}

SDValue FunctionImporter::buildExtractValue(const llvm::ExtractValueInst &I,
                                            MVT VT) {
  SDValue Whole = getValue(I.getAggregateOperand());
  if (DAG->hasFailed())
    return Whole;
  SDValue Part = Whole.getValue(Types.countMembersBefore(
      I.getAggregateOperand()->getType(), I.getIndices()));
  return VT == MVT::Other ? Part : Members[Part.Id];
}

SDValue FunctionImporter::buildInsertValue(const llvm::InsertValueInst &I) {
  Results.clear();
  Operands.clear();
  appendValue(I.getAggregateOperand(), Results);
  appendValue(I.getInsertedValueOperand(), Operands);
  std::ranges::copy(Operands,
                    Results.begin() +
                        Types.countMembersBefore(I.getType(), I.getIndices()));
  return joinValue(MVT::Other, Results);
}

} // namespace dagsel
