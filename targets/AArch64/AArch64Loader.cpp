// Relocates AArch64 code in memory.

#include "AArch64.h"
#include "AArch64Emitter.h"
#include "dagsel/Emit/TargetLoader.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

#ifdef __aarch64__
// A descriptor's resolver gives the distance from the thread pointer, and may
// change only x0, x30 and the flags.
asm(R"(
  .pushsection .text
  .balign 4
dagselResolveDescriptor:
  .irp n, 30,18,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1
  str x\n, [sp, -16]!
  .endr
  .irp n, 31,30,29,28,27,26,25,24,23,22,21,20,19,18,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0
  str q\n, [sp, -16]!
  .endr
  ldr x1, [x0, 8]
  blr x1
  mrs x1, tpidr_el0
  sub x0, x0, x1
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
  ldr q\n, [sp], 16
  .endr
  .irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,30
  ldr x\n, [sp], 16
  .endr
  ret
  .popsection
)");
extern "C" [[gnu::visibility("hidden")]] void dagselResolveDescriptor();
#endif

namespace dagsel {
namespace {

using namespace AArch64;
using namespace llvm::support::endian;

/// The bits are zero until then, since addends are kept apart.
void setInstructionBits(uint8_t *Instruction, uint64_t Value, unsigned At,
                        unsigned Width) {
  write32le(Instruction, read32le(Instruction) |
                             (Value & llvm::maskTrailingOnes<uint32_t>(Width))
                                 << At);
}

constexpr unsigned Log2PageSize = 12;

/// Of adr, in bytes, or of adrp, in pages.
bool setDistance(uint8_t *Instruction, int64_t Distance) {
  setInstructionBits(Instruction, Distance, 29, 2);
  setInstructionBits(Instruction, Distance >> 2, 5, 19);
  return llvm::isInt<21>(Distance);
}

bool setOffsetInPage(uint8_t *Instruction, uint64_t Address,
                     unsigned Log2Scale) {
  setInstructionBits(Instruction, Address >> Log2Scale, 10,
                     Log2PageSize - Log2Scale);
  return Address % (1U << Log2Scale) == 0;
}

class AArch64Loader final : public TargetLoader {
public:
  uint8_t getFramePointerNumber() const override { return 29; }
  bool isHost() const override { return getDescriptorResolver() != nullptr; }

  bool relocate(FixupKind Kind, uint8_t *Field, uint64_t Place,
                uint64_t Address) const override {
    auto Distance = static_cast<int64_t>(Address - Place);
    switch (Kind) {
    case FixupCall:
    case FixupJump:
      // The field is tried again with a stub, so it must stay clear.
      if (!llvm::isShiftedInt<26, 2>(Distance))
        return false;
      setInstructionBits(Field, Distance >> 2, 0, 26);
      return true;
    case FixupPage:
    case FixupGOTPage:
    case FixupDescriptorPage:
      return setDistance(Field,
                         (Address >> Log2PageSize) - (Place >> Log2PageSize));
    case FixupInPage:
    case FixupAccess8:
    case FixupDescriptorInPage:
      return setOffsetInPage(Field, Address, 0);
    case FixupAccess16:
      return setOffsetInPage(Field, Address, 1);
    case FixupAccess32:
      return setOffsetInPage(Field, Address, 2);
    case FixupAccess64:
    case FixupGOTInPage:
    case FixupDescriptorLoad:
      return setOffsetInPage(Field, Address, 3);
    case FixupAccess128:
      return setOffsetInPage(Field, Address, 4);
    default:
      return Kind == FixupDescriptorCall; // It only marks the call.
    }
  }

  /// An adrp becomes an adr of the same address, if that is in reach.
  unsigned loosen(FixupKind Kind, uint8_t *Field,
                  uint64_t Place) const override {
    if (Kind != FixupPage && Kind != FixupGOTPage)
      return 1;
    constexpr uint32_t Adr = 0x10000000, RegisterBits = 0x1F;
    constexpr int64_t PageSize = 1 << Log2PageSize;
    uint32_t Old = read32le(Field);
    int64_t Pages = llvm::SignExtend64<21>((Old >> 5 << 2) | (Old >> 29 & 3));
    write32le(Field, Adr | (Old & RegisterBits));
    if (setDistance(Field, Pages * PageSize - Place % PageSize))
      return 1;
    write32le(Field, Old);
    return PageSize;
  }

  unsigned writeStub(uint8_t *Stub, uint64_t Address) const override {
    // The ABI leaves x16 to whatever comes between a call and its callee.
    write32le(Stub, 0x58000050);     // ldr x16, .+8
    write32le(Stub + 4, 0xD61F0200); // br x16
    write64le(Stub + 8, Address);
    return 8;
  }

  void writeReturn(uint8_t *Function, uint8_t Number) const override {
    write32le(Function, 0x52800000 | Number << 5); // mov w0, #Number
    write32le(Function + 4, 0xD65F03C0);           // ret
  }

#ifdef __aarch64__
  Routine getDescriptorResolver() const override {
    return dagselResolveDescriptor;
  }
#endif
};

} // namespace

const TargetLoader *AArch64Emitter::getLoader() const {
  static const AArch64Loader Loader;
  return &Loader;
}

} // namespace dagsel
