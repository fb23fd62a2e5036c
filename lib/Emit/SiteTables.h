// The two sections that lead from code back to its front end: dagsel's own
// table of sites, and LLVM's stack maps. Objects and assembly share their
// layout.
#pragma once

#include "Emit/Sections.h"
#include "dagsel/Machine/MachineFunction.h"

#include "llvm/ADT/MapVector.h"

namespace dagsel {

class SiteTables {
public:
  /// A module that declares this symbol gets the address of its stack maps.
  static constexpr llvm::StringLiteral StackMapsName = "__LLVM_StackMaps";

  struct Field {
    enum Kind : uint8_t {
      Number,
      /// From the label `Base` to the label `Value`.
      Distance,
      /// From the field to the label `Value`.
      Relative,
      /// Of the symbol `Value`.
      Address,
    };
    uint64_t Value = 0;
    uint8_t Size = 4;
    Kind Role = Number;
    uint32_t Base = 0;
  };
  struct Table {
    SectionId Home = 0;
    bool IsStandard = false;
    std::vector<Field> Fields{};

    uint8_t getLog2Align() const { return IsStandard ? 3 : 2; }
  };
  /// A place in a function that the tables refer to.
  struct Label {
    /// Of an instruction, counted in the order of the blocks.
    uint32_t Position = 0;
    bool IsAfter = false;
  };

  /// Returns the labels that the function needs, in order. They are numbered on
  /// from those of the function before.
  std::vector<Label> addFunction(const MachineFunction &MF,
                                 SectionTable &Sections);
  std::vector<Table> finish(SectionTable &Sections);

private:
  struct OwnTable {
    SectionId Home = 0;
    uint32_t BaseLabel = 0, NumEntries = 0;
    std::vector<Field> Entries{}, References{};
  };

  void addEntry(OwnTable &To, const MachineFunction &MF,
                const MachineSite &Site, uint32_t Start);
  void addLocation(const MachineFunction &MF, const SiteValue &V);
  void addLiveRegisters(const MachineFunction &MF, const MachineInstr &Call);
  void addRecord(const MachineFunction &MF, const MachineInstr &Call,
                 uint32_t Function, uint32_t Start);

  uint32_t NumLabels = 0;
  /// By the section of their code.
  llvm::MapVector<SectionId, OwnTable> OwnTables;
  std::vector<Field> Functions, Constants, Records;
  uint32_t NumFunctions = 0, NumRecords = 0;
};

} // namespace dagsel
