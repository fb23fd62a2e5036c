// What must hold for every random function.
#pragma once

#include "Case.h"

#include "dagsel/Compiler/Compiler.h"

namespace dagsel::test {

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
