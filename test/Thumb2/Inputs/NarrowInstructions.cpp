// narrow-instructions < CASES
//
// Each line with "=>" is a block of instructions, separated by ";", and then
// the text that the first must have after narrowing. An instruction is its name
// and its operands; a predicate or an S bit may be left out. It fails if a line
// is wrong, or if some row of the table is not both taken and passed over.

#include "Machine/Narrowing.h"
#include "Thumb2/Thumb2Emitter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

#include <set>

using namespace dagsel;
using namespace dagsel::Thumb2;
using llvm::StringRef;

namespace {

template <typename Desc>
unsigned findByName(llvm::ArrayRef<Desc> List, StringRef Name) {
  const Desc *Found = llvm::find_if(List, [&](const Desc &Each) {
    return Name.equals_insensitive(Each.Name);
  });
  if (Found == List.end())
    llvm::ExitOnError()(llvm::createStringError("unknown name " + Name));
  return Found - List.begin();
}

void appendInstr(MachineFunction &MF, StringRef Text) {
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words);
  unsigned Opcode = findByName(Machine.Instrs, Words[0]);
  const InstrDesc &Desc = Machine.Instrs[Opcode];
  std::vector<MachineOperand> Ops;
  for (auto [No, Slot] : llvm::enumerate(Desc.operands())) {
    int32_t Number = COND_AL;
    if (No + 1 >= Words.size())
      Ops.push_back(Slot.isPredicate() ? MachineOperand::imm(Number)
                                       : MachineOperand());
    else if (!Words[No + 1].getAsInteger(0, Number))
      Ops.push_back(MachineOperand::imm(Number));
    else
      Ops.push_back(
          MachineOperand::physical(findByName(Machine.Registers, Words[No + 1]),
                                   No < Desc.NumDefs || Slot.isOptionalDef()));
  }
  MF.append(Opcode, Ops);
}

struct NoNames : AsmNames {
  void print(MachineOperand) override {}
};

} // namespace

int main() {
  Thumb2Emitter Emitter({}, FeatureAClass);
  std::unique_ptr<llvm::MemoryBuffer> Input = llvm::ExitOnError()(
      llvm::errorOrToExpected(llvm::MemoryBuffer::getSTDIN()));
  std::set<uint16_t> Taken, PassedOver;
  bool HasFailed = false;
  for (StringRef Line : llvm::split(Input->getBuffer(), '\n')) {
    auto [Code, Wanted] = Line.split("=>");
    if (Wanted.empty())
      continue;
    MachineFunction MF;
    MF.Tables = &Machine;
    for (StringRef Text : llvm::split(Code, ';'))
      appendInstr(MF, Text);
    MF.Blocks.emplace_back().NumInstrs = MF.Instrs.size();
    MF.Blocks[0].IsSharedTail = true;
    uint16_t Wide = MF.Instrs[0].Opcode;
    narrowInstructions(MF, FeatureAClass, nullptr);

    Taken.insert(MF.Instrs[0].Opcode);
    if (MF.Instrs[0].Opcode == Wide)
      for (const NarrowingRow &Row : Machine.Narrowing.getRows(Wide))
        PassedOver.insert(Row.Narrow);
    std::string Text;
    llvm::raw_string_ostream OS(Text);
    NoNames Names;
    Emitter.print(MF, MF.Instrs[0], Names, OS);
    std::ranges::replace(Text, '\t', ' ');
    if (Text != Wanted.trim()) {
      llvm::errs() << Line << "\n  became " << Text << '\n';
      HasFailed = true;
    }
  }
  for (const NarrowingRow &Row : Machine.Narrowing.Rows)
    if (!Taken.contains(Row.Narrow) || !PassedOver.contains(Row.Narrow)) {
      llvm::errs() << Machine.Instrs[Row.Narrow].Name << " lacks a case\n";
      HasFailed = true;
    }
  return HasFailed ? 1 : 0;
}
