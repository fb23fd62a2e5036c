// Which piece has a register unit at a given slot.
#pragma once

#include "Machine/RegAlloc/Allocation.h"

namespace dagsel::regalloc {

/// For each unit and every 64 slots there is a list of the ranges
/// that it has been given for, the latest first. Nothing is ever taken out: if
/// the unit is taken at a slot, the latest range over that slot has it.
class Tenants {
public:
  struct Lease {
    Range Slots;
    uint32_t Piece, Next;
  };

  void reset(uint32_t NumSlots) {
    refill(Latest, size_t{NumSlots / SlotsPerList + 1} * MaxRegUnits, None);
    Leases.clear();
    reserveAmply(Leases, NumSlots);
  }

  void add(unsigned Unit, Range Slots, uint32_t Piece) {
    for (uint32_t List = Slots.Start / SlotsPerList;
         List <= (Slots.End - 1) / SlotsPerList; ++List) {
      uint32_t &First = Latest[size_t{List} * MaxRegUnits + Unit];
      Leases.push_back({Slots, Piece, std::exchange(First, Leases.size())});
    }
  }

  /// Some piece must have the unit there.
  const Lease &find(unsigned Unit, uint32_t Slot) const {
    const Lease *Found =
        &Leases[Latest[size_t{Slot / SlotsPerList} * MaxRegUnits + Unit]];
    while (Slot - Found->Slots.Start >= Found->Slots.End - Found->Slots.Start)
      Found = &Leases[Found->Next];
    return *Found;
  }

private:
  static constexpr uint32_t SlotsPerList = 64;

  std::vector<uint32_t> Latest;
  FlatList<Lease> Leases;
};

} // namespace dagsel::regalloc
