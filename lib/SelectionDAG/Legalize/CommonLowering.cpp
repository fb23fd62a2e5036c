#include "dagsel/SelectionDAG/CommonLowering.h"

#include "SelectionDAG/Legalize/Term.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/ADT/Twine.h"

using namespace dagsel;

TLSModel dagsel::chooseTLSModel(const SelectionDAG &DAG, SymbolId Variable,
                                bool IsPIC) {
  const Symbol &Info = DAG.getModule()[Variable];
  if (IsPIC)
    return Info.ThreadLocal;
  return std::max(Info.ThreadLocal, Info.IsDSOLocal ? TLSModel::LocalExec
                                                    : TLSModel::InitialExec);
}

SDValue dagsel::followFrameChain(SelectionDAG &DAG, SDValue Record,
                                 uint64_t Depth, int64_t Bias) {
  constexpr uint64_t MaxDepth = 1024;
  MVT VT = DAG.getPointerType();
  if (Depth > MaxDepth)
    return DAG.fail("a frame more than 1024 calls up is asked for", VT);
  for (; Depth != 0; --Depth)
    Record = DAG.getMemBasePlusOffset(
        DAG.getLoad(VT, Record, MemOperand::aligned(VT.getStoreSize())), -Bias);
  return Record;
}

ValuePair dagsel::swapPairIfEqual(SelectionDAG &DAG, const NodeDesc &Desc,
                                  ISD::NodeType Swap, ISD::NodeType Pair) {
  MVT Word = DAG.getPointerType();
  auto Half = [&](unsigned Operand, uint64_t Which) {
    return DAG.getNode(ISD::EXTRACT_ELEMENT, Word,
                       llvm::ArrayRef(Desc.Ops[Operand]), Which);
  };
  std::array Ops{Desc.Ops[0], Half(1, 0), Half(1, 1),
                 DAG.getNode(Pair, Word, std::array{Half(2, 0), Half(2, 1)})};
  auto [Low, High] = DAG.getNode({Swap, Word, Ops, Desc.Payload, Word});
  SDValue Old = DAG.getNode(ISD::BUILD_PAIR, Desc.VT, Low, High);
  return {Old, DAG.getSetCC(Old, Desc.Ops[1], ISD::SETEQ)};
}

std::optional<SDValue> dagsel::buildOptionIntrinsic(
    SelectionDAG &DAG, llvm::ArrayRef<OptionIntrinsic> Known,
    llvm::StringRef Name, llvm::ArrayRef<SDValue> Args) {
  const auto *Found = std::ranges::find(Known, Name, &OptionIntrinsic::Name);
  if (Found == Known.end())
    return std::nullopt;
  std::optional<uint64_t> Option = DAG.getConstantValue(Args[0]);
  if (!Option || *Option > Found->LastOption)
    return std::nullopt;
  return DAG.getNode(Found->Opc, MVT::Other, llvm::ArrayRef<SDValue>(),
                     *Option);
}

/// The table has four bits for each index up to seven.
static Term lookUpNibble(uint32_t Table, Term Index) {
  return (Index.constant(Table) >> ((Index & 7) << 2)) & 15;
}

SDValue RoundingField::extract(SelectionDAG &DAG, SDValue Register) const {
  uint32_t Modes = 0;
  for (uint32_t Mode = 0; Mode != Codes.size(); ++Mode)
    Modes |= Mode << 4 * Codes[Mode];
  Term Bits = Term(DAG, Register).zext(MVT::i32) >> Position;
  return lookUpNibble(Modes, Bits & lowBits(Width));
}

SDValue RoundingField::insert(SelectionDAG &DAG, SDValue Register,
                              SDValue Mode) const {
  uint32_t Table = 0;
  for (uint32_t I = 0; I != Codes.size(); ++I)
    Table |= uint32_t{Codes[I]} << 4 * I;
  Term Rest = Term(DAG, Register) & ~(lowBits(Width) << Position);
  return Rest |
         (lookUpNibble(Table, {DAG, Mode}).zext(Rest.type()) << Position);
}

SDValue RoundingField::lower(SelectionDAG &DAG, const NodeDesc &Desc,
                             ISD::NodeType Read, ISD::NodeType Write) const {
  SDValue Register = DAG.getNode(Read, DAG.getPointerType());
  if (Desc.Opc == ISD::GET_ROUNDING)
    return extract(DAG, Register);
  return DAG.getNode(Write, MVT::Other, insert(DAG, Register, Desc.Ops[0]));
}
