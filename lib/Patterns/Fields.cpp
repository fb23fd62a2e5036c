// An encoding says which bits of an operand it keeps, but not whether the
// processor extends their sign. That comes from a RangedImmediate, a Reach, or
// a pattern that gives the operand negative numbers. With none of those, a
// value may fit either as signed or as unsigned.

#include "Patterns/Fields.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

#include <bit>

using namespace llvm;

namespace dagsel::tblgen {
namespace {

/// What becomes of one slot of an instruction.
struct SlotField {
  /// The bits of its value that are encoded. Zero if that is not known.
  uint64_t Kept = 0;
  /// Those, and what other instructions keep if a pattern spreads one number
  /// over several.
  uint64_t KeptJointly = 0;
  /// Of the last word that has some of them.
  int64_t WordPosition = 0;
  bool GetsNegatives = false;

  unsigned getWidth() const { return std::bit_width(Kept); }
};

class FieldFitter {
public:
  explicit FieldFitter(TargetModel &Target) : Target(Target) {}

  void run() {
    for (const InstrModel &Instr : Target.Instrs)
      Fields.push_back(readEncoding(Instr));
    readPatterns();
    checkFrameRegisters();
    checkSizes();
    for (InstrModel &Instr : Target.Instrs) {
      std::optional<unsigned> Reaching = findReachingSlot(Instr);
      for (unsigned No = 0; No != Instr.Slots.size(); ++No) {
        const OperandDesc &Slot = Instr.Slots[No];
        if (No == Reaching)
          checkReach(Instr, No);
        if (Slot.Role == OperandDesc::Immediate)
          limitImmediate(Instr, No, No == Reaching);
        else if (Slot.Role == OperandDesc::Register && !Slot.FixedReg)
          for (PhysReg Reg : Target.RegClasses[Slot.RegClass].Order)
            checkRegister(Instr, No, Target.Registers[Reg].Def);
      }
    }
  }

private:
  /// By name: the slots that a pattern's result gives that value to.
  using Receivers = StringMap<std::vector<SlotField *>>;

  static std::vector<SlotField> readEncoding(const InstrModel &Instr);
  SlotField &getField(const InstrModel &Instr, unsigned No) {
    return Fields[Target.numberOf(Instr.Def)][No];
  }
  const InstrModel &getInstr(const Record *Def) const {
    return Target.Instrs[Target.numberOf(Def)];
  }
  void readArgument(const InstrModel &Instr, unsigned No, const DagInit *Dag,
                    unsigned ArgNo, Receivers &Found);
  void readResult(const Init *Result, Receivers &Found);
  static void connect(const DagInit *Source, const Receivers &Found);
  void readPatterns();

  void checkRegister(const InstrModel &Instr, unsigned No, const Record *Reg);
  void checkFrameRegisters();
  void checkSizes() const;
  std::optional<unsigned> findReachingSlot(const InstrModel &Instr);
  void checkReach(InstrModel &Instr, unsigned No);
  void limitImmediate(InstrModel &Instr, unsigned No, bool HasReach);

  TargetModel &Target;
  /// By opcode and slot.
  std::vector<std::vector<SlotField>> Fields;
};

} // namespace

static const NamedOperand &getOperandAt(const InstrModel &Instr, unsigned No) {
  return *find_if(Instr.Operands, [&](const NamedOperand &Operand) {
    return No < Operand.FirstSlot + Operand.NumSlots;
  });
}

static std::string describeField(const InstrModel &Instr, unsigned No,
                                 uint64_t Kept) {
  return ("the " + Twine(std::popcount(Kept)) + "-bit field that '" +
          Instr.Def->getName() + "' has for $" + getOperandAt(Instr, No).Name)
      .str();
}

/// Null unless `Value` is a dag with a record at its head.
static const Record *getHeadOf(const Init *Value) {
  const auto *Dag = dyn_cast<DagInit>(Value);
  const auto *Head = Dag ? dyn_cast<DefInit>(Dag->getOperator()) : nullptr;
  return Head ? Head->getDef() : nullptr;
}

static std::vector<int64_t> getNumbersIn(const DagInit *Dag,
                                         const Record *Owner) {
  std::vector<int64_t> Numbers;
  for (auto *Arg : Dag->getArgs())
    if (const auto *Number = dyn_cast_or_null<IntInit>(
            Arg->convertInitializerTo(IntRecTy::get(Owner->getRecords()))))
      Numbers.push_back(Number->getValue());
  return Numbers;
}

std::vector<SlotField> FieldFitter::readEncoding(const InstrModel &Instr) {
  std::vector<SlotField> Found(Instr.Slots.size());
  std::vector<const NamedOperand *> ReadByCode;
  int64_t Position = 0, WordBytes = 0, Origin = 0;
  for (const Init *Value : Instr.Def->getValueAsDag("Encoding")->getArgs()) {
    const Record *Head = getHeadOf(Value);
    if (!Head)
      continue; // The encoder's generator reports it.
    const auto *Step = cast<DagInit>(Value);
    StringRef Name = Head->getName();
    std::vector<int64_t> Numbers = getNumbersIn(Step, Instr.Def);
    if (Name == "word" && !Numbers.empty()) {
      Position += std::exchange(WordBytes, Numbers[0]);
      continue;
    }
    if (Name == "distanceFrom" && !Numbers.empty()) {
      Origin = Numbers[0];
      continue;
    }
    if (Name != "bitField" && Name != "bitSlice" && Name != "bitPart") {
      for (unsigned I = 0; I != Step->getNumArgs(); ++I)
        if (Step->getArgName(I))
          ReadByCode.push_back(&Instr.getOperand(Step->getArgNameStr(I)));
      // A step of the target's own may start a word.
      if (!Name.starts_with("relocate"))
        WordBytes = std::max<int64_t>(WordBytes, 4);
      continue;
    }

    // The other two are short for bitPart.
    if (Name != "bitPart")
      Numbers.insert(Numbers.begin(), 0);
    if (Name == "bitField")
      Numbers.push_back(0);
    if (Numbers.size() != 4 || !Step->getArgName(0))
      PrintFatalError(Instr.Def,
                      Step->getAsString() + " has the wrong arguments");
    const NamedOperand &Operand = Instr.getOperand(Step->getArgNameStr(0));
    int64_t Part = Numbers[0], At = Numbers[1], Width = Numbers[2],
            From = Numbers[3];
    if (std::ranges::min(Numbers) < 0 || Part >= Operand.NumSlots ||
        At + Width > 8 * WordBytes || From + Width > 64)
      PrintFatalError(Instr.Def, Step->getAsString() +
                                     " lies outside its word or its operand");
    SlotField &Field = Found[Operand.FirstSlot + Part];
    Field.KeptJointly = Field.Kept |= maskTrailingOnes<uint64_t>(Width) << From;
    Field.WordPosition = Position + Origin;
  }
  // Such a step may encode the rest.
  for (const NamedOperand *Operand : ReadByCode)
    for (unsigned No :
         seq(Operand->FirstSlot, Operand->FirstSlot + Operand->NumSlots))
      if (Operand->NumSlots == 1 ||
          Instr.Slots[No].Role != OperandDesc::Register)
        Found[No] = {};
  return Found;
}

void FieldFitter::readArgument(const InstrModel &Instr, unsigned No,
                               const DagInit *Dag, unsigned ArgNo,
                               Receivers &Found) {
  const Init *Arg = Dag->getArg(ArgNo);
  if (isa<DagInit>(Arg))
    readResult(Arg, Found);
  else if (const auto *Named = dyn_cast<DefInit>(Arg);
           Named && Named->getDef()->isSubClassOf("Register"))
    checkRegister(Instr, No, Named->getDef());
  else if (Dag->getArgName(ArgNo) &&
           Instr.Slots[No].Role == OperandDesc::Immediate)
    Found[Dag->getArgNameStr(ArgNo)].push_back(&getField(Instr, No));
}

/// It passes over what is malformed, which PatternSet reports.
void FieldFitter::readResult(const Init *Result, Receivers &Found) {
  const Record *Head = getHeadOf(Result);
  if (!Head)
    return;
  const auto *Dag = cast<DagInit>(Result);
  if (!Head->isSubClassOf("Instruction")) {
    for (const Init *Arg : Dag->getArgs())
      readResult(Arg, Found);
    return;
  }
  const InstrModel &Instr = getInstr(Head);
  bool UsesDefaults =
      Dag->getNumArgs() + Instr.NumDefs != Instr.Operands.size();
  unsigned Next = 0;
  for (const NamedOperand &Operand : Instr.Operands) {
    if (Operand.FirstSlot < Instr.NumDefs || Next == Dag->getNumArgs() ||
        (UsesDefaults && Operand.Def->isSubClassOf("OperandWithDefaultOps")))
      continue;
    const auto *Parts = dyn_cast<DagInit>(Dag->getArg(Next));
    if (Operand.NumSlots == 1)
      readArgument(Instr, Operand.FirstSlot, Dag, Next, Found);
    else if (Parts && Parts->getNumArgs() == Operand.NumSlots)
      for (unsigned I = 0; I != Operand.NumSlots; ++I)
        readArgument(Instr, Operand.FirstSlot + I, Parts, I, Found);
    ++Next;
  }
}

static bool matchesNegatives(const Init *Leaf) {
  const auto *Named = dyn_cast<DefInit>(Leaf);
  const Record *Def = Named ? Named->getDef() : nullptr;
  if (!Def || !Def->isSubClassOf("ImmWhere") ||
      Def->getValueAsDef("OperandTransform")->getName() != "NOOP_SDNodeXForm")
    return false;
  const DagInit *Condition = Def->getValueAsDag("Condition");
  if (Condition->arg_empty() || Condition->getArg(0)->getAsString() != "Imm")
    return false;
  std::string Test = Condition->getOperator()->getAsString();
  return Test == "IsInt" ||
         (Test == "InRange" && any_of(getNumbersIn(Condition, Def),
                                      [](int64_t Bound) { return Bound < 0; }));
}

void FieldFitter::connect(const DagInit *Source, const Receivers &Found) {
  for (unsigned I = 0; I != Source->getNumArgs(); ++I) {
    if (const auto *Inner = dyn_cast<DagInit>(Source->getArg(I)))
      connect(Inner, Found);
    std::vector<SlotField *> Slots = Found.lookup(Source->getArgNameStr(I));
    for (SlotField *Field : Slots) {
      Field->GetsNegatives |= matchesNegatives(Source->getArg(I));
      for (const SlotField *Other : Slots)
        Field->KeptJointly |= Other->Kept;
    }
  }
}

void FieldFitter::readPatterns() {
  for (const InstrModel &Instr : Target.Instrs) {
    Receivers Found;
    for (const NamedOperand &Operand : Instr.Operands)
      if (Operand.NumSlots == 1)
        Found[Operand.Name] = {&getField(Instr, Operand.FirstSlot)};
    for (const Init *Source : *Instr.Def->getValueAsListInit("Pattern"))
      connect(cast<DagInit>(Source), Found);
  }
  for (const Record *Def : definitionsOf(Target.Records, "Pattern")) {
    Receivers Found;
    for (const Init *Result : *Def->getValueAsListInit("ResultInstrs"))
      readResult(Result, Found);
    connect(Def->getValueAsDag("PatternToMatch"), Found);
  }
}

/// A field may drop the bits that a whole class shares, as when three bits name
/// the registers 8 to 15.
void FieldFitter::checkRegister(const InstrModel &Instr, unsigned No,
                                const Record *Reg) {
  uint64_t Kept = getField(Instr, No).Kept;
  const OperandDesc &Slot = Instr.Slots[No];
  if (Kept == 0 || Slot.Role != OperandDesc::Register)
    return;
  const std::vector<PhysReg> &Members = Target.RegClasses[Slot.RegClass].Order;
  const Record *First =
      Members.empty() ? Reg : Target.Registers[Members[0]].Def;
  if ((Reg->getValueAsInt("HWEncoding") ^ First->getValueAsInt("HWEncoding")) &
      ~Kept)
    PrintFatalError(Instr.Def, describeField(Instr, No, Kept) +
                                   " cannot name both " + First->getName() +
                                   " and " + Reg->getName());
}

/// Zero if a step of the target's own may add more.
static int64_t countEncodedBytes(const Record *Instr) {
  int64_t Bytes = 0;
  for (const Init *Value : Instr->getValueAsDag("Encoding")->getArgs()) {
    const Record *Head = getHeadOf(Value);
    StringRef Name = Head ? Head->getName() : "";
    std::vector<int64_t> Numbers;
    if (Name == "word")
      Numbers = getNumbersIn(cast<DagInit>(Value), Instr);
    if (!Numbers.empty())
      Bytes += Numbers[0];
    else if (!Name.starts_with("relocate") &&
             !is_contained({"bitField", "bitSlice", "bitPart", "distanceFrom"},
                           Name))
      return 0;
  }
  return Bytes;
}

/// The engine trusts the Size of a branch, and of what may fill a delay slot.
void FieldFitter::checkSizes() const {
  bool HasSlots = !definitionsOf(Target.Records, "DelaySlots").empty();
  for (const InstrModel &Instr : Target.Instrs) {
    int64_t Said = Instr.Def->getValueAsInt("Size");
    bool NamesBlock = std::ranges::count(Instr.Slots, OperandDesc::Target,
                                         &OperandDesc::Role) != 0;
    if (Said == 0 || !(HasSlots || NamesBlock))
      continue;
    if (int64_t Bytes = countEncodedBytes(Instr.Def); Bytes && Bytes != Said)
      PrintFatalError(Instr.Def, "'" + Instr.Def->getName() +
                                     "' has a Size of " + Twine(Said) +
                                     ", but its Encoding makes " +
                                     Twine(Bytes) + " bytes");
  }
}

/// Frames are made with registers that are in no class.
void FieldFitter::checkFrameRegisters() {
  auto Check = [&](const Record *Owner, StringRef Role, unsigned No) {
    const InstrModel &Instr = getInstr(Owner->getValueAsDef(Role));
    for (const Record *ABI : definitionsOf(Target.Records, "CallingConvention"))
      for (StringRef Reg : {"StackPointer", "Scratch"})
        if (No < Instr.Slots.size() && !ABI->isValueUnset(Reg))
          checkRegister(Instr, No, ABI->getValueAsDef(Reg));
  };
  for (const Record *Def : definitionsOf(Target.Records, "Moves"))
    for (StringRef Role : {"Load", "Store"})
      Check(Def, Role, 1);
  for (const Record *Def : definitionsOf(Target.Records, "FrameInstructions"))
    for (StringRef Role : {"AddImmediate", "Add", "And"})
      for (unsigned No : {0, 1})
        Check(Def, Role, No);
}

/// A Reach is that of a block, or else an offset, or else an immediate: one
/// that the target encodes itself, or the widest.
std::optional<unsigned> FieldFitter::findReachingSlot(const InstrModel &Instr) {
  if (!Instr.Def->isSubClassOf("Reach"))
    return std::nullopt;
  auto GetRank = [&](unsigned No) {
    const OperandDesc &Slot = Instr.Slots[No];
    return std::tuple(
        Slot.Role == OperandDesc::Target, Slot.Flags & OperandDesc::InAddress,
        getField(Instr, No).Kept == 0, getField(Instr, No).getWidth());
  };
  std::optional<unsigned> Best;
  for (auto [No, Slot] : enumerate(Instr.Slots))
    if (Slot.Role != OperandDesc::Register && !Slot.isPredicate() &&
        getOperandAt(Instr, No).Def->getName() != "symbolic" &&
        (!Best || GetRank(No) > GetRank(*Best)))
      Best = No;
  return Best;
}

/// The numbers that the bits in `Kept` stand for, up to the highest of them.
static ImmediateRange getSpan(uint64_t Kept, bool IsSigned) {
  unsigned Width = std::bit_width(Kept);
  auto Dropped =
      static_cast<uint32_t>(maskTrailingOnes<uint64_t>(Width) & ~Kept);
  if (IsSigned || Width == 64)
    return {minIntN(Width), maxIntN(Width) & ~int64_t{Dropped}, Dropped};
  return {0, static_cast<int64_t>(Kept), Dropped};
}

/// Whether no two numbers of the range differ only above the field.
static bool hasRoom(uint64_t Kept, ImmediateRange Range) {
  unsigned Width = std::bit_width(Kept);
  return Range.Min < 0 && Range.Max >= 0
             ? isIntN(Width, Range.Min) && isIntN(Width, Range.Max)
             : isUIntN(Width, Range.Max - Range.Min);
}

static void requireRoom(const InstrModel &Instr, unsigned No, uint64_t Kept,
                        ImmediateRange Range, int64_t Origin = 0) {
  if (!hasRoom(Kept, {Range.Min - Origin, Range.Max - Origin, 0}))
    PrintFatalError(Instr.Def, describeField(Instr, No, Kept) +
                                   " cannot hold all of " + Twine(Range.Min) +
                                   " to " + Twine(Range.Max));
}

void FieldFitter::checkReach(InstrModel &Instr, unsigned No) {
  const SlotField &Field = getField(Instr, No);
  if (Field.Kept == 0)
    return;
  bool IsBranch = Instr.Slots[No].Role == OperandDesc::Target;
  requireRoom(Instr, No, Field.Kept, Instr.Reach,
              IsBranch ? Field.WordPosition : 0);
  Instr.Reach.ZeroBits |= getSpan(Field.Kept, false).ZeroBits;
}

void FieldFitter::limitImmediate(InstrModel &Instr, unsigned No,
                                 bool HasReach) {
  OperandDesc &Slot = Instr.Slots[No];
  const SlotField &Field = getField(Instr, No);
  if (Field.Kept == 0) {
    if (Slot.Range == 0 && HasReach)
      Slot.Range = Target.addRange(Instr.Reach, Instr.Def);
    return;
  }

  // In a field as wide as a register, both signs mean the same.
  bool IsWhole = all_of(Target.Modes, [&](const PointerMode &Mode) {
    return Field.getWidth() >= Mode.Bits;
  });
  ImmediateRange Range = getSpan(Field.KeptJointly, false);
  if (HasReach && !IsWhole) {
    Range = getSpan(Field.Kept, Instr.Reach.Min < 0);
    // Five bits may stand for 1 to 32.
    if (Instr.Reach.Min < Range.Min ||
        Instr.Reach.Max > (Range.Max | Range.ZeroBits))
      Range = Instr.Reach;
  } else if (Field.GetsNegatives && Field.KeptJointly == Field.Kept &&
             !IsWhole) {
    Range = getSpan(Field.Kept, true);
  } else {
    Range.Min = getSpan(Field.KeptJointly, true).Min;
  }

  if (Slot.Range != 0) {
    ImmediateRange Declared = Target.Ranges[Slot.Range];
    requireRoom(Instr, No, Field.KeptJointly, Declared);
    Declared.ZeroBits |= Range.ZeroBits;
    if (HasReach) {
      Declared.Min = std::max(Declared.Min, Range.Min);
      Declared.Max = std::min(Declared.Max, Range.Max);
    }
    Range = Declared;
  }
  Slot.Range = Target.addRange(Range, Instr.Def);
}

void fitOperandsToFields(TargetModel &Target) { FieldFitter(Target).run(); }

} // namespace dagsel::tblgen
