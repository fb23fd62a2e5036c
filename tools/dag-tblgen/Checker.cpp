// -check: the checks of the patterns and of a load-store target's tables, and a
// count of what passed.

#include "Output.h"
#include "dagsel/Patterns/DecisionTree.h"
#include "dagsel/Patterns/Effects.h"

#include "llvm/TableGen/Record.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace dagsel::tblgen;

static void check(const RecordKeeper &Records, raw_ostream &OS) {
  TargetModel Target(Records);
  PatternSet Set(Target);
  checkPatterns(Set);
  inferEffects(Set);
  DecisionTree Tree(Set);
  if (!Records.getAllDerivedDefinitionsIfDefined("FrameInstructions").empty()) {
    emitDescriptors(Records, nulls());
    emitLoadStore(Records, nulls());
  }
  OS << Target.Name << ": " << Target.Instrs.size() << " instructions, "
     << Set.Sources.size() << " patterns, " << Tree.Steps.size()
     << " matcher steps, " << Set.Operands.Predicates.values().size()
     << " predicates\n";
}

static Generator<check> CheckerOption("check",
                                      "Check the description (the default)",
                                      /*ByDefault=*/true);
