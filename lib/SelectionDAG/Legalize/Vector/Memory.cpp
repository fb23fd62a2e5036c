// Legalizes loads and stores of vectors. None touches a byte that the original
// would not.
#include "SelectionDAG/Legalize/Vector/VectorLegalizer.h"

#include "dagsel/SelectionDAG/VectorQueries.h"

#include "llvm/ADT/Twine.h"

#include <algorithm>

namespace dagsel {

using llvm::ArrayRef;

/// The scalar in which the next of `Bytes` bytes of a part go to or from
/// memory. Floats stay floats, so that they stay in their registers.
static MVT getPieceType(const TargetLowering &TLI, MVT PartVT, unsigned Bytes) {
  unsigned Bits = 8 * std::min(8U, std::bit_floor(Bytes));
  if (PartVT.isFloatingPoint() &&
      TLI.isTypeLegal(getRegisterOf(TLI, MVT::getFloat(Bits))))
    return MVT::getFloat(Bits);
  return MVT::getInteger(Bits);
}

SDValue VectorLegalizer::loadPart(MVT PartVT, unsigned Bytes, SDValue Address,
                                  MemOperand Mem) {
  if (MVT Half = getRegisterOf(TLI, PartVT.getScalarType()); Half != PartVT) {
    unsigned Size = Half.getStoreSize();
    SDValue Low = Bytes < Size ? loadPart(Half, Bytes, Address, Mem)
                               : DAG.getLoad(Half, Address, Mem);
    SDValue High = Bytes <= Size
                       ? DAG.getUNDEF(Half)
                       : loadPart(Half, Bytes - Size,
                                  DAG.getMemBasePlusOffset(Address, Size),
                                  Mem.atOffset(Size));
    return DAG.getNode(ISD::CONCAT_VECTORS, PartVT, Low, High);
  }
  SDValue Part;
  for (unsigned Done = 0; Done != Bytes;) {
    MVT PieceVT = getPieceType(TLI, PartVT, Bytes - Done);
    MVT VT = getRegisterOf(TLI, PieceVT);
    SDValue Piece = DAG.getLoad(
        PieceVT, DAG.getMemBasePlusOffset(Address, Done), Mem.atOffset(Done));
    Part =
        Done == 0
            ? DAG.getNode(ISD::SCALAR_TO_VECTOR, VT, Piece)
            : DAG.getNode(
                  ISD::INSERT_VECTOR_ELT, VT, DAG.getBitcast(VT, Part), Piece,
                  DAG.getConstant(Done / PieceVT.getStoreSize(), MVT::i32));
    Done += PieceVT.getStoreSize();
  }
  return DAG.getBitcast(PartVT, Part);
}

void VectorLegalizer::storePart(SDValue Part, unsigned Bytes, SDValue Address,
                                MemOperand Mem) {
  MVT PartVT = DAG.getType(Part);
  if (MVT Half = getRegisterOf(TLI, PartVT.getScalarType()); Half != PartVT) {
    unsigned Size = Half.getStoreSize(), Lanes = Half.getNumLanes();
    SDValue Low = resizeVector(DAG, Part, Lanes);
    if (Bytes < Size)
      return storePart(Low, Bytes, Address, Mem);
    DAG.getStore(Low, Address, Mem);
    return storePart(
        DAG.getNode(ISD::EXTRACT_SUBVECTOR, Half, ArrayRef(Part), Lanes),
        Bytes - Size, DAG.getMemBasePlusOffset(Address, Size),
        Mem.atOffset(Size));
  }
  for (unsigned Done = 0; Done != Bytes;) {
    MVT PieceVT = getPieceType(TLI, PartVT, Bytes - Done);
    SDValue Piece = DAG.getExtractVectorElt(
        DAG.getBitcast(getRegisterOf(TLI, PieceVT), Part),
        Done / PieceVT.getStoreSize());
    DAG.getStore(Piece, DAG.getMemBasePlusOffset(Address, Done),
                 Mem.atOffset(Done));
    Done += PieceVT.getStoreSize();
  }
}

/// Calls `Visit(type, offset)` for the scalars that a vector is in memory: its
/// lanes if they are whole bytes, or else the words of the one integer that
/// they are packed into, least significant first.
template <typename Visitor>
static void forEachScalar(MVT VT, bool IsBigEndian, Visitor Visit) {
  unsigned LaneBits = VT.getScalarSizeInBits(), Size = VT.getSizeInBits();
  if (LaneBits % 8 == 0) {
    for (unsigned Low = 0; Low != Size; Low += LaneBits)
      Visit(VT.getScalarType(), Low / 8);
    return;
  }
  for (unsigned Low = 0; Low < Size; Low += 64) {
    MVT Word = MVT::getInteger(std::min(64U, Size - Low));
    Visit(Word, IsBigEndian ? VT.getStoreSize() - Low / 8 - Word.getStoreSize()
                            : Low / 8);
  }
}

SDValue VectorLegalizer::lowerLoad(const NodeDesc &Desc) {
  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  MVT VT = Desc.VT;
  SDValue Base = Desc.Ops[0];
  if (Desc.Opc != ISD::LOAD) {
    ISD::NodeType Extend = VT.isFloatingPoint()        ? ISD::FP_EXTEND
                           : Desc.Opc == ISD::SEXTLOAD ? ISD::SIGN_EXTEND
                           : Desc.Opc == ISD::ZEXTLOAD ? ISD::ZERO_EXTEND
                                                       : ISD::ANY_EXTEND;
    return DAG.getNode(Extend, VT, DAG.getLoad(Mem.MemVT, Base, Mem));
  }
  LaneList Loaded;
  if (isDense(VT)) {
    MVT PartVT = getRegister(VT);
    unsigned PartBytes = PartVT.getStoreSize();
    for (unsigned At = 0; At < VT.getStoreSize(); At += PartBytes) {
      unsigned Bytes = std::min(PartBytes, VT.getStoreSize() - At);
      SDValue Address = DAG.getMemBasePlusOffset(Base, At);
      Loaded.push_back(
          Bytes == PartBytes && VT != PartVT
              ? DAG.getLoad(PartVT, Address, Mem.atOffset(At))
              : loadPart(PartVT, Bytes, Address, Mem.atOffset(At)));
    }
    return join(VT, Loaded);
  }
  forEachScalar(VT, isBigEndian(), [&](MVT ScalarVT, unsigned At) {
    Loaded.push_back(DAG.getLoad(ScalarVT, DAG.getMemBasePlusOffset(Base, At),
                                 Mem.atOffset(At)));
  });
  return VT.getScalarSizeInBits() % 8 == 0 ? DAG.getBuildVector(VT, Loaded)
                                           : fromBits(VT, Loaded);
}

void VectorLegalizer::lowerStore(const NodeDesc &Desc) {
  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  SDValue V = Desc.Ops[0], Base = Desc.Ops[1];
  MVT VT = DAG.getType(V);
  if (Desc.Opc == ISD::TRUNCSTORE) {
    ISD::NodeType Narrow = VT.isInteger() ? ISD::TRUNCATE : ISD::FP_ROUND;
    DAG.getStore(DAG.getNode(Narrow, Mem.MemVT, V), Base, Mem);
    return;
  }
  if (isDense(VT)) {
    unsigned At = 0, PartBytes = getRegister(VT).getStoreSize();
    for (SDValue Part : split(V)) {
      unsigned Bytes = std::min(PartBytes, VT.getStoreSize() - At);
      SDValue Address = DAG.getMemBasePlusOffset(Base, At);
      if (Bytes == PartBytes && Part != V)
        DAG.getStore(Part, Address, Mem.atOffset(At));
      else
        storePart(Part, Bytes, Address, Mem.atOffset(At));
      At += PartBytes;
    }
    return;
  }
  bool IsPacked = VT.getScalarSizeInBits() % 8 != 0;
  if (!IsPacked && !getRegister(VT) && !Mem.IsVolatile && !isBigEndian())
    return storeLanesInWords(L, V, Base, Mem);
  LaneList Bits = IsPacked ? toBits(V) : LaneList();
  BitReader Reader(DAG, Bits);
  unsigned Lane = 0;
  forEachScalar(VT, isBigEndian(), [&](MVT ScalarVT, unsigned At) {
    SDValue Scalar = IsPacked ? Reader.read(ScalarVT.getSizeInBits())
                              : DAG.getExtractVectorElt(V, Lane++);
    DAG.getStore(Scalar, DAG.getMemBasePlusOffset(Base, At), Mem.atOffset(At));
  });
}

/// Makes a masked access a register at a time, with a mask of lanes as wide as
/// the data's. Gives no value if the target cannot.
SDValue VectorLegalizer::accessInParts(const NodeDesc &Desc) {
  bool Stores = ISD::hasTrait(Desc.Opc, ISD::Effect);
  PartList Whole(Desc.Ops.begin(), Desc.Ops.end()), Results;
  SDValue Data = Whole[Stores ? 0 : 2], &Mask = Whole[Stores + 1];
  MVT VT = DAG.getType(Data), PartVT = getRegister(VT);
  MVT Pointers = DAG.getType(Whole[Stores]);
  if (Pointers.isVector())
    PartVT = MVT::getVector(
        VT.getScalarType(),
        getRegisterOf(TLI, Pointers.getScalarType(), MaxVectorLanes)
            .getNumLanes());
  if (!isNative(VT) || hasLegalTypes(Desc) ||
      !TLI.isOperationLegalOrCustom(Desc.Opc, PartVT))
    return {};

  Mask = DAG.getSExtOrTrunc(Mask, VT.changeTypeToInteger());
  int NumLanes = VT.getNumLanes(), Step = PartVT.getNumLanes();
  for (int First = 0; First < NumLanes; First += Step) {
    uint64_t Offset =
        Pointers.isVector() ? 0 : First * VT.getScalarType().getStoreSize();
    PartList Ops;
    for (SDValue &Op : Whole) {
      ShuffleMask Lanes;
      for (int I = First; I != First + Step; ++I)
        Lanes.push_back(I < NumLanes ? I : &Op == &Mask ? NumLanes : -1);
      MVT OpVT = DAG.getType(Op);
      SDValue Padding =
          &Op == &Mask ? DAG.getConstant(0, OpVT) : DAG.getUNDEF(OpVT);
      Ops.push_back(OpVT.isVector() ? DAG.getVectorShuffle(Op, Padding, Lanes)
                                    : DAG.getMemBasePlusOffset(Op, Offset));
    }
    MemOperand Mem = MemOperand::unpack(Desc.Payload).atOffset(Offset);
    Mem.MemVT = PartVT;
    Results.push_back(
        DAG.getNode(Desc.Opc, Stores ? MVT::Other : PartVT, Ops, Mem.pack()));
  }
  if (Stores)
    return DAG.getChain();
  MVT Joined = MVT::getVector(VT.getScalarType(), Results.size() * Step);
  return resizeVector(DAG, DAG.getNode(ISD::CONCAT_VECTORS, Joined, Results),
                      NumLanes);
}

/// A lane that is masked off goes to a scratch local instead of its own
/// address, so no branch is needed.
SDValue VectorLegalizer::lowerMaskedAccess(const NodeDesc &Desc) {
  if (SDValue Result = accessInParts(Desc))
    return Result;
  bool Stores = ISD::hasTrait(Desc.Opc, ISD::Effect);
  ArrayRef<SDValue> Ops = Desc.Ops.drop_front(Stores);
  SDValue Data = Stores ? Desc.Ops[0] : Ops[2], Where = Ops[0], Mask = Ops[1];
  MVT VT = DAG.getType(Data), Element = VT.getScalarType();
  bool IsContiguous = !DAG.getType(Where).isVector();
  if (IsContiguous && Element.getSizeInBits() % 8 != 0)
    return DAG.fail("a masked access to " + VT.getName() +
                        ", whose lanes are not whole bytes, is not supported",
                    Desc.VT);

  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  unsigned Bytes = Element.getStoreSize();
  Mem = Mem.atOffset(IsContiguous ? Bytes : SpillAlign).atOffset(SpillAlign);
  SDValue Scratch = DAG.createStackTemporary(Bytes, Mem.getAlign());
  Mask = DAG.getAnyExtOrTrunc(Mask, withIntegerLanes(VT, 1));
  LaneList Loaded;
  for (unsigned I = 0; I != VT.getNumLanes(); ++I) {
    SDValue IsOn = DAG.getExtractVectorElt(Mask, I);
    if (DAG.getConstantValue(IsOn) == 0 || DAG.isUndef(IsOn)) {
      Loaded.push_back(DAG.getUNDEF(Element));
      continue;
    }
    SDValue Address = IsContiguous ? DAG.getMemBasePlusOffset(Where, I * Bytes)
                                   : DAG.getExtractVectorElt(Where, I);
    Address = DAG.getSelect(IsOn, Address, Scratch);
    if (Stores)
      DAG.getStore(DAG.getExtractVectorElt(Data, I), Address, Mem);
    else
      Loaded.push_back(DAG.getLoad(Element, Address, Mem));
  }
  return Stores ? DAG.getChain()
                : DAG.getSelect(Mask, DAG.getBuildVector(VT, Loaded), Data);
}

SDValue VectorLegalizer::lowerAtomic(const NodeDesc &Desc) {
  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  Mem.MemVT = MVT::getInteger(Mem.MemVT.getSizeInBits());
  if (Desc.Opc == ISD::ATOMIC_LOAD)
    return DAG.getBitcast(
        Desc.VT, DAG.getNode(Desc.Opc, Mem.MemVT, Desc.Ops, Mem.pack()));
  std::array Ops{DAG.getBitcast(Mem.MemVT, Desc.Ops[0]), Desc.Ops[1]};
  return DAG.getNode(Desc.Opc, Desc.VT, Ops, Mem.pack());
}

SDValue VectorLegalizer::spill(ArrayRef<SDValue> Values) {
  unsigned Bytes = DAG.getType(Values[0]).getStoreSize();
  SDValue Local = DAG.createStackTemporary(Bytes * std::bit_ceil(Values.size()),
                                           SpillAlign);
  for (size_t I = 0; I != Values.size(); ++I)
    DAG.getStore(Values[I], DAG.getMemBasePlusOffset(Local, I * Bytes),
                 MemOperand::aligned(std::min(Bytes, SpillAlign)));
  return Local;
}

/// An index past the end has no defined result, but must stay in the local.
SDValue VectorLegalizer::getLaneAddress(SDValue Base, ArrayRef<SDValue> Parts,
                                        SDValue Index) {
  MVT PartVT = DAG.getType(Parts[0]), Pointer = DAG.getPointerType();
  SDValue Lane = DAG.getNodeWithImm(
      ISD::AND, DAG.getZExtOrTrunc(Index, Pointer),
      std::bit_ceil(Parts.size()) * PartVT.getNumLanes() - 1);
  int Scale = std::countr_zero(PartVT.getScalarType().getStoreSize());
  return DAG.getNode(ISD::ADD, Pointer, Base,
                     DAG.getNodeWithImm(ISD::SHL, Lane, Scale));
}

SDValue VectorLegalizer::extractThroughMemory(SDValue V, SDValue Index) {
  PartList Parts = split(V);
  MVT LaneVT = DAG.getType(Parts[0]).getScalarType();
  SDValue Address = getLaneAddress(spill(Parts), Parts, Index);
  return fromLane(
      DAG.getLoad(LaneVT, Address, MemOperand::aligned(LaneVT.getStoreSize())),
      DAG.getType(V).getScalarType());
}

SDValue VectorLegalizer::insertThroughMemory(SDValue V, SDValue Scalar,
                                             SDValue Index) {
  PartList Parts = split(V);
  MVT PartVT = DAG.getType(Parts[0]);
  SDValue Lane = toLane(Scalar, PartVT), Local = spill(Parts);
  DAG.getStore(Lane, getLaneAddress(Local, Parts, Index),
               MemOperand::aligned(DAG.getType(Lane).getStoreSize()));
  for (size_t I = 0; I != Parts.size(); ++I)
    Parts[I] = DAG.getLoad(
        PartVT, DAG.getMemBasePlusOffset(Local, I * PartVT.getStoreSize()),
        MemOperand::aligned(SpillAlign));
  return join(DAG.getType(V), Parts);
}

} // namespace dagsel
