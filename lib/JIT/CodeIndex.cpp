// Each granule of code has an owner, and an entry in an .eh_frame_hdr: the
// sorted table of functions in which unwinders make a binary search.
//
// The entries of a module's granules name only addresses within the module, and
// a free granule's names the granule. So nothing ever moves to keep the table
// sorted. A search for an address in a live module ends at one of that module's
// entries, whatever happens to the others meanwhile: before and after each
// change, they lie on the same side of it.

#include "JIT/CodeIndex.h"

#include "llvm/BinaryFormat/Dwarf.h"

#include <atomic>
#include <cstring>

namespace dagsel::jit {

using namespace llvm::dwarf;

/// Both are distances from the header.
struct CodeIndex::Entry {
  int32_t Function, Record;
};

constexpr uint8_t NearPointer = uint8_t{DW_EH_PE_pcrel} | DW_EH_PE_sdata4;

struct CodeIndex::Header {
  uint8_t Version = 1, FramesFormat = NearPointer;
  uint8_t CountFormat = DW_EH_PE_udata4;
  uint8_t EntryFormat = uint8_t{DW_EH_PE_datarel} | DW_EH_PE_sdata4;
  int32_t Frames = 0;
  /// It only grows. The pages of later entries have not been touched.
  uint32_t Count = 0;
};

/// An .eh_frame whose only function is empty. Its record follows a common one.
constexpr uint8_t CommonRecordSize = 20;
constexpr std::array<uint8_t, 2 * CommonRecordSize + 4> EmptyFrames{
    16,  0,           0, 0, 0,
    0,   0,           0, 1, 'z',
    'R', 0,           1, 1, 0,
    1,   NearPointer, 0, 0, 0,
    16,  0,           0, 0, CommonRecordSize + 4};

size_t CodeIndex::getSize(size_t CodeSize) {
  static_assert((sizeof(Header) + sizeof(EmptyFrames)) % alignof(Image *) == 0);
  return sizeof(Header) + sizeof(EmptyFrames) +
         CodeSize / Granule * (sizeof(Entry) + sizeof(void *));
}

CodeIndex::CodeIndex(uint8_t *Code, size_t CodeSize)
    : Code(Code), CodeSize(CodeSize), Table(new (Code + CodeSize) Header),
      Entries(reinterpret_cast<Entry *>(Table + 1)) {
  auto *Frames = reinterpret_cast<uint8_t *>(Entries + CodeSize / Granule);
  Table->Frames = Frames - reinterpret_cast<uint8_t *>(&Table->Frames);
  NoRecord = Frames + CommonRecordSize;
  Owners = reinterpret_cast<const Image **>(
      std::ranges::copy(EmptyFrames, Frames).out);
}

void CodeIndex::set(size_t Slot, const void *Function, const void *Record) {
  auto Store = [&](int32_t &Field, const void *Address) {
    std::atomic_ref(Field).store(static_cast<const uint8_t *>(Address) -
                                     reinterpret_cast<uint8_t *>(Table),
                                 std::memory_order_relaxed);
  };
  Store(Entries[Slot].Function, Function);
  Store(Entries[Slot].Record, Record);
}

void CodeIndex::reset(size_t First, size_t End) {
  for (size_t Slot = First; Slot < End; ++Slot)
    set(Slot, Code + Slot * Granule, NoRecord);
}

void CodeIndex::add(llvm::ArrayRef<uint8_t> Range, const Image *Owner,
                    llvm::ArrayRef<FrameRecord> Frames) {
  size_t First = (Range.begin() - Code) / Granule;
  size_t End = (Range.end() - Code) / Granule;
  reset(Table->Count, First);
  // The first entries keep code that has no record from being given that of
  // the module before, which may be freed at any time.
  size_t FirstFrame = End - Frames.size();
  for (size_t Slot = First; Slot != End; ++Slot) {
    if (Slot < FirstFrame)
      set(Slot, Range.data(), NoRecord);
    else
      set(Slot, Frames[Slot - FirstFrame].Function,
          Frames[Slot - FirstFrame].Record);
    std::atomic_ref(Owners[Slot]).store(Owner, std::memory_order_release);
  }
  if (End > Table->Count)
    std::atomic_ref(Table->Count).store(End, std::memory_order_release);
}

void CodeIndex::remove(llvm::ArrayRef<uint8_t> Range) {
  size_t First = (Range.begin() - Code) / Granule;
  size_t End = (Range.end() - Code) / Granule;
  reset(First, End);
  for (size_t Slot = First; Slot != End; ++Slot)
    std::atomic_ref(Owners[Slot]).store(nullptr, std::memory_order_relaxed);
}

const Image *CodeIndex::find(const void *Address) const {
  uintptr_t Offset =
      reinterpret_cast<uintptr_t>(Address) - reinterpret_cast<uintptr_t>(Code);
  if (Offset >= CodeSize)
    return nullptr;
  return std::atomic_ref(Owners[Offset / Granule])
      .load(std::memory_order_acquire);
}

} // namespace dagsel::jit
