// Relocates x86-64 code in memory.

#include "X86Emitter.h"
#include "dagsel/Emit/TargetLoader.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

namespace dagsel {
namespace {

class X86Loader final : public TargetLoader {
public:
  Goal getGoal(uint32_t Type) const override {
    switch (Type) {
    case llvm::ELF::R_X86_64_PLT32:
      return Goal::Callee;
    case llvm::ELF::R_X86_64_GOTPCREL:
    case llvm::ELF::R_X86_64_GOTPCRELX:
    case llvm::ELF::R_X86_64_REX_GOTPCRELX:
      return Goal::AddressCell;
    case llvm::ELF::R_X86_64_TLSGD:
      return Goal::ThreadLocalCells;
    default:
      return Goal::Symbol;
    }
  }

  bool relocate(uint32_t Type, uint8_t *Field,
                uint64_t Address) const override {
    using namespace llvm::ELF;
    auto Distance =
        static_cast<int64_t>(Address - reinterpret_cast<uintptr_t>(Field));
    if (Type == R_X86_64_64 || Type == R_X86_64_PC64) {
      llvm::support::endian::write64le(Field, Type == R_X86_64_64 ? Address
                                                                  : Distance);
      return true;
    }
    if ((Type != R_X86_64_PC32 && getGoal(Type) == Goal::Symbol) ||
        !llvm::isInt<32>(Distance))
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
