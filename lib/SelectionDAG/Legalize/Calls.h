// Splits calls, returns and a function's own arguments by the target's ABI.
#pragma once

#include "SelectionDAG/Legalize/Legalizer.h"
#include "dagsel/Support/SmallList.h"

namespace dagsel {

class CallLowering {
public:
  explicit CallLowering(Legalizer &L) : L(L) {}

  void beginFunction(const SelectionDAG &NewSource);
  void lowerFormalArguments(llvm::MutableArrayRef<SDValue> Values);
  void lowerCall(SDValue Callee, llvm::ArrayRef<SDValue> Args,
                 const Signature &Sig, llvm::MutableArrayRef<SDValue> Results);
  bool lowerTailCall(SDValue Callee, llvm::ArrayRef<SDValue> Args,
                     const Signature &Sig);
  void lowerReturn(llvm::ArrayRef<SDValue> Results);
  void lowerVAStart(SDValue List);

private:
  using PieceList = SmallList<ArgPart, 12>;
  using RegisterList = SmallList<PhysReg, 16>;

  /// Where the values of one signature go.
  struct Layout {
    PieceList Args, Results;
    ArgumentUsage Used;
    /// The results go to memory, and `Args` starts with its address.
    bool HasHiddenPointer = false;
  };
  /// The operands of a lowered call, and the registers of all but the callee.
  struct Outgoing {
    PartList Ops;
    RegisterList Registers;
  };

  void computeLayout(const Signature &Sig, Layout &Where) const;
  void appendPieces(const Signature &Sig, bool IsResult,
                    PieceList &Pieces) const;
  void split(SDValue V, const ArgInfo &Arg, MVT PassingVT, PartList &Parts);
  SDValue join(const ArgInfo &Arg, MVT PassingVT,
               llvm::ArrayRef<SDValue> Parts);
  void splitArguments(llvm::ArrayRef<SDValue> Args, const Signature &Sig,
                      PartList &Parts);
  void passArguments(const Signature &Sig, const Layout &Where,
                     llvm::ArrayRef<SDValue> Parts, SDValue StackArea,
                     Outgoing &Call);
  void receiveResults(SDValue Call, const Signature &Sig, const Layout &Where,
                      llvm::MutableArrayRef<SDValue> Results);
  const char *findTailCallObstacle(llvm::ArrayRef<SDValue> Args,
                                   const Signature &Sig,
                                   const Layout &Where) const;
  SDValue getOutgoingArea(ArgumentUsage Used);
  bool sourceContains(ISD::NodeType Opc) const;
  bool sourceHasMustTailCall() const;

  Legalizer &L;
  const SelectionDAG *Source = nullptr;

  // The function that is being built.
  Layout Own;
  SDValue IncomingArea, VariadicSaveArea, SRetPointer;
  std::optional<uint32_t> OutgoingObject;
  /// Only known once there is an `OutgoingObject`.
  bool StackMoves = false;
  std::vector<ExtraRegister> VariadicRegisters;
};

} // namespace dagsel
