/* The C API. Each function does what the method of dagsel::embed::Builder with
 * a like name does; see docs/embedding.md.
 *
 * Every call is checked. The first mistake is kept, later calls do nothing, and
 * dagsel_finish or dagsel_load returns null. Then dagsel_get_error says why.
 * A null builder is such a mistake too: calls do nothing, and return null or
 * none. Nothing that is passed in need outlive the call. Later versions only
 * add functions, enumerators and flags. */
#ifndef DAGSEL_C_DAGSEL_H
#define DAGSEL_C_DAGSEL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
/* NOLINTBEGIN(readability-identifier-naming) */

typedef struct dagsel_builder dagsel_builder;
typedef struct dagsel_module dagsel_module;
typedef struct dagsel_namespace dagsel_namespace;

/* Handles. All zeros is none. */
typedef struct {
  uint64_t bits;
} dagsel_global;
typedef struct {
  uint64_t bits;
} dagsel_value;
typedef struct {
  uint64_t bits;
} dagsel_block;
typedef struct {
  uint64_t bits;
} dagsel_variable;

typedef struct {
  uint64_t bits;
} dagsel_source_file;
typedef struct {
  uint64_t bits;
} dagsel_source_type;

typedef uint64_t dagsel_type;
#define DAGSEL_VOID ((dagsel_type)0)
/* The integer that is as wide as an address. */
#define DAGSEL_POINTER ((dagsel_type)1)
#define DAGSEL_INT(bits) ((dagsel_type)(bits) << 8 | 2)
#define DAGSEL_FLOAT(bits) ((dagsel_type)(bits) << 8 | 3)
#define DAGSEL_BFLOAT ((dagsel_type)16 << 8 | 4)
#define DAGSEL_VECTOR(element, lanes) ((dagsel_type)(lanes) << 32 | (element))

/* docs/nodes.md gives their operands and their meaning. */
enum dagsel_opcode {
  /* Integers. */
  DAGSEL_ADD,
  DAGSEL_SUB,
  DAGSEL_MUL,
  DAGSEL_MULHU,
  DAGSEL_MULHS,
  DAGSEL_SDIV,
  DAGSEL_UDIV,
  DAGSEL_SREM,
  DAGSEL_UREM,
  DAGSEL_AND,
  DAGSEL_OR,
  DAGSEL_XOR,
  DAGSEL_SHL,
  DAGSEL_SRL,
  DAGSEL_SRA,
  DAGSEL_ROTL,
  DAGSEL_ROTR,
  DAGSEL_FSHL,
  DAGSEL_FSHR,
  DAGSEL_SMIN,
  DAGSEL_SMAX,
  DAGSEL_UMIN,
  DAGSEL_UMAX,
  DAGSEL_ABS,
  DAGSEL_SADDSAT,
  DAGSEL_UADDSAT,
  DAGSEL_SSUBSAT,
  DAGSEL_USUBSAT,
  DAGSEL_CTPOP,
  DAGSEL_CTLZ,
  DAGSEL_CTTZ,
  DAGSEL_BSWAP,
  DAGSEL_BITREVERSE,

  /* A second result, of type i1, tells of overflow. */
  DAGSEL_SADDO,
  DAGSEL_UADDO,
  DAGSEL_SSUBO,
  DAGSEL_USUBO,
  DAGSEL_SMULO,
  DAGSEL_UMULO,

  /* Floats. */
  DAGSEL_FADD,
  DAGSEL_FSUB,
  DAGSEL_FMUL,
  DAGSEL_FDIV,
  DAGSEL_FREM,
  DAGSEL_FMA,
  DAGSEL_FNEG,
  DAGSEL_FABS,
  DAGSEL_FCOPYSIGN,
  DAGSEL_FSQRT,
  DAGSEL_FMINNUM,
  DAGSEL_FMAXNUM,
  DAGSEL_FMINIMUM,
  DAGSEL_FMAXIMUM,
  DAGSEL_FFLOOR,
  DAGSEL_FCEIL,
  DAGSEL_FTRUNC,
  DAGSEL_FROUND,
  DAGSEL_FROUNDEVEN,

  /* Conversions. */
  DAGSEL_TRUNCATE,
  DAGSEL_ZERO_EXTEND,
  DAGSEL_SIGN_EXTEND,
  DAGSEL_FP_ROUND,
  DAGSEL_FP_EXTEND,
  DAGSEL_FP_TO_SINT,
  DAGSEL_FP_TO_UINT,
  DAGSEL_FP_TO_SINT_SAT,
  DAGSEL_FP_TO_UINT_SAT,
  DAGSEL_SINT_TO_FP,
  DAGSEL_UINT_TO_FP,
  DAGSEL_BITCAST,

  /* Vectors. */
  DAGSEL_BUILD_VECTOR,
  DAGSEL_EXTRACT_VECTOR_ELT,
  DAGSEL_INSERT_VECTOR_ELT,
  DAGSEL_VECREDUCE_ADD,
  DAGSEL_VECREDUCE_AND,
  DAGSEL_VECREDUCE_OR,
  DAGSEL_SIGN_MASK,

  /* Memory. */
  DAGSEL_MEMCPY,
  DAGSEL_MEMMOVE,
  DAGSEL_MEMSET,
  DAGSEL_ATOMIC_LOAD,
  DAGSEL_ATOMIC_STORE,
  DAGSEL_ATOMIC_CMP_SWAP,
  DAGSEL_ATOMIC_FENCE,

  /* The stack, and variadic functions. */
  DAGSEL_DYNAMIC_STACKALLOC,
  DAGSEL_STACKSAVE,
  DAGSEL_STACKRESTORE,
  DAGSEL_VASTART,
  DAGSEL_VACOPY,
  DAGSEL_VAARG,
  DAGSEL_TRAP,

  /* More for integers and floats. */
  DAGSEL_SSHLSAT,
  DAGSEL_USHLSAT,
  DAGSEL_ABDS,
  DAGSEL_ABDU,
  DAGSEL_AVGFLOORS,
  DAGSEL_AVGFLOORU,
  DAGSEL_AVGCEILS,
  DAGSEL_AVGCEILU,
  DAGSEL_PARITY,
  DAGSEL_CTLZ_ZERO_UNDEF,
  DAGSEL_CTTZ_ZERO_UNDEF,
  DAGSEL_SMUL_LOHI,
  DAGSEL_UMUL_LOHI,
  DAGSEL_SDIVREM,
  DAGSEL_UDIVREM,
  DAGSEL_BUILD_PAIR,
  DAGSEL_ANY_EXTEND,
  DAGSEL_FRINT,
  DAGSEL_FNEARBYINT,
  DAGSEL_FREEZE,
  DAGSEL_OPAQUE,

  /* More for vectors. */
  DAGSEL_SCALAR_TO_VECTOR,
  DAGSEL_CONCAT_VECTORS,
  DAGSEL_SLANESUM,
  DAGSEL_ULANESUM,
  DAGSEL_SDOTSUM,
  DAGSEL_UDOTSUM,
  DAGSEL_VECREDUCE_MUL,
  DAGSEL_VECREDUCE_XOR,
  DAGSEL_VECREDUCE_SMIN,
  DAGSEL_VECREDUCE_SMAX,
  DAGSEL_VECREDUCE_UMIN,
  DAGSEL_VECREDUCE_UMAX,
  DAGSEL_VECREDUCE_FMIN,
  DAGSEL_VECREDUCE_FMAX,
  DAGSEL_VECREDUCE_FMINIMUM,
  DAGSEL_VECREDUCE_FMAXIMUM,
  DAGSEL_VECREDUCE_SEQ_FADD,
  DAGSEL_VECREDUCE_SEQ_FMUL,
  DAGSEL_MLOAD,
  DAGSEL_MSTORE,
  DAGSEL_MGATHER,
  DAGSEL_MSCATTER,

  /* For dagsel_operation_with. */
  DAGSEL_EXTRACT_ELEMENT,
  DAGSEL_EXTRACT_SUBVECTOR,
  DAGSEL_INSERT_SUBVECTOR,
  DAGSEL_SIGN_EXTEND_INREG,
  DAGSEL_ASSERT_ZEXT,
  DAGSEL_ASSERT_SEXT,
  DAGSEL_FRAMEADDR,
  DAGSEL_RETURNADDR,

  /* The processor. */
  DAGSEL_COMPILER_BARRIER,
  DAGSEL_DEBUGTRAP,
  DAGSEL_GET_ROUNDING,
  DAGSEL_SET_ROUNDING,
  DAGSEL_SIGNAL_UNORDERED,
  DAGSEL_READCYCLECOUNTER,
  DAGSEL_READSTEADYCOUNTER,
  DAGSEL_THREADPOINTER
};

/* Floats take the ordered conditions, which fail on a NaN, and those with a U,
 * which hold on one. For integers, U is for unsigned. */
enum dagsel_condition {
  DAGSEL_EQ,
  DAGSEL_NE,
  DAGSEL_LT,
  DAGSEL_LE,
  DAGSEL_GT,
  DAGSEL_GE,
  DAGSEL_ULT,
  DAGSEL_ULE,
  DAGSEL_UGT,
  DAGSEL_UGE,
  DAGSEL_OEQ,
  DAGSEL_ONE,
  DAGSEL_OLT,
  DAGSEL_OLE,
  DAGSEL_OGT,
  DAGSEL_OGE,
  DAGSEL_UEQ,
  DAGSEL_UNE,
  DAGSEL_ORDERED,
  DAGSEL_UNORDERED
};

enum dagsel_scope { DAGSEL_EXPORTED, DAGSEL_HIDDEN, DAGSEL_LOCAL, DAGSEL_WEAK };

enum dagsel_passing {
  DAGSEL_PLAIN,
  DAGSEL_ZERO_EXTENDED,
  DAGSEL_SIGN_EXTENDED,
  DAGSEL_BY_VALUE,
  DAGSEL_STRUCT_RETURN,
  DAGSEL_STATIC_CHAIN
};

enum dagsel_ordering {
  DAGSEL_RELAXED,
  DAGSEL_ACQUIRE,
  DAGSEL_RELEASE,
  DAGSEL_ACQUIRE_RELEASE,
  DAGSEL_SEQUENTIALLY_CONSISTENT
};

enum dagsel_function_flags {
  DAGSEL_NO_STACK_PROBES = 1,
  DAGSEL_FRAME_POINTER = 2,
  DAGSEL_OPTIMIZE_FOR_SIZE = 4,
  DAGSEL_NO_RED_ZONE = 8,
  DAGSEL_NO_JUMP_TABLES = 16,
  DAGSEL_NO_UNWINDING = 32,
  DAGSEL_NO_IMPLICIT_FLOAT = 64,
  DAGSEL_CALLS_RETURNS_TWICE = 128,
  DAGSEL_NEVER_INLINE = 256,
  DAGSEL_ALWAYS_INLINE = 512
};

/* All zeros is the default. */
typedef struct {
  unsigned flags;
  uint32_t align;
  uint16_t num_entry_nops;
  const char *cpu, *features;
} dagsel_function_options;

/* A null symbol stands for the start of the code. */
typedef struct {
  uint64_t offset;
  const char *symbol;
  int64_t addend;
} dagsel_relocation;

typedef struct {
  const char *name;
  uint64_t offset, size;
} dagsel_range;

/* dagsel::embed::PlaceableCode. */
typedef struct {
  const void *bytes;
  size_t size, align;
  const dagsel_relocation *relocations;
  size_t num_relocations;
  const dagsel_range *symbols;
  size_t num_symbols;
  const dagsel_range *sections;
  size_t num_sections;
} dagsel_code;

typedef struct {
  dagsel_type type;
  uint32_t passing;
  /* Only for DAGSEL_BY_VALUE. */
  uint32_t size, align;
} dagsel_param;

typedef struct {
  const dagsel_param *results;
  size_t num_results;
  const dagsel_param *params;
  size_t num_params;
  int is_variadic;
} dagsel_function_type;

typedef struct {
  uint64_t offset;
  dagsel_global target;
  int64_t addend;
} dagsel_address;

typedef struct {
  int64_t match;
  dagsel_block target;
} dagsel_case;

enum dagsel_encoding {
  DAGSEL_AS_SIGNED,
  DAGSEL_AS_UNSIGNED,
  DAGSEL_AS_FLOAT,
  DAGSEL_AS_BOOLEAN,
  DAGSEL_AS_CHARACTER
};

enum dagsel_builder_flags {
  DAGSEL_NO_OPTIMIZATION = 1,
  DAGSEL_NO_PIC = 2,
  DAGSEL_ASSEMBLY = 4,
  DAGSEL_FUNCTION_SECTIONS = 8,
  DAGSEL_DATA_SECTIONS = 16,
  DAGSEL_VERIFY = 32,
  DAGSEL_RUN_OPTIMIZER = 64
};

enum dagsel_load_flags {
  DAGSEL_NO_PROCESS_SYMBOLS = 1,
  DAGSEL_PERF_MAP = 2,
  DAGSEL_GDB = 4,
  DAGSEL_JITDUMP = 8
};

/* Returns the address of a symbol, or null if it does not know it. */
typedef void *dagsel_resolver(void *context, const char *name);

const char *dagsel_version(void);

/* Null strings mean the host's triple, and the baseline processor. It never
 * returns null: wrong options show in dagsel_get_error. */
dagsel_builder *dagsel_create(const char *triple, const char *cpu,
                              const char *features, unsigned flags);
/* The same, with the shared library of a target that was built elsewhere. */
dagsel_builder *dagsel_create_with_target(const char *library,
                                          const char *triple, const char *cpu,
                                          const char *features, unsigned flags);
void dagsel_destroy(dagsel_builder *b);
/* The first mistake in this module; until the next is begun, why the last one
 * failed; or else null. It lasts until the builder is next used. */
const char *dagsel_get_error(const dagsel_builder *b);
void dagsel_fail(dagsel_builder *b, const char *message);

/* Modules. */

dagsel_global dagsel_declare_function(dagsel_builder *b, const char *name,
                                      const dagsel_function_type *type,
                                      unsigned scope);
dagsel_global dagsel_declare_data(dagsel_builder *b, const char *name,
                                  unsigned scope);
dagsel_global dagsel_declare_thread_local(dagsel_builder *b, const char *name,
                                          unsigned scope);
dagsel_global dagsel_declare_redirectable(dagsel_builder *b, const char *name,
                                          const dagsel_function_type *type,
                                          dagsel_global first, unsigned scope);
void dagsel_define_alias(dagsel_builder *b, const char *name, dagsel_global of,
                         int64_t offset, unsigned scope);
void dagsel_set_section(dagsel_builder *b, dagsel_global of, const char *name);
void dagsel_add_constructor(dagsel_builder *b, dagsel_global function,
                            uint16_t priority);
void dagsel_add_destructor(dagsel_builder *b, dagsel_global function,
                           uint16_t priority);
/* If `bytes` is null, they are zeros. */
void dagsel_define_data(dagsel_builder *b, dagsel_global name,
                        const void *bytes, uint64_t size, uint32_t align,
                        int is_constant, const dagsel_address *addresses,
                        size_t num_addresses);
/* The object, or the assembly. A zero byte follows it. It lasts until the
 * builder finishes another. `size` may be null. */
const char *dagsel_finish(dagsel_builder *b, size_t *size);
/* It lasts until the builder takes the code of another module. */
const dagsel_code *dagsel_take_code(dagsel_builder *b);
/* `resolve` may be null. */
dagsel_module *dagsel_load(dagsel_builder *b, dagsel_resolver *resolve,
                           void *context, unsigned flags);
void *dagsel_lookup(const dagsel_module *module, const char *name);
/* Returns whether the module defines such a function. */
int dagsel_redirect(const dagsel_module *module, const char *name,
                    const void *target);
void dagsel_unload(dagsel_module *module);
/* A signal handler may call these two. */
int dagsel_holds_code(const dagsel_module *module, const void *address);
int dagsel_is_loaded_code(const void *address);

dagsel_namespace *dagsel_create_namespace(void);
/* Its modules and builders may outlive it. */
void dagsel_destroy_namespace(dagsel_namespace *names);
/* What the builder loads from now on goes into it. Null ends that. */
void dagsel_set_namespace(dagsel_builder *b, const dagsel_namespace *names);
void *dagsel_lookup_in(const dagsel_namespace *names, const char *name);
int dagsel_redirect_in(const dagsel_namespace *names, const char *name,
                       const void *target);

/* dagsel_finish and dagsel_load for LLVM IR, as text or bitcode, with the
 * builder's options. Only the library dagsel-c-ir has these two. */
const char *dagsel_compile_ir(dagsel_builder *b, const void *ir, size_t ir_size,
                              size_t *size);
dagsel_module *dagsel_load_ir(dagsel_builder *b, const void *ir, size_t ir_size,
                              dagsel_resolver *resolve, void *context,
                              unsigned flags);

/* Functions. */

void dagsel_begin_function(dagsel_builder *b, dagsel_global function);
void dagsel_begin_function_with(dagsel_builder *b, dagsel_global function,
                                const dagsel_function_options *options);
void dagsel_end_function(dagsel_builder *b);
dagsel_value dagsel_get_param(dagsel_builder *b, unsigned number);
dagsel_block dagsel_create_block(dagsel_builder *b);
void dagsel_set_insert_block(dagsel_builder *b, dagsel_block block);
dagsel_block dagsel_get_insert_block(dagsel_builder *b);
void dagsel_mark_cold(dagsel_builder *b, dagsel_block block);
dagsel_global dagsel_get_label(dagsel_builder *b, dagsel_block block);
dagsel_variable dagsel_create_variable(dagsel_builder *b, dagsel_type type);
dagsel_value dagsel_get(dagsel_builder *b, dagsel_variable from);
void dagsel_set(dagsel_builder *b, dagsel_variable to, dagsel_value value);

/* Values. */

dagsel_value dagsel_get_integer(dagsel_builder *b, dagsel_type type,
                                int64_t number);
dagsel_value dagsel_get_float(dagsel_builder *b, dagsel_type type,
                              double number);
dagsel_value dagsel_get_from_bits(dagsel_builder *b, dagsel_type type,
                                  const uint64_t *words, size_t count);
dagsel_value dagsel_get_undefined(dagsel_builder *b, dagsel_type type);
dagsel_value dagsel_get_address(dagsel_builder *b, dagsel_global of);
dagsel_value dagsel_create_stack_slot(dagsel_builder *b, uint64_t size,
                                      uint32_t align);
dagsel_value dagsel_operation(dagsel_builder *b, unsigned opcode,
                              dagsel_type type, const dagsel_value *operands,
                              size_t count);
dagsel_value dagsel_operation_with(dagsel_builder *b, unsigned opcode,
                                   dagsel_type type,
                                   const dagsel_value *operands, size_t count,
                                   uint32_t number);
dagsel_value dagsel_binary(dagsel_builder *b, unsigned opcode,
                           dagsel_value left, dagsel_value right);
dagsel_value dagsel_compare(dagsel_builder *b, unsigned condition,
                            dagsel_value left, dagsel_value right);
dagsel_value dagsel_select(dagsel_builder *b, dagsel_value condition,
                           dagsel_value if_true, dagsel_value if_false);
dagsel_value dagsel_shuffle(dagsel_builder *b, dagsel_value first,
                            dagsel_value second, const int *lanes,
                            size_t count);
dagsel_value dagsel_shuffle_by(dagsel_builder *b, dagsel_value table,
                               dagsel_value indices);
/* Builder::load and Builder::store. */
dagsel_value dagsel_read(dagsel_builder *b, dagsel_type type,
                         dagsel_value address, uint32_t align, int is_volatile);
void dagsel_write(dagsel_builder *b, dagsel_value value, dagsel_value address,
                  uint32_t align, int is_volatile);
/* The same, with promises to DAGSEL_RUN_OPTIMIZER. */
dagsel_value dagsel_read_in_class(dagsel_builder *b, dagsel_type type,
                                  dagsel_value address, uint32_t align,
                                  uint32_t alias_class, int is_read_only);
void dagsel_write_in_class(dagsel_builder *b, dagsel_value value,
                           dagsel_value address, uint32_t align,
                           uint32_t alias_class);
dagsel_value dagsel_read_in_order(dagsel_builder *b, dagsel_type type,
                                  dagsel_value address, unsigned ordering);
void dagsel_write_in_order(dagsel_builder *b, dagsel_value value,
                           dagsel_value address, unsigned ordering);
dagsel_value dagsel_access(dagsel_builder *b, unsigned opcode, dagsel_type type,
                           const dagsel_value *operands, size_t count,
                           uint32_t align, int is_volatile);
void dagsel_prefetch(dagsel_builder *b, dagsel_value address,
                     int is_for_writing, unsigned locality);
/* DAGSEL_ATOMIC_STORE replaces the value. */
dagsel_value dagsel_update_atomically(dagsel_builder *b, unsigned opcode,
                                      dagsel_value address,
                                      dagsel_value operand);
dagsel_value dagsel_update_in_order(dagsel_builder *b, unsigned opcode,
                                    dagsel_value address, dagsel_value operand,
                                    unsigned ordering);
dagsel_value dagsel_compare_exchange(dagsel_builder *b, dagsel_value address,
                                     dagsel_value expected, dagsel_value value,
                                     unsigned ordering);
void dagsel_fence(dagsel_builder *b, unsigned ordering);
dagsel_value dagsel_call(dagsel_builder *b, dagsel_global function,
                         const dagsel_value *arguments, size_t count);
dagsel_value dagsel_call_address(dagsel_builder *b, dagsel_value address,
                                 const dagsel_function_type *type,
                                 const dagsel_value *arguments, size_t count);
dagsel_value dagsel_get_result(dagsel_builder *b, dagsel_value first,
                               unsigned number);
/* For an address it gives the DAGSEL_INT of that width. */
dagsel_type dagsel_get_type(dagsel_builder *b, dagsel_value of);

/* Terminators. */

void dagsel_jump(dagsel_builder *b, dagsel_block target);
void dagsel_branch(dagsel_builder *b, dagsel_value condition,
                   dagsel_block if_true, dagsel_block if_false);
void dagsel_switch(dagsel_builder *b, dagsel_value tested,
                   const dagsel_case *cases, size_t count,
                   dagsel_block otherwise);
void dagsel_weighted_branch(dagsel_builder *b, dagsel_value condition,
                            dagsel_block if_true, dagsel_block if_false,
                            uint32_t true_weight, uint32_t false_weight);
/* There is a weight for each case, and a last one for `otherwise`. */
void dagsel_weighted_switch(dagsel_builder *b, dagsel_value tested,
                            const dagsel_case *cases, size_t count,
                            dagsel_block otherwise, const uint32_t *weights);
void dagsel_jump_indirectly(dagsel_builder *b, dagsel_value address);
void dagsel_return(dagsel_builder *b, const dagsel_value *results,
                   size_t count);
void dagsel_tail_call(dagsel_builder *b, dagsel_value address,
                      const dagsel_function_type *type,
                      const dagsel_value *arguments, size_t count);
void dagsel_unreachable(dagsel_builder *b);

/* For language runtimes; see docs/runtimes.md. */

enum dagsel_convention {
  DAGSEL_CC_C,
  DAGSEL_CC_FAST,
  DAGSEL_CC_PRESERVE_MOST,
  DAGSEL_CC_PRESERVE_ALL,
  DAGSEL_CC_PRESERVE_NONE,
  DAGSEL_CC_COLD,
  DAGSEL_CC_TAIL,
  DAGSEL_CC_WIN64,
  DAGSEL_CC_SYSV64,
  DAGSEL_CC_AAPCS,
  DAGSEL_CC_AAPCS_VFP
};

enum dagsel_convention_flags { DAGSEL_NEVER_COLLECTS = 1 };

typedef struct {
  dagsel_type type;
  uint32_t offset;
} dagsel_field;

/* Each reference lies so many bytes from the frame pointer, which only an
 * active site has. */
typedef struct {
  uint64_t tag;
  const int32_t *references;
  size_t num_references;
  char *frame_pointer;
} dagsel_site;

typedef void dagsel_site_visitor(void *context, const dagsel_site *site);

/* It holds for each dagsel_function_type that is passed from now on. */
void dagsel_set_convention(dagsel_builder *b, unsigned convention,
                           unsigned flags);
/* A type for a dagsel_param, and for nothing else. */
dagsel_type dagsel_declare_c_struct(dagsel_builder *b,
                                    const dagsel_field *fields, size_t count,
                                    uint32_t size, uint32_t align);

void dagsel_tag_last(dagsel_builder *b, uint64_t tag);
void dagsel_trap_if(dagsel_builder *b, dagsel_value condition, uint64_t tag);
dagsel_value dagsel_mark_reference(dagsel_builder *b, dagsel_value address);
dagsel_variable dagsel_create_reference(dagsel_builder *b);
/* Returns whether there is one, and fills in `site` unless that is null. A
 * signal handler may call it. */
int dagsel_find_site(const void *address, dagsel_site *site);
void dagsel_for_each_active_site(dagsel_site_visitor *visit, void *context);

void dagsel_pin_register(dagsel_builder *b, const char *name,
                         int restores_on_exit);
dagsel_value dagsel_get_pinned(dagsel_builder *b);
void dagsel_set_pinned(dagsel_builder *b, dagsel_value value);

dagsel_block dagsel_create_landing_pad(dagsel_builder *b,
                                       const dagsel_global *caught,
                                       size_t count, int cleans_up);
void dagsel_set_landing_pad(dagsel_builder *b, dagsel_block pad);
dagsel_value dagsel_get_exception(dagsel_builder *b, dagsel_block pad);
dagsel_value dagsel_begin_catch(dagsel_builder *b, dagsel_value exception);
void dagsel_end_catch(dagsel_builder *b);
void dagsel_resume(dagsel_builder *b, dagsel_value exception);
void dagsel_set_personality(dagsel_builder *b, dagsel_global routine);

/* Debug info. */

dagsel_source_file dagsel_declare_file(dagsel_builder *b, const char *path);
dagsel_source_type dagsel_declare_basic_type(dagsel_builder *b,
                                             const char *name,
                                             unsigned encoding, uint32_t size);
dagsel_source_type dagsel_declare_pointer_type(dagsel_builder *b,
                                               dagsel_source_type to);
dagsel_source_type dagsel_declare_array_type(dagsel_builder *b,
                                             dagsel_source_type element,
                                             uint32_t count);
dagsel_source_type dagsel_declare_struct_type(dagsel_builder *b,
                                              const char *name, uint32_t size);
void dagsel_add_field(dagsel_builder *b, dagsel_source_type owner,
                      const char *name, dagsel_source_type type,
                      uint32_t offset);
void dagsel_describe_data(dagsel_builder *b, dagsel_global of, const char *name,
                          dagsel_source_type type, dagsel_source_file file,
                          uint32_t line);
void dagsel_describe_function(dagsel_builder *b, const char *name,
                              dagsel_source_file file, uint32_t line,
                              dagsel_source_type result);
void dagsel_set_location(dagsel_builder *b, dagsel_source_file file,
                         uint32_t line, uint32_t column);
void dagsel_describe_variable(dagsel_builder *b, dagsel_variable of,
                              const char *name, dagsel_source_type type,
                              unsigned parameter);
void dagsel_describe_slot(dagsel_builder *b, dagsel_value slot,
                          const char *name, dagsel_source_type type,
                          unsigned parameter);

/* NOLINTEND(readability-identifier-naming) */
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
