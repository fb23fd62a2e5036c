// Inline assembly that has no instructions. Its inputs are computed, and put in
// any registers that they name. Each output is whatever then lies in its place,
// but nothing may be assumed of it.

#include "LLVMImport/FunctionImporter.h"
#include "dagsel/SelectionDAG/TargetLowering.h"
#include "dagsel/Support/AllowList.h"

#include "llvm/IR/InlineAsm.h"

using llvm::InlineAsm;
using llvm::StringRef;

namespace dagsel {
namespace {

struct AsmOperand {
  InlineAsm::ConstraintPrefix Role;
  bool IsIndirect;
  /// The register that it names, without the braces, or nothing.
  std::string Register;
  /// For an input: the output whose place it has.
  std::optional<unsigned> TiedTo;
  /// The input, or the address of an indirect operand.
  SDValue Argument;
  MVT VT;
};

/// Of several alternatives it takes the first.
AsmOperand readConstraint(const InlineAsm::ConstraintInfo &Info) {
  AsmOperand Operand{Info.Type, Info.isIndirect, {}, {}, {}, {}};
  const InlineAsm::ConstraintCodeVector &Codes =
      Info.isMultipleAlternative && Info.Codes.empty()
          ? Info.multipleAlternatives.front().Codes
          : Info.Codes;
  for (StringRef Code : Codes)
    if (unsigned Number = 0; !Code.getAsInteger(10, Number))
      Operand.TiedTo = Number;
    // With no instructions, a condition of the flags may be anything.
    else if (Code.starts_with('{') && !Code.starts_with("{@") &&
             Codes.size() == 1)
      Operand.Register = Code.drop_front().drop_back().lower();
  return Operand;
}

/// The value that a register has as type `VT` after `V` was put into it.
SDValue reinterpret(SelectionDAG &DAG, SDValue V, MVT VT) {
  if (DAG.getType(V) == VT)
    return V;
  SDValue Bits =
      DAG.getBitcast(MVT::getInteger(DAG.getType(V).getSizeInBits()), V);
  return DAG.getBitcast(
      VT, DAG.getZExtOrTrunc(Bits, MVT::getInteger(VT.getSizeInBits())));
}

class EmptyAssembly {
public:
  EmptyAssembly(SelectionDAG &DAG, const TargetLowering &Target,
                std::vector<AsmOperand> List)
      : DAG(DAG), Target(Target), Registers(Target.getTables().NamedRegisters),
        Operands(std::move(List)), Values(Operands.size()) {}

  /// Returns the outputs that are not stored.
  std::vector<SDValue> build() {
    for (AsmOperand &Each : Operands)
      if (Each.Role == InlineAsm::isInput)
        placeInput(Each);
    std::vector<std::pair<size_t, size_t>> ResultOfOutput;
    for (auto [Number, Each] : llvm::enumerate(Operands))
      if (Each.Role == InlineAsm::isClobber)
        clobber(Each.Register);
      else if (Each.Role == InlineAsm::isOutput && !Values[Number])
        if (std::optional<size_t> Result = placeOutput(Each, Values[Number]))
          ResultOfOutput.emplace_back(Number, *Result);
    if (DAG.hasFailed())
      return {};
    if (!Read.empty() || !Written.empty()) {
      SDValue Node = DAG.getLoweredNode(ISD::IN_REGISTERS, Inputs, ResultTypes,
                                        {Read, Written});
      for (auto [Number, Result] : ResultOfOutput)
        Values[Number] = Node.getValue(Result);
    }
    return takeOutputs();
  }

private:
  SDValue hide(SDValue V) {
    MVT VT = DAG.getType(V);
    return DAG.getNode(ISD::OPAQUE, VT, DAG.getNode(ISD::FREEZE, VT, V));
  }

  /// The type in which a register holds a value, or none. An integer fills it,
  /// since a target may promise something of the bits above a narrower one.
  MVT findHoldingType(PhysReg Reg, MVT VT) const {
    MVT Found;
    for (unsigned I = 0; I != NumSimpleTypes; ++I) {
      MVT Each = MVT::get(static_cast<SimpleType>(I));
      if (!(Registers[Reg].Types >> I & 1) || !Target.isTypeLegal(Each) ||
          Each.getSizeInBits() < VT.getSizeInBits())
        continue;
      if (!Found || Each == VT || Each.isScalarInteger())
        Found = Each;
    }
    return Found;
  }

  /// No register if the operand may be anywhere. That also goes for a float or
  /// a vector of a type that dagsel keeps in no one register.
  std::pair<PhysReg, MVT> findRegister(const AsmOperand &Operand) {
    if (Operand.Register.empty())
      return {};
    for (auto [Reg, Each] : llvm::enumerate(Registers))
      if (containsWord(Each.Spellings, Operand.Register))
        if (MVT Held = findHoldingType(Reg, Operand.VT))
          return {Reg, Held};
    if (Operand.VT.isScalarInteger() || Target.isTypeLegal(Operand.VT))
      DAG.fail("an operand of type " + Operand.VT.getName() +
               " in the register '" + Operand.Register + "' is not supported");
    return {};
  }

  bool namesStackPointer(const AsmOperand &Operand) const {
    return llvm::any_of(Registers, [&](const NamedRegister &Each) {
      return containsWord(Each.Spellings, "sp") &&
             containsWord(Each.Spellings, Operand.Register);
    });
  }

  std::optional<unsigned> findSharedOutput(const AsmOperand &Input) const {
    for (auto [Number, Each] : llvm::enumerate(Operands))
      if (Each.Role == InlineAsm::isOutput &&
          (Input.TiedTo == Number ||
           (!Input.Register.empty() && Input.Register == Each.Register)))
        return Number;
    return std::nullopt;
  }

  void placeInput(AsmOperand &Input) {
    std::optional<unsigned> Output = findSharedOutput(Input);
    if (Output)
      Input.Register = Operands[*Output].Register;
    SDValue V = Input.Argument;
    if (DAG.isUndef(V))
      return;
    if (Input.IsIndirect && !Input.Register.empty())
      V = DAG.getLoad(Input.VT, V, MemOperand());
    if (auto [Reg, Held] = findRegister(Input); Reg != 0) {
      if (!llvm::is_contained(Read, Reg)) {
        Read.push_back(Reg);
        Inputs.push_back(reinterpret(DAG, V, Held));
      }
    } else if (Output && !Input.IsIndirect) {
      Values[*Output] = hide(V);
    } else if (DAG[V].Block != BlockId::None) {
      hide(V);
    }
  }

  size_t addResult(PhysReg Reg, MVT VT) {
    size_t Position = llvm::find(Written, Reg) - Written.begin();
    if (Position == Written.size()) {
      Written.push_back(Reg);
      ResultTypes.push_back(VT);
    }
    return Position;
  }

  /// Returns its position among the results, or else sets `Value`.
  std::optional<size_t> placeOutput(const AsmOperand &Output, SDValue &Value) {
    if (!Output.Register.empty() && namesStackPointer(Output)) {
      Value = DAG.getNode(ISD::STACKSAVE, DAG.getPointerType());
      return std::nullopt;
    }
    if (auto [Reg, Held] = findRegister(Output); Reg != 0)
      return addResult(Reg, Held);
    if (!Output.IsIndirect)
      Value = hide(DAG.getUNDEF(Output.VT));
    return std::nullopt;
  }

  /// No value is ever kept in a register that this does not find.
  void clobber(StringRef Name) {
    DAG.Info.NoRedZone |= Name == "redzone";
    for (auto [Reg, Each] : llvm::enumerate(Registers))
      if (containsWord(Each.Spellings, Name))
        if (MVT Held = findHoldingType(Reg, MVT::i1))
          addResult(Reg, Held);
  }

  std::vector<SDValue> takeOutputs() {
    std::vector<SDValue> Results;
    for (auto [Each, Value] : llvm::zip_equal(Operands, Values)) {
      if (!Value)
        continue;
      // The output's type says how much is written, whatever the input's is.
      SDValue Output = reinterpret(DAG, Value, Each.VT);
      if (Each.IsIndirect)
        DAG.getStore(Output, Each.Argument, MemOperand());
      else
        Results.push_back(Output);
    }
    return Results;
  }

  SelectionDAG &DAG;
  const TargetLowering &Target;
  llvm::ArrayRef<NamedRegister> Registers;
  /// The outputs come first, and the clobbers last.
  std::vector<AsmOperand> Operands;
  /// By operand: the value of an output.
  std::vector<SDValue> Values;

  // The node for the operands that name registers.
  std::vector<SDValue> Inputs;
  std::vector<MVT> ResultTypes;
  std::vector<PhysReg> Read, Written;
};

} // namespace

SDValue FunctionImporter::buildInlineAsm(const llvm::CallBase &Call, MVT VT) {
  const auto *Asm = llvm::cast<InlineAsm>(Call.getCalledOperand());
  if (!StringRef(Asm->getAsmString()).trim().empty())
    return refuse("inline assembly that is not empty (" +
                  quoteText(Asm->getAsmString()) + ")");

  std::vector<AsmOperand> List;
  llvm::SmallVector<Member, 4> ResultMembers(getMembers(Call.getType()));
  bool IsBarrier = Asm->hasSideEffects(), HasAggregate = false;
  unsigned NumArguments = 0, NumResults = 0;
  auto IsOneValue = [](const AsmOperand &Operand) {
    return Operand.VT && Operand.VT != MVT::Other;
  };
  for (const InlineAsm::ConstraintInfo &Info : Asm->ParseConstraints()) {
    AsmOperand &Operand = List.emplace_back(readConstraint(Info));
    IsBarrier |= Info.isIndirect || Operand.Register == "memory";
    if (Info.hasArg()) {
      const llvm::Value *Arg = Call.getArgOperand(NumArguments);
      llvm::Type *Pointee = Call.getParamElementType(NumArguments++);
      Operand.Argument = getValue(Arg);
      Operand.VT = Types[Pointee ? Pointee : Arg->getType()].VT;
      // An operand that stays in memory may be of any type.
      if (!Pointee || !Operand.Register.empty())
        HasAggregate |= !IsOneValue(Operand);
      if (Operand.TiedTo && !Pointee)
        HasAggregate |= !IsOneValue(List[*Operand.TiedTo]);
    } else if (Info.Type == InlineAsm::isOutput &&
               NumResults++ < ResultMembers.size()) {
      Operand.VT = ResultMembers[NumResults - 1].VT;
    }
  }
  if (HasAggregate || NumResults != ResultMembers.size())
    return refuse("an aggregate operand of inline assembly");
  if (DAG->hasFailed())
    return {};
  Results = EmptyAssembly(*DAG, *DAG->getTarget(), std::move(List)).build();
  if (DAG->hasFailed())
    return {};
  if (IsBarrier)
    DAG->getNode(ISD::COMPILER_BARRIER, MVT::Other);
  return joinValue(VT, Results);
}

} // namespace dagsel
