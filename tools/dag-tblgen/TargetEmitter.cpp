// -gen-target: puts the other generated parts of a load-store target together.

#include "Output.h"
#include "dagsel/Patterns/TargetModel.h"

#include "llvm/Support/Path.h"
#include "llvm/TableGen/Record.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace dagsel;
using namespace dagsel::tblgen;

static void emitTarget(const RecordKeeper &Records, raw_ostream &OS) {
  TargetModel Target(Records);
  emitSourceFileHeader("A whole target", OS);
  for (StringRef Header :
       {"Compiler/TargetPlugin", "LoadStore/Selection", "LoadStore/Subtarget"})
    OS << "#include \"dagsel/" << Header << ".h\"\n";
  for (StringRef Part : {"Enums", "AsmPrinter", "Descriptors", "Encoder",
                         "LoadStore", "Lowering", "Matcher"})
    OS << "#include \"" << sys::path::stem(Records.getInputFilename()) << "Gen"
       << Part << ".inc\"\n";

  const Record *Def = findLoadStoreTarget(Records);
  std::string Architecture = Def ? Def->getValueAsString("Architecture").str()
                                 : StringRef(Target.Name).lower();
  OS << "\nnamespace dagsel::" << Target.Name << R"( {
template <typename Encoder, typename Printer>
class DescribedEmitter final : public LoadStoreEmitter {
public:
  DescribedEmitter(const LoadStoreTables &Tables, FeatureMask Features)
      : LoadStoreEmitter(Tables, Features) {
    Format.AssemblerRelaxesBranches = false;
  }
  void encode(const MachineFunction &MF, const MachineInstr &MI,
              CodeCursor &Out) const override {
    Encoder Steps(MF, MI, Out);
    encodeInstruction(Steps, MI.Opcode);
  }
  void print(const MachineFunction &MF, const MachineInstr &MI, AsmNames &Names,
             llvm::raw_ostream &OS) const override {
    Printer Operands(MF, MI, Names, OS);
    printInstruction(Operands, MI.Opcode, OS);
  }
};

template <typename LoweringType = LoadStoreLowering,
          typename InstrInfoType = LoadStoreInstrInfo,
          typename Encoder = )"
     << (hasTargetBit(Records, "HasBigEndianCode") ? "BigEndian" : "")
     << R"(WordEncoder,
          typename Printer = OperandPrinter<RegisterAsmNames>>
std::unique_ptr<Subtarget> createDescribed(const SubtargetOptions &Options,
                                           [[maybe_unused]] std::string &Refusal) {
)";
  if (hasTargetBit(Records, "HasOnlyStaticCode"))
    OS << "  if (Options.IsPIC) {\n    Refusal = "
       << quoted("the target '" + Architecture +
                 "' has no position-independent code; ask for "
                 "-relocation-model=static")
       << ";\n    return nullptr;\n  }\n";
  if (StringRef Refused = Def ? Def->getValueAsString("RefusedFeatures") : "";
      !Refused.empty())
    OS << "  Refusal = findRefusedFeature(" << quoted(Refused.str())
       << ", Options.Features);\n  if (!Refusal.empty())\n    return "
          "nullptr;\n";
  OS << R"(  return std::make_unique<LoadStoreSubtarget<
      DescribedEmitter<Encoder, Printer>, LoweringType, InstrInfoType>>(
      Tables, applyFeatures(Tables, 0, Options.Features), Options.IsPIC);
}
} // namespace

#define DAGSEL_DESCRIBED_TARGET(...) DAGSEL_TARGET_PLUGIN()"
     << quoted(Architecture) << ", (dagsel::" << Target.Name
     << "::createDescribed<__VA_ARGS__>))\n";
}

static Generator<emitTarget>
    TargetOption("gen-target", "Put the parts of a load-store target together");
