// What the JIT needs to know of a target.
#pragma once

#include "dagsel/Object/FixupKind.h"

namespace dagsel {

class TargetLoader {
public:
  static constexpr unsigned StubSize = 16;

  virtual ~TargetLoader() = default;
  /// Whether this process can run its code.
  virtual bool isHost() const = 0;
  /// As DWARF numbers it.
  virtual uint8_t getFramePointerNumber() const = 0;
  /// For the target's own kinds. The field is to lie at `Place`, and `Address`
  /// includes the addend. Fails if the field cannot hold it, or the kind is not
  /// one that position-independent code has.
  virtual bool relocate(FixupKind Kind, uint8_t *Field, uint64_t Place,
                        uint64_t Address) const = 0;
  /// Returns the steps by which a relocated field may move along with its
  /// symbol. It may rewrite the instruction to make them smaller.
  virtual unsigned loosen(FixupKind, uint8_t * /*Field*/,
                          uint64_t /*Place*/) const {
    return 1;
  }
  /// Writes at most StubSize bytes that jump to any address. Returns where in
  /// them it is, as eight bytes.
  virtual unsigned writeStub(uint8_t *Stub, uint64_t Address) const = 0;
  /// Writes a function of at most StubSize bytes that returns `Number`.
  virtual void writeReturn(uint8_t *Function, uint8_t Number) const = 0;

  using Routine = void (*)();
  /// If thread-locals use descriptors: their first word. It is to pass the
  /// descriptor to the function in the second, which gives the address.
  virtual Routine getDescriptorResolver() const { return nullptr; }
};

} // namespace dagsel
