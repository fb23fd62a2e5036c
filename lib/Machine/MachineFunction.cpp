#include "dagsel/Machine/MachineFunction.h"

#include "dagsel/Machine/DebugNotes.h"
#include "dagsel/Machine/MachineTrace.h"
#include "dagsel/Module/Module.h"
#include "dagsel/Support/Growth.h"
#include "dagsel/Support/InlineAssembly.h"

#include <algorithm>
#include <utility>

namespace dagsel {

void MachineFunction::restartInstrs() {
  OldInstrs.clear();
  reserveAmply(OldInstrs, 2 * Instrs.size());
  Instrs.swap(OldInstrs);
}

InstrFacts &MachineFunction::editFacts(MachineInstr &MI) {
  Facts.push_back(getFacts(MI));
  // The operands that are copied must not move meanwhile.
  Operands.reserve(Operands.size() + 1 + MI.NumOperands);
  Operands.push_back(
      MachineOperand::indexed(MachineOperand::None, Facts.size() - 1));
  MI.FirstOperand = makeInstr(MI.Opcode, operands(MI)).FirstOperand;
  MI.HasFacts = true;
  return Facts.back();
}

/// Frame layout counts references in all of `Operands`, so a copy left behind
/// would make the code depend on whether sources are tracked.
void MachineFunction::setSource(MachineInstr &MI, uint32_t Source) {
  MachineInstr Old = MI;
  editFacts(MI).Source = Source;
  std::ranges::fill(operands(Old), MachineOperand());
}

void MachineFunction::trackSources(MachineTrace *NewTrace) {
  TracksSources = true;
  Trace = NewTrace;
  if (Trace) {
    Trace->WhyRemoved.assign(Instrs.size(), nullptr);
    Debug.reset();
  }
  // This is setSource for all at once.
  size_t Next = Operands.size(), End = Next;
  for (const MachineInstr &MI : Instrs)
    End += 1 + MI.NumOperands;
  reserveAmply(Operands, 2 * End);
  Operands.resize_for_overwrite(End);
  reserveAmply(Facts, Facts.size() + 2 * Instrs.size());
  for (auto [Position, MI] : llvm::enumerate(Instrs)) {
    Facts.push_back(getFacts(MI));
    Facts.back().Source = Position;
    Operands[Next++] =
        MachineOperand::indexed(MachineOperand::None, Facts.size() - 1);
    for (MachineOperand &Op : operands(MI))
      Operands[Next++] = std::exchange(Op, {});
    MI.FirstOperand = Next - MI.NumOperands;
    MI.HasFacts = true;
  }
}

bool MachineFunction::needsFrameMarks() const {
  return Unwinding && (Symbols->Debug ||
                       (needsUnwindTable() && !Unwinding->DescribesBodyOnly));
}

void MachineFunction::setSourceFrom(size_t First, MachineInstr Old) {
  auto IsBlank = [](const InstrFacts &Of) {
    return Of.Source == InstrFacts::None && Of.Placed == InstrFacts::None &&
           Of.Site == InstrFacts::None;
  };
  const InstrFacts Passed = getFacts(Old);
  if (IsBlank(Passed))
    return;
  for (MachineInstr &MI : llvm::MutableArrayRef(Instrs).drop_front(First))
    if (IsBlank(getFacts(MI))) {
      setSource(MI, Passed.Source);
      Facts.back().Placed = Passed.Placed;
      Facts.back().Site = Passed.Site;
    }
}

const MachineSite *MachineFunction::findSite(const MachineInstr &MI) const {
  uint32_t Number = getFacts(MI).Site;
  if (Number == InstrFacts::None)
    return nullptr;
  const InstrDesc &Desc = getDesc(MI);
  bool Applies = Desc.isCall() ||
                 (!Sites[Number].IsCall &&
                  (Desc.mayLoad() || Desc.mayStore() || Desc.hasSideEffects()));
  return Applies ? &Sites[Number] : nullptr;
}

const AsmStatement &
MachineFunction::getStatement(const MachineInstr &MI) const {
  return (*Info.Statements)[operands(MI).front().Value];
}

void MachineFunction::noteEffect(FrameEffect::Kind Role, PhysReg Reg,
                                 int64_t Offset) {
  MachineInstr &MI = Instrs.back();
  if (frameEffects(MI).empty())
    editFacts(MI).FirstEffect = FrameEffects.size();
  assert(&Facts.back() == &getFacts(MI) &&
         "the instruction must be the last that got an effect");
  FrameEffects.push_back({Role, Reg, static_cast<int32_t>(Offset)});
  ++Facts.back().NumEffects;
}

MachineInstr MachineFunction::mergeInstrs(MachineInstr Early, MachineInstr Late,
                                          uint16_t Opcode,
                                          llvm::ArrayRef<MachineOperand> Ops) {
  MachineInstr MI = remakeInstr(Early, Opcode, Ops);
  MI.IsOrdered |= Late.IsOrdered;
  MI.Log2Align = std::min(Early.Log2Align, Late.Log2Align);
  if (Debug) [[unlikely]]
    Debug->noteJoined(*this, MI, Late);
  if (!Late.HasFacts)
    return MI;
  if (uint32_t Site = getFacts(Late).Site; Site != InstrFacts::None)
    editFacts(MI).Site = Site;
  if (Trace)
    Trace->Merged.emplace_back(getFacts(Late).Source, getFacts(Early).Source);
  if (frameEffects(Late).empty())
    return MI;
  llvm::SmallVector<FrameEffect, 8> Both(frameEffects(Early));
  Both.append(frameEffects(Late).begin(), frameEffects(Late).end());
  InstrFacts &Own = editFacts(MI);
  Own.FirstEffect = FrameEffects.size();
  Own.NumEffects = Both.size();
  FrameEffects.insert(FrameEffects.end(), Both.begin(), Both.end());
  return MI;
}

void MachineFunction::clear() {
  Info = {};
  HasCalls = NeedsFramePointer = TracksSources = RanOutOfEvictions = false;
  CallsLoseBasePointer = false;
  Trace = nullptr;
  Debug.reset();
  HasTightStatement = false;
  NamedUnits = 0;
  Blocks.clear();
  Instrs.clear();
  Operands.clear();
  Edges.clear();
  EdgeArgs.clear();
  Params.clear();
  VirtRegClasses.clear();
  WideImmediates.clear();
  Frame.clear();
  Constants.clear();
  JumpTables.clear();
  JumpTableEntries.clear();
  Facts.clear();
  Constraints.clear();
  FrameEffects.clear();
  Sites.clear();
  SiteValues.clear();
  Unwinding = nullptr;
  UnwindMarks.clear();
}

} // namespace dagsel
