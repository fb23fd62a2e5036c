// A value is taken apart into terms, greedily and a few levels deep. All of it
// is arithmetic modulo the width of the value, so no step can overflow.

#include "X86AddressMode.h"

#include "X86.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace dagsel::X86 {
namespace {

constexpr unsigned MaxDepth = 4;

/// An offset from a symbol or a frame object is added to a distance that is not
/// known yet, and the sum must still fit in 32 bits.
bool isNearOffset(int64_t Offset) { return llvm::isInt<25>(Offset); }

struct Terms {
  SDValue Base, Index;
  int32_t Displacement = 0;
  uint8_t Log2Scale = 0, Segment = NoSegment;
};

class AddressMatcher {
public:
  AddressMatcher(const MatchContext &Context, bool IsArithmetic)
      : Context(Context), DAG(Context.DAG), IsArithmetic(IsArithmetic) {}

  /// Returns false, and changes nothing, if there is no room for `V`.
  bool add(SDValue V, unsigned Depth) {
    const Node &N = DAG[V];
    if (N.Opc == ISD::Constant && addDisplacement(N.getSExtValue()))
      return true;
    if (Depth < MaxDepth && takeApart(V, N, Depth))
      return true;
    SDValue &Free = Found.Base ? Found.Index : Found.Base;
    if (Free)
      return false;
    Free = V;
    return true;
  }

  void write(MachineOperand *Out) {
    if (Found.Index && Found.Log2Scale == 0 &&
        DAG.getOpcode(Found.Index) == ISD::FrameIndex)
      std::swap(Found.Base, Found.Index);
    // Without a base the displacement takes four bytes.
    if (!Found.Base && Found.Log2Scale == 1) {
      Found.Base = Found.Index;
      Found.Log2Scale = 0;
    }
    Out[AddrBase] = Found.Base ? getBase() : MachineOperand();
    Out[AddrIndex] =
        Found.Index ? MatchContext::inRegister(Found.Index, Found.Log2Scale)
                    : MachineOperand();
    Out[AddrDisplacement] = MachineOperand::imm(Found.Displacement);
    Out[AddrDisplacement].TargetFlags = Found.Segment;
  }

  Terms Found;

private:
  MachineOperand getBase() {
    const Node &N = DAG[Found.Base];
    if (N.Opc == ISD::FrameIndex && isNearOffset(Found.Displacement))
      return MachineOperand::indexed(MachineOperand::FrameIndex, N.Payload);
    if (N.Opc == ISD::GlobalAddress && !Found.Index &&
        DAG.getModule()[N.getSymbol()].isNearCode()) {
      int64_t Offset = int64_t{Found.Displacement} + N.getSymbolOffset();
      if (isNearOffset(Offset)) {
        Found.Displacement = static_cast<int32_t>(Offset);
        bool IsAbsolute = IsArithmetic && DAG.Info.HasAbsoluteAddresses;
        return MachineOperand::symbol(N.getSymbol(),
                                      IsAbsolute ? MO_ABSOLUTE : MO_NO_FLAG);
      }
    }
    return MatchContext::inRegister(Found.Base);
  }

  bool addDisplacement(int64_t Amount) {
    if (!llvm::isInt<33>(Amount) ||
        !llvm::isInt<32>(Amount + Found.Displacement))
      return false;
    Found.Displacement = static_cast<int32_t>(Amount + Found.Displacement);
    return true;
  }

  /// Whether to look through `X + C` or `X << C`. If only the result is live
  /// here, folding would keep X alive beside it.
  bool isWorthFolding(SDValue V, SDValue X) const {
    return !Context.isInRegister(V) || Context.isInRegister(X) ||
           DAG[X].Block == BlockId::None;
  }

  bool isOffset(SDValue V, const Node &N) const {
    return N.Opc == ISD::ADD
               ? DAG.getOpcode(N.Ops[1]) == ISD::Constant
               : N.Opc == ISD::OR && isBaseWithConstantOffset(DAG, V);
  }

  bool takeApart(SDValue V, const Node &N, unsigned Depth) {
    bool IsRoot = IsArithmetic && Depth == 0;
    if (N.Opc == ISD::SHL || N.Opc == ISD::MUL) {
      const Node &Amount = DAG[N.Ops[1]];
      return Amount.Opc == ISD::Constant && !Found.Index &&
             (IsRoot || isWorthFolding(V, N.Ops[0])) &&
             addScaled(N, Amount.Payload);
    }
    if (N.Opc != ISD::ADD && N.Opc != ISD::OR)
      return N.Opc == X86ISD::IN_SEGMENT && addSegment(N, Depth);
    // Arithmetic that others share is computed in any case.
    if (IsArithmetic && !IsRoot && !Context.hasOneUse(V))
      return false;
    Terms Before = Found;
    if (isOffset(V, N)) {
      if ((IsRoot || isWorthFolding(V, N.Ops[0])) &&
          addDisplacement(DAG[N.Ops[1]].getSExtValue()) &&
          add(N.Ops[0], Depth + 1))
        return true;
      Found = Before;
      return false;
    }
    if (N.Opc == ISD::OR || Found.Base || Found.Index ||
        (!IsRoot && Context.isInRegister(V)))
      return false;
    if (!IsRoot && N.Block != Context.getBlock())
      return !IsArithmetic && addEarlierSum(N);
    for (unsigned First : {0, 1}) {
      if (add(N.Ops[First], Depth + 1) && add(N.Ops[1 - First], Depth + 1))
        return true;
      Found = Before;
    }
    Found.Base = N.Ops[0];
    Found.Index = N.Ops[1];
    return true;
  }

  /// A sum from another block would keep two registers alive in place of one,
  /// unless one of its terms is needed later in any case.
  [[gnu::noinline]] bool addEarlierSum(const Node &N) {
    for (unsigned I : {0, 1}) {
      SDValue Base = N.Ops[I], Index = N.Ops[1 - I];
      const Node &Shift = DAG[Index];
      bool IsLocal = DAG.getOpcode(Base) == ISD::FrameIndex;
      if (DAG.getOpcode(Base) == ISD::SHL || Shift.Block == BlockId::None ||
          (DAG[Base].Block == BlockId::None && !IsLocal))
        continue;
      Terms Before = Found;
      if (Shift.Opc != ISD::SHL || Context.isInRegister(Index) ||
          !addScaled(Shift, DAG.getConstantValue(Shift.Ops[1]).value_or(0)))
        Found.Index = Index;
      Found.Base = Base;
      if (IsLocal || Context.isInRegister(Base) ||
          Context.isInRegister(Found.Index))
        return true;
      Found = Before;
    }
    return false;
  }

  [[gnu::noinline]] bool addSegment(const Node &N, unsigned Depth) {
    if (IsArithmetic || Found.Segment != NoSegment || !add(N.Ops[0], Depth))
      return false;
    Found.Segment = N.Payload;
    return true;
  }

  /// X << 1 to 3 is an index, and X * 3, 5 or 9 is the base as well.
  bool addScaled(const Node &N, uint64_t Amount) {
    bool IsMultiply = N.Opc == ISD::MUL;
    if (IsMultiply ? Found.Base || (Amount != 3 && Amount != 5 && Amount != 9)
                   : Amount < 1 || Amount > 3)
      return false;
    int64_t Factor = IsMultiply ? Amount : 1 << Amount;
    SDValue X = N.Ops[0];
    if (const Node &Inner = DAG[X]; isOffset(X, Inner) &&
                                    isWorthFolding(X, Inner.Ops[0]) &&
                                    (!IsArithmetic || Context.hasOneUse(X))) {
      int64_t Offset = DAG[Inner.Ops[1]].getSExtValue();
      if (llvm::isInt<32>(Offset) && addDisplacement(Offset * Factor))
        X = Inner.Ops[0];
    }
    Found.Index = X;
    Found.Log2Scale = llvm::Log2_64(Factor);
    if (IsMultiply)
      Found.Base = X;
    return true;
  }

  const MatchContext &Context;
  const SelectionDAG &DAG;
  /// The address is for an LEA, not for an access.
  bool IsArithmetic;
};

void writeBaseAlone(MachineOperand Base, MachineOperand *Out) {
  Out[AddrBase] = Base;
  Out[AddrIndex] = {};
  Out[AddrDisplacement] = MachineOperand::imm(0);
}

} // namespace

bool selectAddress(const MatchContext &Context, SDValue V,
                   MachineOperand *Out) {
  AddressMatcher Address(Context, /*IsArithmetic=*/false);
  Address.add(V, 0);
  Address.write(Out);
  return true;
}

bool selectLEA(const MatchContext &Context, SDValue V, MachineOperand *Out) {
  AddressMatcher Address(Context, /*IsArithmetic=*/true);
  Address.add(V, 0);
  Terms Found = Address.Found;
  Address.write(Out);
  if (Found.Base && !Out[AddrBase].isVirtual())
    return true;
  // A lone ADD or shift is shorter, and may still become an LEA to save a copy.
  unsigned NumParts = unsigned{Found.Base.Id != 0} + (Found.Index.Id != 0) +
                      (Found.Displacement != 0) + (Found.Log2Scale != 0);
  return NumParts > 2;
}

bool selectGOTEntry(const MatchContext &Context, SDValue V,
                    MachineOperand *Out) {
  writeBaseAlone(
      MachineOperand::symbol(Context.DAG[V].getSymbol(), MO_GOTPCREL), Out);
  return true;
}

bool selectPooledConstant(const MatchContext &Context, SDValue V,
                          MachineOperand *Out) {
  const Node &N = Context.DAG[V];
  writeBaseAlone(MatchContext::inConstantPool(V), Out);
  return N.isLiteralOrVector() && N.Opc != ISD::UNDEF;
}

bool isInTightLoop(const MatchContext &Context) {
  constexpr size_t MaxNodes = 256;
  BlockId Block = Context.getBlock();
  llvm::ArrayRef<SDValue> Nodes = Context.Order.nodes(Block);
  return !Context.DAG.Info.OptimizeForSize && Nodes.size() <= MaxNodes &&
         llvm::any_of(Context.DAG.edges(Block).take_front(2),
                      [&](const Edge &E) { return E.Target == Block; }) &&
         llvm::none_of(Nodes, [&](SDValue V) {
           return Context.DAG.getOpcode(V) == ISD::LOWERED_CALL;
         });
}

/// A tight loop may be bound by its loads.
bool selectPooledOperand(const MatchContext &Context, SDValue V,
                         MachineOperand *Out) {
  return selectPooledConstant(Context, V, Out) && !isInTightLoop(Context);
}

} // namespace dagsel::X86
