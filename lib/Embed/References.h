// Makes the calls of a tape safe for a collector that moves objects.
#pragma once

#include "Embed/Tape.h"

namespace dagsel::embed {

/// How many references the stack maps of one function may list in all.
inline constexpr size_t MaxListedReferences = 1 << 21;

/// Gives each call that may collect a stack map of the references that outlive
/// it, and makes later steps use what the collector leaves there. Fails if that
/// would be past the limit.
bool addStackMaps(Tape &Recorded, MVT Pointer);

} // namespace dagsel::embed
