// Refuses a function whose flags the target cannot honour.
#pragma once

#include "llvm/Support/Error.h"

namespace dagsel {

struct FunctionInfo;
struct MachineFunction;
struct PlatformABI;
class SelectionDAG;
struct TargetSelector;

llvm::Error checkProtections(const FunctionInfo &Info, const PlatformABI &ABI);

bool hasFloats(const SelectionDAG &DAG);
bool hasFloatsOrVectors(const SelectionDAG &DAG);
/// For a function that has neither, and may not be given any.
llvm::Error checkOnlyIntegerRegisters(const MachineFunction &MF,
                                      const SelectionDAG &DAG,
                                      const TargetSelector &Target);

} // namespace dagsel
