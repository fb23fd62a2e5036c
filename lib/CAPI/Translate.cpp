// The numbers of the C API's enumerators never change, so tables translate
// them.

#include "Translate.h"

namespace dagsel::embed {
namespace {

using namespace ISD;

constexpr std::array Opcodes{
    ADD,
    SUB,
    MUL,
    MULHU,
    MULHS,
    SDIV,
    UDIV,
    SREM,
    UREM,
    AND,
    OR,
    XOR,
    SHL,
    SRL,
    SRA,
    ROTL,
    ROTR,
    FSHL,
    FSHR,
    SMIN,
    SMAX,
    UMIN,
    UMAX,
    ABS,
    SADDSAT,
    UADDSAT,
    SSUBSAT,
    USUBSAT,
    CTPOP,
    CTLZ,
    CTTZ,
    BSWAP,
    BITREVERSE,
    SADDO,
    UADDO,
    SSUBO,
    USUBO,
    SMULO,
    UMULO,
    FADD,
    FSUB,
    FMUL,
    FDIV,
    FREM,
    FMA,
    FNEG,
    FABS,
    FCOPYSIGN,
    FSQRT,
    FMINNUM,
    FMAXNUM,
    FMINIMUM,
    FMAXIMUM,
    FFLOOR,
    FCEIL,
    FTRUNC,
    FROUND,
    FROUNDEVEN,
    TRUNCATE,
    ZERO_EXTEND,
    SIGN_EXTEND,
    FP_ROUND,
    FP_EXTEND,
    FP_TO_SINT,
    FP_TO_UINT,
    FP_TO_SINT_SAT,
    FP_TO_UINT_SAT,
    SINT_TO_FP,
    UINT_TO_FP,
    BITCAST,
    BUILD_VECTOR,
    EXTRACT_VECTOR_ELT,
    INSERT_VECTOR_ELT,
    VECREDUCE_ADD,
    VECREDUCE_AND,
    VECREDUCE_OR,
    SIGN_MASK,
    MEMCPY,
    MEMMOVE,
    MEMSET,
    ATOMIC_LOAD,
    ATOMIC_STORE,
    ATOMIC_CMP_SWAP,
    ATOMIC_FENCE,
    DYNAMIC_STACKALLOC,
    STACKSAVE,
    STACKRESTORE,
    VASTART,
    VACOPY,
    VAARG,
    TRAP,
    SSHLSAT,
    USHLSAT,
    ABDS,
    ABDU,
    AVGFLOORS,
    AVGFLOORU,
    AVGCEILS,
    AVGCEILU,
    PARITY,
    CTLZ_ZERO_UNDEF,
    CTTZ_ZERO_UNDEF,
    SMUL_LOHI,
    UMUL_LOHI,
    SDIVREM,
    UDIVREM,
    BUILD_PAIR,
    ANY_EXTEND,
    FRINT,
    FNEARBYINT,
    FREEZE,
    OPAQUE,
    SCALAR_TO_VECTOR,
    CONCAT_VECTORS,
    SLANESUM,
    ULANESUM,
    SDOTSUM,
    UDOTSUM,
    VECREDUCE_MUL,
    VECREDUCE_XOR,
    VECREDUCE_SMIN,
    VECREDUCE_SMAX,
    VECREDUCE_UMIN,
    VECREDUCE_UMAX,
    VECREDUCE_FMIN,
    VECREDUCE_FMAX,
    VECREDUCE_FMINIMUM,
    VECREDUCE_FMAXIMUM,
    VECREDUCE_SEQ_FADD,
    VECREDUCE_SEQ_FMUL,
    MLOAD,
    MSTORE,
    MGATHER,
    MSCATTER,
    EXTRACT_ELEMENT,
    EXTRACT_SUBVECTOR,
    INSERT_SUBVECTOR,
    SIGN_EXTEND_INREG,
    AssertZext,
    AssertSext,
    FRAMEADDR,
    RETURNADDR,
    COMPILER_BARRIER,
    DEBUGTRAP,
    GET_ROUNDING,
    SET_ROUNDING,
    SIGNAL_UNORDERED,
    READCYCLECOUNTER,
    READSTEADYCOUNTER,
    THREADPOINTER,
};
static_assert(Opcodes.size() == DAGSEL_THREADPOINTER + 1);

constexpr std::array Conditions{SETEQ,  SETNE,  SETLT,  SETLE,  SETGT,
                                SETGE,  SETULT, SETULE, SETUGT, SETUGE,
                                SETOEQ, SETONE, SETOLT, SETOLE, SETOGT,
                                SETOGE, SETUEQ, SETUNE, SETO,   SETUO};
static_assert(Conditions.size() == DAGSEL_UNORDERED + 1);

constexpr std::array Scopes{Scope::Exported, Scope::Hidden, Scope::Local,
                            Scope::Weak};
constexpr std::array Passings{Param::Plain,        Param::ZeroExtended,
                              Param::SignExtended, Param::ByValue,
                              Param::StructReturn, Param::StaticChain};
constexpr std::array Orderings{Ordering::Relaxed, Ordering::Acquire,
                               Ordering::Release, Ordering::AcquireRelease,
                               Ordering::SequentiallyConsistent};

template <typename T, size_t Size>
T translate(dagsel_builder *B, const std::array<T, Size> &Table,
            unsigned Number, const char *What) {
  if (Number < Size)
    return Table[Number];
  B->use().fail(std::string(What) + std::to_string(Number) + " is not known");
  return Table.front();
}

} // namespace

NodeType toOpcode(dagsel_builder *B, unsigned Number) {
  return translate(B, Opcodes, Number, "the opcode ");
}

CondCode toCondition(dagsel_builder *B, unsigned Number) {
  return translate(B, Conditions, Number, "the condition ");
}

Scope toScope(dagsel_builder *B, unsigned Number) {
  return translate(B, Scopes, Number, "the scope ");
}

Ordering toOrdering(dagsel_builder *B, unsigned Number) {
  return translate(B, Orderings, Number, "the ordering ");
}

llvm::SmallVector<Value, 8> toValues(dagsel_builder *B,
                                     const dagsel_value *Items, size_t Count) {
  llvm::SmallVector<Value, 8> Values;
  for (dagsel_value Item : toSpan(B, Items, Count))
    Values.push_back({Item.bits});
  return Values;
}

FunctionType toFunctionType(dagsel_builder *B,
                            const dagsel_function_type *Type) {
  if (!Type) {
    B->use().fail("the type of a function is null");
    return {};
  }
  auto Convert = [&](const dagsel_param *Items, size_t Count) {
    std::vector<Param> List;
    for (const dagsel_param &Item : toSpan(B, Items, Count))
      if (CStruct Struct = toCStruct(Item.type);
          Struct && Item.passing == DAGSEL_PLAIN)
        List.emplace_back(Struct);
      else
        List.emplace_back(toType(B, Item.type),
                          translate(B, Passings, Item.passing, "the passing "),
                          Item.size, Item.align);
    return List;
  };
  return {Convert(Type->results, Type->num_results),
          Convert(Type->params, Type->num_params), Type->is_variadic != 0,
          B->Calling, B->MayCollect};
}

MVT toType(dagsel_builder *B, dagsel_type Type) {
  uint64_t Lanes = Type >> 32, Scalar = Type & UINT32_MAX, Bits = Scalar >> 8;
  MVT Element;
  if (Type == DAGSEL_VOID)
    return MVT::Other;
  if (Scalar == DAGSEL_POINTER)
    Element = B->Wrapped.getPointerType();
  else if (Bits <= MaxIntegerBits && Scalar == DAGSEL_INT(Bits))
    Element = MVT::getInteger(Bits);
  else if (Bits <= MaxIntegerBits && Scalar == DAGSEL_FLOAT(Bits))
    Element = MVT::getFloat(Bits);
  else if (Scalar == DAGSEL_BFLOAT)
    Element = MVT::bf16;
  if (Element && Lanes <= MaxVectorLanes)
    return MVT::getVector(Element, Lanes);
  B->use().fail("a type is not known, or is too large");
  return {};
}

} // namespace dagsel::embed
