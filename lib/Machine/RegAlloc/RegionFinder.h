// Decides at which block borders a web should be in one given register.
#pragma once

#include "Machine/RegAlloc/Allocation.h"

namespace dagsel::regalloc {

/// A range of a web's life within one block, and the uses in it.
struct Stretch {
  uint32_t Block, Start, End;
  uint32_t FirstUse, EndUse;
  /// The borders that it reaches and that are still to be decided, or None.
  uint32_t In = None, Out = None;
  /// `Blocked` is what is taken somewhere in it, once that is known.
  bool KnowsBlocked = false;
  RegUnitMask Blocked = 0;
  /// With the register at hand: the uses before PrefixEnd can be reached from
  /// its start, and its end can be reached from SuffixBegin on.
  uint32_t PrefixEnd = 0, SuffixBegin = 0;

  bool hasUses() const { return FirstUse != EndUse; }
  bool reachesBorder() const { return In != None || Out != None; }
};

/// A border is a set of block entries and exits that edges connect. A web has
/// one location for a whole border, so splitting needs no moves on edges.
class RegionFinder {
public:
  explicit RegionFinder(Allocation &State) : State(State) {}
  /// Call it for each function.
  void reset() { Borders.clear(); }
  /// Finds the borders that the stretches reach.
  void startWeb(llvm::MutableArrayRef<Stretch> Stretches);

  /// Returns what the best region that it finds saves, against memory.
  float solve(const Web &W, llvm::MutableArrayRef<Stretch> Stretches,
              RegUnitMask Units);
  bool isInRegister(uint32_t Id) const {
    return Id != None && Nodes[Id].Leaning > 0;
  }

private:
  struct Node {
    uint32_t FirstLink = None;
    /// What having the web in the register here saves by itself.
    float Bias = 0;
    float TotalLinks = 0;
    /// From -1, memory, to 1, the register.
    float Leaning = 0;
    bool IsBlocked = false;
  };
  /// It costs `Weight` if the nodes at its two ends differ.
  struct Link {
    uint32_t Other, Next;
    float Weight;
  };
  /// Costs for one web, in units of a load.
  struct StoreCosts {
    float AfterDef, OnLeaving;
  };

  static uint32_t getEntrySide(uint32_t Block) { return 2 * Block; }
  static uint32_t getExitSide(uint32_t Block) { return 2 * Block + 1; }
  static StoreCosts getStoreCosts(const Web &W);
  void findBorders();
  uint32_t findBorder(uint32_t Side);
  uint32_t getNode(uint32_t Side);
  void findReach(Stretch &S, RegUnitMask Units);
  void addStretch(const Stretch &S, bool IsFree, StoreCosts Stores);
  void addLink(uint32_t From, uint32_t To, float Weight);
  float getPull(const Node &N) const;
  void relax();
  float getGain() const;

  Allocation &State;
  /// By the side of a block: the side that stands for its border.
  std::vector<uint32_t> Borders;
  /// The nodes of all the function's webs are numbered in one series, from one.
  /// Those of this web start at `FirstNode`.
  std::vector<size_t> NodeOfBorder;
  size_t FirstNode = 0, NumNodes = 0;
  FlatList<Node> Nodes;
  FlatList<Link> Links;
};

} // namespace dagsel::regalloc
