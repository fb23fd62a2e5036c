// The C API, as calls of the C++ one.

#include "Translate.h"

using namespace dagsel::embed;

const char *dagsel_builder::keep(Result<std::string> Made, size_t *Size) {
  LastFailure = Made.error();
  LastFile = Made ? std::move(*Made) : "";
  if (Size)
    *Size = LastFile.size();
  return Made ? LastFile.c_str() : nullptr;
}

const char *dagsel_version() { return DAGSEL_VERSION; }

dagsel_builder *dagsel_create(const char *Triple, const char *CPU,
                              const char *Features, unsigned Flags) {
  return dagsel_create_with_target(nullptr, Triple, CPU, Features, Flags);
}

dagsel_builder *dagsel_create_with_target(const char *Library,
                                          const char *Triple, const char *CPU,
                                          const char *Features,
                                          unsigned Flags) {
  auto *B = new dagsel_builder(
      {.Triple = std::string(toText(Triple)),
       .CPU = std::string(toText(CPU)),
       .Features = std::string(toText(Features)),
       .Optimize = !(Flags & DAGSEL_NO_OPTIMIZATION),
       .IsPIC = !(Flags & DAGSEL_NO_PIC),
       .EmitAssembly = (Flags & DAGSEL_ASSEMBLY) != 0,
       .FunctionSections = (Flags & DAGSEL_FUNCTION_SECTIONS) != 0,
       .DataSections = (Flags & DAGSEL_DATA_SECTIONS) != 0,
       .Verify = (Flags & DAGSEL_VERIFY) != 0,
       .RunOptimizer = (Flags & DAGSEL_RUN_OPTIMIZER) != 0,
       .TargetLibraries = std::vector<std::string>(
           Library ? 1 : 0, std::string(toText(Library)))});
  B->HasUnknownFlags = Flags >= 2 * DAGSEL_RUN_OPTIMIZER;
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
                               toScope(B, Where))
              .Bits};
}

dagsel_global dagsel_declare_data(dagsel_builder *B, const char *Name,
                                  unsigned Where) {
  if (!B)
    return {};
  return {B->use().declareData(toText(Name), toScope(B, Where)).Bits};
}

dagsel_global dagsel_declare_thread_local(dagsel_builder *B, const char *Name,
                                          unsigned Where) {
  if (!B)
    return {};
  return {B->use().declareThreadLocal(toText(Name), toScope(B, Where)).Bits};
}

dagsel_global dagsel_declare_redirectable(dagsel_builder *B, const char *Name,
                                          const dagsel_function_type *Type,
                                          dagsel_global First, unsigned Where) {
  if (!B)
    return {};
  return {B->use()
              .declareRedirectable(toText(Name), toFunctionType(B, Type),
                                   {First.bits}, toScope(B, Where))
              .Bits};
}

void dagsel_define_alias(dagsel_builder *B, const char *Name, dagsel_global Of,
                         int64_t Offset, unsigned Where) {
  if (B)
    B->use().defineAlias(toText(Name), {Of.bits}, Offset, toScope(B, Where));
}

void dagsel_set_section(dagsel_builder *B, dagsel_global Of, const char *Name) {
  if (B)
    B->use().setSection({Of.bits}, toText(Name));
}

void dagsel_add_constructor(dagsel_builder *B, dagsel_global Function,
                            uint16_t Priority) {
  if (B)
    B->use().addConstructor({Function.bits}, Priority);
}

void dagsel_add_destructor(dagsel_builder *B, dagsel_global Function,
                           uint16_t Priority) {
  if (B)
    B->use().addDestructor({Function.bits}, Priority);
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

void dagsel_begin_function(dagsel_builder *B, dagsel_global Function) {
  if (!B)
    return;
  B->use().beginFunction({Function.bits});
}

void dagsel_begin_function_with(dagsel_builder *B, dagsel_global Function,
                                const dagsel_function_options *Options) {
  if (!B || !Options)
    return dagsel_begin_function(B, Function);
  auto Has = [&](unsigned Flag) { return (Options->flags & Flag) != 0; };
  if (Options->flags >= 2 * DAGSEL_ALWAYS_INLINE)
    B->use().fail(UnknownFlags);
  Inlining Inline = Has(DAGSEL_NEVER_INLINE)    ? Inlining::Never
                    : Has(DAGSEL_ALWAYS_INLINE) ? Inlining::Always
                                                : Inlining::IfSmall;
  B->use().beginFunction({Function.bits},
                         {.CPU = toText(Options->cpu),
                          .Features = toText(Options->features),
                          .Align = std::max(Options->align, 1U),
                          .NumEntryNops = Options->num_entry_nops,
                          .ProbesStack = !Has(DAGSEL_NO_STACK_PROBES),
                          .KeepsFramePointer = Has(DAGSEL_FRAME_POINTER),
                          .OptimizeForSize = Has(DAGSEL_OPTIMIZE_FOR_SIZE),
                          .NoRedZone = Has(DAGSEL_NO_RED_ZONE),
                          .NoJumpTables = Has(DAGSEL_NO_JUMP_TABLES),
                          .NoUnwinding = Has(DAGSEL_NO_UNWINDING),
                          .NoImplicitFloat = Has(DAGSEL_NO_IMPLICIT_FLOAT),
                          .CallsReturnsTwice = Has(DAGSEL_CALLS_RETURNS_TWICE),
                          .Inline = Inline});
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

void dagsel_mark_cold(dagsel_builder *B, dagsel_block Rare) {
  if (B)
    B->use().markCold({Rare.bits});
}

dagsel_global dagsel_get_label(dagsel_builder *B, dagsel_block Of) {
  if (!B)
    return {};
  return {B->use().getLabel({Of.bits}).Bits};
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

dagsel_value dagsel_get_from_bits(dagsel_builder *B, dagsel_type Type,
                                  const uint64_t *Words, size_t Count) {
  if (!B)
    return {};
  std::span<const uint64_t> Bits = toSpan(B, Words, Count);
  return {B->use()
              .getFromBits(toType(B, Type),
                           List<uint64_t>(Bits.data(), Bits.size()))
              .Bits};
}

dagsel_value dagsel_get_undefined(dagsel_builder *B, dagsel_type Type) {
  if (!B)
    return {};
  return {B->use().getUndefined(toType(B, Type)).Bits};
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

dagsel_value dagsel_operation_with(dagsel_builder *B, unsigned Opcode,
                                   dagsel_type Type,
                                   const dagsel_value *Operands, size_t Count,
                                   uint32_t Number) {
  if (!B)
    return {};
  return {B->use()
              .operationWith(toOpcode(B, Opcode), toType(B, Type),
                             toValues(B, Operands, Count), Number)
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
              .compare(toCondition(B, Condition), {Left.bits}, {Right.bits})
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

dagsel_value dagsel_shuffle_by(dagsel_builder *B, dagsel_value Table,
                               dagsel_value Indices) {
  if (!B)
    return {};
  return {B->use().shuffleBy({Table.bits}, {Indices.bits}).Bits};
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

dagsel_value dagsel_read_in_class(dagsel_builder *B, dagsel_type Type,
                                  dagsel_value Address, uint32_t Align,
                                  uint32_t Class, int IsReadOnly) {
  if (!B)
    return {};
  Access How{
      .Align = Align, .AliasClass = Class, .IsReadOnly = IsReadOnly != 0};
  return {B->use().load(toType(B, Type), {Address.bits}, How).Bits};
}

void dagsel_write_in_class(dagsel_builder *B, dagsel_value Stored,
                           dagsel_value Address, uint32_t Align,
                           uint32_t Class) {
  if (B)
    B->use().store({Stored.bits}, {Address.bits},
                   {.Align = Align, .AliasClass = Class});
}

dagsel_value dagsel_read_in_order(dagsel_builder *B, dagsel_type Type,
                                  dagsel_value Address, unsigned Order) {
  if (!B)
    return {};
  return {B->use()
              .load(toType(B, Type), {Address.bits},
                    {.Order = toOrdering(B, Order)})
              .Bits};
}

void dagsel_write_in_order(dagsel_builder *B, dagsel_value Stored,
                           dagsel_value Address, unsigned Order) {
  if (B)
    B->use().store({Stored.bits}, {Address.bits},
                   {.Order = toOrdering(B, Order)});
}

dagsel_value dagsel_access(dagsel_builder *B, unsigned Opcode, dagsel_type Type,
                           const dagsel_value *Operands, size_t Count,
                           uint32_t Align, int IsVolatile) {
  if (!B)
    return {};
  return {B->use()
              .access(toOpcode(B, Opcode), toType(B, Type),
                      toValues(B, Operands, Count), {Align, IsVolatile != 0})
              .Bits};
}

void dagsel_prefetch(dagsel_builder *B, dagsel_value Address, int IsForWriting,
                     unsigned Locality) {
  if (B)
    B->use().prefetch({Address.bits}, IsForWriting != 0, Locality);
}

dagsel_value dagsel_update_atomically(dagsel_builder *B, unsigned Opcode,
                                      dagsel_value Address,
                                      dagsel_value Operand) {
  return dagsel_update_in_order(B, Opcode, Address, Operand,
                                DAGSEL_SEQUENTIALLY_CONSISTENT);
}

dagsel_value dagsel_update_in_order(dagsel_builder *B, unsigned Opcode,
                                    dagsel_value Address, dagsel_value Operand,
                                    unsigned Order) {
  if (!B)
    return {};
  return {B->use()
              .updateAtomically(toOpcode(B, Opcode), {Address.bits},
                                {Operand.bits}, toOrdering(B, Order))
              .Bits};
}

dagsel_value dagsel_compare_exchange(dagsel_builder *B, dagsel_value Address,
                                     dagsel_value Expected, dagsel_value New,
                                     unsigned Order) {
  if (!B)
    return {};
  return {B->use()
              .compareExchange({Address.bits}, {Expected.bits}, {New.bits},
                               toOrdering(B, Order))
              .Bits};
}

void dagsel_fence(dagsel_builder *B, unsigned Order) {
  if (B)
    B->use().fence(toOrdering(B, Order));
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
  dagsel_type Scalar = Type.isInteger() ? DAGSEL_INT(Bits) : DAGSEL_FLOAT(Bits);
  if (Type.getScalarType() == MVT::bf16)
    Scalar = DAGSEL_BFLOAT;
  return DAGSEL_VECTOR(Scalar, Type.isVector() ? Type.getNumLanes() : 0);
}

void dagsel_jump(dagsel_builder *B, dagsel_block Target) {
  if (!B)
    return;
  B->use().jump({Target.bits});
}

void dagsel_branch(dagsel_builder *B, dagsel_value Condition,
                   dagsel_block IfTrue, dagsel_block IfFalse) {
  dagsel_weighted_branch(B, Condition, IfTrue, IfFalse, 0, 0);
}

void dagsel_weighted_branch(dagsel_builder *B, dagsel_value Condition,
                            dagsel_block IfTrue, dagsel_block IfFalse,
                            uint32_t TrueWeight, uint32_t FalseWeight) {
  if (B)
    B->use().branch({Condition.bits}, {IfTrue.bits}, {IfFalse.bits},
                    {TrueWeight, FalseWeight});
}

void dagsel_switch(dagsel_builder *B, dagsel_value Tested,
                   const dagsel_case *Cases, size_t Count,
                   dagsel_block Otherwise) {
  dagsel_weighted_switch(B, Tested, Cases, Count, Otherwise, nullptr);
}

void dagsel_weighted_switch(dagsel_builder *B, dagsel_value Tested,
                            const dagsel_case *Cases, size_t Count,
                            dagsel_block Otherwise, const uint32_t *Weights) {
  if (!B)
    return;
  llvm::SmallVector<Case, 8> Converted;
  auto GetNextWeight = [&] { return Weights ? Weights[Converted.size()] : 0; };
  for (const dagsel_case &Each : toSpan(B, Cases, Count))
    Converted.push_back({Each.match, {Each.target.bits}, GetNextWeight()});
  B->use().switchOn({Tested.bits}, Converted, {Otherwise.bits},
                    GetNextWeight());
}

void dagsel_jump_indirectly(dagsel_builder *B, dagsel_value Address) {
  if (B)
    B->use().jumpIndirectly({Address.bits});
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
