#include "dagsel/View/Filter.h"

#include "dagsel/DAGText/NearestNames.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel::view {

using llvm::StringRef;

ItemSets follow(const Function &F, Kind Stage, std::vector<bool> Seeds) {
  ItemSets Sets;
  Sets[Stage] = std::move(Seeds);
  for (Kind K = Stage; K != IR && F.Stages[getSource(K)]; K = getSource(K)) {
    std::vector<bool> &Earlier = Sets[getSource(K)];
    Earlier.resize(F.Stages[getSource(K)]->Items.size());
    for (auto [Position, Each] : llvm::enumerate(F.Stages[K]->Items))
      if (Sets[K][Position])
        for (uint32_t Origin : Each.Origins)
          Earlier[Origin] = true;
  }
  for (const std::optional<View> &V : F.Stages)
    if (V && V->Stage != IR && Sets[V->Stage].empty())
      for (const Item &Each : V->Items)
        Sets[V->Stage].push_back(llvm::any_of(Each.Origins, [&](uint32_t From) {
          return Sets[getSource(V->Stage)][From];
        }));
  return Sets;
}

static void keepItems(Function &F, const ItemSets &Kept) {
  for (std::optional<View> &V : F.Stages) {
    if (!V)
      continue;
    V->IsPartial = true;
    for (Block &Each : V->Blocks)
      Each.IsShown = false;
    for (auto [Position, Each] : llvm::enumerate(V->Items)) {
      Each.IsShown &= Kept[V->Stage][Position];
      V->Blocks[Each.Block].IsShown |= Each.IsShown;
    }
    for (Box &Each : V->Boxes) {
      // A group goes or stays as a whole.
      auto IsShown = [&](uint32_t Position) {
        return V->Items[Position].IsShown;
      };
      if (V->Stage != Selected)
        Each.IsShown = IsShown(Each.Item);
      else if (Each.Group != None && !V->Groups[Each.Group].Items.empty())
        Each.IsShown = llvm::any_of(V->Groups[Each.Group].Items, IsShown);
      else
        Each.IsShown = F.Stages[Combined]->Items[Each.Item].IsShown;
      V->Blocks[Each.Block].IsShown |= Each.IsShown;
    }
  }
}

llvm::Error keepBlock(Function &F, StringRef Name) {
  auto IsMeant = [&](const Block &B) {
    return B.Name == Name || B.Whole == Name;
  };
  ItemSets Kept;
  std::vector<StringRef> Known;
  for (const std::optional<View> &V : F.Stages) {
    if (!V)
      continue;
    for (const Block &Each : V->Blocks)
      Known.push_back(Each.Name);
    if (llvm::any_of(V->Blocks, IsMeant))
      for (const Item &Each : V->Items)
        Kept[V->Stage].push_back(IsMeant(V->Blocks[Each.Block]));
  }
  auto *First =
      llvm::find_if(Kept, [](const auto &Set) { return !Set.empty(); });
  if (!llvm::is_contained(Known, Name)) {
    std::ranges::sort(Known);
    Known.erase(llvm::unique(Known), Known.end());
    std::string Hint = suggestNames(Name, Known);
    return llvm::createStringError(
        "function '" + F.Name + "' has no block '" + Name + "'" +
        (Hint.empty() ? "; without --block, the text shows their names"
                      : Hint));
  }

  ItemSets Followed;
  if (First != Kept.end())
    Followed = follow(F, static_cast<Kind>(First - Kept.begin()), *First);
  for (const std::optional<View> &V : F.Stages) {
    if (!V)
      continue;
    // Without the block's own head, a stage may have more than its parts.
    bool HasHead = llvm::is_contained(
        llvm::map_range(V->Blocks, std::mem_fn(&Block::Name)), Name);
    Kept[V->Stage].resize(V->Items.size());
    for (size_t I = 0; !HasHead && I != Followed[V->Stage].size(); ++I)
      Kept[V->Stage][I] = Kept[V->Stage][I] || Followed[V->Stage][I];
  }
  keepItems(F, Kept);
  for (std::optional<View> &V : F.Stages)
    if (V)
      for (Block &Each : V->Blocks)
        Each.IsShown |= IsMeant(Each);
  return llvm::Error::success();
}

llvm::Expected<ItemSets> findValue(const Function &F, Kind Stage,
                                   StringRef Name) {
  std::vector<StringRef> Known;
  for (Kind K : {Stage, IR}) {
    if (!F.Stages[K])
      continue;
    std::vector<bool> Seeds;
    for (const Item &Each : F.Stages[K]->Items) {
      Seeds.push_back(Each.Name == Name);
      if (!Each.Name.empty())
        Known.push_back(Each.Name);
    }
    if (llvm::is_contained(Seeds, true))
      return follow(F, K, std::move(Seeds));
  }
  return llvm::createStringError("function '" + F.Name + "' has no node '" +
                                 Name + "' at stage " + KindNames[Stage] +
                                 suggestNames(Name, Known));
}

llvm::Error keepSurroundings(Function &F, Kind Shown, StringRef Name,
                             unsigned Depth) {
  Kind Stage = std::clamp(Shown, Built, Combined);
  llvm::Expected<ItemSets> Found = findValue(F, Stage, Name);
  if (!Found)
    return Found.takeError();
  std::vector<bool> &Seeds = (*Found)[Stage];
  if (!llvm::is_contained(Seeds, true))
    return llvm::createStringError("'" + Name + "' has no node at stage " +
                                   KindNames[Stage] + "; --explain=" + Name +
                                   " says why");

  const std::vector<Item> &Items = F.Stages[Stage]->Items;
  std::vector<std::vector<uint32_t>> Inputs(Items.size()), Users(Items.size());
  std::vector<uint32_t> Start;
  for (auto [Position, Each] : llvm::enumerate(Items)) {
    for (uint32_t Input : Each.Inputs) {
      Inputs[Position].push_back(Input);
      Users[Input].push_back(Position);
    }
    if (Seeds[Position])
      Start.push_back(Position);
  }
  // A walk that turned round at a much used value would reach all of its users.
  for (const auto *Neighbours : {&Inputs, &Users}) {
    std::vector<bool> Seen(Items.size());
    std::vector<uint32_t> Frontier = Start;
    for (unsigned Step = 0; Step != Depth && !Frontier.empty(); ++Step)
      for (uint32_t Reached : std::exchange(Frontier, {}))
        for (uint32_t Next : (*Neighbours)[Reached])
          if (!Seen[Next]) {
            Seen[Next] = true;
            Seeds[Next] = true;
            Frontier.push_back(Next);
          }
  }
  keepItems(F, follow(F, Stage, std::move(Seeds)));
  return llvm::Error::success();
}

} // namespace dagsel::view
