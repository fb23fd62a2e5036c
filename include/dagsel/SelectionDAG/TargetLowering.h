// What the legalizer and the combiner need to know of a target.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"
#include "dagsel/Support/RegSet.h"

#include <climits>

namespace llvm {
struct KnownBits;
} // namespace llvm

namespace dagsel {

struct AsmPlace;
struct AsmValue;
struct IntrinsicTable;
struct StructLayout;
struct StructPassing;

/// What becomes of an operation. Whatever a target does not mention is
/// expanded.
enum class LegalizeAction : uint8_t { Expand, Legal, Promote, LibCall, Custom };

/// dag-tblgen makes these from `Legal`, `Promote`, `LibCall`, `Custom` and
/// `Expand` records. A later row overrides an earlier one.
struct ActionRow {
  FeatureMask Required;
  /// A bit for each SimpleType. `SecondTypes` has the source or memory types
  /// of a node that converts or resizes, or the inner types of
  /// SIGN_EXTEND_INREG; for any other node it has the bit of SimpleType::None.
  uint32_t Types, SecondTypes;
  ISD::NodeType Opc;
  LegalizeAction Action;
  FeatureMask Excluded = 0;
};

/// Types, with a bit for each SimpleType, and the subtargets that have them.
struct TypeRow {
  FeatureMask Required, Excluded;
  uint32_t Types;
};

/// From `ExpandCondCodes` records: no pattern tests these conditions.
struct CondCodeRow {
  uint32_t Types, CondCodes;
};

/// A register as inline assembly names it.
struct NamedRegister {
  /// With spaces between them.
  const char *Spellings;
  /// A bit for each SimpleType that it may be allocated for.
  uint32_t Types;
  RegUnitMask Units;
};

/// Where a CallingConvention record puts values. Target.td explains the fields.
struct CallingConvention {
  llvm::ArrayRef<PhysReg> IntegerArguments{}, IntegerResults{},
      FloatArguments{}, FloatResults{}, NarrowArguments{};
  PhysReg StructReturn = 0, StructResult = 0, StaticChain = 0, JumpRegister = 0;
  bool FloatsUseIntegerRegisters = false, PairsStartEven = false,
       VariadicPairsStartEven = false, SplitsValues = false;
  bool PopsArguments = false, AllowsVariadic = true, SharesPositions = false,
       CopiesLongValues = false;
  /// The size of the return address if a call pushes it, or else zero.
  uint8_t PushedByCall = 0;
  /// The target has no record of this name.
  bool IsRefused = false;
  /// A bit for each CallConv to which a jump would lose a saved register.
  uint32_t BarredTailCalls = 0;
  bool SplitsByVal = false, OnlyLeadingFloats = false,
       InRegFillsFromTop = false;
  uint16_t ReservedArgumentBytes = 0;
};

/// The generated half of a TargetLowering.
struct LoweringTables {
  /// A bit for each SimpleType. TargetLowering adds its ClassTypes.
  uint32_t LegalTypes;
  llvm::ArrayRef<ActionRow> Actions;
  llvm::ArrayRef<CondCodeRow> ExpandedCondCodes;
  /// From ISD::FirstTargetOpcode and ISD::FirstTargetEffectOpcode on.
  llvm::ArrayRef<const char *> NodeNames, EffectNodeNames;
  /// By PhysReg, for dumps.
  llvm::ArrayRef<const char *> RegisterNames;
  /// By PhysReg.
  llvm::ArrayRef<NamedRegister> NamedRegisters{};
  llvm::ArrayRef<TypeRow> ClassTypes{}, PointerTypes{};
  std::array<CallingConvention, NumCallConvs> Conventions{};
  uint8_t StackAlignment = 16;
  /// How many results each of the target's effects has.
  llvm::ArrayRef<uint8_t> EffectNodeResults{};
  const IntrinsicTable *Intrinsics = nullptr;

  MVT getPointerType(FeatureMask Features) const;
};

/// What differs between platforms, of the things that a module may ask for.
struct PlatformABI {
  /// As the module flag "target-abi" has it. If empty, that flag is taken to be
  /// of the target that the front end had in this one's place.
  llvm::StringRef Name{};
  /// The GNU property that lists an object's protections, and the bit of each.
  /// The target has only those whose bits are not zero.
  uint32_t PropertyType = 0;
  uint32_t BranchTargetsBit = 0, SignedReturnsBit = 0, ShadowStackBit = 0;
  /// loadStackGuard reads the thread's own block, and not a variable.
  bool HasGuardInThreadBlock = false;
  /// The C++ runtime keeps a list of the cleanups that are running.
  bool TracksCleanups = false;
  /// The bytes of the no-op of patchable entries, if the target has those.
  llvm::StringRef Nop{};
  /// What a jump may land on has this size, and a function that has any has
  /// one at its entry even if its address is not taken.
  uint8_t MarkerSize = 4;
  bool MarksEveryEntry = false;
  /// The profiler that a function calls before its prologue, if there is one.
  llvm::StringRef EntryHook{};
  /// The profiler that it calls after its prologue gets the return address.
  bool PassesCallerToProfiler = false;
  /// Symbols that are far from the code have sections of their own.
  bool HasLargeSections = false;
  /// Why a function may have no floats, if it may not. It may still use
  /// vectors.
  llvm::StringRef FloatRefusal{};
  /// The processor calls a handler of interrupts as C code would.
  bool HasPlainHandlers = false;
};

/// One legal piece of an argument or a result. The pieces of one value are
/// adjacent, in the order that they have in memory.
struct ArgPart {
  /// The target may change it to an integer type that is at least as wide. The
  /// piece then travels as its bits, sign-extended.
  MVT VT{};
  /// The position of the value in the signature, and how many pieces it has.
  uint32_t Index = 0, NumParts = 1;
  /// The target sets one of these two. A byval argument has a single piece,
  /// whose `StackOffset` is that of the copy.
  uint32_t StackOffset = 0;
  PhysReg Reg = 0;
  /// A byval argument may have its first words in this many consecutive
  /// registers from `Reg` on. Any rest is then the first thing on the stack, at
  /// `StackOffset`, and there must be room just below that for those words.
  uint8_t NumByValRegs = 0;
  /// The piece is the address of a copy that the caller makes of the value, of
  /// one of its carriers, or of the bytes of a byval argument.
  bool IsReference = false;
  /// The value is a scalar of a legal type that travels as it is.
  bool IsWhole = false;
  /// A float of two words may be in two integer registers. This one then has
  /// the word that comes second in memory.
  PhysReg SecondReg = 0;
};

/// The part of a convention that is applied before the target gives out places.
struct PassingRules {
  /// A vector travels as `Count` vectors or scalars of type `VT`. They have its
  /// lanes in order, and may have more or wider ones.
  struct Carriers {
    MVT VT;
    unsigned Count;
  };
  Carriers getCarriers(MVT VT) const;

  /// The least size of a vector that travels whole: 64 or 128 bits, or zero if
  /// none does.
  uint8_t MinVectorBits = 0;
  uint16_t MaxVectorBits = 128;
  /// How a vector of another shape is made to fit, if it can be.
  enum : uint8_t { ByLanes, WiderLanes, MoreLanes } Reshaping = ByLanes;
  /// A lone lane of 8 to 32 bits, other than a half, gets more beside it.
  bool PadsSingleLanes = false;
  /// An argument of more integer pieces is passed by reference, with a word for
  /// each piece.
  uint16_t MaxIntegerPieces = UINT16_MAX;
  bool PassesByValByReference = false;
  /// The bits above a half are ones, so that it reads as a NaN of a wider type.
  bool BoxesHalves = false;
  /// The linker turns a call of an absent weak function into a no-op. After a
  /// jump that was treated so, whatever lies next would run.
  bool SkipsAbsentCallees = false;
  /// A tail call reaches even a callee that has a name through a register.
  bool JumpsThroughRegisters = false;
  /// A call and a return are shorter than a tail call.
  bool AvoidsTailCalls = false;
};

/// What the arguments of a call use up.
struct ArgumentUsage {
  uint32_t StackSize = 0;
  uint8_t NumIntegerRegs = 0, NumFloatRegs = 0;
  uint8_t Log2StackAlign = 0;
  /// That of the signature. The target need not set it.
  CallConv Convention = CallConv::C;
};

/// A register that a call sets, or a function reads, besides the arguments.
struct ExtraRegister {
  PhysReg Reg = 0;
  MVT VT{};
  SDValue Value{};
};

class TargetLowering {
public:
  TargetLowering(const LoweringTables &Tables, FeatureMask Features,
                 DataLayout Layout);
  virtual ~TargetLowering();

  const DataLayout &getDataLayout() const { return Layout; }
  FeatureMask getFeatures() const { return Features; }
  bool hasFeatures(FeatureMask Wanted) const {
    return (Features & Wanted) == Wanted;
  }
  bool isTypeLegal(MVT VT) const {
    return (Tables.LegalTypes >> index(VT.getSimple()) & 1) != 0;
  }
  /// `VT` is the type of the result, or of operand 0 for an opcode that is
  /// ISD::KeyedByOperand. A target's own nodes are always legal.
  LegalizeAction getOperationAction(ISD::NodeType Opc, MVT VT,
                                    MVT SecondVT = {}) const {
    if (ISD::isTargetOpcode(Opc))
      return LegalizeAction::Legal;
    return Actions[RowOf[index(SecondVT.getSimple())][Opc]]
                  [index(VT.getSimple())];
  }
  bool isOperationLegal(ISD::NodeType Opc, MVT VT, MVT SecondVT = {}) const {
    return getOperationAction(Opc, VT, SecondVT) == LegalizeAction::Legal;
  }
  bool isOperationLegalOrCustom(ISD::NodeType Opc, MVT VT,
                                MVT SecondVT = {}) const {
    LegalizeAction Action = getOperationAction(Opc, VT, SecondVT);
    return Action == LegalizeAction::Legal || Action == LegalizeAction::Custom;
  }
  bool isCondCodeLegal(ISD::CondCode CC, MVT VT) const {
    return (ExpandedCondCodes[index(VT.getSimple())] >> CC & 1) == 0;
  }
  const LoweringTables &getTables() const { return Tables; }

  /// Builds a `Custom` operation from other nodes, which are legalized in turn.
  /// DAG.getRawNode(Desc) keeps it as it is. An effect without a value returns
  /// the new chain. No result at all asks for the generic expansion.
  virtual std::optional<ValuePair>
  lowerOperation(SelectionDAG &DAG, const NodeDesc &Desc) const = 0;

  /// The lanes of the legal vector `V` from `First` on, extended to fill the
  /// legal `VT`. A target that gives no value for any part gets shuffles.
  virtual SDValue extendLanes(SelectionDAG &, SDValue /*V*/, unsigned /*First*/,
                              MVT /*VT*/, bool /*IsSigned*/) const {
    return {};
  }

  /// A better form of a node, or no value. It runs after the generic combines.
  virtual SDValue combineNode(SelectionDAG &DAG, const NodeDesc &Desc) const;

  /// Builds a call of an intrinsic that no IntrinsicRule covers, named as in
  /// IR. `VT` is MVT::Other if it has no result. Nothing means it is
  /// unsupported.
  virtual std::optional<SDValue>
  buildIntrinsic(SelectionDAG & /*DAG*/, llvm::StringRef /*Name*/, MVT /*VT*/,
                 llvm::ArrayRef<SDValue> /*Args*/) const {
    return std::nullopt;
  }

  /// For vectors, these two describe every lane.
  virtual void computeKnownBitsForTargetNode(const SelectionDAG &DAG, SDValue V,
                                             llvm::KnownBits &Known,
                                             unsigned Depth) const;
  virtual unsigned computeNumSignBitsForTargetNode(const SelectionDAG &DAG,
                                                   SDValue V,
                                                   unsigned Depth) const;

  /// How many instructions put the lanes of one `VT` in any order, with zeros
  /// among them. A longer chain of shuffles is worth merging.
  virtual unsigned getCostOfAnyShuffle(MVT /*VT*/) const { return UINT_MAX; }

  /// Whether memcpy and the like should use `VT` at any address.
  virtual bool allowsMisalignedAccess(MVT /*VT*/) const { return false; }
  /// If so, a scalar access that may be misaligned is made in aligned pieces.
  virtual bool trapsOnMisalignedAccess() const { return false; }
  /// Whether an indexed load or store, where it is legal, can step this far.
  virtual bool isLegalIndexedOffset(IndexedMode /*Mode*/, MVT /*MemVT*/,
                                    int64_t /*Offset*/) const {
    return false;
  }

  // For floats whose rounding and exceptions a program looks at.

  /// Whether the target's own `setcc` raises nothing for a quiet NaN.
  virtual bool comparesQuietly() const { return false; }
  /// False if the type is left to routines that ignore the processor's mode.
  virtual bool heedsRoundingMode(MVT /*VT*/) const { return true; }

  /// A switch with more cases takes several tables.
  virtual uint32_t getMaxJumpTableEntries() const { return UINT32_MAX; }

  virtual PlatformABI getPlatformABI() const { return {}; }
  /// Reads the secret of the stack protector; by default, __stack_chk_guard.
  virtual SDValue loadStackGuard(SelectionDAG &DAG) const;

  /// Whether pointers of this address space of the IR are offsets into a
  /// segment, and the address that memory nodes take for one.
  virtual bool isSegment(unsigned /*AddressSpace*/) const { return false; }
  virtual SDValue getSegmentAddress(SelectionDAG &, unsigned /*AddressSpace*/,
                                    SDValue Offset) const {
    return Offset;
  }
  /// The address space of the thread's block, as -mstack-protector-guard-reg
  /// names it, or zero. Without a name it depends on the code model.
  virtual unsigned findGuardSegment(llvm::StringRef /*Register*/,
                                    bool /*IsKernel*/) const {
    return 0;
  }

  // Inline assembly. AsmLowering.h has the types, and helpers for these.

  /// Where one code of a constraint, such as "r" or "{r0}", would put a value.
  /// The default knows the codes that mean the same on all targets.
  virtual AsmPlace findAsmPlace(llvm::StringRef Code, const AsmValue &V) const;
  /// Writes `Before` and `After` for a statement that has Named operands. It
  /// may first choose their names, among those that are not clobbered.
  virtual void
  carryAsmOperands(AsmStatement &,
                   llvm::ArrayRef<std::string> /*Clobbers*/) const {}
  /// The mnemonic of a jump.
  virtual llvm::StringRef getAsmJump() const { return "b"; }
  /// Allocatable registers that the features keep for the program's own use.
  virtual RegUnitMask getReservedByUser() const { return 0; }

  // The calling convention.

  const CallingConvention &getConvention(CallConv Id) const {
    return Tables.Conventions[index(Id)];
  }
  /// The alignment of the stack pointer at a call.
  unsigned getStackAlignment() const { return Tables.StackAlignment; }
  virtual PassingRules getPassingRules() const;
  /// The type whose legal pieces carry a scalar, or one carrier of a vector. If
  /// it is another, it gets the bits of the value, extended as the flags of
  /// `Arg` say.
  virtual MVT getPassingType(const ArgInfo &Arg, const Signature &Sig,
                             bool IsResult) const;
  /// Why other compilers would not find the values where they were laid out,
  /// or nothing. Only asked of a signature that is unusual and not local.
  virtual std::string findDisagreement(const Signature & /*Sig*/,
                                       llvm::ArrayRef<ArgPart> /*Args*/) const {
    return {};
  }
  virtual ArgumentUsage
  layOutArguments(const Signature &Sig,
                  llvm::MutableArrayRef<ArgPart> Parts) const = 0;
  /// Returns false if they do not fit in registers; they then go through a
  /// hidden sret argument. A result that is left without a register is passed
  /// by the next two functions.
  virtual bool layOutResults(const Signature &Sig,
                             llvm::MutableArrayRef<ArgPart> Parts) const = 0;
  /// How C passes a struct that follows the parameters of `Before`, or returns
  /// one. Nothing if the target does not know.
  virtual std::optional<StructPassing>
  classifyStruct(const StructLayout &Struct, const Signature &Before,
                 bool IsResult) const;
  /// Called just before the return, last result first.
  virtual void sendSpecialResult(SelectionDAG &DAG, SDValue Value) const;
  /// Called just after the call, first result first.
  virtual SDValue receiveSpecialResult(SelectionDAG &DAG, MVT VT) const;

  /// What a variadic call passes besides its arguments, if anything.
  virtual ExtraRegister getVariadicCallRegister(SelectionDAG &DAG,
                                                ArgumentUsage Used) const;
  /// Appends the registers that may hold a function's variadic arguments.
  virtual void getVariadicRegisters(ArgumentUsage Fixed,
                                    std::vector<ExtraRegister> &Regs) const;
  /// Saves those, now with their values, on entry. Returns the save area.
  virtual SDValue
  saveVariadicRegisters(SelectionDAG &DAG, ArgumentUsage Fixed,
                        llvm::ArrayRef<ExtraRegister> Regs) const;
  virtual void lowerVAStart(SelectionDAG &DAG, SDValue List,
                            ArgumentUsage Fixed, SDValue SaveArea) const;

protected:
  /// For a convention with NarrowArguments: gives each piece of an integer the
  /// first free register of its list, if any is left.
  void assignIntegerRegisters(const Signature &Sig,
                              llvm::MutableArrayRef<ArgPart> Parts,
                              bool (*IsNarrow)(const ArgInfo &)) const;
  /// What findDisagreement has to say of such a convention.
  std::string findOverflowDisagreement(const Signature &Sig,
                                       llvm::ArrayRef<ArgPart> Args) const;

private:
  LoweringTables Tables;
  FeatureMask Features;
  DataLayout Layout;
  /// By the second type and the opcode: a row of `Actions`. Most pairs share
  /// the first, which expands every type.
  std::array<std::array<uint16_t, ISD::NumGenericOpcodes>, NumSimpleTypes>
      RowOf{};
  std::vector<std::array<LegalizeAction, NumSimpleTypes>> Actions;
  std::array<uint32_t, NumSimpleTypes> ExpandedCondCodes{};
};

} // namespace dagsel
