#include "dagsel/Patterns/Expression.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;

namespace dagsel::tblgen {

std::string compileExpression(const Init *Expression, const Record *Owner,
                              NameResolver Resolve) {
  if (const auto *Number = dyn_cast<IntInit>(Expression))
    return Number->getValue() == INT64_MIN
               ? "INT64_MIN"
               : "int64_t(" + Number->getAsString() + ")";
  const auto *Dag = dyn_cast<DagInit>(Expression);
  const auto *Head = dyn_cast<DefInit>(Dag ? Dag->getOperator() : Expression);
  if (!Head || !Head->getDef()->isSubClassOf("ExprOperator"))
    PrintFatalError(Owner,
                    "'" + Expression->getAsString() + "' is not an expression");
  const Record *Operator = Head->getDef();
  int64_t Wanted = Operator->getValueAsInt("NumOperands");
  if (Wanted != (Dag ? Dag->getNumArgs() : 0))
    PrintFatalError(Owner, "'" + Operator->getName() + "' takes " +
                               Twine(Wanted) + " operands");

  std::string Code;
  StringRef Template = Operator->getValueAsString("Cxx");
  for (size_t I = 0; I != Template.size(); ++I) {
    if (Template[I] != '$') {
      Code += Template[I];
      continue;
    }
    int Position = ++I < Template.size() ? Template[I] - '0' : -1;
    if (Position < 0 || Position >= Wanted)
      PrintFatalError(Operator, "a $ must be followed by an operand's number");
    const Init *Operand = Dag->getArg(Position);
    Code += Resolve && isa<UnsetInit>(Operand)
                ? Resolve(Dag->getArgNameStr(Position), Operator)
                : compileExpression(Operand, Owner, Resolve);
  }
  return Code;
}

/// Lines keep their breaks, since one may end a comment.
static std::string normalize(StringRef Code) {
  std::vector<StringRef> Lines;
  for (StringRef Line : split(Code, '\n'))
    if (!Line.trim().empty())
      Lines.push_back(Line.trim());
  return join(Lines, "\n    ");
}

std::string predicateBody(const Record *Fragment) {
  std::string Code = normalize(Fragment->getValueAsString("PredicateCode"));
  if (Code == "return true;")
    Code.clear();
  if (Fragment->isValueUnset("Condition"))
    return Code;
  std::string Condition =
      compileExpression(Fragment->getValueAsDag("Condition"), Fragment);
  return Code.empty() ? "return " + Condition + ";"
                      : "if (!" + Condition + ") return false;\n    " + Code;
}

std::string transformBody(const Record *XForm) {
  if (XForm->isValueUnset("Expression"))
    return normalize(XForm->getValueAsString("XFormFunction"));
  return "return " +
         compileExpression(XForm->getValueAsDag("Expression"), XForm) + ";";
}

} // namespace dagsel::tblgen
