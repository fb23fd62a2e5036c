#include "View/BlockNames.h"

#include "dagsel/LLVMImport/IRListing.h"
#include "dagsel/SelectionDAG/Rewriter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace dagsel::view {

static std::string makePlainName(std::string Name) {
  bool KeepsHighBytes =
      llvm::json::isUTF8(Name) && !llvm::StringRef(Name).contains("\xC2\xA0");
  for (char &C : Name)
    if (llvm::isASCII(C) ? !llvm::isAlnum(C) && C != '.' && C != '$'
                         : !KeepsHighBytes)
      C = '_';
  return Name;
}

std::vector<std::string> BlockNames::nameIR(const IRListing &Listing) {
  std::vector<std::string> Names(Listing.Blocks.size());
  // A name that needs no change has the first claim.
  for (bool OfChanged : {false, true})
    for (auto [Block, Name] : llvm::zip(Listing.Blocks, Names))
      if (std::string Plain = makePlainName(Block.Name);
          (Plain != Block.Name) == OfChanged)
        Name = Namer.add(Plain);
  return Names;
}

std::vector<std::string> BlockNames::nameBuilt(const SelectionDAG &DAG,
                                               const IRListing &Listing,
                                               const View &IRView,
                                               const NodeItems &Makers) {
  OfBuilt.assign(DAG.getNumBlocks(), {});
  for (auto [Block, Shown] : llvm::zip(Listing.Blocks, IRView.Blocks))
    if (Block.Built != BlockId::None)
      OfBuilt[index(Block.Built)] = Shown.Name;
  if (OfBuilt[0].empty())
    OfBuilt[0] = Namer.add("entry");
  for (auto [Id, Name] : llvm::enumerate(OfBuilt)) {
    if (!Name.empty())
      continue;
    uint32_t Maker = Makers[DAG.getTerminator(static_cast<BlockId>(Id)).Id];
    Name = Namer.addPartOf(Maker == None
                               ? OfBuilt[0]
                               : IRView.Blocks[IRView.Items[Maker].Block].Name);
  }
  return OfBuilt;
}

std::vector<std::string>
BlockNames::nameBuilt(llvm::ArrayRef<std::string> Given) {
  for (const std::string &Name : Given)
    OfBuilt.push_back(Namer.add(Name));
  return OfBuilt;
}

std::vector<std::string> BlockNames::nameSwept(const SelectionDAG &DAG,
                                               const Rewriter &Sweep,
                                               const View &BuiltView,
                                               const NodeItems &BuiltItems) {
  std::vector<std::string> Names(DAG.getNumBlocks());
  for (auto [Id, Name] : llvm::enumerate(OfBuilt))
    if (BlockId New = Sweep.getBlockReplacement(static_cast<BlockId>(Id));
        New != BlockId::None)
      Names[index(New)] = Name;
  std::map<uint32_t, size_t> NumUsed;
  for (auto [Id, Name] : llvm::enumerate(Names)) {
    if (!Name.empty())
      continue;
    SDValue End = DAG.getTerminator(static_cast<BlockId>(Id));
    uint32_t Origin = BuiltItems[Sweep.getOrigin(End).Id];
    uint32_t Whole = Origin == None ? 0 : BuiltView.Items[Origin].Block;
    std::vector<std::string> &Known = Parts[Origin];
    if (NumUsed[Origin] == Known.size())
      Known.push_back(Namer.addPartOf(BuiltView.Blocks[Whole].Name));
    Name = Known[NumUsed[Origin]++];
  }
  return Names;
}

} // namespace dagsel::view
