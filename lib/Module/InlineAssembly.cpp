// Branches and literal pools are placed before any statement is assembled, so
// its size is bounded from its text alone.

#include "dagsel/Support/InlineAssembly.h"

#include "dagsel/Support/AllowList.h"

namespace dagsel {

using llvm::StringRef;

/// For what cannot be told. The shortest branches, and loads of literals, then
/// keep clear of it.
static constexpr uint64_t UnknownSize = 4096;
static constexpr uint64_t MaxBound = 1 << 28;
/// The most that a directive such as .octa makes of one number.
static constexpr uint64_t MaxItemSize = 16;

static StringRef dropLabels(StringRef Line) {
  size_t Colon = Line.find(':');
  for (; Colon < Line.find_first_of(" \t{\""); Colon = Line.find(':'))
    Line = Line.drop_front(Colon + 1).ltrim();
  return Line;
}

uint32_t AsmStatement::getSizeBound(uint32_t PerInstruction) const {
  std::string Lines = Before + Text + '\n' + After;
  std::ranges::replace(Lines, ';', '\n');
  // Each line counts as if all repetitions were around it.
  uint64_t Size = 0, Times = 1;
  for (StringRef Line : llvm::split(Lines, '\n')) {
    auto [Word, Rest] = llvm::getToken(dropLabels(Line.trim()));
    if (!Word.starts_with(".")) {
      Size += Word.empty() ? 0 : PerInstruction;
      continue;
    }
    std::string Name = Word.drop_front().lower();
    uint32_t Count = 0;
    bool IsKnown = !Rest.split(',').first.trim().getAsInteger(0, Count);
    if (containsWord("rept rep", Name) && IsKnown)
      Times = std::min(Times * Count + 1, MaxBound);
    else if (containsWord("space skip zero nops balign", Name) && IsKnown)
      Size += Count;
    else if (Name == "fill" && IsKnown)
      Size += Count * MaxItemSize;
    else if (containsWord("align p2align", Name) && IsKnown)
      Size += uint64_t{1} << std::min(Count, 28U);
    else if (containsWord("rept rep irp irpc macro include incbin org ltorg "
                          "pool space skip zero nops fill",
                          Name) ||
             StringRef(Name).contains("align"))
      Size += UnknownSize;
    else
      Size += Rest.contains('"') ? Rest.size()
                                 : MaxItemSize * (Rest.count(',') + 1);
  }
  return std::min(std::min(Size, MaxBound) * Times, MaxBound);
}

} // namespace dagsel
