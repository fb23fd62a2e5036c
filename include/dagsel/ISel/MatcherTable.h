// The form of the table that dag-tblgen makes from a target's patterns.
//
// The matcher keeps the values that it has reached in numbered slots: the root
// in slot 0, and each node's operands in consecutive ones. A test has no side
// effect but to fill slots, so failing is a jump and nothing is ever undone.
#pragma once

#include "dagsel/Machine/MachineFunction.h"
#include "dagsel/SelectionDAG/Node.h"

namespace dagsel {

class MatchContext;

inline constexpr unsigned MaxMatchSlots = 128;
inline constexpr unsigned SlotsPerNode = 4;
inline constexpr unsigned MaxComplexOperands = 32;
inline constexpr unsigned MaxPatternTemporaries = 32;
inline constexpr unsigned MaxFixedOperands = 16;

struct MatchStep {
  /// `Arg` is what each comment says, and `Into` is the first slot, or complex
  /// operand, that the step fills.
  enum Kind : uint8_t {
    Opcode,      ///< The opcode. Fills slots with the node's inline operands.
    Operands,    ///< How many operands to fetch, wherever they are kept.
    Type,        ///< A position in TypeSets.
    PayloadType, ///< The same, for the type in the payload.
    CondCode,    ///< The same table, read as a set of conditions.
    Integer,     ///< A position in Integers.
    Same,        ///< The other slot.
    OneUse,
    FoldableLoad,
    Features,     ///< A position in FeatureTests.
    Predicate,    ///< A position in Predicates.
    Complex,      ///< A position in ComplexPatterns.
    SwitchOpcode, ///< How many Opcode steps follow; each `Jump` is a case.
    Accept,       ///< A position in Patterns; `Jump` is its first EmitStep.
    Reject,
  };
  Kind Op;
  uint8_t Slot, Into;
  uint16_t Arg;
  /// Where to go on failure. Success goes on to the next step.
  uint16_t Jump;

  auto operator<=>(const MatchStep &) const = default;
};

struct EmitStep {
  static constexpr uint16_t AnyClass = 0xffff;
  enum Kind : uint8_t {
    Done,
    Instruction, ///< `Arg` is the opcode. Steps for `Slot` operands follow.
    Materialize, ///< Puts the value in `Slot` into temporary `Arg`.
    Compare,     ///< Selects the setcc in `Slot` by the patterns for COMPARE.
    Reuse,       ///< The root's result is in the register of `Slot`.
    // Register operands; `Arg` is the class.
    DefResult,
    DefTemporary,
    UseValue,
    UseTemporary,
    // Other operands.
    Leaf,      ///< A constant or a frame object.
    Symbol,    ///< `Arg` has its TargetFlags.
    Literal,   ///< `Arg` is a position in Integers.
    Transform, ///< `Arg` is a position in Transforms.
    Complex,   ///< `Arg` complex operands, from `Slot` on.
    Physical,  ///< `Arg` is the register.
    PoolSplat, ///< `Arg` is a position in Integers.
    Absent,
    Taken,
    NotTaken,
    JumpTable,
  };
  Kind Op;
  /// A slot, a result or a temporary.
  uint8_t Slot;
  uint16_t Arg;

  auto operator<=>(const EmitStep &) const = default;
};

struct FeatureTest {
  FeatureMask Required, Excluded;
  auto operator<=>(const FeatureTest &) const = default;
};

/// Where matching starts for one opcode: at `Entries[Row + type]`, where the
/// type is that of the value in `KeySlot`.
struct RootDispatch {
  uint16_t Row;
  uint8_t KeySlot;
};

/// What the fast tier tells apart in each of the first two operands.
enum class OperandKind : uint8_t { Register, Immediate, Comparison };
inline constexpr unsigned NumOperandKinds = 3;

constexpr OperandKind kindOf(ISD::NodeType Opc) {
  // Branches here would be hard to predict.
  return static_cast<OperandKind>(
      (Opc == ISD::Constant) * index(OperandKind::Immediate) +
      (Opc == ISD::SETCC) * index(OperandKind::Comparison));
}

/// By the kind of the first operand, then of the second: the step that accepts
/// the node, after any predicates, or step 0 if the fast tier has no pattern.
using FastEntry =
    std::array<std::array<uint16_t, NumOperandKinds>, NumOperandKinds>;

/// A pattern as its author wrote it. Text is a position in `Strings`.
struct PatternInfo {
  uint32_t Source, Result, Name, Location;
};

/// The table once more, unfactored, to explain a choice: one pattern that is
/// tried from one entry, in order of priority.
struct Candidate {
  uint16_t Entry, Pattern;
  uint32_t FirstTest : 24, NumTests : 8;
};
struct CandidateTest {
  MatchStep Step;
  /// What the test asks for, in the words of the description.
  uint32_t Wanted;
};

/// One way to match a pattern, and what it emits.
struct PatternVariant {
  uint16_t FirstEmitStep, Info;
};

struct MatcherTable {
  using PredicateFn = bool (*)(const MatchContext &, SDValue);
  using TransformFn = int64_t (*)(const MatchContext &, SDValue);
  using ComplexFn = bool (*)(const MatchContext &, SDValue, MachineOperand *);

  /// By opcode. Row 0 leads to step 0, which rejects.
  llvm::ArrayRef<RootDispatch> Roots;
  llvm::ArrayRef<uint16_t> Entries;
  /// In step with `Entries`: a position in `FastEntries`.
  llvm::ArrayRef<uint16_t> FastRows;
  llvm::ArrayRef<FastEntry> FastEntries;
  llvm::ArrayRef<MatchStep> Steps;
  llvm::ArrayRef<PatternVariant> Patterns;
  llvm::ArrayRef<EmitStep> EmitSteps;
  llvm::ArrayRef<uint32_t> TypeSets;
  llvm::ArrayRef<int64_t> Integers;
  llvm::ArrayRef<FeatureTest> FeatureTests;
  llvm::ArrayRef<PredicateFn> Predicates;
  llvm::ArrayRef<TransformFn> Transforms;
  llvm::ArrayRef<ComplexFn> ComplexPatterns;
  /// By SimpleType.
  llvm::ArrayRef<RegClassId> ClassOfType;
  /// At A * (number of classes) + B: the class that serves as both.
  llvm::ArrayRef<RegClassId> JoinedClasses;

  llvm::ArrayRef<PatternInfo> Infos;
  llvm::ArrayRef<Candidate> Candidates;
  llvm::ArrayRef<CandidateTest> CandidateTests;
  const char *Strings;
};

} // namespace dagsel
