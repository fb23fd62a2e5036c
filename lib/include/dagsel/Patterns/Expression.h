// Turns the predicates and transforms of a description into C++.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace llvm {
class Init;
class Record;
} // namespace llvm

namespace dagsel::tblgen {

/// The C++ for an operand of `Operator` that is only a name.
using NameResolver = llvm::function_ref<std::string(
    llvm::StringRef Name, const llvm::Record *Operator)>;

/// A C++ expression over the node `N`. Errors are reported at `Owner`.
std::string compileExpression(const llvm::Init *Expression,
                              const llvm::Record *Owner,
                              NameResolver Resolve = {});

/// The body of a function that tests a fragment's predicate, with its white
/// space normalized so that equal code compares equal. It is empty if the
/// predicate always holds.
std::string predicateBody(const llvm::Record *Fragment);

/// The body of a function that applies an SDNodeXForm.
std::string transformBody(const llvm::Record *XForm);

} // namespace dagsel::tblgen
