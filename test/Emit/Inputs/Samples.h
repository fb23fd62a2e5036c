// What write-instructions needs to know of a target's operands.
#pragma once

#include "dagsel/Machine/MachineFunction.h"

namespace dagsel {

/// One value of an operand, which may fill several slots.
using Sample = std::vector<MachineOperand>;
using SampleList = std::vector<Sample>;

struct SampleSymbols {
  SymbolId Ordinary, ThreadLocal;
};

class SampleSource {
public:
  virtual ~SampleSource() = default;
  virtual const MachineTables &getTables() const = 0;
  /// Values for the operand at `Slot`, which is not a plain register or block.
  virtual SampleList getSamples(MachineFunction &MF, uint16_t Opcode,
                                unsigned Slot, SampleSymbols Symbols) const = 0;
  /// An instruction of the smallest size that needs no operands.
  virtual uint16_t getFiller() const = 0;
  /// How many fillers bring a branch near the end of its reach.
  virtual std::vector<unsigned> getBranchReaches() const = 0;
  /// Whether it stands for bytes that make sense only in a whole program.
  virtual bool needsContext(uint16_t /*Opcode*/) const { return false; }
  /// Whether the assembler keeps a long branch where a short one would do.
  virtual bool spellsRelaxedForms() const { return false; }
  /// Appends whatever must follow the last instruction.
  virtual void complete(MachineFunction &) const {}
};

const SampleSource &getAArch64Samples();
const SampleSource &getRISCVSamples(bool Is64Bit);
const SampleSource &getThumb2Samples();
const SampleSource &getX86Samples();

} // namespace dagsel
