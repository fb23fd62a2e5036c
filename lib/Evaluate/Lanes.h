// The meaning of the operations that work on one lane at a time.
#pragma once

#include "dagsel/Evaluate/Evaluator.h"

namespace dagsel::eval {

/// The types are scalar. `From` is that of the first operand.
struct LaneOperation {
  ISD::NodeType Opc;
  MVT VT, From;
  uint64_t Payload = 0;
  MVT SecondVT{};
};

struct LaneResult {
  Lane First{}, Second{};
  /// If set, the behavior is undefined: "divides by zero".
  const char *Fault = nullptr;
};

/// Any opcode from FREEZE to VSELECT but BITCAST and LEGAL_PARTS.
LaneResult evaluateLane(const LaneOperation &Op, llvm::ArrayRef<Lane> Operands);

// The same for operands that have no undefined bits.
LaneResult evaluateInteger(const LaneOperation &Op,
                           llvm::ArrayRef<llvm::APInt> Operands);
Lane evaluateFloat(const LaneOperation &Op,
                   llvm::ArrayRef<llvm::APInt> Operands);

/// Whether the defined bits alone make it a quiet NaN.
bool isSurelyQuietNaN(const Lane &Value, MVT VT);

/// All ones or all zeros.
inline Lane makeBoolean(bool Holds, MVT VT) {
  return Lane::defined(llvm::APInt(VT.getSizeInBits(), -uint64_t{Holds}, true));
}

} // namespace dagsel::eval
