// Reads the places in the source that a function and its nodes have.

#include "DAGText/FunctionParser.h"
#include "dagsel/DebugInfo/Simple.h"

namespace dagsel {

debug::FileId FunctionParser::readSourceFile() {
  Module &M = DAG->getModule();
  llvm::StringRef Path = save(Tokens.readString());
  if (!M.Debug)
    M.Debug = debug::makeSimpleDescription(Path);
  return M.Debug->addFile({{}, Path});
}

void FunctionParser::readOpening() {
  debug::FileId In = readSourceFile();
  Tokens.expect("line");
  unsigned Line = Tokens.readUnsigned(UINT32_MAX);
  const Module &M = DAG->getModule();
  // A function may be read many times.
  debug::EntryId &Own = Described[index(DAG->Info.Symbol)];
  if (Own == 0)
    Own =
        debug::addSimpleFunction(*M.Debug, M[DAG->Info.Symbol].Name, In, Line);
  DAG->Info.Debug = Source = debug::beginSimpleFunction(Own, In, Line);
  DAG->getNotes().clear();
}

void FunctionParser::readLocation(const Token &Start) {
  if (!DAG->Info.Debug)
    return Tokens.fail(Start, "this needs a function that has a source");
  CurrentLocation = 0;
  if (Tokens.accept("none"))
    return;
  debug::Location At{Source->Locations[debug::Function::Opening].File};
  At.Line = Tokens.readUnsigned(UINT32_MAX);
  if (Tokens.accept("column"))
    At.Column = Tokens.readUnsigned(UINT32_MAX);
  if (Tokens.accept("discriminator"))
    At.Discriminator = Tokens.readUnsigned(UINT32_MAX);
  if (Tokens.accept("source"))
    At.File = readSourceFile();
  CurrentLocation = Source->Locations.size();
  Source->Locations.push_back(At);
}

} // namespace dagsel
