#include "RISCVEmitter.h"

#include "RISCV.h"
#include "RISCVRelaxation.h"
#include "dagsel/Machine/CallConv.h"
#include "dagsel/Object/ElfAttributes.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/RISCVAttributes.h"

#include "RISCVGenAsmPrinter.inc"
#include "RISCVGenEncoder.inc"

namespace dagsel {
namespace {

class Encoder : public WordEncoder {
public:
  using WordEncoder::WordEncoder;

  /// `auipc t6, high; jr low(t6)`, where the low part is signed.
  void farJump(Operand Target) {
    word(4, 0x00000F97);
    int64_t Distance = getValue(Target);
    insert((Distance + 0x800) >> 12, 12, 20);
    word(4, 0x000F8067);
    insert(Distance, 20, 12);
  }
};

class Printer : public OperandPrinter<RISCV::RegisterAsmNames> {
public:
  using OperandPrinter::OperandPrinter;

  void printCondition(unsigned Slot) { OS << Conditions[Operands[Slot].Value]; }
  void printInverse(unsigned Slot) {
    OS << Conditions[Operands[Slot].Value ^ 1];
  }

private:
  static constexpr std::array Conditions{"eq", "ne", "",    "",
                                         "lt", "ge", "ltu", "geu"};
};

/// As ",+a,+b".
std::string listFeatures(FeatureMask Features) {
  std::string List;
  for (auto [Bit, Name] : llvm::enumerate(RISCV::FeatureNames))
    if (Features >> Bit & 1)
      List.append(",+").append(Name);
  return List;
}

} // namespace

RISCVEmitter::RISCVEmitter(const LoadStoreTables &Tables, FeatureMask Features,
                           llvm::StringRef ISA)
    : LoadStoreEmitter(Tables, Features) {
  using namespace llvm::ELF;
  using namespace RISCV;
  Format.Elf.Flags =
      EF_RISCV_FLOAT_ABI_SINGLE * (getFloatBitsOfABI(Features) / 32);
  // No more than it has, or a `sext.b` of the program's own would become Zbb's.
  std::string Extensions = listFeatures(
      Features & (FeatureM | FeatureA | FeatureF | FeatureD | FeatureC |
                  FeatureZba | FeatureZbb | FeatureZbs));
  if (!Extensions.empty())
    Preamble = "\t.option\tarch" + Extensions + "\n";
  Format.AsmPreamble = Preamble;
  Format.AsmPush = "\t.option\tpush\n";
  Format.AsmPop = "\t.option\tpop\n";
  Format.LinkerShortensCode = true;
  Format.RelaxFixup = R_RISCV_RELAX;
  Format.AlignFixup = R_RISCV_ALIGN;
  Format.FirstAddFixup = R_RISCV_ADD8;
  Format.FirstSubtractFixup = R_RISCV_SUB8;
  FeatureList = listFeatures(
      Features & ~(FeatureSingleABI | FeatureDoubleABI | FeatureMedlow));
  Format.AssemblerFeatures = FeatureList;
  Format.AssemblerABI = getABIName(Features);
  // The longest is `li`, of eight instructions.
  Format.MaxLineSize = 32;
  Format.AssemblerRelaxesBranches = false;
  if (Features & RISCV::FeatureC) {
    Format.Elf.Flags |= llvm::ELF::EF_RISCV_RVC;
    Format.Log2FunctionAlign = Format.Log2MinFunctionAlign = 1;
  }
  if (!ISA.empty())
    setAttributes(ISA);
}

void RISCVEmitter::setAttributes(llvm::StringRef ISA) {
  using namespace llvm::RISCVAttrs;
  char Alignment = static_cast<char>(Tables.Machine->Frames->StackAlignment);
  std::string Tags =
      std::string{STACK_ALIGN, Alignment, ARCH} + ISA.str() + '\0';
  AttributeLines = "\t.attribute\tstack_align, " + std::to_string(Alignment) +
                   "\n\t.attribute\tarch, \"" + ISA.str() + "\"\n";
  if (Features & RISCV::FeatureFastMisaligned) {
    Tags += {UNALIGNED_ACCESS, 1};
    AttributeLines += "\t.attribute\tunaligned_access, 1\n";
  }
  Attributes = wrapElfAttributes("riscv", Tags);
  Format.Elf.AttributesName = ".riscv.attributes";
  Format.Elf.AttributesType = llvm::ELF::SHT_RISCV_ATTRIBUTES;
  Format.Elf.Attributes = Attributes;
  Format.AssemblerPreamble = AttributeLines;
}

void RISCVEmitter::writeNops(llvm::MutableArrayRef<uint8_t> Bytes) const {
  LoadStoreEmitter::writeNops(Bytes);
  // Half a word of zeros becomes c.nop.
  if (Bytes.size() % 4 == 2)
    Bytes[0] = 0x01;
}

void RISCVEmitter::encode(const MachineFunction &MF, const MachineInstr &MI,
                          CodeCursor &Out) const {
  size_t NumEarlier = Out.Fixups->size();
  Encoder E(MF, MI, Out);
  RISCV::encodeInstruction(E, MI.Opcode);
  if (Features & RISCV::FeatureRelax)
    RISCV::addRelaxationFixups(MF, MI, Out, NumEarlier);
}

void RISCVEmitter::print(const MachineFunction &MF, const MachineInstr &MI,
                         AsmNames &Names, llvm::raw_ostream &OS) const {
  Printer P(MF, MI, Names, OS);
  RISCV::printInstruction(P, MI.Opcode, OS);
}

} // namespace dagsel
