#include "Evaluate/Memory.h"

#include "llvm/ADT/StringExtras.h"

namespace dagsel::eval {

using llvm::APInt;
using llvm::Twine;

constexpr uint64_t MaxBytesInUse = 256 << 20;
/// The gap after each object, so that a near miss lands in no other.
constexpr uint64_t GuardBytes = 64;

void Chooser::settle(RuntimeValue &Value) {
  for (Lane &Each : Value.Lanes) {
    if (!Random || Each.isDefined())
      continue;
    std::vector<uint64_t> Words(Each.Bits.getNumWords());
    // All zeros and all ones are the choices that most often matter.
    uint64_t Style = next() % 4;
    for (uint64_t &Word : Words)
      Word = Style < 2 ? -Style : next();
    Each = Lane::defined(
        Each.Bits | (APInt(Each.Bits.getBitWidth(), Words) & Each.Undefined));
  }
}

uint64_t Memory::allocate(uint64_t Size, uint64_t Align) {
  uint64_t Address = llvm::alignTo(NextAddress, Align);
  if (Size > MaxBytesInUse - BytesInUse ||
      !llvm::isUIntN(Layout.PointerVT.getSizeInBits(), Address + Size)) {
    Stop.unsupported("needs more than the evaluator's " +
                     Twine(MaxBytesInUse >> 20) + " MiB of memory");
    return 0;
  }
  NextAddress = Address + Size + GuardBytes;
  BytesInUse += Size;
  std::vector<Byte> &Bytes = Objects[Address].Bytes;
  Bytes.assign(Size, {0, 0xff});
  if (Choices.isActive())
    for (Byte &Each : Bytes)
      Each = {static_cast<uint8_t>(Choices.next())};
  return Address;
}

void Memory::release(uint64_t Address) {
  if (auto Released = Objects.extract(Address))
    BytesInUse -= Released.mapped().Bytes.size();
}

uint64_t Memory::getAddress(SymbolId Id) {
  int64_t Offset = 0;
  for (; M[Id].Role == Symbol::Alias; Id = M[Id].Base)
    Offset += M[Id].Offset;
  uint64_t &Address = Addresses[Id];
  if (Address == 0) {
    auto Data = std::ranges::find(M.data(), Id, &DataObject::Name);
    bool HasData = Data != M.data().end();
    Address =
        allocate(HasData ? Data->Size : 0, uint64_t{1} << M[Id].Log2Align);
    Objects[Address].Name = Id;
    Objects[Address].Pending = HasData && Address ? &*Data : nullptr;
  }
  return Address + Offset;
}

SymbolId Memory::findSymbol(uint64_t Address) const {
  auto Found = Objects.find(Address);
  return Found == Objects.end() ? SymbolId::None : Found->second.Name;
}

void Memory::initialize(uint64_t Address, Object &Data) {
  const DataObject &Source = *std::exchange(Data.Pending, nullptr);
  for (size_t I = 0; I != Data.Bytes.size(); ++I)
    Data.Bytes[I] = {I < Source.Bytes.size() ? Source.Bytes[I] : uint8_t{0}};
  for (const DataRelocation &Each : Source.Relocations) {
    uint64_t Value = getAddress(Each.Target) + Each.Addend;
    if (Each.Minus != SymbolId::None)
      Value -= getAddress(Each.Minus);
    store(Address + Each.Offset,
          {MVT::getInteger(8 * Each.Size),
           {Lane::defined(APInt(64, Value).trunc(8 * Each.Size))}});
  }
  Data.IsConstant = Source.IsConstant;
}

llvm::MutableArrayRef<Memory::Byte>
Memory::access(uint64_t Address, uint64_t Size, bool Writes, uint64_t Align) {
  auto Refuse = [&](const Twine &Why) {
    Stop.undefined((Writes ? "writes " : "reads ") + Twine(Size) +
                   (Size == 1 ? " byte" : " bytes") + " at 0x" +
                   llvm::utohexstr(Address, true) + ", " + Why);
    return llvm::MutableArrayRef<Byte>();
  };
  auto After = Objects.upper_bound(Address);
  if (Size == 0)
    return {};
  if (After == Objects.begin())
    return Refuse("which is in no object");
  auto &[Start, Found] = *std::prev(After);
  if (Found.Pending)
    initialize(Start, Found);
  uint64_t Offset = Address - Start;
  if (Found.Name != SymbolId::None && !M[Found.Name].IsDefined)
    Stop.unsupported("uses '" + M[Found.Name].Name +
                     "', which is defined in another file");
  if (Offset > Found.Bytes.size() || Size > Found.Bytes.size() - Offset)
    return Refuse("outside any object");
  if (Address % Align != 0)
    return Refuse("which is not aligned to " + Twine(Align));
  if (Writes && Found.IsConstant)
    return Refuse("which is constant");
  return llvm::MutableArrayRef(Found.Bytes).slice(Offset, Size);
}

// A type that does not fill its last byte has padding there. A store leaves it
// undefined or clear, and a load may rely on that.

RuntimeValue Memory::load(uint64_t Address, MVT VT, uint64_t Align) {
  unsigned Size = VT.getStoreSize();
  Packed Whole(8 * Size);
  for (auto [I, Each] : llvm::enumerate(access(Address, Size, false, Align)))
    Whole.insert({APInt(8, Each.Bits), APInt(8, Each.Undefined), Each.IsPoison},
                 8 * (Layout.IsBigEndian ? Size - 1 - I : I));
  return Whole.Bits.isIntN(VT.getSizeInBits())
             ? unpack(Whole, VT, Layout.IsBigEndian)
             : makeUndefined(VT);
}

void Memory::store(uint64_t Address, const RuntimeValue &Value,
                   uint64_t Align) {
  unsigned Size = Value.VT.getStoreSize();
  Packed Whole = pack(Value, 8 * Size, Layout.IsBigEndian);
  if (Choices.isActive())
    Whole.Undefined.clearAllBits();
  for (auto [I, Each] : llvm::enumerate(access(Address, Size, true, Align)))
    Each = Byte::from(
        Whole.extract(8, 8 * (Layout.IsBigEndian ? Size - 1 - I : I)));
}

} // namespace dagsel::eval
