#include "Catch.h"
#include "dagsel/Machine/InstrDesc.h"
#include "dagsel/SelectionDAG/Opcodes.h"

#include <array>

#include "DescribedEnums.inc"
#include "DescribedTables.inc"

using namespace dagsel;
using namespace dagsel::Described;

static const InstrDesc &get(uint16_t Opcode) { return Machine.Instrs[Opcode]; }

TEST_CASE("each flag reaches its query, and no other") {
  struct Row {
    uint16_t Opcode;
    bool (InstrDesc::*Query)() const;
  };
  const Row Rows[] = {
#define DAGSEL_INSTR_FLAG(Enumerator, Field) {Field, &InstrDesc::Field},
#define DAGSEL_REFUSED_INSTR_FLAG(Enumerator, Field, Instead)
#include "dagsel/Machine/InstrFlags.def"
  };
  for (const Row &Flagged : Rows) {
    CAPTURE(get(Flagged.Opcode).Name);
    for (const Row &Asked : Rows)
      CHECK((get(Flagged.Opcode).*Asked.Query)() == (&Asked == &Flagged));
  }
}

TEST_CASE("a direct branch is conditional unless it is a barrier") {
  for (uint16_t Opcode : {isBranch, Jump, Computed, isBarrier}) {
    CHECK(get(Opcode).isConditionalBranch() == (Opcode == isBranch));
    CHECK(get(Opcode).isUnconditionalBranch() == (Opcode == Jump));
  }
}

TEST_CASE("a descriptor lists its operands, size and scheduling class") {
  const InstrDesc &Desc = get(Busy);
  CHECK(Desc.NumOperands == 6);
  CHECK(Desc.NumDefs == 2);
  CHECK(Desc.Size == 4);
  CHECK(Desc.SchedClass == 1);
  CHECK(get(Jump).SchedClass == 0);
  for (int No = 0; No != Desc.NumOperands; ++No) {
    const OperandDesc &Op = Desc.operands()[No];
    CAPTURE(No);
    CHECK(Op.isEarlyClobber() == (No == 1));
    CHECK(Op.isTied() == (No == 2));
    CHECK(Op.isPredicate() == (No == 4));
    CHECK(Op.isOptionalDef() == (No == 5));
  }
  CHECK(Desc.operands()[2].TiedTo == 0);
  CHECK(Desc.operands()[3].Role == OperandDesc::Immediate);
  CHECK(Desc.findFirstPredOperandIdx() == 4);
  CHECK(get(Load).findFirstPredOperandIdx() == -1);
}

TEST_CASE("a predicate operand implies isPredicable, unless isUnpredicable") {
  CHECK(get(Busy).isPredicable());
  CHECK(!get(Unpredicable).isPredicable());
}

TEST_CASE("implicit uses and defs know sub-registers") {
  for (PhysReg Reg : {R0, S0, S1, S2, S3, D0, D1, FLAGS}) {
    const RegisterDesc &Desc = Machine.Registers[Reg];
    CAPTURE(Desc.Name);
    CHECK(get(Busy).hasImplicitUseOf(Desc) == (Reg == S1 || Reg == D0));
    CHECK(get(Busy).hasImplicitDefOf(Desc) ==
          (Reg == S2 || Reg == S3 || Reg == D1 || Reg == FLAGS));
  }
}

TEST_CASE("effects are inferred from the pattern") {
  for (uint16_t Opcode : {Load, Store, Trap}) {
    CHECK(get(Opcode).mayLoad() == (Opcode == Load));
    CHECK(get(Opcode).mayStore() == (Opcode == Store));
    CHECK(get(Opcode).hasSideEffects() == (Opcode == Trap));
  }
}
