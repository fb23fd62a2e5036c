// The matcher table, and the small functions that its patterns name.

#include "X86Selector.h"

#include "X86.h"
#include "X86AddressMode.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/VectorQueries.h"

namespace dagsel::X86 {
namespace {

bool selectTableIndex(const MatchContext &, SDValue V, MachineOperand *Out) {
  *Out = MatchContext::inRegister(V, /*TargetFlags=*/2);
  return true;
}

bool selectCallee(const MatchContext &Context, SDValue V, MachineOperand *Out) {
  const Node &N = Context.DAG[V];
  if (N.Opc != ISD::GlobalAddress || N.getSymbolOffset() != 0)
    return false;
  const Symbol &Callee = Context.DAG.getModule()[N.getSymbol()];
  bool IsDirect =
      Callee.IsDSOLocal && Callee.IsDefined && Callee.Role == Symbol::Function;
  *Out = MachineOperand::symbol(N.getSymbol(), IsDirect ? MO_NO_FLAG : MO_PLT);
  return true;
}

/// Whether every pattern for the node ends by writing a whole 32-bit register,
/// with zeros above the node's type. BSR and BSF may leave theirs untouched.
bool isZeroAboveType(const Node &N) {
  if (N.VT == MVT::i8 || N.VT == MVT::i16)
    return N.Opc == ISD::LOAD || N.Opc == ISD::ZEXTLOAD;
  if (N.VT != MVT::i32)
    return false;
  return (N.Opc >= ISD::ADD && N.Opc <= ISD::ROTR) || ISD::isLoad(N.Opc) ||
         llvm::is_contained({ISD::SELECT, ISD::ZERO_EXTEND, ISD::SIGN_EXTEND,
                             ISD::SIGN_EXTEND_INREG, ISD::BSWAP, ISD::CTPOP,
                             ISD::SIGN_MASK},
                            N.Opc);
}

/// Whether `V` is most likely not needed after its one user, as a sum that a
/// loop carries or a chain adds to.
bool isRunningSum(const MatchContext &Context, SDValue V) {
  const Node &N = Context.DAG[V];
  if (!Context.hasOneUse(V) || N.isLiteralOrVector())
    return false;
  return N.Opc == ISD::BlockParam ? N.Block != BlockId::Entry
                                  : N.Block == Context.getBlock();
}

/// Whether to check if a division's operands fit in 32 bits. A hash seldom
/// does.
bool mayDivideShort(const SelectionDAG &DAG, const Node &Division) {
  ISD::NodeType Dividend = DAG.getOpcode(Division.Ops[0]);
  return !DAG.Info.OptimizeForSize && Dividend != ISD::XOR &&
         DAG.getConstantValue(Division.Ops[0]).value_or(0) <= UINT32_MAX;
}

/// UCOMISD sets the flags as an unsigned comparison would, and sets the zero,
/// parity and carry flags if the operands are unordered.
int64_t getCondition(const SelectionDAG &DAG, const Node &SetCC) {
  // The sign flag alone is also right after the arithmetic that made the value.
  auto IsWithZero = [&] { return DAG.getConstantValue(SetCC.Ops[1]) == 0U; };
  switch (SetCC.getCondCode()) {
  case ISD::SETEQ:
  case ISD::SETUEQ:
    return COND_E;
  case ISD::SETNE:
  case ISD::SETONE:
    return COND_NE;
  case ISD::SETUGT:
  case ISD::SETOGT:
    return COND_A;
  case ISD::SETUGE:
  case ISD::SETOGE:
    return COND_AE;
  case ISD::SETULT:
    return COND_B;
  case ISD::SETULE:
    return COND_BE;
  case ISD::SETGT:
    return COND_G;
  case ISD::SETGE:
    return IsWithZero() ? COND_NS : COND_GE;
  case ISD::SETLT:
    return IsWithZero() ? COND_S : COND_L;
  case ISD::SETLE:
    return COND_LE;
  case ISD::SETO:
    return COND_NP;
  case ISD::SETUO:
    return COND_P;
  default:
    llvm_unreachable("no single condition code tests this");
  }
}

} // namespace
} // namespace dagsel::X86

#include "X86GenMatcher.inc"

std::unique_ptr<dagsel::TargetSelector>
dagsel::createX86Selector(FeatureMask Features, bool IsPIC) {
  return std::make_unique<TargetSelector>(TargetSelector{
      &X86::Matcher, &X86::Machine, Features, IsPIC, X86::selectAddress,
      X86::Machine.Instrs[X86::MOV64rm].operands().drop_front()});
}
