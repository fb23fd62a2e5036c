// What one side of a rule has done to the registers, to memory and to the flow
// of control.
#pragma once

#include "dagsel/Prove/Query.h"

namespace dagsel::prove {

struct Access {
  z3::expr Happens, Address, Data;
};

class State {
public:
  explicit State(Query &Q);

  /// Of a Register or a Flag.
  z3::expr getRegister(const llvm::Record *Register) const;
  void setRegister(const llvm::Record *Register, const z3::expr &When,
                   const z3::expr &Bits);
  /// Little-endian.
  z3::expr readMemory(const z3::expr &Address, unsigned Bytes) const;
  /// Adds the goals that memory and control end as they do in `Source`, and
  /// that no byte is touched that it does not touch.
  void mustMatch(const State &Source, const z3::expr &Applies) const;

  std::map<const llvm::Record *, z3::expr, llvm::LessRecordByID> Registers;
  std::vector<Access> Reads, Writes;
  z3::expr HasJumped;
  /// Until there is a jump, the input `not_taken`.
  z3::expr Destination;

private:
  Query *Q;
};

} // namespace dagsel::prove
