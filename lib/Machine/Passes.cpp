#include "dagsel/Machine/Passes.h"

#include "Machine/BlockLayout.h"
#include "Machine/Checker.h"
#include "Machine/Debug/DebugTracker.h"
#include "Machine/DelaySlots.h"
#include "Machine/JumpTargets.h"
#include "Machine/Narrowing.h"
#include "Machine/RegAlloc/RegisterAllocator.h"
#include "Machine/RepeatedMoves.h"
#include "Machine/ShrinkWrapper.h"
#include "Machine/Sinker.h"
#include "Machine/StackMaps.h"
#include "Machine/Statements.h"
#include "Machine/Tracing.h"
#include "Machine/Unwinding.h"
#include "Machine/Verifier.h"

#include "llvm/Support/Error.h"

#include <optional>

namespace dagsel {

struct MachinePasses::Impl {
  FlowGraph Flow;
  Sinker Sinking;
  RegisterUsage Usage;
  regalloc::RegisterAllocator Allocator;
  ShrinkWrapper Wrapper{Flow, Usage};
  FrameLowering Frames{Wrapper};
  BlockLayout Layout;
  UnwindDescriber Unwinding;
  DebugTracker Debugging;
  /// Before allocation split any edge.
  uint32_t NumSelectedBlocks = 0;
  bool Checks = false;
  MachineVerifier Verifier;

  llvm::Error verify(const MachineFunction &MF, MachineStage After) {
    return Checks ? Verifier.verify(MF, After) : llvm::Error::success();
  }
};

MachinePasses::MachinePasses() : Self(std::make_unique<Impl>()) {}
MachinePasses::~MachinePasses() = default;

llvm::Error MachinePasses::allocateRegisters(MachineFunction &MF,
                                             const TargetInstrInfo &TII,
                                             bool Check) {
  if (MF.Info.Statements)
    if (llvm::Error Refusal = prepareStatements(MF, TII))
      return Refusal;
  if (MF.ReservedByUser)
    if (llvm::Error Refusal = checkReservedRegisters(MF, TII))
      return Refusal;
  if (MF.Info.HasSites && MF.Tables->DelaySlotNop)
    return llvm::createStringError(
        "tags and stack maps are not supported on a target with delay slots");
  if (MF.Info.HasSites)
    if (llvm::Error Refusal = checkStackMaps(MF))
      return Refusal;
  if (TII.Convention.BasePointer == 0 &&
      FrameShape(MF, TII.Convention).HasBasePointer)
    return llvm::createStringError(
        "its frame needs a base pointer, and the target's calling convention "
        "names no BasePointer");
  if (MF.CallsLoseBasePointer && FrameShape(MF, TII.Convention).HasBasePointer)
    return llvm::createStringError(
        "its frame is both dynamic and over-aligned, and it makes a call whose "
        "convention does not save the register that this needs");
  Self->Checks = Check;
  if (Check && !MF.TracksSources)
    MF.trackSources();
  if (llvm::Error Fault = Self->verify(MF, MachineStage::Selection))
    return Fault;
  if (MF.Debug) [[unlikely]]
    Self->Debugging.afterSelection(MF);
  Self->Flow.analyze(MF);
  if (MF.IsOptimized) {
    Self->Sinking.run(MF, Self->Flow);
    if (llvm::Error Fault = Self->verify(MF, MachineStage::Sinking))
      return Fault;
  }
  Self->NumSelectedBlocks = MF.Blocks.size();
  std::optional<MachineFunction> Before;
  if (Check)
    Before = MF;
  if (!Self->Allocator.run(MF, TII, Self->Flow, Self->Usage))
    return llvm::createStringError(
        "an instruction needs more registers than the target has");
  if (MF.Trace) [[unlikely]]
    traceAllocation(MF);
  if (MF.Debug) [[unlikely]]
    Self->Debugging.afterAllocation(MF, [&](uint32_t Block, VirtReg Param) {
      return Self->Allocator.findParam(Block, Param);
    });
  if (!Before)
    return llvm::Error::success();
  if (llvm::Error Fault = Self->verify(MF, MachineStage::Allocation))
    return Fault;
  if (TII.getReservedUnits(MF) != TII.getReservedUnits(*Before))
    return llvm::createStringError(
        "a spill slot has taken away a register that was allocated");
  return checkAllocation(std::move(*Before), MF, TII, Self->Usage.SavedUnits,
                         Self->Allocator.getCommuted());
}

llvm::Error MachinePasses::layOutFrame(MachineFunction &MF,
                                       const TargetInstrInfo &TII) {
  if (MF.Info.OptimizeForSize && MF.IsOptimized) [[unlikely]]
    removeRepeatedMoves(MF, Self->Flow, Self->Usage.LiveOuts);
  if (MF.Info.Statements)
    if (llvm::Error Failure = finishStatements(
            MF, {MF, Self->Flow, Self->Usage, Self->NumSelectedBlocks}))
      return Failure;
  if (MF.Info.Exceptions) {
    if (llvm::Error Failure = prepareLandingPads(
            MF, TII, {MF, Self->Flow, Self->Usage, Self->NumSelectedBlocks}))
      return Failure;
    if (MF.Trace)
      traceLandingPads(MF);
  }
  if (!Self->Frames.run(MF, TII, Self->Usage))
    return llvm::createStringError(
        "the stack frame is larger than the limit of " +
        llvm::Twine(TII.Convention.MaxFrameSize) + " bytes");
  if (MF.Info.IsNaked && Self->Frames.hasFrame())
    return llvm::createStringError("it is naked, but needs a frame");
  constexpr uint64_t PageSize = 4096;
  if (MF.Info.ProbesStack && !TII.canProbeStack() &&
      (MF.NeedsFramePointer || Self->Frames.getGrowth() >= PageSize))
    return llvm::createStringError(
        "its stack needs probes, which this target does not support");
  if (MF.Info.HasSites)
    if (llvm::Error Refusal = placeStackMaps(MF, Self->Frames, TII.Convention))
      return Refusal;
  if (MF.Debug) [[unlikely]]
    Self->Debugging.afterShrinkWrapping(Self->Wrapper);
  if (MF.Trace) [[unlikely]]
    traceFrameLayout(MF);
  return Self->verify(MF, MachineStage::FrameLayout);
}

llvm::Error MachinePasses::layOutBlocks(MachineFunction &MF,
                                        const TargetInstrInfo &TII, bool Narrow,
                                        llvm::raw_ostream *WhyWide) {
  Self->Layout.run(MF, TII, Self->Flow);
  if (MF.Debug) [[unlikely]] {
    for (auto [Original, Copy] : Self->Layout.getRepeats())
      Self->Debugging.copyParams(Original, Copy);
    Self->Debugging.afterBlockLayout(MF, Self->Layout.getOrder());
  }
  if (MF.Info.MarksJumpTargets)
    markJumpTargets(MF, TII);
  if (MF.Trace) [[unlikely]]
    traceBlockLayout(MF, Self->Layout.getOrder());
  if (llvm::Error Fault = Self->verify(MF, MachineStage::BlockLayout))
    return Fault;
  if (Narrow && !MF.Tables->Narrowing.Rows.empty()) {
    narrowInstructions(MF, TII.getFeatures(), WhyWide);
    if (llvm::Error Fault = Self->verify(MF, MachineStage::Narrowing))
      return Fault;
  }
  if (MF.Trace) [[unlikely]]
    finishAndTrace(MF, TII);
  else
    TII.finishFunction(MF);
  // A function that is ready before its turn is copied.
  MF.OldInstrs.clear();
  return llvm::Error::success();
}

llvm::Error MachinePasses::checkFinished(const MachineFunction &MF) {
  return Self->Checks ? Self->verify(MF, MachineStage::Finishing)
                      : checkImmediates(MF);
}

void MachinePasses::describe(MachineFunction &MF, const TargetInstrInfo &TII) {
  if (MF.Tables->DelaySlotNop) [[unlikely]]
    chooseDelayedInstrs(MF, TII.Convention);
  Self->Unwinding.run(MF, TII);
  if (MF.Debug) [[unlikely]]
    Self->Debugging.finish(MF, Self->Frames);
  if (MF.Tables->DelaySlotNop) [[unlikely]]
    moveIntoDelaySlots(MF);
  if (MF.Info.MinimizeSize) [[unlikely]]
    MF.Outlining = TII.getOutliningRules();
}

} // namespace dagsel
