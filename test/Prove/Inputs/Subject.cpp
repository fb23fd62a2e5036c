// The solver finds the first operands that meet the instruction's requirements.
// Each trial then changes them one at a time, and keeps the changes that do
// too.

#include "Subject.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {

static bool isPlainRegister(const OperandDesc &Slot) {
  return Slot.Role == OperandDesc::Register && !Slot.isOptionalDef();
}

Subject::Subject(const Description &Desc, const InstrModel &Instr,
                 const StageLayout &Places, Sampler &Random)
    : Desc(Desc), Places(Places), Target(*Desc.Target), Instr(Instr),
      Random(Random), Q(getContext(), Desc, {}), Machine(Q), Requirements(Q.Z) {
  Q.Way.FixMemory = [this](const z3::expr &Address) {
    while (Words.size() != Stage().Memory.size())
      Words.push_back(Q.getInput("word " + Twine(Words.size()), 64));
    z3::expr Offset = (Address - static_cast<int>(MemoryAddress)).extract(4, 0);
    return z3::lshr(joinLanes(Words), z3::zext(Offset, 251) * 8).extract(7, 0);
  };
  makeSlots();
  Defs = execute(Q, Machine, Side::Source, Instr, Slots);
  Requirements = Q.Z.bool_val(true);
  for (const z3::expr &Assumption : Q.Assumptions)
    Requirements = Requirements && Assumption;
  Requirements = Requirements.simplify();
  z3::solver Solver(Q.Z, z3::solver::simple());
  Solver.add(Requirements);
  if (Solver.check() == z3::sat)
    for (const NamedTerm &Input : Q.Inputs)
      Values.push_back(Solver.get_model().eval(Input.Bits, true));
}

void Subject::makeSlots() {
  Slots = getSlotInputs(Q, Instr);
  z3::expr IsPredicated = Q.Z.bool_val(false);
  for (const NamedOperand &Operand : Instr.Operands) {
    Value &First = Slots[Operand.FirstSlot];
    if (Operand.Def->isSubClassOf("PredicateOperand"))
      IsPredicated = First.Bits != getAlways(Q.Z, Operand);
    if (Operand.Def->isSubClassOf("OptionalDefOperand") &&
        Operand.Def->getValueAsBit("IsSetUnlessPredicated"))
      First = {toBit(!IsPredicated)};
  }
  for (auto [Slot, Given] : zip(Instr.Slots, Slots)) {
    if (Slot.Role == OperandDesc::Target)
      Given = {Q.Z.bv_val(TakenAddress, Desc.PointerWidth)};
    if (const Record *Fixed = Target.Registers[Slot.FixedReg].Def;
        Fixed && Desc.findMeaning(Fixed))
      Given = {Machine.getRegister(Fixed)};
    if (Slot.isTied())
      Slots[Slot.TiedTo] = Given;
  }
  Machine.Destination = Q.Z.bv_val(NextAddress, Desc.PointerWidth);
}

z3::model Subject::makeModel(bool UnknownBit) const {
  z3::model Model(Q.Z);
  auto Assign = [&](const z3::expr &Variable, z3::expr Bits) {
    z3::func_decl Name = Variable.decl();
    Model.add_const_interp(Name, Bits);
  };
  for (auto [Input, Bits] : zip(Q.Inputs, Values))
    Assign(Input.Bits, Bits);
  for (const Choice &Unknown : Q.Choices)
    Assign(Unknown.Bits, Q.Z.bv_val(-int{UnknownBit}, widthOf(Unknown.Bits)));
  return Model;
}

z3::expr Subject::evaluate(const z3::expr &Term, bool UnknownBit) const {
  return Term.is_true() ? Term : makeModel(UnknownBit).eval(Term, true);
}

std::optional<size_t> Subject::findInput(const z3::expr &Term) const {
  for (auto [No, Input] : enumerate(Q.Inputs))
    if (z3::eq(Input.Bits, Term))
      return No;
  return std::nullopt;
}

bool Subject::isImmediate(size_t Input) const {
  return any_of(Slots, [&](const Value &Slot) {
    return Slot.IsUnsized && z3::eq(Slot.Bits, Q.Inputs[Input].Bits);
  });
}

void Subject::vary(size_t Input, unsigned Kind) {
  constexpr unsigned MaxTries = 12;
  z3::expr Old = Values[Input];
  unsigned Width = widthOf(Old);
  for (unsigned Try = 0; Try != MaxTries; ++Try) {
    const z3::expr &Other = Values[Random.below(Values.size())];
    if (isImmediate(Input))
      Values[Input] = Q.Z.bv_val(Random.makeImmediate(), 64);
    else if (Random.below(4) == 0 && widthOf(Other) == Width && Width != 1)
      Values[Input] = Other;
    else
      Values[Input] = toNumeral(Q.Z, Random.makeData(Width, Kind));
    if (isValid())
      return;
    Values[Input] = Old;
  }
}

/// Adds the difference to each input in turn, until that has the right effect.
bool Subject::steer(const z3::expr &Address, uint64_t Wanted) {
  uint64_t Distance = Wanted - evaluate(Address).get_numeral_uint64();
  for (size_t Input = 0; Input != Values.size() && Distance != 0; ++Input) {
    z3::expr Old = Values[Input];
    if (isImmediate(Input) || widthOf(Old) != widthOf(Address))
      continue;
    Values[Input] =
        Q.Z.bv_val(Old.get_numeral_uint64() + Distance, widthOf(Old));
    if (evaluate(Address).get_numeral_uint64() == Wanted && isValid())
      return true;
    Values[Input] = Old;
  }
  return Distance == 0;
}

std::vector<PhysReg> Subject::chooseRegisters() {
  RegUnitMask Taken = 0;
  std::vector<PhysReg> Registers;
  for (const OperandDesc &Slot : Instr.Slots)
    Taken |= Target.Registers[Registers.emplace_back(Slot.FixedReg)].Units;
  for (auto [Slot, Register] : zip(Instr.Slots, Registers)) {
    if (Slot.isTied())
      Register = Registers[Slot.TiedTo];
    while (isPlainRegister(Slot) && Register == 0) {
      ArrayRef<PhysReg> Order = Target.RegClasses[Slot.RegClass].Order;
      PhysReg Drawn = Order[Random.below(Order.size())];
      if ((Target.Registers[Drawn].Units & Taken) == 0 &&
          !Desc.findMeaning(Target.Registers[Drawn].Def))
        Register = Drawn;
    }
    Taken |= Target.Registers[Register].Units;
  }
  shareWithUse(Registers);
  return Registers;
}

/// Gives the first def the register of a use, where the allocator could.
void Subject::shareWithUse(std::vector<PhysReg> &Registers) {
  if (Instr.NumDefs == 0)
    return;
  const OperandDesc &Def = Instr.Slots[0];
  size_t Use = Random.below(Registers.size());
  if (Use >= Instr.NumDefs && isPlainRegister(Instr.Slots[Use]) &&
      Def.FixedReg == 0 && !Def.isEarlyClobber() &&
      none_of(Instr.Slots, [](OperandDesc Slot) { return Slot.isTied(); }) &&
      is_contained(Target.RegClasses[Def.RegClass].Order, Registers[Use]) &&
      findInput(Slots[Use].Bits))
    Registers[0] = Registers[Use];
}

Stage Subject::makeStart(ArrayRef<PhysReg> Registers) {
  // A def starts as the use that has its register.
  for (unsigned Def = 0; Def != Instr.NumDefs; ++Def)
    for (unsigned Use = Instr.NumDefs; Use != Registers.size(); ++Use)
      if (Registers[Def] == Registers[Use])
        Values[*findInput(Slots[Def].Bits)] = evaluate(Slots[Use].Bits);

  Stage Start{};
  for (size_t At = 0; At != offsetof(Stage, Flags); ++At)
    Start.bytes()[At] = Random.below(256);
  for (const Record *Flag : Desc.Flags)
    Places.write(Start, Flag, APInt(1, Random.below(2)));
  for (auto [Input, Bits] : zip(Q.Inputs, Values))
    if (const Record *Register = Desc.Records.getDef(Input.Name);
        Register && Input.Name != "not_taken")
      Places.write(Start, Register, toAPInt(Bits));
  for (auto [Slot, Given, Register] : zip(Instr.Slots, Slots, Registers))
    if (std::optional<size_t> Input = findInput(Given.Bits);
        Input && isPlainRegister(Slot))
      Places.write(Start, Target.Registers[Register].Def,
                   toAPInt(Values[*Input]));
  for (auto [Word, Place] : zip(Words, Start.Memory))
    Place = Values[*findInput(Word)].get_numeral_uint64();
  return Start;
}

Stage Subject::predict(Stage Image, ArrayRef<PhysReg> Registers,
                       bool UnknownBit) const {
  z3::model Model = makeModel(UnknownBit);
  auto Get = [&](const z3::expr &Term) {
    return toAPInt(Model.eval(Term, true));
  };
  for (auto [Def, Register] : zip(Defs, Registers))
    Places.write(Image, Target.Registers[Register].Def, Get(Def));
  for (const auto &[Register, Bits] : Machine.Registers)
    Places.write(Image, Register, Get(Bits));
  for (const Access &Write : Machine.Writes)
    if (Model.eval(Write.Happens, true).is_true())
      StoreIntToMemory(Get(Write.Data),
                       Image.bytes() +
                           (Get(Write.Address).getZExtValue() - StageAddress),
                       widthOf(Write.Data) / 8);
  Image.Exit = Get(Machine.Destination) == TakenAddress;
  return Image;
}

std::optional<Trial> Subject::draw(unsigned Kind, MachineFunction &MF) {
  if (Values.empty())
    return std::nullopt;
  for (size_t Input = 0; Input != Values.size(); ++Input)
    vary(Input, Kind);
  for (const auto *Accesses : {&Machine.Reads, &Machine.Writes})
    if (!Accesses->empty() && !steer(Accesses->front().Address, MemoryAddress))
      return std::nullopt;
  if (evaluate(Machine.HasJumped).is_true() &&
      !steer(Machine.Destination, TakenAddress))
    return std::nullopt;

  std::vector<PhysReg> Registers = chooseRegisters();
  Trial Made{makeStart(Registers), {}, {}, Instr.Def->getName().str()};
  Made.Expected = predict(Made.Start, Registers, false);
  Made.IsKnown =
      Q.Choices.empty() ? Made.Expected : predict(Made.Start, Registers, true);
  for (size_t At = 0; At != sizeof(Stage); ++At)
    Made.IsKnown.bytes()[At] ^= ~Made.Expected.bytes()[At];
  Made.Registers = Registers;

  std::vector<MachineOperand> Ops;
  z3::model Model = makeModel(false);
  for (auto [Slot, Given, Register] : zip(Instr.Slots, Slots, Registers)) {
    APInt Bits = toAPInt(Model.eval(Given.Bits, true));
    if (Slot.Role == OperandDesc::Target)
      Ops.push_back(MachineOperand::indexed(MachineOperand::Block, 0));
    else if (Slot.Role == OperandDesc::Immediate)
      Ops.push_back(MF.makeImm(Bits.getSExtValue()));
    else if (Slot.isOptionalDef() && Bits == 0)
      Ops.emplace_back();
    else
      Ops.push_back(MachineOperand::physical(
          Register, Ops.size() < Instr.NumDefs || Slot.isOptionalDef()));
    Made.Text += " " +
                 (isPlainRegister(Slot)
                      ? Target.Registers[Register].Def->getName().str() + "="
                      : "") +
                 spellBits(Bits);
  }
  MF.append(Target.numberOf(Instr.Def), Ops);
  Made.Text += ", flags " + spellBits(APInt(64, Made.Start.Flags));
  if (!Words.empty())
    Made.Text += ", memory " + spellBits(APInt(256, Made.Start.Memory));
  return Made;
}

} // namespace dagsel::prove
