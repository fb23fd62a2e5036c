// Prints descriptors and the matcher table in the words of the description.

#include "ISel/Explain.h"
#include "dagsel/DAGText/TextWriter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <map>

using namespace llvm;

namespace dagsel {

/// The largest registers that lie within `Units`.
static void printRegisters(raw_ostream &OS, const MachineTables &Tables,
                           StringRef Heading, RegUnitMask Units) {
  if (!Units)
    return;
  auto IsWithin = [](RegUnitMask Part, RegUnitMask Whole) {
    return Part != 0 && (Part & ~Whole) == 0;
  };
  OS << "  " << Heading << ":";
  for (const RegisterDesc &Reg : Tables.Registers)
    if (IsWithin(Reg.Units, Units) &&
        none_of(Tables.Registers, [&](const RegisterDesc &Other) {
          return Other.Units != Reg.Units && IsWithin(Reg.Units, Other.Units) &&
                 IsWithin(Other.Units, Units);
        }))
      OS << ' ' << Reg.Name;
  OS << '\n';
}

static void printOperand(raw_ostream &OS, const MachineTables &Tables,
                         const InstrDesc &Desc, unsigned Position) {
  const OperandDesc &Slot = Desc.OperandList[Position];
  OS << "    " << Position << ": "
     << (Position < Desc.NumDefs ? "def " : "use ");
  if (Slot.Role == OperandDesc::Register)
    OS << Tables.RegClasses[Slot.RegClass].Name;
  else
    OS << (Slot.Role == OperandDesc::Immediate ? "immediate" : "branch target");
  if (Slot.FixedReg)
    OS << ", in " << Tables.Registers[Slot.FixedReg].Name;
  if (Slot.TiedTo >= 0)
    OS << ", tied to " << +Slot.TiedTo;
  for (auto [Flag, Words] :
       {std::pair{OperandDesc::EarlyClobber, "early clobber"},
        {OperandDesc::InAddress, "part of an address"},
        {OperandDesc::Predicate, "predicate"},
        {OperandDesc::OptionalDef, "optional def"}})
    if (Slot.Flags & Flag)
      OS << ", " << Words;
  OS << '\n';
}

static void printPatternsOf(raw_ostream &OS, const MatcherTable &Table,
                            StringRef Name) {
  OS << "  patterns:\n";
  bool Any = false;
  for (unsigned Info = 0; Info != Table.Infos.size(); ++Info) {
    PatternText Text = getPatternText(Table, Info);
    if (!is_contained(split(Text.Name, ", "), Name))
      continue;
    Any = true;
    OS << "    " << Text.Location << ": " << Text.Source << " -> "
       << Text.Result << '\n';
  }
  if (!Any)
    OS << "    none\n";
}

void printInstrDescription(raw_ostream &OS, const TargetSelector &Target,
                           uint16_t Opcode) {
  const MachineTables &Tables = *Target.Machine;
  const InstrDesc &Desc = Tables.Instrs[Opcode];
  OS << Desc.Name << "\n  operands: " << +Desc.NumOperands
     << (Desc.isVariadic() ? " or more" : "") << ", defs: " << +Desc.NumDefs
     << '\n';
  for (unsigned I = 0; I != Desc.NumOperands; ++I)
    printOperand(OS, Tables, Desc, I);
  OS << "  flags:";
#define DAGSEL_INSTR_FLAG(Enumerator, Field)                                   \
  OS << (Desc.Field() ? " " #Field : "");
#include "dagsel/Machine/InstrFlags.def"
  OS << (Desc.Flags ? "\n" : " none\n");
  if (Desc.isConditionalBranch() || Desc.isUnconditionalBranch())
    OS << "  branch: "
       << (Desc.isConditionalBranch() ? "conditional" : "unconditional")
       << '\n';
  printRegisters(OS, Tables, "implicit uses", Desc.ImplicitUses);
  printRegisters(OS, Tables, "implicit defs", Desc.ImplicitDefs);
  OS << "  size: "
     << (Desc.Size ? std::to_string(Desc.Size) + " bytes"
                   : "depends on the operands")
     << '\n';
  if (Desc.SchedClass)
    OS << "  scheduling class: " << Desc.SchedClass << '\n';
  if (Desc.MemoryForm)
    OS << "  with operand " << +Desc.MemoryOperand
       << " in memory: " << Tables.Instrs[Desc.MemoryForm].Name << '\n';
  if (Desc.RelaxedForm)
    OS << "  with a longer reach: " << Tables.Instrs[Desc.RelaxedForm].Name
       << '\n';
  printPatternsOf(OS, *Target.Matcher, Desc.Name);
}

namespace {

class TablePrinter {
public:
  TablePrinter(raw_ostream &OS, const MatcherTable &Table,
               const TargetLowering &TLI)
      : OS(OS), Table(Table), TLI(TLI) {
    for (const CandidateTest &Test : Table.CandidateTests)
      Wording.try_emplace({Test.Step.Op, Test.Step.Arg},
                          Table.Strings + Test.Wanted);
  }

  void print() {
    std::map<unsigned, std::string> Headings = findEntries();
    OS << Table.Infos.size() << " patterns in " << Table.Steps.size()
       << " steps, with " << Table.Predicates.size() << " predicates and "
       << Table.Transforms.size() << " transforms.\n"
       << "$0 is the root, and its operands are in $1 on. A step that holds "
          "goes on to the next.\n"
          "The fast tier goes by the first two operands too: r is a register, "
          "i an immediate and c a comparison.\n";
    for (unsigned At = 0; At != Table.Steps.size(); ++At) {
      if (auto Found = Headings.find(At); Found != Headings.end())
        OS << '\n' << Found->second;
      printStep(At);
      if (Table.Steps[At].Op == MatchStep::SwitchOpcode)
        for (unsigned Cases = Table.Steps[At].Arg; Cases != 0; --Cases)
          printCase(++At);
    }
  }

private:
  StringRef nameOf(unsigned Opc) const {
    return findOpcodeName(static_cast<ISD::NodeType>(Opc), &TLI);
  }

  static std::string nameOfType(unsigned Type) {
    return MVT::get(static_cast<SimpleType>(Type)).getName();
  }

  /// By step: a line for each opcode that starts there, with its types.
  std::map<unsigned, std::string> findEntries() const {
    std::map<unsigned, std::string> Headings;
    for (auto [Opc, Root] : enumerate(Table.Roots)) {
      std::map<unsigned, std::string> Types;
      ArrayRef<uint16_t> Row = Table.Entries.slice(Root.Row, NumSimpleTypes);
      if (all_equal(Row))
        Types[Row[0]] = "";
      else
        for (auto [Type, Entry] : enumerate(Row))
          if (Entry)
            Types[Entry] += " " + nameOfType(Type);
      for (const auto &[Entry, Names] : Types)
        if (Entry)
          Headings[Entry] += nameOf(Opc).str() + Names + ":\n";
      addFastEntries(Opc, Headings);
    }
    return Headings;
  }

  void addFastEntries(unsigned Opc,
                      std::map<unsigned, std::string> &Headings) const {
    static constexpr std::array Letters{'r', 'i', 'c'};
    ArrayRef<uint16_t> Row =
        Table.FastRows.slice(Table.Roots[Opc].Row, NumSimpleTypes);
    std::map<unsigned, std::string> Types;
    for (auto [Type, Entry] : enumerate(Row))
      if (Entry)
        Types[Entry] += all_equal(Row) ? "" : " " + nameOfType(Type);
    for (const auto &[Entry, Names] : Types) {
      std::map<unsigned, std::string> Kinds;
      for (auto [A, Steps] : enumerate(Table.FastEntries[Entry]))
        for (auto [B, Step] : enumerate(Steps))
          if (Step)
            Kinds[Step] += {' ', Letters[A], Letters[B]};
      for (const auto &[Step, List] : Kinds)
        Headings[Step] += "fast " + nameOf(Opc).str() + Names +
                          (Kinds.size() > 1 ? " with" + List : "") + ":\n";
    }
  }

  void printOpcode(const MatchStep &Step) {
    OS << nameOf(Step.Arg);
    if (Step.Into != MaxMatchSlots)
      OS << " of $" << +Step.Into << " on";
  }

  void printCase(unsigned At) {
    OS << format_decimal(At, 6) << "    ";
    printOpcode(Table.Steps[At]);
    OS << ": go to " << Table.Steps[At].Jump << '\n';
  }

  void printStep(unsigned At) {
    const MatchStep &Step = Table.Steps[At];
    OS << format_decimal(At, 6) << "  ";
    if (Step.Op == MatchStep::Reject) {
      OS << "reject\n";
    } else if (Step.Op == MatchStep::Accept) {
      PatternText Text = getPatternText(Table, Table.Patterns[Step.Arg].Info);
      OS << "emit " << Text.Name << " (" << Text.Location << ")\n";
    } else {
      printTest(Step);
      OS << ", else "
         << (Step.Jump ? "go to " + std::to_string(Step.Jump) : "reject")
         << '\n';
    }
  }

  void printTest(const MatchStep &Step) {
    StringRef Wanted = Wording[{Step.Op, Step.Arg}];
    if (Step.Op == MatchStep::Features) {
      OS << "the subtarget has " << Wanted;
      return;
    }
    OS << '$' << +Step.Slot;
    switch (Step.Op) {
    case MatchStep::Opcode:
      OS << " is ";
      return printOpcode(Step);
    case MatchStep::SwitchOpcode:
      OS << " is one of the next " << Step.Arg;
      break;
    case MatchStep::Operands:
      OS << " has " << Step.Arg << " operands, for $" << +Step.Into << " on";
      break;
    case MatchStep::Type:
      OS << " has type " << Wanted;
      break;
    case MatchStep::Same:
      OS << " is $" << Step.Arg;
      break;
    case MatchStep::OneUse:
      OS << " has one use";
      break;
    case MatchStep::FoldableLoad:
      OS << " can be loaded here";
      break;
    default:
      OS << " is " << Wanted;
    }
  }

  raw_ostream &OS;
  const MatcherTable &Table;
  const TargetLowering &TLI;
  std::map<std::pair<MatchStep::Kind, uint16_t>, StringRef> Wording;
};

} // namespace

void printMatcherTable(raw_ostream &OS, const TargetSelector &Target,
                       const TargetLowering &TLI) {
  TablePrinter(OS, *Target.Matcher, TLI).print();
}

} // namespace dagsel
