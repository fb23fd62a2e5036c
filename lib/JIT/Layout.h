// Where the parts of an object go, and how its fixups are then filled in.
#pragma once

#include "dagsel/Emit/TargetLoader.h"
#include "dagsel/Object/ObjectFile.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Error.h"

namespace dagsel::jit {

/// Nothing writes to the first two once the module runs. The second, from
/// which each thread's variables are copied, is the end of the first.
enum AreaId : uint8_t { Fixed, PerThread, Writable, NumAreas };
struct Area {
  uint64_t Size = 0, Align = 1;
  /// Where it is to run, and where it is filled in.
  uint64_t Address = 0;
  uint8_t *Bytes = nullptr;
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
  uint64_t Address = 0;
};

/// It has a stub and a cell for each symbol that may need one, so the code
/// reaches whatever it uses, wherever it lands.
class Layout {
public:
  Layout(ObjectFile &Object, const TargetLoader &Target)
      : Object(Object), Target(Target) {}

  llvm::Error place();
  /// Copies the sections to their areas, whose bytes must be zeros.
  void settle(uint64_t FixedAddress, uint8_t *FixedBytes, uint8_t *Variables);
  /// The symbols must have their addresses.
  llvm::Error relocate(const Fixup &Field, Place Home) const;

  uint64_t getAddress(Place At) const {
    return Areas[At.In].Address + At.Offset;
  }
  uint8_t *getBytes(Place At) const { return Areas[At.In].Bytes + At.Offset; }
  /// The sections that `Symbol` is a bound of, or null.
  const Run *findBounded(llvm::StringRef Symbol) const;

  std::array<Area, NumAreas> Areas;
  /// By SectionId, and by ObjectSymbolId.
  llvm::SmallVector<Place, 16> Places;
  llvm::SmallVector<LinkedSymbol, 16> Links;
  bool UsesThreadLocals = false;
  ObjectFile &Object;
  const TargetLoader &Target;

private:
  Place reserve(AreaId In, uint64_t Size, uint64_t Align);
  llvm::Error placeSections();
  void placeSymbols();
  void placeStubsAndCells();

  llvm::MapVector<llvm::StringRef, Run> Runs;
  Place PerThreadStart;
};

/// Fills in a whole field that is to lie at `Place`, if `Address` fits.
bool relocateData(FixupKind Kind, uint8_t *Field, uint64_t Place,
                  uint64_t Address);

} // namespace dagsel::jit
