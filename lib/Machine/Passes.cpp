#include "dagsel/Machine/Passes.h"

#include "Machine/BlockLayout.h"
#include "Machine/Checker.h"
#include "Machine/Narrowing.h"
#include "Machine/RegAlloc/RegisterAllocator.h"
#include "Machine/Sinker.h"
#include "Machine/Unwinding.h"

#include "llvm/Support/Error.h"

#include <optional>

namespace dagsel {

struct MachinePasses::Impl {
  FlowGraph Flow;
  Sinker Sinking;
  RegisterUsage Usage;
  regalloc::RegisterAllocator Allocator;
  FrameLowering Frames;
  BlockLayout Layout;
  UnwindDescriber Unwinding;
  /// Before allocation split any edge.
  uint32_t NumSelectedBlocks = 0;
};

MachinePasses::MachinePasses() : Self(std::make_unique<Impl>()) {}
MachinePasses::~MachinePasses() = default;

llvm::Error MachinePasses::allocateRegisters(MachineFunction &MF,
                                             const TargetInstrInfo &TII,
                                             bool Check) {
  Self->Flow.analyze(MF);
  if (MF.IsOptimized)
    Self->Sinking.run(MF, Self->Flow);
  Self->NumSelectedBlocks = MF.Blocks.size();
  std::optional<MachineFunction> Before;
  if (Check)
    Before = MF;
  if (!Self->Allocator.run(MF, TII, Self->Flow, Self->Usage))
    return llvm::createStringError(
        "an instruction needs more registers than the target has");
  return Check ? checkAllocation(std::move(*Before), MF, TII,
                                 Self->Usage.SavedUnits,
                                 Self->Allocator.getCommuted())
               : llvm::Error::success();
}

llvm::Error MachinePasses::layOutFrame(MachineFunction &MF,
                                       const TargetInstrInfo &TII) {
  if (MF.Info.Exceptions)
    if (llvm::Error Failure = prepareLandingPads(
            MF, TII, Self->Flow, Self->Usage, Self->NumSelectedBlocks))
      return Failure;
  if (!Self->Frames.run(MF, TII, Self->Usage))
    return llvm::createStringError(
        "the stack frame is larger than the limit of " +
        llvm::Twine(TII.getMaxFrameSize()) + " bytes");
  constexpr uint64_t PageSize = 4096;
  if (MF.Info.ProbesStack && !TII.canProbeStack() &&
      (MF.NeedsFramePointer || Self->Frames.getGrowth() >= PageSize))
    return llvm::createStringError(
        "its stack needs probes, which this target does not support");
  return llvm::Error::success();
}

void MachinePasses::layOutBlocks(MachineFunction &MF,
                                 const TargetInstrInfo &TII, bool Narrow,
                                 llvm::raw_ostream *WhyWide) {
  Self->Layout.run(MF, TII, Self->Flow);
  if (Narrow)
    narrowInstructions(MF, TII.getFeatures(), WhyWide);
  TII.finishFunction(MF);
  // A function that is ready before its turn is copied.
  MF.OldInstrs.clear();
}

void MachinePasses::describeUnwinding(MachineFunction &MF,
                                      const TargetInstrInfo &TII) {
  Self->Unwinding.run(MF, TII);
}

} // namespace dagsel
