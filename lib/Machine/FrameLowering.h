// Places the frame objects, and turns allocated code into the target's own.
#pragma once

#include "dagsel/Machine/TargetInstrInfo.h"

namespace dagsel {

/// What the register allocator leaves behind.
struct RegisterUsage {
  RegUnitMask SavedUnits = 0;
  /// By block: the units that may be read after it.
  std::vector<RegUnitMask> LiveOuts;
};

class ShrinkWrapper;

class FrameLowering {
public:
  explicit FrameLowering(ShrinkWrapper &Wrapper) : Wrapper(Wrapper) {}

  /// Fails if the frame is too large for the target.
  bool run(MachineFunction &MF, const TargetInstrInfo &TII,
           const RegisterUsage &Usage);
  /// By how much the last function moves its stack pointer, or may.
  uint64_t getGrowth() const {
    return Layout.Adjustment + (uint64_t{1} << Layout.Log2LocalAlign);
  }
  bool hasFrame() const {
    return Layout.LocalSize + Layout.OutgoingSize != 0 ||
           Layout.HasFramePointer;
  }
  /// Nothing for an object that takes no room.
  std::optional<StackAddress> findObject(const MachineFunction &MF,
                                         uint32_t Object) const {
    if (MF.Frame[Object].Role != FrameObject::IncomingArgument &&
        Areas[AreaOf[Object]].Size == 0)
      return std::nullopt;
    return getAddress(
        MF, MachineOperand::indexed(MachineOperand::FrameIndex, Object));
  }
  const FrameLayout &getLayout() const { return Layout; }

private:
  /// Room for one object, or for several that share their storage.
  struct Area {
    uint64_t Size = 0, Offset = 0;
    uint32_t NumReferences = 0;
    uint8_t Log2Align = 0;
    FrameObject::Exposure Exposed = FrameObject::Hidden;
  };

  void countReferences(const MachineFunction &MF);
  bool findAreas(const MachineFunction &MF, const FrameConvention &ABI);
  void placeAreas();
  StackAddress getAddress(const MachineFunction &MF, MachineOperand Op) const;
  void lower(MachineFunction &MF, const TargetInstrInfo &TII, MachineInstr MI);
  void lowerBlock(MachineFunction &MF, const TargetInstrInfo &TII,
                  llvm::ArrayRef<MachineInstr> Block);
  void lowerStatement(MachineFunction &MF, const TargetInstrInfo &TII,
                      MachineInstr MI);
  void lowerWithSources(MachineFunction &MF, const TargetInstrInfo &TII,
                        llvm::ArrayRef<MachineInstr> Block);

  ShrinkWrapper &Wrapper;
  FrameLayout Layout;
  /// That of the entry and the early exits, if the prologue comes after them.
  FrameLayout NoFrame;
  uint32_t CurrentBlock = 0;
  PhysReg StackPointer = 0;
  /// By frame object. Objects that share storage use the area of the first.
  std::vector<Area> Areas;
  std::vector<uint32_t> AreaOf, Order;
};

} // namespace dagsel
