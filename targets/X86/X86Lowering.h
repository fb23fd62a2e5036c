// The calling conventions, and the operations that x86-64 builds
// itself.
#pragma once

#include "dagsel/SelectionDAG/TargetLowering.h"

namespace dagsel {

class X86Lowering final : public TargetLowering {
public:
  X86Lowering(const LoweringTables &Tables, FeatureMask Features, bool IsPIC,
              bool IsLinux)
      : TargetLowering(Tables, Features, DataLayout()), IsPIC(IsPIC),
        IsLinux(IsLinux) {}

  // X86Lowering.cpp

  std::optional<ValuePair> lowerOperation(SelectionDAG &DAG,
                                          const NodeDesc &Desc) const override;
  SDValue combineNode(SelectionDAG &DAG, const NodeDesc &Desc) const override;
  PlatformABI getPlatformABI() const override;
  SDValue loadStackGuard(SelectionDAG &DAG) const override;
  bool isSegment(unsigned AddressSpace) const override;
  SDValue getSegmentAddress(SelectionDAG &DAG, unsigned AddressSpace,
                            SDValue Offset) const override;
  unsigned findGuardSegment(llvm::StringRef Register,
                            bool IsKernel) const override;
  bool allowsMisalignedAccess(MVT /*VT*/) const override { return true; }
  bool comparesQuietly() const override { return true; }

  // X86VectorLowering.cpp

  SDValue extendLanes(SelectionDAG &DAG, SDValue V, unsigned First, MVT VT,
                      bool IsSigned) const override;
  unsigned getCostOfAnyShuffle(MVT VT) const override;
  void computeKnownBitsForTargetNode(const SelectionDAG &DAG, SDValue V,
                                     llvm::KnownBits &Known,
                                     unsigned Depth) const override;
  unsigned computeNumSignBitsForTargetNode(const SelectionDAG &DAG, SDValue V,
                                           unsigned Depth) const override;

  // X86CallingConvention.cpp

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
  bool layOutResults(const Signature &Sig,
                     llvm::MutableArrayRef<ArgPart> Parts) const override;
  ExtraRegister getVariadicCallRegister(SelectionDAG &DAG,
                                        ArgumentUsage Used) const override;
  void getVariadicRegisters(ArgumentUsage Fixed,
                            std::vector<ExtraRegister> &Regs) const override;
  SDValue
  saveVariadicRegisters(SelectionDAG &DAG, ArgumentUsage Fixed,
                        llvm::ArrayRef<ExtraRegister> Regs) const override;
  void lowerVAStart(SelectionDAG &DAG, SDValue List, ArgumentUsage Fixed,
                    SDValue SaveArea) const override;

  // X86InlineAsm.cpp

  AsmPlace findAsmPlace(llvm::StringRef Code, const AsmValue &V) const override;
  void carryAsmOperands(AsmStatement &Statement,
                        llvm::ArrayRef<std::string> Clobbers) const override;
  llvm::StringRef getAsmJump() const override { return "jmp"; }

  // X86LongDouble.cpp

  void sendSpecialResult(SelectionDAG &DAG, SDValue Value) const override;
  SDValue receiveSpecialResult(SelectionDAG &DAG, MVT VT) const override;

private:
  SDValue lowerThreadLocal(SelectionDAG &DAG, SymbolId Variable) const;
  static SDValue lowerVAArg(SelectionDAG &DAG, SDValue List, MVT VT);
  static void lowerVACopy(SelectionDAG &DAG, SDValue To, SDValue From);
  static SDValue lowerLongDouble(SelectionDAG &DAG, const NodeDesc &Desc);

  bool IsPIC, IsLinux;
};

} // namespace dagsel
