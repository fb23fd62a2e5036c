// Links an object into an arena. Its code and constants are put together in a
// buffer, and then written to their place at once.

#include "JIT/Layout.h"
#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/JIT/Image.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

#include <cstring>
#include <dlfcn.h>

namespace dagsel::jit {
namespace {

using llvm::createStringError;
using llvm::Error;
using llvm::StringRef;

class Linker : Layout {
public:
  Linker(ObjectFile &Object, const TargetEmitter &Emitter,
         const embed::JITOptions &Options, Image &Result)
      : Layout(Object, *Emitter.getLoader()), Emitter(Emitter),
        Options(Options), Result(Result) {}
  Error run();

private:
  /// The same as getAddress, since the module runs in this process.
  uint8_t *getPointer(uint64_t Address) const {
    return Result.Memory.getFixed() + (Address - Areas[Fixed].Address);
  }
  uint8_t *getPointer(Place At) const { return getPointer(getAddress(At)); }

  void findFrames();
  Error allocate();
  Export define(const ObjectSymbol &Entry, Place Home);
  llvm::Expected<Export> import(const ObjectSymbol &Entry);
  Error resolve(const ObjectSymbol &Entry, LinkedSymbol &Linked);
  void publish();
  void listRoutines();
  Error tellPerf();
  Error dumpForPerf();
  Error tellGDB();

  const TargetEmitter &Emitter;
  const embed::JITOptions &Options;
  Image &Result;

  llvm::SmallVector<uint8_t, 2048> FixedBytes;
  Place FrameTable;
  /// For each function's record in that table, the field of its start.
  llvm::SmallVector<const Fixup *, 8> FrameStarts;
};

/// It follows a record's length, and the distance to its common record.
constexpr uint64_t FrameStartOffset = 8;

} // namespace

void Linker::findFrames() {
  using llvm::support::endian::read32le;
  const auto Table = std::ranges::find(Object.Sections, SectionKind::FrameTable,
                                       &Section::Kind);
  if (Table == Object.Sections.end())
    return;
  FrameTable = Places[Table - Object.Sections.begin()];
  std::ranges::sort(Table->Fixups, {}, &Fixup::Offset);
  const uint8_t *Bytes = Table->Bytes.data();
  uint64_t Record = 0, End = 0;
  for (const Fixup &Field : Table->Fixups) {
    while (End <= Field.Offset &&
           End + FrameStartOffset < Table->Bytes.size()) {
      Record = End;
      End += sizeof(uint32_t) + read32le(Bytes + Record);
    }
    if (Field.Offset == Record + FrameStartOffset &&
        read32le(Bytes + Record + sizeof(uint32_t)) != 0)
      FrameStarts.push_back(&Field);
  }
}

Error Linker::allocate() {
  if (Error Failure = Result.Memory.reserve(
          Emitter, {Areas[Fixed].Size, Areas[Fixed].Align}, FrameStarts.size(),
          {Areas[Writable].Size, Areas[Writable].Align}))
    return Failure;
  FixedBytes.resize(Areas[Fixed].Size);
  settle(reinterpret_cast<uintptr_t>(Result.Memory.getFixed()),
         FixedBytes.data(), Result.Memory.getVariables());
  if (UsesThreadLocals || Areas[PerThread].Size != 0)
    Result.PerThread = std::make_unique<ThreadLocals>(
        llvm::ArrayRef(getPointer(Areas[PerThread].Address),
                       Areas[PerThread].Size),
        Areas[PerThread].Align);
  return Error::success();
}

Export Linker::define(const ObjectSymbol &Entry, Place Home) {
  Export Made{getPointer(Home)};
  if (Entry.Role == ObjectSymbol::ThreadLocal)
    Made.PerThread = Result.PerThread.get();
  if (Entry.isLocal())
    return Made;
  Made.IsHidden = Entry.Visible == Visibility::Hidden;
  Made.IsWeak = Entry.Link != Linkage::External;
  Made.CanHoldAddress = Home.In == Writable && Entry.Size == sizeof(void *) &&
                        getAddress(Home) % alignof(void *) == 0;
  return Result.Exports[Entry.Name] = Made;
}

llvm::Expected<Export> Linker::import(const ObjectSymbol &Entry) {
  StringRef Name = Entry.Name;
  if (const Run *Bounded = findBounded(Name)) {
    if (Bounded->Access == SectionAccess::PerThread)
      return createStringError("'" + Name +
                               "' is a bound of a thread-local section");
    return Export{getPointer(Name.starts_with("__start_") ? Bounded->Start
                                                          : Bounded->Stop)};
  }
  if (Name == "__dso_handle" || Name == Image::HandleName) {
    Result.HasExitHandlers = true;
    return Export{&Result};
  }
  if (Name == Image::AtThreadExitName)
    return Export{reinterpret_cast<void *>(&Image::atThreadExit)};
  if (Name == "__tls_get_addr")
    return Export{reinterpret_cast<void *>(&ThreadLocals::getAddress)};

  bool IsThreadLocal = Entry.Role == ObjectSymbol::ThreadLocal;
  if (Options.Resolve && !IsThreadLocal)
    if (void *Given = Options.Resolve(Name))
      return Export{Given};
  if (describesLinkedFile(Name))
    return createStringError(
        "the symbol '" + Name +
        "' describes a linked file, which the JIT does not make");
  if (std::optional<Export> Shared = Result.bind(Name)) {
    if (IsThreadLocal != (Shared->PerThread != nullptr))
      return createStringError("the symbol '" + Name +
                               "' is thread-local in one module, but not in "
                               "another");
    return *Shared;
  }
  void *Found = Options.SearchProcess
                    ? dlsym(RTLD_DEFAULT, llvm::SmallString<64>(Name).c_str())
                    : nullptr;
  if (!Found && Entry.Link != Linkage::Weak)
    return createStringError("the symbol '" + Name + "' is not defined");
  return Export{Found};
}

/// Finds the symbol, and fills in its stub and its cells.
Error Linker::resolve(const ObjectSymbol &Entry, LinkedSymbol &Linked) {
  Export Found;
  if (Linked.Home)
    Found = define(Entry, Linked.Home);
  else if (Error Failure = import(Entry).moveInto(Found))
    return Failure;
  Linked.Address = reinterpret_cast<uintptr_t>(Found.Address);

  if (Linked.Stub)
    Target.writeStub(getBytes(Linked.Stub), Linked.Address);
  if (!Linked.Cells)
    return Error::success();
  if (Entry.Role != ObjectSymbol::ThreadLocal) {
    std::memcpy(getBytes(Linked.Cells), &Linked.Address, sizeof(void *));
    return Error::success();
  }
  ThreadLocals::Cells Variable{
      Target.getDescriptorResolver(), &ThreadLocals::getAddress,
      Found.PerThread,
      Found.PerThread ? Found.Address : Result.PerThread->keep(Entry.Name)};
  std::memcpy(getBytes(Linked.Cells), &Variable, sizeof(Variable));
  return Error::success();
}

void Linker::publish() {
  llvm::SmallVector<FrameRecord, 8> Frames;
  for (const Fixup *Field : FrameStarts)
    // Assembly may describe what is no code of this module.
    if (uint64_t Start = Links[Field->Target].Address + Field->Addend;
        Start - Areas[Fixed].Address < Areas[Fixed].Size)
      Frames.push_back(
          {getPointer(Start),
           getPointer(FrameTable) + Field->Offset - FrameStartOffset});
  // An empty function starts where the next does, and the last entry wins.
  std::ranges::sort(Frames, {}, [](const FrameRecord &Each) {
    return std::pair(Each.Function, Each.Record);
  });
  if (const Run *Tables = findBounded("__start_dagsel_sites")) {
    Result.Sites = {getPointer(Tables->Start), getPointer(Tables->Stop)};
    Result.FramePointerNumber = Target.getFramePointerNumber();
  }
  Result.Memory.publish(Result, Frames,
                        FrameTable ? getPointer(FrameTable) : nullptr);
}

void Linker::listRoutines() {
  std::multimap<uint32_t, std::pair<RoutineList, SectionId>> ByRank;
  for (auto [Id, S] : llvm::enumerate(Object.Sections))
    if (S.IsNamedByProgram || S.Access == SectionAccess::Writable)
      if (auto Kind = findRoutineList(S.Name))
        ByRank.insert({Kind->Rank, {*Kind, Id}});
  for (auto [Kind, Id] : llvm::make_second_range(ByRank)) {
    auto *List = reinterpret_cast<Image::Routine *>(getPointer(Places[Id]));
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
    Lines += llvm::utohexstr(Linked.Address) + ' ' +
             llvm::utohexstr(Entry.Size) + ' ' + Name + '\n';
  }
  return appendToPerfMap(Lines);
}

Error Linker::dumpForPerf() {
  for (auto [Id, Entry, Linked] : llvm::enumerate(Object.Symbols, Links))
    if (Entry.Role == ObjectSymbol::Function && Entry.Size != 0)
      if (Error Failure = appendToJitDump(
              Emitter.getFormat().Elf.Machine, Entry.Name,
              {getPointer(Linked.Address), Entry.Size},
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
      uint64_t Value = Linked.Address != 0 ? Linked.Address
                                           : Object.Symbols[Field.Target].Value;
      relocateData(Field.Kind, &S.Bytes[Field.Offset], Field.Offset,
                   Value + Field.Addend);
    }
  }
  std::string File;
  llvm::raw_string_ostream Out(File);
  if (Error Failure = writeElf(Object, Emitter.getFormat().Elf, Out))
    return Failure;
  Result.Debugged = std::make_unique<GDBEntry>(std::move(File));
  return Error::success();
}

Error Linker::run() {
  if (Error Failure = place())
    return Failure;
  findFrames();
  if (Error Failure = allocate())
    return Failure;
  // A map that grows by itself starts far too large for a small module.
  Result.Exports = llvm::StringMap<Export>(
      llvm::count_if(Object.Symbols, [](const ObjectSymbol &Entry) {
        return !Entry.isLocal() && Entry.Home != ObjectSymbol::Undefined;
      }));
  for (size_t Id = 1; Id != Links.size(); ++Id)
    if (Links[Id].Home || !Object.Symbols[Id].isInSection())
      if (Error Failure = resolve(Object.Symbols[Id], Links[Id]))
        return Failure;
  for (auto [S, At] : llvm::zip_first(Object.Sections, Places))
    for (const Fixup &Field :
         At ? llvm::ArrayRef(S.Fixups) : llvm::ArrayRef<Fixup>())
      if (Error Failure = relocate(Field, At))
        return Failure;
  if (Error Failure = Result.Memory.fill(FixedBytes))
    return Failure;
  if (Error Failure = Result.claimNames())
    return Failure;
  publish();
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
  if (!Target.getLoader() || !Target.getLoader()->isHost())
    return createStringError("the JIT cannot run code for that target here");
  auto Loaded = std::make_unique<Image>(Options.Namespace);
  if (Error Failure = Linker(Object, Target, Options, *Loaded).run())
    return Failure;
  return Loaded;
}

} // namespace dagsel::jit
