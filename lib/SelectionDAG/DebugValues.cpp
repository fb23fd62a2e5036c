#include "dagsel/SelectionDAG/DebugValues.h"

#include "dagsel/Module/Module.h"

#include "llvm/ADT/APInt.h"

namespace dagsel {

using namespace llvm::dwarf;

debug::Term makeLeaf(const SelectionDAG &DAG, uint16_t Op, uint32_t Id,
                     MVT VT) {
  bool Fits = VT.isScalarInteger() &&
              VT.getSizeInBits() <= DAG.getPointerType().getSizeInBits();
  return {Op, static_cast<uint16_t>(Fits ? VT.getSizeInBits() : 0), Id};
}

bool ValueTranslator::addLeaf(SDValue V, bool MaySplit) {
  const Node &N = DAG[V];
  switch (N.Opc) {
  case ISD::Constant:
  case ISD::ConstantFP: {
    llvm::APInt Bits = DAG.getConstantBits(V);
    Out.addConstant(
        {Bits.getRawData(), Bits.getNumWords()},
        std::min(Bits.getBitWidth(), MaySplit ? UINT_MAX : Out.WordBits));
    return true;
  }
  case ISD::FrameIndex:
    Out.Terms.push_back(
        {debug::Term::Frame, 0, static_cast<uint32_t>(N.Payload)});
    return true;
  case ISD::GlobalAddress:
    // Any other would be one more symbol for the linker to find.
    Out.Terms.push_back(
        {DW_OP_addr, 0, index(N.getSymbol()), N.getSymbolOffset()});
    return DAG.getModule()[N.getSymbol()].IsDefined;
  default:
    return N.Opc == ISD::BUILD_VECTOR && MaySplit && addPieces(V);
  }
}

/// A piece that is not known stays empty.
bool ValueTranslator::addPieces(SDValue V) {
  MVT VT = DAG.getType(V);
  bool IsAnyKnown = false;
  // Pieces are in the order of memory, and may not start with padding.
  llvm::ArrayRef<SDValue> Parts = DAG.operands(V);
  bool Descends = DAG.getDataLayout().IsBigEndian && !VT.isVector();
  for (size_t I = 0; I != Parts.size(); ++I) {
    SDValue Part = Parts[Descends ? Parts.size() - 1 - I : I];
    MVT PartVT = DAG.getType(Part);
    if (Descends && Parts.size() * PartVT.getSizeInBits() != VT.getSizeInBits())
      return false;
    // Legalizing may have widened each lane.
    if (VT.isVector() &&
        PartVT.getScalarSizeInBits() != VT.getScalarSizeInBits())
      return false;
    size_t Before = Out.Terms.size();
    if (add(Part, /*MaySplit=*/true))
      IsAnyKnown = true;
    else
      Out.Terms.resize(Before);
    if (Out.Terms.size() == Before || !Out.Terms.back().isPiece())
      Out.add(DW_OP_piece, PartVT.getSizeInBits());
  }
  return IsAnyKnown;
}

bool ValueTranslator::addBinary(const Node &N, unsigned Op,
                                debug::Widening How) {
  MVT VT = DAG.getType(N.Ops[0]);
  return VT.isScalarInteger() && VT.getSizeInBits() <= Out.WordBits &&
         add(N.Ops[0]) && add(N.Ops[1]) &&
         Out.addBinary(Op, How, VT.getSizeInBits());
}

bool ValueTranslator::addComparison(const Node &N) {
  // By the low bits of a condition: equal, greater and less.
  static constexpr uint8_t Ops[] = {0,        DW_OP_eq, DW_OP_gt, DW_OP_ge,
                                    DW_OP_lt, DW_OP_le, DW_OP_ne, 0};
  ISD::CondCode CC = N.getCondCode();
  return Ops[CC % 8] != 0 &&
         addBinary(N, Ops[CC % 8],
                   ISD::isSignedIntSetCC(CC) ? debug::Widening::Sign
                                             : debug::Widening::Zero);
}

bool ValueTranslator::addOperation(const Node &N) {
  using enum debug::Widening;
  static constexpr std::tuple<ISD::NodeType, uint8_t, debug::Widening>
      Binary[] = {{ISD::ADD, DW_OP_plus, None}, {ISD::SUB, DW_OP_minus, None},
                  {ISD::MUL, DW_OP_mul, None},  {ISD::AND, DW_OP_and, None},
                  {ISD::OR, DW_OP_or, None},    {ISD::XOR, DW_OP_xor, None},
                  {ISD::SHL, DW_OP_shl, None},  {ISD::SRL, DW_OP_shr, Zero},
                  {ISD::SRA, DW_OP_shra, Sign}, {ISD::SDIV, DW_OP_div, Sign},
                  {ISD::UDIV, DW_OP_div, Zero}, {ISD::SREM, DW_OP_mod, Sign},
                  {ISD::UREM, DW_OP_mod, Zero}};
  for (auto [Opc, Op, How] : Binary)
    if (N.Opc == Opc)
      return addBinary(N, Op, How);
  if (N.Opc == ISD::SETCC)
    return addComparison(N);
  bool IsInPlace = N.Opc == ISD::SIGN_EXTEND_INREG;
  if ((N.Opc != ISD::ZERO_EXTEND && N.Opc != ISD::SIGN_EXTEND && !IsInPlace) ||
      !add(N.Ops[0]))
    return false;
  Out.extend(
      N.Opc == ISD::ZERO_EXTEND ? Zero : Sign,
      (IsInPlace ? N.getPayloadType() : DAG.getType(N.Ops[0])).getSizeInBits());
  return true;
}

bool ValueTranslator::add(SDValue V, bool MaySplit) {
  const Node &N = DAG[V];
  if (Budget == 0)
    return false;
  --Budget;
  if (N.Block == BlockId::None)
    return addLeaf(V, MaySplit);
  if (Keep(V))
    return true;

  // These leave the low bits as they are.
  bool IsInteger = N.VT.isScalarInteger();
  switch (N.Opc) {
  case ISD::TRUNCATE:
  case ISD::ANY_EXTEND:
    return IsInteger && add(N.Ops[0], MaySplit);
  case ISD::AssertZext:
  case ISD::AssertSext:
  case ISD::BITCAST:
    return add(N.Ops[0], MaySplit);
  case ISD::LEGAL_PARTS:
  case ISD::BUILD_PAIR:
  case ISD::BUILD_VECTOR:
  case ISD::CONCAT_VECTORS: {
    SDValue First = DAG.getOperand(V, 0);
    MVT PartVT = DAG.getType(First);
    // A float may be kept as a wider one.
    if (!N.VT.isVector() && PartVT.isFloatingPoint())
      return false;
    if (!N.VT.isVector() && DAG.operands(V).size() == 1)
      return add(First, MaySplit);
    return MaySplit ? addPieces(V)
                    : IsInteger && PartVT.getSizeInBits() == Out.WordBits &&
                          add(First);
  }
  default:
    return IsInteger && N.VT.getSizeInBits() <= Out.WordBits && addOperation(N);
  }
}

debug::TermRange ValueTranslator::translate(llvm::ArrayRef<debug::Term> Old,
                                            bool IsAddress) {
  constexpr unsigned MaxNodes = 24;
  Budget = MaxNodes;
  size_t First = Out.Terms.size();
  if (Old.empty())
    return debug::TermRange::since(First, Out.Terms);
  // Most are just one value.
  if (Old.size() == 1 && Old[0].Op == debug::Term::Value) {
    if (!add({Old[0].Id}, /*MaySplit=*/!IsAddress))
      Out.Terms.resize(First);
    return debug::TermRange::since(First, Out.Terms);
  }
  return translatePieces(Old, IsAddress);
}

debug::TermRange
ValueTranslator::translatePieces(llvm::ArrayRef<debug::Term> Old,
                                 bool IsAddress) {
  size_t First = Out.Terms.size();
  bool IsAnyKnown = false;
  debug::forEachPiece(
      Old, [&](llvm::ArrayRef<debug::Term> Part, uint32_t Bits) {
        size_t Start = Out.Terms.size();
        bool MaySplit = Part.size() == 1 && !IsAddress, IsKnown = !Part.empty();
        for (const debug::Term &Each : Part)
          if (Each.Op == debug::Term::Value)
            IsKnown = IsKnown && add({Each.Id}, MaySplit);
          else if (Each.Op == DW_OP_plus_uconst && IsKnown)
            Out.addOffset(Each.Number);
          else
            Out.Terms.push_back(Each);

        // What was one piece must be one again, or else several that fill it.
        uint64_t Filled = 0;
        for (const debug::Term &Each : llvm::drop_begin(Out.Terms, Start))
          Filled += Each.isPiece() ? Each.Number : 0;
        if (!IsKnown || (Bits != 0 && Filled > Bits)) {
          Out.Terms.resize(Start);
          Filled = 0;
        }
        IsAnyKnown |= Out.Terms.size() != Start;
        if (Bits > Filled)
          Out.add(DW_OP_piece, static_cast<int64_t>(Bits - Filled));
      });
  if (!IsAnyKnown)
    Out.Terms.resize(First);
  return debug::TermRange::since(First, Out.Terms);
}

} // namespace dagsel
