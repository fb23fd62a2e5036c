// For the checker: what each place must hold, in maps that share their memory.
#pragma once

#include "dagsel/Support/Ids.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"

#include <algorithm>
#include <array>
#include <vector>

namespace dagsel {

/// Later code reads the low `Size` bytes of a value.
struct Need {
  uint32_t Name;
  uint8_t Size;
  /// The register that must have them. For a slot it is zero, unless the slot
  /// holds a whole register of which this is a part.
  PhysReg Reg;
  auto operator<=>(const Need &) const = default;
};
/// Sorted, without repeats.
using NeedList = llvm::SmallVector<Need, 2>;

/// Each map is a binary trie that never changes, so a block costs what it reads
/// and writes, and nothing for the values that only pass through.
class NeedMaps {
public:
  using Map = uint32_t;
  static constexpr Map Empty = 0;

  uint32_t countNeeds(Map M) const { return Nodes[M].NumNeeds; }

  llvm::ArrayRef<Need> get(Map M, uint32_t Key) const {
    for (; Key != 0; Key = getRest(Key))
      M = Nodes[M].Children[Key % 2];
    return Nodes[M].Needs;
  }

  Map set(Map M, uint32_t Key, llvm::ArrayRef<Need> Needs) {
    Node New = Nodes[M];
    if (Key == 0)
      New.Needs = Needs.copy(Lists);
    else
      New.Children[Key % 2] = set(New.Children[Key % 2], getRest(Key), Needs);
    return add(New);
  }

  Map unite(Map A, Map B) {
    if (A == Empty || B == Empty || A == B)
      return A == Empty ? B : A;
    if (Map Known = Unions.lookup({A, B}))
      return Known;
    Node New = Nodes[A], Other = Nodes[B];
    NeedList Both;
    std::ranges::set_union(New.Needs, Other.Needs, std::back_inserter(Both));
    New.Needs = Both.size() == Other.Needs.size()
                    ? Other.Needs
                    : llvm::ArrayRef(Both).copy(Lists);
    for (unsigned Side : {0, 1})
      New.Children[Side] = unite(New.Children[Side], Other.Children[Side]);
    // Where one has it all, sharing it keeps the next union short.
    uint32_t Total = sumNeeds(New);
    Map Union = Total == countNeeds(B)   ? B
                : Total == countNeeds(A) ? A
                                         : add(New);
    return Unions[{A, B}] = Union;
  }

private:
  struct Node {
    llvm::ArrayRef<Need> Needs{};
    std::array<Map, 2> Children{};
    /// With those below it.
    uint32_t NumNeeds = 0;
  };

  /// What a key is to the child that its low bit chooses.
  static uint32_t getRest(uint32_t Key) { return (Key - 1) / 2; }

  uint32_t sumNeeds(const Node &N) const {
    return N.Needs.size() + countNeeds(N.Children[0]) +
           countNeeds(N.Children[1]);
  }

  Map add(Node New) {
    New.NumNeeds = sumNeeds(New);
    if (New.NumNeeds == 0)
      return Empty;
    Nodes.push_back(New);
    return Nodes.size() - 1;
  }

  std::vector<Node> Nodes{Node()};
  llvm::DenseMap<std::pair<Map, Map>, Map> Unions;
  llvm::BumpPtrAllocator Lists;
};

} // namespace dagsel
