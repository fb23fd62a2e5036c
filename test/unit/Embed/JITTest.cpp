// Many modules at once: their memory, their names, and threads that run them.

#include "Modules.h"

#include <atomic>
#include <cstring>
#include <fstream>
#include <random>
#include <sys/mman.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

// The unwinder's, which no header declares.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __register_frame(void *);
extern "C" void __deregister_frame(void *);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

using namespace dagsel::test;

namespace {

size_t countMappings() {
  std::ifstream Maps("/proc/self/maps");
  return std::count(std::istreambuf_iterator(Maps), {}, '\n');
}

JITModule loadCounter(Builder &B, int64_t First, bool IsThreadLocal) {
  Global Total =
      IsThreadLocal ? B.declareThreadLocal("total") : B.declareData("total");
  B.defineData(Total, {.Bytes = First != 0 ? toBytes(First) : "", .Size = 8});
  buildCounter(B, Total);
  return endAndLoad(B);
}

int64_t throwIt(int64_t Number) { throw Number; }

JITModule loadThrower(Builder &B) {
  buildCaller(B, "throwIt");
  return endAndLoad(B, {.Resolve = [](std::string_view) {
                      return reinterpret_cast<void *>(throwIt);
                    }});
}

bool throwsBack(const JITModule &Thrower, int64_t Number) {
  try {
    Thrower.lookup<UnaryFunction>("f")(Number);
  } catch (int64_t Caught) {
    return Caught == Number;
  }
  return false;
}

/// It defines a redirectable "g" that starts as x + 1, and "f", which calls it.
JITModule loadRedirectable(Builder &B, const JITOptions &Linking = {}) {
  Global First = B.declareFunction("first", Unary);
  Global G = B.declareRedirectable("g", Unary, First);
  B.beginFunction(First);
  B.ret({add(B, B.getParam(0), 1)});
  B.endFunction();
  beginUnary(B);
  B.ret({B.call(G, {B.getParam(0)})});
  return endAndLoad(B, Linking);
}

int64_t negateOrThrow(int64_t Number) {
  return Number < 0 ? -Number : throwIt(Number);
}

} // namespace

TEST_CASE("Modules share mappings, and each keeps its own variable") {
  // More than there are pthread keys.
  constexpr int64_t Count = 1100;
  bool IsThreadLocal = GENERATE(false, true);
  Builder B({.Optimize = false});
  size_t Before = countMappings();
  std::vector<JITModule> Modules;
  for (int64_t I = 0; I != Count; ++I)
    Modules.push_back(loadCounter(B, I, IsThreadLocal));
  CHECK(countMappings() < Before + 50);
  int64_t NumRight = 0;
  for (int64_t I = 0; I != Count; ++I)
    NumRight += Modules[I].lookup<UnaryFunction>("f")(5) == I + 5 &&
                *Modules[I].lookup<int64_t>("total") == I + 5;
  CHECK(NumRight == Count);
}

TEST_CASE("The room of a freed module is used again, and starts as zeros") {
  Builder B;
  std::optional<JITModule> Old = loadCounter(B, 0, false);
  Old->lookup<UnaryFunction>("f")(7);
  void *Code = Old->lookup("f"), *Variable = Old->lookup("total");
  Old.reset();
  JITModule New = loadCounter(B, 0, false);
  CHECK(New.lookup("f") == Code);
  CHECK(New.lookup("total") == Variable);
  CHECK(New.lookup<UnaryFunction>("f")(1) == 1);
}

TEST_CASE("A module may be larger than an arena, and strictly aligned") {
  constexpr uint32_t Size = 100 << 20, Align = 1 << 20;
  Builder B;
  Global Total = B.declareData("total");
  B.defineData(Total, {.Size = Size, .Align = Align});
  buildCounter(B, Total);
  JITModule Code = endAndLoad(B);
  CHECK(reinterpret_cast<uintptr_t>(Code.lookup("total")) % Align == 0);
  CHECK(Code.lookup<char>("total")[Size - 1] == 0);
  CHECK(Code.lookup<UnaryFunction>("f")(3) == 3);
}

TEST_CASE("Exceptions pass through modules while others come and go") {
  std::array<unsigned, 3> NumRight{};
  constexpr unsigned NumRounds = 150;
  std::vector<std::jthread> Threads;
  Threads.reserve(NumRight.size());
  for (unsigned &Right : NumRight)
    Threads.emplace_back([&Right, Seed = Threads.size()] {
      Builder B({.Optimize = false});
      std::minstd_rand Random(Seed + 1);
      std::array<std::optional<JITModule>, 8> Throwers, Counters;
      for (unsigned Round = 0; Round != NumRounds; ++Round) {
        Throwers[Random() % Throwers.size()] = loadThrower(B);
        auto &Counter = Counters[Random() % Counters.size()];
        Counter = loadCounter(B, Round, Round % 2 == 0);
        Right += Counter->lookup<UnaryFunction>("f")(1) == Round + 1 &&
                 std::ranges::all_of(Throwers, [&](const auto &Each) {
                   return !Each || (throwsBack(*Each, Round) &&
                                    Each->holdsCode(Each->lookup("f")));
                 });
      }
    });
  Threads.clear();
  CHECK(NumRight == std::array{NumRounds, NumRounds, NumRounds});
}

TEST_CASE("A child of fork loads code without changing its parent's") {
  Builder B;
  std::optional<JITModule> Code = loadAdder(B, 1);
  pid_t Child = fork();
  if (Child == 0) {
    Code.reset();
    _exit(loadAdder(B, 2).lookup<UnaryFunction>("f")(40));
  }
  int Status = 0;
  waitpid(Child, &Status, 0);
  CHECK(WEXITSTATUS(Status) == 42);
  CHECK(Code->lookup<UnaryFunction>("f")(40) == 41);
}

TEST_CASE("The modules of a namespace use each other by name") {
  Builder B;
  JITNamespace Names;
  JITOptions Joining{.Namespace = &Names};
  std::optional<JITModule> Callee = loadAdder(B, 10, Joining, "g");
  buildCaller(B, "g");
  std::optional<JITModule> Caller = endAndLoad(B, Joining);
  CHECK(Names.lookup<UnaryFunction>("f")(1) == 12);
  CHECK_THROWS_WITH(
      loadAdder(B, 0, Joining, "g"),
      "the symbol 'g' is defined by another module of the namespace");
  buildCaller(B, "g");
  CHECK_THROWS_WITH(endAndLoad(B), "the symbol 'g' is not defined");

  // The name is free at once, but the code stays for those that call it.
  void *Old = Names.lookup("g");
  Callee.reset();
  CHECK(Names.lookup("g") == nullptr);
  Callee = loadAdder(B, 20, Joining, "g");
  CHECK(Names.lookup<UnaryFunction>("g")(1) == 21);
  CHECK(Names.lookup<UnaryFunction>("f")(1) == 12);
  Caller.reset();
  CHECK(!isLoadedCode(Old));
}

TEST_CASE("A namespace shares variables, but nothing that is hidden") {
  Builder B;
  JITNamespace Names;
  JITOptions Joining{.Namespace = &Names};
  B.defineData(B.declareData("shared"), {.Size = 8});
  B.defineData(B.declareThreadLocal("own"), {.Size = 8});
  B.defineData(B.declareData("secret", Scope::Hidden), {.Size = 8});
  JITModule Variables = load(B, Joining);
  buildCounter(B, B.declareData("shared"), "addShared");
  B.endFunction();
  buildCounter(B, B.declareThreadLocal("own"), "addOwn");
  JITModule Code = endAndLoad(B, Joining);
  auto AddToBoth = [&] {
    Code.lookup<UnaryFunction>("addShared")(3);
    Code.lookup<UnaryFunction>("addOwn")(3);
  };
  AddToBoth();
  std::thread(AddToBoth).join();
  CHECK(*Variables.lookup<int64_t>("shared") == 6);
  CHECK(*Names.lookup<int64_t>("own") == 3);

  buildCounter(B, B.declareData("secret"));
  CHECK_THROWS_WITH(endAndLoad(B, Joining),
                    "the symbol 'secret' is not defined");
  buildCounter(B, B.declareData("own"));
  CHECK_THROWS_WITH(
      endAndLoad(B, Joining),
      "the symbol 'own' is thread-local in one module, but not in another");
}

TEST_CASE("A chain of modules lasts as long as its last") {
  constexpr int Length = 200;
  Builder B({.Optimize = false});
  std::optional<JITNamespace> Names(std::in_place);
  JITOptions Joining{.Namespace = &*Names};
  std::optional<JITModule> Last = loadAdder(B, 0, Joining, "0");
  void *First = Last->lookup("0");
  for (int I = 0; I != Length; ++I) {
    buildCaller(B, std::to_string(I), std::to_string(I + 1));
    Last = endAndLoad(B, Joining);
  }
  Names.reset();
  CHECK(Last->lookup<UnaryFunction>(std::to_string(Length))(0) == Length);
  Last.reset();
  CHECK(!isLoadedCode(First));
}

TEST_CASE("Threads bind to a name while its module is replaced") {
  constexpr unsigned NumRounds = 150;
  JITNamespace Names;
  JITOptions Joining{.Namespace = &Names};
  std::atomic<unsigned> NumRight = 0, NumBound = 0;
  auto Bind = [&] {
    Builder B({.Optimize = false});
    for (unsigned Round = 0; Round != NumRounds;) {
      Global G = B.declareFunction("g", Unary);
      B.beginFunction(B.declareFunction("f", Unary, Scope::Hidden));
      B.ret({B.call(G, {B.getParam(0)})});
      B.endFunction();
      // It fails between one definition and the next.
      if (Result<JITModule> Code = B.load(Joining)) {
        NumRight += Code->lookup<UnaryFunction>("f")(Round) == Round + 10;
        ++Round;
        ++NumBound;
      }
    }
  };
  std::array Threads{std::thread(Bind), std::thread(Bind)};
  for (Builder B; NumBound != 2 * NumRounds;) {
    JITModule Callee = loadAdder(B, 10, Joining, "g");
    for (unsigned Seen = NumBound; Seen == NumBound && Seen != 2 * NumRounds;)
      std::this_thread::yield();
  }
  std::ranges::for_each(Threads, &std::thread::join);
  CHECK(NumRight == 2 * NumRounds);
}

TEST_CASE("Calls are redirected in every module that makes them") {
  Builder B({.Optimize = GENERATE(true, false), .Verify = true});
  JITNamespace Names;
  JITOptions Joining{.Namespace = &Names};
  JITModule Owner = loadRedirectable(B, Joining);
  Global G = B.declareRedirectable("g", Unary);
  beginUnary(B, "other");
  B.tailCall(B.getAddress(G), Unary, {B.getParam(0)});
  JITModule Other = endAndLoad(B, Joining), Better = loadAdder(B, 100);
  auto CallBoth = [&] {
    return std::pair(Owner.lookup<UnaryFunction>("f")(1),
                     Other.lookup<UnaryFunction>("other")(2));
  };
  CHECK(CallBoth() == std::pair(2L, 3L));
  CHECK(Owner.redirect("g", Better.lookup("f")));
  CHECK(CallBoth() == std::pair(101L, 102L));
  CHECK(Names.redirect("g", Owner.lookup("first")));
  CHECK(CallBoth() == std::pair(2L, 3L));
  CHECK(!Owner.redirect("f", nullptr));
  CHECK(!Other.redirect("g", nullptr));

  // The two kinds of function are never taken for each other.
  buildCaller(B, "g", "plain");
  CHECK_THROWS_WITH(endAndLoad(B, Joining), "the symbol 'g' is not defined");
  beginUnary(B, "plain");
  B.ret({B.getAddress(B.declareRedirectable("first", Unary))});
  CHECK_THROWS_WITH(endAndLoad(B, Joining),
                    "the symbol 'first.target' is not defined");
}

TEST_CASE("A running loop sees each new target") {
  constexpr int64_t Last = 50;
  Builder B;
  JITNamespace Names;
  JITModule Owner = loadRedirectable(B, {.Namespace = &Names});
  // It calls g(0) until that gives its own argument.
  Global G = B.declareRedirectable("g", Unary);
  beginUnary(B, "await");
  Block Loop = B.createBlock(), Done = B.createBlock();
  B.jump(Loop);
  B.setInsertBlock(Loop);
  Value Got = B.call(G, {B.getInteger(MVT::i64, 0)});
  B.branch(B.compare(ISD::SETLT, Got, B.getParam(0)), Loop, Done);
  B.setInsertBlock(Done);
  B.ret({Got});
  JITModule Waiter = endAndLoad(B, {.Namespace = &Names});

  std::vector<JITModule> Targets;
  std::atomic<int64_t> Sum = 0;
  auto Await = [&] { Sum += Names.lookup<UnaryFunction>("await")(Last); };
  std::array Threads{std::thread(Await), std::thread(Await)};
  for (int64_t I = 2; I <= Last; ++I)
    Names.redirect("g", Targets.emplace_back(loadAdder(B, I)).lookup("f"));
  std::ranges::for_each(Threads, &std::thread::join);
  CHECK(Sum == 2 * Last);
}

TEST_CASE("A client places code where it likes") {
  Builder B({.Optimize = GENERATE(true, false), .Verify = true});
  // f(x) is negateOrThrow(x) + outside + *table, where the table points to a
  // constant.
  Global Constant = B.declareData("", Scope::Local);
  Global Table = B.declareData("table", Scope::Weak);
  B.defineData(Constant, {.Bytes = toBytes(std::array<int64_t, 2>{0, 300}),
                          .IsConstant = true});
  B.defineData(
      Table, {.Size = 8, .IsConstant = true, .Addresses = {{0, Constant, 8}}});
  beginUnary(B);
  auto Read = [&](Value Address) { return B.load(MVT::i64, Address); };
  Value Sum = B.call(B.declareFunction("callee", Unary), {B.getParam(0)});
  Sum = B.binary(ISD::ADD, Sum, Read(B.getAddress(B.declareData("outside"))));
  B.ret({B.binary(ISD::ADD, Sum, Read(Read(B.getAddress(Table))))});
  B.endFunction();
  Result<PlaceableCode> Code = B.takeCode();
  REQUIRE(Code.error().empty());
  using Range = PlaceableCode::Range;
  auto Frames = std::ranges::find(Code->Sections, ".eh_frame", &Range::Name);
  REQUIRE(Frames != Code->Sections.end());
  auto Entry = std::ranges::find(Code->Symbols, "f", &Range::Name);
  REQUIRE(Entry != Code->Symbols.end());

  constexpr size_t Room = 1 << 17;
  int64_t Outside = 20;
  for (uint64_t Offset : {uint64_t{0}, 4080 / Code->Align * Code->Align}) {
    auto *Pages =
        static_cast<char *>(mmap(nullptr, Room, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    char *Start = Pages + Offset;
    std::ranges::copy(Code->Bytes, Start);
    for (const auto &[At, Symbol, Addend] : Code->Relocations) {
      char *Address = Start;
      if (!Symbol.empty())
        Address = Symbol == "callee" ? reinterpret_cast<char *>(negateOrThrow)
                                     : reinterpret_cast<char *>(&Outside);
      std::ranges::copy(toBytes(Address + Addend), Start + At);
    }
    mprotect(Pages, Room, PROT_READ | PROT_EXEC);
    __builtin___clear_cache(Pages, Pages + Room);
    auto *Function = reinterpret_cast<UnaryFunction *>(Start + Entry->Offset);
    CHECK(Function(-1) == 321);
    __register_frame(Start + Frames->Offset);
    CHECK_THROWS_AS(Function(1), int64_t);
    __deregister_frame(Start + Frames->Offset);
    munmap(Pages, Room);
  }

  B.defineData(B.declareData("v"), {.Size = 8});
  CHECK(B.takeCode().error() ==
        "code that the client places cannot define the variable 'v'");
  buildCounter(B, B.declareThreadLocal("t"));
  B.endFunction();
  CHECK(B.takeCode().error() ==
        "code that the client places cannot use the thread-local 't'");
}
