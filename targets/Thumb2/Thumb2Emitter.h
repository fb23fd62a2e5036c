// Spells Thumb-2 instructions as bytes and as text.
#pragma once

#include "Thumb2.h"
#include "dagsel/Emit/TargetEmitter.h"

#include <string>

namespace dagsel {

class Thumb2Emitter final : public TargetEmitter {
public:
  // Thumb2ObjectFormat.cpp
  Thumb2Emitter(const LoadStoreTables &, FeatureMask Features);
  Thumb2Emitter(const Thumb2Emitter &) = delete;
  Thumb2Emitter &operator=(const Thumb2Emitter &) = delete;
  const ObjectFormat &getFormat() const override { return Format; }

  // Thumb2Encoder.cpp
  void encode(const MachineFunction &MF, const MachineInstr &MI,
              CodeCursor &Out) const override;
  bool isBranchInRange(uint16_t Opcode, int64_t Distance) const override;
  void writeNops(llvm::MutableArrayRef<uint8_t> Bytes) const override;

  // Thumb2AsmPrinter.cpp
  void print(const MachineFunction &MF, const MachineInstr &MI, AsmNames &Names,
             llvm::raw_ostream &OS) const override;

  // Thumb2InlineAsm.cpp
  bool printAsmOperand(const MachineFunction &MF,
                       const AsmMention &Mention) const override;
  void printAsmText(llvm::StringRef Text, bool InSecondSyntax,
                    llvm::raw_ostream &OS) const override;

private:
  llvm::ArrayRef<ImmediateRange> ReachOf;
  /// `Format` refers to these.
  std::string Attributes, Preamble, FeatureList;
  ObjectFormat Format;
};

namespace Thumb2 {
/// In Thumb2Encoder.cpp.
bool writeAddend(FixupKind Kind, int64_t Addend, uint8_t *Field);
/// In Thumb2Unwind.cpp.
void encodeUnwindSteps(const MachineFunction &MF,
                       llvm::SmallVectorImpl<uint8_t> &Steps);
} // namespace Thumb2
} // namespace dagsel
