#include "dagsel/Patterns/Effects.h"

#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;

namespace dagsel::tblgen {

static constexpr std::pair<StringRef, bool Effects::*> Fields[] = {
    {"mayLoad", &Effects::MayLoad},
    {"mayStore", &Effects::MayStore},
    {"hasSideEffects", &Effects::HasSideEffects}};

static std::optional<bool> declared(const Record *Def, StringRef Field) {
  bool IsUnset = false;
  bool Value = Def->getValueAsBitOrUnset(Field, IsUnset);
  return IsUnset ? std::nullopt : std::optional(Value);
}

static void reportContradiction(const Record *Instr, StringRef Field,
                                const SourcePattern &Pattern, bool Implied) {
  PrintError(Instr, "'" + Instr->getName() + "' says " + Field + " = " +
                        (Implied ? "false" : "true") + ", but its pattern at " +
                        locationOf(Pattern.Def) + " implies " + Field + " = " +
                        (Implied ? "true" : "false"));
}

/// An instruction may load what its pattern does not, such as a constant. But
/// nothing orders a pure node among the stores, so it must not write memory.
static void inferFromPattern(const SourcePattern &Pattern, const Record *Instr,
                             Effects &Has) {
  for (auto [Field, Effect] : Fields) {
    if (!(Pattern.Implies.*Effect))
      continue;
    Has.*Effect = true;
    if (declared(Instr, Field) == false)
      reportContradiction(Instr, Field, Pattern, true);
  }
  if (!Pattern.IsOrdered && declared(Instr, "mayStore") == true)
    reportContradiction(Instr, "mayStore", Pattern, false);
}

std::vector<Effects> inferEffects(const PatternSet &Set) {
  const std::vector<InstrModel> &Instrs = Set.Target.Instrs;
  std::vector<Effects> Inferred(Instrs.size());
  for (auto [Instr, Has] : zip(Instrs, Inferred))
    for (auto [Field, Effect] : Fields)
      Has.*Effect = declared(Instr.Def, Field).value_or(false);
  for (const SourcePattern &Pattern : Set.Sources)
    if (Pattern.Instrs.size() == 1)
      inferFromPattern(Pattern, Instrs[Pattern.Instrs[0]].Def,
                       Inferred[Pattern.Instrs[0]]);

  // Of several instructions, any one might be the one with the effect.
  for (const SourcePattern &Pattern : Set.Sources)
    for (auto [Field, Effect] : Fields)
      if (Pattern.Implies.*Effect && Pattern.Instrs.size() > 1 &&
          none_of(Pattern.Instrs, [&, Effect = Effect](unsigned Opcode) {
            return Inferred[Opcode].*Effect;
          }))
        PrintError(Pattern.Def, "this pattern implies " + Field +
                                    ", but none of " + Set.getName(Pattern) +
                                    " has it; declare it on the one that does");
  return Inferred;
}

} // namespace dagsel::tblgen
