#include "dagsel/LoadStore/Lowering.h"

#include "LoadStore/VariadicArea.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/AsmLowering.h"
#include "dagsel/SelectionDAG/CommonLowering.h"
#include "dagsel/Support/SmallList.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/MathExtras.h"

using namespace dagsel;
using llvm::ArrayRef;
using llvm::MutableArrayRef;

LoadStoreLowering::LoadStoreLowering(const LoadStoreTables &Tables,
                                     FeatureMask Features, bool IsPIC)
    : TargetLowering(
          *Tables.Lowering, Features,
          {MVT::getInteger(8 * Tables.PointerSize), Tables.IsBigEndian}),
      Frames(*Tables.Machine->Frames), WordVT(getDataLayout().PointerVT),
      WordSize(Tables.PointerSize), IsPIC(IsPIC),
      TrapsOnMisaligned(Tables.TrapsOnMisalignedAccess) {
  for (auto [Bit, Feature] : llvm::enumerate(Tables.Features))
    if (llvm::StringRef Name = Feature.Name;
        (Features >> Bit & 1) && Name.consume_front("reserve-"))
      for (PhysReg Reg : findRegisters(*this, Name))
        Reserved |= Tables.Machine->Registers[Reg].Units;
}

TLSModel LoadStoreLowering::getTLSModel(const SelectionDAG &DAG,
                                        SymbolId Variable) const {
  return chooseTLSModel(DAG, Variable, IsPIC);
}

void LoadStoreLowering::push(ArgPart &Part, uint32_t Size, uint64_t Align,
                             ArgumentUsage &Used) const {
  Part.StackOffset = llvm::alignTo(Used.StackSize, Align);
  Used.StackSize = llvm::alignTo(Part.StackOffset + Size, WordSize);
  Used.Log2StackAlign =
      std::max<uint8_t>(Used.Log2StackAlign, llvm::Log2_64(Align));
}

uint32_t LoadStoreLowering::getPaddingBefore(MVT VT) const {
  return getDataLayout().IsBigEndian ? -VT.getStoreSize() % WordSize : 0;
}

void LoadStoreLowering::layOutByVal(const CallingConvention &Convention,
                                    const ArgInfo &Arg, ArgPart &Part,
                                    ArgumentUsage &Used) const {
  uint64_t Align = uint64_t{1} << Arg.Log2ByValAlign;
  if (!Convention.SplitsByVal || Arg.ByValSize == 0)
    return push(Part, Arg.ByValSize, Align, Used);
  Align = std::clamp<uint64_t>(Align, WordSize, Frames.StackAlignment);
  size_t NumRegs = Convention.IntegerArguments.size();
  size_t First = std::min<size_t>(
      llvm::alignTo(Used.NumIntegerRegs, Align / WordSize), NumRegs);
  Part.NumByValRegs = std::min<size_t>(
      NumRegs - First, llvm::divideCeil(Arg.ByValSize, WordSize));
  Used.NumIntegerRegs = First + Part.NumByValRegs;
  if (Part.NumByValRegs == 0)
    return push(Part, Arg.ByValSize, Align, Used);
  Part.Reg = Convention.IntegerArguments[First];
  if (uint32_t Passed = Part.NumByValRegs * WordSize; Arg.ByValSize > Passed)
    push(Part, Arg.ByValSize - Passed, WordSize, Used);
}

/// For OnlyLeadingFloats. Returns false if the float goes on the stack.
bool LoadStoreLowering::layOutFloatAsWords(const Signature &Sig, ArgPart &Part,
                                           ArgumentUsage &Used) const {
  const CallingConvention &Convention = getConvention(Sig.Convention);
  ArrayRef<PhysReg> Integers = Convention.IntegerArguments;
  size_t Count = llvm::divideCeil(Part.VT.getStoreSize(), WordSize);
  size_t First = llvm::alignTo(Used.NumIntegerRegs, Count);
  if (Count > 2 || First + Count > Integers.size()) {
    Used.NumIntegerRegs = Integers.size();
    return false;
  }
  Used.NumIntegerRegs = First + Count;
  if (!Sig.IsVarArg && Part.Index == Used.NumFloatRegs &&
      Used.NumFloatRegs != Convention.FloatArguments.size()) {
    Part.Reg = Convention.FloatArguments[Used.NumFloatRegs++];
    return true;
  }
  Part.Reg = Integers[First];
  if (Count == 2)
    Part.SecondReg = Integers[First + 1];
  else
    Part.VT = WordVT;
  return true;
}

void LoadStoreLowering::layOutValue(const Signature &Sig,
                                    MutableArrayRef<ArgPart> Parts,
                                    ArgumentUsage &Used) const {
  const CallingConvention &Convention = getConvention(Sig.Convention);
  const ArgInfo &Arg = Sig.Params[Parts[0].Index];
  if ((Arg.Flags & ArgInfo::ByVal) && !Parts[0].IsReference)
    return layOutByVal(Convention, Arg, Parts[0], Used);
  Parts[0].Reg = Arg.Flags & ArgInfo::Nest   ? Convention.StaticChain
                 : Arg.Flags & ArgInfo::SRet ? Convention.StructReturn
                                             : 0;
  if (Parts[0].Reg)
    return;

  bool IsVariadic = Sig.IsVarArg && Parts[0].Index >= Sig.NumFixedParams;
  bool IsPair = Parts.size() == 2 && Parts[0].VT == WordVT;
  ArrayRef<PhysReg> Integers = Convention.IntegerArguments;
  // Two narrow lanes make a pair too, but one that needs less alignment.
  bool IsDoubleWord = std::bit_ceil(Arg.VT.getStoreSize()) == 2 * WordSize;
  if (IsVariadic ? Convention.VariadicPairsStartEven && IsDoubleWord
                 : Convention.PairsStartEven && IsPair)
    Used.NumIntegerRegs = std::min<size_t>(
        llvm::alignTo(Used.NumIntegerRegs, 2), Integers.size());
  if (!Convention.SplitsValues && Parts[0].VT.isScalarInteger() &&
      Used.NumIntegerRegs + Parts.size() > Integers.size())
    Used.NumIntegerRegs = Integers.size();

  for (ArgPart &Part : Parts) {
    uint32_t Size = Part.VT.getStoreSize();
    if (!Part.VT.isScalarInteger() && Convention.OnlyLeadingFloats) {
      if (layOutFloatAsWords(Sig, Part, Used))
        continue;
    } else if (!Part.VT.isScalarInteger()) {
      bool MayBeInteger =
          Convention.FloatsUseIntegerRegisters && Size <= WordSize;
      if (Used.NumFloatRegs != Convention.FloatArguments.size() &&
          !(IsVariadic && MayBeInteger)) {
        Part.Reg = Convention.FloatArguments[Used.NumFloatRegs++];
        continue;
      }
      if (MayBeInteger)
        Part.VT = WordVT;
    }
    if (Part.VT.isScalarInteger() && Used.NumIntegerRegs != Integers.size()) {
      Part.Reg = Integers[Used.NumIntegerRegs++];
      continue;
    }
    push(Part, Size,
         std::min<uint32_t>(
             IsPair && IsDoubleWord && &Part == &Parts[0] ? 2 * Size : Size,
             Frames.StackAlignment),
         Used);
    Part.StackOffset += getPaddingBefore(Part.VT);
  }
}

ArgumentUsage
LoadStoreLowering::layOutArguments(const Signature &Sig,
                                   MutableArrayRef<ArgPart> Parts) const {
  ArgumentUsage Used{getConvention(Sig.Convention).ReservedArgumentBytes};
  for (size_t I = 0; I != Parts.size(); I += Parts[I].NumParts)
    layOutValue(Sig, Parts.slice(I, Parts[I].NumParts), Used);
  return Used;
}

bool LoadStoreLowering::layOutResults(const Signature &Sig,
                                      MutableArrayRef<ArgPart> Parts) const {
  const CallingConvention &Convention = getConvention(Sig.Convention);
  ArrayRef<PhysReg> Integers = Convention.IntegerResults,
                    Floats = Convention.FloatResults;
  for (ArgPart &Part : Parts) {
    ArrayRef<PhysReg> &Free = Part.VT.isScalarInteger() ? Integers : Floats;
    if (Free.empty())
      return false;
    Part.Reg = takeFirst(Free);
  }
  return true;
}

SDValue LoadStoreLowering::getIncomingAddress(SelectionDAG &DAG, int64_t Offset,
                                              uint64_t Size) const {
  return DAG.getFrameIndex(DAG.addFrameObject(
      {.Size = Size,
       .Offset = Offset,
       .Log2Align = static_cast<uint8_t>(llvm::Log2_32(WordSize)),
       .Role = FrameObject::IncomingArgument}));
}

void LoadStoreLowering::getVariadicRegisters(
    ArgumentUsage Fixed, std::vector<ExtraRegister> &Regs) const {
  for (PhysReg Reg : getConvention(Fixed.Convention)
                         .IntegerArguments.slice(Fixed.NumIntegerRegs))
    Regs.push_back({Reg, WordVT});
}

SDValue
LoadStoreLowering::saveVariadicRegisters(SelectionDAG &DAG, ArgumentUsage Fixed,
                                         ArrayRef<ExtraRegister> Regs) const {
  int64_t Size = WordSize * Regs.size();
  int64_t End = Size != 0
                    ? getConvention(Fixed.Convention).ReservedArgumentBytes
                    : Fixed.StackSize;
  SDValue Area = getIncomingAddress(DAG, End - Size, Size);
  for (auto [I, Reg] : llvm::enumerate(Regs))
    storeField(DAG, Area, WordSize * I, Reg.Value);
  return Area;
}

void LoadStoreLowering::lowerVAStart(SelectionDAG &DAG, SDValue List,
                                     ArgumentUsage, SDValue SaveArea) const {
  storeField(DAG, List, 0, SaveArea);
}

SDValue LoadStoreLowering::lowerVAArg(SelectionDAG &DAG, SDValue List,
                                      MVT VT) const {
  int64_t Size = llvm::alignTo(VT.getStoreSize(), WordSize);
  int64_t Align = std::min<int64_t>(Size, Frames.StackAlignment);
  SDValue Address = loadField(DAG, List, 0, WordVT);
  if (Align > WordSize)
    Address = DAG.getNodeWithImm(
        ISD::AND, DAG.getMemBasePlusOffset(Address, Align - 1), -Align);
  storeField(DAG, List, 0, DAG.getMemBasePlusOffset(Address, Size));
  uint32_t Padding = getPaddingBefore(VT);
  return DAG.getLoad(VT, DAG.getMemBasePlusOffset(Address, Padding),
                     MemOperand::aligned(WordSize).atOffset(Padding));
}

SDValue LoadStoreLowering::getOwnFrameRecord(SelectionDAG &DAG) const {
  DAG.Info.KeepFramePointer = true;
  int64_t Top = -getVariadicAreaSize(DAG.frameObjects(), Frames.StackAlignment);
  return getIncomingAddress(DAG, Top - 2 * WordSize, 0);
}

/// The same, of the frame that many calls up.
SDValue LoadStoreLowering::getFrameRecord(SelectionDAG &DAG,
                                          uint64_t Depth) const {
  return followFrameChain(DAG, getOwnFrameRecord(DAG), Depth,
                          Frames.FramePointerBias);
}

SDValue LoadStoreLowering::getReturnAddress(SelectionDAG &DAG,
                                            uint64_t Depth) const {
  return loadField(DAG, getFrameRecord(DAG, Depth), WordSize, WordVT);
}

std::optional<ValuePair>
LoadStoreLowering::lowerOperation(SelectionDAG &DAG,
                                  const NodeDesc &Desc) const {
  switch (Desc.Opc) {
  case ISD::FRAMEADDR:
    return {{DAG.getMemBasePlusOffset(getFrameRecord(DAG, Desc.Payload),
                                      Frames.FramePointerBias)}};
  case ISD::RETURNADDR:
    return {{getReturnAddress(DAG, Desc.Payload)}};
  case ISD::VAARG:
    return {{lowerVAArg(DAG, Desc.Ops[0], Desc.VT)}};
  case ISD::VACOPY:
    storeField(DAG, Desc.Ops[0], 0, loadField(DAG, Desc.Ops[1], 0, WordVT));
    return {{DAG.getChain()}};
  default:
    return std::nullopt;
  }
}
