// Legalization of vectors.
//
// A vector of illegal type is a LEGAL_PARTS node, a constant BUILD_VECTOR or
// UNDEF. Its parts are legal vectors that hold its lanes in order, or, where no
// register fits, one scalar for each lane.
#pragma once

#include "dagsel/SelectionDAG/TargetLowering.h"

#include <boost/container/small_vector.hpp>

namespace dagsel {

using VectorParts = boost::container::small_vector<SDValue, 8>;

struct VectorLayout {
  /// A legal vector type, or the element type, which may itself be illegal.
  MVT PartVT;
  unsigned NumParts;
};

/// How a vector crosses an edge or a call. A legal type is its own only part.
VectorLayout getVectorLayout(const TargetLowering &TLI, MVT VT);

/// The parts of a vector, as getVectorLayout describes them.
VectorParts splitVector(SelectionDAG &DAG, SDValue Vector);

/// The vector whose parts splitVector gave.
SDValue joinVector(SelectionDAG &DAG, MVT VT, llvm::ArrayRef<SDValue> Parts);

/// The same for an argument or a call's result. Code from elsewhere defines
/// only the low bit of each lane of a mask.
SDValue joinVectorFromABI(SelectionDAG &DAG, MVT VT,
                          llvm::ArrayRef<SDValue> Parts);

/// Answers a request in which the result, an operand or the type in memory is
/// a vector, whether its types are legal or not: it applies the target's
/// action, custom lowering included. Not for calls and terminators.
ValuePair legalizeVectorNode(SelectionDAG &DAG, const NodeDesc &Desc);

} // namespace dagsel
