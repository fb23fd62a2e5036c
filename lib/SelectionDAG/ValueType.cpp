#include "dagsel/SelectionDAG/ValueType.h"

#include "llvm/ADT/APFloat.h"

#include <array>

using namespace dagsel;

MVT MVT::get(SimpleType Simple) {
  static constexpr std::array<MVT, NumSimpleTypes> Types{
      MVT(), MVT(), Other, i1,    i8,    i16,    i32,   i64,   i128,  f16,
      f32,   f64,   f80,   f128,  v16i8, v8i16,  v4i32, v2i64, v4f32, v2f64,
      v8i8,  v4i16, v2i32, v2f32, v32i8, v16i16, v8i32, v4i64, v8f32, v4f64};
  static_assert(Types.back().getSimple() == SimpleType{NumSimpleTypes - 1});
  return Types[static_cast<unsigned>(Simple)];
}

const llvm::fltSemantics &MVT::getFloatSemantics() const {
  switch (getScalarSizeInBits()) {
  case 16:
    return kind() == BFloatKind ? llvm::APFloat::BFloat()
                                : llvm::APFloat::IEEEhalf();
  case 32:
    return llvm::APFloat::IEEEsingle();
  case 64:
    return llvm::APFloat::IEEEdouble();
  case 80:
    return llvm::APFloat::x87DoubleExtended();
  default:
    return llvm::APFloat::IEEEquad();
  }
}

std::string MVT::getName() const {
  if (!*this)
    return "none";
  if (*this == Other)
    return "ch";
  std::string Name;
  if (isVector())
    Name.append("v").append(std::to_string(getNumLanes()));
  return Name.append(isInteger()            ? "i"
                     : kind() == BFloatKind ? "bf"
                                            : "f")
      .append(std::to_string(getScalarSizeInBits()));
}
