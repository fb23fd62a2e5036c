// Splits calls, returns and a function's own arguments by the target's ABI.
// Calls.cpp has the caller's side, CallEntry.cpp the callee's, TailCalls.cpp
// the jumps, and CallPieces.cpp what they share.
#pragma once

#include "SelectionDAG/Legalize/Legalizer.h"
#include "dagsel/Support/SmallList.h"

namespace dagsel {

class CallLowering {
public:
  explicit CallLowering(Legalizer &L) : L(L) {}

  void beginFunction(const SelectionDAG &NewSource);
  /// Gives the entry block its parameters, and a value for each argument.
  void lowerFormalArguments(llvm::MutableArrayRef<SDValue> Values);
  void lowerCall(SDValue Callee, llvm::ArrayRef<SDValue> Args,
                 const Signature &Sig, llvm::MutableArrayRef<SDValue> Results);
  /// Ends the block with a jump, or builds nothing and returns false.
  bool lowerTailCall(SDValue Callee, llvm::ArrayRef<SDValue> Args,
                     const Signature &Sig);
  void lowerReturn(llvm::ArrayRef<SDValue> Results);
  void lowerVAStart(SDValue List);
  std::optional<ValuePair> lowerDynamicAllocation(const NodeDesc &Desc);

private:
  using PieceList = SmallList<ArgPart, 12>;
  using RegisterList = SmallList<PhysReg, 16>;

  /// Where the values of one signature go.
  struct Layout {
    PieceList Args, Results;
    ArgumentUsage Used;
    /// The results go to memory, and `Args` starts with its address.
    bool HasHiddenPointer = false;
    /// The bytes that the callee takes off the stack.
    uint32_t Popped = 0;
  };
  /// A value travels as `Count` carriers, each converted to `PassingVT`. A
  /// scalar is its own carrier.
  struct Passing {
    MVT CarrierVT, PassingVT;
    unsigned Count;
    Extension Extends;
    /// How many bits of `PassingVT` lie below the value.
    uint8_t Shift = 0;
  };
  /// The operands of a lowered call, and the registers of all but the callee.
  struct Outgoing {
    PartList Ops;
    RegisterList Registers;
  };

  void computeLayout(const Signature &Sig, Layout &Where) const;
  void checkSignature(const Signature &Sig, const Layout &Where) const;
  uint32_t countPoppedBytes(const Signature &Sig, ArgumentUsage Used) const;
  /// Returns whether each value is one piece that IsWhole.
  bool appendPieces(const Signature &Sig, bool IsResult,
                    PieceList &Pieces) const;
  Passing getPassing(const ArgInfo &Arg, const Signature &Sig,
                     bool IsResult) const;
  void split(SDValue V, const Passing &How, PartList &Parts);
  void splitCarrier(SDValue V, const Passing &How, PartList &Parts);
  SDValue join(MVT VT, const Passing &How, llvm::ArrayRef<SDValue> Parts);
  SDValue joinCarrier(const Passing &How, llvm::ArrayRef<SDValue> Parts);
  unsigned countReferences(const ArgInfo &Arg, const Passing &How,
                           const Signature &Sig) const;
  SDValue receiveByReference(llvm::ArrayRef<SDValue> Addresses,
                             const ArgInfo &Arg, const Signature &Sig);
  void splitArguments(llvm::ArrayRef<SDValue> Args, const Signature &Sig,
                      const Layout &Where, bool IsTailCall, PartList &Parts);
  SDValue getIncomingArea();
  SDValue receiveByValWords(const ArgPart &Piece, const ArgInfo &Arg,
                            unsigned &NextParam);
  void passArguments(const Signature &Sig, const Layout &Where,
                     llvm::ArrayRef<SDValue> Parts, SDValue StackArea,
                     Outgoing &Call);
  void passShiftedArguments(const Signature &Sig, const Layout &Where,
                            llvm::ArrayRef<SDValue> Parts, int64_t Shift,
                            Outgoing &Call);
  void receiveResults(SDValue Call, const Signature &Sig, const Layout &Where,
                      llvm::MutableArrayRef<SDValue> Results);
  const char *findTailCallObstacle(SDValue Callee, llvm::ArrayRef<SDValue> Args,
                                   const Signature &Sig,
                                   const Layout &Where) const;
  void reserveForTailCalls();
  void popArguments(int64_t Bytes);
  SDValue getOutgoingArea(ArgumentUsage Used);
  bool sourceContains(ISD::NodeType Opc) const;
  bool sourceHasMustTailCall() const;

  Legalizer &L;
  const SelectionDAG *Source = nullptr;
  PassingRules Rules;

  // The function that is being built.
  Layout Own;
  SDValue IncomingArea, VariadicSaveArea, SRetPointer;
  bool ReadsVarArgs = false;
  /// By parameter, as far as the last that is passed by reference.
  std::vector<SDValue> IncomingReferences;
  /// The bytes below its own arguments that its tail calls may use too.
  uint32_t Reserve = 0;
  /// What the calls need of the stack pointer. Zero until it is asked for.
  int64_t CallAlignment = 0;
  std::optional<uint32_t> OutgoingObject;
  /// Only known once there is an `OutgoingObject`.
  bool StackMoves = false;
  std::vector<ExtraRegister> VariadicRegisters;
};

} // namespace dagsel
