// The unfolded graph says what is required: the evaluator tracks which bits of
// its results are undefined. Any other form of the function must give the
// remaining bits, however its own undefined values are chosen.

#include "Properties.h"

#include "Inspect/Text/ModuleWriter.h"
#include "RandomTarget.h"
#include "SelectionDAG/Text/TextWriter.h"
#include "dagsel/Compiler/Target.h"
#include "dagsel/Evaluate/Evaluator.h"
#include "dagsel/Inspect/DAGReader.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/Printer.h"
#include "dagsel/SelectionDAG/Rewriter.h"
#include "dagsel/SelectionDAG/Verifier.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <map>

namespace dagsel::test {
namespace {

using llvm::APInt;
using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;

constexpr unsigned RunsPerFunction = 6;

/// The bytes of the buffer after a run.
using Results = std::vector<Lane>;

Expected<Results> run(const SelectionDAG &DAG, const BufferLayout &Layout,
                      ArrayRef<uint8_t> Contents, EvaluatorOptions Options) {
  Evaluator Machine(DAG.getModule(), DAG.getDataLayout(), std::move(Options));
  uint64_t Buffer = cantFail(Machine.allocate(Contents));
  MVT Pointer = DAG.getPointerType();
  RuntimeValue Address{Pointer,
                       {Lane::defined({Pointer.getSizeInBits(), Buffer})}};
  if (Error Failure = Machine.run(DAG, Address).takeError())
    return Failure;
  Results After;
  for (uint32_t Offset = 0; Offset != Layout.Size; ++Offset)
    After.push_back(cantFail(Machine.load(Buffer + Offset, MVT::i8)).Lanes[0]);
  return After;
}

std::string print(const SelectionDAG &DAG, const TextOptions &Options = {}) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  TextWriter(OS, DAG, Options).writeFunction();
  return Text;
}

std::string printModule(const SelectionDAG &DAG, const TextOptions &Options) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  writeModuleHeader(OS, DAG.getModule());
  return Text + print(DAG, Options);
}

/// A function, unfolded, and the inputs on which it has a meaning.
struct Case {
  Case(Module &M, DataLayout Data, SymbolId Name, Recipe What)
      : Source(M, Data) {
    Source.setFolding(false);
    Layout = buildRandomFunction(Source, Name, What);
    Random Dice(What.Seed);
    for (unsigned I = 0; I != RunsPerFunction; ++I) {
      std::vector<uint8_t> Contents =
          Layout.makeContents(Dice, Data.IsBigEndian);
      if (auto After = expectedToOptional(run(Source, Layout, Contents, {})))
        Runs.emplace_back(Contents, std::move(*After));
    }
  }

  /// The value of each node of `DAG`, for the report of a failure.
  std::string getValues(const SelectionDAG &DAG, ArrayRef<uint8_t> Contents,
                        std::optional<uint64_t> Choice) const {
    std::string Text = "; ";
    auto Note = [&](SDValue V, const RuntimeValue &Value) {
      Text += "t" + llvm::utostr(V.Id) + "=" + Value.str() + " ";
    };
    consumeError(
        run(DAG, Layout, Contents, {.ChoiceSeed = Choice, .Watch = Note})
            .takeError());
    return Text + "\n";
  }

  Verdict isRefinedBy(const SelectionDAG &DAG) const {
    for (auto [Choice, Run] : llvm::enumerate(Runs)) {
      const auto &[Contents, Wanted] = Run;
      Expected<Results> Got =
          run(DAG, Layout, Contents, {.ChoiceSeed = Choice});
      std::string Problem;
      if (!Got && !Got.errorIsA<UndefinedBehavior>()) {
        consumeError(Got.takeError());
        return {};
      }
      if (!Got)
        Problem = toString(Got.takeError());
      for (size_t At = 0; Problem.empty() && At != Layout.Size; ++At)
        if (!Wanted[At].isRefinedBy((*Got)[At]))
          Problem = "byte " + llvm::utostr(At) + " is " +
                    RuntimeValue{MVT::i8, {(*Got)[At]}}.str() + ", not " +
                    RuntimeValue{MVT::i8, {Wanted[At]}}.str();
      if (!Problem.empty())
        return {true, Problem + "\n" + print(Source) +
                          getValues(Source, Contents, {}) + print(DAG) +
                          getValues(DAG, Contents, Choice)};
    }
    return {!Runs.empty()};
  }

  SelectionDAG Source;
  BufferLayout Layout;
  std::vector<std::pair<std::vector<uint8_t>, Results>> Runs;
};

const char *findFalseFact(const SelectionDAG &DAG, SDValue V, const Lane &Is) {
  MVT VT = DAG.getType(V).getScalarType();
  if (VT.isFloatingPoint()) {
    bool IsNaN = llvm::APFloat(VT.getFloatSemantics(), Is.Bits).isNaN();
    return IsNaN && isKnownNeverNaN(DAG, V) ? "isKnownNeverNaN" : nullptr;
  }
  APInt Ones = Is.Bits, Zeros = ~(Is.Bits | Is.Undefined);
  llvm::KnownBits Known = computeKnownBits(DAG, V);
  if (Known.Zero.intersects(Ones) || Known.One.intersects(Zeros))
    return "computeKnownBits";
  KnownWord Word = computeKnownWord(DAG, V);
  if (Word.Zero & Ones.getRawData()[0] || Word.One & Zeros.getRawData()[0])
    return "computeKnownWord";
  unsigned SignBits = computeNumSignBits(DAG, V);
  if (SignBits == 0 || SignBits > VT.getSizeInBits() ||
      (Ones.countl_zero() < SignBits && Zeros.countl_zero() < SignBits))
    return "computeNumSignBits";
  if (Zeros.isAllOnes() && isKnownNeverZero(DAG, V))
    return "isKnownNeverZero";
  return nullptr;
}

Verdict checkAnalyses(const Case &C, const SelectionDAG &DAG) {
  Verdict Result{!C.Runs.empty()};
  for (const auto &Run : C.Runs) {
    auto Check = [&](SDValue V, const RuntimeValue &Value) {
      for (const Lane &Each : Value.Lanes)
        if (const char *Query = findFalseFact(DAG, V, Each);
            Query && Result.Failure.empty())
          Result.Failure = Query + (" is wrong for t" + llvm::utostr(V.Id)) +
                           "\n" + print(DAG) + C.getValues(DAG, Run.first, {});
    };
    consumeError(run(DAG, C.Layout, Run.first, {.Watch = Check}).takeError());
  }
  return Result;
}

/// No two nodes are equal, and asking for one again makes none.
Verdict checkSharing(SelectionDAG &DAG) {
  std::map<std::vector<uint64_t>, SDValue> Seen;
  for (SDValue V{1}; V.Id != DAG.size(); ++V.Id) {
    const Node &N = DAG[V];
    if (N.IsEffect || N.Opc == ISD::RESULT || N.Opc == ISD::BlockParam)
      continue;
    std::vector<uint64_t> Key;
    for (SDValue Op : DAG.operands(N))
      Key.push_back(Op.Id);
    if (ISD::hasTrait(N.Opc, ISD::Commutative) && N.NumResults == 1)
      std::ranges::sort(Key);
    Key.insert(Key.end(), {N.Opc, N.VT.raw(), index(N.Block), N.Payload,
                           DAG.describe(V).SecondVT.raw(),
                           N.HasChain ? N.getChain().Id : 0});
    SDValue Again;
    if (N.Opc == ISD::Constant || N.Opc == ISD::ConstantFP) {
      APInt Bits = DAG.getConstantBits(V);
      Key.insert(Key.end(), Bits.getRawData(),
                 Bits.getRawData() + Bits.getNumWords());
      Again = DAG.getConstantFromBits(Bits, N.VT);
    } else {
      if (N.Block != BlockId::None)
        DAG.setInsertBlock(N.Block);
      DAG.setChain(N.HasChain ? N.getChain() : SDValue());
      Again = DAG.getRawNode(DAG.describe(V)).First;
    }
    SDValue Twin = Seen.try_emplace(Key, V).first->second;
    if (Twin != V || Again != V)
      return {true, formatNode(DAG, V) + " is also " +
                        formatNode(DAG, Twin != V ? Twin : Again)};
  }
  return {true};
}

Verdict checkRoundTrip(const Case &C, const TargetLowering &Target) {
  TextOptions Options{.Stage = "built", .ShowDead = true};
  std::string Text = printModule(C.Source, Options);
  Module M;
  SelectionDAG Read(M, Target.getDataLayout());
  auto Reader = DAGReader::parse({Text, "printed"});
  Error Failure =
      Reader ? (*Reader)->declareSymbols(M, Target, true) : Reader.takeError();
  if (!Failure)
    Failure = (*Reader)->buildFunction((*Reader)->functions()[0], Read);
  if (Failure)
    return {true, toString(std::move(Failure))};
  Options.Names = &(*Reader)->getNames();
  if (std::string Again = printModule(Read, Options); Again != Text)
    return {true, "the text changed\n" + Text + Again};
  return C.isRefinedBy(Read);
}

SymbolId addSymbol(Module &M, Symbol::Kind Role, llvm::StringRef Name = {}) {
  return M.addSymbol(
      {.Name = Name,
       .Section = {},
       .Comdat = {},
       .Role = Role,
       .Link = Name.empty() ? Linkage::Private : Linkage::External,
       .Log2Align = 3,
       .IsDefined = true,
       .IsDSOLocal = true});
}

} // namespace

Verdict check(Property P, Recipe What) {
  std::unique_ptr<TargetLowering> Target = makeRandomTarget(What.Seed);
  DataLayout Data = Target->getDataLayout();
  Module M;
  SymbolId Name = addSymbol(M, Symbol::Function, "f");
  Case C(M, Data, Name, What);
  if (Error Invalid = verifyFunction(C.Source))
    return {true, "the generator is wrong: " + toString(std::move(Invalid))};
  if (P == Property::RoundTrip)
    return checkRoundTrip(C, *Target);

  SelectionDAG Folded(M, Data), Scratch(M, Data), *Result = &Scratch;
  Rewriter Sweeper;
  buildRandomFunction(Folded, Name, What);
  bool Legalizes = P == Property::Legalize || P == Property::LegalizeAndCombine;
  if (P == Property::Fold)
    Result = &Folded;
  else if (P == Property::Legalize)
    Sweeper.sweep(C.Source, Scratch, {Target.get(), false});
  else if (Legalizes)
    Result = &Sweeper.legalize(Folded, Scratch, *Target, true);
  else
    Sweeper.sweep(Folded, Scratch, {nullptr, true});

  Error Failure = Result->takeError();
  if (!Failure)
    Failure = verifyFunction(*Result, Legalizes ? Target.get() : nullptr);
  if (Failure)
    return {true, toString(std::move(Failure)) + "\n" + print(C.Source)};
  if (P != Property::Analyses && P != Property::Sharing)
    return C.isRefinedBy(*Result);

  Verdict Last;
  for (SelectionDAG *Each : {&Folded, &Scratch, &C.Source})
    if (Last.Failure.empty() && (P == Property::Analyses || Each->isFolding()))
      Last = P == Property::Analyses ? checkAnalyses(C, *Each)
                                     : checkSharing(*Each);
  return Last;
}

Error compileCases(ArrayRef<Recipe> Recipes, const CompilerOptions &Options,
                   llvm::raw_ostream &Out) {
  Module M;
  Expected<std::unique_ptr<Compiler>> Made = Compiler::create(M, Options, Out);
  if (!Made)
    return Made.takeError();
  SelectionDAG &DAG = (*Made)->getDAG();
  uint8_t WordSize = DAG.getPointerType().getStoreSize();
  DataObject Table;
  Table.Name = addSymbol(M, Symbol::Data, "Cases");
  auto AddWord = [&](uint64_t Value, SymbolId Target = SymbolId::None) {
    if (Target != SymbolId::None)
      Table.Relocations.push_back(
          {.Offset = Table.Bytes.size(), .Target = Target, .Size = WordSize});
    for (unsigned I = 0; I != WordSize; ++I)
      Table.Bytes.push_back(
          Value >>
          8 * (DAG.getDataLayout().IsBigEndian ? WordSize - 1 - I : I));
  };

  for (Recipe What : Recipes) {
    SymbolId Name = addSymbol(M, Symbol::Function,
                              "seed_" + llvm::utostr(What.Seed) + "_keep_" +
                                  llvm::utostr(What.Kept));
    Case C(M, DAG.getDataLayout(), Name, What);
    buildRandomFunction(DAG, Name, What);
    if (Error Failure = (*Made)->compileFunction())
      return Failure;
    for (const auto &[Contents, Wanted] : C.Runs) {
      DataObject Run;
      Run.Name = addSymbol(M, Symbol::Data);
      Run.Bytes = Contents;
      for (APInt Lane::*Part : {&Lane::Bits, &Lane::Undefined})
        for (const Lane &Byte : Wanted)
          Run.Bytes.push_back((Byte.*Part).getZExtValue());
      Run.Size = Run.Bytes.size();
      AddWord(0, Name);
      AddWord(0, Run.Name);
      for (uint64_t Each :
           {uint64_t{C.Layout.Size}, What.Seed, uint64_t{What.Kept}})
        AddWord(Each);
      M.defineData(std::move(Run));
    }
  }
  AddWord(0);
  Table.Size = Table.Bytes.size();
  M.defineData(std::move(Table));
  return (*Made)->finish();
}

Error printCase(Recipe What, const CompilerOptions &Options,
                llvm::raw_ostream &OS) {
  Module M;
  auto Made = Compiler::create(M, Options, llvm::nulls());
  if (!Made)
    return Made.takeError();
  Case C(M, (*Made)->getDAG().getDataLayout(),
         addSymbol(M, Symbol::Function, "f"), What);
  OS << printModule(C.Source, {});
  for (const auto &Run : C.Runs)
    OS << C.getValues(C.Source, Run.first, {});
  return Error::success();
}

} // namespace dagsel::test
