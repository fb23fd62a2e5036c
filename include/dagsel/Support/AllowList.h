// Tables that say what becomes of each name that input may use. A name that is
// in no row is refused.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"

#include <string_view>

namespace dagsel {

enum class Verdict : uint8_t {
  Unknown,
  ActedOn,
  /// The program does the same without it. Each row says why.
  Safe,
  Refused,
  /// Of an attribute: refused on a body, but of no concern to callers.
  RefusedOnBody,
  /// Of a feature: the code cannot do without it.
  Required,
};

struct AllowListRow {
  Verdict Ruling;
  /// With spaces between them. A final * stands for any ending, and a ~ for a
  /// space within a name.
  std::string_view Names;
};
using AllowList = llvm::ArrayRef<AllowListRow>;

inline bool containsWord(std::string_view Words, std::string_view Word) {
  for (size_t At = Words.find(Word); At != std::string_view::npos;
       At = Words.find(Word, At + 1))
    if (size_t End = At + Word.size();
        (At == 0 || Words[At - 1] == ' ') &&
        (End == Words.size() || Words[End] == ' '))
      return true;
  return false;
}

inline Verdict findVerdict(AllowList List, llvm::StringRef Name) {
  std::string Word = Name.str();
  std::ranges::replace(Word, ' ', '~');
  for (const AllowListRow &Row : List)
    if (containsWord(Row.Names, Word))
      return Row.Ruling;
  for (const AllowListRow &Row : List)
    for (llvm::StringRef Stem : llvm::split(Row.Names, ' '))
      if (Stem.consume_back("*") && Name.starts_with(Stem))
        return Row.Ruling;
  return Verdict::Unknown;
}

/// As in "the attribute 'naked' is not supported".
inline std::string describeRefusal(llvm::StringRef Kind, llvm::StringRef Name,
                                   Verdict Ruling) {
  return ("the " + Kind + " '" + Name + "' is " +
          (Ruling == Verdict::Unknown ? "unknown" : "not supported"))
      .str();
}

} // namespace dagsel
