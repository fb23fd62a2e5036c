#include "StageLayout.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {

std::string spellBits(const APInt &Bits) {
  return toString(Bits, 16, false, true, false);
}

StageLayout::StageLayout(const Description &Desc) : Desc(Desc) {
  const TargetModel &Target = *Desc.Target;
  TypeSet Floats = Desc.Types->filter(
      Desc.Types->all(), [](MVT VT) { return VT.isFloatingPoint(); });
  for (const RegisterModel &Register : drop_begin(Target.Registers)) {
    TypeSet Types = 0;
    for (const RegClassModel &Class : Target.RegClasses)
      if (is_contained(Class.Order, Target.numberOf(Register.Def)))
        Types |= Class.Types;
    size_t File = (Types & Floats) != 0 ? offsetof(Stage, Floats)
                                        : offsetof(Stage, Integers);
    unsigned Width = Desc.getRegisterWidth(Register.Def);
    Places[Register.Def] = {
        8 * File + Register.Def->getValueAsInt("HWEncoding") * Width, Width,
        Types != 0};
  }
  for (const Record *Flag : Desc.Flags)
    Places[Flag] = {
        8 * offsetof(Stage, Flags) + Flag->getValueAsInt("Position"), 1, true};
}

void StageLayout::write(Stage &Image, const Record *Register,
                        const APInt &Bits) const {
  size_t First = Places.lookup(Register).First;
  uint8_t *Bytes = Image.bytes() + First / 8;
  if (Bits.getBitWidth() == 1)
    *Bytes = (*Bytes & ~(1 << First % 8)) | Bits.getZExtValue() << First % 8;
  else
    StoreIntToMemory(Bits, Bytes, Bits.getBitWidth() / 8);
}

std::string StageLayout::findDifference(Trial &Wanted, Stage Actual) const {
  std::string Found;
  auto Compare = [&](StringRef Name, size_t First, unsigned Width) {
    auto Read = [&](Stage &Image) {
      APInt Bits(alignTo(Width, 8), 0);
      LoadIntFromMemory(Bits, Image.bytes() + First / 8,
                        Bits.getBitWidth() / 8);
      return Bits.extractBits(Width, First % 8);
    };
    if (Found.empty() &&
        (Read(Wanted.Expected) ^ Read(Actual)).intersects(Read(Wanted.IsKnown)))
      Found = (Name + " should be " + spellBits(Read(Wanted.Expected)) +
               ", but is " + spellBits(Read(Actual)))
                  .str();
  };
  for (PhysReg Register : Wanted.Registers)
    if (const Record *Def = Desc.Target->Registers[Register].Def;
        Def && !Desc.findMeaning(Def))
      Compare(Def->getName(), Places.lookup(Def).First,
              Places.lookup(Def).Width);
  for (const auto &[Register, Where] : Places)
    if (Where.IsKept)
      Compare(Register->getName(), Where.First, Where.Width);
  Compare("whether it jumps", 8 * offsetof(Stage, Exit), 8);
  for (size_t At = offsetof(Stage, Before); At != offsetof(Stage, Code);
       At += 8)
    Compare("memory", 8 * At, 64);
  return Found;
}

} // namespace dagsel::prove
