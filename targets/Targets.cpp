// The one place that knows which targets there are.

#include "AArch64/AArch64Subtarget.h"
#include "RISCV/RISCVSubtarget.h"
#include "Thumb2/Thumb2Subtarget.h"
#include "X86/X86Subtarget.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Triple.h"

namespace dagsel {

static std::string listExampleTriples() {
  llvm::SmallVector<llvm::StringRef> Triples;
#ifdef DAGSEL_HAS_X86
  Triples.push_back("x86_64-linux-gnu");
#endif
#ifdef DAGSEL_HAS_AARCH64
  Triples.push_back("aarch64-linux-gnu");
#endif
#ifdef DAGSEL_HAS_RISCV
  Triples.push_back("riscv64-linux-gnu");
#endif
#ifdef DAGSEL_HAS_THUMB2
  Triples.push_back("thumbv7a-linux-gnueabihf");
#endif
  return llvm::join(Triples, ", ");
}

llvm::Expected<std::unique_ptr<Subtarget>>
createSubtarget(const SubtargetOptions &Options) {
  llvm::Triple Triple(llvm::Triple::normalize(Options.Triple));
  if (Triple.isOSBinFormatELF() && !Triple.isOSWindows()) {
#ifdef DAGSEL_HAS_X86
    if (Triple.getArch() == llvm::Triple::x86_64 && !Triple.isX32())
      return createX86Subtarget(Options);
#endif
#ifdef DAGSEL_HAS_AARCH64
    if (Triple.getArch() == llvm::Triple::aarch64 &&
        Triple.getEnvironment() != llvm::Triple::GNUILP32)
      return createAArch64Subtarget(Options);
#endif
#ifdef DAGSEL_HAS_RISCV
    if (Triple.getArch() == llvm::Triple::riscv64)
      return createRISCVSubtarget(Options);
#endif
#ifdef DAGSEL_HAS_THUMB2
    if (Triple.getArch() == llvm::Triple::thumb &&
        Triple.getEnvironmentName().contains("eabi"))
      return createThumb2Subtarget(Options);
#endif
  }
  if (Triple.getArch() == llvm::Triple::arm)
    return llvm::createStringError(
        "the target '" + Options.Triple +
        "' is not supported, but its Thumb-2 is: give clang -mthumb");
  return llvm::createStringError(
      "the target '" + Options.Triple +
      "' is not supported; this build has ELF triples such as " +
      listExampleTriples());
}

} // namespace dagsel
