// Relocates x86-64 code in memory.

#include "X86Emitter.h"
#include "dagsel/Emit/TargetLoader.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

namespace dagsel {
namespace {

class X86Loader final : public TargetLoader {
public:
  uint8_t getFramePointerNumber() const override { return 6; }
  bool isHost() const override {
#ifdef __x86_64__
    return true;
#else
    return false;
#endif
  }

  bool relocate(FixupKind Kind, uint8_t *Field, uint64_t Place,
                uint64_t Address) const override {
    auto Distance = static_cast<int64_t>(Address - Place);
    llvm::support::endian::write32le(Field, Distance);
    return llvm::isInt<32>(Distance) &&
           describeFixup(X86::Fixups, Kind).Goal != FixupGoal::Symbol;
  }

  unsigned writeStub(uint8_t *Stub, uint64_t Address) const override {
    // jmpq *0(%rip), which changes no register.
    constexpr std::array<uint8_t, 6> Jump{0xFF, 0x25};
    llvm::support::endian::write64le(std::ranges::copy(Jump, Stub).out,
                                     Address);
    return Jump.size();
  }

  void writeReturn(uint8_t *Function, uint8_t Number) const override {
    // movl $Number, %eax; retq
    std::ranges::copy(std::array<uint8_t, 6>{0xB8, Number, 0, 0, 0, 0xC3},
                      Function);
  }
};

} // namespace

const TargetLoader *X86Emitter::getLoader() const {
  static const X86Loader Loader;
  return &Loader;
}

} // namespace dagsel
