// Builds a document with nlohmann-json, and takes it through text, CBOR and
// patches.
#include <cstdint>
#include <cstdio>
#include <nlohmann/json.hpp>

using nlohmann::json;

static uint32_t State = 1;
static uint32_t draw(uint32_t Limit) {
  return ((State = State * 1664525 + 1013904223) >> 8) % Limit;
}

static json makeValue(int Depth) {
  switch (Depth > 3 ? 4 + draw(2) : draw(Depth == 0 ? 4 : 6)) {
  case 0:
    return int(draw(2000000)) - 1000000;
  case 1:
    return draw(1000000) / 64.0;
  case 2:
    return "line \"" + std::to_string(draw(100000)) + "\"\n\xC3\xA9";
  case 3:
    return draw(2) == 0;
  case 4: {
    json List = json::array();
    for (int Left = 3 + draw(5); Left--;)
      List.push_back(makeValue(Depth - 1));
    return List;
  }
  default: {
    json Record = json::object();
    for (int Left = 3 + draw(5); Left--;) {
      std::string Key = "field" + std::to_string(draw(50));
      Record[Key] = makeValue(Depth - 1);
    }
    return Record;
  }
  }
}

int main() {
  size_t Bytes = 0, Changes = 0, Errors = 0;
  json Last = json::object();
  for (int Round = 0; Round < 120; ++Round) {
    json Made = makeValue(6);
    std::string Text = Made.dump(Round % 3 - 1);
    json Read = json::from_cbor(json::to_cbor(json::parse(Text)));
    json Patch = json::diff(Last, Read);
    if (Last.patch(Patch) != Made)
      return 1;
    Bytes += Text.size();
    Changes += Patch.size();
    Last = std::move(Read);
    try {
      Last = json::parse(Text.substr(0, Text.size() / 2));
    } catch (const json::parse_error &Error) {
      Errors += Error.byte;
    }
  }
  printf("%zu bytes, %zu changes, errors at %zu\n", Bytes, Changes, Errors);
}
