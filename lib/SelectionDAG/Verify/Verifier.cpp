// Each live node and edge is looked at once. The checks come in an order in
// which each can trust what the earlier ones have shown.
#include "dagsel/SelectionDAG/Verifier.h"

#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Dominators.h"
#include "dagsel/SelectionDAG/Reachability.h"
#include "dagsel/SelectionDAG/Schedule.h"
#include "dagsel/SelectionDAG/TargetLowering.h"
#include "dagsel/Support/InlineAssembly.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

namespace dagsel {
namespace {

using llvm::ArrayRef;
using llvm::Twine;

class Verifier {
public:
  explicit Verifier(const SelectionDAG &DAG) : DAG(DAG), Graph(DAG) {}

  std::optional<Violation> run(const TargetLowering *LegalFor) {
    for (BlockId B : Graph.blocks())
      checkBlockExits(B);
    if (Found)
      return Found;
    Tree.emplace(DAG);
    checkEntry();
    for (Current = {1}; Current.Id < DAG.size() && !Found; ++Current.Id)
      if (Graph.isLive(Current))
        checkNode();
    for (BlockId B : Graph.blocks())
      if (!Found)
        checkEdges(B);
    if (LegalFor && !Found)
      checkLegality(*LegalFor);
    return Found;
  }

private:
  bool require(bool Holds, const Twine &Otherwise) {
    if (!Holds && !Found)
      Found = Violation{Current, Otherwise.str()};
    return Holds;
  }
  NodeDesc describeCurrent() const {
    const Node &N = DAG[Current];
    return {N.Opc, N.VT, DAG.operands(N), N.Payload,
            N.NumResults > 1 ? DAG.getType(Current.getValue(1)) : MVT()};
  }
  ArrayRef<SDValue> currentResults() {
    Results.clear();
    if (DAG.getType(Current) != MVT::Other)
      for (unsigned I = 0; I != DAG[Current].NumResults; ++I)
        Results.push_back(Current.getValue(I));
    return Results;
  }

  void checkBlockExits(BlockId B);
  void checkEntry();
  void checkNode();
  void checkUse(SDValue V);
  void checkChain(SDValue Chain);
  void checkValues(ArrayRef<SDValue> Values, ArrayRef<ArgInfo> Wanted,
                   const char *What);
  void checkStatement(const RegisterAssignment &Registers);
  void checkCallOrReturn();
  void checkEdges(BlockId B);
  void checkCases(size_t NumEdges);
  void checkLegality(const TargetLowering &TLI);
  void checkLegalNode(const TargetLowering &TLI);

  const SelectionDAG &DAG;
  Reachability Graph;
  std::optional<Dominators> Tree;
  std::optional<Violation> Found;
  std::vector<SDValue> Results;
  SDValue Current;
};

void Verifier::checkBlockExits(BlockId B) {
  Current = DAG.getTerminator(B);
  require(bool(Current), "block bb" + Twine(index(B)) + " has no terminator");
  for (const Edge &E : DAG.edges(B)) {
    require(index(E.Target) < DAG.getNumBlocks(), "leads to no block");
    require(E.Target != BlockId::Entry, "leads to the entry block");
  }
}

void Verifier::checkEntry() {
  Current = {};
  uint32_t NumParams = DAG.getNumParams(BlockId::Entry);
  if (DAG.hasEntryRegisters()) {
    require(DAG.getEntryRegisters().size() == NumParams,
            "the entry block needs a register for each parameter");
    return;
  }
  ArrayRef<ArgInfo> Params = DAG.getSignature().Params;
  bool Agree = Params.size() == NumParams;
  for (uint32_t I = 0; Agree && I != NumParams; ++I)
    Agree = Params[I].VT == DAG.getType(DAG.getParam(BlockId::Entry, I));
  require(Agree, "the entry block's parameters are not the function's");
}

void Verifier::checkUse(SDValue V) {
  if (!require(V && V < Current, "uses a value that was not made before it"))
    return;
  const Node &Used = DAG[V];
  BlockId Here = DAG[Current].Block;
  require(Used.VT != MVT::Other, "uses a chain as a value");
  if (Used.Block != BlockId::None)
    require(Here != BlockId::None && Tree->dominates(Used.Block, Here),
            "uses a value from a block that does not dominate its own");
}

void Verifier::checkChain(SDValue Chain) {
  require(!Chain || (Chain < Current && DAG[Chain].IsEffect &&
                     DAG[Chain].Block == DAG[Current].Block),
          "has a chain that is not an earlier effect of its block");
}

void Verifier::checkNode() {
  const Node &N = DAG[Current];
  if (N.Opc == ISD::RESULT) {
    require(N.Payload != 0 && N.Payload < Current.Id &&
                N.Payload < DAG[getDefiningNode(DAG, Current)].NumResults,
            "is the result of no node");
    return;
  }
  if (N.Block == BlockId::None) {
    require(ISD::hasTrait(N.Opc, ISD::Leaf) || N.Opc == ISD::BUILD_VECTOR,
            N.Opc == ISD::LEGAL_PARTS ? "is still in use"
                                      : "belongs to no block");
  } else if (require(index(N.Block) < DAG.getNumBlocks(), "is in no block") &&
             N.Opc != ISD::BlockParam) {
    SDValue Last = DAG.getTerminator(N.Block);
    require(ISD::hasTrait(N.Opc, ISD::Terminator) ? Current == Last
                                                  : Current < Last,
            "comes after the terminator of its block");
  }
  if (Found)
    return;

  if (N.Opc == ISD::TokenFactor) {
    for (SDValue Chain : DAG.operands(N))
      checkChain(Chain);
  } else {
    for (SDValue Op : DAG.operands(N))
      checkUse(Op);
    bool IsVolatile =
        ISD::hasTrait(N.Opc, ISD::Memory) && N.getMemOperand().IsVolatile;
    require(N.HasChain == ISD::hasTrait(N.Opc, ISD::Reads | ISD::Effect),
            N.HasChain ? "may not have a chain" : "needs a chain");
    require(N.IsEffect == (ISD::hasTrait(N.Opc, ISD::Effect) || IsVolatile),
            N.IsEffect ? "may not be an effect" : "must be an effect");
  }
  if (N.HasChain)
    checkChain(N.getChain());
  if (Found)
    return;
  std::string Broken = findBrokenRule(DAG, describeCurrent());
  if (require(Broken.empty(), Broken))
    checkCallOrReturn();
}

void Verifier::checkValues(ArrayRef<SDValue> Values, ArrayRef<ArgInfo> Wanted,
                           const char *What) {
  require(std::ranges::equal(
              Values, Wanted,
              [&](SDValue V, ArgInfo Arg) { return DAG.getType(V) == Arg.VT; }),
          Twine("has other ") + What + " than the signature");
}

void Verifier::checkStatement(const RegisterAssignment &Registers) {
  if (!require(DAG.Info.Statements &&
                   Registers.Statement < DAG.Info.Statements->size(),
               "names a statement that is not listed"))
    return;
  ArrayRef<AsmOperand> Operands =
      (*DAG.Info.Statements)[Registers.Statement].Operands;
  size_t NumInputs = 0, NumOutputs = 0;
  for (auto [No, Each] : llvm::enumerate(Operands)) {
    if (Each.Role == AsmOperand::Register)
      (Each.IsOutput ? NumOutputs : NumInputs) += Each.NumParts;
    NumInputs += Each.Role == AsmOperand::Memory;
    if (size_t Tied = Each.TiedTo; Each.TiedTo >= 0)
      require(Tied < No && !Each.IsOutput && Operands[Tied].IsOutput &&
                  Operands[Tied].Role == Each.Role &&
                  Operands[Tied].NumParts == Each.NumParts,
              "ties an operand to one of another kind");
  }
  require(NumInputs == Registers.Operands.size() &&
              NumOutputs == Registers.Results.size(),
          "has other operands or results than its statement");
}

void Verifier::checkCallOrReturn() {
  ArrayRef<SDValue> Ops = DAG.operands(Current);
  switch (DAG.getOpcode(Current)) {
  case ISD::CALL: {
    Signature Sig = DAG.getCallSignature(Current);
    checkValues(Ops.drop_front(), Sig.Params, "arguments");
    checkValues(currentResults(), Sig.Results, "results");
    break;
  }
  case ISD::RET:
    checkValues(Ops, DAG.getSignature().Results, "results");
    break;
  case ISD::LOWERED_CALL:
  case ISD::TAIL_CALL:
    Ops = Ops.drop_front();
    [[fallthrough]];
  case ISD::INLINE_ASM:
  case ISD::LOWERED_RET: {
    RegisterAssignment Registers = DAG.getRegisters(Current);
    require(Registers.Operands.size() == Ops.size() &&
                Registers.Results.size() == currentResults().size(),
            "needs a register for each operand and result");
    // A machine instruction counts its operands in a byte.
    require(Ops.size() + currentResults().size() <= 200,
            "has more than 200 registers");
    if (DAG.getOpcode(Current) == ISD::INLINE_ASM)
      checkStatement(Registers);
    break;
  }
  default:
    break;
  }
}

void Verifier::checkCases(size_t NumEdges) {
  MVT VT = DAG.getType(DAG.getOperand(Current, 0));
  llvm::DenseSet<uint32_t> Seen;
  for (const SwitchCase &Case : DAG.getSwitchCases(Current)) {
    require(Case.Value.Id < DAG.size() &&
                DAG.getOpcode(Case.Value) == ISD::Constant &&
                DAG.getType(Case.Value) == VT,
            "has a case that is not a constant of its operand's type");
    require(Seen.insert(Case.Value.Id).second, "has the same case twice");
    require(Case.EdgeIndex < NumEdges, "has a case without an edge");
  }
}

void Verifier::checkEdges(BlockId B) {
  Current = DAG.getTerminator(B);
  ArrayRef<Edge> Edges = DAG.edges(B);
  ISD::NodeType Opc = DAG.getOpcode(Current);
  if (Opc == ISD::SWITCH) {
    require(!Edges.empty(), "needs a default edge");
    checkCases(Edges.size());
  } else if (Opc == ISD::BR_JT) {
    for (uint32_t Entry : DAG.getJumpTable(Current))
      require(Entry < Edges.size(), "has a table entry without an edge");
  } else if (Opc == ISD::BR_ASM) {
    require(!Edges.empty(), "needs an edge to go on by");
  } else if (Opc == ISD::BRIND) {
    for (const Edge &E : Edges)
      require(DAG.getBlockLabel(E.Target) != SymbolId::None,
              "leads to a block without a label");
  } else {
    unsigned Wanted =
        Opc == ISD::BRCOND || Opc == ISD::BR_UNWIND ? 2 : Opc == ISD::BR;
    require(Edges.size() == Wanted, "has the wrong number of edges");
  }

  for (const Edge &E : Edges) {
    if (!require(E.Args.size() == DAG.getNumParams(E.Target),
                 "passes " + Twine(E.Args.size()) +
                     " arguments to a block that takes " +
                     Twine(DAG.getNumParams(E.Target))))
      return;
    for (unsigned I = 0; I != E.Args.size() && !Found; ++I) {
      checkUse(E.Args[I]);
      require(Found || DAG.getType(E.Args[I]) ==
                           DAG.getType(DAG.getParam(E.Target, I)),
              "passes argument " + Twine(I) +
                  " with another type than the block's parameter");
    }
  }
}

void Verifier::checkLegalNode(const TargetLowering &TLI) {
  const Node &N = DAG[Current];
  auto CheckType = [&](SDValue V) {
    MVT VT = DAG.getType(V);
    if (VT != MVT::Other && !TLI.isTypeLegal(VT))
      require(false, "has the illegal type " + VT.getName());
  };
  for (SDValue V : currentResults())
    CheckType(V);
  for (SDValue Op : DAG.operands(N))
    if (Op)
      CheckType(Op);

  switch (N.Opc) {
  case ISD::CALL:
  case ISD::RET:
  case ISD::SWITCH:
    require(false, "was not lowered");
    return;
  case ISD::TokenFactor:
  case ISD::FREEZE:
  case ISD::AssertZext:
  case ISD::AssertSext:
  case ISD::COMPILER_BARRIER:
  case ISD::OPAQUE:
  case ISD::INLINE_ASM:
  case ISD::LOWERED_CALL:
    return;
  default:
    if (ISD::hasTrait(N.Opc, ISD::Terminator) || ISD::servesRuntime(N.Opc))
      return;
  }
  bool ByOperand = ISD::hasTrait(N.Opc, ISD::KeyedByOperand);
  MVT VT = ByOperand ? DAG.getType(DAG.getOperand(Current, 0)) : N.VT;
  MVT SecondVT;
  if (N.Opc == ISD::SIGN_EXTEND_INREG)
    SecondVT = N.getPayloadType();
  else if (ISD::hasTrait(N.Opc, ISD::Converts))
    SecondVT = ISD::hasTrait(N.Opc, ISD::Memory)
                   ? N.getMemOperand().MemVT
                   : DAG.getType(DAG.getOperand(Current, 0));
  // Custom lowering may leave a node as it is.
  require(TLI.isOperationLegalOrCustom(N.Opc, VT, SecondVT),
          "is not a legal operation");
  require(N.Opc != ISD::SETCC || TLI.isCondCodeLegal(N.getCondCode(), VT),
          "has an illegal condition");
  if (N.Opc >= ISD::ATOMIC_LOAD && N.Opc <= ISD::ATOMIC_CMP_SWAP) {
    MVT MemVT = N.getMemOperand().MemVT;
    require(!MemVT || MemVT == VT || !TLI.isOperationLegal(N.Opc, MemVT),
            "must have its type in memory on this target");
  }
}

void Verifier::checkLegality(const TargetLowering &TLI) {
  Schedule Order;
  Order.compute(DAG);
  for (BlockId B : Order.blocks()) {
    for (unsigned I = 0; I != DAG.getNumParams(B); ++I) {
      Current = DAG.getParam(B, I);
      require(!Order.isLiveParam(Current) ||
                  TLI.isTypeLegal(DAG.getType(Current)),
              "has an illegal type");
    }
    for (SDValue V : Order.nodes(B)) {
      Current = V;
      checkLegalNode(TLI);
    }
  }
}

} // namespace

std::optional<Violation> findViolation(const SelectionDAG &DAG,
                                       const TargetLowering *LegalFor) {
  return Verifier(DAG).run(LegalFor);
}

} // namespace dagsel
