// Spells x86-64 instructions as bytes and as text.
#pragma once

#include "X86.h"
#include "dagsel/Emit/TargetEmitter.h"

namespace dagsel {

class X86Emitter final : public TargetEmitter {
public:
  // X86Encoder.cpp
  const ObjectFormat &getFormat() const override;
  void encode(const MachineFunction &MF, const MachineInstr &MI,
              CodeCursor &Out) const override;
  bool isBranchInRange(uint16_t Opcode, int64_t Distance) const override;
  void writeNops(llvm::MutableArrayRef<uint8_t> Bytes) const override;
  const TargetLoader *getLoader() const override;

  // X86AsmPrinter.cpp
  void print(const MachineFunction &MF, const MachineInstr &MI, AsmNames &Names,
             llvm::raw_ostream &OS) const override;
  bool printAsmOperand(const MachineFunction &MF,
                       const AsmMention &Mention) const override;
  void printAsmText(llvm::StringRef Text, bool InSecondSyntax,
                    llvm::raw_ostream &OS) const override;
};

namespace X86 {

/// An address as the hardware sees it, so that text and bytes agree.
struct Address {
  /// `Parts` points at its three operands.
  [[gnu::always_inline]] explicit Address(const MachineOperand *Parts)
      : Displacement(Parts[AddrDisplacement].getImm()),
        Log2Scale(Parts[AddrIndex].TargetFlags),
        Seg(static_cast<Segment>(Parts[AddrDisplacement].TargetFlags)) {
    Index = Parts[AddrIndex].getPhysReg() * Parts[AddrIndex].isPhysical();
    if (Parts[AddrBase].isPhysical()) {
      Base = Parts[AddrBase].getPhysReg();
      return;
    }
    if (Parts[AddrBase].Role != MachineOperand::None)
      Symbol = &Parts[AddrBase];
    // An index with no base would need a displacement of four bytes.
    if (Log2Scale == 0)
      std::swap(Base, Index);
  }

  bool isRIPRelative() const {
    return Symbol != nullptr && Base == NoRegister && Index == NoRegister &&
           Symbol->TargetFlags != MO_TPOFF &&
           Symbol->TargetFlags != MO_ABSOLUTE;
  }

  const MachineOperand *Symbol = nullptr;
  int32_t Displacement;
  PhysReg Base = NoRegister, Index = NoRegister;
  uint8_t Log2Scale;
  Segment Seg;
};

} // namespace X86
} // namespace dagsel
