// A compiler for a small language whose values are all 64-bit integers.
//
//   tiny < primes.tiny             runs its main
//   tiny -c < primes.tiny > a.o    writes an object; -S writes assembly
//
//   function   = "fn" name "(" [name {"," name}] ")" block
//   block      = "{" {statement} "}"
//   statement  = name "=" expression ";" | "print" expression ";"
//              | "return" expression ";" | "while" expression block
//              | "if" expression block ["else" block]
//   expression = operands with == != < > <= >=, then + -, then * / %
//   operand    = number | name | name "(" [expression {"," expression}] ")"
//              | "(" expression ")"
//
// It builds as it parses, with no tree between. Its own mistakes go where the
// builder's go, so there is one place to look for both.

#include "dagsel/Embed/Builder.h"

#include <charconv>
#include <iostream>
#include <map>
#include <utility>

using namespace dagsel::embed;

namespace {

class TinyCompiler {
public:
  TinyCompiler(Builder &B, std::string_view Source) : B(B), Rest(Source) {
    Printf =
        B.declareFunction("printf", {{MVT::i32}, {B.getPointerType()}, true});
    Format = B.declareData("", Scope::Local);
    B.defineData(Format, {.Bytes = "%lld\n", .Size = 6, .IsConstant = true});
    for (take(); isGoing();)
      function();
  }

private:
  static constexpr unsigned MaxDepth = 1000;

  static bool isWordByte(unsigned char C) {
    return std::isalnum(C) || C == '_';
  }
  bool isGoing() const { return !Token.empty() && B.getError().empty(); }
  void fail(const std::string &Message) {
    B.fail("line " + std::to_string(Line) + ": " + Message);
  }

  /// Returns the current token, and moves to the next.
  std::string take() {
    for (; !Rest.empty() && std::isspace(static_cast<unsigned char>(Rest[0]));
         Rest.remove_prefix(1))
      Line += Rest[0] == '\n';
    size_t Length = 0;
    while (Length != Rest.size() && isWordByte(Rest[Length]))
      ++Length;
    if (Length == 0 && !Rest.empty())
      Length = Rest.size() > 1 && Rest[1] == '=' ? 2 : 1;
    std::string Taken = std::exchange(Token, Rest.substr(0, Length));
    Rest.remove_prefix(Length);
    return Taken;
  }
  bool accept(std::string_view Wanted) {
    return Token == Wanted && !take().empty();
  }
  void expect(const std::string &Wanted) {
    if (!accept(Wanted))
      fail("expected '" + Wanted + "', not '" + Token + "'");
  }
  std::string name() {
    if (!isWordByte(Token[0]))
      fail("expected a name, not '" + Token + "'");
    return take();
  }
  void list(auto ReadItem) {
    if (accept(")"))
      return;
    do
      ReadItem();
    while (accept(","));
    expect(")");
  }

  Global functionNamed(const std::string &Name, size_t NumParams) {
    Global &Known = Functions[Name];
    if (!Known)
      Known = B.declareFunction(
          Name, {{MVT::i64}, std::vector<Param>(NumParams, MVT::i64)});
    return Known;
  }
  Variable variableNamed(const std::string &Name) {
    Variable &Known = Variables[Name];
    return Known ? Known : Known = B.createVariable(MVT::i64);
  }
  Value number(int64_t N) { return B.getInteger(MVT::i64, N); }

  Value operand() {
    if (accept("(")) {
      Value Inner = expression();
      expect(")");
      return Inner;
    }
    std::string Word = name();
    if (std::isdigit(static_cast<unsigned char>(Word[0]))) {
      int64_t N = 0;
      auto [End, Problem] = std::from_chars(Word.data(), &Word[Word.size()], N);
      if (Problem != std::errc() || *End != 0)
        fail("'" + Word + "' is no 64-bit number");
      return number(N);
    }
    if (!accept("("))
      return B.get(variableNamed(Word));
    std::vector<Value> Arguments;
    list([&] { Arguments.push_back(expression()); });
    return B.call(functionNamed(Word, Arguments.size()), Arguments);
  }

  Value expression(int Loosest = 0) {
    struct Operator {
      int Tightness;
      ISD::NodeType Opcode;
      ISD::CondCode Condition = {};
    };
    static const std::map<std::string, Operator> Operators{
        {"==", {0, ISD::SETCC, ISD::SETEQ}},
        {"!=", {0, ISD::SETCC, ISD::SETNE}},
        {"<", {0, ISD::SETCC, ISD::SETLT}},
        {">", {0, ISD::SETCC, ISD::SETGT}},
        {"<=", {0, ISD::SETCC, ISD::SETLE}},
        {">=", {0, ISD::SETCC, ISD::SETGE}},
        {"+", {1, ISD::ADD}},
        {"-", {1, ISD::SUB}},
        {"*", {2, ISD::MUL}},
        {"/", {2, ISD::SDIV}},
        {"%", {2, ISD::SREM}}};
    if (++Depth > MaxDepth)
      fail("it is nested too deeply");
    Value Left = B.getError().empty() ? operand() : Value();
    while (isGoing() && Operators.contains(Token) &&
           Operators.at(Token).Tightness >= Loosest) {
      Operator Op = Operators.at(take());
      Value Right = expression(Op.Tightness + 1);
      Left = Op.Opcode != ISD::SETCC
                 ? B.binary(Op.Opcode, Left, Right)
                 : B.operation(ISD::ZERO_EXTEND, MVT::i64,
                               {B.compare(Op.Condition, Left, Right)});
    }
    --Depth;
    return Left;
  }

  /// Reads a condition and a block. Returns where a false condition leads.
  Block guardedBlock(Block AfterBody) {
    Block Body = B.createBlock(), Otherwise = B.createBlock();
    B.branch(B.compare(ISD::SETNE, expression(), number(0)), Body, Otherwise);
    B.setInsertBlock(Body);
    block();
    B.jump(AfterBody);
    return Otherwise;
  }

  void statement() {
    if (accept("while")) {
      Block Top = B.createBlock();
      B.jump(Top);
      B.setInsertBlock(Top);
      return B.setInsertBlock(guardedBlock(Top));
    }
    if (accept("if")) {
      Block Join = B.createBlock();
      B.setInsertBlock(guardedBlock(Join));
      if (accept("else"))
        block();
      B.jump(Join);
      return B.setInsertBlock(Join);
    }
    if (accept("print")) {
      B.call(Printf, {B.getAddress(Format), expression()});
    } else if (accept("return")) {
      B.ret({expression()});
      B.setInsertBlock(B.createBlock());
    } else {
      Variable Assigned = variableNamed(name());
      expect("=");
      B.set(Assigned, expression());
    }
    expect(";");
  }

  void block() {
    ++Depth;
    for (expect("{"); isGoing() && Token != "}";)
      statement();
    expect("}");
    --Depth;
  }

  void function() {
    expect("fn");
    std::string Name = name();
    std::vector<std::string> Params;
    expect("(");
    list([&] { Params.push_back(name()); });
    B.beginFunction(functionNamed(Name, Params.size()));
    Variables.clear();
    for (unsigned I = 0; I != Params.size(); ++I)
      B.set(variableNamed(Params[I]), B.getParam(I));
    block();
    B.ret({number(0)});
    B.endFunction();
  }

  Builder &B;
  std::string_view Rest;
  std::string Token;
  unsigned Line = 1, Depth = 0;
  Global Printf, Format;
  std::map<std::string, Global> Functions;
  std::map<std::string, Variable> Variables;
};

int report(const std::string &Problem) {
  std::cerr << "tiny: " << Problem << '\n';
  return 1;
}

} // namespace

int main(int Argc, char **Argv) {
  std::string Mode = Argc > 1 ? Argv[1] : "";
  if (Argc > 2 || (Argc == 2 && Mode != "-c" && Mode != "-S"))
    return report("usage: tiny [-c | -S] < FILE");
  Builder B({.EmitAssembly = Mode == "-S"});
  std::string Source(std::istreambuf_iterator<char>(std::cin), {});
  TinyCompiler Compiled(B, Source);
  if (!Mode.empty()) {
    Result<std::string> File = B.finish();
    if (!File)
      return report(File.error());
    return std::cout << *File << std::flush ? 0 : report("cannot write");
  }
  Result<JITModule> Program = B.load();
  if (!Program)
    return report(Program.error());
  auto *Main = Program->lookup<int64_t()>("main");
  return Main ? static_cast<int>(Main()) : report("there is no main");
}
