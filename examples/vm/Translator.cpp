#include "Translator.h"

#include <bit>
#include <charconv>
#include <cstdlib>
#include <utility>

using namespace dagsel::embed;

namespace vm {
namespace {

/// With this convention a tail call may have more arguments than its caller.
FunctionType getType(const Function &F) {
  return {.Results = {MVT::i64},
          .Params = std::vector<Param>(F.Head.Rest.size(), MVT::i64),
          .Calling = Convention::Tail};
}

class Translator {
public:
  Translator(Builder &B, const Program &Whole, Plan How)
      : B(B), Whole(Whole), How(How), File(B.declareFile(Whole.Path)) {}

  /// Without `First`, it is found in the module that had one.
  Global getRedirectable(const Function &F, Global First = {}) {
    Global &Known = Redirectables[&F];
    if (!Known)
      Known = B.declareRedirectable(getCallName(F), getType(F), First);
    return Known;
  }

  void define(Global Name, const Function &F) {
    defineOne(Name, F);
    while (!MissingLeaves.empty()) {
      const Function *Leaf = MissingLeaves.back();
      MissingLeaves.pop_back();
      defineOne(Leaves[Leaf], *Leaf);
    }
  }

  /// C++ expects the pinned register back, also after an exception.
  void defineEntry() {
    B.beginFunction(B.declareFunction("run", {{}, {MVT::i64}}));
    B.pinRegister({}, /*RestoresOnExit=*/true);
    B.setPinned(B.getParam(0));
    B.call(getRedirectable(findCallee({.Line = 1, .Word = "main"})), {});
    B.ret();
    B.endFunction();
  }

private:
  static constexpr Access Aligned{.Align = sizeof(Word)};

  Value raw(int64_t Bits) { return B.getInteger(MVT::i64, Bits); }
  Value apply(ISD::NodeType Opcode, Value Left, int64_t Right) {
    return B.binary(Opcode, Left, raw(Right));
  }
  Value box(Value Number) {
    return apply(ISD::OR, apply(ISD::SHL, Number, 1), 1);
  }
  Value unbox(Value Boxed) { return apply(ISD::SRA, Boxed, 1); }
  void moveTo(uint32_t NewLine) { B.setLocation({File, Line = NewLine}); }
  void tag(Event What) { B.tagLast(makeTag(Line, What)); }
  void failIf(ISD::CondCode Holds, Value Left, Value Right, Event What) {
    B.trapIf(B.compare(Holds, Left, Right), makeTag(Line, What));
  }
  Value checkNumber(Value V) {
    failIf(ISD::SETEQ, apply(ISD::AND, V, 1), raw(0), Event::NotANumber);
    return V;
  }

  Global import(const std::string &Name, const FunctionType &Type) {
    Global &Known = Imports[Name];
    if (!Known)
      Known = B.declareFunction(Name, Type);
    return Known;
  }
  /// Each of the machine's own functions takes the heap, and one more word.
  void callMachine(const std::string &Name, Value Argument) {
    B.call(import(Name, {{}, {MVT::i64, MVT::i64}}), {B.getPinned(), Argument});
  }
  void callMachineIf(Value Rare, const std::string &Name, Value Argument) {
    Block Calls = B.createBlock(), Rest = B.createBlock();
    B.branch(Rare, Calls, Rest);
    B.markCold(Calls);
    B.setInsertBlock(Calls);
    callMachine(Name, Argument);
    B.jump(Rest);
    B.setInsertBlock(Rest);
  }

  void defineOne(Global Name, const Function &F) {
    B.beginFunction(Name);
    B.describeFunction(F.Head.Word, {File, Line = F.Head.Line});
    B.pinRegister();
    Variables.clear();
    for (unsigned No = 0; No != F.Head.Rest.size(); ++No)
      B.set(getVariable(F.Head.Rest[No]), B.getParam(No));
    if (How.CollectsAtEachCall)
      callMachine("collect", raw(0));
    if (How.HotAfter != 0) {
      Global Counter = B.declareData("", Scope::Local);
      B.defineData(Counter, {.Size = sizeof(Word)});
      Value Before = B.updateAtomically(ISD::ADD, B.getAddress(Counter), raw(1),
                                        Ordering::Relaxed);
      callMachineIf(B.compare(ISD::SETEQ, Before, raw(How.HotAfter)), "promote",
                    raw(std::bit_cast<Word>(&F)));
    }
    returnLast(F.Body);
    B.endFunction();
  }

  Variable getVariable(const Form &Name) {
    if (Name.IsList)
      throw SourceError(Name.Line, "expected the name of a variable");
    Variable &Known = Variables[Name.Word];
    if (!Known)
      Known = B.createReference();
    return Known;
  }

  Value evaluateWord(const Form &X) {
    int64_t Number = 0;
    const char *End = X.Word.data() + X.Word.size();
    if (std::from_chars(X.Word.data(), End, Number) ==
        std::from_chars_result{End, {}})
      return box(raw(Number));
    if (X.Word == "nil")
      return raw(0);
    if (!Variables.contains(X.Word))
      throw SourceError(X.Line, "'" + X.Word + "' has not been set");
    return B.get(Variables[X.Word]);
  }

  /// Nothing here saves the earlier values from the calls of the later ones.
  /// They are marked as references, and the builder does the rest.
  std::vector<Value> evaluateOperands(const Form &X) {
    std::vector<Value> Values;
    Values.reserve(X.Rest.size());
    for (const Form &Each : X.Rest)
      Values.push_back(evaluate(Each));
    moveTo(X.Line);
    return Values;
  }

  // Arrays.

  Value allocate(Value Length) {
    Value Bytes = apply(ISD::MUL, apply(ISD::ADD, Length, 1), sizeof(Word));
    Value Space = B.getPinned();
    Value End = B.load(MVT::i64, apply(ISD::ADD, Space, sizeof(Word)), Aligned);
    Value Room = B.binary(ISD::SUB, End, B.load(MVT::i64, Space, Aligned));
    callMachineIf(B.compare(ISD::SETULT, Room, Bytes), "collect", Bytes);
    Value Array = B.markReference(B.load(MVT::i64, Space, Aligned));
    B.store(B.binary(ISD::ADD, Array, Bytes), Space, Aligned);
    B.store(box(Length), Array, Aligned);
    return Array;
  }

  Value makeList(const std::vector<Value> &Elements) {
    Value Array = allocate(raw(std::ssize(Elements))), At = Array;
    for (Value Each : Elements)
      B.store(Each, At = apply(ISD::ADD, At, sizeof(Word)), Aligned);
    return Array;
  }

  Value makeArray(Value Size) {
    Value Length = unbox(checkNumber(Size));
    failIf(ISD::SETUGT, Length, raw(1 << 24), Event::WrongSize);
    Value Array = allocate(Length);
    B.operation(ISD::MEMSET, MVT::Other,
                {apply(ISD::ADD, Array, sizeof(Word)), B.getInteger(MVT::i8, 0),
                 apply(ISD::MUL, Length, sizeof(Word))});
    return Array;
  }

  /// There is no test for nil: the load faults, and its tag says why.
  Value getLength(Value Array) {
    failIf(ISD::SETNE, apply(ISD::AND, Array, 1), raw(0), Event::NotAnArray);
    Value Length = B.load(MVT::i64, Array, Aligned);
    tag(Event::Nil);
    return Length;
  }

  Value locate(Value Array, Value Index) {
    Value Length = getLength(Array);
    failIf(ISD::SETUGE, checkNumber(Index), Length, Event::OutOfBounds);
    Value Offset = apply(ISD::MUL, unbox(Index), sizeof(Word));
    return B.binary(ISD::ADD, apply(ISD::ADD, Array, sizeof(Word)), Offset);
  }

  // Numbers.

  /// The C library returns both answers in a struct.
  Value divide(Value Left, Value Right) {
    failIf(ISD::SETEQ, Right, raw(0), Event::DivisionByZero);
    constexpr uint32_t Quotient = offsetof(lldiv_t, quot);
    constexpr uint32_t Remainder = offsetof(lldiv_t, rem);
    CStruct Pair =
        B.declareCStruct({{MVT::i64, Quotient}, {MVT::i64, Remainder}},
                         sizeof(lldiv_t), alignof(lldiv_t));
    Value Both = B.call(import("lldiv", {.Results = {Pair},
                                         .Params = {MVT::i64, MVT::i64},
                                         .MayCollect = false}),
                        {Left, Right});
    auto Get = [&](uint32_t Offset) {
      return box(B.load(MVT::i64, apply(ISD::ADD, Both, Offset), Aligned));
    };
    return makeList({Get(Quotient), Get(Remainder)});
  }

  Value test(ISD::CondCode Holds, Value Left, Value Right) {
    return B.select(B.compare(Holds, Left, Right), box(raw(1)), raw(0));
  }

  Value calculate(const std::string &Name, Value BoxedLeft, Value BoxedRight) {
    Value Left = unbox(checkNumber(BoxedLeft));
    Value Right = unbox(checkNumber(BoxedRight));
    if (Name == "<")
      return test(ISD::SETLT, Left, Right);
    if (Name == "divmod")
      return divide(Left, Right);
    return box(B.binary(Name == "+"   ? ISD::ADD
                        : Name == "-" ? ISD::SUB
                                      : ISD::MUL,
                        Left, Right));
  }

  // Control.

  /// Returns the blocks for true and for false.
  std::array<Block, 2> branchOn(const Form &Condition) {
    std::array Ways{B.createBlock(), B.createBlock()};
    B.branch(B.compare(ISD::SETNE, evaluate(Condition), raw(0)), Ways[0],
             Ways[1]);
    return Ways;
  }

  Value evaluateIf(const Form &X) {
    Variable Result = B.createReference();
    Block Join = B.createBlock();
    const Form *Arm = X.Rest.data();
    for (Block Way : branchOn(*Arm)) {
      B.setInsertBlock(Way);
      B.set(Result, evaluate(*++Arm));
      B.jump(Join);
    }
    B.setInsertBlock(Join);
    return B.get(Result);
  }

  Value evaluateWhile(const Form &X) {
    Block Again = B.createBlock();
    B.jump(Again);
    B.setInsertBlock(Again);
    auto [Body, Done] = branchOn(X.Rest[0]);
    B.setInsertBlock(Body);
    for (const Form &Each : std::span(X.Rest).subspan(1))
      evaluate(Each);
    B.jump(Again);
    B.setInsertBlock(Done);
    return raw(0);
  }

  Value evaluateTry(const Form &X) {
    if (!ThrownType)
      ThrownType = B.declareData("thrown");
    Variable Result = B.createReference();
    Block Join = B.createBlock(), Inner = B.createLandingPad({ThrownType});
    Block Outer = std::exchange(Pad, Inner);
    B.setLandingPad(Inner);
    B.set(Result, evaluate(X.Rest[0]));
    B.jump(Join);
    B.setLandingPad(Pad = Outer);

    B.setInsertBlock(Inner);
    Value Caught = B.beginCatch(B.getException(Inner));
    B.set(getVariable(X.Rest[1]), B.load(MVT::i64, Caught, Aligned));
    B.endCatch();
    B.set(Result, evaluate(X.Rest[2]));
    B.jump(Join);
    B.setInsertBlock(Join);
    return B.get(Result);
  }

  // Calls.

  const Function &findCallee(const Form &X) const {
    auto Found = Whole.Functions.find(X.Word);
    if (Found == Whole.Functions.end() ||
        Found->second.Head.Rest.size() != X.Rest.size())
      throw SourceError(X.Line, "there is no function '" + X.Word + "' of " +
                                    std::to_string(X.Rest.size()) +
                                    " parameters");
    return Found->second;
  }

  bool isCall(const Form &X) const {
    return X.IsList && Whole.Functions.contains(X.Word);
  }
  bool hasCall(const std::vector<Form> &Forms) const {
    return std::ranges::any_of(
        Forms, [&](const Form &X) { return isCall(X) || hasCall(X.Rest); });
  }
  bool isCopied(const Function &F) const {
    return How.CopiesLeaves && !hasCall(F.Body);
  }

  Value call(const Form &X) {
    const Function &Callee = findCallee(X);
    if (!isCopied(Callee)) {
      Value Result = B.call(getRedirectable(Callee), evaluateOperands(X));
      tag(Event::Call);
      return B.markReference(Result);
    }
    if (!Leaves.contains(&Callee)) {
      Leaves[&Callee] = B.declareFunction("", getType(Callee), Scope::Local);
      MissingLeaves.push_back(&Callee);
    }
    // A tag would keep it from being inlined.
    return B.markReference(B.call(Leaves[&Callee], evaluateOperands(X)));
  }

  static bool is(const Form &X, std::string_view Word, size_t NumOperands) {
    return X.IsList && X.Word == Word && X.Rest.size() == NumOperands;
  }

  void returnLast(std::span<const Form> Forms) {
    for (const Form &Each : Forms.first(Forms.size() - 1))
      evaluate(Each);
    const Form &X = Forms.back();
    if (isCall(X) && !isCopied(findCallee(X))) {
      std::vector<Value> Arguments = evaluateOperands(X);
      const Function &Callee = findCallee(X);
      B.tailCall(B.getAddress(getRedirectable(Callee)), getType(Callee),
                 Arguments);
    } else if (!isCall(X) && is(X, "if", 3)) {
      const Form *Arm = X.Rest.data();
      for (Block Way : branchOn(*Arm)) {
        B.setInsertBlock(Way);
        returnLast({++Arm, 1});
      }
    } else if (!isCall(X) && X.Word == "do" && !X.Rest.empty()) {
      returnLast(X.Rest);
    } else {
      B.ret({evaluate(X)});
    }
  }

  /// The forms whose operands are all evaluated first.
  Value evaluateOperator(const Form &X) {
    std::vector<Value> Of = evaluateOperands(X);
    for (const char *Name : {"+", "-", "*", "<", "divmod"})
      if (is(X, Name, 2))
        return calculate(Name, Of[0], Of[1]);
    if (is(X, "=", 2))
      return test(ISD::SETEQ, Of[0], Of[1]);
    if (X.Word == "do" && !Of.empty())
      return Of.back();
    if (X.Word == "list")
      return makeList(Of);
    if (is(X, "array", 1))
      return makeArray(Of[0]);
    if (is(X, "length", 1))
      return getLength(Of[0]);
    if (is(X, "get", 2))
      return B.markReference(B.load(MVT::i64, locate(Of[0], Of[1]), Aligned));
    if (is(X, "put", 3))
      B.store(Of[2], locate(Of[0], Of[1]), Aligned);
    else if (is(X, "print", 1) || is(X, "throw", 1))
      callMachine(X.Word, Of[0]);
    else
      findCallee(X);
    return raw(0);
  }

  Value evaluate(const Form &X) {
    moveTo(X.Line);
    if (!X.IsList)
      return evaluateWord(X);
    if (isCall(X))
      return call(X);
    if (is(X, "if", 3))
      return evaluateIf(X);
    if (is(X, "try", 3))
      return evaluateTry(X);
    if (X.Word == "while" && !X.Rest.empty())
      return evaluateWhile(X);
    if (!is(X, "set", 2))
      return evaluateOperator(X);
    Value New = evaluate(X.Rest[1]);
    B.set(getVariable(X.Rest[0]), New);
    return New;
  }

  Builder &B;
  const Program &Whole;
  Plan How;
  SourceFile File;
  Global ThrownType;
  std::map<const Function *, Global> Redirectables, Leaves;
  std::vector<const Function *> MissingLeaves;
  std::map<std::string, Global> Imports;

  // The function at hand.
  std::map<std::string, Variable> Variables;
  Block Pad;
  uint32_t Line = 0;
};

} // namespace

void translateProgram(Builder &B, const Program &Whole, Plan How) {
  Translator Module(B, Whole, How);
  std::vector<std::pair<Global, const Function *>> Bodies;
  for (const auto &[Name, F] : Whole.Functions) {
    Bodies.emplace_back(
        B.declareFunction("first " + Name, getType(F), Scope::Local), &F);
    Module.getRedirectable(F, Bodies.back().first);
  }
  for (auto [Body, F] : Bodies)
    Module.define(Body, *F);
  Module.defineEntry();
}

void translateAgain(Builder &B, const Program &Whole, Plan How,
                    const Function &F, const std::string &Name) {
  Translator(B, Whole, How).define(B.declareFunction(Name, getType(F)), F);
}

} // namespace vm
