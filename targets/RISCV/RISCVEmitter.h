// Spells RISC-V instructions as bytes and as text.
#pragma once

#include "dagsel/LoadStore/Emitter.h"

namespace dagsel {

class RISCVEmitter final : public LoadStoreEmitter {
public:
  /// `ISA` is for the object's attributes. Without it, there are none.
  RISCVEmitter(const LoadStoreTables &Tables, FeatureMask Features,
               llvm::StringRef ISA);

  void writeNops(llvm::MutableArrayRef<uint8_t> Bytes) const override;
  void encode(const MachineFunction &MF, const MachineInstr &MI,
              CodeCursor &Out) const override;
  void print(const MachineFunction &MF, const MachineInstr &MI, AsmNames &Names,
             llvm::raw_ostream &OS) const override;
  bool printAsmOperand(const MachineFunction &MF,
                       const AsmMention &Mention) const override;

private:
  void setAttributes(llvm::StringRef ISA);

  /// `Format` refers to them.
  std::string Preamble, FeatureList, Attributes, AttributeLines;
};

} // namespace dagsel
