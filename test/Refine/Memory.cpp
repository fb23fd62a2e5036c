#include "Memory.h"

using namespace llvm;

namespace dagsel::refine {

// Addresses have many bits set, so that it shows if one is cut short, or if a
// carry is lost.
Memory::Memory(unsigned PointerWidth)
    : Next(0x7ed5'b7a5'd5a5'0000 & maxUIntN(PointerWidth)) {}

uint64_t Memory::addObject(Terms Contents, uint64_t Align) {
  uint64_t Address =
      alignTo(Next + 1, std::max(2 * Align, MaxObjectSize)) - Align;
  Next = Address + Contents.size() + 2 * MaxObjectSize;
  Objects.emplace(Address, std::move(Contents));
  return Address;
}

/// The condition of a choice between two addresses, below any offsets.
static std::optional<z3::expr> findChoice(const z3::expr &Address) {
  if (Address.is_ite())
    return Address.arg(0);
  if (Address.decl().decl_kind() == Z3_OP_BADD)
    return findChoice(Address.arg(0));
  return std::nullopt;
}

static z3::expr takeArm(const z3::expr &Address, bool Holds) {
  return Address.is_ite() ? Address.arg(Holds ? 1 : 2)
                          : takeArm(Address.arg(0), Holds) + Address.arg(1);
}

std::vector<Memory::Place> Memory::locate(const z3::expr &Address,
                                          uint64_t Size, uint64_t Align) const {
  z3::context &Z = Address.ctx();
  std::vector<Place> Places;
  z3::expr Simple = Address.simplify();
  if (std::optional<z3::expr> Condition = findChoice(Address);
      Condition && !Simple.is_numeral()) {
    for (bool Holds : {false, true})
      for (Place Each : locate(takeArm(Address, Holds), Size, Align)) {
        Each.IsHere = both(Holds ? *Condition : !*Condition, Each.IsHere);
        Places.push_back(Each);
      }
    return Places;
  }
  // Any other address stays within the object that it has for zeros, if it has
  // one.
  uint64_t Sample = z3::model(Z).eval(Simple, true).get_numeral_uint64();
  auto HasSample = [&](const auto &Object) {
    return Sample - Object.first < Object.second.size();
  };
  bool IsPlaced = any_of(Objects, HasSample);
  for (const auto &Object : Objects) {
    const auto &[Start, Bytes] = Object;
    if (IsPlaced && !HasSample(Object))
      continue;
    for (uint64_t At = alignTo(Start, Align); At + Size <= Start + Bytes.size();
         At += Align)
      if (!Simple.is_numeral())
        Places.push_back({Simple == Z.bv_val(At, prove::widthOf(Simple)), Start,
                          At - Start});
      else if (At == Sample)
        Places.push_back({Z.bool_val(true), Start, At - Start});
  }
  return Places;
}

Terms Memory::read(ArrayRef<Place> Places, uint64_t Size) const {
  Terms Bytes(Size, makeDefined(prove::getContext().bv_val(0, 8)));
  for (const Place &From : Places)
    for (auto [I, Byte] : enumerate(Bytes))
      Byte =
          choose(From.IsHere, Objects.at(From.Object)[From.Offset + I], Byte);
  return Bytes;
}

void Memory::write(ArrayRef<Place> Places, const z3::expr &When,
                   ArrayRef<Term> Bytes) {
  for (const Place &To : Places)
    for (auto [I, Byte] : enumerate(Bytes)) {
      Term &Old = Objects.at(To.Object)[To.Offset + I];
      Old = choose(both(When, To.IsHere), Byte, Old);
    }
}

void Memory::merge(const z3::expr &Condition, const Memory &Other) {
  for (auto &[Address, Bytes] : Objects)
    for (auto [Mine, Theirs] : zip(Bytes, Other.Objects.at(Address)))
      Mine = choose(Condition, Theirs, Mine);
}

} // namespace dagsel::refine
