#include "RandomTarget.h"

#include "Random.h"

namespace dagsel::test {
namespace {

using llvm::ArrayRef;
using namespace ISD;

uint32_t bit(MVT VT) { return 1U << index(VT.getSimple()); }

class ActionTable {
public:
  explicit ActionTable(uint64_t Seed);

  DataLayout Layout;
  uint32_t LegalTypes = bit(MVT::i1) | bit(MVT::Other);
  std::vector<ActionRow> Rows;

private:
  void set(LegalizeAction Action, NodeType Opc, MVT VT, MVT SecondVT = {}) {
    Rows.push_back({0, bit(VT), bit(SecondVT), Opc, Action});
  }
  void require(ArrayRef<NodeType> Opcodes, MVT VT, MVT SecondVT = {}) {
    for (NodeType Opc : Opcodes)
      set(LegalizeAction::Legal, Opc, VT, SecondVT);
  }
  /// Each opcode of the range may be legal.
  void allow(NodeType First, NodeType Last, MVT VT, MVT SecondVT = {}) {
    for (unsigned Opc = First; Opc <= Last; ++Opc)
      if (Dice.percent(Richness))
        require(NodeType(Opc), VT, SecondVT);
  }
  void addInteger(MVT VT, ArrayRef<MVT> Narrower);
  void addFloat(MVT VT, ArrayRef<MVT> Integers);
  void addVector(MVT VT);
  void addVectors(unsigned Bits, unsigned RegisterBits);

  Random Dice;
  unsigned Richness;
};

void ActionTable::addInteger(MVT VT, ArrayRef<MVT> Narrower) {
  LegalTypes |= bit(VT);
  require({ADD, SUB, MUL, SDIV, UDIV, AND, OR, XOR, SHL, SRL, SRA, SETCC,
           SELECT, LOAD, STORE, FREEZE, AssertZext, AssertSext},
          VT);
  allow(MULHU, SRA_PARTS, VT);
  for (MVT From : Narrower) {
    if (LegalTypes & bit(From)) {
      require({ZERO_EXTEND, SIGN_EXTEND, ANY_EXTEND}, VT, From);
      require(TRUNCATE, From, VT);
    }
    if (From == MVT::i1)
      continue;
    require({EXTLOAD, ZEXTLOAD, TRUNCSTORE}, VT, From);
    allow(SEXTLOAD, SEXTLOAD, VT, From);
    allow(SIGN_EXTEND_INREG, SIGN_EXTEND_INREG, VT, From);
    allow(INDEXED_LOAD, INDEXED_STORE, VT, From);
  }
  allow(INDEXED_LOAD, INDEXED_STORE, VT, VT);
}

void ActionTable::addFloat(MVT VT, ArrayRef<MVT> Integers) {
  LegalTypes |= bit(VT);
  // What would otherwise be a library call is legal too.
  require({FADD, FSUB, FMUL, FDIV, FREM, FMA, FSQRT, FFLOOR, FCEIL, FTRUNC,
           FRINT, FNEARBYINT, FROUND, FROUNDEVEN, SETCC, SELECT, LOAD, STORE,
           FREEZE},
          VT);
  allow(FNEG, FMAXIMUM, VT);
  for (MVT Other : Integers) {
    if (Other.getSizeInBits() < 32)
      continue;
    require(SINT_TO_FP, VT, Other);
    require(FP_TO_SINT, Other, VT);
    allow(UINT_TO_FP, UINT_TO_FP, VT, Other);
    allow(FP_TO_UINT, FP_TO_UINT_SAT, Other, VT);
    if (Other == VT.changeTypeToInteger()) {
      require(BITCAST, VT, Other);
      require(BITCAST, Other, VT);
    }
  }
}

void ActionTable::addVector(MVT VT) {
  LegalTypes |= bit(VT);
  require({LOAD, STORE, FREEZE, SELECT, BUILD_VECTOR, SCALAR_TO_VECTOR,
           EXTRACT_VECTOR_ELT, INSERT_VECTOR_ELT, VECTOR_SHUFFLE, SETCC},
          VT);
  allow(VSELECT, VSELECT, VT);
  if (VT.isFloatingPoint())
    return allow(FADD, FROUNDEVEN, VT);
  require({ADD, SUB, AND, OR, XOR}, VT);
  allow(MUL, BITREVERSE, VT);
}

void ActionTable::addVectors(unsigned Bits, unsigned RegisterBits) {
  std::array Lanes{MVT::i8, MVT::i16, MVT::i32, MVT::i64, MVT::f32, MVT::f64};
  auto Fill = [](MVT Lane, unsigned Size) {
    unsigned Count = Size / Lane.getSizeInBits();
    return Count == 1 ? Lane : MVT::getVector(Lane, Count);
  };
  for (MVT Lane : Lanes) {
    MVT VT = Fill(Lane, Bits), Register = Fill(Lane, RegisterBits);
    for (MVT Other : Lanes)
      require(BITCAST, VT, Fill(Other, Bits));
    if (!VT.isVector())
      continue;
    addVector(VT);
    if (VT != Register) {
      require(INSERT_SUBVECTOR, Register);
      require(EXTRACT_SUBVECTOR, VT);
    }
  }
}

ActionTable::ActionTable(uint64_t Seed)
    : Dice(~Seed), Richness(Dice.pick({0, 30, 70})) {
  Layout = {Dice.pick({MVT::i32, MVT::i64}), Dice.percent(25)};
  bool HasNarrow = Dice.percent(40);
  require({AND, OR, XOR, SELECT, FREEZE}, MVT::i1);
  require(BR_JT, MVT::Other);
  std::vector<MVT> Narrower{MVT::i1}, Integers;
  for (MVT VT : {MVT::i8, MVT::i16, MVT::i32, MVT::i64}) {
    if (VT == MVT::i32 || VT == Layout.PointerVT ||
        (HasNarrow && VT != MVT::i64)) {
      addInteger(VT, Narrower);
      Integers.push_back(VT);
    }
    Narrower.push_back(VT);
  }
  addFloat(MVT::f32, Integers);
  if (Layout.PointerVT != MVT::i64)
    return;
  addFloat(MVT::f64, Integers);
  require(FP_EXTEND, MVT::f64, MVT::f32);
  require(FP_ROUND, MVT::f32, MVT::f64);
  if (!HasNarrow || Layout.IsBigEndian)
    return;
  unsigned RegisterBits = Dice.pick({128, 256});
  addVectors(RegisterBits, RegisterBits);
  if (Dice.percent(50))
    addVectors(RegisterBits / 2, RegisterBits);
}

/// There are as many registers as a call needs.
class RandomTarget final : ActionTable, public TargetLowering {
public:
  explicit RandomTarget(uint64_t Seed)
      : ActionTable(Seed), TargetLowering({LegalTypes, Rows, {}, {}, {}, {}}, 0,
                                          ActionTable::Layout) {}

  std::optional<ValuePair> lowerOperation(SelectionDAG &,
                                          const NodeDesc &) const override {
    return std::nullopt;
  }
  ArgumentUsage
  layOutArguments(const Signature &Sig,
                  llvm::MutableArrayRef<ArgPart> Parts) const override {
    layOutResults(Sig, Parts);
    return {};
  }
  bool layOutResults(const Signature &,
                     llvm::MutableArrayRef<ArgPart> Parts) const override {
    for (auto [I, Part] : llvm::enumerate(Parts))
      Part.Reg = I + 1;
    return true;
  }
  bool allowsMisalignedAccess(MVT) const override { return Rows.size() % 2; }
  bool isLegalIndexedOffset(IndexedMode, MVT, int64_t) const override {
    return true;
  }
};

} // namespace

std::unique_ptr<TargetLowering> makeRandomTarget(uint64_t Seed) {
  return std::make_unique<RandomTarget>(Seed);
}

} // namespace dagsel::test
