#include "Evaluate/Accesses.h"

namespace dagsel::eval {

using llvm::ArrayRef;
using namespace ISD;

uint64_t requireDefined(const Lane &Value, Halt &Stop) {
  if (!Value.isDefined())
    Stop.undefined("depends on an undefined value");
  return Value.Bits.getLimitedValue();
}

namespace {

class Access {
public:
  Access(const NodeDesc &Desc, ArrayRef<RuntimeValue> Operands, Memory &Heap,
         Halt &Stop)
      : Desc(Desc), Mem(MemOperand::unpack(Desc.Payload)), Operands(Operands),
        Heap(Heap), Stop(Stop) {}

  Outcome run();

private:
  uint64_t getNumber(unsigned Operand, unsigned Lane = 0) {
    return requireDefined(Operands[Operand].Lanes[Lane], Stop);
  }
  static Lane apply(NodeType Opc, MVT VT, const Lane &A, const Lane &B) {
    return evaluateLane({Opc, VT, VT}, {A, B}).First;
  }
  static RuntimeValue convert(NodeType IfInteger, RuntimeValue Value, MVT VT);
  RuntimeValue load(uint64_t Address, Extension How);
  void store(uint64_t Address);
  Outcome accessIndexed();
  RuntimeValue accessMasked();
  void fillOrCopy();
  Lane update(const Lane &Old, const Lane &Operand) const;
  RuntimeValue modify();
  Outcome compareAndSwap();

  const NodeDesc &Desc;
  MemOperand Mem;
  ArrayRef<RuntimeValue> Operands;
  Memory &Heap;
  Halt &Stop;
};

RuntimeValue Access::convert(NodeType IfInteger, RuntimeValue Value, MVT VT) {
  if (!VT || VT == Value.VT)
    return Value;
  LaneOperation Op{VT.isInteger() ? IfInteger : FP_ROUND, VT.getScalarType(),
                   Value.VT.getScalarType()};
  for (Lane &Each : Value.Lanes)
    Each = evaluateLane(Op, Each).First;
  return {VT, std::move(Value.Lanes)};
}

RuntimeValue Access::load(uint64_t Address, Extension How) {
  return convert(
      How == Extension::Sign   ? SIGN_EXTEND
      : How == Extension::Zero ? ZERO_EXTEND
                               : ANY_EXTEND,
      Heap.load(Address, Mem.MemVT ? Mem.MemVT : Desc.VT, Mem.getAlign()),
      Desc.VT);
}

void Access::store(uint64_t Address) {
  Heap.store(Address, convert(TRUNCATE, Operands[0], Mem.MemVT),
             Mem.getAlign());
}

Outcome Access::accessIndexed() {
  const RuntimeValue &Base = Operands[Operands.size() - 2];
  RuntimeValue Moved{
      Base.VT, {apply(ADD, Base.VT, Base.Lanes[0], Operands.back().Lanes[0])}};
  uint64_t Address = requireDefined(
      (Mem.Indexing == IndexedMode::PostIncrement ? Base : Moved).Lanes[0],
      Stop);
  if (Desc.Opc == INDEXED_LOAD)
    return {load(Address, Mem.IndexedExtension), Moved};
  store(Address);
  return {Moved};
}

RuntimeValue Access::accessMasked() {
  bool Stores = Desc.Opc == MSTORE || Desc.Opc == MSCATTER;
  RuntimeValue Data = Operands[Stores ? 0 : 2];
  MVT Element = Data.VT.getScalarType();
  if (Desc.Opc < MGATHER && Element.getSizeInBits() % 8 != 0)
    Stop.unsupported("has lanes that are not whole bytes");
  for (auto [I, Each] : llvm::enumerate(Data.Lanes)) {
    if (getNumber(Stores + 1, I) == 0)
      continue;
    uint64_t Address = Desc.Opc < MGATHER
                           ? getNumber(Stores) + I * Element.getStoreSize()
                           : getNumber(Stores, I);
    if (Stores)
      Heap.store(Address, {Element, {Each}});
    else
      Each = Heap.load(Address, Element).Lanes[0];
  }
  return Data;
}

void Access::fillOrCopy() {
  uint64_t Size = getNumber(2);
  if (Size == 0)
    return;
  auto To = Heap.access(getNumber(0), Size, true, Mem.getAlign());
  if (Desc.Opc == MEMSET) {
    std::ranges::fill(To, Memory::Byte::from(Operands[1].Lanes[0]));
    return;
  }
  uint64_t Distance =
      std::min(getNumber(0) - getNumber(1), getNumber(1) - getNumber(0));
  if (Desc.Opc == MEMCPY && Distance != 0 && Distance < Size)
    Stop.undefined("copies between ranges that overlap");
  std::vector<Memory::Byte> Copy =
      Heap.access(getNumber(1), Size, false, uint64_t{1} << Mem.Log2SourceAlign)
          .vec();
  if (!Stop)
    std::ranges::copy(Copy, To.begin());
}

Lane Access::update(const Lane &Old, const Lane &Operand) const {
  MVT VT = Desc.VT.getScalarType();
  auto Number = [&](uint64_t Value) {
    return Lane::defined(llvm::APInt(VT.getSizeInBits(), Value));
  };
  auto Choose = [&](bool Holds, const Lane &IfTrue, const Lane &IfFalse) {
    if (Old.isDefined() && Operand.isDefined())
      return Holds ? IfTrue : IfFalse;
    return apply(ADD, VT, Old, Operand);
  };
  switch (Mem.Operation) {
  case AtomicOperation::Swap:
    return Operand;
  case AtomicOperation::Nand:
    return apply(XOR, VT, apply(AND, VT, Old, Operand), makeBoolean(true, VT));
  case AtomicOperation::UIncWrap:
    return Choose(Old.Bits.uge(Operand.Bits), Number(0),
                  apply(ADD, VT, Old, Number(1)));
  case AtomicOperation::UDecWrap:
    return Choose(Old.Bits.isZero() || Old.Bits.ugt(Operand.Bits), Operand,
                  apply(SUB, VT, Old, Number(1)));
  case AtomicOperation::USubCond:
    return Choose(Old.Bits.uge(Operand.Bits), apply(SUB, VT, Old, Operand),
                  Old);
  default:
    return apply(getStepOpcode(Mem.Operation), VT, Old, Operand);
  }
}

RuntimeValue Access::modify() {
  RuntimeValue Old = load(getNumber(1), Extension::None), New = Operands[0];
  for (auto [Before, After] : llvm::zip(Old.Lanes, New.Lanes))
    After = update(Before, After);
  Heap.store(getNumber(1), New);
  return Old;
}

Outcome Access::compareAndSwap() {
  RuntimeValue Old = load(getNumber(0), Extension::None);
  bool IsEqual = true;
  for (auto [Found, Expected] : llvm::zip(Old.Lanes, Operands[1].Lanes)) {
    requireDefined(Found, Stop);
    requireDefined(Expected, Stop);
    IsEqual &= Found.Bits == Expected.Bits;
  }
  if (IsEqual)
    Heap.store(getNumber(0), Operands[2]);
  return {Old, {MVT::i1, {makeBoolean(IsEqual, MVT::i1)}}};
}

Outcome Access::run() {
  switch (Desc.Opc) {
  case LOAD:
  case EXTLOAD:
  case ATOMIC_LOAD:
    return {load(getNumber(0), Extension::Any)};
  case SEXTLOAD:
    return {load(getNumber(0), Extension::Sign)};
  case ZEXTLOAD:
    return {load(getNumber(0), Extension::Zero)};
  case STORE:
  case TRUNCSTORE:
  case ATOMIC_STORE:
    store(getNumber(1));
    return {};
  case INDEXED_LOAD:
  case INDEXED_STORE:
    return accessIndexed();
  case MLOAD ... MSCATTER:
    return {accessMasked()};
  case MEMCPY ... MEMSET:
    fillOrCopy();
    return {};
  case ATOMIC_RMW:
    return {modify()};
  case ATOMIC_CMP_SWAP:
    return compareAndSwap();
  default:
    return {};
  }
}

} // namespace

Outcome evaluateAccess(const NodeDesc &Desc, ArrayRef<RuntimeValue> Operands,
                       Memory &Heap, Halt &Stop) {
  return Access(Desc, Operands, Heap, Stop).run();
}

} // namespace dagsel::eval
