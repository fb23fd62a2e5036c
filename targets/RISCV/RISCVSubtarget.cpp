#include "RISCVSubtarget.h"

#include "RISCV.h"
#include "RISCVEmitter.h"
#include "RISCVInstrInfo.h"
#include "RISCVLowering.h"
#include "dagsel/LoadStore/Subtarget.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/RISCVISAInfo.h"
#include "llvm/TargetParser/RISCVTargetParser.h"
#include "llvm/TargetParser/Triple.h"

#include "RISCVGenDescriptors.inc"
#include "RISCVGenLoadStore.inc"
#include "RISCVGenLowering.inc"

namespace dagsel {

using namespace RISCV;
using llvm::StringRef;

namespace {

/// The description has the registers of RV64D. These tables spill and save just
/// as many bytes as a processor has.
struct SizedTables : LoadStoreTables {
  SizedTables(bool Is64Bit, bool HasDoubles)
      : LoadStoreTables(Tables), OwnMachine(*Machine),
        OwnFrames(*Machine->Frames), Classes(Machine->RegClasses),
        OwnMoves(MovesOf) {
    if (!Is64Bit) {
      for (RegClassDesc &Class : Classes)
        if (Class.Units & Classes[GPRRegClass].Units)
          Class.Size = 4;
      OwnMoves[GPRRegClass] = {MV, LW, SW};
      OwnFrames.FramePointerBias /= 2;
    }
    if (!HasDoubles)
      for (SavedRegisters &Saves : OwnFrames.Saves)
        Saves.FloatsSavedAs = FPR32RegClass;
    OwnMachine.RegClasses = Classes;
    OwnMachine.Frames = &OwnFrames;
    Machine = &OwnMachine;
    MovesOf = OwnMoves;
  }
  SizedTables(const SizedTables &) = delete;

  MachineTables OwnMachine;
  FrameConvention OwnFrames;
  llvm::SmallVector<RegClassDesc, 0> Classes;
  llvm::SmallVector<Moves, 0> OwnMoves;
};

} // namespace

static const LoadStoreTables &getTablesFor(FeatureMask Features) {
  if ((Features & FeatureIs64Bit) && (Features & FeatureD))
    return Tables;
  static const SizedTables RV32(false, false), RV32D(false, true),
      RV64(true, false);
  if (Features & FeatureIs64Bit)
    return RV64;
  return Features & FeatureD ? RV32D : RV32;
}

/// What a processor has before -mattr and a function's own list are applied.
static llvm::Expected<std::string>
listBaseFeatures(const SubtargetOptions &Options, const llvm::Triple &Triple) {
  StringRef CPU = Options.CPU, ABI = Options.Choices.ABI,
            ISA = Options.Choices.ISA;
  bool Is64Bit = Triple.isArch64Bit();
  if (!CPU.empty() && !CPU.starts_with("generic")) {
    if (!llvm::RISCV::parseCPU(CPU, Is64Bit))
      return llvm::createStringError("'" + CPU + "' is not an " +
                                     (Is64Bit ? "RV64" : "RV32") +
                                     " processor");
    llvm::SmallVector<std::string> OfCPU;
    llvm::RISCV::getFeaturesForCPU(CPU, OfCPU, /*NeedPlus=*/true);
    return llvm::join(OfCPU, ",");
  }
  if (!ISA.empty()) {
    auto Parsed = llvm::RISCVISAInfo::parseNormalizedArchString(ISA);
    if (!Parsed)
      return llvm::createStringError(
          "the ISA '" + ISA + "' is invalid: " + toString(Parsed.takeError()));
    return llvm::join((*Parsed)->toFeatures(), ",");
  }
  // Linux needs G. Nothing is assumed of a smaller core but what its ABI needs.
  if ((Is64Bit || Triple.isOSLinux()) && (ABI.empty() || ABI.ends_with("d")))
    return "+m,+a,+d,+c";
  return ABI.ends_with("d") ? "+d" : ABI.ends_with("f") ? "+f" : "";
}

/// As the attributes of an object spell it. Empty if the features conflict.
static std::string nameISA(const SubtargetOptions &Options, StringRef Base,
                           unsigned Width) {
  if (!Options.Choices.ISA.empty() && Options.CPU.empty() &&
      Options.Features.empty())
    return Options.Choices.ISA;
  std::vector<std::string> Changes;
  for (StringRef List : {Base, Options.Features})
    for (StringRef Change : llvm::split(List, ','))
      if (Change = Change.trim(); Change.size() > 1)
        Changes.push_back((StringRef("+-").contains(Change[0]) ? "" : "+") +
                          Change.str());
  auto Parsed = llvm::expectedToOptional(
      llvm::RISCVISAInfo::parseFeatures(Width, Changes));
  return Parsed ? (*Parsed)->toString() : "";
}

/// If the module names none, it is the one that uses all of the float unit.
static llvm::Expected<FeatureMask> chooseABI(StringRef Name,
                                             FeatureMask Features) {
  for (auto [ABI, Needed] :
       {std::pair{FeatureDoubleABI | FeatureSingleABI, FeatureMask{FeatureD}},
        {FeatureSingleABI, FeatureF},
        {0, 0}}) {
    bool IsPossible = (Features & Needed) == Needed;
    if (Name.empty() ? !IsPossible : Name != getABIName(Features | ABI))
      continue;
    if (!IsPossible)
      return llvm::createStringError("the ABI '" + Name +
                                     "' needs the feature '" +
                                     Name.take_back() + "'");
    return ABI;
  }
  return llvm::createStringError("the ABI '" + Name + "' is not supported on " +
                                 (Features & FeatureIs64Bit ? "RV64" : "RV32"));
}

llvm::Expected<std::unique_ptr<Subtarget>>
createRISCVSubtarget(const SubtargetOptions &Options) {
  llvm::Triple Triple(llvm::Triple::normalize(Options.Triple));
  llvm::Expected<std::string> Base = listBaseFeatures(Options, Triple);
  if (!Base)
    return Base.takeError();
  FeatureMask Width = Triple.isArch64Bit() ? FeatureIs64Bit : FeatureIs32Bit;
  FeatureMask Features = applyFeatures(
      Tables, applyFeatures(Tables, Width, *Base), Options.Features);
  if ((Features & (FeatureIs32Bit | FeatureIs64Bit)) != Width)
    return llvm::createStringError(
        "the features '32bit' and '64bit' must agree with the triple '" +
        Options.Triple + "'");
  llvm::Expected<FeatureMask> ABI = chooseABI(Options.Choices.ABI, Features);
  if (!ABI)
    return ABI.takeError();
  Features |= *ABI;
  // Every address of RV32 is low. On RV64 the module must promise it.
  StringRef Model = Options.Choices.CodeModel;
  if (!Options.IsPIC &&
      (Model == "small" || (Model.empty() && Width == FeatureIs32Bit)))
    Features |= FeatureMedlow;
  return std::make_unique<
      LoadStoreSubtarget<RISCVEmitter, RISCVLowering, RISCVInstrInfo>>(
      getTablesFor(Features), Features, Options.IsPIC,
      Options.IsForFunction
          ? ""
          : nameISA(Options, *Base, Triple.getArchPointerBitWidth()));
}

} // namespace dagsel
