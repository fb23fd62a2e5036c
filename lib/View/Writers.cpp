// Text, JSON, and the page, which is the JSON with a script that shows it.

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

namespace {

json::Value text(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

/// Ids are positions in the whole view, so filtering leaves gaps among them.
class StageWriter {
public:
  StageWriter(json::OStream &Json, const View &V) : Json(Json), V(V) {}
  void writeMembers();

private:
  void writeIds(StringRef Key, llvm::ArrayRef<uint32_t> Ids) {
    Json.attribute(Key, json::Array(Ids));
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
  void writeLine(const Line &Each) { Json.attribute("text", text(Each.Text)); }
  void writeBlock(const Block &Each);
  void writeItem(const Item &Each);
  void writeBox(const Box &Each);
  void writeGroup(const Group &Each);

  json::OStream &Json;
  const View &V;
  std::vector<bool> ShownLines = V.getShownLines();
};

void StageWriter::writeBlock(const Block &Each) {
  Json.attribute("name", text(Each.Name));
  Json.attribute("line", Each.HeaderLine);
  Json.attributeArray("successors", [&] {
    for (const Exit &To : Each.Exits)
      Json.value(To.Block);
  });
}

void StageWriter::writeItem(const Item &Each) {
  Json.attribute("name", text(Each.Name));
  Json.attribute("text", text(V.getText(Each)));
  Json.attribute("block", Each.Block);
  Json.attribute("line", Each.Line);
  writeIds("origins", Each.Origins);
}

void StageWriter::writeBox(const Box &Each) {
  Json.attribute("name", text(Each.Name));
  Json.attribute("operation", text(Each.Operation));
  Json.attribute("types", json::Array(Each.Types));
  Json.attribute("item", Each.Item);
  if (Each.Group != None)
    Json.attribute("group", Each.Group);
  Json.attributeArray("operands", [&] {
    for (const Port &Op : Each.Operands) {
      json::Object Operand{{"text", text(Op.Text)}};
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
  Json.attribute("name", text(Each.Name));
  Json.attribute("pattern", text(Each.Pattern));
  Json.attribute("location", text(Each.Location));
  writeIds("items", Each.Items);
  Json.attributeArray("attempts", [&] {
    for (const std::string &Attempt : Each.Attempts)
      Json.value(text(Attempt));
  });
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
}

void writeFunction(json::OStream &Json, const Function &F,
                   llvm::ArrayRef<Kind> Stages,
                   llvm::function_ref<void(const View &)> WriteMore) {
  Json.object([&] {
    Json.attribute("name", text(F.Name));
    Json.attributeArray("stages", [&] {
      for (Kind K : Stages)
        Json.object([&] {
          StageWriter(Json, *F.Stages[K]).writeMembers();
          WriteMore(*F.Stages[K]);
        });
    });
  });
}

} // namespace

void writeJson(json::OStream &Json, const Function &F,
               llvm::ArrayRef<Kind> Stages) {
  writeFunction(Json, F, Stages, [](const View &) {});
}

void writePage(llvm::raw_ostream &OS, const Function &F,
               llvm::ArrayRef<Kind> Stages) {
  // The stages in between are needed to follow a value, even if hidden.
  std::vector<Kind> Recorded;
  for (const std::optional<View> &V : F.Stages)
    if (V)
      Recorded.push_back(V->Stage);

  std::string Data;
  llvm::raw_string_ostream DataStream(Data);
  json::OStream Json(DataStream);
  writeFunction(Json, F, Recorded, [&](const View &V) {
    bool IsOpen = llvm::is_contained(Stages, V.Stage);
    Json.attribute("open", IsOpen);
    if (!IsOpen || V.Boxes.empty())
      return;
    llvm::Expected<std::string> Picture =
        drawPicture(F.Name, V, "svg", /*ForPage=*/true);
    if (Picture)
      Json.attribute("svg", text(*Picture));
    else
      Json.attribute("note", text(toString(Picture.takeError())));
  });

  constexpr StringRef Template =
#include "Page.inc"
      ;
  auto [Before, After] = Template.split("{{data}}");
  OS << Before;
  // No name may close the script element, or open a comment in it.
  for (char C : Data)
    C == '<' ? OS << "\\u003c" : OS << C;
  OS << After;
}

} // namespace dagsel::view
