// write-instructions TRIPLE obj|asm
//
// Writes a file with a function for each instruction that the target describes,
// holding that instruction with many different operands.

#include "Samples.h"
#include "dagsel/Compiler/Target.h"
#include "dagsel/Emit/FileWriter.h"
#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/Module/Module.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <random>

using namespace dagsel;

namespace {

llvm::Error writeObject(ObjectFile &File, const TargetEmitter &Target) {
  return writeElf(File, Target.getFormat().Elf, llvm::outs());
}

class InstructionWriter {
public:
  InstructionWriter(const SampleSource &Source, const TargetEmitter &Target,
                    bool IsObject)
      : Source(Source), Tables(Source.getTables()), Target(Target),
        Writer(IsObject ? createObjectBuilder(M, Target, /*IsPIC=*/false,
                                              writeObject)
                        : createAssemblyWriter(M, Target, /*IsPIC=*/false,
                                               llvm::outs())) {
    Symbols.Ordinary = M.getOrDeclareFunction("outside");
    Symbols.ThreadLocal = M.getOrDeclareFunction("per_thread");
    M[Symbols.ThreadLocal].ThreadLocal = TLSModel::InitialExec;
    MF.Tables = &Tables;
    MF.Symbols = &M;
  }

  void run() {
    for (uint16_t Opcode = 0; Opcode != Tables.Instrs.size(); ++Opcode) {
      const InstrDesc &Desc = Tables.Instrs[Opcode];
      // A relaxed form is written when the shorter one is out of reach.
      if (Desc.isPseudo() || Source.needsContext(Opcode) ||
          (!Source.spellsRelaxedForms() &&
           llvm::is_contained(relaxedForms(), Opcode)))
        continue;
      MF.clear();
      writeFunction(Opcode);
      MF.Info.Symbol = M.getOrDeclareFunction(Desc.Name);
      MF.Info.OptimizeForSize = true;
      ExitOnError(Writer->addFunction(MF, Target));
    }
    ExitOnError(Writer->finish());
  }

private:
  std::vector<uint16_t> relaxedForms() const {
    std::vector<uint16_t> Forms;
    for (const InstrDesc &Desc : Tables.Instrs)
      Forms.push_back(Desc.RelaxedForm);
    return Forms;
  }

  SampleList getSamples(uint16_t Opcode, unsigned Slot) {
    const OperandDesc &Operand = Tables.Instrs[Opcode].OperandList[Slot];
    if (Operand.Role == OperandDesc::Target)
      // Data follows the code that reads it.
      return {{MachineOperand::indexed(
          MachineOperand::Block, Tables.Instrs[Opcode].isBranch() ? 0 : 1)}};
    if (Operand.Role != OperandDesc::Register ||
        Operand.Flags > OperandDesc::EarlyClobber)
      return Source.getSamples(MF, Opcode, Slot, Symbols);
    if (Operand.FixedReg != 0)
      return {{MachineOperand::physical(Operand.FixedReg)}};
    SampleList List;
    for (PhysReg Reg : Tables.RegClasses[Operand.RegClass].Order)
      List.push_back({MachineOperand::physical(Reg)});
    return List;
  }

  /// Each value of each operand meets the first value of all the others, and
  /// then values that are drawn at random.
  SampleList combineSamples(uint16_t Opcode) {
    const InstrDesc &Desc = Tables.Instrs[Opcode];
    std::vector<SampleList> Lists;
    for (unsigned Slot = 0; Slot != Desc.NumOperands;
         Slot += Lists.back().front().size())
      Lists.push_back(getSamples(Opcode, Slot));
    SampleList Combined(Lists.empty() ? 1 : 0);
    for (const SampleList &Varied : Lists)
      for (const Sample &Value : Varied)
        for (bool IsRandom : {false, true}) {
          Sample &Ops = Combined.emplace_back();
          for (const SampleList &List : Lists)
            llvm::append_range(
                Ops, &List == &Varied
                         ? Value
                         : List[IsRandom ? Random() % List.size() : 0]);
          for (auto [Slot, Operand] : llvm::enumerate(Desc.operands()))
            if (Operand.TiedTo >= 0)
              Ops[Slot] = Ops[Operand.TiedTo];
          if (hasClash(Desc, Ops))
            Combined.pop_back();
        }
    return Combined;
  }

  /// Whether the allocator could not have chosen these registers.
  static bool hasClash(const InstrDesc &Desc, const Sample &Ops) {
    for (int Def = 0; Def != Desc.NumDefs; ++Def)
      for (int No = 0; No != Desc.NumOperands; ++No)
        if (No != Def && Ops[No] == Ops[Def] &&
            Desc.OperandList[No].TiedTo != Def &&
            (No < Desc.NumDefs || Desc.OperandList[Def].isEarlyClobber()))
          return true;
    return false;
  }

  void startBlock() { MF.Blocks.emplace_back().FirstInstr = MF.Instrs.size(); }
  void append(uint16_t Opcode, const Sample &Ops) {
    MF.append(Opcode, Ops);
    Source.complete(MF);
    MF.Blocks.back().NumInstrs = MF.Instrs.size() - MF.Blocks.back().FirstInstr;
  }

  /// A branch forward over the fillers, and one back over them.
  void appendBranches(uint16_t Opcode, Sample Ops, unsigned NumFillers) {
    auto &To = *llvm::find_if(Ops, isBlock);
    for (bool IsForward : {true, false}) {
      startBlock();
      To.Value = MF.Blocks.size() - (IsForward ? 0 : 1);
      if (IsForward)
        append(Opcode, Ops);
      for (unsigned I = 0; I != NumFillers; ++I)
        append(Source.getFiller(), {});
      if (!IsForward)
        append(Opcode, Ops);
    }
  }

  static bool isBlock(const MachineOperand &Op) {
    return Op.Role == MachineOperand::Block;
  }

  void writeFunction(uint16_t Opcode) {
    startBlock();
    SampleList Combined = combineSamples(Opcode);
    for (const Sample &Ops : Combined)
      append(Opcode, Ops);
    if (llvm::none_of(Combined.front(), isBlock))
      return;
    if (!Tables.Instrs[Opcode].isBranch()) {
      startBlock();
      MF.Blocks.back().Log2Align = 2;
      append(Source.getFiller(), {});
      return;
    }
    for (unsigned Reach : Source.getBranchReaches())
      for (unsigned Count = Reach - 3; Count <= Reach + 3; ++Count)
        appendBranches(Opcode, Combined[Random() % Combined.size()], Count);

    // Padding is a cheap way to make a distance that needs the longest form.
    constexpr uint8_t Log2FarDistance = 21;
    Sample &Ops = Combined.front();
    llvm::find_if(Ops, isBlock)->Value = MF.Blocks.size();
    append(Opcode, Ops);
    startBlock();
    MF.Blocks.back().Log2Align = Log2FarDistance;
    llvm::find_if(Ops, isBlock)->Value = 0;
    append(Opcode, Ops);
  }

  const SampleSource &Source;
  const MachineTables &Tables;
  const TargetEmitter &Target;
  Module M;
  std::unique_ptr<FileWriter> Writer;
  SampleSymbols Symbols{};
  MachineFunction MF;
  std::minstd_rand Random{1}; // NOLINT(bugprone-random-generator-seed)
  llvm::ExitOnError ExitOnError;
};

} // namespace

int main(int Count, char **Args) {
  if (Count != 3) {
    llvm::errs() << "usage: write-instructions TRIPLE obj|asm\n";
    return 1;
  }
  SubtargetOptions Options;
  Options.Triple = Args[1];
  std::unique_ptr<Subtarget> Target =
      llvm::ExitOnError()(createSubtarget(Options));
  InstructionWriter(Options.Triple.starts_with("thumb") ? getThumb2Samples()
                    : Options.Triple.starts_with("aarch64")
                        ? getAArch64Samples()
                    : Options.Triple.starts_with("riscv")
                        ? getRISCVSamples(Options.Triple.starts_with("riscv64"))
                        : getX86Samples(),
                    Target->getEmitter(), llvm::StringRef(Args[2]) == "obj")
      .run();
}
