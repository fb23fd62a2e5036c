// Machine code for one function, in flat arrays that are reused.
//
// Selection leaves it in SSA form: each virtual register has one def, which is
// an operand or a block parameter, and the blocks are in reverse postorder.
// Register constraints are on the operands, so there are no copies to remove.
// A block that only goes on to its one successor has no branch yet, and one
// with two successors ends in a conditional branch to the first.
#pragma once

#include "dagsel/Machine/InstrDesc.h"
#include "dagsel/Machine/InstrFacts.h"
#include "dagsel/Machine/Unwind.h"
#include "dagsel/Support/CallConv.h"
#include "dagsel/Support/FlatList.h"
#include "dagsel/Support/FunctionInfo.h"

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstring>
#include <vector>

namespace dagsel {

class Module;
struct DebugNotes;
struct MachineTrace;

enum class VirtReg : uint32_t {};

struct MachineOperand {
  enum Kind : uint8_t {
    None, ///< An absent part of an address.
    Virtual,
    Physical,
    Immediate,
    WideImmediate, ///< A position in MachineFunction::WideImmediates.
    Symbol,
    FrameIndex,
    ConstantPool,
    JumpTable,
    /// A position among the block's successors, so that an edge can be split
    /// without touching the branch.
    Successor,
    Block, ///< What block layout makes of a Successor.
  };
  Kind Role = None;
  bool IsDef = false;
  /// For a virtual register: the one register that it must be in here, or zero.
  PhysReg FixedReg = 0;
  /// The target's own: a scale, a segment, a kind of relocation. Passes keep
  /// it.
  uint8_t TargetFlags = 0;
  uint32_t Value = 0;

  /// The TargetFlags of a register in which a call or a return passes 256 bits.
  static constexpr uint8_t LongVector = 1;

  static MachineOperand use(VirtReg Reg, PhysReg Fixed = 0) {
    return {Virtual, false, Fixed, 0, index(Reg)};
  }
  static MachineOperand def(VirtReg Reg, PhysReg Fixed = 0) {
    return {Virtual, true, Fixed, 0, index(Reg)};
  }
  /// Before allocation, only for registers that are never allocated.
  static MachineOperand physical(PhysReg Reg, bool IsDef = false) {
    return {Physical, IsDef, 0, 0, Reg};
  }
  static MachineOperand imm(int32_t Imm) {
    return {Immediate, false, 0, 0, static_cast<uint32_t>(Imm)};
  }
  static MachineOperand symbol(SymbolId Id, uint8_t Flags = 0) {
    return {Symbol, false, 0, Flags, index(Id)};
  }
  static MachineOperand indexed(Kind K, uint32_t Index) {
    return {K, false, 0, 0, Index};
  }

  bool isVirtual() const { return Role == Virtual; }
  bool isPhysical() const { return Role == Physical; }
  VirtReg getVirtReg() const { return static_cast<VirtReg>(Value); }
  PhysReg getPhysReg() const { return Value; }
  int32_t getImm() const { return static_cast<int32_t>(Value); }
  SymbolId getSymbol() const { return static_cast<SymbolId>(Value); }
  constexpr bool operator==(const MachineOperand &Other) const {
    return std::bit_cast<uint64_t>(*this) == std::bit_cast<uint64_t>(Other);
  }

  /// Does what `*Place = *this` does, in one store. For an operand that has
  /// just been made, compilers would store each field by itself.
  [[gnu::always_inline]] void writeTo(MachineOperand *Place) const {
    static_assert(std::endian::native == std::endian::little);
    uint64_t Word = uint64_t{Role} | uint64_t{IsDef} << 8 |
                    uint64_t{FixedReg} << 16 | uint64_t{TargetFlags} << 24 |
                    uint64_t{Value} << 32;
    std::memcpy(static_cast<void *>(Place), &Word, sizeof(Word));
  }
};
static_assert(sizeof(MachineOperand) == 8);

/// Its operands follow its descriptor. Calls, returns and ARGUMENTS then have a
/// use or a def with a fixed register for each value that they pass.
struct MachineInstr {
  uint16_t Opcode = TargetOpcode::INVALID;
  uint8_t NumOperands = 0;
  /// If so, the slot before its operands has a position in the function's
  /// Facts.
  bool HasFacts : 1 = false;
  /// If it reads or writes memory: the access is volatile or atomic, so it may
  /// not be joined with another or change places with one.
  bool IsOrdered : 1 = false;
  /// What the address of that access is known to be a multiple of.
  uint8_t Log2Align : 6 = 0;
  uint32_t FirstOperand = 0;
};
static_assert(sizeof(MachineInstr) == 8);

struct MachineEdge {
  uint32_t Target = 0;
  /// Where its arguments start in EdgeArgs: one for each parameter of Target.
  uint32_t FirstArg = 0;
  /// Relative to the block's other edges. If all are zero, nothing is known.
  uint32_t Weight = 0;
};

struct MachineBlock {
  uint32_t FirstInstr = 0, NumInstrs = 0;
  uint32_t FirstEdge = 0, NumEdges = 0;
  uint32_t FirstParam = 0, NumParams = 0;
  /// The symbol that stands for its address, if that is taken. At most one
  /// indirect branch leads here, and the label moves if that edge is split.
  SymbolId Label = SymbolId::None;
  uint8_t Log2Align = 0;
  /// Its instructions only stand for bytes that the code reads.
  bool HoldsData : 1 = false;
  /// Tail merging has cut it from other blocks, so it may read their flags.
  bool IsSharedTail : 1 = false;
  /// Without weights: positive if its condition looks likely to hold, and so
  /// its first edge to be taken, and negative if that looks unlikely.
  int8_t Guess = 0;
  /// It is not aligned at all if that would take more bytes than this.
  uint8_t MaxPadding = UINT8_MAX;
};

/// Read-only bytes, aligned to their size.
struct PoolConstant {
  std::array<uint8_t, 32> Bytes{};
  uint8_t Size = 0;
  bool operator==(const PoolConstant &) const = default;
};

/// A range of JumpTableEntries: positions among the successors of `Block`, and
/// after block layout, blocks.
struct MachineJumpTable {
  uint32_t Block = 0, FirstEntry = 0, NumEntries = 0;
};

/// How a function may reach code that has been moved out of it.
struct OutliningRules {
  /// The first two take a symbol, and zeros for any other operands. Without a
  /// `Call` nothing is outlined, and without a `TailCall` no call or return is.
  uint16_t Call = TargetOpcode::INVALID, TailCall = TargetOpcode::INVALID;
  uint16_t Return = TargetOpcode::INVALID;
  /// Of either kind of call, in the linked program.
  uint8_t CallSize = 0;
  /// What they may overwrite on the way, besides the return address.
  RegUnitMask Scratch = 0;
};

struct MachineFunction {
  const MachineTables *Tables = nullptr;
  Module *Symbols = nullptr;
  /// Null unless someone wants to know what the passes do, and why.
  MachineTrace *Trace = nullptr;
  /// Null unless it has debug info, and no trace.
  std::shared_ptr<DebugNotes> Debug;
  FunctionInfo Info;
  /// If not, the passes do the least that gives correct code.
  bool IsOptimized = true;
  bool HasCalls = false; ///< Tail calls do not count.
  /// Some callee's convention does not save the base pointer.
  bool CallsLoseBasePointer = false;
  /// The stack pointer moves in the body, or the frame's address is taken.
  bool NeedsFramePointer = false;
  /// Each selected instruction has a Source, and passes must hand it on.
  bool TracksSources = false;
  /// For viewers: the allocator left long values in memory, to save time.
  bool RanOutOfEvictions = false;
  /// Some inline assembly needs more registers than one pass could find.
  bool HasTightStatement = false;
  /// The registers that inline assembly has changed for it, or changes.
  RegUnitMask NamedUnits = 0;
  /// Those that the features keep for the program, which no function saves.
  RegUnitMask ReservedByUser = 0;
  /// For an assembler. The compiler owns the text.
  llvm::StringRef CPU, Features;
  CallConv Convention = CallConv::C;
  /// What that convention saves, less the registers of the results.
  RegUnitMask CalleeSavedUnits = 0;

  /// The entry is first. After block layout they are in the order of emission.
  std::vector<MachineBlock> Blocks;
  FlatList<MachineInstr> Instrs;
  FlatList<MachineOperand> Operands;
  std::vector<MachineEdge> Edges;
  std::vector<VirtReg> EdgeArgs, Params;
  /// By VirtReg: the widest class that any def or use gives it.
  std::vector<RegClassId> VirtRegClasses;
  std::vector<int64_t> WideImmediates;
  std::vector<FrameObject> Frame;
  std::vector<PoolConstant> Constants;
  std::vector<MachineJumpTable> JumpTables;
  std::vector<uint32_t> JumpTableEntries;
  std::vector<InstrFacts> Facts;
  std::vector<OperandDesc> Constraints;
  std::vector<MachineSite> Sites;
  std::vector<SiteValue> SiteValues;
  /// If it has sites: how far the prologue moves the stack pointer, unless that
  /// varies.
  std::optional<uint64_t> FixedFrameSize;
  /// The first `NumPrologueEffects` are those of the prologue, in order.
  std::vector<FrameEffect> FrameEffects;
  uint32_t NumPrologueEffects = 0;
  /// Both are set by the last pass. Null if the target has no unwind tables.
  const UnwindConvention *Unwinding = nullptr;
  /// In order of position.
  std::vector<UnwindMark> UnwindMarks;
  /// Set by the last pass, if it has Info.MinimizeSize.
  OutliningRules Outlining;

  /// What `Instrs` held before the last restartInstrs().
  FlatList<MachineInstr> OldInstrs;

  /// For a pass that writes all the instructions anew.
  void restartInstrs();
  /// Empties it for the next function, and keeps its memory.
  void clear();

  bool needsUnwindTable() const {
    return Unwinding && (!Info.NoUnwindTable || Info.Exceptions);
  }
  /// Whether it gets a table of DWARF's kind, which a debugger cannot do
  /// without.
  bool needsFrameMarks() const;
  const InstrDesc &getDesc(const MachineInstr &MI) const {
    return Tables->Instrs[MI.Opcode];
  }
  RegUnitMask getUnits(PhysReg Reg) const {
    return Tables->Registers[Reg].Units;
  }
  llvm::ArrayRef<MachineInstr> instrs(const MachineBlock &B) const {
    return {Instrs.data() + B.FirstInstr, B.NumInstrs};
  }
  llvm::ArrayRef<MachineEdge> edges(const MachineBlock &B) const {
    return {Edges.data() + B.FirstEdge, B.NumEdges};
  }
  llvm::ArrayRef<VirtReg> params(const MachineBlock &B) const {
    return {Params.data() + B.FirstParam, B.NumParams};
  }
  llvm::ArrayRef<VirtReg> args(const MachineEdge &E) const {
    return {EdgeArgs.data() + E.FirstArg, Blocks[E.Target].NumParams};
  }
  llvm::ArrayRef<MachineOperand> operands(const MachineInstr &MI) const {
    return {Operands.data() + MI.FirstOperand, MI.NumOperands};
  }
  llvm::MutableArrayRef<MachineOperand> operands(const MachineInstr &MI) {
    return {Operands.data() + MI.FirstOperand, MI.NumOperands};
  }

  const InstrFacts &getFacts(const MachineInstr &MI) const {
    static constexpr InstrFacts NoFacts;
    return MI.HasFacts ? Facts[Operands[MI.FirstOperand - 1].Value] : NoFacts;
  }
  /// Gives `MI` a record that no other instruction shares. Its operands move.
  InstrFacts &editFacts(MachineInstr &MI);
  /// Gives each instruction its position as its Source.
  void trackSources(MachineTrace *NewTrace = nullptr);
  void setSource(MachineInstr &MI, uint32_t Source);
  /// The instructions from position `First` on were emitted for `Old`.
  void passOnSource(MachineInstr Old, size_t First) {
    if (Old.HasFacts) [[unlikely]]
      setSourceFrom(First, Old);
  }
  RegUnitMask getImplicitDefs(const MachineInstr &MI) const {
    if (MI.HasFacts) [[unlikely]]
      return getFacts(MI).Clobbers.value_or(getDesc(MI).ImplicitDefs);
    return getDesc(MI).ImplicitDefs;
  }
  /// What operand `No` must meet, or null if only its FixedReg says that.
  const OperandDesc *findConstraint(const MachineInstr &MI,
                                    const InstrDesc &Desc, unsigned No) const {
    if (No < Desc.NumOperands) [[likely]]
      return &Desc.OperandList[No];
    if (!MI.HasFacts || getFacts(MI).FirstConstraint == InstrFacts::None)
      return nullptr;
    return &Constraints[getFacts(MI).FirstConstraint + No - Desc.NumOperands];
  }
  llvm::ArrayRef<FrameEffect> frameEffects(const MachineInstr &MI) const {
    if (!MI.HasFacts)
      return {};
    return {FrameEffects.data() + getFacts(MI).FirstEffect,
            getFacts(MI).NumEffects};
  }
  /// Null for most. Of the instructions that were made for one, the site is at
  /// those that do what was tagged.
  const MachineSite *findSite(const MachineInstr &MI) const;
  llvm::ArrayRef<SiteValue> values(const MachineSite &Site) const {
    return {SiteValues.data() + Site.FirstValue, Site.NumValues};
  }
  static bool isStatement(const MachineInstr &MI) {
    return MI.Opcode == TargetOpcode::INLINE_ASM ||
           MI.Opcode == TargetOpcode::ASM_GOTO;
  }
  const AsmStatement &getStatement(const MachineInstr &MI) const;
  /// Adds to what the last instruction is known to do to the frame.
  void noteEffect(FrameEffect::Kind Role, PhysReg Reg = 0, int64_t Offset = 0);

  VirtReg createVirtReg(RegClassId Class) {
    VirtRegClasses.push_back(Class);
    return static_cast<VirtReg>(VirtRegClasses.size() - 1);
  }
  /// Stores the operands, which must not point into `Operands`. The caller
  /// puts the instruction where it belongs.
  [[gnu::always_inline]] MachineInstr
  makeInstr(uint16_t Opcode, llvm::ArrayRef<MachineOperand> Ops) {
    MachineInstr MI{.Opcode = Opcode,
                    .NumOperands = static_cast<uint8_t>(Ops.size()),
                    .FirstOperand = static_cast<uint32_t>(Operands.size())};
    Operands.append(Ops.begin(), Ops.end());
    return MI;
  }
  /// The same, for an instruction that takes the place and the facts of `Old`.
  MachineInstr remakeInstr(MachineInstr Old, uint16_t Opcode,
                           llvm::ArrayRef<MachineOperand> Ops) {
    if (Old.HasFacts) [[unlikely]]
      Operands.push_back(Operands[Old.FirstOperand - 1]);
    MachineInstr MI = Old;
    MI.Opcode = Opcode;
    MI.NumOperands = Ops.size();
    MI.FirstOperand = Operands.size();
    Operands.append(Ops.begin(), Ops.end());
    return MI;
  }
  /// The same, for one that does the work of `Early` and then that of `Late`.
  MachineInstr mergeInstrs(MachineInstr Early, MachineInstr Late,
                           uint16_t Opcode, llvm::ArrayRef<MachineOperand> Ops);
  [[gnu::always_inline]] void append(uint16_t Opcode,
                                     llvm::ArrayRef<MachineOperand> Ops) {
    Instrs.push_back(makeInstr(Opcode, Ops));
  }
  /// For a list in braces. Each operand goes straight to its place: a copy of
  /// the list would have to wait for the narrow stores that made it.
  template <size_t N>
  [[gnu::always_inline]] void append(uint16_t Opcode,
                                     const MachineOperand (&Ops)[N]) {
    auto First = static_cast<uint32_t>(Operands.size());
    MachineOperand *Places = Operands.extend(N);
#pragma GCC unroll 8
    for (size_t I = 0; I != N; ++I)
      Ops[I].writeTo(Places + I);
    Instrs.push_back(
        {.Opcode = Opcode, .NumOperands = N, .FirstOperand = First});
  }
  MachineOperand makeImm(int64_t Imm) {
    if (Imm == static_cast<int32_t>(Imm))
      return MachineOperand::imm(static_cast<int32_t>(Imm));
    WideImmediates.push_back(Imm);
    return MachineOperand::indexed(MachineOperand::WideImmediate,
                                   WideImmediates.size() - 1);
  }
  int64_t getImm(MachineOperand Op) const {
    return Op.Role == MachineOperand::WideImmediate ? WideImmediates[Op.Value]
                                                    : Op.getImm();
  }

private:
  void setSourceFrom(size_t First, MachineInstr Old);
};

} // namespace dagsel
