// Each instruction is encoded once, into a buffer that leaves out the branches
// and the padding. Branches start short and only ever grow, which is why their
// relaxation ends. Each round visits the gaps alone, never the instructions
// between them. Then the pieces are copied to their places.

#include "Emit/FunctionEncoder.h"

#include "dagsel/Module/Module.h"
#include "dagsel/Support/InlineAssembly.h"
#include "dagsel/Support/StackMap.h"

#include <algorithm>
#include <cstring>

namespace dagsel {

/// Each branch of a contrived function can push just one more out of range.
/// After this many rounds they all grow, which keeps the time linear.
static constexpr unsigned MaxExactRounds = 32;
/// Leaves room for the branches and the padding in offsets of 32 bits.
static constexpr size_t MaxFixedBytes = size_t{1} << 28;

uint8_t getLog2FunctionAlign(const MachineFunction &MF,
                             const ObjectFormat &Format) {
  uint8_t Log2Align = MF.Info.OptimizeForSize ? Format.Log2MinFunctionAlign
                                              : Format.Log2FunctionAlign;
  for (const MachineBlock &Block : MF.Blocks)
    Log2Align = std::max(Log2Align, Block.Log2Align);
  return std::max(Log2Align, (*MF.Symbols)[MF.Info.Symbol].Log2Align);
}

llvm::Error makeUnexpandedError(const InstrDesc &Desc) {
  return llvm::createStringError(llvm::Twine("the pseudo-instruction ") +
                                 Desc.Name + " was never expanded");
}

static llvm::Error makeTooMuchCodeError() {
  return llvm::createStringError("it has more than 256 MiB of code");
}

llvm::Error makeNoAssemblerError() {
  return llvm::createStringError(
      "assembly in the input needs CompilerOptions::Assemble to be set");
}

std::optional<PatchArea> findPatchArea(const MachineFunction &MF,
                                       const MachineInstr &MI,
                                       const TargetEmitter &Target) {
  const MachineSite *Site = MF.findSite(MI);
  if (!Site || (Site->PatchBytes == 0 && !(Site->Flags & StackMap::OmitsCall)))
    return std::nullopt;
  PatchArea Area{!(Site->Flags & StackMap::OmitsCall), {}};
  std::array<uint8_t, CodeCursor::MaxInstrBytes> Bytes{};
  std::vector<OperandFixup> Fixups;
  CodeCursor Cursor{Bytes.data(), Bytes.data(), &Fixups};
  if (Area.HasCall)
    Target.encode(MF, MI, Cursor);
  Area.Nops.resize(
      std::max<ptrdiff_t>(Site->PatchBytes - (Cursor.Next - Cursor.Start), 0));
  Target.writeNops(Area.Nops);
  return Area;
}

static const MachineOperand *findBlockOperand(const MachineFunction &MF,
                                              const MachineInstr &MI) {
  for (const MachineOperand &Op : MF.operands(MI))
    if (Op.Role == MachineOperand::Block)
      return &Op;
  return nullptr;
}

uint32_t FunctionEncoder::placeMarks(uint32_t Position, uint32_t FixedOffset) {
  Place Here{FixedOffset, static_cast<uint32_t>(Gaps.size())};
  uint32_t Next = UINT32_MAX;
  while (Marks.size() != MF->UnwindMarks.size() &&
         (Next = MF->UnwindMarks[Marks.size()].Position) == Position)
    Marks.push_back(Here);
  if (!MF->Debug && MF->Sites.empty())
    return Next;
  Starts.push_back(Here);
  return Position + 1;
}

std::vector<uint32_t> FunctionEncoder::getPointOffsets() const {
  std::vector<uint32_t> Offsets;
  Offsets.reserve(2 * Starts.size());
  // Padding may lie between a call and the next instruction.
  for (auto [Start, Next] : llvm::zip(Starts, llvm::drop_begin(Starts))) {
    Offsets.push_back(getOffset(Start));
    Offsets.push_back(getOffset({Next.FixedOffset, Start.NextGap}) - 1);
  }
  Offsets.push_back(getSize());
  return Offsets;
}

/// Makes room for `Count` more bytes, and then for an instruction.
void FunctionEncoder::makeRoom(size_t Count) {
  constexpr size_t Step = 1024;
  size_t Offset = getFixedOffset();
  FixedBytes.resize_for_overwrite(Offset);
  FixedBytes.extend(Count + Step + CodeCursor::MaxInstrBytes);
  Cursor.Next = FixedBytes.data() + Offset;
  Limit = FixedBytes.end() - CodeCursor::MaxInstrBytes;
}

[[gnu::always_inline]] inline void
FunctionEncoder::encode(const MachineInstr &MI) {
  size_t NumEarlier = Fixups.size();
  Cursor.Start = Cursor.Next;
  Target->encode(*MF, MI, Cursor);
  for (size_t I = NumEarlier; I != Fixups.size(); ++I)
    Fixups[I].Offset += Cursor.Start - FixedBytes.data();
}

/// Returns false if the instruction has none.
bool FunctionEncoder::encodePatchArea(const MachineInstr &Call) {
  std::optional<PatchArea> Area = findPatchArea(*MF, Call, *Target);
  if (!Area)
    return false;
  makeRoom(Area->Nops.size());
  if (Area->HasCall)
    encode(Call);
  Cursor.Next = llvm::copy(Area->Nops, Cursor.Next);
  return true;
}

/// For an instruction that has a misfit, or has written nothing.
[[gnu::cold]] llvm::Error FunctionEncoder::checkOddity(const MachineInstr &MI) {
  const InstrDesc &Desc = MF->getDesc(MI);
  if (Cursor.HasMisfit)
    return llvm::createStringError(llvm::Twine("an operand of ") + Desc.Name +
                                   " does not fit its field");
  if (Desc.isMeta())
    return llvm::Error::success();
  if (!MachineFunction::isStatement(MI))
    return makeUnexpandedError(Desc);
  if (!OnlyMeasures)
    return makeNoAssemblerError();
  uint64_t Bound =
      MF->getStatement(MI).getSizeBound(Target->getFormat().MaxLineSize);
  if (getFixedOffset() + Bound > MaxFixedBytes)
    return makeTooMuchCodeError();
  makeRoom(Bound);
  Cursor.Next += Bound;
  return llvm::Error::success();
}

llvm::Error FunctionEncoder::encodeFixedBytes() {
  Cursor = {.Next = FixedBytes.data(), .Fixups = &Fixups};
  makeRoom(0);
  const InstrDesc *Descs = MF->Tables->Instrs.data();
  uint32_t Position = 0, NextMark = 0;
  for (const MachineBlock &Block : MF->Blocks) {
    if (Block.Log2Align != 0)
      Gaps.push_back(
          {{}, getFixedOffset(), 0, 1U << Block.Log2Align, Block.MaxPadding});
    Blocks.push_back({getFixedOffset(), static_cast<uint32_t>(Gaps.size())});
    for (const MachineInstr &MI : MF->instrs(Block)) {
      if (Cursor.Next > Limit) [[unlikely]] {
        if (getFixedOffset() > MaxFixedBytes)
          return makeTooMuchCodeError();
        makeRoom(0);
      }
      if (Position++ == NextMark) [[unlikely]] {
        NextMark = placeMarks(Position - 1, getFixedOffset());
        if (MF->Info.HasSites && getFixedOffset() <= MaxFixedBytes &&
            encodePatchArea(MI))
          continue;
      }
      if (const InstrDesc &Desc = Descs[MI.Opcode];
          Desc.NamesBlock && Desc.Size != 0)
        if (const MachineOperand *Goal = findBlockOperand(*MF, MI)) {
          Gaps.push_back({MI, getFixedOffset(), 0, Goal->Value,
                          static_cast<uint32_t>(&MI - MF->Instrs.data())});
          continue;
        }
      encode(MI);
      if (Cursor.Next == Cursor.Start || Cursor.HasMisfit) [[unlikely]]
        if (llvm::Error Failure = checkOddity(MI))
          return Failure;
    }
  }
  placeMarks(Position, getFixedOffset());
  Gaps.push_back({{}, getFixedOffset(), 0, 1});
  return llvm::Error::success();
}

void FunctionEncoder::measureGaps() {
  uint32_t Shift = 0;
  for (Gap &G : Gaps) {
    G.Shift = Shift;
    Shift += G.Branch.Opcode == TargetOpcode::INVALID
                 ? G.getPadding(G.FixedOffset + Shift)
                 : MF->getDesc(G.Branch).Size;
  }
}

llvm::Error FunctionEncoder::relaxBranches() {
  for (unsigned Round = 0;; ++Round) {
    measureGaps();
    const Gap *Stranded = nullptr;
    bool HasGrown = false;
    for (Gap &G : Gaps) {
      if (G.Branch.Opcode == TargetOpcode::INVALID)
        continue;
      bool Reaches = Target->isBranchInRange(G.Branch.Opcode, getDistance(G));
      if (Reaches && Round < MaxExactRounds)
        continue;
      if (uint16_t Longer = MF->getDesc(G.Branch).RelaxedForm) {
        G.Branch.Opcode = Longer;
        HasGrown = true;
      } else if (!Reaches) {
        Stranded = &G;
      }
    }
    if (HasGrown)
      continue;
    if (Stranded == nullptr)
      return llvm::Error::success();
    return llvm::createStringError(
        llvm::Twine("it is too large: ") + MF->getDesc(Stranded->Branch).Name +
        " cannot reach " + llvm::Twine(getDistance(*Stranded)) + " bytes");
  }
}

llvm::Error FunctionEncoder::layOut(const MachineFunction &Function,
                                    const TargetEmitter &Emitter,
                                    bool OnlyMeasure) {
  OnlyMeasures = OnlyMeasure;
  MF = &Function;
  Target = &Emitter;
  Gaps.clear();
  Blocks.clear();
  Marks.clear();
  Starts.clear();
  Fixups.clear();
  if (llvm::Error Failure = encodeFixedBytes())
    return Failure;
  return relaxBranches();
}

void FunctionEncoder::applyRelaxation(
    llvm::MutableArrayRef<MachineInstr> Instrs) const {
  for (const Gap &G : Gaps)
    if (G.Branch.Opcode != TargetOpcode::INVALID)
      Instrs[G.Position] = G.Branch;
}

llvm::ArrayRef<OperandFixup> FunctionEncoder::write(uint8_t *Out) {
  const size_t NumFixedFixups = Fixups.size();
  size_t NextFixup = 0;
  uint32_t Copied = 0;
  for (const Gap &G : Gaps) {
    std::copy_n(FixedBytes.data() + Copied, G.FixedOffset - Copied,
                Out + Copied + G.Shift);
    Copied = G.FixedOffset;
    for (; NextFixup != NumFixedFixups && Fixups[NextFixup].Offset < Copied;
         ++NextFixup)
      Fixups[NextFixup].Offset += G.Shift;

    uint32_t Offset = Copied + G.Shift;
    if (G.Branch.Opcode == TargetOpcode::INVALID) {
      Target->writeNops({Out + Offset, G.getPadding(Offset)});
      continue;
    }
    size_t NumEarlier = Fixups.size();
    CodeCursor InPlace{Out + Offset, Out + Offset, &Fixups, getDistance(G)};
    Target->encode(*MF, G.Branch, InPlace);
    for (size_t I = NumEarlier; I != Fixups.size(); ++I)
      Fixups[I].Offset += Offset;
  }
  return Fixups;
}

} // namespace dagsel
