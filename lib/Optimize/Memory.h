// Which accesses may touch the same bytes.
#pragma once

#include "Optimize/Flow.h"
#include "Optimize/Library.h"

namespace dagsel::opt {

/// Some bytes of memory.
struct Place {
  enum Kind : uint8_t { Unknown, Value, Frame, Global };
  /// A bit for each alias class that it may be in. The lowest is for none.
  uint64_t Classes = 0;
  /// Or else a bit for each private object, modulo 64.
  uint64_t Objects = 0;
  /// Unless the kind is unknown: `Size` bytes at `Offset` from a value, a frame
  /// object or a symbol.
  int64_t Offset = 0;
  uint32_t Size = 0, Base = 0;
  Kind Of = Unknown;

  bool isEmpty() const { return (Classes | Objects) == 0; }
  bool startsAt(const Place &Other) const {
    return Of == Other.Of && Base == Other.Base && Offset == Other.Offset;
  }
  void include(const Place &Other) {
    Classes |= Other.Classes;
    Objects |= Other.Objects;
  }
  /// Makes it start `Offset` bytes after `Address`, a value of either form.
  template <typename Graph> void moveTo(const Graph &Code, SDValue Address);
};

template <typename Graph>
void Place::moveTo(const Graph &Code, SDValue Address) {
  constexpr unsigned MaxSums = 8, OffsetBits = 30;
  const Node *N = &Code[Address];
  unsigned Bits = std::min(N->VT.getScalarSizeInBits(), 64U);
  uint64_t Sum = Offset;
  for (unsigned Depth = 0; Depth != MaxSums && N->Opc == ISD::ADD &&
                           Code[N->Ops[1]].Opc == ISD::Constant;
       ++Depth) {
    Sum += Code[N->Ops[1]].Payload;
    Address = N->Ops[0];
    N = &Code[Address];
  }
  Of = N->Opc == ISD::FrameIndex      ? Frame
       : N->Opc == ISD::GlobalAddress ? Global
                                      : Value;
  Base = Of == Value ? Address.Id : static_cast<uint32_t>(N->Payload);
  if (Of == Global)
    Sum += N->getSymbolOffset();
  Offset = llvm::SignExtend64(Sum, Bits);
  // Small offsets can be compared without a thought of wrapping.
  if (!llvm::isInt<OffsetBits>(Offset))
    Of = Unknown;
}

/// Keeps its memory from one function to the next.
class Memory {
public:
  struct LoopWrites {
    /// The first few, each with its node.
    llvm::SmallVector<std::pair<Place, SDValue>, 2> Listed;
    Place Others;
    bool HasCall = false;
  };

  explicit Memory(const Library &Known) : Known(Known) {}
  /// Finds the private objects of a pruned body: those of its frame whose
  /// addresses go nowhere but to its own plain accesses.
  void findObjects(const Body &Function, const Flow &Graph);
  /// After that, lists what each loop may write.
  void summarizeLoops(const Flow &Graph);

  bool hasObjects() const {
    return !Sources.empty() && llvm::is_contained(Escapes, false);
  }
  /// The private object that `Address` points into, or None.
  uint32_t getObject(SDValue Address) const {
    uint32_t Object = Address.Id < Sources.size() ? Sources[Address.Id] : None;
    return Object != None && !Escapes[Object] ? Object : None;
  }
  /// The position of the address among the operands of an access, whose second
  /// address, if it has one, comes next.
  static unsigned getAddressPosition(const Node &Access) {
    return ISD::isStore(Access.Opc) ? 1 : 0;
  }
  /// What the load, store, memset or copy `Access` touches by way of `Address`,
  /// but not yet where it starts.
  Place describe(SDValue Access, SDValue Address) const;
  /// The same, and where it starts in the body.
  Place locate(SDValue Access, SDValue Address) const;
  /// What any effect may write. Where it starts is left unknown, but `Address`
  /// is set if it has one.
  Place describeWrite(SDValue Effect, SDValue &Address) const;
  bool mayOverlap(const Place &A, const Place &B) const;
  /// Whether reading it can never fault.
  bool isReadable(const Place &Read) const;
  const LoopWrites &getWrites(uint32_t Loop) const { return Loops[Loop]; }

private:
  void followAddresses(SDValue V);
  bool isDistinct(const Place &Where) const;

  const Library &Known;
  const Body *Code = nullptr;
  /// By value: the frame object that it is computed from.
  std::vector<uint32_t> Sources;
  std::vector<uint8_t> Escapes;
  std::vector<LoopWrites> Loops;
};

constexpr bool isBlockAccess(ISD::NodeType Opc) {
  return Opc >= ISD::MEMCPY && Opc <= ISD::MEMSET;
}
/// A load, a store, a memset or a copy that is not volatile.
inline bool isPlainAccess(const Node &N) {
  return (ISD::isLoad(N.Opc) || ISD::isStore(N.Opc) || isBlockAccess(N.Opc)) &&
         !N.getMemOperand().IsVolatile;
}

} // namespace dagsel::opt
