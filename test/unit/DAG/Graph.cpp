#include "Graph.h"

#include "Catch.h"
#include "dagsel/DAGText/Printer.h"
#include "dagsel/SelectionDAG/Schedule.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

using namespace dagsel;
using namespace dagsel::test;
using llvm::ArrayRef;
using llvm::StringRef;

namespace {

constexpr StringRef ParamNames = "cdabhxyzpqrwfgv";
constexpr std::array<ArgInfo, Graph::NumParams> Params{{{MVT::i1},
                                                        {MVT::i1},
                                                        {MVT::i8},
                                                        {MVT::i8},
                                                        {MVT::i16},
                                                        {MVT::i32},
                                                        {MVT::i32},
                                                        {MVT::i32},
                                                        {MVT::i64},
                                                        {MVT::i64},
                                                        {MVT::i64},
                                                        {MVT::i128},
                                                        {MVT::f32},
                                                        {MVT::f32},
                                                        {MVT::v4i32}}};

MVT parseType(StringRef Name) {
  for (unsigned I = index(SimpleType::i1); I != NumSimpleTypes; ++I)
    if (MVT VT = MVT::get(static_cast<SimpleType>(I)); VT.getName() == Name)
      return VT;
  return {};
}

template <typename Enum>
std::optional<Enum> findName(StringRef Name, unsigned Count,
                             const char *(*GetName)(Enum)) {
  for (unsigned I = 0; I != Count; ++I)
    if (const char *Each = GetName(static_cast<Enum>(I)); Each && Name == Each)
      return static_cast<Enum>(I);
  return std::nullopt;
}

bool hasTypeAsPayload(ISD::NodeType Opc) {
  return Opc == ISD::SIGN_EXTEND_INREG || Opc == ISD::AssertZext ||
         Opc == ISD::AssertSext;
}

} // namespace

struct Graph::Expression {
  StringRef Name, Detail;
  MVT VT;
  std::vector<Expression> Operands;
};

Graph::Graph(DataLayout Layout)
    : DAG(M, Layout), Swept(M, Layout), Constants(M, Layout) {
  DAG.setObserver(this);
  clear();
}

void Graph::clear() {
  DAG.beginFunction(M.getOrDeclareFunction("f"), {.Params = Params});
  Fired.clear();
  NumShared = 0;
}

Graph::Expression Graph::parse(StringRef &Text) {
  bool IsList = Text.consume_front("(");
  StringRef Word = Text.take_until([](char C) { return C == ' ' || C == ')'; });
  Text = Text.drop_front(Word.size()).ltrim();
  auto [Head, Type] = Word.split(':');
  Expression E{Head, "", parseType(Type), {}};
  if (IsList)
    std::tie(E.Name, E.Detail) = Head.split('.');
  while (IsList && !Text.empty() && !Text.consume_front(")"))
    E.Operands.push_back(parse(Text));
  Text = Text.ltrim();
  return E;
}

/// No type if it has only constants to go by.
MVT Graph::findType(const Expression &E) const {
  if (E.VT)
    return E.VT;
  if (E.Name.size() == 1 && ParamNames.contains(E.Name))
    return Params[ParamNames.find(E.Name)].VT;
  if (E.Name.starts_with("set"))
    return MVT::i1;
  for (const Expression &Op :
       ArrayRef(E.Operands).drop_front(E.Name == "select"))
    if (MVT VT = findType(Op))
      return VT;
  return {};
}

SDValue Graph::buildLeaf(const Expression &E, MVT VT) {
  int64_t Integer = 0;
  double Float = 0;
  if (E.Name == "undef")
    return DAG.getUNDEF(VT);
  if (VT.isFloatingPoint() && llvm::to_float(E.Name, Float))
    return DAG.getConstantFP(Float, VT);
  if (llvm::to_integer(E.Name, Integer))
    return DAG.getSignedConstant(Vary ? Vary(Integer) : Integer, VT);
  REQUIRE(ParamNames.contains(E.Name));
  return DAG.getParam(BlockId::Entry, ParamNames.find(E.Name));
}

SDValue Graph::build(const Expression &E, MVT Default) {
  MVT VT = findType(E) ? findType(E) : Default;
  if (E.Operands.empty())
    return buildLeaf(E, VT);
  MVT OperandVT = findType({"", "", {}, E.Operands});
  if (E.Name == "select" || !OperandVT)
    OperandVT = VT == MVT::i1 && E.Name != "select" ? MVT::i32 : VT;
  std::vector<SDValue> Ops;
  Ops.reserve(E.Operands.size());
  for (const Expression &Op : E.Operands)
    Ops.push_back(build(Op, OperandVT));
  if (auto CC = findName(E.Name, ISD::NumCondCodes, ISD::getCondCodeName))
    return DAG.getSetCC(Ops[0], Ops[1], *CC);

  auto Opc = findName(E.Name, ISD::NumGenericOpcodes, ISD::getOpcodeName);
  REQUIRE(Opc);
  NodeDesc Desc{Opc.value_or(ISD::UNDEF), VT, Ops};
  if (ISD::hasTrait(Desc.Opc, ISD::Memory)) {
    bool IsStore = ISD::isStore(Desc.Opc);
    MemOperand Mem{parseType(E.Detail)};
    if (!Mem.MemVT)
      Mem.MemVT = IsStore ? DAG.getType(Ops[0]) : VT;
    Mem.IsVolatile = E.Detail == "volatile";
    Desc.Payload = Mem.pack();
    Desc.VT = IsStore ? MVT::Other : VT;
  } else if (hasTypeAsPayload(Desc.Opc)) {
    Desc.Payload = parseType(E.Detail).raw();
  } else if (Desc.Opc == ISD::EXTRACT_ELEMENT) {
    Desc.Payload = E.Detail == "high";
  } else if (Desc.Opc >= ISD::SADDO && Desc.Opc <= ISD::SRA_PARTS) {
    Desc.SecondVT = Desc.Opc <= ISD::UMULO ? MVT::i1 : VT;
  }
  ValuePair Made = DAG.getNode(Desc);
  if (Desc.VT == MVT::Other)
    return {};
  return E.Detail == "second" ? Made.Second : Made.First;
}

SDValue Graph::build(StringRef Text) {
  SDValue Last;
  while (!Text.empty())
    Last = build(parse(Text), MVT::i32);
  return Last;
}

/// The signature must say what is returned, which one build finds out.
void Graph::define(StringRef Text) {
  clear();
  SDValue Trial = build(Text);
  ArgInfo Result{DAG.getType(Trial)};
  clear();
  DAG.beginFunction(DAG.Info.Symbol,
                    {Params, ArrayRef(Result).take_front(Trial ? 1 : 0)});
  SDValue Last = build(Text);
  DAG.createRet(ArrayRef(Last).take_front(Last ? 1 : 0));
}

void Graph::sweep(bool Combine) {
  Sweeper.sweep(DAG, Swept, {.Combine = Combine});
  REQUIRE(toString(Swept.takeError()) == "");
  REQUIRE(toString(verifyFunction(Swept)) == "");
}

std::string Graph::show(const SelectionDAG &In, SDValue V) {
  bool IsSecond = In.getOpcode(V) == ISD::RESULT;
  const Node &N = In[IsSecond ? In[V].Ops[0] : V];
  if (N.Opc == ISD::BlockParam)
    return N.Block == BlockId::Entry ? ParamNames.substr(N.Payload, 1).str()
                                     : "param";
  if (N.Opc == ISD::Constant)
    return toString(In.getConstantBits(V), 10, /*Signed=*/N.VT != MVT::i1);
  if (N.Opc == ISD::ConstantFP) {
    llvm::SmallString<16> Digits;
    In.getConstantFPValue(V).toString(Digits);
    return Digits.str().str();
  }
  std::string Text = N.Opc == ISD::SETCC ? ISD::getCondCodeName(N.getCondCode())
                                         : ISD::getOpcodeName(N.Opc);
  if (N.Opc == ISD::UNDEF)
    return Text;
  if (ISD::hasTrait(N.Opc, ISD::Memory)) {
    MemOperand Mem = N.getMemOperand();
    if (N.Opc != ISD::LOAD)
      Text += "." + Mem.MemVT.getName();
    if (Mem.Indexing != IndexedMode::Unindexed)
      Text += Mem.Indexing == IndexedMode::PreIncrement ? ".pre" : ".post";
  }
  if (hasTypeAsPayload(N.Opc))
    Text += "." + N.getPayloadType().getName();
  if (IsSecond)
    Text += ".second";
  if (ISD::isLoad(N.Opc) || (N.Opc >= ISD::TRUNCATE && N.Opc <= ISD::BITCAST))
    Text += ":" + N.VT.getName();
  for (SDValue Op : In.operands(N))
    Text += " " + show(In, Op);
  return "(" + Text + ")";
}

std::string Graph::show(const SelectionDAG &In) {
  Schedule Order;
  Order.compute(In);
  std::vector<std::string> Parts;
  for (SDValue V : Order.nodes(BlockId::Entry).drop_back())
    if (In[V].IsEffect)
      Parts.push_back(show(In, V));
  for (SDValue V : In.operands(In.getTerminator(BlockId::Entry)))
    Parts.push_back(show(In, V));
  return llvm::join(Parts, " ");
}

std::string Graph::fold(StringRef Text) {
  define(Text);
  return show(DAG);
}

std::string Graph::combine(StringRef Text) {
  define(Text);
  sweep(/*Combine=*/true);
  return show(Swept);
}

SDValue Graph::substitute(const SelectionDAG &In, SDValue V,
                          ArrayRef<uint64_t> Args) {
  const Node &N = In[V];
  if (N.Opc == ISD::Constant || N.Opc == ISD::BlockParam)
    return Constants.getConstant(
        N.Opc == ISD::Constant ? N.Payload : Args[N.Payload], N.VT);
  std::vector<SDValue> Ops;
  for (SDValue Op : In.operands(N)) {
    Ops.push_back(substitute(In, Op, Args));
    if (Constants.isUndef(Ops.back()))
      return Constants.getUNDEF(N.VT);
  }
  NodeDesc Desc = In.describe(V);
  Desc.Ops = Ops;
  return Constants.getNode(Desc).First;
}

std::optional<uint64_t> Graph::evaluate(const SelectionDAG &In,
                                        ArrayRef<uint64_t> Args) {
  Constants.reset({}, {});
  SDValue Returned = In.getOperand(In.getTerminator(BlockId::Entry), 0);
  return Constants.getConstantValue(substitute(In, Returned, Args));
}
