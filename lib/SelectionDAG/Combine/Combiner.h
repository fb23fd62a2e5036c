// The rewrites that need more than a fold may know: how a value is used, what
// the target can do, or what is in memory. A sweep passes each live node
// through here on its way from the old graph to the new one.
//
// Nodes never change, so use counts decide only whether a rewrite pays, never
// whether it is right.
#pragma once

#include "SelectionDAG/Combine/UseAnalysis.h"
#include "dagsel/SelectionDAG/FoldObserver.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel {

/// Keeps its memory from one function to the next.
class Combiner {
public:
  /// Starts a sweep from `Old`, whose schedule is `Order`, into `New`. `Map`
  /// has the new value of each old one. The combiner may fill it in for a node
  /// that is still to come, which the sweep must then skip.
  void begin(const SelectionDAG &Old, const Schedule &Order, SelectionDAG &New,
             llvm::MutableArrayRef<SDValue> Map);

  /// Stands in for `New.getNode(Desc)`, where `Desc` is `OldNode` with the
  /// operands that it has in the new graph. Nodes must come in the order of the
  /// schedule. The result is right in every bit that a user of `OldNode` reads.
  [[gnu::always_inline]] ValuePair combine(SDValue OldNode,
                                           const NodeDesc &Desc) {
    if (ISD::isLoad(Desc.Opc))
      return {combineLoad(OldNode, Desc)};
    if (ISD::isStore(Desc.Opc))
      return {combineStore(OldNode, Desc)};
    if (mayCombineEarly(OldNode, Desc)) [[unlikely]]
      if (SDValue Early = combineEarly(OldNode, Desc))
        return {Early};
    if (Users[OldNode].Unread != 0 || Desc.Opc == ISD::ATOMIC_RMW ||
        Desc.Opc == ISD::OR)
      return combineForUsers(OldNode, Desc);
    return getNode(Desc);
  }
  /// Stands in for `New.createBrCond`, and may add a block.
  void branch(SDValue Cond, const Edge &IfTrue, const Edge &IfFalse);
  /// The same for a condition that is not a comparison, and may be several.
  void splitBranch(SDValue Cond, Edge IfTrue, Edge IfFalse, unsigned Level = 0);

  /// `New` has taken over this many uses.
  void addUses(SDValue New, uint32_t Count) {
    if (New.Id >= Uses.size()) [[unlikely]]
      Uses.resize(2 * size_t{New.Id} + 1);
    Uses[New.Id] += Count;
  }

  /// If set, it gains each node that a combine has put another in the place of.
  std::vector<Succession> *Successions = nullptr;
  /// After a sweep with Successions: by old id, whether the new value may be
  /// wrong in bits that nothing reads. Empty if none may.
  std::vector<bool> findInexactValues() const;

  // For the combines themselves.

  SelectionDAG &getDAG() const { return *DAG; }
  /// Combines a request that is part of a rewrite.
  ValuePair getNode(const NodeDesc &Desc);
  /// Whether `V` goes away if the current node stops using it. A value from
  /// another block does not count: its work must not move into a loop.
  bool hasOneUse(SDValue V) const {
    return (V.Id >= Uses.size() || Uses[V.Id] <= 1) &&
           (*DAG)[V].Block == DAG->getInsertBlock();
  }

private:
  friend class EarlyCombiner;

  /// Whether legalization may have hidden what the operands were.
  bool mayCombineEarly(SDValue OldNode, const NodeDesc &Desc) const {
    if ((EarlyTypes >> index(Desc.VT.getSimple()) & 1) != 0)
      return !Desc.Ops.empty();
    if (Desc.Opc == ISD::SETCC)
      return DAG->getOpcode(Desc.Ops[0]) !=
             Old->getOpcode((*Old)[OldNode].Ops[0]);
    return Desc.Opc == ISD::EXTRACT_VECTOR_ELT ||
           Desc.Opc == ISD::VECREDUCE_ADD ||
           (Desc.Opc >= ISD::TRUNCATE && Desc.Opc <= ISD::SIGN_EXTEND &&
            DAG->getOpcode(Desc.Ops[0]) == ISD::LEGAL_PARTS);
  }
  SDValue combineEarly(SDValue OldNode, const NodeDesc &Desc);
  ValuePair combineAtomic(SDValue OldNode, NodeDesc Desc);
  ValuePair combineForUsers(SDValue OldNode, const NodeDesc &Desc);
  void noteHeir(Succession Change) {
    if (!Successions) [[likely]]
      return;
    Successions->push_back(Change);
    if (FoldObserver *Observer = DAG->getObserver())
      Observer->succeeded(*DAG, Change);
  }
  void noteInexact(SDValue OldNode) {
    if (Successions) [[unlikely]]
      Inexact.push_back(OldNode);
  }
  bool hasUnreadParts(SDValue OldNode) const;
  SDValue combineByOpcode(const NodeDesc &Desc);
  SDValue narrowOperation(const NodeDesc &Desc, uint64_t Demanded);
  SDValue dropUnreadBits(const NodeDesc &Desc, uint64_t Demanded);
  /// Without a target, anything is.
  bool isLegal(ISD::NodeType Opc, MVT VT, MVT SecondVT = {}) const;
  bool canAccess(ISD::NodeType Opc, MVT VT, MemOperand Mem) const;
  /// `VT`, or the wider legal integer that would hold it.
  MVT getHolder(MVT VT) const;

  // Loads.cpp
  SDValue combineLoad(SDValue OldNode, const NodeDesc &Desc);
  SDValue rewriteLoad(SDValue OldNode, NodeDesc Desc);
  bool canReloadHere(SDValue V) const;
  SDValue forwardStore(const NodeDesc &Load);
  SDValue reloadBits(SDValue V, unsigned Bits, ISD::NodeType Opc, MVT VT);
  SDValue reloadBitsAt(SDValue Load, uint64_t Shift, unsigned Bits,
                       ISD::NodeType Opc, MVT VT);
  SDValue narrowLoad(const NodeDesc &Desc);
  SDValue testOneByte(const NodeDesc &Desc);
  SDValue compareInMemoryWidth(const NodeDesc &Desc);
  SDValue retypeLoad(const NodeDesc &Desc);
  SDValue mergeLoads(const NodeDesc &Or);
  static bool isAligned(MemOperand Mem) {
    return 8 * Mem.getAlign() >= Mem.MemVT.getSizeInBits();
  }
  MemOperand improveAlignment(MemOperand Mem, SDValue Address) const;
  SDValue makeIndexed(SDValue OldNode, const NodeDesc &Access);

  // Stores.cpp
  SDValue combineStore(SDValue OldNode, const NodeDesc &Desc);
  bool mergeStore(const NodeDesc &Store);
  bool swapInStore(SDValue OldNode, SDValue Address, MemOperand Mem);
  void removeStore(SDValue Store, llvm::ArrayRef<SDValue> LatestFirst);

  // Branches.cpp
  static constexpr unsigned MaxSinkDepth = 10;
  SDValue sink(SDValue V, BlockId From, SDValue Epoch, unsigned Level);

  // Latches.cpp
  bool branchAtLatch(SDValue Cond, const Edge &Back, const Edge &Other,
                     bool RepeatsIfTrue);

  const SelectionDAG *Old = nullptr;
  const Schedule *Order = nullptr;
  SelectionDAG *DAG = nullptr;
  const TargetLowering *TLI = nullptr;
  llvm::MutableArrayRef<SDValue> Map;
  UseAnalysis Users;
  /// By new id.
  std::vector<uint32_t> Uses;
  /// The old nodes that were simplified for the sake of their users.
  std::vector<SDValue> Inexact;
  /// A bit for each SimpleType that is a vector, or is not legal.
  uint32_t EarlyTypes = 0;
  bool HasIndexedAccess = false;
  /// How many combines are waiting for the current request.
  unsigned Depth = 0;
};

/// Division and remainder, of scalars and vectors.
SDValue combineDivision(SelectionDAG &DAG, const NodeDesc &Desc);
/// For `SetCC`, which compares the remainder of `X` and `Y` with zero.
SDValue testDivisibility(SelectionDAG &DAG, const NodeDesc &SetCC,
                         bool IsSigned, SDValue X, SDValue Y);

} // namespace dagsel
