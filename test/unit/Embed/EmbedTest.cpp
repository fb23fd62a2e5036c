#include "Modules.h"
#include "dagsel/Machine/MachineFunction.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

#include <fstream>
#include <random>
#include <thread>
#include <unistd.h>

using namespace dagsel::embed;
using namespace dagsel::test;

namespace {

/// A function whose blocks set variables and branch at random, until its fuel
/// runs out. Its loops need not be reducible.
class RandomProgram {
public:
  explicit RandomProgram(unsigned Seed) : Random(Seed), Runs(2 + pick(12)) {
    for (Run &Each : Runs) {
      Each.Updates.resize(pick(4));
      for (auto &Update : Each.Updates)
        Update = {pick(NumVariables), pick(NumVariables), pick(NumVariables)};
      Each.Tested = pick(NumVariables);
      Each.Next.resize(1 + pick(4));
      for (unsigned &Next : Each.Next)
        Next = pick(Runs.size());
    }
  }

  uint64_t interpret(uint64_t Input) const {
    std::array<uint64_t, NumVariables> Held{Input};
    for (unsigned At = 0, Left = Fuel;;) {
      for (auto [To, A, B] : Runs[At].Updates)
        Held[To] = Held[A] * 5 + (Held[B] ^ At);
      if (--Left == 0)
        break;
      At = Runs[At].Next[Held[Runs[At].Tested] % Runs[At].Next.size()];
    }
    uint64_t Sum = 0;
    for (uint64_t Each : std::span(Held).first(NumSummed))
      Sum = Sum * 31 + Each;
    return Sum;
  }

  JITModule compile(Builder &B) {
    auto Number = [&](int64_t N) { return B.getInteger(MVT::i64, N); };
    beginUnary(B);
    Variable Left = B.createVariable(MVT::i64);
    std::array<Variable, NumVariables> Held;
    std::ranges::generate(Held, [&] { return B.createVariable(MVT::i64); });
    std::vector<Block> Blocks(Runs.size());
    std::ranges::generate(Blocks, [&] { return B.createBlock(); });
    Block Done = B.createBlock();
    B.set(Held[0], B.getParam(0));
    B.set(Left, Number(Fuel));
    B.jump(Blocks[0]);

    // The exit comes first, and the other blocks in any order.
    B.setInsertBlock(Done);
    Value Sum = Number(0);
    for (Variable Each : std::span(Held).first(NumSummed))
      Sum =
          B.binary(ISD::ADD, B.binary(ISD::MUL, Sum, Number(31)), B.get(Each));
    B.ret({Sum});
    std::vector<unsigned> Order(Runs.size());
    std::iota(Order.begin(), Order.end(), 0);
    std::ranges::shuffle(Order, Random);
    for (unsigned At : Order) {
      const Run &Own = Runs[At];
      B.setInsertBlock(Blocks[At]);
      for (auto [To, X, Y] : Own.Updates)
        B.set(Held[To],
              B.binary(ISD::ADD, B.binary(ISD::MUL, B.get(Held[X]), Number(5)),
                       B.binary(ISD::XOR, B.get(Held[Y]), Number(At))));
      B.set(Left, B.binary(ISD::SUB, B.get(Left), Number(1)));
      Block Choice = B.createBlock();
      B.branch(B.compare(ISD::SETEQ, B.get(Left), Number(0)), Done, Choice);
      B.setInsertBlock(Choice);
      std::vector<Case> Cases;
      for (unsigned I = 1; I != Own.Next.size(); ++I)
        Cases.push_back({I, Blocks[Own.Next[I]]});
      B.switchOn(
          B.binary(ISD::UREM, B.get(Held[Own.Tested]), Number(Own.Next.size())),
          Cases, Blocks[Own.Next[0]]);
    }
    return endAndLoad(B);
  }

  bool runsRight(Builder &B) {
    JITModule Code = compile(B);
    return std::ranges::all_of(std::array{0, 1, 6, 1001}, [&](uint64_t Input) {
      return Code.lookup<uint64_t(uint64_t)>("f")(Input) == interpret(Input);
    });
  }

private:
  static constexpr unsigned NumVariables = 10, Fuel = 40;
  struct Run {
    std::vector<std::array<unsigned, 3>> Updates;
    std::vector<unsigned> Next;
    unsigned Tested = 0;
  };
  unsigned pick(size_t Limit) { return Random() % Limit; }

  std::mt19937 Random;
  std::vector<Run> Runs;
  /// The others are dead at the exit, so they may live in a part of the graph.
  unsigned NumSummed = 1 + pick(NumVariables);
};

/// The permissions of the page that holds `Address`, or nothing.
std::string getPermissions(const void *Address) {
  std::ifstream Maps("/proc/self/maps");
  auto Wanted = reinterpret_cast<uintptr_t>(Address);
  uintptr_t Start = 0, End = 0;
  for (std::string Mode, Rest;
       (Maps >> std::hex >> Start).ignore() >> End >> Mode;
       std::getline(Maps, Rest))
    if (Start <= Wanted && Wanted < End)
      return Mode;
  return "";
}

} // namespace

TEST_CASE("Variables keep their values along every path") {
  Builder B({.Optimize = GENERATE(true, false), .Verify = true});
  for (unsigned Seed = 0; Seed != 300; ++Seed) {
    CAPTURE(Seed);
    CHECK(RandomProgram(Seed).runsRight(B));
  }
}

TEST_CASE("Each loop of a deep nest keeps its own counter") {
  constexpr int Depth = 200, Stride = 50;
  Builder B({.Optimize = GENERATE(true, false)});
  auto Number = [&](int64_t N) { return B.getInteger(MVT::i64, N); };
  auto Increment = [&](Variable V) {
    B.set(V, B.binary(ISD::ADD, B.get(V), Number(1)));
  };
  beginUnary(B);
  Variable Total = B.createVariable(MVT::i64);
  std::vector<std::pair<Variable, Block>> Loops;
  for (int I = 0; I != Depth; ++I) {
    auto [Counter, Head] =
        Loops.emplace_back(B.createVariable(MVT::i64), B.createBlock());
    B.set(Counter, Number(0));
    B.jump(Head);
    B.setInsertBlock(Head);
  }
  Increment(Total);
  for (int I = Depth; I-- != 0;) {
    auto [Counter, Head] = Loops[I];
    Increment(Counter);
    Block Done = B.createBlock();
    Value Rounds = I % Stride == 0 ? B.getParam(0) : Number(1);
    B.branch(B.compare(ISD::SETLT, B.get(Counter), Rounds), Head, Done);
    B.setInsertBlock(Done);
  }
  B.ret({B.get(Total)});
  CHECK(endAndLoad(B).lookup<UnaryFunction>("f")(3) == 3 * 3 * 3 * 3);
}

TEST_CASE("A variable wider than a register goes round a loop") {
  Builder B({.Optimize = GENERATE(true, false), .Verify = true});
  auto Wide = [&](int64_t N) { return B.getInteger(MVT::i128, N); };
  beginUnary(B);
  Variable Power = B.createVariable(MVT::i128),
           Left = B.createVariable(MVT::i64);
  Block Test = B.createBlock(), Step = B.createBlock(), Done = B.createBlock();
  B.set(Power, Wide(1));
  B.set(Left, B.getParam(0));
  B.jump(Test);
  B.setInsertBlock(Test);
  Value One = B.getInteger(MVT::i64, 1);
  B.branch(B.compare(ISD::SETGE, B.get(Left), One), Step, Done);
  B.setInsertBlock(Step);
  B.set(Power, B.binary(ISD::MUL, B.get(Power), Wide(10)));
  B.set(Left, B.binary(ISD::SUB, B.get(Left), One));
  B.jump(Test);
  B.setInsertBlock(Done);
  B.ret({B.operation(ISD::TRUNCATE, MVT::i64,
                     {B.binary(ISD::SRL, B.get(Power), Wide(64))})});
  // 10^30 / 2^64
  CHECK(endAndLoad(B).lookup<UnaryFunction>("f")(30) == 54210108624);
}

TEST_CASE("Tail calls take no stack") {
  Builder B({.Optimize = GENERATE(true, false), .Verify = true});
  Global Self = B.declareFunction("f", Unary);
  B.beginFunction(Self);
  Value Count = B.getParam(0), Seven = B.getInteger(MVT::i64, 7);
  Block Again = B.createBlock(), Done = B.createBlock();
  B.branch(B.compare(ISD::SETGE, Count, Seven), Again, Done);
  B.setInsertBlock(Again);
  B.tailCall(B.getAddress(Self), Unary, {B.binary(ISD::SUB, Count, Seven)});
  B.setInsertBlock(Done);
  B.ret({Count});
  CHECK(endAndLoad(B).lookup<UnaryFunction>("f")(70'000'003) == 3);
}

TEST_CASE("Builders work on separate threads") {
  std::array<unsigned, 4> NumRight{};
  std::vector<std::jthread> Threads;
  for (unsigned Id = 0; Id != NumRight.size(); ++Id)
    Threads.emplace_back([&NumRight, Id] {
      Builder B;
      for (unsigned Round = 0; Round != 20; ++Round)
        NumRight[Id] += RandomProgram(1000 * Id + Round).runsRight(B);
    });
  Threads.clear();
  CHECK(NumRight == std::array{20U, 20U, 20U, 20U});
}

TEST_CASE("A mistake is named, and the next module is whole") {
  Builder B, Other;
  beginUnary(Other);
  Value X, Narrow, Stale;
  auto Refuses = [&](const std::string &Expected, auto Misuse) {
    Stale = X;
    beginUnary(B);
    X = B.getParam(0);
    Narrow = B.getInteger(MVT::i32, 1);
    Misuse();
    B.endFunction();
    std::string Message = B.load().error();
    CAPTURE(Message, Expected);
    CHECK(Message.find(Expected) != std::string::npos);
    CHECK(loadAdder(B, 2).lookup<UnaryFunction>("f")(40) == 42);
  };

  Refuses("in function 'f': in block 0, add needs i64 as operand 1, not i32",
          [&] { B.ret({B.binary(ISD::ADD, X, Narrow)}); });
  Refuses("fadd gives a float", [&] { B.ret({B.binary(ISD::FADD, X, X)}); });
  Refuses("needs 1 operand", [&] { B.ret({B.binary(ISD::CTPOP, X, X)}); });
  Refuses("load needs i64", [&] { B.ret({B.load(MVT::i64, Narrow)}); });
  Refuses("does not suit", [&] {
    B.compare(ISD::SETOLT, X, X);
    B.ret({X});
  });
  Refuses("block 0 has no terminator", [] {});
  Refuses("block 1 has no terminator", [&] { B.jump(B.createBlock()); });
  Refuses("block 0 has its terminator already", [&] {
    B.ret({X});
    B.ret({X});
  });
  Refuses("result 0 of a return is i32, but must be i64",
          [&] { B.ret({Narrow}); });
  Refuses("a return has 0 results", [&] { B.ret(); });
  Refuses("leads to the entry block", [&] { B.jump(B.getInsertBlock()); });
  Refuses("the condition of a branch is i64",
          [&] { B.branch(X, B.createBlock(), B.createBlock()); });
  Refuses("a value of block 1 is used, but not every path", [&] {
    Block Side = B.createBlock(), Join = B.createBlock();
    B.branch(B.compare(ISD::SETEQ, X, X), Side, Join);
    B.setInsertBlock(Side);
    Value Square = B.binary(ISD::MUL, X, X);
    B.jump(Join);
    B.setInsertBlock(Join);
    B.ret({Square});
  });
  Refuses("the same case twice", [&] {
    Block Next = B.createBlock();
    B.switchOn(Narrow, {{1, Next}, {1 + (int64_t{1} << 32), Next}}, Next);
  });
  Refuses("a value is not one of this function", [&] { B.ret({Value()}); });
  Refuses("a value is not one of this function", [&] { B.ret({Stale}); });
  Refuses("a value is not one of", [&] { B.ret({Other.getParam(0)}); });
  Refuses("a block is not one of", [&] { B.jump(Block()); });
  Refuses("a variable is not one of", [&] { B.get(Variable()); });
  Refuses("a global is not one of", [&] { B.getAddress(Global()); });
  Refuses("no parameter 1", [&] { B.getParam(1); });
  Refuses("no result 1", [&] { B.getResult(X, 1); });
  Refuses("a variable is i32",
          [&] { B.set(B.createVariable(MVT::i64), Narrow); });
  Refuses("has no result is used",
          [&] { B.ret({B.call(B.declareFunction("g", {}), {})}); });
  Refuses("a call has 2 arguments", [&] { B.call(X, Unary, {X, X}); });
  Refuses("argument 0 of a call is i32", [&] { B.call(X, Unary, {Narrow}); });
  Refuses("'d' is data", [&] { B.call(B.declareData("d"), {}); });
  Refuses("i5000 is not supported",
          [&] { B.createVariable(MVT::getInteger(5000)); });
  Refuses("needs an integer type", [&] { B.getInteger(MVT::f32, 1); });
  Refuses("alignment 3", [&] { B.createStackSlot(8, 3); });
  Refuses("call is not a plain", [&] { B.binary(ISD::CALL, X, X); });
  Refuses("no lane 8", [&] {
    Value Vector = B.getInteger(MVT::v4i32, 1);
    B.shuffle(Vector, Vector, {0, 8});
  });
  Refuses("'f' is declared twice", [&] { B.declareData("f"); });
  Refuses("'d' is defined twice", [&] {
    Global Name = B.declareData("d");
    B.defineData(Name, {});
    B.defineData(Name, {});
  });
  Refuses("does not fit", [&] {
    Global Name = B.declareData("d");
    B.defineData(Name, {.Size = 8, .Addresses = {{1, Name}}});
  });
  Refuses("before this one has ended",
          [&] { B.beginFunction(B.declareFunction("g", {})); });
  Refuses("no function has been begun", [&] {
    B.ret({X});
    B.endFunction();
  });
  Refuses("cannot become a jump", [&] {
    B.tailCall(X, {{MVT::i64}, std::vector<Param>(20, MVT::i64)},
               std::vector<Value>(20, X));
  });
  Refuses("'g' is local to the module, but is not defined", [&] {
    B.ret({B.getAddress(B.declareFunction("g", {}, Scope::Local))});
  });
  Refuses("the symbol 'nowhere' is not defined",
          [&] { B.ret({B.getAddress(B.declareData("nowhere"))}); });

  CHECK(Other.finish().error() ==
        "in function 'f': the function has not been ended");
}

TEST_CASE("Wrong options spoil every module") {
  Builder B({.Triple = "vax"});
  for (int Round = 0; Round != 2; ++Round) {
    beginUnary(B);
    B.endFunction();
    CHECK(B.load().error().starts_with("the target 'vax' is not supported"));
    CHECK(!B.finish());
  }
  CHECK(!Builder({.EmitAssembly = true}).load());
  CHECK(!Builder({.Triple = "riscv64-linux"}).load());
}

TEST_CASE("A client's combine and machine passes change the code") {
  using dagsel::MachineOperand;
  auto Replace = [](int32_t Old, int32_t New) {
    return [=](dagsel::MachineFunction &MF) {
      std::ranges::replace(MF.Operands, MachineOperand::imm(Old),
                           MachineOperand::imm(New));
    };
  };
  MVT Given = MVT::i64;
  Builder B({.Combine =
                 [&](dagsel::SelectionDAG &DAG, const dagsel::NodeDesc &Node) {
                   dagsel::SDValue Sum =
                       DAG.getNodeWithImm(ISD::ADD, Node.Ops[0], 1000);
                   return DAG.getZExtOrTrunc(Sum, Given);
                 },
             .AfterSelection = Replace(1000, 2000),
             .AfterAllocation = Replace(2000, 3000)});
  CHECK(loadAdder(B, 7).lookup<UnaryFunction>("f")(1) == 3001);
  Given = MVT::i8;
  CHECK_THROWS_WITH(loadAdder(B, 7),
                    "in function 'f': a combine gave a value of another type");
}

TEST_CASE("Symbols come from the resolver, and then from the process") {
  Builder B;
  JITOptions Own{.Resolve = [](std::string_view Name) {
    UnaryFunction *Twice = [](int64_t X) { return 2 * X; };
    return Name == "labs" ? reinterpret_cast<void *>(Twice) : nullptr;
  }};
  // The program and the C library lie too far apart for one call to reach both.
  buildCaller(B, "labs");
  CHECK(endAndLoad(B, Own).lookup<UnaryFunction>("f")(-5) == -9);
  buildCaller(B, "llabs");
  CHECK(endAndLoad(B, Own).lookup<UnaryFunction>("f")(-5) == 6);
  buildCaller(B, "labs");
  CHECK_THROWS_WITH(endAndLoad(B, {.SearchProcess = false}),
                    "the symbol 'labs' is not defined");

  // A resolver may compile what is missing, with the same builder.
  std::optional<JITModule> Late;
  buildCaller(B, "late");
  JITModule Code =
      endAndLoad(B, {.Resolve = [&](std::string_view) {
                   return Late.emplace(loadAdder(B, 10)).lookup("f");
                 }});
  CHECK(Code.lookup<UnaryFunction>("f")(5) == 16);
  CHECK(Code.lookup("late") == nullptr);
}

TEST_CASE("An exception passes through compiled code") {
  Builder B;
  buildCaller(B, "g");
  JITModule Code =
      endAndLoad(B, {.Resolve = [](std::string_view) {
                   UnaryFunction *Thrower = [](int64_t) -> int64_t {
                     throw std::range_error("thrown");
                   };
                   return reinterpret_cast<void *>(Thrower);
                 }});
  CHECK_THROWS_AS(Code.lookup<UnaryFunction>("f")(1), std::range_error);
}

TEST_CASE("No page is writable and executable, and each module goes alone") {
  std::optional<JITModule> First, Second;
  {
    Builder B;
    B.defineData(B.declareData("variable"), {.Size = 8});
    First = loadAdder(B, 1);
    Second = loadAdder(B, 2);
  }
  void *Code = First->lookup("f"), *Variable = First->lookup("variable");
  CHECK(getPermissions(Code) == "r-xp");
  CHECK(getPermissions(Variable) == "rw-p");
  CHECK(First->holdsCode(Code));
  CHECK(!Second->holdsCode(Code));
  First.reset();
  CHECK(!isLoadedCode(Code));
  CHECK(Second->lookup<UnaryFunction>("f")(1) == 3);
}

TEST_CASE("The perf map names each function") {
  std::string Name = "/tmp/perf-" + std::to_string(getpid()) + ".map";
  std::remove(Name.c_str());
  Builder B;
  JITModule Code = loadAdder(B, 1, {.WritePerfMap = true});
  uintptr_t Address = 0, Size = 0;
  std::string Function;
  std::ifstream(Name) >> std::hex >> Address >> Size >> Function;
  std::remove(Name.c_str());
  CHECK(Address == reinterpret_cast<uintptr_t>(Code.lookup("f")));
  CHECK(Size != 0);
  CHECK(Function == "f");
}
