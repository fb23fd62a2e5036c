#include "dagsel/Machine/Passes.h"

#include "Machine/BlockLayout.h"
#include "Machine/Checker.h"
#include "Machine/JumpTargets.h"
#include "Machine/Narrowing.h"
#include "Machine/RegAlloc/RegisterAllocator.h"
#include "Machine/Sinker.h"
#include "Machine/Unwinding.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"

#include <bit>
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
  if (MF.NamedInputs != 0 && (MF.NamedInputs & TII.getReservedUnits(MF)) != 0)
    return llvm::createStringError("inline assembly puts a value in a register "
                                   "that the frame needs");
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
        llvm::Twine(TII.Convention.MaxFrameSize) + " bytes");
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
  if (MF.Info.MarksJumpTargets)
    markJumpTargets(MF, TII);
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

static llvm::Error describeMisfit(const InstrDesc &Desc, int64_t Value,
                                  const ImmediateRange &Range) {
  return llvm::createStringError(
      llvm::Twine(Value) + " does not fit its field in " + Desc.Name +
      ", which holds " + llvm::Twine(Range.Min) + " to " +
      llvm::Twine(Range.Max) +
      (Range.ZeroBits ? " without the bits 0x" + llvm::utohexstr(Range.ZeroBits)
                      : ""));
}

llvm::Error checkImmediates(const MachineFunction &MF) {
  if (MF.Tables->Ranges.size() <= 1)
    return llvm::Error::success();
  for (const MachineBlock &Block : MF.Blocks) {
    for (const MachineInstr &MI : MF.instrs(Block)) {
      const InstrDesc &Desc = MF.getDesc(MI);
      for (uint32_t Left = Desc.RangedOperands; Left; Left &= Left - 1) {
        unsigned No = std::countr_zero(Left);
        MachineOperand Op = MF.operands(MI)[No];
        const ImmediateRange &Range =
            MF.Tables->Ranges[Desc.OperandList[No].Range];
        if (!Range.contains(MF.getImm(Op))) [[unlikely]]
          if (Op.Role == MachineOperand::Immediate ||
              Op.Role == MachineOperand::WideImmediate)
            return describeMisfit(Desc, MF.getImm(Op), Range);
      }
    }
  }
  return llvm::Error::success();
}

} // namespace dagsel
