// Runs what dag-tblgen makes of Toy.td on graphs that are built unfolded.

#include "Catch.h"

#include "dagsel/ISel/InstructionSelector.h"
#include "dagsel/ISel/SelectionTrace.h"
#include "dagsel/ISel/TargetSelector.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"

#include <random>

#include "ToyEnums.inc"

namespace dagsel::Toy {
static bool selectAddress(const MatchContext &Context, SDValue V,
                          MachineOperand *Out) {
  PointerInfo Pointer = inferPointerInfo(Context.DAG, V);
  Out[0] = MatchContext::inRegister(Pointer.Base);
  Out[1] = MachineOperand::imm(Pointer.Offset);
  return true;
}
} // namespace dagsel::Toy

#include "ToyDescriptors.inc"
#include "ToyMatcher.inc"

using namespace dagsel;
using namespace dagsel::ISD;

namespace {

/// A function of three arguments, a, b and c.
struct ToyFunction {
  ToyFunction() {
    FunctionInfo Info;
    Info.Symbol = M.getOrDeclareFunction("f");
    DAG.reset(Info, {});
    DAG.setFolding(false);
    DAG.setBlockParams(BlockId::Entry, {MVT::i32, MVT::i32, MVT::i32});
    DAG.setEntryRegisters({Toy::R0, Toy::R1, Toy::R2});
    A = DAG.getParam(BlockId::Entry, 0);
    B = A.getValue(1);
    C = A.getValue(2);
  }

  SDValue op(NodeType Opc, SDValue X, SDValue Y) {
    return DAG.getNode(Opc, MVT::i32, X, Y);
  }
  SDValue op(NodeType Opc, SDValue X, int Y) {
    return op(Opc, X, DAG.getSignedConstant(Y, MVT::i32));
  }
  SDValue load(SDValue Address, unsigned Align = 4) {
    return DAG.getLoad(MVT::i32, Address, MemOperand::aligned(Align));
  }

  /// Returns the values, and gives the code before the return, or the error.
  std::string select(const std::vector<SDValue> &Results) {
    std::vector<PhysReg> Registers(Results.size(), Toy::R0);
    DAG.getLoweredNode(LOWERED_RET, Results, {}, {Registers, {}});
    if (llvm::Error E = Selector.select(DAG, Target, MF, &Trace))
      return toString(std::move(E));
    std::string Text;
    for (const MachineInstr &MI :
         llvm::ArrayRef(MF.Instrs).drop_front().drop_back()) {
      Text += std::string(Text.empty() ? "" : "; ") + MF.getDesc(MI).Name;
      for (MachineOperand Op : MF.operands(MI))
        Text += Op.IsDef ? "" : " " + spell(Op);
    }
    return Text;
  }

  /// An argument has its name, and any other register is "_".
  std::string spell(MachineOperand Op) const {
    if (!Op.isVirtual())
      return std::to_string(MF.getImm(Op));
    SDValue V = Trace.ValueOfRegister[Op.Value];
    return V == A ? "a" : V == B ? "b" : V == C ? "c" : "_";
  }

  /// Why the patterns before the chosen one failed.
  std::string explain(SDValue Root) const {
    std::string Text;
    for (const SelectedRoot &Each : Trace.Roots)
      for (const PatternAttempt &Attempt : Each.Attempts)
        if (Each.Root == Root && !Attempt.Failure.empty())
          Text += Attempt.Pattern.Name.str() + ": " + Attempt.Failure + "\n";
    return Text;
  }

  Module M;
  SelectionDAG DAG{M, {MVT::i32, false}};
  TargetSelector Target{&Toy::Matcher, &Toy::Machine};
  InstructionSelector Selector;
  MachineFunction MF;
  SelectionTrace Trace;
  SDValue A, B, C;
};

bool contains(const std::string &Text, const std::string &Part) {
  return Text.find(Part) != std::string::npos;
}

} // namespace

TEST_CASE_METHOD(ToyFunction, "an immediate predicate holds to its edges") {
  SDValue TooBig = op(ADD, A, 128);
  CHECK(select({op(ADD, TooBig, 127), op(ADD, B, -128)}) ==
        "LI 128; ADD a _; ADDI _ 127; ADDI b -128");
  CHECK(contains(explain(TooBig), "ADDI: 128 is not simm8"));
}

TEST_CASE_METHOD(ToyFunction, "an immediate predicate may be C++") {
  CHECK(select({op(SHL, A, 15), op(SHL, A, 16)}) ==
        "SHLI a 15; LI 16; SHL a _");
}

TEST_CASE_METHOD(ToyFunction, "transforms compute operands") {
  CHECK(select({op(SUB, A, 5), op(MUL, B, 64)}) == "ADDI a -5; SHLI b 6");
}

TEST_CASE_METHOD(ToyFunction, "a PatLeaf asks about any node") {
  SDValue Masked = op(AND, A, 127);
  CHECK(select({op(SRA, Masked, B), op(SRA, A, B)}) ==
        "ANDI a 127; SRL _ b; SRA a b");
}

TEST_CASE_METHOD(ToyFunction, "nested fragments match in each alternative") {
  CHECK(select({op(ADD, A, op(SHL, B, 1)), op(ADD, A, op(ADD, C, C)),
                op(ADD, op(SHL, A, 1), C)}) == "ADD2 a b; ADD2 a c; ADD2 c a");
}

TEST_CASE_METHOD(ToyFunction, "a name that stands twice is one value") {
  CHECK(select({op(ADD, A, op(ADD, B, C))}) == "ADD b c; ADD a _");
}

TEST_CASE_METHOD(ToyFunction, "a complex pattern yields several operands") {
  CHECK(select({load(op(ADD, A, 1000))}) == "LOAD a 1000");
}

TEST_CASE_METHOD(ToyFunction, "a load is folded only where that is right") {
  SECTION("on either side") {
    CHECK(select({op(ADD, load(A), B), op(ADD, B, load(C))}) ==
          "ADDM b a 0; ADDM b c 0");
  }
  SECTION("not if its node predicate fails") {
    SDValue Sum = op(ADD, B, load(A, 2));
    CHECK(select({Sum}) == "LOAD a 0; ADD b _");
    CHECK(contains(explain(Sum), "is not alignedLoad"));
  }
  SECTION("not past a store") {
    SDValue Old = load(A);
    DAG.getStore(C, A, MemOperand::aligned(4));
    SDValue Sum = op(ADD, B, Old);
    CHECK(select({Sum}) == "LOAD a 0; STORE c a 0; ADD b _");
    CHECK(contains(explain(Sum), "cannot move past"));
  }
  SECTION("not with another user") {
    SDValue Loaded = load(A), Sum = op(ADD, B, Loaded);
    CHECK(select({Sum, Loaded}) == "LOAD a 0; ADD b _");
    CHECK(contains(explain(Sum), "has 2 uses, not one"));
  }
  SECTION("not if it is volatile") {
    MemOperand Mem = MemOperand::aligned(4);
    Mem.IsVolatile = true;
    SDValue Sum = op(ADD, B, DAG.getLoad(MVT::i32, A, Mem));
    CHECK(select({Sum}) == "LOAD a 0; ADD b _");
    CHECK(contains(explain(Sum), "is volatile"));
  }
  SECTION("not from another block") {
    SDValue Loaded = load(A);
    BlockId Next = DAG.createBlock();
    DAG.createBr({Next});
    DAG.setInsertBlock(Next);
    SDValue Sum = op(ADD, B, Loaded);
    CHECK(select({Sum}) == "LOAD a 0; ADD b _");
    CHECK(contains(explain(Sum), "is in another block"));
  }
}

TEST_CASE_METHOD(ToyFunction, "features decide between patterns") {
  SDValue Product = op(MUL, A, B), Result = op(SUB, C, Product);
  SECTION("with none, the failure names the one that is missing") {
    std::string Message = select({Result});
    CHECK(contains(Message, "in function 'f': cannot select t4: i32 = mul"));
    CHECK(contains(Message, "MUL (Toy.td:"));
    CHECK(contains(Message, "needs -mattr=+mul"));
    CHECK(Selector.getUnmatchedNode() == Product);
  }
  SECTION("with one") {
    Target.Features = Toy::FeatureMultiplier;
    CHECK(select({Result}) == "MUL a b; SUB c _");
  }
  SECTION("with both") {
    Target.Features = Toy::FeatureMultiplier | Toy::FeatureFused;
    CHECK(select({Result}) == "MULSUB a b c");
    CHECK(Trace.Roots[Trace.RootOfInstr[1]].Covered ==
          std::vector{Result, Product});
  }
  SECTION("a pattern may exclude one") {
    Target.Features = Toy::FeatureFused;
    CHECK(contains(select({DAG.getNode(ABS, MVT::i32, A)}), "-mattr=-fused"));
  }
}

TEST_CASE_METHOD(ToyFunction, "a result may be several instructions") {
  CHECK(select({DAG.getNode(ABS, MVT::i32, A)}) == "LI 0; SUB _ a");
}

TEST_CASE_METHOD(ToyFunction, "an instruction may have several results") {
  ValuePair Both = DAG.getNode({UDIVREM, MVT::i32, {A, B}, 0, MVT::i32});
  CHECK(select({Both.Second, Both.First, op(UREM, A, C)}) ==
        "DIVREM a b; DIVREM a c");
  auto RegisterAt = [&](unsigned Instr, unsigned Operand) {
    return MF.operands(MF.Instrs[Instr])[Operand].Value;
  };
  CHECK(RegisterAt(3, 0) == RegisterAt(1, 1));
  CHECK(RegisterAt(3, 1) == RegisterAt(1, 0));
  CHECK(RegisterAt(3, 2) == RegisterAt(2, 1));
}

TEST_CASE_METHOD(ToyFunction, "cost decides between equal patterns") {
  CHECK(select({op(OR, A, B)}) == "ORSHORT a b");
  CHECK(MF.VirtRegClasses[MF.operands(MF.Instrs[1])[1].Value] ==
        Toy::LowRegClass);
}

TEST_CASE_METHOD(ToyFunction, "a reused register needs no instruction") {
  SDValue Frozen = DAG.getNode(FREEZE, MVT::i32, A);
  CHECK(select({op(SUB, Frozen, A)}) == "SUB a a");
}

TEST_CASE_METHOD(ToyFunction, "the fast tier selects one node at a time") {
  Selector.setFastTier(true);
  auto AllAreFast = [&] {
    return llvm::all_of(Trace.Roots,
                        std::mem_fn(&SelectedRoot::IsFromFastTable));
  };
  SECTION("by the kinds of its operands, with immediates checked") {
    CHECK(select({op(ADD, A, B), op(ADD, A, 127), op(ADD, A, 128)}) ==
          "ADD a b; ADDI a 127; LI 128; ADD a _");
    CHECK(AllAreFast());
  }
  SECTION("without folding a load") {
    CHECK(select({op(ADD, B, load(A))}) == "LOAD a 0; ADD b _");
    CHECK(AllAreFast());
  }
  SECTION("without an instruction that it should ignore") {
    CHECK(select({op(AND, A, 1)}) == "LI 1; AND a _");
  }
  SECTION("and leaves just the node that it lacks to the full matcher") {
    SDValue Slow = op(XOR, op(ADD, A, B), 1);
    CHECK(select({op(SUB, Slow, C)}) == "ADD a b; XORI _ 1; SUB _ c");
    for (const SelectedRoot &Each : Trace.Roots)
      CHECK(Each.IsFromFastTable == (Each.Root != Slow));
  }
}

TEST_CASE("effects are inferred from patterns") {
  llvm::ArrayRef<InstrDesc> Instrs = Toy::Machine.Instrs;
  CHECK(Instrs[Toy::ADDM].mayLoad());
  CHECK(!Instrs[Toy::ADDM].mayStore());
  CHECK(Instrs[Toy::STORE].mayStore());
  CHECK(Instrs[Toy::TRAP].hasSideEffects());
  CHECK(Instrs[Toy::ADD].Flags == 0);
}

TEST_CASE("predicates are shared, and dropped if always true") {
  // simm8 with slowImm, uimm4 with nibble, powerOf2, positive and alignedLoad;
  // not anyImm.
  CHECK(Toy::Matcher.Predicates.size() == 5);
}

TEST_CASE("patterns share their first steps") {
  // Of the patterns for sub, two want a constant and one a mul: two cases.
  const MatcherTable &Table = Toy::Matcher;
  unsigned Entry = Table.Entries[Table.Roots[SUB].Row + index(SimpleType::i32)];
  CHECK(Table.Steps[Entry].Op == MatchStep::SwitchOpcode);
  CHECK(Table.Steps[Entry].Arg == 2);
}

TEST_CASE("the factored table picks what trying each pattern in turn does") {
  for (unsigned Seed = 0; Seed != 200; ++Seed) {
    CAPTURE(Seed);
    std::mt19937 Random(Seed);
    ToyFunction F;
    F.Target.Features = Toy::FeatureMultiplier | Seed % 2 * Toy::FeatureFused;
    std::vector Values{F.A, F.B, F.C};
    for (unsigned I = 0; I != 20; ++I) {
      auto Recent = [&] { return Values[Values.size() - 1 - Random() % 3]; };
      NodeType Opc = std::array{ADD, ADD, SUB, MUL, SHL, SRA, OR}[Random() % 7];
      SDValue X = Recent();
      unsigned Shape = Random() % 5;
      Values.push_back(Shape == 0   ? F.load(X)
                       : Shape == 1 ? F.op(Opc, X, 1 << Random() % 9)
                                    : F.op(Opc, X, Recent()));
    }
    REQUIRE(!contains(F.select({Values.back()}), "cannot select"));
    for (size_t I = 1; I != F.MF.Instrs.size(); ++I)
      REQUIRE(llvm::is_contained(
          llvm::split(F.Trace.Roots[F.Trace.RootOfInstr[I]].getMatch()->Name,
                      ", "),
          F.MF.getDesc(F.MF.Instrs[I]).Name));
  }
}
