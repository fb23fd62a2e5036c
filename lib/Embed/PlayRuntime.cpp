// The steps of a tape that only language runtimes have.

#include "Embed/Player.h"
#include "dagsel/Support/ExceptionTable.h"
#include "dagsel/Support/StackMap.h"

namespace dagsel::embed {

void Player::playWatchedStep(StepId Id) {
  SDValue Made{DAG->size()};
  Source->Debug ? playLocatedStep(Id) : playStep(Id);
  if (uint64_t Tag = Source->Runtime.Tags.lookup(Id))
    for (; Made.Id != DAG->size(); ++Made.Id)
      DAG->setTag(Made, Tag);
}

/// Variables that hold one value share a place, and a constant needs none.
SDValue Player::getOnce(ISD::NodeType Opc, SDValue Of) {
  if ((*DAG)[Of].Block == BlockId::None)
    return Of;
  SDValue &Made = (Opc == ISD::KEEP ? Kept : Moved)[Of.Id];
  if (!Made)
    Made = DAG->getNode(Opc, DAG->getType(Of), Of);
  return Made;
}

void Player::playStackMap() {
  SDValue Zero = DAG->getConstant(0, DAG->getPointerType());
  Operands.assign(StackMap::FirstValueOperand, Zero);
  llvm::append_range(Operands, llvm::make_second_range(Kept));
  if (!Kept.empty())
    DAG->getNode(ISD::STACK_MAP, MVT::Other, Operands);
  Kept.clear();
  Moved.clear();
}

void Player::addExceptionTable() {
  auto Table = std::make_shared<ExceptionTable>(*Source->Runtime.Exceptions);
  uint64_t Size = DAG->getPointerType().getStoreSize();
  FrameObject Word{.Size = Size, .Log2Align = uint8_t(std::countr_zero(Size))};
  Table->ExceptionObject = DAG->addFrameObject(Word);
  Table->SelectorObject = DAG->addFrameObject(Word);
  DAG->Info.Exceptions = std::move(Table);
}

void Player::playLanding(StepId Id) {
  const ExceptionTable &Table = *DAG->Info.Exceptions;
  // No node of the graph shows the stores, so the loads are volatile.
  auto Read = [&](uint32_t Object) {
    MVT Pointer = DAG->getPointerType();
    MemOperand Mem = MemOperand::aligned(Pointer.getStoreSize());
    Mem.IsVolatile = true;
    return DAG->getLoad(Pointer, DAG->getFrameIndex(Object), Mem);
  };
  Values[Id] = Read(Table.ExceptionObject);
  uint64_t Action = Source->Steps[Id].Payload;
  Values[Id + 1] =
      Action == 0
          ? DAG->getConstant(0, MVT::i32)
          : DAG->getNodeWithImm(
                ISD::USUBSAT,
                DAG->getZExtOrTrunc(Read(Table.SelectorObject), MVT::i32),
                Table.Actions[Action - 1].front() - 1);
}

void Player::playRuntimeStep(StepId Id) {
  ISD::NodeType Opc = Source->Steps[Id].Opc;
  if (Opc == Step::Landing)
    return playLanding(Id);
  if (Opc == ISD::STACK_MAP)
    return playStackMap();
  Values[Id] = getOnce(Opc, Operands.front());
}

} // namespace dagsel::embed
