// Support/SiteTable.h has the layout of the first, and "Stack maps and patch
// points in LLVM" that of the second, of which this is version 3.

#include "Emit/SiteTables.h"

#include "dagsel/Machine/CallConv.h"
#include "dagsel/Support/StackMap.h"

#include "llvm/Support/MathExtras.h"

namespace dagsel {

static void add(std::vector<SiteTables::Field> &To,
                std::initializer_list<SiteTables::Field> Fields) {
  To.insert(To.end(), Fields);
}

static uint64_t getDwarfNumber(const MachineFunction &MF, PhysReg Reg) {
  return Reg == 0 ? 0 : MF.Tables->Registers[Reg].DwarfNumber;
}

void SiteTables::addEntry(OwnTable &To, const MachineFunction &MF,
                          const MachineSite &Site, uint32_t Start) {
  size_t First = To.References.size();
  if (!(Site.Flags & StackMap::Standard))
    for (const SiteValue &V : MF.values(Site))
      To.References.push_back({static_cast<uint32_t>(V.Offset)});
  add(To.Entries, {{Start, 4, Field::Distance, To.BaseLabel},
                   {Start + 1, 4, Field::Distance, To.BaseLabel},
                   {llvm::Lo_32(Site.Tag)},
                   {llvm::Hi_32(Site.Tag)},
                   {First},
                   {To.References.size() - First}});
  ++To.NumEntries;
}

void SiteTables::addLocation(const MachineFunction &MF, const SiteValue &V) {
  constexpr uint8_t ConstantIndex = 5;
  uint8_t Kind = V.Role;
  uint32_t Small = V.Offset;
  if (!llvm::isInt<32>(V.Offset)) {
    Kind = ConstantIndex;
    Small = Constants.size();
    Constants.push_back({static_cast<uint64_t>(V.Offset), 8});
  }
  add(Records, {{Kind, 2},
                {V.Size, 2},
                {getDwarfNumber(MF, V.Base), 2},
                {0, 2},
                {Small}});
}

/// All that the call saves, whether or not they hold a value of this function.
void SiteTables::addLiveRegisters(const MachineFunction &MF,
                                  const MachineInstr &Call) {
  const FrameConvention &ABI = *MF.Tables->Frames;
  std::vector<std::pair<uint64_t, uint64_t>> Live;
  if (MF.findSite(Call)->Flags & StackMap::ListsLiveRegisters) {
    RegUnitMask Written = MF.getImplicitDefs(Call);
    for (auto [Reg, Desc] : llvm::enumerate(MF.Tables->Registers)) {
      uint64_t Size = 0;
      for (const RegClassDesc &Class : MF.Tables->RegClasses)
        if (Class.IsAllocatable && llvm::is_contained(Class.Order, Reg))
          Size = std::max<uint64_t>(Size, Class.Size);
      if (Size != 0 && !(Desc.Units & Written) && Reg != ABI.ReturnAddress)
        Live.emplace_back(Desc.DwarfNumber, Size);
    }
    std::ranges::sort(Live);
  }
  add(Records, {{0, 2}, {Live.size(), 2}});
  for (auto [Number, Size] : Live)
    add(Records, {{Number, 2}, {0, 1}, {Size, 1}});
  if (Live.size() % 2 == 0)
    Records.emplace_back();
}

void SiteTables::addRecord(const MachineFunction &MF, const MachineInstr &Call,
                           uint32_t Function, uint32_t Start) {
  const MachineSite &Site = *MF.findSite(Call);
  uint32_t At = Site.Flags & StackMap::AtStart ? Start : Start + 1;
  add(Records, {{Site.MapId, 8},
                {At, 4, Field::Distance, Function},
                {0, 2},
                {Site.NumValues, 2}});
  for (const SiteValue &V : MF.values(Site))
    addLocation(MF, V);
  // Each part of a record is padded to eight bytes.
  if (Site.NumValues % 2 != 0)
    Records.emplace_back();
  addLiveRegisters(MF, Call);
  ++NumRecords;
}

std::vector<SiteTables::Label>
SiteTables::addFunction(const MachineFunction &MF, SectionTable &Sections) {
  const Symbol &Name = (*MF.Symbols)[MF.Info.Symbol];
  std::vector<Label> Labels(1);
  uint32_t Position = 0, NumEarlierRecords = NumRecords;
  for (const MachineBlock &Block : MF.Blocks)
    for (const MachineInstr &MI : MF.instrs(Block)) {
      ++Position;
      const MachineSite *Site = MF.findSite(MI);
      if (!Site)
        continue;
      uint32_t Start = NumLabels + Labels.size();
      Labels.push_back({Position - 1, false});
      Labels.push_back({Position - 1, true});
      bool IsStandard = (Site->Flags & StackMap::Standard) != 0;
      if (IsStandard)
        addRecord(MF, MI, NumLabels, Start);
      if (IsStandard && Site->Tag == 0)
        continue;
      OwnTable &Own = OwnTables[Sections.forFunction(Name)];
      if (Own.NumEntries == 0)
        Own = {Sections.forSites(Name), NumLabels};
      addEntry(Own, MF, *Site, Start);
    }
  if (NumRecords != NumEarlierRecords) {
    add(Functions, {{index(MF.Info.Symbol), 8, Field::Address},
                    {MF.FixedFrameSize.value_or(UINT64_MAX), 8},
                    {NumRecords - NumEarlierRecords, 8}});
    ++NumFunctions;
  }
  NumLabels += Labels.size();
  return Labels;
}

std::vector<SiteTables::Table> SiteTables::finish(SectionTable &Sections) {
  std::vector<Table> Tables;
  for (const OwnTable &Own : llvm::make_second_range(OwnTables)) {
    std::vector<Field> &Fields = Tables.emplace_back(Table{Own.Home}).Fields;
    add(Fields, {{Own.BaseLabel, 4, Field::Relative},
                 {Own.NumEntries},
                 {Own.References.size()}});
    llvm::append_range(Fields, Own.Entries);
    llvm::append_range(Fields, Own.References);
  }
  if (NumRecords != 0) {
    constexpr uint64_t Version = 3;
    std::vector<Field> &Fields =
        Tables.emplace_back(Table{Sections.forStackMaps(), true}).Fields;
    add(Fields, {{Version}, {NumFunctions}, {Constants.size()}, {NumRecords}});
    for (const std::vector<Field> *Part : {&Functions, &Constants, &Records})
      llvm::append_range(Fields, *Part);
  }
  return Tables;
}

} // namespace dagsel
