#include "Reader.h"

namespace vm {
namespace {

class Reader {
public:
  explicit Reader(std::istream &Text) : Text(Text) {}

  /// The next character that is no space, and in no comment.
  int peek() {
    for (bool IsComment = false; Text.peek() != EOF; Text.get()) {
      IsComment = Text.peek() == ';' || (IsComment && Text.peek() != '\n');
      if (!IsComment && !std::isspace(Text.peek()))
        break;
      Line += Text.peek() == '\n';
    }
    return Text.peek();
  }

  Form readForm(unsigned Depth) {
    constexpr unsigned MaxDepth = 200;
    bool IsList = peek() == '(';
    Form Made{Line, IsList};
    if (Depth == MaxDepth)
      throw SourceError(Line, "lists are nested too deeply");
    Text.ignore(IsList);
    for (int C = peek(); C != EOF && !std::isspace(C) && C != '(' && C != ')';
         C = Text.peek())
      Made.Word += static_cast<char>(Text.get());
    if (Made.Word.empty())
      throw SourceError(Line, "expected a word");
    while (IsList && peek() != ')')
      Made.Rest.push_back(readForm(Depth + 1));
    Text.ignore(IsList);
    return Made;
  }

private:
  std::istream &Text;
  uint32_t Line = 1;
};

} // namespace

Program readProgram(const std::string &Path, std::istream &Text) {
  Program Whole{Path};
  for (Reader In(Text); In.peek() != EOF;) {
    auto [Line, IsList, Word, Rest] = In.readForm(0);
    if (Word != "define" || Rest.size() < 2 || !Rest[0].IsList)
      throw SourceError(Line, "expected (define (NAME PARAMETER...) FORM...)");
    Function Defined{Rest[0], {Rest.begin() + 1, Rest.end()}};
    if (!Whole.Functions.emplace(Rest[0].Word, Defined).second)
      throw SourceError(Line, "'" + Rest[0].Word + "' is defined twice");
  }
  return Whole;
}

} // namespace vm
