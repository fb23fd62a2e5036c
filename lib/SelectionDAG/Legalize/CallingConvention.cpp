// The parts of a calling convention that targets share, or may leave out.

#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/MathExtras.h"

using namespace dagsel;

/// No ABI speaks of most of these shapes. They go where llc's type legalizer
/// happens to leave them, since other objects are made by it.
PassingRules::Carriers PassingRules::getCarriers(MVT VT) const {
  if (!VT.isVector())
    return {VT, 1};
  MVT Lane = VT.getScalarType();
  unsigned Bits = Lane.getSizeInBits(), Lanes = VT.getNumLanes();
  bool IsUsualLane = std::has_single_bit(Bits) && Bits >= 8 && Bits <= 64;
  auto Fills = [&](unsigned Size) {
    return MinVectorBits != 0 && Size >= MinVectorBits && Size <= MaxVectorBits;
  };
  auto Cut = [&](unsigned Size) {
    return Carriers{MVT::getVector(Lane, Size / Bits),
                    llvm::divideCeil(Bits * Lanes, Size)};
  };
  unsigned Rounded = Bits * std::bit_ceil(Lanes);
  Carriers Apart{Lane.isInteger()
                     ? MVT::getInteger(std::max(8U, std::bit_ceil(Bits)))
                     : Lane,
                 Lanes};

  if (Reshaping == MoreLanes && Lane.isShortFloat() && Rounded < MinVectorBits)
    return Cut(MinVectorBits);
  if (IsUsualLane && Fills(Rounded) &&
      (Reshaping != ByLanes || std::has_single_bit(Lanes)))
    return Cut(Rounded);
  if (Reshaping == ByLanes)
    return Apart;
  if (Lanes == 1 && PadsSingleLanes && IsUsualLane && !Lane.isShortFloat())
    return Cut(MinVectorBits);
  if (Lanes == 1 || !std::has_single_bit(Lanes))
    return IsUsualLane && Fills(Bits) ? Cut(Bits) : Apart;
  if (Lane.isInteger() && (Reshaping == WiderLanes || !IsUsualLane))
    for (unsigned Wider = 8; Wider <= 64; Wider *= 2)
      if (Wider > Bits && Fills(Wider * Lanes))
        return {MVT::getVector(MVT::getInteger(Wider), Lanes), 1};
  return IsUsualLane ? Cut(Rounded > 128 ? MaxVectorBits : MinVectorBits)
                     : Apart;
}

PassingRules TargetLowering::getPassingRules() const {
  if (!isTypeLegal(MVT::v16i8))
    return {};
  return {.MinVectorBits = 128,
          .MaxVectorBits =
              static_cast<uint16_t>(isTypeLegal(MVT::v32i8) ? 256 : 128),
          .Reshaping = PassingRules::MoreLanes};
}

MVT TargetLowering::getPassingType(const ArgInfo &Arg, const Signature &,
                                   bool) const {
  bool Extends = (Arg.Flags & (ArgInfo::ZExt | ArgInfo::SExt)) != 0;
  unsigned Bits = Arg.VT.getSizeInBits();
  if (Extends && Arg.VT.isScalarInteger())
    return MVT::getInteger(llvm::alignTo(
        Bits, Bits <= 32 ? 32 : Layout.PointerVT.getSizeInBits()));
  // The other side may leave anything in the bits above a plain i1.
  return Arg.VT == MVT::i1 ? MVT::i8 : Arg.VT;
}

void TargetLowering::sendSpecialResult(SelectionDAG &DAG, SDValue Value) const {
  DAG.fail("the target cannot return " + DAG.getType(Value).getName());
}

SDValue TargetLowering::receiveSpecialResult(SelectionDAG &DAG, MVT VT) const {
  return DAG.fail("the target cannot return " + VT.getName(), VT);
}

ExtraRegister TargetLowering::getVariadicCallRegister(SelectionDAG &,
                                                      ArgumentUsage) const {
  return {};
}

void TargetLowering::getVariadicRegisters(ArgumentUsage,
                                          std::vector<ExtraRegister> &) const {}

SDValue
TargetLowering::saveVariadicRegisters(SelectionDAG &, ArgumentUsage,
                                      llvm::ArrayRef<ExtraRegister>) const {
  return {};
}

void TargetLowering::lowerVAStart(SelectionDAG &DAG, SDValue, ArgumentUsage,
                                  SDValue) const {
  DAG.fail("the target does not support va_start");
}

void TargetLowering::assignIntegerRegisters(
    const Signature &Sig, llvm::MutableArrayRef<ArgPart> Parts,
    bool (*IsNarrow)(const ArgInfo &)) const {
  const CallingConvention &Convention = getConvention(Sig.Convention);
  for (ArgPart &Part : Parts) {
    const ArgInfo &Arg = Sig.Params[Part.Index];
    if (!Part.VT.isScalarInteger() || !Arg.VT.isInteger() ||
        (Arg.Flags & ArgInfo::ByVal))
      continue;
    for (PhysReg Reg : IsNarrow(Arg) ? Convention.NarrowArguments
                                     : Convention.IntegerArguments)
      if (std::ranges::find(Parts, Reg, &ArgPart::Reg) == Parts.end()) {
        Part.Reg = Reg;
        break;
      }
  }
}

/// llc passes a byval argument as a bare pointer, and falls back on C's rules
/// in the middle of a value.
std::string
TargetLowering::findOverflowDisagreement(const Signature &Sig,
                                         llvm::ArrayRef<ArgPart> Args) const {
  if (getConvention(Sig.Convention).NarrowArguments.empty() || Sig.IsVarArg)
    return {};
  std::string Name = CallConvNames[index(Sig.Convention)];
  for (const ArgPart &Part : Args) {
    if (Part.Reg || Part.Index >= Sig.Params.size())
      continue;
    const ArgInfo &Arg = Sig.Params[Part.Index];
    if (Arg.Flags & ArgInfo::ByVal)
      return "cannot pass a byval argument with " + Name +
             ": LLVM makes no copy of it";
    bool IsPlain = Part.NumParts == 1 && Arg.Within == ArgInfo::Alone &&
                   !(Arg.Flags & (ArgInfo::SRet | ArgInfo::Nest));
    if (Part.VT.isScalarInteger() && Arg.VT.isInteger() && !IsPlain)
      return "cannot pass " + Arg.VT.getName() + " with " + Name +
             ": beyond its registers, only lone words are supported";
  }
  return {};
}
