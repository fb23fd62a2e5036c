// The register allocator, as a list of its stages.
#pragma once

#include "Machine/FrameLowering.h"
#include "Machine/RegAlloc/Assigner.h"
#include "Machine/RegAlloc/Coalescer.h"
#include "Machine/RegAlloc/Explain.h"
#include "Machine/RegAlloc/Liveness.h"
#include "Machine/RegAlloc/OnePassAllocator.h"
#include "Machine/RegAlloc/Rewriter.h"
#include "Machine/RegAlloc/Scanner.h"
#include "Machine/RegAlloc/SecondReturn.h"

namespace dagsel::regalloc {

class RegisterAllocator {
public:
  /// Fails if one instruction needs more registers than there are.
  bool run(MachineFunction &MF, const TargetInstrInfo &TII, FlowGraph &Flow,
           RegisterUsage &Usage) {
    State.MF = &MF;
    if (std::exchange(KnownTables, MF.Tables) != MF.Tables)
      State.summarize(*MF.Tables);
    State.TII = &TII;
    State.Flow = &Flow;
    State.ReservedUnits = TII.getReservedUnits(MF);
    State.CompactUnits = MF.Info.OptimizeForSize ? TII.getCompactUnitsForSize()
                                                 : TII.getCompactUnits();
    State.UntouchedUnits = MF.CalleeSavedUnits;
    State.Commuted.clear();
    if (MF.TracksSources && !MF.Debug) [[unlikely]]
      findDefSources(State);
    uint32_t NumSelectedBlocks = MF.Blocks.size();
    if (!(MF.IsOptimized ? optimize(Usage) : Quick.run(Usage.LiveOuts)))
      return false;
    for (SiteValue &V : MF.SiteValues)
      if (V.Role == SiteValue::InSlot)
        V.Object = getHome(V.Kept).getIndex();
    if (MF.Info.CallsReturnsTwice)
      prepareSecondReturns(State, NumSelectedBlocks);
    Usage.SavedUnits = MF.CalleeSavedUnits & ~State.UntouchedUnits;
    return true;
  }

  llvm::ArrayRef<MachineInstr> getCommuted() const { return State.Commuted; }
  /// Where a parameter is as its block begins, as a Placement has it, or zero.
  uint32_t findParam(uint32_t Block, VirtReg Param) const {
    if (!State.MF->IsOptimized)
      return getPlace(Quick.getHome(Param));
    bool IsLive = State.Values[index(Param)].Web != None;
    return IsLive
               ? getPlace(State.locate(index(Param), State.BlockStarts[Block]))
               : 0;
  }

private:
  Location getHome(uint32_t Id) const {
    return State.MF->IsOptimized ? State.Webs[State.Values[Id].Web].Home
                                 : Quick.getHome(VirtReg{Id});
  }

  bool optimize(RegisterUsage &Usage) {
    Operands.run();
    Lives.run();
    Webs.run();
    if (!Registers.run())
      return false;
    Code.run(Usage.LiveOuts);
    return true;
  }

  Allocation State;
  /// Those that State has a summary of.
  const MachineTables *KnownTables = nullptr;
  Scanner Operands{State};
  Liveness Lives{State};
  Coalescer Webs{State};
  Assigner Registers{State};
  Rewriter Code{State};
  OnePassAllocator Quick{State};
};

} // namespace dagsel::regalloc
