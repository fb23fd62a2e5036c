// Each value is turned into the legal pieces that its place holds, so the node
// needs no legalizing. A place that dagsel does not allocate, such as the flags
// or the stack of x87, gets a further operand that it does allocate, and some
// text that moves the value between the two.

#include "LLVMImport/AsmBuilder.h"

#include "llvm/ADT/Twine.h"

namespace dagsel {

using llvm::StringRef;

bool isStackPointer(const TargetLowering &Target, StringRef Name) {
  return !Name.empty() && !findRegisters(Target, "sp").empty() &&
         findRegisters(Target, Name) == findRegisters(Target, "sp");
}

StringRef getOnlyRegister(const AsmRequest &Request) {
  const std::vector<std::string> &Codes = Request.Alternatives.front();
  return Codes.size() == 1 ? getNamedRegister(Codes.front()) : "";
}

/// The value that a register has as type `VT` after `V` was put into it.
static SDValue reinterpret(SelectionDAG &DAG, SDValue V, MVT VT,
                           bool ExtendsSign = false) {
  if (DAG.getType(V) == VT)
    return V;
  SDValue Bits =
      DAG.getBitcast(MVT::getInteger(DAG.getType(V).getSizeInBits()), V);
  MVT Wanted = MVT::getInteger(VT.getSizeInBits());
  return DAG.getBitcast(VT, ExtendsSign ? DAG.getSExtOrTrunc(Bits, Wanted)
                                        : DAG.getZExtOrTrunc(Bits, Wanted));
}

static MVT getWholeType(const AsmPlace &Place) {
  return Place.NumParts == 1
             ? Place.Held
             : MVT::getInteger(Place.NumParts * Place.Held.getSizeInBits());
}

static SDValue createTemporary(SelectionDAG &DAG, MVT VT) {
  uint64_t MostAlign = DAG.getTarget()->getStackAlignment();
  uint64_t Size = std::bit_ceil(VT.getStoreSize());
  return DAG.createStackTemporary(Size, std::min(Size, MostAlign));
}

SDValue AsmBuilder::getInput(const AsmRequest &Request) {
  return Request.IsIndirect
             ? DAG.getLoad(Request.Value.VT, Request.Argument, MemOperand())
             : Request.Argument;
}

SDValue AsmBuilder::hide(SDValue V) {
  MVT VT = DAG.getType(V);
  return DAG.getNode(ISD::OPAQUE, VT, DAG.getNode(ISD::FREEZE, VT, V));
}

/// Without instructions, only the operands that name a register need a place.
/// The other inputs are computed, and the other outputs are hidden from folds.
void AsmBuilder::dropFreeOperands() {
  std::vector<bool> IsFree;
  for (auto [No, Each] : llvm::enumerate(Requests)) {
    unsigned Tied = 0;
    bool IsTied = llvm::any_of(Each.Alternatives.front(), [&](StringRef Code) {
      return !Code.getAsInteger(10, Tied) && Tied < IsFree.size();
    });
    IsFree.push_back(IsTied ? IsFree[Tied] : getOnlyRegister(Each).empty());
    if (!IsFree.back() || !Each.Value.VT || (Each.IsIndirect && !IsTied))
      continue;
    // Code counts on `asm("" : "=r"(y) : "r"(x))` to use one register.
    IsTied |= No == 1 && Requests.size() == 2 && !Each.Value.IsOutput &&
              Deliveries[0].Value && Requests[0].Value.VT == Each.Value.VT;
    SDValue V =
        Each.Value.IsOutput ? DAG.getUNDEF(Each.Value.VT) : getInput(Each);
    if (Each.Value.IsOutput || IsTied)
      Deliveries[IsTied ? Tied : No].Value = hide(V);
    else if (DAG[V].Block != BlockId::None)
      hide(V);
  }
  for (auto [Each, HasNoPlace] : llvm::zip_equal(Requests, IsFree))
    if (HasNoPlace) {
      Each.Alternatives = {{"n"}};
      Each.Value.IsConstant = true;
      Each.Value.Symbol = SymbolId::None;
    }
}

void AsmBuilder::addParts(const AsmRequest &Request, AsmOperand &Operand,
                          size_t No) {
  const AsmPlace &Place = Request.Place;
  Operand.Role = AsmOperand::Register;
  Operand.NumParts = Place.NumParts;
  if (Operand.IsOutput) {
    Deliveries[No].FirstResult = ResultTypes.size();
    ResultTypes.insert(ResultTypes.end(), Place.NumParts, Place.Held);
    llvm::append_range(Written, Request.Registers);
    return;
  }
  SDValue Whole = reinterpret(DAG, getInput(Request), getWholeType(Place),
                              Place.ExtendsSign);
  for (unsigned I = 0; I != Place.NumParts; ++I) {
    SDValue Rest = I == 0 ? Whole
                          : DAG.getNodeWithImm(ISD::SRL, Whole,
                                               I * Place.Held.getSizeInBits());
    Inputs.push_back(reinterpret(DAG, Rest, Place.Held));
  }
  llvm::append_range(Read, Request.Registers);
}

void AsmBuilder::addMemory(const AsmRequest &Request, AsmOperand &Operand,
                           size_t No) {
  Operand.Role = AsmOperand::Memory;
  Statement.IsPure &= !Operand.IsOutput;
  SDValue Address = Request.Argument;
  if (Request.Place.IsAddress) {
    Address = DAG.getZExtOrTrunc(getInput(Request), DAG.getPointerType());
  } else if (Request.TiedTo && Request.Place.Role == AsmOperand::Memory) {
    Address = Deliveries[*Request.TiedTo].Address;
    MVT Room = Requests[*Request.TiedTo].Value.VT;
    SDValue V = getInput(Request);
    DAG.getStore(Room ? reinterpret(DAG, V, Room) : V, Address, MemOperand());
  } else if (!Request.IsIndirect) {
    Address = createTemporary(DAG, Request.Value.VT);
    if (!Operand.IsOutput)
      DAG.getStore(Request.Argument, Address, MemOperand());
  }
  Deliveries[No].Address = Address;
  Inputs.push_back(Address);
  Read.push_back(0);
}

void AsmBuilder::addOperand(const AsmRequest &Request, size_t No) {
  const AsmPlace &Place = Request.Place;
  AsmOperand &Operand = Statement.Operands.emplace_back(AsmOperand{
      .Role = *Place.Role,
      .IsOutput = Request.Value.IsOutput,
      .IsEarly = Request.IsEarly,
      .Bits = uint16_t(Request.Value.VT ? Request.Value.VT.getSizeInBits() : 0),
      .Value = Place.Value,
      .Name = Place.Name});
  if (Request.TiedTo && Operand.Role != AsmOperand::Memory)
    Operand.TiedTo = static_cast<int8_t>(*Request.TiedTo);
  if (Operand.Role == AsmOperand::Register)
    addParts(Request, Operand, No);
  else if (Operand.Role == AsmOperand::Memory)
    addMemory(Request, Operand, No);
  else if (Operand.Role == AsmOperand::Constant)
    Operand.Symbol = Request.Value.Symbol;
}

void AsmBuilder::addCarrier(const AsmRequest &Request, size_t No) {
  AsmOperand &Named = Statement.Operands[No];
  llvm::append_range(Statement.Clobbers, findRegisters(Target, Named.Name));
  Named.Value = AsmOperand::NotCarried;
  bool IsStack = isStackPointer(Target, Named.Name);
  // No code of dagsel's moves the stack pointer, so it can be read afterwards.
  if (Named.IsOutput ? IsStack && !Statement.Text.empty()
                     : Request.Place.Held && DAG.isUndef(Request.Argument))
    return;
  Named.Value = static_cast<int64_t>(Statement.Operands.size());
  AsmOperand Carrier{.IsOutput = Named.IsOutput, .Bits = Named.Bits};
  if (Request.Place.Held) {
    Carrier.Bits = Request.Place.Held.getSizeInBits();
    addParts(Request, Carrier, No);
  } else {
    addMemory(Request, Carrier, No);
    // The register with the address is read last of all.
    for (AsmOperand &Each : Statement.Operands)
      Each.IsEarly |= Carrier.IsOutput && Each.IsOutput;
  }
  Statement.Operands.push_back(Carrier);
}

/// Each label leads to a copy of the text that takes the outputs out.
void AsmBuilder::carryOnEachEdge() {
  std::string Out = Statement.After, Jump = '\t' + Target.getAsmJump().str();
  Statement.After += Jump + " .Ldone${:uid}\n";
  for (size_t No = Requests.size(); No != Requests.size() + NumLabels; ++No) {
    std::string Stub = ".Lcarry" + std::to_string(No) + '_';
    Statement.After += Stub + "${:uid}:\n";
    Statement.After += Out + Jump;
    Statement.After += " $" + std::to_string(Statement.Operands.size()) + '\n';
    Statement.Operands.push_back(Statement.Operands[No]);
    Statement.Operands[No].Name = Stub;
  }
  Statement.After += ".Ldone${:uid}:\n";
}

SDValue AsmBuilder::takeOutput(const AsmRequest &Request,
                               const Delivery &From) {
  const AsmPlace &Place = Request.Place;
  if (Place.Role == AsmOperand::Constant)
    return From.Value;
  if (From.Address)
    return Request.IsIndirect
               ? SDValue()
               : DAG.getLoad(Request.Value.VT, From.Address, MemOperand());
  if (Place.Role == AsmOperand::Named && !Statement.Text.empty() &&
      isStackPointer(Target, Place.Name)) {
    AsmBuilder Reader(DAG, Known);
    Reader.Statement.IsPure = true;
    Reader.Requests = {
        {.Alternatives = {{'{' + Place.Name + '}'}}, .Value = Request.Value}};
    std::vector<SDValue> Found = Reader.build();
    return Found.empty() ? SDValue() : Found.front();
  }
  MVT Whole = getWholeType(Place);
  SDValue Value = reinterpret(DAG, Node.getValue(From.FirstResult), Whole);
  for (unsigned I = 1; I != Place.NumParts; ++I) {
    SDValue Part = reinterpret(DAG, Node.getValue(From.FirstResult + I), Whole);
    Value = DAG.getNode(
        ISD::OR, Whole, Value,
        DAG.getNodeWithImm(ISD::SHL, Part, I * Place.Held.getSizeInBits()));
  }
  return Value;
}

std::vector<SDValue> AsmBuilder::build() {
  Deliveries.resize(Requests.size());
  if (Statement.Text.empty())
    dropFreeOperands();
  // No value is ever kept in a register that this does not find.
  for (const std::string &Name : Clobbers)
    llvm::append_range(Statement.Clobbers, findRegisters(Target, Name));
  if (std::string Problem = placeOperands(Target, Requests, Statement.Clobbers);
      !Problem.empty()) {
    DAG.fail(Problem);
    return {};
  }

  for (auto [No, Each] : llvm::enumerate(Requests))
    addOperand(Each, No);
  for (unsigned I = 0; I != NumLabels; ++I)
    Statement.Operands.push_back({.Role = AsmOperand::Label, .Value = I});
  for (auto [No, Each] : llvm::enumerate(Requests))
    if (Each.Place.Role == AsmOperand::Named)
      addCarrier(Each, No);
  Target.carryAsmOperands(Statement, Clobbers);
  if (NumLabels != 0 && !Statement.After.empty())
    carryOnEachEdge();
  if (Statement.Operands.size() > AsmStatement::MaxParts ||
      Read.size() + Written.size() > AsmStatement::MaxParts) {
    DAG.fail("inline assembly has more than the limit of " +
             llvm::Twine(AsmStatement::MaxParts) + " operands");
    return {};
  }
  if (!Statement.isEmpty() || !Read.empty() || !Written.empty() ||
      !Statement.Clobbers.empty()) {
    Known.push_back(Statement);
    Node = DAG.getLoweredNode(
        ISD::INLINE_ASM, Inputs, ResultTypes,
        {Read, Written, CallConv::C, static_cast<uint32_t>(Known.size() - 1)});
  }

  std::vector<SDValue> Results;
  for (auto [Each, From] : llvm::zip_equal(Requests, Deliveries)) {
    SDValue Output = Each.Value.IsOutput && !DAG.hasFailed()
                         ? takeOutput(Each, From)
                         : SDValue();
    if (!Output)
      continue;
    // The output's type says how much is written, whatever the input's is.
    Output = reinterpret(DAG, Output, Each.Value.VT);
    if (Each.IsIndirect)
      DAG.getStore(Output, Each.Argument, MemOperand());
    else
      Results.push_back(Output);
  }
  return Results;
}

} // namespace dagsel
