#include "Samples.h"

#include "Thumb2/Thumb2InstrInfo.h"

#include "llvm/ADT/StringRef.h"

namespace dagsel {

using namespace Thumb2;
using Op = MachineOperand;

namespace {

SampleList listImmediates(llvm::ArrayRef<int64_t> Values) {
  SampleList List;
  for (int64_t Value : Values)
    List.push_back({immediate(Value)});
  return List;
}

/// Both ends, and each bit alone.
SampleList listRange(const ImmediateRange &Range, bool IsRegisterList) {
  std::vector<int64_t> Values{Range.Max, Range.Min};
  for (int64_t Bit = 1; Bit <= Range.Max; Bit *= 2)
    Values.insert(Values.end(), {Bit, -Bit});
  if (IsRegisterList)
    for (int64_t &Value : Values)
      Value = (Value & Range.Max) | 0x11 | (Range.Max & 0x8000);
  std::erase_if(Values, [&](int64_t Value) { return !Range.contains(Value); });
  return listImmediates(Values);
}

class Thumb2Samples final : public SampleSource {
  const MachineTables &getTables() const override { return Machine; }
  uint16_t getFiller() const override { return NOP; }
  std::vector<unsigned> getBranchReaches() const override {
    return {3, 64, 128, 1024};
  }
  bool needsContext(uint16_t Opcode) const override {
    return Opcode == ENTRY1 || Opcode == ENTRY2;
  }

  void complete(MachineFunction &MF) const override {
    if (MF.Instrs.back().Opcode != IT)
      return;
    uint32_t CC = MF.Operands.end()[-2].Value, Mask = MF.Operands.back().Value;
    for (; (Mask & 15) != 0; CC = (CC & ~1U) | (Mask >> 3 & 1), Mask <<= 1)
      emit(MF, tMOVi, {defOf(R0), immediate(1)}, static_cast<CondCode>(CC));
  }

  SampleList getSamples(MachineFunction &, uint16_t Opcode, unsigned Slot,
                        SampleSymbols Symbols) const override {
    const InstrDesc &Desc = Machine.Instrs[Opcode];
    const OperandDesc &Operand = Desc.OperandList[Slot];
    if (Operand.isPredicate())
      return listImmediates(COND_AL);
    if (Operand.isOptionalDef())
      return Desc.Size == 2 ? SampleList{{defOf(CPSR)}}
                            : SampleList{{defOf(CPSR)}, {Op()}};
    if (Operand.Role == OperandDesc::Register) {
      SampleList List;
      for (PhysReg Reg : Machine.RegClasses[Operand.RegClass].Order)
        List.push_back({useOf(Operand.FixedReg != 0 ? Operand.FixedReg : Reg)});
      bool IsBase =
          Slot == 0 || Desc.OperandList[Slot - 1].Flags != Operand.Flags;
      if (Desc.Size == 4 && IsBase)
        List.push_back({useOf(SP)});
      return List;
    }
    llvm::StringRef Name = Desc.Name;
    if (Operand.Range != 0)
      return listRange(Machine.Ranges[Operand.Range],
                       Name[0] != 'V' &&
                           (Name.contains("PUSH") || Name.contains("POP")));
    if (Desc.isCall())
      return {{Op::symbol(Symbols.Ordinary)}};
    if (Opcode == WORDabs)
      return {{Op::symbol(Symbols.Ordinary), immediate(-8)},
              {Op::symbol(Symbols.ThreadLocal, MO_TPOFF), immediate(0)}};
    if (Opcode == MOVWsym || Opcode == MOVTsym)
      return {{Op::symbol(Symbols.Ordinary), immediate(0)},
              {Op::symbol(Symbols.Ordinary), immediate(INT16_MIN)},
              {Op::symbol(Symbols.Ordinary), immediate(INT16_MAX)}};
    if (Opcode == WORDrel)
      return {{Op::symbol(Symbols.Ordinary, MO_PCREL), immediate(12)},
              {Op::symbol(Symbols.Ordinary, MO_GOT), immediate(0)},
              {Op::symbol(Symbols.ThreadLocal, MO_GOTTPOFF), immediate(0)},
              {Op::symbol(Symbols.ThreadLocal, MO_TLSGD), immediate(0)}};
    if (Name.contains("BF"))
      return {{immediate(0), immediate(32)},
              {immediate(31), immediate(1)},
              {immediate(5), immediate(18)}};
    return listImmediates({0, 255, 0x100, 0x3FC, 0x00AB00AB, 0xAB00AB00,
                           0xABABABAB, 0x00012C00, 0x80000000, 0xFF000000});
  }
};

} // namespace

const SampleSource &getThumb2Samples() {
  static const Thumb2Samples Samples;
  return Samples;
}

} // namespace dagsel
