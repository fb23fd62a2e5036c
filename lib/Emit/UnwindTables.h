// The contents of .eh_frame, in DWARF's call frame format, and those of
// .gcc_except_table, which the personalities of C, C++ and Rust read.
#pragma once

#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/Object/ObjectFile.h"
#include "dagsel/Support/ExceptionTable.h"

namespace dagsel {

class FunctionEncoder;

/// Whether DWARF's frame tables go to .debug_frame, for a debugger alone.
bool usesDebugFrames(const Module &M, const ObjectFormat &Format);

/// Puts a symbol at an offset in the function. It is null unless the linker may
/// shorten that, and so must work out the distances in it.
using AnchorMaker = llvm::function_ref<ObjectSymbolId(uint32_t)>;

/// Appends one function's record, and what it has in common with others, to
/// .eh_frame. All pointers in it are four bytes, relative to their own place.
class FrameTableWriter {
public:
  explicit FrameTableWriter(const ObjectFormat &Format) : Format(Format) {}

  /// If it is set, the section is .debug_frame, and starts at this symbol.
  ObjectSymbolId DebugStart = 0;

  /// `Personality` is a cell that holds its address, and `Handlers` the start
  /// of the function's exception table. Without a table, both are zero.
  void add(Section &Frames, const MachineFunction &MF,
           const FunctionEncoder &Code, ObjectSymbolId Start,
           ObjectSymbolId Personality, ObjectSymbolId Handlers,
           AnchorMaker Anchors);

private:
  uint32_t getCommonRecord(Section &Frames, const MachineFunction &MF,
                           ObjectSymbolId Personality);

  const ObjectFormat &Format;
  struct CommonRecord {
    ObjectSymbolId Personality;
    bool SignsWithKeyB;
    uint32_t Offset;
  };
  llvm::SmallVector<CommonRecord, 2> CommonRecords;
};

/// Appends a function's exception table. For each of its types, `Types` has a
/// cell that holds the address, or with an unwind index the type itself; or
/// zero.
void writeExceptionTable(Section &Out, const MachineFunction &MF,
                         const FunctionEncoder &Code,
                         const ObjectFormat &Format,
                         llvm::ArrayRef<ObjectSymbolId> Types,
                         AnchorMaker Anchors = nullptr);

/// The same tables for an assembler. The labels are the function's own.
class UnwindPrinter {
public:
  UnwindPrinter(const MachineFunction &MF, const ObjectFormat &Format,
                unsigned FunctionNumber, AsmNames &Names,
                llvm::raw_ostream &Out);

  /// Each of these three is called at the place that it names.
  void beginFunction();
  void beforeInstruction();
  void endFunction();
  /// With an unwind index, endFunction does so.
  void printExceptionTable();

  /// The label of the cell that holds the address of a symbol.
  static std::string getCellLabel(SymbolId Id);

private:
  void print(const UnwindMark &Mark);
  void printIndexEntry();
  void printType(SymbolId Type);
  std::string getLabel(llvm::StringRef Kind, unsigned Number = 0) const;

  const MachineFunction &MF;
  const UnwindIndexFormat *Index;
  unsigned FunctionNumber;
  AsmNames &Names;
  llvm::raw_ostream &Out;
  llvm::ArrayRef<UnwindMark> Pending;
  uint32_t Position = 0, NumRanges = 0;
};

} // namespace dagsel
