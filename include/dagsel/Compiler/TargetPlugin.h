// How a target that was built outside dagsel makes itself known.
#pragma once

#include "dagsel/Compiler/Target.h"

namespace dagsel {

struct TargetPlugin {
  /// Of the dagsel that it was built with. The two share the layout of every
  /// record, so no other version can use it.
  const char *Version;
  /// The first part of the triples that it compiles for. If this is empty,
  /// `Create` gets every triple, and passes one on by giving no reason.
  const char *Architecture;
  /// Returns null after saying why in `Refusal`.
  std::unique_ptr<Subtarget> (*Create)(const SubtargetOptions &Options,
                                       std::string &Refusal);
};

} // namespace dagsel

/// Defines what `dag-llc -load` looks for. dagsel_add_target gives the version.
#define DAGSEL_TARGET_PLUGIN(Architecture, Create)                             \
  extern "C" [[gnu::visibility(                                                \
      "default")]] const dagsel::TargetPlugin DagselTargetPlugin {             \
    DAGSEL_VERSION, Architecture, Create                                       \
  }
