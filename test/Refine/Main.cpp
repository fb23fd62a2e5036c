// Proves, for all inputs, that random functions keep their meaning. See
// docs/correctness.md.

#include "Refinement.h"

#include "Case.h"
#include "RandomTarget.h"
#include "dag-prove/SourceTree.h"
#include "dagsel/Compiler/Target.h"
#include "dagsel/DAGText/DAGReader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace dagsel;
using namespace dagsel::refine;
using namespace dagsel::test;

namespace {

cl::OptionCategory Category("prove-graphs options");
cl::opt<Property>
    Wanted("check", cl::desc("What to prove right"), cl::cat(Category),
           cl::init(Property::LegalizeAndCombine),
           cl::values(clEnumValN(Property::Fold, "fold", "Folding"),
                      clEnumValN(Property::Combine, "combine",
                                 "Folding and combining"),
                      clEnumValN(Property::Legalize, "legalize", "Legalizing"),
                      clEnumValN(Property::LegalizeAndCombine, "sweep",
                                 "All of them (the default)")));
cl::opt<std::string>
    TargetName("target", cl::value_desc("name"), cl::cat(Category),
               cl::desc("Legalize for x86_64, thumb2, aarch64, riscv32 or "
                        "riscv64, and not for a random target"));
cl::opt<std::string> Features("mattr", cl::desc("The target's features"),
                              cl::cat(Category));
cl::opt<uint64_t> FirstSeed("seed", cl::init(1), cl::desc("The first seed"),
                            cl::cat(Category));
cl::opt<unsigned> Count("count", cl::init(1), cl::desc("How many seeds"),
                        cl::cat(Category));
cl::opt<unsigned> Kept("keep", cl::init(~0U), cl::cat(Category),
                       cl::desc("A bit for each write to keep"));
cl::opt<unsigned> Depth("depth", cl::init(Recipe().MaxDepth), cl::cat(Category),
                        cl::desc("How deeply operations nest"));
cl::opt<unsigned> Limit("rlimit", cl::init(500'000), cl::cat(Category),
                        cl::desc("Z3's resource limit for each query"));
cl::opt<unsigned> MinProved("min-proved", cl::cat(Category),
                            cl::desc("Fail if fewer functions are proved"));
cl::opt<bool>
    ListUnproved("list-unproved", cl::cat(Category),
                 cl::desc("Name each unproved seed, with the reason"));
cl::opt<std::string>
    PairsFile(cl::Positional, cl::cat(Category),
              cl::desc("[FILE.dag, whose functions are sources and results in "
                       "turn]"));

ExitOnError ExitOnFailure("prove-graphs: error: ", 2);

struct Tally {
  std::array<unsigned, Outcome::Refuted + 1> Functions{};
  unsigned NumProved = 0, NumUndecided = 0;

  void add(const Twine &Name, const Outcome &Found) {
    ++Functions[Found.Status];
    NumProved += Found.NumProved;
    NumUndecided += Found.NumUndecided;
    if (Found.Status == Outcome::Refuted)
      outs() << Name << ": refuted: " << Found.Detail << '\n';
    else if (Found.Status != Outcome::Proved && ListUnproved)
      outs() << Name << ": unproved: " << Found.Detail << '\n';
    outs().flush();
  }
};

/// The translation and the evaluator were written apart, so each tests the
/// other. Says how they differ on the inputs of the case, if they do.
std::string compareWithEvaluator(const prove::Description &Desc,
                                 const Case &C) {
  std::optional<Behavior> Source = expectedToOptional(translate(
      Desc, C.Source, C.Layout.Size, Role::Source, /*IsAbstract=*/false));
  if (!Source)
    return {};
  z3::context &Z = prove::getContext();
  for (const auto &[Contents, Required] : C.Runs) {
    z3::model Inputs(Z);
    for (auto [At, Byte] : enumerate(Contents)) {
      z3::func_decl Variable = getInitialByte(At).decl();
      z3::expr Value = Z.bv_val(Byte, 8);
      Inputs.add_const_interp(Variable, Value);
    }
    auto Holds = [&](const z3::expr &Truth) {
      return Inputs.eval(Truth, true).is_true();
    };
    if (Holds(Source->Signals))
      continue;
    std::string Fault;
    if (Holds(Source->IsUndefined))
      Fault = "undefined behavior";
    for (auto [At, Byte, Known] : enumerate(Source->Bytes, Required))
      if (Fault.empty() && !Known.Undefined.isAllOnes() &&
          (Holds(Byte.IsPoison) ||
           !Known.isRefinedBy(
               Lane::defined(prove::toAPInt(Inputs.eval(Byte.Bits, true))))))
        Fault = "byte " + utostr(At);
    if (!Fault.empty())
      return "the translation and the evaluator disagree on " + Fault + "\n" +
             printGraph(C.Source) + C.getValues(C.Source, Contents, {});
  }
  return {};
}

Outcome proveSeed(const prove::Description &Desc, const Subtarget *Machine,
                  Recipe What) {
  std::unique_ptr<TargetLowering> Invented = makeRandomTarget(What.Seed);
  const TargetLowering &Target = Machine ? Machine->getLowering() : *Invented;
  Module M;
  Case C(M, Target.getDataLayout(), addSymbol(M, Symbol::Function, "f"), What);
  // Z3 would take long to find an input that the evaluator has not.
  if (C.Runs.empty())
    return {.Status = Outcome::NotExpressible,
            .Detail = "each input that was tried has undefined behavior"};
  if (std::string Fault = compareWithEvaluator(Desc, C); !Fault.empty())
    return {.Status = Outcome::Refuted, .Detail = Fault};
  Expected<const SelectionDAG &> Result = C.transform(Wanted, Target);
  if (!Result)
    return {.Status = Outcome::Refuted, .Detail = toString(Result.takeError())};

  bool IsLowered = Wanted != Property::Fold && Wanted != Property::Combine;
  Problem Claim{Desc,          C.Source,
                *Result,       IsLowered ? Role::LoweredResult : Role::Result,
                C.Layout.Size, Limit};
  for (const auto &[Contents, Required] : C.Runs)
    Claim.Samples.emplace_back(Contents.begin(), Contents.end());
  Outcome Found = proveRefinement(Claim);
  if (!Found.Counterexample.empty())
    Found.Detail += "\n" + printGraph(C.Source) +
                    C.getValues(C.Source, Found.Counterexample, {}) +
                    printGraph(*Result) +
                    C.getValues(*Result, Found.Counterexample, {});
  return Found;
}

void proveSeeds(const prove::Description &Desc, const Subtarget *Machine,
                Tally &Counts) {
  for (uint64_t Seed = FirstSeed; Seed != FirstSeed + Count; ++Seed) {
    Recipe What{Seed, Kept, /*HasRareFloats=*/false, {}, Depth};
    Outcome Found = proveSeed(Desc, Machine, What);
    // One write alone is enough to show most faults.
    for (unsigned Write = 0; Found.Status == Outcome::Refuted &&
                             !std::has_single_bit(What.Kept) && Write != 31;
         ++Write) {
      Recipe Smaller = What;
      Smaller.Kept &= 1U << Write;
      if (Outcome Again = proveSeed(Desc, Machine, Smaller);
          Again.Status == Outcome::Refuted)
        std::tie(What, Found) = std::tie(Smaller, Again);
    }
    Counts.add("--seed=" + Twine(Seed) + " --keep=" + Twine(What.Kept), Found);
  }
}

void provePairs(const prove::Description &Desc, const TargetLowering &Target,
                Tally &Counts) {
  constexpr unsigned BufferSize = 64;
  auto Text = MemoryBuffer::getFile(PairsFile);
  if (!Text)
    ExitOnFailure(createFileError(PairsFile, Text.getError()));
  std::unique_ptr<DAGReader> Reader = ExitOnFailure(DAGReader::parse(**Text));
  Module M;
  ExitOnFailure(Reader->declareSymbols(M, Target, true));
  ArrayRef<SymbolId> Functions = Reader->functions();
  if (Functions.empty() || Functions.size() % 2 != 0)
    ExitOnFailure(
        createStringError("the file needs a source, and a result for each"));
  for (; !Functions.empty(); Functions = Functions.drop_front(2)) {
    SelectionDAG Source(M, Target.getDataLayout()),
        Result(M, Target.getDataLayout());
    for (auto [Name, DAG] : zip(Functions, std::array{&Source, &Result})) {
      DAG->setFolding(false);
      ExitOnFailure(Reader->buildFunction(Name, *DAG));
    }
    Outcome Found = proveRefinement(
        {Desc, Source, Result, Role::Result, BufferSize, Limit});
    if (!Found.Counterexample.empty())
      Found.Detail +=
          "\n  the buffer held " + toHex(Found.Counterexample, true);
    Counts.add(M[Functions[1]].Name, Found);
  }
}

} // namespace

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Argc, Argv,
                              "Proves that graphs keep their meaning\n");
  std::unique_ptr<prove::Description> Desc =
      ExitOnFailure(prove::loadInSourceTree(
          TargetName.empty()
              ? prove::findFoldSemantics()
              : ExitOnFailure(prove::findSemanticsOf(TargetName))));
  std::unique_ptr<Subtarget> Machine;
  if (!TargetName.empty())
    Machine = ExitOnFailure(
        createSubtarget({TargetName == "thumb2" ? "thumbv7a-linux-gnueabihf"
                                                : TargetName + "-linux-gnu",
                         "", Features}));

  if (!Machine && (!PairsFile.empty() || !Features.empty()))
    ExitOnFailure(createStringError("a file, or --mattr, needs --target"));

  Tally Counts;
  if (PairsFile.empty())
    proveSeeds(*Desc, Machine.get(), Counts);
  else
    provePairs(*Desc, Machine->getLowering(), Counts);
  const auto &Functions = Counts.Functions;
  outs() << Functions[Outcome::Proved] << " proved, "
         << Functions[Outcome::Refuted] << " refuted, "
         << Functions[Outcome::Undecided] << " undecided, "
         << Functions[Outcome::NotExpressible] << " not expressible; "
         << Counts.NumProved << " of " << Counts.NumProved + Counts.NumUndecided
         << " stored values proved\n";
  bool IsEnough = Functions[Outcome::Proved] >= MinProved;
  if (!IsEnough)
    outs() << "fewer than " << MinProved << " functions are proved\n";
  return Functions[Outcome::Refuted] != 0 || !IsEnough;
}
