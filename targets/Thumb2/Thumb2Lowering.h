// The AAPCS, and the operations that Thumb-2 builds itself.
#pragma once

#include "dagsel/LoadStore/Lowering.h"

namespace dagsel {

class Thumb2Lowering final : public LoadStoreLowering {
public:
  using LoadStoreLowering::LoadStoreLowering;

  // Thumb2Lowering.cpp

  std::optional<ValuePair> lowerOperation(SelectionDAG &DAG,
                                          const NodeDesc &Desc) const override;
  SDValue combineNode(SelectionDAG &DAG, const NodeDesc &Desc) const override;
  std::optional<SDValue>
  buildIntrinsic(SelectionDAG &DAG, llvm::StringRef Name, MVT VT,
                 llvm::ArrayRef<SDValue> Args) const override;
  bool allowsMisalignedAccess(MVT VT) const override {
    return VT.isScalarInteger() && !trapsOnMisalignedAccess();
  }
  bool trapsOnMisalignedAccess() const override;
  bool isLegalIndexedOffset(IndexedMode, MVT, int64_t Offset) const override {
    return Offset >= -255 && Offset <= 255;
  }
  bool comparesQuietly() const override { return true; }
  bool heedsRoundingMode(MVT VT) const override;
  PlatformABI getPlatformABI() const override;
  /// TBH reaches 128 KiB: enough for these entries and a branch for each.
  uint32_t getMaxJumpTableEntries() const override { return 16384; }

  // Thumb2CallingConvention.cpp

  PassingRules getPassingRules() const override;
  std::string findDisagreement(const Signature &Sig,
                               llvm::ArrayRef<ArgPart> Args) const override;
  std::optional<StructPassing> classifyStruct(const StructLayout &Struct,
                                              const Signature &Before,
                                              bool IsResult) const override;
  MVT getPassingType(const ArgInfo &Arg, const Signature &Sig,
                     bool IsResult) const override;
  ArgumentUsage
  layOutArguments(const Signature &Sig,
                  llvm::MutableArrayRef<ArgPart> Parts) const override;
  bool layOutResults(const Signature &Sig,
                     llvm::MutableArrayRef<ArgPart> Parts) const override;

  // Thumb2InlineAsm.cpp

  AsmPlace findAsmPlace(llvm::StringRef Code, const AsmValue &V) const override;
  void carryAsmOperands(AsmStatement &Statement,
                        llvm::ArrayRef<std::string> Clobbers) const override;

private:
  bool usesFloatRegisters(const Signature &Sig) const;
  SDValue lowerThreadLocal(SelectionDAG &DAG, SymbolId Variable) const;
  SDValue getOwnFrameRecord(SelectionDAG &DAG) const override;
};

} // namespace dagsel
