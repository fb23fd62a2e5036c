#include "AArch64Subtarget.h"

#include "AArch64.h"
#include "AArch64Emitter.h"
#include "AArch64InstrInfo.h"
#include "AArch64Lowering.h"
#include "dagsel/LoadStore/Subtarget.h"

#include "llvm/TargetParser/AArch64TargetParser.h"

#include "AArch64GenDescriptors.inc"
#include "AArch64GenLoadStore.inc"
#include "AArch64GenLowering.inc"

using namespace dagsel;
using namespace AArch64;

llvm::Expected<std::unique_ptr<Subtarget>>
dagsel::createAArch64Subtarget(const SubtargetOptions &Options) {
  std::optional<llvm::AArch64::CpuInfo> CPU =
      llvm::AArch64::parseCpu(Options.CPU);
  if (!Options.CPU.empty() && !CPU)
    return llvm::createStringError("'" + Options.CPU +
                                   "' is not an AArch64 processor");
  FeatureMask Features = FeatureFP | FeatureNEON;
  if (CPU && CPU->Arch.is_superset(llvm::AArch64::ARMV8_4A))
    Features |= FeatureLSE2;
  Features = applyFeatures(Tables, Features, Options.Features);
  if ((Features & FeatureFP) && !(Features & FeatureNEON))
    return llvm::createStringError(
        "AArch64 with floats but without NEON is not supported");
  return std::make_unique<
      LoadStoreSubtarget<AArch64Emitter, AArch64Lowering, AArch64InstrInfo>>(
      Tables, Features, Options.IsPIC);
}
