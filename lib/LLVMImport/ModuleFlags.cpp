#include "LLVMImport/ModuleFlags.h"

#include "LLVMImport/AllowLists.h"
#include "LLVMImport/InlineAsm.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/TargetLowering.h"
#include "dagsel/Support/ByteOrder.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using llvm::StringRef;

namespace dagsel {

static bool isRefusal(Verdict Ruling) {
  return Ruling == Verdict::Unknown || Ruling == Verdict::Refused;
}

static std::optional<uint64_t> getFlagNumber(const llvm::Metadata *Value) {
  if (auto *Int = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(Value))
    return Int->getLimitedValue();
  return std::nullopt;
}

static StringRef getFlagText(const llvm::Metadata *Value) {
  const auto *Text = llvm::dyn_cast_or_null<llvm::MDString>(Value);
  return Text ? Text->getString() : "";
}

/// The linker keeps a bit only if every object has it.
static void addPropertyNote(Module &M, const DataLayout &Layout, uint32_t Type,
                            uint32_t Bits) {
  constexpr llvm::StringLiteral Owner = "GNU";
  constexpr uint32_t WordSize = 4, HeaderSize = 4 * WordSize;
  // A property is its type, its size and its bits, padded to a pointer.
  uint32_t Align = std::max(Layout.PointerVT.getStoreSize(), WordSize);
  uint32_t PropertySize = llvm::alignTo(3 * WordSize, Align);
  const std::array<uint32_t, 7> Words{Owner.size() + 1,
                                      PropertySize,
                                      llvm::ELF::NT_GNU_PROPERTY_TYPE_0,
                                      /*the owner*/ 0,
                                      Type,
                                      WordSize,
                                      Bits};
  DataObject Note;
  Note.Name =
      M.addSymbol({.Name = {},
                   .Section = ".note.gnu.property",
                   .Comdat = {},
                   .Role = Symbol::Data,
                   .Link = Linkage::Private,
                   .Log2Align = static_cast<uint8_t>(llvm::Log2_32(Align)),
                   .IsDSOLocal = true});
  Note.Size = HeaderSize + PropertySize;
  Note.Bytes.resize(Note.Size);
  for (auto [I, Word] : llvm::enumerate(Words))
    writeNumber(&Note.Bytes[I * WordSize], Word, WordSize, Layout.IsBigEndian);
  llvm::copy(Owner, &Note.Bytes[HeaderSize - WordSize]);
  Note.IsConstant = true;
  M.defineData(std::move(Note));
}

namespace {

class FlagReader {
public:
  explicit FlagReader(const TargetLowering &Target)
      : ABI(Target.getPlatformABI()), StackAlign(Target.getStackAlignment()) {}

  /// Returns false if the target cannot do what it asks.
  bool read(StringRef Name, const llvm::Metadata *Value) {
    uint64_t Number = getFlagNumber(Value).value_or(1);
    if (Number == 0)
      return true;
    if (Name == "target-abi")
      return ABI.Name.empty() || getFlagText(Value) == ABI.Name;
    if (Name == "override-stack-alignment")
      return readStackAlign(Number);
    if (Name == "cf-protection-branch" || Name == "branch-target-enforcement") {
      Flags.MarksBranchTargets = true;
      return protect(ABI.BranchTargetsBit);
    }
    if (Name == "cf-protection-return" || Name == "guarded-control-stack") {
      Flags.UsesShadowStack = true;
      return protect(ABI.ShadowStackBit);
    }
    // A two says that each function has attributes of its own.
    Flags.SignsReturnAddress |= Name == "sign-return-address" && Number == 1;
    Flags.SignsInLeaf |= Name == "sign-return-address-all" && Number == 1;
    Flags.SignsWithKeyB |=
        Name == "sign-return-address-with-bkey" && Number == 1;
    Flags.LibraryAvoidsPLT |= Name == "RtLibUseGOT";
    if (Name == "SmallDataLimit")
      Flags.SmallDataLimit = Number;
    return Name != "sign-return-address" || protect(ABI.SignedReturnsBit);
  }

  const PlatformABI ABI;
  ModuleFlags Flags;
  uint32_t Protections = 0;

private:
  bool protect(uint32_t Bit) {
    Protections |= Bit;
    return Bit != 0;
  }

  bool readStackAlign(uint64_t Bytes) {
    if (Bytes != StackAlign)
      (Bytes < StackAlign ? Flags.KnownStackAlign : Flags.WantedStackAlign) =
          Bytes;
    return std::has_single_bit(Bytes) && Bytes <= UINT16_MAX;
  }

  unsigned StackAlign;
};

} // namespace

static void readCodeModel(const llvm::Module &IR, const PlatformABI &ABI,
                          ModuleFlags &Flags) {
  // Elsewhere the medium model asks only for addresses relative to the code.
  Flags.HasLargeSections = ABI.HasLargeSections;
  std::optional<llvm::CodeModel::Model> Model = IR.getCodeModel();
  if (Model == llvm::CodeModel::Kernel)
    Flags.Model = CodeModel::Kernel;
  else if (Model == llvm::CodeModel::Large)
    Flags.Model = CodeModel::Large;
  else if (Model == llvm::CodeModel::Medium && ABI.HasLargeSections)
    Flags.Model = CodeModel::Medium;
  Flags.HasAbsoluteAddresses = Flags.Model == CodeModel::Kernel &&
                               IR.getPICLevel() == llvm::PICLevel::NotPIC;
  constexpr uint64_t UsualThreshold = 65536;
  Flags.LargeDataThreshold = IR.getLargeDataThreshold().value_or(
      Flags.Model == CodeModel::Large ? 0 : UsualThreshold);
  Flags.LibraryAvoidsPLT |= Flags.Model == CodeModel::Large;
}

static void readGuardFlags(const llvm::Module &IR, const TargetLowering &Target,
                           ModuleFlags &Flags) {
  StringRef Kind = IR.getStackProtectorGuard(),
            Register = IR.getStackProtectorGuardReg(),
            Symbol = IR.getStackProtectorGuardSymbol();
  bool HasOffset = IR.getStackProtectorGuardOffset() != INT_MAX;
  bool IsKernel = Flags.Model == CodeModel::Kernel;
  bool IsInThreadBlock = Kind.empty()
                             ? Target.getPlatformABI().HasGuardInThreadBlock
                             : Kind == "tls";
  if (IsInThreadBlock && (!Kind.empty() || !Register.empty() ||
                          !Symbol.empty() || HasOffset || IsKernel)) {
    constexpr int UsualOffset = 40;
    Flags.GuardSegment = Target.findGuardSegment(Register, IsKernel);
    Flags.GuardSymbol = Symbol;
    Flags.GuardOffset =
        HasOffset ? IR.getStackProtectorGuardOffset() : UsualOffset;
    if (Flags.GuardSegment == 0)
      Flags.RefusedGuardFlag = Register.empty() ? "stack-protector-guard"
                                                : "stack-protector-guard-reg";
  } else if (!Kind.empty() && Kind != "global") {
    Flags.RefusedGuardFlag = "stack-protector-guard";
  } else if (!Register.empty() || HasOffset) {
    Flags.RefusedGuardFlag = HasOffset ? "stack-protector-guard-offset"
                                       : "stack-protector-guard-reg";
  } else if (!Kind.empty() || !Symbol.empty()) {
    Flags.GuardSymbol = Symbol.empty() ? "__stack_chk_guard" : Symbol;
  }
}

llvm::Expected<ModuleFlags> readModuleFlags(const llvm::Module &IR,
                                            const TargetLowering &Target,
                                            Module &M) {
  FlagReader Reader(Target);
  llvm::SmallVector<llvm::Module::ModuleFlagEntry, 16> Entries;
  IR.getModuleFlagsMetadata(Entries);
  for (const llvm::Module::ModuleFlagEntry &Entry : Entries) {
    StringRef Name = Entry.Key->getString(), Text = getFlagText(Entry.Val);
    Verdict Ruling = findVerdict(allowed::ModuleFlags, Name);
    if (Ruling == Verdict::Unknown ||
        (Ruling == Verdict::Refused && getFlagNumber(Entry.Val) != 0U) ||
        (Ruling == Verdict::ActedOn && !Reader.read(Name, Entry.Val)))
      return llvm::createStringError(describeRefusal(
          "module flag", (Name + (Text.empty() ? "" : "=") + Text).str(),
          Ruling));
  }
  readCodeModel(IR, Reader.ABI, Reader.Flags);
  readGuardFlags(IR, Target, Reader.Flags);
  if (Reader.Protections != 0)
    addPropertyNote(M, Target.getDataLayout(), Reader.ABI.PropertyType,
                    Reader.Protections);
  return Reader.Flags;
}

TargetChoices readTargetChoices(const llvm::Module &IR) {
  TargetChoices Choices;
  Choices.ABI = getFlagText(IR.getModuleFlag("target-abi"));
  // Modules that were linked together may list several, and then have none.
  if (const auto *List =
          llvm::dyn_cast_or_null<llvm::MDNode>(IR.getModuleFlag("riscv-isa"));
      List && List->getNumOperands() == 1)
    Choices.ISA = getFlagText(List->getOperand(0));
  if (IR.getCodeModel() == llvm::CodeModel::Small)
    Choices.CodeModel = "small";
  else if (IR.getCodeModel() == llvm::CodeModel::Medium)
    Choices.CodeModel = "medium";
  // Clang gives the size of an enum only where objects record both sizes.
  if (auto Enum = getFlagNumber(IR.getModuleFlag("min_enum_size"))) {
    Choices.EnumSize = std::to_string(*Enum);
    if (auto WideChar = getFlagNumber(IR.getModuleFlag("wchar_size")))
      Choices.WideCharSize = std::to_string(*WideChar);
  }
  return Choices;
}

ModuleSurvey surveyModule(const llvm::Module &IR) {
  ModuleSurvey Found;
  for (const llvm::NamedMDNode &Node : IR.named_metadata())
    if (Verdict Ruling = findVerdict(allowed::NamedMetadata, Node.getName());
        isRefusal(Ruling) && Node.getNumOperands() != 0)
      return {describeRefusal("named metadata", Node.getName(), Ruling)};

  llvm::SmallVector<StringRef, 64> Names;
  IR.getMDKindNames(Names);
  std::vector<Verdict> Rulings(Names.size(), Verdict::Unknown);
  llvm::SmallVector<std::pair<unsigned, llvm::MDNode *>, 8> Attached;
  // Returns the first of `Attached` that is refused.
  auto FindRefused = [&]() -> std::optional<unsigned> {
    for (auto [Kind, Node] : Attached) {
      if (Rulings[Kind] == Verdict::Unknown)
        Rulings[Kind] = findVerdict(allowed::MetadataKinds, Names[Kind]);
      if (isRefusal(Rulings[Kind]))
        return Kind;
    }
    return std::nullopt;
  };
  for (const llvm::GlobalObject &Owner : IR.global_objects()) {
    Attached.clear();
    Owner.getAllMetadata(Attached);
    std::optional<unsigned> Kind = FindRefused();
    const auto *F = llvm::dyn_cast<llvm::Function>(&Owner);
    uint32_t Count = 0;
    if (F)
      for (const llvm::Instruction &I : llvm::instructions(*F)) {
        ++Count;
        if (I.hasMetadataOtherThanDebugLoc() && !Kind) {
          // LLVM appends to it.
          Attached.clear();
          I.getAllMetadataOtherThanDebugLoc(Attached);
          Kind = FindRefused();
        }
        if (const auto *Call = llvm::dyn_cast<llvm::CallBase>(&I))
          if (auto *Asm =
                  llvm::dyn_cast<llvm::InlineAsm>(Call->getCalledOperand()))
            Found.HasInlineAssembly |= mayNeedAssembler(*Asm);
      }
    if (Count != 0)
      Found.NumInstructions[F] = Count;
    if (Kind)
      return {(llvm::Twine(F ? "in function '" : "in global '") +
               Owner.getName() + "': " +
               describeRefusal("metadata", ("!" + Names[*Kind]).str(),
                               Rulings[*Kind]))
                  .str()};
  }
  Found.HasStreams =
      Rulings[llvm::LLVMContext::MD_nontemporal] != Verdict::Unknown;
  Found.HasProfile = Rulings[llvm::LLVMContext::MD_prof] != Verdict::Unknown;
  return Found;
}

} // namespace dagsel
