// What an ARM object says about its code: the same build attributes as a
// section and as assembler directives.

#include "Thumb2Emitter.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/ARMBuildAttributes.h"

namespace dagsel {

using namespace llvm::ELF;
using namespace Thumb2;

/// `Head`, then the size of the whole in four bytes, then `Body`.
static std::string withSize(const std::string &Head, const std::string &Body) {
  size_t Size = Head.size() + 4 + Body.size();
  return Head + static_cast<char>(Size) + std::string(3, 0) + Body;
}

Thumb2Emitter::Thumb2Emitter(const LoadStoreTables &, FeatureMask Features) {
  bool IsHardFloat = (Features & FeatureHardFloat) != 0;
  namespace Tag = llvm::ARMBuildAttrs;
  bool IsAClass = (Features & FeatureAClass) != 0;
  bool IsExtendedM = !IsAClass && (Features & FeatureDSP) != 0;
  bool HasVFP = (Features & FeatureVFP) != 0;
  const std::pair<Tag::AttrType, int> Values[] = {
      {Tag::CPU_arch, IsExtendedM ? Tag::v7E_M : Tag::v7},
      {Tag::CPU_arch_profile, IsAClass ? 'A' : 'M'},
      {Tag::THUMB_ISA_use, Tag::AllowThumb32},
      {Tag::FP_arch, HasVFP ? Tag::AllowFPv3B : 0},
      {Tag::Advanced_SIMD_arch, 0},
      {Tag::ABI_FP_denormal, Tag::IEEEDenormals},
      {Tag::ABI_FP_number_model, Tag::AllowIEEE754},
      {Tag::ABI_align_needed, Tag::Align8Byte},
      {Tag::ABI_align_preserved, Tag::AlignPreserve8Byte},
      {Tag::ABI_VFP_args, IsHardFloat ? Tag::HardFPAAPCS : Tag::BaseAAPCS},
      {Tag::CPU_unaligned_access, Tag::Allowed},
      {Tag::DIV_use,
       IsAClass && (Features & FeatureHWDiv) != 0 ? Tag::AllowDIVExt : 0},
  };

  // A function may have features of its own, so the assembler allows them all.
  Preamble = "\t.syntax\tunified\n\t.arch\t";
  Preamble += IsAClass ? "armv7-a\n\t.arch_extension\tidiv\n\t.fpu\tneon\n"
                       : "armv7e-m\n";
  FeatureList = std::string(HasVFP ? "+vfp3d16" : "") +
                (Features & FeatureHWDiv ? ",+hwdiv" : "") +
                (Features & FeatureDSP ? ",+dsp" : "");
  Preamble += "\t.thumb\n";
  std::string Pairs;
  for (auto [Name, Value] : Values) {
    Preamble += "\t.eabi_attribute\t" + std::to_string(Name) + ", " +
                std::to_string(Value) + "\n";
    if (Value != 0)
      Pairs += {static_cast<char>(Name), static_cast<char>(Value)};
  }
  Attributes = "A" + withSize("", std::string("aeabi") + '\0' +
                                      withSize({Tag::File}, Pairs));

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
                .UnwindIndexType = SHT_ARM_EXIDX};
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
