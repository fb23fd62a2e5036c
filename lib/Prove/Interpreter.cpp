#include "Prove/Interpreter.h"

#include "llvm/Support/SaveAndRestore.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace dagsel::prove {

void Interpreter::fail(const Twine &Message) const {
  PrintFatalError(Callers.front(),
                  Callers.size() == 1
                      ? Message
                      : Message + ", in " + tblgen::locationOf(Callers.back()));
}

Value Interpreter::call(const Record *Meaning, ArrayRef<Value> Args) {
  const DagInit *Parameters = Meaning->getValueAsDag("Parameters");
  if (Parameters->getNumArgs() != Args.size())
    PrintFatalError(Callers.empty() ? Meaning : Callers.back(),
                    "the definition at " + tblgen::locationOf(Meaning) +
                        " takes " + Twine(Parameters->getNumArgs()) +
                        " operands, not " + Twine(Args.size()));
  Scope Names;
  for (auto [I, Arg] : enumerate(Args))
    Names.emplace(Parameters->getArgNameStr(I), Arg);
  return evaluate(Meaning->getValueAsDag("Body"), Names, Meaning);
}

Value Interpreter::evaluate(const Init *Expression, const Scope &Names,
                            const Record *Where) {
  if (Where->isSubClassOf("Contract"))
    Q.Contracts.insert(Where);
  Callers.push_back(Where);
  Value Result = evaluate(Expression, Names);
  Callers.pop_back();
  return Result;
}

const Value &Interpreter::lookUp(StringRef Name, const Scope &Names) const {
  for (const Scope *Candidates : {&Names, &Ambient})
    if (auto Found = Candidates->find(Name); Found != Candidates->end())
      return Found->second;
  fail("nothing here is named $" + Name);
}

Value Interpreter::evaluateArg(const DagInit *Dag, unsigned I,
                               const Scope &Names) {
  if (!isa<UnsetInit>(Dag->getArg(I)))
    return evaluate(Dag->getArg(I), Names);
  Value Named = lookUp(Dag->getArgNameStr(I), Names);
  if (std::optional<z3::expr> Address = std::exchange(Named.Address, {}))
    After.Reads.push_back({Guard, *Address, Named.Bits});
  return Named;
}

void Interpreter::checkArity(const Record *Operator, size_t Given) const {
  int64_t Wanted = Operator->getValueAsInt("NumOperands");
  if (Wanted < 0 ? Given == 0 : std::cmp_not_equal(Given, Wanted))
    fail("'" + Operator->getName() + "' cannot take " + Twine(Given) +
         " operands");
}

Value Interpreter::evaluate(const Init *Expression, const Scope &Names) {
  if (const auto *Number = dyn_cast<IntInit>(Expression))
    return makeNumber(Q.Z, Number->getValue());
  if (const auto *Bit = dyn_cast<BitInit>(Expression))
    return makeNumber(Q.Z, Bit->getValue());
  if (const auto *Def = dyn_cast<DefInit>(Expression))
    return apply(Def->getDef(), {});
  const auto *Dag = dyn_cast<DagInit>(Expression);
  if (!Dag)
    fail("'" + Expression->getAsString() + "' is not an expression");
  const Record *Operator = Dag->getOperatorAsDef(Callers.back()->getLoc());
  StringRef Name = Operator->getName();
  if (Operator->isSubClassOf("Primitive"))
    checkArity(Operator, Dag->getNumArgs());
  if (Name == "ite")
    return evaluateChoice(Dag, Names);
  if (Name == "seq")
    return evaluateSequence(Dag, Names);
  if (Name == "repeat")
    return evaluateLoop(Dag, Names);
  if (Name == "eachLane" || Name == "makeLanes")
    return evaluateLanes(Dag, Names);
  if (Name == "cases")
    return evaluateCases(Dag, Names);
  if (Name == "set" || Name == "setLow")
    return evaluateSet(Dag, Names, Name == "setLow");
  if (Name == "widthOf" && isa<UnsetInit>(Dag->getArg(0)))
    return makeNumber(Q.Z, widthOf(lookUp(Dag->getArgNameStr(0), Names).Bits));
  if (Name == "when") {
    z3::expr Condition = toTruth(evaluateArg(Dag, 0, Names).Bits).simplify();
    for (unsigned I = 1; I != Dag->getNumArgs() && !Condition.is_false(); ++I)
      evaluateGuarded(Condition, Dag, I, Names);
    return nothing();
  }
  std::vector<Value> Args;
  for (unsigned I = 0; I != Dag->getNumArgs(); ++I)
    Args.push_back(evaluateArg(Dag, I, Names));
  return apply(Operator, std::move(Args));
}

Value Interpreter::apply(const Record *Operator, std::vector<Value> Args) {
  StringRef Name = Operator->getName();
  if (Operator->isSubClassOf("Primitive")) {
    checkArity(Operator, Args.size());
    if (std::optional<Value> Result = applyEffect(Name, Args))
      return *Result;
    return applyPrimitive(Q, Name, std::move(Args), Callers.front());
  }
  if (Operator->isSubClassOf("Operator"))
    return call(Operator, Args);
  if (Operator->isSubClassOf("Register") || Operator->isSubClassOf("Flag"))
    return {Before.getRegister(Operator)};
  if (Name == "taken" || Name == "not_taken")
    return {Q.getInput(Name, Q.Desc.PointerWidth)};
  if (Operator->isSubClassOf("CondCode"))
    return makeNumber(Q.Z, Operator->getValueAsInt("Value"));
  if (!Operator->isSubClassOf("ExprOperator"))
    fail("'" + Name + "' cannot stand in an expression");
  const Record *Meaning = Q.Desc.findMeaning(Operator);
  if (!Meaning) {
    Q.giveUp("the operator " + Name + " has no semantics");
    return nothing();
  }
  if (!Operator->isSubClassOf("ValueFact"))
    for (Value &Arg : Args)
      Arg = {resizeBits(Arg.Bits, 64, true), true};
  return {call(Meaning, Args).resize(64), true};
}

std::optional<Value> Interpreter::applyEffect(StringRef Name,
                                              ArrayRef<Value> Args) {
  auto GetPointer = [&] { return Args[0].resize(Q.Desc.PointerWidth); };
  auto GetBytes = [&](int64_t Width) -> unsigned {
    if (Width <= 0 || Width % 8 != 0)
      fail("an access of " + Twine(Width) + " bits");
    return Width / 8;
  };
  if (Name == "unknown") {
    int64_t Width = getKnownNumber(Args[0], Callers.front());
    if (Width <= 0)
      fail("a value cannot have " + Twine(Width) + " bits");
    return Value{Q.makeUnknown(Owner, Width, CurrentLane)};
  }
  if (Name == "isPoison")
    return Value{toBit(Args[0].IsPoison.value_or(Q.Z.bool_val(false)))};
  if (Name == "readMemory" || Name == "memoryAt") {
    z3::expr Data = Before.readMemory(
        GetPointer(), GetBytes(getKnownNumber(Args[1], Callers.front())));
    if (Name == "memoryAt")
      return Value{.Bits = Data, .Address = GetPointer()};
    After.Reads.push_back({Guard, GetPointer(), Data});
    return Value{Data};
  }
  if (Name == "writeMemory") {
    GetBytes(widthOf(Args[1].Bits));
    After.Writes.push_back({Guard, GetPointer(), Args[1].Bits});
  } else if (Name == "jumpTo") {
    After.Destination = z3::ite(Guard, GetPointer(), After.Destination);
    After.HasJumped = After.HasJumped || Guard;
  } else if (Name == "require") {
    Q.require(Owner, z3::implies(Guard, toTruth(Args[0].Bits)),
              "the requirement at " + tblgen::locationOf(Callers.front()));
  } else if (Name == "poisonIf") {
    IsPoison = IsPoison || (Guard && toTruth(Args[0].Bits));
  } else if (Name == "secondResult") {
    SecondResult = Args[0];
  } else {
    return std::nullopt;
  }
  return nothing();
}

Value Interpreter::evaluateGuarded(const z3::expr &Condition,
                                   const DagInit *Dag, unsigned I,
                                   const Scope &Names) {
  SaveAndRestore Narrower(Guard, Condition.is_true() ? Guard
                                 : Guard.is_true()   ? Condition
                                                     : Guard && Condition);
  return evaluateArg(Dag, I, Names);
}

/// Where the condition is known, the other side need not even be well-formed.
Value Interpreter::evaluateChoice(const DagInit *Dag, const Scope &Names) {
  z3::expr Condition = toTruth(evaluateArg(Dag, 0, Names).Bits);
  if (Condition.is_true() || Condition.is_false())
    return evaluateArg(Dag, Condition.is_true() ? 1 : 2, Names);
  return applyPrimitive(Q, "ite",
                        {{toBit(Condition)},
                         evaluateGuarded(Condition, Dag, 1, Names),
                         evaluateGuarded(!Condition, Dag, 2, Names)},
                        Callers.front());
}

Value Interpreter::evaluateCases(const DagInit *Dag, const Scope &Names) {
  if (Dag->getNumArgs() % 2 != 0)
    fail("'cases' takes a key, pairs of a number and a value, and a default");
  Value Key = evaluateArg(Dag, 0, Names);
  auto Apply = [&](StringRef Name, std::vector<Value> Args) {
    return applyPrimitive(Q, Name, std::move(Args), Callers.front());
  };
  Value Result = evaluateArg(Dag, Dag->getNumArgs() - 1, Names);
  for (unsigned I = Dag->getNumArgs() - 2; I != 0; I -= 2) {
    Value IsChosen = Apply("bveq", {Key, evaluateArg(Dag, I - 1, Names)});
    if (z3::expr Truth = toTruth(IsChosen.Bits); !Truth.is_false())
      Result = Apply("ite",
                     {IsChosen, evaluateGuarded(Truth, Dag, I, Names), Result});
  }
  return Result;
}

Value Interpreter::evaluateSequence(const DagInit *Dag, Scope Names) {
  Value Last = nothing();
  for (unsigned I = 0; I != Dag->getNumArgs(); ++I) {
    Last = evaluateArg(Dag, I, Names);
    if (Dag->getArgName(I))
      Names.insert_or_assign(Dag->getArgNameStr(I).str(), Last);
  }
  return Last;
}

Value Interpreter::evaluateLoop(const DagInit *Dag, Scope Names) {
  int64_t Count = getKnownNumber(evaluateArg(Dag, 0, Names), Callers.front());
  Value Carried = evaluateArg(Dag, 1, Names);
  for (int64_t I = 0; I < Count; ++I) {
    Names.insert_or_assign("i", makeNumber(Q.Z, I));
    Names.insert_or_assign(Dag->getArgNameStr(1).str(), Carried);
    Carried = evaluateArg(Dag, 2, Names);
  }
  return Carried;
}

Value Interpreter::evaluateLanes(const DagInit *Dag, const Scope &Names) {
  int64_t Number = getKnownNumber(evaluateArg(Dag, 0, Names), Callers.front());
  if (Number <= 0)
    fail("there must be a lane, of at least one bit");
  int64_t Count = Number;
  Scope Vectors;
  if (Dag->getNumArgs() == 3) {
    const auto *List = dyn_cast<DagInit>(Dag->getArg(1));
    if (!List || List->getNumArgs() == 0)
      fail("'eachLane' needs a list of vectors, such as (ops $a, $b)");
    for (unsigned I = 0; I != List->getNumArgs(); ++I) {
      Value Vector = evaluateArg(List, I, Names);
      if (I == 0)
        Count = std::max<int64_t>(widthOf(Vector.Bits) / Number, 1);
      if (widthOf(Vector.Bits) != Count * Number)
        fail("$" + List->getArgNameStr(I) + " does not have " + Twine(Count) +
             " lanes of " + Twine(Number) + " bits");
      Vectors.emplace(List->getArgNameStr(I), Vector);
    }
  }
  Scope Inner = Names;
  std::vector<z3::expr> Lanes;
  for (int64_t I = 0; I != Count; ++I) {
    Inner.insert_or_assign("i", makeNumber(Q.Z, I));
    for (const auto &[Name, Vector] : Vectors)
      Inner.insert_or_assign(Name, Value{getLane(Vector.Bits, I, Number)});
    Value Lane = evaluateArg(Dag, Dag->getNumArgs() - 1, Inner);
    if (Lane.IsUnsized && Vectors.empty())
      fail("a lane of 'makeLanes' needs a width");
    Lanes.push_back(Lane.IsUnsized ? Lane.resize(Number) : Lane.Bits);
  }
  return {joinLanes(Lanes)};
}

Value Interpreter::evaluateSet(const DagInit *Dag, const Scope &Names,
                               bool KeepsRest) {
  if (Dag->getNumArgs() != 2)
    fail("'set' takes a place and a value");
  Value New = evaluateArg(Dag, 1, Names);
  auto Fit = [&](unsigned Width) {
    if (!New.IsUnsized && widthOf(New.Bits) > Width)
      fail(Twine(widthOf(New.Bits)) + " bits do not fit in " + Twine(Width));
    return New.resize(Width);
  };
  if (const auto *Place = dyn_cast<DefInit>(Dag->getArg(0))) {
    const Record *Register = Place->getDef();
    if (!Register->isSubClassOf("Register") && !Register->isSubClassOf("Flag"))
      fail("'" + Register->getName() + "' is neither a register nor a flag");
    After.setRegister(Register, Guard, Fit(Q.Desc.getRegisterWidth(Register)));
    AssignedRegisters.push_back(Register);
    return nothing();
  }
  StringRef Name = Dag->getArgNameStr(0);
  if (const Value &Place = lookUp(Name, Names); Place.Address) {
    After.Writes.push_back({Guard, *Place.Address, Fit(widthOf(Place.Bits))});
    return nothing();
  }
  auto Found = Outputs.find(Name);
  if (Found == Outputs.end())
    fail("$" + Name + " is neither a def nor in memory");
  // A number takes the width at which the instruction sees the register.
  if (New.IsUnsized)
    New = {New.resize(widthOf(lookUp(Name, Names).Bits))};
  unsigned Width = widthOf(Found->second);
  z3::expr Bits = Fit(Width);
  if (KeepsRest && widthOf(New.Bits) < Width)
    Bits = z3::concat(Found->second.extract(Width - 1, widthOf(New.Bits)),
                      New.Bits);
  Found->second = Guard.is_true() ? Bits : z3::ite(Guard, Bits, Found->second);
  return nothing();
}

} // namespace dagsel::prove
