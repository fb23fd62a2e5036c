// -gen-descriptors: the MachineTables of a target.

#include "ConventionEmitter.h"
#include "NarrowingEmitter.h"
#include "Output.h"
#include "dagsel/Patterns/Effects.h"

#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace dagsel;
using namespace dagsel::tblgen;

namespace {

class DescriptorEmitter {
public:
  explicit DescriptorEmitter(const RecordKeeper &Records)
      : Target(Records), Inferred(inferEffects(PatternSet(Target))) {}

  void run(raw_ostream &OS) {
    emitSourceFileHeader("Register and instruction descriptors", OS);
    OS << "#include \"dagsel/Machine/CallConv.h\"\n\n";
    OS << "namespace dagsel::" << Target.Name << " {\n";
    writeRegisters(OS);
    writeInstructions(OS);
    writeArray(OS, "ImmediateRange", "Ranges", Target.Ranges,
               [&](ImmediateRange Range) { writeRange(OS, Range); });
    writeNarrowingTable(Target, OS);
    writeFrameConvention(Target, OS);
    OS << "constinit const MachineTables Machine{Registers, RegClasses, "
          "Instrs, Ranges, Narrowings, &Frames, "
       << findDelaySlotNop() << ", "
       << (findWith("usesCustomInserter") || findWith("hasPostISelHook")
               ? "true"
               : "false")
       << "};\n} // namespace dagsel::" << Target.Name << "\n";
  }

private:
  void writeRegisters(raw_ostream &OS) const {
    writeArray(OS, "RegisterDesc", "Registers", Target.Registers,
               [&](const RegisterModel &Reg) {
                 if (!Reg.Def)
                   OS << "{\"noreg\", 0, 0, -1}";
                 else
                   OS << "{" << quoted(Reg.Def->getName()) << ", "
                      << spellUnits(Reg.Units) << ", "
                      << Reg.Def->getValueAsInt("HWEncoding") << ", "
                      << Reg.Def->getValueAsInt("DwarfNumber") << "}";
               });
    for (const RegClassModel &Class : Target.RegClasses)
      writeArray(
          OS, "PhysReg", Class.Def->getName() + "Order", Class.Order,
          [&](PhysReg Reg) { OS << Target.Registers[Reg].Def->getName(); });
    writeArray(OS, "RegClassDesc", "RegClasses", Target.RegClasses,
               [&](const RegClassModel &Class) {
                 StringRef Name = Class.Def->getName();
                 OS << "{" << quoted(Name) << ", " << Name << "Order, "
                    << spellUnits(Class.Units) << ", " << Class.Size << ", "
                    << Class.Def->getValueAsInt("NameIndex") << ", "
                    << Class.Def->getValueAsBit("isAllocatable") << "}";
               });
  }

  bool hasFlag(const InstrModel &Instr, InstrFlag Flag, StringRef Field) {
    auto HasOperand = [&](uint8_t Kind) {
      return any_of(Instr.Slots,
                    [&](const OperandDesc &Slot) { return Slot.Flags & Kind; });
    };
    const Record *Def = Instr.Def;
    switch (Flag) {
    case InstrFlag::Variadic:
      return Instr.IsVariadic;
    case InstrFlag::HasOptionalDef:
      return HasOperand(OperandDesc::OptionalDef);
    case InstrFlag::Predicable:
      return !Def->getValueAsBit("isUnpredicable") &&
             (Def->getValueAsBit(Field) || HasOperand(OperandDesc::Predicate));
    case InstrFlag::MayLoad:
      return Inferred[Target.numberOf(Def)].MayLoad;
    case InstrFlag::MayStore:
      return Inferred[Target.numberOf(Def)].MayStore;
    case InstrFlag::HasSideEffects:
      return Inferred[Target.numberOf(Def)].HasSideEffects;
    default:
      return Def->getValueAsBit(Field);
    }
  }

  const Record *findWith(StringRef Flag) const {
    for (const InstrModel &Instr : Target.Instrs)
      if (Instr.Def->getValueAsBit(Flag))
        return Instr.Def;
    return nullptr;
  }

  StringRef findDelaySlotNop() const {
    const Record *Delayed = findWith("hasDelaySlot");
    if (!Delayed)
      return "INVALID";
    std::vector<const Record *> All =
        definitionsOf(Target.Records, "DelaySlots");
    if (All.size() != 1)
      PrintFatalError(Delayed, "'" + Delayed->getName() +
                                   "' has a delay slot, so the target needs "
                                   "exactly one DelaySlots record");
    const Record *Nop = All[0]->getValueAsDef("Nop");
    if (Nop->getValueAsInt("Size") == 0 || Nop->getValueAsBit("hasDelaySlot") ||
        !Nop->getValueAsDag("InOperandList")->arg_empty() ||
        !Nop->getValueAsDag("OutOperandList")->arg_empty())
      PrintFatalError(All[0], "the no-op of a delay slot needs a Size, and can "
                              "have neither operands nor a slot");
    for (const InstrModel &Instr : Target.Instrs)
      if (!Instr.Def->getValueAsString("RelaxedForm").empty() &&
          relatedForm(Instr, "RelaxedForm")
                  .Def->getValueAsBit("hasDelaySlot") !=
              Instr.Def->getValueAsBit("hasDelaySlot"))
        PrintFatalError(Instr.Def, "a branch and its RelaxedForm must agree on "
                                   "hasDelaySlot");
    return Nop->getName();
  }

  uint64_t flagsOf(const InstrModel &Instr) {
    uint64_t Flags = 0;
#define DAGSEL_INSTR_FLAG(Enumerator, Field)                                   \
  Flags |= uint64_t{hasFlag(Instr, InstrFlag::Enumerator, #Field)}             \
           << index(InstrFlag::Enumerator);
#include "dagsel/Machine/InstrFlags.def"
    return Flags;
  }

  const InstrModel &relatedForm(const InstrModel &Instr,
                                StringRef Field) const {
    StringRef Name = Instr.Def->getValueAsString(Field);
    const Record *Def = Target.Records.getDef(Name.empty() ? "INVALID" : Name);
    if (!Def || !Def->isSubClassOf("Instruction"))
      PrintFatalError(Instr.Def, Field + " names '" + Name +
                                     "', which is not an instruction");
    return Target.Instrs[Target.numberOf(Def)];
  }

  /// Which slot of `Instr` its memory form replaces, and the bytes it accesses.
  static std::pair<unsigned, int64_t> memoryOperand(const InstrModel &Instr,
                                                    const InstrModel &Form) {
    if (Form.Def->getName() == "INVALID")
      return {0, 0};
    auto Address = find_if(Form.Operands, [](const NamedOperand &Op) {
      return Op.Def->isSubClassOf("MemoryOperand");
    });
    if (Address != Form.Operands.end()) {
      // Without its def, the form updates a tied operand in place, or stores.
      bool DropsTiedDef = Form.Operands.size() + 1 == Instr.Operands.size();
      unsigned Slot = Address->FirstSlot + DropsTiedDef;
      if ((DropsTiedDef || Form.Operands.size() == Instr.Operands.size()) &&
          Slot < Instr.Slots.size() &&
          Instr.Slots[Slot].Role == OperandDesc::Register &&
          Form.NumDefs + DropsTiedDef == Instr.NumDefs)
        return {Slot, Address->Def->getValueAsInt("AccessSize")};
    }
    PrintFatalError(Instr.Def, "'" + Form.Def->getName() +
                                   "' is not this instruction with an address "
                                   "in place of one register use");
  }

  void writeInstructions(raw_ostream &OS) {
    Interner<std::string> OperandLists;
    std::vector<const Record *> SchedClasses =
        definitionsOf(Target.Records, "SchedClass");
    std::string Table;
    raw_string_ostream Rows(Table);
    writeArray(
        Rows, "InstrDesc", "Instrs", Target.Instrs,
        [&](const InstrModel &Instr) {
          std::string List;
          raw_string_ostream Slots(List);
          for (const OperandDesc &Slot : Instr.Slots)
            Slots << "{OperandDesc::Kind(" << +Slot.Role << "), " << +Slot.Flags
                  << ", " << +Slot.RegClass << ", " << +Slot.FixedReg << ", "
                  << +Slot.TiedTo << ", " << +Slot.Range << "}, ";
          uint32_t Ranged = 0;
          for (auto [No, Slot] : enumerate(Instr.Slots))
            Ranged |= uint32_t{Slot.Range != 0} << No;
          bool NamesBlock = std::ranges::count(Instr.Slots, OperandDesc::Target,
                                               &OperandDesc::Role) != 0;
          const Record *Def = Instr.Def,
                       *Sched = Def->getValueAsOptionalDef("Sched");
          const InstrModel &MemoryForm = relatedForm(Instr, "MemoryForm");
          auto [Slot, Bytes] = memoryOperand(Instr, MemoryForm);
          Rows << "{" << quoted(Def->getName()) << ", "
               << (List.empty()
                       ? "nullptr"
                       : "Operands" + std::to_string(OperandLists.intern(List)))
               << ", " << hex(flagsOf(Instr)) << ", "
               << spellUnits(Target.unitsOf(Def->getValueAsListOfDefs("Uses")))
               << ", " << spellUnits(Instr.ImplicitDefs) << ", "
               << MemoryForm.Def->getName() << ", "
               << relatedForm(Instr, "RelaxedForm").Def->getName() << ", "
               << (Sched ? find(SchedClasses, Sched) - SchedClasses.begin() + 1
                         : 0)
               << ", " << Slot << ", " << Bytes << ", " << Instr.Slots.size()
               << ", " << Instr.NumDefs << ", " << Def->getValueAsInt("Size")
               << ", " << NamesBlock << ", " << hex(Ranged) << "}";
        });
    for (auto [Number, List] : enumerate(OperandLists.values()))
      OS << "constexpr OperandDesc Operands" << Number << "[] = {" << List
         << "};\n";
    OS << "\n" << Table;
  }

  TargetModel Target;
  std::vector<Effects> Inferred;
};

} // namespace

void tblgen::emitDescriptors(const RecordKeeper &Records, raw_ostream &OS) {
  DescriptorEmitter(Records).run(OS);
}

static Generator<emitDescriptors>
    DescriptorOption("gen-descriptors",
                     "Generate register and instruction descriptors");
