// The tables of Duo.td, put together as a target that takes -mattr.

#include "dagsel/Compiler/TargetPlugin.h"
#include "dagsel/LoadStore/Selection.h"
#include "dagsel/LoadStore/Subtarget.h"

// The others need these names.
#include "DuoGenEnums.inc"

#include "DuoGenAsmPrinter.inc"
#include "DuoGenDescriptors.inc"
#include "DuoGenEncoder.inc"
#include "DuoGenLoadStore.inc"
#include "DuoGenLowering.inc"
#include "DuoGenMatcher.inc"

using namespace dagsel;

namespace {

class DuoEmitter final : public LoadStoreEmitter {
public:
  using LoadStoreEmitter::LoadStoreEmitter;

  void encode(const MachineFunction &MF, const MachineInstr &MI,
              CodeCursor &Out) const override {
    WordEncoder Encoder(MF, MI, Out);
    Duo::encodeInstruction(Encoder, MI.Opcode);
  }

  void print(const MachineFunction &MF, const MachineInstr &MI, AsmNames &Names,
             llvm::raw_ostream &OS) const override {
    OperandPrinter<Duo::RegisterAsmNames> Printer(MF, MI, Names, OS);
    Duo::printInstruction(Printer, MI.Opcode, OS);
  }
};

std::unique_ptr<Subtarget> createDuo(const SubtargetOptions &Options,
                                     std::string & /*Refusal*/) {
  return std::make_unique<LoadStoreSubtarget<DuoEmitter>>(
      Duo::Tables, applyFeatures(Duo::Tables, 0, Options.Features),
      Options.IsPIC);
}

} // namespace

DAGSEL_TARGET_PLUGIN("duo", createDuo);
