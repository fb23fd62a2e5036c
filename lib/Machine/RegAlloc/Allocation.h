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
#include "Machine/OperandSearch.h"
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
  /// The end of its last use in the order of the code.
  uint32_t End = 0;
  /// Positions in Allocation::References.
  uint32_t Def = None, LastUse = None;
  uint32_t NumReferences = 0;
  /// If it can be made anywhere: a position in Allocation::Constants, and the
  /// loop that it is made for, if any.
  uint32_t Constant = None, Loop = 0;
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
    Moot,     ///< Coalescing has left nothing to do here.
  };
  uint32_t From;
  /// What a load or a store here would cost.
  float Cost;
  uint8_t Length;
  Kind Role : 7;
  bool IsDef : 1;
  RegClassId Class;
  PhysReg Hint;

  uint32_t getEnd() const { return From + Length; }
};

/// An operand, a parameter or an argument that names a value.
struct Reference {
  Use What;
  uint32_t Value;
  /// A position in the function's operands. On an edge it is the spare one.
  uint32_t Operand;
  /// For a use: the use of the same value before it, or None.
  uint32_t Previous;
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
  /// The register that it has throughout, if any.
  PhysReg Reg = 0;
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
  uint32_t Def, Source;
  /// The reference of the use, or None for a constant.
  uint32_t Use;
  uint8_t DefNo, UseNo;
};

/// An operand that a memory form could replace.
struct FoldCandidate {
  uint32_t Instr, Reference;
};

/// A move in the gap before `Slot` fills or empties its register.
struct FixedOperand {
  uint32_t Operand, Value, Slot;
  PhysReg Reg;
};

/// What an edge passes for one parameter.
struct EdgeCopy {
  uint32_t Param, Arg;
  /// The reference of the argument, or None for a constant.
  uint32_t Use;
  /// Where the edge starts.
  uint32_t Block;
  float Frequency;
};

/// What is kept of a class, to be quicker to reach.
struct ClassSummary {
  RegUnitMask Units = 0;
  /// Its order starts with registers of these units, one each, lowest first.
  RegUnitMask LeadingUnits = 0;
  uint8_t Size = 0;
};

struct Allocation {
  MachineFunction *MF = nullptr;
  const TargetInstrInfo *TII = nullptr;
  FlowGraph *Flow = nullptr;
  /// By register: a copy from the target's table that is quicker to reach.
  std::array<RegUnitMask, 256> UnitsOf{};
  std::vector<ClassSummary> Classes;
  /// For the leading units of classes.
  std::array<PhysReg, MaxRegUnits> RegisterOfUnit{};

  /// One more than there are blocks.
  FlatList<uint32_t> BlockStarts;
  /// The last gap of each block.
  FlatList<uint32_t> BlockExits;
  /// By half a slot.
  FlatList<uint32_t> BlockOfInstr;

  FlatList<Value> Values;
  FlatList<Segment> Segments;
  /// Instructions that were taken out of the code, to be made where needed.
  FlatList<MachineInstr> Constants;

  // These are in the order of the code.
  FlatList<Reference> References;
  /// The values that may need a register.
  FlatList<uint32_t> Defined;
  FlatList<Tie> Ties;
  FlatList<FixedOperand> FixedUses, FixedDefs;
  FlatList<EdgeCopy> EdgeCopies;
  FlatList<FoldCandidate> Folds;
  /// An operand of no instruction, which may be written in vain.
  uint32_t SpareOperand = 0;

  /// The instructions whose first two uses were exchanged.
  std::vector<MachineInstr> Commuted;
  /// By value, while sources are tracked: the Source of its def.
  std::vector<uint32_t> DefSources;
  FlatList<Web> Webs;
  FlatList<Use> Uses;
  /// Sorted by web, then by position.
  FlatList<Residence> Residences;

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
  const ClassSummary &getClass(RegClassId Id) const { return Classes[Id]; }
  /// The allocatable members, the most preferred first.
  llvm::ArrayRef<PhysReg> getOrder(RegClassId Id) const {
    return MF->Tables->RegClasses[Id].Order;
  }
  /// The class's most preferred register that avoids `Blocked`, or zero.
  [[gnu::always_inline]] PhysReg findRegister(RegClassId Id,
                                              RegUnitMask Blocked) const {
    const ClassSummary &Class = getClass(Id);
    if (RegUnitMask Free = Class.LeadingUnits & ~Blocked)
      return RegisterOfUnit[findFirstUnit(Free)];
    if (Class.Units & ~Blocked)
      for (PhysReg Reg : getOrder(Id))
        if (!(getUnits(Reg) & Blocked))
          return Reg;
    return 0;
  }
  /// Fills in what depends on the target alone.
  void summarize(const MachineTables &Tables);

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
    return W.Reg ? Location::reg(W.Reg) : locateSplit(W, Slot);
  }
  [[gnu::noinline]] Location locateSplit(const Web &W, uint32_t Slot) const {
    const Residence *First = Residences.data() + W.FirstResidence;
    const Residence *Last = First + W.NumResidences;
    const Residence *Found = std::partition_point(
        First, Last, [&](const Residence &R) { return R.End <= Slot; });
    return Found != Last && Found->Start <= Slot ? Location::reg(Found->Reg)
                                                 : W.Home;
  }
  /// Where a move in the gap before `Slot` finds the value.
  [[gnu::always_inline]] Location locateSource(uint32_t ValueId,
                                               uint32_t Slot) const {
    const Value &V = Values[ValueId];
    if (V.Constant != None)
      return Location::constant(V.Constant);
    if (allHold(V.FixedReg, V.ReadyGap == Slot))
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

inline MachineOperand::Kind getRole(Location Place) {
  return static_cast<MachineOperand::Kind>(pick(
      Place.isReg(), MachineOperand::Physical, MachineOperand::FrameIndex));
}

[[gnu::always_inline]] inline void setLocation(MachineOperand &Op,
                                               Location Place) {
  Op.Role = getRole(Place);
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

/// What addSpillSlot was given. The alignment of a long slot is less.
inline uint8_t getLog2SlotSize(const MachineFunction &MF, uint32_t Slot) {
  return std::countr_zero(MF.Frame[Slot].Size);
}

/// A dynamic allocation pushes the outgoing arguments further down.
inline bool movesWithStack(const MachineFunction &MF, MachineOperand Op) {
  return MF.NeedsFramePointer && Op.Role == MachineOperand::FrameIndex &&
         MF.Frame[Op.Value].Role == FrameObject::OutgoingArguments;
}

/// Whether the instruction gives the same value anywhere, and does no more.
[[gnu::always_inline]] inline bool
makesConstant(const MachineFunction &MF, const MachineInstr &MI,
              const InstrDesc &Desc,
              MachineOperand::Kind Result = MachineOperand::Virtual) {
  if (!Desc.isReMaterializable() || Desc.ImplicitDefs || Desc.ImplicitUses)
    return false;
  const MachineOperand *Ops = MF.operands(MI).data();
  if (Ops[0].Role != Result || Ops[0].FixedReg)
    return false;
  for (unsigned No = 1; No != MI.NumOperands; ++No)
    if (Ops[No].isVirtual() || Ops[No].isPhysical() ||
        movesWithStack(MF, Ops[No]))
      return false;
  return true;
}

/// Whether a spill slot of the right size could stand for the operand.
[[gnu::always_inline]] inline bool mayFold(const InstrDesc &Desc,
                                           unsigned OperandNo) {
  return allHold(Desc.MemoryOperand == OperandNo, Desc.MemoryForm,
                 !Desc.isReturn());
}

OperandDesc getUnlistedConstraint(const MachineFunction &MF,
                                  const MachineInstr &MI, unsigned OperandNo);

/// The class, the tie and the flags of a virtual operand.
[[gnu::always_inline]] inline OperandDesc
getConstraint(const MachineFunction &MF, const MachineInstr &MI,
              const InstrDesc &Desc, unsigned OperandNo) {
  if (OperandNo < Desc.NumOperands &&
      MI.Opcode >= TargetOpcode::FirstTargetOpcode) [[likely]]
    return Desc.OperandList[OperandNo];
  return getUnlistedConstraint(MF, MI, OperandNo);
}

} // namespace dagsel::regalloc
