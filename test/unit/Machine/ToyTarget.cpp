#include "ToyTarget.h"

#include <deque>

namespace dagsel::toy {
namespace {

/// Where sets have several words, D0 lies across two of them.
constexpr RegUnitMask units(unsigned First, unsigned Count) {
  First += MaxRegUnits == 64 ? 0 : 57;
  return (makeUnit(First + Count) - 1) & ~(makeUnit(First) - 1);
}
constexpr RegisterDesc unitsFrom(const char *Name, int First, int Count = 1) {
  return {Name, units(First, Count), 0, 0};
}
constexpr RegisterDesc Registers[] = {
    {"noreg", 0, 0, 0},     unitsFrom("R0", 0),    unitsFrom("R1", 1),
    unitsFrom("R2", 2),     unitsFrom("R3", 3),    unitsFrom("R4", 4),
    unitsFrom("R5", 5),     unitsFrom("S0", 6),    unitsFrom("S1", 7),
    unitsFrom("S2", 8),     unitsFrom("S3", 9),    unitsFrom("S4", 10),
    unitsFrom("S5", 11),    unitsFrom("S6", 12),   unitsFrom("S7", 13),
    unitsFrom("D0", 6, 2),  unitsFrom("D1", 8, 2), unitsFrom("D2", 10, 2),
    unitsFrom("D3", 12, 2), unitsFrom("FLAGS", 14)};

constexpr PhysReg Integers[] = {R0, R1, R2, R4, R3, R5};
constexpr PhysReg Lows[] = {R0, R1, R2, R3};
constexpr PhysReg Singles[] = {S0, S1, S2, S3, S4, S5, S6, S7};
constexpr PhysReg Doubles[] = {D0, D1, D2, D3};
constexpr RegClassDesc Classes[] = {{"Word", Integers, units(0, 6), 4, 0},
                                    {"Long", Integers, units(0, 6), 8, 0},
                                    {"Single", Singles, units(6, 8), 4, 0},
                                    {"Double", Doubles, units(6, 8), 8, 0},
                                    {"Low", Lows, units(0, 4), 4, 0}};

constexpr OperandDesc in(RegClassId Class, PhysReg Fixed = 0) {
  return {OperandDesc::Register, 0, Class, Fixed, -1};
}
constexpr OperandDesc tied(RegClassId Class, int8_t Def = 0) {
  return {OperandDesc::Register, 0, Class, 0, Def};
}
constexpr OperandDesc Early{OperandDesc::Register, OperandDesc::EarlyClobber,
                            Word, 0, -1};
constexpr OperandDesc Number{OperandDesc::Immediate, 0, 0, 0, -1};
constexpr OperandDesc Nibble{OperandDesc::Immediate, 0, 0, 0, -1, 1};
constexpr ImmediateRange Ranges[] = {{INT64_MIN, INT64_MAX, 0}, {0, 15, 0}};
constexpr OperandDesc Label{OperandDesc::Target, 0, 0, 0, -1};

class Description {
public:
  Description();
  MachineTables Tables;

private:
  void add(const char *Name, uint8_t NumDefs, std::vector<OperandDesc> Operands,
           std::initializer_list<InstrFlag> Flags = {}) {
    InstrDesc &Desc = Instrs.emplace_back();
    Desc.Name = Name;
    Desc.NumDefs = NumDefs;
    Desc.NumOperands = Operands.size();
    Desc.OperandList = Lists.emplace_back(std::move(Operands)).data();
    for (InstrFlag Flag : Flags)
      Desc.Flags |= uint64_t{1} << index(Flag);
  }
  void allowMemory(uint16_t Opcode, uint8_t Operand, uint8_t Size) {
    Instrs[Opcode].MemoryForm = IN_MEMORY;
    Instrs[Opcode].MemoryOperand = Operand;
    Instrs[Opcode].MemorySize = Size;
  }

  std::vector<InstrDesc> Instrs;
  std::deque<std::vector<OperandDesc>> Lists;
};

Description::Description() {
  using enum InstrFlag;
  add("INVALID", 0, {});
  add("COPY", 1, {in(Word), in(Word)}, {MoveReg});
  add("IMPLICIT_DEF", 1, {in(Word)}, {ReMaterializable});
  add("ARGUMENTS", 0, {}, {Variadic, VariadicOpsAreDefs});
  add("BARRIER", 0, {});
  add("KEEP", 1, {in(Word), tied(Word)}, {HasSideEffects});
  add("PINNED_COPY", 0, {});
  add("UNWIND_EDGE", 0, {});
  add("INLINE_ASM", 0, {});
  add("ASM_GOTO", 0, {});
  add("ADD", 1, {in(Word), in(Word), in(Word)}, {Commutable});
  add("ADD_TIED", 1, {in(Word), tied(Word), in(Word)}, {Commutable});
  add("ADD_LONG", 1, {in(Long), tied(Long), in(Long)}, {Commutable});
  add("NEGATE", 1, {in(Word), tied(Word)});
  add("ADD_LOW", 1, {in(Low), in(Low), in(Low)});
  add("EXCLUSIVE", 1, {Early, in(Word), in(Word)});
  add("EXCLUSIVE_TIED", 1, {Early, tied(Word), in(Word)});
  add("DIVIDE", 2,
      {in(Word, R0), in(Word, R1), in(Word, R0), in(Word, R1), in(Word)});
  add("SHIFT", 1, {in(Long), tied(Long), in(Word, R2)});
  add("ACCUMULATE", 2,
      {in(Word), in(Word), in(Word), in(Word), tied(Word), tied(Word, 1)});
  add("STORE", 0, {in(Long), in(Word), in(Double)});
  add("ADD_SINGLE", 1, {in(Single), in(Single), in(Single)});
  add("ADD_DOUBLE", 1, {in(Double), in(Double), in(Double)});
  add("FUSED", 1, {in(Double), tied(Double), in(Double), in(Single)});
  add("WIDEN", 1, {in(Double), in(Single)});
  add("NARROW", 1, {in(Single), in(Double)});
  add("TO_SINGLE", 1, {in(Single), in(Word)});
  add("FROM_DOUBLE", 2, {in(Word), in(Word), in(Double)});
  for (RegClassId Class : {Word, Long, Single, Double})
    add("CONST", 1, {in(Class), Number}, {ReMaterializable});
  add("CALL", 0, {in(Word)}, {Call, Variadic});
  add("RETURN", 0, {}, {Return, Terminator, Barrier, Variadic});
  add("TAIL_CALL", 0, {in(Word)}, {Return, Terminator, Barrier, Variadic});
  add("BRANCH", 0, {Label, in(Low), Number}, {Branch, Terminator});
  add("SWITCH", 0, {in(Word)},
      {Branch, IndirectBranch, Terminator, Barrier, NotDuplicable});
  add("JUMP", 0, {Label}, {Branch, Terminator, Barrier});
  add("IN_MEMORY", 0, {});
  add("ASSEMBLY", 0, {}, {Variadic, HasSideEffects});
  add("COMPARE", 0, {in(Word), Nibble}, {Compare});
  add("COUNT", 1, {in(Word), in(Word)});
  add("READ_FLAGS", 1, {in(Word)});

  Instrs[CALL].ImplicitDefs = getUnits({R0, R1, R2, R4, D0, D1, D2});
  Instrs[COMPARE].ImplicitDefs = Instrs[COUNT].ImplicitDefs =
      Instrs[READ_FLAGS].ImplicitUses = getUnits({FLAGS});
  allowMemory(ADD_TIED, 2, 4);
  allowMemory(ADD_LONG, 2, 8);
  allowMemory(NEGATE, 1, 4);
  allowMemory(ADD_DOUBLE, 2, 8);
  allowMemory(SWITCH, 0, 4);
  Tables = {Registers, Classes, Instrs, Ranges};
}

} // namespace

RegUnitMask getUnits(std::initializer_list<PhysReg> Regs) {
  RegUnitMask Units = 0;
  for (PhysReg Reg : Regs)
    Units |= Registers[Reg].Units;
  return Units;
}

const MachineTables &getTables() {
  static const Description Toy;
  return Toy.Tables;
}

} // namespace dagsel::toy
