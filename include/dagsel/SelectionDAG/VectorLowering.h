// What the lowerings of targets with 128-bit vector registers have in common.
#pragma once

#include "dagsel/SelectionDAG/TargetLowering.h"
#include "dagsel/SelectionDAG/VectorQueries.h"
#include "dagsel/Support/SmallList.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace dagsel {

/// What a lane of a shuffle may be, besides a lane of an input.
inline constexpr int AnyLane = -1, ZeroLane = -2;
inline constexpr int RegisterBytes = 16;
using LaneMask = FixedList<int, RegisterBytes>;
using LaneValues = FixedList<SDValue, RegisterBytes>;

/// The vector of integers of `Bits` bits that fills a register.
constexpr MVT lanesOf(unsigned Bits) {
  return MVT::getVector(MVT::getInteger(Bits), 8 * RegisterBytes / Bits);
}

/// Builds nodes from values whose type does not matter, only their bits.
class VectorNodeBuilder {
public:
  VectorNodeBuilder(const TargetLowering &TLI, SelectionDAG &DAG)
      : TLI(TLI), DAG(DAG) {}

  bool has(FeatureMask Features) const { return TLI.hasFeatures(Features); }

  /// The same bits, at the vector type that they were made at.
  SDValue peek(SDValue V) const {
    SDValue Source = peekThroughBitcasts(DAG, V);
    MVT VT = DAG.getType(Source);
    return VT.isVector() && TLI.isTypeLegal(VT) ? Source : V;
  }
  SDValue as(MVT VT, SDValue V) const { return DAG.getBitcast(VT, V); }

  /// A VectorNode, whose operands may be of any vector type.
  SDValue unary(ISD::NodeType Opc, MVT VT, SDValue A, unsigned Imm = 0) const {
    return DAG.getNode(Opc, VT, std::array{peek(A)}, Imm);
  }
  SDValue binary(ISD::NodeType Opc, MVT VT, SDValue A, SDValue B,
                 unsigned Imm = 0) const {
    return DAG.getNode(Opc, VT, std::array{peek(A), peek(B)}, Imm);
  }
  /// A generic operation, on operands that are first cast to its type.
  SDValue apply(ISD::NodeType Opc, MVT VT, SDValue A, SDValue B) const {
    SDValue First = as(VT, A);
    return DAG.getNode(Opc, VT, First, as(VT, B));
  }
  SDValue apply(ISD::NodeType Opc, MVT VT, SDValue A, int64_t Imm) const {
    return DAG.getNodeWithImm(Opc, as(VT, A), Imm);
  }

  const TargetLowering &TLI;
  SelectionDAG &DAG;
};

/// A shuffle as the source of each of its bytes, so that the type at which it
/// was asked for does not matter. The first byte that is read comes from the
/// first input, and an input that is not read is no value.
class ByteShuffle {
public:
  /// The length of the mask gives the width of its lanes. `B` may be left out.
  ByteShuffle(const VectorNodeBuilder &Builder, SDValue A, SDValue B,
              llvm::ArrayRef<int> Mask);

protected:
  /// Where an operand of an instruction comes from: 0, 1, ZeroLane or AnyLane.
  using Source = int;
  using Sources = std::array<Source, 2>;

  /// The lanes of the low or high halves of two operands taken alternately, and
  /// then a shuffle of those pairs.
  struct Interleaving {
    Sources Operands{AnyLane, AnyLane};
    int Half = AnyLane;
    LaneMask Pairs;
  };

  /// Gives a value to what had none yet. Returns whether it now has this one.
  static bool agree(int &Known, int Value) {
    if (Known == AnyLane)
      Known = Value;
    return Known == Value;
  }
  static bool isIdentity(llvm::ArrayRef<int> Mask);
  /// The distinct lanes that a mask reads, in order of appearance.
  static LaneMask getLanesRead(llvm::ArrayRef<int> Mask);

  /// The shuffle in lanes of `LaneWidth` bytes, or an empty mask.
  LaneMask inLanesOf(int LaneWidth) const;
  /// Each byte stays where it is in its input.
  bool isInPlace() const;
  /// The operands with which an instruction does this shuffle, if its byte I is
  /// byte `ByteAt(I)` of its two operands laid end to end.
  std::optional<Sources> match(llvm::function_ref<int(int)> ByteAt) const;
  /// By how many bytes the first one that is read moves down, modulo 16.
  int getRotation() const;
  std::optional<Interleaving> matchInterleaving(int LaneWidth) const;

  SDValue getSource(SelectionDAG &DAG, Source S) const {
    return S < 0 ? DAG.getConstant(0, MVT::v4i32) : Inputs[S];
  }
  /// A constant with a byte for each entry of `Bytes`.
  SDValue getByteConstant(SelectionDAG &DAG,
                          llvm::function_ref<uint64_t(int)> ValueOf) const;
  /// The result, if it is an input, a constant or undefined.
  SDValue getTrivialResult(SelectionDAG &DAG) const;

  std::array<SDValue, 2> Inputs{};
  LaneMask Bytes;
  /// The same in the widest lanes that will do, and their width in bytes.
  LaneMask Lanes;
  int Width = 8;
  bool HasZeros = false;
};

} // namespace dagsel
