// The parts of -gen-lowering and -gen-descriptors that come from the
// CallingConvention records.
#pragma once

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace dagsel::tblgen {

class TargetModel;

/// Defines the constants `Conventions` and `StackAlignment` of LoweringTables.
void writeCallingConventions(const TargetModel &Target, llvm::raw_ostream &OS);
/// Defines the constant `Frames`, a FrameConvention.
void writeFrameConvention(const TargetModel &Target, llvm::raw_ostream &OS);

} // namespace dagsel::tblgen
