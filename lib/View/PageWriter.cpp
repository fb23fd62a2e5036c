// The page is the JSON of each function, with a script that shows it. Each is
// packed by itself, so that a browser unpacks only the one that it shows.

#include "dagsel/View/Compare.h"
#include "dagsel/View/Writers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/Compression.h"

namespace dagsel::view {

namespace json = llvm::json;

constexpr llvm::StringRef PageTemplate =
#include "Page.inc"
    ;
constexpr llvm::StringRef DataMark = "{{data}}";

/// In base 64, no name can close the element.
static void writePacked(llvm::raw_ostream &OS, llvm::StringRef Class,
                        llvm::function_ref<void(json::OStream &)> Write) {
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  json::OStream Json(Stream);
  Write(Json);
  namespace zlib = llvm::compression::zlib;
  llvm::SmallVector<uint8_t, 0> Packed;
  if (zlib::isAvailable())
    zlib::compress(llvm::arrayRefFromStringRef(Text), Packed,
                   zlib::BestSpeedCompression);
  OS << "<script type=\"text/plain\" class=\"" << Class
     << (Packed.empty() ? "\">" : " deflated\">")
     << (Packed.empty() ? llvm::encodeBase64(Text) : llvm::encodeBase64(Packed))
     << "</script>\n";
}

static std::vector<Kind> listRecorded(const Function &F) {
  std::vector<Kind> Recorded;
  for (const std::optional<View> &V : F.Stages)
    if (V)
      Recorded.push_back(V->Stage);
  return Recorded;
}

/// Returns how many rows differ. Each is [left, right, same], with -1 for none.
static size_t writeRows(json::OStream &Json, const View &Left,
                        const View &Right) {
  std::vector<Row> Rows = alignLines(Left, Right);
  Json.attributeArray(KindNames[Left.Stage], [&] {
    for (const Row &Each : Rows)
      Json.value(json::Array{static_cast<int32_t>(Each.Left),
                             static_cast<int32_t>(Each.Right), Each.IsSame});
  });
  return std::ranges::count(Rows, false, &Row::IsSame);
}

PageWriter::PageWriter(llvm::raw_ostream &OS, std::vector<std::string> Runs,
                       std::vector<Kind> Open)
    : OS(OS), Runs(std::move(Runs)), Open(std::move(Open)) {
  OS << PageTemplate.split(DataMark).first;
}

void PageWriter::add(const Function &F, const Function *Other) {
  std::vector<Kind> Recorded = listRecorded(F);
  const View &First = *F.Stages[Recorded.front()];
  json::Object Entry{{"name", toJsonText(F.Name)},
                     {"blocks", First.Blocks.size()},
                     {"first", First.getSize()},
                     {"last", F.Stages[Recorded.back()]->getSize()}};
  writePacked(OS, "function", [&](json::OStream &Json) {
    Json.object([&] {
      Json.attributeArray("runs", [&] {
        writeJson(Json, F, Recorded);
        if (Other)
          writeJson(Json, *Other, listRecorded(*Other));
      });
      Json.attributeObject("rows", [&] {
        for (Kind K : Recorded)
          if (Other && Other->Stages[K])
            Entry["differences"] =
                writeRows(Json, *F.Stages[K], *Other->Stages[K]);
      });
    });
  });
  Index.push_back(std::move(Entry));
}

void PageWriter::addRefusal(llvm::StringRef Message) {
  Refusals.push_back(toJsonText(Message));
}

void PageWriter::finish() {
  json::Array Titles, Stages;
  for (const std::string &Title : Runs)
    Titles.push_back(toJsonText(Title));
  for (Kind K : Open)
    Stages.push_back(KindNames[K]);
  writePacked(OS, "index", [&](json::OStream &Json) {
    Json.value(json::Object{{"functions", std::move(Index)},
                            {"refusals", std::move(Refusals)},
                            {"runs", std::move(Titles)},
                            {"open", std::move(Stages)}});
  });
  OS << PageTemplate.split(DataMark).second;
}

} // namespace dagsel::view
