// The AAPCS64. A front end passes a small composite as an array, whose members
// go all in registers or all on the stack.

#include "AArch64Lowering.h"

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

void storeField(SelectionDAG &DAG, SDValue List, ListField Field, SDValue V) {
  DAG.getStore(V, DAG.getMemBasePlusOffset(List, Field),
               MemOperand::aligned(DAG.getType(V).getStoreSize()));
}

SDValue loadField(SelectionDAG &DAG, SDValue List, ListField Field, MVT VT) {
  return DAG.getLoad(VT, DAG.getMemBasePlusOffset(List, Field),
                     MemOperand::aligned(VT.getStoreSize()));
}

SDValue alignTo16(SelectionDAG &DAG, SDValue V) {
  return DAG.getNodeWithImm(ISD::AND, DAG.getNodeWithImm(ISD::ADD, V, 15), -16);
}

/// The bytes of the two areas. That of the integers ends on a multiple of 16.
struct SaveAreas {
  explicit SaveAreas(ArgumentUsage Fixed)
      : Integers(IntegerSize * (NumArgumentRegisters - Fixed.NumIntegerRegs)),
        Vectors(VectorSize * (NumArgumentRegisters - Fixed.NumFloatRegs)),
        Total(Vectors + Integers + Integers % 16) {}
  int64_t Integers, Vectors, Total;
};

} // namespace

MVT AArch64Lowering::getPassingType(const ArgInfo &Arg, const Signature &Sig,
                                    bool IsResult) const {
  if (Arg.VT == MVT::f16)
    return MVT::f32;
  if (Arg.VT == MVT::f128)
    return MVT::v2i64;
  if (Arg.VT.isVector() && Arg.VT.getSizeInBits() == 64)
    return MVT::f64;
  // Whoever makes a bool extends it to a byte, with or without an attribute.
  if (Arg.VT == MVT::i1 && !(Arg.Flags & (ArgInfo::ZExt | ArgInfo::SExt)))
    return MVT::i1;
  return LoadStoreLowering::getPassingType(Arg, Sig, IsResult);
}

ArgumentUsage
AArch64Lowering::layOutArguments(const Signature &Sig,
                                 MutableArrayRef<ArgPart> Parts) const {
  ArgumentUsage Used;
  while (!Parts.empty()) {
    const ArgInfo &Arg = Sig.Params[Parts[0].Index];
    bool IsInteger = Parts[0].VT.isScalarInteger();
    size_t Count = Parts[0].NumParts;
    while (Count != Parts.size() && Parts[Count].VT == Parts[0].VT &&
           (Sig.Params[Parts[Count].Index].Flags & ArgInfo::Follows))
      Count += Parts[Count].NumParts;
    MutableArrayRef<ArgPart> Group = Parts.take_front(Count);
    Parts = Parts.drop_front(Count);

    if (Arg.Flags & (ArgInfo::SRet | ArgInfo::Nest)) {
      Group[0].Reg = Arg.Flags & ArgInfo::SRet ? Convention.StructReturn
                                               : Convention.StaticChain;
      continue;
    }
    bool IsByVal = Arg.Flags & ArgInfo::ByVal;
    uint64_t Align = IsByVal ? uint64_t{1} << Arg.Log2ByValAlign
                     : Arg.VT.getStoreSize() > 8 ? 16
                                                 : 8;
    uint8_t &Next = IsInteger ? Used.NumIntegerRegs : Used.NumFloatRegs;
    if (!IsByVal) {
      Next += IsInteger && Align == 16 ? Next % 2 : 0;
      if (Next + Count <= NumArgumentRegisters) {
        for (ArgPart &Part : Group)
          Part.Reg = (IsInteger ? Convention.IntegerArguments
                                : Convention.FloatArguments)[Next++];
        continue;
      }
      Next = NumArgumentRegisters;
    }
    Used.Log2StackAlign =
        std::max<uint8_t>(Used.Log2StackAlign, llvm::Log2_64(Align));
    Used.StackSize = llvm::alignTo(Used.StackSize, Align);
    for (ArgPart &Part : Group) {
      Part.StackOffset = Used.StackSize;
      if (Arg.VT == MVT::f16)
        Part.VT = MVT::f16;
      Used.StackSize += IsByVal ? Arg.ByValSize : Part.VT.getStoreSize();
    }
    Used.StackSize = llvm::alignTo(Used.StackSize, 8);
  }
  return Used;
}

void AArch64Lowering::getVariadicRegisters(
    ArgumentUsage Fixed, std::vector<ExtraRegister> &Regs) const {
  for (PhysReg Reg : Convention.FloatArguments.slice(Fixed.NumFloatRegs))
    Regs.push_back({Reg, MVT::v2i64});
  LoadStoreLowering::getVariadicRegisters(Fixed, Regs);
}

SDValue
AArch64Lowering::saveVariadicRegisters(SelectionDAG &DAG, ArgumentUsage Fixed,
                                       ArrayRef<ExtraRegister> Regs) const {
  SaveAreas Size(Fixed);
  SDValue Area = DAG.createStackTemporary(Size.Total, 16);
  int64_t Offset = 0;
  for (const ExtraRegister &Reg : Regs) {
    if (!Reg.VT.isVector())
      Offset = std::max(Offset, Size.Total - Size.Integers);
    DAG.getStore(Reg.Value, DAG.getMemBasePlusOffset(Area, Offset),
                 MemOperand::aligned(Reg.VT.getStoreSize()));
    Offset += Reg.VT.getStoreSize();
  }
  return Area;
}

void AArch64Lowering::lowerVAStart(SelectionDAG &DAG, SDValue List,
                                   ArgumentUsage Fixed,
                                   SDValue SaveArea) const {
  SaveAreas Size(Fixed);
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
  bool IsInteger = VT.isScalarInteger(), IsLong = VT.getStoreSize() > 8;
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
