// The first alternative that suits all operands is taken. Of an operand's
// codes, a constant is best. Otherwise a value stays in memory if it is there,
// and goes to a register if it is not, while registers last.
//
// The allocator knows only whole classes and single registers. So where a code
// allows a few, such as those with a high byte or the even ones, one is picked
// here.

#include "LLVMImport/AsmConstraints.h"

#include "llvm/ADT/StringExtras.h"

namespace dagsel {

using llvm::ArrayRef;
using llvm::StringRef;

namespace {

class Placer {
public:
  Placer(const TargetLowering &Target,
         llvm::MutableArrayRef<AsmRequest> Requests, ArrayRef<PhysReg> Clobbers)
      : Target(Target), Requests(Requests), Clobbered(getUnits(Clobbers)) {}

  /// Returns the operand that has no place, or null.
  const AsmRequest *tryAlternative(size_t Number) {
    ForReading = ForWriting = Clobbered | Target.getReservedByUser();
    InMemory.assign(Requests.size(), {});
    for (AsmRequest &Each : Requests)
      Each.TiedTo = findTie(getCodes(Each, Number), Each);
    for (AsmRequest &Each : Requests)
      if (!choose(Each, getCodes(Each, Number)))
        return &Each;
    relieve();
    // Those that have no choice come first.
    for (bool HasChoice : {false, true})
      for (AsmRequest &Each : Requests)
        if (HasChoice == (Each.Place.Among.size() > Each.Place.NumParts) &&
            !Each.TiedTo && !pickRegisters(Each))
          return &Each;
    for (AsmRequest &Each : Requests)
      if (Each.TiedTo)
        Each.Registers = Requests[*Each.TiedTo].Registers;
    return nullptr;
  }

  static ArrayRef<std::string> getCodes(const AsmRequest &Request,
                                        size_t Alternative) {
    return Request
        .Alternatives[std::min(Alternative, Request.Alternatives.size() - 1)];
  }

private:
  RegUnitMask getUnits(ArrayRef<PhysReg> Registers) const {
    RegUnitMask Units = 0;
    for (PhysReg Reg : Registers)
      Units |= Target.getTables().NamedRegisters[Reg].Units;
    return Units;
  }
  size_t numberOf(const AsmRequest &Request) const {
    return &Request - Requests.data();
  }
  bool isTied(const AsmRequest &Output) const {
    return llvm::any_of(Requests, [&](const AsmRequest &Input) {
      return Input.TiedTo == numberOf(Output);
    });
  }

  std::optional<unsigned> findTie(ArrayRef<std::string> Codes,
                                  const AsmRequest &Input) const {
    for (StringRef Code : Codes)
      if (unsigned No = 0; !Code.getAsInteger(10, No) && No < numberOf(Input) &&
                           Requests[No].Value.IsOutput)
        return No;
    return std::nullopt;
  }

  bool choose(AsmRequest &Request, ArrayRef<std::string> Codes) {
    if (Request.TiedTo) {
      Request.Place = Requests[*Request.TiedTo].Place;
      return bool(Request.Value.VT);
    }
    AsmPlace Constant, Held, Memory;
    auto Consider = [&](StringRef Code) {
      AsmPlace Place = Target.findAsmPlace(Code, Request.Value);
      AsmPlace &Best = Place.Role == AsmOperand::Constant ? Constant
                       : Place.Role == AsmOperand::Memory ? Memory
                                                          : Held;
      // A whole class is better than a few registers.
      if (Place && (!Best || (!Best.Among.empty() && Place.Among.empty())))
        Best = std::move(Place);
    };
    for (StringRef Code : Codes) {
      Consider(Code);
      if (Code == "g" || Code == "X")
        for (StringRef Plain : {"i", "r", "m"})
          Consider(Plain);
    }
    bool StaysInMemory = Request.IsIndirect && !isTied(Request);
    if (Constant || (Memory && (StaysInMemory || !Held))) {
      Request.Place = Constant ? Constant : Memory;
    } else {
      Request.Place = Held;
      if (!isTied(Request))
        InMemory[numberOf(Request)] = Memory;
    }
    return bool(Request.Place);
  }

  /// Sends the last operands that allow it to memory, until the rest fit.
  void relieve() {
    constexpr int ForTheFrame = 2;
    MVT Word = Target.getDataLayout().PointerVT;
    int Free = -ForTheFrame;
    for (const NamedRegister &Reg : Target.getTables().NamedRegisters)
      Free += (Reg.Types >> index(Word.getSimple()) & 1) &&
              !(Reg.Units & ForReading);
    auto Count = [&](const AsmRequest &Each) -> int {
      if (Each.Place.Role == AsmOperand::Memory)
        return 1;
      return Each.Place.Held == Word && !Each.TiedTo ? Each.Place.NumParts : 0;
    };
    for (const AsmRequest &Each : Requests)
      Free -= Count(Each);
    for (AsmRequest &Each : llvm::reverse(Requests))
      if (Free < 0 && InMemory[numberOf(Each)]) {
        Free += Count(Each);
        Each.Place = InMemory[numberOf(Each)];
      }
  }

  bool pickRegisters(AsmRequest &Request) {
    const AsmPlace &Place = Request.Place;
    Request.Registers.assign(Place.NumParts, 0);
    bool Writes = Request.Value.IsOutput;
    bool Reads = !Writes || Request.IsEarly || isTied(Request);
    RegUnitMask Taken = (Reads ? ForReading : 0) | (Writes ? ForWriting : 0);
    for (ArrayRef<PhysReg> Rest = Place.Among; Rest.size() >= Place.NumParts;
         Rest = Rest.drop_front(Place.NumParts)) {
      ArrayRef<PhysReg> Group = Rest.take_front(Place.NumParts);
      RegUnitMask Units = getUnits(Group);
      if ((Units & Taken) && Place.Among.size() > Place.NumParts)
        continue;
      ForReading |= Reads ? Units : 0;
      ForWriting |= Writes ? Units : 0;
      Request.Registers = Group;
      return true;
    }
    return Place.Among.empty();
  }

  const TargetLowering &Target;
  llvm::MutableArrayRef<AsmRequest> Requests;
  RegUnitMask Clobbered, ForReading = 0, ForWriting = 0;
  /// By operand: where one that is in a register could be instead.
  std::vector<AsmPlace> InMemory;
};

} // namespace

std::string placeOperands(const TargetLowering &Target,
                          llvm::MutableArrayRef<AsmRequest> Requests,
                          ArrayRef<PhysReg> Clobbers) {
  size_t NumAlternatives = 1;
  for (const AsmRequest &Each : Requests)
    NumAlternatives = std::max(NumAlternatives, Each.Alternatives.size());
  Placer Places(Target, Requests, Clobbers);
  const AsmRequest *Homeless = nullptr;
  for (size_t Number = 0; Number != NumAlternatives; ++Number) {
    Homeless = Places.tryAlternative(Number);
    if (!Homeless)
      return {};
  }
  const AsmValue &V = Homeless->Value;
  std::string What = V.isNumber() ? "the number " + std::to_string(V.Signed)
                     : V.VT       ? "a value of type " + V.VT.getName()
                                  : "an aggregate";
  return "inline assembly has no place for " + What +
         " under the constraint '" +
         llvm::join(Placer::getCodes(*Homeless, NumAlternatives), "") + "'";
}

} // namespace dagsel
