#include "Prove/Programs/Answer.h"

#include "dagsel/Module/Module.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {
namespace {

/// A piece of a real graph, as terms.
class GraphPiece {
public:
  GraphPiece(Query &Q, const NodeRecords &Nodes, const SelectionDAG &DAG,
             SDValue Root, unsigned Depth)
      : Terms(Q, Side::Source, false), Q(Q), Nodes(Nodes), DAG(DAG) {
    constexpr size_t MaxNodes = 100;
    std::vector<SDValue> Level{Root};
    for (; Depth != 0 && Open.size() < MaxNodes; --Depth)
      for (SDValue V : std::exchange(Level, {}))
        if (canOpen(V) ? Open.insert(V.Id).second
                       : V == Root && DAG[V].HasChain)
          append_range(Level, DAG.operands(V));
  }

  const NodeValue &getValue(SDValue V) {
    auto Found = Values.find(V.Id);
    return Found != Values.end()
               ? Found->second
               : Values.emplace(V.Id, makeValue(V)).first->second;
  }

  /// All the names that a contract may use.
  Scope getFacts(SDValue V) {
    const Node &N = DAG[V];
    std::vector<NodeValue> Operands;
    if (N.Opc != ISD::BlockParam && N.Opc != ISD::RESULT)
      for (SDValue Op : DAG.operands(N))
        Operands.push_back(getValue(Op));
    Scope Facts = describeNode(Q.Z, Nodes.getTypes(N),
                               Q.Z.bv_val(N.Payload, 64), Operands);
    auto AddConstancy = [&](const std::string &Name, SDValue Subject) {
      Facts.emplace(
          Name,
          Value{Q.Z.bv_val(int{DAG.getOpcode(Subject) == ISD::Constant}, 1)});
    };
    for (auto [I, Operand] : enumerate(Operands)) {
      std::string Path = "operand" + utostr(I);
      Facts.emplace(Path, Value{Operand.Bits});
      AddConstancy("isConstant" + utostr(I), DAG.operands(N)[I]);
      for (auto [J, Inner] : enumerate(Operand.Operands))
        Facts.emplace(Path + "_" + utostr(J), Value{Inner.Bits});
    }
    AddConstancy("isConstant", V);
    if (ISD::isLoad(N.Opc) || ISD::isStore(N.Opc))
      assumeAligned(Operands.back().Bits, N.getMemOperand().Log2Align);
    if (!hasRegisters(Q.Desc, N.VT))
      return Facts;
    z3::expr Bits = getValue(V).Bits;
    Facts.emplace("value", Value{Bits});
    Facts.emplace("represented", Value{Terms.represent(N.VT, Bits)});
    Facts.emplace("register", Value{getRegister(V)});
    return Facts;
  }

  /// A contract sees an operand that is no register as a number.
  Value getOperand(MachineOperand Op, const Record *Contract, unsigned Width) {
    z3::expr Bits = getBits(Op, Contract);
    return {resizeBits(Bits, Width ? Width : 64, true), Width == 0};
  }

  Graph Terms;

private:
  /// Floats would be slow, and no contract follows from what they compute.
  bool canOpen(SDValue V) const {
    const Node &N = DAG[V];
    auto IsInteger = [&](SDValue Op) { return DAG.getType(Op).isInteger(); };
    if (N.Opc == ISD::BUILD_VECTOR || N.Opc == ISD::BITCAST)
      return true;
    return N.Opc != ISD::UNDEF && (!N.IsEffect || ISD::isLoad(N.Opc)) &&
           Nodes.hasMeaning(DAG, V) && IsInteger(V) &&
           all_of(DAG.operands(N), IsInteger);
  }

  void assumeAligned(const z3::expr &Address, unsigned Log2Align) {
    if (Log2Align != 0)
      Q.Assumptions.push_back(Address.extract(Log2Align - 1, 0) == 0);
  }
  z3::expr getAddress(const Twine &Name, unsigned Log2Align) {
    z3::expr Address = Q.getInput(Name, Q.Desc.PointerWidth);
    assumeAligned(Address, Log2Align);
    return Address;
  }
  z3::expr getSymbol(SymbolId Id) {
    const Symbol &S = DAG.getModule()[Id];
    return getAddress("@" + S.Name + " #" + Twine(index(Id)), S.Log2Align);
  }
  z3::expr getFrameObject(uint32_t Number) {
    return getAddress("frame object " + Twine(Number),
                      DAG.frameObjects()[Number].Log2Align);
  }

  NodeValue makeValue(SDValue V) {
    const Node &N = DAG[V];
    unsigned Size = N.VT == MVT::Other ? 1 : N.VT.getSizeInBits();
    auto Defined = [&](const z3::expr &Bits) {
      return Terms.makeDefined(N.VT, Bits);
    };
    if (N.Opc == ISD::UNDEF)
      return Defined(Q.makeUnknown(Side::Source, Size));
    if (N.isLiteral() && Size <= 64)
      return Defined(Q.Z.bv_val(N.Payload, Size));
    if (N.Opc == ISD::GlobalAddress)
      return Defined(getSymbol(N.getSymbol()) + N.getSymbolOffset());
    if (N.Opc == ISD::FrameIndex)
      return Defined(getFrameObject(N.Payload));
    if (N.Opc == ISD::BUILD_VECTOR && Open.contains(V.Id)) {
      std::vector<z3::expr> Lanes;
      for (SDValue Op : DAG.operands(N))
        Lanes.push_back(
            resizeBits(getValue(Op).Bits, N.VT.getScalarSizeInBits(), false));
      return Defined(joinLanes(Lanes));
    }
    NodeValue Result = Open.contains(V.Id)
                           ? compute(N)
                           : Defined(Q.getInput("t" + Twine(V.Id), Size));
    if (N.Opc == ISD::AssertZext || N.Opc == ISD::AssertSext)
      Q.Assumptions.push_back(
          Result.Bits ==
          resizeBits(resizeBits(Result.Bits, N.getPayloadType().getSizeInBits(),
                                false),
                     Size, N.Opc == ISD::AssertSext));
    return Result;
  }

  NodeValue compute(const Node &N) {
    std::vector<NodeValue> Operands;
    for (SDValue Op : DAG.operands(N))
      Operands.push_back(getValue(Op));
    size_t NumChoices = Q.Choices.size();
    NodeValue Result = Terms.applyNode(Nodes.find(N.Opc), Nodes.getTypes(N),
                                       Q.Z.bv_val(N.Payload, 64), Operands);
    // The C++ has no say in what another pattern leaves undefined.
    for (; Q.Choices.size() != NumChoices; Q.Choices.pop_back())
      Q.Unknowns.push_back(Q.Choices.back().Bits);
    for (NodeValue &Operand : Operands)
      Operand.Operands.clear();
    Result.Operands = std::move(Operands);
    return Result;
  }

  /// Above the value, it has whatever the patterns of its node may leave.
  z3::expr getRegister(SDValue V) {
    if (auto Found = Registers.find(V.Id); Found != Registers.end())
      return Found->second;
    const Node &N = DAG[V];
    z3::expr Bits = Terms.represent(N.VT, getValue(V).Bits);
    TypeSet Type = typeBit(N.VT.getSimple());
    unsigned Width = Q.Desc.getClassWidth(Q.Desc.Target->classOf(Type));
    if (unsigned Rest = Width - widthOf(Bits); widthOf(Bits) < Width)
      Bits = z3::concat(
          N.isLiteral() ? Q.makeUnknown(Side::Source, Rest)
                        : Q.getInput("the bits above t" + Twine(V.Id), Rest),
          Bits);
    Registers.emplace(V.Id, Bits);
    for (const Record *Def :
         Q.Desc.Records.getAllDerivedDefinitions("Guarantee"))
      if ((Q.Desc.Types->get(Def->getValueAsDef("Type")) & Type) != 0 &&
          is_contained(Def->getValueAsListOfDefs("Nodes"), Nodes.find(N.Opc))) {
        NodeValue Subject = getValue(V);
        Subject.Facts = getFacts(V);
        Q.Assumptions.push_back(
            toTruth(Terms.ask(Subject, Def->getValueAsDag("Body"), Def).Bits));
      }
    return Bits;
  }

  z3::expr getBits(MachineOperand Op, const Record *Contract) {
    bool IsScaled = Op.isVirtual() && Contract->getValueAsBit("FlagsAreShift");
    if (Op.TargetFlags != 0 && !IsScaled && Op.Role != MachineOperand::Symbol)
      Q.giveUp("an operand has flags");
    switch (Op.Role) {
    case MachineOperand::None:
    case MachineOperand::Immediate:
      return Q.Z.bv_val(Op.getImm(), 64);
    case MachineOperand::Virtual:
      return z3::shl(getRegister({Op.Value}), Op.TargetFlags);
    case MachineOperand::Physical:
      return Terms.Machine.getRegister(Q.Desc.Target->Registers[Op.Value].Def);
    case MachineOperand::Symbol:
      return getSymbol(Op.getSymbol());
    case MachineOperand::FrameIndex:
      return getFrameObject(Op.Value);
    case MachineOperand::ConstantPool: {
      z3::expr Held = getValue({Op.Value}).Bits;
      unsigned Bytes = widthOf(Held) / 8;
      z3::expr Entry = getAddress("the pool's entry", Log2_32_Ceil(Bytes));
      Q.Assumptions.push_back(Terms.Machine.readMemory(Entry, Bytes) == Held);
      return Entry;
    }
    default:
      Q.giveUp("an operand has no semantics");
      return Q.Z.bv_val(0, 64);
    }
  }

  Query &Q;
  const NodeRecords &Nodes;
  const SelectionDAG &DAG;
  DenseSet<uint32_t> Open;
  std::map<uint32_t, NodeValue> Values;
  std::map<uint32_t, z3::expr> Registers;
};

} // namespace

void claimAnswer(Query &Q, const NodeRecords &Nodes, const CodeAnswer &Given,
                 unsigned Depth) {
  const Record *Contract = Given.Contract;
  GraphPiece Piece(Q, Nodes, Given.DAG, Given.Subject, Depth);
  const DagInit *Parameters = Contract->getValueAsDag("Parameters");
  Scope Names;
  for (auto [I, Op] : enumerate(Given.Operands)) {
    const auto *Class = dyn_cast<DefInit>(Parameters->getArg(I));
    unsigned Width =
        Class ? Q.Desc.getClassWidth(Q.Desc.Target->numberOf(Class->getDef()))
              : 0;
    Names.emplace(Parameters->getArgNameStr(I),
                  Piece.getOperand(Op, Contract, Width));
    if (Op.isPhysical() && !Contract->getValueAsBit("MayYieldConstant") &&
        Q.Desc.Records.getAllDerivedDefinitions("ExcludesConstant").size() != 0)
      Q.require(Side::Result, Q.Z.bool_val(false),
                "that it yields no constant register");
  }
  bool NamesNumber = Given.Number && Parameters->getNumArgs() != 0;
  if (NamesNumber)
    Names.emplace(Parameters->getArgNameStr(0), makeNumber(Q.Z, *Given.Number));

  Scope Facts = Piece.getFacts(Given.Subject);
  Interpreter Step(Q, Piece.Terms.Machine, Side::Source);
  Step.Ambient = std::move(Facts);
  Value Body = Step.evaluate(Contract->getValueAsDag("Body"), Names, Contract);
  z3::expr Applies = !toTruth(Piece.getValue(Given.Subject).Poison);
  // What a contract leaves open is mostly the top of its operand.
  if (Q.Choices.size() == 1 && Names.size() == 1) {
    z3::expr Operand = Names.begin()->second.Bits;
    Q.Outcome = z3::lshr(Operand, static_cast<int>(widthOf(Operand) -
                                                   widthOf(Q.Choices[0].Bits)));
  }
  if (Given.Number && !NamesNumber)
    Q.Goals.push_back({"the transform's result", Applies, Body.resize(64),
                       Q.Z.bv_val(*Given.Number, 64)});
  else
    Q.Goals.push_back({"that the contract is kept", Applies,
                       Q.Z.bv_val(int{!Given.IsRefusal}, 1),
                       toBit(toTruth(Body.Bits))});
}

} // namespace dagsel::prove
