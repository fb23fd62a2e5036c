#include "Prove/State.h"

using namespace llvm;

namespace dagsel::prove {

State::State(Query &Q)
    : HasJumped(Q.Z.bool_val(false)),
      Destination(Q.getInput("not_taken", Q.Desc.PointerWidth)), Q(&Q) {}

z3::expr State::getRegister(const Record *Register) const {
  unsigned Width = Q->Desc.getRegisterWidth(Register);
  if (const Record *Constant = Q->Desc.findMeaning(Register))
    return Q->Z.bv_val(Constant->getValueAsInt("Constant"), Width);
  auto Found = Registers.find(Register);
  return Found != Registers.end() ? Found->second
                                  : Q->getInput(Register->getName(), Width);
}

void State::setRegister(const Record *Register, const z3::expr &When,
                        const z3::expr &Bits) {
  Registers.insert_or_assign(
      Register,
      When.is_true() ? Bits : z3::ite(When, Bits, getRegister(Register)));
}

static z3::expr offsetBy(const z3::expr &Address, unsigned Offset) {
  return Address + Address.ctx().bv_val(Offset, widthOf(Address));
}

z3::expr State::readMemory(const z3::expr &Address, unsigned Bytes) const {
  z3::expr Initial = Q->readInitialMemory(Address, Bytes);
  if (Writes.empty())
    return Initial;
  std::vector<z3::expr> Lanes;
  for (unsigned I = 0; I != Bytes; ++I) {
    z3::expr At = offsetBy(Address, I), Byte = getLane(Initial, I, 8);
    for (const Access &Write : Writes)
      for (unsigned J = 0; J != widthOf(Write.Data) / 8; ++J)
        Byte = z3::ite(Write.Happens && At == offsetBy(Write.Address, J),
                       getLane(Write.Data, J, 8), Byte);
    Lanes.push_back(Byte);
  }
  return joinLanes(Lanes);
}

static z3::expr touches(ArrayRef<Access> Accesses, const z3::expr &Address) {
  z3::expr Any = Address.ctx().bool_val(false);
  for (const Access &A : Accesses)
    Any = Any || (A.Happens && z3::ult(Address - A.Address,
                                       static_cast<int>(widthOf(A.Data) / 8)));
  return Any;
}

/// Comparing whole accesses spares the solver most arithmetic on addresses.
static void requireCovered(Query &Q, ArrayRef<Access> Accesses,
                           ArrayRef<Access> Allowed, const Twine &Subject) {
  for (const Access &A : Accesses) {
    z3::expr IsCovered = !A.Happens;
    for (const Access &Other : Allowed)
      if (widthOf(A.Data) <= widthOf(Other.Data))
        IsCovered = IsCovered || (Other.Happens && A.Address == Other.Address);
    z3::expr EachByte = Q.Z.bool_val(true);
    for (unsigned I = 0; I != widthOf(A.Data) / 8; ++I)
      EachByte = EachByte && touches(Allowed, offsetBy(A.Address, I));
    Q.require(Side::Result, IsCovered || EachByte, Subject);
  }
}

void State::mustMatch(const State &Source, const z3::expr &Applies) const {
  if (!HasJumped.is_false() || !Source.HasJumped.is_false())
    Q->Goals.push_back(
        {"the destination", Applies, Source.Destination, Destination});
  std::vector<Access> Readable = Source.Reads;
  append_range(Readable, Source.Writes);
  requireCovered(*Q, Reads, Readable, "that the source reads those bytes too");
  if (Writes.empty() && Source.Writes.empty())
    return;
  // Whole values show the solver which NaN or other choice the source needs.
  if (Writes.size() == 1 && Source.Writes.size() == 1 &&
      widthOf(Writes[0].Data) == widthOf(Source.Writes[0].Data)) {
    if (!Q->Outcome)
      Q->Outcome = Writes[0].Data;
    const Access &Wanted = Source.Writes[0], &Made = Writes[0];
    Q->require(Side::Result, Wanted.Happens == Made.Happens,
               "that both store or neither does");
    Q->Goals.push_back(
        {"the stored value", Applies && Made.Happens, Wanted.Data, Made.Data});
    Q->Goals.push_back({"the address of the store", Made.Happens,
                        Wanted.Address, Made.Address});
    return;
  }
  requireCovered(*Q, Writes, Source.Writes,
                 "that the source writes those bytes too");
  z3::expr Probe = Q->getInput("the byte's address", Q->Desc.PointerWidth);
  Q->Goals.push_back(
      {"the byte", Applies, Source.readMemory(Probe, 1), readMemory(Probe, 1)});
}

} // namespace dagsel::prove
