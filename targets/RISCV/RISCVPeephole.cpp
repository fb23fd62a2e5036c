// Compressed loads, stores and branches can name only eight registers, have
// short offsets, and compare only with zero. These rewrites spend an addition
// to meet that, where the narrowing pass then saves more. Each access looks a
// bounded way ahead, so the time is linear.

#include "RISCVPeephole.h"

#include "RISCV.h"
#include "dagsel/Machine/BlockEditor.h"

#include "llvm/Support/MathExtras.h"

namespace dagsel::RISCV {
namespace {

/// Of a load or a store: its value, its base and its offset.
enum AccessSlot : uint8_t { ValueSlot, BaseSlot, OffsetSlot };
/// A compressed access reaches this many of its own size from a register, and
/// twice as many from SP.
constexpr int32_t ValuesInReach = 32;

/// Zero unless it is an integer load or store that has a compressed form.
int32_t getAccessSize(const MachineInstr &MI) {
  if (MI.Opcode == LW || MI.Opcode == SW)
    return 4;
  return MI.Opcode == LD || MI.Opcode == SD ? 8 : 0;
}

class Peephole {
public:
  Peephole(MachineFunction &MF, uint32_t First, RegUnitMask LiveOut)
      : MF(MF), First(First), LiveOut(LiveOut),
        Compact(MF.Tables->RegClasses[GPRCRegClass].Units),
        Bulky(MF.Tables->RegClasses[GPRRegClass].Units & ~Compact &
              ~MF.ReservedByUser) {}

  void useCompactCopies();
  void compareWithZero();
  void shareBases();

private:
  bool isCompact(MachineOperand Op) const {
    return (MF.getUnits(Op.Value) & Compact) != 0;
  }
  /// It stands for `Old` in the tables of lines, but holds none of its values.
  MachineInstr makeAddition(PhysReg To, PhysReg From, int32_t Amount,
                            const MachineInstr &Old);
  /// The size of a load or store that only its address keeps wide, or zero.
  int32_t getSizeIfCurable(const MachineInstr &MI) const;
  /// For the access at `At`: a better base for it and for some later ones.
  std::optional<MachineInstr> rebase(size_t At);

  MachineFunction &MF;
  uint32_t First;
  RegUnitMask LiveOut, Compact, Bulky;
  /// By instruction of the block: what is live before it.
  llvm::SmallVector<RegUnitMask, 32> Live;
};

MachineInstr Peephole::makeAddition(PhysReg To, PhysReg From, int32_t Amount,
                                    const MachineInstr &Old) {
  MachineInstr Made = MF.makeInstr(
      ADDI, {MachineOperand::physical(To, /*IsDef=*/true),
             MachineOperand::physical(From), MachineOperand::imm(Amount)});
  if (Old.HasFacts)
    MF.setSource(Made, MF.getFacts(Old).Source);
  return Made;
}

/// mv s2, a0; lw a1, 4(s2) -> mv s2, a0; lw a1, 4(a0)
void Peephole::useCompactCopies() {
  struct Twins {
    PhysReg Bulky, Compact;
  };
  llvm::SmallVector<Twins, 8> Known;
  for (MachineInstr &MI : llvm::drop_begin(MF.Instrs, First)) {
    if (!Known.empty() && (MI.Opcode == BCC || getAccessSize(MI) != 0)) {
      llvm::SmallVector<MachineOperand, 4> Ops(MF.operands(MI));
      for (MachineOperand &Op : Ops)
        for (Twins Each : Known)
          if (Op == MachineOperand::physical(Each.Bulky))
            Op = MachineOperand::physical(Each.Compact);
      MI = MF.remakeInstr(MI, MI.Opcode, Ops);
    }
    RegUnitMask Written = getRegAccess(MF, MI).Writes;
    llvm::erase_if(Known, [&](Twins Each) {
      return (Written &
              (MF.getUnits(Each.Bulky) | MF.getUnits(Each.Compact))) != 0;
    });
    if (MI.Opcode != MV)
      continue;
    MachineOperand To = MF.operands(MI)[0], From = MF.operands(MI)[1];
    if (isCompact(To))
      std::swap(To, From);
    if (isCompact(From) && (MF.getUnits(To.Value) & Bulky))
      Known.push_back({To.getPhysReg(), From.getPhysReg()});
  }
}

/// li t, C; beq x, t -> addi t, x, -C; beqz t
void Peephole::compareWithZero() {
  if (MF.Instrs.size() - First < 2)
    return;
  MachineInstr &Branch = MF.Instrs.back(), &Load = MF.Instrs.end()[-2];
  if (Branch.Opcode != BCC || Load.Opcode != ADDI ||
      MF.operands(Load)[1].getPhysReg() != ZERO)
    return;
  std::array<MachineOperand, 4> Ops;
  std::ranges::copy(MF.operands(Branch).take_front(Ops.size()), Ops.begin());
  MachineOperand &Tested = Ops[1], &Other = Ops[2];
  PhysReg Constant = MF.operands(Load)[0].getPhysReg();
  int32_t Value = MF.operands(Load)[2].getImm();
  if (Ops[3].getImm() > COND_NE || Other.getPhysReg() != Constant ||
      Tested.getPhysReg() == Constant || (LiveOut & MF.getUnits(Constant)) ||
      Value == 0 || !llvm::isInt<12>(-Value))
    return;
  // A short LI is worth giving up only for a short addition.
  bool IsInPlace = isCompact(Tested) && !(LiveOut & MF.getUnits(Tested.Value));
  if (llvm::isInt<6>(Value) ? !IsInPlace : !IsInPlace && !isCompact(Other))
    return;
  PhysReg Difference = IsInPlace ? Tested.getPhysReg() : Constant;
  Load = makeAddition(Difference, Tested.getPhysReg(), -Value, Load);
  Tested = MachineOperand::physical(Difference);
  Other = MachineOperand::physical(ZERO);
  Branch = MF.remakeInstr(Branch, BCC, Ops);
}

int32_t Peephole::getSizeIfCurable(const MachineInstr &MI) const {
  int32_t Size = getAccessSize(MI);
  if (Size == 0 || !MF.frameEffects(MI).empty())
    return 0;
  llvm::ArrayRef<MachineOperand> Ops = MF.operands(MI);
  int32_t Offset = Ops[OffsetSlot].getImm();
  int32_t Reach = Ops[BaseSlot].getPhysReg() == SP ? 2 * ValuesInReach * Size
                  : isCompact(Ops[BaseSlot])       ? ValuesInReach * Size
                                                   : 0;
  bool IsShortAlready = Offset >= 0 && Offset < Reach;
  return isCompact(Ops[ValueSlot]) && Offset % Size == 0 && !IsShortAlready
             ? Size
             : 0;
}

std::optional<MachineInstr> Peephole::rebase(size_t At) {
  constexpr size_t MaxDistance = 32;
  const MachineInstr Leader = MF.Instrs[At];
  int32_t Size = getSizeIfCurable(Leader);
  if (Size == 0)
    return std::nullopt;
  PhysReg Base = MF.operands(Leader)[BaseSlot].getPhysReg();
  int32_t Bias =
      MF.operands(Leader)[OffsetSlot].getImm() & -(ValuesInReach * Size);

  RegUnitMask Free = Compact & ~(Live[At - First] | MF.CalleeSavedUnits |
                                 MF.ReservedByUser | MF.NamedUnits);
  RegUnitMask FreeForAll = 0;
  llvm::SmallVector<MachineInstr *, 8> Users;
  size_t End = std::min(MF.Instrs.size(), At + MaxDistance);
  for (size_t Next = At; Next != End && Free; ++Next) {
    MachineInstr &MI = MF.Instrs[Next];
    if (int32_t Own = getSizeIfCurable(MI);
        Own != 0 && MF.operands(MI)[BaseSlot].getPhysReg() == Base)
      if (int32_t Offset = MF.operands(MI)[OffsetSlot].getImm() - Bias;
          Offset >= 0 && Offset < ValuesInReach * Own) {
        Users.push_back(&MI);
        FreeForAll = Free;
      }
    RegUnitMask Written = getRegAccess(MF, MI).Writes;
    Free &= Written & MF.getUnits(Base) ? 0 : ~Written;
  }
  // Each saves two bytes. A move takes as many, and an addition twice that.
  if (Users.size() <= (Bias == 0 ? 1 : 2))
    return std::nullopt;

  PhysReg Copy = *llvm::find_if(
      MF.Tables->RegClasses[GPRCRegClass].Order,
      [&](PhysReg Reg) { return (MF.getUnits(Reg) & FreeForAll) != 0; });
  for (MachineInstr *MI : Users) {
    llvm::ArrayRef<MachineOperand> Old = MF.operands(*MI);
    std::array Ops{Old[ValueSlot], MachineOperand::physical(Copy),
                   MachineOperand::imm(Old[OffsetSlot].getImm() - Bias)};
    *MI = MF.remakeInstr(*MI, MI->Opcode, Ops);
  }
  for (size_t Next = At; &MF.Instrs[Next] != Users.back(); ++Next)
    Live[Next + 1 - First] |= MF.getUnits(Copy);
  return makeAddition(Copy, Base, Bias, Leader);
}

/// lw a0, 4(s5); sw a1, 8(s5) -> mv a2, s5; lw a0, 4(a2); sw a1, 8(a2)
void Peephole::shareBases() {
  size_t Count = MF.Instrs.size() - First;
  Live.resize(Count);
  RegUnitMask Now = LiveOut;
  for (size_t I = Count; I-- != 0;) {
    RegAccess Access = getRegAccess(MF, MF.Instrs[First + I]);
    Live[I] = Now = (Now & ~Access.Writes) | Access.Reads;
  }
  llvm::SmallVector<MachineInstr, 32> Result;
  for (size_t At = First; At != MF.Instrs.size(); ++At) {
    if (std::optional<MachineInstr> Addition = rebase(At))
      Result.push_back(*Addition);
    Result.push_back(MF.Instrs[At]);
  }
  MF.Instrs.resize(First);
  llvm::append_range(MF.Instrs, Result);
}

} // namespace

void prepareForCompression(MachineFunction &MF, uint32_t First,
                           RegUnitMask LiveOut) {
  // A stack map may name a register that no instruction reads.
  if (MF.Info.HasSites)
    return;
  Peephole Pass(MF, First, LiveOut);
  Pass.useCompactCopies();
  Pass.compareWithZero();
  Pass.shareBases();
}

} // namespace dagsel::RISCV
