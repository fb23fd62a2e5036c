// Watches one function after another, and makes the view of each stage.
#pragma once

#include "dagsel/View/Recorder.h"

namespace dagsel::view {

class FunctionRecorder final : public StageObserver {
public:
  explicit FunctionRecorder(Recorder &Owner);
  ~FunctionRecorder() override;

  /// Forgets the last function, or the last attempt at this one.
  llvm::Error build(SymbolId Id, SelectionDAG &DAG, llvm::ArrayRef<Kind> Stages,
                    bool WithPatterns);
  Function finish();

private:
  struct Progress;

  bool wantsStage(Stage S) const override;
  void observeSweep(Stage S, const Rewriter &Sweep,
                    const SelectionDAG &DAG) override;
  void observe(Stage S, const SelectionDAG &DAG, const Subtarget &) override;
  SelectionTrace *getSelectionTrace() override;
  MachineTrace *getMachineTrace() override;
  llvm::raw_ostream *getNarrowingLog() override;
  void observe(Stage S, const MachineFunction &MF,
               const Subtarget &Target) override;

  void nameBlocks(Kind K, const SelectionDAG &DAG);
  TextOptions chooseText(Kind K, const SelectionDAG &DAG) const;

  Recorder &Owner;
  std::unique_ptr<Progress> Now;
};

} // namespace dagsel::view
