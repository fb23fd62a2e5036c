#include "Properties.h"

#include "RandomTarget.h"
#include "dagsel/DAGText/DAGReader.h"
#include "dagsel/DAGText/ModuleWriter.h"
#include "dagsel/DAGText/Printer.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/Target/Subtarget.h"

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

std::string printModule(const SelectionDAG &DAG, const TextOptions &Options) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  writeModuleHeader(OS, DAG.getModule());
  return Text + printGraph(DAG, Options);
}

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
                           "\n" + printGraph(DAG) +
                           C.getValues(DAG, Run.first, {});
    };
    consumeError(C.run(DAG, Run.first, {.Watch = Check}).takeError());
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

} // namespace

Verdict check(Property P, Recipe What) {
  std::unique_ptr<TargetLowering> Target = makeRandomTarget(What.Seed);
  DataLayout Data = Target->getDataLayout();
  Module M;
  SymbolId Name = addSymbol(M, Symbol::Function, "f");
  What.IsProgram = P == Property::OptimizeProgram;
  Case C(M, Data, Name, What);
  if (Error Invalid = verifyFunction(C.Source))
    return {true, "the generator is wrong: " + toString(std::move(Invalid))};
  if (P == Property::RoundTrip)
    return checkRoundTrip(C, *Target);

  Expected<const SelectionDAG &> Result = C.transform(P, *Target);
  if (!Result)
    return {true, toString(Result.takeError()) + "\n" + printGraph(C.Source)};
  if (P != Property::Analyses && P != Property::Sharing)
    return C.isRefinedBy(*Result);

  Verdict Last;
  for (SelectionDAG *Each : {&C.Folded, &C.Swept, &C.Source})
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
