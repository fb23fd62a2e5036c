#include "JIT/FreeList.h"

#include "llvm/Support/MathExtras.h"

#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace dagsel::jit {

/// Less is not worth a system call, which interrupts every other thread.
constexpr size_t MinReturnedBytes = size_t{64} << 10;

size_t getPageSize() { return getpagesize(); }

/// Returns the bounds of the pages that it has dropped, which then read as
/// zeros.
static std::pair<uintptr_t, uintptr_t> returnPages(uintptr_t Start,
                                                   size_t Size) {
  uintptr_t First = llvm::alignToPowerOf2(Start, getPageSize());
  uintptr_t End = (Start + Size) & -getPageSize();
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto *Pages = reinterpret_cast<void *>(First);
  if (First < End && madvise(Pages, End - First, MADV_DONTNEED) == 0)
    return {First, End};
  return {Start, Start};
}

void clearMemory(uint8_t *Start, size_t Size) {
  auto Address = reinterpret_cast<uintptr_t>(Start);
  auto [First, End] = Size < MinReturnedBytes ? std::pair(Address, Address)
                                              : returnPages(Address, Size);
  std::memset(Start, 0, First - Address);
  std::memset(Start + (End - Address), 0, Address + Size - End);
}

FreeList::FreeList(uintptr_t Start, size_t Size) { insert(Start, {Size}); }

void FreeList::insert(uintptr_t Start, Gap Added) {
  if (Added.Size == 0)
    return;
  if (Spare.empty()) {
    ByStart.emplace(Start, Added);
    BySize.emplace(Added.Size, Start);
    return;
  }
  Spare.key() = Start;
  Spare.mapped() = Added;
  SpareBySize.value() = {Added.Size, Start};
  ByStart.insert(std::move(Spare));
  BySize.insert(std::move(SpareBySize));
}

FreeList::Gap FreeList::erase(GapMap::iterator Where) {
  auto [Start, Erased] = *Where;
  SpareBySize = BySize.extract({Erased.Size, Start});
  Spare = ByStart.extract(Where);
  return Erased;
}

std::optional<uintptr_t> FreeList::take(size_t Size, size_t Align) {
  auto Best = BySize.lower_bound({Size, 0});
  if (Best != BySize.end() &&
      Size + (-Best->second & (Align - 1)) > Best->first)
    Best = BySize.lower_bound({Size + Align - 1, 0});
  if (Best == BySize.end())
    return std::nullopt;
  uintptr_t Start = Best->second, Taken = llvm::alignToPowerOf2(Start, Align);
  Gap Whole = erase(ByStart.find(Start));
  insert(Start, {Taken - Start});
  insert(Taken + Size, {Start + Whole.Size - Taken - Size,
                        Whole.Dirty - std::min(Whole.Dirty, Size)});
  return Taken;
}

void FreeList::give(uintptr_t Start, size_t Size) {
  Gap Joined{Size, Size};
  auto Join = [&](GapMap::iterator Neighbour) {
    Gap Other = erase(Neighbour);
    Joined = {Joined.Size + Other.Size, Joined.Dirty + Other.Dirty};
  };
  if (auto After = ByStart.find(Start + Size); After != ByStart.end())
    Join(After);
  if (auto Next = ByStart.lower_bound(Start);
      Next != ByStart.begin() &&
      std::prev(Next)->first + std::prev(Next)->second.Size == Start) {
    Start = std::prev(Next)->first;
    Join(std::prev(Next));
  }
  if (Joined.Dirty >= MinReturnedBytes) {
    returnPages(Start, Joined.Size);
    Joined.Dirty = 0;
  }
  insert(Start, Joined);
}

} // namespace dagsel::jit
