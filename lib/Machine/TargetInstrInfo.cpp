#include "dagsel/Machine/TargetInstrInfo.h"

#include <algorithm>

namespace dagsel {

FrameShape::FrameShape(const MachineFunction &MF, const FrameConvention &ABI)
    : IsRealigned(std::ranges::any_of(
          MF.Frame,
          [&](const FrameObject &Object) {
            return uint64_t{1} << Object.Log2Align > ABI.StackAlignment &&
                   Object.Role != FrameObject::IncomingArgument;
          })),
      HasFramePointer(IsRealigned || MF.NeedsFramePointer ||
                      MF.Info.KeepFramePointer),
      HasBasePointer(MF.NeedsFramePointer &&
                     (IsRealigned || ABI.OffsetsReachOnlyUp)),
      PointerUnits((HasFramePointer ? MF.getUnits(ABI.FramePointer) : 0) |
                   (HasBasePointer ? MF.getUnits(ABI.BasePointer) : 0)) {}

RegUnitMask TargetInstrInfo::getReservedUnits(const MachineFunction &MF) const {
  RegUnitMask Units = FrameShape(MF, Convention).PointerUnits;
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
