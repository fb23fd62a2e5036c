// The part of -gen-descriptors that lists the narrow forms of instructions.
#pragma once

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace dagsel::tblgen {

class TargetModel;

/// Defines the constant `Narrowings`, a NarrowingTable.
void writeNarrowingTable(const TargetModel &Target, llvm::raw_ostream &OS);

} // namespace dagsel::tblgen
