// The views of the stages that are lists of instructions.
#pragma once

#include "dagsel/View/SourceFiles.h"
#include "dagsel/View/View.h"

namespace dagsel {
struct IRListing;
struct MachineFunction;
class TargetEmitter;
} // namespace dagsel

namespace dagsel::view {

/// The items are the values of the listing. `Names` are those of its blocks.
/// With `Sources`, their lines come among the instructions.
View makeIRView(const IRListing &Listing, llvm::ArrayRef<std::string> Names,
                SourceFiles *Sources);

/// The items of a view of machine code, or None.
struct MachineItems {
  /// By position in MachineFunction::Instrs and ::Blocks.
  std::vector<uint32_t> OfInstr, OfEdges;
  /// By VirtReg: its def.
  std::vector<uint32_t> OfRegister;
};
/// The function must have a trace, for the names of its blocks.
View makeMachineView(Kind Stage, const MachineFunction &MF,
                     MachineItems &Items);
/// `Allocated` is the machine view of the same code, and `Items` are its.
View makeAssemblyView(const MachineFunction &MF, const TargetEmitter &Emitter,
                      View &Allocated, const MachineItems &Items);

} // namespace dagsel::view
