// Relocates x86-64 code in memory.

#include "X86Emitter.h"
#include "dagsel/Emit/TargetLoader.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

namespace dagsel {
namespace {

class X86Loader final : public TargetLoader {
public:
  Goal getGoal(FixupKind Kind) const override {
    switch (Kind) {
    case X86::FixupCall:
      return Goal::Callee;
    case X86::FixupGOT:
    case X86::FixupGOTJump:
    case X86::FixupGOTLoad:
      return Goal::AddressCell;
    case X86::FixupGeneralDynamic:
      return Goal::ThreadLocalCells;
    default:
      return Goal::Symbol;
    }
  }

  bool relocate(FixupKind Kind, uint8_t *Field,
                uint64_t Address) const override {
    auto Distance =
        static_cast<int64_t>(Address - reinterpret_cast<uintptr_t>(Field));
    if (getGoal(Kind) == Goal::Symbol || !llvm::isInt<32>(Distance))
      return false;
    llvm::support::endian::write32le(Field, Distance);
    return true;
  }

  void writeStub(uint8_t *Stub, uint64_t Address) const override {
    // jmpq *0(%rip), which changes no register.
    constexpr std::array<uint8_t, 6> Jump{0xFF, 0x25};
    llvm::support::endian::write64le(std::ranges::copy(Jump, Stub).out,
                                     Address);
  }
};

} // namespace

const TargetLoader *X86Emitter::getLoader() const {
#ifdef __x86_64__
  static const X86Loader Loader;
  return &Loader;
#else
  return nullptr;
#endif
}

} // namespace dagsel
