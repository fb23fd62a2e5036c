// Lays the texts of two runs of one function side by side.
#pragma once

#include "dagsel/View/View.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace dagsel::view {

/// A line of each view, or of only one. The numbers of nodes and of virtual
/// registers make no difference.
struct Row {
  uint32_t Left = None, Right = None;
  bool IsSame = false;
};

/// Blocks pair up by their names, in the order of `Left`.
std::vector<Row> alignLines(const View &Left, const View &Right);

/// Two columns, with `|`, `<` or `>` between lines that differ.
void writeSideBySide(llvm::raw_ostream &OS, const View &Left, const View &Right,
                     llvm::StringRef LeftTitle, llvm::StringRef RightTitle);

} // namespace dagsel::view
