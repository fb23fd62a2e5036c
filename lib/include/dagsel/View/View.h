// One function at one stage, as plain data that outlives the compiler's own
// structures. Every output format is made from this.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace dagsel::view {

enum Kind : uint8_t {
  IR,
  Built,
  Legalized,
  Combined,
  Selected,
  Allocated,
  Assembly
};
inline constexpr std::array<const char *, Assembly + 1> KindNames = {
    "ir",       "built",     "legalized", "combined",
    "selected", "allocated", "assembly"};

constexpr bool isGraph(Kind K) { return K >= Built && K <= Combined; }
/// The stage that `K` is made from. The compiler legalizes and combines in one
/// sweep, so the legalized graph is a side branch.
constexpr Kind getSource(Kind K) {
  return K == Combined ? Built : static_cast<Kind>(K - 1);
}

inline constexpr uint32_t None = ~0U;

/// What can be followed from stage to stage. It is a stretch of one line of the
/// text.
struct Item {
  /// `Edges` is the line that ends a block of machine code.
  enum Role : uint8_t { Operation, Parameter, Edges };
  Role Is = Operation;
  bool IsShown = true;
  std::string Name{};
  uint32_t Block = None;
  uint32_t Line = 0, Column = 0, Length = 0;
  /// Items of the source stage.
  std::vector<uint32_t> Origins{};
  /// The items of this stage that it uses. The last two stages have none.
  std::vector<uint32_t> Inputs{};
  /// If the compiler added it of its own accord: what it is, such as "spill".
  const char *Cause = nullptr;
  /// Why it was added, or for a selected value, why that was split.
  std::string Why{};
  /// If the next stage has nothing of its own for it: why not.
  std::string Fate{};
};

struct Line {
  std::string Text;
  uint32_t Block = None;
  /// It is shown only with the line after it.
  bool Leads = false;
};

struct Exit {
  std::string Label;
  uint32_t Block;
};

struct Block {
  /// The same at each stage, and that of the block that it was split off.
  std::string Name{}, Whole{};
  uint32_t HeaderLine = 0;
  std::vector<Exit> Exits{};
  bool IsShown = true;
};

/// An operand. Constants and addresses are written in place and have no box.
struct Port {
  std::string Text;
  uint32_t Box = None, Result = 0;
  /// The id of its SDValue.
  uint32_t Value = 0;
};

/// A node as it is drawn.
struct Box {
  enum Role : uint8_t { Param, Pure, Load, Effect, Terminator };
  Role Is = Pure;
  /// In a group, it is an item of the combined graph.
  uint32_t Item = None;
  uint32_t Block = None, Group = None;
  std::string Name, Operation;
  std::vector<std::string> Types;
  std::vector<Port> Operands;
  /// The effects that it comes after; none at the start of its block.
  std::vector<uint32_t> Chains;
  bool IsShown = true;
};

/// The boxes that one pattern covered, and the instructions that it gave.
struct Group {
  std::string Name, Location, Pattern;
  /// The root as text, and the item of the combined graph that it serves.
  std::string Subject;
  uint32_t Root = None;
  bool IsFromFastTable = false;
  /// The patterns that were tried, each with the check that it failed. The
  /// last one matched.
  std::vector<std::string> Attempts;
  std::vector<uint32_t> Items;
};

/// A request for a node that was answered by something else.
struct Fold {
  std::string Name, Location, Rule;
  std::string Before, After;
  /// The item of the source stage that was being built or copied. Without such
  /// a stage, the one of this stage that the fold gave.
  uint32_t Subject = None;
  /// The items of the source stage whose nodes went with it.
  std::vector<uint32_t> Removed{};

  std::string getTitle() const { return Name + " (" + Location + ')'; }
};

struct View {
  Kind Stage = Built;
  std::vector<Line> Lines;
  std::vector<Item> Items;
  /// The entry is first, and only a loop leads to an earlier one.
  std::vector<Block> Blocks;
  std::vector<Box> Boxes;
  std::vector<Group> Groups;
  /// What happened as a graph was made, if that was traced.
  std::vector<Fold> Folds;
  std::vector<std::string> SharedOpcodes;
  /// By item, if a fold was asked about: why it does not apply.
  std::vector<std::string> Obstacles;
  /// Some items are not shown, so the text cannot be read back.
  bool IsPartial = false;

  /// Adds a line to the last block, as an item.
  Item &addItemLine(std::string Text, std::string Name = {});
  void addLeadingLine(std::string Text) {
    Lines.push_back(
        {std::move(Text), static_cast<uint32_t>(Blocks.size() - 1), true});
  }
  /// Adds an item for a part of the last line.
  Item &addItemAt(size_t Column, size_t Length, std::string Name);
  void addBlock(const std::string &Name, std::string Header);
  llvm::StringRef getText(const Item &I) const {
    return llvm::StringRef(Lines[I.Line].Text).substr(I.Column, I.Length);
  }
  /// By line: whether it is left after filtering.
  std::vector<bool> getShownLines() const;
  size_t countShownNodes() const;
  /// Its operations and parameters.
  size_t getSize() const;
  void addOrigin(uint32_t Position, uint32_t Origin);
};

/// The stages that were recorded of one function.
struct Function {
  std::string Name;
  std::array<std::optional<View>, KindNames.size()> Stages;
  /// With the allocated stage: why instructions did not take a shorter form.
  std::string WhyWide{};

  /// The stage that the subjects of the folds of `K` are items of.
  Kind getFoldedStage(Kind K) const {
    return Stages[getSource(K)] ? getSource(K) : K;
  }
};

} // namespace dagsel::view
