// What AArch64 lowers itself, and its calling convention.
#pragma once

#include "dagsel/LoadStore/Lowering.h"

namespace dagsel {

class AArch64Lowering final : public LoadStoreLowering {
public:
  using LoadStoreLowering::LoadStoreLowering;

  // AArch64Lowering.cpp

  std::optional<ValuePair> lowerOperation(SelectionDAG &DAG,
                                          const NodeDesc &Desc) const override;
  SDValue combineNode(SelectionDAG &DAG, const NodeDesc &Desc) const override;
  SDValue extendLanes(SelectionDAG &DAG, SDValue V, unsigned First, MVT VT,
                      bool IsSigned) const override;
  unsigned getCostOfAnyShuffle(MVT) const override { return 3; }
  void computeKnownBitsForTargetNode(const SelectionDAG &DAG, SDValue V,
                                     llvm::KnownBits &Known,
                                     unsigned Depth) const override;
  unsigned computeNumSignBitsForTargetNode(const SelectionDAG &DAG, SDValue V,
                                           unsigned Depth) const override;
  PlatformABI getPlatformABI() const override;
  bool allowsMisalignedAccess(MVT) const override { return true; }
  bool comparesQuietly() const override { return true; }
  bool isLegalIndexedOffset(IndexedMode, MVT, int64_t Offset) const override {
    return Offset >= -256 && Offset <= 255;
  }

  // AArch64CallingConvention.cpp

  PassingRules getPassingRules() const override;
  std::optional<StructPassing> classifyStruct(const StructLayout &Struct,
                                              const Signature &Before,
                                              bool IsResult) const override;
  MVT getPassingType(const ArgInfo &Arg, const Signature &Sig,
                     bool IsResult) const override;
  std::string findDisagreement(const Signature &Sig,
                               llvm::ArrayRef<ArgPart> Args) const override;
  ArgumentUsage
  layOutArguments(const Signature &Sig,
                  llvm::MutableArrayRef<ArgPart> Parts) const override;
  void getVariadicRegisters(ArgumentUsage Fixed,
                            std::vector<ExtraRegister> &Regs) const override;
  SDValue
  saveVariadicRegisters(SelectionDAG &DAG, ArgumentUsage Fixed,
                        llvm::ArrayRef<ExtraRegister> Regs) const override;
  void lowerVAStart(SelectionDAG &DAG, SDValue List, ArgumentUsage Fixed,
                    SDValue SaveArea) const override;

  // AArch64InlineAsm.cpp

  AsmPlace findAsmPlace(llvm::StringRef Code, const AsmValue &V) const override;
  void carryAsmOperands(AsmStatement &Statement,
                        llvm::ArrayRef<std::string> Clobbers) const override;

private:
  // AArch64Atomics.cpp

  static ValuePair lowerAtomicAccess(SelectionDAG &DAG, const NodeDesc &Desc);
  /// Nothing for one that takes a loop around a compare-and-swap.
  std::optional<ValuePair> lowerAtomicUpdate(SelectionDAG &DAG,
                                             const NodeDesc &Desc) const;
  ValuePair lowerCompareAndSwap(SelectionDAG &DAG, const NodeDesc &Desc) const;

  bool hasVectors() const { return isTypeLegal(MVT::v16i8); }
  SDValue lowerVAArg(SelectionDAG &DAG, SDValue List, MVT VT) const;
  static void lowerVACopy(SelectionDAG &DAG, SDValue To, SDValue From);
};

} // namespace dagsel
