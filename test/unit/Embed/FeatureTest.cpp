// What the builder asks of the engine beyond plain arithmetic and calls.

#include "Modules.h"

#include <csignal>
#include <cstring>
#include <random>
#include <sys/mman.h>
#include <sys/wait.h>
#include <thread>
#include <ucontext.h>
#include <unistd.h>

using namespace dagsel::test;

namespace {

#ifdef __x86_64__
constexpr const char *FullestCPU = "native";
#else
constexpr const char *FullestCPU = "";
#endif

/// The assembly of a function whose body `Build` gives, all but the return.
template <typename Body>
std::string getAssembly(const char *Triple, Body Build,
                        const FunctionOptions &How = {}) {
  Builder B({.Triple = Triple, .EmitAssembly = true, .Verify = true});
  B.beginFunction(B.declareFunction("f", {{}, {B.getPointerType()}}), How);
  Build(B, B.getParam(0));
  B.ret();
  B.endFunction();
  Result<std::string> Text = B.finish();
  return Text ? *Text : Text.error();
}

bool contains(const std::string &Text, const char *Part) {
  UNSCOPED_INFO(Text);
  return Text.find(Part) != std::string::npos;
}

/// Returns a pointer into the code that calls it.
int64_t getCaller(int64_t) {
  return reinterpret_cast<int64_t>(__builtin_return_address(0));
}

/// Both ways of a branch on x call getCaller, and return that plus x.
template <typename Brancher> bool comesFirstIfZero(Brancher Branch) {
  Builder B({.Verify = true});
  beginUnary(B);
  std::array Ways{B.createBlock(), B.createBlock()};
  Branch(B, Ways[0], Ways[1]);
  for (int Way : {0, 1}) {
    B.setInsertBlock(Ways[Way]);
    Value Callee = B.getInteger(MVT::i64, reinterpret_cast<int64_t>(getCaller));
    B.ret({add(B, B.call(Callee, Unary, {B.getParam(0)}), 1 + Way)});
  }
  JITModule Code = endAndLoad(B);
  return Code.lookup<UnaryFunction>("f")(0) <
         Code.lookup<UnaryFunction>("f")(1);
}

/// Calls a function with a frame of 1 MiB, which writes its lowest byte, on a
/// small stack. Below the guard page lies memory that can be written.
bool faultsOnSmallStack(bool Optimize, bool IsDynamic,
                        const FunctionOptions &How) {
  static constexpr size_t Frame = 1 << 20, Stack = 1 << 19, Room = 4 * Frame;
  Builder B({.Optimize = Optimize});
  B.beginFunction(B.declareFunction("f", Unary), How);
  Value Bytes = IsDynamic ? B.operation(ISD::DYNAMIC_STACKALLOC, MVT::i64,
                                        {B.getInteger(MVT::i64, Frame)})
                          : B.createStackSlot(Frame, 16);
  B.store(B.getParam(0), Bytes, {.IsVolatile = true});
  B.ret({B.getParam(0)});
  JITModule Code = endAndLoad(B);
  pid_t Child = fork();
  if (Child == 0) {
    auto *Pages =
        static_cast<char *>(mmap(nullptr, Room, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    char *Lowest = Pages + Room - Stack;
    mprotect(Lowest - getpagesize(), getpagesize(), PROT_NONE);
    static std::array<char, 1 << 16> Spare;
    static ucontext_t Own, Small;
    stack_t ForSignals{Spare.data(), 0, Spare.size()};
    sigaltstack(&ForSignals, nullptr);
    struct sigaction OnFault{};
    OnFault.sa_handler = [](int) { _exit(1); };
    OnFault.sa_flags = SA_ONSTACK;
    sigaction(SIGSEGV, &OnFault, nullptr);
    getcontext(&Small);
    Small.uc_stack = {Lowest, 0, Stack};
    Small.uc_link = &Own;
    makecontext(&Small, Code.lookup<void()>("f"), 0);
    swapcontext(&Own, &Small);
    _exit(0);
  }
  int Status = 0;
  waitpid(Child, &Status, 0);
  REQUIRE(WIFEXITED(Status));
  return WEXITSTATUS(Status) == 1;
}

} // namespace

TEST_CASE("The likely way of a branch comes first") {
  bool ZeroIsLikely = GENERATE(true, false);
  uint32_t ForZero = ZeroIsLikely ? 1000 : 1, ForOther = 1001 - ForZero;
  auto IsZero = [](Builder &B) {
    return B.compare(ISD::SETEQ, B.getParam(0), B.getInteger(MVT::i64, 0));
  };
  CHECK(ZeroIsLikely == comesFirstIfZero([&](Builder &B, Block Yes, Block No) {
          B.branch(IsZero(B), Yes, No, {ForZero, ForOther});
        }));
  CHECK(ZeroIsLikely == comesFirstIfZero([&](Builder &B, Block Yes, Block No) {
          B.switchOn(B.getParam(0), {{0, Yes, ForZero}}, No, ForOther);
        }));
  CHECK(ZeroIsLikely == comesFirstIfZero([&](Builder &B, Block Yes, Block No) {
          B.markCold(ZeroIsLikely ? No : Yes);
          B.branch(IsZero(B), Yes, No);
        }));
}

TEST_CASE("Atomics have the ordering that they ask for") {
  using enum Ordering;
  auto OnArm = [](auto Build) { return getAssembly("aarch64-linux", Build); };
  auto Copy = [&](Ordering Loading, Ordering Storing) {
    return OnArm([&](Builder &B, Value At) {
      B.store(B.load(MVT::i32, At, {.Order = Loading}), At, {.Order = Storing});
    });
  };
  CHECK(contains(Copy(Acquire, Relaxed), "ldar"));
  CHECK(!contains(Copy(Acquire, Relaxed), "stlr"));
  CHECK(contains(Copy(Relaxed, Release), "stlr"));
  CHECK(!contains(Copy(Relaxed, Release), "ldar"));
  CHECK(contains(Copy(Release, Release), "cannot have that ordering"));
  auto Update = [&](Ordering Order) {
    return getAssembly(
        "aarch64-linux",
        [&](Builder &B, Value At) {
          B.store(B.updateAtomically(ISD::ADD, At, At, Order), At);
          B.store(B.compareExchange(At, At, add(B, At, 1), Order), At);
        },
        {.Features = "+lse"});
  };
  CHECK(contains(Update(Release), "ldaddl"));
  CHECK(contains(Update(Release), "casl"));
  CHECK(contains(Update(AcquireRelease), "ldaddal"));
  CHECK(contains(OnArm([](Builder &B, Value) { B.fence(Acquire); }), "ishld"));
  CHECK(contains(OnArm([](Builder &B, Value) { B.fence(Relaxed); }),
                 "cannot have that ordering"));
}

TEST_CASE("A lock of acquire and release keeps a count right") {
  Builder B({.Optimize = GENERATE(true, false), .Verify = true});
  beginUnary(B);
  Value Lock = B.getParam(0), Zero = B.getInteger(MVT::i64, 0);
  Block Try = B.createBlock(), Held = B.createBlock();
  B.jump(Try);
  B.setInsertBlock(Try);
  Value Old = B.compareExchange(Lock, Zero, add(B, Zero, 1), Ordering::Acquire);
  B.branch(B.getResult(Old, 1), Held, Try);
  B.setInsertBlock(Held);
  Value Count = add(B, Lock, 8);
  B.prefetch(Count, true);
  B.store(add(B, B.load(MVT::i64, Count), 1), Count);
  B.store(Zero, Lock, {.Order = Ordering::Release});
  B.ret({Old});
  JITModule Code = endAndLoad(B);
  std::array<int64_t, 2> Shared{};
  auto Work = [&, Add = Code.lookup<int64_t(void *)>("f")] {
    for (int I = 0; I != 20000; ++I)
      Add(&Shared);
  };
  std::array Threads{std::thread(Work), std::thread(Work)};
  std::ranges::for_each(Threads, &std::thread::join);
  CHECK(Shared[1] == 40000);
}

TEST_CASE("A prefetch has its kind and its locality") {
  auto Prefetch = [](const char *Triple, bool IsForWriting, unsigned Locality) {
    return getAssembly(Triple, [&](Builder &B, Value At) {
      B.prefetch(At, IsForWriting, Locality);
    });
  };
  CHECK(contains(Prefetch("x86_64-linux", false, 0), "prefetchnta"));
  CHECK(contains(Prefetch("x86_64-linux", false, 3), "prefetcht0"));
  CHECK(contains(Prefetch("aarch64-linux", true, 3), "prfm"));
  CHECK(Prefetch("aarch64-linux", true, 3) !=
        Prefetch("aarch64-linux", false, 3));
  CHECK(contains(Prefetch("x86_64-linux", false, 4), "from 0 to 3"));
}

TEST_CASE("A variable shuffle takes each lane that exists, and else zero") {
  Builder B({.CPU = GENERATE(true, false) ? FullestCPU : "",
             .Optimize = GENERATE(true, false),
             .Verify = true});
  struct Shape {
    MVT Lane;
    unsigned NumInTable, NumIndices;
  };
  std::mt19937_64 Random;
  for (auto [Lane, NumInTable, NumIndices] :
       {Shape{MVT::i8, 16, 16}, Shape{MVT::i8, 8, 32}, Shape{MVT::i8, 40, 5},
        Shape{MVT::i16, 8, 8}, Shape{MVT::i16, 32, 4}, Shape{MVT::f32, 4, 4},
        Shape{MVT::i32, 8, 8}, Shape{MVT::i32, 3, 2}, Shape{MVT::f64, 2, 2},
        Shape{MVT::i32, 32, 4}}) {
    B.beginFunction(B.declareFunction("f", {{}, {MVT::i64, MVT::i64}}));
    MVT By = MVT::getVector(Lane.changeTypeToInteger(), NumIndices);
    B.store(B.shuffleBy(B.load(MVT::getVector(Lane, NumInTable), B.getParam(0)),
                        B.load(By, B.getParam(1))),
            B.getParam(1));
    B.ret();
    JITModule Code = endAndLoad(B);
    size_t Width = Lane.getStoreSize();
    for (int Round = 0; Round != 20; ++Round) {
      std::string Table(NumInTable * Width, 0), Lanes, Expected;
      std::ranges::generate(Table, std::ref(Random));
      for (unsigned I = 0; I != NumIndices; ++I) {
        uint64_t Index = Random() % 4 == 0 ? Random() >> (64 - 8 * Width)
                                           : Random() % (NumInTable + 2);
        Lanes += toBytes(Index).substr(0, Width);
        Expected += Index < NumInTable ? Table.substr(Index * Width, Width)
                                       : std::string(Width, 0);
      }
      Code.lookup<void(char *, char *)>("f")(Table.data(), Lanes.data());
      CAPTURE(Width, NumInTable, NumIndices);
      REQUIRE(Lanes == Expected);
    }
  }
}

TEST_CASE("A shuffle of bytes is one lookup where the target has that") {
  auto Shuffle = [](Builder &B, Value At) {
    B.store(
        B.shuffleBy(B.load(MVT::v16i8, At), B.load(MVT::v16i8, add(B, At, 16))),
        At);
  };
  CHECK(contains(getAssembly("x86_64-linux", Shuffle, {.Features = "+ssse3"}),
                 "pshufb"));
  CHECK(contains(getAssembly("aarch64-linux", Shuffle), "tbl"));
}

TEST_CASE("Each thread starts with the first value of a thread-local") {
  Builder B({.Optimize = GENERATE(true, false), .Verify = true});
  Global Total = B.declareThreadLocal("total");
  B.defineData(Total, {.Bytes = toBytes(int64_t{100})});
  beginUnary(B);
  // One handle serves two blocks, neither of which dominates the other.
  Value Address = B.getAddress(Total), X = B.getParam(0);
  Block Write = B.createBlock(), Read = B.createBlock();
  B.branch(B.compare(ISD::SETNE, X, B.getInteger(MVT::i64, 0)), Write, Read);
  B.setInsertBlock(Write);
  B.store(X, Address);
  B.jump(Read);
  B.setInsertBlock(Read);
  B.ret({B.load(MVT::i64, Address)});
  JITModule Code = endAndLoad(B);
  auto *Exchange = Code.lookup<UnaryFunction>("f");
  CHECK(Exchange(7) == 7);
  int64_t Seen = 0;
  std::thread([&] { Seen = Exchange(0); }).join();
  CHECK(Seen == 100);
  CHECK(Exchange(0) == 7);
}

TEST_CASE("A large frame does not step over the guard page") {
  bool Optimize = GENERATE(true, false), IsDynamic = GENERATE(true, false);
  CHECK(faultsOnSmallStack(Optimize, IsDynamic, {}));
  CHECK(!faultsOnSmallStack(Optimize, IsDynamic, {.ProbesStack = false}));
}

TEST_CASE("An interpreter jumps through a table of labels") {
  Builder B({.Optimize = GENERATE(true, false), .Verify = true});
  Global Table = B.declareData("table", Scope::Local);
  beginUnary(B);
  Variable Next = B.createVariable(MVT::i64), Sum = B.createVariable(MVT::i64);
  Block Stop = B.createBlock(), Add = B.createBlock(), Twice = B.createBlock();
  B.defineData(Table, {.Size = 24,
                       .IsConstant = true,
                       .Addresses = {{0, B.getLabel(Stop)},
                                     {8, B.getLabel(Add)},
                                     {16, B.getLabel(Twice)}}});
  auto Dispatch = [&] {
    Value Offset = B.load(MVT::i64, B.get(Next));
    B.set(Next, add(B, B.get(Next), 8));
    B.jumpIndirectly(
        B.load(MVT::i64, B.binary(ISD::ADD, B.getAddress(Table), Offset)));
  };
  B.set(Next, B.getParam(0));
  Dispatch();
  B.setInsertBlock(Add);
  B.set(Sum, add(B, B.get(Sum), 3));
  Dispatch();
  B.setInsertBlock(Twice);
  B.set(Sum, B.binary(ISD::ADD, B.get(Sum), B.get(Sum)));
  Dispatch();
  B.setInsertBlock(Stop);
  B.ret({B.get(Sum)});
  std::array<int64_t, 5> Program{8, 16, 8, 16, 0};
  CHECK(endAndLoad(B).lookup<int64_t(void *)>("f")(&Program) == 18);
}

TEST_CASE("Constructors and destructors run in order of priority") {
  Builder B;
  int64_t Digits = 0;
  auto Append = [&](int Digit) {
    Global Function = B.declareFunction("", {}, Scope::Local);
    B.beginFunction(Function);
    Value At = B.getInteger(MVT::i64, reinterpret_cast<int64_t>(&Digits));
    Value Shifted =
        B.binary(ISD::MUL, B.load(MVT::i64, At), B.getInteger(MVT::i64, 10));
    B.store(add(B, Shifted, Digit), At);
    B.ret();
    B.endFunction();
    return Function;
  };
  B.addConstructor(Append(2));
  B.addConstructor(Append(1), 200);
  B.addDestructor(Append(4), 200);
  B.addDestructor(Append(3));
  std::optional<JITModule> Code = load(B);
  CHECK(Digits == 12);
  Code.reset();
  CHECK(Digits == 1234);
}

TEST_CASE("Globals have aliases, sections and alignments") {
  Builder B;
  Global Pair = B.declareData("pair");
  B.setSection(Pair, "pairs");
  B.defineData(Pair, {.Bytes = toBytes(std::array<int64_t, 2>{5, 6})});
  B.defineAlias("second", Pair, 8);
  B.beginFunction(B.declareFunction("f", Unary), {.Align = 1024});
  B.ret({B.getAddress(B.declareData("__stop_pairs"))});
  JITModule Code = endAndLoad(B);
  CHECK(*Code.lookup<int64_t>("second") == 6);
  CHECK(Code.lookup<char *(int64_t)>("f")(0) == Code.lookup<char>("pair") + 16);
  CHECK(reinterpret_cast<uintptr_t>(Code.lookup("f")) % 1024 == 0);
}

TEST_CASE("Wide constants, numbered operations and masked accesses") {
  Builder B({.Optimize = GENERATE(true, false), .Verify = true});
  beginUnary(B);
  Value Wide = B.getFromBits(MVT::i128, {1, 0x1F0});
  Value High = B.operationWith(ISD::EXTRACT_ELEMENT, MVT::i64, {Wide}, 1);
  Value Lanes = B.load(MVT::v4i32, B.getParam(0));
  Value IsNegative = B.compare(ISD::SETLT, Lanes, B.getInteger(MVT::v4i32, 0));
  B.access(ISD::MSTORE, MVT::Other,
           {B.getInteger(MVT::v4i32, 9), B.getParam(0), IsNegative}, {4});
  B.ret({B.operationWith(ISD::SIGN_EXTEND_INREG, MVT::i64, {High}, 8)});
  std::array Numbers{1, -2, -3, 4};
  CHECK(endAndLoad(B).lookup<int64_t(void *)>("f")(&Numbers) == -16);
  CHECK(Numbers == std::array{1, 9, 9, 4});
}

TEST_CASE("A function has options of its own") {
  auto Empty = [](const FunctionOptions &How) {
    return getAssembly("x86_64-linux", [](Builder &, Value) {}, How);
  };
  CHECK(!contains(Empty({}), "%rbp"));
  CHECK(contains(Empty({.KeepsFramePointer = true}), "%rbp"));
  CHECK(contains(Empty({.NumEntryNops = 1}), "nop"));
  CHECK(!contains(Empty({.NoUnwinding = true}), ".cfi_startproc"));
  CHECK(contains(Empty({.Features = "+nonsense"}), "nonsense"));
}

TEST_CASE("Mistakes with labels and redirectable functions are named") {
  auto Refusal = [](auto Build) { return getAssembly("x86_64-linux", Build); };
  CHECK(contains(Refusal([](Builder &B, Value At) {
                   B.jumpIndirectly(At);
                   B.setInsertBlock(B.createBlock());
                 }),
                 "an indirect jump, but no label"));
  CHECK(contains(Refusal([](Builder &B, Value) {
                   B.declareRedirectable("g", Unary,
                                         B.declareFunction("h", {}));
                 }),
                 "'g' and its first target differ in type"));
  CHECK(contains(Refusal([](Builder &B, Value) {
                   Global G = B.declareRedirectable("g", Unary);
                   B.defineData(B.declareData("d"),
                                {.Size = 8, .Addresses = {{0, G}}});
                 }),
                 "which is not fixed"));
}
