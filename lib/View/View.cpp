#include "dagsel/View/View.h"

#include <algorithm>

namespace dagsel::view {

Item &View::addItemLine(std::string Text, std::string Name) {
  size_t Length = llvm::StringRef(Text).ltrim().size();
  size_t Indent = Text.size() - Length;
  Lines.push_back({std::move(Text), static_cast<uint32_t>(Blocks.size() - 1)});
  return addItemAt(Indent, Length, std::move(Name));
}

Item &View::addItemAt(size_t Column, size_t Length, std::string Name) {
  Item &Added = Items.emplace_back();
  Added.Name = std::move(Name);
  Added.Block = Blocks.size() - 1;
  Added.Line = Lines.size() - 1;
  Added.Column = Column;
  Added.Length = Length;
  return Added;
}

void View::addBlock(const std::string &Name, std::string Header) {
  Blocks.push_back({Name, Name, static_cast<uint32_t>(Lines.size())});
  Lines.push_back(
      {std::move(Header), static_cast<uint32_t>(Blocks.size() - 1)});
}

std::vector<bool> View::getShownLines() const {
  std::vector<bool> Shown;
  Shown.reserve(Lines.size());
  for (const Line &Each : Lines)
    Shown.push_back(Each.Block == None || Blocks[Each.Block].IsShown);
  for (const Item &Each : Items)
    if (Each.Line > Blocks[Each.Block].HeaderLine)
      Shown[Each.Line] = false;
  for (const Item &Each : Items)
    if (Each.IsShown)
      Shown[Each.Line] = true;
  for (size_t No = 0; No != Lines.size(); ++No)
    if (Lines[No].Leads)
      Shown[No] = Shown[No + 1];
  return Shown;
}

size_t View::countShownNodes() const {
  if (Boxes.empty())
    return std::ranges::count(Blocks, true, &Block::IsShown);
  return std::ranges::count(Boxes, true, &Box::IsShown);
}

size_t View::getSize() const {
  return Items.size() - std::ranges::count(Items, Item::Edges, &Item::Is);
}

void View::addOrigin(uint32_t Position, uint32_t Origin) {
  if (Position != None && Origin != None)
    Items[Position].Origins.push_back(Origin);
}

} // namespace dagsel::view
