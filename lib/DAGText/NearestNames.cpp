#include "dagsel/DAGText/NearestNames.h"

#include <algorithm>
#include <vector>

namespace dagsel {

std::string suggestNames(llvm::StringRef Wanted,
                         llvm::ArrayRef<llvm::StringRef> Known) {
  constexpr size_t MaxSuggestions = 3, MaxLength = 256;
  if (Wanted.size() > MaxLength)
    return {};
  unsigned Limit = std::max<unsigned>(2, Wanted.size() / 3);
  std::vector<std::pair<unsigned, llvm::StringRef>> Near;
  for (llvm::StringRef Name : Known) {
    unsigned Distance = Wanted.edit_distance_insensitive(Name, true, Limit);
    if (Distance <= Limit && Distance < Name.size())
      Near.emplace_back(Distance, Name);
    else if (Wanted.size() > 2 && Name.contains_insensitive(Wanted))
      Near.emplace_back(Limit + Name.size(), Name);
  }
  std::ranges::sort(Near);
  // Those much further off than the best are no help.
  while (!Near.empty() && Near[0].first <= 1 && Near.back().first > 1)
    Near.pop_back();
  Near.resize(std::min(Near.size(), MaxSuggestions));

  std::string Text;
  for (size_t I = 0; I != Near.size(); ++I) {
    Text += I == 0 ? "; did you mean " : I + 1 == Near.size() ? " or " : ", ";
    Text.append("'").append(Near[I].second).append("'");
  }
  return Near.empty() ? Text : Text + "?";
}

} // namespace dagsel
