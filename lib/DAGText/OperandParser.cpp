// The pieces of a line of a function: operands, payloads and signatures.
#include "DAGText/FunctionParser.h"
#include "DAGText/Keywords.h"
#include "dagsel/DAGText/NearestNames.h"
#include "dagsel/SelectionDAG/TargetLowering.h"
#include "dagsel/SelectionDAG/Verifier.h"

#include "llvm/ADT/StringExtras.h"

namespace dagsel {

using llvm::StringRef;
using llvm::Twine;

template <typename T>
static std::string suggestKeys(StringRef Wanted,
                               const llvm::StringMap<T> &Map) {
  return suggestNames(Wanted, llvm::to_vector(Map.keys()));
}

FunctionParser::FunctionParser(TokenStream &Tokens, SymbolTable &Symbols,
                               const TargetLowering &Target)
    : Tokens(Tokens), Symbols(Symbols), Target(Target) {
  for (unsigned Number = ISD::TokenFactor; Number != ISD::OpcodeLimit;
       ++Number) {
    auto Opc = static_cast<ISD::NodeType>(Number);
    if (StringRef Name = findOpcodeName(Opc, &Target); !Name.empty())
      Opcodes[((ISD::isTargetOpcode(Opc) ? "target." : "") + Name).str()] = Opc;
  }
}

Signature FunctionParser::OwnedSignature::get() const {
  Signature Sig = Flags;
  Sig.Params = Params;
  Sig.Results = Results;
  return Sig;
}

ISD::NodeType FunctionParser::findOpcode(const Token &Name) {
  if (auto Found = Opcodes.find(Name.Text); Found != Opcodes.end())
    return Found->second;
  Tokens.fail(Name, "there is no opcode '" + Name.Text + "'" +
                        suggestKeys(Name.Text, Opcodes));
  return ISD::UNDEF;
}

const FunctionParser::Definition *
FunctionParser::findDefinition(const Token &Name) {
  if (auto Found = Definitions.find(Name.Text); Found != Definitions.end())
    return &Found->second;
  if (parseLiteral(Name.Text, MVT::i128))
    Tokens.fail(Name, "a constant needs its type, as in 'Constant:i32<" +
                          Name.Text + ">'");
  if (!Tokens.hasFailed())
    Tokens.fail(Name, "no line above defines '" + Name.Text + "'" +
                          suggestKeys(Name.Text, Definitions));
  return nullptr;
}

SDValue FunctionParser::readChain() {
  if (Tokens.accept("EntryToken"))
    return {};
  Token Name = Tokens.readWord("an effect or EntryToken");
  const Definition *Defined = findDefinition(Name);
  if (Defined && !Defined->Chain)
    Tokens.fail(Name, "'" + Name.Text + "' is not an effect");
  return Tokens.hasFailed() ? SDValue() : *Defined->Chain;
}

SDValue FunctionParser::readOperand() {
  Token Name = Tokens.readWord("an operand");
  uint64_t Number = 0;
  if (Tokens.accept(":")) {
    if (!Tokens.atEnd() && !llvm::isDigit(Tokens.peek().Text[0])) {
      ISD::NodeType Opc = findOpcode(Name);
      return readLeaf(Name, Opc, Tokens.readValueType());
    }
    Number = Tokens.readUnsigned();
  }
  const Definition *Defined = findDefinition(Name);
  if (Defined && Number >= Defined->Results.size())
    Tokens.fail(Name, "'" + Name.Text + "' has no result " + Twine(Number));
  else if (Defined && DAG->getType(Defined->Results[Number]) == MVT::Other)
    Tokens.fail(Name, "'" + Name.Text + "' has no value");
  return Tokens.hasFailed() ? DAG->getUNDEF(MVT::i1) : Defined->Results[Number];
}

SDValue FunctionParser::readLane(MVT VT) {
  return Tokens.accept("undef")
             ? DAG->getUNDEF(VT)
             : DAG->getConstantFromBits(Tokens.readLiteral(VT), VT);
}

uint64_t FunctionParser::readSymbolPayload() {
  SymbolId Id = Symbols.read();
  Token At = Tokens.peek();
  int64_t Offset = Tokens.readOffset();
  if (!llvm::isInt<32>(Offset))
    Tokens.fail(At, "this offset does not fit in 32 bits");
  return static_cast<uint64_t>(Offset) << 32 | index(Id);
}

SDValue FunctionParser::readLeaf(const Token &At, ISD::NodeType Opc, MVT VT) {
  auto Check = [&](const NodeDesc &Desc) {
    if (std::string Problem = findBrokenRule(*DAG, Desc); !Problem.empty())
      Tokens.fail(At, At.Text + " " + Problem);
    return !Tokens.hasFailed();
  };
  auto Make = [&](const NodeDesc &Desc) {
    return Check(Desc) ? DAG->getNode(Desc).First : DAG->getUNDEF(MVT::i1);
  };
  if (Opc == ISD::UNDEF)
    return Make({Opc, VT, {}});
  if (!ISD::hasTrait(Opc, ISD::Leaf) && Opc != ISD::BUILD_VECTOR)
    Tokens.fail(At, At.Text + " needs a line of its own");
  if (!Check({ISD::UNDEF, VT, {}}))
    return DAG->getUNDEF(MVT::i1);

  Tokens.expect("<");
  std::vector<SDValue> Lanes;
  uint64_t Payload = 0;
  if (Opc == ISD::BUILD_VECTOR) {
    Tokens.readList(">",
                    [&] { Lanes.push_back(readLane(VT.getScalarType())); });
    return Make({Opc, VT, Lanes});
  }
  if (Opc == ISD::GlobalAddress)
    Payload = readSymbolPayload();
  else if (Opc == ISD::FrameIndex)
    Payload = Tokens.readUnsigned();
  else if (Check({Opc, VT, {}}))
    Lanes = {DAG->getConstantFromBits(Tokens.readLiteral(VT), VT)};
  Tokens.expect(">");
  return Lanes.empty() ? Make({Opc, VT, {}, Payload}) : Lanes[0];
}

uint64_t FunctionParser::readMemOperand(ISD::NodeType Opc) {
  bool HasClass = ISD::isLoad(Opc) || ISD::isStore(Opc);
  MemOperand Mem;
  uint8_t Log2SourceAlign = 0;
  auto Operation = Mem.Operation;
  auto Ordering = Mem.Ordering;
  auto Indexing = Mem.Indexing;
  auto Extended = Mem.IndexedExtension;
  Tokens.readList(">", [&] {
    if (Tokens.acceptOneOf(keywords::AtomicOperations, Operation) ||
        Tokens.acceptOneOf(keywords::Orderings, Ordering) ||
        Tokens.acceptOneOf(keywords::IndexedModes, Indexing) ||
        Tokens.acceptOneOf(keywords::Extensions, Extended))
      return;
    if (Tokens.accept("align"))
      Mem.Log2Align = Tokens.readLog2Align();
    else if (Tokens.accept("source_align"))
      Log2SourceAlign = Tokens.readLog2Align();
    else if (HasClass && Tokens.accept("class"))
      Mem.setAliasClass(Tokens.readUnsigned(UINT32_MAX));
    else if (ISD::isLoad(Opc) && Tokens.accept("readonly"))
      Mem.setReadOnly();
    else if (Tokens.accept("volatile"))
      Mem.IsVolatile = true;
    else if (Tokens.accept("inline"))
      Mem.MustInline = true;
    else if (parseTypeName(Tokens.peek().Text))
      Mem.MemVT = Tokens.readValueType();
    else
      Tokens.failExpected("a detail of a memory access, such as 'align 4'");
  });
  if (!HasClass)
    Mem.Log2SourceAlign = Log2SourceAlign;
  Mem.Operation = Operation;
  Mem.Ordering = Ordering;
  Mem.Indexing = Indexing;
  Mem.IndexedExtension = Extended;
  return Mem.pack();
}

uint64_t FunctionParser::readShuffleMask() {
  std::vector<int> Mask;
  Tokens.readList(">", [&] {
    Mask.push_back(Tokens.accept("u")
                       ? -1
                       : int(Tokens.readUnsigned(2 * MaxVectorLanes - 1)));
  });
  if (Mask.empty())
    Mask = {-2}; // No node accepts it.
  return DAG->internShuffleMask(Mask);
}

void FunctionParser::readPayload(Request &Node) {
  ISD::NodeType Opc = Node.Opc;
  if (ISD::hasTrait(Opc, ISD::Memory)) {
    Node.Payload =
        Tokens.accept("<") ? readMemOperand(Opc) : MemOperand().pack();
    return;
  }
  PayloadKind Kind = getPayloadKind(Opc);
  if (Kind == PayloadKind::None ||
      (Kind == PayloadKind::OptionalNumber && Tokens.peek().Text != "<"))
    return;
  Tokens.expect("<");
  switch (Kind) {
  case PayloadKind::Symbol:
    Node.Payload = readSymbolPayload();
    break;
  case PayloadKind::Type:
    Node.Payload = Tokens.readValueType().raw();
    break;
  case PayloadKind::Condition:
    for (; !Tokens.atEnd(); ++Node.Payload) {
      auto CC = static_cast<ISD::CondCode>(Node.Payload);
      if (Node.Payload == ISD::NumCondCodes)
        Tokens.failExpected("a condition such as seteq, setult or setolt");
      else if (CC != ISD::SETEQ - 1 && Tokens.accept(ISD::getCondCodeName(CC)))
        break;
    }
    break;
  case PayloadKind::Mask:
    Node.Payload = readShuffleMask();
    return;
  case PayloadKind::Signature:
    Node.Callee = readSignature();
    break;
  case PayloadKind::Registers:
    Node.OperandRegisters = readRegisters();
    if (Tokens.accept("->"))
      Node.ResultRegisters = readRegisters();
    Node.Convention = readConvention();
    if (Node.Opc == ISD::INLINE_ASM) {
      Tokens.expect("assembly");
      Node.Statement = Tokens.readUnsigned(UINT32_MAX);
    }
    break;
  default:
    Node.Payload = Tokens.readUnsigned();
  }
  Tokens.expect(">");
}

void FunctionParser::readArguments(std::vector<ArgInfo> &Args,
                                   Signature *Variadic) {
  Tokens.expect("(");
  Tokens.readList(")", [&] {
    if (Variadic && !Variadic->IsVarArg && Tokens.accept("...")) {
      Variadic->IsVarArg = true;
      Variadic->NumFixedParams = Args.size();
      return;
    }
    Token At = Tokens.peek();
    ArgInfo Arg{Tokens.readValueType()};
    for (unsigned Bit = 0; Tokens.acceptOneOf(keywords::ArgFlags, Bit);) {
      Arg.Flags |= 1 << Bit;
      if (1 << Bit != ArgInfo::ByVal)
        continue;
      Arg.ByValSize = Tokens.readUnsigned(INT32_MAX);
      Tokens.expect("align");
      Arg.Log2ByValAlign = Tokens.readLog2Align();
    }
    Tokens.acceptOneOf(keywords::Aggregates, Arg.Within);
    if (Tokens.accept("stack_align"))
      Arg.StackAlign = 1 << std::min<unsigned>(Tokens.readLog2Align(), 7);
    if (Tokens.accept("at"))
      Arg.Offset = Tokens.readUnsigned(INT32_MAX);
    if (Arg.Flags & (ArgInfo::ByVal | ArgInfo::SRet | ArgInfo::Nest) &&
        Arg.VT != DAG->getPointerType())
      Tokens.fail(At, "byval, sret and nest need the type of a pointer, " +
                          DAG->getPointerType().getName());
    if (Arg.Flags & (ArgInfo::ZExt | ArgInfo::SExt) && !Arg.VT.isInteger())
      Tokens.fail(At, "zext and sext need an integer");
    Args.push_back(Arg);
  });
}

CallConv FunctionParser::readConvention() {
  Token At = Tokens.peek();
  std::optional<CallConv> Named = findCallConv(At.Text);
  if (!Named || !Tokens.accept(At.Text))
    return CallConv::C;
  if (Target.getConvention(*Named).IsRefused)
    Tokens.fail(At, "the target has no convention '" + At.Text + "'");
  return *Named;
}

FunctionParser::OwnedSignature FunctionParser::readSignature() {
  OwnedSignature Sig;
  readArguments(Sig.Params, &Sig.Flags);
  if (Tokens.accept("->"))
    readArguments(Sig.Results, nullptr);
  Sig.Flags.Convention = readConvention();
  Sig.Flags.IsLocal = Tokens.accept("local_calls");
  Sig.Flags.MayTailCall = Tokens.accept("tail");
  Sig.Flags.MustTailCall = Tokens.accept("musttail");
  return Sig;
}

std::vector<PhysReg> FunctionParser::readRegisters() {
  llvm::ArrayRef<const char *> Known = Target.getTables().RegisterNames;
  std::vector<PhysReg> Registers;
  Tokens.expect("(");
  Tokens.readList(")", [&] {
    Token Name = Tokens.readWord("a register");
    const auto *Found = llvm::find_if(Known, [&](const char *Each) {
      return Each && Name.Text.equals_insensitive(Each);
    });
    if (Found != Known.end())
      Registers.push_back(Found - Known.begin());
    else if (Name.Text == "none")
      Registers.push_back(0);
    else
      Tokens.fail(Name, "the target has no register '" + Name.Text + "'");
  });
  return Registers;
}

} // namespace dagsel
