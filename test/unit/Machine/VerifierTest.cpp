// Faults are planted between the passes, and the verifier must name each.

#include "Machine/Verifier.h"
#include "ToyBuilder.h"

using namespace dagsel;
using namespace dagsel::toy;

namespace {

struct Sample : Builder {
  MachineVerifier Verifier;

  Sample() {
    VirtReg X = argument(R1);
    VirtReg Counted = compute(COUNT, {use(X)});
    add(COMPARE, {use(X), MachineOperand::imm(3)});
    VirtReg First = compute(READ_FLAGS, {});
    add(COMPARE, {use(X), MachineOperand::imm(3)});
    VirtReg Second = compute(READ_FLAGS, {});
    VirtReg Sum = compute(ADD_TIED, {use(First), use(Second)});
    branchOn(compute(ADD_LOW, {use(Sum), use(Counted)}));
    edge(1);
    edge(2);
    for (int Exit = 0; Exit != 2; ++Exit) {
      startBlock();
      add(RETURN, {});
    }
    MF.IsOptimized = false;
    MF.trackSources();
    REQUIRE(verify(MachineStage::Selection) == "");
  }

  std::string verify(MachineStage After) {
    return toString(Verifier.verify(MF, After));
  }
  bool complains(MachineStage After, llvm::StringRef Fault) {
    std::string Message = verify(After);
    UNSCOPED_INFO(Message);
    return llvm::StringRef(Message).contains(Fault);
  }
  MachineInstr &find(uint16_t Opcode) {
    return *std::ranges::find(MF.Instrs, Opcode, &MachineInstr::Opcode);
  }
  MachineOperand &operand(uint16_t Opcode, unsigned No) {
    return MF.operands(find(Opcode))[No];
  }
  /// Stands in for frame layout, which the toy target lacks.
  void lower() {
    allocate();
    for (MachineInstr &MI : MF.Instrs)
      if (MI.Opcode < TargetOpcode::FirstTargetOpcode)
        MI = MF.makeInstr(ASSEMBLY, {});
    REQUIRE(verify(MachineStage::FrameLayout) == "");
  }
};

} // namespace

TEST_CASE("the verifier finds faults in SSA form") {
  Sample S;
  const char *Fault = "";
  SECTION("class") {
    S.MF.VirtRegClasses[S.operand(COUNT, 0).Value] = Double;
    Fault = "COUNT has a value of the wrong class";
  }
  SECTION("two defs") {
    S.operand(ADD_TIED, 0) = S.operand(COUNT, 0);
    Fault = "is defined twice";
  }
  SECTION("early use") {
    S.operand(COUNT, 1).Value = S.operand(ADD_TIED, 0).Value;
    Fault = "is used before its def";
  }
  SECTION("count") {
    --S.find(ADD_LOW).NumOperands;
    Fault = "ADD_LOW has the wrong number of operands";
  }
  SECTION("immediate") {
    S.operand(COMPARE, 1) = MachineOperand::imm(16);
    Fault = "16 does not fit its field in COMPARE, which holds 0 to 15";
  }
  SECTION("successor") {
    S.operand(BRANCH, 0).Value = 2;
    Fault = "BRANCH names a successor that its block lacks";
  }
  SECTION("no terminator") {
    --S.MF.Blocks[0].NumInstrs;
    Fault = "in bb0: nothing chooses between its successors";
  }
  SECTION("early terminator") {
    S.find(BRANCH) = S.find(RETURN);
    ++S.MF.Blocks[0].NumInstrs;
    Fault = "RETURN follows a terminator";
  }
  SECTION("flags overwritten") {
    std::swap(S.find(COUNT), S.find(COMPARE));
    Fault = "READ_FLAGS needs the flags of COMPARE, but gets those of COUNT";
  }
  SECTION("flags unset") {
    std::swap(S.find(COUNT), S.find(READ_FLAGS));
    Fault = "READ_FLAGS reads flags that nothing has set";
  }
  CHECK(S.complains(MachineStage::Sinking, Fault));
}

TEST_CASE("the verifier finds faults in allocated code") {
  Sample S;
  S.lower();
  const char *Fault = "";
  SECTION("class") {
    S.operand(ADD_LOW, 1).Value = R4;
    Fault = "ADD_LOW has a register outside its class";
  }
  SECTION("tie") {
    S.operand(ADD_TIED, 1) = S.operand(ADD_TIED, 2);
    Fault = "ADD_TIED has tied operands that differ";
  }
  SECTION("virtual") {
    S.operand(COUNT, 1) = use(VirtReg{0});
    Fault = "COUNT has a virtual register";
  }
  SECTION("copy") {
    S.find(COUNT).Opcode = TargetOpcode::COPY;
    Fault = "COPY is not an instruction of the target";
  }
  SECTION("inserted code sets the flags") {
    S.find(COMPARE) = S.MF.makeInstr(COUNT, {MachineOperand::physical(R4, true),
                                             MachineOperand::physical(R4)});
    Fault = "READ_FLAGS needs the flags of COMPARE, but gets those of COUNT";
  }
  CHECK(S.complains(MachineStage::FrameLayout, Fault));
}

TEST_CASE("a repeated comparison may go") {
  Sample S;
  S.lower();
  *std::find_if(&S.find(READ_FLAGS), &S.find(BRANCH), [](MachineInstr MI) {
    return MI.Opcode == COMPARE;
  }) = S.MF.makeInstr(ASSEMBLY, {});
  CHECK(S.verify(MachineStage::FrameLayout) == "");
}
