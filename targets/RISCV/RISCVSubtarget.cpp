#include "RISCVSubtarget.h"

#include "RISCV.h"
#include "RISCVConstants.h"
#include "RISCVEmitter.h"
#include "RISCVLowering.h"
#include "dagsel/LoadStore/Subtarget.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/RISCVTargetParser.h"

#include "RISCVGenDescriptors.inc"
#include "RISCVGenLoadStore.inc"
#include "RISCVGenLowering.inc"

namespace dagsel {

using namespace RISCV;
using llvm::StringRef;

namespace {

class RISCVInstrInfo final : public LoadStoreInstrInfo {
public:
  using LoadStoreInstrInfo::LoadStoreInstrInfo;

private:
  void emitPrologue(MachineFunction &MF,
                    const FrameLayout &Frame) const override {
    for (unsigned I = 0; I != MF.Info.NumEntryNops; ++I)
      MF.append(Features & FeatureZca ? C_NOP : NOP, {});
    LoadStoreInstrInfo::emitPrologue(MF, Frame);
  }
  uint16_t getProbeLoop() const override { return PROBE_LOOP; }
  void expandPseudo(MachineFunction &MF, MachineInstr MI) const override {
    if (!MF.getDesc(MI).isMoveImm())
      return LoadStoreInstrInfo::expandPseudo(MF, MI);
    PhysReg To = MF.operands(MI)[0].getPhysReg(), From = ZERO;
    for (auto [Opcode, Imm] : buildConstant(MF.getImm(MF.operands(MI)[1]))) {
      if (Opcode == LUI)
        MF.append(LUI, {def(To), MachineOperand::imm(Imm)});
      else
        MF.append(Opcode, {def(To), use(From), MachineOperand::imm(Imm)});
      From = To;
    }
  }
};

} // namespace

static llvm::Expected<FeatureMask> parseFeatures(StringRef CPU,
                                                 StringRef Changes) {
  FeatureMask Features = applyFeatures(Tables, 0, "+m,+a,+d,+c");
  if (!CPU.empty() && !CPU.starts_with("generic")) {
    if (!llvm::RISCV::parseCPU(CPU, /*IsRV64=*/true))
      return llvm::createStringError("'" + CPU + "' is not an RV64 processor");
    llvm::SmallVector<std::string> OfCPU;
    llvm::RISCV::getFeaturesForCPU(CPU, OfCPU, /*NeedPlus=*/true);
    Features = applyFeatures(Tables, 0, llvm::join(OfCPU, ","));
  }
  Features = applyFeatures(Tables, Features, Changes);
  if (!(Features & FeatureD))
    return llvm::createStringError(
        "RISC-V without the D extension is not supported: the ABI is LP64D");
  return Features;
}

llvm::Expected<std::unique_ptr<Subtarget>>
createRISCVSubtarget(const SubtargetOptions &Options) {
  llvm::Expected<FeatureMask> Features =
      parseFeatures(Options.CPU, Options.Features);
  if (!Features)
    return Features.takeError();
  return std::make_unique<
      LoadStoreSubtarget<RISCVEmitter, RISCVLowering, RISCVInstrInfo>>(
      Tables, *Features, Options.IsPIC);
}

} // namespace dagsel
