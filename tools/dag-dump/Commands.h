// What dag-dump can be asked for. Each command writes to a buffer, which is
// thrown away if it fails.
#pragma once

#include "dagsel/View/Recorder.h"

namespace dagsel::dump {

enum class Format : uint8_t { Text, Dot, Svg, Png, Json, Html };
inline constexpr std::array<const char *, 6> FormatNames = {
    "text", "dot", "svg", "png", "json", "html"};

struct Request {
  view::Recorder &Input;
  std::vector<SymbolId> Functions{};
  /// The user chose them, so the others are left out of a `.dag` file.
  bool IsSelection = false;
  /// In the order of the pipeline.
  std::vector<view::Kind> Stages{};
  /// The user chose those too.
  bool HasOwnStages = false;
  /// The run to compare with, or null.
  view::Recorder *Other = nullptr;
  std::string Block{}, Focus{};
  unsigned Depth = 0;
};

/// Fails unless the request has one function. `What` is what needs that.
llvm::Error requireOneFunction(const Request &R, const llvm::Twine &What);

llvm::Error show(const Request &R, Format As, llvm::raw_ostream &OS);
llvm::Error list(const Request &R, llvm::raw_ostream &OS);
llvm::Error countNodes(const Request &R, llvm::raw_ostream &OS);
/// Goes as far as the last stage of the request. An empty name is every node.
/// `Fold`, unless empty, is one that was expected to fire on the node.
llvm::Error explain(const Request &R, llvm::StringRef Node,
                    llvm::StringRef Fold, llvm::raw_ostream &OS);
/// `Arguments` has a value for each parameter, with commas between.
llvm::Error evaluate(const Request &R, llvm::StringRef Arguments,
                     llvm::raw_ostream &OS);
/// One instruction, or else the matcher table.
llvm::Error describeTarget(const CompilerOptions &Options,
                           std::optional<llvm::StringRef> Instruction,
                           llvm::raw_ostream &OS);

} // namespace dagsel::dump
