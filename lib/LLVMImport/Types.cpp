#include "LLVMImport/Types.h"

#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/ADT/Twine.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Value.h"
#include "llvm/Support/raw_ostream.h"

using llvm::dyn_cast;
using llvm::Type;

namespace dagsel {

MVT TypeTable::getFirstClassType(Type *Ty) {
  switch (Ty->getTypeID()) {
  case Type::IntegerTyID: {
    unsigned Bits = Ty->getIntegerBitWidth();
    return Bits <= MaxIntegerBits ? MVT::getInteger(Bits) : MVT();
  }
  case Type::PointerTyID:
    if (unsigned Space = Ty->getPointerAddressSpace();
        Space == CollectedSpace) {
      if (Layout.getPointerSizeInBits(Space) != Layout.getPointerSizeInBits())
        return {};
    } else if (Space != 0) {
      if (!Target || !Target->isSegment(Space))
        return {};
      HasSegments = true;
    }
    return MVT::getInteger(Layout.getPointerSizeInBits());
  case Type::BFloatTyID:
    return MVT::bf16;
  case Type::HalfTyID:
  case Type::FloatTyID:
  case Type::DoubleTyID:
  case Type::X86_FP80TyID:
  case Type::FP128TyID:
    return MVT::getFloat(Ty->getScalarSizeInBits());
  case Type::FixedVectorTyID: {
    MVT Element = getFirstClassType(Ty->getScalarType());
    unsigned Lanes = llvm::cast<llvm::FixedVectorType>(Ty)->getNumElements();
    if (!Element || Lanes > MaxVectorLanes ||
        Lanes * Element.getSizeInBits() > MaxVectorBits)
      return {};
    return MVT::getVector(Element, Lanes);
  }
  default:
    return {};
  }
}

TypeInfo TypeTable::describeAggregate(Type *Ty, unsigned Depth) {
  // LLVM counts sizes in bits, and would let them wrap.
  constexpr uint64_t MaxBytes = (uint64_t{1} << 61) - 1;
  if (Depth == MaxTypeDepth)
    return {.Depth = MaxTypeDepth + 1};

  TypeInfo Info{.Depth = 1, .HasFixedSize = true};
  bool IsSupported = true;
  uint64_t Count = 0, Bytes = 0;
  for (Type *Part : Ty->subtypes()) {
    TypeInfo PartInfo = lookUp(Part, Depth + 1);
    if (PartInfo.Depth >= MaxTypeDepth)
      return {.Depth = MaxTypeDepth + 1};
    Info.Depth = std::max<uint16_t>(Info.Depth, PartInfo.Depth + 1);
    Info.HasFixedSize &= PartInfo.HasFixedSize;
    IsSupported &= static_cast<bool>(PartInfo.VT);
    Count += PartInfo.NumMembers;
    Bytes = llvm::SaturatingAdd(Bytes, PartInfo.Stride);
  }
  if (Ty->isArrayTy()) {
    Count = llvm::SaturatingMultiply(Count, Ty->getArrayNumElements());
    Bytes = llvm::SaturatingMultiply(Bytes, Ty->getArrayNumElements());
  }
  if (!Info.HasFixedSize || Bytes > MaxBytes || !Ty->isSized())
    return {.Depth = Info.Depth};

  Info.Stride = Layout.getTypeAllocSize(Ty);
  if (auto *Struct = dyn_cast<llvm::StructType>(Ty))
    Info.Fields = Layout.getStructLayout(Struct);
  if (IsSupported && Count <= MaxAggregateMembers) {
    Info.VT = MVT::Other;
    Info.NumMembers = Count;
  }
  return Info;
}

TypeInfo TypeTable::lookUp(Type *Ty, unsigned Depth) {
  if (auto Found = Known.find(Ty); Found != Known.end())
    return Found->second;
  TypeInfo Info;
  if (Ty->isAggregateType()) {
    Info = describeAggregate(Ty, Depth);
  } else if (Ty->isVoidTy() || Ty->isTokenTy()) {
    Info.VT = MVT::Other;
  } else {
    Info.VT = getFirstClassType(Ty);
    Info.NumMembers = 1;
    Info.HasFixedSize = Ty->isSized() && !Ty->isScalableTy();
    if (Info.HasFixedSize)
      Info.Stride = Layout.getTypeAllocSize(Ty);
  }
  return Known[Ty] = Info;
}

void TypeTable::refill(CacheLine &Line, Type *Ty) {
  if (auto Found = Known.find(Ty); Found != Known.end()) {
    Line = {Ty, Found->second};
    return;
  }
  auto Lock = lockContext();
  Line = {Ty, lookUp(Ty)};
}

void TypeTable::flatten(Type *Ty, uint64_t Offset,
                        std::vector<Member> &Members) {
  TypeInfo Info = (*this)[Ty];
  if (Info.NumMembers == 0)
    return;
  if (Info.VT != MVT::Other) {
    Members.push_back({Info.VT, Offset});
  } else if (Info.Fields) {
    for (auto [Field, Part] : llvm::enumerate(Ty->subtypes()))
      flatten(Part, Offset + Info.Fields->getElementOffset(Field), Members);
  } else {
    Type *Element = Ty->getArrayElementType();
    uint64_t Stride = (*this)[Element].Stride;
    for (uint64_t I = 0; I != Ty->getArrayNumElements(); ++I)
      flatten(Element, Offset + I * Stride, Members);
  }
}

unsigned TypeTable::countMembersBefore(Type *Ty,
                                       llvm::ArrayRef<unsigned> Path) {
  unsigned Count = 0;
  for (unsigned Step : Path) {
    if (Ty->isArrayTy()) {
      Ty = Ty->getArrayElementType();
      Count += Step * (*this)[Ty].NumMembers;
      continue;
    }
    for (Type *Earlier : Ty->subtypes().take_front(Step))
      Count += (*this)[Earlier].NumMembers;
    Ty = Ty->getContainedType(Step);
  }
  return Count;
}

std::string TypeTable::explainSize(Type *Ty) {
  if ((*this)[Ty].Depth > MaxTypeDepth)
    return "a type is nested past the limit of " +
           std::to_string(MaxTypeDepth) + " levels";
  auto Lock = lockContext();
  return "the type " + quote(*Ty) +
         (Ty->isSized() && !Ty->isScalableTy() ? " is too large"
                                               : " has no fixed size");
}

std::string TypeTable::explainRefusal(Type *Ty) {
  if (Ty->isAggregateType() && !(*this)[Ty].HasFixedSize)
    return explainSize(Ty);
  for (Type *Part : Ty->subtypes())
    if (!(*this)[Part].VT)
      return explainRefusal(Part);

  std::string Name = "the type " + quote(*Ty);
  if (Ty->isIntegerTy())
    return Name + " is wider than the limit of " +
           std::to_string(MaxIntegerBits) + " bits";
  if (llvm::isa<llvm::FixedVectorType>(Ty))
    return Name + " is past the limit for a vector, " +
           std::to_string(MaxVectorLanes) + " lanes and " +
           std::to_string(MaxVectorBits) + " bits";
  if (Ty->isAggregateType())
    return Name + " is used as a value, and is past the limit of " +
           std::to_string(MaxAggregateMembers) + " members";
  return Name + " is not supported";
}

std::string quoteText(llvm::StringRef Text) {
  constexpr size_t MaxLength = 120;
  Text = Text.trim();
  llvm::StringRef Kept = Text.split('\n').first.take_front(MaxLength);
  return ("'" + Kept + (Kept.size() < Text.size() ? "...'" : "'")).str();
}

std::string quote(const Type &Ty) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  Ty.print(OS, /*IsForDebug=*/false, /*NoDetails=*/true);
  return quoteText(Text);
}

std::string quote(const llvm::Value &V) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  V.print(OS);
  return quoteText(Text);
}

} // namespace dagsel
