#include "dagsel/SelectionDAG/Verifier.h"

#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"
#include "dagsel/Support/StackMap.h"

#include "llvm/ADT/Twine.h"

namespace dagsel {
namespace {

using llvm::Twine;
using namespace ISD;

/// Keeps the first rule that is broken. After that the other checks are
/// harmless: an operand that is missing reads as having no type.
class NodeChecker {
public:
  NodeChecker(const SelectionDAG &DAG, const NodeDesc &Desc)
      : DAG(DAG), Desc(Desc), VT(Desc.VT), Pointer(DAG.getPointerType()),
        Mem(MemOperand::unpack(Desc.Payload)) {}

  std::string run() {
    if (isTargetOpcode(Desc.Opc))
      return {};
    bool IsKnown = checkLeaf() || checkArithmetic() || checkConversion() ||
                   checkChoice() || checkVector() || checkMemory() ||
                   checkStackOrControl() || checkProcessorState() ||
                   checkRuntime();
    require(IsKnown, "may not appear in a graph");
    if (Desc.SecondVT != SecondVT && Desc.Opc != CALL &&
        !hasRegisterAssignment(Desc.Opc))
      require(false, SecondVT
                         ? "needs a second result of type " + SecondVT.getName()
                         : "has only one result");
    return std::move(Problem);
  }

private:
  void require(bool Holds, const Twine &Otherwise) {
    if (!Holds && Problem.empty())
      Problem = Otherwise.str();
  }
  MVT type(unsigned I) const {
    return I < Desc.Ops.size() ? DAG.getType(Desc.Ops[I]) : MVT();
  }
  void count(unsigned Wanted) {
    if (Desc.Ops.size() != Wanted)
      require(false, "needs " + Twine(Wanted) +
                         (Wanted == 1 ? " operand" : " operands") + ", not " +
                         Twine(Desc.Ops.size()));
  }
  void operandIs(unsigned I, bool Holds, const Twine &Wanted) {
    if (!Holds && Problem.empty())
      require(false, "needs " + Wanted + " as operand " + Twine(I) + ", not " +
                         type(I).getName());
  }
  void operand(unsigned I, MVT Wanted) {
    if (type(I) != Wanted && Problem.empty())
      operandIs(I, false, Wanted.getName());
  }
  void operands(std::initializer_list<MVT> Types) {
    count(Types.size());
    unsigned I = 0;
    for (MVT Wanted : Types)
      operand(I++, Wanted);
  }
  void allOperands(unsigned Count, MVT Wanted) {
    count(Count);
    for (unsigned I = 0; I != Desc.Ops.size(); ++I)
      operand(I, Wanted);
  }
  void resultIs(bool Holds, const Twine &Wanted) {
    if (!Holds && Problem.empty())
      require(false, "gives " + Wanted + ", not " + VT.getName());
  }
  void result(MVT Wanted) {
    if (VT != Wanted && Problem.empty())
      resultIs(false, Wanted.getName());
  }
  void integers(unsigned Count) {
    resultIs(VT.isInteger(), "an integer");
    allOperands(Count, VT);
  }
  void floats(unsigned Count) {
    resultIs(VT.isFloatingPoint(), "a float");
    allOperands(Count, VT);
  }
  void effect(std::initializer_list<MVT> Types) {
    result(MVT::Other);
    operands(Types);
  }
  static bool isValue(MVT T) { return T.isInteger() || T.isFloatingPoint(); }
  static bool haveSameLanes(MVT A, MVT B) {
    return A.isVector() == B.isVector() && A.getNumLanes() == B.getNumLanes();
  }
  static bool isMaskFor(MVT Mask, MVT Data) {
    return Mask.isVector() && Mask.isInteger() && haveSameLanes(Mask, Data);
  }
  static bool isNarrower(MVT Narrow, MVT Wide) {
    return haveSameLanes(Narrow, Wide) && isValue(Narrow) &&
           Narrow.isInteger() == Wide.isInteger() &&
           Narrow.getScalarSizeInBits() < Wide.getScalarSizeInBits();
  }
  void convert(bool FromInteger, bool ToInteger);
  void subvector(MVT Part, MVT Whole);
  void memoryType(MVT Accessed);

  bool checkLeaf();
  bool checkArithmetic();
  bool checkConversion();
  bool checkChoice();
  bool checkVector();
  bool checkMemory();
  bool checkStackOrControl();
  bool checkProcessorState();
  bool checkRuntime();
  void stackMap();

  const SelectionDAG &DAG;
  const NodeDesc &Desc;
  MVT VT, Pointer, SecondVT;
  MemOperand Mem;
  std::string Problem;
};

bool NodeChecker::checkLeaf() {
  switch (Desc.Opc) {
  case Constant:
    resultIs(VT.isScalarInteger(), "a scalar integer");
    require(VT.getSizeInBits() >= 64 || Desc.Payload >> VT.getSizeInBits() == 0,
            "has bits above its type");
    break;
  case ConstantFP:
    resultIs(VT.isFloatingPoint() && !VT.isVector(), "a scalar float");
    break;
  case UNDEF:
  case BlockParam:
    resultIs(isValue(VT), "a value");
    break;
  case GlobalAddress:
  case TLS_ADDRESS:
    result(Pointer);
    require(uint32_t(Desc.Payload) - 1 < DAG.getModule().getSymbolLimit() - 1,
            "names no symbol");
    break;
  case FrameIndex:
    result(Pointer);
    require(Desc.Payload < DAG.frameObjects().size(), "names no frame object");
    break;
  default:
    return false;
  }
  count(0);
  return true;
}

bool NodeChecker::checkArithmetic() {
  switch (Desc.Opc) {
  case FREEZE:
    resultIs(isValue(VT), "a value");
    operands({VT});
    return true;
  case AssertZext:
  case AssertSext:
  case SIGN_EXTEND_INREG: {
    integers(1);
    MVT From = MVT::fromRaw(Desc.Payload);
    require(From.isScalarInteger() &&
                From.getSizeInBits() <= VT.getScalarSizeInBits(),
            "needs a scalar integer type no wider than its own");
    return true;
  }
  case BSWAP:
    require(VT.getScalarSizeInBits() % 8 == 0, "needs whole bytes");
    [[fallthrough]];
  case ABS:
  case CTPOP ... CTTZ_ZERO_UNDEF:
  case BITREVERSE:
    integers(1);
    return true;
  case ADD ... ROTR:
  case SMIN ... UMAX:
  case SADDSAT ... AVGCEILU:
    integers(2);
    return true;
  case FSHL:
  case FSHR:
    integers(3);
    return true;
  case SADDO ... UMULO:
    integers(2);
    // Like any vector condition, the second result may have wider lanes.
    SecondVT = isMaskFor(Desc.SecondVT, VT) ? Desc.SecondVT
                                            : VT.changeElementType(MVT::i1);
    return true;
  case SMUL_LOHI ... UDIVREM:
    integers(2);
    SecondVT = VT;
    return true;
  case ADD_PARTS ... SRA_PARTS:
    integers(Desc.Opc < SHL_PARTS ? 4 : 3);
    SecondVT = VT;
    return true;
  case BUILD_PAIR:
    resultIs(VT.isScalarInteger() && VT.getSizeInBits() % 2 == 0,
             "a scalar integer of even width");
    allOperands(2, MVT::getInteger(VT.getScalarSizeInBits() / 2));
    return true;
  case EXTRACT_ELEMENT:
    resultIs(VT.isScalarInteger(), "a scalar integer");
    operands({MVT::getInteger(2 * VT.getScalarSizeInBits())});
    require(Desc.Payload < 2, "needs half 0 or half 1");
    return true;
  case FNEG:
  case FABS:
  case FSQRT:
  case FFLOOR ... FROUNDEVEN:
    floats(1);
    return true;
  case FADD ... FREM:
  case FCOPYSIGN:
  case FMINNUM ... FMAXIMUM:
    floats(2);
    return true;
  case FMA:
    floats(3);
    return true;
  default:
    return false;
  }
}

void NodeChecker::convert(bool FromInteger, bool ToInteger) {
  count(1);
  resultIs(isValue(VT) && VT.isInteger() == ToInteger,
           ToInteger ? "an integer" : "a float");
  operandIs(0, isValue(type(0)) && type(0).isInteger() == FromInteger,
            FromInteger ? "an integer" : "a float");
  operandIs(0, haveSameLanes(type(0), VT), "as many lanes as it gives");
}

bool NodeChecker::checkConversion() {
  switch (Desc.Opc) {
  case TRUNCATE:
  case FP_ROUND:
    convert(Desc.Opc == TRUNCATE, Desc.Opc == TRUNCATE);
    // Rounding also leads from one 16-bit format to the other.
    operandIs(0,
              type(0).getSizeInBits() == VT.getSizeInBits() ||
                  isNarrower(VT, type(0)),
              "a wider type");
    return true;
  case ZERO_EXTEND ... ANY_EXTEND:
  case FP_EXTEND:
    convert(Desc.Opc != FP_EXTEND, Desc.Opc != FP_EXTEND);
    operandIs(0, type(0) == VT || isNarrower(type(0), VT), "a narrower type");
    return true;
  case FP_TO_SINT ... FP_TO_UINT_SAT:
    convert(false, true);
    return true;
  case SINT_TO_FP:
  case UINT_TO_FP:
    convert(true, false);
    return true;
  case BITCAST:
    count(1);
    resultIs(isValue(VT), "a value");
    operandIs(0, type(0).getSizeInBits() == VT.getSizeInBits(),
              Twine(VT.getSizeInBits()) + " bits");
    return true;
  default:
    return false;
  }
}

bool NodeChecker::checkChoice() {
  switch (Desc.Opc) {
  case SETCC: {
    allOperands(2, type(0));
    operandIs(0, isValue(type(0)), "a value");
    if (type(0).isVector())
      resultIs(isMaskFor(VT, type(0)), "an integer for each lane");
    else
      result(MVT::i1);
    auto CC = static_cast<CondCode>(Desc.Payload);
    bool ForIntegers =
        isEqualitySetCC(CC) || isSignedIntSetCC(CC) || isUnsignedIntSetCC(CC);
    require(type(0).isInteger() ? ForIntegers : Desc.Payload <= SETTRUE,
            "has a condition that does not suit its operands");
    return true;
  }
  case SELECT:
    resultIs(isValue(VT), "a value");
    operands({MVT::i1, VT, VT});
    return true;
  case VSELECT:
    operands({type(0), VT, VT});
    operandIs(0, isMaskFor(type(0), VT), "an integer for each lane");
    return true;
  default:
    return false;
  }
}

void NodeChecker::subvector(MVT Part, MVT Whole) {
  require(Part.isVector() && Whole.isVector() &&
              Part.getScalarType() == Whole.getScalarType(),
          "needs vectors with one element type");
  require(Desc.Payload < MaxVectorLanes &&
              Desc.Payload + Part.getNumLanes() <= Whole.getNumLanes(),
          "reaches past the last lane");
}

bool NodeChecker::checkVector() {
  MVT Element = VT.getScalarType();
  unsigned Lanes = VT.getNumLanes();
  switch (Desc.Opc) {
  case BUILD_VECTOR:
  case SCALAR_TO_VECTOR:
    resultIs(VT.isVector(), "a vector");
    allOperands(Desc.Opc == BUILD_VECTOR ? Lanes : 1, Element);
    return true;
  case CONCAT_VECTORS:
    resultIs(VT.isVector(), "a vector");
    operandIs(0,
              type(0).isVector() && type(0).getScalarType() == Element &&
                  Lanes % type(0).getNumLanes() == 0,
              "an equal part of the result");
    allOperands(Lanes / type(0).getNumLanes(), type(0));
    return true;
  case EXTRACT_VECTOR_ELT:
    count(2);
    operandIs(0, type(0).isVector(), "a vector");
    operandIs(1, type(1).isScalarInteger(), "a scalar integer");
    result(type(0).getScalarType());
    return true;
  case INSERT_VECTOR_ELT:
    resultIs(VT.isVector(), "a vector");
    operands({VT, Element, type(2)});
    operandIs(2, type(2).isScalarInteger(), "a scalar integer");
    return true;
  case EXTRACT_SUBVECTOR:
    count(1);
    subvector(VT, type(0));
    return true;
  case INSERT_SUBVECTOR:
    operands({VT, type(1)});
    subvector(type(1), VT);
    return true;
  case VECTOR_SHUFFLE: {
    resultIs(VT.isVector(), "a vector");
    operands({VT, VT});
    llvm::ArrayRef<int> Mask = DAG.getShuffleMask(Desc.Payload);
    require(Mask.size() == Lanes, "needs a mask of " + Twine(Lanes) + " lanes");
    for (int Lane : Mask)
      require(Lane >= -1 && Lane < int(2 * Lanes),
              "has no lane " + Twine(Lane) + " to take");
    return true;
  }
  case SLANESUM ... UDOTSUM:
    allOperands(Desc.Opc < SDOTSUM ? 1 : 2, type(0));
    resultIs(VT.isVector() && VT.isInteger(), "a vector of integers");
    operandIs(
        0,
        type(0).isInteger() && type(0).getSizeInBits() == VT.getSizeInBits() &&
            type(0).getNumLanes() > Lanes && type(0).getNumLanes() % Lanes == 0,
        "several integer lanes in the bits of each that it gives");
    return true;
  case SIGN_MASK:
    count(1);
    operandIs(0, type(0).isVector() && type(0).getNumLanes() <= 32,
              "a vector of up to 32 lanes");
    result(MVT::i32);
    return true;
  case VECREDUCE_ADD ... VECREDUCE_SEQ_FMUL:
    if (Desc.Opc >= VECREDUCE_SEQ_FADD)
      operands({type(0), VT});
    else
      count(1);
    operandIs(0, type(0).isVector(), "a vector");
    result(type(0).getScalarType());
    resultIs(VT.isInteger() == (Desc.Opc < VECREDUCE_FMIN),
             VT.isInteger() ? "a float" : "an integer");
    return true;
  default:
    return false;
  }
}

void NodeChecker::memoryType(MVT Accessed) {
  require(isValue(Accessed), "needs a value to load or store");
  // Only the legalizer puts narrow atomics in wider registers.
  if (Desc.Opc >= ATOMIC_LOAD && Desc.Opc <= ATOMIC_CMP_SWAP &&
      DAG.hasEntryRegisters() && Mem.MemVT.isScalarInteger() &&
      isNarrower(Mem.MemVT, Accessed))
    return;
  if (!hasTrait(Desc.Opc, Resizes))
    return require(Mem.MemVT == Accessed || (!Mem.MemVT && Desc.Opc > STORE),
                   "has another type in memory than in its value");
  bool MayBeEqual = Desc.Opc == INDEXED_LOAD || Desc.Opc == INDEXED_STORE;
  require(isNarrower(Mem.MemVT, Accessed) ||
              (MayBeEqual && Mem.MemVT == Accessed),
          "needs a narrower type in memory");
}

bool NodeChecker::checkMemory() {
  bool Stores = hasTrait(Desc.Opc, KeyedByOperand);
  MVT Data = Stores ? type(0) : VT;
  switch (Desc.Opc) {
  case SEXTLOAD:
  case ZEXTLOAD:
    resultIs(VT.isInteger(), "an integer");
    [[fallthrough]];
  case LOAD:
  case EXTLOAD:
  case ATOMIC_LOAD:
    operands({Pointer});
    break;
  case STORE:
  case TRUNCSTORE:
  case ATOMIC_STORE:
    effect({Data, Pointer});
    break;
  case INDEXED_LOAD:
    operands({Pointer, Pointer});
    SecondVT = Pointer;
    break;
  case INDEXED_STORE:
    operands({Data, Pointer, Pointer});
    result(Pointer);
    break;
  case MLOAD ... MSCATTER: {
    MVT Address =
        Desc.Opc < MGATHER ? Pointer : Data.changeElementType(Pointer);
    unsigned Mask = Stores ? 2 : 1;
    if (Stores)
      effect({Data, Address, type(Mask)});
    else
      operands({Address, type(Mask), Data});
    operandIs(Mask, isMaskFor(type(Mask), Data), "an integer for each lane");
    return true;
  }
  case MEMCPY ... MEMSET:
    effect({Pointer, Desc.Opc == MEMSET ? MVT::i8 : Pointer, Pointer});
    return true;
  case ATOMIC_RMW:
    operands({VT, Pointer});
    require(Mem.Operation != AtomicOperation::None, "needs an operation");
    require(Mem.Operation == AtomicOperation::Swap ||
                VT.isFloatingPoint() == isFloatOperation(Mem.Operation),
            "has an operation that does not suit its type");
    break;
  case ATOMIC_CMP_SWAP:
    operands({Pointer, VT, VT});
    SecondVT = MVT::i1;
    break;
  default:
    return false;
  }
  memoryType(Data);
  return true;
}

bool NodeChecker::checkStackOrControl() {
  switch (Desc.Opc) {
  case DYNAMIC_STACKALLOC:
    require(Desc.Payload < 32, "has too large an alignment");
    operands({Pointer});
    result(Pointer);
    return true;
  case STACKSAVE:
  case FRAMEADDR:
  case RETURNADDR:
  case THREADPOINTER:
    count(0);
    result(Pointer);
    return true;
  case VAARG:
    operands({Pointer});
    resultIs(isValue(VT), "a value");
    return true;
  case PREFETCH:
  case STACKRESTORE:
  case VASTART:
  case BUILTIN_LONGJMP:
  case BR_JT:
  case BRIND:
    effect({Pointer});
    return true;
  case VACOPY:
    effect({Pointer, Pointer});
    return true;
  case BUILTIN_SETJMP:
    operands({Pointer, Pointer});
    result(MVT::i32);
    require(
        DAG.Info.CallsReturnsTwice,
        "needs a function that is marked as calling one that returns twice");
    return true;
  case POP_ARGUMENTS:
    effect({Pointer});
    operandIs(0, Problem.empty() && DAG.getOpcode(Desc.Ops[0]) == Constant,
              "a constant");
    return true;
  case ATOMIC_FENCE:
  case COMPILER_BARRIER:
  case TRAP:
  case DEBUGTRAP:
  case BR:
  case BR_UNWIND:
  case BR_ASM:
  case UNREACHABLE:
    effect({});
    return true;
  case BRCOND:
    effect({MVT::i1});
    return true;
  case SWITCH:
    effect({type(0)});
    operandIs(0, type(0).isScalarInteger(), "a scalar integer");
    return true;
  case CALL:
  case LOWERED_CALL:
  case TAIL_CALL:
    require(!Desc.Ops.empty(), "needs a callee");
    operand(0, Pointer);
    return true;
  case OPAQUE:
    operands({Desc.VT});
    return true;
  case INLINE_ASM:
    return true;
  case RET:
  case LOWERED_RET:
  case TokenFactor:
    result(MVT::Other);
    return true;
  default:
    return false;
  }
}

bool NodeChecker::checkProcessorState() {
  switch (Desc.Opc) {
  case GET_ROUNDING:
  case READCYCLECOUNTER:
  case READSTEADYCOUNTER:
    count(0);
    result(Desc.Opc == GET_ROUNDING ? MVT::i32 : MVT::i64);
    return true;
  case SET_ROUNDING:
    effect({MVT::i32});
    return true;
  case SIGNAL_UNORDERED:
    effect({type(0), type(0)});
    operandIs(0, type(0).isFloatingPoint() && !type(0).isVector(),
              "a scalar float");
    return true;
  default:
    return false;
  }
}

void NodeChecker::stackMap() {
  using namespace StackMap;
  result(MVT::Other);
  require(DAG.Info.HasSites, "needs a function that is marked as having sites");
  operand(FlagsOperand, Pointer);
  operand(PatchBytesOperand, Pointer);
  if (!Problem.empty())
    return;
  auto GetNumber = [&](unsigned I) {
    return DAG.getConstantValue(Desc.Ops[I]).value_or(UINT64_MAX);
  };
  uint64_t Flags = GetNumber(FlagsOperand);
  bool IsStandard = (Flags & Standard) != 0;
  require(Flags <= AllFlags && (IsStandard || Flags == 0),
          "has flags that are not known");
  require(GetNumber(PatchBytesOperand) <= (IsStandard ? MaxPatchBytes : 0),
          "has too many bytes to patch");
  for (unsigned I = FirstValueOperand; I != Desc.Ops.size(); ++I) {
    NodeType Opc = DAG.getOpcode(Desc.Ops[I]);
    if (IsStandard)
      operandIs(I, Opc == KEEP || Opc == Constant || Opc == FrameIndex,
                "a keep, a constant or a frame object");
    else
      operandIs(I, Opc == KEEP && type(I) == Pointer, "a keep of a pointer");
  }
}

bool NodeChecker::checkRuntime() {
  switch (Desc.Opc) {
  case KEEP:
  case RELOCATE:
    operands({VT});
    operandIs(0,
              Desc.Opc == KEEP ||
                  (Problem.empty() && DAG.getOpcode(Desc.Ops[0]) == KEEP),
              "a keep");
    return true;
  case STACK_MAP:
    stackMap();
    return true;
  case READ_PINNED:
    count(0);
    result(Pointer);
    break;
  case WRITE_PINNED:
    effect({Pointer});
    break;
  default:
    return false;
  }
  require(DAG.Info.PinnedRegister != 0, "needs a register to have been pinned");
  return true;
}

} // namespace

std::string findBrokenRule(const SelectionDAG &DAG, const NodeDesc &Desc) {
  return NodeChecker(DAG, Desc).run();
}

} // namespace dagsel
