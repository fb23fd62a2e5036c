// Takes locals out of memory. Bytes of a private object become a variable if
// each access that touches any of them is a load or a store of just those. To
// that end, a short copy or memset is first cut along the fields that are used.

#include "Optimize/Passes.h"

namespace dagsel::opt {
namespace {

struct SlotAccess {
  Place Where;
  SDValue Access;
  /// None unless it is a load or a store of a whole value.
  MVT VT;
};

/// The variables that a debugger would look for there are no longer kept.
void forgetBindings(Body &Code, llvm::ArrayRef<uint8_t> IsPromoted) {
  llvm::erase_if(Code.Bindings, [&](const debug::Binding &Each) {
    const debug::Term &Only = Code.Terms[Each.Value.First];
    return Only.Op == debug::Term::Frame && IsPromoted[Only.Id];
  });
}

std::pair<uint32_t, int64_t> getStart(const SlotAccess &Of) {
  return {Of.Where.Base, Of.Where.Offset};
}

/// In order of their starts.
std::vector<SlotAccess> findSlotAccesses(Workspace &W) {
  const Body &Code = W.Code;
  std::vector<SlotAccess> Found;
  W.Heap.findObjects(Code, W.Graph);
  W.Code.MayHavePrivateObjects = W.Heap.hasObjects();
  if (!W.Heap.hasObjects())
    return Found;
  std::vector<uint8_t> IsIndexed(Code.Frame.size());
  for (uint32_t B : W.Graph.order())
    for (SDValue V : Code.nodes(B)) {
      const Node &N = Code[V];
      if (!N.HasChain || !isPlainAccess(N))
        continue;
      for (SDValue Address : Code.operands(V)) {
        uint32_t Object = W.Heap.getObject(Address);
        if (Object == None)
          continue;
        Place Where = W.Heap.locate(V, Address);
        bool IsWhole = N.Opc == ISD::LOAD || N.Opc == ISD::STORE;
        if (Where.Of == Place::Frame)
          Found.push_back(
              {Where, V, IsWhole ? N.getMemOperand().MemVT : MVT()});
        else
          IsIndexed[Object] = true;
      }
    }
  llvm::erase_if(Found, [&](const SlotAccess &Each) {
    return IsIndexed[Each.Where.Base];
  });
  std::ranges::sort(Found, {}, [](const SlotAccess &Each) {
    return std::pair(getStart(Each), Each.Access);
  });
  return Found;
}

/// The types of the pieces that cover `Whole`: its fields, and integers between
/// them. Empty if it has no fields, or too many pieces.
llvm::SmallVector<MVT, 8> findPieces(const Place &Whole, unsigned WordSize,
                                     llvm::ArrayRef<SlotAccess> Fields) {
  constexpr size_t MaxPieces = 16;
  llvm::SmallVector<MVT, 8> Pieces;
  bool HasField = false;
  for (int64_t At = Whole.Offset, End = At + Whole.Size; At != End;
       At += Pieces.back().getStoreSize()) {
    const SlotAccess *Next = std::ranges::lower_bound(
        Fields, std::pair(Whole.Base, At), {}, getStart);
    bool IsWithin = Next != Fields.end() && Next->Where.Base == Whole.Base &&
                    Next->Where.Offset + Next->Where.Size <= End;
    uint64_t Gap = (IsWithin ? Next->Where.Offset : End) - At;
    HasField |= Gap == 0;
    uint64_t Size = Gap == 0
                        ? Next->Where.Size
                        : std::bit_floor(std::min<uint64_t>(Gap, WordSize));
    if (Pieces.size() == MaxPieces || Size > sizeof(uint64_t))
      return {};
    // Other floats need not keep every bit as they are loaded and stored.
    bool IsFloat = Gap == 0 && (Next->VT == MVT::f32 || Next->VT == MVT::f64);
    Pieces.push_back(IsFloat ? Next->VT : MVT::getInteger(8 * Size));
  }
  return HasField ? Pieces : llvm::SmallVector<MVT, 8>();
}

/// The loads and stores follow the old node in its list, and that is left dead.
/// All loads come first, since the two ends of a memmove may overlap.
void cutAccess(Body &Code, SDValue Old, llvm::ArrayRef<MVT> Pieces) {
  MemOperand Mem = Code[Old].getMemOperand();
  SDValue To = Code.operands(Old)[0], From = Code.operands(Old)[1];
  Block &Home = Code.Blocks[index(Code[Old].Block)];
  Block Loads, Stores;
  auto Add = [&](Block &List, ISD::NodeType Opc, MVT VT,
                 llvm::ArrayRef<SDValue> Ops) {
    Code.append(List, Code.addOperation(Opc, VT, Ops, Code.getLocation(Old)));
    return List.Last;
  };
  uint64_t Offset = 0;
  auto GetAddress = [&](SDValue Base) {
    MVT Pointer = Code[Base].VT;
    return Add(Loads, ISD::ADD, Pointer,
               {Base, Code.addConstant(Offset, Pointer)});
  };
  for (MVT VT : Pieces) {
    auto Describe = [&](SDValue Access, unsigned Log2Align) {
      MemOperand Own = MemOperand::aligned(uint64_t{1} << Log2Align);
      Own.MemVT = VT;
      Code[Access].Payload = Own.atOffset(Offset).pack();
      return Access;
    };
    constexpr uint64_t EachByte = ~uint64_t{0} / UINT8_MAX;
    SDValue Moved = Code[Old].Opc == ISD::MEMSET
                        ? Code.addConstant(Code[From].Payload * EachByte, VT)
                        : Describe(Add(Loads, ISD::LOAD, VT, GetAddress(From)),
                                   Mem.Log2SourceAlign);
    Describe(Add(Stores, ISD::STORE, MVT::Other, {Moved, GetAddress(To)}),
             Mem.Log2Align);
    Offset += VT.getStoreSize();
  }
  Code.splice(Loads, Stores);
  Code.insertAfter(Home, Old, Loads);
  Code.replace(Old, {});
}

bool cutBlockAccesses(Body &Code, llvm::ArrayRef<SlotAccess> All) {
  std::vector<SlotAccess> Fields;
  llvm::copy_if(All, std::back_inserter(Fields),
                [](const SlotAccess &Each) { return bool(Each.VT); });
  bool HasChanged = false;
  for (const SlotAccess &Each : All) {
    ISD::NodeType Opc = Code[Each.Access].Opc;
    if (!isBlockAccess(Opc))
      continue;
    llvm::ArrayRef<SDValue> Ops = Code.operands(Each.Access);
    if (Opc == ISD::MEMSET && Code[Ops[1]].Opc != ISD::Constant)
      continue;
    auto Pieces =
        findPieces(Each.Where, Code[Ops[0]].VT.getStoreSize(), Fields);
    if (!Pieces.empty())
      cutAccess(Code, Each.Access, Pieces);
    HasChanged |= !Pieces.empty();
  }
  return HasChanged;
}

} // namespace

void promoteSlots(Workspace &W) {
  // Each round gives fields to the objects at the other ends of the copies.
  constexpr unsigned MaxCuts = 3;
  std::vector<SlotAccess> All = findSlotAccesses(W);
  for (unsigned Round = 0; Round != MaxCuts && cutBlockAccesses(W.Code, All);
       ++Round) {
    prune(W);
    All = findSlotAccesses(W);
  }
  if (All.empty())
    return;

  std::vector<uint8_t> IsPromoted(W.Code.Frame.size());
  for (llvm::ArrayRef Rest = All; !Rest.empty();) {
    const SlotAccess &First = Rest.front();
    int64_t End = First.Where.Offset + 1;
    bool AreAlike = true;
    MVT VT = First.VT;
    llvm::ArrayRef Group = Rest.take_while([&](const SlotAccess &Each) {
      if (Each.Where.Base != First.Where.Base || Each.Where.Offset >= End)
        return false;
      End = std::max(End, Each.Where.Offset + Each.Where.Size);
      AreAlike &= Each.VT && Each.Where.Offset == First.Where.Offset &&
                  Each.VT.getSizeInBits() == First.VT.getSizeInBits();
      // A copy that has been cut may have stored a float as an integer.
      if (W.Code[Each.Access].Opc == ISD::LOAD && VT.isInteger())
        VT = Each.VT;
      return true;
    });
    Rest = Rest.drop_front(Group.size());
    if (!AreAlike)
      continue;
    uint32_t Id = W.Pending.create(VT, Variables::Slot);
    for (const SlotAccess &Each : Group)
      W.Pending.ofAccess(Each.Access) = Id;
    IsPromoted[First.Where.Base] = true;
  }
  forgetBindings(W.Code, IsPromoted);
}

} // namespace dagsel::opt
