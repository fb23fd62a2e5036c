// LLVM's expressions compute in the widths of their operands, and DWARF's in
// that of an address. So each entry of the stack has a width here, above which
// its bits are unknown.

#include "LLVMImport/Debug/RecordReader.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace dagsel {

using namespace llvm::dwarf;
using debug::Term;
using debug::Widening;
using Operation = llvm::DIExpression::ExprOperand;

class RecordReader::Evaluator {
public:
  Evaluator(RecordReader &Reader, const Record &Next, bool OfAddress)
      : Reader(Reader), Next(Next),
        UsesAddress(OfAddress && Next.isDbgAssign()),
        Out{Reader.Notes->Terms, Reader.DAG->getPointerType().getSizeInBits(),
            Reader.DAG->getDataLayout().IsBigEndian} {}

  /// `Wanted` is the number of bits that the binding is for, or zero.
  bool run(debug::Binding &Into, unsigned Wanted) {
    const llvm::DIExpression &Whole =
        *(UsesAddress ? Next.getAddressExpression() : Next.getExpression());
    llvm::SmallVector<Operation, 16> Steps;
    for (Operation Each : Whole.expr_ops())
      if (Each.getOp() != DW_OP_LLVM_fragment &&
          Each.getOp() != DW_OP_LLVM_tag_offset)
        Steps.push_back(Each);
    auto TakeLast = [&](uint64_t Op) {
      return !Steps.empty() && Steps.back().getOp() == Op &&
             (Steps.pop_back(), true);
    };
    bool IsComputed = TakeLast(DW_OP_stack_value);
    if (Into.IsAddress && IsComputed)
      return false;
    if (!Into.IsAddress && !IsComputed)
      Into.IsAddress = TakeLast(DW_OP_deref);
    if ((UsesAddress || !Next.hasArgList()) && !push(0))
      return false;
    if (!llvm::all_of(Steps, [&](Operation Each) { return apply(Each); }) ||
        Stack.size() != 1)
      return false;

    unsigned Bits = Stack.back().Bits;
    if (Into.IsAddress && (Bits != Out.WordBits || Into.FirstBit % 8 != 0))
      return false;
    if (Into.IsAddress)
      Out.addOffset(-int64_t{Into.FirstBit / 8});
    else if (Bits != 0 && Bits < Wanted)
      Out.extend(Widening::Zero, Bits);
    return true;
  }

private:
  struct Entry {
    /// Zero unless it is an integer that fits in a word.
    unsigned Bits = 0;
    /// It takes the width of what it is combined with.
    bool IsLiteral = false;
    bool IsSigned = false;
  };

  bool pushConstant(const llvm::Constant &C) {
    auto Add = [&](const llvm::APInt &Bits) {
      Out.addConstant({Bits.getRawData(), Bits.getNumWords()},
                      Bits.getBitWidth());
      return !C.getType()->isVectorTy();
    };
    if (const auto *Int = llvm::dyn_cast<llvm::ConstantInt>(&C))
      return Add(Int->getValue());
    if (const auto *Float = llvm::dyn_cast<llvm::ConstantFP>(&C))
      return Add(Float->getValueAPF().bitcastToAPInt());
    if (llvm::isa<llvm::ConstantPointerNull>(C))
      return Add(llvm::APInt(Out.WordBits, 0));
    auto Address = C.getType()->isPointerTy() &&
                           !llvm::isa<llvm::UndefValue, llvm::BlockAddress>(C)
                       ? Reader.Symbols.findAddress(C)
                       : std::nullopt;
    if (!Address)
      return false;
    // Any other would be one more symbol for the linker to find.
    const Symbol &Named = Reader.DAG->getModule()[Address->first];
    Out.Terms.push_back(
        {DW_OP_addr, 0, index(Address->first), Address->second});
    return Named.IsDefined && Named.ThreadLocal == TLSModel::None;
  }

  bool push(uint64_t No) {
    const llvm::Value *V = UsesAddress ? Next.getAddress()
                           : No < Next.getNumVariableLocationOps()
                               ? Next.getVariableLocationOp(No)
                               : nullptr;
    if (!V || V->getType()->isAggregateType())
      return false;
    const llvm::Type *Ty = V->getType();
    unsigned Bits = Ty->isPointerTy()   ? Out.WordBits
                    : Ty->isIntegerTy() ? Ty->getIntegerBitWidth()
                                        : 0;
    Stack.push_back({Bits <= Out.WordBits ? Bits : 0});
    if (const auto *C = llvm::dyn_cast<llvm::Constant>(V))
      return pushConstant(*C);
    if (SDValue Slot =
            Next.isDbgDeclare() ? Reader.Homes.lookup(V) : SDValue()) {
      Out.Terms.push_back({Term::Value, 0, Slot.Id});
      Out.add(DW_OP_deref);
      return true;
    }
    SDValue Built = Reader.Mapped.lookUp(V);
    Out.Terms.push_back({Term::Value, 0, Built.Id});
    return bool(Built);
  }

  bool applyUnary(Operation Step, Entry &Top) {
    uint64_t Op = Step.getOp();
    if (Op == DW_OP_LLVM_convert) {
      if (Step.getArg(0) > Top.Bits)
        Out.extend(Top.IsSigned ? Widening::Sign : Widening::Zero, Top.Bits);
      Top = {static_cast<unsigned>(Step.getArg(0)), false,
             Step.getArg(1) == DW_ATE_signed};
      return Step.getArg(0) - 1 < Out.WordBits;
    }
    if (Op == DW_OP_plus_uconst) {
      Out.addOffset(static_cast<int64_t>(Step.getArg(0)));
      return true;
    }
    if (Op == DW_OP_not || Op == DW_OP_neg) {
      Out.add(Op);
      return true;
    }
    uint64_t Size = Op == DW_OP_deref ? Out.WordBits / 8 : Step.getArg(0);
    Out.add(Op, Op == DW_OP_deref ? 0 : static_cast<int64_t>(Size));
    return std::exchange(Top, {Out.WordBits}).Bits == Out.WordBits &&
           Size - 1 < Out.WordBits / 8;
  }

  bool applyBinary(unsigned Op) {
    Entry Right = Stack.pop_back_val(), &Left = Stack.back();
    bool IsOrder =
        Op == DW_OP_lt || Op == DW_OP_le || Op == DW_OP_gt || Op == DW_OP_ge;
    bool IsEquality = Op == DW_OP_eq || Op == DW_OP_ne;
    unsigned Bits = Left.IsLiteral ? Right.Bits : Left.Bits;
    // Only a literal tells whether a comparison is signed.
    if (Bits == 0 || (!Right.IsLiteral && (Right.Bits != Bits || IsOrder)))
      return false;
    Widening How = Widening::None;
    if (Op == DW_OP_div || Op == DW_OP_mod || Op == DW_OP_shra ||
        (IsOrder && Right.IsSigned))
      How = Widening::Sign;
    else if (Op == DW_OP_shr || IsOrder || IsEquality)
      How = Widening::Zero;
    Left = {IsOrder || IsEquality ? Out.WordBits : Bits};
    return Out.addBinary(Op, How, Bits);
  }

  bool apply(Operation Step) {
    switch (uint64_t Op = Step.getOp()) {
    case DW_OP_LLVM_arg:
      return push(Step.getArg(0));
    case DW_OP_lit0:
    case DW_OP_constu:
    case DW_OP_consts:
      Stack.push_back({Out.WordBits, true, Op == DW_OP_consts});
      Out.add(Op == DW_OP_consts ? DW_OP_consts : DW_OP_constu,
              Op == DW_OP_lit0 ? 0 : static_cast<int64_t>(Step.getArg(0)));
      return true;
    case DW_OP_LLVM_convert:
    case DW_OP_plus_uconst:
    case DW_OP_not:
    case DW_OP_neg:
    case DW_OP_deref:
    case DW_OP_deref_size:
      return !Stack.empty() && Stack.back().Bits != 0 &&
             applyUnary(Step, Stack.back());
    default:
      return Stack.size() > 1 &&
             llvm::is_contained({DW_OP_plus, DW_OP_minus, DW_OP_mul, DW_OP_div,
                                 DW_OP_mod, DW_OP_and, DW_OP_or, DW_OP_xor,
                                 DW_OP_shl, DW_OP_shr, DW_OP_shra, DW_OP_eq,
                                 DW_OP_ne, DW_OP_lt, DW_OP_le, DW_OP_gt,
                                 DW_OP_ge},
                                Op) &&
             applyBinary(Op);
    }
  }

  RecordReader &Reader;
  const Record &Next;
  /// An assignment has an address beside its value.
  bool UsesAddress;
  debug::TermBuilder Out;
  llvm::SmallVector<Entry, 4> Stack;
};

void RecordReader::translate(const Record &Next, bool OfAddress,
                             debug::Binding &Into) {
  // DWARF 4 counts the bytes of an expression in 16 bits.
  constexpr size_t MaxTerms = 128;
  size_t First = Notes->Terms.size();
  Into.IsAddress = OfAddress;
  unsigned Wanted =
      Into.NumBits != 0 ? Into.NumBits : Source->Variables[Into.Variable].Bits;
  if (!Evaluator(*this, Next, OfAddress).run(Into, Wanted) ||
      Notes->Terms.size() - First > MaxTerms)
    Notes->Terms.resize(First);
  Into.Value = debug::TermRange::since(First, Notes->Terms);
}

} // namespace dagsel
