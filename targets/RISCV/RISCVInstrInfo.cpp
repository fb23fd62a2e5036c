#include "RISCVInstrInfo.h"

#include "RISCV.h"
#include "RISCVConstants.h"
#include "RISCVPeephole.h"

#include "llvm/Support/MathExtras.h"

namespace dagsel {

using namespace RISCV;

RISCVInstrInfo::RISCVInstrInfo(const LoadStoreTables &Tables,
                               FeatureMask Features)
    : LoadStoreInstrInfo(Tables, Features) {
  if ((Features & FeatureF) &&
      getFloatBitsOfABI(Features) < (Features & FeatureD ? 64 : 32))
    for (PhysReg Reg : Convention.getSaves(CallConv::C).Floats)
      Unpreserved |= unitsOf(Reg);
}

/// A call is taken to preserve those registers, so no value may be in one.
RegUnitMask RISCVInstrInfo::getReservedUnits(const MachineFunction &MF) const {
  return LoadStoreInstrInfo::getReservedUnits(MF) | Unpreserved;
}

/// Among floats only loads and stores have short forms, so any will do.
RegUnitMask RISCVInstrInfo::getCompactUnitsForSize() const {
  llvm::ArrayRef<RegClassDesc> Classes = Tables.Machine->RegClasses;
  return Features & FeatureC
             ? Classes[GPRCRegClass].Units | ~Classes[GPRRegClass].Units
             : getCompactUnits();
}

void RISCVInstrInfo::planFrame(const MachineFunction &MF,
                               FrameLayout &Frame) const {
  if (isInterruptHandler(MF.Convention) && MF.HasCalls)
    Frame.SavedUnits |= Unpreserved;
  if (!(Features & FeatureF))
    Frame.SavedUnits &= ~Tables.Machine->RegClasses[FPR32RegClass].Units;
  LoadStoreInstrInfo::planFrame(MF, Frame);
  if (Features & FeatureSaveRestore)
    planWithRoutines(MF, Frame);
}

/// The routines that save registers write temporaries of their own.
bool RISCVInstrInfo::canShrinkWrap() const {
  return !(Features & FeatureSaveRestore);
}

void RISCVInstrInfo::emitPrologue(MachineFunction &MF,
                                  const FrameLayout &Frame) const {
  for (unsigned I = 0; I != MF.Info.NumEntryNops; ++I)
    MF.append(Features & FeatureZca ? C_NOP : NOP, {});
  if (Features & FeatureSaveRestore)
    return emitPrologueWithRoutine(MF, Frame);
  LoadStoreInstrInfo::emitPrologue(MF, Frame);
}

void RISCVInstrInfo::emitEpilogue(MachineFunction &MF, const FrameLayout &Frame,
                                  MachineInstr Return) const {
  if (Features & FeatureSaveRestore)
    return emitEpilogueWithRoutine(MF, Frame, Return);
  LoadStoreInstrInfo::emitEpilogue(MF, Frame, Return);
}

void RISCVInstrInfo::emitLastSteps(MachineFunction &MF,
                                   const FrameLayout &Frame,
                                   MachineInstr Return) const {
  if (isInterruptHandler(MF.Convention))
    Return.Opcode = MF.Convention == CallConv::MachineInterrupt ? MRET : SRET;
  LoadStoreInstrInfo::emitLastSteps(MF, Frame, Return);
}

/// A linker that relaxes makes one instruction of the two of a call.
OutliningRules RISCVInstrInfo::getOutliningRules() const {
  return {CALL, TAIL, (Features & FeatureC) ? C_RET : RET,
          static_cast<uint8_t>((Features & FeatureRelax) ? 4 : 8), unitsOf(T1)};
}

uint16_t RISCVInstrInfo::getProbeLoop() const { return PROBE_LOOP; }

/// C_SWSP reaches only half as far as C_SDSP.
uint64_t RISCVInstrInfo::getSmallFrameSize() const {
  constexpr uint64_t WordsInReach = 64;
  return (Features & FeatureC) && (Features & FeatureIs32Bit)
             ? WordsInReach * Tables.PointerSize
             : LoadStoreInstrInfo::getSmallFrameSize();
}

void RISCVInstrInfo::finishBlock(MachineFunction &MF, uint32_t First,
                                 RegUnitMask LiveOut) const {
  LoadStoreInstrInfo::finishBlock(MF, First, LiveOut);
  if (MF.Info.OptimizeForSize && MF.IsOptimized && (Features & FeatureC))
    prepareForCompression(MF, First, LiveOut);
}

void RISCVInstrInfo::expandPseudo(MachineFunction &MF, MachineInstr MI) const {
  if (!MF.getDesc(MI).isMoveImm())
    return LoadStoreInstrInfo::expandPseudo(MF, MI);
  PhysReg To = MF.operands(MI)[0].getPhysReg(), From = ZERO;
  int64_t Value =
      llvm::SignExtend64(MF.getImm(MF.operands(MI)[1]), 8 * Tables.PointerSize);
  for (auto [Opcode, Imm] : buildConstant(Value)) {
    if (Opcode == ADDIW && (Features & FeatureIs32Bit))
      Opcode = ADDI;
    if (Opcode == LUI)
      MF.append(LUI, {def(To), MachineOperand::imm(Imm)});
    else
      MF.append(Opcode, {def(To), use(From), MachineOperand::imm(Imm)});
    From = To;
  }
}

} // namespace dagsel
