// What instruction selection did, and the tables that it went by, for people.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace dagsel {

class TargetLowering;
struct TargetSelector;

/// A pattern as its author wrote it. The text lives as long as the program.
struct PatternText {
  /// The instructions that it emits, and such as "X86Arith.td:41".
  llvm::StringRef Name, Location;
  llvm::StringRef Source, Result;
};

struct PatternAttempt {
  PatternText Pattern;
  /// Such as "5000000000 is not simm32". Empty for the one that matched.
  std::string Failure;

  /// Such as "ADD64ri (X86Arith.td:41): 5000000000 is not simm32".
  std::string str() const;
};

/// The selection of one root. A constant or a symbol is a root for each use
/// that needs it in a register, and a setcc for each reader of its flags.
struct SelectedRoot {
  SDValue Root;
  /// Where its instructions went.
  BlockId Block = BlockId::None;
  /// The root is a setcc, selected by the patterns for `compare`.
  bool IsCompare = false;
  /// The fast tier's table had it, so there is just one attempt.
  bool IsFromFastTable = false;
  /// In the order in which they were tried.
  std::vector<PatternAttempt> Attempts;
  /// The root, then the nodes folded into it. Another root may cover one too.
  std::vector<SDValue> Covered;

  /// The pattern that was chosen, or null if none matched.
  const PatternText *getMatch() const {
    return !Attempts.empty() && Attempts.back().Failure.empty()
               ? &Attempts.back().Pattern
               : nullptr;
  }
};

struct SelectionTrace {
  static constexpr uint32_t NoRoot = ~0U;

  /// In the order of selection, which is from the end of the function.
  std::vector<SelectedRoot> Roots;
  /// By position in MachineFunction::Instrs: a position in `Roots`, or NoRoot.
  std::vector<uint32_t> RootOfInstr;
  /// By VirtReg. A temporary holds no value.
  std::vector<SDValue> ValueOfRegister;
  /// By position in MachineFunction::Blocks.
  std::vector<BlockId> Blocks;
};

/// Prints the descriptor of an instruction, and the patterns that emit it.
void printInstrDescription(llvm::raw_ostream &OS, const TargetSelector &Target,
                           uint16_t Opcode);

void printMatcherTable(llvm::raw_ostream &OS, const TargetSelector &Target,
                       const TargetLowering &TLI);

} // namespace dagsel
