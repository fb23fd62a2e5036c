// What a pattern knows from the failure of those that are tried before it.
#pragma once

#include "Prove/Graph.h"

namespace dagsel::prove {

/// `Pattern` is a position in PatternSet::Sources, and `Root` what it matched.
void assumeEarlierPatternsFail(Query &Q, Graph &Source, const NodeValue &Root,
                               unsigned Pattern);

} // namespace dagsel::prove
