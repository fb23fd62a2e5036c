// Text and JSON.

#include "dagsel/View/Writers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

namespace dagsel::view {

using llvm::StringRef;
namespace json = llvm::json;

void writeText(llvm::raw_ostream &OS, const View &V) {
  std::vector<bool> Shown = V.getShownLines();
  for (auto [Number, Each] : llvm::enumerate(V.Lines))
    if (Shown[Number])
      OS << Each.Text << '\n';
}

json::Value toJsonText(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

namespace {

/// Ids are positions in the whole view, so filtering leaves gaps among them.
class StageWriter {
public:
  StageWriter(json::OStream &Json, const View &V) : Json(Json), V(V) {}
  void writeMembers();

private:
  void writeIds(StringRef Key, llvm::ArrayRef<uint32_t> Ids) {
    Json.attribute(Key, json::Array(Ids));
  }
  void writeIfAny(StringRef Key, StringRef Text) {
    if (!Text.empty())
      Json.attribute(Key, toJsonText(Text));
  }
  template <typename T>
  void writeShown(StringRef Key, const std::vector<T> &List,
                  void (StageWriter::*Write)(const T &)) {
    Json.attributeArray(Key, [&] {
      for (size_t Id = 0; Id != List.size(); ++Id)
        if (isShown(List[Id]))
          Json.object([&] {
            Json.attribute("id", Id);
            (this->*Write)(List[Id]);
          });
    });
  }
  bool isShown(const auto &Each) const { return Each.IsShown; }
  bool isShown(const Line &Each) const {
    return ShownLines[&Each - V.Lines.data()];
  }
  bool isShown(const Group &) const { return true; }
  bool isShown(const Fold &) const { return true; }
  void writeLine(const Line &Each) {
    Json.attribute("text", toJsonText(Each.Text));
  }
  void writeBlock(const Block &Each);
  void writeItem(const Item &Each);
  void writeBox(const Box &Each);
  void writeGroup(const Group &Each);
  void writeFold(const Fold &Each);

  json::OStream &Json;
  const View &V;
  std::vector<bool> ShownLines = V.getShownLines();
};

void StageWriter::writeBlock(const Block &Each) {
  Json.attribute("name", toJsonText(Each.Name));
  Json.attribute("line", Each.HeaderLine);
  Json.attributeArray("successors", [&] {
    for (const Exit &To : Each.Exits)
      Json.value(To.Block);
  });
  Json.attributeArray("conditions", [&] {
    for (const Exit &To : Each.Exits)
      Json.value(To.Label);
  });
}

void StageWriter::writeItem(const Item &Each) {
  Json.attribute("name", toJsonText(Each.Name));
  Json.attribute("text", toJsonText(V.getText(Each)));
  Json.attribute("block", Each.Block);
  Json.attribute("line", Each.Line);
  writeIds("origins", Each.Origins);
  writeIfAny("cause", Each.Cause ? Each.Cause : "");
  writeIfAny("why", Each.Why);
  writeIfAny("fate", Each.Fate);
}

void StageWriter::writeBox(const Box &Each) {
  Json.attribute("name", toJsonText(Each.Name));
  Json.attribute("operation", toJsonText(Each.Operation));
  Json.attribute("types", json::Array(Each.Types));
  static constexpr std::array Roles{"parameter", "pure", "load", "effect",
                                    "terminator"};
  Json.attribute("role", Roles[Each.Is]);
  Json.attribute("block", Each.Block);
  Json.attribute("item", Each.Item);
  if (Each.Group != None)
    Json.attribute("group", Each.Group);
  Json.attributeArray("operands", [&] {
    for (const Port &Op : Each.Operands) {
      json::Object Operand{{"text", toJsonText(Op.Text)}};
      if (Op.Box != None) {
        Operand["node"] = Op.Box;
        Operand["result"] = Op.Result;
      }
      Json.value(std::move(Operand));
    }
  });
  writeIds("chains", Each.Chains);
}

void StageWriter::writeGroup(const Group &Each) {
  Json.attribute("name", toJsonText(Each.Name));
  Json.attribute("pattern", toJsonText(Each.Pattern));
  Json.attribute("location", toJsonText(Each.Location));
  Json.attribute("root", Each.Root);
  Json.attribute("subject", toJsonText(Each.Subject));
  writeIds("items", Each.Items);
  Json.attributeArray("attempts", [&] {
    for (const std::string &Attempt : Each.Attempts)
      Json.value(toJsonText(Attempt));
  });
}

void StageWriter::writeFold(const Fold &Each) {
  Json.attribute("name", Each.Name);
  Json.attribute("location", toJsonText(Each.Location));
  Json.attribute("rule", Each.Rule);
  Json.attribute("before", toJsonText(Each.Before));
  Json.attribute("after", toJsonText(Each.After));
  if (Each.Subject != None)
    Json.attribute("subject", Each.Subject);
  writeIds("removed", Each.Removed);
}

void StageWriter::writeMembers() {
  Json.attribute("stage", KindNames[V.Stage]);
  if (V.Stage != IR)
    Json.attribute("source", KindNames[getSource(V.Stage)]);
  writeShown("lines", V.Lines, &StageWriter::writeLine);
  writeShown("blocks", V.Blocks, &StageWriter::writeBlock);
  writeShown("items", V.Items, &StageWriter::writeItem);
  writeShown("nodes", V.Boxes, &StageWriter::writeBox);
  writeShown("groups", V.Groups, &StageWriter::writeGroup);
  writeShown("folds", V.Folds, &StageWriter::writeFold);
}

} // namespace

void writeJson(json::OStream &Json, const Function &F,
               llvm::ArrayRef<Kind> Stages) {
  Json.object([&] {
    Json.attribute("name", toJsonText(F.Name));
    Json.attributeArray("stages", [&] {
      for (Kind K : Stages)
        Json.object([&] { StageWriter(Json, *F.Stages[K]).writeMembers(); });
    });
  });
}

} // namespace dagsel::view
