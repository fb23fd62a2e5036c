// Values flow down the page, as they do in the text. A block is a cluster that
// starts with its parameters and ends with its terminator, the root of its
// graph. Only control flow is drawn between blocks: a value from another block
// is named in the port that uses it, because such edges would cross everything.

#include "dagsel/View/Writers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace dagsel::view {
namespace {

using llvm::StringRef;

constexpr size_t MaxPorts = 24, MaxPortLength = 32, MaxLineLength = 72;
constexpr const char *ChainColor = "#2563eb", *ControlColor = "#b45309",
                     *FaintColor = "#64748b", *GroupColor = "#15803d",
                     *GroupFill = "#dcfce7";
/// By Box::Role.
constexpr const char *Fills[] = {"#ffffff", "#fef9c3", "#dbeafe", "#bfdbfe",
                                 "#fed7aa"};

/// Text for a label in angle brackets, cut short if it is too long.
std::string escape(StringRef Text, size_t MaxLength = MaxLineLength) {
  std::string Valid = Text.take_front(MaxLength).str(), Escaped;
  if (!llvm::json::isUTF8(Valid))
    Valid = llvm::json::fixUTF8(Valid);
  for (char C : Valid) {
    if (C == '\\')
      Escaped += "\\\\"; // Graphviz expands \N and the like even here.
    else if (StringRef("<>&\"[]").contains(C))
      Escaped += "&#" + llvm::itostr(C) + ";";
    else
      Escaped += llvm::isASCII(C) && !llvm::isPrint(C) ? ' ' : C;
  }
  return Text.size() > MaxLength ? Escaped + "&#8230;" : Escaped;
}

std::string small(const std::string &Html, const char *Color = "#0f172a") {
  return "<font point-size=\"10\" color=\"" + std::string(Color) + "\">" +
         Html + "</font>";
}

std::string cell(const std::string &Port, const std::string &Html,
                 const std::string &Attributes = {}) {
  return "<td port=\"" + Port + "\"" + Attributes + ">" + Html + "</td>";
}

/// The cells of a row divide its width among themselves.
std::string row(const std::string &Cells) {
  if (Cells.empty())
    return {};
  return "<tr><td><table border=\"0\" cellborder=\"1\" cellspacing=\"0\" "
         "cellpadding=\"2\" color=\"#94a3b8\"><tr>" +
         Cells + "</tr></table></td></tr>";
}

std::string numbered(const char *Prefix, size_t Number) {
  return Prefix + llvm::utostr(Number);
}

class DotWriter {
public:
  DotWriter(llvm::raw_ostream &OS, const View &V)
      : OS(OS), V(V), BoxesOf(V.Blocks.size()), IsUsed(V.Boxes.size()),
        IsChained(V.Boxes.size()) {}

  void write(StringRef FunctionName);

private:
  bool isDrawn(uint32_t From, const Box &To) const {
    return From != None && V.Boxes[From].IsShown &&
           V.Boxes[From].Block == To.Block;
  }
  /// The node and the port that a result leaves from.
  std::string getSource(uint32_t From, uint32_t Result) const;
  std::string getExitCells(const Block &B) const;
  bool isInGroup(uint32_t Position, uint32_t Number) const {
    return Position < V.Boxes.size() && V.Boxes[Position].Group == Number;
  }
  std::string getPatternCell(uint32_t Position) const;
  void writeTable(const std::string &Node, const std::string &Id,
                  const std::string &Rows, bool IsRoot = false);
  void writeHeader(uint32_t Position);
  void writeBox(uint32_t Position);
  void openGroup(uint32_t Position);
  void writeEdgesTo(uint32_t Position, bool IsFirst);
  void writeCluster(uint32_t Position);
  void writeListing(uint32_t Position, llvm::ArrayRef<uint32_t> Lines);
  void writeExits(uint32_t Position);

  llvm::raw_ostream &OS;
  const View &V;
  std::vector<std::vector<uint32_t>> BoxesOf;
  /// By box: whether an edge leaves it, and whether a chain does.
  std::vector<bool> IsUsed, IsChained;
};

std::string DotWriter::getSource(uint32_t From, uint32_t Result) const {
  const Box &B = V.Boxes[From];
  return B.Is == Box::Param ? numbered("b", B.Block) + numbered(":p", From)
                            : numbered("n", From) + numbered(":r", Result);
}

std::string DotWriter::getExitCells(const Block &B) const {
  std::string Cells;
  for (auto [I, Each] :
       llvm::enumerate(llvm::ArrayRef(B.Exits).take_front(MaxPorts))) {
    std::string Text = escape(V.Blocks[Each.Block].Name, MaxPortLength);
    if (!Each.Label.empty())
      Text.insert(0, escape(Each.Label, MaxPortLength) + ": ");
    if (I + 1 == MaxPorts && B.Exits.size() > MaxPorts)
      Text = llvm::utostr(B.Exits.size() - I) + " more";
    Cells += cell(numbered("e", I), small(Text, ControlColor));
  }
  return Cells;
}

/// The label of a group goes in its root, where no edge can cross it.
std::string DotWriter::getPatternCell(uint32_t Position) const {
  uint32_t Number = V.Boxes[Position].Group;
  if (Number == None || isInGroup(Position + 1, Number))
    return {};
  const Group &G = V.Groups[Number];
  return cell("pattern",
              "<font color=\"white\"><b>" +
                  escape(G.Items.empty() ? "no code" : G.Name, 40) +
                  "</b></font><br/>" + small(escape(G.Location), GroupFill),
              " bgcolor=\"" + std::string(GroupColor) + '"');
}

void DotWriter::writeTable(const std::string &Node, const std::string &Id,
                           const std::string &Rows, bool IsRoot) {
  OS << "    " << Node << " [id=\"" << Id << "\", label=<<table border=\""
     << (IsRoot ? 2 : 0) << "\" color=\"" << ControlColor
     << "\" bgcolor=\"white\" cellborder=\"0\" cellspacing=\"0\" "
        "cellpadding=\"0\">"
     << Rows << "</table>>];\n";
}

void DotWriter::writeHeader(uint32_t Position) {
  std::string Cells = cell("name",
                           "<font color=\"white\"><b>" +
                               escape(V.Blocks[Position].Name) + "</b></font>",
                           " bgcolor=\"#475569\"");
  for (uint32_t Number : BoxesOf[Position]) {
    const Box &B = V.Boxes[Number];
    if (B.Is != Box::Param)
      continue;
    Cells += cell(numbered("p", Number),
                  small(escape(B.Name, MaxPortLength) + ": " + B.Types[0]),
                  " bgcolor=\"white\"");
  }
  writeTable(numbered("b", Position), numbered("header", Position), row(Cells));
}

void DotWriter::writeBox(uint32_t Position) {
  const Box &B = V.Boxes[Position];
  std::string Inputs, Outputs;
  if (!B.Chains.empty())
    Inputs = cell("in", small("ch", ChainColor));
  for (auto [I, Op] :
       llvm::enumerate(llvm::ArrayRef(B.Operands).take_front(MaxPorts))) {
    std::string Text = escape(Op.Text, MaxPortLength);
    if (I + 1 == MaxPorts && B.Operands.size() > MaxPorts)
      Text = llvm::utostr(B.Operands.size() - I) + " more";
    bool IsRemote = Op.Box != None && !isDrawn(Op.Box, B);
    Inputs += cell(numbered("o", I), small(Text),
                   IsRemote ? " bgcolor=\"#e9d5ff\"" : "");
  }
  if (IsChained[Position])
    Outputs = cell("out", small("ch", ChainColor));
  for (auto [I, Type] : llvm::enumerate(B.Types))
    Outputs += cell(numbered("r", I), small(Type));
  if (B.Is == Box::Terminator)
    Outputs += getExitCells(V.Blocks[B.Block]);

  StringRef Opcode = StringRef(B.Operation).split('<').first;
  std::string Title = small(escape(B.Name, MaxPortLength) + " ", FaintColor) +
                      "<b>" + escape(Opcode) + "</b>";
  if (B.Is == Box::Terminator)
    Title += small(" root", ControlColor);
  if (Opcode.size() != B.Operation.size())
    Title +=
        "<br/>" +
        small(escape(
            StringRef(B.Operation).drop_front(Opcode.size() + 1).drop_back()));
  std::string Fill = " bgcolor=\"" + std::string(Fills[B.Is]) + '"';
  writeTable(numbered("n", Position), numbered("box", Position),
             row(Inputs) + row(cell("op", Title, Fill)) +
                 row(getPatternCell(Position)) + row(Outputs),
             B.Is == Box::Terminator);
}

void DotWriter::openGroup(uint32_t Position) {
  OS << "    subgraph cluster_g" << Position << " { id=\"group" << Position
     << "\"; color=\"" << GroupColor << "\"; fillcolor=\"" << GroupFill
     << "\"; margin=7;\n";
}

void DotWriter::writeEdgesTo(uint32_t Position, bool IsFirst) {
  const Box &B = V.Boxes[Position];
  bool IsBelowHeader = false;
  for (auto [I, Op] : llvm::enumerate(B.Operands))
    if (isDrawn(Op.Box, B)) {
      OS << "    " << getSource(Op.Box, Op.Result) << ":s -> n" << Position
         << ":o" << std::min(I, MaxPorts - 1) << ":n;\n";
      IsBelowHeader = true;
    }
  for (uint32_t Chain : B.Chains)
    if (isDrawn(Chain, B)) {
      OS << "    n" << Chain << ":out:s -> n" << Position
         << ":in:n [style=dashed, color=\"" << ChainColor << "\"];\n";
      IsBelowHeader = true;
    }
  // The first holds the header close. The others may sink to their users.
  if (!IsBelowHeader)
    OS << "    b" << B.Block << " -> n" << Position
       << " [style=invis, weight=" << (IsFirst ? 3 : 0) << "];\n";
}

void DotWriter::writeCluster(uint32_t Position) {
  OS << "  subgraph cluster_b" << Position << " { id=\"block" << Position
     << "\"; label=\"\"; style=\"rounded,filled\"; color=\"#cbd5e1\"; "
        "fillcolor=\"#f1f5f9\";\n";
  writeHeader(Position);
  uint32_t Open = None;
  llvm::ArrayRef<uint32_t> Nodes = BoxesOf[Position];
  Nodes = Nodes.drop_while(
      [&](uint32_t Number) { return V.Boxes[Number].Is == Box::Param; });
  for (uint32_t Number : Nodes) {
    uint32_t Wanted = V.Boxes[Number].Group;
    // A pattern of one node needs no frame.
    if (Wanted != Open && !isInGroup(Number + 1, Wanted))
      Wanted = None;
    if (Wanted != Open) {
      OS << (Open != None ? "    }\n" : "");
      if (Wanted != None)
        openGroup(Wanted);
      Open = Wanted;
    }
    writeBox(Number);
  }
  OS << (Open != None ? "    }\n" : "");
  for (uint32_t Number : Nodes) {
    writeEdgesTo(Number, Number == Nodes.front());
    // What only other blocks use must still stay above the terminator.
    if (!IsUsed[Number] && Number != Nodes.back() &&
        V.Boxes[Nodes.back()].Is == Box::Terminator)
      OS << "    n" << Number << " -> n" << Nodes.back() << " [style=invis];\n";
  }
  OS << "  }\n";
}

void DotWriter::writeListing(uint32_t Position,
                             llvm::ArrayRef<uint32_t> Lines) {
  std::string Text;
  for (uint32_t Number : Lines)
    Text += escape(StringRef(V.Lines[Number].Text).trim()) +
            " <br align=\"left\"/>";
  const Block &B = V.Blocks[Position];
  writeTable(
      numbered("b", Position), numbered("header", Position),
      row(cell("name",
               "<font color=\"white\"><b>" + escape(B.Name) + "</b></font>",
               " bgcolor=\"#475569\"")) +
          row(Text.empty() ? "" : cell("code", small(Text))) +
          row(getExitCells(B)));
}

void DotWriter::writeExits(uint32_t Position) {
  const std::vector<uint32_t> &Boxes = BoxesOf[Position];
  std::string From = Boxes.empty() || V.Boxes[Boxes.back()].Is == Box::Param
                         ? numbered("b", Position)
                         : numbered("n", Boxes.back());
  bool HasPorts =
      V.Boxes.empty() ||
      (!Boxes.empty() && V.Boxes[Boxes.back()].Is == Box::Terminator);
  for (auto [I, Each] : llvm::enumerate(V.Blocks[Position].Exits)) {
    if (!V.Blocks[Each.Block].IsShown)
      continue;
    std::string Tail =
        HasPorts ? From + numbered(":e", std::min(I, MaxPorts - 1)) : From;
    std::string Head = numbered("b", Each.Block) + ":name";
    // A back edge is written backwards, so that it leaves the ranks alone.
    if (Each.Block > Position)
      OS << "  " << Tail << ":s -> " << Head << ":n [";
    else
      OS << "  " << (I == 0 ? Head + ":w" : numbered("b", Each.Block) + ":e")
         << " -> " << Tail << (I == 0 ? ":w" : ":e") << " [dir=back, ";
    OS << "color=\"" << ControlColor << "\", penwidth=2"
       << (HasPorts ? "" : ", style=dotted") << "];\n";
  }
}

void DotWriter::write(StringRef FunctionName) {
  for (auto [Position, B] : llvm::enumerate(V.Boxes)) {
    if (!B.IsShown)
      continue;
    BoxesOf[B.Block].push_back(Position);
    for (const Port &Op : B.Operands)
      if (isDrawn(Op.Box, B))
        IsUsed[Op.Box] = true;
    for (uint32_t Chain : B.Chains)
      IsUsed[Chain] = IsChained[Chain] = true;
  }

  OS << "digraph dag {\n"
        "  graph [fontname=\"Courier\", fontsize=12, labelloc=t, labeljust=l, "
        "newrank=true, nodesep=0.2, ranksep=0.28, nslimit=40];\n"
        "  node [shape=plain, fontname=\"Courier\", fontsize=12];\n"
        "  edge [arrowsize=0.55, color=\"#334155\"];\n";
  OS << "  label=<<b>" << escape(FunctionName) << "</b>: " << KindNames[V.Stage]
     << (V.IsPartial ? ", in part" : "") << ">;\n";

  std::vector<std::vector<uint32_t>> LinesOf(V.Blocks.size());
  for (const Item &Each : V.Items)
    if (Each.IsShown && Each.Is == Item::Operation)
      LinesOf[Each.Block].push_back(Each.Line);
  for (auto [Position, B] : llvm::enumerate(V.Blocks)) {
    if (!B.IsShown)
      continue;
    if (V.Boxes.empty())
      writeListing(Position, LinesOf[Position]);
    else
      writeCluster(Position);
  }
  for (auto [Position, B] : llvm::enumerate(V.Blocks))
    if (B.IsShown)
      writeExits(Position);
  OS << "}\n";
}

} // namespace

void writeDot(llvm::raw_ostream &OS, StringRef FunctionName, const View &V) {
  DotWriter(OS, V).write(FunctionName);
}

} // namespace dagsel::view
