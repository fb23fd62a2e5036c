// The System V ABI for x86-64, and Microsoft's. The front end has already
// classified C's aggregates, so what arrives here are scalars, vectors and
// byval pointers.

#include "X86.h"
#include "X86Lowering.h"
#include "dagsel/SelectionDAG/CommonLowering.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace dagsel;
using namespace dagsel::X86;
using llvm::ArrayRef;
using llvm::MutableArrayRef;

namespace {

constexpr unsigned NumX87Results = 2;

/// How many XMM registers a piece of a result may choose from.
unsigned countFloatResults(const CallingConvention &ABI, MVT PartVT, MVT Lane) {
  if (Lane == MVT::f128)
    return 2;
  if (PartVT.isVector())
    return 4;
  return Lane.isShortFloat() ? 3 : ABI.FloatResults.size();
}

/// The members of a va_list, by offset.
enum ListField : uint8_t {
  IntegerOffset = 0,
  FloatOffset = 4,
  OverflowArea = 8,
  RegisterArea = 16,
  ListSize = 24
};
/// Its register area has room for six integers and eight vectors.
constexpr unsigned IntegerAreaSize = 6 * 8;
constexpr unsigned RegisterAreaSize = IntegerAreaSize + 8 * 16;

/// Microsoft's convention. Even an argument in a register has a slot on the
/// stack, and so a va_list is just a pointer.
ArgumentUsage layOutByPosition(const CallingConvention &ABI,
                               const Signature &Sig,
                               MutableArrayRef<ArgPart> Parts) {
  uint32_t NumRegisters = ABI.IntegerArguments.size(), Position = 0;
  for (ArgPart &Part : Parts) {
    if (Sig.Params[Part.Index].Flags & ArgInfo::Nest) {
      Part.Reg = ABI.StaticChain;
      continue;
    }
    if (Position < NumRegisters)
      Part.Reg = Part.VT.isInteger() ? ABI.IntegerArguments[Position]
                                     : ABI.FloatArguments[Position];
    Part.StackOffset = 8 * Position++;
  }
  auto Taken = static_cast<uint8_t>(std::min(Position, NumRegisters));
  return {.StackSize = 8 * std::max(Position, NumRegisters),
          .NumIntegerRegs = Taken,
          .NumFloatRegs = Taken};
}

bool hasPointerAsList(const SelectionDAG &DAG) {
  return DAG.getTarget()
      ->getConvention(DAG.getSignature().Convention)
      .SharesPositions;
}

SDValue getIncomingAddress(SelectionDAG &DAG, int64_t Offset, uint64_t Size) {
  return DAG.getFrameIndex(
      DAG.addFrameObject({.Size = Size,
                          .Offset = Offset,
                          .Log2Align = 3,
                          .Role = FrameObject::IncomingArgument}));
}

} // namespace

MVT X86Lowering::getPassingType(const ArgInfo &Arg, const Signature &Sig,
                                bool IsResult) const {
  if (Arg.VT.isFloatingPoint() && hasFeatures(FeatureSSE2))
    return Arg.VT.isShortFloat() ? MVT::f32
           : Arg.VT == MVT::f128 ? MVT::v2i64
                                 : Arg.VT;
  // Of C's types only a bool result is extended, and only to a byte.
  if (IsResult && Arg.VT == MVT::i1)
    return Arg.Flags & ArgInfo::ZExt ? MVT::i1 : MVT::i8;
  if (IsResult && (Arg.VT == MVT::i8 || Arg.VT == MVT::i16))
    return Arg.VT;
  // Microsoft's callers extend nothing to 32 bits.
  if (Sig.Convention == CallConv::Win64 && !IsResult &&
      Arg.VT.getSizeInBits() <= 16)
    return Arg.VT.getSizeInBits() <= 8 ? MVT::i8 : MVT::i16;
  return TargetLowering::getPassingType(Arg, Sig, IsResult);
}

std::string X86Lowering::findDisagreement(const Signature &Sig,
                                          ArrayRef<ArgPart> Args) const {
  if (!hasFeatures(FeatureAVX512))
    return findOverflowDisagreement(Sig, Args);
  for (const ArgInfo &Arg :
       llvm::concat<const ArgInfo>(Sig.Params, Sig.Results)) {
    unsigned Bits = std::max(8U, std::bit_ceil(Arg.VT.getScalarSizeInBits()));
    if (Bits <= 64 && Bits * Arg.VT.getNumLanes() > 256)
      return "cannot pass or return " + Arg.VT.getName() +
             ": with AVX-512 it belongs in a ZMM register, which is not "
             "supported";
  }
  return findOverflowDisagreement(Sig, Args);
}

ArgumentUsage
X86Lowering::layOutArguments(const Signature &Sig,
                             MutableArrayRef<ArgPart> Parts) const {
  const CallingConvention &ABI = getConvention(Sig.Convention);
  if (ABI.SharesPositions) [[unlikely]]
    return layOutByPosition(ABI, Sig, Parts);
  ArgumentUsage Used;
  if (!ABI.NarrowArguments.empty()) [[unlikely]] {
    assignIntegerRegisters(Sig, Parts, [](const ArgInfo &Arg) {
      return Arg.VT.getScalarSizeInBits() <= 16;
    });
    Used.NumIntegerRegs = ABI.IntegerArguments.size();
  }
  auto Push = [&](ArgPart &Part, uint32_t Size, uint8_t Log2Align) {
    Part.StackOffset = llvm::alignTo(Used.StackSize, uint64_t{1} << Log2Align);
    Used.StackSize = llvm::alignTo(Part.StackOffset + Size, 8);
    Used.Log2StackAlign = std::max(Used.Log2StackAlign, Log2Align);
  };
  for (size_t I = 0; I != Parts.size(); ++I) {
    ArgPart &Part = Parts[I];
    if (Part.Reg)
      continue;
    const ArgInfo &Arg = Sig.Params[Part.Index];
    size_t FreeIntegers = ABI.IntegerArguments.size() - Used.NumIntegerRegs;
    bool IsFirst = I == 0 || Parts[I - 1].Index != Part.Index;
    if (Arg.Flags & ArgInfo::ByVal) {
      Push(Part, std::max(Arg.ByValSize, 1U), Arg.Log2ByValAlign);
    } else if ((Arg.Flags & ArgInfo::Nest) && ABI.StaticChain) {
      Part.Reg = ABI.StaticChain;
    } else if (Arg.VT.getScalarType() == MVT::f80 ||
               (Arg.VT == MVT::i128 && Arg.Within == ArgInfo::Alone &&
                IsFirst && FreeIntegers < 2)) {
      // Neither is ever split between a register and the stack.
      Push(Part, 8, 4);
      Push(Parts[++I], 8, 3);
    } else if (Part.VT.isScalarInteger() && FreeIntegers != 0) {
      Part.Reg = ABI.IntegerArguments[Used.NumIntegerRegs++];
    } else if (!Part.VT.isScalarInteger() &&
               Used.NumFloatRegs != ABI.FloatArguments.size() &&
               !(Sig.IsVarArg && Part.VT.getSizeInBits() > 128)) {
      Part.Reg = ABI.FloatArguments[Used.NumFloatRegs++];
    } else {
      Push(Part, Part.VT.getStoreSize(),
           Part.VT.isVector() ? std::countr_zero(Part.VT.getStoreSize()) : 3);
    }
  }
  return Used;
}

bool X86Lowering::layOutResults(const Signature &Sig,
                                MutableArrayRef<ArgPart> Parts) const {
  const CallingConvention &ABI = getConvention(Sig.Convention);
  unsigned NumIntegers = 0, NumFloats = 0, NumX87 = 0;
  for (size_t I = 0; I != Parts.size(); ++I) {
    ArgPart &Part = Parts[I];
    MVT Lane = Sig.Results[Part.Index].VT.getScalarType();
    if (Lane == MVT::f80) {
      ++NumX87;
      ++I;
    } else if (Part.VT.isScalarInteger()) {
      if (NumIntegers == ABI.IntegerResults.size())
        return false;
      Part.Reg = ABI.IntegerResults[NumIntegers++];
    } else if (NumFloats < countFloatResults(ABI, Part.VT, Lane)) {
      Part.Reg = ABI.FloatArguments[NumFloats++];
    } else if (Part.VT == Lane) {
      // A float or a double goes on to the x87 stack.
      ++NumX87;
    } else {
      return false;
    }
  }
  return NumX87 <= NumX87Results;
}

ExtraRegister X86Lowering::getVariadicCallRegister(SelectionDAG &DAG,
                                                   ArgumentUsage Used) const {
  if (getConvention(Used.Convention).SharesPositions)
    return {};
  return {RAX, MVT::i32, DAG.getConstant(Used.NumFloatRegs, MVT::i32)};
}

void X86Lowering::getVariadicRegisters(ArgumentUsage Fixed,
                                       std::vector<ExtraRegister> &Regs) const {
  const CallingConvention &ABI = getConvention(Fixed.Convention);
  for (PhysReg Reg : ABI.IntegerArguments.slice(Fixed.NumIntegerRegs))
    Regs.push_back({Reg, MVT::i64});
  if (ABI.SharesPositions || !hasFeatures(FeatureSSE2))
    return;
  // AL says how many of these hold arguments, but saving all needs no branch.
  for (PhysReg Reg : ABI.FloatArguments.slice(Fixed.NumFloatRegs))
    Regs.push_back({Reg, MVT::v2i64});
}

SDValue X86Lowering::saveVariadicRegisters(SelectionDAG &DAG,
                                           ArgumentUsage Fixed,
                                           ArrayRef<ExtraRegister> Regs) const {
  if (hasPointerAsList(DAG)) {
    int64_t Size = 8 * Regs.size();
    SDValue Slots = getIncomingAddress(DAG, Fixed.StackSize - Size, Size);
    for (auto [I, Reg] : llvm::enumerate(Regs))
      storeField(DAG, Slots, 8 * I, Reg.Value);
    return Slots;
  }
  SDValue Area = DAG.createStackTemporary(RegisterAreaSize, 16);
  unsigned NextInteger = 8 * Fixed.NumIntegerRegs;
  unsigned NextFloat = IntegerAreaSize + 16 * Fixed.NumFloatRegs;
  for (const ExtraRegister &Reg : Regs) {
    unsigned &Offset = Reg.VT.isVector() ? NextFloat : NextInteger;
    storeField(DAG, Area, Offset, Reg.Value);
    Offset += Reg.VT.getStoreSize();
  }
  return Area;
}

void X86Lowering::lowerVAStart(SelectionDAG &DAG, SDValue List,
                               ArgumentUsage Fixed, SDValue SaveArea) const {
  if (hasPointerAsList(DAG))
    return storeField(DAG, List, 0, SaveArea);
  storeField(DAG, List, IntegerOffset,
             DAG.getConstant(uint64_t{8} * Fixed.NumIntegerRegs, MVT::i32));
  storeField(
      DAG, List, FloatOffset,
      DAG.getConstant(IntegerAreaSize + 16 * Fixed.NumFloatRegs, MVT::i32));
  storeField(DAG, List, OverflowArea,
             getIncomingAddress(DAG, Fixed.StackSize, 0));
  storeField(DAG, List, RegisterArea, SaveArea);
}

void X86Lowering::lowerVACopy(SelectionDAG &DAG, SDValue To, SDValue From) {
  DAG.getNode(ISD::MEMCPY, MVT::Other,
              {To, From,
               DAG.getConstant(hasPointerAsList(DAG) ? 8 : ListSize, MVT::i64)},
              MemOperand().pack());
}

SDValue X86Lowering::lowerVAArg(SelectionDAG &DAG, SDValue List, MVT VT) {
  int64_t Size = llvm::alignTo(VT.getStoreSize(), 8);
  if (hasPointerAsList(DAG)) {
    SDValue Slot = loadField(DAG, List, 0, MVT::i64);
    bool IsCopy = Size > 8 && !VT.isScalarInteger();
    storeField(DAG, List, 0, DAG.getMemBasePlusOffset(Slot, IsCopy ? 8 : Size));
    return DAG.getLoad(VT, IsCopy ? loadField(DAG, Slot, 0, MVT::i64) : Slot,
                       MemOperand::aligned(8));
  }
  SDValue Overflow = loadField(DAG, List, OverflowArea, MVT::i64);
  SDValue Address = Overflow;
  if (Size > 8)
    Address = DAG.getNodeWithImm(
        ISD::AND, DAG.getMemBasePlusOffset(Address, Size - 1), -Size);
  SDValue NextOverflow = DAG.getMemBasePlusOffset(Address, Size);

  if (VT != MVT::f80) {
    bool IsInteger =
        VT.isScalarInteger() || !DAG.getTarget()->hasFeatures(FeatureSSE2);
    ListField Field = IsInteger ? IntegerOffset : FloatOffset;
    SDValue Offset = loadField(DAG, List, Field, MVT::i32);
    SDValue Next = DAG.getNodeWithImm(ISD::ADD, Offset, IsInteger ? Size : 16);
    SDValue Fits = DAG.getSetCC(
        Next,
        DAG.getConstant(IsInteger ? IntegerAreaSize : RegisterAreaSize,
                        MVT::i32),
        ISD::SETULE);
    SDValue Area = loadField(DAG, List, RegisterArea, MVT::i64);
    Address = DAG.getSelect(Fits,
                            DAG.getNode(ISD::ADD, MVT::i64, Area,
                                        DAG.getZExtOrTrunc(Offset, MVT::i64)),
                            Address);
    NextOverflow = DAG.getSelect(Fits, Overflow, NextOverflow);
    storeField(DAG, List, Field, DAG.getSelect(Fits, Next, Offset));
  }
  storeField(DAG, List, OverflowArea, NextOverflow);
  return DAG.getLoad(VT, Address, MemOperand::aligned(8));
}
