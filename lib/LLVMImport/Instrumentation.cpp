// Calls of profilers, and entries that a tracer may patch.

#include "LLVMImport/Arithmetic.h"
#include "LLVMImport/FunctionImporter.h"
#include "dagsel/SelectionDAG/TargetLowering.h"
#include "dagsel/Support/AllowList.h"

using llvm::StringRef;

namespace dagsel {

void FunctionImporter::callProfiler(StringRef Name) {
  PlatformABI ABI = DAG->getTarget()->getPlatformABI();
  auto GetCaller = [&] {
    return DAG->getNode(ISD::RETURNADDR, DAG->getPointerType(), Values(), 0);
  };
  Name.consume_front("\1");
  llvm::SmallVector<SDValue, 2> Arguments;
  if (containsWord("__cyg_profile_func_enter __cyg_profile_func_exit", Name))
    Arguments = {DAG->getGlobalAddress(DAG->Info.Symbol), GetCaller()};
  else if (!containsWord("mcount _mcount __mcount .mcount "
                         "__cyg_profile_func_enter_bare",
                         Name))
    refuse("the profiler '" + Name + "'");
  else if (Name.contains("mcount") && ABI.PassesCallerToProfiler)
    Arguments = {GetCaller()};
  callLibrary(*DAG, Name, MVT::Other, Arguments);
}

/// A table of all such entries has the address of the first no-op.
void FunctionImporter::makePatchable(const llvm::Function &F) {
  uint16_t NumBefore = 0;
  StringRef Count =
      F.getFnAttribute("patchable-function-prefix").getValueAsString();
  bool IsWrong = !Count.empty() && Count.getAsInteger(10, NumBefore);
  const FunctionInfo &Info = DAG->Info;
  if (NumBefore == 0 && Info.NumEntryNops == 0 && !IsWrong)
    return;
  PlatformABI ABI = DAG->getTarget()->getPlatformABI();
  if (ABI.Nop.empty() || IsWrong) {
    refuse("a patchable entry, as it is asked for on this target,");
    return;
  }
  std::string Nops;
  for (unsigned I = 0; I != NumBefore; ++I)
    Nops += ABI.Nop;
  bool HasMarker =
      Info.MarksEntry || (Info.MarksJumpTargets && ABI.MarksEveryEntry);
  StringRef Section =
      F.getFnAttribute("patchable-function-entry-section").getValueAsString();
  Symbols.addPatchableEntry(Info.Symbol, Nops,
                            NumBefore != 0 ? -static_cast<int64_t>(Nops.size())
                                           : HasMarker * ABI.MarkerSize,
                            Section.empty() ? "__patchable_function_entries"
                                            : Section);
}

void FunctionImporter::instrumentEntry(const llvm::Function &F) {
  makePatchable(F);
  if (DAG->Info.IsNaked)
    return;
  StringRef Hook = DAG->getTarget()->getPlatformABI().EntryHook;
  auto UseHook = [&](StringRef Name) {
    if (Name == Hook)
      DAG->Info.EntryHook = DAG->getModule().getOrDeclareFunction(Hook);
    else
      refuse("on this target, the profiler '" + Name + "'");
  };
  if (F.getFnAttribute("fentry-call").getValueAsString() == "true")
    UseHook("__fentry__");
  // The optimizer acts on those that are not for after inlining, if it runs.
  for (StringRef When : {"-inlined", ""}) {
    auto Read = [&](StringRef Where) {
      return F.getFnAttribute(("instrument-function-" + Where + When).str())
          .getValueAsString();
    };
    if (StringRef Name = Read("entry");
        Name == "llvm.arm.gnu.eabi.mcount" || Name == "\1__gnu_mcount_nc")
      UseHook("__gnu_mcount_nc");
    else if (!Name.empty())
      callProfiler(Name);
    if (StringRef Name = Read("exit"); !Name.empty()) {
      if (!std::exchange(ExitProfiler, Name).empty())
        refuse("a second profiler of the returns");
      AllowsTailCalls = false;
    }
  }
}

} // namespace dagsel
