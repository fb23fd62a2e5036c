// The graph of one function, and the API that builds it.
//
// Nodes are made in the order in which they are to run, into the insert block.
// The DAG keeps that block's current chain: a load reads it, and an effect
// reads it and becomes the next. Every request is canonicalized, folded and
// looked up before a node is made, so the result may be any equivalent value.
#pragma once

#include "dagsel/SelectionDAG/Node.h"
#include "dagsel/SelectionDAG/Signature.h"
#include "dagsel/Support/FunctionInfo.h"
#include "dagsel/Support/StablePool.h"

#include "llvm/ADT/StringRef.h"

#include <functional>
#include <optional>

namespace llvm {
class APFloat;
class APInt;
class Error;
class Twine;
} // namespace llvm

namespace dagsel {

class FoldObserver;
class Legalizer;
class Module;
class TargetLowering;
namespace debug {
struct Notes;
} // namespace debug

struct DataLayout {
  MVT PointerVT = MVT::i64;
  bool IsBigEndian = false;
};

class SelectionDAG {
public:
  /// A node, and so a call, has at most this many results.
  static constexpr unsigned MaxResults = 255;

  SelectionDAG(Module &M, DataLayout Layout);
  SelectionDAG(const SelectionDAG &) = delete;
  SelectionDAG &operator=(const SelectionDAG &) = delete;
  ~SelectionDAG();

  /// Forgets the last function but keeps its memory. The entry block becomes
  /// the insert block; its parameters are the function's.
  void beginFunction(SymbolId Symbol, const Signature &Sig);
  /// The same, for a front end that makes only valid nodes and has set CPU and
  /// Features. Within Compiler::buildFunction at -O0, the function is then
  /// legalized as it is built, so the graph is not to be read back. A block
  /// must have its parameters before an edge leads to it.
  void beginDirectly(const FunctionInfo &NewInfo, const Signature &Sig);
  /// As beginFunction, but the caller gives the entry block its parameters.
  void reset(const FunctionInfo &NewInfo, const Signature &Sig);
  /// A hint, right after reset(), that spares the CSE map from growing.
  void expectNodes(uint32_t Count);

  FunctionInfo Info;
  /// As the function's "target-cpu" and "target-features" attributes; the
  /// caller owns the text.
  llvm::StringRef CPU, Features;
  /// The graph is for -O3, which gains by alias classes and advice on inlining.
  bool WantsHints = false;

  Module &getModule() const { return *TheModule; }
  const DataLayout &getDataLayout() const { return Layout; }
  MVT getPointerType() const { return Layout.PointerVT; }
  Signature getSignature() const;
  /// Null until the graph is meant for one target.
  const TargetLowering *getTarget() const { return Target; }
  void setTarget(const TargetLowering *TLI) { Target = TLI; }
  /// If there is one, each function that begins takes its target from it.
  std::function<const TargetLowering *(const SelectionDAG &)> FindTarget;
  /// With folding off, nodes are made as asked, and only leaves are shared.
  void setFolding(bool Enabled) { Folding = Enabled; }
  /// While one is set, every request is legalized before it is answered.
  void setLegalizer(Legalizer *L) { ActiveLegalizer = L; }
  bool isLegalizing() const { return ActiveLegalizer != nullptr; }
  /// Whether beginDirectly may legalize. Either way, what it began is ended.
  void offerToLegalize(bool IsOffered) {
    MayLegalize = IsOffered;
    ActiveLegalizer = nullptr;
  }
  bool isFolding() const { return Folding; }
  /// Null by default. It is told of each fold and of each node that is shared.
  void setObserver(FoldObserver *O) { Observer = O; }
  FoldObserver *getObserver() const { return Observer; }

  /// They mean something only while there is an Info.Debug.
  debug::Notes &getNotes() const;

  /// The traps, calls and volatile accesses that come of a tagged node can be
  /// found by their addresses. Zero is no tag.
  void setTag(SDValue V, uint64_t Tag);
  uint64_t getTag(SDValue V) const;

  // Refusals. The first is kept, and building may go on harmlessly after it.

  /// Returns an UNDEF of type `VT`, for the caller to carry on with.
  SDValue fail(const llvm::Twine &Message, MVT VT = MVT::i1);
  bool hasFailed() const { return !Failure.empty(); }
  llvm::StringRef getFailure() const { return Failure; }
  /// Success, or the refusal with the name of the function.
  llvm::Error takeError();

  // Reading.

  uint32_t size() const { return Nodes.size(); }
  /// The reference stays valid until the next function begins.
  const Node &operator[](SDValue V) const { return Nodes[V.Id]; }
  ISD::NodeType getOpcode(SDValue V) const { return Nodes[V.Id].Opc; }
  MVT getType(SDValue V) const { return Nodes[V.Id].VT; }
  llvm::ArrayRef<SDValue> operands(const Node &N) const {
    if (N.HasPooledOps) [[unlikely]]
      return {&OperandPool[N.Ops[0].Id], N.Ops[1].Id};
    return {N.Ops.data(), N.NumInlineOps};
  }
  llvm::ArrayRef<SDValue> operands(SDValue V) const {
    return operands(Nodes[V.Id]);
  }
  SDValue getOperand(SDValue V, unsigned I) const { return operands(V)[I]; }
  /// The request that would make this node again. Not for calls.
  NodeDesc describe(SDValue V) const;
  bool isUndef(SDValue V) const { return getOpcode(V) == ISD::UNDEF; }
  /// The zero-extended value of an integer constant of up to 64 bits.
  std::optional<uint64_t> getConstantValue(SDValue V) const {
    const Node &N = Nodes[V.Id];
    if (N.Opc != ISD::Constant || N.VT.getScalarSizeInBits() > 64)
      return std::nullopt;
    return N.Payload;
  }
  /// The bits of a Constant or ConstantFP of any width.
  llvm::APInt getConstantBits(SDValue V) const;
  llvm::APFloat getConstantFPValue(SDValue V) const;
  /// Lanes of the two inputs, counted on from the first; -1 is undefined.
  llvm::ArrayRef<int> getShuffleMask(uint64_t Payload) const;
  Signature getCallSignature(SDValue Call) const;
  RegisterAssignment getRegisters(SDValue LoweredCallOrReturn) const;
  llvm::ArrayRef<SwitchCase> getSwitchCases(SDValue Switch) const;
  /// For each index, which edge of the block it takes.
  llvm::ArrayRef<uint32_t> getJumpTable(SDValue Branch) const;

  // Leaves. Given a vector type, the constants are splats.

  /// `Value` is truncated or zero-extended to the type.
  SDValue getConstant(uint64_t Value, MVT VT);
  SDValue getSignedConstant(int64_t Value, MVT VT);
  SDValue getConstant(const llvm::APInt &Value, MVT VT);
  SDValue getAllOnesConstant(MVT VT) { return getSignedConstant(-1, VT); }
  SDValue getConstantFP(double Value, MVT VT);
  SDValue getConstantFP(const llvm::APFloat &Value, MVT VT);
  /// An integer or float constant with these bits in each lane.
  SDValue getConstantFromBits(const llvm::APInt &Bits, MVT VT);
  SDValue getUNDEF(MVT VT);
  SDValue getGlobalAddress(SymbolId Symbol, int32_t Offset = 0);
  SDValue getExternalSymbol(llvm::StringRef FunctionName);
  /// The same as a callee, which heeds Info.LibraryAvoidsPLT.
  SDValue getLibraryFunction(llvm::StringRef Name);
  SDValue getFrameIndex(uint32_t Object);

  // Operations.

  /// Any node but a leaf, a call or a terminator.
  ValuePair getNode(const NodeDesc &Desc);
  SDValue getNode(ISD::NodeType Opc, MVT VT, llvm::ArrayRef<SDValue> Ops = {},
                  uint64_t Payload = 0) {
    return getNode(NodeDesc{Opc, VT, Ops, Payload}).First;
  }
  SDValue getNode(ISD::NodeType Opc, MVT VT, SDValue A);
  SDValue getNode(ISD::NodeType Opc, MVT VT, SDValue A, SDValue B);
  SDValue getNode(ISD::NodeType Opc, MVT VT, SDValue A, SDValue B, SDValue C) {
    return getNode(Opc, VT, std::array{A, B, C});
  }
  /// Looks the node up or makes it, neither folded nor legalized.
  ValuePair getRawNode(const NodeDesc &Desc);
  /// Makes a node like `Model`, without even looking it up. `Model` has one
  /// result and no pooled operands, and may be in another graph.
  SDValue appendCopy(const Node &Model, std::array<SDValue, 3> Ops) {
    SDValue V{Nodes.size()};
    Node &N = Nodes.emplace() = Model;
    N.Block = InsertBlock;
    N.Ops = {Ops[0], Ops[1], Model.HasChain ? Chain : Ops[2]};
    if (Model.IsEffect)
      Chain = V;
    return V;
  }

  /// The result is i1, or a vector of i1, unless a type is given.
  SDValue getSetCC(SDValue A, SDValue B, ISD::CondCode CC, MVT VT = {});
  /// SELECT or VSELECT, by the type of the condition.
  SDValue getSelect(SDValue Cond, SDValue IfTrue, SDValue IfFalse);
  SDValue getNOT(SDValue V);
  SDValue getNegative(SDValue V);
  /// A binary operation, such as a shift, with a constant second operand.
  SDValue getNodeWithImm(ISD::NodeType Opc, SDValue A, int64_t Imm);
  SDValue getBitcast(MVT VT, SDValue V);
  SDValue getZExtOrTrunc(SDValue V, MVT VT);
  SDValue getSExtOrTrunc(SDValue V, MVT VT);
  SDValue getAnyExtOrTrunc(SDValue V, MVT VT);
  SDValue getZeroExtendInReg(SDValue V, MVT From);
  SDValue getSignExtendInReg(SDValue V, MVT From);
  SDValue getBuildVector(MVT VT, llvm::ArrayRef<SDValue> Lanes) {
    return getNode(ISD::BUILD_VECTOR, VT, Lanes);
  }
  SDValue getSplat(MVT VT, SDValue Lane);
  SDValue getExtractVectorElt(SDValue Vector, unsigned Lane);
  /// The mask may be longer or shorter than the inputs. A VECTOR_SHUFFLE node
  /// itself has inputs of its own type.
  SDValue getVectorShuffle(SDValue A, SDValue B, llvm::ArrayRef<int> Mask);
  /// The payload that stands for this mask in this DAG.
  uint64_t internShuffleMask(llvm::ArrayRef<int> Mask);

  // Memory and chains.

  SDValue getLoad(MVT VT, SDValue Address, MemOperand Mem);
  /// `Opc` is EXTLOAD, SEXTLOAD or ZEXTLOAD. Equal types give a plain load.
  SDValue getExtLoad(ISD::NodeType Opc, MVT VT, SDValue Address, MVT MemVT,
                     MemOperand Mem);
  void getStore(SDValue Value, SDValue Address, MemOperand Mem);
  void getTruncStore(SDValue Value, SDValue Address, MVT MemVT, MemOperand Mem);
  SDValue getMemBasePlusOffset(SDValue Base, int64_t Offset) {
    return getNodeWithImm(ISD::ADD, Base, Offset);
  }

  SDValue getChain() const { return Chain; }
  /// Goes back to an earlier chain of the insert block. The effects since then
  /// are dropped unless a TokenFactor or a load leads to them.
  void setChain(SDValue Earlier) { Chain = Earlier; }
  /// Joins chains whose effects are independent, and continues from there.
  SDValue getTokenFactor(llvm::ArrayRef<SDValue> Chains);

  uint32_t addFrameObject(const FrameObject &Object);
  /// The address of a new local.
  SDValue createStackTemporary(uint64_t Size, uint64_t Align);
  llvm::ArrayRef<FrameObject> frameObjects() const { return Frame; }
  FrameObject &getFrameObject(uint32_t Object) { return Frame[Object]; }

  // Calls.

  /// Writes a value to `Results` for each result of the signature.
  void getCall(SDValue Callee, llvm::ArrayRef<SDValue> Args,
               const Signature &Sig, llvm::MutableArrayRef<SDValue> Results);
  /// Makes a node for which ISD::hasRegisterAssignment holds, and returns it.
  SDValue getLoweredNode(ISD::NodeType Opc, llvm::ArrayRef<SDValue> Ops,
                         llvm::ArrayRef<MVT> ResultTypes,
                         const RegisterAssignment &Registers);
  /// After legalization: the register of each parameter of the entry block.
  llvm::ArrayRef<PhysReg> getEntryRegisters() const { return EntryRegisters; }
  void setEntryRegisters(llvm::ArrayRef<PhysReg> Registers);
  bool hasEntryRegisters() const { return EntryIsLowered; }

  // Blocks. A value must be made before, and in a block that dominates, its
  // users. No edge leads to the entry block. While legalizing, a parameter of
  // an illegal type becomes its parts, but is given and taken as a whole.

  BlockId createBlock(llvm::ArrayRef<MVT> ParamTypes = {});
  /// For a block that has none yet. The parameters have consecutive ids.
  void setBlockParams(BlockId B, llvm::ArrayRef<MVT> Types);
  /// Blocks may be left and taken up again until they have a terminator.
  void setInsertBlock(BlockId B);
  BlockId getInsertBlock() const { return InsertBlock; }
  bool hasEndedBlock() const { return bool(getTerminator(InsertBlock)); }
  /// Makes a Symbol::Label stand for the block.
  void setBlockLabel(BlockId B, SymbolId Label) {
    Blocks[index(B)].Label = Label;
  }

  uint32_t getNumBlocks() const { return Blocks.size(); }
  uint32_t getNumParams(BlockId B) const {
    return isSplit(B) ? getWholeParams(B).size() : Blocks[index(B)].NumParams;
  }
  SDValue getParam(BlockId B, unsigned I) const {
    return isSplit(B) ? getWholeParams(B)[I]
                      : Blocks[index(B)].FirstParam.getValue(I);
  }
  SDValue getTerminator(BlockId B) const { return Blocks[index(B)].Terminator; }
  SymbolId getBlockLabel(BlockId B) const { return Blocks[index(B)].Label; }
  llvm::ArrayRef<Edge> edges(BlockId B) const {
    auto Range =
        Edges.slice(Blocks[index(B)].FirstEdge, Blocks[index(B)].NumEdges);
    return {Range.data(), Range.size()};
  }

  // Each of these ends the insert block.

  void createBr(const Edge &To);
  void createBrCond(SDValue Cond, const Edge &IfTrue, const Edge &IfFalse);
  /// Edge 0 is the default. Several cases may share an edge.
  void createSwitch(SDValue Value, llvm::ArrayRef<SwitchCase> Cases,
                    llvm::ArrayRef<Edge> To, bool DefaultIsUnreachable = false);
  /// `Index` must be within `Table`, whose entries are positions in `To`.
  void createJumpTable(SDValue Index, llvm::ArrayRef<uint32_t> Table,
                       llvm::ArrayRef<Edge> To);
  /// Each target is listed once and has a label.
  void createIndirectBr(SDValue Address, llvm::ArrayRef<Edge> To);
  /// Comes right after a call, and goes to `Pad` if that throws. `Action` is
  /// one of those in Info.Exceptions.
  void createBrUnwind(const Edge &Pad, const Edge &Returned, uint32_t Action);
  /// Follows inline assembly that has labels: an edge for each, and a last one.
  void createBrAsm(llvm::ArrayRef<Edge> To);
  void createRet(llvm::ArrayRef<SDValue> Results = {});
  /// A call, and a return of its results if the function has any. That is a
  /// jump if the signature and the target allow.
  void createTailCall(SDValue Callee, llvm::ArrayRef<SDValue> Args,
                      const Signature &Sig);
  void createUnreachable();

private:
  struct BlockRecord {
    SDValue FirstParam{}, Terminator{}, Chain{};
    uint32_t NumParams = 0, FirstEdge = 0, NumEdges = 0;
    SymbolId Label = SymbolId::None;
    /// If its parameters were split: one more than its place in WholeParams.
    uint32_t Split : 31 = 0;
    uint32_t WasEntered : 1 = 0;
  };
  /// The CSE map and the pools that no inline function reads.
  struct Storage;

  SDValue getLeaf(ISD::NodeType Opc, MVT VT, uint64_t Payload);
  SDValue getWideLeaf(ISD::NodeType Opc, MVT VT, const llvm::APInt &Bits);
  inline ValuePair answer(const NodeDesc &Desc);
  inline ValuePair answerUnfolded(const NodeDesc &Desc);
  inline ValuePair answerRaw(const NodeDesc &Desc);
  ValuePair getFoldedNode(const NodeDesc &Desc);
  SDValue findTwin(SDValue New, SDValue FirstUser);
  void indexAllBlocks();
  ValuePair getUnusualPair(const NodeDesc &Desc);
  SDValue getUnusualNode(const NodeDesc &Desc);
  ValuePair legalizeNode(const NodeDesc &Desc);
  SDValue appendNode(const NodeDesc &Desc, BlockId Block);
  void appendResult(SDValue Of, MVT VT);
  bool checkNumResults(size_t Count);
  void addBlockParam(BlockId B, MVT VT);
  bool isSplit(BlockId B) const {
    return ActiveLegalizer && Blocks[index(B)].Split != 0;
  }
  llvm::ArrayRef<SDValue> getWholeParams(BlockId B) const {
    return WholeParams[Blocks[index(B)].Split - 1];
  }
  void setWholeParams(BlockId B, llvm::ArrayRef<SDValue> Wholes);
  void splitBlockParams(BlockId B, llvm::ArrayRef<MVT> Types);
  llvm::ArrayRef<Edge> splitEdges(llvm::ArrayRef<Edge> To);
  void createRawTerminator(ISD::NodeType Opc, llvm::ArrayRef<SDValue> Ops,
                           llvm::ArrayRef<Edge> To, uint64_t Payload = 0);

  StablePool<Node> Nodes;
  StablePool<SDValue> OperandPool;
  StablePool<Edge> Edges;
  std::vector<BlockRecord> Blocks;
  std::vector<llvm::ArrayRef<SDValue>> WholeParams;
  std::vector<FrameObject> Frame;
  std::vector<PhysReg> EntryRegisters;
  std::unique_ptr<Storage> Store;
  std::string Failure;
  Module *TheModule;
  const TargetLowering *Target = nullptr;
  Legalizer *ActiveLegalizer = nullptr;
  FoldObserver *Observer = nullptr;
  DataLayout Layout;
  BlockId InsertBlock = BlockId::Entry;
  SDValue Chain;
  /// No node of the insert block is older. It stays at one once any block has
  /// been taken up again.
  uint32_t OldestInBlock = 1;
  /// How many folds and lowerings are waiting for the current request.
  unsigned FoldDepth = 0, LegalizeDepth = 0;
  bool Folding = true;
  bool EntryIsLowered = false;
  bool MayLegalize = false, HasSplitBlocks = false, HasResumed = false;
};

} // namespace dagsel
