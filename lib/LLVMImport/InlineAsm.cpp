// Reads the IR of inline assembly, and of the intrinsics for named registers.

#include "LLVMImport/InlineAsm.h"

#include "LLVMImport/AsmBuilder.h"
#include "LLVMImport/FunctionImporter.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"

using llvm::dyn_cast;
using llvm::InlineAsm;
using llvm::StringRef;

namespace dagsel {

static std::vector<std::vector<std::string>>
readAlternatives(const InlineAsm::ConstraintInfo &Info) {
  std::vector<std::vector<std::string>> Alternatives;
  for (const InlineAsm::SubConstraintInfo &Each : Info.multipleAlternatives)
    Alternatives.push_back(Each.Codes);
  if (Alternatives.empty())
    Alternatives.push_back(Info.Codes);
  for (std::vector<std::string> &Codes : Alternatives)
    for (std::string &Code : Codes)
      if (!getNamedRegister(Code).empty())
        Code = StringRef(Code).lower();
  return Alternatives;
}

/// The call that gave `V`, alone or among its results, or null.
static const llvm::CallBase *findMaker(const llvm::Value *V) {
  if (const auto *Member = dyn_cast<llvm::ExtractValueInst>(V))
    V = Member->getAggregateOperand();
  return dyn_cast<llvm::CallBase>(V);
}

/// Whether `V` is what some assembly has left in the register.
static bool isOutputIn(const llvm::Value *V, StringRef Register) {
  const llvm::CallBase *Maker = findMaker(V);
  if (!Maker || !Maker->isInlineAsm())
    return false;
  const auto *Member = dyn_cast<llvm::ExtractValueInst>(V);
  unsigned Left = Member ? Member->getIndices().front() : 0;
  for (const InlineAsm::ConstraintInfo &Info :
       llvm::cast<InlineAsm>(Maker->getCalledOperand())->ParseConstraints())
    if (Info.Type == InlineAsm::isOutput && !Info.isIndirect && Left-- == 0)
      return Info.Codes.size() == 1 &&
             getNamedRegister(Info.Codes.front()) == Register;
  return false;
}

static StringRef getRegisterName(const llvm::CallBase &Intrinsic) {
  const auto *Names = llvm::cast<llvm::MDNode>(
      llvm::cast<llvm::MetadataAsValue>(Intrinsic.getArgOperand(0))
          ->getMetadata());
  const auto *Name =
      Names->getNumOperands() != 1
          ? nullptr
          : llvm::dyn_cast_or_null<llvm::MDString>(Names->getOperand(0).get());
  return Name ? Name->getString() : "?";
}

static bool isReadOf(const llvm::Value *V, StringRef Register) {
  const auto *Read = dyn_cast<llvm::IntrinsicInst>(V);
  return Read && Read->getIntrinsicID() == llvm::Intrinsic::read_register &&
         getRegisterName(*Read) == Register;
}

static void describeSource(const llvm::CallBase &Call,
                           AsmStatement &Statement) {
  if (const llvm::DILocation *At = Call.getDebugLoc())
    Statement.Location =
        (At->getFilename() + ":" + llvm::Twine(At->getLine())).str();
  if (const llvm::MDNode *Lines = Call.getMetadata("srcloc"))
    for (const llvm::MDOperand &Line : Lines->operands())
      if (auto *Cookie =
              llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(Line))
        Statement.Cookies.push_back(Cookie->getLimitedValue());
}

std::vector<AsmStatement> &FunctionImporter::getStatements() {
  if (!DAG->Info.Statements)
    DAG->Info.Statements = Statements =
        std::make_shared<std::vector<AsmStatement>>();
  return *Statements;
}

void FunctionImporter::describeInput(const llvm::Value &Arg, SDValue Built,
                                     AsmValue &V) {
  const Node &N = (*DAG)[Built];
  std::optional<llvm::APInt> Bits;
  if (const auto *Int = dyn_cast<llvm::ConstantInt>(&Arg))
    Bits = Int->getValue();
  else if (const auto *Float = dyn_cast<llvm::ConstantFP>(&Arg))
    Bits = Float->getValueAPF().bitcastToAPInt();
  else if (N.Opc == ISD::Constant)
    Bits = DAG->getConstantBits(Built);
  if (Bits && !V.VT.isVector() && Bits->getSignificantBits() <= 64) {
    V.IsConstant = true;
    V.Unsigned = Bits->getLimitedValue();
    V.Signed = Bits->getBitWidth() == 1 ? Bits->isOne() : Bits->getSExtValue();
  } else if (const auto *C = dyn_cast<llvm::Constant>(&Arg)) {
    if (auto Address = Symbols.findAddress(*C)) {
      V.IsConstant = true;
      std::tie(V.Symbol, V.Signed) = *Address;
      V.Unsigned = V.Signed;
    }
  } else if (N.Opc == ISD::GlobalAddress) {
    V.IsConstant = true;
    V.Symbol = N.getSymbol();
    V.Signed = N.getSymbolOffset();
  }
}

SDValue FunctionImporter::buildInlineAsm(const llvm::CallBase &Call, MVT VT) {
  const auto *Asm = llvm::cast<InlineAsm>(Call.getCalledOperand());
  AsmBuilder Builder(*DAG, getStatements());
  AsmStatement &Statement = Builder.Statement;
  if (hasText(*Asm)) {
    Statement.Text = Asm->getAsmString();
    Statement.UsesSecondSyntax = Asm->getDialect() == InlineAsm::AD_Intel;
    Statement.MayUnwind = Asm->canThrow();
    Statement.MakesCalls = Asm->isAlignStack() || Asm->canThrow();
    auto Lock = Types.lockContext();
    describeSource(Call, Statement);
  }

  llvm::SmallVector<Member, 4> ResultMembers(getMembers(Call.getType()));
  bool IsBarrier = Asm->hasSideEffects() || llvm::isa<llvm::CallBrInst>(Call);
  unsigned NumArguments = 0, NumResults = 0;
  for (const InlineAsm::ConstraintInfo &Info : Asm->ParseConstraints()) {
    IsBarrier |= Info.isIndirect;
    if (Info.Type == InlineAsm::isClobber) {
      Builder.Clobbers.push_back(getNamedRegister(Info.Codes.front()).lower());
      IsBarrier |= Builder.Clobbers.back() == "memory";
      DAG->Info.NoRedZone |= Builder.Clobbers.back() == "redzone";
      continue;
    }
    if (Info.Type == InlineAsm::isLabel) {
      Builder.NumLabels += hasText(*Asm);
      continue;
    }
    AsmRequest &Request = Builder.Requests.emplace_back();
    Request.Alternatives = readAlternatives(Info);
    Request.IsEarly = Info.isEarlyClobber;
    Request.IsIndirect = Info.isIndirect;
    Request.Value.IsOutput = Info.Type == InlineAsm::isOutput;
    if (!Info.hasArg()) {
      if (NumResults++ < ResultMembers.size())
        Request.Value.VT = ResultMembers[NumResults - 1].VT;
      continue;
    }
    const llvm::Value &Arg = *Call.getArgOperand(NumArguments);
    llvm::Type *Pointee = Call.getParamElementType(NumArguments++);
    if (Arg.getType()->isAggregateType())
      return refuse("an aggregate operand of inline assembly");
    Request.Argument = Pointee ? getPointer(&Arg) : getValue(&Arg);
    if (MVT Own = Types[Pointee ? Pointee : Arg.getType()].VT;
        Own != MVT::Other)
      Request.Value.VT = Own;
    if (DAG->hasFailed())
      return {};
    if (!Pointee)
      describeInput(Arg, Request.Argument, Request.Value);
    // A variable that is the stack pointer need not be moved into it.
    StringRef Name = getOnlyRegister(Request);
    if (unsigned Tied = 0;
        Info.Codes.size() == 1 && llvm::to_integer(Info.Codes.front(), Tied))
      Name = getOnlyRegister(Builder.Requests[Tied]);
    if (isStackPointer(*DAG->getTarget(), Name) &&
        (isReadOf(&Arg, Name) || isOutputIn(&Arg, Name)))
      Request.Argument = DAG->getUNDEF(Request.Value.VT);
  }
  if (NumResults != ResultMembers.size())
    return refuse("an aggregate operand of inline assembly");
  Statement.IsPure = !IsBarrier;
  Results = Builder.build();
  if (DAG->hasFailed())
    return {};
  if (IsBarrier && Statement.Text.empty())
    DAG->getNode(ISD::COMPILER_BARRIER, MVT::Other);
  return joinValue(VT, Results);
}

/// Each edge gets a block of its own, since labels may be alike and the outputs
/// may be wanted on any of them.
const llvm::BasicBlock *
FunctionImporter::buildAsmGoto(const llvm::CallBrInst &I) {
  if (!I.isInlineAsm()) {
    refuse("a callbr of anything but assembly");
    return nullptr;
  }
  if (MVT VT = getType(I.getType()))
    if (SDValue Result = buildCall(I, VT))
      Mapped.set(&I, Result);
  if (DAG->hasFailed())
    return nullptr;
  if (!hasText(*llvm::cast<InlineAsm>(I.getCalledOperand())))
    return buildJump(I, *I.getDefaultDest());

  // Such labels are mostly for faults and for code that is switched off.
  constexpr uint32_t StraightWeight = 16;
  llvm::SmallVector<Edge, 4> Ways;
  for (unsigned No = 0; No <= I.getNumIndirectDests(); ++No)
    Ways.push_back({DAG->createBlock(), {}, 1});
  Ways.back().Weight = StraightWeight;
  DAG->createBrAsm(Ways);
  for (auto [To, Way] : llvm::zip(I.getIndirectDests(), Ways)) {
    DAG->setInsertBlock(Way.Target);
    beginEdges();
    addEdge(*I.getParent(), *To);
    if (finishEdges())
      DAG->createBr(Edges.front());
  }
  DAG->setInsertBlock(Ways.back().Target);
  return buildJump(I, *I.getDefaultDest());
}

SDValue FunctionImporter::buildRegisterAccess(const llvm::CallBase &Call,
                                              MVT VT) {
  StringRef Name = getRegisterName(Call);
  AsmRequest Request{.Alternatives = {{'{' + Name.lower() + '}'}},
                     .Value = {.VT = VT, .IsOutput = true}};
  if (VT == MVT::Other) {
    const llvm::Value *Written = Call.getArgOperand(1);
    if (isStackPointer(*DAG->getTarget(), Name) && isOutputIn(Written, Name))
      return {};
    Request.Argument = getValue(Written);
    Request.Value = {.VT = DAG->getType(Request.Argument)};
  }
  // The frame pointer is the one allocatable register that code keeps alone.
  AsmPlace Place =
      DAG->getTarget()->findAsmPlace(Request.Alternatives[0][0], Request.Value);
  bool IsReadOfFrame =
      Request.Value.IsOutput && Place &&
      (DAG->Info.KeepFramePointer || DAG->Info.ReservesFramePointer);
  if (Place.Role != AsmOperand::Named && !IsReadOfFrame)
    return refuse("a variable in the register '" + Name +
                  "', which is not reserved,");
  AsmBuilder Builder(*DAG, getStatements());
  Builder.Statement.IsPure =
      Call.getIntrinsicID() == llvm::Intrinsic::read_register;
  Builder.Requests = {Request};
  std::vector<SDValue> Read = Builder.build();
  return Read.empty() ? SDValue() : Read.front();
}

} // namespace dagsel
