// Lets the early exits of a function return without making its frame.
#pragma once

#include "Machine/FlowGraph.h"
#include "Machine/FrameLowering.h"

namespace dagsel {

/// Keeps its memory from one function to the next.
class ShrinkWrapper {
public:
  /// A block that runs without the frame.
  struct Member {
    /// They differ if a copy of the block serves the early exits.
    uint32_t Original = 0, Id = 0;
    /// How many edges lead here from members that are not copies.
    uint32_t NumEdgesIn = 0;
    float Frequency = 0;
    /// Every path to the prologue passes through it.
    bool IsUnavoidable = false;
    RegUnitMask LiveIn = 0, LiveOut = 0;
  };

  ShrinkWrapper(FlowGraph &Flow, RegisterUsage &Usage)
      : Flow(Flow), Usage(Usage) {}

  /// Takes allocated code whose frame is planned. If it pays, puts the prologue
  /// in a new block, and returns true.
  bool run(MachineFunction &Function, const TargetInstrInfo &Target,
           const FrameLayout &Frame);

  /// Empty unless the last run returned true.
  llvm::ArrayRef<Member> members() const { return Members; }
  bool isFrameless(uint32_t Block) const;
  /// The register that members use in the place of `Reg`.
  PhysReg rename(PhysReg Reg) const;

private:
  enum class Kind : uint8_t { Unknown, NeedsFrame, Plain, OnlyExits };
  /// A callee-saved register that members use, and what they get instead.
  struct StandIn {
    PhysReg Saved = 0, Free = 0;
    /// A register that it is copied from or to.
    PhysReg Hint = 0;
    RegUnitMask Conflicts = 0;
  };

  bool isAllowed() const;
  bool canRename(const MachineInstr &MI) const;
  bool isPlain(const MachineInstr &MI) const;
  bool isPlain(uint32_t Block);
  Kind classify(uint32_t Block, unsigned Depth);
  void reach(const Member &From, uint32_t Edge);
  Member takeFirstOpen();
  bool findTrunk();
  bool findExits();

  RegUnitMask findLiveAtFrame() const;
  void noteOperands(const MachineInstr &MI);
  void noteConflicts(const MachineInstr &MI, RegUnitMask Writes,
                     RegUnitMask Live);
  bool findConflicts();
  bool chooseStandIns();
  bool pays(const FrameLayout &Frame) const;
  RegUnitMask renameUnits(RegUnitMask Units) const;

  bool addPrologue(FrameLayout Frame);
  void describeMove(MachineInstr &Move, PhysReg Saved);
  void renameIn(MachineInstr &MI);
  void rewriteMembers();

  FlowGraph &Flow;
  RegisterUsage &Usage;
  MachineFunction *MF = nullptr;
  const TargetInstrInfo *TII = nullptr;

  /// By block.
  std::vector<Kind> Kinds;
  /// The trunk and then the exits, each in reverse postorder.
  std::vector<Member> Members;
  /// The blocks that members lead to, and that are not yet members.
  std::vector<Member> Open;
  std::vector<StandIn> StandIns;
  uint32_t NumInTrunk = 0, NumCopiedInstrs = 0;
  /// The block that the prologue is to come before.
  uint32_t FirstFramed = 0;
  /// How many more instructions may be looked at.
  uint32_t Budget = 0;
  /// Of all calls of the function.
  float EarlyShare = 0;
  RegUnitMask LiveAtFrame = 0;
  /// The registers that can have or be a stand-in, and those that members must
  /// leave as the caller had them.
  RegUnitMask GeneralUnits = 0, FrameUnits = 0;
};

} // namespace dagsel
