#include "dagsel/View/FoldLog.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel::view {
namespace {

/// Writes a fold as two trees, down to the nodes that they have in common.
class ChangeWriter {
public:
  ChangeWriter(const SelectionDAG &DAG, const TextOptions &Options)
      : DAG(DAG), Writer(OS, DAG, Options) {}

  std::string format(const NodeDesc &Request, llvm::ArrayRef<SDValue> Operands,
                     ValuePair Result) {
    OS << '(' << findOpcodeName(Request.Opc, DAG.getTarget()) << ':'
       << Request.VT.getName();
    if (Request.Opc == ISD::SETCC)
      OS << '<' << ISD::getCondCodeName(ISD::CondCode(Request.Payload)) << '>';
    writeOperands(Operands, 1);
    OS << " -> ";
    if (!Result.First || DAG.getType(Result.First) == MVT::Other)
      OS << "no value";
    else
      writeTree(Result.First, 2);
    if (Request.SecondVT && Result.Second) {
      OS << ", ";
      writeTree(Result.Second, 2);
    }
    return std::exchange(Text, {});
  }

private:
  void writeOperands(llvm::ArrayRef<SDValue> Operands, unsigned Levels) {
    llvm::ListSeparator Comma(",");
    for (SDValue Op : Operands) {
      OS << Comma << ' ';
      writeTree(Op, Levels);
    }
    OS << ')';
  }
  void writeTree(SDValue V, unsigned Levels) {
    const Node &N = DAG[V];
    if (Levels == 0 || N.Block == BlockId::None || N.HasChain ||
        N.Opc == ISD::RESULT || N.Opc == ISD::BlockParam)
      return Writer.writeBriefOperand(V);
    OS << '(';
    Writer.writeOperation(V);
    writeOperands(DAG.operands(N), Levels - 1);
  }

  const SelectionDAG &DAG;
  std::string Text;
  llvm::raw_string_ostream OS{Text};
  TextWriter Writer;
};

} // namespace

void FoldLog::folded(const SelectionDAG &, const FoldRule &Rule,
                     const NodeDesc &Request, ValuePair Result) {
  std::string Name = Rule.Name;
  if (*Rule.Location)
    Name += std::string(" (") + Rule.Location + ')';
  Entries.push_back({std::move(Name), Request, Request.Ops.vec(), Result});
}

void FoldLog::shared(const SelectionDAG &DAG, SDValue Existing) {
  SharedOpcodes.push_back(
      findOpcodeName(DAG.getOpcode(Existing), DAG.getTarget()).str());
}

void FoldLog::copied(const SelectionDAG &DAG, SDValue Old) {
  if (std::exchange(Filling, &DAG) != &DAG)
    SourceOrigins = std::exchange(Origins, {});
  if (!SourceOrigins.empty())
    Old = Old.Id < SourceOrigins.size() ? SourceOrigins[Old.Id] : SDValue();
  Origins.resize(DAG.size(), Old);
  for (; NumFormatted != Entries.size(); ++NumFormatted) {
    Entry &Each = Entries[NumFormatted];
    Each.Change =
        ChangeWriter(DAG, {}).format(Each.Request, Each.Operands, Each.Result);
    Each.Origin = Old;
  }
}

void FoldLog::moveInto(View &Made, const SelectionDAG &DAG,
                       const TextOptions &Options,
                       const NodeItems &BuiltItems) {
  ChangeWriter Writer(DAG, Options);
  for (Entry &Each : Entries) {
    if (Each.Change.empty())
      Each.Change = Writer.format(Each.Request, Each.Operands, Each.Result);
    SDValue Subject = Made.Stage == Built ? Each.Result.First : Each.Origin;
    Made.Folds.push_back(
        {std::move(Each.Rule), std::move(Each.Change), BuiltItems[Subject.Id]});
  }
  Made.SharedOpcodes = std::move(SharedOpcodes);
  *this = {};
}

} // namespace dagsel::view
