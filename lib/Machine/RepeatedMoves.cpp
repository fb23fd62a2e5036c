// One walk in reverse postorder numbers what the registers and the slots hold.
// A block starts with what all of its predecessors agree on, and with nothing
// if one of them is still to come. Only the latest few places are remembered.

#include "Machine/RepeatedMoves.h"

#include "Machine/RegAlloc/Allocation.h"
#include "dagsel/Machine/BlockEditor.h"

#include <map>
#include <numeric>

namespace dagsel {
namespace {

constexpr size_t MaxKnown = 24;

struct Holding {
  /// A register or a spill slot, as a use.
  MachineOperand Place;
  uint32_t Value;
  bool operator==(const Holding &) const = default;
};
using Knowledge = llvm::SmallVector<Holding, 0>;

class MoveRemover {
public:
  explicit MoveRemover(MachineFunction &MF) : MF(MF) {}

  void run(const FlowGraph &Flow, llvm::MutableArrayRef<RegUnitMask> LiveOuts) {
    size_t NumBlocks = MF.Blocks.size();
    std::vector<uint32_t> Order(NumBlocks), NumAwaited(NumBlocks);
    std::iota(Order.begin(), Order.end(), 0);
    std::ranges::sort(Order, {}, [&](uint32_t Id) {
      return std::pair(Flow.getRank(Id), Id);
    });
    for (const MachineBlock &Block : MF.Blocks)
      for (const MachineEdge &Edge : MF.edges(Block))
        ++NumAwaited[Edge.Target];

    std::vector<std::optional<Knowledge>> Entries(NumBlocks);
    std::vector<Knowledge> Exits(NumBlocks);
    for (uint32_t Id : Order) {
      Known.clear();
      if (Entries[Id] && NumAwaited[Id] == 0)
        Known = std::move(*Entries[Id]);
      walk(MF.Blocks[Id]);
      for (const MachineEdge &Edge : MF.edges(MF.Blocks[Id])) {
        --NumAwaited[Edge.Target];
        if (std::optional<Knowledge> &Entry = Entries[Edge.Target])
          llvm::erase_if(
              *Entry, [&](Holding H) { return !llvm::is_contained(Known, H); });
        else
          Entry = Known;
      }
      Exits[Id] = Known;
    }
    for (auto [Exit, LiveOut] : llvm::zip(Exits, LiveOuts))
      for (Holding H : Exit)
        if (Values[H.Value].IsReliedOn)
          LiveOut |= getUnits(H.Place);
  }

private:
  struct Value {
    /// A move of any other class may carry more bits, or fewer.
    RegClassId Class;
    bool IsReliedOn = false;
  };

  RegUnitMask getUnits(MachineOperand Op) const {
    return Op.isPhysical() ? MF.getUnits(Op.Value) : 0;
  }
  static MachineOperand asPlace(MachineOperand Op) {
    return MachineOperand::indexed(Op.Role, Op.Value);
  }
  uint32_t addValue(RegClassId Class) {
    Values.push_back({Class});
    return Values.size() - 1;
  }
  void remember(Holding New) {
    RegUnitMask Units = getUnits(New.Place);
    llvm::erase_if(Known, [&](Holding H) {
      return H.Place == New.Place || (getUnits(H.Place) & Units);
    });
    if (Known.size() == MaxKnown)
      Known.erase(Known.begin());
    Known.push_back(New);
  }

  uint32_t numberSource(const MachineInstr &Copy) {
    MachineOperand From = asPlace(MF.operands(Copy)[1]);
    RegClassId Class = MF.operands(Copy)[2].getImm();
    for (Holding H : Known)
      if (H.Place == From && Values[H.Value].Class == Class)
        return H.Value;
    remember({From, addValue(Class)});
    return Known.back().Value;
  }

  bool isConstant(const MachineInstr &MI) const {
    return MI.Opcode >= TargetOpcode::FirstTargetOpcode &&
           regalloc::makesConstant(MF, MI, MF.getDesc(MI),
                                   MachineOperand::Physical);
  }

  uint32_t numberConstant(const MachineInstr &MI) {
    std::vector<uint64_t> Key{MI.Opcode};
    for (MachineOperand Op : MF.operands(MI).drop_front())
      Key.push_back(std::bit_cast<uint64_t>(Op));
    auto [Entry, IsNew] = Constants.try_emplace(std::move(Key));
    if (IsNew)
      Entry->second = addValue(MF.getDesc(MI).OperandList[0].RegClass);
    return Entry->second;
  }

  /// Returns false if the instruction is not needed.
  bool visitMove(MachineInstr &MI) {
    bool IsCopy = MI.Opcode == TargetOpcode::COPY;
    Holding New{asPlace(MF.operands(MI)[0]),
                IsCopy ? numberSource(MI) : numberConstant(MI)};
    Value &Moved = Values[New.Value];
    if (llvm::is_contained(Known, New)) {
      Moved.IsReliedOn = true;
      return false;
    }
    // An address may take several instructions, and a copy never does.
    const Holding *Other = llvm::find_if(Known, [&](Holding H) {
      return H.Value == New.Value && H.Place.isPhysical();
    });
    bool IsAddress = !IsCopy && MI.NumOperands > 1 &&
                     MF.operands(MI)[1].Role == MachineOperand::Symbol;
    if (IsAddress && Other != Known.end()) {
      Moved.IsReliedOn = true;
      MI = MF.remakeInstr(
          MI, TargetOpcode::COPY,
          {MF.operands(MI)[0], Other->Place, MachineOperand::imm(Moved.Class)});
    }
    remember(New);
    return true;
  }

  void forgetWritesOf(const MachineInstr &MI) {
    // Some of these leave the block, or change registers unseen.
    if (MI.Opcode < TargetOpcode::FirstTargetOpcode)
      return Known.clear();
    RegUnitMask Written = getRegAccess(MF, MI).Writes;
    llvm::erase_if(Known, [&](Holding H) {
      return (getUnits(H.Place) & Written) ||
             llvm::any_of(MF.operands(MI), [&](MachineOperand Op) {
               return Op.Role == MachineOperand::FrameIndex &&
                      asPlace(Op) == H.Place;
             });
    });
  }

  void walk(MachineBlock &Block) {
    uint32_t Kept = Block.FirstInstr;
    for (MachineInstr MI : MF.instrs(Block)) {
      if (MI.Opcode != TargetOpcode::COPY && !isConstant(MI))
        forgetWritesOf(MI);
      else if (!visitMove(MI))
        continue;
      MF.Instrs[Kept++] = MI;
    }
    std::fill_n(MF.Instrs.begin() + Kept,
                Block.FirstInstr + Block.NumInstrs - Kept, MachineInstr());
    Block.NumInstrs = Kept - Block.FirstInstr;
  }

  MachineFunction &MF;
  Knowledge Known;
  std::vector<Value> Values;
  std::map<std::vector<uint64_t>, uint32_t> Constants;
};

} // namespace

void removeRepeatedMoves(MachineFunction &MF, const FlowGraph &Flow,
                         llvm::MutableArrayRef<RegUnitMask> LiveOuts) {
  // A collector or a second return may change a place behind its back.
  if (!MF.Info.HasSites && !MF.Info.CallsReturnsTwice)
    MoveRemover(MF).run(Flow, LiveOuts);
}

} // namespace dagsel
