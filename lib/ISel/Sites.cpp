#include "ISel/Sites.h"

#include "dagsel/Machine/CallConv.h"
#include "dagsel/Support/StackMap.h"

#include "llvm/ADT/DenseMap.h"

namespace dagsel {

using RegisterFinder = llvm::function_ref<std::optional<VirtReg>(SDValue)>;

static void addPassedValues(const SelectionDAG &DAG, SDValue Call,
                            MachineFunction &MF) {
  auto Add = [&](SDValue V, PhysReg Reg) {
    MF.SiteValues.push_back(
        {SiteValue::InRegister, Reg,
         static_cast<uint16_t>(DAG.getType(V).getStoreSize())});
  };
  RegisterAssignment Registers = DAG.getRegisters(Call);
  for (auto [No, Reg] : llvm::enumerate(Registers.Results))
    Add(Call.getValue(No), Reg);
  for (auto [No, Reg] : llvm::enumerate(Registers.Operands))
    Add(DAG.getOperand(Call, No + 1), Reg);
}

static void addStackMap(const SelectionDAG &DAG, SDValue Call, SDValue Map,
                        RegisterFinder FindRegister, MachineFunction &MF) {
  llvm::ArrayRef<SDValue> Ops = DAG.operands(Map);
  MachineSite &Site = MF.Sites.back();
  Site.MapId = DAG[Map].Payload;
  Site.Flags = DAG[Ops[StackMap::FlagsOperand]].Payload;
  Site.PatchBytes = DAG[Ops[StackMap::PatchBytesOperand]].Payload;
  Site.FirstValue = MF.SiteValues.size();
  if (Site.Flags & StackMap::ListsPassedValues)
    addPassedValues(DAG, Call, MF);
  for (SDValue V : Ops.drop_front(StackMap::FirstValueOperand)) {
    const Node &N = DAG[V];
    SiteValue &New = MF.SiteValues.emplace_back();
    New.Size = N.VT.getStoreSize();
    if (N.Opc == ISD::KEEP) {
      New.Role = SiteValue::InSlot;
      New.Kept = index(FindRegister(V).value_or(VirtReg{}));
    } else if (N.Opc == ISD::FrameIndex) {
      New.Role = SiteValue::Address;
      New.Object = N.Payload;
    } else {
      New.Offset = N.getSExtValue();
    }
  }
  Site.NumValues = MF.SiteValues.size() - Site.FirstValue;
  // Only the return address of a statepoint says where its frame is.
  MF.Info.KeepFramePointer |=
      !(Site.Flags & StackMap::Standard) || (Site.Flags & StackMap::AtStart);
}

/// The move that meets a tie copies all that the register of the use may hold,
/// so the slot of the def needs room for that.
static void widenKeptValues(MachineFunction &MF) {
  for (const MachineBlock &Block : MF.Blocks)
    for (const MachineInstr &MI : MF.instrs(Block)) {
      if (MI.Opcode != TargetOpcode::KEEP)
        continue;
      RegClassId &New = MF.VirtRegClasses[MF.operands(MI)[0].Value];
      RegClassId Old = MF.VirtRegClasses[MF.operands(MI)[1].Value];
      if (MF.Tables->RegClasses[Old].Size > MF.Tables->RegClasses[New].Size)
        New = Old;
    }
}

llvm::Error selectSites(const SelectionDAG &DAG, const Schedule &Order,
                        llvm::ArrayRef<SDValue> Roots,
                        RegisterFinder FindRegister, MachineFunction &MF) {
  llvm::DenseMap<uint32_t, SDValue> MapOfCall;
  for (BlockId B : Order.blocks()) {
    SDValue Call;
    for (SDValue V : Order.nodes(B)) {
      if (DAG.getOpcode(V) == ISD::LOWERED_CALL)
        Call = V;
      if (DAG.getOpcode(V) != ISD::STACK_MAP)
        continue;
      auto IsLate = [&](SDValue Op) {
        return DAG.getOpcode(Op) == ISD::KEEP && Op > Call;
      };
      if (!Call || llvm::any_of(DAG.operands(V), IsLate))
        return llvm::createStringError(
            "a stack_map needs a call of its own, after its keeps");
      MapOfCall[std::exchange(Call, {}).Id] = V;
    }
  }

  for (auto [MI, Root] : llvm::zip(MF.Instrs, Roots)) {
    const InstrDesc &Desc = MF.getDesc(MI);
    bool IsCall = Desc.isCall() && DAG.getOpcode(Root) == ISD::LOWERED_CALL;
    SDValue Map = IsCall ? MapOfCall.lookup(Root.Id) : SDValue();
    bool MayStop = Desc.isCall() || Desc.mayLoad() || Desc.mayStore() ||
                   Desc.hasSideEffects();
    if (!Map && (DAG.getTag(Root) == 0 || !MayStop || Desc.isMeta() ||
                 Desc.isTerminator() || Desc.isReMaterializable() ||
                 Desc.needsFramePointer()))
      continue;
    MF.editFacts(MI).Site = MF.Sites.size();
    MF.Sites.push_back({.Tag = DAG.getTag(Root), .IsCall = IsCall});
    if (Map)
      addStackMap(DAG, Root, Map, FindRegister, MF);
  }
  widenKeptValues(MF);
  return llvm::Error::success();
}

llvm::Error pinRegister(MachineFunction &MF) {
  PhysReg Pinned = MF.Info.PinnedRegister;
  const FrameConvention &ABI = *MF.Tables->Frames;
  if (Pinned == ABI.FramePointer ||
      !llvm::is_contained(ABI.getSaves(CallConv::C).Integers, Pinned))
    return llvm::createStringError(
        llvm::Twine(MF.Tables->Registers[Pinned].Name) +
        " cannot be pinned: it must be a general register that C saves, and "
        "not the frame pointer");
  RegUnitMask Units = MF.getUnits(Pinned);
  MF.ReservedByUser |= Units;
  MF.CalleeSavedUnits &= ~Units;
  // A callee may write it too.
  for (MachineInstr &MI : MF.Instrs)
    if (const InstrDesc &Desc = MF.getDesc(MI);
        Desc.isCall() && Desc.isVariadic() && !Desc.isReturn()) {
      RegUnitMask Written = MF.getImplicitDefs(MI) | Units;
      MF.editFacts(MI).Clobbers = Written;
    }
  return llvm::Error::success();
}

} // namespace dagsel
