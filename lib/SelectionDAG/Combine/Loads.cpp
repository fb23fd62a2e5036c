// Loads take over extensions, shrink to the bytes that are used, merge with
// their neighbours, or give way to the value that was just stored. A load is
// only made again within its epoch, and never reads a byte that it did not.

#include "SelectionDAG/Combine/Combiner.h"
#include "SelectionDAG/Fold/Folds.h"
#include "SelectionDAG/Rules/Rules.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/Schedule.h"

#include "llvm/Support/MathExtras.h"

#include <boost/container/static_vector.hpp>

using namespace dagsel;

namespace {
/// How many stores a load looks back over.
constexpr unsigned MaxStoresSearched = 4;

bool isWholeBytes(MVT VT) { return VT.getScalarSizeInBits() % 8 == 0; }
} // namespace

bool Combiner::canReloadHere(SDValue V) const {
  const Node &N = (*DAG)[V];
  return ISD::isLoad(N.Opc) && !N.IsEffect && hasOneUse(V) &&
         N.getChain() == DAG->getChain() &&
         isWholeBytes(N.getMemOperand().MemVT);
}

MemOperand Combiner::improveAlignment(MemOperand Mem, SDValue Address) const {
  uint64_t Known = std::min<uint64_t>(inferPointerAlign(*DAG, Address),
                                      std::bit_ceil(Mem.MemVT.getStoreSize()));
  Mem.Log2Align = std::countr_zero(std::max(Known, Mem.getAlign()));
  return Mem;
}

SDValue Combiner::forwardStore(const NodeDesc &Load) {
  const Node *Store = &(*DAG)[DAG->getChain()];
  MemOperand Mem = MemOperand::unpack(Load.Payload);
  if (!ISD::isStore(Store->Opc) || Mem.IsVolatile || Load.Opc != ISD::LOAD)
    return {};
  PointerInfo Wanted = inferPointerInfo(*DAG, Load.Ops[0]);
  for (unsigned Passed = 0;
       Passed != MaxStoresSearched && ISD::isStore(Store->Opc);
       ++Passed, Store = &(*DAG)[Store->getChain()]) {
    MemOperand Stored = Store->getMemOperand();
    PointerInfo At = inferPointerInfo(*DAG, Store->Ops[1]);
    if (Stored.IsVolatile)
      return {};
    if (!mayAlias(*DAG, At, Stored.MemVT.getStoreSize(), Wanted,
                  Mem.MemVT.getStoreSize()))
      continue;
    if (!At.hasSameBase(Wanted) || At.Offset != Wanted.Offset ||
        Stored.MemVT != Mem.MemVT)
      return {};
    return Store->Opc == ISD::STORE
               ? Store->Ops[0]
               : DAG->getNode(ISD::TRUNCATE, Load.VT, Store->Ops[0]);
  }
  return {};
}

/// Whether `V` comes shortly before `Last`, and nothing up to that uses it. So
/// it is with the increment of `*p++`.
static bool isUnusedUntil(const SelectionDAG &DAG, SDValue V, SDValue Last) {
  constexpr uint32_t MaxDistance = 8;
  if (Last.Id - V.Id > MaxDistance)
    return false;
  for (SDValue User = Last; User != V; --User.Id)
    if (std::ranges::count(DAG.operands(User), V) != 0)
      return false;
  return true;
}

/// Whether a load or store shortly after `Last` has `V` as its address.
static bool isAddressSoon(const SelectionDAG &DAG, SDValue V, SDValue Last) {
  constexpr uint32_t MaxDistance = 24;
  uint32_t End = std::min(DAG.size(), Last.Id + 1 + MaxDistance);
  for (SDValue User{Last.Id + 1}; User.Id != End; ++User.Id)
    if (ISD::NodeType Opc = DAG.getOpcode(User);
        (ISD::isLoad(Opc) || ISD::isStore(Opc)) &&
        DAG.operands(User).back() == V)
      return true;
  return false;
}

/// Lets an access do an ADD of a constant to its address: one whose users come
/// later, or the one that has just made the address. Returns the value.
SDValue Combiner::makeIndexed(SDValue OldNode, const NodeDesc &Access) {
  bool IsLoad = ISD::isLoad(Access.Opc);
  MemOperand Mem = MemOperand::unpack(Access.Payload);
  MVT VT = IsLoad ? Access.VT : DAG->getType(Access.Ops[0]);
  ISD::NodeType Opc = IsLoad ? ISD::INDEXED_LOAD : ISD::INDEXED_STORE;
  if (!TLI->isOperationLegalOrCustom(Opc, VT, Mem.MemVT) || Mem.IsVolatile)
    return {};

  SDValue OldAddress = Old->operands(OldNode).back();
  SDValue Add = Users[OldAddress].Arithmetic;
  Mem.Indexing = IndexedMode::PostIncrement;
  bool CanTakeOver =
      Add < OldNode ? isUnusedUntil(*Old, Add, OldNode) : !Map[Add.Id];
  if (!CanTakeOver || Old->getOpcode(Add) != ISD::ADD) {
    Add = OldAddress;
    Mem.Indexing = IndexedMode::PreIncrement;
    if (Add.Id + 1 != OldNode.Id || Order->getNumUses(Add) < 2)
      return {};
  }
  const Node &Sum = (*Old)[Add];
  if (Sum.Opc != ISD::ADD || Sum.Block != (*Old)[OldNode].Block ||
      Old->getOpcode(Sum.Ops[1]) != ISD::Constant)
    return {};
  // A sum that is an address costs nothing as it is, unless a loop carries it.
  auto Carries = [&](const Edge &Out) {
    return llvm::is_contained(Out.Args, Add);
  };
  if ((Order->getNumUses(Add) == 1 ||
       (Mem.Indexing == IndexedMode::PostIncrement &&
        llvm::none_of(Old->edges(Sum.Block).take_front(2), Carries))) &&
      isAddressSoon(*Old, Add, std::max(Add, OldNode)))
    return {};
  // A base that lives on would have to be copied first.
  if (Mem.Indexing == IndexedMode::PreIncrement &&
      Order->getNumUses(Sum.Ops[0]) != 1)
    return {};
  SDValue Base = Map[Sum.Ops[0].Id];
  int64_t Step = (*Old)[Sum.Ops[1]].getSExtValue();
  if (!Base || (*DAG)[Base].Block == BlockId::None ||
      !TLI->isLegalIndexedOffset(Mem.Indexing, Mem.MemVT, Step))
    return {};

  SDValue Offset = DAG->getSignedConstant(Step, Sum.VT);
  ValuePair Made;
  if (IsLoad) {
    Mem.IndexedExtension = Access.Opc == ISD::LOAD       ? Extension::None
                           : Access.Opc == ISD::SEXTLOAD ? Extension::Sign
                           : Access.Opc == ISD::ZEXTLOAD ? Extension::Zero
                                                         : Extension::Any;
    Made = DAG->getNode({Opc, VT, {Base, Offset}, Mem.pack(), Sum.VT});
  } else {
    Made = DAG->getNode(
        NodeDesc{Opc, Sum.VT, {Access.Ops[0], Base, Offset}, Mem.pack()});
  }
  Map[Add.Id] = IsLoad ? Made.Second : Made.First;
  addUses(Map[Add.Id], Order->getNumUses(Add));
  return report(*DAG, RULE(IndexAccess), Access, Made.First);
}

/// A load does the extension that a user wants where it stands, whatever comes
/// between the two. The extension of the truncated value then folds away.
[[gnu::noinline]] SDValue Combiner::rewriteLoad(SDValue OldNode,
                                                NodeDesc Desc) {
  if (SDValue Stored = forwardStore(Desc))
    return report(*DAG, RULE(ForwardStore), Desc, Stored);
  if (MemOperand Mem = MemOperand::unpack(Desc.Payload); !isAligned(Mem))
    Desc.Payload = improveAlignment(Mem, Desc.Ops[0]).pack();

  NodeDesc Wider = Desc;
  SDValue User = Desc.Opc == ISD::LOAD ? Users[OldNode].Extension : SDValue();
  if (Old->getOpcode(User) == ISD::STORE) {
    // Where integers can be accessed more freely, they also pair up better.
    if (TLI && TLI->allowsMisalignedAccess(MVT::i32) &&
        !TLI->allowsMisalignedAccess(MVT::f32) && TLI->isTypeLegal(MVT::f32) &&
        !TLI->isOperationLegal(ISD::LOAD, MVT::f32))
      return report(
          *DAG, RULE(CopyAsInteger), Desc,
          DAG->getBitcast(MVT::f32,
                          DAG->getLoad(MVT::i32, Desc.Ops[0],
                                       MemOperand::unpack(Desc.Payload))));
  } else if (User) {
    const Node &Extend = (*Old)[User];
    Wider.Opc = Extend.Opc == ISD::ZERO_EXTEND ? ISD::ZEXTLOAD : ISD::SEXTLOAD;
    bool Extends =
        Extend.Opc == ISD::ZERO_EXTEND || Extend.Opc == ISD::SIGN_EXTEND;
    Wider.VT = getHolder(Extends ? Extend.VT : Desc.VT);
    if (Extend.Opc == ISD::SINT_TO_FP && Desc.VT.getSizeInBits() < 32 &&
        !Desc.VT.isVector())
      Wider.VT = MVT::i32;
    if (Wider.VT == Desc.VT || !isWholeBytes(Desc.VT) ||
        !isLegal(Wider.Opc, Wider.VT, Desc.VT))
      Wider = Desc;
  }
  SDValue Load = HasIndexedAccess ? makeIndexed(OldNode, Wider) : SDValue();
  if (!Load)
    Load = DAG->getNode(Wider).First;
  if (Wider.VT == Desc.VT)
    return Load;
  addUses(Load, Order->getNumUses(OldNode) - 1);
  return report(*DAG, RULE(ExtendLoad), Desc,
                DAG->getNode(ISD::TRUNCATE, Desc.VT, Load));
}

SDValue Combiner::combineLoad(SDValue OldNode, const NodeDesc &Desc) {
  if (HasIndexedAccess || Users[OldNode].Extension ||
      ISD::isStore(DAG->getOpcode(DAG->getChain())) ||
      !isAligned(MemOperand::unpack(Desc.Payload)))
    return rewriteLoad(OldNode, Desc);
  return DAG->getNode(Desc).First;
}

/// The low `Bits` bits of `V`, if that is a load or a load shifted right by
/// whole bytes, as a load of those bits alone.
SDValue Combiner::reloadBits(SDValue V, unsigned Bits, ISD::NodeType Opc,
                             MVT VT) {
  uint64_t Shift = 0;
  if (const Node &N = (*DAG)[V]; N.Opc == ISD::SRL && hasOneUse(V)) {
    Shift = DAG->getConstantValue(N.Ops[1]).value_or(1);
    V = N.Ops[0];
  }
  return reloadBitsAt(V, Shift, Bits, Opc, VT);
}

SDValue Combiner::reloadBitsAt(SDValue Load, uint64_t Shift, unsigned Bits,
                               ISD::NodeType Opc, MVT VT) {
  if (!canReloadHere(Load) || Shift % 8 != 0 || Bits < 8 ||
      !std::has_single_bit(Bits))
    return {};
  const Node &N = (*DAG)[Load];
  unsigned Loaded = N.getMemOperand().MemVT.getSizeInBits();
  if (Shift >= Loaded || Shift + Bits > Loaded)
    return {};
  uint64_t Offset =
      (DAG->getDataLayout().IsBigEndian ? Loaded - Bits - Shift : Shift) / 8;
  MemOperand Mem = N.getMemOperand().atOffset(Offset);
  Mem.MemVT = MVT::getInteger(Bits);
  if (!canAccess(Opc, VT, Mem))
    return {};
  return DAG->getExtLoad(Opc, VT, DAG->getMemBasePlusOffset(N.Ops[0], Offset),
                         Mem.MemVT, Mem);
}

SDValue Combiner::narrowLoad(const NodeDesc &Desc) {
  ISD::NodeType Inner = DAG->getOpcode(Desc.Ops[0]);
  if ((!ISD::isLoad(Inner) && Inner != ISD::SRL) || !isSmallScalar(Desc.VT))
    return {};
  unsigned Bits = Desc.VT.getSizeInBits();
  if (Desc.Opc == ISD::TRUNCATE)
    return reloadBits(Desc.Ops[0], Bits, ISD::LOAD, Desc.VT);
  if (Desc.Opc == ISD::SIGN_EXTEND_INREG)
    return reloadBits(Desc.Ops[0], MVT::fromRaw(Desc.Payload).getSizeInBits(),
                      ISD::SEXTLOAD, Desc.VT);
  std::optional<uint64_t> Constant = DAG->getConstantValue(Desc.Ops[1]);
  if (!Constant)
    return {};
  if (Desc.Opc == ISD::AND)
    return llvm::isMask_64(*Constant)
               ? reloadBits(Desc.Ops[0], std::countr_one(*Constant),
                            ISD::ZEXTLOAD, Desc.VT)
               : SDValue();
  if (*Constant >= Bits)
    return {};
  return reloadBitsAt(Desc.Ops[0], *Constant, Bits - *Constant,
                      Desc.Opc == ISD::SRA ? ISD::SEXTLOAD : ISD::ZEXTLOAD,
                      Desc.VT);
}

/// A test of bits that lie in one byte of a load reads only that byte.
SDValue Combiner::testOneByte(const NodeDesc &Desc) {
  const Node &And = (*DAG)[Desc.Ops[0]];
  auto CC = static_cast<ISD::CondCode>(Desc.Payload);
  uint64_t Mask = DAG->getConstantValue(And.Ops[1]).value_or(0);
  unsigned Shift = std::countr_zero(Mask) & 56;
  if (Shift == 0 || Mask >> Shift > 0xff || !ISD::isEqualitySetCC(CC) ||
      DAG->getConstantValue(Desc.Ops[1]) != 0 || !hasOneUse(Desc.Ops[0]) ||
      !canCompare(*DAG, CC, MVT::i8))
    return {};
  SDValue Byte = reloadBitsAt(And.Ops[0], Shift, 8, ISD::LOAD, MVT::i8);
  if (!Byte)
    return {};
  SDValue Bits = DAG->getNodeWithImm(ISD::AND, Byte, Mask >> Shift);
  return DAG->getSetCC(Bits, DAG->getConstant(0, MVT::i8), CC);
}

/// A comparison at the width of memory can take its operand from there.
SDValue Combiner::compareInMemoryWidth(const NodeDesc &Desc) {
  const Node &Load = (*DAG)[Desc.Ops[0]];
  auto CC = static_cast<ISD::CondCode>(Desc.Payload);
  if (Load.Opc == ISD::AND)
    return testOneByte(Desc);
  if (Load.Opc != ISD::ZEXTLOAD || ISD::isSignedIntSetCC(CC))
    return {};
  MVT VT = Load.getMemOperand().MemVT;
  std::optional<uint64_t> Constant = DAG->getConstantValue(Desc.Ops[1]);
  if (!Constant || *Constant > lowBits(VT.getSizeInBits()) ||
      !canCompare(*DAG, CC, VT))
    return {};
  SDValue Narrow = reloadBits(Desc.Ops[0], VT.getSizeInBits(), ISD::LOAD, VT);
  return Narrow ? DAG->getSetCC(Narrow, DAG->getConstant(*Constant, VT), CC)
                : SDValue();
}

/// A BITCAST or an extension of a load.
SDValue Combiner::retypeLoad(const NodeDesc &Desc) {
  if (!canReloadHere(Desc.Ops[0]))
    return {};
  const Node &Load = (*DAG)[Desc.Ops[0]];
  MemOperand Mem = Load.getMemOperand();
  ISD::NodeType Opc = Desc.Opc == ISD::ZERO_EXTEND   ? ISD::ZEXTLOAD
                      : Desc.Opc == ISD::SIGN_EXTEND ? ISD::SEXTLOAD
                                                     : ISD::EXTLOAD;
  if (Desc.Opc == ISD::BITCAST) {
    Mem.MemVT = Desc.VT;
    if (Load.Opc != ISD::LOAD || !isWholeBytes(Desc.VT))
      return {};
  } else if (Load.Opc == ISD::ZEXTLOAD ||
             (Load.Opc != ISD::LOAD && Opc == ISD::EXTLOAD)) {
    Opc = Load.Opc;
  } else if (Load.Opc != ISD::LOAD && Load.Opc != Opc) {
    return {};
  }
  if (!canAccess(Opc, Desc.VT, Mem))
    return {};
  return DAG->getExtLoad(Opc, Desc.VT, Load.Ops[0], Mem.MemVT, Mem);
}

/// An OR of shifted loads that spells out one wider load, in either byte order.
SDValue Combiner::mergeLoads(const NodeDesc &Or) {
  struct Piece {
    const Node *Load;
    int64_t Offset;
    uint64_t Shift;
  };
  constexpr unsigned MaxPieces = 8;
  boost::container::static_vector<Piece, MaxPieces> Pieces;
  boost::container::static_vector<SDValue, MaxPieces> Open{Or.Ops[0],
                                                           Or.Ops[1]};
  // A narrow integer has been promoted by now.
  for (SDValue &V : Open)
    if (const Node &N = (*DAG)[V];
        N.Opc == ISD::LEGAL_PARTS && N.NumInlineOps == 1)
      V = N.Ops[0];
  PointerInfo Common;
  while (!Open.empty()) {
    SDValue V = Open.back();
    Open.pop_back();
    const Node *N = &(*DAG)[V];
    if (N->Opc == ISD::OR && hasOneUse(V) &&
        Pieces.size() + Open.size() + 2 <= MaxPieces) {
      Open.insert(Open.end(), {N->Ops[0], N->Ops[1]});
      continue;
    }
    uint64_t Shift = 0;
    if (N->Opc == ISD::SHL && hasOneUse(V)) {
      Shift = DAG->getConstantValue(N->Ops[1]).value_or(1);
      V = N->Ops[0];
      N = &(*DAG)[V];
    }
    if (N->Opc != ISD::ZEXTLOAD || !canReloadHere(V))
      return {};
    PointerInfo At = inferPointerInfo(*DAG, N->Ops[0]);
    if (Pieces.empty())
      Common = At;
    else if (!At.hasSameBase(Common) ||
             N->getMemOperand().MemVT != Pieces[0].Load->getMemOperand().MemVT)
      return {};
    Pieces.push_back({N, At.Offset, Shift});
  }

  std::ranges::sort(Pieces, {}, &Piece::Offset);
  MemOperand Mem = Pieces[0].Load->getMemOperand();
  uint64_t Each = Mem.MemVT.getSizeInBits(), Total = Each * Pieces.size();
  uint64_t Lowest = std::min(Pieces.front().Shift, Pieces.back().Shift);
  bool Ascends = Pieces.front().Shift == Lowest;
  for (uint64_t I = 0; I != Pieces.size(); ++I)
    if (static_cast<uint64_t>(Pieces[I].Offset) - Pieces[0].Offset !=
            I * Each / 8 ||
        Pieces[I].Shift - Lowest !=
            (Ascends ? I * Each : Total - Each - I * Each))
      return {};
  bool Swaps = Ascends == DAG->getDataLayout().IsBigEndian;
  unsigned Bits = Or.VT.getSizeInBits();
  if (!std::has_single_bit(Total) || Lowest >= Bits || Lowest + Total > Bits)
    return {};
  Mem.MemVT = MVT::getInteger(Total);
  MVT VT = getHolder(Swaps ? Mem.MemVT : Or.VT);
  if (!canAccess(ISD::ZEXTLOAD, VT, Mem) ||
      (Swaps && (Each != 8 || !isLegal(ISD::BSWAP, VT))))
    return {};
  SDValue Whole = DAG->getExtLoad(ISD::ZEXTLOAD, VT, Pieces[0].Load->Ops[0],
                                  Mem.MemVT, Mem);
  if (Swaps)
    Whole = DAG->getNodeWithImm(ISD::SRL, DAG->getNode(ISD::BSWAP, VT, Whole),
                                VT.getSizeInBits() - Total);
  Whole = DAG->getZExtOrTrunc(Whole, Or.VT);
  return DAG->getNodeWithImm(ISD::SHL, Whole, Lowest);
}
