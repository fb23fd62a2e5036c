// The Builder's accesses to memory.

#include "Embed/BuilderImpl.h"

namespace dagsel::embed {

using llvm::Twine;

static bool isAtomicType(MVT VT) {
  return llvm::is_contained(
      {MVT::i8, MVT::i16, MVT::i32, MVT::i64, MVT::i128, MVT::f32, MVT::f64},
      VT);
}

static bool suits(Ordering Order, ISD::NodeType Opc) {
  switch (Order) {
  case Ordering::Relaxed:
    return Opc != ISD::ATOMIC_FENCE;
  case Ordering::Acquire:
    return Opc != ISD::ATOMIC_STORE;
  case Ordering::Release:
    return Opc != ISD::ATOMIC_LOAD;
  case Ordering::AcquireRelease:
    return Opc != ISD::ATOMIC_LOAD && Opc != ISD::ATOMIC_STORE;
  default:
    return Order == Ordering::SequentiallyConsistent;
  }
}

uint64_t Builder::Impl::describeAtomic(ISD::NodeType Opc, MVT VT, Access How,
                                       AtomicOperation Operation) {
  static_assert(index(Ordering::SequentiallyConsistent) ==
                index(AtomicOrdering::SequentiallyConsistent));
  MemOperand Mem;
  if (Opc != ISD::ATOMIC_FENCE &&
      check(isAtomicType(VT),
            "an atomic needs i8, i16, i32, i64, i128, f32 or f64")) {
    Mem = MemOperand::aligned(VT.getStoreSize());
    Mem.MemVT = VT;
  }
  check(Opc != ISD::ATOMIC_CMP_SWAP || VT.isInteger(),
        "atomic_cmp_swap needs integers");
  if (check(suits(How.Order, Opc),
            Twine(ISD::getOpcodeName(Opc)) + " cannot have that ordering"))
    Mem.Ordering = static_cast<AtomicOrdering>(How.Order);
  Mem.IsVolatile = How.IsVolatile;
  Mem.Operation = Operation;
  return Mem.pack();
}

static MemOperand describeAccess(MVT VT, Access How) {
  MemOperand Mem = MemOperand::aligned(How.Align);
  Mem.MemVT = VT;
  Mem.IsVolatile = How.IsVolatile;
  return Mem;
}

/// Without the optimizer, its promises would only keep equal loads apart.
uint64_t Builder::Impl::describePlain(MVT VT, Access How) const {
  MemOperand Mem = describeAccess(VT, How);
  if (RunsOptimizer && How.IsReadOnly)
    Mem.setReadOnly();
  else if (RunsOptimizer)
    Mem.setAliasClass(How.AliasClass);
  return Mem.pack();
}

Value Builder::load(MVT Type, Value Address, Access How) {
  Self->checkType(Type);
  Self->checkAlignment(How.Align);
  if (How.Order != Ordering::NotAtomic)
    return Self->addNode(ISD::ATOMIC_LOAD, Type, std::array{Address},
                         Self->describeAtomic(ISD::ATOMIC_LOAD, Type, How));
  return Self->addNode(ISD::LOAD, Type, std::array{Address},
                       Self->describePlain(Type, How));
}

void Builder::store(Value Stored, Value Address, Access How) {
  MVT Type = getType(Stored);
  Self->check(!How.IsReadOnly, "a store cannot be read-only");
  Self->checkAlignment(How.Align);
  if (How.Order != Ordering::NotAtomic)
    Self->addNode(ISD::ATOMIC_STORE, MVT::Other, std::array{Stored, Address},
                  Self->describeAtomic(ISD::ATOMIC_STORE, Type, How));
  else
    Self->addNode(ISD::STORE, MVT::Other, std::array{Stored, Address},
                  Self->describePlain(Type, How));
}

Value Builder::access(ISD::NodeType Opcode, MVT Type, List<Value> Operands,
                      Access How) {
  using namespace ISD;
  bool IsMasked = Opcode >= MLOAD && Opcode <= MSCATTER;
  if (!Self->check(Opcode >= MLOAD && Opcode <= MEMSET,
                   "that is no masked access, and none to a run of bytes") ||
      !Self->check(How.Order == Ordering::NotAtomic,
                   Twine(getOpcodeName(Opcode)) + " cannot be atomic") ||
      !Self->check(!IsMasked || !How.IsVolatile,
                   "a masked access cannot be volatile") ||
      !Self->checkAlignment(How.Align) ||
      (Type != MVT::Other && !Self->checkType(Type)))
    return {};
  MemOperand Mem = describeAccess({}, How);
  if (IsMasked && Operands.size() == 3) {
    bool Stores = hasTrait(Opcode, KeyedByOperand);
    Mem.MemVT = Stores ? getType(Operands[0]) : Type;
    // Wider lanes would have to be all zeros or all ones.
    Value Mask = Operands[Stores ? 2 : 1];
    Self->checkTypeOf(Mask, getType(Mask).changeElementType(MVT::i1), "a mask");
    Self->check(Mem.MemVT.getScalarSizeInBits() % 8 == 0,
                "a masked access needs lanes of whole bytes");
  }
  if (Opcode == MEMCPY || Opcode == MEMMOVE)
    Mem.Log2SourceAlign = Mem.Log2Align;
  return Self->addNode(Opcode, Type, Operands, Mem.pack());
}

void Builder::prefetch(Value Address, bool IsForWriting, unsigned Locality) {
  constexpr unsigned NumLocalities = 4;
  Self->check(Locality < NumLocalities,
              "a prefetch has a locality from 0 to 3");
  Self->addNode(ISD::PREFETCH, MVT::Other, std::array{Address},
                Locality + (IsForWriting ? NumLocalities : 0));
}

static AtomicOperation findAtomicForm(ISD::NodeType Opcode) {
  if (Opcode == ISD::ATOMIC_STORE)
    return AtomicOperation::Swap;
  for (unsigned I = 0; I <= index(AtomicOperation::USubSat); ++I)
    if (getStepOpcode(static_cast<AtomicOperation>(I)) == Opcode)
      return static_cast<AtomicOperation>(I);
  return AtomicOperation::None;
}

Value Builder::updateAtomically(ISD::NodeType Opcode, Value Address,
                                Value Operand, Ordering Order) {
  MVT Type = getType(Operand);
  AtomicOperation Operation = findAtomicForm(Opcode);
  uint64_t Payload =
      Self->describeAtomic(ISD::ATOMIC_RMW, Type, {.Order = Order}, Operation);
  Self->check(Operation != AtomicOperation::None,
              "that operation has no atomic form");
  return Self->addNode(ISD::ATOMIC_RMW, Type, std::array{Operand, Address},
                       Payload);
}

Value Builder::compareExchange(Value Address, Value Expected, Value New,
                               Ordering Order) {
  MVT Type = getType(Expected);
  Value Old = Self->addNode(
      ISD::ATOMIC_CMP_SWAP, Type, std::array{Address, Expected, New},
      Self->describeAtomic(ISD::ATOMIC_CMP_SWAP, Type, {.Order = Order}));
  if (Old)
    Self->addResult(Old, MVT::i1);
  return Old;
}

void Builder::fence(Ordering Order) {
  Self->addNode(ISD::ATOMIC_FENCE, MVT::Other, {},
                Self->describeAtomic(ISD::ATOMIC_FENCE, {}, {.Order = Order}));
}

} // namespace dagsel::embed
