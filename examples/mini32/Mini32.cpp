// All of the C++ that Mini32 needs: the generated tables, put together.

#include "dagsel/Compiler/TargetPlugin.h"
#include "dagsel/LoadStore/Selection.h"
#include "dagsel/LoadStore/Subtarget.h"

// The others need these names.
#include "Mini32GenEnums.inc"

#include "Mini32GenAsmPrinter.inc"
#include "Mini32GenDescriptors.inc"
#include "Mini32GenEncoder.inc"
#include "Mini32GenLoadStore.inc"
#include "Mini32GenLowering.inc"
#include "Mini32GenMatcher.inc"

using namespace dagsel;

namespace {

class Mini32Emitter final : public LoadStoreEmitter {
public:
  using LoadStoreEmitter::LoadStoreEmitter;

  void encode(const MachineFunction &MF, const MachineInstr &MI,
              CodeCursor &Out) const override {
    WordEncoder Encoder(MF, MI, Out);
    Mini32::encodeInstruction(Encoder, MI.Opcode);
  }

  void print(const MachineFunction &MF, const MachineInstr &MI, AsmNames &Names,
             llvm::raw_ostream &OS) const override {
    OperandPrinter<Mini32::RegisterAsmNames> Printer(MF, MI, Names, OS);
    Mini32::printInstruction(Printer, MI.Opcode, OS);
  }
};

std::unique_ptr<Subtarget> createMini32(const SubtargetOptions &Options,
                                        std::string & /*Refusal*/) {
  return std::make_unique<LoadStoreSubtarget<Mini32Emitter>>(
      Mini32::Tables, /*Features=*/0, Options.IsPIC);
}

} // namespace

DAGSEL_TARGET_PLUGIN("mini32", createMini32);
