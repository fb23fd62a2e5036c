#include "Machine/StackMaps.h"

#include "dagsel/Support/StackMap.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel {

llvm::Error checkStackMaps(const MachineFunction &MF) {
  // A second return would bring back what a collector has since moved.
  if (MF.Info.CallsReturnsTwice &&
      llvm::any_of(MF.SiteValues, [](const SiteValue &V) {
        return V.Role == SiteValue::InSlot;
      }))
    return llvm::createStringError(
        "it has a stack map, and calls a function that returns twice");
  return llvm::Error::success();
}

llvm::Error placeStackMaps(MachineFunction &MF, const FrameLowering &Frames,
                           const FrameConvention &ABI) {
  // How far below the entry's stack pointer the prologue leaves the two.
  int64_t Depth = 0, DepthOfFramePointer = 0;
  for (const FrameEffect &Effect :
       llvm::ArrayRef(MF.FrameEffects).take_front(MF.NumPrologueEffects))
    if (Effect.Role == FrameEffect::MoveStack)
      Depth -= Effect.Offset;
    else if (Effect.Role == FrameEffect::Anchor &&
             Effect.Reg == ABI.FramePointer)
      DepthOfFramePointer = Depth - Effect.Offset;
  bool IsRealigned = Frames.getLayout().IsRealigned;
  MF.FixedFrameSize.reset();
  if (!IsRealigned && !MF.NeedsFramePointer)
    MF.FixedFrameSize = Depth;

  for (const MachineSite &Site : MF.Sites)
    for (SiteValue &V : llvm::MutableArrayRef(MF.SiteValues)
                            .slice(Site.FirstValue, Site.NumValues)) {
      if (V.Role != SiteValue::InSlot && V.Role != SiteValue::Address)
        continue;
      std::optional<StackAddress> At = Frames.findObject(MF, V.Object);
      if (!At)
        return llvm::createStringError(
            "a stack map names a frame object that has no place");
      // A collector can find each frame pointer from the next, and nothing
      // else.
      if (!(Site.Flags & StackMap::Standard) && At->Base != ABI.FramePointer) {
        if (IsRealigned)
          return llvm::createStringError(
              "it has references, and its frame is aligned to more than " +
              llvm::Twine(unsigned{ABI.StackAlignment}) + " bytes");
        At = {ABI.FramePointer, At->Offset + DepthOfFramePointer - Depth};
      }
      V.Base = At->Base;
      V.Offset = At->Offset;
    }
  return llvm::Error::success();
}

} // namespace dagsel
