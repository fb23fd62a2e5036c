// Spells AArch64 instructions as bytes and as text.
#pragma once

#include "dagsel/LoadStore/Emitter.h"

namespace dagsel {

class AArch64Emitter final : public LoadStoreEmitter {
public:
  AArch64Emitter(const LoadStoreTables &Tables, FeatureMask Features)
      : LoadStoreEmitter(Tables, Features) {
    Format.AssemblerRelaxesBranches = false;
    Format.CommentMark = "//";
    // Any one function may have these.
    Format.AsmPreamble =
        "\t.arch_extension\tcrc\n\t.arch_extension\tlse\n"
        "\t.arch_extension\taes\n\t.arch_extension\tsha2\n"
        "\t.arch_extension\trdma\n\t.arch_extension\tdotprod\n";
  }

  void encode(const MachineFunction &MF, const MachineInstr &MI,
              CodeCursor &Out) const override;
  void print(const MachineFunction &MF, const MachineInstr &MI, AsmNames &Names,
             llvm::raw_ostream &OS) const override;
  bool printAsmOperand(const MachineFunction &MF,
                       const AsmMention &Mention) const override;
  const TargetLoader *getLoader() const override;
};

} // namespace dagsel
