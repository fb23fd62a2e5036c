#include "Thumb2Subtarget.h"

#include "Thumb1InstrInfo.h"
#include "Thumb2Emitter.h"
#include "Thumb2Lowering.h"
#include "dagsel/LoadStore/Subtarget.h"
#include "dagsel/Support/AllowList.h"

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

static constexpr FeatureMask FloatUnitFeatures =
    FeatureVFP | FeatureFP64 | FeatureVFP4 | FeatureVFP5;
static constexpr FeatureMask SizeFeatures =
    FeatureShortWideChars | FeatureLongWideChars | FeatureShortEnums |
    FeatureLongEnums;

/// LLVM has a name for each version of the float unit with each precision and
/// each number of registers. Here versions and precision are apart.
static void applyFloatFeature(StringRef Name, bool IsOn,
                              FeatureMask &Features) {
  if (!IsOn) {
    if (containsWord("fpregs vfp2sp vfp3d16sp", Name))
      Features &= ~FloatUnitFeatures;
    if (containsWord("fp64 vfp2 vfp3d16", Name))
      Features &= ~FeatureFP64;
    if (containsWord("fp16 vfp4d16sp", Name))
      Features &= ~(FeatureVFP4 | FeatureVFP5);
    if (Name == "fp-armv8d16sp")
      Features &= ~FeatureVFP5;
    if (Name.starts_with("vfp2") || Name.starts_with("vfp3") ||
        Name == "fp64" || Name == "d32")
      Features &= ~FeatureNEON;
    return;
  }
  FeatureMask Version = Name.starts_with("vfp3")   ? FeatureVFP
                        : Name.starts_with("vfp4") ? FeatureVFP | FeatureVFP4
                        : Name.starts_with("fp-armv8")
                            ? FeatureVFP | FeatureVFP4 | FeatureVFP5
                            : 0;
  Features |= Version;
  if (Name == "fp64" || (Version != 0 && !Name.ends_with("sp")))
    Features |= FeatureFP64;
  if (Version != 0 || Name.starts_with("vfp2") || Name == "neon")
    Features |= FeatureFPRegs;
}

static void applyARMFeatures(StringRef Changes, FeatureMask &Features) {
  constexpr FeatureMask NotByName = FeatureAClass | FeatureHardFloat |
                                    FeatureBaseline | FeatureV8M |
                                    FloatUnitFeatures | SizeFeatures;
  bool IsSoft = false;
  for (StringRef Feature : llvm::split(Changes, ',')) {
    Feature = Feature.trim();
    bool IsOn = !Feature.consume_front("-");
    Feature.consume_front("+");
    if (Feature.empty())
      continue;
    applyFloatFeature(Feature, IsOn, Features);
    IsSoft = Feature == "soft-float" ? IsOn : IsSoft;
    for (auto [Bit, Name] : llvm::enumerate(FeatureNames))
      if (FeatureMask Mask = FeatureMask{1} << Bit;
          Feature == Name && !(Mask & NotByName))
        Features = IsOn ? Features | Mask : Features & ~Mask;
  }
  if (IsSoft || !(Features & FeatureFPRegs))
    Features &= ~(FeatureFPRegs | FeatureNEON | FeatureVFP);
  if (!(Features & FeatureVFP))
    Features &= ~FloatUnitFeatures;
}

/// What a triple has without a processor. A hard-float one has the least float
/// unit that its architecture allows.
static std::optional<FeatureMask> getFeaturesOf(Triple::SubArchType Arch,
                                                bool IsHardFloat) {
  auto Unit = [&](FeatureMask More) {
    return IsHardFloat ? FeatureFPRegs | FeatureVFP | More : 0;
  };
  switch (Arch) {
  case Triple::ARMSubArch_v7: {
    // Debian's LLVM differs from others in whether v7a has NEON by default.
    bool HasNEON =
        llvm::ARM::getDefaultFPU("generic", llvm::ARM::ArchKind::ARMV7A) ==
        llvm::ARM::FK_NEON;
    return FeatureAClass | FeatureDSP | FeatureFPRegs | Unit(FeatureFP64) |
           (HasNEON ? FeatureNEON : 0);
  }
  case Triple::ARMSubArch_v6m:
    return FeatureBaseline;
  case Triple::ARMSubArch_v8m_baseline:
    return FeatureBaseline | FeatureV8M | FeatureHWDiv;
  case Triple::ARMSubArch_v7m:
    return FeatureHWDiv;
  case Triple::ARMSubArch_v7em:
    return FeatureHWDiv | FeatureDSP | Unit(FeatureVFP4);
  case Triple::ARMSubArch_v8m_mainline:
    return FeatureHWDiv | FeatureV8M | Unit(FeatureVFP4 | FeatureVFP5);
  default:
    return std::nullopt;
  }
}

static llvm::Error applyProcessor(StringRef CPU, FeatureMask &Features) {
  namespace ARM = llvm::ARM;
  ARM::ArchKind Arch = ARM::parseCPUArch(CPU);
  if (Arch == ARM::ArchKind::INVALID)
    return llvm::createStringError("'" + CPU + "' is not an ARM processor");
  bool IsBaseline =
      Arch == ARM::ArchKind::ARMV6M || Arch == ARM::ArchKind::ARMV8MBaseline;
  bool Suffices = IsBaseline
                      ? (Features & FeatureBaseline) != 0
                      : ARM::parseArchVersion(ARM::getArchName(Arch)) >= 7;
  if (!Suffices || ((Features & FeatureV8M) != 0 &&
                    ARM::parseArchVersion(ARM::getArchName(Arch)) < 8))
    return llvm::createStringError(
        "the processor '" + CPU + "' lacks parts of the triple's architecture");
  uint64_t Extensions = ARM::getDefaultExtensions(CPU, Arch);
  if ((Extensions & ARM::AEK_HWDIVTHUMB) != 0)
    Features |= FeatureHWDiv;
  ARM::FPUKind Unit = ARM::getDefaultFPU(CPU, Arch);
  if (Unit != ARM::FK_NONE)
    Features |= FeatureFPRegs;
  if ((Features & FeatureAClass) != 0)
    return llvm::Error::success();

  if ((Extensions & ARM::AEK_DSP) != 0)
    Features |= FeatureDSP;
  std::vector<StringRef> OfUnit;
  ARM::getFPUFeatures(Unit, OfUnit);
  Features &= ~FloatUnitFeatures;
  for (StringRef Name : OfUnit)
    if (Name.consume_front("+"))
      applyFloatFeature(Name, true, Features);
  return llvm::Error::success();
}

/// No processor or feature adds what these architectures rule out.
static FeatureMask limitToBaseline(FeatureMask Features) {
  Features &= ~(FloatUnitFeatures | FeatureFPRegs | FeatureNEON | FeatureDSP |
                FeatureThreadRegister);
  if ((Features & FeatureV8M) == 0)
    Features &= ~FeatureHWDiv;
  return Features | FeatureStrictAlign;
}

static FeatureMask getSizeFeatures(const TargetChoices &Choices) {
  return (Choices.WideCharSize == "2" ? FeatureShortWideChars : 0) |
         (Choices.WideCharSize == "4" ? FeatureLongWideChars : 0) |
         (Choices.EnumSize == "1" ? FeatureShortEnums : 0) |
         (Choices.EnumSize == "4" ? FeatureLongEnums : 0);
}

static const char *findConflict(FeatureMask Features, bool IsPIC) {
  if ((Features & FeatureHardFloat) != 0 && (Features & FeatureVFP) == 0)
    return "the hard-float ABI needs a float unit of VFPv3 or later";
  if ((Features & FeatureExecuteOnly) == 0)
    return nullptr;
  if (IsPIC)
    return "the feature 'execute-only' needs -relocation-model=static";
  if ((Features & FeatureNoMovt) != 0 || isV6M(Features))
    return "the feature 'execute-only' is not supported without movt";
  return nullptr;
}

llvm::Expected<std::unique_ptr<Subtarget>>
createThumb2Subtarget(const SubtargetOptions &Options) {
  Triple Parsed(Triple::normalize(Options.Triple));
  bool IsHardFloat = llvm::is_contained(
      {Triple::GNUEABIHF, Triple::MuslEABIHF, Triple::EABIHF},
      Parsed.getEnvironment());
  std::optional<FeatureMask> OfTriple =
      getFeaturesOf(Parsed.getSubArch(), IsHardFloat);
  if (!OfTriple)
    return llvm::createStringError("the target '" + Options.Triple +
                                   "' is not supported; Thumb needs v6m, v7a, "
                                   "v7m, v7em, v8m.base or v8m.main");
  FeatureMask Features = *OfTriple | (IsHardFloat ? FeatureHardFloat : 0) |
                         getSizeFeatures(Options.Choices);
  if (!Options.CPU.empty() && Options.CPU != "generic")
    if (llvm::Error Refusal = applyProcessor(Options.CPU, Features))
      return Refusal;
  // clang says -mtp=soft by leaving the feature out of its list.
  if ((Features & FeatureAClass) != 0 && Parsed.isOSLinux() &&
      Options.Features.empty())
    Features |= FeatureThreadRegister;
  applyARMFeatures(Options.Features, Features);
  if ((Features & FeatureBaseline) != 0)
    Features = limitToBaseline(Features);
  if (const char *Conflict = findConflict(Features, Options.IsPIC))
    return llvm::createStringError(Conflict);
  if ((Features & FeatureBaseline) != 0)
    return std::make_unique<
        LoadStoreSubtarget<Thumb2Emitter, Thumb2Lowering, Thumb1InstrInfo>>(
        Tables, Features, Options.IsPIC);
  return std::make_unique<
      LoadStoreSubtarget<Thumb2Emitter, Thumb2Lowering, Thumb2InstrInfo>>(
      Tables, Features, Options.IsPIC);
}

} // namespace dagsel
