// Arithmetic, conversions and a target's own nodes mean what the .td files say,
// as they do to dag-prove. What only moves lanes is here, because those files
// have neither lists of operands nor poison for single lanes.

#include "Operations.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dagsel::prove;
using namespace dagsel::ISD;

namespace dagsel::refine {

Operations::Operations(Query &Q, const SelectionDAG &DAG, OpenBits &Open)
    : Q(Q), DAG(DAG), Open(Open), Meanings(Q, Side::Result, true),
      True(Q.Z.bool_val(true)), False(Q.Z.bool_val(false)), IsDefined(True),
      Signals(False) {
  for (const Record *Def : Q.Desc.Records.getAllDerivedDefinitions("SDNode"))
    Records.emplace(Q.Desc.Target ? Q.Desc.Target->opcodeOf(Def)
                                  : tblgen::TargetModel::genericOpcodeOf(Def),
                    Def);
}

Term Operations::poisonIf(const z3::expr &Condition, Term Value) {
  Value.IsPoison = either(Value.IsPoison, Condition);
  return Open.Part == Role::LoweredResult ? Open.freeze(Value) : Value;
}

Terms Operations::reinterpret(Terms Lanes, unsigned Width) const {
  if (!DAG.getDataLayout().IsBigEndian)
    return regroup(Lanes, Width);
  std::ranges::reverse(Lanes);
  Lanes = regroup(Lanes, Width);
  std::ranges::reverse(Lanes);
  return Lanes;
}

/// Each result, whole.
std::vector<Term> Operations::applyMeaning(const NodeDesc &Desc,
                                           const Terms &Operands,
                                           ArrayRef<MVT> OperandTypes) {
  std::vector<NodeValue> Args;
  bool HasUndef = false;
  z3::expr_vector From(Q.Z), To(Q.Z);
  // The conditions of each node are simplified, and operands grow with the
  // function. Stand-ins keep that from taking quadratic time.
  auto StandIn = [&](const z3::expr &Real) {
    if (Real.is_numeral() || Real.is_false())
      return Real;
    To.push_back(Real);
    From.push_back(Q.Z.constant(("operand!" + utostr(To.size())).c_str(),
                                Real.get_sort()));
    return From.back();
  };
  for (auto [Operand, VT] : zip(Operands, OperandTypes)) {
    Args.push_back(
        {VT, StandIn(Operand.Bits),
         resizeBits(toBit(StandIn(Operand.IsPoison)), VT.getNumLanes(), true)});
    HasUndef |= Operand.HasUndef;
  }
  TypedNode Types{{}, Desc.VT, Desc.SecondVT};
  if (Desc.Opc == SIGN_EXTEND_INREG)
    Types.NarrowWidth = MVT::fromRaw(Desc.Payload).getSizeInBits();
  NodeValue Value = Meanings.applyNode(Records.at(Desc.Opc), Types,
                                       Q.Z.bv_val(Desc.Payload, 64), Args);

  // The meanings of float operations leave open only the bits of a NaN.
  bool IsNaN = Desc.VT.isFloatingPoint() || isTargetOpcode(Desc.Opc);
  bool HasUnknowns = !Q.Unknowns.empty();
  for (const z3::expr &Unknown : std::exchange(Q.Unknowns, {})) {
    unsigned Width = widthOf(Unknown);
    From.push_back(Unknown);
    To.push_back(IsNaN ? Open.makeNaNBits(Width) : Open.makeFixed(Width));
  }
  auto ToCondition = [&](const z3::expr &Bits) {
    return toTruth(Bits).simplify().substitute(From, To);
  };
  for (const Goal &Requirement : std::exchange(Q.Goals, {}))
    IsDefined = both(IsDefined, ToCondition(Requirement.Actual));
  bool IsKnown = !HasUnknowns && all_of(Operands, [](const Term &Operand) {
    return Operand.Bits.is_numeral();
  });
  std::vector<Term> Results;
  for (std::optional<z3::expr> Bits : {{Value.Bits}, Value.Second})
    if (Bits)
      Results.push_back(
          poisonIf(ToCondition(Value.Poison),
                   {(IsKnown ? Bits->simplify() : *Bits).substitute(From, To),
                    False, HasUndef}));
  return Results;
}

void Operations::checkFloats(const NodeDesc &Desc, const Terms &Operands,
                             MVT From) {
  bool Computes = (Desc.Opc >= FADD && Desc.Opc <= FROUNDEVEN &&
                   (Desc.Opc < FNEG || Desc.Opc > FCOPYSIGN)) ||
                  Desc.Opc == FP_ROUND || Desc.Opc == FP_EXTEND;
  bool Converts = Desc.Opc >= FP_TO_SINT && Desc.Opc <= UINT_TO_FP;
  if (!Computes && !Converts && (Desc.Opc != SETCC || From.isInteger()))
    return;
  for (MVT VT : {Desc.VT, From})
    if (VT.getSizeInBits() > 64)
      return Q.giveUp("floats have no semantics beyond 64 bits");
  for (const Term &Operand : Computes ? Operands : Terms())
    Signals =
        either(Signals, toTruth(Interpreter(Q, Meanings.Machine, Side::Result)
                                    .call(Q.Desc.Records.getDef("isSignalling"),
                                          Value{Operand.Bits})
                                    .Bits));
}

std::vector<Term> Operations::applyToLane(const NodeDesc &Desc,
                                          const Terms &Operands,
                                          ArrayRef<MVT> OperandTypes) {
  const Term &A = Operands[0];
  unsigned Width = Desc.VT.getSizeInBits();
  switch (Desc.Opc) {
  case FREEZE:
    return {Open.freeze(A)};
  case AssertZext:
  case AssertSext: {
    z3::expr Narrow =
        resizeBits(A.Bits, MVT::fromRaw(Desc.Payload).getSizeInBits(), false);
    return {
        poisonIf((resizeBits(Narrow, Width, Desc.Opc == AssertSext) != A.Bits)
                     .simplify(),
                 A)};
  }
  case ANY_EXTEND:
    return {join({A, Open.makeUndef(Width - widthOf(A.Bits))})};
  case BUILD_PAIR:
    return {join(Operands)};
  case TRUNCATE:
  case EXTRACT_ELEMENT:
    return {regroup(A, Width)[Desc.Payload]};
  case SELECT:
  case VSELECT: {
    Term Chosen = choose(toTruth(A.Bits), Operands[1], Operands[2]);
    Chosen.HasUndef |= A.HasUndef;
    z3::expr IsMixed =
        widthOf(A.Bits) == 1 ? False : (A.Bits != 0 && ~A.Bits != 0).simplify();
    return {poisonIf(either(A.IsPoison, IsMixed), Chosen)};
  }
  default:
    checkFloats(Desc, Operands, OperandTypes[0]);
    return applyMeaning(Desc, Operands, OperandTypes);
  }
}

Term Operations::apply(NodeType Opc, MVT VT, const Terms &Operands,
                       MVT OperandType, uint64_t Payload) {
  return applyToLane({Opc, VT, {}, Payload}, Operands,
                     std::vector(Operands.size(), OperandType))[0];
}

Terms Operations::moveLanes(const NodeDesc &Desc, ArrayRef<Terms> Operands) {
  Terms All, Lanes;
  for (const Terms &Operand : Operands)
    append_range(All, Operand);
  unsigned Count = Desc.VT.getNumLanes(), Width = Desc.VT.getScalarSizeInBits();
  const Term &Index = All.back();
  z3::expr Position =
      resizeBits(Index.Bits, std::max(widthOf(Index.Bits), 32U), false);
  auto IsAt = [&](int Lane) {
    return Position.is_numeral() ? (Position == Lane).simplify()
                                 : Position == Lane;
  };
  auto CheckIndex = [&] {
    int Limit = Operands[0].size();
    for (Term &Lane : Lanes) {
      Lane.HasUndef |= Index.HasUndef;
      Lane = poisonIf(
          either(Index.IsPoison, z3::uge(Position, Limit).simplify()), Lane);
    }
  };

  switch (Desc.Opc) {
  case EXTRACT_VECTOR_ELT:
    Lanes = {All[0]};
    for (auto [I, Lane] : enumerate(Operands[0]))
      Lanes[0] = choose(IsAt(I), Lane, Lanes[0]);
    CheckIndex();
    return Lanes;
  case INSERT_VECTOR_ELT:
    for (auto [I, Lane] : enumerate(Operands[0]))
      Lanes.push_back(choose(IsAt(I), Operands[1][0], Lane));
    CheckIndex();
    return Lanes;
  case EXTRACT_SUBVECTOR:
    return ArrayRef(All).slice(Desc.Payload, Count);
  case INSERT_SUBVECTOR:
    Lanes = Operands[0];
    std::ranges::copy(Operands[1], &Lanes[Desc.Payload]);
    return Lanes;
  case VECTOR_SHUFFLE:
    for (int From : DAG.getShuffleMask(Desc.Payload))
      Lanes.push_back(From < 0 ? Open.makeUndef(Width) : All[From]);
    return Lanes;
  case SIGN_MASK:
    for (const Term &Lane : All)
      Lanes.push_back(regroup(Lane, 1).back());
    return regroup(Lanes, Width);
  default:
    while (All.size() != Count)
      All.push_back(Open.makeUndef(Width));
    return All;
  }
}

Term Operations::reduce(const NodeDesc &Desc, ArrayRef<Terms> Operands) {
  static constexpr NodeType Steps[] = {
      ADD,  MUL,     AND,     OR,       XOR,      SMIN, SMAX, UMIN,
      UMAX, FMINNUM, FMAXNUM, FMINIMUM, FMAXIMUM, FADD, FMUL};
  Terms Lanes = Operands.size() > 1 ? Operands[1] : Terms();
  append_range(Lanes, Operands[0]);
  // A lone NaN need not come out with its payload either.
  if (Lanes.size() == 1 && Desc.VT.isFloatingPoint())
    Lanes.push_back(Operands[0][0]);
  Term Total = Lanes[0];
  for (const Term &Lane : drop_begin(Lanes))
    Total =
        apply(Steps[Desc.Opc - VECREDUCE_ADD], Desc.VT, {Total, Lane}, Desc.VT);
  return Total;
}

std::vector<Terms> Operations::apply(const NodeDesc &Desc,
                                     ArrayRef<Terms> Operands,
                                     ArrayRef<MVT> OperandTypes) {
  unsigned Width = Desc.VT.getScalarSizeInBits();
  std::vector<Terms> Results;
  if ((isTargetOpcode(Desc.Opc) && !hasTrait(Desc.Opc, Effect)) ||
      (Desc.Opc >= SLANESUM && Desc.Opc <= UDOTSUM)) {
    Terms Wholes;
    for (const Terms &Operand : Operands)
      Wholes.push_back(join(Operand));
    for (auto [Whole, VT] : zip(applyMeaning(Desc, Wholes, OperandTypes),
                                std::array{Desc.VT, Desc.SecondVT}))
      Results.push_back(regroup(Whole, VT.getScalarSizeInBits()));
    return Results;
  }
  switch (Desc.Opc) {
  case BITCAST:
    return {reinterpret(Operands[0], Width)};
  case BUILD_VECTOR ... VECTOR_SHUFFLE:
  case SIGN_MASK:
    return {moveLanes(Desc, Operands)};
  case VECREDUCE_ADD ... VECREDUCE_SEQ_FMUL:
    return {{reduce(Desc, Operands)}};
  case FREEZE ... AssertSext:
  case ADD ... UINT_TO_FP:
  case SIGN_EXTEND_INREG ... VSELECT: {
    NodeDesc Scalar{Desc.Opc,
                    Desc.VT.getScalarType(),
                    {},
                    Desc.Payload,
                    Desc.SecondVT.getScalarType()};
    std::vector<MVT> Types;
    for (MVT VT : OperandTypes)
      Types.push_back(VT.getScalarType());
    Results.resize(Desc.SecondVT ? 2 : 1);
    for (unsigned I = 0; I != Desc.VT.getNumLanes(); ++I) {
      Terms Inputs;
      // The condition of a SELECT serves all lanes.
      for (const Terms &Operand : Operands)
        Inputs.push_back(Operand[Operand.size() == 1 ? 0 : I]);
      for (auto [Result, Lane] :
           zip(Results, applyToLane(Scalar, Inputs, Types)))
        Result.push_back(Lane);
    }
    return Results;
  }
  default:
    Q.giveUp(Twine("the node ") +
             (isTargetOpcode(Desc.Opc) ? getNameOf(Records.at(Desc.Opc))
                                       : getOpcodeName(Desc.Opc)) +
             " is not modelled");
    return {};
  }
}

} // namespace dagsel::refine
