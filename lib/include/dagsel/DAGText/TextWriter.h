// Writes the pieces of the `.dag` format, for the printer and the viewers.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

#include <string>
#include <vector>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace dagsel {

struct AsmOperand;

/// The names that a `.dag` file gave, by id. Without them, nodes are t1, t2,
/// and blocks bb0, bb1.
struct GraphNames {
  std::vector<std::string> Values, Blocks;
};

struct TextOptions {
  const GraphNames *Names = nullptr;
  /// The numbers of unnamed symbols, by id, if they are not the ids themselves.
  llvm::ArrayRef<uint32_t> SymbolNumbers{};
  /// Marks the function as a snapshot, which is read back without folding.
  llvm::StringRef Stage{};
  bool ShowDead = false;
};

/// What stands between the angle brackets after an opcode.
enum class PayloadKind : uint8_t {
  None,
  Number,
  OptionalNumber, ///< Left out if it is zero.
  Constant,
  Symbol,
  Type,
  Condition,
  Mask,
  Memory,
  Signature,
  Registers,
};
PayloadKind getPayloadKind(ISD::NodeType Opc);
/// The type in memory that goes without saying, if the node has one.
MVT getUsualMemoryType(const SelectionDAG &DAG, const NodeDesc &Desc);

/// ` + 4`, ` - 4`, or nothing for zero.
void writeOffset(llvm::raw_ostream &OS, int64_t Offset);
/// The shortest text that reads back as a scalar with these bits.
std::string formatLiteral(const llvm::APInt &Bits, MVT VT);
/// In double quotes, with `\XX` for what is not printable ASCII.
void writeQuoted(llvm::raw_ostream &OS, llvm::StringRef Text);
void writeSymbol(llvm::raw_ostream &OS, const Module &M, SymbolId Id,
                 llvm::ArrayRef<uint32_t> SymbolNumbers = {});
/// The name of a target-independent node or of one of `TLI`'s, if it has one.
llvm::StringRef findOpcodeName(ISD::NodeType Opc, const TargetLowering *TLI);

class TextWriter {
public:
  TextWriter(llvm::raw_ostream &OS, const SelectionDAG &DAG,
             const TextOptions &Options = {})
      : OS(OS), DAG(DAG), Options(Options) {}

  void writeFunction();
  /// From `function` to the opening brace, the frame objects and the exception
  /// table.
  void writeHeader();
  void writeBlockHeader(BlockId B);
  /// A whole `line` statement, if the node has another location than the last.
  void writeLocation(SDValue V);
  static constexpr const char *NoLocation = "line none";
  /// `Implied` is the chain that a reader would assume at this point.
  void writeNode(SDValue V, SDValue Implied);

  void writeName(SDValue V);
  void writeBlockName(BlockId B);
  void writeTypes(SDValue V);
  /// The opcode and what the payload says: `load<align 4>`.
  void writeOperation(SDValue V);
  /// A name, or the whole of a node that belongs to no block.
  void writeOperand(SDValue V);
  /// The same for a picture, where a constant is only its value.
  void writeBriefOperand(SDValue V);
  /// For each edge of a switch or a jump table, the values that take it.
  std::vector<std::string> getCasesByEdge(BlockId B) const;

private:
  void writeOpening();
  void writeStatements();
  void writeAsmOperand(const AsmOperand &Operand);
  void writeExceptions(const ExceptionTable &Table);
  void writeOpcode(ISD::NodeType Opc);
  void writePayload(SDValue V);
  void writeConstant(SDValue V);
  void writeMemOperand(SDValue V);
  void writeArguments(llvm::ArrayRef<ArgInfo> Args, size_t EllipsisAt);
  void writeSignature(const Signature &Sig);
  void writeRegisters(llvm::ArrayRef<PhysReg> Registers);
  void writeOperands(llvm::ArrayRef<SDValue> Values);
  void writeEdges(BlockId B);

  llvm::raw_ostream &OS;
  const SelectionDAG &DAG;
  TextOptions Options;
  std::string LastLocation = NoLocation;
};

} // namespace dagsel
