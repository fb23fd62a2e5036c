// What the builder's optimizer gains, and what a front end can tell it.

#include "Modules.h"

#include <regex>

using namespace dagsel::test;

namespace {

/// RISC-V folds no load into another instruction, so they are easy to count.
template <typename Body>
ptrdiff_t countInstructions(const std::string &Name, bool RunOptimizer,
                            Body Build) {
  Builder B({.Triple = "riscv64-linux-gnu",
             .EmitAssembly = true,
             .Verify = true,
             .RunOptimizer = RunOptimizer});
  Build(B);
  Result<std::string> Text = B.finish();
  if (!Text)
    throw std::runtime_error(Text.error());
  std::regex Line("\t(c\\.)?" + Name + "\t");
  return std::distance(std::sregex_iterator(Text->begin(), Text->end(), Line),
                       std::sregex_iterator());
}

template <typename Body> JITModule loadOptimized(Body Build) {
  Builder B({.Verify = true, .RunOptimizer = true});
  Build(B);
  return load(B);
}

/// f(p, q) adds *p to *q, and then returns *p.
auto buildUpdate(Access Read, Access Written) {
  Read.Align = Written.Align = 4;
  return [=](Builder &B) {
    B.beginFunction(B.declareFunction("f", {{MVT::i32}, {MVT::i64, MVT::i64}}));
    Value First = B.load(MVT::i32, B.getParam(0), Read);
    Value Old = B.load(MVT::i32, B.getParam(1), Written);
    B.store(B.binary(ISD::ADD, First, Old), B.getParam(1), Written);
    B.ret({B.load(MVT::i32, B.getParam(0), Read)});
    B.endFunction();
  };
}

/// Its size grows with `Steps`.
void buildHelper(Builder &B, Global Name, FunctionOptions How, int Steps = 1) {
  B.beginFunction(Name, How);
  Value Sum = B.getParam(0);
  for (int I = 0; I != Steps; ++I)
    Sum = add(B, B.binary(ISD::MUL, Sum, B.getParam(0)), 1);
  B.ret({Sum});
}

void buildUser(Builder &B, Global Helper) {
  beginUnary(B);
  B.ret({add(B, B.call(Helper, {B.getParam(0)}), 100)});
  B.endFunction();
}

auto buildPair(FunctionOptions How, int Steps, Scope Where = Scope::Local) {
  return [=](Builder &B) {
    Global Helper = B.declareFunction("helper", Unary, Where);
    buildHelper(B, Helper, How, Steps);
    B.endFunction();
    buildUser(B, Helper);
  };
}

} // namespace

TEST_CASE("a load outlasts a store only if the front end says so") {
  auto CountLoads = [](Access Read, Access Written, bool RunOptimizer = true) {
    return countInstructions("lw", RunOptimizer, buildUpdate(Read, Written));
  };
  CHECK(CountLoads({.AliasClass = 1}, {.AliasClass = 2}) == 2);
  CHECK(CountLoads({.IsReadOnly = true}, {}) == 2);
  CHECK(CountLoads({.AliasClass = 1}, {.AliasClass = 1}) == 3);
  CHECK(CountLoads({.AliasClass = 1}, {}) == 3);
  CHECK(CountLoads({}, {.AliasClass = 2}) == 3);
  CHECK(CountLoads({.IsVolatile = true, .IsReadOnly = true}, {}) == 3);
  CHECK(CountLoads({.AliasClass = 1}, {.AliasClass = 2}, false) == 3);

  uint32_t Class = GENERATE(0U, 1U, 62U, 63U, 64U, UINT32_MAX);
  JITModule Code =
      loadOptimized(buildUpdate({.AliasClass = Class}, {.AliasClass = Class}));
  int32_t Shared = 21;
  CHECK(Code.lookup<int32_t(int32_t *, int32_t *)>("f")(&Shared, &Shared) ==
        42);
}

TEST_CASE("a store cannot be read-only") {
  Builder B;
  buildUpdate({}, {.IsReadOnly = true})(B);
  CHECK(B.getError() == "in function 'f': a store cannot be read-only");
}

TEST_CASE("calls are inlined by size and by advice") {
  auto CountCalls = [](FunctionOptions How, int Steps,
                       Scope Where = Scope::Local) {
    return countInstructions("call", true, buildPair(How, Steps, Where));
  };
  CHECK(CountCalls({}, 1) == 0);
  CHECK(CountCalls({}, 100) == 1);
  CHECK(CountCalls({.Inline = Inlining::Always}, 100) == 0);
  CHECK(CountCalls({.Inline = Inlining::Never}, 1) == 1);
  CHECK(CountCalls({.NumEntryNops = 2}, 1) == 1);
  CHECK(CountCalls({}, 1, Scope::Weak) == 1);
  CHECK(countInstructions("call", false, buildPair({}, 1)) == 1);
  CHECK(loadOptimized(buildPair({}, 2)).lookup<UnaryFunction>("f")(3) == 131);
}

TEST_CASE("only a body that the module defines is inlined") {
  Builder B({.Verify = true, .RunOptimizer = true});
  Global Helper = B.declareFunction("helper", Unary);
  buildHelper(B, Helper, {});
  SECTION("not one that was only selected") { REQUIRE(B.selectFunction()); }
  SECTION("nor one of the last module") {
    endAndLoad(B);
    Helper = B.declareFunction("helper", Unary);
  }
  buildUser(B, Helper);
  UnaryFunction *Negate = [](int64_t X) { return -X; };
  JITModule Code = load(B, {.Resolve = [&](std::string_view) {
                          return reinterpret_cast<void *>(Negate);
                        }});
  CHECK(Code.lookup<UnaryFunction>("f")(3) == 97);
}

TEST_CASE("an optimized call can still be redirected") {
  JITModule Code = loadOptimized([](Builder &B) {
    Global First = B.declareFunction("first", Unary, Scope::Local);
    buildHelper(B, First, {});
    B.endFunction();
    buildUser(B, B.declareRedirectable("helper", Unary, First));
  });
  CHECK(Code.lookup<UnaryFunction>("f")(3) == 110);
  UnaryFunction *Negate = [](int64_t X) { return -X; };
  REQUIRE(Code.redirect("helper", reinterpret_cast<void *>(Negate)));
  CHECK(Code.lookup<UnaryFunction>("f")(3) == 97);
}
