// The C API, as calls of the C++ one. The numbers of its enumerators never
// change, so tables translate them.

#include "Handles.h"

#include "llvm/ADT/SmallVector.h"

using namespace dagsel::embed;

namespace {

using namespace ISD;

constexpr std::array Opcodes{ADD,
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
                             TRAP};
static_assert(Opcodes.size() == DAGSEL_TRAP + 1);

constexpr std::array Conditions{SETEQ,  SETNE,  SETLT,  SETLE,  SETGT,
                                SETGE,  SETULT, SETULE, SETUGT, SETUGE,
                                SETOEQ, SETONE, SETOLT, SETOLE, SETOGT,
                                SETOGE, SETUEQ, SETUNE, SETO,   SETUO};
static_assert(Conditions.size() == DAGSEL_UNORDERED + 1);

constexpr std::array Scopes{Scope::Exported, Scope::Hidden, Scope::Local,
                            Scope::Weak};
constexpr std::array Passings{Param::Plain, Param::ZeroExtended,
                              Param::SignExtended, Param::ByValue,
                              Param::StructReturn};

template <typename T, size_t Size>
T translate(dagsel_builder *B, const std::array<T, Size> &Table,
            unsigned Number, const char *What) {
  if (Number < Size)
    return Table[Number];
  B->use().fail(std::string(What) + std::to_string(Number) + " is not known");
  return Table.front();
}

NodeType toOpcode(dagsel_builder *B, unsigned Number) {
  return translate(B, Opcodes, Number, "the opcode ");
}

template <typename T>
std::span<const T> toSpan(dagsel_builder *B, const T *Items, size_t Count) {
  if (Items || Count == 0)
    return {Items, Count};
  B->use().fail("a list that is not empty is null");
  return {};
}

llvm::SmallVector<Value, 8> toValues(dagsel_builder *B,
                                     const dagsel_value *Items, size_t Count) {
  llvm::SmallVector<Value, 8> Values;
  for (dagsel_value Item : toSpan(B, Items, Count))
    Values.push_back({Item.bits});
  return Values;
}

MVT toType(dagsel_builder *B, dagsel_type Type) {
  uint64_t Lanes = Type >> 32, Scalar = Type & UINT32_MAX, Bits = Scalar >> 8;
  MVT Element;
  if (Type == DAGSEL_VOID)
    return MVT::Other;
  if (Scalar == DAGSEL_POINTER)
    Element = B->Wrapped.getPointerType();
  else if (Bits <= dagsel::MaxIntegerBits && Scalar == DAGSEL_INT(Bits))
    Element = MVT::getInteger(Bits);
  else if (Bits <= dagsel::MaxIntegerBits && Scalar == DAGSEL_FLOAT(Bits))
    Element = MVT::getFloat(Bits);
  else if (Scalar == DAGSEL_BFLOAT)
    Element = MVT::bf16;
  if (Element && Lanes <= dagsel::MaxVectorLanes)
    return MVT::getVector(Element, Lanes);
  B->use().fail("a type is not known, or is too large");
  return {};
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
      List.emplace_back(toType(B, Item.type),
                        translate(B, Passings, Item.passing, "the passing "),
                        Item.size, Item.align);
    return List;
  };
  return {Convert(Type->results, Type->num_results),
          Convert(Type->params, Type->num_params), Type->is_variadic != 0};
}

} // namespace

std::optional<JITOptions> dagsel::embed::getJITOptions(dagsel_resolver *Resolve,
                                                       void *Context,
                                                       unsigned Flags) {
  if (Flags >= 2 * DAGSEL_JITDUMP)
    return std::nullopt;
  JITOptions Linking{.SearchProcess = !(Flags & DAGSEL_NO_PROCESS_SYMBOLS),
                     .WritePerfMap = (Flags & DAGSEL_PERF_MAP) != 0,
                     .RegisterWithGDB = (Flags & DAGSEL_GDB) != 0,
                     .WriteJitDump = (Flags & DAGSEL_JITDUMP) != 0};
  if (Resolve)
    Linking.Resolve = [=](std::string_view Name) {
      return Resolve(Context, std::string(Name).c_str());
    };
  return Linking;
}

const char *dagsel_builder::keep(Result<std::string> Made, size_t *Size) {
  LastFailure = Made.error();
  LastFile = Made ? std::move(*Made) : "";
  if (Size)
    *Size = LastFile.size();
  return Made ? LastFile.c_str() : nullptr;
}

dagsel_module *dagsel_builder::keep(Result<JITModule> Made) {
  LastFailure = Made.error();
  return Made ? new dagsel_module{std::move(*Made)} : nullptr;
}

const char *dagsel_version() { return DAGSEL_VERSION; }

dagsel_builder *dagsel_create(const char *Triple, const char *CPU,
                              const char *Features, unsigned Flags) {
  auto *B = new dagsel_builder(
      {.Triple = std::string(toText(Triple)),
       .CPU = std::string(toText(CPU)),
       .Features = std::string(toText(Features)),
       .Optimize = !(Flags & DAGSEL_NO_OPTIMIZATION),
       .IsPIC = !(Flags & DAGSEL_NO_PIC),
       .EmitAssembly = (Flags & DAGSEL_ASSEMBLY) != 0,
       .FunctionSections = (Flags & DAGSEL_FUNCTION_SECTIONS) != 0,
       .DataSections = (Flags & DAGSEL_DATA_SECTIONS) != 0,
       .Verify = (Flags & DAGSEL_VERIFY) != 0});
  B->HasUnknownFlags = Flags >= 2 * DAGSEL_VERIFY;
  if (B->HasUnknownFlags)
    B->LastFailure = UnknownFlags;
  return B;
}

void dagsel_destroy(dagsel_builder *B) { delete B; }

const char *dagsel_get_error(const dagsel_builder *B) {
  if (!B)
    return "the builder is null";
  const std::string &Message =
      B->LastFailure.empty() ? B->Wrapped.getError() : B->LastFailure;
  return Message.empty() ? nullptr : Message.c_str();
}

void dagsel_fail(dagsel_builder *B, const char *Message) {
  if (!B)
    return;
  // The message may be the last failure's.
  B->Wrapped.fail(toText(Message));
  B->LastFailure.clear();
}

dagsel_global dagsel_declare_function(dagsel_builder *B, const char *Name,
                                      const dagsel_function_type *Type,
                                      unsigned Where) {
  if (!B)
    return {};
  return {B->use()
              .declareFunction(toText(Name), toFunctionType(B, Type),
                               translate(B, Scopes, Where, "the scope "))
              .Bits};
}

dagsel_global dagsel_declare_data(dagsel_builder *B, const char *Name,
                                  unsigned Where) {
  if (!B)
    return {};
  return {
      B->use()
          .declareData(toText(Name), translate(B, Scopes, Where, "the scope "))
          .Bits};
}

void dagsel_define_data(dagsel_builder *B, dagsel_global Name,
                        const void *Bytes, uint64_t Size, uint32_t Align,
                        int IsConstant, const dagsel_address *Addresses,
                        size_t NumAddresses) {
  if (!B)
    return;
  Data Contents{.Size = Size, .Align = Align, .IsConstant = IsConstant != 0};
  // The builder refuses a larger one.
  if (Bytes && Size <= Data::MaxSize)
    Contents.Bytes.assign(static_cast<const char *>(Bytes), Size);
  for (const dagsel_address &Held : toSpan(B, Addresses, NumAddresses))
    Contents.Addresses.push_back(
        {Held.offset, {Held.target.bits}, Held.addend});
  B->use().defineData({Name.bits}, Contents);
}

const char *dagsel_finish(dagsel_builder *B, size_t *Size) {
  if (!B)
    return reportNothing(Size);
  if (B->HasUnknownFlags)
    B->Wrapped.fail(UnknownFlags);
  return B->keep(B->Wrapped.finish(), Size);
}

dagsel_module *dagsel_load(dagsel_builder *B, dagsel_resolver *Resolve,
                           void *Context, unsigned Flags) {
  if (!B)
    return nullptr;
  std::optional<JITOptions> Linking = getJITOptions(Resolve, Context, Flags);
  if (!Linking || B->HasUnknownFlags)
    B->Wrapped.fail(UnknownFlags);
  return B->keep(B->Wrapped.load(Linking.value_or(JITOptions())));
}

void *dagsel_lookup(const dagsel_module *Module, const char *Name) {
  return Module ? Module->Loaded.lookup(toText(Name)) : nullptr;
}

void dagsel_unload(dagsel_module *Module) { delete Module; }

int dagsel_holds_code(const dagsel_module *Module, const void *Address) {
  return Module && Module->Loaded.holdsCode(Address);
}

int dagsel_is_loaded_code(const void *Address) { return isLoadedCode(Address); }

void dagsel_begin_function(dagsel_builder *B, dagsel_global Function) {
  if (!B)
    return;
  B->use().beginFunction({Function.bits});
}

void dagsel_end_function(dagsel_builder *B) {
  if (!B)
    return;
  B->use().endFunction();
}

dagsel_value dagsel_get_param(dagsel_builder *B, unsigned Number) {
  if (!B)
    return {};
  return {B->use().getParam(Number).Bits};
}

dagsel_block dagsel_create_block(dagsel_builder *B) {
  if (!B)
    return {};
  return {B->use().createBlock().Bits};
}

void dagsel_set_insert_block(dagsel_builder *B, dagsel_block Where) {
  if (!B)
    return;
  B->use().setInsertBlock({Where.bits});
}

dagsel_block dagsel_get_insert_block(dagsel_builder *B) {
  if (!B)
    return {};
  return {B->use().getInsertBlock().Bits};
}

dagsel_variable dagsel_create_variable(dagsel_builder *B, dagsel_type Type) {
  if (!B)
    return {};
  return {B->use().createVariable(toType(B, Type)).Bits};
}

dagsel_value dagsel_get(dagsel_builder *B, dagsel_variable From) {
  if (!B)
    return {};
  return {B->use().get({From.bits}).Bits};
}

void dagsel_set(dagsel_builder *B, dagsel_variable To, dagsel_value New) {
  if (!B)
    return;
  B->use().set({To.bits}, {New.bits});
}

dagsel_value dagsel_get_integer(dagsel_builder *B, dagsel_type Type,
                                int64_t Number) {
  if (!B)
    return {};
  return {B->use().getInteger(toType(B, Type), Number).Bits};
}

dagsel_value dagsel_get_float(dagsel_builder *B, dagsel_type Type,
                              double Number) {
  if (!B)
    return {};
  return {B->use().getFloat(toType(B, Type), Number).Bits};
}

dagsel_value dagsel_get_address(dagsel_builder *B, dagsel_global Of) {
  if (!B)
    return {};
  return {B->use().getAddress({Of.bits}).Bits};
}

dagsel_value dagsel_create_stack_slot(dagsel_builder *B, uint64_t Size,
                                      uint32_t Align) {
  if (!B)
    return {};
  return {B->use().createStackSlot(Size, Align).Bits};
}

dagsel_value dagsel_operation(dagsel_builder *B, unsigned Opcode,
                              dagsel_type Type, const dagsel_value *Operands,
                              size_t Count) {
  if (!B)
    return {};
  return {B->use()
              .operation(toOpcode(B, Opcode), toType(B, Type),
                         toValues(B, Operands, Count))
              .Bits};
}

dagsel_value dagsel_binary(dagsel_builder *B, unsigned Opcode,
                           dagsel_value Left, dagsel_value Right) {
  if (!B)
    return {};
  return {B->use().binary(toOpcode(B, Opcode), {Left.bits}, {Right.bits}).Bits};
}

dagsel_value dagsel_compare(dagsel_builder *B, unsigned Condition,
                            dagsel_value Left, dagsel_value Right) {
  if (!B)
    return {};
  return {B->use()
              .compare(translate(B, Conditions, Condition, "the condition "),
                       {Left.bits}, {Right.bits})
              .Bits};
}

dagsel_value dagsel_select(dagsel_builder *B, dagsel_value Condition,
                           dagsel_value IfTrue, dagsel_value IfFalse) {
  if (!B)
    return {};
  return {
      B->use().select({Condition.bits}, {IfTrue.bits}, {IfFalse.bits}).Bits};
}

dagsel_value dagsel_shuffle(dagsel_builder *B, dagsel_value First,
                            dagsel_value Second, const int *Lanes,
                            size_t Count) {
  if (!B)
    return {};
  std::span<const int> Mask = toSpan(B, Lanes, Count);
  return {B->use()
              .shuffle({First.bits}, {Second.bits},
                       List<int>(Mask.data(), Mask.size()))
              .Bits};
}

dagsel_value dagsel_read(dagsel_builder *B, dagsel_type Type,
                         dagsel_value Address, uint32_t Align, int IsVolatile) {
  if (!B)
    return {};
  return {B->use()
              .load(toType(B, Type), {Address.bits}, {Align, IsVolatile != 0})
              .Bits};
}

void dagsel_write(dagsel_builder *B, dagsel_value Stored, dagsel_value Address,
                  uint32_t Align, int IsVolatile) {
  if (!B)
    return;
  B->use().store({Stored.bits}, {Address.bits}, {Align, IsVolatile != 0});
}

dagsel_value dagsel_update_atomically(dagsel_builder *B, unsigned Opcode,
                                      dagsel_value Address,
                                      dagsel_value Operand) {
  if (!B)
    return {};
  return {
      B->use()
          .updateAtomically(toOpcode(B, Opcode), {Address.bits}, {Operand.bits})
          .Bits};
}

dagsel_value dagsel_call(dagsel_builder *B, dagsel_global Function,
                         const dagsel_value *Arguments, size_t Count) {
  if (!B)
    return {};
  return {
      B->use().call(Global{Function.bits}, toValues(B, Arguments, Count)).Bits};
}

dagsel_value dagsel_call_address(dagsel_builder *B, dagsel_value Address,
                                 const dagsel_function_type *Type,
                                 const dagsel_value *Arguments, size_t Count) {
  if (!B)
    return {};
  return {B->use()
              .call({Address.bits}, toFunctionType(B, Type),
                    toValues(B, Arguments, Count))
              .Bits};
}

dagsel_value dagsel_get_result(dagsel_builder *B, dagsel_value First,
                               unsigned Number) {
  if (!B)
    return {};
  return {B->use().getResult({First.bits}, Number).Bits};
}

dagsel_type dagsel_get_type(dagsel_builder *B, dagsel_value Of) {
  if (!B)
    return DAGSEL_VOID;
  MVT Type = B->use().getType({Of.bits});
  if (!Type)
    return DAGSEL_VOID;
  unsigned Bits = Type.getScalarSizeInBits();
  return DAGSEL_VECTOR(Type.isInteger() ? DAGSEL_INT(Bits) : DAGSEL_FLOAT(Bits),
                       Type.isVector() ? Type.getNumLanes() : 0);
}

void dagsel_jump(dagsel_builder *B, dagsel_block Target) {
  if (!B)
    return;
  B->use().jump({Target.bits});
}

void dagsel_branch(dagsel_builder *B, dagsel_value Condition,
                   dagsel_block IfTrue, dagsel_block IfFalse) {
  if (!B)
    return;
  B->use().branch({Condition.bits}, {IfTrue.bits}, {IfFalse.bits});
}

void dagsel_switch(dagsel_builder *B, dagsel_value Tested,
                   const dagsel_case *Cases, size_t Count,
                   dagsel_block Otherwise) {
  if (!B)
    return;
  llvm::SmallVector<Case, 8> Converted;
  for (const dagsel_case &Each : toSpan(B, Cases, Count))
    Converted.push_back({Each.match, {Each.target.bits}});
  B->use().switchOn({Tested.bits}, Converted, {Otherwise.bits});
}

void dagsel_return(dagsel_builder *B, const dagsel_value *Results,
                   size_t Count) {
  if (!B)
    return;
  B->use().ret(toValues(B, Results, Count));
}

void dagsel_tail_call(dagsel_builder *B, dagsel_value Address,
                      const dagsel_function_type *Type,
                      const dagsel_value *Arguments, size_t Count) {
  if (!B)
    return;
  B->use().tailCall({Address.bits}, toFunctionType(B, Type),
                    toValues(B, Arguments, Count));
}

void dagsel_unreachable(dagsel_builder *B) {
  if (!B)
    return;
  B->use().unreachable();
}
