#include "Samples.h"

#include "AArch64/AArch64.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace dagsel {

using namespace AArch64;
using llvm::StringRef;
using Op = MachineOperand;

namespace {

std::vector<int64_t> getRange(int64_t First, int64_t Last, int64_t Step = 1) {
  std::vector<int64_t> Values;
  for (int64_t Value = First; Value <= Last; Value += Step)
    Values.push_back(Value);
  return Values;
}

bool startsWithAny(StringRef Name, llvm::ArrayRef<StringRef> Starts) {
  return llvm::any_of(Starts, [&](StringRef S) { return Name.starts_with(S); });
}

/// The bytes that a load or a store moves for each register.
int64_t getAccessSize(StringRef Name) {
  StringRef Kind = Name.drop_front(3).split('_').first;
  switch (Kind.size() == 1 ? Kind[0] : Kind[1]) {
  case 'B':
    return 1;
  case 'H':
    return 2;
  case 'W':
  case 'S':
    return 4;
  default:
    return Kind == "Q" ? 16 : 8;
  }
}

/// Short and long runs of ones, rotated, for every size of element.
std::vector<int64_t> getLogicalImmediates(unsigned Bits) {
  std::vector<int64_t> Values;
  for (unsigned Size = 2; Size <= Bits; Size *= 2)
    for (unsigned Ones = 1; Ones < Size; Ones += Size / 8 + 1) {
      uint64_t Value = 0;
      for (unsigned At = 0; At != 64; At += Size)
        Value |= ((uint64_t{1} << Ones) - 1) << At;
      for (unsigned By : {0U, 1U, Size - Ones, Size - 1})
        Values.push_back(static_cast<int64_t>(std::rotr(Value, int(By))));
    }
  return Values;
}

/// For an operand that is one number. `Bits` is the width of the first
/// register.
std::vector<int64_t> getNumbers(StringRef Name, bool IsLast, unsigned Bits) {
  StringRef Arrangement = Name.rsplit('_').second;
  if (unsigned Lanes = 0; !Arrangement.consumeInteger(10, Lanes))
    return getRange(0, Lanes - 1);
  if (Name.starts_with("ATOMIC"))
    return getRange(0, 3);
  if (Name.starts_with("CBZ") || (Name.starts_with("TBZ") && IsLast))
    return {COND_EQ, COND_NE};
  if (startsWithAny(Name, {"CS", "FCSEL", "BCC", "CCMP", "FCCMP"}))
    return getRange(COND_EQ, COND_LE);
  if (startsWithAny(Name, {"TBZ", "LSR", "ASR", "EXTR"}))
    return getRange(0, Bits - 1);
  if (startsWithAny(Name, {"ADD", "CMP"}))
    return {0, 1, -1, 4095, -4095, 0x1000, -0xfff000};
  if (startsWithAny(Name, {"AND", "ORR", "EOR", "TST"}))
    return getLogicalImmediates(Bits);
  if (Name.starts_with("FMOV"))
    return getRange(0, 255);
  if (Name == "MOVI")
    return {0x012,  0x280,  0x4ff,  0x601,  0x855,  0xaaa,  0xe9c,  0xf70,
            0x1012, 0x1280, 0x14ff, 0x1601, 0x1855, 0x1aaa, 0x1e9c, 0x1f8f};
  if (Name.starts_with("MOV"))
    return IsLast ? getRange(0, Bits - 16, 16)
                  : std::vector<int64_t>{0, 0x1234, 0xffff};
  return getRange(0, 15);
}

class AArch64Samples final : public SampleSource {
  const MachineTables &getTables() const override { return Machine; }
  uint16_t getFiller() const override { return RET; }
  std::vector<unsigned> getBranchReaches() const override { return {8191}; }

  SampleList getSamples(MachineFunction &MF, uint16_t Opcode, unsigned Slot,
                        SampleSymbols Symbols) const override {
    const InstrDesc &Desc = Machine.Instrs[Opcode];
    StringRef Name = Desc.Name;
    if (Name.contains("TPREL") || Opcode == TLSDESC_CALL)
      return {{Op::symbol(Symbols.ThreadLocal), Op::imm(0)}};
    if (Desc.isCall() || Opcode == GOT_ENTRY)
      return {{Op::symbol(Symbols.Ordinary), Op::imm(0)}};
    if (startsWithAny(Name, {"ADRP", "ADDRESS", "FAR_ADDRESS", "POOL"}) ||
        Name.ends_with("_low"))
      return {{Op::symbol(Symbols.Ordinary), Op::imm(-4112)}};

    SampleList List;
    if (Desc.OperandList[Slot].Flags & OperandDesc::InAddress) {
      int64_t Size = getAccessSize(Name);
      if (Name.ends_with("_index")) {
        for (int32_t Kind : {2, 3, 6})
          for (int32_t Shift :
               {0, Size == 1 ? 0 : 8 + std::countr_zero(uint64_t(Size))})
            List.push_back({Op::physical(X5), Op::physical(X26),
                            Op::imm(16 * Kind + Shift)});
        return List;
      }
      for (int64_t Offset :
           Name[2] == 'P'
               ? std::vector<int64_t>{-64 * Size, 0, Size, 63 * Size}
               : std::vector<int64_t>{-256, 0, 1, 255, Size, 4095 * Size})
        for (PhysReg Base : {SP, X10})
          List.push_back({Op::physical(Base), MF.makeImm(Offset)});
      return List;
    }
    if (ImmediateRange Range = Machine.Ranges[Desc.OperandList[Slot].Range];
        Name.ends_with("_pre") || Name.ends_with("_post") ||
        Name.ends_with("lane") || Name.starts_with("EXT_") ||
        (Name.contains('_') && Name.ends_with("i")) || Name.contains("SHR")) {
      for (int64_t Number :
           {Range.Min,
            (Range.Min + 2 * Range.Max) / 3 & ~int64_t{Range.ZeroBits},
            Range.Max})
        List.push_back({MF.makeImm(Number)});
      return List;
    }
    unsigned First = Desc.isBranch() ? 1 : 0;
    unsigned Bits = Desc.OperandList[First].RegClass == GPR64RegClass ? 64 : 32;
    if (Name.contains("BF") || Name.starts_with("LSL")) {

      for (int32_t Position : {1, 7, int(Bits) - 1})
        List.push_back(
            {Op::imm(Position), Op::imm(Name.starts_with("LSL")
                                            ? int(Bits) - Position
                                            : (int(Bits) - Position + 1) / 2)});
      return List;
    }
    std::vector<int64_t> Numbers =
        Name.ends_with("rx") ? std::vector<int64_t>{0, 9, 18, 35, 44, 48}
        : Name.ends_with("rs") || Name.ends_with("not")
            ? std::vector<int64_t>{0,
                                   1,
                                   Bits - 1,
                                   64 + 5,
                                   128 + Bits - 1,
                                   startsWithAny(Name, {"ADD", "SUB", "CMP"})
                                       ? 2
                                       : 192 + 9}
            : getNumbers(Name, Slot + 1 == Desc.NumOperands, Bits);
    for (int64_t Number : Numbers)
      List.push_back({MF.makeImm(Number)});
    return List;
  }
};

} // namespace

const SampleSource &getAArch64Samples() {
  static const AArch64Samples Samples;
  return Samples;
}

} // namespace dagsel
