// A module gets one mapping: first all that is never written to once it runs,
// then, from a new page on, its variables. The first part is filled in while it
// is writable and not executable, and is then made the reverse. It has a stub
// and a cell for each symbol that may need one, so the code reaches whatever it
// uses, wherever the mapping lands.

#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/Emit/TargetLoader.h"
#include "dagsel/JIT/Image.h"
#include "dagsel/Object/ObjectFile.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

#include <cstring>
#include <dlfcn.h>

namespace dagsel::jit {
namespace {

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
  llvm::SmallVector<SectionId, 1> Members;
  uint64_t Align = 1;
  SectionAccess Access = SectionAccess::ReadOnly;
  bool HasCode = false;
  Place Start, Stop;
};
struct LinkedSymbol {
  Place Home, Stub, Cells;
  uint8_t *Address = nullptr;
};

class Linker {
public:
  Linker(ObjectFile &Object, const TargetEmitter &Emitter,
         const embed::JITOptions &Options, Image &Result)
      : Object(Object), Target(*Emitter.getLoader()),
        Elf(Emitter.getFormat().Elf), Options(Options), Result(Result) {}
  Error run();

private:
  uint8_t *getAddress(Place At) const { return Areas[At.In].Start + At.Offset; }
  Place reserve(AreaId In, uint64_t Size, uint64_t Align);

  Error placeSections();
  const Run *findBounded(StringRef Symbol) const;
  void placeSymbols();
  void placeStubsAndCells();
  Error map();
  Error resolve(const ObjectSymbol &Entry, LinkedSymbol &Linked);
  Error relocate(const Fixup &Field, Place Home);
  void listRoutines();
  Error tellPerf();
  Error dumpForPerf();
  Error tellGDB();

  ObjectFile &Object;
  const TargetLoader &Target;
  const ElfTarget &Elf;
  const embed::JITOptions &Options;
  Image &Result;

  std::array<Area, NumAreas> Areas;
  /// By SectionId, and by ObjectSymbolId.
  llvm::SmallVector<Place, 16> Places;
  llvm::SmallVector<LinkedSymbol, 16> Links;
  llvm::MapVector<StringRef, Run> Runs;
  bool UsesThreadLocals = false;
};

} // namespace

Place Linker::reserve(AreaId In, uint64_t Size, uint64_t Align) {
  Area &Room = Areas[In];
  Align = std::clamp<uint64_t>(Align, 1, Image::MaxBytes);
  uint64_t Offset = llvm::alignToPowerOf2(Room.Size, Align);
  Room.Size = Offset + std::min(Size, Image::MaxBytes);
  Room.Align = std::max(Room.Align, Align);
  return {Offset, In};
}

Error Linker::placeSections() {
  Places.resize(Object.Sections.size());
  for (auto [Id, S] : llvm::enumerate(Object.Sections)) {
    if (!S.isLoaded())
      continue;
    uint64_t Align = uint64_t{1} << S.Log2Align;
    if (S.IsNamedByProgram && hasBounds(S.Name)) {
      Run &Named = Runs[S.Name];
      Named.Members.push_back(Id);
      Named.HasCode |= S.Kind == SectionKind::Code;
      Named.Access = std::max(Named.Access, S.Access);
      Named.Align = std::max(Named.Align, Align);
      if (!S.isThreadLocal())
        continue;
    }
    uint64_t EndMark = S.Kind == SectionKind::FrameTable ? sizeof(uint32_t) : 0;
    AreaId In = S.isThreadLocal() ? PerThread : Writable;
    if (S.Access == SectionAccess::ReadOnly ||
        (S.Kind == SectionKind::Relocated && In != PerThread))
      In = Fixed;
    Places[Id] = reserve(In, S.Size + EndMark, Align);
  }
  for (auto &[Name, Named] : Runs) {
    AreaId In = Named.Access == SectionAccess::ReadOnly ? Fixed : Writable;
    if (Named.HasCode && In == Writable)
      return createStringError("section '" + Name +
                               "' holds both code and variables");
    Named.Start = reserve(In, 0, Named.Align);
    for (SectionId Id : Named.Members)
      if (const Section &S = Object.Sections[Id]; !Places[Id])
        Places[Id] = reserve(In, S.Size, uint64_t{1} << S.Log2Align);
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

void Linker::placeSymbols() {
  Links.resize(Object.Symbols.size());
  for (auto [Entry, Linked] : llvm::zip_first(Object.Symbols, Links))
    if (Entry.isInSection())
      Linked.Home = {Places[Entry.Home].Offset + Entry.Value,
                     Places[Entry.Home].In};
    else if (Entry.Home == ObjectSymbol::Common)
      Linked.Home = reserve(Writable, Entry.Size, Entry.Value);
}

void Linker::placeStubsAndCells() {
  using enum FixupGoal;
  for (const Section &S : Object.Sections)
    for (const Fixup &Field : S.Fixups) {
      LinkedSymbol &Linked = Links[Field.Target];
      FixupGoal Goal = describeFixup(Object.FixupKinds, Field.Kind).Goal;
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

  for (auto [S, At] : llvm::zip_first(Object.Sections, Places)) {
    if (!At)
      continue;
    S.Address = reinterpret_cast<uintptr_t>(getAddress(At));
    llvm::copy(S.Bytes, getAddress(At));
    if (S.Kind == SectionKind::FrameTable)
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
Error Linker::resolve(const ObjectSymbol &Entry, LinkedSymbol &Linked) {
  StringRef Name = Entry.Name;
  bool IsThreadLocal = Entry.Role == ObjectSymbol::ThreadLocal;
  void *Found = nullptr;
  if (Linked.Home) {
    Found = getAddress(Linked.Home);
    if (!Entry.isLocal() && !IsThreadLocal)
      Result.Exports[Name] = Found;
  } else if (const Run *Bounded = findBounded(Name)) {
    if (Bounded->Access == SectionAccess::PerThread)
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
  } else {
    if (Options.Resolve && !IsThreadLocal)
      Found = Options.Resolve(Name);
    if (!Found && describesLinkedFile(Name))
      return createStringError(
          "the symbol '" + Name +
          "' describes a linked file, which the JIT does not make");
    if (!Found && Options.SearchProcess)
      Found = dlsym(RTLD_DEFAULT, Name.str().c_str());
    if (!Found && Entry.Link != Linkage::Weak)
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

static bool relocateData(FixupKind Kind, uint8_t *Field, uint64_t Address) {
  bool IsRelative = Kind >= FixupRelative8;
  uint64_t Value =
      Address - (IsRelative ? reinterpret_cast<uintptr_t>(Field) : 0);
  std::memcpy(Field, &Value, getDataSize(Kind));
  return IsRelative ? llvm::isIntN(8 * getDataSize(Kind), Value)
                    : llvm::isUIntN(8 * getDataSize(Kind), Value);
}

Error Linker::relocate(const Fixup &Field, Place Home) {
  using enum FixupGoal;
  const LinkedSymbol &Linked = Links[Field.Target];
  auto TryWith = [&](const uint8_t *Address) {
    uint8_t *At = getAddress(Home) + Field.Offset;
    uint64_t Sum = reinterpret_cast<uintptr_t>(Address) + Field.Addend;
    return getDataSize(Field.Kind) != 0 ? relocateData(Field.Kind, At, Sum)
                                        : Target.relocate(Field.Kind, At, Sum);
  };
  FixupGoal Goal = describeFixup(Object.FixupKinds, Field.Kind).Goal;
  bool IsDirect = Goal == Symbol || Goal == Callee;
  if (TryWith(IsDirect ? Linked.Address : getAddress(Linked.Cells)) ||
      (Goal == Callee && Linked.Stub && TryWith(getAddress(Linked.Stub))))
    return Error::success();
  return createStringError("a field of the module is too small for the address "
                           "of '" +
                           Object.Symbols[Field.Target].Name + "'");
}

void Linker::listRoutines() {
  std::multimap<uint32_t, std::pair<RoutineList, SectionId>> ByRank;
  for (auto [Id, S] : llvm::enumerate(Object.Sections))
    if (S.IsNamedByProgram || S.Access == SectionAccess::Writable)
      if (auto Kind = findRoutineList(S.Name))
        ByRank.insert({Kind->Rank, {*Kind, Id}});
  for (auto [Kind, Id] : llvm::make_second_range(ByRank)) {
    auto *List = reinterpret_cast<Image::Routine *>(getAddress(Places[Id]));
    Result.addRoutines(Kind, {List, Object.Sections[Id].Size / sizeof(*List)});
  }
}

Error Linker::tellPerf() {
  std::string Lines;
  for (auto [Entry, Linked] : llvm::zip_equal(Object.Symbols, Links)) {
    if (Entry.Role != ObjectSymbol::Function || Entry.Name.empty())
      continue;
    std::string Name = Entry.Name.str();
    std::ranges::replace(Name, '\n', ' ');
    Lines += llvm::utohexstr(reinterpret_cast<uintptr_t>(Linked.Address)) +
             ' ' + llvm::utohexstr(Entry.Size) + ' ' + Name + '\n';
  }
  return appendToPerfMap(Lines);
}

Error Linker::dumpForPerf() {
  for (auto [Id, Entry, Linked] : llvm::enumerate(Object.Symbols, Links))
    if (Entry.Role == ObjectSymbol::Function && Entry.Size != 0)
      if (Error Failure = appendToJitDump(
              Elf.Machine, Entry.Name, {Linked.Address, Entry.Size},
              Object.FindLines ? Object.FindLines(Id)
                               : std::vector<ObjectFile::SourceLine>()))
        return Failure;
  return Error::success();
}

/// This spoils the object, so it comes last.
Error Linker::tellGDB() {
  for (Section &S : Object.Sections) {
    if (S.isLoaded())
      continue;
    for (const Fixup &Field : std::exchange(S.Fixups, {})) {
      const LinkedSymbol &Linked = Links[Field.Target];
      uint64_t Value = Linked.Address
                           ? reinterpret_cast<uintptr_t>(Linked.Address)
                           : Object.Symbols[Field.Target].Value;
      relocateData(Field.Kind, &S.Bytes[Field.Offset], Value + Field.Addend);
    }
  }
  std::string File;
  llvm::raw_string_ostream Out(File);
  if (Error Failure = writeElf(Object, Elf, Out))
    return Failure;
  Result.Debugged = std::make_unique<GDBEntry>(std::move(File));
  return Error::success();
}

Error Linker::run() {
  if (Error Failure = placeSections())
    return Failure;
  placeSymbols();
  placeStubsAndCells();
  if (Error Failure = map())
    return Failure;
  for (size_t Id = 1; Id != Links.size(); ++Id)
    if (Links[Id].Home || !Object.Symbols[Id].isInSection())
      if (Error Failure = resolve(Object.Symbols[Id], Links[Id]))
        return Failure;
  for (auto [S, At] : llvm::zip_first(Object.Sections, Places))
    for (const Fixup &Field :
         At ? llvm::ArrayRef(S.Fixups) : llvm::ArrayRef<Fixup>())
      if (Error Failure = relocate(Field, At))
        return Failure;

  size_t FixedSize = Areas[Writable].Start - Areas[Fixed].Start;
  if (std::error_code Failure = Memory::protectMappedMemory(
          {Areas[Fixed].Start, FixedSize}, Memory::MF_READ | Memory::MF_EXEC))
    return createStringError("the module cannot be made executable: " +
                             Failure.message());
  listRoutines();
  if (Options.WritePerfMap)
    if (Error Failure = tellPerf())
      return Failure;
  if (Options.WriteJitDump)
    if (Error Failure = dumpForPerf())
      return Failure;
  return Options.RegisterWithGDB ? tellGDB() : Error::success();
}

llvm::Expected<std::unique_ptr<Image>>
linkObject(ObjectFile &Object, const TargetEmitter &Target,
           const embed::JITOptions &Options) {
  if (!Target.getLoader())
    return createStringError("the JIT cannot run code for that target here");
  auto Loaded = std::make_unique<Image>();
  if (Error Failure = Linker(Object, Target, Options, *Loaded).run())
    return Failure;
  return Loaded;
}

} // namespace dagsel::jit
