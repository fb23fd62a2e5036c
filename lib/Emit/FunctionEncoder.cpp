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
  if (MF.getDesc(MI).Size != 0)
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

uint32_t FunctionEncoder::encodePatchArea(const MachineInstr &Call,
                                          const PatchArea &Area,
                                          uint32_t Offset) {
  FixedBytes.resize_for_overwrite(Offset + CodeCursor::MaxInstrBytes +
                                  Area.Nops.size());
  CodeCursor Cursor{&FixedBytes[Offset], &FixedBytes[Offset], &Fixups};
  size_t NumEarlier = Fixups.size();
  if (Area.HasCall)
    Target->encode(*MF, Call, Cursor);
  for (size_t I = NumEarlier; I != Fixups.size(); ++I)
    Fixups[I].Offset += Offset;
  return llvm::copy(Area.Nops, Cursor.Next) - FixedBytes.data();
}

llvm::Error FunctionEncoder::encodeFixedBytes() {
  CodeCursor Cursor{.Fixups = &Fixups};
  uint32_t Offset = 0;
  size_t NumPlacedFixups = 0;
  uint32_t Position = 0, NextMark = 0;
  for (const MachineBlock &Block : MF->Blocks) {
    if (Block.Log2Align != 0)
      Gaps.push_back({{}, Offset, 0, 1U << Block.Log2Align});
    Blocks.push_back({Offset, static_cast<uint32_t>(Gaps.size())});
    for (const MachineInstr &MI : MF->instrs(Block)) {
      if (Position++ == NextMark) [[unlikely]] {
        NextMark = placeMarks(Position - 1, Offset);
        if (MF->Info.HasSites && Offset <= MaxFixedBytes)
          if (std::optional<PatchArea> Area = findPatchArea(*MF, MI, *Target)) {
            Offset = encodePatchArea(MI, *Area, Offset);
            NumPlacedFixups = Fixups.size();
            continue;
          }
      }
      if (const MachineOperand *Goal = findBlockOperand(*MF, MI)) {
        Gaps.push_back({MI, Offset, 0, Goal->Value,
                        static_cast<uint32_t>(&MI - MF->Instrs.data())});
        continue;
      }
      if (Offset + CodeCursor::MaxInstrBytes > FixedBytes.size()) {
        if (Offset > MaxFixedBytes)
          return llvm::createStringError("it has more than 256 MiB of code");
        FixedBytes.resize_for_overwrite(Offset + 1024);
      }
      Cursor.Start = Cursor.Next = &FixedBytes[Offset];
      Target->encode(*MF, MI, Cursor);
      if (Cursor.Next == Cursor.Start && !MF->getDesc(MI).isMeta()) {
        if (!MachineFunction::isStatement(MI))
          return makeUnexpandedError(MF->getDesc(MI));
        if (!OnlyMeasures)
          return makeNoAssemblerError();
        Offset +=
            MF->getStatement(MI).getSizeBound(Target->getFormat().MaxLineSize);
      }
      if (Cursor.HasMisfit) [[unlikely]]
        return llvm::createStringError(llvm::Twine("an operand of ") +
                                       MF->getDesc(MI).Name +
                                       " does not fit its field");
      for (; NumPlacedFixups != Fixups.size(); ++NumPlacedFixups)
        Fixups[NumPlacedFixups].Offset += Offset;
      Offset += Cursor.Next - Cursor.Start;
    }
  }
  placeMarks(Position, Offset);
  NumFixedBytes = Offset;
  Gaps.push_back({{}, Offset, 0, 1});
  return llvm::Error::success();
}

void FunctionEncoder::measureGaps() {
  uint32_t Shift = 0;
  for (Gap &G : Gaps) {
    G.Shift = Shift;
    Shift += G.Branch.Opcode == TargetOpcode::INVALID
                 ? -(G.FixedOffset + Shift) & (G.Goal - 1)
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
      Target->writeNops({Out + Offset, -Offset & (G.Goal - 1)});
      continue;
    }
    size_t NumEarlier = Fixups.size();
    CodeCursor Cursor{Out + Offset, Out + Offset, &Fixups, getDistance(G)};
    Target->encode(*MF, G.Branch, Cursor);
    for (size_t I = NumEarlier; I != Fixups.size(); ++I)
      Fixups[I].Offset += Offset;
  }
  return Fixups;
}

} // namespace dagsel
