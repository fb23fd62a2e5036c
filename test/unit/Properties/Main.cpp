// Tests a property on a range of seeds. See docs/evaluator.md.

#include "Properties.h"

#include "Common/Options.h"
#include "Process/Output.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace dagsel;
using namespace dagsel::test;
using llvm::Error;
namespace cl = llvm::cl;

namespace {

cl::OptionCategory Category("dag-properties options");
cl::opt<Property> Wanted(
    "check", cl::desc("The property to check"), cl::cat(Category),
    cl::values(
        clEnumValN(Property::Fold, "fold", "Folding refines the graph"),
        clEnumValN(Property::Combine, "combine", "So does combining"),
        clEnumValN(Property::Legalize, "legalize",
                   "So does legalizing for a random target"),
        clEnumValN(Property::LegalizeAndCombine, "sweep", "And both at once"),
        clEnumValN(Property::Analyses, "analyses", "Known bits are true"),
        clEnumValN(Property::Sharing, "sharing", "Equal nodes share an id"),
        clEnumValN(Property::RoundTrip, "text", "The text reads back"),
        clEnumValN(Property::Optimize, "optimize",
                   "-O3's passes refine the graph"),
        clEnumValN(Property::OptimizeProgram, "programs",
                   "And programs with loops, gotos and calls")));
cl::opt<std::string> ObjectName("compile", cl::value_desc("file"),
                                cl::desc("Write an object for driver.c"),
                                cl::cat(Category));
cl::opt<bool>
    Split("split", cl::cat(Category),
          cl::desc("Also compile each write in a function of its own"));
cl::opt<uint64_t> FirstSeed("seed", cl::init(1), cl::desc("The first seed"),
                            cl::cat(Category));
cl::opt<unsigned> Count("count", cl::init(1), cl::desc("How many seeds"),
                        cl::cat(Category));
cl::opt<unsigned> Kept("keep", cl::init(~0U), cl::cat(Category),
                       cl::desc("A bit for each write to keep"));

cl::opt<bool> RareFloats("rare-floats", cl::init(true), cl::cat(Category),
                         cl::desc("Use f16, f80 and f128 too"));
cl::list<std::string> ChoiceFiles(cl::Positional, cl::cat(Category),
                                  cl::desc("[inputs of fuzz-functions...]"));

/// The contents of `ChoiceFiles`. Seed 1 stands for the first.
std::vector<std::unique_ptr<llvm::MemoryBuffer>> ChoiceLists;

Recipe getRecipe(uint64_t Seed, uint32_t Writes) {
  Recipe What{Seed, Writes, RareFloats};
  if (Seed - 1 < ChoiceLists.size())
    What.Choices = arrayRefFromStringRef(ChoiceLists[Seed - 1]->getBuffer());
  return What;
}

Error checkSeeds() {
  unsigned NumTested = 0, NumFailed = 0;
  for (uint64_t Seed = FirstSeed; Seed != FirstSeed + Count; ++Seed) {
    Recipe What = getRecipe(Seed, Kept);
    Verdict Found = check(Wanted, What);
    NumTested += Found.WasTested;
    if (Found.Failure.empty())
      continue;
    for (uint32_t Bit = 1U << 31; Bit != 0; Bit >>= 1)
      if (Verdict Smaller = check(Wanted, getRecipe(Seed, What.Kept & ~Bit));
          !Smaller.Failure.empty()) {
        What.Kept &= ~Bit;
        Found = Smaller;
      }
    ++NumFailed;
    llvm::errs() << "--seed=" << Seed << " --keep=" << What.Kept << ": "
                 << Found.Failure << '\n';
  }
  llvm::outs() << NumTested << " of " << Count << " tested, " << NumFailed
               << " failed\n";
  if (NumFailed != 0 || 2 * NumTested < Count)
    return llvm::createStringError("the property was not shown to hold");
  return Error::success();
}

Error run() {
  for (const std::string &Name : ChoiceFiles) {
    auto Contents = llvm::MemoryBuffer::getFile(Name);
    if (!Contents)
      return llvm::createFileError(Name, Contents.getError());
    ChoiceLists.push_back(std::move(*Contents));
  }
  if (Wanted.getNumOccurrences())
    return checkSeeds();
  CompilerOptions Options;
  if (Error Failure = readCompilerOptions(Options))
    return Failure;
  if (ObjectName.empty())
    return printCase(getRecipe(FirstSeed, Kept), Options, llvm::outs());

  std::vector<Recipe> Recipes;
  for (uint64_t Seed = FirstSeed; Seed != FirstSeed + Count; ++Seed) {
    for (unsigned Write = 0; Split && Write != 31; ++Write)
      Recipes.push_back(getRecipe(Seed, 1U << Write));
    Recipes.push_back(getRecipe(Seed, Kept));
  }
  Options.Verify = true;
  std::string Object;
  llvm::raw_string_ostream Out(Object);
  if (Error Failure = compileCases(Recipes, Options, Out))
    return Failure;
  return writeFile(ObjectName, Object);
}

} // namespace

int main(int Argc, char **Argv) {
  cl::HideUnrelatedOptions({&Category, &getCompilerCategory()});
  cl::ParseCommandLineOptions(
      Argc, Argv, "Without --check or --compile, prints the seed's function\n");
  if (Error Failure = run()) {
    llvm::errs() << "dag-properties: " << toString(std::move(Failure)) << '\n';
    return 1;
  }
  return 0;
}
