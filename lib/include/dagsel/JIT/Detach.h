// Links an object as far as that can be done without knowing its address.
#pragma once

#include "dagsel/JIT/PlaceableCode.h"

#include "llvm/Support/Error.h"

namespace dagsel {
struct ObjectFile;
class TargetEmitter;
} // namespace dagsel

namespace dagsel::jit {

/// The object is as for linkObject, but need not be for the host.
llvm::Expected<embed::PlaceableCode> detachObject(ObjectFile &Object,
                                                  const TargetEmitter &Target);

} // namespace dagsel::jit
