// calc FILE.dag [NUMBER...]
//
// Compiles the first function of the file to bytecode, prints that, and runs
// it.

#include "Translate.h"

#include "dagsel/DAGText/DAGReader.h"
#include "dagsel/ISel/InstructionSelector.h"
#include "dagsel/ISel/TargetSelector.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Rewriter.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/Support/MemoryBuffer.h"

#include <iostream>

#include "CalcGenDescriptors.inc"
#include "CalcGenLowering.inc"
#include "CalcGenMatcher.inc"

using namespace dagsel;

namespace {

const llvm::ExitOnError Check("calc: ");

void require(bool Condition, const llvm::Twine &Otherwise) {
  if (!Condition)
    Check(llvm::createStringError(Otherwise));
}

/// All that the legalizer asks beyond the tables.
class CalcLowering final : public TargetLowering {
public:
  CalcLowering() : TargetLowering(Calc::Lowering, /*Features=*/0, {MVT::i64}) {}

  /// The description calls nothing Custom.
  std::optional<ValuePair> lowerOperation(SelectionDAG &,
                                          const NodeDesc &) const override {
    return std::nullopt;
  }
  ArgumentUsage
  layOutArguments(const Signature &,
                  llvm::MutableArrayRef<ArgPart> Parts) const override {
    require(assignRegisters(Parts), "there are more than 8 arguments");
    return {};
  }
  bool layOutResults(const Signature &,
                     llvm::MutableArrayRef<ArgPart> Parts) const override {
    return assignRegisters(Parts);
  }

private:
  static bool assignRegisters(llvm::MutableArrayRef<ArgPart> Parts) {
    PhysReg Next = Calc::A0;
    for (ArgPart &Part : Parts) {
      if (Next > Calc::A7)
        return false;
      Part.Reg = Next++;
    }
    return true;
  }
};

/// The graph is overwritten.
calc::Program compile(SelectionDAG &DAG, const TargetLowering &Lowering) {
  SelectionDAG Scratch(DAG.getModule(), DAG.getDataLayout());
  SelectionDAG &Legal =
      Rewriter().legalize(DAG, Scratch, Lowering, /*Combine=*/true);
  Check(Legal.takeError());

  MachineFunction MF;
  Check(InstructionSelector().select(Legal, {&Calc::Matcher, &Calc::Machine},
                                     MF));

  calc::Program Code = Check(translate(MF));
  Code.allocate();
  return Code;
}

} // namespace

int main(int Argc, char **Argv) {
  require(Argc >= 2, "usage: calc FILE.dag [NUMBER...]");
  std::vector<uint64_t> Args;
  for (llvm::StringRef Text : llvm::ArrayRef(Argv + 2, Argv + Argc)) {
    int64_t Number = 0;
    require(!Text.getAsInteger(0, Number), "'" + Text + "' is not a number");
    Args.push_back(Number);
  }
  auto File = llvm::MemoryBuffer::getFile(Argv[1]);
  require(bool(File), llvm::Twine("cannot read ") + Argv[1]);

  // A front end would call DAG.beginFunction and DAG.getNode in the reader's
  // place.
  CalcLowering Lowering;
  Module M;
  SelectionDAG DAG(M, Lowering.getDataLayout());
  DAG.setTarget(&Lowering);
  std::unique_ptr<DAGReader> Reader = Check(DAGReader::parse(**File));
  Check(Reader->declareSymbols(M, Lowering, /*IsPIC=*/false));
  require(!Reader->functions().empty(), "the file has no function");
  Check(Reader->buildFunction(Reader->functions().front(), DAG));

  Signature Sig = DAG.getSignature();
  auto IsWord = [](const ArgInfo &Arg) { return Arg.VT == MVT::i64; };
  require(std::ranges::all_of(Sig.Params, IsWord) && !Sig.IsVarArg &&
              Sig.Results.size() == 1 && IsWord(Sig.Results[0]),
          "the function must take only i64s, and return one");
  require(Sig.Params.size() == Args.size(),
          "give as many numbers as the function has parameters");

  calc::Program Code = compile(DAG, Lowering);
  Code.print(std::cout);
  std::optional<uint64_t> Result = Code.run(Args);
  require(Result.has_value(), "the function came to 'unreachable'");
  std::cout << "= " << static_cast<int64_t>(*Result) << '\n';
}
