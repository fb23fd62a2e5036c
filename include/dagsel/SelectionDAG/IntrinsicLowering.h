// Builds calls of a target's own LLVM intrinsics, by its IntrinsicRule records.
#pragma once

#include "dagsel/SelectionDAG/TargetLowering.h"

namespace dagsel {

/// A request for a node, as an IntrinsicFunction gets it.
struct IntrinsicCall : NodeDesc {
  /// Where the results after the first go. They have the type `SecondVT`. It is
  /// empty unless the function is the root of its rule.
  llvm::MutableArrayRef<SDValue> LaterResults{};
};

/// Returns the first result, or the chain if there is none. No value means that
/// the call is not supported.
using IntrinsicFunction = SDValue (*)(SelectionDAG &, const IntrinsicCall &);

/// Makes the node as it is asked for, as a rule does that names no function.
/// There is no value if it is the target's own, and one of its types is
/// illegal.
SDValue getIntrinsicNode(SelectionDAG &DAG, const IntrinsicCall &Call);

/// One term of the result of a rule. Its operands follow it.
struct IntrinsicStep {
  enum Kind : uint8_t {
    Argument, ///< Number `Value`, or the last if that is negative.
    AllArguments,
    LeadingArguments,
    Integer,
    Payload,         ///< `Value`
    ArgumentPayload, ///< An Argument, from `Least` to `Most` if those differ.
    ElementPayload,
    Node,
  } Op;
  int64_t Value = 0, Least = 0, Most = 0;
  /// Other is the type of the call's result, and None one that is inferred.
  SimpleType Type = SimpleType::None;
  uint8_t NumOperands = 0;
  ISD::NodeType Opc = ISD::EntryToken;
  IntrinsicFunction Function = getIntrinsicNode;
};

struct IntrinsicRow {
  /// Without "llvm.", and without the types of an overload.
  const char *Name;
  /// As -mattr spells `Required`.
  const char *Features;
  FeatureMask Required, Excluded;
  /// A bit for each SimpleType that the first result may have.
  uint32_t Types;
  uint32_t FirstStep;
};

struct IntrinsicTable {
  /// Sorted by name.
  llvm::ArrayRef<IntrinsicRow> Rows;
  llvm::ArrayRef<IntrinsicStep> Steps;
};

/// Whether the subtarget has the features of some rule for that name.
bool hasTargetIntrinsic(const TargetLowering &TLI, llvm::StringRef Name);

/// Builds a call for the target of `DAG`, and writes a value to `Results` for
/// each of `Types`. `Name` is as in IR, but without the types of an overload.
/// Returns false if it is not supported. A missing feature or a bad immediate
/// fails the graph, with a message that says so. `ElementBytes` is the size of
/// the call's `elementtype`, if it has one.
bool buildTargetIntrinsic(SelectionDAG &DAG, llvm::StringRef Name,
                          llvm::ArrayRef<SDValue> Args,
                          llvm::ArrayRef<MVT> Types,
                          llvm::MutableArrayRef<SDValue> Results,
                          uint64_t ElementBytes = 0);

} // namespace dagsel
