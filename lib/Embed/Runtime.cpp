// The Builder's tags, references and pinned register.

#include "Embed/BuilderImpl.h"
#include "dagsel/Machine/TargetInstrInfo.h"
#include "dagsel/SelectionDAG/AsmLowering.h"

namespace dagsel::embed {

static bool isAccess(ISD::NodeType Opc) {
  return Opc < ISD::NumGenericOpcodes && ISD::hasTrait(Opc, ISD::Memory) &&
         Opc != ISD::ATOMIC_FENCE;
}

static bool canHaveTag(const Step &S) {
  return isAccess(S.Opc) ||
         llvm::is_contained({ISD::CALL, ISD::TRAP, ISD::DEBUGTRAP}, S.Opc);
}

/// A client may take it for a trap or an access, and mean it.
static bool seemsToHaveTag(const Step &S) {
  return S.Opc == ISD::VAARG || (S.Opc >= ISD::SDIV && S.Opc <= ISD::UREM);
}

void Builder::tagLast(uint64_t Tag) {
  if (!Self->checkInFunction() ||
      !Self->check(Tag != 0, "a tag cannot be zero"))
    return;
  Tape &Recorded = Self->Recorded;
  StepId Id = Recorded.Steps.size() - 1;
  while (Id != 0 && !canHaveTag(Recorded.Steps[Id]) &&
         !seemsToHaveTag(Recorded.Steps[Id]))
    --Id;
  if (Id < Recorded.Runtime.EndOfStructCall)
    Id = Recorded.Runtime.StructCall;
  Step &Last = Recorded.Steps[Id];
  if (!Self->check(Id != 0, "there is no trap, call or access to tag") ||
      !Self->check(canHaveTag(Last),
                   "a division or a va_arg cannot have a tag") ||
      !Self->check(Last.Opc != ISD::CALL ||
                       !Recorded.Calls[Last.Payload].IsTailCall,
                   "a tail call cannot have a tag") ||
      !Self->check(Recorded.Runtime.Tags.try_emplace(Id, Tag).second,
                   "the last trap, call or access has a tag already"))
    return;
  Recorded.Info.HasSites = true;
  // It must happen where it stands, once, and as no part of another.
  if (isAccess(Last.Opc)) {
    MemOperand Mem = MemOperand::unpack(Last.Payload);
    Mem.IsVolatile = true;
    Last.Payload = Mem.pack();
  }
}

void Builder::trapIf(Value Condition, uint64_t Tag) {
  Block Failed = createBlock(), Passed = createBlock();
  branch(Condition, Failed, Passed);
  markCold(Failed);
  setInsertBlock(Failed);
  operation(ISD::TRAP, MVT::Other, {});
  tagLast(Tag);
  unreachable();
  setInsertBlock(Passed);
}

Value Builder::markReference(Value Address) {
  if (!Self->checkTypeOf(Address, Self->Pointer, "a reference"))
    return {};
  Self->Recorded.Runtime.ReferenceValues.push_back(Address.Bits);
  return Address;
}

Variable Builder::createReference() {
  Variable Made = createVariable(Self->Pointer);
  if (Made)
    Self->Recorded.Runtime.ReferenceVariables.push_back(Made.Bits);
  return Made;
}

void Builder::pinRegister(std::string_view Name, bool RestoresOnExit) {
  FunctionInfo &Info = Self->Recorded.Info;
  if (!Self->checkInFunction() ||
      !Self->check(Info.PinnedRegister == 0, "only one register can be pinned"))
    return;
  const Subtarget &Target = Self->Pipeline->getSubtarget();
  Info.RestoresPinned = RestoresOnExit;
  if (Name.empty()) {
    const FrameConvention &ABI = Target.getInstrInfo().Convention;
    for (PhysReg Reg : ABI.getSaves(CallConv::C).Integers)
      if (Reg != ABI.FramePointer)
        Info.PinnedRegister = std::max(Info.PinnedRegister, Reg);
  } else if (std::vector<PhysReg> Named =
                 findRegisters(Target.getLowering(), Name);
             Named.size() == 1) {
    Info.PinnedRegister = Named.front();
  }
  Self->check(Info.PinnedRegister != 0,
              "the target has no register '" + llvm::Twine(Name) + "' to pin");
}

Value Builder::getPinned() {
  return Self->addNode(ISD::READ_PINNED, Self->Pointer, {});
}

void Builder::setPinned(Value New) {
  Self->addNode(ISD::WRITE_PINNED, MVT::Other, std::array{New});
}

} // namespace dagsel::embed
