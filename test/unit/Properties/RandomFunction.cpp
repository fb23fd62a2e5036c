// Each seed draws a few types and a few opcodes and uses only those. With all
// of them at once, the shapes that a fold looks for would hardly ever arise.
// Expressions grow from the result down, so that any type can be asked for.

#include "RandomFunction.h"

namespace dagsel::test {

using llvm::APInt;
using llvm::ArrayRef;
using namespace ISD;

std::vector<uint8_t> BufferLayout::makeContents(Random &Dice,
                                                bool IsBigEndian) const {
  std::vector<uint8_t> Bytes(Size);
  for (uint8_t &Byte : Bytes)
    Byte = Dice.next();
  APInt Last;
  for (auto [Offset, VT] : Inputs) {
    unsigned LaneSize = VT.getScalarSizeInBits() / 8;
    for (unsigned At = 0; At != VT.getStoreSize(); ++At) {
      // Equal inputs are worth having.
      if (At % LaneSize == 0 &&
          (Last.getBitWidth() != 8 * LaneSize || Dice.percent(80)))
        Last = Dice.getBits(VT.getScalarType());
      unsigned Byte =
          IsBigEndian ? LaneSize - 1 - At % LaneSize : At % LaneSize;
      Bytes[Offset + At] = Last.extractBitsAsZExtValue(8, 8 * Byte);
    }
  }
  return Bytes;
}

namespace {

/// The start of the buffer and a local of this size are read and written at
/// random places.
constexpr unsigned ScratchSize = 32;

class Generator {
public:
  Generator(SelectionDAG &DAG, Recipe What)
      : DAG(DAG), Dice(What.Choices.empty() ? What.Seed : 0, What.Choices),
        Kept(What.Kept), MaxDepth(What.MaxDepth),
        HasRareFloats(What.HasRareFloats) {}
  BufferLayout run(SymbolId Name);

private:
  struct Place {
    SDValue Address;
    MemOperand Mem;
  };

  // Types.
  void chooseVocabulary();
  MVT anyElement() {
    return Dice.pick<MVT>(!Floats.empty() && Dice.percent(50) ? Floats
                                                              : Integers);
  }
  MVT withAnyShape(MVT Element) {
    unsigned Lanes = Dice.pick<unsigned>(Shapes);
    return Lanes ? MVT::getVector(Element, Lanes) : Element;
  }
  MVT anyType() { return withAnyShape(anyElement()); }
  MVT anyInteger() { return Dice.pick<MVT>(Integers); }
  /// Of the same kind and shape; no type if there is none.
  MVT resized(MVT VT, bool Wider);

  // Memory.
  Place at(SDValue Base, uint32_t Offset);
  uint32_t addSlot(MVT VT);
  Place inScratch(unsigned Size);
  bool keepsNextWrite() { return Kept >> (NumWrites++ % 31) & 1; }

  // Values. The `try` functions give no value for a type that does not suit.
  SDValue constant(MVT VT, std::optional<uint64_t> Below = {});
  SDValue input(MVT VT);
  SDValue value(MVT VT);
  SDValue secondOperand(MVT VT) {
    return Dice.percent(45) ? constant(VT) : value(VT);
  }
  SDValue amount(MVT VT, unsigned Limit);
  SDValue node(NodeType Opc, MVT VT, std::initializer_list<SDValue> Ops,
               uint64_t Payload = 0) {
    return DAG.getNode(Opc, VT, ArrayRef(Ops), Payload);
  }
  SDValue eitherResult(NodeType Opc, MVT VT, MVT SecondVT,
                       ArrayRef<SDValue> Ops, bool WantsSecond);
  SDValue condition(MVT VT);
  SDValue tryInteger(NodeType Opc, MVT VT);
  SDValue tryConversion(NodeType Opc, MVT VT);
  SDValue tryVector(NodeType Opc, MVT VT);
  SDValue tryLoad(NodeType Opc, MVT VT);
  SDValue tryOperation(NodeType Opc, MVT VT);

  // Statements.
  void output(SDValue V);
  void writeScratch();
  void branch();
  void loop();
  void statements(unsigned Count);

  SelectionDAG &DAG;
  Random Dice;
  uint32_t Kept;
  unsigned MaxDepth;
  bool HasRareFloats;
  BufferLayout Layout;
  std::vector<MVT> Integers, Floats;
  std::vector<unsigned> Shapes;
  std::vector<NodeType> Opcodes;
  unsigned UndefChance = 0, ConstantChance = 0, Depth = 0, Nesting = 0,
           NumWrites = 0;
  bool HasControlFlow = false, UsesScratch = false;
  SDValue Buffer, Local;
  /// The values that dominate the insert block.
  std::vector<SDValue> Available;
};

void Generator::chooseVocabulary() {
  bool IsOdd = Dice.percent(25);
  for (unsigned Count = 1 + Dice.below(3); Count != 0; --Count)
    Integers.push_back(MVT::getInteger(
        IsOdd && Dice.percent(60)
            ? Dice.pick({1, 1, 2, 3, 7, 17, 24, 33, 48, 65, 96, 128, 128, 200})
            : Dice.pick({8, 16, 32, 32, 64, 64})));
  for (unsigned Count = Dice.pick({0, 0, 0, 0, 1, 2}); Count != 0; --Count)
    Floats.push_back(MVT::getFloat(IsOdd && HasRareFloats
                                       ? Dice.pick({16, 32, 64, 80, 128})
                                       : Dice.pick({32, 64})));
  Shapes = {0};
  for (unsigned Count = Dice.pick({0, 0, 0, 1, 2}); Count != 0; --Count)
    Shapes.insert(Shapes.end(), 2,
                  Dice.pick({1, 2, 2, 3, 4, 4, 4, 5, 8, 8, 16}));

  unsigned Rare = Dice.pick({0, 4, 10, 30}), Common = Dice.pick({20, 50, 80});
  for (unsigned Opc = FREEZE; Opc <= MGATHER; ++Opc) {
    bool IsCommon =
        llvm::is_contained({ADD, SUB, MUL, AND, OR, XOR, SHL, SRL, SRA,
                            TRUNCATE, ZERO_EXTEND, SIGN_EXTEND, SETCC, SELECT,
                            BITCAST},
                           Opc) ||
        (!Floats.empty() && (Opc == FADD || Opc == FMUL || Opc == FNEG)) ||
        (Shapes.size() > 1 && Opc >= VSELECT && Opc <= VECTOR_SHUFFLE);
    if (Dice.percent(IsCommon ? Common : Rare))
      Opcodes.push_back(NodeType(Opc));
  }
  Opcodes.push_back(NodeType(ADD + Dice.below(VECREDUCE_SEQ_FMUL - ADD + 1)));
  UndefChance = Dice.pick({0, 0, 0, 4, 15});
  ConstantChance = Dice.pick({5, 5, 15, 60});
  HasControlFlow = Dice.percent(30);
  UsesScratch = Dice.percent(25);
}

MVT Generator::resized(MVT VT, bool Wider) {
  MVT Other = VT.isInteger() ? Dice.percent(12) ? MVT::i1 : anyInteger()
                             : Dice.pick<MVT>(Floats);
  unsigned From = VT.getScalarSizeInBits(), To = Other.getSizeInBits();
  return (Wider ? To > From : To < From) ? VT.changeElementType(Other) : MVT();
}

Generator::Place Generator::at(SDValue Base, uint32_t Offset) {
  MemOperand Mem = MemOperand::aligned(Dice.pick({1, 16, 16})).atOffset(Offset);
  // A volatile load is never dead, so it can be made plain as a write is
  // dropped.
  Mem.IsVolatile = Dice.percent(8) && Kept >> 31;
  return {DAG.getMemBasePlusOffset(Base, Offset), Mem};
}

uint32_t Generator::addSlot(MVT VT) {
  unsigned Size = VT.getStoreSize();
  Layout.Size = llvm::alignTo(Layout.Size, std::min(Size & -Size, 16U)) + Size;
  return Layout.Size - Size;
}

Generator::Place Generator::inScratch(unsigned Size) {
  SDValue Base = Dice.percent(50) ? Buffer : Local;
  unsigned Offset = Dice.below(std::min(ScratchSize - Size, 12U) + 1);
  return at(Base, Dice.percent(60) ? Offset - Offset % Size : Offset);
}

SDValue Generator::constant(MVT VT, std::optional<uint64_t> Below) {
  MVT Element = VT.getScalarType();
  bool IsSplat = Dice.percent(60);
  std::vector<SDValue> Lanes;
  SDValue Last;
  for (unsigned I = 0; I != VT.getNumLanes(); ++I) {
    if (I == 0 || !IsSplat)
      Last = Below ? DAG.getConstant(Dice.percent(20) ? *Below - 1
                                                      : Dice.below(*Below),
                                     Element)
                   : DAG.getConstantFromBits(Dice.getBits(Element), Element);
    Lanes.push_back(VT.isVector() && Dice.percent(UndefChance)
                        ? DAG.getUNDEF(Element)
                        : Last);
  }
  return VT.isVector() ? DAG.getBuildVector(VT, Lanes) : Last;
}

SDValue Generator::input(MVT VT) {
  unsigned Width = VT.getScalarSizeInBits();
  // Truncating leaves other bits in the register.
  if (VT.isInteger() && (Width % 8 != 0 || (Width < 32 && Dice.percent(20))))
    return DAG.getNode(
        TRUNCATE, VT,
        input(VT.changeElementType(MVT::getInteger(llvm::alignTo(Width, 32)))));
  Layout.Inputs.push_back({addSlot(VT), VT});
  auto [Address, Mem] = at(Buffer, Layout.Inputs.back().Offset);
  return DAG.getLoad(VT, Address, Mem);
}

SDValue Generator::value(MVT VT) {
  std::vector<SDValue> Old;
  for (SDValue V : Available)
    if (DAG.getType(V) == VT)
      Old.push_back(V);
  SDValue Made;
  if (Depth == 0 ||
      (Depth < MaxDepth && Dice.percent(85 - 13 * std::min(Depth, 6U)))) {
    ++Depth;
    for (unsigned Tries = 0; !Made && Tries != 12; ++Tries)
      Made = tryOperation(Dice.pick<NodeType>(Opcodes), VT);
    --Depth;
  }
  if (!Made && Dice.percent(UndefChance))
    return DAG.getUNDEF(VT);
  if (!Made && Dice.percent(ConstantChance))
    return constant(VT);
  if (!Made && !Old.empty() && Dice.percent(65))
    return Dice.pick(ArrayRef(Old).take_back(Dice.pick({1, 3, 100})));
  Available.push_back(Made ? Made : input(VT));
  return Available.back();
}

/// Seldom `Limit` or more.
SDValue Generator::amount(MVT VT, unsigned Limit) {
  if (Dice.percent(65) || !llvm::isUIntN(VT.getScalarSizeInBits(), Limit))
    return constant(VT, Limit);
  SDValue Any = value(VT);
  if (Dice.percent(UndefChance))
    return Any;
  return DAG.getNodeWithImm(AND, Any, std::bit_floor(Limit) - 1);
}

SDValue Generator::eitherResult(NodeType Opc, MVT VT, MVT SecondVT,
                                ArrayRef<SDValue> Ops, bool WantsSecond) {
  ValuePair Both = DAG.getNode({Opc, VT, Ops, 0, SecondVT});
  Available.push_back(WantsSecond ? Both.First : Both.Second);
  return WantsSecond ? Both.Second : Both.First;
}

SDValue Generator::condition(MVT VT) {
  MVT Compared = VT.changeElementType(anyElement());
  uint64_t CC = Compared.isInteger()
                    ? Dice.pick({SETEQ, SETEQ, SETNE, SETNE, SETGT, SETGE,
                                 SETLT, SETLE, SETUGT, SETUGE, SETULT, SETULE})
                    : CondCode(Dice.below(SETTRUE + 1));
  return node(SETCC, VT, {value(Compared), secondOperand(Compared)}, CC);
}

SDValue Generator::tryInteger(NodeType Opc, MVT VT) {
  unsigned Width = VT.getScalarSizeInBits();
  bool IsWord = VT == DAG.getPointerType();
  switch (Opc) {
  case SDIV ... UREM:
  case SDIVREM:
  case UDIVREM: {
    std::array Ops{value(VT), secondOperand(VT)};
    if (Dice.percent(50))
      Ops[1] = DAG.getNodeWithImm(Dice.pick({OR, UMAX}), Ops[1], 1);
    return Opc < SDIVREM ? DAG.getNode(Opc, VT, Ops)
                         : eitherResult(Opc, VT, VT, Ops, Dice.percent(50));
  }
  case SHL ... SRA:
  case SSHLSAT:
  case USHLSAT:
    return node(Opc, VT, {value(VT), amount(VT, Width)});
  case FSHL:
  case FSHR:
    return node(Opc, VT, {value(VT), value(VT), secondOperand(VT)});
  case BSWAP:
    if (Width % 16 != 0)
      return {};
    [[fallthrough]];
  case ABS:
  case CTPOP ... CTTZ_ZERO_UNDEF:
  case BITREVERSE:
    return node(Opc, VT, {value(VT)});
  case SADDO ... UMULO: {
    MVT Of = Width == 1 ? VT.changeElementType(anyInteger()) : VT;
    return eitherResult(Opc, Of, VT.changeElementType(MVT::i1),
                        {value(Of), secondOperand(Of)}, Width == 1);
  }
  case SMUL_LOHI:
  case UMUL_LOHI: {
    bool WantsHigh = Dice.percent(50);
    return eitherResult(Opc, VT, VT, {value(VT), secondOperand(VT)}, WantsHigh);
  }
  case ADD_PARTS ... SRA_PARTS: {
    if (!IsWord)
      return {};
    std::vector Ops{value(VT), value(VT), secondOperand(VT)};
    if (Opc < SHL_PARTS)
      Ops.push_back(secondOperand(VT));
    return eitherResult(Opc, VT, VT, Ops, Dice.percent(50));
  }
  case BUILD_PAIR:
    if (VT.isVector() || Width % 2 != 0)
      return {};
    return node(
        Opc, VT,
        {value(MVT::getInteger(Width / 2)), value(MVT::getInteger(Width / 2))});
  case EXTRACT_ELEMENT: {
    if (VT.isVector() || Width > 128)
      return {};
    SDValue Whole = value(MVT::getInteger(2 * Width));
    return node(Opc, VT, {Whole}, Dice.below(2));
  }
  default:
    return node(Opc, VT, {value(VT), secondOperand(VT)});
  }
}

SDValue Generator::tryConversion(NodeType Opc, MVT VT) {
  bool GivesInteger = Opc <= ANY_EXTEND || Opc == SIGN_EXTEND_INREG ||
                      (Opc >= FP_TO_SINT && Opc <= FP_TO_UINT_SAT);
  if (Opc != BITCAST && VT.isInteger() != GivesInteger)
    return {};
  // Beyond this width, the runtime library converts no floats.
  unsigned MaxConverted = 2 * DAG.getPointerType().getSizeInBits();
  MVT From;
  switch (Opc) {
  case FP_TO_SINT ... FP_TO_UINT_SAT:
    if (!Floats.empty() && VT.getScalarSizeInBits() <= MaxConverted)
      From = VT.changeElementType(Dice.pick<MVT>(Floats));
    break;
  case SINT_TO_FP:
  case UINT_TO_FP:
    if (MVT Element = anyInteger(); Element.getSizeInBits() <= MaxConverted)
      From = VT.changeElementType(Element);
    break;
  case BITCAST: {
    MVT Element = anyElement();
    unsigned Lanes = VT.getSizeInBits() / Element.getSizeInBits();
    if (VT.getSizeInBits() % Element.getSizeInBits() != 0 || Lanes > 32)
      From = VT.getSizeInBits() <= 256 ? MVT::getInteger(VT.getSizeInBits())
                                       : MVT();
    else
      From = Lanes > 1 ? MVT::getVector(Element, Lanes) : Element;
    break;
  }
  case SIGN_EXTEND_INREG:
    From = resized(VT, false);
    return From ? node(Opc, VT, {value(VT)}, From.getScalarType().raw())
                : SDValue();
  default:
    From = resized(VT, Opc == TRUNCATE || Opc == FP_ROUND);
  }
  return From && From != VT ? node(Opc, VT, {value(From)}) : SDValue();
}

SDValue Generator::tryVector(NodeType Opc, MVT VT) {
  MVT Element = VT.getScalarType(), Other = withAnyShape(Element);
  unsigned Lanes = VT.getNumLanes(), OtherLanes = Other.getNumLanes();
  if (VT.isVector() == (Opc == EXTRACT_VECTOR_ELT || Opc >= SIGN_MASK))
    return {};
  std::vector<SDValue> Ops;
  switch (Opc) {
  case BUILD_VECTOR:
    for (bool IsSplat = Dice.percent(30); Ops.size() != Lanes;)
      Ops.push_back(!Ops.empty() && (IsSplat || Ops.size() > 3)
                        ? Dice.pick<SDValue>(Ops)
                        : value(Element));
    return DAG.getBuildVector(VT, Ops);
  case SCALAR_TO_VECTOR:
    return node(Opc, VT, {value(Element)});
  case CONCAT_VECTORS: {
    unsigned Count = Dice.pick({2, 2, 3, 4});
    while (Lanes % Count == 0 && Ops.size() != Count)
      Ops.push_back(value(MVT::getVector(Element, Lanes / Count)));
    return Ops.empty() ? SDValue() : DAG.getNode(Opc, VT, Ops);
  }
  case EXTRACT_VECTOR_ELT:
    return Other.isVector()
               ? node(Opc, VT, {value(Other), amount(MVT::i32, OtherLanes)})
               : SDValue();
  case INSERT_VECTOR_ELT:
    return node(Opc, VT, {value(VT), value(Element), amount(MVT::i32, Lanes)});
  case EXTRACT_SUBVECTOR: {
    OtherLanes = OtherLanes > Lanes ? OtherLanes : 2 * Lanes;
    unsigned First = Dice.below(OtherLanes - Lanes + 1);
    First -= Dice.percent(70) ? First % Lanes : 0;
    return OtherLanes > 32
               ? SDValue()
               : node(Opc, VT, {value(MVT::getVector(Element, OtherLanes))},
                      First);
  }
  case INSERT_SUBVECTOR: {
    OtherLanes = Dice.percent(60) ? (Lanes + 1) / 2 : 1 + Dice.below(Lanes);
    unsigned First = Dice.below(Lanes - OtherLanes + 1);
    return node(Opc, VT,
                {value(VT), value(MVT::getVector(Element, OtherLanes))}, First);
  }
  case VECTOR_SHUFFLE: {
    // Runs with a stride are what the special instructions do.
    unsigned Start = Dice.below(2 * Lanes), Stride = Dice.below(5) - 1;
    unsigned Noise = Dice.pick({0, 25, 100});
    std::vector<int> Mask;
    for (unsigned I = 0; I != Lanes; ++I) {
      unsigned Regular = Stride == 3 ? Start + I / 2 + I % 2 * Lanes
                                     : 2 * Lanes + Start + I * Stride;
      Mask.push_back(Dice.percent(2 * UndefChance) ? -1
                     : Dice.percent(Noise) ? int(Dice.below(2 * Lanes))
                                           : int(Regular % (2 * Lanes)));
    }
    Ops = {value(VT), value(VT)};
    return DAG.getVectorShuffle(Ops[0], Ops[1], Mask);
  }
  case SLANESUM ... UDOTSUM: {
    unsigned Group = Dice.pick({2, 2, 4, 8}), Bits = VT.getScalarSizeInBits();
    if (!VT.isInteger() || Bits % Group != 0 || Lanes * Group > 32)
      return {};
    while (Ops.size() != (Opc < SDOTSUM ? 1 : 2))
      Ops.push_back(
          value(MVT::getVector(MVT::getInteger(Bits / Group), Lanes * Group)));
    return DAG.getNode(Opc, VT, Ops);
  }
  case SIGN_MASK:
    Other = withAnyShape(anyInteger());
    return VT == MVT::i32 && Other.isVector() ? node(Opc, VT, {value(Other)})
                                              : SDValue();
  default:
    if (!Other.isVector() || VT.isInteger() != (Opc < VECREDUCE_FMIN))
      return {};
    return Opc < VECREDUCE_SEQ_FADD ? node(Opc, VT, {value(Other)})
                                    : node(Opc, VT, {value(Other), value(VT)});
  }
}

SDValue Generator::tryLoad(NodeType Opc, MVT VT) {
  bool Extends = Opc >= EXTLOAD && Opc <= ZEXTLOAD;
  MVT MemVT = !Extends ? VT : VT.isInteger() ? resized(VT, false) : MVT();
  if (!MemVT || MemVT.getScalarSizeInBits() % 8 != 0 ||
      MemVT.getStoreSize() > ScratchSize)
    return {};
  auto [Address, Mem] = inScratch(MemVT.getStoreSize());
  if (Opc <= ZEXTLOAD)
    return DAG.getExtLoad(Opc, VT, Address, MemVT, Mem);
  if (Opc != MLOAD || !VT.isVector())
    return {};
  return node(Opc, VT,
              {Address, value(VT.changeElementType(MVT::i1)), value(VT)},
              MemOperand{.MemVT = VT}.pack());
}

SDValue Generator::tryOperation(NodeType Opc, MVT VT) {
  bool IsBoolean = VT.getScalarType() == MVT::i1;
  if (IsBoolean && Dice.percent(50))
    Opc = SETCC;
  else if (UsesScratch && Dice.percent(15))
    Opc = LOAD;
  switch (Opc) {
  case FREEZE:
    return node(Opc, VT, {value(VT)});
  case AssertZext:
  case AssertSext: {
    MVT From = VT.isScalarInteger() ? resized(VT, false) : MVT();
    if (!From)
      return {};
    SDValue Wide =
        node(Opc == AssertZext ? ZERO_EXTEND : SIGN_EXTEND, VT, {input(From)});
    return node(Opc, VT, {node(FREEZE, VT, {Wide})}, From.raw());
  }
  case ADD ... EXTRACT_ELEMENT:
    return VT.isInteger() ? tryInteger(Opc, VT) : SDValue();
  case FADD ... FROUNDEVEN:
    if (VT.isInteger())
      return {};
    if (Opc == FMA)
      return node(Opc, VT, {value(VT), secondOperand(VT), secondOperand(VT)});
    if (Opc == FNEG || Opc == FABS || Opc == FSQRT || Opc >= FFLOOR)
      return node(Opc, VT, {value(VT)});
    return node(Opc, VT, {value(VT), secondOperand(VT)});
  case TRUNCATE ... SIGN_EXTEND_INREG:
    return tryConversion(Opc, VT);
  case SETCC:
    if (IsBoolean)
      return condition(VT);
    if (!VT.isInteger())
      return {};
    Opc = Dice.pick({ZERO_EXTEND, SIGN_EXTEND});
    return node(Opc, VT, {value(VT.changeElementType(MVT::i1))});
  case SELECT:
  case VSELECT: {
    MVT Condition = Opc == SELECT ? MVT::i1 : VT.changeElementType(MVT::i1);
    return node(Condition.isVector() ? VSELECT : SELECT, VT,
                {value(Condition), secondOperand(VT), secondOperand(VT)});
  }
  case BUILD_VECTOR ... VECREDUCE_SEQ_FMUL:
    return tryVector(Opc, VT);
  case LOAD ... ZEXTLOAD:
  case MLOAD:
    return tryLoad(Opc, VT);
  default:
    return {};
  }
}

void Generator::output(SDValue V) {
  auto [Address, Mem] = at(Buffer, addSlot(DAG.getType(V)));
  if (keepsNextWrite())
    DAG.getStore(V, Address, Mem);
}

void Generator::writeScratch() {
  MVT VT = anyType(), Pointer = DAG.getPointerType();
  unsigned Size = VT.getStoreSize(), Style = Dice.below(6);
  if (Size > ScratchSize || VT.getScalarSizeInBits() % 8 != 0)
    Style = 0;
  if (Style == 0) {
    Size = 1 + Dice.below(ScratchSize - 1);
    NodeType Opc = Dice.pick({MEMSET, MEMCPY, MEMMOVE});
    auto [To, Mem] = inScratch(Size);
    SDValue From =
        Opc == MEMSET ? secondOperand(MVT::i8) : inScratch(Size).Address;
    if (keepsNextWrite())
      node(Opc, MVT::Other, {To, From, DAG.getConstant(Size, Pointer)},
           Mem.pack());
    return;
  }
  if (Style == 1 && VT.isScalarInteger()) {
    // The pieces of one value, which may merge.
    SDValue Whole = secondOperand(VT), Base = inScratch(Size).Address;
    bool IsReversed = Dice.percent(30);
    for (unsigned I = 0; I != Size; ++I) {
      SDValue Piece =
          DAG.getZExtOrTrunc(DAG.getNodeWithImm(SRL, Whole, 8 * I), MVT::i8);
      SDValue To =
          DAG.getMemBasePlusOffset(Base, IsReversed ? Size - 1 - I : I);
      if (keepsNextWrite())
        DAG.getStore(Piece, To, MemOperand());
    }
    return;
  }
  MVT Narrow = Style == 2 && VT.isInteger() ? resized(VT, false) : MVT();
  MVT MemVT = Narrow && Narrow.getScalarSizeInBits() % 8 == 0 ? Narrow : VT;
  auto [Address, Mem] = inScratch(MemVT.getStoreSize());
  // What is read there first makes it a read-modify-write.
  if (Style == 3)
    Available.push_back(DAG.getLoad(VT, Address, Mem));
  SDValue Stored = Dice.percent(25) ? constant(VT) : value(VT);
  SDValue Mask = Style == 4 && VT.isVector()
                     ? value(VT.changeElementType(MVT::i1))
                     : SDValue();
  if (!keepsNextWrite())
    return;
  if (Mask)
    node(MSTORE, MVT::Other, {Stored, Address, Mask},
         MemOperand{.MemVT = VT}.pack());
  else
    DAG.getTruncStore(Stored, Address, MemVT, Mem);
}

/// An `if` or a `switch`, whose arms each give a value.
void Generator::branch() {
  MVT VT = anyType(), Key = anyInteger();
  bool IsSwitch = Key.getSizeInBits() >= 8 && Dice.percent(35);
  SDValue Decider = value(IsSwitch ? Key : MVT::i1);
  BlockId Join = DAG.createBlock(VT);
  SDValue Direct = secondOperand(VT);
  std::vector<Edge> Arms;
  for (unsigned Count = IsSwitch ? 2 + Dice.below(4) : 2; Count != 0; --Count)
    Arms.push_back(Dice.percent(25) ? Edge{Join, Direct}
                                    : Edge{DAG.createBlock()});
  if (IsSwitch) {
    std::vector<SwitchCase> Cases;
    bool IsDense = Dice.percent(60);
    for (unsigned Count = 1 + Dice.below(12); Count != 0; --Count) {
      SDValue Value = IsDense
                          ? DAG.getSignedConstant(int(Dice.below(12)) - 2, Key)
                          : constant(Key);
      SwitchCase Case{Value, Dice.below(Arms.size())};
      if (std::ranges::find(Cases, Value, &SwitchCase::Value) == Cases.end())
        Cases.push_back(Case);
    }
    DAG.createSwitch(Decider, Cases, Arms);
  } else {
    DAG.createBrCond(Decider, Arms[0], Arms[1]);
  }
  size_t NumAvailable = Available.size();
  for (const Edge &Arm : Arms) {
    if (Arm.Target == Join)
      continue;
    DAG.setInsertBlock(Arm.Target);
    statements(Dice.below(2));
    SDValue Result = secondOperand(VT);
    DAG.createBr({Join, Result});
    Available.resize(NumAvailable);
  }
  DAG.setInsertBlock(Join);
  Available.push_back(DAG.getParam(Join, 0));
  output(value(VT));
}

void Generator::loop() {
  MVT VT = anyType();
  std::array First{DAG.getConstant(0, MVT::i32), value(VT), secondOperand(VT)};
  BlockId Body = DAG.createBlock({MVT::i32, VT, VT}), Exit = DAG.createBlock();
  DAG.createBr({Body, First});
  DAG.setInsertBlock(Body);
  for (unsigned I = 0; I != First.size(); ++I)
    Available.push_back(DAG.getParam(Body, I));
  statements(Dice.below(2));
  std::array Next{DAG.getNodeWithImm(ADD, DAG.getParam(Body, 0), 1), value(VT),
                  Dice.percent(50) ? DAG.getParam(Body, 1 + Dice.below(2))
                                   : value(VT)};
  SDValue Limit = DAG.getConstant(1 + Dice.below(4), MVT::i32);
  DAG.createBrCond(DAG.getSetCC(Next[0], Limit, SETULT), {Body, Next}, {Exit});
  DAG.setInsertBlock(Exit);
  output(Dice.percent(50) ? Next[1] : DAG.getParam(Body, 2));
}

void Generator::statements(unsigned Count) {
  ++Nesting;
  for (; Count != 0; --Count) {
    if (HasControlFlow && Nesting < 3 && Dice.percent(40))
      Dice.percent(65) ? branch() : loop();
    else if (UsesScratch && Dice.percent(60))
      writeScratch();
    else
      output(value(anyType()));
  }
  --Nesting;
}

BufferLayout Generator::run(SymbolId Name) {
  chooseVocabulary();
  MVT Pointer = DAG.getPointerType();
  ArgInfo Param{Pointer};
  DAG.beginFunction(Name, {.Params = Param});
  Buffer = DAG.getParam(BlockId::Entry, 0);
  Local = DAG.createStackTemporary(ScratchSize, 16);
  Layout.Size = ScratchSize;
  if (UsesScratch || Dice.percent(20))
    node(MEMCPY, MVT::Other,
         {Local, Buffer, DAG.getConstant(ScratchSize, Pointer)});
  statements(2 + Dice.below(UsesScratch ? 8 : 4));
  DAG.createRet();
  return std::move(Layout);
}

} // namespace

BufferLayout buildRandomFunction(SelectionDAG &DAG, SymbolId Name,
                                 Recipe What) {
  return Generator(DAG, What).run(Name);
}

} // namespace dagsel::test
