// A module gets one mapping: first all that is never written to once it runs,
// then, from a new page on, its variables. The first part is filled in while it
// is writable and not executable, and is then made the reverse. It has a stub
// and a cell for each symbol that may need one, so the code reaches whatever it
// uses, wherever the mapping lands.

#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/Emit/TargetLoader.h"
#include "dagsel/JIT/Image.h"
#include "dagsel/Target/Subtarget.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Process.h"

#include <cstring>
#include <dlfcn.h>

namespace dagsel::jit {
namespace {

using namespace llvm::ELF;
using llvm::ArrayRef;
using llvm::createStringError;
using llvm::Error;
using llvm::StringRef;
using llvm::sys::Memory;

enum AreaId : uint8_t { Fixed, PerThread, Writable, NumAreas };
struct Area {
  uint64_t Size = 0, Align = 1;
  uint8_t *Start = nullptr;
};
struct Place {
  uint64_t Offset = 0;
  AreaId In = NumAreas;
  explicit operator bool() const { return In != NumAreas; }
};
/// The sections of one name that has bounds.
struct Run {
  llvm::SmallVector<uint32_t, 1> Members;
  uint64_t Flags = 0, Align = 1;
  Place Start, Stop;
};
struct LinkedSymbol {
  Place Home, Stub, Cells;
  uint8_t *Address = nullptr;
};

class Linker {
public:
  Linker(StringRef Object, const TargetLoader &Target,
         const embed::JITOptions &Options, Image &Result);
  Error run();

private:
  template <typename T> ArrayRef<T> contentsOf(const Elf64_Shdr &Header) const {
    return {reinterpret_cast<const T *>(Object.data() + Header.sh_offset),
            Header.sh_size / sizeof(T)};
  }
  StringRef getName(uint32_t Offset) const {
    return Object.data() + Sections.back().sh_offset + Offset;
  }
  uint8_t *getAddress(Place At) const { return Areas[At.In].Start + At.Offset; }
  Place reserve(AreaId In, uint64_t Size, uint64_t Align);

  Error placeSections();
  const Run *findBounded(StringRef Symbol) const;
  Error placeSymbols();
  void placeStubsAndCells();
  Error map();
  Error resolve(const Elf64_Sym &Entry, LinkedSymbol &Linked);
  Error relocate(const Elf64_Rela &Field, Place Section);
  void listRoutines();
  Error tellDebuggers();

  StringRef Object;
  const TargetLoader &Target;
  const embed::JITOptions &Options;
  Image &Result;
  ArrayRef<Elf64_Shdr> Sections;
  ArrayRef<Elf64_Sym> Symbols;
  ArrayRef<uint32_t> LargeSectionNumbers;

  std::array<Area, NumAreas> Areas;
  /// By the number of the section, and of the symbol.
  llvm::SmallVector<Place, 16> Places;
  llvm::SmallVector<LinkedSymbol, 16> Links;
  llvm::MapVector<StringRef, Run> Runs;
  bool UsesThreadLocals = false;
};

} // namespace

Linker::Linker(StringRef Object, const TargetLoader &Target,
               const embed::JITOptions &Options, Image &Result)
    : Object(Object), Target(Target), Options(Options), Result(Result) {
  const auto *File = reinterpret_cast<const Elf64_Ehdr *>(Object.data());
  const auto *Null =
      reinterpret_cast<const Elf64_Shdr *>(Object.data() + File->e_shoff);
  Sections = {Null, File->e_shnum != 0 ? File->e_shnum : Null->sh_size};
}

Place Linker::reserve(AreaId In, uint64_t Size, uint64_t Align) {
  Area &Room = Areas[In];
  Align = std::clamp<uint64_t>(Align, 1, Image::MaxBytes);
  uint64_t Offset = llvm::alignToPowerOf2(Room.Size, Align);
  Room.Size = Offset + std::min(Size, Image::MaxBytes);
  Room.Align = std::max(Room.Align, Align);
  return {Offset, In};
}

Error Linker::placeSections() {
  Places.resize(Sections.size());
  for (auto [Number, Header] : llvm::enumerate(Sections)) {
    if (Header.sh_type == SHT_SYMTAB)
      Symbols = contentsOf<Elf64_Sym>(Header);
    else if (Header.sh_type == SHT_SYMTAB_SHNDX)
      LargeSectionNumbers = contentsOf<uint32_t>(Header);
    if (!(Header.sh_flags & SHF_ALLOC))
      continue;
    StringRef Name = getName(Header.sh_name);
    if (hasBounds(Name)) {
      Run &Named = Runs[Name];
      Named.Members.push_back(Number);
      Named.Flags |= Header.sh_flags;
      Named.Align = std::max(Named.Align, Header.sh_addralign);
    }
    if (hasBounds(Name) && !(Header.sh_flags & SHF_TLS))
      continue;
    bool IsWritten =
        (Header.sh_flags & SHF_WRITE) && !isInFamily(Name, ".data.rel.ro");
    uint64_t EndMark = Name == ".eh_frame" ? sizeof(uint32_t) : 0;
    Places[Number] = reserve(Header.sh_flags & SHF_TLS ? PerThread
                             : IsWritten               ? Writable
                                                       : Fixed,
                             Header.sh_size + EndMark, Header.sh_addralign);
  }
  for (auto &[Name, Named] : Runs) {
    if ((Named.Flags & SHF_WRITE) && (Named.Flags & SHF_EXECINSTR))
      return createStringError("section '" + Name +
                               "' holds both code and variables");
    AreaId In = Named.Flags & SHF_WRITE ? Writable : Fixed;
    Named.Start = reserve(In, 0, Named.Align);
    for (uint32_t Number : Named.Members)
      if (!Places[Number])
        Places[Number] = reserve(In, Sections[Number].sh_size,
                                 Sections[Number].sh_addralign);
    Named.Stop = reserve(In, 0, 1);
  }
  return Error::success();
}

/// The sections that `Symbol` is a bound of, or null.
const Run *Linker::findBounded(StringRef Symbol) const {
  if (Runs.empty() ||
      !(Symbol.consume_front("__start_") || Symbol.consume_front("__stop_")))
    return nullptr;
  const auto *Found = Runs.find(Symbol);
  return Found == Runs.end() ? nullptr : &Found->second;
}

Error Linker::placeSymbols() {
  Links.resize(Symbols.size());
  for (size_t Id = 1; Id != Symbols.size(); ++Id) {
    const Elf64_Sym &Entry = Symbols[Id];
    if (Entry.getType() == STT_GNU_IFUNC)
      return createStringError("'" + getName(Entry.st_name) +
                               "' is an ifunc, which the JIT does not support");
    if (Entry.st_shndx == SHN_COMMON) {
      Links[Id].Home = reserve(Writable, Entry.st_size, Entry.st_value);
    } else if (Entry.st_shndx != SHN_ABS) {
      Links[Id].Home =
          Places[Entry.st_shndx == SHN_XINDEX ? LargeSectionNumbers[Id]
                                              : Entry.st_shndx];
      Links[Id].Home.Offset += Entry.st_value;
    }
  }
  return Error::success();
}

void Linker::placeStubsAndCells() {
  using enum TargetLoader::Goal;
  for (const Elf64_Shdr &Header : Sections) {
    if (Header.sh_type != SHT_RELA)
      continue;
    for (const Elf64_Rela &Field : contentsOf<Elf64_Rela>(Header)) {
      LinkedSymbol &Linked = Links[Field.getSymbol()];
      TargetLoader::Goal Goal = Target.getGoal(Field.getType());
      if (Goal == Callee && !Linked.Home && !Linked.Stub)
        Linked.Stub =
            reserve(Fixed, TargetLoader::StubSize, TargetLoader::StubSize);
      if (Goal == AddressCell && !Linked.Cells)
        Linked.Cells = reserve(Fixed, sizeof(void *), alignof(void *));
      if (Goal == ThreadLocalCells && !Linked.Cells)
        Linked.Cells = reserve(Fixed, sizeof(ThreadLocals::Cells),
                               alignof(ThreadLocals::Cells));
      UsesThreadLocals |= Goal == ThreadLocalCells;
    }
  }
}

Error Linker::map() {
  uint64_t PageSize = llvm::sys::Process::getPageSizeEstimate();
  uint64_t Align = PageSize;
  for (const Area &Room : Areas)
    Align = std::max(Align, Room.Align);
  uint64_t PerThreadStart =
      llvm::alignToPowerOf2(Areas[Fixed].Size, Areas[PerThread].Align);
  uint64_t WritableStart =
      llvm::alignToPowerOf2(PerThreadStart + Areas[PerThread].Size + 1, Align);
  uint64_t Size = WritableStart + Areas[Writable].Size + Align - PageSize;
  if (Size >= Image::MaxBytes)
    return createStringError(Image::TooLarge);

  std::error_code Failure;
  Result.Memory = llvm::sys::OwningMemoryBlock(Memory::allocateMappedMemory(
      Size, nullptr, Memory::MF_READ | Memory::MF_WRITE, Failure));
  if (Failure)
    return createStringError("no memory for the module: " + Failure.message());
  auto *Start = static_cast<uint8_t *>(Result.Memory.base());
  Start += llvm::offsetToAlignedAddr(Start, llvm::Align(Align));
  Areas[Fixed].Start = Start;
  Areas[PerThread].Start = Start + PerThreadStart;
  Areas[Writable].Start = Start + WritableStart;

  for (auto [Header, At] : llvm::zip_equal(Sections, Places)) {
    if (At && Header.sh_type != SHT_NOBITS)
      std::ranges::copy(contentsOf<uint8_t>(Header), getAddress(At));
    if (At && getName(Header.sh_name) == ".eh_frame")
      Result.FrameTable = getAddress(At);
  }
  if (!UsesThreadLocals)
    return Error::success();
  Result.PerThread = std::make_unique<ThreadLocals>();
  Result.PerThread->InitialBytes = {Areas[PerThread].Start,
                                    Areas[PerThread].Size};
  Result.PerThread->Alignment = llvm::Align(Areas[PerThread].Align);
  if (!Result.PerThread->isUsable())
    return createStringError("too many modules have thread-local variables");
  return Error::success();
}

/// Finds the symbol, and fills in its stub and its cells.
Error Linker::resolve(const Elf64_Sym &Entry, LinkedSymbol &Linked) {
  StringRef Name = getName(Entry.st_name);
  bool IsThreadLocal = Entry.getType() == STT_TLS;
  void *Found = nullptr;
  if (Linked.Home) {
    Found = getAddress(Linked.Home);
    if (Entry.getBinding() != STB_LOCAL && !IsThreadLocal)
      Result.Exports[Name] = Found;
  } else if (const Run *Bounded = findBounded(Name)) {
    if (Bounded->Flags & SHF_TLS)
      return createStringError("'" + Name +
                               "' is a bound of a thread-local section");
    Found = getAddress(Name.starts_with("__start_") ? Bounded->Start
                                                    : Bounded->Stop);
  } else if (Name == "__dso_handle" || Name == Image::HandleName) {
    Found = &Result;
    Result.HasExitHandlers = true;
  } else if (Name == Image::AtThreadExitName) {
    Found = reinterpret_cast<void *>(&Image::atThreadExit);
  } else if (Name == "__tls_get_addr") {
    Found = reinterpret_cast<void *>(&ThreadLocals::getAddress);
  } else if (Entry.st_shndx == SHN_UNDEF) {
    if (Options.Resolve && !IsThreadLocal)
      Found = Options.Resolve(Name);
    if (!Found && describesLinkedFile(Name))
      return createStringError(
          "the symbol '" + Name +
          "' describes a linked file, which the JIT does not make");
    if (!Found && Options.SearchProcess)
      Found = dlsym(RTLD_DEFAULT, Name.str().c_str());
    if (!Found && Entry.getBinding() != STB_WEAK)
      return createStringError("the symbol '" + Name + "' is not defined");
  }
  Linked.Address = static_cast<uint8_t *>(Found);

  if (Linked.Stub)
    Target.writeStub(getAddress(Linked.Stub),
                     reinterpret_cast<uintptr_t>(Found));
  if (!Linked.Cells)
    return Error::success();
  uint8_t *Cells = getAddress(Linked.Cells);
  if (!IsThreadLocal) {
    std::memcpy(Cells, static_cast<void *>(&Found), sizeof(Found));
    return Error::success();
  }
  ThreadLocals::Cells Variable{Target.getDescriptorResolver(),
                               &ThreadLocals::getAddress,
                               Linked.Home ? Result.PerThread.get() : nullptr,
                               {Linked.Home.Offset}};
  if (!Linked.Home)
    Variable.Name = Result.PerThread->keep(Name);
  std::memcpy(Cells, &Variable, sizeof(Variable));
  return Error::success();
}

Error Linker::relocate(const Elf64_Rela &Field, Place Section) {
  using enum TargetLoader::Goal;
  const LinkedSymbol &Linked = Links[Field.getSymbol()];
  auto TryWith = [&](const uint8_t *Address) {
    return Target.relocate(
        Field.getType(), getAddress(Section) + Field.r_offset,
        reinterpret_cast<uintptr_t>(Address) + Field.r_addend);
  };
  TargetLoader::Goal Goal = Target.getGoal(Field.getType());
  bool IsDirect = Goal == Symbol || Goal == Callee;
  if (TryWith(IsDirect ? Linked.Address : getAddress(Linked.Cells)) ||
      (Goal == Callee && Linked.Stub && TryWith(getAddress(Linked.Stub))))
    return Error::success();
  return createStringError("a field of the module is too small for the address "
                           "of '" +
                           getName(Symbols[Field.getSymbol()].st_name) + "'");
}

void Linker::listRoutines() {
  std::vector<Image::RoutineSection> Found;
  for (auto [Number, Header, At] : llvm::enumerate(Sections, Places))
    if (auto Kind =
            At ? findRoutineList(getName(Header.sh_name)) : std::nullopt)
      Found.push_back({*Kind,
                       Number,
                       {reinterpret_cast<Image::Routine *>(getAddress(At)),
                        Header.sh_size / sizeof(Image::Routine)}});
  Result.addRoutines(std::move(Found));
}

Error Linker::tellDebuggers() {
  if (Options.RegisterWithGDB) {
    std::string Copy = Object.str();
    auto *Headers = reinterpret_cast<Elf64_Shdr *>(
        &Copy[reinterpret_cast<const char *>(Sections.data()) - Object.data()]);
    for (auto [Number, At] : llvm::enumerate(Places))
      if (At)
        Headers[Number].sh_addr = reinterpret_cast<uintptr_t>(getAddress(At));
    Result.Debugged = std::make_unique<GDBEntry>(std::move(Copy));
  }
  if (!Options.WritePerfMap)
    return Error::success();
  std::string Lines;
  for (auto [Entry, Linked] : llvm::zip_equal(Symbols, Links)) {
    if (Entry.getType() != STT_FUNC)
      continue;
    std::string Name = getName(Entry.st_name).str();
    std::ranges::replace(Name, '\n', ' ');
    Lines += llvm::utohexstr(reinterpret_cast<uintptr_t>(Linked.Address)) +
             ' ' + llvm::utohexstr(Entry.st_size) + ' ' + Name + '\n';
  }
  return appendToPerfMap(Lines);
}

Error Linker::run() {
  if (Error Failure = placeSections())
    return Failure;
  if (Error Failure = placeSymbols())
    return Failure;
  placeStubsAndCells();
  if (Error Failure = map())
    return Failure;
  for (size_t Id = 1; Id != Symbols.size(); ++Id)
    if (Error Failure = resolve(Symbols[Id], Links[Id]))
      return Failure;
  for (const Elf64_Shdr &Header : Sections)
    if (Header.sh_type == SHT_RELA)
      for (const Elf64_Rela &Field : contentsOf<Elf64_Rela>(Header))
        if (Error Failure = relocate(Field, Places[Header.sh_info]))
          return Failure;

  size_t FixedSize = Areas[Writable].Start - Areas[Fixed].Start;
  if (std::error_code Failure = Memory::protectMappedMemory(
          {Areas[Fixed].Start, FixedSize}, Memory::MF_READ | Memory::MF_EXEC))
    return createStringError("the module cannot be made executable: " +
                             Failure.message());
  listRoutines();
  return tellDebuggers();
}

llvm::Expected<std::unique_ptr<Image>>
linkObject(StringRef Object, const Subtarget &Target,
           const embed::JITOptions &Options) {
  const TargetLoader *Loader = Target.getEmitter().getLoader();
  if (!Loader)
    return createStringError("the JIT cannot run code for that target here");
  auto Loaded = std::make_unique<Image>();
  if (Error Failure = Linker(Object, *Loader, Options, *Loaded).run())
    return Failure;
  return Loaded;
}

} // namespace dagsel::jit
