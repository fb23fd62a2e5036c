// Intrinsics that compute values from values.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel {

/// Builds the intrinsic with the llvm::Intrinsic::ID `Id`. `SecondVT` is none
/// unless it has two results. Returns no values if it is not known.
ValuePair buildArithmetic(SelectionDAG &DAG, unsigned Id, MVT VT, MVT SecondVT,
                          llvm::ArrayRef<SDValue> Args);

/// The same, for those that become calls to the math library.
ValuePair buildMathCall(SelectionDAG &DAG, unsigned Id, MVT VT, MVT SecondVT,
                        llvm::ArrayRef<SDValue> Args);

/// `round`, `lround` or `lrint` without a call, or no value. It may raise other
/// exceptions than the library, so it is not for strict code.
SDValue buildRounding(SelectionDAG &DAG, unsigned Id, MVT VT, SDValue V);

/// As buildArithmetic, for the products and quotients of fixed-point numbers.
SDValue buildFixedPoint(SelectionDAG &DAG, unsigned Id, MVT VT,
                        llvm::ArrayRef<SDValue> Args);

/// `llvm.is.fpclass`, in a way that raises no exception.
SDValue buildClassTest(SelectionDAG &DAG, SDValue Value, unsigned Test, MVT VT);

/// Calls a C function. `VT` is MVT::Other if it returns nothing.
SDValue callLibrary(SelectionDAG &DAG, llvm::StringRef Name, MVT VT,
                    llvm::ArrayRef<SDValue> Args);

} // namespace dagsel
