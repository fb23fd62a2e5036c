// Finds the operands of one kind, eight at a time. A loop that tests each
// operand in turn is mispredicted about once for every instruction.
#pragma once

#include "dagsel/Machine/MachineFunction.h"
#include "dagsel/Support/Branchless.h"

#include <bit>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace dagsel {

inline constexpr unsigned SearchWidth = 8;

/// A search reads past the last operand, so a pass must first call this.
inline void prepareSearches(MachineFunction &MF) {
  MF.Operands.reserve(MF.Operands.size() + SearchWidth);
}

/// Some of the first four bytes of an operand, and what they must be.
struct OperandFilter {
  uint32_t Mask, Bytes;
};
inline constexpr OperandFilter VirtualUses{0xFFFF, MachineOperand::Virtual},
    VirtualDefs{0xFFFF, MachineOperand::Virtual | 0x100},
    PhysicalOperands{0xFF, MachineOperand::Physical},
    FrameIndices{0xFF, MachineOperand::FrameIndex},
    UnfixedOperands{0xFF0000, 0};

/// A bit for each of the first eight operands, whether or not they exist.
[[gnu::always_inline]] inline unsigned matchOperands(const MachineOperand *Ops,
                                                     OperandFilter Wanted) {
#ifdef __SSE2__
  auto MatchFour = [&](const MachineOperand *Four) {
    const auto *Words = reinterpret_cast<const float *>(Four);
    __m128i Heads = _mm_castps_si128(_mm_shuffle_ps(
        _mm_loadu_ps(Words), _mm_loadu_ps(Words + 4), _MM_SHUFFLE(2, 0, 2, 0)));
    return _mm_cmpeq_epi32(_mm_and_si128(Heads, _mm_set1_epi32(Wanted.Mask)),
                           _mm_set1_epi32(Wanted.Bytes));
  };
  __m128i Halves = _mm_packs_epi32(MatchFour(Ops), MatchFour(Ops + 4));
  return _mm_movemask_epi8(_mm_packs_epi16(Halves, _mm_setzero_si128()));
#else
  unsigned Found = 0;
  for (unsigned No = 0; No != SearchWidth; ++No) {
    uint32_t Head = 0;
    std::memcpy(&Head, Ops + No, sizeof(Head));
    Found |= unsigned{(Head & Wanted.Mask) == Wanted.Bytes} << No;
  }
  return Found;
#endif
}

/// The bits that stand for the first `Count` operands.
[[gnu::always_inline]] inline unsigned maskOperands(unsigned Count) {
  return (1U << std::min(Count, SearchWidth)) - 1;
}

/// Calls `Visit` with the position of each operand of that kind, in order.
template <typename Visitor>
[[gnu::always_inline]] inline void
forEachOperand(const MachineOperand *Ops, unsigned Count, OperandFilter Wanted,
               Visitor Visit) {
  unsigned First = 0;
  do {
    for (unsigned Left =
             matchOperands(Ops + First, Wanted) & maskOperands(Count - First);
         Left; Left &= Left - 1)
      Visit(First + std::countr_zero(Left));
  } while ((First += SearchWidth) < Count);
}

/// Calls `Visit` with the value of each virtual use. If there are fewer than
/// two, `Spare` makes up for that, so that the loop nearly always runs twice.
template <typename Visitor>
[[gnu::always_inline]] inline void
forEachUsedValue(const MachineOperand *Ops, unsigned Count, uint32_t Spare,
                 Visitor Visit) {
  unsigned Left = matchOperands(Ops, VirtualUses) & maskOperands(Count);
#pragma GCC unroll 2
  for (unsigned Turn = 0; Turn != 2; ++Turn, Left &= Left - 1)
    Visit(pick(Left != 0, Ops[std::countr_zero(Left | 0x80)].Value, Spare));
  for (; Left; Left &= Left - 1)
    Visit(Ops[std::countr_zero(Left)].Value);
  for (unsigned No = SearchWidth; No < Count; ++No)
    if (Ops[No].isVirtual() && !Ops[No].IsDef)
      Visit(Ops[No].Value);
}

} // namespace dagsel
