// Takes locals out of memory. Bytes of a private object become a variable if
// each access that touches any of them is a load or a store of just those.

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

std::vector<SlotAccess> findSlotAccesses(const Workspace &W) {
  const Body &Code = W.Code;
  std::vector<SlotAccess> Found;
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
    return std::tuple(Each.Where.Base, Each.Where.Offset, Each.Access);
  });
  return Found;
}

} // namespace

void promoteSlots(Workspace &W) {
  W.Heap.findObjects(W.Code, W.Graph);
  if (!W.Heap.hasObjects())
    return;
  std::vector<SlotAccess> All = findSlotAccesses(W);
  std::vector<uint8_t> IsPromoted(W.Code.Frame.size());
  for (llvm::ArrayRef Rest = All; !Rest.empty();) {
    const SlotAccess &First = Rest.front();
    int64_t End = First.Where.Offset + 1;
    bool AreAlike = true;
    llvm::ArrayRef Group = Rest.take_while([&](const SlotAccess &Each) {
      if (Each.Where.Base != First.Where.Base || Each.Where.Offset >= End)
        return false;
      End = std::max(End, Each.Where.Offset + Each.Where.Size);
      AreAlike &= Each.VT && Each.Where.Offset == First.Where.Offset &&
                  Each.VT.getSizeInBits() == First.VT.getSizeInBits();
      return true;
    });
    Rest = Rest.drop_front(Group.size());
    if (!AreAlike)
      continue;
    uint32_t Id = W.Pending.create(First.VT, Variables::Slot);
    for (const SlotAccess &Each : Group)
      W.Pending.ofAccess(Each.Access) = Id;
    IsPromoted[First.Where.Base] = true;
  }
  forgetBindings(W.Code, IsPromoted);
}

} // namespace dagsel::opt
