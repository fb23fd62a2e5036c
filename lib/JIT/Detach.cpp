// The object is linked at address zero, and whatever lies outside it is reached
// through its stubs and cells. Then only whole addresses are left to fill in,
// so a client needs to know nothing of the target's relocations.

#include "dagsel/JIT/Detach.h"

#include "JIT/Layout.h"
#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/JIT/Arena.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel::jit {
namespace {

class Detacher : Layout {
public:
  using Layout::Layout;
  llvm::Expected<embed::PlaceableCode> run();

private:
  llvm::Error checkIsConstant() const;
  void leaveOpen(uint64_t Offset, ObjectSymbolId Id, int64_t Addend);
  void addSymbol(ObjectSymbolId Id);
  llvm::Error addFixup(const Fixup &Field, Place Home);

  embed::PlaceableCode Result;
};

} // namespace

llvm::Error Detacher::checkIsConstant() const {
  for (auto [Entry, Linked] : llvm::zip_equal(Object.Symbols, Links))
    if (Entry.Role == ObjectSymbol::ThreadLocal || Linked.Home.In == Writable)
      return llvm::createStringError(
          "code that the client places cannot " +
          llvm::Twine(Entry.Role == ObjectSymbol::ThreadLocal
                          ? "use the thread-local '"
                          : "define the variable '") +
          Entry.Name + "'");
  return llvm::Error::success();
}

void Detacher::leaveOpen(uint64_t Offset, ObjectSymbolId Id, int64_t Addend) {
  if (Place Home = Links[Id].Home)
    Result.Relocations.push_back(
        {Offset, {}, static_cast<int64_t>(Home.Offset) + Addend});
  else
    Result.Relocations.push_back(
        {Offset, Object.Symbols[Id].Name.str(), Addend});
}

void Detacher::addSymbol(ObjectSymbolId Id) {
  const ObjectSymbol &Entry = Object.Symbols[Id];
  LinkedSymbol &Linked = Links[Id];
  Linked.Address = Linked.Stub ? Linked.Stub.Offset : Linked.Home.Offset;
  if (Linked.Home && !Entry.isLocal())
    Result.Symbols.push_back({Entry.Name.str(), Linked.Address, Entry.Size});
  if (Linked.Stub)
    leaveOpen(Linked.Address + Target.writeStub(getBytes(Linked.Stub), 0), Id,
              0);
  if (Linked.Cells)
    leaveOpen(Linked.Cells.Offset, Id, 0);
}

llvm::Error Detacher::addFixup(const Fixup &Field, Place Home) {
  Place At{Home.Offset + Field.Offset, Home.In};
  if (Field.Kind == FixupAbsolute64) {
    leaveOpen(At.Offset, Field.Target, Field.Addend);
    return llvm::Error::success();
  }
  if (!Links[Field.Target].Home &&
      describeFixup(Object.FixupKinds, Field.Kind).Goal == FixupGoal::Symbol)
    return llvm::createStringError("the code takes '" +
                                   Object.Symbols[Field.Target].Name +
                                   "' to be near, but does not define it");
  if (llvm::Error Failure = relocate(Field, Home))
    return Failure;
  Result.Align = std::max<uint64_t>(
      Result.Align, Target.loosen(Field.Kind, getBytes(At), At.Offset));
  return llvm::Error::success();
}

llvm::Expected<embed::PlaceableCode> Detacher::run() {
  if (llvm::Error Failure = place())
    return Failure;
  if (llvm::Error Failure = checkIsConstant())
    return Failure;
  if (Areas[Fixed].Size >= Allocation::MaxBytes)
    return llvm::createStringError(Allocation::TooLarge);
  Result.Bytes.resize(Areas[Fixed].Size);
  Result.Align = Areas[Fixed].Align;
  settle(0, reinterpret_cast<uint8_t *>(Result.Bytes.data()), nullptr);
  for (ObjectSymbolId Id = 1; Id != Links.size(); ++Id)
    addSymbol(Id);
  for (auto [S, At] : llvm::zip_equal(Object.Sections, Places)) {
    if (!At)
      continue;
    Result.Sections.push_back({S.Name, At.Offset, S.Size});
    for (const Fixup &Field : S.Fixups)
      if (llvm::Error Failure = addFixup(Field, At))
        return Failure;
  }
  return std::move(Result);
}

llvm::Expected<embed::PlaceableCode> detachObject(ObjectFile &Object,
                                                  const TargetEmitter &Target) {
  if (!Target.getLoader())
    return llvm::createStringError("code for that target cannot be placed");
  return Detacher(Object, *Target.getLoader()).run();
}

} // namespace dagsel::jit
