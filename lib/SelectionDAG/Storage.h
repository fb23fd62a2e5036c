// The parts of a SelectionDAG that its header does not show.
#pragma once

#include "SelectionDAG/InternTable.h"
#include "SelectionDAG/Legalize/Legalizer.h"
#include "dagsel/DebugInfo/Function.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel {

/// Views into a StablePool stay valid until it is cleared, so the records here
/// point straight at each other.
struct SelectionDAG::Storage {
  InternTable NodeTable, MaskTable;
  /// By value: the first node that has it as its youngest operand, or zero.
  /// Most nodes are such a one. They are kept here and not in NodeTable, since
  /// this array is read in order and no hash table is. An entry that is older
  /// than OldestInBlock has no twin to come, and so counts as zero.
  std::vector<uint32_t> FirstUsers;
  /// A constant of over 64 bits has its position here in Ops[0].
  StablePool<uint64_t> WideWords;
  /// Each mask follows its length.
  StablePool<int> Masks;
  StablePool<ArgInfo> Args;
  StablePool<PhysReg> Registers;
  StablePool<SwitchCase> Cases;
  StablePool<uint32_t> JumpTables;
  Signature OwnSignature;
  std::vector<Signature> CallSignatures;
  std::vector<RegisterAssignment> Assignments;
  debug::Notes Notes;
  /// By node, as far as the last that has one.
  std::vector<uint64_t> Tags;
  /// Made when beginDirectly first needs it.
  std::optional<Legalizer> Direct;

  Signature copy(const Signature &Sig);
  uint32_t &getFirstUser(uint32_t Id) {
    constexpr uint32_t Spare = 160;
    if (Id >= FirstUsers.size()) [[unlikely]]
      FirstUsers.resize(Id + Id / 2 + Spare);
    return FirstUsers[Id];
  }
};

/// Copies `Elements` into the pool, and returns the copy.
template <typename T>
[[gnu::always_inline]] inline llvm::ArrayRef<T>
copyInto(StablePool<T> &Pool, llvm::ArrayRef<T> Elements) {
  if (Elements.empty())
    return {};
  uint32_t First = Pool.append({Elements.data(), Elements.size()});
  return {&Pool[First], Elements.size()};
}

} // namespace dagsel
