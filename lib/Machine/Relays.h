// Lets far branches to one block share a jump that is near them, so that they
// can take their short forms.
#pragma once

#include "dagsel/Machine/TargetInstrInfo.h"

namespace dagsel {

class FlowGraph;

/// `Order` has the blocks as they are to be written, and gains the new ones.
/// Each of those is empty and has one edge.
void addRelays(MachineFunction &MF, const TargetInstrInfo &TII,
               const FlowGraph &Flow, std::vector<uint32_t> &Order);

} // namespace dagsel
