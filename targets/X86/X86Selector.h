// The x86-64 matcher table, as the engine takes it.
#pragma once

#include "dagsel/ISel/TargetSelector.h"

#include <memory>

namespace dagsel {

std::unique_ptr<TargetSelector> createX86Selector(FeatureMask Features,
                                                  bool IsPIC);

} // namespace dagsel
