// The object format and the features, as the tables have them.

#include "dagsel/LoadStore/Subtarget.h"

#include "dagsel/Support/AllowList.h"
#include "dagsel/Support/ByteOrder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace dagsel;

SubtargetTables::SubtargetTables(const LoadStoreTables &Generated,
                                 FeatureMask Features)
    : LoadStoreTables(Generated), OwnMachine(*Machine),
      OwnFrames(*Machine->Frames) {
  if (Lowering->PointerTypes.size() == 1)
    return;
  MVT Pointer = Lowering->getPointerType(Features);
  PointerSize = Pointer.getStoreSize();
  OwnFrames.PointerClass = Matcher->ClassOfType[index(Pointer.getSimple())];
  OwnMachine.Frames = &OwnFrames;
  Machine = &OwnMachine;
}

bool AddendField::write(int64_t Addend, uint8_t *Word) const {
  constexpr unsigned Size = 4;
  int64_t Kept = (Addend + Bias) >> From;
  writeNumber(Word,
              readNumber(Word, Size, IsBigEndian) ^
                  (Kept & llvm::maskTrailingOnes<uint64_t>(Width)),
              Size, IsBigEndian);
  return IsPart || (Kept << From == Addend && llvm::isIntN(Width, Kept));
}

LoadStoreEmitter::LoadStoreEmitter(const LoadStoreTables &Tables,
                                   FeatureMask Features)
    : Tables(Tables), Features(Features) {
  Format.Elf.Machine = Tables.Elf.Machine;
  Format.Elf.Flags = Tables.Elf.Flags;
  Format.Elf.WriteAddend = Tables.Elf.WriteAddend;
  Format.AsmPreamble = Tables.Elf.AsmPreamble;
  Format.IsBigEndian = Tables.IsBigEndian;
  Format.Fixups = Tables.Elf.Fixups;
  Format.PointerSize = Tables.PointerSize;
  Format.Log2FunctionAlign = Format.Log2MinFunctionAlign =
      Tables.Elf.Log2FunctionAlign;
}

bool LoadStoreEmitter::isBranchInRange(uint16_t Opcode,
                                       int64_t Distance) const {
  return Tables.ReachOf[Opcode].contains(Distance);
}

/// Counting from the end keeps the pattern aligned with the code that follows.
void LoadStoreEmitter::writeNops(llvm::MutableArrayRef<uint8_t> Bytes) const {
  llvm::ArrayRef<uint8_t> Nop = Tables.Elf.Nop;
  for (size_t I = 0; I != Bytes.size(); ++I)
    Bytes.rbegin()[I] = Nop.rbegin()[I % Nop.size()];
}

FeatureMask dagsel::applyFeatures(const LoadStoreTables &Tables,
                                  FeatureMask Features,
                                  llvm::StringRef Changes) {
  for (llvm::StringRef Change : llvm::split(Changes, ',')) {
    Change = Change.trim();
    bool IsOn = !Change.consume_front("-");
    Change.consume_front("+");
    for (auto [Bit, Feature] : llvm::enumerate(Tables.Features)) {
      if (Change != Feature.Name)
        continue;
      Features |= IsOn ? Feature.Implies : 0;
      for (auto [OtherBit, Other] : llvm::enumerate(Tables.Features))
        if (!IsOn && (Other.Implies >> Bit & 1))
          Features &= ~(FeatureMask{1} << OtherBit);
    }
  }
  return Features;
}

std::string dagsel::findRefusedFeature(llvm::StringRef Refused,
                                       llvm::StringRef Changes) {
  for (llvm::StringRef Name : llvm::split(Refused, ' ')) {
    bool IsOn = false;
    for (llvm::StringRef Change : llvm::split(Changes, ','))
      if (Change.trim().ltrim("+-") == Name)
        IsOn = !Change.trim().starts_with("-");
    if (IsOn && !Name.empty())
      return describeRefusal("feature", Name, Verdict::Refused);
  }
  return {};
}
