// Turns terms about values into terms about registers and memory.
#pragma once

#include "Machine/Debug/Holdings.h"
#include "Machine/FrameLowering.h"

namespace dagsel {

class TermResolver {
public:
  /// By leaf: a place of Holdings, `AtEntry`, or zero if it is nowhere.
  using Sites = std::array<uint32_t, 4>;
  static constexpr uint32_t AtEntry = UINT32_MAX;

  /// `EntryRegisters` has, by value, the register that it came in, or zero.
  TermResolver(const MachineFunction &MF, const FrameLowering &Frames,
               const Holdings &Held, llvm::ArrayRef<PhysReg> EntryRegisters,
               debug::Code &Out);

  /// Keeps the sites that still hold. Returns whether any has changed.
  bool update(llvm::ArrayRef<debug::Term> Terms, Sites &Known) const;
  /// Appends what computes a value, or fails.
  bool addComputation(llvm::ArrayRef<debug::Term> Terms, const uint32_t *Site);
  /// Appends the location of `NumBits` bits from `FirstBit` on, or of what is
  /// known of them. If that is in pieces, they have those bits together.
  void addLocation(const debug::Binding &Bound, const Sites &Known,
                   uint32_t FirstBit, uint32_t NumBits);

private:
  bool addFrameAddress(uint32_t Object, int64_t Offset);
  bool addRegister(unsigned Op, PhysReg Reg);
  /// Of that many low bits of the register that is spilled there.
  bool addSlotAddress(uint32_t Where, uint32_t LowBits);
  bool addValue(const debug::Term &Leaf, uint32_t Where);
  bool addPiece(llvm::ArrayRef<debug::Term> Terms, const uint32_t *Site,
                uint32_t Bits);

  const MachineFunction &MF;
  const FrameLowering &Frames;
  const Holdings &Held;
  llvm::ArrayRef<PhysReg> EntryRegisters;
  debug::TermBuilder Out;
  /// The registers whose distance from the frame's base is known.
  llvm::SmallVector<StackAddress, 3> Bases;
};

} // namespace dagsel
