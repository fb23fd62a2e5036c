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
  if (CPU) {
    using namespace llvm::AArch64;
    static constexpr std::pair<ArchExtKind, FeatureMask> Extensions[] = {
        {AEK_CRC, FeatureCRC},   {AEK_AES, FeatureAES},
        {AEK_SHA2, FeatureSHA2}, {AEK_RDM, FeatureRDM},
        {AEK_LSE, FeatureLSE},   {AEK_DOTPROD, FeatureDotProd}};
    for (auto [Extension, Feature] : Extensions)
      Features |= CPU->getImpliedExtensions().test(Extension) ? Feature : 0;
    Features |= CPU->Arch.is_superset(ARMV8_4A) ? FeatureLSE2 : 0;
  }
  Features = applyFeatures(Tables, Features, Options.Features);
  if (!Options.LinksStaticLibraries)
    Features &= ~FeatureOutlineAtomics;
  if ((Features & FeatureFP) && !(Features & FeatureNEON))
    return llvm::createStringError(
        "AArch64 with floats but without NEON is not supported");
  return std::make_unique<
      LoadStoreSubtarget<AArch64Emitter, AArch64Lowering, AArch64InstrInfo>>(
      Tables, Features, Options.IsPIC);
}
