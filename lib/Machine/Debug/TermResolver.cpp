#include "Machine/Debug/TermResolver.h"

namespace dagsel {

using namespace llvm::dwarf;
using debug::Term;

/// The frame's base is the CFA if the locals lie at a fixed distance from that.
/// It then holds in prologues and epilogues too.
TermResolver::TermResolver(const MachineFunction &MF,
                           const FrameLowering &Frames, const Holdings &Held,
                           llvm::ArrayRef<PhysReg> EntryRegisters,
                           debug::Code &Code)
    : MF(MF), Frames(Frames), Held(Held), EntryRegisters(EntryRegisters),
      Out{Code.Terms, MF.Debug->WordBits, MF.Debug->IsBigEndian} {
  const FrameConvention &ABI = *MF.Tables->Frames;
  const FrameLayout &Layout = Frames.getLayout();
  if (!MF.Unwinding)
    return;
  Code.FrameBase = Term::of(DW_OP_call_frame_cfa);
  int64_t Top = -ABI.PushedByCall;
  for (const FrameEffect &Effect :
       llvm::ArrayRef(MF.FrameEffects).take_front(MF.NumPrologueEffects))
    if (Effect.Role == FrameEffect::MoveStack)
      Top += Effect.Offset;
    else if (Effect.Role == FrameEffect::Anchor &&
             Effect.Reg == ABI.FramePointer)
      Bases.push_back({Effect.Reg, Top + Effect.Offset});
  if (!Layout.IsRealigned && !MF.NeedsFramePointer)
    Bases.push_back({ABI.StackPointer, Top});
}

bool TermResolver::update(llvm::ArrayRef<Term> Terms, Sites &Known) const {
  bool HasChanged = false;
  uint32_t *Site = Known.data();
  for (const Term &Each : Terms) {
    if (Each.Op != Term::Value || Site == Known.data() + Known.size())
      continue;
    if (*Site == 0 || *Site == AtEntry || !Held.holds(*Site, Each.Id)) {
      uint32_t Found = Held.find(Each.Id);
      if (Found == 0 && EntryRegisters[Each.Id] != 0 && Each.Bits != 0)
        Found = AtEntry;
      HasChanged |= std::exchange(*Site, Found) != Found;
    }
    ++Site;
  }
  return HasChanged;
}

bool TermResolver::addRegister(unsigned Op, PhysReg Reg) {
  int Number = MF.Tables->Registers[Reg].DwarfNumber;
  Out.Terms.push_back(
      {static_cast<uint16_t>(Op), 0, static_cast<uint32_t>(Number)});
  return Number >= 0;
}

bool TermResolver::addFrameAddress(uint32_t Object, int64_t Offset) {
  std::optional<StackAddress> Found = Frames.findObject(MF, Object);
  if (!Found)
    return false;
  if (const auto *Known =
          std::ranges::find(Bases, Found->Base, &StackAddress::Base);
      Known != Bases.end())
    Out.add(DW_OP_fbreg, Known->Offset);
  else if (!addRegister(DW_OP_bregx, Found->Base))
    return false;
  Out.addOffset(Found->Offset + Offset);
  return true;
}

bool TermResolver::addSlotAddress(uint32_t Where, uint32_t LowBits) {
  uint32_t Slot = Where - Placement::FirstSlot;
  uint64_t Size = MF.Frame[Slot].Size, Used = llvm::divideCeil(LowBits, 8);
  return addFrameAddress(
      Slot, Out.IsBigEndian && Used != 0 && Used < Size ? Size - Used : 0);
}

bool TermResolver::addValue(const Term &Leaf, uint32_t Where) {
  if (Where == 0 || Leaf.Bits == 0)
    return false;
  if (Where == AtEntry)
    return addRegister(DW_OP_entry_value, EntryRegisters[Leaf.Id]);
  if (Where < Placement::FirstSlot)
    return addRegister(DW_OP_bregx, Where);
  if (!addSlotAddress(Where, Leaf.Bits))
    return false;
  Out.add(DW_OP_deref_size, llvm::divideCeil(Leaf.Bits, 8));
  return true;
}

bool TermResolver::addComputation(llvm::ArrayRef<Term> Terms,
                                  const uint32_t *Site) {
  for (const Term &Each : Terms) {
    if (Each.Op == Term::Frame) {
      if (!addFrameAddress(Each.Id, Each.Number))
        return false;
    } else if (Each.Op == DW_OP_plus_uconst) {
      Out.addOffset(Each.Number);
    } else if (Each.Op != Term::Value) {
      Out.Terms.push_back(Each);
    } else if (!addValue(Each, *Site++)) {
      return false;
    }
  }
  return !Terms.empty();
}

/// `Bits` is zero if the size is not known.
bool TermResolver::addPiece(llvm::ArrayRef<Term> Terms, const uint32_t *Site,
                            uint32_t Bits) {
  bool IsPlain = Terms.size() == 1 && Terms[0].Op == Term::Value;
  // The bits above a narrow value are not its own.
  bool IsShort =
      IsPlain && Terms[0].Bits != 0 && Terms[0].Bits < std::max(Bits, 8U);
  if (IsPlain && !IsShort && *Site != 0 && *Site != AtEntry)
    return *Site >= Placement::FirstSlot
               ? addSlotAddress(*Site, Bits != 0 ? Bits : Terms[0].Bits)
               : addRegister(DW_OP_regx, *Site);
  if (!addComputation(Terms, Site))
    return false;
  if (IsShort)
    Out.extend(debug::Widening::Zero, Terms[0].Bits);
  if (Term Last = Out.Terms.back();
      Last.Op == DW_OP_deref_size && Bits != 0 && 8 * Last.Number >= Bits) {
    Out.Terms.pop_back();
    if (Out.IsBigEndian)
      Out.addOffset(Last.Number - llvm::divideCeil(Bits, 8));
    return true;
  }
  Out.add(DW_OP_stack_value);
  return Bits <= Out.WordBits;
}

void TermResolver::addLocation(const debug::Binding &Bound, const Sites &Known,
                               uint32_t FirstBit, uint32_t NumBits) {
  llvm::ArrayRef<Term> Terms = Bound.Value.in(MF.Debug->Selected.Terms);
  auto CountLeaves = [](llvm::ArrayRef<Term> Some) {
    return static_cast<size_t>(
        std::ranges::count(Some, Term::Value, &Term::Op));
  };
  size_t Start = Out.Terms.size();
  if (CountLeaves(Terms) > Known.size())
    return;
  if (Bound.IsAddress) {
    if (FirstBit % 8 == 0 && addComputation(Terms, Known.data()))
      return Out.addOffset(FirstBit / 8);
    return Out.Terms.resize(Start);
  }
  // A value is of use only from its first bit on.
  if (FirstBit != Bound.FirstBit)
    return;

  const uint32_t *Site = Known.data();
  uint32_t Left = NumBits;
  bool IsAnyKnown = false;
  debug::forEachPiece(Terms, [&](llvm::ArrayRef<Term> Part, uint32_t Bits) {
    if (Bits != 0 && Left == 0)
      return;
    bool IsWhole = Bits == 0 || (Bits >= NumBits && Left == NumBits);
    Bits = Bits == 0 ? NumBits : std::min(Bits, Left);
    size_t Before = Out.Terms.size();
    if (addPiece(Part, Site, Bits))
      IsAnyKnown = true;
    else
      Out.Terms.resize(Before);
    Site += CountLeaves(Part);
    Left -= Bits;
    if (!IsWhole)
      Out.add(DW_OP_piece, Bits);
  });
  if (!IsAnyKnown)
    Out.Terms.resize(Start);
  else if (Left != 0)
    Out.add(DW_OP_piece, Left);
}

} // namespace dagsel
