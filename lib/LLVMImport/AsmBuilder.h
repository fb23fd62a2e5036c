// Builds the node of one statement of inline assembly.
#pragma once

#include "LLVMImport/AsmConstraints.h"

namespace dagsel {

class AsmBuilder {
public:
  /// The statement is added to `Known`, which is the graph's list.
  AsmBuilder(SelectionDAG &DAG, std::vector<AsmStatement> &Known)
      : DAG(DAG), Target(*DAG.getTarget()), Known(Known) {}

  /// Returns the outputs that are not stored, unless the graph fails.
  std::vector<SDValue> build();

  /// The caller gives it its text and its flags.
  AsmStatement Statement;
  /// The outputs come first.
  std::vector<AsmRequest> Requests;
  std::vector<std::string> Clobbers;
  unsigned NumLabels = 0;

private:
  /// Where an output will be: among the node's results, or else in memory.
  struct Delivery {
    size_t FirstResult = 0;
    SDValue Address{}, Value{};
  };

  SDValue getInput(const AsmRequest &Request);
  SDValue hide(SDValue V);
  void dropFreeOperands();
  void addOperand(const AsmRequest &Request, size_t No);
  void addParts(const AsmRequest &Request, AsmOperand &Operand, size_t No);
  void addMemory(const AsmRequest &Request, AsmOperand &Operand, size_t No);
  void addCarrier(const AsmRequest &Request, size_t No);
  void carryOnEachEdge();
  SDValue takeOutput(const AsmRequest &Request, const Delivery &From);

  SelectionDAG &DAG;
  const TargetLowering &Target;
  std::vector<AsmStatement> &Known;
  /// By request.
  std::vector<Delivery> Deliveries;

  SDValue Node;
  std::vector<SDValue> Inputs;
  std::vector<MVT> ResultTypes;
  std::vector<PhysReg> Read, Written;
};

bool isStackPointer(const TargetLowering &Target, llvm::StringRef Name);
/// The register that is all that the operand allows, or nothing.
llvm::StringRef getOnlyRegister(const AsmRequest &Request);

} // namespace dagsel
