// A sequence that ends in a return is jumped to, and runs in the frame of
// whoever jumped. Any other is called, has no frame, and ends in a return or in
// a jump to what it called.

#include "Emit/Outline/Editing.h"

#include "dagsel/Machine/DebugNotes.h"

#include <map>

namespace dagsel::outline {

void compactInstrs(MachineFunction &MF) {
  MF.restartInstrs();
  for (MachineBlock &Block : MF.Blocks) {
    llvm::ArrayRef Instrs(MF.OldInstrs.data() + Block.FirstInstr,
                          Block.NumInstrs);
    Block.FirstInstr = MF.Instrs.size();
    llvm::append_range(MF.Instrs, Instrs);
  }
  MF.OldInstrs = {};
}

/// The marks that take an unwinder from a function's entry to its state at
/// `Moved`, and then those within that.
static std::vector<UnwindMark> copyMarks(const MachineFunction &From,
                                         Sequence Moved) {
  std::vector<UnwindMark> Marks;
  std::optional<UnwindMark> Base;
  std::map<uint16_t, UnwindMark> Saves;
  for (UnwindMark Mark : From.UnwindMarks) {
    if (Mark.Role == UnwindMark::EndOfCalls || Mark.Position >= Moved.End)
      continue;
    Mark.Position -= std::min(Mark.Position, Moved.First);
    if (Mark.Position != 0)
      Marks.push_back(Mark);
    else if (Mark.Role == UnwindMark::Saved)
      Saves[Mark.Column] = Mark;
    else if (Mark.Role == UnwindMark::Restored)
      Saves.erase(Mark.Column);
    else
      Base = {0, UnwindMark::DefineCFA, Mark.Column, Mark.Value};
  }
  for (const auto &[Column, Mark] : Saves)
    Marks.insert(Marks.begin(), Mark);
  if (Base)
    Marks.insert(Marks.begin(), *Base);
  return Marks;
}

MachineFunction makeFunction(const MachineFunction &From, Sequence Moved) {
  MachineFunction MF;
  MF.Tables = From.Tables;
  MF.Symbols = From.Symbols;
  MF.Info = {.Symbol = Moved.Name,
             .OptimizeForSize = true,
             .NoUnwindTable = !From.needsUnwindTable()};
  MF.CPU = From.CPU;
  MF.Features = From.Features;
  MF.Unwinding = From.Unwinding;
  for (uint32_t At = Moved.First; At != Moved.End; ++At)
    MF.append(From.Instrs[At].Opcode, From.operands(From.Instrs[At]));

  const InstrDesc &Last = MF.getDesc(MF.Instrs.back());
  if (Last.isReturn()) {
    MF.NumPrologueEffects = From.NumPrologueEffects;
    MF.FrameEffects =
        llvm::ArrayRef(From.FrameEffects).take_front(MF.NumPrologueEffects);
    MF.UnwindMarks = copyMarks(From, Moved);
  } else if (Last.isCall()) {
    MF.Instrs.back().Opcode = From.Outlining.TailCall;
  } else {
    MF.append(From.Outlining.Return, llvm::ArrayRef<MachineOperand>());
  }
  MF.Blocks.push_back({.NumInstrs = static_cast<uint32_t>(MF.Instrs.size())});
  return MF;
}

namespace {

/// Where the instructions of a function have gone.
class Renumbering {
public:
  /// Notes that the next `Count` have become one.
  void add(uint32_t Count) {
    for (uint32_t No = 0; No != Count; ++No)
      Olds.push_back({NumNew, Count != 1, No == 0});
    ++NumNew;
  }

  /// For what starts to hold before an instruction: it does so in full only
  /// after the sequence that has that instruction.
  uint32_t roundUp(uint32_t Old) const {
    return Old == Olds.size() ? NumNew : Olds[Old].New + !Olds[Old].IsFirst;
  }
  uint32_t roundDown(uint32_t Old) const {
    return Old == Olds.size() ? NumNew : Olds[Old].New;
  }

  void apply(debug::Code &Code) const {
    // A call belongs to the line and the scope of its last instruction, which
    // a backtrace should show.
    for (debug::Code::Row &Row : Code.Rows)
      Row.At = toStart(Row.At);
    for (llvm::SmallVectorImpl<debug::Extent> &Extents : Code.Scopes) {
      for (debug::Extent &Each : Extents)
        Each = {toStart(Each.Begin), toStart(Each.End)};
      llvm::erase_if(Extents, [](debug::Extent E) { return E.Begin == E.End; });
    }
    for (debug::Code::Call &Call : Code.Calls)
      Call.At = 2 * roundDown(Call.At / 2) + 1;
    // A variable that changes within a sequence has no place during its call.
    std::vector<debug::Code::Place> Places;
    for (size_t No = 0; No + 1 < Code.FirstPlaces.size(); ++No) {
      llvm::ArrayRef<debug::Code::Place> Old = Code.getPlaces(No);
      Code.FirstPlaces[No] = Places.size();
      for (auto [While, Where] : Old)
        if (toEnd(While.Begin) < toStart(While.End))
          Places.push_back({{toEnd(While.Begin), toStart(While.End)}, Where});
    }
    if (!Code.FirstPlaces.empty())
      Code.FirstPlaces.back() = Places.size();
    Code.Places = std::move(Places);
    Code.End = toStart(Code.End);
  }

private:
  struct OldInstr {
    uint32_t New;
    bool IsMoved, IsFirst;
  };
  bool isMoved(debug::Point At) const {
    return At / 2 != Olds.size() && Olds[At / 2].IsMoved;
  }
  debug::Point toStart(debug::Point At) const {
    return 2 * roundDown(At / 2) + (isMoved(At) ? 0 : At % 2);
  }
  debug::Point toEnd(debug::Point At) const {
    return isMoved(At) ? 2 * roundUp((At + 1) / 2) : toStart(At);
  }

  std::vector<OldInstr> Olds;
  uint32_t NumNew = 0;
};

} // namespace

static void appendCall(MachineFunction &MF, Sequence Moved) {
  uint16_t Opcode = MF.getDesc(MF.OldInstrs[Moved.End - 1]).isReturn()
                        ? MF.Outlining.TailCall
                        : MF.Outlining.Call;
  llvm::SmallVector<MachineOperand, 2> Ops(
      MF.Tables->Instrs[Opcode].NumOperands, MachineOperand::imm(0));
  Ops[0] = MachineOperand::symbol(Moved.Name);
  MF.append(Opcode, Ops);
}

void replaceByCalls(MachineFunction &MF, llvm::ArrayRef<Sequence> Moved) {
  Renumbering Numbers;
  MF.restartInstrs();
  for (MachineBlock &Block : MF.Blocks) {
    uint32_t At = std::exchange(Block.FirstInstr, MF.Instrs.size());
    for (uint32_t End = At + Block.NumInstrs; At != End;) {
      uint32_t Count = 1;
      if (!Moved.empty() && Moved.front().First == At) {
        Count = Moved.front().End - At;
        appendCall(MF, Moved.consume_front());
      } else {
        MF.Instrs.push_back(MF.OldInstrs[At]);
      }
      Numbers.add(Count);
      At += Count;
    }
    Block.NumInstrs = MF.Instrs.size() - Block.FirstInstr;
  }

  // Later marks say only what changes, so those of a moved epilogue stay.
  for (UnwindMark &Mark : MF.UnwindMarks)
    Mark.Position = Numbers.roundUp(Mark.Position);
  std::erase_if(MF.UnwindMarks, [&](const UnwindMark &Mark) {
    return Mark.Role != UnwindMark::EndOfCalls &&
           Mark.Position == MF.Instrs.size();
  });
  if (MF.Debug)
    Numbers.apply(*MF.Debug->Finished);
}

} // namespace dagsel::outline
