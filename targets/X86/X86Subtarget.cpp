#include "X86Subtarget.h"

#include "X86Emitter.h"
#include "X86InstrInfo.h"
#include "X86Lowering.h"
#include "X86Selector.h"
#include "dagsel/ISel/TargetSelector.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/TargetParser/X86TargetParser.h"

namespace dagsel {

using llvm::StringRef;

namespace {

class X86Subtarget final : public Subtarget {
public:
  X86Subtarget(FeatureMask Features, bool IsPIC, bool IsLinux)
      : Lowering(X86::Lowering, Features, IsPIC, IsLinux),
        Selector(createX86Selector(Features, IsPIC)), InstrInfo(Features) {}

  const TargetLowering &getLowering() const override { return Lowering; }
  const TargetSelector &getSelector() const override { return *Selector; }
  const TargetInstrInfo &getInstrInfo() const override { return InstrInfo; }
  const TargetEmitter &getEmitter() const override { return Emitter; }

private:
  X86Lowering Lowering;
  std::unique_ptr<TargetSelector> Selector;
  X86InstrInfo InstrInfo;
  X86Emitter Emitter;
};

} // namespace

static llvm::Expected<FeatureMask> parseFeatures(StringRef CPU,
                                                 StringRef Changes) {
  bool IsNative = CPU == "native";
  if (IsNative)
    CPU = llvm::sys::getHostCPUName();
  if (CPU.empty() || CPU == "generic")
    CPU = "x86-64";
  if (llvm::X86::parseArchX86(CPU, /*Only64Bit=*/true) == llvm::X86::CK_None)
    return llvm::createStringError("'" + CPU + "' is not an x86-64 processor");

  llvm::StringMap<bool> Enabled;
  auto Set = [&](StringRef Feature, bool IsOn) {
    Enabled[Feature] = IsOn;
    llvm::X86::updateImpliedFeatures(Feature, IsOn, Enabled);
  };
  // LLVM's list for the baseline processor leaves these out.
  Set("sse2", true);
  Set("x87", true);
  Set("vzeroupper", true);
  llvm::SmallVector<StringRef, 64> OfCPU;
  llvm::X86::getFeaturesForCPU(CPU, OfCPU);
  for (StringRef Feature : OfCPU)
    Set(Feature, true);
  // A system may turn off what its model of processor has.
  if (IsNative)
    for (const auto &[Feature, IsOn] : llvm::sys::getHostCPUFeatures())
      Enabled[Feature] = IsOn;
  for (StringRef Feature : llvm::split(Changes, ',')) {
    Feature = Feature.trim();
    bool IsOn = !Feature.consume_front("-");
    Feature.consume_front("+");
    Set(Feature, IsOn);
  }
  if (Enabled.lookup("soft-float")) {
    Set("sse", false);
    Enabled["x87"] = false;
  }

  FeatureMask Mask = 0;
  for (auto [Bit, Name] : llvm::enumerate(X86::FeatureNames))
    Mask |= FeatureMask{Enabled.lookup(Name)} << Bit;
  return Mask;
}

llvm::Expected<std::unique_ptr<Subtarget>>
createX86Subtarget(const SubtargetOptions &Options) {
  llvm::Expected<FeatureMask> Features =
      parseFeatures(Options.CPU, Options.Features);
  if (!Features)
    return Features.takeError();
  return std::make_unique<X86Subtarget>(
      *Features, Options.IsPIC,
      llvm::Triple(llvm::Triple::normalize(Options.Triple)).isOSLinux());
}

} // namespace dagsel
