#include "dagsel/Patterns/TargetModel.h"

#include "Patterns/Fields.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"
#include "llvm/TableGen/SetTheory.h"

using namespace llvm;

namespace dagsel::tblgen {

std::vector<const Record *> definitionsOf(const RecordKeeper &Records,
                                          StringRef Class) {
  std::vector<const Record *> Defs =
      toRecords(Records.getAllDerivedDefinitions(Class));
  sort(Defs, LessRecordByID());
  return Defs;
}

const NamedOperand &InstrModel::getOperand(StringRef Name) const {
  for (const NamedOperand &Operand : Operands)
    if (Operand.Name == Name)
      return Operand;
  PrintFatalError(Def, "'" + Def->getName() + "' has no operand $" + Name);
}

static void checkLimit(size_t Count, size_t Limit, const Record *Def,
                       StringRef What) {
  if (Count >= Limit)
    PrintFatalError(Def,
                    "a target can have at most " + Twine(Limit) + " " + What);
}

TargetModel::TargetModel(const RecordKeeper &Records)
    : Records(Records), Types(Records) {
  auto Targets = Records.getAllDerivedDefinitionsIfDefined("Target");
  if (Targets.size() != 1)
    PrintFatalError("a description must include dagsel/Target/Target.td and "
                    "define exactly one Target");
  Name = Targets[0]->getName();
  for (const Record *Def : definitionsOf(Records, "SubtargetFeature")) {
    checkLimit(Features.size(), 64, Def, "features");
    Numbers[Def] = Features.size();
    Features.push_back(Def);
  }
  readPointerType(Targets[0]->getValueAsDef("PointerType"));
  readRegisters();
  readRegClasses();
  readRanges();
  readNodes();
  for (const Record *Def : definitionsOf(Records, "Instruction"))
    readInstruction(Def);
  readConventions();
  if (Records.getClass("FrameInstructions")) // It includes LoadStore.td.
    fitOperandsToFields(*this);
}

void TargetModel::readPointerType(const Record *Def) {
  auto Add = [&](const Record *Type, FeatureMask With, FeatureMask Without) {
    unsigned Bits = Type->getValueAsInt("ScalarBits");
    Modes.push_back({With, Without, Bits, Types});
    Modes.back().Types.Pointer = Types.get(Type);
  };
  if (!Def->isSubClassOf("PointerByFeature"))
    return Add(Def, 0, 0);
  FeatureMask Bit = FeatureMask{1} << numberOf(Def->getValueAsDef("Feature"));
  Add(Def->getValueAsListOfDefs("Members")[0], Bit, 0);
  Add(Def->getValueAsListOfDefs("Members")[1], 0, Bit);
}

void TargetModel::readRegisters() {
  Registers.emplace_back();
  unsigned NumUnits = 0;
  // A record can only name earlier ones, so parts come before their whole.
  for (const Record *Def : definitionsOf(Records, "Register")) {
    checkLimit(Registers.size() - 1, 255, Def, "registers");
    RegUnitMask Units = unitsOf(Def->getValueAsListOfDefs("SubRegs"));
    if (!Units) {
      checkLimit(NumUnits, MaxRegUnits, Def,
                 "registers that do not overlap, unless dagsel is built with a "
                 "greater DAGSEL_REGISTER_UNITS");
      Units = makeUnit(NumUnits++);
    }
    Numbers[Def] = Registers.size();
    Registers.push_back({Def, Units});
  }
}

void TargetModel::readRegClasses() {
  SetTheory Sets;
  Sets.addFieldExpander("RegisterClass", "MemberList");
  for (const Record *Def : definitionsOf(Records, "RegisterClass")) {
    checkLimit(RegClasses.size(), 255, Def, "register classes");
    Numbers[Def] = RegClasses.size();
    RegClassModel &Class = RegClasses.emplace_back();
    Class.Def = Def;
    Class.Size = Def->getValueAsInt("Size");
    Class.Types = Types.get(Def->getValueAsListOfDefs("RegTypes"));
    LegalTypes |= Class.Types;
    for (PointerMode &Mode : Modes) {
      ClassTypes.push_back(
          {featuresOf(Def, "Required") | Mode.Required,
           featuresOf(Def, "Excluded") | Mode.Excluded,
           Mode.Types.get(Def->getValueAsListOfDefs("RegTypes"))});
      if (appliesIn(Def, Mode))
        Mode.LegalTypes |= ClassTypes.back().Types;
    }
    for (const Record *Member : *Sets.expand(withoutConst(Def))) {
      if (!Member->isSubClassOf("Register"))
        PrintFatalError(Def, "'" + Member->getName() + "' is not a register");
      Class.Order.push_back(numberOf(Member));
      Class.Units |= unitsOf(Member);
    }
  }
}

uint8_t TargetModel::addRange(ImmediateRange Range, const Record *Owner) {
  auto Found = std::find(Ranges.begin() + 1, Ranges.end(), Range);
  if (Found != Ranges.end())
    return Found - Ranges.begin();
  checkLimit(Ranges.size(), 256, Owner, "ranges of immediates");
  Ranges.push_back(Range);
  return Ranges.size() - 1;
}

void TargetModel::readRanges() {
  for (const Record *Def : definitionsOf(Records, "RangedImmediate"))
    Numbers[Def] =
        addRange({Def->getValueAsInt("Min"), Def->getValueAsInt("Max"),
                  static_cast<uint32_t>(Def->getValueAsInt("ZeroBits"))},
                 Def);
}

void TargetModel::readNodes() {
  for (const Record *Def : definitionsOf(Records, "TargetNode")) {
    bool IsEffect =
        any_of(Def->getValueAsListOfDefs("Properties"), [](const Record *P) {
          return P->getName() != "SDNPCommutative";
        });
    if (!IsEffect &&
        Def->getValueAsDef("TypeProfile")->getValueAsInt("NumResults") > 2)
      PrintFatalError(Def, "only an effect can have more than two results");
    unsigned First =
        IsEffect ? ISD::FirstTargetEffectOpcode : ISD::FirstTargetOpcode;
    unsigned Limit = IsEffect ? ISD::OpcodeLimit : ISD::FirstTargetEffectOpcode;
    std::vector<const Record *> &List = IsEffect ? EffectNodes : PureNodes;
    checkLimit(List.size(), Limit - First, Def, "nodes of this kind");
    Numbers[Def] = First + List.size();
    List.push_back(Def);
  }
}

ISD::NodeType TargetModel::opcodeOf(const Record *Node) const {
  if (Node->isSubClassOf("TargetNode"))
    return static_cast<ISD::NodeType>(numberOf(Node));
  return genericOpcodeOf(Node);
}

ISD::NodeType TargetModel::genericOpcodeOf(const Record *Node) {
  static constexpr StringRef Generic[] = {
#define DAGSEL_NODE(Enumerator, Name, Traits) "ISD::" #Enumerator,
#include "dagsel/SelectionDAG/Opcodes.def"
  };
  const StringRef *Found = find(Generic, Node->getValueAsString("Opcode"));
  if (Found == std::end(Generic))
    PrintFatalError(
        Node,
        "there is no such opcode; a target's own node must be a TargetNode");
  return static_cast<ISD::NodeType>(Found - Generic);
}

void TargetModel::addOperand(InstrModel &Instr, const Record *Def,
                             uint8_t Flags) const {
  OperandDesc Slot{OperandDesc::Register, Flags, 0, 0, -1};
  if (Def->isSubClassOf("RegisterClass")) {
    Slot.RegClass = numberOf(Def);
  } else if (Def->isSubClassOf("FixedRegister")) {
    Slot.RegClass = numberOf(Def->getValueAsDef("RegClass"));
    Slot.FixedReg = numberOf(Def->getValueAsDef("Reg"));
  } else if (Def->isSubClassOf("Operand")) {
    Slot.Role = Def->isSubClassOf("BranchTarget") ? OperandDesc::Target
                                                  : OperandDesc::Immediate;
    Slot.Flags |=
        (Def->isSubClassOf("MemoryOperand") ? OperandDesc::InAddress : 0) |
        (Def->isSubClassOf("PredicateOperand") ? OperandDesc::Predicate : 0) |
        (Def->isSubClassOf("OptionalDefOperand") ? OperandDesc::OptionalDef
                                                 : 0);
    if (Def->isSubClassOf("RangedImmediate"))
      Slot.Range = numberOf(Def);
    const DagInit *Parts = Def->getValueAsDag("MIOperandInfo");
    for (const Init *Part : Parts->getArgs()) {
      if (!isa<DefInit>(Part))
        PrintFatalError(Def,
                        "each part must be a register class or an Operand");
      addOperand(Instr, cast<DefInit>(Part)->getDef(), Slot.Flags);
    }
    if (Parts->getNumArgs())
      return;
  } else if (!Def->isSubClassOf("DAGOperand")) {
    PrintFatalError(Instr.Def,
                    "'" + Def->getName() +
                        "' is neither a register class nor an Operand");
  }
  Instr.Slots.push_back(Slot);
}

static void applyConstraints(InstrModel &Instr) {
  auto SlotOf = [&](StringRef Text) {
    Text = Text.trim();
    if (!Text.consume_front("$"))
      PrintFatalError(
          Instr.Def,
          "a constraint is \"$use = $def\" or \"@earlyclobber $def\"");
    return Instr.getOperand(Text).FirstSlot;
  };
  for (StringRef Text :
       split(Instr.Def->getValueAsString("Constraints"), ',')) {
    Text = Text.trim();
    if (Text.empty())
      continue;
    if (Text.consume_front("@earlyclobber")) {
      Instr.Slots[SlotOf(Text)].Flags |= OperandDesc::EarlyClobber;
      continue;
    }
    unsigned A = SlotOf(Text.split('=').first),
             B = SlotOf(Text.split('=').second);
    auto [DefSlot, UseSlot] = std::minmax(A, B);
    if (DefSlot >= Instr.NumDefs || UseSlot < Instr.NumDefs)
      PrintFatalError(Instr.Def, "\"" + Text + "\" must tie a use to a def");
    Instr.Slots[UseSlot].TiedTo = static_cast<int8_t>(DefSlot);
  }
}

static void refuseIgnoredFlags(const Record *Def) {
  static constexpr std::pair<StringRef, StringRef> Ignored[] = {
#define DAGSEL_INSTR_FLAG(Enumerator, Field)
#define DAGSEL_REFUSED_INSTR_FLAG(Enumerator, Field, Instead) {#Field, Instead},
#include "dagsel/Machine/InstrFlags.def"
  };
  for (auto [Flag, Instead] : Ignored)
    if (Def->getValueAsBit(Flag) && !Def->isSubClassOf("StandardInstruction"))
      PrintFatalError(Def, "'" + Def->getName() + "' sets " + Flag +
                               ", which dagsel does not act on; " + Instead);
}

void TargetModel::readInstruction(const Record *Def) {
  refuseIgnoredFlags(Def);
  Numbers[Def] = Instrs.size();
  InstrModel &Instr = Instrs.emplace_back();
  Instr.Def = Def;
  for (StringRef Field : {"OutOperandList", "InOperandList"}) {
    Instr.NumDefs = Instr.Slots.size();
    const DagInit *List = Def->getValueAsDag(Field);
    for (unsigned I = 0; I != List->getNumArgs(); ++I) {
      const auto *Arg = dyn_cast<DefInit>(List->getArg(I));
      if (Arg && Arg->getDef()->getName() == "variable_ops") {
        Instr.IsVariadic = true;
        continue;
      }
      StringRef OperandName = List->getArgNameStr(I);
      if (!Arg || OperandName.empty())
        PrintFatalError(Def,
                        "each operand needs a class and a name, as in GPR:$x");
      if (is_contained(
              map_range(Instr.Operands, std::mem_fn(&NamedOperand::Name)),
              OperandName))
        PrintFatalError(Def, "two operands are named $" + OperandName);
      unsigned First = Instr.Slots.size();
      addOperand(Instr, Arg->getDef(), 0);
      Instr.Operands.push_back(
          {OperandName, Arg->getDef(), First,
           static_cast<unsigned>(Instr.Slots.size()) - First});
    }
  }
  applyConstraints(Instr);
  checkLimit(Instr.Slots.size(), 32, Def, "operands in an instruction");
  Instr.ImplicitDefs = unitsOf(Def->getValueAsListOfDefs("Defs"));
  if (Def->isSubClassOf("Reach") && Def->getValue("LeastReach"))
    Instr.Reach = {Def->getValueAsInt("LeastReach"),
                   Def->getValueAsInt("MostReach"),
                   static_cast<uint32_t>(Def->getValueAsInt("ReachStep") - 1)};
}

RegUnitMask TargetModel::unitsOf(const Record *Def, StringRef Field) const {
  return Def->isValueUnset(Field) ? 0 : unitsOf(Def->getValueAsDef(Field));
}

/// A callee may write whatever any code writes, unless the convention saves it.
RegUnitMask TargetModel::getClobbers(const Record *Convention) const {
  RegUnitMask Written =
      unitsOf(Convention, "ReturnAddress") | unitsOf(Convention, "Scratch");
  for (const RegClassModel &Class : RegClasses)
    Written |= Class.Def->getValueAsBit("isAllocatable") ? Class.Units : 0;
  for (const InstrModel &Instr : Instrs) {
    Written |= Instr.ImplicitDefs;
    for (const OperandDesc &Slot : Instr.Slots)
      Written |= Slot.isOptionalDef() ? Registers[Slot.FixedReg].Units : 0;
  }
  RegUnitMask Saved =
      unitsOf(Convention->getValueAsListOfDefs("CalleeSaved")) |
      unitsOf(Convention->getValueAsListOfDefs("CalleeSavedFloats")) |
      unitsOf(Convention, "StackPointer");
  return Written & ~Saved;
}

/// The descriptor of a call has the clobbers of C's convention. One without
/// variable_ops has a convention of its own, which its Defs say.
void TargetModel::readConventions() {
  for (const Record *Def : definitionsOf(Records, "CallingConvention"))
    for (StringRef Spelling : Def->getValueAsListOfStrings("Names")) {
      std::optional<CallConv> Id = findCallConv(Spelling);
      if (!Id)
        PrintFatalError(Def, "no convention is named '" + Spelling + "'");
      if (std::exchange(Conventions[index(*Id)], Def))
        PrintFatalError(Def, "two conventions are named '" + Spelling + "'");
    }
  // Assembly lists what it writes of the registers that hold values.
  RegUnitMask Unlisted = Conventions[0] ? getClobbers(Conventions[0]) : 0;
  for (const RegClassModel &Class : RegClasses)
    if (Class.Def->getValueAsBit("isAllocatable"))
      Unlisted &= ~Class.Units;
  Instrs[TargetOpcode::INLINE_ASM].ImplicitDefs = Unlisted;
  Instrs[TargetOpcode::ASM_GOTO].ImplicitDefs = Unlisted;
  for (InstrModel &Instr : Instrs) {
    if (!Instr.IsVariadic || !Instr.Def->getValueAsBit("isCall") ||
        Instr.Def->getValueAsBit("isReturn"))
      continue;
    if (!Conventions[0])
      PrintFatalError(Instr.Def,
                      "a call needs a CallingConvention named 'ccc'");
    Instr.ImplicitDefs |= getClobbers(Conventions[0]);
  }
}

FeatureMask TargetModel::maskOf(ArrayRef<const Record *> List) const {
  FeatureMask Mask = 0;
  for (const Record *Feature : List)
    Mask |= FeatureMask{1} << numberOf(Feature) |
            maskOf(Feature->getValueAsListOfDefs("Implies"));
  return Mask;
}

FeatureMask TargetModel::featuresOf(const Record *Def, StringRef Field) const {
  FeatureMask Mask = 0;
  for (const Record *Predicate : Def->getValueAsListOfDefs("Predicates"))
    for (const Record *Feature : Predicate->getValueAsListOfDefs(Field))
      Mask |= FeatureMask{1} << numberOf(Feature);
  return Mask;
}

bool TargetModel::appliesIn(const Record *Def, const PointerMode &Mode) const {
  return !(Mode.Required & featuresOf(Def, "Excluded")) &&
         !(Mode.Excluded & featuresOf(Def, "Required"));
}

RegUnitMask TargetModel::unitsOf(ArrayRef<const Record *> List) const {
  RegUnitMask Units = 0;
  for (const Record *Register : List)
    Units |= Registers[numberOf(Register)].Units;
  return Units;
}

RegClassId TargetModel::classOf(TypeSet Type) const {
  for (auto [Id, Class] : enumerate(RegClasses))
    if (Class.Types & Type)
      return Id;
  return 0;
}

RegClassId TargetModel::join(RegClassId A, RegClassId B) const {
  RegUnitMask Units = RegClasses[A].Units & RegClasses[B].Units;
  unsigned Size = std::max(RegClasses[A].Size, RegClasses[B].Size);
  auto Serves = [&](const RegClassModel &Class) {
    return Class.Units == Units && Class.Size == Size;
  };
  if (!Units || Serves(RegClasses[A]))
    return A;
  auto Found = find_if(RegClasses, Serves);
  if (Found == RegClasses.end())
    PrintFatalError(RegClasses[B].Def,
                    "a value may be used both as '" +
                        RegClasses[A].Def->getName() + "' and as '" +
                        RegClasses[B].Def->getName() + "', so a class of " +
                        Twine(Size) +
                        " bytes must hold just the registers that they share");
  return Found - RegClasses.begin();
}

} // namespace dagsel::tblgen
