// The AAPCS, and the operations that Thumb-2 builds itself.
#pragma once

#include "dagsel/SelectionDAG/TargetLowering.h"

namespace dagsel {

class Thumb2Lowering final : public TargetLowering {
public:
  /// `IsHardFloat` asks for the variant of the AAPCS that uses VFP registers.
  Thumb2Lowering(FeatureMask Features, bool IsHardFloat, bool IsPIC);

  // Thumb2Lowering.cpp

  std::optional<ValuePair> lowerOperation(SelectionDAG &DAG,
                                          const NodeDesc &Desc) const override;
  SDValue combineNode(SelectionDAG &DAG, const NodeDesc &Desc) const override;
  bool allowsMisalignedAccess(MVT VT) const override {
    return VT.isScalarInteger();
  }
  bool isLegalIndexedOffset(IndexedMode, MVT, int64_t Offset) const override {
    return Offset >= -255 && Offset <= 255;
  }
  /// TBH reaches 128 KiB: enough for these entries and a branch for each.
  PlatformABI getPlatformABI() const override {
    return {.Name = "aapcs", .TracksCleanups = true};
  }
  uint32_t getMaxJumpTableEntries() const override { return 16384; }

  // Thumb2CallingConvention.cpp

  PassingRules getPassingRules() const override;
  std::string findDisagreement(const Signature &Sig,
                               llvm::ArrayRef<ArgPart> Args) const override;
  MVT getPassingType(const ArgInfo &Arg, const Signature &Sig,
                     bool IsResult) const override;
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

private:
  bool usesFloatRegisters(const Signature &Sig) const;
  SDValue lowerThreadLocal(SelectionDAG &DAG, SymbolId Variable) const;
  static SDValue lowerVAArg(SelectionDAG &DAG, SDValue List, MVT VT);

  bool IsHardFloat, IsPIC;
};

} // namespace dagsel
