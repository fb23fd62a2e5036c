// Puts together which value a variable has and where that value is.
#pragma once

#include "Machine/Debug/Assignments.h"
#include "Machine/Debug/Lines.h"
#include "Machine/Debug/TermResolver.h"

namespace dagsel {

/// Fills in the places and the calls of `Out`.
void findPlaces(const MachineFunction &MF, llvm::ArrayRef<SourcePoint> Points,
                Assignments &Assigned, Holdings &Held, TermResolver &Resolver,
                debug::Code &Out);

} // namespace dagsel
