// Selects single nodes: matches each, and emits its pattern's instructions.
#pragma once

#include "ISel/ConstantPool.h"
#include "ISel/Matcher.h"

namespace dagsel {

struct SelectionTrace;

/// What selection keeps from one function to the next.
struct SelectionStorage {
  std::vector<VirtReg> RegisterOf;
  /// Registers that turned out to be another, each before the one that it is.
  std::vector<std::pair<VirtReg, VirtReg>> Aliases;
  ConstantPool Pool;
  bool IsFastTier = false;
};

/// Appends to `MF.Instrs`. A value has a register once something asks for it,
/// and only then is its node selected.
class PatternEmitter : public Matcher {
public:
  PatternEmitter(const SelectionDAG &DAG, const TargetSelector &Target,
                 const Schedule &Order, MachineFunction &MF,
                 SelectionStorage &Storage, SelectionTrace *Trace);

  /// Why the first node that no pattern matched failed, and that node.
  std::string Failure;
  SDValue Unmatched;

protected:
  void selectNode(SDValue Root) { select(Root, false, NoRegister); }

  /// The register that holds `V`. For a leaf, emits the code that fills it.
  [[gnu::always_inline]] VirtReg getRegister(SDValue V) {
    if (DAG[V].Block == BlockId::None)
      return materialize(V);
    if (Trace) [[unlikely]]
      noteInput(V);
    return getHomeRegister(V);
  }
  /// For a value that belongs to a block. Whether it has a register yet is hard
  /// to predict, so the next one is made ready in any case.
  [[gnu::always_inline]] VirtReg getHomeRegister(SDValue V) {
    VirtReg Next = prepareRegister(getClassOf(V));
    VirtReg Home = RegisterOf[V.Id] = std::min(RegisterOf[V.Id], Next);
    NumRegisters += Home == Next;
    return Home;
  }

  /// While selection goes on, `MF.VirtRegClasses` has room for more than these.
  uint32_t NumRegisters = 0;
  MachineFunction &MF;
  SelectionStorage &Storage;
  SelectionTrace *Trace;
  /// The position of the current block in `MF.Blocks`.
  uint32_t BlockNumber = 0;

private:
  /// `LeafResult` is where a root that belongs to no block goes.
  void select(SDValue Root, bool IsCompare, VirtReg LeafResult) {
    if (Trace) [[unlikely]]
      return selectAndTrace(Root, IsCompare, LeafResult);
    matchAndEmit(Root, IsCompare, LeafResult);
  }
  [[gnu::cold]] void selectUnmatched(SDValue Root, bool IsCompare);
  [[gnu::cold]] void selectAndTrace(SDValue Root, bool IsCompare,
                                    VirtReg LeafResult);
  void matchAndEmit(SDValue Root, bool IsCompare, VirtReg LeafResult);
  inline void emit(const Match &M, const EmitStep *Step, VirtReg LeafResult);

  struct Emission;
  inline const EmitStep *emitInstruction(Emission &State, const EmitStep *Step);
  [[gnu::always_inline]] MachineOperand
  resolveComplex(MachineOperand Op, const OperandDesc &Slot) {
    if (Op.isVirtual()) {
      VirtReg Reg = getRegister({Op.Value});
      constrain(Reg, Slot.RegClass);
      Op.Value = index(Reg);
      Op.FixedReg = Slot.FixedReg;
    } else if (Op.Role == MachineOperand::ConstantPool) {
      Op.Value = Storage.Pool.addValue(MF, DAG, {Op.Value});
    }
    return Op;
  }
  inline MachineOperand getLeafOperand(SDValue V);
  void finishUnusual(SDValue Root);
  MachineOperand addJumpTable(SDValue Branch);
  MachineInstr addPassedValues(MachineInstr MI, SDValue Root);
  void reuse(SDValue Source, VirtReg Result);

  [[gnu::cold, gnu::noinline]] void noteInput(SDValue V) {
    Inputs.push_back(V);
  }
  // InlineAsm.cpp
  struct StatementOperands;
  MachineInstr makeStatement(SDValue Root);
  void addAddress(StatementOperands &List, SDValue Address);
  void addClobbers(StatementOperands &List, llvm::ArrayRef<PhysReg> Clobbers);

  // RuntimeNodes.cpp
  /// Returns false unless ISD::servesRuntime holds of the node.
  bool selectRuntimeNode(SDValue Root);
  void emitKeep(VirtReg New, VirtReg Old);

  VirtReg materialize(SDValue Leaf);
  [[gnu::always_inline]] VirtReg prepareRegister(RegClassId Class) {
    if (NumRegisters == RoomForRegisters) [[unlikely]]
      makeRoomForRegisters();
    Classes[NumRegisters] = Class;
    return VirtReg{NumRegisters};
  }
  [[gnu::cold]] void makeRoomForRegisters();
  VirtReg createRegister(RegClassId Class) {
    prepareRegister(Class);
    return VirtReg{NumRegisters++};
  }
  RegClassId getClassOf(SDValue V) const {
    return Table.ClassOfType[index(DAG.getType(V).getSimple())];
  }
  void constrain(VirtReg Reg, RegClassId Class) {
    RegClassId &Has = Classes[index(Reg)];
    Has = Table.JoinedClasses[Has * NumClasses + Class];
  }

  size_t NumClasses;
  RegClassId *Classes = nullptr;
  uint32_t RoomForRegisters = 0;
  /// While tracing: the values that the open roots have read.
  std::vector<SDValue> Inputs;
};

} // namespace dagsel
