// memcpy, memmove and memset: a few loads and stores if the size is small and
// known, and otherwise a call, or a loop where a call is forbidden.

#include "SelectionDAG/Legalize/Scalars.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/Twine.h"

#include <boost/container/static_vector.hpp>

using namespace dagsel;

namespace {

constexpr unsigned MaxInlineCopies = 8, MaxInlineFills = 16;

struct Chunk {
  MVT VT;
  uint64_t Offset;
};
using ChunkList = boost::container::static_vector<Chunk, MaxInlineFills>;

class MemoryIntrinsic {
public:
  MemoryIntrinsic(Legalizer &L, const NodeDesc &Desc)
      : L(L), DAG(L.getDAG()), Opc(Desc.Opc), To(DAG, Desc.Ops[0]),
        From(DAG, Desc.Ops[1]), Size(DAG, Desc.Ops[2]),
        Mem(MemOperand::unpack(Desc.Payload)) {}
  void lower();

private:
  MemOperand getAccess(unsigned Log2Align, uint64_t Offset) const {
    MemOperand Access = MemOperand::aligned(uint64_t{1} << Log2Align);
    Access.IsVolatile = Mem.IsVolatile;
    return Access.atOffset(Offset);
  }
  bool canAccess(MVT VT, uint64_t Offset) const;
  MVT findWidestType(uint64_t Bytes, uint64_t Offset) const;
  bool planChunks(uint64_t Bytes, unsigned Limit, ChunkList &Chunks) const;
  SDValue readConstant(Chunk Piece) const;
  SDValue read(Chunk Piece) const;
  void emit(const ChunkList &Chunks);
  void emitLoop(uint64_t Bytes);

  Legalizer &L;
  SelectionDAG &DAG;
  ISD::NodeType Opc;
  /// For memset, `From` is the byte.
  Term To, From, Size;
  MemOperand Mem;
};

bool MemoryIntrinsic::canAccess(MVT VT, uint64_t Offset) const {
  uint64_t Align = getAccess(Mem.Log2Align, Offset).getAlign();
  if (Opc != ISD::MEMSET)
    Align = std::min(Align, uint64_t{1} << Mem.Log2SourceAlign);
  return Align >= VT.getStoreSize() || L.getTarget().allowsMisalignedAccess(VT);
}

MVT MemoryIntrinsic::findWidestType(uint64_t Bytes, uint64_t Offset) const {
  for (MVT VT : {MVT::v32i8, MVT::v16i8, MVT::i64, MVT::i32, MVT::i16}) {
    if (VT.isVector() && L.getDAG().Info.NoImplicitFloat)
      continue;
    bool Exists = L.getTarget().isOperationLegal(ISD::STORE, VT) ||
                  VT.getSizeInBits() < L.getRegisterType().getSizeInBits();
    if (Exists && VT.getStoreSize() <= Bytes && canAccess(VT, Offset))
      return VT;
  }
  return MVT::i8;
}

bool MemoryIntrinsic::planChunks(uint64_t Bytes, unsigned Limit,
                                 ChunkList &Chunks) const {
  for (uint64_t Offset = 0; Offset != Bytes;) {
    if (Chunks.size() == Limit)
      return false;
    uint64_t Left = Bytes - Offset;
    MVT VT = findWidestType(Left, Offset);
    // One access that overlaps the last can finish what would take several.
    if (Offset != 0 && Left < Chunks.back().VT.getStoreSize() &&
        !Mem.IsVolatile) {
      uint64_t Whole = std::bit_ceil(Left);
      MVT WholeVT = findWidestType(Whole, Bytes - Whole);
      if (WholeVT.getStoreSize() == Whole) {
        VT = WholeVT;
        Offset = Bytes - Whole;
      }
    }
    Chunks.push_back({VT, Offset});
    Offset += VT.getStoreSize();
  }
  return true;
}

/// The contents of a constant source, where they are cheaper than a load.
SDValue MemoryIntrinsic::readConstant(Chunk Piece) const {
  PointerInfo Source = inferPointerInfo(DAG, From);
  if (Source.Symbol == SymbolId::None || Source.Offset < 0 || Mem.IsVolatile)
    return {};
  const DataObject *Data = DAG.getModule().findConstantData(Source.Symbol);
  uint64_t First = Source.Offset + Piece.Offset;
  unsigned Bytes = Piece.VT.getStoreSize();
  if (!Data || !Data->Relocations.empty() || First + Bytes > Data->Size)
    return {};
  uint64_t Value = 0;
  for (unsigned I = 0; I != Bytes && First + I < Data->Bytes.size(); ++I) {
    uint64_t Byte = Data->Bytes[First + I];
    if (Byte != 0 && Piece.VT.isVector())
      return {};
    if (Byte != 0)
      Value |=
          Byte << 8 * (DAG.getDataLayout().IsBigEndian ? Bytes - 1 - I : I);
  }
  return DAG.getConstant(Value, Piece.VT);
}

SDValue MemoryIntrinsic::read(Chunk Piece) const {
  if (Opc != ISD::MEMSET) {
    if (SDValue Known = readConstant(Piece))
      return Known;
    return DAG.getLoad(Piece.VT, From + Piece.Offset,
                       getAccess(Mem.Log2SourceAlign, Piece.Offset));
  }
  if (Piece.VT.isVector())
    return DAG.getSplat(Piece.VT, From);
  MVT WordVT = Piece.VT == MVT::i64 ? MVT::i64 : MVT::i32;
  if (Piece.VT == MVT::i8)
    return From;
  return (From.zext(WordVT) * 0x0101010101010101).resize(Piece.VT);
}

void MemoryIntrinsic::emit(const ChunkList &Chunks) {
  // The ranges of a memmove may overlap, so it reads everything first. Vectors
  // go two at a time, for targets that pair accesses.
  for (llvm::ArrayRef<Chunk> Left(Chunks.data(), Chunks.size());
       !Left.empty();) {
    llvm::ArrayRef<Chunk> Batch = Left.take_front(
        Opc == ISD::MEMMOVE ? Left.size() : 1 + Left[0].VT.isVector());
    PartList Values;
    for (Chunk Piece : Batch)
      Values.push_back(read(Piece));
    for (auto [Piece, Value] : llvm::zip(Batch, Values))
      DAG.getStore(Value, To + Piece.Offset,
                   getAccess(Mem.Log2Align, Piece.Offset));
    Left = Left.drop_front(Batch.size());
  }
}

void MemoryIntrinsic::emitLoop(uint64_t Bytes) {
  MVT VT = findWidestType(Bytes, 0);
  uint64_t Step = VT.getStoreSize();
  Mem.Log2Align = getAccess(Mem.Log2Align, Step).Log2Align;
  Mem.Log2SourceAlign = getAccess(Mem.Log2SourceAlign, Step).Log2Align;
  Term Start = To, Source = From;
  auto MoveTo = [&](Term Offset) {
    To = Start + Offset;
    From = Opc == ISD::MEMSET ? Source : Source + Offset;
  };
  Term End = To.constant(Bytes - Bytes % Step);
  LoopBuilder Loop(L, To.constant(0));
  MoveTo(Loop[0]);
  emit({{VT, 0}});
  Term Next = Loop[0] + Step;
  Loop.repeatWhile(Next.is(ISD::SETNE, End), Next);

  MoveTo(End);
  ChunkList Rest;
  planChunks(Bytes % Step, MaxInlineFills, Rest);
  emit(Rest);
}

void MemoryIntrinsic::lower() {
  if (DAG.isUndef(From) && !Mem.IsVolatile)
    return;
  if (std::optional<uint64_t> Bytes = DAG.getConstantValue(Size)) {
    auto Improve = [&](unsigned Log2Align, SDValue Address) {
      return std::max<unsigned>(
          Log2Align, std::countr_zero(inferPointerAlign(DAG, Address)));
    };
    Mem.Log2Align = Improve(Mem.Log2Align, To);
    if (Opc != ISD::MEMSET)
      Mem.Log2SourceAlign = Improve(Mem.Log2SourceAlign, From);
    unsigned Limit = Opc == ISD::MEMSET ? MaxInlineFills : MaxInlineCopies;
    ChunkList Chunks;
    if (planChunks(*Bytes, DAG.Info.OptimizeForSize ? Limit / 2 : Limit,
                   Chunks))
      return emit(Chunks);
    if (Mem.MustInline && Opc != ISD::MEMMOVE)
      return emitLoop(*Bytes);
  }
  if (Mem.MustInline) {
    DAG.fail(llvm::Twine("an inline ") + ISD::getOpcodeName(Opc) +
             " needs a constant size");
    return;
  }
  makeLibCall(DAG, ISD::getOpcodeName(Opc), {},
              {To, Opc == ISD::MEMSET ? From.zext(MVT::i32) : From, Size});
}

} // namespace

void dagsel::lowerMemoryIntrinsic(Legalizer &L, const NodeDesc &Desc) {
  MemoryIntrinsic(L, Desc).lower();
}
