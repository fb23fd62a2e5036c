// The language is a small Lisp. A value is nil, an integer of 63 bits, or an
// array of values. Only nil is false.
//
//   (define (NAME PARAMETER...) FORM...)   a program is these; it runs `main`
//   (NAME X...)                            a call; in tail position, a jump
//   (set NAME X) (do X...) (if X X X) (while X X...)
//   (+ X X) (- X X) (* X X) (< X X) (= X X) (divmod X X)
//   (list X...) (array SIZE) (length X) (get X INDEX) (put X INDEX X)
//   (print X) (throw X) (try X NAME X)
#pragma once

#include <cstdint>
#include <istream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace vm {

/// A word, or a list whose head is that word.
struct Form {
  uint32_t Line = 0;
  bool IsList = false;
  std::string Word{};
  std::vector<Form> Rest{};
};

struct Function {
  /// Its name and its parameters.
  Form Head;
  std::vector<Form> Body;
};

struct Program {
  std::string Path;
  std::map<std::string, Function> Functions{};
};

struct SourceError : std::runtime_error {
  SourceError(uint32_t Line, const std::string &Message)
      : std::runtime_error(std::to_string(Line) + ": " + Message) {}
};

Program readProgram(const std::string &Path, std::istream &Text);

} // namespace vm
