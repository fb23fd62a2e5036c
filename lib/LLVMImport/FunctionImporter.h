// Builds the graph of one IR function after another.
//
// There is a single walk, which takes a block once an edge to it has been made.
// That puts every block after its dominators, skips those that cannot run, and
// for the most part follows the order in which the IR lies in memory.
#pragma once

#include "LLVMImport/Attributes.h"
#include "LLVMImport/Debug/RecordReader.h"
#include "LLVMImport/Globals.h"
#include "LLVMImport/StackSharing.h"
#include "LLVMImport/ValueMap.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"
#include "dagsel/Support/ExceptionTable.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

#include <map>
#include <set>

namespace dagsel {

struct AsmValue;
struct IRListing;

class FunctionImporter {
public:
  FunctionImporter(TypeTable &Types, AttributeTable &Attributes,
                   Globals &Symbols, const ModuleSurvey &Survey,
                   const TargetLowering &DefaultTarget)
      : Types(Types), Attributes(Attributes), Symbols(Symbols), Survey(Survey),
        DefaultTarget(DefaultTarget) {}

  llvm::Error build(SymbolId Function, SelectionDAG &Graph);
  llvm::Expected<IRListing> buildAndList(SymbolId Function,
                                         SelectionDAG &Graph);
  /// Of all the functions that it has built.
  const std::set<std::string> &getWarnings() const { return Warnings; }

private:
  using Values = llvm::ArrayRef<SDValue>;

  /// Without a profile, an edge is this much likelier than one to a cold block.
  static constexpr uint32_t WarmWeight = 2048;

  struct BlockState {
    /// None until an edge leads here.
    BlockId Id = BlockId::None;
    /// Its edge from the terminator with the number `Terminator`.
    uint32_t Terminator = 0, EdgeIndex = 0;
    /// The walk went past it before it was reached.
    bool WasSkipped = false;
    bool IsIndirectTarget = false;
  };

#if LLVM_VERSION_MAJOR < 20
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> BlockNumbers;
  BlockState &getState(const llvm::BasicBlock &Block) {
    return Blocks[BlockNumbers.lookup(&Block)];
  }
#else
  BlockState &getState(const llvm::BasicBlock &Block) {
    return Blocks[Block.getNumber()];
  }
#endif

  // Values. An aggregate maps to the position of its members in `Members`.

  /// Refuses a type that is not supported, and returns none.
  MVT getType(llvm::Type *Ty) {
    MVT VT = Types[Ty].VT;
    if (!VT) [[unlikely]]
      refuseType(Ty);
    return VT;
  }
  /// After a refusal the result may be of any type.
  [[gnu::always_inline]] SDValue getValue(const llvm::Value *V) {
    SDValue Known = Mapped.lookUp(V);
    return Known ? Known : getUnmapped(V);
  }
  [[gnu::always_inline]] SDValue getOperand(const llvm::User &U, unsigned I) {
    return getValue(U.getOperand(I));
  }
  /// The same for a pointer that memory is accessed through.
  [[gnu::always_inline]] SDValue getPointer(const llvm::Value *V) {
    SDValue Offset = getValue(V);
    return Types.hasSegments() ? addSegment(*V->getType(), Offset) : Offset;
  }
  /// Appends `V`, or its members if it is an aggregate.
  void appendValue(const llvm::Value *V, std::vector<SDValue> &List) {
    if (V->getType()->isAggregateType()) [[unlikely]]
      appendMembers(V, List);
    else
      List.push_back(getValue(V));
  }

  // FunctionImporter.cpp
  void refuseType(llvm::Type *Ty);
  SDValue refuse(const llvm::Twine &Construct);
  void keepVariableAddresses(const llvm::Function &F);
  void buildBody(SymbolId Id);
  void buildThunk(SymbolId Id, SymbolId Callee);
  void beginFunction(SymbolId Id, const llvm::Function &F);
  void watch(const llvm::Instruction &I);
  void buildBlocksFrom(const llvm::BasicBlock *Block);
  SDValue getUnmapped(const llvm::Value *V);
  SDValue getConstant(const llvm::Constant &C);
  SDValue buildConstant(const llvm::Constant &C, MVT VT);
  SDValue buildConstantVector(const llvm::Constant &C, MVT VT);
  SDValue getAddress(const llvm::GlobalValue &GV);
  SDValue getZero(MVT VT);
  /// Maps `V` to what `GetNext` gives for the type of each of its members.
  template <typename Source>
  void mapMembers(const llvm::Value &V, Source GetNext);
  const llvm::Constant &getElement(const llvm::Constant &C, unsigned I);
  void appendMembers(const llvm::Value *V, std::vector<SDValue> &List);
  /// What a value of type `VT` that consists of `Parts` maps to.
  SDValue joinValue(MVT VT, Values Parts);
  llvm::ArrayRef<Member> getMembers(llvm::Type *Ty);

  // Operations.cpp
  /// `U` is an instruction or a constant expression.
  SDValue buildOperation(const llvm::User &U, unsigned Opcode, MVT VT);
  SDValue buildBinary(const llvm::User &U, ISD::NodeType Opc, MVT VT);
  SDValue buildDivision(const llvm::User &U, ISD::NodeType Opc, MVT VT);
  SDValue buildUnary(const llvm::User &U, ISD::NodeType Opc, MVT VT);
  SDValue refuseOpcode(unsigned Opcode);
  SDValue buildCompare(const llvm::CmpInst &I, MVT VT);
  SDValue buildSelect(const llvm::User &U, MVT VT);
  SDValue buildVectorOperation(const llvm::User &U, unsigned Opcode, MVT VT);
  SDValue buildExtractValue(const llvm::ExtractValueInst &I, MVT VT);
  SDValue buildInsertValue(const llvm::InsertValueInst &I);
  SDValue buildFreeze(const llvm::User &U, MVT VT);

  // FastMath.cpp. The last two give no value if the flags allow nothing better.
  SDValue buildFloatSum(const llvm::User &U, ISD::NodeType Opc, MVT VT);
  SDValue buildFloatDivision(const llvm::User &U, MVT VT);
  ISD::CondCode relaxCondition(const llvm::CmpInst &I, ISD::CondCode CC,
                               MVT VT);
  SDValue buildFastSelect(const llvm::User &U, MVT VT);
  SDValue buildFastIntrinsic(const llvm::CallBase &Call, MVT VT);

  // Memory.cpp
  SDValue addSegment(const llvm::Type &Pointer, SDValue Offset);
  SDValue buildGEP(const llvm::User &U, MVT VT);
  unsigned getFieldNumber(const llvm::Value &Index);
  SDValue buildIndex(const llvm::Value *Index, uint64_t Stride, MVT VT,
                     uint64_t &Offset);
  SDValue buildAlloca(const llvm::AllocaInst &I);
  SDValue buildLoad(const llvm::LoadInst &I, MVT VT);
  void buildStore(const llvm::StoreInst &I);
  SDValue buildAtomicRMW(const llvm::AtomicRMWInst &I, MVT VT);
  SDValue buildCompareExchange(const llvm::AtomicCmpXchgInst &I);
  void buildFence(const llvm::FenceInst &I);
  SDValue buildVAArg(const llvm::User &U, MVT VT);

  // ControlFlow.cpp
  /// Returns a block whose instructions are to continue the insert block.
  const llvm::BasicBlock *buildTerminator(const llvm::Instruction &I);
  const llvm::BasicBlock *buildJump(const llvm::Instruction &I,
                                    const llvm::BasicBlock &To);
  const llvm::BasicBlock *buildBranch(const llvm::BranchInst &I);
  void weighEdges(const llvm::BranchInst &I);
  void buildSwitch(const llvm::SwitchInst &I);
  void buildIndirectBranch(const llvm::IndirectBrInst &I);
  void buildReturn(const llvm::Value *Result);
  bool isFollowedByReturn(const llvm::CallInst &Call);
  void beginEdges();
  /// The position in `Edges` of the one edge to `To`, which is made if need be.
  uint32_t addEdge(const llvm::BasicBlock &From, const llvm::BasicBlock &To);
  /// Returns false after a refusal.
  bool finishEdges();
  void createBlock(const llvm::BasicBlock &Block);
  const llvm::Value *getIncoming(const llvm::PHINode &Phi,
                                 const llvm::BasicBlock &From);
  bool isCold(const llvm::BasicBlock &Block);
  bool readProfile(const llvm::Instruction &I);

  // LibraryCalls.cpp. These return no value if the call is to stay a call.
  SDValue buildLibraryCall(const llvm::CallBase &Call,
                           const llvm::Function &Callee, MVT VT);
  SDValue buildByteComparison(const llvm::CallBase &Call, bool Orders, MVT VT);
  SDValue buildSquareRoot(const llvm::CallBase &Call,
                          const llvm::Function &Callee, MVT VT);

  // Calls.cpp
  /// Appends an entry for each member of a parameter or result.
  void describeArgument(llvm::Type *Ty, ArgInfo Info,
                        std::vector<ArgInfo> &List);
  /// Completes a signature that has its lists. `F` is null if it is not known.
  void describeConvention(Signature &Sig, llvm::CallingConv::ID Convention,
                          const llvm::Function *F);
  void checkConvention(llvm::CallingConv::ID Convention);
  /// Returns whether the callee's address must come from the GOT.
  bool applyRareAttributes(const llvm::CallBase &Call,
                           const CallAttributes &Own,
                           const CallAttributes &Declared);
  bool isGuaranteedTailCall(const llvm::CallInst &Call);
  SDValue buildCall(const llvm::CallBase &Call, MVT VT);

  // StackMaps.cpp
  struct MappedCall;
  static bool hasStackMap(const llvm::CallBase &Call);
  /// What stands for `V` in the stack map.
  SDValue keep(const llvm::Value &V, MappedCall &Site);
  SDValue buildMappedCall(const llvm::CallBase &Call, MappedCall &Site);
  SDValue buildPatchPoint(const llvm::CallBase &Call);
  void buildStatepoint(const llvm::CallBase &Call);
  SDValue buildWithStackMap(const llvm::CallBase &Call);

  // Hints.cpp
  void readHints(const llvm::Function &F, bool IsInstrumented);
  void readHints(const llvm::CallBase &Call, Signature &Sig);
  void readHints(const llvm::Instruction &Access, MemOperand &Mem);
  unsigned findAliasClass(const llvm::MDNode &Type);

  // InlineAsm.cpp
  std::vector<AsmStatement> &getStatements();
  void describeInput(const llvm::Value &Arg, SDValue Built, AsmValue &V);
  SDValue buildInlineAsm(const llvm::CallBase &Call, MVT VT);
  const llvm::BasicBlock *buildAsmGoto(const llvm::CallBrInst &I);
  SDValue buildRegisterAccess(const llvm::CallBase &Call, MVT VT);

  // Exceptions.cpp
  ExceptionTable &getExceptionTable();
  uint32_t getTypeNumber(const llvm::Value &TypeInfo);
  uint32_t getAction(const llvm::LandingPadInst &Pad);
  const llvm::BasicBlock *buildInvoke(const llvm::InvokeInst &I);
  SDValue buildLandingPad(const llvm::LandingPadInst &I, MVT VT);
  void buildResume(const llvm::ResumeInst &I);

  // Instrumentation.cpp
  void instrumentEntry(const llvm::Function &F);
  void makePatchable(const llvm::Function &F);
  void callProfiler(llvm::StringRef Name);

  // StackProtector.cpp
  static FrameObject::Exposure getExposure(const llvm::AllocaInst &Local);
  /// Puts the guard in place, if `F` has anything to protect.
  void protectStack(const llvm::Function &F);
  SDValue loadSecret();
  void checkStackGuard();

  // Intrinsics.cpp
  SDValue buildIntrinsic(const llvm::CallBase &Call,
                         const llvm::Function &Callee, MVT VT);
  SDValue buildTrap(const llvm::CallBase &Call, ISD::NodeType Opc);
  /// Each of these returns nothing for an intrinsic that is not its own.
  std::optional<SDValue> buildHint(const llvm::CallBase &Call,
                                   llvm::Intrinsic::ID Id, MVT VT);
  std::optional<SDValue> buildMemoryIntrinsic(const llvm::CallBase &Call,
                                              llvm::Intrinsic::ID Id, MVT VT,
                                              Values Args);

  // These find the values of the arguments in `Operands`.

  // ProcessorState.cpp
  std::optional<SDValue> buildStateIntrinsic(const llvm::CallBase &Call,
                                             llvm::Intrinsic::ID Id, MVT VT);
  SDValue buildBuiltinJump(MVT VT);

  // StrictFloats.cpp. It returns no value for any other intrinsic.
  SDValue buildConstrained(const llvm::CallBase &Call, MVT VT);

  TypeTable &Types;
  AttributeTable &Attributes;
  Globals &Symbols;
  const ModuleSurvey &Survey;
  /// For a graph that has none of its own.
  const TargetLowering &DefaultTarget;

  SelectionDAG *DAG = nullptr;
  /// Only for buildAndList: the size of the graph before each instruction.
  std::vector<std::pair<const llvm::Instruction *, uint32_t>> *Steps = nullptr;
  class ModuleText;
  /// Null until buildAndList first needs it.
  std::shared_ptr<ModuleText> Printed;
  ValueMap Mapped;
  /// The constants that needed code, which serves only the block that has it.
  llvm::DenseMap<const llvm::Constant *, SDValue> Computed;
  StackSharing Lifetimes;
  RecordReader Records{Symbols, Mapped};
  /// It has debug info, or there are `Steps`.
  bool IsWatched = false;
  std::vector<SDValue> Members;
  /// By the number of the IR block.
  std::vector<BlockState> Blocks;
  std::vector<const llvm::BasicBlock *> ReachedLate;
  /// For phis with so many predecessors that searching them would be slow.
  llvm::DenseMap<std::pair<const llvm::PHINode *, const llvm::BasicBlock *>,
                 const llvm::Value *>
      IncomingValues;
  /// Where the last search of a phi ended.
  unsigned LastIncoming = 0;
  uint64_t StackBytes = 0;
  uint32_t NumTerminators = 0;
  unsigned ConstantDepth = 0;
  bool AllowsTailCalls = true;
  std::set<std::string> Warnings;

  /// Null until the function needs it, and then the same as in its Info.
  std::shared_ptr<ExceptionTable> Exceptions;
  std::map<std::vector<int32_t>, uint32_t> ActionNumbers;
  llvm::DenseMap<uint32_t, uint32_t> TypeNumbers;
  llvm::DenseMap<const llvm::Value *, uint32_t> PadActions, FilterNumbers;

  /// The last list that a function's Info was given.
  std::shared_ptr<std::vector<AsmStatement>> Statements;

  /// What the function calls before it returns, if anything.
  llvm::StringRef ExitProfiler;
  /// No value unless the stack is protected.
  SDValue GuardSlot;
  BlockId GuardFailure = BlockId::None;

  /// For the whole module: whether every use of a function is a call of it.
  llvm::DenseMap<const llvm::Function *, bool> IsOnlyCalled;
  /// Likewise: the classes of TBAA's types and tags, and the tree that they are
  /// of.
  llvm::DenseMap<const llvm::MDNode *, unsigned> AliasClasses, ClassesOfTags;
  const llvm::MDNode *AliasRoot = nullptr;

  // Scratch lists, each valid within one instruction.
  std::vector<Member> Layout;
  std::vector<MVT> ParamTypes;
  std::vector<ArgInfo> ParamInfos, ResultInfos;
  std::vector<SDValue> Operands, Results;
  std::vector<Edge> Edges;
  std::vector<SwitchCase> Cases;
  llvm::SmallVector<uint32_t, 4> Weights;
};

} // namespace dagsel
