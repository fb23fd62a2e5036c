// The one place that knows which targets, and which platforms, there are.

#include "Targets.h"

#include "AArch64/AArch64Features.h"
#include "AArch64/AArch64Subtarget.h"
#include "RISCV/RISCVFeatures.h"
#include "RISCV/RISCVSubtarget.h"
#include "Thumb2/Thumb2Features.h"
#include "Thumb2/Thumb2Subtarget.h"
#include "X86/X86Features.h"
#include "X86/X86Subtarget.h"
#include "dagsel/Compiler/Target.h"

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
  Triples.push_back("riscv32-unknown-elf");
#endif
#ifdef DAGSEL_HAS_THUMB2
  Triples.push_back("thumbv7a-linux-gnueabihf");
#endif
  return llvm::join(Triples, ", ");
}

/// Others keep the stack guard elsewhere, emulate thread-locals, or have more
/// hardening by default. One that LLVM does not know may do any of those.
static llvm::Error checkPlatform(const llvm::Triple &Triple) {
  llvm::StringRef System = Triple.getOSName(),
                  Environment = Triple.getEnvironmentName();
  // On ARM, NetBSD has unwind tables of another kind.
  bool IsKnownSystem = Triple.isOSLinux() || Triple.isOSFreeBSD() ||
                       (Triple.isOSNetBSD() && !Triple.isThumb()) ||
                       llvm::is_contained({"", "none", "unknown"}, System);
  if (!IsKnownSystem)
    return llvm::createStringError(
        describeRefusal("operating system", System, Verdict::Refused));
  // The other names, such as arm64e, are those of other ABIs.
  if (Triple.isAArch64() &&
      !containsWord("aarch64 arm64", Triple.getArchName()))
    return llvm::createStringError(describeRefusal(
        "architecture", Triple.getArchName(), Verdict::Refused));
  if (!Environment.empty() &&
      !containsWord(Triple.isThumb()
                        ? "eabi eabihf gnueabi gnueabihf gnueabit64 "
                          "gnueabihft64 musleabi musleabihf"
                        : "unknown elf gnu musl",
                    Environment))
    return llvm::createStringError(
        describeRefusal("environment", Environment, Verdict::Refused));
  return llvm::Error::success();
}

/// The last word on a feature counts.
static llvm::Error checkFeatures(const SubtargetOptions &Options,
                                 AllowList Allowed,
                                 llvm::ArrayRef<const char *> Described) {
  llvm::SmallVector<std::pair<llvm::StringRef, std::string>> Refusals;
  for (llvm::StringRef Name : llvm::split(Options.Features, ',')) {
    Name = Name.trim();
    bool IsOn = !Name.consume_front("-");
    Name.consume_front("+");
    llvm::erase_if(Refusals, [&](auto &Each) { return Each.first == Name; });
    if (Name.empty())
      continue;
    if (!IsOn && llvm::any_of(Allowed, [&](const AllowListRow &Row) {
          return Row.Ruling == Verdict::Required &&
                 containsWord(Row.Names, Name);
        }))
      Refusals.emplace_back(
          Name,
          ("code without the feature '" + Name + "' is not supported").str());
    // The code uses no feature that is unknown here, so it can do without any.
    if (!IsOn && Options.IsForFunction)
      continue;
    if (Verdict Ruling = findVerdict(Allowed, Name);
        Ruling == Verdict::Unknown ? !llvm::is_contained(Described, Name)
                                   : IsOn && Ruling == Verdict::Refused)
      Refusals.emplace_back(Name, describeRefusal("feature", Name, Ruling));
  }
  if (Refusals.empty())
    return llvm::Error::success();
  return llvm::createStringError(Refusals.front().second);
}

llvm::Expected<std::unique_ptr<Subtarget>>
createKnownSubtarget(const SubtargetOptions &Options,
                     llvm::ArrayRef<const char *> Described) {
  llvm::Triple Triple(llvm::Triple::normalize(Options.Triple));
  // Another target's features are unknown, and its processor says so better.
  auto Create =
      [&](auto Make,
          AllowList Features) -> llvm::Expected<std::unique_ptr<Subtarget>> {
    if (llvm::Error Refusal = checkPlatform(Triple))
      return Refusal;
    llvm::Expected<std::unique_ptr<Subtarget>> Made = Make(Options);
    if (!Made)
      return Made;
    if (llvm::Error Refusal = checkFeatures(Options, Features, Described))
      return Refusal;
    return Made;
  };
  if (Triple.isOSBinFormatELF()) {
#ifdef DAGSEL_HAS_X86
    if (Triple.getArch() == llvm::Triple::x86_64)
      return Create(createX86Subtarget, X86::AllowedFeatures);
#endif
#ifdef DAGSEL_HAS_AARCH64
    if (Triple.getArch() == llvm::Triple::aarch64)
      return Create(createAArch64Subtarget, AArch64::AllowedFeatures);
#endif
#ifdef DAGSEL_HAS_RISCV
    if (Triple.getArch() == llvm::Triple::riscv32 ||
        Triple.getArch() == llvm::Triple::riscv64)
      return Create(createRISCVSubtarget, RISCV::AllowedFeatures);
#endif
#ifdef DAGSEL_HAS_THUMB2
    if (Triple.getArch() == llvm::Triple::thumb &&
        Triple.getEnvironmentName().contains("eabi"))
      return Create(createThumb2Subtarget, Thumb2::AllowedFeatures);
#endif
  }
  return nullptr;
}

llvm::Expected<std::unique_ptr<Subtarget>>
createSubtarget(const SubtargetOptions &Options) {
  if (auto Made = createKnownSubtarget(Options, {}); !Made || *Made)
    return Made;
  llvm::Triple Triple(llvm::Triple::normalize(Options.Triple));
  if (Triple.getArch() == llvm::Triple::arm)
    return llvm::createStringError(
        "the target '" + Options.Triple +
        "' is not supported, but Thumb-2 is: give clang -mthumb, and a "
        "processor that has Thumb-2");
  return llvm::createStringError(
      "the target '" + Options.Triple +
      "' is not supported; this build has ELF triples such as " +
      listExampleTriples());
}

} // namespace dagsel
