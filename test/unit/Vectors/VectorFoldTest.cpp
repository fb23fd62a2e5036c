// Equal nodes share an id, so a fold is tested by asking for both of its sides.
#include "Catch.h"

#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/VectorQueries.h"

#include <vector>

using namespace dagsel;
using namespace dagsel::ISD;

namespace {

/// In a list of constants, an undefined lane.
constexpr int64_t U = INT64_MIN;
constexpr MVT V2 = MVT::v2i32, V4 = MVT::v4i32,
              V8 = MVT::getVector(MVT::i32, 8),
              V1 = MVT::getVector(MVT::i32, 1),
              Mask4 = MVT::getVector(MVT::i1, 4);

class Graph {
public:
  explicit Graph(bool IsBigEndian = false)
      : DAG(M, {.IsBigEndian = IsBigEndian}) {}

  /// A value of which nothing is known.
  SDValue opaque(MVT VT) {
    return DAG.getLoad(VT, DAG.createStackTemporary(64, 16),
                       MemOperand::aligned(1));
  }
  SDValue undef(MVT VT) { return DAG.getUNDEF(VT); }
  SDValue number(uint64_t Value) { return DAG.getConstant(Value, MVT::i32); }
  SDValue constants(const std::vector<int64_t> &Values, MVT Lane = MVT::i32) {
    std::vector<SDValue> Lanes;
    Lanes.reserve(Values.size());
    for (int64_t Value : Values)
      Lanes.push_back(Value == U ? undef(Lane)
                                 : DAG.getSignedConstant(Value, Lane));
    return build(Lanes);
  }
  SDValue build(const std::vector<SDValue> &Lanes) {
    return DAG.getBuildVector(
        MVT::getVector(DAG.getType(Lanes[0]), Lanes.size()), Lanes);
  }
  SDValue node(NodeType Opc, MVT VT, const std::vector<SDValue> &Ops,
               uint64_t Payload = 0) {
    return DAG.getNode(Opc, VT, llvm::ArrayRef(Ops), Payload);
  }
  SDValue lane(SDValue V, unsigned Lane) {
    return DAG.getExtractVectorElt(V, Lane);
  }
  SDValue lane(SDValue V, SDValue Index) {
    return node(EXTRACT_VECTOR_ELT, MVT::i32, {V, Index});
  }
  SDValue insert(SDValue V, SDValue Scalar, SDValue Index) {
    return node(INSERT_VECTOR_ELT, DAG.getType(V), {V, Scalar, Index});
  }
  SDValue part(MVT VT, SDValue V, unsigned First) {
    return node(EXTRACT_SUBVECTOR, VT, {V}, First);
  }
  SDValue insertPart(SDValue V, SDValue Part, unsigned First) {
    return node(INSERT_SUBVECTOR, DAG.getType(V), {V, Part}, First);
  }
  SDValue shuffle(SDValue First, SDValue Second, const std::vector<int> &Mask) {
    return DAG.getVectorShuffle(First, Second, Mask);
  }
  SDValue permute(SDValue V, const std::vector<int> &Mask) {
    return shuffle(V, undef(DAG.getType(V)), Mask);
  }
  bool is(SDValue V, NodeType Opc) const { return DAG.getOpcode(V) == Opc; }

  Module M;
  SelectionDAG DAG;
  SDValue A = opaque(V4), B = opaque(V4), Low = opaque(V2), High = opaque(V2),
          X = opaque(MVT::i32), Y = opaque(MVT::i32);
};

} // namespace

TEST_CASE_METHOD(Graph, "bitcast") {
  CHECK(DAG.getBitcast(V4, A) == A);
  CHECK(DAG.getBitcast(V4, DAG.getBitcast(MVT::v16i8, A)) == A);
  CHECK(DAG.getBitcast(MVT::v4f32, DAG.getBitcast(MVT::i128, A)) ==
        DAG.getBitcast(MVT::v4f32, A));
  CHECK(DAG.getBitcast(MVT::v8i16, undef(V4)) == undef(MVT::v8i16));
  CHECK(DAG.getBitcast(MVT::i32, build({X})) == X);
  CHECK(DAG.getBitcast(V4, DAG.getConstantFP(1.0, MVT::v4f32)) ==
        DAG.getConstant(0x3f800000, V4));
  CHECK(DAG.getBitcast(MVT::getInteger(4), constants({1, 0, 1, 1}, MVT::i1)) ==
        DAG.getConstant(0b1101, MVT::getInteger(4)));
}

TEST_CASE("bitcast of constants in both byte orders") {
  bool IsBig = GENERATE(false, true);
  Graph G(IsBig);
  SDValue Words = G.constants({1, 2, U, U, 3, U, 0, 0}, MVT::i16);
  SDValue Dwords = IsBig ? G.constants({0x10002, U, 0x30000, 0})
                         : G.constants({0x20001, U, 3, 0});
  CHECK(G.DAG.getBitcast(V4, Words) == Dwords);
  CHECK(G.DAG.getBitcast(MVT::v8i16, Dwords) ==
        G.constants({1, 2, U, U, 3, 0, 0, 0}, MVT::i16));
  CHECK(G.DAG.getBitcast(V2, G.DAG.getConstant(5, MVT::i64)) ==
        (IsBig ? G.constants({0, 5}) : G.constants({5, 0})));
  SDValue Wide = G.opaque(MVT::i64);
  CHECK(G.lane(G.DAG.getBitcast(V2, Wide), IsBig ? 1 : 0) ==
        G.node(TRUNCATE, MVT::i32, {Wide}));
}

TEST_CASE_METHOD(Graph, "BUILD_VECTOR and scalar_to_vector") {
  CHECK(constants({U, U}) == undef(V2));
  CHECK(build({lane(A, 3), lane(B, 0), lane(A, 0), lane(B, 2)}) ==
        shuffle(A, B, {3, 4, 0, 6}));
  CHECK(is(build({lane(A, 0), lane(B, 0), lane(opaque(V4), 0), lane(A, 1)}),
           BUILD_VECTOR));
  CHECK(node(SCALAR_TO_VECTOR, V2, {undef(MVT::i32)}) == undef(V2));
  CHECK(node(SCALAR_TO_VECTOR, V2, {number(7)}) == constants({7, U}));
  CHECK(node(SCALAR_TO_VECTOR, V4, {lane(A, 0)}) == A);
  CHECK(is(node(SCALAR_TO_VECTOR, V4, {lane(A, 1)}), SCALAR_TO_VECTOR));
}

TEST_CASE_METHOD(Graph, "concat_vectors") {
  CHECK(node(CONCAT_VECTORS, V4, {A}) == A);
  CHECK(node(CONCAT_VECTORS, V4, {undef(V2), undef(V2)}) == undef(V4));
  CHECK(node(CONCAT_VECTORS, V4, {constants({1, 2}), undef(V2)}) ==
        constants({1, 2, U, U}));
  CHECK(node(CONCAT_VECTORS, V4, {build({X, Y}), build({Y, X})}) ==
        build({X, Y, Y, X}));
  CHECK(node(CONCAT_VECTORS, V4, {part(V2, A, 0), part(V2, A, 2)}) == A);
  SDValue Long = opaque(V8);
  CHECK(node(CONCAT_VECTORS, V4, {undef(V2), part(V2, Long, 6)}) ==
        part(V4, Long, 4));
  CHECK(is(node(CONCAT_VECTORS, V4, {part(V2, A, 2), part(V2, A, 0)}),
           CONCAT_VECTORS));
  CHECK(is(node(CONCAT_VECTORS, V4, {part(V2, A, 2), undef(V2)}),
           CONCAT_VECTORS));
}

TEST_CASE_METHOD(Graph, "extract_vector_elt") {
  CHECK(lane(undef(V4), X) == undef(MVT::i32));
  CHECK(lane(A, 4) == undef(MVT::i32));
  CHECK(lane(A, undef(MVT::i32)) == undef(MVT::i32));
  CHECK(lane(build({X, Y}), 1) == Y);
  CHECK(lane(node(SCALAR_TO_VECTOR, V4, {X}), 0) == X);
  CHECK(lane(node(SCALAR_TO_VECTOR, V4, {X}), 1) == undef(MVT::i32));
  CHECK(lane(node(CONCAT_VECTORS, V4, {Low, High}), 2) == lane(High, 0));
  CHECK(lane(part(V2, A, 2), 1) == lane(A, 3));
  CHECK(lane(insertPart(A, Low, 2), 3) == lane(Low, 1));
  CHECK(lane(insert(A, X, number(1)), 1) == X);
  CHECK(lane(insert(A, X, number(1)), 2) == lane(A, 2));
  CHECK(lane(insert(A, X, Y), Y) == X);
  CHECK(lane(insert(A, X, Y), 2) != lane(A, 2));
  CHECK(lane(shuffle(A, B, {0, 6, -1, 1}), 1) == lane(B, 2));
  CHECK(lane(shuffle(A, B, {0, 6, -1, 1}), 2) == undef(MVT::i32));
  CHECK(lane(DAG.getSplat(V4, X), Y) == X);
  SDValue Single = opaque(V1);
  CHECK(lane(Single, Y) == lane(Single, 0));
  CHECK(lane(DAG.getBitcast(MVT::v2f32, build({X, Y})), 1) ==
        DAG.getBitcast(MVT::f32, Y));
}

TEST_CASE_METHOD(Graph, "insert_vector_elt") {
  CHECK(insert(A, X, number(4)) == undef(V4));
  CHECK(insert(A, undef(MVT::i32), Y) == A);
  CHECK(insert(opaque(V1), X, Y) == build({X}));
  CHECK(insert(insert(A, number(1), Y), X, Y) == insert(A, X, Y));
  CHECK(insert(A, lane(A, 2), number(2)) == A);
  CHECK(insert(insert(undef(V2), X, number(0)), Y, number(1)) == build({X, Y}));
  CHECK(insert(A, lane(B, 3), number(1)) == shuffle(A, B, {0, 7, 2, 3}));
}

TEST_CASE_METHOD(Graph, "extract_subvector") {
  CHECK(part(V4, A, 0) == A);
  CHECK(part(V2, undef(V4), 2) == undef(V2));
  CHECK(part(V2, constants({1, 2, 3, U}), 2) == constants({3, U}));
  SDValue Long = opaque(V8);
  CHECK(part(V2, part(V4, Long, 4), 2) == part(V2, Long, 6));
  CHECK(part(V2, node(CONCAT_VECTORS, V8, {A, B}), 6) == part(V2, B, 2));
  CHECK(part(V4, node(CONCAT_VECTORS, V8, {Low, Low, High, Low}), 4) ==
        node(CONCAT_VECTORS, V4, {High, Low}));
  CHECK(part(V2, insertPart(A, Low, 2), 2) == Low);
  CHECK(part(V2, insertPart(A, Low, 2), 0) == part(V2, A, 0));
  CHECK(part(V2, insert(A, X, number(3)), 0) == part(V2, A, 0));
  CHECK(part(V2, insert(A, X, number(1)), 0) != part(V2, A, 0));
}

TEST_CASE_METHOD(Graph, "insert_subvector") {
  CHECK(insertPart(A, B, 0) == B);
  CHECK(insertPart(A, undef(V2), 2) == A);
  CHECK(insertPart(A, part(V2, A, 2), 2) == A);
  CHECK(insertPart(undef(V4), part(V2, A, 2), 2) == A);
  CHECK(insertPart(A, part(V2, A, 2), 0) != A);
  CHECK(insertPart(insertPart(A, Low, 2), High, 2) == insertPart(A, High, 2));
  CHECK(insertPart(node(CONCAT_VECTORS, V4, {Low, Low}), High, 2) ==
        node(CONCAT_VECTORS, V4, {Low, High}));
  CHECK(insertPart(constants({1, 2, 3, 4}), constants({5, U}), 2) ==
        constants({1, 2, 5, U}));
}

TEST_CASE_METHOD(Graph, "canonical shuffles") {
  CHECK(shuffle(undef(V4), undef(V4), {0, 5, 2, 7}) == undef(V4));
  CHECK(shuffle(A, B, {-1, -1, -1, -1}) == undef(V4));
  CHECK(shuffle(A, B, {0, -1, 2, 3}) == A);
  CHECK(shuffle(A, B, {4, 5, 6, 7}) == B);
  CHECK(shuffle(A, A, {1, 4, 7, 2}) == permute(A, {1, 0, 3, 2}));
  CHECK(shuffle(A, B, {3, 2, 1, 0}) == permute(A, {3, 2, 1, 0}));
  CHECK(shuffle(undef(V4), B, {5, 0, 4, 1}) == permute(B, {1, -1, 0, -1}));
  CHECK(shuffle(A, B, {4, 0, 5, 1}) == shuffle(B, A, {0, 4, 1, 5}));
  CHECK(shuffle(A, constants({1, U, 2, 3}), {1, 5, 0, 0}) ==
        permute(A, {1, -1, 0, 0}));
  CHECK(shuffle(constants({1, 2}), constants({3, 4}), {3, 0}) ==
        constants({4, 1}));
  CHECK(permute(build({X, Y}), {1, 1}) == build({Y, Y}));
}

TEST_CASE_METHOD(Graph, "shuffles of splats") {
  SDValue Splat = DAG.getSplat(V4, X), Spread = permute(A, {2, 2, 2, 2});
  SDValue Floats = DAG.getBitcast(MVT::v4f32, Splat),
          Pairs = DAG.getBitcast(MVT::v2i64, Spread);
  CHECK(permute(Floats, {3, 1, 1, 0}) == Floats);
  CHECK(permute(Pairs, {1, 0}) == Pairs);
  // The two words of a lane differ, and so does an undefined lane.
  SDValue Words = DAG.getBitcast(MVT::v8i16, Splat);
  CHECK(permute(Words, {1, 0, 2, 3, 4, 5, 6, 7}) != Words);
  SDValue Partial =
      DAG.getBitcast(MVT::v4f32, build({X, undef(MVT::i32), X, X}));
  CHECK(permute(Partial, {0, 0, 0, 0}) != Partial);
}

TEST_CASE_METHOD(Graph, "shuffles of shuffles, and of other lengths") {
  CHECK(permute(shuffle(A, B, {0, 4, 1, 5}), {3, 2, 1, 0}) ==
        shuffle(A, B, {5, 1, 4, 0}));
  std::vector<int> Swap{1, 0, 3, 2, 5, 4, 7, 6};
  SDValue Words = opaque(MVT::v8i16);
  CHECK(permute(permute(Words, Swap), Swap) == Words);
  CHECK(shuffle(Low, High, {2, 3, 0, 1}) ==
        node(CONCAT_VECTORS, V4, {High, Low}));
  CHECK(shuffle(A, B, {6, 7}) == part(V2, B, 2));
  CHECK(lane(shuffle(Low, High, {3, 0, 0}), 0) == lane(High, 1));
}

TEST_CASE_METHOD(Graph, "constant lanes") {
  SDValue Left = constants({1, -2, U, 4}), Right = constants({3, 3, 3, U});
  CHECK(node(ADD, V4, {Left, Right}) == constants({4, 1, U, U}));
  CHECK(node(MUL, V4, {Left, Right}) == constants({3, -6, 0, 0}));
  CHECK(node(OR, V4, {Left, Right}) == constants({3, -1, -1, -1}));
  CHECK(node(FREEZE, V4, {Left}) == constants({1, -2, 0, 4}));
  CHECK(node(ZERO_EXTEND, V2, {constants({-1, U}, MVT::i8)}) ==
        constants({255, 0}));
  CHECK(DAG.getSetCC(constants({1, -2}), constants({0, 0}), SETLT) ==
        constants({0, 1}, MVT::i1));
  CHECK(DAG.getSetCC(constants({1, -2}), constants({0, 0}), SETLT, V2) ==
        constants({0, -1}));
  auto [Sum, Carry] =
      DAG.getNode({UADDO, V2, std::array{constants({-1, 1}), constants({2, 2})},
                   0, MVT::getVector(MVT::i1, 2)});
  CHECK(Sum == constants({1, 3}));
  CHECK(Carry == constants({1, 0}, MVT::i1));
  SDValue Floats = node(SINT_TO_FP, MVT::v2f32, {constants({3, -1})});
  CHECK(node(FMUL, MVT::v2f32, {Floats, DAG.getConstantFP(0.5, MVT::v2f32)}) ==
        build({DAG.getConstantFP(1.5, MVT::f32),
               DAG.getConstantFP(-0.5, MVT::f32)}));
  CHECK(node(VECREDUCE_SMIN, MVT::i32, {constants({5, 2, 9})}) == number(2));
  CHECK(node(VECREDUCE_ADD, MVT::i32, {build({X})}) == X);
  CHECK(node(SIGN_MASK, MVT::i32, {constants({-1, 0, U, -5})}) ==
        number(0b1001));
}

TEST_CASE_METHOD(Graph, "vselect") {
  SDValue Cond = opaque(Mask4), Flag = opaque(MVT::i1);
  CHECK(DAG.getSelect(Cond, A, A) == A);
  CHECK(DAG.getSelect(Cond, A, undef(V4)) == A);
  CHECK(DAG.getSelect(Cond, undef(V4), B) == B);
  CHECK(DAG.getSelect(constants({1, U, 1, 1}, MVT::i1), A, B) == A);
  CHECK(DAG.getSelect(constants({0, U, 0, 0}, MVT::i1), A, B) == B);
  CHECK(DAG.getSelect(constants({1, 0, U, 1}, MVT::i1), A, B) ==
        shuffle(A, B, {0, 5, 6, 3}));
  CHECK(DAG.getSelect(DAG.getSplat(Mask4, Flag), A, B) ==
        DAG.getSelect(Flag, A, B));
  CHECK(DAG.getSelect(DAG.getNOT(Cond), A, B) == DAG.getSelect(Cond, B, A));
  CHECK(DAG.getSelect(Cond, DAG.getAllOnesConstant(V4),
                      DAG.getConstant(0, V4)) == node(SIGN_EXTEND, V4, {Cond}));
}

TEST_CASE_METHOD(Graph, "high halves of products") {
  constexpr MVT Wide = MVT::v2i64;
  auto HighHalf = [&](SDValue Left, SDValue Right, int Amount) {
    return node(
        TRUNCATE, V2,
        {DAG.getNodeWithImm(SRL, node(MUL, Wide, {Left, Right}), Amount)});
  };
  SDValue Unsigned = node(ZERO_EXTEND, Wide, {Low}),
          Signed = node(SIGN_EXTEND, Wide, {Low});
  CHECK(HighHalf(Unsigned, node(ZERO_EXTEND, Wide, {High}), 32) ==
        node(MULHU, V2, {Low, High}));
  CHECK(HighHalf(Signed, DAG.getSignedConstant(-7, Wide), 32) ==
        node(MULHS, V2, {Low, constants({-7, -7})}));
  CHECK(is(HighHalf(Unsigned, DAG.getSignedConstant(-7, Wide), 32), TRUNCATE));
  CHECK(is(HighHalf(Unsigned, Signed, 32), TRUNCATE));
  CHECK(is(HighHalf(Unsigned, Unsigned, 31), TRUNCATE));
}

TEST_CASE_METHOD(Graph, "masked accesses") {
  SDValue Address = opaque(MVT::i64), None = DAG.getConstant(0, Mask4),
          All = DAG.getConstant(1, Mask4);
  MemOperand Mem{.MemVT = V4};
  CHECK(node(MLOAD, V4, {Address, None, B}, Mem.pack()) == B);
  CHECK(node(MLOAD, V4, {Address, All, B}, Mem.pack()) ==
        DAG.getLoad(V4, Address, Mem));
  SDValue Before = DAG.getChain();
  node(MSTORE, MVT::Other, {A, Address, None}, Mem.pack());
  CHECK(DAG.getChain() == Before);
  node(MSTORE, MVT::Other, {A, Address, All}, Mem.pack());
  CHECK(is(DAG.getChain(), STORE));
}

TEST_CASE_METHOD(Graph, "queries") {
  CHECK(isBuildVectorAllOnes(DAG, constants({-1, U})));
  CHECK_FALSE(isBuildVectorAllOnes(DAG, constants({-1, 1})));
  CHECK(isBuildVectorAllZeros(DAG, constants({U, 0})));
  CHECK_FALSE(isBuildVectorAllZeros(DAG, undef(V2)));
  CHECK_FALSE(isBuildVectorAllZeros(DAG, DAG.getConstantFP(-0.0, MVT::v4f32)));
  CHECK(isBuildVectorOfConstants(DAG, constants({1, U})));
  CHECK_FALSE(isBuildVectorOfConstants(DAG, build({number(1), X})));
  CHECK(isScalarToVector(DAG, node(SCALAR_TO_VECTOR, V4, {X})));
  CHECK(isScalarToVector(DAG, build({X, undef(MVT::i32)})));
  CHECK_FALSE(isScalarToVector(DAG, build({undef(MVT::i32), X})));
  CHECK(allOperandsUndef(
      DAG, DAG.getRawNode({ADD, V4, std::array{undef(V4), undef(V4)}}).First));
  CHECK_FALSE(allOperandsUndef(DAG, undef(V4)));
  SDValue Partial = build({X, undef(MVT::i32), X});
  CHECK(getSplatValue(DAG, Partial) == X);
  CHECK_FALSE(getSplatValue(DAG, Partial, /*AllowUndefs=*/false));
  CHECK_FALSE(getSplatValue(DAG, build({X, Y})));

  auto SplatOf = [&](SDValue V, unsigned MinBits) {
    ConstantBits Bits =
        isConstantSplat(DAG, V, MinBits)
            .value_or(ConstantBits{llvm::APInt(), llvm::APInt()});
    return std::pair{Bits.Value.getBitWidth(), Bits.Value.getZExtValue()};
  };
  CHECK(SplatOf(constants({0x07070707, U}), 8) == std::pair{8U, uint64_t{7}});
  CHECK(SplatOf(constants({0x07070707, U}), 16) ==
        std::pair{16U, uint64_t{0x707}});
  CHECK(SplatOf(constants({1, U, U, 2}), 8) ==
        std::pair{64U, uint64_t{0x200000001}});
  CHECK_FALSE(isConstantSplat(DAG, Partial));

  CHECK(unrollVectorOp(DAG, {SUB, V2, std::array{Low, build({X, Y})}}).First ==
        build({node(SUB, MVT::i32, {lane(Low, 0), X}),
               node(SUB, MVT::i32, {lane(Low, 1), Y})}));
}
