#include "HookedGenTarget.inc"

#include "dagsel/Machine/CustomInserter.h"

using namespace dagsel;

namespace {

class NotingLowering final : public LoadStoreLowering {
public:
  using LoadStoreLowering::LoadStoreLowering;

  PlatformABI getPlatformABI() const override {
    return {.PropertyType = 0xC0000002, .ShadowStackBit = 2};
  }
};

class HookedInstrInfo final : public LoadStoreInstrInfo {
public:
  using LoadStoreInstrInfo::LoadStoreInstrInfo;

  bool adjustAfterSelection(MachineFunction &MF,
                            MachineInstr &MI) const override {
    MachineOperand To = MF.operands(MI)[0], From = MF.operands(MI)[1];
    MI = MF.remakeInstr(MI, Mips32::ADDU, {To, From, From});
    return true;
  }

  bool insertCustom(CustomInserter &Out, MachineInstr MI) const override {
    if (MI.Opcode != Mips32::CHOOSE)
      return false;
    auto Reg = [&](unsigned No) {
      return Out.MF.operands(MI)[No].getVirtReg();
    };
    auto Otherwise = Out.createBlock(), Done = Out.createBlock({Reg(0)});
    Out.MF.append(Mips32::BNE,
                  {CustomInserter::taken(), MachineOperand::use(Reg(1)),
                   use(Mips32::ZERO)});
    Out.endBlock({{Done, {Reg(2)}}, {Otherwise}}, Otherwise);
    Out.endBlock({{Done, {Reg(3)}}}, Done);
    return true;
  }
};

} // namespace

DAGSEL_DESCRIBED_TARGET(NotingLowering, HookedInstrInfo);
