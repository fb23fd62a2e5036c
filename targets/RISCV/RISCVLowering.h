// What RISC-V lowers itself: narrow arguments, thread-locals and atomics.
#pragma once

#include "dagsel/LoadStore/Lowering.h"

namespace dagsel {

class RISCVLowering final : public LoadStoreLowering {
public:
  using LoadStoreLowering::LoadStoreLowering;

  PlatformABI getPlatformABI() const override;

  std::optional<ValuePair> lowerOperation(SelectionDAG &DAG,
                                          const NodeDesc &Desc) const override;
  SDValue combineNode(SelectionDAG &DAG, const NodeDesc &Desc) const override;
  bool allowsMisalignedAccess(MVT) const override {
    return !trapsOnMisalignedAccess();
  }
  bool trapsOnMisalignedAccess() const override;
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

  // RISCVInlineAsm.cpp

  AsmPlace findAsmPlace(llvm::StringRef Code, const AsmValue &V) const override;
  void carryAsmOperands(AsmStatement &Statement,
                        llvm::ArrayRef<std::string> Clobbers) const override;
  llvm::StringRef getAsmJump() const override { return "j"; }

private:
  SDValue lowerThreadLocal(SelectionDAG &DAG, SymbolId Variable) const;
};

} // namespace dagsel
