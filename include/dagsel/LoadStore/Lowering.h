// Calls, variadic arguments and the stack, as a CallingConvention has them.
#pragma once

#include "dagsel/LoadStore/Tables.h"
#include "dagsel/Machine/CallConv.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

namespace dagsel {

enum class TLSModel : uint8_t;

/// A va_list is a pointer. A variadic function stores its argument registers
/// just below the arguments on the stack, so that all are one array. That is in
/// its own frame, unless the convention has ReservedArgumentBytes.
class LoadStoreLowering : public TargetLowering {
public:
  LoadStoreLowering(const LoadStoreTables &Tables, FeatureMask Features,
                    bool IsPIC);

  /// Lowers what FrameOperations calls `Custom`.
  std::optional<ValuePair> lowerOperation(SelectionDAG &DAG,
                                          const NodeDesc &Desc) const override;

  ArgumentUsage
  layOutArguments(const Signature &Sig,
                  llvm::MutableArrayRef<ArgPart> Parts) const override;
  bool layOutResults(const Signature &Sig,
                     llvm::MutableArrayRef<ArgPart> Parts) const override;
  void getVariadicRegisters(ArgumentUsage Fixed,
                            std::vector<ExtraRegister> &Regs) const override;
  SDValue
  saveVariadicRegisters(SelectionDAG &DAG, ArgumentUsage Fixed,
                        llvm::ArrayRef<ExtraRegister> Regs) const override;
  void lowerVAStart(SelectionDAG &DAG, SDValue List, ArgumentUsage Fixed,
                    SDValue SaveArea) const override;
  /// A feature named reserve-REGISTER keeps that one.
  RegUnitMask getReservedByUser() const override { return Reserved; }
  bool trapsOnMisalignedAccess() const override { return TrapsOnMisaligned; }

protected:
  /// The cheapest model that is right for the variable.
  TLSModel getTLSModel(const SelectionDAG &DAG, SymbolId Variable) const;
  SDValue getIncomingAddress(SelectionDAG &DAG, int64_t Offset,
                             uint64_t Size) const;
  /// Where the function keeps its caller's frame pointer.
  virtual SDValue getOwnFrameRecord(SelectionDAG &DAG) const;
  /// As it is saved in the frame that many calls up.
  SDValue getReturnAddress(SelectionDAG &DAG, uint64_t Depth) const;

  const FrameConvention &Frames;
  const MVT WordVT;
  const uint32_t WordSize;
  const bool IsPIC;

private:
  RegUnitMask Reserved = 0;
  const bool TrapsOnMisaligned;

  void push(ArgPart &Part, uint32_t Size, uint64_t Align,
            ArgumentUsage &Used) const;
  /// From the start of its slot to a value that may not fill it.
  uint32_t getPaddingBefore(MVT VT) const;
  void layOutByVal(const CallingConvention &Convention, const ArgInfo &Arg,
                   ArgPart &Part, ArgumentUsage &Used) const;
  bool layOutFloatAsWords(const Signature &Sig, ArgPart &Part,
                          ArgumentUsage &Used) const;
  void layOutValue(const Signature &Sig, llvm::MutableArrayRef<ArgPart> Parts,
                   ArgumentUsage &Used) const;
  SDValue getFrameRecord(SelectionDAG &DAG, uint64_t Depth) const;
  SDValue lowerVAArg(SelectionDAG &DAG, SDValue List, MVT VT) const;
};

} // namespace dagsel
