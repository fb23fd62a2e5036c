#include "dagsel/LoadStore/InstrInfo.h"

#include "llvm/ADT/SmallVector.h"

using namespace dagsel;

LoadStoreInstrInfo::LoadStoreInstrInfo(const LoadStoreTables &Tables,
                                       FeatureMask Features)
    : TargetInstrInfo(*Tables.Machine->Frames), Tables(Tables),
      Features(Features) {}

void LoadStoreInstrInfo::emitCopy(MachineFunction &MF, PhysReg To, PhysReg From,
                                  RegClassId Class) const {
  MF.append(Tables.MovesOf[Class].Copy, {def(To), use(From)});
}

void LoadStoreInstrInfo::emitAddImmediate(MachineFunction &MF, PhysReg To,
                                          PhysReg From, int64_t Amount) const {
  if (Amount == 0 && To == From)
    return;
  if (Tables.ReachOf[Tables.Frame.AddImmediate].contains(Amount))
    return MF.append(Tables.Frame.AddImmediate,
                     {def(To), use(From), MF.makeImm(Amount)});
  MF.append(Tables.Frame.LoadImmediate,
            {def(Convention.Scratch), MF.makeImm(Amount)});
  MF.append(Tables.Frame.Add, {def(To), use(From), use(Convention.Scratch)});
}

void LoadStoreInstrInfo::emitAlignDown(MachineFunction &MF, PhysReg Reg,
                                       uint64_t Align) const {
  MF.append(
      Tables.Frame.LoadImmediate,
      {def(Convention.Scratch), MF.makeImm(-static_cast<int64_t>(Align))});
  MF.append(Tables.Frame.And, {def(Reg), use(Reg), use(Convention.Scratch)});
}

/// The instruction keeps the low bits of the offset, which leaves a rounder
/// number to add.
StackAddress LoadStoreInstrInfo::bringInReach(MachineFunction &MF,
                                              uint16_t Opcode,
                                              StackAddress Address) const {
  ImmediateRange Offsets = Tables.ReachOf[Opcode];
  if (Offsets.contains(Address.Offset))
    return Address;
  uint64_t Span = int64_t{Offsets.Max} + Offsets.ZeroBits + 1 - Offsets.Min;
  int64_t Low = (Address.Offset - Offsets.Min) % Span + Offsets.Min;
  if (!Offsets.contains(Low))
    Low = 0;
  emitAddImmediate(MF, Convention.Scratch, Address.Base, Address.Offset - Low);
  return {Convention.Scratch, Low};
}

void LoadStoreInstrInfo::emitReload(MachineFunction &MF, PhysReg To,
                                    StackAddress From, RegClassId Class) const {
  uint16_t Opcode = Tables.MovesOf[Class].Load;
  From = bringInReach(MF, Opcode, From);
  MF.append(Opcode, {def(To), use(From.Base), MF.makeImm(From.Offset)});
}

void LoadStoreInstrInfo::emitSpill(MachineFunction &MF, StackAddress To,
                                   PhysReg From, RegClassId Class) const {
  uint16_t Opcode = Tables.MovesOf[Class].Store;
  To = bringInReach(MF, Opcode, To);
  MF.append(Opcode, {use(From), use(To.Base), MF.makeImm(To.Offset)});
}

void LoadStoreInstrInfo::emitFrameAccess(MachineFunction &MF, MachineInstr MI,
                                         unsigned OperandNo,
                                         StackAddress Object) const {
  Object.Offset += MF.getImm(MF.operands(MI)[OperandNo + 1]);
  if (MI.Opcode == Tables.Frame.FrameAddress)
    return emitAddImmediate(MF, MF.operands(MI)[0].getPhysReg(), Object.Base,
                            Object.Offset);
  Object = bringInReach(MF, MI.Opcode, Object);
  MF.operands(MI)[OperandNo] = use(Object.Base);
  MF.operands(MI)[OperandNo + 1] = MF.makeImm(Object.Offset);
  MF.Instrs.push_back(MI);
}

void LoadStoreInstrInfo::expandPseudo(MachineFunction &MF,
                                      MachineInstr MI) const {
  MF.Instrs.push_back(MI);
}

void LoadStoreInstrInfo::finishBlock(MachineFunction &MF, uint32_t First,
                                     RegUnitMask) const {
  auto IsPseudo = [&](MachineInstr MI) { return MF.getDesc(MI).isPseudo(); };
  // The second round is for what the first has emitted.
  for (unsigned Round = 0; Round != 2; ++Round) {
    auto Found =
        std::find_if(MF.Instrs.begin() + First, MF.Instrs.end(), IsPseudo);
    if (Found == MF.Instrs.end())
      return;
    llvm::SmallVector<MachineInstr, 32> Rest(Found, MF.Instrs.end());
    MF.Instrs.resize(First = MF.Instrs.size() - Rest.size());
    for (MachineInstr MI : Rest) {
      if (!IsPseudo(MI)) {
        MF.Instrs.push_back(MI);
        continue;
      }
      size_t Start = MF.Instrs.size();
      expandPseudo(MF, MI);
      MF.passOnSource(MI, Start);
    }
  }
}

bool LoadStoreInstrInfo::invertBranch(MachineFunction &MF,
                                      MachineInstr &MI) const {
  uint16_t Inverse = Tables.InverseOf[MI.Opcode];
  if (Inverse == TargetOpcode::INVALID)
    return false;
  if (std::exchange(MI.Opcode, Inverse) == Inverse)
    MF.operands(MI).back().Value ^= 1;
  return true;
}

void LoadStoreInstrInfo::emitJump(MachineFunction &MF,
                                  MachineOperand Target) const {
  MF.append(Tables.Frame.Jump, {Target});
}
