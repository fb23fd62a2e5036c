// The type of a value: any integer, a float, or a vector of either.
#pragma once

#include <cstdint>
#include <string>

namespace llvm {
struct fltSemantics;
} // namespace llvm

namespace dagsel {

/// Input past these limits is refused. docs/limits.md gives the reasons.
inline constexpr unsigned MaxIntegerBits = 4096;
inline constexpr unsigned MaxVectorLanes = 1024;
inline constexpr unsigned MaxVectorBits = 32768;

/// The types that a target's tables can name. Any other is `Extended`.
// clang-format off
enum class SimpleType : uint8_t {
  None, Extended, Other,
  i1, i8, i16, i32, i64, i128,
  f16, f32, f64, f80, f128,
  v16i8, v8i16, v4i32, v2i64, v4f32, v2f64,
  v8i8, v4i16, v2i32, v2f32,
  v32i8, v16i16, v8i32, v4i64, v8f32, v4f64,
};
// clang-format on
inline constexpr unsigned NumSimpleTypes =
    static_cast<unsigned>(SimpleType::v4f64) + 1;

/// A packed (kind, bits, lanes). Pointers are integers of the pointer's width.
/// The default value is no type at all.
class MVT {
public:
  constexpr MVT() = default;

  static constexpr MVT getInteger(unsigned Bits) {
    return {IntegerKind, Bits, 0};
  }
  /// `Bits` is 16, 32, 64 or 128 for the IEEE formats, or 80 for the x87 one.
  static constexpr MVT getFloat(unsigned Bits) { return {FloatKind, Bits, 0}; }
  static constexpr MVT getVector(MVT Element, unsigned Lanes) {
    return {Element.kind(), Element.getScalarSizeInBits(), Lanes};
  }
  static MVT get(SimpleType Simple);
  static constexpr MVT fromRaw(uint32_t Bits) {
    MVT VT;
    VT.Raw = Bits;
    return VT;
  }

  /// `Other` is the type of a chain, and so of an effect that has no value.
  /// `bf16` is the upper half of an f32.
  static const MVT Other, i1, i8, i16, i32, i64, i128, bf16, f16, f32, f64, f80,
      f128, v16i8, v8i16, v4i32, v2i64, v4f32, v2f64, v8i8, v4i16, v2i32, v2f32,
      v32i8, v16i16, v8i32, v4i64, v8f32, v4f64;

  constexpr explicit operator bool() const { return Raw != 0; }
  constexpr bool operator==(const MVT &) const = default;
  constexpr uint32_t raw() const { return Raw; }
  constexpr SimpleType getSimple() const {
    return static_cast<SimpleType>(Raw & 31);
  }

  /// These two hold for vectors of such elements too.
  constexpr bool isInteger() const { return kind() == IntegerKind; }
  constexpr bool isFloatingPoint() const { return (kind() & FloatKind) != 0; }
  /// An f16 or a bf16, which travel alike and are computed in a wider type.
  constexpr bool isShortFloat() const {
    return isFloatingPoint() && !isVector() && getScalarSizeInBits() == 16;
  }
  constexpr bool isVector() const { return Raw >> LanesShift != 0; }
  constexpr bool isScalarInteger() const { return isInteger() && !isVector(); }

  constexpr unsigned getScalarSizeInBits() const {
    return Raw >> BitsShift & 0x3fff;
  }
  /// One for a scalar.
  constexpr unsigned getNumLanes() const {
    return isVector() ? Raw >> LanesShift : 1;
  }
  constexpr unsigned getSizeInBits() const {
    return getScalarSizeInBits() * getNumLanes();
  }
  /// The bytes that a load or store touches. Lanes are packed without padding.
  constexpr unsigned getStoreSize() const { return (getSizeInBits() + 7) / 8; }

  constexpr MVT getScalarType() const {
    return isVector() ? MVT(kind(), getScalarSizeInBits(), 0) : *this;
  }
  /// The same shape, scalar or vector, with another element.
  constexpr MVT changeElementType(MVT Element) const {
    return isVector() ? getVector(Element, getNumLanes()) : Element;
  }
  constexpr MVT changeTypeToInteger() const {
    return changeElementType(getInteger(getScalarSizeInBits()));
  }

  /// The format of a float, or of the lanes of a vector of them.
  const llvm::fltSemantics &getFloatSemantics() const;
  /// Such as "i32", "v4f32" or "ch".
  std::string getName() const;

private:
  enum Kind : uint8_t { NoKind, IntegerKind, FloatKind, BFloatKind };
  static constexpr unsigned KindShift = 5, BitsShift = 7, LanesShift = 21;

  constexpr MVT(Kind K, unsigned Bits, unsigned Lanes)
      : Raw(static_cast<uint32_t>(classify(K, Bits, Lanes)) | K << KindShift |
            Bits << BitsShift | Lanes << LanesShift) {}
  constexpr Kind kind() const {
    return static_cast<Kind>(Raw >> KindShift & 3);
  }

  static constexpr SimpleType classify(Kind K, unsigned Bits, unsigned Lanes) {
    using enum SimpleType;
    if (K == BFloatKind)
      return Extended;
    bool Int = K == IntegerKind;
    // `Full` lanes take 128 bits.
    auto Shape = [Lanes](SimpleType Scalar, unsigned Full, SimpleType Vector,
                         SimpleType Half, SimpleType Double) {
      if (Lanes == 0)
        return Scalar;
      if (Lanes == Full)
        return Vector;
      return 2 * Lanes == Full ? Half : Lanes == 2 * Full ? Double : Extended;
    };
    switch (Bits) {
    case 1:
      return Lanes ? Extended : i1;
    case 8:
      return Shape(i8, 16, v16i8, v8i8, v32i8);
    case 16:
      return Int ? Shape(i16, 8, v8i16, v4i16, v16i16) : Lanes ? Extended : f16;
    case 32:
      return Int ? Shape(i32, 4, v4i32, v2i32, v8i32)
                 : Shape(f32, 4, v4f32, v2f32, v8f32);
    case 64:
      return Int ? Shape(i64, 2, v2i64, Extended, v4i64)
                 : Shape(f64, 2, v2f64, Extended, v4f64);
    case 80:
      return Int || Lanes ? Extended : f80;
    case 128:
      return Lanes ? Extended : Int ? i128 : f128;
    default:
      return Extended;
    }
  }

  uint32_t Raw = 0;
};

inline constexpr MVT MVT::Other =
    fromRaw(static_cast<uint32_t>(SimpleType::Other));
inline constexpr MVT MVT::i1 = getInteger(1);
inline constexpr MVT MVT::i8 = getInteger(8);
inline constexpr MVT MVT::i16 = getInteger(16);
inline constexpr MVT MVT::i32 = getInteger(32);
inline constexpr MVT MVT::i64 = getInteger(64);
inline constexpr MVT MVT::i128 = getInteger(128);
inline constexpr MVT MVT::bf16{BFloatKind, 16, 0};
inline constexpr MVT MVT::f16 = getFloat(16);
inline constexpr MVT MVT::f32 = getFloat(32);
inline constexpr MVT MVT::f64 = getFloat(64);
inline constexpr MVT MVT::f80 = getFloat(80);
inline constexpr MVT MVT::f128 = getFloat(128);
inline constexpr MVT MVT::v16i8 = getVector(i8, 16);
inline constexpr MVT MVT::v8i16 = getVector(i16, 8);
inline constexpr MVT MVT::v4i32 = getVector(i32, 4);
inline constexpr MVT MVT::v2i64 = getVector(i64, 2);
inline constexpr MVT MVT::v4f32 = getVector(f32, 4);
inline constexpr MVT MVT::v2f64 = getVector(f64, 2);
inline constexpr MVT MVT::v8i8 = getVector(i8, 8);
inline constexpr MVT MVT::v4i16 = getVector(i16, 4);
inline constexpr MVT MVT::v2i32 = getVector(i32, 2);
inline constexpr MVT MVT::v2f32 = getVector(f32, 2);
inline constexpr MVT MVT::v32i8 = getVector(i8, 32);
inline constexpr MVT MVT::v16i16 = getVector(i16, 16);
inline constexpr MVT MVT::v8i32 = getVector(i32, 8);
inline constexpr MVT MVT::v4i64 = getVector(i64, 4);
inline constexpr MVT MVT::v8f32 = getVector(f32, 8);
inline constexpr MVT MVT::v4f64 = getVector(f64, 4);

} // namespace dagsel
