// Questions about vector values, and the tools that take them apart.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

#include "llvm/ADT/APInt.h"

namespace dagsel {

SDValue peekThroughBitcasts(const SelectionDAG &DAG, SDValue V);

/// These two look through bitcasts and ignore undefined lanes, but at least one
/// lane must be defined.
bool isBuildVectorAllOnes(const SelectionDAG &DAG, SDValue V);
bool isBuildVectorAllZeros(const SelectionDAG &DAG, SDValue V);

/// A BUILD_VECTOR of integer or float constants and UNDEFs.
bool isBuildVectorOfConstants(const SelectionDAG &DAG, SDValue V);

/// SCALAR_TO_VECTOR, or a BUILD_VECTOR of several lanes that defines only the
/// first.
bool isScalarToVector(const SelectionDAG &DAG, SDValue V);

/// The node has operands, and each is UNDEF.
bool allOperandsUndef(const SelectionDAG &DAG, SDValue V);

/// The scalar in every lane of a BUILD_VECTOR, or no value.
SDValue getSplatValue(const SelectionDAG &DAG, SDValue V,
                      bool AllowUndefs = true);

/// The zero-extended value of an integer constant of up to 64 bits, or of every
/// defined lane of a vector of them.
std::optional<uint64_t> getConstantOrSplatValue(const SelectionDAG &DAG,
                                                SDValue V,
                                                bool AllowUndefs = true);

/// The bits of a constant, as a BITCAST to one integer would give them.
struct ConstantBits {
  llvm::APInt Value; ///< Zero wherever it is undefined.
  llvm::APInt Undefined;
};

/// For a constant scalar or vector, or UNDEF.
std::optional<ConstantBits> getBitsOfConstant(const SelectionDAG &DAG,
                                              SDValue V);

/// The shortest pattern that fills a constant vector when repeated. It is found
/// by halving, and has at least `MinSplatBits` bits.
std::optional<ConstantBits> isConstantSplat(const SelectionDAG &DAG, SDValue V,
                                            unsigned MinSplatBits = 8);

/// Each lane of the result depends only on the same lane of the operands.
constexpr bool isLaneWise(ISD::NodeType Opc) {
  return Opc == ISD::FREEZE || Opc == ISD::AssertZext ||
         Opc == ISD::AssertSext ||
         (Opc >= ISD::ADD && Opc <= ISD::VSELECT && Opc != ISD::BITCAST);
}

/// Does a lane-wise operation one lane at a time, and gathers each result in a
/// BUILD_VECTOR.
ValuePair unrollVectorOp(SelectionDAG &DAG, const NodeDesc &Desc);

/// The first `Lanes` lanes of a vector, with undefined ones past its end.
SDValue resizeVector(SelectionDAG &DAG, SDValue V, unsigned Lanes);

} // namespace dagsel
