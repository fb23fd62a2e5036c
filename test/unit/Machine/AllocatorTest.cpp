#include "Machine/Checker.h"
#include "ToyBuilder.h"

#include <random>

using namespace dagsel;
using namespace dagsel::toy;

namespace {

/// The instructions other than branches that run if `Seed` takes the decisions.
std::vector<uint32_t> trace(const MachineFunction &MF, uint32_t Seed,
                            bool IsLaidOut) {
  constexpr size_t MaxSteps = 1000;
  std::mt19937 Random(Seed);
  std::vector<uint32_t> Steps;
  size_t Idle = 0;
  for (uint32_t Id = 0; Steps.size() < MaxSteps && Idle++ != MaxSteps;) {
    const MachineBlock &Block = MF.Blocks.at(Id);
    llvm::ArrayRef<MachineEdge> Edges = MF.edges(Block);
    Id = IsLaidOut || Edges.empty() ? Id + 1 : Edges.back().Target;
    for (const MachineInstr &MI : MF.instrs(Block)) {
      llvm::ArrayRef<MachineOperand> Ops = MF.operands(MI);
      if (MI.Opcode != JUMP) {
        Steps.push_back(MI.Opcode);
        if (MI.Opcode != BRANCH)
          for (MachineOperand Op : Ops)
            Steps.push_back(Op.Value);
        Idle = 0;
      }
      if (MF.getDesc(MI).isReturn())
        return Steps;
      if (MI.Opcode == SWITCH)
        Id = Edges[Random() % Edges.size()].Target;
      if (MI.Opcode == JUMP ||
          (MI.Opcode == BRANCH && Random() % 2 == Ops[2].Value)) {
        Id = IsLaidOut ? Ops[0].Value : Edges[Ops[0].Value].Target;
        break;
      }
    }
  }
  return Steps;
}

} // namespace

TEST_CASE("random functions keep their values and their paths") {
  bool IsOptimized = GENERATE(false, true);
  MachinePasses Passes;
  for (uint32_t Seed = 0; Seed != 1500; ++Seed) {
    CAPTURE(IsOptimized, Seed);
    InstrInfo Target;
    Target.Reserved = Seed % 5 == 1 ? getUnits({R5}) : 0;
    Target.Compact = Seed % 3 == 1 ? ~getUnits({R4, R5}) : Target.Compact;
    MachineFunction MF = makeRandomFunction(Seed);
    MF.IsOptimized = IsOptimized;
    REQUIRE(toString(Passes.allocateRegisters(MF, Target, true)) == "");

    std::vector<uint32_t> Before = trace(MF, Seed, false);
    // Without a frame layout the verifier would object, so this is unchecked.
    MachineFunction Again = makeRandomFunction(Seed);
    Again.IsOptimized = IsOptimized;
    REQUIRE(toString(Passes.allocateRegisters(Again, Target)) == "");
    REQUIRE(toString(Passes.layOutBlocks(Again, Target)) == "");
    std::vector<uint32_t> After = trace(Again, Seed, true);
    Before.resize(std::min<size_t>(Before.size(), 900));
    After.resize(std::min<size_t>(After.size(), 900));
    REQUIRE(Before == After);
  }
}

TEST_CASE("the checker rejects a wrong allocation") {
  Builder B;
  VirtReg X = B.argument(R1);
  VirtReg Sum = B.compute(ADD_TIED, {use(X), use(X)});
  VirtReg Mixed = B.compute(EXCLUSIVE, {use(Sum), use(X)});
  B.add(RETURN, {use(Mixed, R0)});
  const MachineFunction Before = B.MF;
  B.allocate();

  auto Find = [&](uint16_t Opcode) -> MachineInstr & {
    return *std::ranges::find(B.MF.Instrs, Opcode, &MachineInstr::Opcode);
  };
  auto Operand = [&](uint16_t Opcode, unsigned No) -> uint32_t & {
    return B.MF.operands(Find(Opcode))[No].Value;
  };
  std::string Expected;
  SECTION("a stale operand") {
    Operand(EXCLUSIVE, 1) = R1;
    Expected = "does not hold its value";
  }
  SECTION("a broken tie") {
    Operand(ADD_TIED, 0) = R4;
    Expected = "tied operands differ";
  }
  SECTION("an early clobber of an input") {
    Operand(EXCLUSIVE, 0) = R1;
    Expected = "overlaps another operand";
  }
  SECTION("a register of another class") {
    Operand(EXCLUSIVE, 0) = S0;
    Expected = "not in its class";
  }
  SECTION("a register that the prologue does not save") {
    Operand(EXCLUSIVE, 0) = R5;
    Expected = "unsaved register";
  }
  SECTION("a lost instruction") {
    Find(EXCLUSIVE).Opcode = ADD;
    Expected = "EXCLUSIVE is missing";
  }
  std::string Message = toString(checkAllocation(Before, B.MF, B.Target, 0));
  CAPTURE(Message);
  CHECK(Message.find(Expected) != std::string::npos);
}

TEST_CASE("the checker rejects a wrong stack map") {
  Builder B;
  B.MF.IsOptimized = GENERATE(false, true);
  VirtReg X = B.argument(R1);
  std::array Kept{B.compute(TargetOpcode::KEEP, {use(X)}),
                  B.compute(TargetOpcode::KEEP, {use(X)})};
  B.add(CALL, {use(X)});
  B.MF.editFacts(B.MF.Instrs.back()).Site = 0;
  B.MF.Sites.push_back({.NumValues = 2, .IsCall = true});
  std::vector<MachineOperand> Moved;
  for (VirtReg Each : Kept) {
    B.MF.SiteValues.push_back({.Role = SiteValue::InSlot, .Kept = index(Each)});
    Moved.push_back(use(B.compute(TargetOpcode::KEEP, {use(Each)})));
  }
  B.add(RETURN, {use(B.compute(ADD, Moved), R0)});
  const MachineFunction Before = B.MF;
  B.allocate();

  std::vector<SiteValue> &Listed = B.MF.SiteValues;
  std::string Expected = "where its stack map does not say";
  SECTION("the slot of another value") {
    std::swap(Listed[0].Object, Listed[1].Object);
  }
  SECTION("a slot that nothing reads afterwards") {
    Listed[0].Object = B.MF.Frame.size();
    B.MF.Frame.push_back(B.MF.Frame.back());
  }
  SECTION("no slot") {
    Listed[0].Object = B.MF.Frame.size();
    Expected = "no spill slot";
  }
  std::string Message = toString(checkAllocation(Before, B.MF, B.Target, 0));
  CAPTURE(Message);
  CHECK(Message.find(Expected) != std::string::npos);
}

TEST_CASE("a loop keeps its values in place and makes its constant outside") {
  Builder B;
  VirtReg Start = B.argument(R0);
  B.edge(1, {Start});
  VirtReg Counter = B.startBlock(1)[0];
  VirtReg Step = B.compute(CONST_WORD, {MachineOperand::imm(7)});
  VirtReg Next = B.compute(ADD_TIED, {use(Counter), use(Step)});
  B.branchOn(Next);
  B.edge(1, {Next});
  B.edge(2);
  B.startBlock();
  B.add(RETURN, {use(Next, R0)});
  B.allocate();
  CHECK(B.MF.Blocks[1].NumInstrs == 2);
  CHECK(B.count(0, CONST_WORD) == 1);
}

TEST_CASE("values that a loop does not use are spilled around it") {
  Builder B;
  std::vector<VirtReg> Values{B.argument(R0)};
  while (Values.size() != 10)
    Values.push_back(B.compute(ADD, {use(Values[0]), use(Values.back())}));
  B.edge(1, {Values[0]});
  VirtReg Counter = B.startBlock(1)[0];
  VirtReg Next = B.compute(ADD, {use(Counter), use(Values[1])});
  Next = B.compute(ADD, {use(Next), use(Values[2])});
  B.branchOn(Next);
  B.edge(1, {Next});
  B.edge(2);
  B.startBlock();
  for (VirtReg Value : Values)
    Next = B.compute(ADD, {use(Next), use(Value)});
  B.add(RETURN, {use(Next, R0)});
  B.allocate();
  CHECK(!B.MF.Frame.empty());
  CHECK(B.count(1, TargetOpcode::COPY) == 0);
}

TEST_CASE("a compact register is worth saving before another is used") {
  for (bool IsLowPreferred : {false, true}) {
    Builder B;
    if (IsLowPreferred)
      B.Target.Compact = getUnits({R0, R1, R2, R3});
    std::vector<VirtReg> Values{B.argument(R0)};
    while (Values.size() != 4)
      Values.push_back(B.compute(ADD, {use(Values[0]), use(Values.back())}));
    VirtReg Sum = B.compute(ADD, {use(Values[0]), use(Values[1])});
    for (VirtReg Value : {Values[2], Values[3]})
      Sum = B.compute(ADD, {use(Sum), use(Value)});
    B.add(RETURN, {use(Sum, R0)});
    B.allocate();
    auto Uses = [&](PhysReg Reg) {
      return llvm::is_contained(B.MF.Operands, MachineOperand::physical(Reg));
    };
    CHECK(Uses(R3) == IsLowPreferred);
    CHECK(Uses(R4) != IsLowPreferred);
  }
}

TEST_CASE("a frame that needs a base pointer is refused if there is none") {
  Builder B;
  B.MF.NeedsFramePointer = true;
  B.MF.Frame.push_back({.Size = 64, .Log2Align = 6});
  B.add(RETURN, {use(B.argument(R0), R0)});
  CHECK(toString(MachinePasses().allocateRegisters(B.MF, B.Target)) ==
        "its frame needs a base pointer, and the target's calling convention "
        "names no BasePointer");
}

TEST_CASE("an instruction that needs too many registers is refused") {
  Builder B;
  B.Target.Reserved = getUnits({R2, R3, R4, R5});
  VirtReg X = B.argument(R0);
  VirtReg Y = B.compute(ADD, {use(X), use(X)});
  B.add(RETURN, {use(B.compute(EXCLUSIVE, {use(X), use(Y)}), R0)});
  CHECK(toString(MachinePasses().allocateRegisters(B.MF, B.Target)) ==
        "an instruction needs more registers than the target has");
}
