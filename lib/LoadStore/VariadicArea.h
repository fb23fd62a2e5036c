// The part of a frame that lowering and frame layout must agree on.
#pragma once

#include "dagsel/Support/FunctionInfo.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MathExtras.h"

namespace dagsel {

/// The room at the top of the frame for the registers of variadic arguments, or
/// for the further arguments of a tail call.
inline int64_t getVariadicAreaSize(llvm::ArrayRef<FrameObject> Frame,
                                   unsigned StackAlignment) {
  for (const FrameObject &Object : Frame)
    if (Object.Role == FrameObject::IncomingArgument && Object.Offset < 0 &&
        Object.Size != 0)
      return llvm::alignTo(Object.Size, StackAlignment);
  return 0;
}

} // namespace dagsel
