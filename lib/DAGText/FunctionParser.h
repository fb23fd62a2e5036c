// Reads one function of a `.dag` file into a graph.
#pragma once

#include "DAGText/SymbolTable.h"
#include "dagsel/DAGText/TextWriter.h"
#include "dagsel/DebugInfo/Function.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/StringSaver.h"

namespace dagsel {

class FunctionParser {
public:
  FunctionParser(TokenStream &Tokens, SymbolTable &Symbols,
                 const TargetLowering &Target);

  /// `Name` is the symbol after the word `function`.
  llvm::Error parse(const Token &Name, SelectionDAG &Into);
  const GraphNames &getNames() const { return Names; }
  const Token &getLocation(SDValue V) const { return Locations[V.Id]; }
  llvm::StringRef getStage() const { return Stage; }
  /// A copy that lasts as long as the parser.
  llvm::StringRef save(llvm::StringRef Text) { return Strings.save(Text); }

private:
  /// A signature that owns its lists.
  struct OwnedSignature {
    std::vector<ArgInfo> Params, Results;
    Signature Flags;
    Signature get() const;
  };
  /// The parts of a line that makes a node.
  struct Request {
    Token At;
    ISD::NodeType Opc = ISD::EntryToken;
    std::vector<MVT> Types;
    std::vector<SDValue> Ops;
    uint64_t Payload = 0;
    OwnedSignature Callee;
    std::vector<PhysReg> OperandRegisters, ResultRegisters;
    CallConv Convention = CallConv::C;
    uint32_t Statement = 0;

    NodeDesc describe() const;
  };
  struct Definition {
    std::vector<SDValue> Results;
    /// The chain after the line, if the line is an effect.
    std::optional<SDValue> Chain;
  };
  struct BlockState {
    Token FirstMention;
    bool IsDefined = false;
  };

  // FunctionParser.cpp: the lines of a function.
  void readFunction(const Token &Name);
  void readHeader();
  void readFrameObject();
  void readPersonality();
  void readExceptionEntry(llvm::StringRef Keyword);
  void readBlockHeader(const Token &Name);
  void endBlock();
  BlockId findBlock(const Token &Name);
  void readNode(const Token &Name);
  void checkRequest(const Request &Node);
  std::vector<SDValue> makeNode(const Request &Node);
  void readTerminator(const Request &Node);
  void define(const Token &Name, Definition Defined);
  void nameOtherNodes();

  // Statements.cpp: inline assembly.
  void readStatement();
  AsmOperand readAsmOperand();

  // Locations.cpp
  debug::FileId readSourceFile();
  void readOpening();
  void readLocation(const Token &Start);

  // Migrations.cpp: what only files of earlier releases have.
  bool readRetiredNode(const Token &Name, const Token &Opcode);
  void probeStack(const Token &At, SDValue From, SDValue Goal);
  BlockId addUnwrittenBlock(const Token &At, llvm::ArrayRef<MVT> Params = {});

  // OperandParser.cpp: the pieces of a line.
  ISD::NodeType findOpcode(const Token &Name);
  const Definition *findDefinition(const Token &Name);
  SDValue readOperand();
  SDValue readChain();
  SDValue readLeaf(const Token &At, ISD::NodeType Opc, MVT VT);
  SDValue readLane(MVT VT);
  uint64_t readSymbolPayload();
  void readPayload(Request &Node);
  uint64_t readMemOperand(ISD::NodeType Opc);
  uint64_t readShuffleMask();
  void readArguments(std::vector<ArgInfo> &Args, Signature *Variadic);
  CallConv readConvention();
  OwnedSignature readSignature();
  std::vector<PhysReg> readRegisters();

  TokenStream &Tokens;
  SymbolTable &Symbols;
  const TargetLowering &Target;
  llvm::StringMap<ISD::NodeType> Opcodes;
  llvm::BumpPtrAllocator StringMemory;
  llvm::UniqueStringSaver Strings{StringMemory};

  SelectionDAG *DAG = nullptr;
  llvm::StringRef Stage;
  std::shared_ptr<ExceptionTable> Exceptions;
  std::shared_ptr<std::vector<AsmStatement>> Statements;
  std::shared_ptr<debug::Function> Source;
  uint32_t CurrentLocation = 0;
  /// By the symbol of a function.
  llvm::DenseMap<uint32_t, debug::EntryId> Described;
  llvm::StringMap<Definition> Definitions;
  llvm::StringMap<BlockId> BlocksByName;
  std::vector<BlockState> Blocks;
  /// By id: where each node was written.
  std::vector<Token> Locations;
  GraphNames Names;
};

} // namespace dagsel
