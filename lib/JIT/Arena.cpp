// An arena is three mappings in a row: variables, code with its constants, and
// the index of that code. It is never unmapped, so that lookups need no lock,
// but its free pages go back to the system. Each is twice as large as the last,
// so that a small program reserves little and a large one has few.
//
// libgcc keeps the tables that are registered with it in a list, and every
// throw of the process locks and walks that. So an arena poses as a shared
// library instead, which unwinders find through the dynamic linker.

#include "dagsel/JIT/Arena.h"

#include "JIT/CodeIndex.h"
#include "JIT/CodeWriter.h"
#include "JIT/EmptyLibrary.h"
#include "JIT/FreeList.h"
#include "dagsel/Emit/TargetEmitter.h"

#include "llvm/Support/MathExtras.h"

#include <atomic>
#include <mutex>
#include <sys/mman.h>

// The unwinder's, which no header declares.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void __register_frame(void *);
void __deregister_frame(void *);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace dagsel::jit {

class Arena {
public:
  Arena(uint8_t *Start, size_t VariablesSize, size_t CodeSize, bool IsLibrary)
      : Start(Start), IsLibrary(IsLibrary),
        Variables(getNumber(Start), VariablesSize),
        Code(getNumber(Start + VariablesSize), CodeSize),
        Index(Start + VariablesSize, CodeSize) {}

  static uintptr_t getNumber(const uint8_t *Address) {
    return reinterpret_cast<uintptr_t>(Address);
  }
  uint8_t *getAddress(uintptr_t Number) const {
    return Start + (Number - getNumber(Start));
  }

  uint8_t *const Start;
  const bool IsLibrary;
  FreeList Variables, Code;
  CodeIndex Index;
  std::atomic<Arena *> Next = nullptr;
};

/// Oldest first, and so smallest first.
static constinit std::atomic<Arena *> FirstArena;
static constinit std::mutex ArenaMutex;

const Image *findImage(const void *Address) {
  for (const Arena *Each = FirstArena; Each; Each = Each->Next)
    if (const Image *Found = Each->Index.find(Address))
      return Found;
  return nullptr;
}

/// Null if there is no memory. The sizes are whole pages.
static Arena *makeArena(uint16_t Machine, size_t VariablesSize,
                        size_t CodeSize) {
  size_t IndexStart = VariablesSize + CodeSize;
  size_t IndexSize = CodeIndex::getSize(CodeSize);
  size_t Size = IndexStart + IndexSize;
  uint8_t *Library = loadEmptyLibrary(Machine, Size, IndexStart, IndexSize);
  void *Mapped = mmap(Library, Size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE |
                          (Library ? MAP_FIXED : 0),
                      -1, 0);
  if (Mapped == MAP_FAILED)
    return nullptr;
  auto *Start = static_cast<uint8_t *>(Mapped);
  if (mprotect(Start + VariablesSize, CodeSize, PROT_READ | PROT_EXEC) == 0)
    return new Arena(Start, VariablesSize, CodeSize, Library != nullptr);
  if (!Library)
    munmap(Mapped, Size);
  return nullptr;
}

bool Allocation::takeFrom(Arena &Source, Extent Fixed, Extent Variables) {
  std::optional<uintptr_t> Code = Source.Code.take(Fixed.Size, Fixed.Align);
  if (!Code)
    return false;
  // Variables without bytes still need an address that is in reach.
  std::optional<uintptr_t> Data =
      Variables.Size == 0
          ? *Code & -Variables.Align
          : Source.Variables.take(Variables.Size, Variables.Align);
  if (!Data) {
    Source.Code.give(*Code, Fixed.Size);
    return false;
  }
  Home = &Source;
  FixedStart = Source.getAddress(*Code);
  FixedSize = Fixed.Size;
  VariablesStart = Source.getAddress(*Data);
  VariablesSize = Variables.Size;
  return true;
}

llvm::Error Allocation::reserve(const TargetEmitter &Host, Extent Fixed,
                                size_t NumFrames, Extent Variables) {
  [[maybe_unused]] static const int Once =
      pthread_atfork([] { ArenaMutex.lock(); }, [] { ArenaMutex.unlock(); },
                     [] { ArenaMutex.unlock(); });
  auto RoundUp = [](Extent Wanted, uint64_t Granule) {
    return Extent{llvm::alignToPowerOf2(Wanted.Size, Granule),
                  std::max(Wanted.Align, Granule)};
  };
  constexpr uint64_t VariableGranule = 16;
  SharesPages = canWriteInPlace(*Host.getLoader());
  Fixed.Size = std::max(Fixed.Size, (NumFrames + 1) * CodeIndex::Granule);
  Fixed = RoundUp(Fixed, SharesPages ? CodeIndex::Granule : getPageSize());
  Variables = RoundUp(Variables, VariableGranule);
  auto GetRoom = [](Extent Wanted) {
    return llvm::alignToPowerOf2(Wanted.Size + Wanted.Align, getPageSize());
  };
  uint64_t CodeRoom = GetRoom(Fixed), VariablesRoom = GetRoom(Variables);
  if (CodeRoom + VariablesRoom >= MaxBytes)
    return llvm::createStringError(TooLarge);

  constexpr uint64_t FirstSize = 16 << 20, LargestSize = 512 << 20;
  uint64_t Usual = FirstSize;
  std::unique_lock Held(ArenaMutex);
  for (Arena *Each = FirstArena; Each; Each = Each->Next) {
    if (takeFrom(*Each, Fixed, Variables))
      return llvm::Error::success();
    Usual = std::min(2 * Usual, LargestSize);
  }
  // The dynamic linker has a lock, and its holder may be waiting for this one.
  Held.unlock();
  if (std::max(CodeRoom, Usual) + std::max(VariablesRoom, Usual) >= MaxBytes)
    Usual = 0;
  Arena *Made =
      makeArena(Host.getFormat().Elf.Machine, std::max(VariablesRoom, Usual),
                std::max(CodeRoom, Usual));
  if (!Made)
    return llvm::createStringError("no memory for the module: " +
                                   llvm::errnoAsErrorCode().message());
  Held.lock();
  takeFrom(*Made, Fixed, Variables);
  std::atomic<Arena *> *Last = &FirstArena;
  while (*Last)
    Last = &Last->load()->Next;
  *Last = Made;
  return llvm::Error::success();
}

llvm::Error Allocation::fill(llvm::ArrayRef<uint8_t> FixedBytes) {
  if (std::error_code Failure = SharesPages
                                    ? writeInPlace(FixedStart, FixedBytes)
                                    : writeWholePages(FixedStart, FixedBytes))
    return llvm::createStringError("the module's code cannot be written: " +
                                   Failure.message());
  return llvm::Error::success();
}

void Allocation::publish(const Image &Owner, llvm::ArrayRef<FrameRecord> Frames,
                         uint8_t *FrameTable) {
  if (!Home->IsLibrary && !Frames.empty())
    __register_frame(Registered = FrameTable);
  std::lock_guard Held(ArenaMutex);
  Home->Index.add({FixedStart, FixedSize}, &Owner, Frames);
}

Allocation::~Allocation() {
  if (!Home)
    return;
  if (Registered)
    __deregister_frame(Registered);
  clearMemory(VariablesStart, VariablesSize);
  std::lock_guard Held(ArenaMutex);
  Home->Index.remove({FixedStart, FixedSize});
  Home->Code.give(Arena::getNumber(FixedStart), FixedSize);
  if (VariablesSize != 0)
    Home->Variables.give(Arena::getNumber(VariablesStart), VariablesSize);
}

} // namespace dagsel::jit
