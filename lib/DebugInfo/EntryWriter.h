// Encodes trees of entries, with their abbreviations and their strings.
#pragma once

#include "DebugInfo/Output.h"

#include "llvm/ADT/StringMap.h"

namespace dagsel::debug {

class EntryWriter {
public:
  /// The sections are those of a split file if `IsForSplitFile`.
  EntryWriter(Output &Out, bool IsForSplitFile);

  /// Returns where the unit lies. One with a `Signature` is half of a split
  /// one.
  Extent writeUnit(EntryId Root, std::optional<uint64_t> Signature = {});
  void finish();

  /// By entry: its distance from the start of its unit.
  std::vector<uint32_t> Offsets;

private:
  struct Reference {
    uint32_t At;
    EntryId To;
    bool IsForeign;
  };

  void writeEntry(EntryId Id);
  /// Writes its value to `Values`, and returns its form.
  llvm::dwarf::Form putValue(const Attribute &Next);
  llvm::dwarf::Form putNumber(uint64_t Value);
  llvm::dwarf::Form putText(llvm::StringRef Text);
  llvm::dwarf::Form putList(const Attribute &Next);

  Output &Out;
  const Description &D;
  bool IsForSplitFile;
  /// If not, strings and lists go by their offsets.
  bool UsesIndices;
  Section &Entries, &Shapes, &Texts, &TextOffsets;

  llvm::StringMap<uint32_t> ShapeNumbers;
  /// Equal strings mostly have one address, and the linker merges the rest.
  llvm::DenseMap<std::pair<const char *, size_t>, uint32_t> TextNumbers;
  std::vector<Reference> References;
  std::vector<uint32_t> UnitStarts;
  uint32_t Unit = 0;
  /// Of the entry at hand.
  Section Shape, Values;
};

} // namespace dagsel::debug
