// Which section each thing goes in. Objects and assembly share these rules.
#pragma once

#include "dagsel/Object/ObjectFile.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace dagsel {

/// Of all sections that take room in the file. Code reaches no further.
inline constexpr uint64_t MaxFileBytes = uint64_t{1} << 31;

/// A data object, or a slot of a table of constructors, and where it goes.
struct PlacedData {
  const DataObject *Object = nullptr;
  SectionId Home = 0;
  uint8_t Log2Align = 0;
};

/// Adds sections to an object as they are first asked for.
class SectionTable {
public:
  SectionTable(const Module &M, std::vector<Section> &Sections,
               unsigned PointerSize, bool IsPIC, bool IsBigEndian = false);

  SectionId forFunction(const Symbol &Function);
  /// They are discarded with their function, since they refer to it.
  SectionId forJumpTables(const Symbol &Function);
  SectionId forPoolConstant(unsigned Size);
  SectionId forFrameTable(bool IsForDebugger);
  SectionId forExceptionTable(const Symbol &Function);
  /// For tables about the code that shares its section with `Function`. Their
  /// section's name is `Stem`, and then that one's. An index goes with the
  /// code.
  SectionId forTablesOfCode(const Symbol &Function, llvm::StringRef Stem);
  SectionId forIndexOfCode(SymbolId Function, llvm::StringRef Stem);
  /// For the addresses that those two tables refer to.
  SectionId forAddressCells();
  SectionId forSites(const Symbol &Function);
  SectionId forStackMaps();
  /// Places all data but common symbols. Call it once, after the functions,
  /// which take `FileBytes`. Data past the limit is refused before it is
  /// written.
  llvm::Expected<std::vector<PlacedData>> placeData(uint64_t FileBytes = 0);

  /// Whether the linker must be able to drop or keep it on its own.
  bool needsOwnSection(const Symbol &Member) const;

private:
  struct Request {
    llvm::StringRef Name;
    SectionKind Kind = SectionKind::Data;
    SectionAccess Access = SectionAccess::ReadOnly;
    uint32_t EntrySize = 0;
    SymbolId LinkedTo = SymbolId::None;
  };
  static Request requestByName(llvm::StringRef Name, SectionAccess Access);
  static Request requestConstants(uint64_t Size);
  Request requestByContents(const DataObject &Object) const;
  /// It is in the group of `Member`, if there is one.
  SectionId intern(Request Wanted, const Symbol &Member = {});
  SectionId internFor(const Symbol &Member, Request Wanted);
  SectionId internNamed(const Symbol &Member, Request Wanted);
  SymbolId findAssociate(const Symbol &Member) const;
  std::string nameAfterCode(const Symbol &Function, llvm::StringRef Stem);
  llvm::Expected<SectionId> forData(const DataObject &Object);
  llvm::Error checkSize(llvm::ArrayRef<PlacedData> Placed,
                        uint64_t FileBytes) const;
  void placeInitializers(llvm::ArrayRef<Initializer> List, llvm::StringRef Name,
                         std::vector<PlacedData> &Placed);

  const Module &M;
  unsigned PointerSize;
  bool IsPIC, IsBigEndian;
  std::vector<Section> &Sections;
  /// By name, group and linked symbol, with zero bytes between them.
  llvm::StringMap<SectionId> ByName;
  std::vector<DataObject> InitializerSlots;
};

/// Whether no other file can name it, and the linker need not see its name.
inline bool isTemporary(const Symbol &S) {
  return S.Link == Linkage::Private || S.Role == Symbol::Label ||
         S.Name.empty();
}

/// The function, object or label that an alias stands for, and the offset from
/// it. Any other symbol stands for itself.
llvm::Expected<std::pair<SymbolId, int64_t>> resolveAlias(const Module &M,
                                                          SymbolId Id);

/// An error that starts with the name of `About`.
llvm::Error makeSymbolError(const Symbol &About, const llvm::Twine &Message);
llvm::Error makeUndefinedBaseError(const Symbol &Alias, const Symbol &Base);
llvm::Error makeUndefinedLocalError(const Symbol &Local);

} // namespace dagsel
