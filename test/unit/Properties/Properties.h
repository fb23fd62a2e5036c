// What must hold for every random function.
#pragma once

#include "RandomFunction.h"

#include "dagsel/Compiler/Compiler.h"

namespace dagsel::test {

enum class Property : uint8_t {
  Fold,
  Combine,
  Legalize,
  LegalizeAndCombine,
  Analyses,
  Sharing,
  RoundTrip,
};

struct Verdict {
  /// False if every run had undefined behavior, or needed a library call.
  bool WasTested = false;
  /// Empty if the property held.
  std::string Failure{};
};

Verdict check(Property P, Recipe What);

/// Compiles the functions together with a table of their inputs and of the
/// results that the evaluator gives, for test/Properties/Inputs/driver.c.
llvm::Error compileCases(llvm::ArrayRef<Recipe> Recipes,
                         const CompilerOptions &Options,
                         llvm::raw_ostream &Out);

/// Writes the unfolded function as a `.dag` file.
llvm::Error printCase(Recipe What, const CompilerOptions &Options,
                      llvm::raw_ostream &OS);

} // namespace dagsel::test
