// An entry without a personality uses one of two that the EHABI numbers. Those
// are part of the unwinder itself, so no relocation asks the linker for them:
// it would add the unwinder to firmware that never throws.

#include "Emit/UnwindIndex.h"

namespace dagsel {

static constexpr size_t IndexWordSize = 1 << Log2IndexWordSize;
/// The first byte for each numbered personality, and the step that ends a list.
static constexpr uint8_t ShortForm = 0x80, LongForm = 0x81, Finish = 0xB0;

/// A word is read from its highest byte down.
static uint32_t packWord(llvm::ArrayRef<uint8_t> Bytes) {
  uint32_t Word = 0;
  for (size_t I = 0; I != IndexWordSize; ++I)
    Word = Word << 8 | (I < Bytes.size() ? Bytes[I] : Finish);
  return Word;
}

std::optional<uint32_t> packIntoIndex(llvm::ArrayRef<uint8_t> Steps) {
  if (Steps.size() >= IndexWordSize)
    return std::nullopt;
  return uint32_t{ShortForm} << 24 | packWord(Steps) >> 8;
}

void writeIndexEntry(Section &Out, const UnwindIndexFormat &Format,
                     ObjectSymbolId Code, uint32_t Word, ObjectSymbolId Table) {
  Out.Log2Align = Log2IndexWordSize;
  Out.appendFixup(Code, Format.OffsetFixup);
  if (Table != 0)
    Out.appendFixup(Table, Format.OffsetFixup);
  else
    Out.append(Word);
}

void writeIndexedSteps(Section &Out, const UnwindIndexFormat &Format,
                       llvm::ArrayRef<uint8_t> Steps,
                       ObjectSymbolId Personality) {
  llvm::SmallVector<uint8_t, 16> Bytes;
  if (Personality != 0)
    Out.appendFixup(Personality, Format.OffsetFixup);
  else
    Bytes.push_back(LongForm);
  // This byte counts the words after the first.
  Bytes.push_back((Bytes.size() + Steps.size()) / IndexWordSize);
  Bytes.append(Steps.begin(), Steps.end());
  for (size_t At = 0; At < Bytes.size(); At += IndexWordSize)
    Out.append(packWord(llvm::ArrayRef(Bytes).drop_front(At)));
  // A numbered personality goes on to read a list of handlers.
  if (Personality == 0)
    Out.append(0);
}

} // namespace dagsel
