#include "Thumb2Subtarget.h"

#include "Thumb2Emitter.h"
#include "Thumb2InstrInfo.h"
#include "Thumb2Lowering.h"
#include "dagsel/LoadStore/Subtarget.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/ARMTargetParser.h"
#include "llvm/TargetParser/Triple.h"

#include "Thumb2GenDescriptors.inc"
#include "Thumb2GenLoadStore.inc"
#include "Thumb2GenLowering.inc"

namespace dagsel {

using namespace Thumb2;
using llvm::StringRef;
using llvm::Triple;

static void applyARMFeatures(StringRef Changes, FeatureMask &Features) {
  bool IsSoft = false;
  for (StringRef Feature : llvm::split(Changes, ',')) {
    Feature = Feature.trim();
    bool IsOn = !Feature.consume_front("-");
    Feature.consume_front("+");
    if (IsOn ? Feature == "soft-float"
             : llvm::is_contained(
                   {"fp64", "fpregs", "vfp2", "vfp2sp", "vfp3d16sp"}, Feature))
      Features &= ~FeatureVFP;
    if (IsOn && (Feature.starts_with("vfp") || Feature == "neon" ||
                 Feature.starts_with("fp-armv8")))
      Features |= FeatureFPRegs;
    if (!IsOn && (Feature.starts_with("vfp2") || Feature.starts_with("vfp3") ||
                  Feature == "fp64" || Feature == "d32"))
      Features &= ~FeatureNEON;
    IsSoft = Feature == "soft-float" ? IsOn : IsSoft;
    for (auto [Bit, Name] : llvm::enumerate(FeatureNames))
      if (FeatureMask Mask = FeatureMask{1} << Bit;
          Feature == Name && !(Mask & (FeatureAClass | FeatureHardFloat)))
        Features = IsOn ? Features | Mask : Features & ~Mask;
  }
  if (IsSoft || !(Features & FeatureFPRegs))
    Features &= ~(FeatureFPRegs | FeatureNEON);
}

llvm::Expected<std::unique_ptr<Subtarget>>
createThumb2Subtarget(const SubtargetOptions &Options) {
  Triple Parsed(Triple::normalize(Options.Triple));
  bool IsHardFloat = llvm::is_contained(
      {Triple::GNUEABIHF, Triple::MuslEABIHF, Triple::EABIHF},
      Parsed.getEnvironment());
  FeatureMask Features = 0;
  if (Parsed.getSubArch() == Triple::ARMSubArch_v7)
    Features = FeatureAClass | FeatureDSP | FeatureFPRegs |
               (IsHardFloat ? FeatureVFP : 0);
  else if (Parsed.getSubArch() == Triple::ARMSubArch_v7m)
    Features = FeatureHWDiv;
  else if (Parsed.getSubArch() == Triple::ARMSubArch_v7em)
    Features = FeatureHWDiv | FeatureDSP;
  else
    return llvm::createStringError("the target '" + Options.Triple +
                                   "' is not supported; Thumb needs v7a, v7m "
                                   "or v7em");

  // Debian's LLVM differs from others in whether v7a has NEON by default.
  if ((Features & FeatureAClass) != 0 &&
      llvm::ARM::getDefaultFPU("generic", llvm::ARM::ArchKind::ARMV7A) ==
          llvm::ARM::FK_NEON)
    Features |= FeatureNEON;

  if (StringRef CPU = Options.CPU; !CPU.empty() && CPU != "generic") {
    llvm::ARM::ArchKind Arch = llvm::ARM::parseCPUArch(CPU);
    if (Arch == llvm::ARM::ArchKind::INVALID)
      return llvm::createStringError("'" + CPU + "' is not an ARM processor");
    if (llvm::ARM::parseArchVersion(llvm::ARM::getArchName(Arch)) < 7 ||
        Arch == llvm::ARM::ArchKind::ARMV8MBaseline)
      return llvm::createStringError(
          "the processor '" + CPU +
          "' lacks parts of ARMv7, and is not supported");
    if ((llvm::ARM::getDefaultExtensions(CPU, Arch) &
         llvm::ARM::AEK_HWDIVTHUMB) != 0)
      Features |= FeatureHWDiv;
    if (llvm::ARM::getDefaultFPU(CPU, Arch) != llvm::ARM::FK_NONE)
      Features |= FeatureFPRegs;
  }
  // clang says -mtp=soft by leaving the feature out of its list.
  if ((Features & FeatureAClass) != 0 && Parsed.isOSLinux() &&
      Options.Features.empty())
    Features |= FeatureThreadRegister;
  applyARMFeatures(Options.Features, Features);
  if ((Features & FeatureAClass) == 0)
    Features &= ~FeatureVFP;
  if (IsHardFloat && (Features & FeatureVFP) == 0)
    return llvm::createStringError(
        "the hard-float ABI is supported only on v7a with VFPv3");
  return std::make_unique<
      LoadStoreSubtarget<Thumb2Emitter, Thumb2Lowering, Thumb2InstrInfo>>(
      Tables, Features | (IsHardFloat ? FeatureHardFloat : 0), Options.IsPIC);
}

} // namespace dagsel
