// Reads the locations and the debug records of a function, while its graph is
// built. It makes no node, so the code does not depend on them.
#pragma once

#include "LLVMImport/Globals.h"
#include "LLVMImport/ValueMap.h"
#include "dagsel/DebugInfo/Function.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

#include "llvm/IR/DebugProgramInstruction.h"

namespace dagsel {

class RecordReader {
public:
  RecordReader(Globals &Symbols, ValueMap &Mapped)
      : Symbols(Symbols), Mapped(Mapped) {}

  /// Returns whether `F` has debug info. If not, the other two are not called.
  bool beginFunction(const llvm::Function &F, size_t NumInstructions,
                     SelectionDAG &Graph);
  /// `Slot` has the value of `Arg` for as long as the function runs.
  void noteHome(const llvm::Value &Arg, SDValue Slot) { Homes[&Arg] = Slot; }
  /// Just before the nodes of `I` are made.
  void read(const llvm::Instruction &I);
  /// The nodes that have been made since then get its location.
  void finishInstruction() {
    while (Notes->Locations.size() < DAG->size())
      Notes->Locations.push_back(Current);
  }

private:
  using Record = llvm::DbgVariableRecord;

  // RecordReader.cpp
  uint32_t getScope(const llvm::DILocalScope *Scope,
                    const llvm::DILocation *InlinedAt);
  uint32_t addLocation(const llvm::DILocation &At, uint32_t Scope);
  uint32_t getVariable(const Record &Next);
  /// It has no value as yet.
  debug::Binding &addBinding(const Record &Next);
  void readRecord(const Record &Next);
  void bindToMemory(const Record &Next);
  void noteWrite(const llvm::Instruction &I);
  void returnToMemory(const llvm::Value &Pointer, uint64_t FirstByte,
                      uint64_t EndByte);
  void noteStore(const llvm::Instruction &Store, llvm::DIAssignID &Id);

  // Expressions.cpp
  class Evaluator;
  void translate(const Record &Next, bool OfAddress, debug::Binding &Into);

  Globals &Symbols;
  ValueMap &Mapped;
  const llvm::Function *Function = nullptr;
  SelectionDAG *DAG = nullptr;
  debug::Notes *Notes = nullptr;
  std::shared_ptr<debug::Function> Source;

  /// By what they are called, and the call that they are inlined at.
  llvm::DenseMap<std::pair<const llvm::DINode *, const llvm::DILocation *>,
                 uint32_t>
      Scopes, Variables;
  llvm::DenseMap<const llvm::Value *, SDValue> Homes;
  const llvm::DILocation *Last = nullptr;
  /// By type, since that takes a walk through typedefs.
  llvm::DenseMap<const llvm::Metadata *, uint32_t> Sizes;
  /// Some variable's assignments are tracked. Its alloca comes before them.
  bool HasAssignments = false;
  /// Some variable has left its memory, since a store has been removed.
  bool HasLostStores = false;
  uint32_t Current = 0, LastLocation = 0;
  /// An assignment has a store and a record, which optimizers may have parted.
  enum Seen : uint8_t { SawStore = 1, SawRecord = 2 };
  llvm::DenseMap<const llvm::DIAssignID *, uint8_t> Assignments;
};

} // namespace dagsel
