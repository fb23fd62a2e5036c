// A second return brings back the registers that the call had, but not its
// spill slots, and no edge tells the earlier passes so. In
//
//   loop: a = phi ...;  p = a + 16;  if (setjmp(env)) return *p;
//
// the load may fold the sum and so read `a`, whose slot the loop has since
// rewritten. So a slot that is live across such a call, and that later code may
// write, is copied aside before the call and back after it. Both returns then
// find every value as it was, and no other pass need know of them.

#include "Machine/RegAlloc/SecondReturn.h"

#include "Machine/RegAlloc/ParallelMove.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

#include <utility>

namespace dagsel::regalloc {
namespace {

class SlotKeeper {
public:
  explicit SlotKeeper(Allocation &State)
      : State(State), MF(*State.MF), Pending(State) {}

  void run(uint32_t NumSelectedBlocks) {
    findRewrittenSlots();
    if (Rewritten.none())
      return;
    findClasses();
    findLiveSlots(NumSelectedBlocks);
    MF.restartInstrs();
    for (MachineBlock &Block : MF.Blocks)
      rewriteBlock(Block);
  }

private:
  bool isSlot(MachineOperand Op) const {
    return Op.Role == MachineOperand::FrameIndex &&
           MF.Frame[Op.Value].Role == FrameObject::Spill;
  }

  bool writes(const MachineInstr &MI, const MachineOperand &Op) const {
    return MI.Opcode == TargetOpcode::COPY ? &Op == MF.operands(MI).data()
                                           : Op.IsDef;
  }

  bool mayReturnTwice(const MachineInstr &MI) const {
    const InstrDesc &Desc = MF.getDesc(MI);
    if (!Desc.isCall() || !Desc.isVariadic() || Desc.isReturn())
      return false;
    SymbolId Callee = MF.Info.ReturnsTwiceCallee;
    return Callee == SymbolId::None ||
           llvm::none_of(MF.operands(MI), [&](MachineOperand Op) {
             return Op.Role == MachineOperand::Symbol &&
                    Op.getSymbol() != Callee;
           });
  }

  /// One set serves all the calls, since a longjmp leads from one to another.
  void findRewrittenSlots() {
    Rewritten.resize(MF.Frame.size());
    llvm::BitVector IsReached(MF.Blocks.size());
    std::vector<uint32_t> Open;
    auto Scan = [&](uint32_t Id, bool IsAfterCall) {
      for (const MachineInstr &MI : MF.instrs(MF.Blocks[Id])) {
        for (const MachineOperand &Op : MF.operands(MI))
          if (IsAfterCall && isSlot(Op) && writes(MI, Op))
            Rewritten.set(Op.Value);
        IsAfterCall |= mayReturnTwice(MI);
      }
      for (const MachineEdge &Edge : MF.edges(MF.Blocks[Id]))
        if (IsAfterCall && !IsReached[Edge.Target]) {
          IsReached.set(Edge.Target);
          Open.push_back(Edge.Target);
        }
    };
    for (uint32_t Id = 0; Id != MF.Blocks.size(); ++Id)
      Scan(Id, false);
    for (size_t I = 0; I != Open.size(); ++I)
      Scan(Open[I], true);
  }

  /// A slot is copied in the widest class that accesses it.
  void findClasses() {
    Classes.resize(MF.Frame.size());
    std::vector<uint8_t> Sizes(MF.Frame.size());
    for (const MachineBlock &Block : MF.Blocks)
      for (const MachineInstr &MI : MF.instrs(Block))
        for (auto [No, Op] : llvm::enumerate(MF.operands(MI))) {
          if (!isSlot(Op))
            continue;
          RegClassId Class = MI.Opcode == TargetOpcode::COPY
                                 ? MF.operands(MI)[2].getImm()
                                 : MF.getDesc(MI).OperandList[No].RegClass;
          uint8_t Size = State.getClass(Class).Size;
          if (Size > Sizes[Op.Value] && Size <= MF.Frame[Op.Value].Size) {
            Sizes[Op.Value] = Size;
            Classes[Op.Value] = Class;
          }
        }
  }

  /// Returns the rewritten slots that are live at the start of the block, and
  /// notes those that are live after its calls.
  llvm::BitVector scanBackwards(const MachineBlock &Block) {
    llvm::BitVector Live(Rewritten.size());
    for (const MachineEdge &Edge : MF.edges(Block))
      Live |= LiveIns[Edge.Target];
    for (const MachineInstr &MI : llvm::reverse(MF.instrs(Block))) {
      if (mayReturnTwice(MI))
        LiveAfterCall[MI.FirstOperand] = Live;
      // The defs come first, so a slot that is updated in place stays live.
      for (const MachineOperand &Op : MF.operands(MI))
        if (isSlot(Op) && Rewritten[Op.Value])
          Live[Op.Value] = !writes(MI, Op);
    }
    return Live;
  }

  void findLiveSlots(uint32_t NumSelectedBlocks) {
    LiveIns.assign(MF.Blocks.size(), llvm::BitVector(Rewritten.size()));
    for (bool HasGrown = true; std::exchange(HasGrown, false);) {
      auto Update = [&](uint32_t Id) {
        llvm::BitVector Live = scanBackwards(MF.Blocks[Id]);
        HasGrown |= Live != LiveIns[Id];
        LiveIns[Id] = std::move(Live);
      };
      for (uint32_t Id = NumSelectedBlocks; Id-- != 0;) {
        for (const MachineEdge &Edge : MF.edges(MF.Blocks[Id]))
          if (Edge.Target >= NumSelectedBlocks)
            Update(Edge.Target);
        Update(Id);
      }
    }
  }

  void emitProtectedCall(MachineInstr Call, const llvm::BitVector &Live) {
    const InstrDesc &Desc = MF.getDesc(Call);
    RegUnitMask InUse = ~MF.getImplicitDefs(Call) | Desc.ImplicitUses;
    for (MachineOperand Op : MF.operands(Call))
      InUse |= Op.isPhysical() ? State.getUnits(Op.getPhysReg()) : 0;
    llvm::SmallVector<Move, 8> Saves;
    for (uint32_t Slot : Live.set_bits()) {
      uint32_t Aside = addSpillSlot(MF, getLog2SlotSize(MF, Slot));
      Saves.push_back({Location::slot(Aside), Location::slot(Slot),
                       Classes[Slot], Move::SecondReturn});
      Pending.add(Saves.back());
    }
    Pending.emit(InUse);
    MF.Instrs.push_back(Call);
    for (const Move &Save : Saves)
      Pending.add({Save.From, Save.To, Save.Class, Move::SecondReturn});
    Pending.emit(InUse);
  }

  void rewriteBlock(MachineBlock &Block) {
    llvm::ArrayRef Old =
        llvm::ArrayRef(MF.OldInstrs).slice(Block.FirstInstr, Block.NumInstrs);
    Block.FirstInstr = MF.Instrs.size();
    for (MachineInstr MI : Old) {
      if (mayReturnTwice(MI))
        emitProtectedCall(MI, LiveAfterCall[MI.FirstOperand]);
      else
        MF.Instrs.push_back(MI);
    }
    Block.NumInstrs = MF.Instrs.size() - Block.FirstInstr;
  }

  Allocation &State;
  MachineFunction &MF;
  ParallelMove Pending;
  /// By frame object.
  llvm::BitVector Rewritten;
  std::vector<RegClassId> Classes;
  /// By block, and by the FirstOperand of a call.
  std::vector<llvm::BitVector> LiveIns;
  llvm::DenseMap<uint32_t, llvm::BitVector> LiveAfterCall;
};

} // namespace

void prepareSecondReturns(Allocation &State, uint32_t NumSelectedBlocks) {
  SlotKeeper(State).run(NumSelectedBlocks);
}

} // namespace dagsel::regalloc
