// What an ARM object says about its code: the same build attributes as a
// section and as assembler directives.

#include "Thumb2Emitter.h"
#include "dagsel/Object/ElfAttributes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/ARMBuildAttributes.h"

namespace dagsel {

using namespace llvm::ELF;
using namespace Thumb2;

namespace {
struct Architecture {
  llvm::ARMBuildAttrs::CPUArch Tag;
  int ThumbUse;
  /// A function may have features of its own, so these allow them all.
  const char *Directives;
};
} // namespace

static Architecture getArchitecture(FeatureMask Features) {
  namespace Tag = llvm::ARMBuildAttrs;
  bool IsV8M = (Features & FeatureV8M) != 0;
  if ((Features & FeatureAClass) != 0)
    return {Tag::v7, Tag::AllowThumb32,
            "armv7-a\n\t.arch_extension\tidiv\n\t.fpu\tneon-fp-armv8\n"};
  if ((Features & FeatureBaseline) != 0 && IsV8M)
    return {Tag::v8_M_Base, Tag::AllowThumbDerived, "armv8-m.base\n"};
  if ((Features & FeatureBaseline) != 0)
    return {Tag::v6S_M, Tag::Allowed, "armv6s-m\n"};
  // LLVM's assembler can be given the DSP extension only with a processor.
  if (IsV8M)
    return {Tag::v8_M_Main, Tag::AllowThumbDerived,
            "armv8-m.main\n\t.cpu\tcortex-m33\n\t.fpu\tfpv5-d16\n"};
  return {(Features & FeatureDSP) != 0 ? Tag::v7E_M : Tag::v7,
          Tag::AllowThumb32, "armv7e-m\n\t.fpu\tfpv5-d16\n"};
}

static int getFloatArchitecture(FeatureMask Features) {
  namespace Tag = llvm::ARMBuildAttrs;
  if ((Features & FeatureVFP5) != 0)
    return Tag::AllowFPARMv8B;
  if ((Features & FeatureVFP4) != 0)
    return Tag::AllowFPv4B;
  return (Features & FeatureVFP) != 0 ? Tag::AllowFPv3B : 0;
}

static std::string listAssemblerFeatures(const LoadStoreTables &Tables,
                                         FeatureMask Features) {
  constexpr FeatureMask Wanted = FeatureVFP | FeatureFP64 | FeatureVFP4 |
                                 FeatureVFP5 | FeatureHWDiv | FeatureDSP;
  std::string List;
  for (auto [Bit, Feature] : llvm::enumerate(Tables.Features))
    if (((Features & Wanted) >> Bit & 1) != 0)
      List += (List.empty() ? "+" : ",+") + std::string(Feature.Name);
  return List;
}

Thumb2Emitter::Thumb2Emitter(const LoadStoreTables &Tables,
                             FeatureMask Features)
    : ReachOf(Tables.ReachOf) {
  namespace Tag = llvm::ARMBuildAttrs;
  auto Has = [&](FeatureMask Wanted) { return (Features & Wanted) != 0; };
  bool IsAClass = Has(FeatureAClass), IsV8M = Has(FeatureV8M);
  Architecture Arch = getArchitecture(Features);
  const std::pair<Tag::AttrType, int> Values[] = {
      {Tag::CPU_arch, Arch.Tag},
      {Tag::CPU_arch_profile, IsAClass ? 'A' : 'M'},
      {Tag::THUMB_ISA_use, Arch.ThumbUse},
      {Tag::FP_arch, getFloatArchitecture(Features)},
      {Tag::Advanced_SIMD_arch, 0},
      {Tag::ABI_PCS_wchar_t, Has(FeatureShortWideChars)  ? Tag::WCharWidth2Bytes
                             : Has(FeatureLongWideChars) ? Tag::WCharWidth4Bytes
                                                         : 0},
      {Tag::ABI_FP_denormal, Tag::IEEEDenormals},
      {Tag::ABI_FP_number_model, Tag::AllowIEEE754},
      {Tag::ABI_align_needed, Tag::Align8Byte},
      {Tag::ABI_align_preserved, Tag::AlignPreserve8Byte},
      {Tag::ABI_enum_size, Has(FeatureShortEnums)  ? Tag::EnumSmallest
                           : Has(FeatureLongEnums) ? Tag::Enum32Bit
                                                   : 0},
      {Tag::ABI_HardFP_use,
       Has(FeatureVFP) && !Has(FeatureFP64) ? Tag::HardFPSinglePrecision : 0},
      {Tag::ABI_VFP_args,
       Has(FeatureHardFloat) ? Tag::HardFPAAPCS : Tag::BaseAAPCS},
      {Tag::CPU_unaligned_access, Has(FeatureStrictAlign) ? 0 : Tag::Allowed},
      {Tag::DIV_use, IsAClass && Has(FeatureHWDiv) ? Tag::AllowDIVExt : 0},
      {Tag::DSP_extension, IsV8M && Has(FeatureDSP) ? Tag::Allowed : 0},
  };

  Preamble = std::string("\t.syntax\tunified\n\t.arch\t") + Arch.Directives;
  FeatureList = listAssemblerFeatures(Tables, Features);
  Preamble += "\t.thumb\n";
  std::string Pairs;
  for (auto [Name, Value] : Values) {
    Preamble += "\t.eabi_attribute\t" + std::to_string(Name) + ", " +
                std::to_string(Value) + "\n";
    if (Value != 0)
      Pairs += {static_cast<char>(Name), static_cast<char>(Value)};
  }
  Attributes = wrapElfAttributes("aeabi", Pairs);

  static constexpr UnwindIndexFormat Index{.IndexSection = ".ARM.exidx",
                                           .TableSection = ".ARM.extab",
                                           .OffsetFixup = FixupUnwindOffset,
                                           .TypeFixup = FixupExceptionType,
                                           .TypeSuffix = "(target2)",
                                           .EncodeSteps = encodeUnwindSteps};
  Format.Fixups = Fixups;
  Format.Elf = {.Machine = EM_ARM,
                .Flags = EF_ARM_EABI_VER5,
                .WriteAddend = writeAddend,
                .CodeMarker = "$t",
                .DataMarker = "$d",
                .AttributesName = ".ARM.attributes",
                .Attributes = Attributes,
                .AttributesType = SHT_ARM_ATTRIBUTES,
                .UnwindIndexType = SHT_ARM_EXIDX,
                .CodeFlags = Has(FeatureExecuteOnly) ? SHF_ARM_PURECODE : 0U};
  Format.Index = &Index;
  Format.PointerSize = 4;
  Format.Log2FunctionAlign = Format.Log2MinFunctionAlign = 1;
  Format.FunctionAddressBits = 1;
  Format.MixesCodeAndData = true;
  Format.ThreadLocalOffsetFixup = FixupThreadLocalOffset;
  Format.ThreadLocalOffsetSuffix = "(tlsldo)";
  Format.AsmPreamble = Preamble;
  Format.AssemblerFeatures = FeatureList;
  Format.CommentMark = "@";
  Format.MaxLineSize = MaxLineSize;
  Format.AssemblerRelaxesBranches = false;
}

} // namespace dagsel
