// A function is first built exactly as written and verified, so that an error
// points at its line and the folds never see a wrong graph. Then, unless it is
// a snapshot of some stage, it is read again with folding on.
#include "DAGText/FunctionParser.h"

#include "DAGText/Keywords.h"
#include "dagsel/DAGText/NearestNames.h"
#include "dagsel/SelectionDAG/Reachability.h"
#include "dagsel/SelectionDAG/Verifier.h"
#include "dagsel/Support/ExceptionTable.h"

#include "llvm/ADT/StringExtras.h"

namespace dagsel {

using llvm::StringRef;
using llvm::Twine;

NodeDesc FunctionParser::Request::describe() const {
  return {Opc, Types[0], Ops, Payload, Types.size() > 1 ? Types[1] : MVT()};
}

llvm::Error FunctionParser::parse(const Token &Name, SelectionDAG &Into) {
  DAG = &Into;
  bool WantsFolding = DAG->isFolding();
  DAG->setFolding(false);
  readFunction(Name);
  DAG->setFolding(WantsFolding);
  if (Tokens.hasFailed())
    return Tokens.takeError();

  if (std::optional<Violation> Found = findViolation(*DAG, nullptr)) {
    if (Found->Where)
      Tokens.fail(Locations[Found->Where.Id],
                  findOpcodeName(DAG->getOpcode(Found->Where), &Target) + " " +
                      Found->Problem);
    Tokens.fail(Name, Found->Problem);
    return Tokens.takeError();
  }
  if (WantsFolding && Stage.empty())
    readFunction(Name);
  nameOtherNodes();
  return Tokens.hasFailed() ? Tokens.takeError() : DAG->takeError();
}

void FunctionParser::readFunction(const Token &Name) {
  Definitions.clear();
  BlocksByName.clear();
  Blocks.clear();
  Locations.clear();
  Names = {};
  Exceptions = nullptr;
  CurrentLocation = 0;
  Tokens.seek(Name);
  readHeader();

  while (!Tokens.atEnd() && Tokens.peek().Text != "}") {
    Token First = Tokens.readWord("a block or a node");
    // Only a node has a type after its colon.
    bool HasColon = Tokens.accept(":");
    bool IsBlock =
        HasColon ? Tokens.atEndOfLine()
                 : llvm::is_contained({"(", "in", "label"}, Tokens.peek().Text);
    bool IsPreamble = Blocks.empty() && !HasColon && !IsBlock;
    if (IsPreamble && First.Text == "frame") {
      readFrameObject();
    } else if (IsPreamble && First.Text == "assembly") {
      readStatement();
    } else if (IsPreamble && First.Text == "personality" && !Exceptions) {
      readPersonality();
    } else if (IsPreamble && Exceptions &&
               llvm::is_contained({"type", "filter", "action"}, First.Text)) {
      readExceptionEntry(First.Text);
    } else if (IsBlock) {
      Tokens.seek(First);
      readBlockHeader(Tokens.take());
    } else if (HasColon) {
      readNode(First);
    } else if (First.Text == "line") {
      readLocation(First);
    } else {
      Tokens.seek(First);
      readNode({});
    }
    Locations.resize(DAG->size(), First);
    if (DAG->Info.Debug)
      DAG->getNotes().Locations.resize(DAG->size(), CurrentLocation);
    Tokens.expectEndOfLine();
  }

  if (Blocks.empty())
    Tokens.failExpected("a block such as 'entry:'");
  endBlock();
  for (const BlockState &Block : Blocks)
    if (!Block.IsDefined && !Tokens.hasFailed()) {
      std::vector<StringRef> Known;
      for (const BlockState &Other : Blocks)
        if (Other.IsDefined)
          Known.push_back(Other.FirstMention.Text);
      StringRef Missing = Block.FirstMention.Text;
      Tokens.fail(Block.FirstMention, "there is no block '" + Missing + "'" +
                                          suggestNames(Missing, Known));
    }
}

void FunctionParser::readHeader() {
  FunctionInfo Info{.Symbol = Symbols.read()};
  DAG->reset(Info, readSignature().get());
  DAG->CPU = DAG->Features = Stage = {};
  while (!Tokens.atEnd() && !Tokens.accept("{")) {
    const auto *Flag =
        std::ranges::find(keywords::FunctionFlags, Tokens.peek().Text,
                          &keywords::FunctionFlag::Name);
    if (Flag != std::end(keywords::FunctionFlags)) {
      DAG->Info.*Flag->Member = true;
      Tokens.take();
    } else if (const auto *Number = std::ranges::find(
                   keywords::FunctionNumbers, Tokens.peek().Text,
                   &keywords::FunctionNumber::Name);
               Number != std::end(keywords::FunctionNumbers)) {
      Tokens.take();
      DAG->Info.*Number->Member = Tokens.readUnsigned(UINT16_MAX);
    } else if (Tokens.accept("entry_hook")) {
      DAG->Info.EntryHook = Symbols.read();
    } else if (Token At = Tokens.peek(); Tokens.accept("pinned")) {
      std::vector<PhysReg> Named = readRegisters();
      if (Named.size() == 1)
        DAG->Info.PinnedRegister = Named.front();
      else
        Tokens.fail(At, "only one register can be pinned");
    } else if (Tokens.accept("source")) {
      readOpening();
    } else if (Tokens.accept("cpu")) {
      DAG->CPU = save(Tokens.readString());
    } else if (Tokens.accept("features")) {
      DAG->Features = save(Tokens.readString());
    } else if (Tokens.accept("stage")) {
      if (!llvm::is_contained({"built", "legalized", "combined"},
                              Tokens.peek().Text))
        Tokens.failExpected("built, legalized or combined");
      Stage = Tokens.take().Text;
    } else {
      Tokens.failExpected("an attribute of a function, or '{'");
    }
  }
  DAG->setTarget(DAG->FindTarget ? DAG->FindTarget(*DAG) : &Target);
  Tokens.expectEndOfLine();
}

void FunctionParser::readFrameObject() {
  if (!Tokens.accept(llvm::utostr(DAG->frameObjects().size())))
    Tokens.failExpected("frame object " + Twine(DAG->frameObjects().size()));
  FrameObject Object;
  if (!Tokens.acceptOneOf(keywords::FrameRoles, Object.Role))
    Tokens.failExpected("local, spill, incoming or outgoing");
  Tokens.expect("size");
  Object.Size = Tokens.readUnsigned(uint64_t{1} << 48);
  Tokens.expect("align");
  Object.Log2Align = Tokens.readLog2Align();
  if (Tokens.accept("offset"))
    Object.Offset = Tokens.readLiteral(MVT::i32).getSExtValue();
  if (Tokens.accept("slot"))
    Object.SharedSlot = Tokens.readUnsigned(UINT32_MAX);
  Tokens.acceptOneOf(keywords::Exposures, Object.Exposed);
  DAG->addFrameObject(Object);
}

void FunctionParser::readPersonality() {
  auto ReadObject = [&](StringRef Keyword) {
    Tokens.expect(Keyword);
    Token At = Tokens.peek();
    uint32_t Object = Tokens.readUnsigned(UINT32_MAX);
    if (Object >= DAG->frameObjects().size() ||
        DAG->frameObjects()[Object].Size < DAG->getPointerType().getStoreSize())
      Tokens.fail(At, "this must be a frame object that can hold a pointer");
    return Object;
  };
  DAG->Info.Exceptions = Exceptions = std::make_shared<ExceptionTable>();
  Exceptions->Personality = Symbols.read();
  Exceptions->ExceptionObject = ReadObject("exception");
  Exceptions->SelectorObject = ReadObject("selector");
}

void FunctionParser::readExceptionEntry(StringRef Keyword) {
  ExceptionTable &Table = *Exceptions;
  int32_t NumTypes = Table.Types.size(), NumFilters = Table.Filters.size();
  bool IsFilter = Keyword == "filter";
  Tokens.expect(llvm::itostr(Keyword == "type" ? NumTypes + 1
                             : IsFilter ? -NumFilters - 1
                                        : int32_t(Table.Actions.size() + 1)));
  if (Keyword == "type")
    return Table.Types.push_back(Tokens.accept("any") ? SymbolId::None
                                                      : Symbols.read());
  std::vector<int32_t> List;
  Token Open = Tokens.peek();
  Tokens.expect("(");
  Tokens.readList(")", [&] {
    Token At = Tokens.peek();
    List.push_back(Tokens.readLiteral(MVT::i32).getSExtValue());
    if (List.back() > NumTypes || List.back() < (IsFilter ? 1 : -NumFilters))
      Tokens.fail(At, "no line above has this number");
  });
  if (IsFilter)
    Table.Filters.emplace_back(List.begin(), List.end());
  else if (List.empty())
    Tokens.fail(Open, "an action needs a clause");
  else
    Table.Actions.push_back(std::move(List));
}

BlockId FunctionParser::findBlock(const Token &Name) {
  auto [Entry, IsNew] = BlocksByName.try_emplace(Name.Text, BlockId::Entry);
  if (IsNew) {
    if (!Blocks.empty())
      Entry->second = DAG->createBlock();
    Blocks.push_back({Name});
    Names.Blocks.push_back(Name.Text.str());
  }
  return Entry->second;
}

void FunctionParser::endBlock() {
  if (!Blocks.empty() && !DAG->getTerminator(DAG->getInsertBlock()))
    Tokens.fail(Tokens.peek(), "block '" +
                                   Names.Blocks[index(DAG->getInsertBlock())] +
                                   "' must end with a branch or a return");
}

void FunctionParser::readBlockHeader(const Token &Name) {
  Tokens.seek(Name);
  endBlock();
  Tokens.take();
  BlockId B = findBlock(Name);
  if (std::exchange(Blocks[index(B)].IsDefined, true))
    Tokens.fail(Name, "block '" + Name.Text + "' is defined twice");

  std::vector<Token> Params;
  std::vector<MVT> Types;
  if (Tokens.accept("("))
    Tokens.readList(")", [&] {
      Params.push_back(Tokens.readWord("the name of a parameter"));
      Tokens.expect(":");
      Types.push_back(Tokens.readValueType());
    });
  if (Tokens.hasFailed())
    return;
  DAG->setInsertBlock(B);
  DAG->setBlockParams(B, Types);
  for (auto [I, Param] : llvm::enumerate(Params))
    define(Param, {{DAG->getParam(B, I)}, std::nullopt});

  if (B == BlockId::Entry && !Stage.empty() && Stage != "built") {
    Tokens.expect("in");
    DAG->setEntryRegisters(readRegisters());
  }
  if (Tokens.accept("label")) {
    Token At = Tokens.peek();
    SymbolId Label = Symbols.read();
    const Symbol &Declared = DAG->getModule()[Label];
    if (Declared.Role != Symbol::Label || Declared.Base != DAG->Info.Symbol)
      Tokens.fail(At, "'" + At.Text + "' is not a label of this function");
    DAG->setBlockLabel(B, Label);
  }
  Tokens.expect(":");
}

void FunctionParser::define(const Token &Name, Definition Defined) {
  if (Name.Text.empty())
    return;
  if (Opcodes.lookup(Name.Text) == ISD::UNDEF || Name.Text == "EntryToken" ||
      llvm::isDigit(Name.Text[0]) || Name.Text[0] == '-')
    return Tokens.fail(Name, "'" + Name.Text + "' cannot be a node's name");
  Names.Values.resize(DAG->size());
  // After a fold, the node may have a name already.
  SDValue V = Defined.Results[0];
  if (V && Names.Values[V.Id].empty())
    Names.Values[V.Id] = Name.Text;
  if (!Definitions.try_emplace(Name.Text, std::move(Defined)).second)
    Tokens.fail(Name, "'" + Name.Text + "' is defined twice");
}

void FunctionParser::nameOtherNodes() {
  Names.Values.resize(DAG->size());
  for (auto [Id, Name] : llvm::enumerate(Names.Values))
    if (Name.empty())
      for (Name = (Twine("t") + Twine(Id)).str(); Definitions.contains(Name);)
        Name += '_';
}

void FunctionParser::checkRequest(const Request &Node) {
  bool IsLowered = DAG->hasEntryRegisters();
  std::string Problem = findBrokenRule(*DAG, Node.describe());
  switch (Node.Opc) {
  case ISD::BlockParam:
    Problem = "belongs in the header of a block";
    break;
  case ISD::BR_UNWIND: {
    SDValue Last = DAG->getChain();
    while (Last && DAG->getOpcode(Last) != ISD::CALL &&
           DAG->getOpcode(Last) != ISD::LOWERED_CALL)
      Last = (*DAG)[Last].HasChain ? (*DAG)[Last].getChain() : SDValue();
    if (!Last)
      Problem = "must follow a call";
    if (!Exceptions || Node.Payload > Exceptions->Actions.size())
      Problem = "needs a personality, and an action that is listed";
    break;
  }
  case ISD::CALL: {
    std::vector<MVT> Wanted;
    Wanted.reserve(Node.Callee.Results.size());
    for (const ArgInfo &Result : Node.Callee.Results)
      Wanted.push_back(Result.VT);
    if (Node.Types != (Wanted.empty() ? std::vector{MVT::Other} : Wanted))
      Problem = "has other results than the signature";
    [[fallthrough]];
  }
  case ISD::RET:
  case ISD::SWITCH:
    if (IsLowered)
      Problem = "may not appear after legalization";
    break;
  default:
    if (!ISD::hasRegisterAssignment(Node.Opc) && Node.Types.size() > 2 &&
        Node.Opc < ISD::FirstTargetEffectOpcode)
      Problem = "has too many results";
    if (!IsLowered &&
        (Node.Opc == ISD::LOWERED_CALL || Node.Opc == ISD::LOWERED_RET ||
         Node.Opc == ISD::TAIL_CALL))
      Problem = "needs a function of stage legalized or combined";
  }
  if (Node.Types.size() > SelectionDAG::MaxResults)
    Problem = "has too many results";
  if (!Problem.empty())
    Tokens.fail(Node.At, Node.At.Text + " " + Problem);
}

std::vector<SDValue> FunctionParser::makeNode(const Request &Node) {
  std::vector<SDValue> Results(Node.Types.size());
  bool HasValue = Node.Types[0] != MVT::Other;
  switch (Node.Opc) {
  case ISD::TokenFactor:
    return {DAG->getTokenFactor(Node.Ops)};
  case ISD::CALL:
    DAG->getCall(Node.Ops[0], llvm::ArrayRef(Node.Ops).drop_front(),
                 Node.Callee.get(),
                 llvm::MutableArrayRef(Results).drop_back(!HasValue));
    break;
  case ISD::LOWERED_CALL:
  case ISD::INLINE_ASM:
  case ISD::LOWERED_RET:
  case ISD::TAIL_CALL: {
    SDValue First = DAG->getLoweredNode(
        Node.Opc, Node.Ops, llvm::ArrayRef(Node.Types).drop_back(!HasValue),
        {Node.OperandRegisters, Node.ResultRegisters, Node.Convention,
         Node.Statement});
    for (auto [I, Result] : llvm::enumerate(Results))
      Result = First.getValue(I);
    break;
  }
  default:
    if (ISD::hasTrait(Node.Opc, ISD::Terminator)) {
      readTerminator(Node);
      break;
    }
    ValuePair Made = DAG->getNode(Node.describe());
    if (Results.size() > 2 && (*DAG)[Made.First].NumResults != Results.size())
      Tokens.fail(Node.At, Node.At.Text + " has another number of results");
    Results[0] = Made.First;
    for (unsigned I = 1; I != Results.size(); ++I)
      Results[I] = Made.Second.getValue(I - 1);
  }
  if (!HasValue)
    Results[0] = DAG->getChain();
  return Results;
}

void FunctionParser::readTerminator(const Request &Node) {
  bool HasCases = Node.Opc == ISD::SWITCH || Node.Opc == ISD::BR_JT;
  std::vector<Edge> Edges;
  std::vector<std::vector<SDValue>> Arguments;
  std::vector<SwitchCase> Cases;
  auto ReadCase = [&] {
    MVT VT = DAG->getType(Node.Ops[0]);
    Cases.push_back({DAG->getConstant(Tokens.readLiteral(VT), VT),
                     static_cast<uint32_t>(Edges.size())});
  };
  for (bool More = Tokens.accept("->"); More; More = Tokens.accept(",")) {
    if (HasCases && Tokens.accept("["))
      Tokens.readList("]", ReadCase);
    Edge Added{findBlock(Tokens.readWord("a block"))};
    std::vector<SDValue> &Args = Arguments.emplace_back();
    if (Tokens.accept("("))
      Tokens.readList(")", [&] { Args.push_back(readOperand()); });
    Added.Args = Args;
    if (Tokens.accept("weight"))
      Added.Weight = Tokens.readUnsigned(UINT32_MAX);
    Edges.push_back(Added);
  }
  size_t Wanted = Node.Opc == ISD::BRCOND || Node.Opc == ISD::BR_UNWIND
                      ? 2
                      : Node.Opc == ISD::BR;
  if ((HasCases || Node.Opc == ISD::BR_ASM) && Edges.empty())
    Tokens.failExpected("'->' and the edges");
  if (!HasCases && Node.Opc != ISD::BRIND && Node.Opc != ISD::BR_ASM &&
      Edges.size() != Wanted)
    Tokens.fail(Node.At, Node.At.Text + " needs " + Twine(Wanted) +
                             (Wanted == 1 ? " edge" : " edges") + ", not " +
                             Twine(Edges.size()));
  if (Tokens.hasFailed())
    return;

  switch (Node.Opc) {
  case ISD::BR:
    return DAG->createBr(Edges[0]);
  case ISD::BRCOND:
    return DAG->createBrCond(Node.Ops[0], Edges[0], Edges[1]);
  case ISD::SWITCH:
    return DAG->createSwitch(Node.Ops[0], Cases, Edges);
  case ISD::BR_JT: {
    std::vector<uint32_t> Table(Cases.size(), UINT32_MAX);
    for (const SwitchCase &Case : Cases)
      if (uint64_t Index = (*DAG)[Case.Value].Payload; Index < Table.size())
        Table[Index] = Case.EdgeIndex;
    if (llvm::is_contained(Table, UINT32_MAX))
      return Tokens.fail(Node.At, "br_jt needs each index from 0 on, once");
    return DAG->createJumpTable(Node.Ops[0], Table, Edges);
  }
  case ISD::BR_UNWIND:
    return DAG->createBrUnwind(Edges[0], Edges[1], Node.Payload);
  case ISD::BR_ASM:
    return DAG->createBrAsm(Edges);
  case ISD::BRIND:
    return DAG->createIndirectBr(Node.Ops[0], Edges);
  case ISD::RET:
    return DAG->createRet(Node.Ops);
  default:
    return DAG->createUnreachable();
  }
}

void FunctionParser::readNode(const Token &Name) {
  Token Start = Name.Text.empty() ? Tokens.peek() : Name;
  if (Blocks.empty())
    return Tokens.fail(Start, "a block such as 'entry:' must come first");
  if (DAG->getTerminator(DAG->getInsertBlock()))
    return Tokens.fail(Start, "the block has ended; start another one");

  Request Node;
  if (Name.Text.empty() || Tokens.accept("ch"))
    Node.Types = {MVT::Other};
  else
    do
      Node.Types.push_back(Tokens.readValueType());
    while (Tokens.accept(","));
  if (!Name.Text.empty())
    Tokens.expect("=");
  Node.At = Tokens.readWord("an opcode");
  if (Name.Text.empty() && Tokens.peek().Text == "=")
    Tokens.fail(Tokens.peek(), "a node needs its type, as in '" + Node.At.Text +
                                   ": i32 = ...'");
  if (readRetiredNode(Name, Node.At))
    return;
  Node.Opc = findOpcode(Node.At);
  if (ISD::hasTrait(Node.Opc, ISD::Leaf) ||
      (Node.Opc == ISD::BUILD_VECTOR && Tokens.peek().Text == "<"))
    return define(Name,
                  {{readLeaf(Node.At, Node.Opc, Node.Types[0])}, std::nullopt});

  readPayload(Node);
  if (!Tokens.atEndOfLine() && Tokens.peek().Text != "->" &&
      Tokens.peek().Text != "[")
    do
      Node.Ops.push_back(Node.Opc == ISD::TokenFactor ? readChain()
                                                      : readOperand());
    while (Tokens.accept(","));

  bool IsEffect = ISD::hasTrait(Node.Opc, ISD::Effect);
  if (ISD::hasTrait(Node.Opc, ISD::Memory)) {
    MemOperand Mem = MemOperand::unpack(Node.Payload);
    if (!Mem.MemVT)
      Mem.MemVT = getUsualMemoryType(*DAG, Node.describe());
    Node.Payload = Mem.pack();
    IsEffect |= Mem.IsVolatile;
  }
  SDValue Chain = DAG->getChain();
  uint64_t Tag = 0;
  while (ISD::hasTrait(Node.Opc, ISD::Reads | ISD::Effect) &&
         Tokens.accept("[")) {
    if (IsEffect && Tokens.accept("tag")) {
      Tag = Tokens.readUnsigned();
    } else {
      Tokens.expect("after");
      DAG->setChain(readChain());
    }
    Tokens.expect("]");
  }
  if (!Tokens.hasFailed())
    checkRequest(Node);
  if (Tokens.hasFailed())
    return;

  SDValue Made{DAG->size()};
  Definition Defined{makeNode(Node), std::nullopt};
  for (; Tag != 0 && Made.Id != DAG->size(); ++Made.Id)
    DAG->setTag(Made, Tag);
  Locations.resize(DAG->size(), Node.At);
  if (IsEffect)
    Defined.Chain = DAG->getChain();
  else
    DAG->setChain(Chain);
  define(Name, std::move(Defined));
}

} // namespace dagsel
