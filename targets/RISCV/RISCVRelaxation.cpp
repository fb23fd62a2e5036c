// The linker deletes bytes only at a fixup that R_RISCV_RELAX follows. Then it
// moves the symbols, and mends just what has a relocation, so each branch of
// such a function needs one. The skips within one instruction of ours do not,
// since nothing that they cross is marked.

#include "RISCVRelaxation.h"

#include "RISCV.h"

#include "llvm/BinaryFormat/ELF.h"

namespace dagsel::RISCV {

static bool isRelaxable(FixupKind Kind) {
  return llvm::is_contained<FixupKind>(
      {FixupCall, FixupHigh, FixupLow, FixupLowOfStore, FixupAbsoluteHigh,
       FixupAbsoluteLow, FixupAbsoluteLowOfStore, FixupLocalExecHigh},
      Kind);
}

/// Its type, and the position of its field. The type is zero for no branch.
static std::pair<FixupKind, uint32_t> getBranchRelocation(uint16_t Opcode) {
  using namespace llvm::ELF;
  switch (Opcode) {
  case C_BCCZ:
    return {R_RISCV_RVC_BRANCH, 0};
  case C_J:
    return {R_RISCV_RVC_JUMP, 0};
  case BCC:
    return {R_RISCV_BRANCH, 0};
  case J:
  case BCC_LONG:
    return {R_RISCV_JAL, Opcode == J ? 0 : 4};
  case J_FAR:
  case BCC_FAR:
    return {R_RISCV_CALL_PLT, Opcode == J_FAR ? 0 : 4};
  default:
    return {};
  }
}

void addRelaxationFixups(const MachineFunction &MF, const MachineInstr &MI,
                         CodeCursor &Out, size_t First) {
  std::vector<OperandFixup> &Fixups = *Out.Fixups;
  auto [Type, Offset] = getBranchRelocation(MI.Opcode);
  // Stack maps hold distances within a function as plain numbers.
  if ((Type == 0 && Fixups.size() == First) || MF.Info.HasSites)
    return;
  if (Type != 0)
    return Fixups.push_back({{}, Out.BranchDistance - Offset, Offset, Type});
  // The parts of an address go together or not at all.
  if (!isRelaxable(Fixups[First].Kind))
    return;
  for (size_t I = Fixups.size(); I != First; --I)
    Fixups.insert(Fixups.begin() + static_cast<ptrdiff_t>(I),
                  {{}, 0, Fixups[I - 1].Offset, llvm::ELF::R_RISCV_RELAX});
}

} // namespace dagsel::RISCV
