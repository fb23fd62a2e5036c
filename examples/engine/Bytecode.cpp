#include "Bytecode.h"

#include <algorithm>
#include <array>
#include <ostream>

namespace calc {

/// By value: the last position at which it may be live. One that is live as a
/// loop begins must last until the jump back.
static std::vector<size_t> findEnds(const Program &P) {
  std::vector<size_t> Start(P.NumSlots, SIZE_MAX), End(P.NumSlots);
  for (size_t At = 0; At != P.Code.size(); ++At)
    for (uint32_t Value : P.Code[At].Slots) {
      Start[Value] = std::min(Start[Value], At);
      End[Value] = At;
    }
  for (uint32_t Value = 0; Value != P.NumSlots; ++Value)
    for (size_t At = End[Value]; At != P.Code.size(); ++At)
      if (auto To = static_cast<size_t>(P.Code[At].Imm);
          P.Code[At].isJump() && Start[Value] < To && To <= End[Value])
        End[Value] = At;
  return End;
}

/// A linear scan. Slots never run out, so nothing is spilled.
void Program::allocate() {
  constexpr uint32_t None = UINT32_MAX;
  std::vector<size_t> Ends = findEnds(*this), BusyUntil;
  std::vector<uint32_t> SlotOf(NumSlots, None);
  for (size_t At = 0; At != Code.size(); ++At)
    for (uint32_t &Value : Code[At].Slots) {
      if (SlotOf[Value] == None) {
        // An instruction reads its operands before it writes its result.
        auto Free = std::ranges::find_if(
            BusyUntil, [&](size_t Until) { return Until <= At; });
        SlotOf[Value] = Free - BusyUntil.begin();
        if (Free == BusyUntil.end())
          BusyUntil.emplace_back();
        BusyUntil[SlotOf[Value]] = Ends[Value];
      }
      Value = SlotOf[Value];
    }
  NumSlots = BusyUntil.size();
}

void Program::print(std::ostream &OS) const {
  static constexpr std::array Names{
      "arg", "const",  "move", "add", "addi", "sub", "mul", "muladd",
      "shl", "shr",    "sar",  "and", "or",   "xor", "eq",  "lt",
      "ltu", "select", "jump", "jz",  "jnz",  "ret", "trap"};
  for (size_t At = 0; At != Code.size(); ++At) {
    const Instr &I = Code[At];
    OS << At << ": " << Names[static_cast<size_t>(I.Code)];
    for (uint32_t Slot : I.Slots)
      OS << " s" << Slot;
    if (I.isJump() || I.Code == Op::Arg || I.Code == Op::Const ||
        I.Code == Op::AddImm)
      OS << ' ' << I.Imm;
    OS << '\n';
  }
}

std::optional<uint64_t> Program::run(std::span<const uint64_t> Args) const {
  std::vector<uint64_t> Slots(NumSlots);
  for (size_t Next = 0;;) {
    const Instr &I = Code[Next++];
    auto S = [&](size_t No) -> uint64_t & { return Slots[I.Slots[No]]; };
    auto Signed = [&](size_t No) { return static_cast<int64_t>(S(No)); };
    // clang-format off
    switch (I.Code) {
    case Op::Arg:           S(0) = Args[I.Imm]; break;
    case Op::Const:         S(0) = I.Imm; break;
    case Op::Move:          S(0) = S(1); break;
    case Op::Add:           S(0) = S(1) + S(2); break;
    case Op::AddImm:        S(0) = S(1) + I.Imm; break;
    case Op::Sub:           S(0) = S(1) - S(2); break;
    case Op::Mul:           S(0) = S(1) * S(2); break;
    case Op::MulAdd:        S(0) = S(1) * S(2) + S(3); break;
    case Op::Shl:           S(0) = S(1) << S(2) % 64; break;
    case Op::Shr:           S(0) = S(1) >> S(2) % 64; break;
    case Op::Sar:           S(0) = Signed(1) >> S(2) % 64; break;
    case Op::And:           S(0) = S(1) & S(2); break;
    case Op::Or:            S(0) = S(1) | S(2); break;
    case Op::Xor:           S(0) = S(1) ^ S(2); break;
    case Op::Eq:            S(0) = S(1) == S(2); break;
    case Op::Lt:            S(0) = Signed(1) < Signed(2); break;
    case Op::Ltu:           S(0) = S(1) < S(2); break;
    case Op::Select:        S(0) = S(1) != 0 ? S(2) : S(3); break;
    case Op::Jump:          Next = I.Imm; break;
    case Op::JumpIfZero:    Next = S(0) == 0 ? I.Imm : Next; break;
    case Op::JumpIfNotZero: Next = S(0) != 0 ? I.Imm : Next; break;
    case Op::Return:        return S(0);
    case Op::Trap:          return std::nullopt;
    }
    // clang-format on
  }
}

} // namespace calc
