// The views of the stages that are lists of instructions.
#pragma once

#include "dagsel/View/View.h"

namespace dagsel {
struct IRListing;
struct MachineFunction;
class TargetEmitter;
} // namespace dagsel

namespace dagsel::view {

/// The items are the arguments and then the instructions, in order.
View makeIRView(const IRListing &Listing);

/// By position in MachineFunction::Instrs and ::Params: the item.
struct MachineItems {
  std::vector<uint32_t> OfInstr, OfParam;
};
View makeMachineView(Kind Stage, const MachineFunction &MF,
                     MachineItems &Items);
/// `Allocated` has the items of the machine view of the same code.
View makeAssemblyView(const MachineFunction &MF, const TargetEmitter &Emitter,
                      const MachineItems &Allocated);

} // namespace dagsel::view
