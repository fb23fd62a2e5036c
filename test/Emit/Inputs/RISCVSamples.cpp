#include "Samples.h"

#include "RISCV/RISCV.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Regex.h"

namespace dagsel {

using namespace RISCV;
using Op = MachineOperand;

namespace {

/// Both ends of the range, and each single bit that it has room for.
std::vector<int32_t> getValues(ImmediateRange Range) {
  std::vector<int32_t> Values{static_cast<int32_t>(Range.Min),
                              static_cast<int32_t>(Range.Max)};
  for (int32_t Bit = 1; Bit != 1 << 20; Bit *= 2)
    if (Range.contains(Bit))
      Values.push_back(Bit);
  return Values;
}

ImmediateRange getRange(const InstrDesc &Desc, unsigned Slot) {
  return Machine.Ranges[Desc.OperandList[Slot].Range];
}

class RISCVSamples final : public SampleSource {
public:
  explicit RISCVSamples(bool Is64Bit) : Is64Bit(Is64Bit) {}

private:
  bool Is64Bit;
  llvm::Regex OfOtherWidth{
      Is64Bit ? "_RV32$|^C_F[LS]W"
              : "^(C_)?(LD|SD|LWU)|^(C_)?[A-Z]{3,4}I?W$|_UW$|^ZEXT_H$|^REV8$|"
                "^(AMO.*|CMPXCHG|FMV_X|FZERO)_D$|^FMV_D_X$|^FCVT_(._)?L|"
                "^LA_(GOT|TLS_IE)$"};

  bool needsContext(uint16_t Opcode) const override {
    return OfOtherWidth.match(Machine.Instrs[Opcode].Name);
  }
  const MachineTables &getTables() const override { return Machine; }
  uint16_t getFiller() const override { return C_RET; }
  std::vector<unsigned> getBranchReaches() const override {
    return {127, 1023, 2047};
  }
  bool spellsRelaxedForms() const override { return true; }

  SampleList getSamples(MachineFunction &, uint16_t Opcode, unsigned Slot,
                        SampleSymbols Symbols) const override {
    const InstrDesc &Desc = Machine.Instrs[Opcode];
    const OperandDesc &Operand = Desc.OperandList[Slot];
    SampleList List;
    if (Operand.Flags & OperandDesc::InAddress) {
      for (int32_t Offset : getValues(getRange(Desc, Slot + 1)))
        for (PhysReg Base : {S1, A5})
          List.push_back(
              {Op::physical(Operand.FixedReg ? Operand.FixedReg : Base),
               Op::imm(Offset)});
    } else if (Slot + 1 != Desc.NumOperands) {
      if (llvm::is_contained({LA_TLS_IE, LA_TLS_IE_RV32, LA_TLS_GD, LA_TLS_LE},
                             Opcode))
        return {{Op::symbol(Symbols.ThreadLocal), Op::imm(0)}};
      List.push_back({Op::symbol(Symbols.Ordinary), Op::imm(0)});
      if (!Desc.isCall() &&
          !llvm::is_contained({LA_GOT, LA_GOT_RV32, CALL_SAVE, TAIL_RESTORE},
                              Opcode))
        List.push_back({Op::symbol(Symbols.Ordinary), Op::imm(-2056)});
    } else if (Slot >= 3 && getRange(Desc, Slot).Max == COND_GEU) {
      for (int32_t CC :
           {COND_EQ, COND_NE, COND_LT, COND_GE, COND_LTU, COND_GEU})
        List.push_back({Op::imm(CC)});
    } else {
      ImmediateRange Range = getRange(Desc, Slot);
      // The count of a shift.
      if (!Is64Bit && Range.Max == 63)
        Range.Max = 31;
      for (int32_t Value : getValues(Range))
        List.push_back({Op::imm(Value)});
    }
    return List;
  }
};

} // namespace

const SampleSource &getRISCVSamples(bool Is64Bit) {
  static const RISCVSamples RV32(false), RV64(true);
  return Is64Bit ? RV64 : RV32;
}

} // namespace dagsel
