#include "JIT/Layout.h"

#include "dagsel/JIT/Arena.h"
#include "dagsel/JIT/LinkerNames.h"
#include "dagsel/JIT/ThreadLocals.h"

#include "llvm/ADT/STLExtras.h"

#include <cstring>

namespace dagsel::jit {

using llvm::createStringError;
using llvm::Error;
using llvm::StringRef;

Place Layout::reserve(AreaId In, uint64_t Size, uint64_t Align) {
  Area &Room = Areas[In];
  Align = std::clamp<uint64_t>(Align, 1, Allocation::MaxBytes);
  uint64_t Offset = llvm::alignToPowerOf2(Room.Size, Align);
  Room.Size = Offset + std::min(Size, Allocation::MaxBytes);
  Room.Align = std::max(Room.Align, Align);
  return {Offset, In};
}

Error Layout::placeSections() {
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

const Run *Layout::findBounded(StringRef Symbol) const {
  if (Runs.empty() ||
      !(Symbol.consume_front("__start_") || Symbol.consume_front("__stop_")))
    return nullptr;
  const auto *Found = Runs.find(Symbol);
  return Found == Runs.end() ? nullptr : &Found->second;
}

void Layout::placeSymbols() {
  Links.resize(Object.Symbols.size());
  for (auto [Entry, Linked] : llvm::zip_first(Object.Symbols, Links))
    if (Entry.isInSection())
      Linked.Home = {Places[Entry.Home].Offset + Entry.Value,
                     Places[Entry.Home].In};
    else if (Entry.Home == ObjectSymbol::Common)
      Linked.Home = reserve(Writable, Entry.Size, Entry.Value);
}

void Layout::placeStubsAndCells() {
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

Error Layout::place() {
  if (Error Failure = placeSections())
    return Failure;
  placeSymbols();
  placeStubsAndCells();
  PerThreadStart =
      reserve(Fixed, Areas[PerThread].Size, Areas[PerThread].Align);
  return Error::success();
}

void Layout::settle(uint64_t FixedAddress, uint8_t *FixedBytes,
                    uint8_t *Variables) {
  Areas[Fixed].Address = FixedAddress;
  Areas[Fixed].Bytes = FixedBytes;
  Areas[PerThread].Address = getAddress(PerThreadStart);
  Areas[PerThread].Bytes = getBytes(PerThreadStart);
  Areas[Writable].Address = reinterpret_cast<uintptr_t>(Variables);
  Areas[Writable].Bytes = Variables;
  for (auto [S, At] : llvm::zip_first(Object.Sections, Places))
    if (At) {
      S.Address = getAddress(At);
      llvm::copy(S.Bytes, getBytes(At));
    }
}

bool relocateData(FixupKind Kind, uint8_t *Field, uint64_t Place,
                  uint64_t Address) {
  bool IsRelative = Kind >= FixupRelative8;
  uint64_t Value = Address - (IsRelative ? Place : 0);
  std::memcpy(Field, &Value, getDataSize(Kind));
  return IsRelative ? llvm::isIntN(8 * getDataSize(Kind), Value)
                    : llvm::isUIntN(8 * getDataSize(Kind), Value);
}

Error Layout::relocate(const Fixup &Field, Place Home) const {
  using enum FixupGoal;
  const LinkedSymbol &Linked = Links[Field.Target];
  Home.Offset += Field.Offset;
  auto TryWith = [&](uint64_t Address) {
    Address += Field.Addend;
    return getDataSize(Field.Kind) != 0
               ? relocateData(Field.Kind, getBytes(Home), getAddress(Home),
                              Address)
               : Target.relocate(Field.Kind, getBytes(Home), getAddress(Home),
                                 Address);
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

} // namespace dagsel::jit
