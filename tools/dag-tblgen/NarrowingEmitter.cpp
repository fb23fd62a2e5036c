#include "NarrowingEmitter.h"

#include "Output.h"
#include "dagsel/Patterns/PatternSet.h"

#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;

namespace dagsel::tblgen {

static unsigned getWideOpcode(const TargetModel &Target, const Record *Narrow) {
  return Target.numberOf(Narrow->getValueAsDef("WideForm"));
}

/// Pairs the operands of the two forms by their names.
static void writeRow(const InstrModel &Narrow, const InstrModel &Wide,
                     FeatureMask Required, raw_ostream &OS) {
  auto Fail = [&](const Twine &Message) {
    PrintFatalError(Narrow.Def, "'" + Narrow.Def->getName() +
                                    "' cannot stand in for '" +
                                    Wide.Def->getName() + "': " + Message);
  };
  if (Narrow.Def->getValueAsInt("Size") >= Wide.Def->getValueAsInt("Size"))
    Fail("its Size is not smaller");
  if (Wide.Slots.size() > NarrowingRow::MaxOperands ||
      Narrow.Slots.size() > NarrowingRow::MaxOperands)
    Fail("one has more than " + Twine(NarrowingRow::MaxOperands) + " operands");

  OS << "{" << Narrow.Def->getName() << ", {";
  unsigned Dropped = (1U << Wide.Slots.size()) - 1;
  bool SetsFlagsUnlessPredicated = false;
  for (const NamedOperand &Operand : Narrow.Operands) {
    if (Operand.Def->isSubClassOf("OptionalDefOperand")) {
      SetsFlagsUnlessPredicated =
          Operand.Def->getValueAsBit("IsSetUnlessPredicated");
      OS << "0, ";
      continue;
    }
    auto Source =
        std::ranges::find(Wide.Operands, Operand.Name, &NamedOperand::Name);
    if (Source == Wide.Operands.end() || Source->NumSlots < Operand.NumSlots)
      Fail("that has no operand like $" + Operand.Name);
    for (unsigned Part = 0; Part != Operand.NumSlots; ++Part) {
      unsigned From = Source->FirstSlot + Part;
      if (Wide.Slots[From].Role != Narrow.Slots[Operand.FirstSlot + Part].Role)
        Fail("$" + Operand.Name + " is of another kind there");
      Dropped &= ~(1U << From);
      OS << From << ", ";
    }
  }
  for (auto [No, Slot] : enumerate(Wide.Slots)) {
    if (Slot.isOptionalDef())
      Dropped &= ~(1U << No);
    else if ((Dropped >> No & 1) != 0 &&
             (Slot.Role != OperandDesc::Immediate || Slot.isPredicate()))
      Fail("it leaves out a register or the predicate");
  }
  OS << "}, " << Dropped << ", " << SetsFlagsUnlessPredicated << ", "
     << hex(Required) << ", " << quoted(locationOf(Narrow.Def)) << "}";
}

/// The flags register and the predicate that means "always".
static void writeFlagsAndAlways(const TargetModel &Target, raw_ostream &OS) {
  unsigned Flags = 0;
  for (const InstrModel &Instr : Target.Instrs)
    for (const OperandDesc &Slot : Instr.Slots)
      if (Slot.isOptionalDef())
        Flags = Slot.FixedReg;
  int64_t Always = 0;
  for (const Record *Def : definitionsOf(Target.Records, "PredicateOperand"))
    for (const Init *Value : Def->getValueAsDag("DefaultOps")->getArgs())
      if (const auto *Number = dyn_cast<IntInit>(Value))
        Always = Number->getValue();
  OS << Flags << ", " << Always;
}

void writeNarrowingTable(const TargetModel &Target, raw_ostream &OS) {
  std::vector<const Record *> Rows = definitionsOf(Target.Records, "Narrowing");
  if (Rows.empty()) {
    OS << "constexpr NarrowingTable Narrowings;\n";
    return;
  }
  auto GetWide = [&](const Record *Row) { return getWideOpcode(Target, Row); };
  std::ranges::sort(Rows, {}, [&](const Record *Row) {
    return std::pair(GetWide(Row), Row->getID());
  });
  writeArray(OS, "NarrowingRow", "NarrowingRows", Rows, [&](const Record *Row) {
    writeRow(Target.Instrs[Target.numberOf(Row)], Target.Instrs[GetWide(Row)],
             Target.featuresOf(Row, "Required"), OS);
  });
  std::vector<size_t> Starts;
  for (unsigned Opcode = 0; Opcode <= Target.Instrs.size(); ++Opcode)
    Starts.push_back(std::ranges::lower_bound(Rows, Opcode, {}, GetWide) -
                     Rows.begin());
  writeArray(OS, "uint16_t", "FirstNarrowingRows", Starts,
             [&](size_t Start) { OS << Start; });
  OS << "constexpr NarrowingTable Narrowings{NarrowingRows, "
        "FirstNarrowingRows, ";
  writeFlagsAndAlways(Target, OS);
  OS << "};\n";
}

} // namespace dagsel::tblgen
