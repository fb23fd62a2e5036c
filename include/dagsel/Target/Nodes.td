// The target-independent nodes, as in SelectionDAG/Opcodes.def.

class SameTypes<int count> {
  list<SDTypeConstraint> List =
      !foreach(i, !range(1, count), SDTCisSameAs<i, 0>);
}
/// All results and operands have one type, of which `more` may say more.
class SDTUniform<int results, int operands, list<SDTypeConstraint> more = []>
    : SDTypeProfile<results, operands,
                    !listconcat(SameTypes<!add(results, operands)>.List, more)>;

def SDTNone       : SDTypeProfile<0, 0, []>;
def SDTLeaf       : SDTypeProfile<1, 0, []>;
def SDTIntLeaf    : SDTypeProfile<1, 0, [SDTCisVT<0, iAny>]>;
def SDTFPLeaf     : SDTypeProfile<1, 0, [SDTCisVT<0, fAny>]>;
def SDTPtrLeaf    : SDTypeProfile<1, 0, [SDTCisPtrTy<0>]>;
def SDTUsePtr     : SDTypeProfile<0, 1, [SDTCisPtrTy<0>]>;
def SDTUseInt     : SDTypeProfile<0, 1, [SDTCisVT<0, iAny>]>;
def SDTUnaryOp    : SDTUniform<1, 1>;
def SDTBinOp      : SDTUniform<1, 2>;
def SDTIntUnaryOp : SDTUniform<1, 1, [SDTCisInt<0>]>;
def SDTIntBinOp   : SDTUniform<1, 2, [SDTCisInt<0>]>;
def SDTIntTernaryOp : SDTUniform<1, 3, [SDTCisInt<0>]>;
def SDTIntBinHiLoOp : SDTUniform<2, 2, [SDTCisInt<0>]>;
def SDTIntPartsOp : SDTUniform<2, 4, [SDTCisInt<0>]>;
def SDTShiftPartsOp : SDTUniform<2, 3, [SDTCisInt<0>]>;
def SDTFPUnaryOp  : SDTUniform<1, 1, [SDTCisFP<0>]>;
def SDTFPBinOp    : SDTUniform<1, 2, [SDTCisFP<0>]>;
def SDTFPTernaryOp : SDTUniform<1, 3, [SDTCisFP<0>]>;
def SDTOverflowOp : SDTypeProfile<2, 2, [
  SDTCisInt<0>, SDTCisInt<1>, SDTCisSameNumEltsAs<1, 0>, SDTCisSameAs<2, 0>,
  SDTCisSameAs<3, 0>]>;
def SDTIntExtendOp : SDTypeProfile<1, 1, [
  SDTCisInt<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<1, 0>]>;
def SDTIntTruncOp : SDTypeProfile<1, 1, [
  SDTCisInt<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<0, 1>]>;
def SDTFPExtendOp : SDTypeProfile<1, 1, [
  SDTCisFP<0>, SDTCisFP<1>, SDTCisOpSmallerThanOp<1, 0>]>;
def SDTFPRoundOp : SDTypeProfile<1, 1, [
  SDTCisFP<0>, SDTCisFP<1>, SDTCisOpSmallerThanOp<0, 1>]>;
def SDTIntToFPOp : SDTypeProfile<1, 1, [
  SDTCisFP<0>, SDTCisInt<1>, SDTCisSameNumEltsAs<0, 1>]>;
def SDTFPToIntOp : SDTypeProfile<1, 1, [
  SDTCisInt<0>, SDTCisFP<1>, SDTCisSameNumEltsAs<0, 1>]>;
def SDTBitcast : SDTypeProfile<1, 1, [SDTCisSameSizeAs<0, 1>]>;
def SDTSetCC : SDTypeProfile<1, 2, [
  SDTCisInt<0>, SDTCisSameAs<1, 2>, SDTCisSameNumEltsAs<0, 1>]>;
def SDTCompare : SDTypeProfile<0, 2, [SDTCisSameAs<0, 1>]>;
def SDTSelect : SDTypeProfile<1, 3, [
  SDTCisVT<1, i1>, SDTCisSameAs<2, 0>, SDTCisSameAs<3, 0>]>;
def SDTVSelect : SDTypeProfile<1, 3, [
  SDTCisVec<0>, SDTCisInt<1>, SDTCisSameNumEltsAs<1, 0>, SDTCisSameAs<2, 0>,
  SDTCisSameAs<3, 0>]>;
def SDTVariadicVector : SDTypeProfile<1, -1, [SDTCisVec<0>]>;
def SDTScalarToVector : SDTypeProfile<1, 1, [SDTCisEltOfVec<1, 0>]>;
def SDTVecExtract : SDTypeProfile<1, 2, [
  SDTCisEltOfVec<0, 1>, SDTCisVT<2, iAny>]>;
def SDTVecInsert : SDTypeProfile<1, 3, [
  SDTCisSameAs<1, 0>, SDTCisEltOfVec<2, 0>, SDTCisVT<3, iAny>]>;
def SDTSubVecExtract : SDTypeProfile<1, 1, [SDTCisVec<0>, SDTCisVec<1>]>;
def SDTSubVecInsert : SDTypeProfile<1, 2, [
  SDTCisVec<0>, SDTCisSameAs<1, 0>, SDTCisVec<2>]>;
def SDTVecShuffle : SDTUniform<1, 2, [SDTCisVec<0>]>;
class SDTLaneSum<int operands> : SDTypeProfile<1, operands, [
  SDTCisVec<0>, SDTCisInt<0>, SDTCisVec<1>, SDTCisInt<1>, SDTCisSameSizeAs<0, 1>,
  SDTCisSameAs<operands, 1>]>;
def SDTSignMask : SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisVec<1>]>;
def SDTVecReduce : SDTypeProfile<1, 1, [SDTCisEltOfVec<0, 1>]>;
def SDTLoad  : SDTypeProfile<1, 1, [SDTCisPtrTy<1>]>;
def SDTStore : SDTypeProfile<0, 2, [SDTCisPtrTy<1>]>;
def SDTIndexedLoad : SDTypeProfile<2, 2, [
  SDTCisPtrTy<1>, SDTCisPtrTy<2>, SDTCisPtrTy<3>]>;
def SDTIndexedStore : SDTypeProfile<1, 3, [
  SDTCisPtrTy<0>, SDTCisPtrTy<2>, SDTCisPtrTy<3>]>;
def SDTAtomicRMW : SDTypeProfile<1, 2, [SDTCisSameAs<1, 0>, SDTCisPtrTy<2>]>;
def SDTAtomicCmpSwap : SDTypeProfile<2, 3, [
  SDTCisVT<1, i1>, SDTCisPtrTy<2>, SDTCisSameAs<3, 0>, SDTCisSameAs<4, 0>]>;
def SDTMaskedLoad : SDTypeProfile<1, 3, [
  SDTCisVec<0>, SDTCisPtrTy<1>, SDTCisSameNumEltsAs<2, 0>, SDTCisSameAs<3, 0>]>;
def SDTMaskedStore : SDTypeProfile<0, 3, [
  SDTCisVec<0>, SDTCisPtrTy<1>, SDTCisSameNumEltsAs<2, 0>]>;
def SDTPtrUnaryOp : SDTUniform<1, 1, [SDTCisPtrTy<0>]>;
def SDTCall   : SDTypeProfile<0, -1, [SDTCisPtrTy<0>]>;
def SDTVariadic : SDTypeProfile<0, -1, []>;
def SDTBrCond : SDTypeProfile<0, 1, [SDTCisVT<0, i1>]>;
/// For nodes that a description may give an action, but that no pattern matches.
def SDTOpaque : SDTypeProfile<1, -1, []>;

def imm : SDNode<"ISD::Constant", SDTIntLeaf>;
def fpimm : SDNode<"ISD::ConstantFP", SDTFPLeaf>;
def undef : SDNode<"ISD::UNDEF", SDTLeaf>;
def globaladdr : SDNode<"ISD::GlobalAddress", SDTPtrLeaf>;
def frameindex : SDNode<"ISD::FrameIndex", SDTPtrLeaf>;
def tls_address : SDNode<"ISD::TLS_ADDRESS", SDTPtrLeaf>;
def freeze : SDNode<"ISD::FREEZE", SDTUnaryOp>;
def assertzext : SDNode<"ISD::AssertZext", SDTUnaryOp>;
def assertsext : SDNode<"ISD::AssertSext", SDTUnaryOp>;

def add : SDNode<"ISD::ADD", SDTIntBinOp, [SDNPCommutative]>;
def mul : SDNode<"ISD::MUL", SDTIntBinOp, [SDNPCommutative]>;
def mulhu : SDNode<"ISD::MULHU", SDTIntBinOp, [SDNPCommutative]>;
def mulhs : SDNode<"ISD::MULHS", SDTIntBinOp, [SDNPCommutative]>;
def and : SDNode<"ISD::AND", SDTIntBinOp, [SDNPCommutative]>;
def or : SDNode<"ISD::OR", SDTIntBinOp, [SDNPCommutative]>;
def xor : SDNode<"ISD::XOR", SDTIntBinOp, [SDNPCommutative]>;
def smin : SDNode<"ISD::SMIN", SDTIntBinOp, [SDNPCommutative]>;
def smax : SDNode<"ISD::SMAX", SDTIntBinOp, [SDNPCommutative]>;
def umin : SDNode<"ISD::UMIN", SDTIntBinOp, [SDNPCommutative]>;
def umax : SDNode<"ISD::UMAX", SDTIntBinOp, [SDNPCommutative]>;
def saddsat : SDNode<"ISD::SADDSAT", SDTIntBinOp, [SDNPCommutative]>;
def uaddsat : SDNode<"ISD::UADDSAT", SDTIntBinOp, [SDNPCommutative]>;
def abds : SDNode<"ISD::ABDS", SDTIntBinOp, [SDNPCommutative]>;
def abdu : SDNode<"ISD::ABDU", SDTIntBinOp, [SDNPCommutative]>;
def avgfloors : SDNode<"ISD::AVGFLOORS", SDTIntBinOp, [SDNPCommutative]>;
def avgflooru : SDNode<"ISD::AVGFLOORU", SDTIntBinOp, [SDNPCommutative]>;
def avgceils : SDNode<"ISD::AVGCEILS", SDTIntBinOp, [SDNPCommutative]>;
def avgceilu : SDNode<"ISD::AVGCEILU", SDTIntBinOp, [SDNPCommutative]>;
def sub : SDNode<"ISD::SUB", SDTIntBinOp>;
def sdiv : SDNode<"ISD::SDIV", SDTIntBinOp>;
def udiv : SDNode<"ISD::UDIV", SDTIntBinOp>;
def srem : SDNode<"ISD::SREM", SDTIntBinOp>;
def urem : SDNode<"ISD::UREM", SDTIntBinOp>;
def shl : SDNode<"ISD::SHL", SDTIntBinOp>;
def srl : SDNode<"ISD::SRL", SDTIntBinOp>;
def sra : SDNode<"ISD::SRA", SDTIntBinOp>;
def rotl : SDNode<"ISD::ROTL", SDTIntBinOp>;
def rotr : SDNode<"ISD::ROTR", SDTIntBinOp>;
def ssubsat : SDNode<"ISD::SSUBSAT", SDTIntBinOp>;
def usubsat : SDNode<"ISD::USUBSAT", SDTIntBinOp>;
def sshlsat : SDNode<"ISD::SSHLSAT", SDTIntBinOp>;
def ushlsat : SDNode<"ISD::USHLSAT", SDTIntBinOp>;
def fshl : SDNode<"ISD::FSHL", SDTIntTernaryOp>;
def fshr : SDNode<"ISD::FSHR", SDTIntTernaryOp>;
def abs : SDNode<"ISD::ABS", SDTIntUnaryOp>;
def ctpop : SDNode<"ISD::CTPOP", SDTIntUnaryOp>;
def parity : SDNode<"ISD::PARITY", SDTIntUnaryOp>;
def ctlz : SDNode<"ISD::CTLZ", SDTIntUnaryOp>;
def cttz : SDNode<"ISD::CTTZ", SDTIntUnaryOp>;
def ctlz_zero_undef : SDNode<"ISD::CTLZ_ZERO_UNDEF", SDTIntUnaryOp>;
def cttz_zero_undef : SDNode<"ISD::CTTZ_ZERO_UNDEF", SDTIntUnaryOp>;
def bswap : SDNode<"ISD::BSWAP", SDTIntUnaryOp>;
def bitreverse : SDNode<"ISD::BITREVERSE", SDTIntUnaryOp>;
def sext_inreg : SDNode<"ISD::SIGN_EXTEND_INREG", SDTIntUnaryOp>;

def saddo : SDNode<"ISD::SADDO", SDTOverflowOp, [SDNPCommutative]>;
def uaddo : SDNode<"ISD::UADDO", SDTOverflowOp, [SDNPCommutative]>;
def smulo : SDNode<"ISD::SMULO", SDTOverflowOp, [SDNPCommutative]>;
def umulo : SDNode<"ISD::UMULO", SDTOverflowOp, [SDNPCommutative]>;
def ssubo : SDNode<"ISD::SSUBO", SDTOverflowOp>;
def usubo : SDNode<"ISD::USUBO", SDTOverflowOp>;
def smul_lohi : SDNode<"ISD::SMUL_LOHI", SDTIntBinHiLoOp, [SDNPCommutative]>;
def umul_lohi : SDNode<"ISD::UMUL_LOHI", SDTIntBinHiLoOp, [SDNPCommutative]>;
def sdivrem : SDNode<"ISD::SDIVREM", SDTIntBinHiLoOp>;
def udivrem : SDNode<"ISD::UDIVREM", SDTIntBinHiLoOp>;
def add_parts : SDNode<"ISD::ADD_PARTS", SDTIntPartsOp>;
def sub_parts : SDNode<"ISD::SUB_PARTS", SDTIntPartsOp>;
def shl_parts : SDNode<"ISD::SHL_PARTS", SDTShiftPartsOp>;
def srl_parts : SDNode<"ISD::SRL_PARTS", SDTShiftPartsOp>;
def sra_parts : SDNode<"ISD::SRA_PARTS", SDTShiftPartsOp>;
def build_pair : SDNode<"ISD::BUILD_PAIR", SDTOpaque>;
def extract_element : SDNode<"ISD::EXTRACT_ELEMENT", SDTOpaque>;

def fadd : SDNode<"ISD::FADD", SDTFPBinOp, [SDNPCommutative]>;
def fmul : SDNode<"ISD::FMUL", SDTFPBinOp, [SDNPCommutative]>;
def fminnum : SDNode<"ISD::FMINNUM", SDTFPBinOp, [SDNPCommutative]>;
def fmaxnum : SDNode<"ISD::FMAXNUM", SDTFPBinOp, [SDNPCommutative]>;
def fminimum : SDNode<"ISD::FMINIMUM", SDTFPBinOp, [SDNPCommutative]>;
def fmaximum : SDNode<"ISD::FMAXIMUM", SDTFPBinOp, [SDNPCommutative]>;
def fsub : SDNode<"ISD::FSUB", SDTFPBinOp>;
def fdiv : SDNode<"ISD::FDIV", SDTFPBinOp>;
def frem : SDNode<"ISD::FREM", SDTFPBinOp>;
def fcopysign : SDNode<"ISD::FCOPYSIGN", SDTFPBinOp>;
def fma : SDNode<"ISD::FMA", SDTFPTernaryOp>;
def fneg : SDNode<"ISD::FNEG", SDTFPUnaryOp>;
def fabs : SDNode<"ISD::FABS", SDTFPUnaryOp>;
def fsqrt : SDNode<"ISD::FSQRT", SDTFPUnaryOp>;
def ffloor : SDNode<"ISD::FFLOOR", SDTFPUnaryOp>;
def fceil : SDNode<"ISD::FCEIL", SDTFPUnaryOp>;
def ftrunc : SDNode<"ISD::FTRUNC", SDTFPUnaryOp>;
def frint : SDNode<"ISD::FRINT", SDTFPUnaryOp>;
def fnearbyint : SDNode<"ISD::FNEARBYINT", SDTFPUnaryOp>;
def fround : SDNode<"ISD::FROUND", SDTFPUnaryOp>;
def froundeven : SDNode<"ISD::FROUNDEVEN", SDTFPUnaryOp>;

def trunc : SDNode<"ISD::TRUNCATE", SDTIntTruncOp>;
def zext : SDNode<"ISD::ZERO_EXTEND", SDTIntExtendOp>;
def sext : SDNode<"ISD::SIGN_EXTEND", SDTIntExtendOp>;
def anyext : SDNode<"ISD::ANY_EXTEND", SDTIntExtendOp>;
def fpround : SDNode<"ISD::FP_ROUND", SDTFPRoundOp>;
def fpextend : SDNode<"ISD::FP_EXTEND", SDTFPExtendOp>;
def fp_to_sint : SDNode<"ISD::FP_TO_SINT", SDTFPToIntOp>;
def fp_to_uint : SDNode<"ISD::FP_TO_UINT", SDTFPToIntOp>;
def fp_to_sint_sat : SDNode<"ISD::FP_TO_SINT_SAT", SDTFPToIntOp>;
def fp_to_uint_sat : SDNode<"ISD::FP_TO_UINT_SAT", SDTFPToIntOp>;
def sint_to_fp : SDNode<"ISD::SINT_TO_FP", SDTIntToFPOp>;
def uint_to_fp : SDNode<"ISD::UINT_TO_FP", SDTIntToFPOp>;
def bitconvert : SDNode<"ISD::BITCAST", SDTBitcast>;

def setcc : SDNode<"ISD::SETCC", SDTSetCC>;
def compare : SDNode<"ISD::COMPARE", SDTCompare>;
def select : SDNode<"ISD::SELECT", SDTSelect>;
def vselect : SDNode<"ISD::VSELECT", SDTVSelect>;

def build_vector : SDNode<"ISD::BUILD_VECTOR", SDTVariadicVector>;
def concat_vectors : SDNode<"ISD::CONCAT_VECTORS", SDTVariadicVector>;
def scalar_to_vector : SDNode<"ISD::SCALAR_TO_VECTOR", SDTScalarToVector>;
def extractelt : SDNode<"ISD::EXTRACT_VECTOR_ELT", SDTVecExtract>;
def insertelt : SDNode<"ISD::INSERT_VECTOR_ELT", SDTVecInsert>;
def extract_subvector : SDNode<"ISD::EXTRACT_SUBVECTOR", SDTSubVecExtract>;
def insert_subvector : SDNode<"ISD::INSERT_SUBVECTOR", SDTSubVecInsert>;
def vector_shuffle : SDNode<"ISD::VECTOR_SHUFFLE", SDTVecShuffle>;
def slanesum : SDNode<"ISD::SLANESUM", SDTLaneSum<1>>;
def ulanesum : SDNode<"ISD::ULANESUM", SDTLaneSum<1>>;
def sdotsum : SDNode<"ISD::SDOTSUM", SDTLaneSum<2>, [SDNPCommutative]>;
def udotsum : SDNode<"ISD::UDOTSUM", SDTLaneSum<2>, [SDNPCommutative]>;
def sign_mask : SDNode<"ISD::SIGN_MASK", SDTSignMask>;
def vecreduce_add : SDNode<"ISD::VECREDUCE_ADD", SDTVecReduce>;
def vecreduce_mul : SDNode<"ISD::VECREDUCE_MUL", SDTVecReduce>;
def vecreduce_and : SDNode<"ISD::VECREDUCE_AND", SDTVecReduce>;
def vecreduce_or : SDNode<"ISD::VECREDUCE_OR", SDTVecReduce>;
def vecreduce_xor : SDNode<"ISD::VECREDUCE_XOR", SDTVecReduce>;
def vecreduce_smin : SDNode<"ISD::VECREDUCE_SMIN", SDTVecReduce>;
def vecreduce_smax : SDNode<"ISD::VECREDUCE_SMAX", SDTVecReduce>;
def vecreduce_umin : SDNode<"ISD::VECREDUCE_UMIN", SDTVecReduce>;
def vecreduce_umax : SDNode<"ISD::VECREDUCE_UMAX", SDTVecReduce>;
def vecreduce_fmin : SDNode<"ISD::VECREDUCE_FMIN", SDTVecReduce>;
def vecreduce_fmax : SDNode<"ISD::VECREDUCE_FMAX", SDTVecReduce>;
def vecreduce_fminimum : SDNode<"ISD::VECREDUCE_FMINIMUM", SDTVecReduce>;
def vecreduce_fmaximum : SDNode<"ISD::VECREDUCE_FMAXIMUM", SDTVecReduce>;
def vecreduce_seq_fadd : SDNode<"ISD::VECREDUCE_SEQ_FADD", SDTOpaque>;
def vecreduce_seq_fmul : SDNode<"ISD::VECREDUCE_SEQ_FMUL", SDTOpaque>;

def load : SDNode<"ISD::LOAD", SDTLoad, [SDNPMayLoad]>;
def extload : SDNode<"ISD::EXTLOAD", SDTLoad, [SDNPMayLoad]>;
def sextload : SDNode<"ISD::SEXTLOAD", SDTLoad, [SDNPMayLoad]>;
def zextload : SDNode<"ISD::ZEXTLOAD", SDTLoad, [SDNPMayLoad]>;
def store : SDNode<"ISD::STORE", SDTStore, [SDNPMayStore]>;
def truncstore : SDNode<"ISD::TRUNCSTORE", SDTStore, [SDNPMayStore]>;
def indexed_load : SDNode<"ISD::INDEXED_LOAD", SDTIndexedLoad, [SDNPMayLoad]>;
def indexed_store
    : SDNode<"ISD::INDEXED_STORE", SDTIndexedStore, [SDNPMayStore]>;
def masked_load : SDNode<"ISD::MLOAD", SDTMaskedLoad, [SDNPMayLoad]>;
def masked_store : SDNode<"ISD::MSTORE", SDTMaskedStore, [SDNPMayStore]>;
def masked_gather : SDNode<"ISD::MGATHER", SDTOpaque, [SDNPMayLoad]>;
def masked_scatter : SDNode<"ISD::MSCATTER", SDTOpaque, [SDNPMayStore]>;
def memset : SDNode<"ISD::MEMSET", SDTOpaque, [SDNPMayStore]>;
def memcpy : SDNode<"ISD::MEMCPY", SDTOpaque, [SDNPMayLoad, SDNPMayStore]>;
def memmove : SDNode<"ISD::MEMMOVE", SDTOpaque, [SDNPMayLoad, SDNPMayStore]>;
def prefetch : SDNode<"ISD::PREFETCH", SDTUsePtr, [SDNPSideEffect]>;
def atomic_load
    : SDNode<"ISD::ATOMIC_LOAD", SDTLoad, [SDNPMayLoad, SDNPSideEffect]>;
def atomic_store
    : SDNode<"ISD::ATOMIC_STORE", SDTStore, [SDNPMayStore, SDNPSideEffect]>;
def atomic_rmw : SDNode<"ISD::ATOMIC_RMW", SDTAtomicRMW,
    [SDNPMayLoad, SDNPMayStore, SDNPSideEffect]>;
def atomic_cmp_swap : SDNode<"ISD::ATOMIC_CMP_SWAP", SDTAtomicCmpSwap,
    [SDNPMayLoad, SDNPMayStore, SDNPSideEffect]>;
def atomic_fence : SDNode<"ISD::ATOMIC_FENCE", SDTNone, [SDNPSideEffect]>;
def compiler_barrier
    : SDNode<"ISD::COMPILER_BARRIER", SDTNone, [SDNPSideEffect]>;
def opaque : SDNode<"ISD::OPAQUE", SDTUnaryOp, [SDNPSideEffect]>;

def dynamic_stackalloc
    : SDNode<"ISD::DYNAMIC_STACKALLOC", SDTPtrUnaryOp, [SDNPSideEffect]>;
def stacksave : SDNode<"ISD::STACKSAVE", SDTPtrLeaf, [SDNPSideEffect]>;
def stackrestore : SDNode<"ISD::STACKRESTORE", SDTUsePtr, [SDNPSideEffect]>;
def vastart : SDNode<"ISD::VASTART", SDTUsePtr, [SDNPSideEffect]>;
def vacopy : SDNode<"ISD::VACOPY", SDTOpaque, [SDNPSideEffect]>;
def vaarg : SDNode<"ISD::VAARG", SDTOpaque, [SDNPSideEffect]>;
def frameaddr : SDNode<"ISD::FRAMEADDR", SDTPtrLeaf>;
def returnaddr : SDNode<"ISD::RETURNADDR", SDTPtrLeaf>;
def trap : SDNode<"ISD::TRAP", SDTNone, [SDNPSideEffect]>;
def debugtrap : SDNode<"ISD::DEBUGTRAP", SDTNone, [SDNPSideEffect]>;
def builtin_setjmp : SDNode<"ISD::BUILTIN_SETJMP",
    SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisPtrTy<1>, SDTCisPtrTy<2>]>,
    [SDNPMayStore, SDNPSideEffect]>;
def builtin_longjmp
    : SDNode<"ISD::BUILTIN_LONGJMP", SDTUsePtr, [SDNPMayLoad, SDNPSideEffect]>;
def pop_arguments : SDNode<"ISD::POP_ARGUMENTS", SDTUsePtr>;

def get_rounding : SDNode<"ISD::GET_ROUNDING", SDTIntLeaf, [SDNPSideEffect]>;
def set_rounding : SDNode<"ISD::SET_ROUNDING", SDTUseInt, [SDNPSideEffect]>;
def signal_unordered : SDNode<"ISD::SIGNAL_UNORDERED",
    SDTUniform<0, 2, [SDTCisFP<0>]>, [SDNPSideEffect]>;
def readcyclecounter
    : SDNode<"ISD::READCYCLECOUNTER", SDTIntLeaf, [SDNPSideEffect]>;
def readsteadycounter
    : SDNode<"ISD::READSTEADYCOUNTER", SDTIntLeaf, [SDNPSideEffect]>;
def thread_pointer : SDNode<"ISD::THREADPOINTER", SDTPtrLeaf>;

def call : SDNode<"ISD::LOWERED_CALL", SDTCall>;
def tail_call : SDNode<"ISD::TAIL_CALL", SDTCall>;
def inline_asm : SDNode<"ISD::INLINE_ASM", SDTVariadic>;
def ret : SDNode<"ISD::LOWERED_RET", SDTVariadic>;
def br : SDNode<"ISD::BR", SDTNone>;
def br_unwind : SDNode<"ISD::BR_UNWIND", SDTNone>;
def br_asm : SDNode<"ISD::BR_ASM", SDTNone>;
def unreachable : SDNode<"ISD::UNREACHABLE", SDTNone>;
def brcond : SDNode<"ISD::BRCOND", SDTBrCond>;
def br_jt : SDNode<"ISD::BR_JT", SDTUsePtr>;
def brind : SDNode<"ISD::BRIND", SDTUsePtr>;
