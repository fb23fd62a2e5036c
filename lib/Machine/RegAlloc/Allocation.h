// What the stages of the register allocator share. docs/machine-code.md gives
// the whole picture.
//
// Each instruction has two slots: it reads at the even one and writes at the
// odd one. Before each even slot is a gap, which holds one parallel move. A
// block has two more slots for its label, and two at its end if it has no
// terminator, so that there is a gap on both sides of every other instruction.
//
// Fixed and tied operands are met by moves in the gaps. So a value that is only
// passed to a call may stay in memory, and no constraint can be unsatisfiable.
#pragma once

#include "Machine/FlowGraph.h"
#include "Machine/RegAlloc/Occupancy.h"
#include "dagsel/Machine/TargetInstrInfo.h"

#include <algorithm>

namespace dagsel::regalloc {

inline constexpr uint32_t None = UINT32_MAX;
/// From the start of a block to its first gap.
inline constexpr uint32_t LabelSlots = 2;

/// A register, a spill slot, or the instruction that makes a constant.
class Location {
public:
  Location() = default;
  static Location reg(PhysReg Reg) { return Location(Reg); }
  static Location slot(uint32_t Object) { return Location(SlotTag | Object); }
  static Location constant(uint32_t Id) { return Location(ConstantTag | Id); }

  bool isReg() const { return Bits < SlotTag; }
  bool isSlot() const { return (Bits & SlotTag) != 0; }
  bool isConstant() const { return (Bits & ConstantTag) != 0; }
  PhysReg getReg() const { return Bits; }
  uint32_t getIndex() const { return Bits & (SlotTag - 1); }
  bool operator==(const Location &) const = default;

private:
  static constexpr uint32_t SlotTag = 1U << 30, ConstantTag = 1U << 31;
  explicit Location(uint32_t Bits) : Bits(Bits) {}
  uint32_t Bits = 0;
};

struct Move {
  /// Explain.cpp has each in words.
  enum Reason : uint8_t {
    FixedUse,
    FixedDef,
    TiedUse,
    PlainUse,
    Edge,
    Split,
    ToHome,
    Evicted,
    Cycle,
    Borrowing,
    SecondReturn,
  };
  Location To, From;
  RegClassId Class;
  Reason Why;
  uint32_t Value = None;
};

/// A half-open range of slots.
struct Range {
  uint32_t Start, End;
};

/// A range where one value is live, in a sorted list.
struct Segment {
  uint32_t Start, End, Value, Next;
};

/// What is known of a virtual register.
struct Value {
  /// Where its life starts, and the first gap in which it can be read.
  uint32_t Start = None, ReadyGap = None;
  /// The end of its last use in the block where it starts.
  uint32_t LocalEnd = 0;
  /// A list of its uses in other blocks.
  uint32_t ForeignUses = None;
  uint32_t NumOperands = 0;
  /// If it can be made anywhere: a position in Allocation::Constants.
  uint32_t Constant = None;
  uint32_t FirstSegment = None, LastSegment = None;
  uint32_t Web = None;
  /// The register that its def must write.
  PhysReg FixedReg = 0;
  /// Its life was too costly to find, and has been overestimated.
  bool IsApproximate = false;
};

/// A place where a web is better in a register, or must be in one.
struct Use {
  enum Kind : uint8_t {
    Required, ///< It needs a register in [From, To).
    Foldable, ///< The same, but the instruction has a memory form.
    InGap,    ///< A move in the gap at From reads or writes it.
    OnEdge,   ///< A move on an edge does, at the border next to From.
  };
  uint32_t From;
  /// What a load or a store here would cost.
  float Cost;
  uint8_t Length;
  Kind Role : 2;
  bool IsDef : 1;
  RegClassId Class;
  PhysReg Hint;

  uint32_t getEnd() const { return From + Length; }
};

/// Values that are never live together and would need moves between them. They
/// share a spill slot, and a register wherever they can.
struct Web {
  uint32_t FirstSegment = None;
  uint32_t FirstUse = 0, NumUses = 0;
  /// Its places in registers, if it has more than one location.
  uint32_t FirstResidence = 0, NumResidences = 0;
  /// Where it is outside those.
  Location Home;
  RegClassId Class = 0;
  bool HasSeveralValues = false, IsApproximate = false;
};

struct Residence {
  uint32_t Start, End;
  PhysReg Reg;
};

/// A use that must share a register with a def. A COPY is one too.
struct Tie {
  uint32_t Instr, Slot;
  uint8_t DefNo, UseNo;
};

struct Allocation {
  MachineFunction *MF = nullptr;
  const TargetInstrInfo *TII = nullptr;
  FlowGraph *Flow = nullptr;
  /// By register: a copy from the target's table that is quicker to reach.
  std::array<RegUnitMask, 256> UnitsOf{};

  /// One more than there are blocks.
  std::vector<uint32_t> BlockStarts;
  /// The last gap of each block.
  std::vector<uint32_t> BlockExits;
  /// By half a slot.
  std::vector<uint32_t> BlockOfInstr;

  std::vector<Value> Values;
  std::vector<Segment> Segments;
  /// Instructions that were taken out of the code, to be made where needed.
  std::vector<MachineInstr> Constants;
  /// In the order of their slots.
  std::vector<Tie> Ties;
  /// The instructions whose first two uses were exchanged.
  std::vector<MachineInstr> Commuted;
  /// By value, while sources are tracked: the Source of its def.
  std::vector<uint32_t> DefSources;
  std::vector<Web> Webs;
  std::vector<Use> Uses;
  /// Sorted by web, then by position.
  std::vector<Residence> Residences;

  /// What fixed operands and clobbers take, and that with all that is assigned.
  Occupancy Fixed, Busy;
  RegUnitMask AllocatableUnits = 0, ReservedUnits = 0, CompactUnits = 0;
  /// Callee-saved units that nothing has needed yet.
  RegUnitMask UntouchedUnits = 0;

  uint32_t getNumSlots() const { return BlockStarts.back(); }
  uint32_t getBlock(uint32_t Slot) const { return BlockOfInstr[Slot / 2]; }
  bool isBlockStart(uint32_t Slot) const {
    return BlockStarts[getBlock(Slot)] == Slot;
  }
  RegUnitMask getUnits(PhysReg Reg) const { return UnitsOf[Reg]; }
  const RegClassDesc &getClass(RegClassId Id) const {
    return MF->Tables->RegClasses[Id];
  }
  /// The class's most preferred register that avoids `Blocked`, or zero.
  PhysReg findRegister(RegClassId Id, RegUnitMask Blocked) const {
    const RegClassDesc &Class = getClass(Id);
    if (Class.Units & ~Blocked)
      for (PhysReg Reg : Class.Order)
        if (!(getUnits(Reg) & Blocked))
          return Reg;
    return 0;
  }

  void makeRoomForUses(size_t Count) {
    constexpr size_t Spare = 256;
    if (Uses.size() < Count) [[unlikely]] {
      reserveAmply(Uses, Count + Spare);
      Uses.resize(Count + Spare);
    }
  }

  /// A slot that is written again must be copied aside at each setjmp.
  bool sharesSlots() const { return !MF->Info.CallsReturnsTwice; }

  /// What an instruction costs at this frequency: its time, and its size.
  float getCost(float Frequency) const {
    return Frequency + (MF->Info.OptimizeForSize ? 4.0F : 0.05F);
  }
  float getBlockCost(uint32_t Block) const {
    return getCost(Flow->getFrequency(Block));
  }

  [[gnu::always_inline]] Location locate(uint32_t ValueId,
                                         uint32_t Slot) const {
    const Web &W = Webs[Values[ValueId].Web];
    if (W.NumResidences == 0)
      return W.Home;
    const Residence *First = Residences.data() + W.FirstResidence;
    const Residence *Last = First + W.NumResidences;
    const Residence *Found = std::partition_point(
        First, Last, [&](const Residence &R) { return R.End <= Slot; });
    return Found != Last && Found->Start <= Slot ? Location::reg(Found->Reg)
                                                 : W.Home;
  }
  /// Where a move in the gap before `Slot` finds the value.
  Location locateSource(uint32_t ValueId, uint32_t Slot) const {
    const Value &V = Values[ValueId];
    if (V.Constant != None)
      return Location::constant(V.Constant);
    if (V.FixedReg && V.ReadyGap == Slot)
      return Location::reg(V.FixedReg);
    return locate(ValueId, Slot - 1);
  }

  /// A parameter has a wider class than its argument if a user reads its
  /// unknown high bits. The argument's slot has no room for those.
  Move getEdgeMove(Location To, uint32_t Param, Location From,
                   uint32_t Arg) const {
    RegClassId Class = MF->VirtRegClasses[Param];
    if (From.isSlot() &&
        getClass(MF->VirtRegClasses[Arg]).Size < getClass(Class).Size)
      Class = MF->VirtRegClasses[Arg];
    return {To, From, Class, Move::Edge, From.isConstant() ? Arg : Param};
  }
};

inline void setLocation(MachineOperand &Op, Location Place) {
  Op.Role =
      Place.isReg() ? MachineOperand::Physical : MachineOperand::FrameIndex;
  Op.Value = Place.getIndex();
  Op.FixedReg = 0;
}

inline uint32_t addSpillSlot(MachineFunction &MF, uint8_t Log2Size) {
  // More would need the stack realigned, which is settled before allocation.
  constexpr uint8_t MaxLog2Align = 4;
  MF.Frame.push_back({.Size = uint64_t{1} << Log2Size,
                      .Log2Align = std::min(Log2Size, MaxLog2Align),
                      .Role = FrameObject::Spill});
  return MF.Frame.size() - 1;
}

/// A dynamic allocation pushes the outgoing arguments further down.
inline bool movesWithStack(const MachineFunction &MF, MachineOperand Op) {
  return MF.NeedsFramePointer && Op.Role == MachineOperand::FrameIndex &&
         MF.Frame[Op.Value].Role == FrameObject::OutgoingArguments;
}

/// Whether the instruction gives the same value anywhere, and does no more.
inline bool makesConstant(const MachineFunction &MF, const MachineInstr &MI,
                          const InstrDesc &Desc) {
  if (!Desc.isReMaterializable() || Desc.ImplicitDefs || Desc.ImplicitUses)
    return false;
  llvm::ArrayRef<MachineOperand> Ops = MF.operands(MI);
  return Ops[0].isVirtual() && !Ops[0].FixedReg &&
         std::ranges::none_of(Ops.drop_front(), [&](MachineOperand Op) {
           return Op.isVirtual() || Op.isPhysical() || movesWithStack(MF, Op);
         });
}

/// The class that a virtual operand must be in.
inline RegClassId getOperandClass(const MachineFunction &MF,
                                  const MachineInstr &MI, const InstrDesc &Desc,
                                  unsigned OperandNo) {
  const OperandDesc *Slot = MF.findConstraint(MI, Desc, OperandNo);
  // The engine's own opcodes serve every class.
  if (Slot && (MI.Opcode >= TargetOpcode::FirstTargetOpcode ||
               OperandNo >= Desc.NumOperands))
    return Slot->RegClass;
  return MF.VirtRegClasses[MF.operands(MI)[OperandNo].Value];
}

/// The def that operand `OperandNo` is tied to, or -1.
inline int getTiedDef(const MachineFunction &MF, const MachineInstr &MI,
                      const InstrDesc &Desc, unsigned OperandNo) {
  if (MI.Opcode == TargetOpcode::COPY)
    return OperandNo == 1 ? 0 : -1;
  if (OperandNo < Desc.NumOperands)
    return Desc.OperandList[OperandNo].TiedTo;
  const OperandDesc *Slot = MF.findConstraint(MI, Desc, OperandNo);
  return Slot ? Slot->TiedTo : -1;
}

inline bool isEarlyClobber(const MachineFunction &MF, const MachineInstr &MI,
                           const InstrDesc &Desc, unsigned OperandNo) {
  if (OperandNo < Desc.NumOperands)
    return Desc.OperandList[OperandNo].isEarlyClobber();
  const OperandDesc *Slot = MF.findConstraint(MI, Desc, OperandNo);
  return Slot && Slot->isEarlyClobber();
}

} // namespace dagsel::regalloc
