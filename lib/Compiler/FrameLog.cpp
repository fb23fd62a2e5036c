#include "dagsel/Compiler/FrameLog.h"

#include "dagsel/Machine/MachineFunction.h"
#include "dagsel/Module/Module.h"

namespace dagsel {

std::string FrameReport::describe(llvm::StringRef Place) const {
  return Place.str() + ':' + Function + '\t' + std::to_string(Size) +
         (IsDynamic ? "\tdynamic\n" : "\tstatic\n");
}

void FrameLog::add(const MachineFunction &MF) {
  if (!WantsAll && MF.Info.QuietFrameSize == UINT32_MAX)
    return;
  FrameReport Report{(*MF.Symbols)[MF.Info.Symbol].Name.str(), 0,
                     MF.Info.QuietFrameSize, MF.NeedsFramePointer};
  for (uint32_t I = 0; I != MF.NumPrologueEffects; ++I)
    if (MF.FrameEffects[I].Role == FrameEffect::MoveStack)
      Report.Size -= MF.FrameEffects[I].Offset;
  std::lock_guard Lock(Adding);
  Reports[index(MF.Info.Symbol)] = std::move(Report);
}

} // namespace dagsel
