// The Thumb-2 matcher table, as the engine takes it.
#pragma once

#include "dagsel/ISel/TargetSelector.h"

namespace dagsel {

TargetSelector makeThumb2Selector(FeatureMask Features, bool IsPIC);

} // namespace dagsel
