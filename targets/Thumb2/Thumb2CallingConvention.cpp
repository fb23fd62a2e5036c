// The AAPCS and its VFP variant. The front end has already turned C's
// aggregates into arrays of words, groups of up to four like floats, or byval
// pointers.

#include "Thumb2.h"
#include "Thumb2Lowering.h"

#include "llvm/Support/MathExtras.h"

namespace dagsel {

using namespace Thumb2;
using llvm::ArrayRef;
using llvm::MutableArrayRef;

namespace {

constexpr unsigned NumCoreRegisters = 4;
constexpr unsigned MaxFloatMembers = 4;

class ArgumentAllocator {
public:
  ArgumentAllocator(const TargetLowering &TLI, const Signature &Sig,
                    bool IsResult)
      : TLI(TLI), Sig(Sig), Values(IsResult ? Sig.Results : Sig.Params) {}

  ArgumentUsage run(MutableArrayRef<ArgPart> Parts) {
    while (!Parts.empty()) {
      size_t Count = countPartsOfArgument(Parts);
      place(Parts.take_front(Count));
      Parts = Parts.drop_front(Count);
    }
    return Used;
  }

private:
  /// Like members of one aggregate stay together; unlike ones go one by one.
  size_t countPartsOfArgument(ArrayRef<ArgPart> Parts) const {
    uint32_t First = Parts[0].Index, End = First + 1;
    bool IsFloat = Parts[0].VT.isFloatingPoint();
    while (End != Values.size() &&
           (Values[End].Flags & ArgInfo::Follows) != 0 &&
           Values[End].VT == Values[First].VT &&
           (!IsFloat || End - First != MaxFloatMembers))
      ++End;
    return size_t{End - First} * Parts[0].NumParts;
  }

  void place(MutableArrayRef<ArgPart> Parts) {
    const ArgInfo &Arg = Values[Parts[0].Index];
    uint32_t Size = TLI.getPassingType(Arg, Sig, false).getStoreSize();
    if ((Arg.Flags & ArgInfo::Nest) != 0) {
      Parts[0].Reg = R12;
    } else if ((Arg.Flags & ArgInfo::ByVal) != 0) {
      placeByVal(Parts[0], Arg);
    } else if (Parts[0].VT.isFloatingPoint()) {
      if (!takeFloatRegisters(Parts, Size / WordSize))
        push(Parts, Size > WordSize);
    } else {
      auto [First, Count] = takeCoreRegisters(Parts.size(), Size > WordSize);
      for (unsigned I = 0; I != Count; ++I)
        Parts[I].Reg = First + I;
      push(Parts.drop_front(Count), Size > WordSize);
    }
  }

  void placeByVal(ArgPart &Part, const ArgInfo &Arg) {
    uint32_t NumWords = llvm::divideCeil(Arg.ByValSize, WordSize);
    bool IsDoubleAligned = Arg.Log2ByValAlign > 2;
    auto [First, Count] = takeCoreRegisters(NumWords, IsDoubleAligned);
    Part.Reg = Count != 0 ? First : 0;
    Part.NumByValRegs = Count;
    if (Count != NumWords)
      Part.StackOffset =
          reserve((NumWords - Count) * WordSize, IsDoubleAligned);
  }

  /// An argument may go on from R3 to the stack, if that is still empty.
  std::pair<PhysReg, unsigned> takeCoreRegisters(size_t Wanted,
                                                 bool IsDoubleAligned) {
    unsigned First =
        llvm::alignTo(Used.NumIntegerRegs, IsDoubleAligned ? 2 : 1);
    unsigned Count = std::min<size_t>(Wanted, NumCoreRegisters - First);
    Used.NumIntegerRegs = First + Count;
    return {R0 + First, Count == Wanted || Used.StackSize == 0 ? Count : 0};
  }

  /// A float may fill a gap that the alignment of a double has left, until
  /// the first argument that does not fit.
  bool takeFloatRegisters(MutableArrayRef<ArgPart> Parts, unsigned Align) {
    unsigned Step = Parts[0].VT.getStoreSize() / WordSize;
    unsigned Count = Parts.size() * Step;
    for (unsigned First = 0; First + Count <= 16; First += Align) {
      uint32_t Wanted = llvm::maskTrailingOnes<uint32_t>(Count) << First;
      if ((TakenSingles & Wanted) != 0)
        continue;
      TakenSingles |= Wanted;
      for (size_t I = 0; I != Parts.size(); ++I)
        Parts[I].Reg = (Step == 1 ? S0 : D0) + First / Step + I;
      return true;
    }
    TakenSingles = ~0U;
    return false;
  }

  uint32_t reserve(uint32_t Size, bool IsDoubleAligned) {
    uint32_t Offset = llvm::alignTo(Used.StackSize, IsDoubleAligned ? 8 : 4);
    Used.StackSize = Offset + Size;
    return Offset;
  }

  void push(MutableArrayRef<ArgPart> Parts, bool IsDoubleAligned) {
    for (ArgPart &Part : Parts)
      Part.StackOffset = reserve(Part.VT.getStoreSize(),
                                 std::exchange(IsDoubleAligned, false));
  }

  const TargetLowering &TLI;
  const Signature &Sig;
  ArrayRef<ArgInfo> Values;
  ArgumentUsage Used;
  /// A bit for each of S0 to S15.
  uint32_t TakenSingles = 0;
};

SDValue getIncomingAddress(SelectionDAG &DAG, int64_t Offset, uint64_t Size) {
  return DAG.getFrameIndex(
      DAG.addFrameObject({.Size = Size,
                          .Offset = Offset,
                          .Log2Align = 2,
                          .Role = FrameObject::IncomingArgument}));
}

} // namespace

MVT Thumb2Lowering::getPassingType(const ArgInfo &Arg, const Signature &Sig,
                                   bool) const {
  unsigned Bits = Arg.VT.getSizeInBits();
  if (IsHardFloat && !Sig.IsVarArg) {
    if (Arg.VT.isVector() && (Bits == 64 || Bits == 128))
      return Bits == 64 ? MVT::f64 : MVT::v2f64;
    if (!Arg.VT.isVector() && Arg.VT.isFloatingPoint() && Bits <= 64)
      return Bits == 64 ? MVT::f64 : MVT::f32;
  }
  return MVT::getInteger(llvm::alignTo(Bits, 8 * WordSize));
}

ArgumentUsage
Thumb2Lowering::layOutArguments(const Signature &Sig,
                                MutableArrayRef<ArgPart> Parts) const {
  return ArgumentAllocator(*this, Sig, /*IsResult=*/false).run(Parts);
}

bool Thumb2Lowering::layOutResults(const Signature &Sig,
                                   MutableArrayRef<ArgPart> Parts) const {
  return ArgumentAllocator(*this, Sig, /*IsResult=*/true)
             .run(Parts)
             .StackSize == 0;
}

void Thumb2Lowering::getVariadicRegisters(
    ArgumentUsage Fixed, std::vector<ExtraRegister> &Regs) const {
  for (unsigned I = Fixed.NumIntegerRegs; I != NumCoreRegisters; ++I)
    Regs.push_back({static_cast<PhysReg>(R0 + I), MVT::i32});
}

/// They go just below the arguments on the stack, so one pointer walks over
/// all.
SDValue
Thumb2Lowering::saveVariadicRegisters(SelectionDAG &DAG, ArgumentUsage Fixed,
                                      ArrayRef<ExtraRegister> Regs) const {
  int64_t Size = Regs.size() * WordSize;
  SDValue Area = getIncomingAddress(DAG, Fixed.StackSize - Size, Size);
  for (size_t I = 0; I != Regs.size(); ++I)
    DAG.getStore(Regs[I].Value, DAG.getMemBasePlusOffset(Area, I * WordSize),
                 MemOperand::aligned(WordSize));
  return Area;
}

void Thumb2Lowering::lowerVAStart(SelectionDAG &DAG, SDValue List,
                                  ArgumentUsage, SDValue SaveArea) const {
  DAG.getStore(SaveArea, List, MemOperand::aligned(WordSize));
}

SDValue Thumb2Lowering::lowerVAArg(SelectionDAG &DAG, SDValue List, MVT VT) {
  MemOperand Mem = MemOperand::aligned(WordSize);
  int64_t Size = llvm::alignTo(VT.getStoreSize(), WordSize);
  SDValue Address = DAG.getLoad(MVT::i32, List, Mem);
  if (Size > WordSize)
    Address =
        DAG.getNodeWithImm(ISD::AND, DAG.getMemBasePlusOffset(Address, 7), -8);
  DAG.getStore(DAG.getMemBasePlusOffset(Address, Size), List, Mem);
  return DAG.getLoad(VT, Address, Mem);
}

} // namespace dagsel
