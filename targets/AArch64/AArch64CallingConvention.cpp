// The AAPCS64. A front end passes a small composite as an array, whose members
// go all in registers or all on the stack.

#include "AArch64Lowering.h"
#include "dagsel/SelectionDAG/CommonLowering.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace dagsel;
using llvm::ArrayRef;
using llvm::MutableArrayRef;

namespace {

/// The members of a va_list, by offset. The last two count up to zero, from
/// below the top of their area.
enum ListField : uint8_t {
  NextOnStack = 0,
  IntegerTop = 8,
  VectorTop = 16,
  IntegerOffset = 24,
  VectorOffset = 28,
  ListSize = 32,
};
constexpr int64_t NumArgumentRegisters = 8, IntegerSize = 8, VectorSize = 16;

SDValue alignTo16(SelectionDAG &DAG, SDValue V) {
  return DAG.getNodeWithImm(ISD::AND, DAG.getNodeWithImm(ISD::ADD, V, 15), -16);
}

/// The bytes of the two areas. That of the integers ends on a multiple of 16.
struct SaveAreas {
  SaveAreas(ArgumentUsage Fixed, bool HasVectors)
      : Integers(IntegerSize * (NumArgumentRegisters - Fixed.NumIntegerRegs)),
        Vectors(HasVectors
                    ? VectorSize * (NumArgumentRegisters - Fixed.NumFloatRegs)
                    : 0),
        Total(Vectors + Integers + Integers % 16) {}
  int64_t Integers, Vectors, Total;
};

/// How many pieces from the first on go all in registers or all on the stack:
/// those of an array of one type, unless they are narrow integers.
size_t countPiecesOfBlock(const Signature &Sig, const ArgPart &First) {
  const ArgInfo &Arg = Sig.Params[First.Index];
  if ((Arg.Flags & ArgInfo::Follows) || Arg.Within == ArgInfo::Struct ||
      (First.VT.isScalarInteger() && First.VT != MVT::i64))
    return 0;
  ArrayRef<ArgInfo> Members = getAggregateAt(Sig.Params, First.Index);
  if (Members.size() == 1 && Arg.Within == ArgInfo::Alone)
    return 0;
  auto IsAlike = [&](const ArgInfo &Member) { return Member.VT == Arg.VT; };
  return llvm::all_of(Members, IsAlike) ? Members.size() * First.NumParts : 0;
}

} // namespace

PassingRules AArch64Lowering::getPassingRules() const {
  if (!hasVectors())
    return {.SkipsAbsentCallees = true};
  return {.MinVectorBits = 64,
          .Reshaping = PassingRules::WiderLanes,
          .PadsSingleLanes = true,
          .SkipsAbsentCallees = true};
}

MVT AArch64Lowering::getPassingType(const ArgInfo &Arg, const Signature &Sig,
                                    bool IsResult) const {
  // With Microsoft's convention, a variadic function has a pointer for its
  // va_list, and takes floats as integers.
  if (Sig.Convention == CallConv::Win64 && Sig.IsVarArg && !IsResult &&
      Arg.VT.isFloatingPoint() && !Arg.VT.isVector() && Arg.VT != MVT::f128)
    return Arg.VT == MVT::f64 ? MVT::i64 : MVT::i32;
  if (Arg.VT.isShortFloat() && hasVectors())
    return MVT::f32;
  if (Arg.VT == MVT::f128 && hasVectors())
    return MVT::v2i64;
  if (Arg.VT.isVector() && Arg.VT.getSizeInBits() == 64 && hasVectors())
    return MVT::f64;
  // Whoever makes a bool extends it to a byte, with or without an attribute.
  if (Arg.VT == MVT::i1 && !(Arg.Flags & (ArgInfo::ZExt | ArgInfo::SExt)))
    return MVT::i1;
  return LoadStoreLowering::getPassingType(Arg, Sig, IsResult);
}

std::string AArch64Lowering::findDisagreement(const Signature &Sig,
                                              ArrayRef<ArgPart> Args) const {
  return findOverflowDisagreement(Sig, Args);
}

ArgumentUsage
AArch64Lowering::layOutArguments(const Signature &Sig,
                                 MutableArrayRef<ArgPart> Parts) const {
  const CallingConvention &Convention =
      getConvention(Sig.IsVarArg ? CallConv::C : Sig.Convention);
  ArgumentUsage Used;
  if (!Convention.NarrowArguments.empty()) [[unlikely]] {
    assignIntegerRegisters(Sig, Parts, [](const ArgInfo &Arg) {
      return Arg.Within == ArgInfo::Alone &&
             llvm::is_contained({MVT::i1, MVT::i8, MVT::i16}, Arg.VT);
    });
    Used.NumIntegerRegs = Convention.IntegerArguments.size();
  }
  for (size_t I = 0; I != Parts.size();) {
    if (Parts[I].Reg) {
      ++I;
      continue;
    }
    const ArgInfo &Arg = Sig.Params[Parts[I].Index];
    bool IsInteger = Parts[I].VT.isScalarInteger();
    bool IsFirst = I == 0 || Parts[I - 1].Index != Parts[I].Index;
    size_t InBlock = IsFirst ? countPiecesOfBlock(Sig, Parts[I]) : 0;
    MutableArrayRef<ArgPart> Group =
        Parts.slice(I, std::max<size_t>(InBlock, 1));
    I += Group.size();

    if (Arg.Flags & (ArgInfo::SRet | ArgInfo::Nest)) {
      // With inreg, a result's address is an argument like any other.
      if (Arg.Flags & ArgInfo::Nest)
        Group[0].Reg = Convention.StaticChain;
      else if (!(Arg.Flags & ArgInfo::InReg) || Used.NumIntegerRegs >= 2)
        Group[0].Reg = Convention.StructReturn;
      if (Group[0].Reg)
        continue;
    }
    bool IsByVal = Arg.Flags & ArgInfo::ByVal;
    bool StartsPair = IsFirst && InBlock == 0 && Group[0].VT == MVT::i64 &&
                      Group[0].NumParts > 1;
    uint8_t &Next = IsInteger ? Used.NumIntegerRegs : Used.NumFloatRegs;
    ArrayRef<PhysReg> Registers =
        IsInteger ? Convention.IntegerArguments : Convention.FloatArguments;
    if (!IsByVal) {
      Next += StartsPair ? Next % 2 : 0;
      if (Next + Group.size() <= Registers.size()) {
        for (ArgPart &Part : Group)
          Part.Reg = Registers[Next++];
        continue;
      }
      Next = Registers.size();
    }

    uint64_t Align = StartsPair || Group[0].VT.isVector() ? 16 : 8;
    if (IsByVal)
      Align = uint64_t{1} << Arg.Log2ByValAlign;
    else if (InBlock != 0)
      Align = (Arg.StackAlign != 0 ? Arg.StackAlign : Arg.VT.getStoreSize()) > 8
                  ? 16
                  : 8;
    Used.Log2StackAlign =
        std::max<uint8_t>(Used.Log2StackAlign, llvm::Log2_64(Align));
    Used.StackSize = llvm::alignTo(Used.StackSize, Align);
    for (ArgPart &Part : Group) {
      Part.StackOffset = Used.StackSize;
      if (Part.VT == MVT::f32 && Arg.VT.getScalarType().isShortFloat())
        Part.VT = MVT::f16;
      Used.StackSize +=
          IsByVal ? std::max(Arg.ByValSize, 1U) : Part.VT.getStoreSize();
    }
    Used.StackSize = llvm::alignTo(Used.StackSize, 8);
  }
  return Used;
}

void AArch64Lowering::getVariadicRegisters(
    ArgumentUsage Fixed, std::vector<ExtraRegister> &Regs) const {
  if (Fixed.Convention != CallConv::Win64 && hasVectors())
    for (PhysReg Reg :
         getConvention(CallConv::C).FloatArguments.slice(Fixed.NumFloatRegs))
      Regs.push_back({Reg, MVT::v2i64});
  Fixed.Convention = CallConv::C;
  LoadStoreLowering::getVariadicRegisters(Fixed, Regs);
}

SDValue
AArch64Lowering::saveVariadicRegisters(SelectionDAG &DAG, ArgumentUsage Fixed,
                                       ArrayRef<ExtraRegister> Regs) const {
  if (Fixed.Convention == CallConv::Win64)
    return LoadStoreLowering::saveVariadicRegisters(DAG, Fixed, Regs);
  SaveAreas Size(Fixed, hasVectors());
  SDValue Area = DAG.createStackTemporary(Size.Total, 16);
  int64_t Offset = 0;
  for (const ExtraRegister &Reg : Regs) {
    if (!Reg.VT.isVector())
      Offset = std::max(Offset, Size.Total - Size.Integers);
    storeField(DAG, Area, Offset, Reg.Value);
    Offset += Reg.VT.getStoreSize();
  }
  return Area;
}

void AArch64Lowering::lowerVAStart(SelectionDAG &DAG, SDValue List,
                                   ArgumentUsage Fixed,
                                   SDValue SaveArea) const {
  if (Fixed.Convention == CallConv::Win64)
    return LoadStoreLowering::lowerVAStart(DAG, List, Fixed, SaveArea);
  SaveAreas Size(Fixed, hasVectors());
  storeField(DAG, List, NextOnStack,
             getIncomingAddress(DAG, Fixed.StackSize, 0));
  storeField(DAG, List, IntegerTop,
             DAG.getMemBasePlusOffset(SaveArea, Size.Total));
  storeField(DAG, List, VectorTop,
             DAG.getMemBasePlusOffset(SaveArea, Size.Vectors));
  storeField(DAG, List, IntegerOffset,
             DAG.getSignedConstant(-Size.Integers, MVT::i32));
  storeField(DAG, List, VectorOffset,
             DAG.getSignedConstant(-Size.Vectors, MVT::i32));
}

void AArch64Lowering::lowerVACopy(SelectionDAG &DAG, SDValue To, SDValue From) {
  DAG.getNode(ISD::MEMCPY, MVT::Other,
              {To, From, DAG.getConstant(ListSize, MVT::i64)},
              MemOperand().pack());
}

SDValue AArch64Lowering::lowerVAArg(SelectionDAG &DAG, SDValue List,
                                    MVT VT) const {
  bool IsInteger = VT.isScalarInteger() || !hasVectors();
  bool IsLong = VT.getStoreSize() > 8;
  ListField Field = IsInteger ? IntegerOffset : VectorOffset;
  SDValue Offset = loadField(DAG, List, Field, MVT::i32);
  SDValue Stack = loadField(DAG, List, NextOnStack, WordVT), OnStack = Stack;
  if (IsLong) {
    Offset = alignTo16(DAG, Offset);
    OnStack = alignTo16(DAG, Stack);
  }
  SDValue Fits = DAG.getSetCC(Offset, DAG.getConstant(0, MVT::i32), ISD::SETLT);
  SDValue Next = DAG.getNodeWithImm(
      ISD::ADD, Offset, IsInteger && !IsLong ? IntegerSize : VectorSize);
  storeField(DAG, List, Field, DAG.getSelect(Fits, Next, Offset));
  storeField(DAG, List, NextOnStack,
             DAG.getSelect(Fits, Stack,
                           DAG.getMemBasePlusOffset(OnStack, IsLong ? 16 : 8)));
  SDValue Top =
      loadField(DAG, List, IsInteger ? IntegerTop : VectorTop, WordVT);
  SDValue Saved =
      DAG.getNode(ISD::ADD, WordVT, Top, DAG.getSExtOrTrunc(Offset, WordVT));
  return DAG.getLoad(VT, DAG.getSelect(Fits, Saved, OnStack),
                     MemOperand::aligned(8));
}
