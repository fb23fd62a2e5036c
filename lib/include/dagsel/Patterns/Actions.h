// A target's Legal, Promote, Expand, LibCall and Custom records.
#pragma once

#include "dagsel/Patterns/TargetModel.h"

namespace dagsel::tblgen {

/// One node of one record, for one type of pointers.
struct ActionModel {
  const llvm::Record *Def, *Node;
  ISD::NodeType Opc;
  FeatureMask Required, Excluded;
  TypeSet Types, SecondTypes;
};

/// In the order of the description, in which the last one wins.
std::vector<ActionModel> readActions(const TargetModel &Target);

/// The conditions of a record, with a bit for each ISD::CondCode.
uint32_t conditionsOf(const llvm::Record *Def);

} // namespace dagsel::tblgen
