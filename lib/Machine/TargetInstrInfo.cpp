#include "dagsel/Machine/TargetInstrInfo.h"

#include <algorithm>

namespace dagsel {

/// On a stack that is less aligned than usual, spill slots and dynamic
/// allocations must also be seen to.
static uint64_t findWantedAlign(const MachineFunction &MF,
                                const FrameConvention &ABI) {
  uint64_t Align = MF.Info.WantedStackAlign;
  if (MF.Info.KnownStackAlign == 0)
    return Align;
  for (RegClassId Class : MF.VirtRegClasses)
    Align = std::max<uint64_t>(Align, MF.Tables->RegClasses[Class].Size);
  if (Align > MF.Info.KnownStackAlign || MF.NeedsFramePointer)
    Align = std::max<uint64_t>(Align, ABI.StackAlignment);
  return Align;
}

FrameShape::FrameShape(const MachineFunction &MF, const FrameConvention &ABI)
    : KnownAlign(
          MF.Info.KnownStackAlign != 0
              ? std::min<uint64_t>(MF.Info.KnownStackAlign, ABI.StackAlignment)
              : ABI.StackAlignment) {
  if (uint64_t Wanted = findWantedAlign(MF, ABI); Wanted > KnownAlign)
    Log2ForcedAlign = std::bit_width(Wanted - 1);
  IsRealigned = Log2ForcedAlign != 0 ||
                std::ranges::any_of(MF.Frame, [&](const FrameObject &Object) {
                  return uint64_t{1} << Object.Log2Align > KnownAlign &&
                         Object.Role != FrameObject::IncomingArgument;
                });
  HasFramePointer =
      IsRealigned || MF.NeedsFramePointer || MF.Info.KeepFramePointer;
  HasBasePointer =
      MF.NeedsFramePointer && (IsRealigned || ABI.OffsetsReachOnlyUp);
  PointerUnits = (HasFramePointer ? MF.getUnits(ABI.FramePointer) : 0) |
                 (HasBasePointer ? MF.getUnits(ABI.BasePointer) : 0);
}

RegUnitMask TargetInstrInfo::getReservedUnits(const MachineFunction &MF) const {
  RegUnitMask Units =
      FrameShape(MF, Convention).PointerUnits | MF.ReservedByUser;
  if (MF.Info.ReservesFramePointer)
    Units |= MF.getUnits(Convention.FramePointer);
  return Units;
}

void TargetInstrInfo::commute(MachineFunction &MF,
                              const MachineInstr &MI) const {
  const InstrDesc &Desc = MF.getDesc(MI);
  llvm::MutableArrayRef<MachineOperand> Ops = MF.operands(MI);
  std::swap(Ops[Desc.NumDefs], Ops[Desc.NumDefs + 1]);
  if (Desc.isSelect())
    Ops.back().Value ^= 1;
}

} // namespace dagsel
