// The AAPCS and its VFP variant. The front end has already turned C's
// aggregates into arrays of words, groups of up to four like floats, or byval
// pointers.

#include "Thumb2.h"
#include "Thumb2Lowering.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace dagsel {

using namespace Thumb2;
using llvm::ArrayRef;
using llvm::MutableArrayRef;

namespace {

constexpr unsigned MaxFloatMembers = 4;

/// Members of one class make a homogeneous aggregate. Zero is no class.
unsigned getFloatClass(const ArgInfo &Member) {
  unsigned Bits = Member.VT.getSizeInBits();
  if (Member.VT.isVector())
    return Bits == 64 || Bits == 128 ? Bits + 1 : 0;
  return Member.VT == MVT::f32 || Member.VT == MVT::f64 ? Bits : 0;
}

/// How many float registers one carrier fills.
size_t countFloatPieces(MVT Carrier, const ArgPart &First) {
  return llvm::divideCeil(Carrier.getStoreSize(), First.VT.getStoreSize());
}

class ArgumentAllocator {
public:
  ArgumentAllocator(const TargetLowering &TLI, const Signature &Sig)
      : TLI(TLI), Sig(Sig), ABI(TLI.getConvention(Sig.Convention)) {}

  ArgumentUsage placeArguments(MutableArrayRef<ArgPart> Parts, bool IsVFP) {
    while (!Parts.empty()) {
      // The AAPCS has no static chain, and llc has none in the VFP variant.
      if (!IsVFP && (Sig.Params[Parts[0].Index].Flags & ArgInfo::Nest)) {
        Parts[0].Reg = ABI.StaticChain;
        Parts = Parts.drop_front();
        continue;
      }
      size_t InBlock = IsVFP ? countPiecesOfBlock(Parts) : 0;
      size_t Count = InBlock != 0 ? InBlock : Parts[0].NumParts;
      place(Parts.take_front(Count), InBlock != 0);
      Parts = Parts.drop_front(Count);
    }
    return Used;
  }

  /// Each carrier takes the first registers that suit it.
  bool placeResults(MutableArrayRef<ArgPart> Parts) {
    unsigned TakenCore = 0;
    while (!Parts.empty()) {
      MVT Carrier = getCarrier(Sig.Results[Parts[0].Index]);
      if (Parts[0].VT.isFloatingPoint()) {
        size_t Count = countFloatPieces(Carrier, Parts[0]);
        if (!takeFloatRegisters(Parts.take_front(Count), Carrier))
          return false;
        Parts = Parts.drop_front(Count);
        continue;
      }
      // What llc holds in a D register, it moves to an even pair.
      bool IsPair = TLI.hasFeatures(FeatureFPRegs) &&
                    (Carrier == MVT::f64 || Carrier.isVector());
      unsigned Count = IsPair ? 2 : 1, Wanted = IsPair ? 3 : 1, First = 0;
      while (TakenCore & Wanted << First)
        First += Count;
      if (First == ABI.IntegerResults.size())
        return false;
      TakenCore |= Wanted << First;
      for (unsigned I = 0; I != Count; ++I)
        Parts[I].Reg = ABI.IntegerResults[First + I];
      Parts = Parts.drop_front(Count);
    }
    return true;
  }

private:
  MVT getCarrier(const ArgInfo &Arg) const {
    return Arg.VT.isVector() ? TLI.getPassingRules().getCarriers(Arg.VT).VT
                             : Arg.VT;
  }

  /// How many pieces stay together: those of a homogeneous aggregate, or of an
  /// array of integers. Any other aggregate goes member by member.
  size_t countPiecesOfBlock(ArrayRef<ArgPart> Parts) const {
    const ArgInfo &Arg = Sig.Params[Parts[0].Index];
    if (Arg.Flags & ArgInfo::Follows)
      return 0;
    ArrayRef<ArgInfo> Members = getAggregateAt(Sig.Params, Parts[0].Index);
    size_t Count = Members.size() * Parts[0].NumParts;
    if (Arg.Within == ArgInfo::IntegerArray ||
        (Arg.Within == ArgInfo::Alone && Members.size() > 1 &&
         Arg.VT.isScalarInteger())) {
      auto IsAlike = [&](const ArgInfo &Each) { return Each.VT == Arg.VT; };
      return llvm::all_of(Members, IsAlike) ? Count : 0;
    }
    auto IsOfClass = [&](const ArgInfo &Each) {
      return getFloatClass(Each) == getFloatClass(Arg) &&
             getCarrier(Each).getSizeInBits() ==
                 getCarrier(Arg).getSizeInBits();
    };
    return getFloatClass(Arg) != 0 && Members.size() <= MaxFloatMembers &&
                   llvm::all_of(Members, IsOfClass)
               ? Count
               : 0;
  }

  void place(MutableArrayRef<ArgPart> Parts, bool IsBlock) {
    const ArgInfo &Arg = Sig.Params[Parts[0].Index];
    if ((Arg.Flags & ArgInfo::ByVal) != 0)
      return placeByVal(Parts[0], Arg);

    MVT Carrier = getCarrier(Arg);
    // The AAPCS has no fp128, and llc aligns it to a word.
    bool IsLong = Carrier.isVector() ||
                  (Arg.VT.getStoreSize() > WordSize && Arg.VT != MVT::f128);
    uint32_t Align = IsLong ? 8 : 4;
    uint32_t StackAlign = Align;
    if (IsBlock && Arg.StackAlign != 0)
      StackAlign = Arg.StackAlign > 4 ? 8 : 4;
    if (!Parts[0].VT.isFloatingPoint()) {
      auto [First, Count] = takeCoreRegisters(Parts.size(), Align, IsBlock);
      for (unsigned I = 0; I != Count; ++I)
        Parts[I].Reg = First + I;
      // Only the start of a value is aligned.
      return push(Parts.drop_front(Count), Count != 0 ? WordSize : StackAlign);
    }
    if (IsBlock) {
      if (!takeFloatRegisters(Parts, Carrier))
        push(Parts, StackAlign);
      return;
    }
    size_t Each = countFloatPieces(Carrier, Parts[0]);
    for (; !Parts.empty(); Parts = Parts.drop_front(Each))
      if (!takeFloatRegisters(Parts.take_front(Each), Carrier))
        push(Parts.take_front(Each), Carrier.getStoreSize() > WordSize ? 8 : 4);
  }

  void placeByVal(ArgPart &Part, const ArgInfo &Arg) {
    uint32_t NumWords = std::max(1U, llvm::divideCeil(Arg.ByValSize, WordSize));
    uint64_t Align = uint64_t{1} << std::max<unsigned>(Arg.Log2ByValAlign, 2);
    auto [First, Count] = takeCoreRegisters(NumWords, Align, /*IsBlock=*/true);
    Part.Reg = Count != 0 ? First : 0;
    Part.NumByValRegs = Count;
    Used.Log2StackAlign = std::max(Used.Log2StackAlign, Arg.Log2ByValAlign);
    if (Count != NumWords)
      Part.StackOffset = reserve((NumWords - Count) * WordSize, Align);
  }

  /// An argument may go on from R3 to the stack; a block only if that is still
  /// empty.
  std::pair<PhysReg, unsigned> takeCoreRegisters(size_t Wanted, uint64_t Align,
                                                 bool IsBlock) {
    // An aligned argument starts a multiple of its alignment below the stack.
    unsigned NumCore = ABI.IntegerArguments.size();
    unsigned Free =
        llvm::alignDown(NumCore - Used.NumIntegerRegs, Align / WordSize);
    unsigned First = NumCore - Free;
    unsigned Count = std::min<size_t>(Wanted, Free);
    Used.NumIntegerRegs = First + Count;
    bool MaySplit = !IsBlock || Used.StackSize == 0;
    return {ABI.IntegerArguments[0] + First,
            Count == Wanted || MaySplit ? Count : 0};
  }

  /// A float may fill a gap that the alignment of a double has left, until
  /// the first argument that does not fit.
  bool takeFloatRegisters(MutableArrayRef<ArgPart> Parts, MVT Carrier) {
    unsigned Align = llvm::divideCeil(Carrier.getStoreSize(), WordSize);
    unsigned Step = Parts[0].VT.getStoreSize() / WordSize;
    unsigned Count = Parts.size() * Step;
    for (unsigned First = 0; First + Count <= ABI.FloatArguments.size();
         First += Align) {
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

  uint32_t reserve(uint32_t Size, uint64_t Align) {
    uint32_t Offset = llvm::alignTo(Used.StackSize, Align);
    Used.StackSize = Offset + Size;
    return Offset;
  }

  void push(MutableArrayRef<ArgPart> Parts, uint32_t Align) {
    for (ArgPart &Part : Parts)
      Part.StackOffset =
          reserve(Part.VT.getStoreSize(), std::exchange(Align, WordSize));
  }

  const TargetLowering &TLI;
  const Signature &Sig;
  const CallingConvention &ABI;
  ArgumentUsage Used;
  /// A bit for each of S0 to S15.
  uint32_t TakenSingles = 0;
};

/// Whether it uses them even where the platform's convention does not.
bool prefersFloatRegisters(const Signature &Sig) {
  return Sig.Convention == CallConv::Fast ||
         Sig.Convention == CallConv::AAPCSWithVFP;
}

} // namespace

/// Vectors of 64 and 128 bits travel whole, as the AAPCS says, also where llc
/// takes them apart for want of NEON.
PassingRules Thumb2Lowering::getPassingRules() const {
  return {.MinVectorBits = 64,
          .Reshaping = hasFeatures(FeatureNEON) ? PassingRules::WiderLanes
                                                : PassingRules::ByLanes,
          .SkipsAbsentCallees = true,
          .JumpsThroughRegisters =
              hasFeatures(FeatureLongCalls) || isV6M(getFeatures()),
          .AvoidsTailCalls = hasFeatures(FeatureBaseline)};
}

bool Thumb2Lowering::usesFloatRegisters(const Signature &Sig) const {
  if (Sig.IsVarArg || getConvention(Sig.Convention).FloatArguments.empty())
    return false;
  return hasFeatures(FeatureHardFloat) ||
         (prefersFloatRegisters(Sig) && hasFeatures(FeatureVFP));
}

std::string Thumb2Lowering::findDisagreement(const Signature &Sig,
                                             ArrayRef<ArgPart>) const {
  for (const ArgInfo &Arg :
       llvm::concat<const ArgInfo>(Sig.Params, Sig.Results)) {
    if (MVT Lane = Arg.VT.getScalarType();
        Arg.VT.isVector() &&
        (Lane == MVT::bf16 || (Lane == MVT::f16 && getFloatClass(Arg) == 0)))
      return "cannot pass or return " + Arg.VT.getName() +
             ": where LLVM puts it depends on the extensions for halves";
    if (prefersFloatRegisters(Sig) && hasFeatures(FeatureFPRegs) &&
        !Sig.IsVarArg && !usesFloatRegisters(Sig) && !Arg.VT.isScalarInteger())
      return CallConvNames[index(Sig.Convention)] + std::string(" passes ") +
             Arg.VT.getName() +
             " in float registers, which need '+vfp3d16' or '+vfp3d16sp', "
             "unless the "
             "function is local and its address is not taken";
  }
  return {};
}

MVT Thumb2Lowering::getPassingType(const ArgInfo &Arg, const Signature &Sig,
                                   bool) const {
  unsigned Bits = Arg.VT.getSizeInBits();
  bool FitsFloatRegisters = Arg.VT.isVector()
                                ? Bits == 64 || Bits == 128
                                : Arg.VT.isFloatingPoint() && Bits <= 64;
  if (FitsFloatRegisters && usesFloatRegisters(Sig)) {
    // A unit for singles still passes doubles, each in two of its registers.
    MVT Piece = Bits >= 64 && hasFeatures(FeatureFP64) ? MVT::f64 : MVT::f32;
    unsigned Count = llvm::divideCeil(Bits, Piece.getSizeInBits());
    return Count == 1 ? Piece : MVT::getVector(Piece, Count);
  }
  return MVT::getInteger(llvm::alignTo(Bits, 8 * WordSize));
}

ArgumentUsage
Thumb2Lowering::layOutArguments(const Signature &Sig,
                                MutableArrayRef<ArgPart> Parts) const {
  return ArgumentAllocator(*this, Sig)
      .placeArguments(Parts, usesFloatRegisters(Sig));
}

bool Thumb2Lowering::layOutResults(const Signature &Sig,
                                   MutableArrayRef<ArgPart> Parts) const {
  return ArgumentAllocator(*this, Sig).placeResults(Parts);
}

} // namespace dagsel
