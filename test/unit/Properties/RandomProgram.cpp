// Variables are in the frame, so a goto may lead anywhere. Each jump backwards
// uses up fuel, which is why programs end. No program has undefined behavior,
// but many would if a division or a load ran before its guard.

#include "RandomProgram.h"

#include "Case.h"

namespace dagsel::test {
namespace {

using namespace ISD;

/// The buffer starts with arrays of words: two that have the alias classes 1
/// and 2, one that is never written, and three for what the program leaves.
enum Region : uint8_t { FirstClass, SecondClass, Unchanging, Left, NumRegions };
constexpr unsigned NumWords = 4, RegionSize = 4 * NumWords, NumVariables = 4;
constexpr unsigned BufferSize = (NumRegions + 2) * RegionSize;

class ProgramWriter {
public:
  ProgramWriter(SelectionDAG &DAG, uint64_t Seed, const Helpers &Called)
      : DAG(DAG), Dice(Seed), Pointer(DAG.getPointerType()) {
    for (const auto &[Name, Body] : Called)
      if (&Body != &DAG)
        Callees.push_back(Name);
  }
  void writeMain(SymbolId Name);
  void writeHelper(SymbolId Name);

private:
  struct Place {
    SDValue Address;
    MemOperand Mem = MemOperand::aligned(4);
  };
  struct Loop {
    BlockId Next, Done;
  };

  SDValue number(int64_t Value) {
    return DAG.getSignedConstant(Value, MVT::i32);
  }
  SDValue read(Place From) {
    return DAG.getLoad(MVT::i32, From.Address, From.Mem);
  }
  void write(Place To, SDValue V) { DAG.getStore(V, To.Address, To.Mem); }
  Place makeVariable(SDValue First);
  SDValue getRegion(unsigned Which) {
    return DAG.getMemBasePlusOffset(Buffer, int64_t{Which} * RegionSize);
  }
  SDValue getWord(SDValue Array, SDValue Index);
  void continueIn(BlockId B);
  /// Gives whether it has run out.
  SDValue burnFuel();
  void goOnIf(SDValue Cond, BlockId Otherwise);
  Signature getHelperType() const { return {HelperParams, HelperResult}; }

  // The shape of what these make depends on `With` alone, so that it can recur.
  Place place(Random &With, bool IsWritten, unsigned Depth);
  SDValue value(Random &With, unsigned Depth);
  SDValue condition(Random &With, unsigned Depth);
  /// Mostly one of a few.
  Random recall() {
    return Random(Dice.percent(65) ? Theme + Dice.below(4) : Dice.next());
  }
  SDValue anyValue();
  SDValue anyCondition();
  Place anyTarget();
  CondCode anyRelation() {
    return Dice.pick({SETEQ, SETNE, SETLT, SETLE, SETGT, SETGE, SETULT, SETULE,
                      SETUGT, SETUGE});
  }
  /// Makes it a part of the result, which no later write can hide.
  void observe(SDValue V);

  void access();
  void copyStruct();
  void choose();
  void tangle();
  void guardedUse();
  void call();
  void branch();
  void branchTwice();
  void switchOn();
  void loop();
  void jump();
  void statements(unsigned Most);
  void begin(SymbolId Name, const Signature &Sig);
  void body(unsigned Most);

  SelectionDAG &DAG;
  Random Dice;
  MVT Pointer;
  const std::array<ArgInfo, 3> HelperParams{{{Pointer}, {Pointer}, {MVT::i32}}};
  const ArgInfo HelperResult{MVT::i32};
  std::vector<SymbolId> Callees;
  uint64_t Theme = Dice.next();
  unsigned Nesting = 0, GotoChance = Dice.pick({0, 0, 30});

  /// Arrays of words. The first may overlap any that is written.
  SDValue Given, Buffer, Local, Global;
  /// It may be null.
  SDValue Risky;
  Place Fuel, Digest;
  /// The later ones are counters, which only their loops write.
  std::vector<Place> Variables;
  std::vector<Loop> Loops;
  std::vector<BlockId> Behind, Ahead;
  BlockId End = BlockId::None;
};

ProgramWriter::Place ProgramWriter::makeVariable(SDValue First) {
  Place Made{DAG.createStackTemporary(4, 4)};
  BlockId Here = DAG.getInsertBlock();
  DAG.setInsertBlock(BlockId::Entry);
  write(Made, First);
  DAG.setInsertBlock(Here);
  return Made;
}

SDValue ProgramWriter::getWord(SDValue Array, SDValue Index) {
  SDValue Within = DAG.getNodeWithImm(AND, Index, NumWords - 1);
  SDValue Offset = DAG.getNodeWithImm(SHL, Within, 2);
  return DAG.getNode(ADD, Pointer, Array, DAG.getZExtOrTrunc(Offset, Pointer));
}

void ProgramWriter::continueIn(BlockId B) {
  DAG.createBr({B});
  DAG.setInsertBlock(B);
}

SDValue ProgramWriter::burnFuel() {
  write(Fuel, DAG.getNodeWithImm(ADD, read(Fuel), -1));
  return DAG.getSetCC(read(Fuel), number(0), SETLT);
}

void ProgramWriter::goOnIf(SDValue Cond, BlockId Otherwise) {
  BlockId Next = DAG.createBlock();
  DAG.createBrCond(Cond, {Next}, {Otherwise});
  DAG.setInsertBlock(Next);
}

ProgramWriter::Place ProgramWriter::place(Random &With, bool IsWritten,
                                          unsigned Depth) {
  Place Made;
  unsigned Which = With.below(6);
  if (Which > Unchanging || (IsWritten && Which == Unchanging)) {
    Made.Address = With.pick({Given, Local, Global});
  } else {
    Made.Address = getRegion(Which);
    if (With.percent(70))
      Which == Unchanging ? Made.Mem.setReadOnly()
                          : Made.Mem.setAliasClass(1 + Which);
  }
  Made.Mem.IsVolatile = With.percent(4);
  Made.Address =
      getWord(Made.Address, With.percent(70) ? number(With.below(2))
                                             : value(With, Depth + 1));
  return Made;
}

SDValue ProgramWriter::condition(Random &With, unsigned Depth) {
  if (With.percent(12)) {
    std::array Both{condition(With, Depth + 1), condition(With, Depth + 1)};
    return DAG.getNode(With.pick({AND, OR}), MVT::i1, Both);
  }
  std::array Sides{value(With, Depth + 1), With.percent(60)
                                               ? number(With.below(4) - 1LL)
                                               : value(With, Depth + 1)};
  // The relation differs each time, so that one may imply another.
  return DAG.getSetCC(Sides[0], Sides[1], anyRelation());
}

SDValue ProgramWriter::value(Random &With, unsigned Depth) {
  switch (With.below(Depth < 3 ? 10 : 3)) {
  case 0:
    return number(With.below(5) - 1LL);
  case 1:
  case 2:
    return read(With.pick<Place>(Variables));
  case 3:
  case 4:
  case 5: {
    auto [Address, Mem] = place(With, /*IsWritten=*/false, Depth);
    MVT VT = With.pick({MVT::i32, MVT::i32, MVT::i32, MVT::i8});
    SDValue Loaded = DAG.getLoad(VT, Address, Mem);
    return Theme % 2 == 0 ? DAG.getSExtOrTrunc(Loaded, MVT::i32)
                          : DAG.getZExtOrTrunc(Loaded, MVT::i32);
  }
  case 6:
    return DAG.getZExtOrTrunc(condition(With, Depth + 1), MVT::i32);
  default:
    std::array Ops{value(With, Depth + 1), value(With, Depth + 1)};
    return DAG.getNode(With.pick({ADD, ADD, SUB, MUL, AND, XOR}), MVT::i32,
                       Ops);
  }
}

SDValue ProgramWriter::anyValue() {
  Random With = recall();
  return value(With, Dice.pick({1, 1, 3}));
}

SDValue ProgramWriter::anyCondition() {
  Random With = recall();
  return condition(With, 1);
}

ProgramWriter::Place ProgramWriter::anyTarget() {
  Random With = recall();
  return Dice.percent(50) ? Variables[Dice.below(NumVariables)]
                          : place(With, /*IsWritten=*/true, 1);
}

void ProgramWriter::observe(SDValue V) {
  SDValue Earlier = DAG.getNodeWithImm(MUL, read(Digest), 31);
  write(Digest, DAG.getNode(ADD, MVT::i32, Earlier, V));
}

void ProgramWriter::access() {
  Place To = anyTarget();
  unsigned Style = Dice.below(12);
  if (Style == 0) {
    bool Copies = Dice.percent(50);
    std::array Ops{To.Address,
                   Copies ? anyTarget().Address : DAG.getConstant(1, MVT::i8),
                   DAG.getConstant(1 + Dice.below(4), Pointer)};
    DAG.getNode(Copies ? MEMMOVE : MEMSET, MVT::Other, Ops);
    return;
  }
  SDValue New = anyValue();
  if (Style == 1)
    return DAG.getTruncStore(New, To.Address, MVT::i8, To.Mem);
  write(To, Style < 7 ? DAG.getNode(ADD, MVT::i32, read(To), New) : New);
}

/// Moves a struct through a local of which some fields are used.
void ProgramWriter::copyStruct() {
  SDValue Own = DAG.createStackTemporary(RegionSize, 4);
  auto Move = [&](NodeType Opc, SDValue To, SDValue From, unsigned Size) {
    DAG.getNode(Opc, MVT::Other, To, From, DAG.getConstant(Size, Pointer));
  };
  if (Dice.percent(30))
    Move(MEMSET, Own, DAG.getConstant(0x81, MVT::i8), RegionSize);
  else
    Move(MEMCPY, Own, Dice.pick({Given, Local, Global}), RegionSize);
  SDValue New = anyValue();
  write({getWord(Own, number(Dice.below(NumWords)))}, New);
  if (Dice.percent(30))
    Move(MEMMOVE, getWord(Own, number(1)), Own, 1 + Dice.below(RegionSize - 4));
  SDValue Field = read({getWord(Own, number(Dice.below(NumWords)))});
  observe(Field);
  SDValue To = Dice.pick({Given, Local, Global});
  Move(MEMCPY, To, Own, 1 + Dice.below(RegionSize));
}

/// Two tests, often of the same values, choose between two others.
void ProgramWriter::choose() {
  std::array Values{anyValue(), anyValue(), anyValue(), anyValue()};
  BlockId Failed = DAG.createBlock(), Join = DAG.createBlock({MVT::i32});
  bool HasBounds = Dice.percent(50), HasEffect = Dice.percent(50);
  for (int Test = 0; Test != 2; ++Test) {
    std::array Sides{Values[Dice.percent(80) ? 2 : 1],
                     HasBounds ? number(Dice.below(4)) : Values[3]};
    SDValue Cond = DAG.getSetCC(Sides[0], Sides[1], anyRelation());
    std::array<Edge, 2> Ways{{{Failed}, {DAG.createBlock()}}};
    unsigned First = Dice.below(2);
    DAG.createBrCond(Cond, Ways[First], Ways[1 - First]);
    DAG.setInsertBlock(Ways[1].Target);
  }
  if (HasEffect)
    access();
  DAG.createBr({Join, Values[0]});
  DAG.setInsertBlock(Failed);
  SDValue Other = DAG.getNodeWithImm(XOR, Values[1], 5);
  DAG.createBr({Join, Other});
  DAG.setInsertBlock(Join);
  observe(DAG.getParam(Join, 0));
}

/// A cycle with two entries, which reads and writes one place.
void ProgramWriter::tangle() {
  Place Shared = anyTarget();
  std::array Entries{DAG.createBlock(), DAG.createBlock()};
  BlockId Done = DAG.createBlock();
  observe(read(Shared));
  DAG.createBrCond(anyCondition(), {Entries[0]}, {Entries[1]});
  unsigned Writer = Dice.below(2);
  for (unsigned I = 0; I != Entries.size(); ++I) {
    DAG.setInsertBlock(Entries[I]);
    observe(read(Shared));
    if (I == Writer)
      write(Shared, anyValue());
    DAG.createBrCond(burnFuel(), {Done}, {Entries[1 - I]});
  }
  DAG.setInsertBlock(Done);
}

void ProgramWriter::guardedUse() {
  bool Divides = Dice.percent(50), Leaves = Dice.percent(40);
  Place From = Dice.pick<Place>(Variables);
  SDValue Tested = Divides ? read(From) : Risky;
  BlockId Join = DAG.createBlock();
  goOnIf(DAG.getSetCC(Tested, DAG.getConstant(0, DAG.getType(Tested)), SETNE),
         !Leaves         ? Join
         : Loops.empty() ? End
                         : Loops.back().Done);
  SDValue Got = Divides ? DAG.getNode(UDIV, MVT::i32, number(1000), read(From))
                        : read({Risky});
  observe(Got);
  continueIn(Join);
}

void ProgramWriter::call() {
  if (Callees.empty())
    return access();
  std::array Args{Buffer,
                  Dice.pick({Given, Local, Global, getRegion(Dice.below(2))}),
                  anyValue()};
  Place Watched = anyTarget();
  observe(read(Watched));
  SDValue Result;
  DAG.getCall(DAG.getGlobalAddress(Dice.pick<SymbolId>(Callees)), Args,
              getHelperType(), Result);
  observe(Result);
  observe(read(Watched));
}

void ProgramWriter::branch() {
  BlockId Else = DAG.createBlock(), Join = DAG.createBlock();
  goOnIf(anyCondition(), Else);
  statements(2);
  DAG.createBr({Join});
  DAG.setInsertBlock(Else);
  if (Dice.percent(50))
    statements(2);
  continueIn(Join);
}

/// The first branch often decides the second.
void ProgramWriter::branchTwice() {
  BlockId Else = DAG.createBlock(), Join = DAG.createBlock({MVT::i32}),
          Done = DAG.createBlock();
  goOnIf(anyCondition(), Else);
  for (BlockId Next : {Else, Join}) {
    if (Dice.percent(50))
      access();
    SDValue Flag = Dice.percent(70) ? number(Dice.below(2)) : anyValue();
    DAG.createBr({Join, Flag});
    DAG.setInsertBlock(Next);
  }
  SDValue Flag = DAG.getParam(Join, 0);
  write(anyTarget(), Flag);
  goOnIf(DAG.getSetCC(Flag, number(0), SETNE), Done);
  statements(2);
  continueIn(Done);
}

void ProgramWriter::switchOn() {
  std::array<Edge, 3> Arms;
  for (Edge &Each : Arms)
    Each.Target = DAG.createBlock();
  BlockId Join = DAG.createBlock();
  SDValue Tested = anyValue();
  DAG.createSwitch(Tested, {{number(0), 1}, {number(1), 2}, {number(3), 1}},
                   Arms);
  for (const Edge &Each : Arms) {
    DAG.setInsertBlock(Each.Target);
    statements(1);
    DAG.createBr(
        {&Each != &Arms.back() && Dice.percent(30) ? (&Each)[1].Target : Join});
  }
  DAG.setInsertBlock(Join);
}

void ProgramWriter::loop() {
  Place Counter = makeVariable(number(0)), Limit = makeVariable(number(0));
  write(Counter, number(0));
  write(Limit, Dice.percent(30) ? number(Dice.below(5))
                                : DAG.getNodeWithImm(AND, anyValue(), 3));
  BlockId Head = DAG.createBlock();
  Loop Own{DAG.createBlock(), DAG.createBlock()};
  auto Test = [&] {
    std::array Sides{read(Counter), read(Limit)};
    return DAG.getSetCC(Sides[0], Sides[1], SETLT);
  };
  bool TestsFirst = Dice.percent(60);
  continueIn(Head);
  if (TestsFirst)
    goOnIf(Test(), Own.Done);
  Loops.push_back(Own);
  Variables.push_back(Counter);
  statements(3);
  Variables.pop_back();
  Loops.pop_back();
  continueIn(Own.Next);
  write(Counter, DAG.getNodeWithImm(ADD, read(Counter), 1));
  if (TestsFirst)
    DAG.createBr({Head});
  else
    DAG.createBrCond(Test(), {Head}, {Own.Done});
  DAG.setInsertBlock(Own.Done);
}

void ProgramWriter::jump() {
  SDValue Cond = anyCondition();
  if (!Dice.percent(GotoChance))
    return goOnIf(Cond, Loops.empty() || Dice.percent(15)
                            ? End
                            : Dice.pick({Loops.back().Next, Loops.back().Done,
                                         Loops.front().Next}));
  if (Dice.percent(50))
    return goOnIf(Cond, Ahead.emplace_back(DAG.createBlock()));
  goOnIf(burnFuel(), Dice.pick<BlockId>(Behind));
}

void ProgramWriter::statements(unsigned Most) {
  using Kind = void (ProgramWriter::*)();
  using W = ProgramWriter;
  static constexpr Kind Kinds[] = {
      &W::access, &W::access,      &W::access,   &W::copyStruct,
      &W::choose, &W::guardedUse,  &W::call,     &W::jump,
      &W::branch, &W::branch,      &W::loop,     &W::loop,
      &W::loop,   &W::branchTwice, &W::switchOn, &W::tangle};
  constexpr unsigned NumFlatKinds = 8;
  ++Nesting;
  for (unsigned Count = 1 + Dice.below(Most); Count != 0; --Count) {
    if (Dice.percent(GotoChance)) {
      Behind.push_back(Ahead.empty() ? DAG.createBlock() : Ahead.back());
      std::erase(Ahead, Behind.back());
      continueIn(Behind.back());
    }
    (this->*Kinds[Dice.below(Nesting < 3 ? std::size(Kinds) : NumFlatKinds)])();
  }
  --Nesting;
}

void ProgramWriter::begin(SymbolId Name, const Signature &Sig) {
  DAG.beginFunction(Name, Sig);
  Buffer = DAG.getParam(BlockId::Entry, 0);
  Global = DAG.getGlobalAddress(DAG.getModule().findSymbol("global"));
  Local = DAG.createStackTemporary(RegionSize, 4);
  for (unsigned I = 0; I != NumWords; ++I)
    write({getWord(Local, number(I))}, number(I));
  for (unsigned I = 0; I != NumVariables; ++I) {
    SDValue Input = read({getWord(getRegion(Unchanging), number(I))});
    Variables.push_back(makeVariable(DAG.getNodeWithImm(AND, Input, 3)));
  }
  Fuel = makeVariable(number(3));
  Digest = makeVariable(number(0));
  Risky = DAG.getSelect(DAG.getSetCC(read(Variables[1]), number(2), SETLT),
                        getRegion(SecondClass), DAG.getConstant(0, Pointer));
}

/// The entry ends last, since each variable gets a first value there.
void ProgramWriter::body(unsigned Most) {
  BlockId Start = DAG.createBlock();
  End = DAG.createBlock();
  Behind = {Start};
  DAG.setInsertBlock(Start);
  statements(Most);
  for (BlockId Label : Ahead)
    continueIn(Label);
  DAG.createBr({End});
  DAG.setInsertBlock(BlockId::Entry);
  DAG.createBr({Start});
  DAG.setInsertBlock(End);
}

void ProgramWriter::writeHelper(SymbolId Name) {
  begin(Name, getHelperType());
  DAG.Info.IsAlwaysInlined = Dice.percent(40);
  Given = DAG.getParam(BlockId::Entry, 1);
  write(Variables[0], DAG.getParam(BlockId::Entry, 2));
  Nesting = Dice.pick({1, 2, 2});
  if (Dice.percent(50))
    access();
  body(2);
  observe(anyValue());
  DAG.createRet(read(Digest));
}

void ProgramWriter::writeMain(SymbolId Name) {
  begin(Name, {.Params = HelperParams[0]});
  // Somewhere in the two regions that have classes.
  Given = getWord(Buffer, read(Variables[2]));
  body(5);
  write(Variables[0],
        DAG.getNode(XOR, MVT::i32, read(Variables[0]), read(Digest)));
  for (unsigned I = 0; I != NumWords; ++I) {
    std::array Kept{Variables[I], Place{getWord(Local, number(I))},
                    Place{getWord(Global, number(I))}};
    for (unsigned K = 0; K != Kept.size(); ++K) {
      Place To{getWord(getRegion(Left + K), number(I))};
      write(To, read(Kept[K]));
    }
  }
  DAG.createRet();
}

} // namespace

BufferLayout buildRandomProgram(SelectionDAG &DAG, SymbolId Name, uint64_t Seed,
                                Helpers &Called) {
  Module &M = DAG.getModule();
  if (M.findSymbol("global") == SymbolId::None) {
    DataObject Zeros;
    Zeros.Name = addSymbol(M, Symbol::Data, "global");
    Zeros.Size = RegionSize;
    M.defineData(std::move(Zeros));
  }
  Random Dice(Seed);
  for (unsigned I = Dice.below(4); I != 0; --I) {
    SymbolId Helper = M.getOrDeclareFunction("helper" + std::to_string(I));
    SelectionDAG &Body =
        Called.try_emplace(Helper, M, DAG.getDataLayout()).first->second;
    ProgramWriter(Body, Dice.next(), Called).writeHelper(Helper);
  }
  ProgramWriter(DAG, Dice.next(), Called).writeMain(Name);

  BufferLayout Layout{.Inputs = {}, .Size = BufferSize};
  for (uint32_t Offset = 0; Offset != 2 * RegionSize; Offset += 4)
    Layout.Inputs.push_back({Offset, MVT::i32});
  return Layout;
}

} // namespace dagsel::test
