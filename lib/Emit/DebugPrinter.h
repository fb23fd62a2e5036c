// Puts a module's debug info in assembly. The assembler makes the table of
// lines.
#pragma once

#include "dagsel/DebugInfo/Writer.h"
#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/Object/ObjectFile.h"

#include "llvm/ADT/BitVector.h"

namespace dagsel {

class DebugPrinter {
public:
  DebugPrinter(const Module &M, const ObjectFormat &Format, AsmNames &Names,
               llvm::raw_ostream &Out);

  /// Each of these is called at the place that it names. The function may be
  /// without debug info.
  void beginFunction(const MachineFunction &MF);
  void beforeInstruction();
  void afterInstruction();
  void endFunction();
  llvm::Error finish(llvm::function_ref<void(const Section &)> SwitchTo);

private:
  void printFile(uint32_t Number, debug::FileId Id);
  void printNewFiles();
  void printRow(const debug::Code::Row &Row);
  void printLabel();
  void printPoint(uint32_t Function, debug::Point At);
  void printField(unsigned Home, const debug::Field &Next);
  void printContents(unsigned Home, const debug::Section &Contents,
                     llvm::ArrayRef<uint32_t> Labels);

  debug::Description &Declared;
  const ObjectFormat &Format;
  AsmNames &Names;
  llvm::raw_ostream &Out;
  debug::FileTable Files;
  size_t NumPrintedFiles = 0;
  std::vector<debug::WrittenFunction> Functions;

  // Of the function at hand.
  llvm::ArrayRef<debug::Code::Row> Rows;
  /// By point. Empty without debug info.
  llvm::BitVector NeedsLabel;
  debug::Point Next = 0;
  bool IsStatement = true;
};

} // namespace dagsel
