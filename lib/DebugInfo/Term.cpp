#include "dagsel/DebugInfo/Term.h"

#include "llvm/Support/MathExtras.h"

namespace dagsel::debug {

using namespace llvm::dwarf;

static bool isConstant(const Term &T) {
  return T.Op == DW_OP_constu || T.Op == DW_OP_consts;
}

void TermBuilder::addConstant(llvm::ArrayRef<uint64_t> Words, unsigned Bits) {
  unsigned NumPieces = llvm::divideCeil(Bits, WordBits);
  for (unsigned I = 0; I != NumPieces; ++I) {
    unsigned Done = WordBits * (IsBigEndian ? NumPieces - 1 - I : I);
    unsigned Count = std::min(WordBits, Bits - Done);
    add(DW_OP_constu, static_cast<int64_t>(Words[Done / 64] >> Done % 64 &
                                           llvm::maxUIntN(Count)));
    if (Bits > WordBits)
      add(DW_OP_piece, Count);
  }
}

void TermBuilder::addOffset(int64_t Offset) {
  Term &Top = Terms.back();
  if (Top.Op == Term::Frame || Top.Op == DW_OP_fbreg || Top.Op == DW_OP_bregx ||
      Top.Op == DW_OP_plus_uconst)
    Top.Number = static_cast<int64_t>(uint64_t(Top.Number) + uint64_t(Offset));
  else if (Offset != 0)
    add(DW_OP_plus_uconst, Offset);
}

void TermBuilder::extend(Widening How, unsigned Bits) {
  if (How == Widening::None || Bits >= WordBits)
    return;
  auto Mask = static_cast<int64_t>(llvm::maxUIntN(Bits));
  if (Term &Top = Terms.back(); isConstant(Top)) {
    Top = How == Widening::Sign
              ? Term::of(DW_OP_consts, llvm::SignExtend64(Top.Number, Bits))
              : Term::of(DW_OP_constu, Top.Number & Mask);
  } else if (How == Widening::Zero) {
    add(DW_OP_constu, Mask);
    add(DW_OP_and);
  } else {
    for (unsigned Shift : {DW_OP_shl, DW_OP_shra}) {
      add(DW_OP_constu, WordBits - Bits);
      add(Shift);
    }
  }
}

bool TermBuilder::addBinary(unsigned Op, Widening How, unsigned Bits) {
  bool IsShift = Op == DW_OP_shl || Op == DW_OP_shr || Op == DW_OP_shra;
  // Division and the comparisons are signed.
  bool NeedsSpareBit = Op == DW_OP_div || Op == DW_OP_mod || Op == DW_OP_lt ||
                       Op == DW_OP_le || Op == DW_OP_gt || Op == DW_OP_ge;
  if (NeedsSpareBit && How == Widening::Zero && Bits >= WordBits)
    return false;

  extend(IsShift ? Widening::Zero : How, Bits);
  if (Term Right = Terms.back(); isConstant(Right)) {
    Terms.pop_back();
    if (Op == DW_OP_plus || Op == DW_OP_minus) {
      auto Offset =
          static_cast<uint64_t>(llvm::SignExtend64(Right.Number, Bits));
      addOffset(static_cast<int64_t>(Op == DW_OP_plus ? Offset : -Offset));
      return true;
    }
    extend(How, Bits);
    Terms.push_back(Right);
  } else if (How != Widening::None && Bits < WordBits) {
    add(DW_OP_swap);
    extend(How, Bits);
    add(DW_OP_swap);
  }
  if (Op != DW_OP_mod) {
    add(Op);
    return true;
  }
  // Debuggers disagree on the sign of a remainder.
  for (unsigned Step :
       {DW_OP_over, DW_OP_over, DW_OP_div, DW_OP_mul, DW_OP_minus})
    add(Step);
  return true;
}

} // namespace dagsel::debug
