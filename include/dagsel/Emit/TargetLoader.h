// What the JIT needs to know of the target that it runs on.
#pragma once

#include "dagsel/Object/FixupKind.h"

namespace dagsel {

class TargetLoader {
public:
  static constexpr unsigned StubSize = 16;

  virtual ~TargetLoader() = default;
  /// For the target's own kinds. `Address` includes the addend. Fails if the
  /// field cannot hold it, or the kind is not one that position-independent
  /// code has.
  virtual bool relocate(FixupKind Kind, uint8_t *Field,
                        uint64_t Address) const = 0;
  /// Writes at most StubSize bytes that jump to any address.
  virtual void writeStub(uint8_t *Stub, uint64_t Address) const = 0;

  using Routine = void (*)();
  /// If thread-locals use descriptors: their first word. It is to pass the
  /// descriptor to the function in the second, which gives the address.
  virtual Routine getDescriptorResolver() const { return nullptr; }
};

} // namespace dagsel
