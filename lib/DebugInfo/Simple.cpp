#include "dagsel/DebugInfo/Simple.h"

namespace dagsel::debug {

using namespace llvm::dwarf;

std::shared_ptr<Description> makeSimpleDescription(llvm::StringRef Path) {
  auto Made = std::make_shared<Description>();
  EntryId Root = Made->addUnit(Made->addFile({{}, Path}));
  Made->setString(Root, DW_AT_producer, "dagsel");
  Made->setNumber(Root, DW_AT_language, DW_LANG_C99);
  return Made;
}

EntryId addSimpleFunction(Description &Into, llvm::StringRef Name, FileId In,
                          unsigned Line) {
  EntryId Own = Into.add(DW_TAG_subprogram, Into.Units.front().Root);
  Into.setString(Own, DW_AT_name, Name);
  Into.setPlace(Own, In, Line);
  Into.setFlag(Own, DW_AT_prototyped);
  return Own;
}

std::shared_ptr<Function> beginSimpleFunction(EntryId Own, FileId In,
                                              unsigned Line) {
  auto Made = std::make_shared<Function>();
  Made->Scopes = {{Own}};
  Made->Locations[Function::Opening] = {In, Line};
  return Made;
}

} // namespace dagsel::debug
