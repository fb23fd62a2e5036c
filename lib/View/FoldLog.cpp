#include "dagsel/View/FoldLog.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel::view {
namespace {

/// Writes one side of a fold as a tree, down to the nodes that the other has.
class TreeWriter {
public:
  TreeWriter(const SelectionDAG &DAG, const TextOptions &Options,
             llvm::ArrayRef<SDValue> OtherSide)
      : DAG(DAG), Writer(OS, DAG, Options) {
    constexpr size_t MaxSearched = 128;
    for (SDValue V : OtherSide)
      Common.insert(V.Id);
    for (size_t I = 0; I < std::min(Common.size(), MaxSearched); ++I)
      for (SDValue Op : DAG.operands(SDValue{Common[I]}))
        Common.insert(Op.Id);
  }

  std::string writeRequest(const NodeDesc &Request) {
    OS << '(' << findOpcodeName(Request.Opc, DAG.getTarget());
    if (Request.VT != MVT::Other)
      OS << ':' << Request.VT.getName();
    writePayload(Request);
    writeOperands(Request.Ops, 2);
    return Text;
  }
  std::string writeResult(const NodeDesc &Request, ValuePair Result) {
    if (!Result.First)
      return "nothing";
    for (SDValue Op : Request.Ops)
      Oldest = std::max(Oldest, Op);
    writeTree(Result.First, 3);
    if (Request.SecondVT && Result.Second) {
      OS << ", ";
      writeTree(Result.Second, 3);
    }
    return Text;
  }

  /// The nodes that were written out, and not just named.
  std::vector<SDValue> Expanded;

private:
  void writePayload(const NodeDesc &Request) {
    PayloadKind Payload = getPayloadKind(Request.Opc);
    if (Payload == PayloadKind::Condition)
      OS << '<' << ISD::getCondCodeName(ISD::CondCode(Request.Payload)) << '>';
    if (Payload == PayloadKind::Number)
      OS << '<' << Request.Payload << '>';
    if (Payload == PayloadKind::Type)
      OS << '<' << MVT::fromRaw(Request.Payload).getName() << '>';
    if (Payload != PayloadKind::Mask)
      return;
    llvm::ListSeparator Comma(",");
    OS << '<';
    for (int Lane : DAG.getShuffleMask(Request.Payload))
      OS << Comma << (Lane < 0 ? "u" : llvm::itostr(Lane));
    OS << '>';
  }
  void writeOperands(llvm::ArrayRef<SDValue> Operands, unsigned Levels) {
    llvm::ListSeparator Comma(",");
    for (SDValue Op : Operands) {
      OS << Comma << ' ';
      writeTree(Op, Levels);
    }
    OS << ')';
  }
  void writeTree(SDValue V, unsigned Levels) {
    constexpr size_t MaxExpanded = 16;
    const Node &N = DAG[V];
    bool HasOnlyName = N.Block == BlockId::None || N.Opc == ISD::RESULT ||
                       N.Opc == ISD::BlockParam || N.Opc == ISD::CALL ||
                       N.Opc == ISD::LOWERED_CALL;
    if (HasOnlyName || Levels == 0 || V < Oldest || Common.contains(V.Id) ||
        Expanded.size() == MaxExpanded)
      return Writer.writeBriefOperand(V);
    Expanded.push_back(V);
    OS << '(';
    Writer.writeOperation(V);
    writeOperands(DAG.operands(N), Levels - 1);
  }

  const SelectionDAG &DAG;
  llvm::SetVector<uint32_t> Common;
  /// What is older than this was there before the fold.
  SDValue Oldest;
  std::string Text;
  llvm::raw_string_ostream OS{Text};
  TextWriter Writer;
};

} // namespace

void FoldLog::folded(const SelectionDAG &, const FoldRule &Rule,
                     const NodeDesc &Request, ValuePair Result) {
  Entries.push_back({&Rule, Request, Request.Ops.vec(), Result, Result.First,
                     std::exchange(Dropped, {})});
}

void FoldLog::shared(const SelectionDAG &DAG, SDValue Existing) {
  SharedOpcodes.push_back(
      findOpcodeName(DAG.getOpcode(Existing), DAG.getTarget()).str());
}

void FoldLog::succeeded(const SelectionDAG &, Succession Change) {
  if (Change.How == Succession::Moved)
    Moves.push_back(Change);
  else
    Dropped.push_back(Change.Gone);
}

void FoldLog::format(Entry &Each, const SelectionDAG &DAG,
                     const TextOptions &Options) {
  Each.Request.Ops = Each.Operands;
  TreeWriter Before(DAG, Options, {Each.Result.First, Each.Result.Second});
  Each.Before = Before.writeRequest(Each.Request);
  Each.After = TreeWriter(DAG, Options, Each.Operands)
                   .writeResult(Each.Request, Each.Result);
  llvm::append_range(Each.Unused, Before.Expanded);
}

void FoldLog::copied(const SelectionDAG &DAG, SDValue Old) {
  if (std::exchange(Filling, &DAG) != &DAG)
    SourceOrigins = std::exchange(Origins, {});
  if (!SourceOrigins.empty())
    Old = Old.Id < SourceOrigins.size() ? SourceOrigins[Old.Id] : SDValue();
  Origins.resize(DAG.size(), Old);
  for (const Succession &Move : std::exchange(Moves, {}))
    Origins[Move.Heir.Id] = Origins[Move.Gone.Id];
  for (; NumFormatted != Entries.size(); ++NumFormatted) {
    Entry &Each = Entries[NumFormatted];
    format(Each, DAG, {});
    Each.Subject = Old;
    for (SDValue &V : Each.Unused)
      V = Origins[V.Id];
  }
}

void FoldLog::moveInto(View &Made, const SelectionDAG &DAG,
                       const TextOptions &Options, const NodeItems &ItemOfBuilt,
                       llvm::ArrayRef<uint32_t> Subjects) {
  for (auto [Number, Each] : llvm::enumerate(Entries)) {
    if (Each.Before.empty())
      format(Each, DAG, Options);
    Made.Folds.push_back(
        {Each.Rule->Name, Each.Rule->Location, Each.Rule->Text,
         std::move(Each.Before), std::move(Each.After),
         Subjects.empty() ? ItemOfBuilt[Each.Subject.Id] : Subjects[Number]});
    Fold &Added = Made.Folds.back();
    for (SDValue V : Each.Unused)
      if (uint32_t Gone = ItemOfBuilt[V.Id];
          Gone != None && Gone != Added.Subject &&
          !llvm::is_contained(Added.Removed, Gone))
        Added.Removed.push_back(Gone);
  }
  Made.SharedOpcodes = std::move(SharedOpcodes);
  *this = {};
}

} // namespace dagsel::view
