// Runs one instruction by its semantics.
#pragma once

#include "Prove/Interpreter.h"

namespace dagsel::prove {

/// `Slots` has a value for each slot: for a def what its register holds before,
/// and for an optional def one bit, which says if it is there. Returns the
/// defs.
std::vector<z3::expr> execute(Query &Q, State &Machine, Side Owner,
                              const tblgen::InstrModel &Instr,
                              llvm::ArrayRef<Value> Slots);

/// An input that can fill the slot.
Value getSlotInput(Query &Q, const OperandDesc &Slot, const llvm::Twine &Name);

/// One for each slot.
std::vector<Value> getSlotInputs(Query &Q, const tblgen::InstrModel &Instr);
/// The value of a predicate that always holds.
z3::expr getAlways(z3::context &Z, const tblgen::NamedOperand &Predicate);

z3::expr isInRange(const z3::expr &Immediate, ImmediateRange Range);

/// Whether the instruction declares that it writes the register of `Flag`.
z3::expr writesFlag(const Query &Q, const tblgen::InstrModel &Instr,
                    llvm::ArrayRef<Value> Slots, const llvm::Record *Flag);

} // namespace dagsel::prove
