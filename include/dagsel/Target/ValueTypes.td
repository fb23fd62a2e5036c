// The types that a description can name, and the constraints between them.
#ifndef DAGSEL_VALUETYPES_TD
#define DAGSEL_VALUETYPES_TD

/// Stands for one type, or for any of several.
class ValueType;

/// In the order of the SimpleType enumeration, from i1 on.
class SimpleValueType<int width, bit isFloat, int lanes = 0> : ValueType {
  int ScalarBits = width;
  bit IsFloat = isFloat;
  int Lanes = lanes;
}

foreach width = [1, 8, 16, 32, 64, 128] in
  def i#width : SimpleValueType<width, false>;
foreach width = [16, 32, 64, 80, 128] in
  def f#width : SimpleValueType<width, true>;
def v16i8 : SimpleValueType<8, false, 16>;
def v8i16 : SimpleValueType<16, false, 8>;
def v4i32 : SimpleValueType<32, false, 4>;
def v2i64 : SimpleValueType<64, false, 2>;
def v4f32 : SimpleValueType<32, true, 4>;
def v2f64 : SimpleValueType<64, true, 2>;
def v8i8  : SimpleValueType<8, false, 8>;
def v4i16 : SimpleValueType<16, false, 4>;
def v2i32 : SimpleValueType<32, false, 2>;
def v2f32 : SimpleValueType<32, true, 2>;
def v32i8  : SimpleValueType<8, false, 32>;
def v16i16 : SimpleValueType<16, false, 16>;
def v8i32  : SimpleValueType<32, false, 8>;
def v4i64  : SimpleValueType<64, false, 4>;
def v8f32  : SimpleValueType<32, true, 8>;
def v4f64  : SimpleValueType<64, true, 4>;

/// The integer type of the target's pointers.
def iPTR : ValueType;

/// A pattern that names one of these serves all of its members.
class TypeChoice<list<ValueType> members> : ValueType {
  list<ValueType> Members = members;
}
def iAny : TypeChoice<[i1, i8, i16, i32, i64, i128]>;
def fAny : TypeChoice<[f16, f32, f64, f80, f128]>;
def vAny : TypeChoice<[v16i8, v8i16, v4i32, v2i64, v4f32, v2f64, v8i8, v4i16, v2i32, v2f32,
                       v32i8, v16i16, v8i32, v4i64, v8f32, v4f64]>;

/// Positions count a node's results first, then its operands.
class SDTypeConstraint<int position> {
  int Position = position;
}
class SDTCisVT<int position, ValueType vt> : SDTypeConstraint<position> {
  ValueType VT = vt;
}
class SDTCisPtrTy<int position> : SDTCisVT<position, iPTR>;
class SDTCisVec<int position> : SDTCisVT<position, vAny>;
/// These two allow vectors of such elements too.
class SDTCisInt<int position> : SDTypeConstraint<position>;
class SDTCisFP<int position> : SDTypeConstraint<position>;

class SDTypeRelation<int position, int other> : SDTypeConstraint<position> {
  int Other = other;
}
class SDTCisSameAs<int position, int other> : SDTypeRelation<position, other>;
class SDTCisSameSizeAs<int position, int other> : SDTypeRelation<position, other>;
class SDTCisSameNumEltsAs<int position, int other> : SDTypeRelation<position, other>;
class SDTCisEltOfVec<int position, int other> : SDTypeRelation<position, other>;
/// The same number of lanes, each of them narrower.
class SDTCisOpSmallerThanOp<int position, int other> : SDTypeRelation<position, other>;

/// A chain counts neither as a result nor as an operand. With -1 operands, a
/// pattern lists as many of the first ones as it wants to look at.
class SDTypeProfile<int results, int operands, list<SDTypeConstraint> constraints> {
  int NumResults = results;
  int NumOperands = operands;
  list<SDTypeConstraint> Constraints = constraints;
}

#endif
