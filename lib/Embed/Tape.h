// A function as its front end gave it. A graph needs its blocks in order and
// their parameters first, and neither is known until the function ends.
#pragma once

#include "dagsel/DebugInfo/Function.h"
#include "dagsel/SelectionDAG/Node.h"
#include "dagsel/SelectionDAG/Signature.h"
#include "dagsel/Support/FunctionInfo.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace dagsel::embed {

struct StructSignature;

struct StoredSignature {
  std::vector<ArgInfo> Params, Results;
  bool IsVariadic = false, MayCollect = true;
  CallConv Convention = CallConv::C;
  /// Null unless the lists are what the ABI has made of structs.
  std::shared_ptr<const StructSignature> Structs;

  Signature view() const {
    return {.Params = Params,
            .Results = Results,
            .IsVarArg = IsVariadic,
            .NumFixedParams = static_cast<uint32_t>(Params.size()),
            .Convention = Convention};
  }
  bool returnsStruct() const;
};

/// A position in Tape::Steps, which also names the step's value.
using StepId = uint32_t;

struct Step {
  /// Steps that are no nodes. The payload is the variable.
  static constexpr auto Read = ISD::NumGenericOpcodes;
  static constexpr auto Write = ISD::FirstTargetOpcode;
  /// Two more, which borrow opcodes that no front end may use: a constant that
  /// is given by its bits, and Builder::shuffleBy.
  static constexpr auto Bits = ISD::LEGAL_PARTS;
  static constexpr auto LookUp = ISD::COMPARE;
  /// The start of a landing pad. Payload: its action.
  static constexpr auto Landing = ISD::BUILTIN_SETJMP;

  /// As in a node, but a float constant's payload is a double, an integer's is
  /// signed, and those of the others that need a pool are the tape's.
  ISD::NodeType Opc = ISD::EntryToken;
  /// Later results are RESULT steps that follow this one.
  uint16_t NumResults = 1;
  MVT VT{};
  /// None for what every block may use.
  BlockId Block = BlockId::None;
  /// The next of its block, or zero.
  StepId Next = 0;
  uint32_t FirstOperand = 0, NumOperands = 0;
  uint64_t Payload = 0;
};

/// Most steps are of these, so they are recorded and played by a shorter way.
constexpr bool isIntegerBinary(ISD::NodeType Opc) {
  return Opc >= ISD::ADD && Opc <= ISD::ROTR;
}

struct Tape {
  struct Run {
    StepId First = 0, Last = 0;
    uint32_t FirstEdge = 0, NumEdges = 0;
    SymbolId Label = SymbolId::None;
    bool IsEnded = false, IsCold = false, IsPad = false;
  };
  struct Call {
    /// Its parameters and then its results, in `CallValues`.
    uint32_t First = 0, NumParams = 0, NumFixedParams = 0;
    bool IsVariadic = false, IsTailCall = false, MayCollect = true;
    CallConv Convention = CallConv::C;
  };
  struct ForRuntime {
    llvm::DenseMap<StepId, uint64_t> Tags;
    std::vector<StepId> ReferenceValues;
    std::vector<uint32_t> ReferenceVariables;
    /// For each step that stack maps have added: the one that it is for.
    std::vector<StepId> Causes;
    StepId FirstAdded = UINT32_MAX;
    /// The steps between these two only move the structs of that call.
    StepId StructCall = 0, EndOfStructCall = 0;
    std::shared_ptr<ExceptionTable> Exceptions;
    /// Where calls unwind to. The entry stands for none.
    BlockId Pad = BlockId::Entry;
  };

  FunctionInfo Info;
  std::string CPU, Features;
  StoredSignature Own;
  /// The first is not used, and the function's parameters come next.
  llvm::SmallVector<Step, 0> Steps;
  llvm::SmallVector<StepId, 0> Operands;
  std::vector<Run> Blocks;
  /// Without arguments. A switch has its default first, then one for each case,
  /// whose value is an operand.
  std::vector<Edge> Edges;
  std::vector<MVT> Variables;
  std::vector<FrameObject> Frame;
  std::vector<Call> Calls;
  std::vector<ArgInfo> CallValues;
  /// The masks of shuffles, each as long as its result.
  std::vector<int> Lanes;
  /// Those of constants, each as many as its lanes need.
  std::vector<uint64_t> Words;
  bool HasColdBlocks = false;
  ForRuntime Runtime;

  /// Null unless it has been described.
  std::shared_ptr<debug::Function> Debug;
  /// For each location that has been set: the first step that has it.
  std::vector<StepId> LocationStarts;
  /// Variables, and frame objects, each with the source's variable that it is.
  std::vector<std::pair<uint32_t, uint32_t>> NamedVariables, NamedSlots;

  llvm::ArrayRef<StepId> operands(const Step &S) const {
    return llvm::ArrayRef(Operands).slice(S.FirstOperand, S.NumOperands);
  }
  llvm::ArrayRef<Edge> edges(BlockId B) const {
    const Run &Owner = Blocks[index(B)];
    return llvm::ArrayRef(Edges).slice(Owner.FirstEdge, Owner.NumEdges);
  }
  /// Keeps its memory.
  void clear() {
    [](auto &...Lists) {
      (Lists.clear(), ...);
    }(Steps, Operands, Blocks, Edges, Variables, Frame, Calls, CallValues,
      Lanes, Words, LocationStarts, NamedVariables, NamedSlots);
    Debug.reset();
    Runtime = ForRuntime();
    HasColdBlocks = false;
  }
};

} // namespace dagsel::embed
