// Puts the parts of a load-store target together.
#pragma once

#include "dagsel/ISel/TargetSelector.h"
#include "dagsel/LoadStore/Emitter.h"
#include "dagsel/LoadStore/InstrInfo.h"
#include "dagsel/LoadStore/Lowering.h"
#include "dagsel/Target/Subtarget.h"

namespace dagsel {

/// Applies a list such as "+a,-b" to `Features`. Turning a feature off turns
/// off those that imply it. Features that the description lacks are ignored,
/// since front ends list many that only allow more instructions.
FeatureMask applyFeatures(const LoadStoreTables &Tables, FeatureMask Features,
                          llvm::StringRef Changes);
/// Says why not, if such a list leaves on one of the words of `Refused`.
std::string findRefusedFeature(llvm::StringRef Refused,
                               llvm::StringRef Changes);

/// The generated tables are for the first type of pointers. These are for the
/// one that the features choose.
struct SubtargetTables : LoadStoreTables {
  SubtargetTables(const LoadStoreTables &Generated, FeatureMask Features);
  SubtargetTables(const SubtargetTables &) = delete;

  MachineTables OwnMachine;
  FrameConvention OwnFrames;
};

template <typename EmitterType, typename LoweringType = LoadStoreLowering,
          typename InstrInfoType = LoadStoreInstrInfo>
class LoadStoreSubtarget final : public Subtarget {
public:
  LoadStoreSubtarget(const LoadStoreTables &Generated, FeatureMask Features,
                     bool IsPIC, const auto &...ForEmitter)
      : Tables(Generated, Features), Lowering(Tables, Features, IsPIC),
        Selector{Tables.Matcher, Generated.Machine, Features, IsPIC},
        InstrInfo(Tables, Features), Emitter(Tables, Features, ForEmitter...) {
    Selector.ReservedByUser = Lowering.getReservedByUser();
  }

  const TargetLowering &getLowering() const override { return Lowering; }
  const TargetSelector &getSelector() const override { return Selector; }
  const TargetInstrInfo &getInstrInfo() const override { return InstrInfo; }
  const TargetEmitter &getEmitter() const override { return Emitter; }

private:
  SubtargetTables Tables;
  LoweringType Lowering;
  TargetSelector Selector;
  InstrInfoType InstrInfo;
  EmitterType Emitter;
};

} // namespace dagsel
