#include "Common/Options.h"

#include "dagsel/Compiler/LoadTarget.h"

#include "llvm/ADT/StringExtras.h"

namespace cl = llvm::cl;

namespace dagsel {
namespace {

enum class RelocationModel : uint8_t { Static, PIC };

cl::OptionCategory Category("Compiler options");
cl::opt<char> OptLevel("O", cl::Prefix, cl::init('2'),
                       cl::desc("-O0, -O1, -O2 (the default), or -O3 for input "
                                "that no optimizer has seen"),
                       cl::cat(Category));
cl::opt<std::string> TripleName("mtriple", cl::value_desc("triple"),
                                cl::desc("Override the module's target"),
                                cl::cat(Category));
cl::opt<std::string> CPU("mcpu", cl::value_desc("name"),
                         cl::desc("The CPU of functions that name none"),
                         cl::cat(Category));
cl::list<std::string> Features("mattr", cl::CommaSeparated,
                               cl::value_desc("+a,-b"),
                               cl::desc("Features to turn on or off"),
                               cl::cat(Category));
cl::opt<RelocationModel>
    Relocation("relocation-model", cl::init(RelocationModel::PIC),
               cl::desc("How the code will be linked"),
               cl::values(clEnumValN(RelocationModel::PIC, "pic",
                                     "Position-independent (the default)"),
                          clEnumValN(RelocationModel::Static, "static",
                                     "At a fixed address")),
               cl::cat(Category));
cl::opt<bool>
    KeepWide("disable-narrowing",
             cl::desc("Do not give instructions their shorter encodings"),
             cl::cat(Category));
cl::opt<bool> FunctionSections("function-sections",
                               cl::desc("Give each function its own section"),
                               cl::cat(Category));
cl::opt<bool> DataSections("data-sections",
                           cl::desc("Give each data object its own section"),
                           cl::cat(Category));
cl::list<std::string>
    PluginPaths("load", cl::value_desc("library"),
                cl::desc("Load a target that dagsel_add_target built"),
                cl::cat(Category));
cl::opt<bool>
    VerifyStages("verify-machineinstrs",
                 cl::desc("Check each graph, and the code after each pass"),
                 cl::cat(Category));

} // namespace

cl::OptionCategory &getCompilerCategory() { return Category; }

llvm::Error readCompilerOptions(CompilerOptions &Options) {
  if (OptLevel < '0' || OptLevel > '3')
    return llvm::createStringError("the level must be -O0, -O1, -O2 or -O3");
  Options.Triple = TripleName;
  Options.CPU = CPU;
  Options.Features = llvm::join(Features, ",");
  Options.OptLevel = OptLevel - '0';
  Options.IsPIC = Relocation == RelocationModel::PIC;
  Options.Narrow = !KeepWide;
  Options.FunctionSections = FunctionSections;
  Options.DataSections = DataSections;
  Options.Verify = VerifyStages;
  return loadTargets(PluginPaths, Options);
}

} // namespace dagsel
