// Uses each function of the C API, and runs what it builds.
//
// REQUIRES: plain-libraries
// RUN: cc -std=gnu11 -Wall -Wno-comment -Werror -I%root/include %s -o %t \
// RUN:   -L%build/lib -ldagsel-c-ir -Wl,-rpath,%build/lib
// RUN: %t | FileCheck %s
// CHECK:      unloading
// CHECK-NEXT: destructor
// CHECK-NEXT: all is well

#include "dagsel-c/dagsel.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define LIST(type, ...) \
  (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define PARAMS(...) LIST(dagsel_param, __VA_ARGS__)
#define VALUES(...) LIST(dagsel_value, __VA_ARGS__)
#define I32 DAGSEL_INT(32)
#define I64 DAGSEL_INT(64)
#define F64 DAGSEL_FLOAT(64)

static dagsel_builder *b;
static dagsel_module *module;

static dagsel_global begin(dagsel_function_type type) {
  dagsel_global f = dagsel_declare_function(b, "f", &type, DAGSEL_EXPORTED);
  dagsel_begin_function(b, f);
  return f;
}
static dagsel_value param(unsigned n) { return dagsel_get_param(b, n); }
static dagsel_value number(int64_t n) { return dagsel_get_integer(b, I64, n); }

static void *load(void) {
  dagsel_unload(module);
  dagsel_end_function(b);
  module = dagsel_load(b, NULL, NULL, 0);
  if (!module)
    fprintf(stderr, "%s\n", dagsel_get_error(b));
  assert(module && !dagsel_get_error(b));
  return dagsel_lookup(module, "f");
}
static void *load_returning(dagsel_value result) {
  dagsel_return(b, &result, 1);
  return load();
}

static int64_t binary(unsigned opcode, int64_t x, int64_t y) {
  begin((dagsel_function_type){PARAMS({I64}), PARAMS({I64}, {I64})});
  int64_t (*f)(int64_t, int64_t) =
      load_returning(dagsel_binary(b, opcode, param(0), param(1)));
  return f(x, y);
}

static int compare(unsigned condition, double x, double y) {
  begin((dagsel_function_type){PARAMS({DAGSEL_INT(1), DAGSEL_ZERO_EXTENDED}),
                               PARAMS({F64}, {F64})});
  _Bool (*f)(double, double) =
      load_returning(dagsel_compare(b, condition, param(0), param(1)));
  return f(x, y);
}

static void test_operations(void) {
  assert(binary(DAGSEL_SUB, 7, 9) == -2 && binary(DAGSEL_SRA, -16, 2) == -4);
  assert(binary(DAGSEL_UMAX, -1, 3) == -1 && binary(DAGSEL_SREM, -7, 4) == -3);
  assert(compare(DAGSEL_OLT, 1, 2) && !compare(DAGSEL_OLT, NAN, 2));
  assert(compare(DAGSEL_UNE, NAN, NAN) && !compare(DAGSEL_ORDERED, NAN, 1));

  begin((dagsel_function_type){PARAMS({I64}), PARAMS({I64})});
  dagsel_value square = dagsel_binary(b, DAGSEL_SMULO, param(0), param(0));
  assert(dagsel_get_type(b, dagsel_get_result(b, square, 1)) == DAGSEL_INT(1));
  int64_t (*f)(int64_t) = load_returning(
      dagsel_select(b, dagsel_get_result(b, square, 1), number(-1), square));
  assert(f(9) == 81 && f(INT64_MAX) == -1);
}

static void test_memory(void) {
  begin((dagsel_function_type){PARAMS({I32}), PARAMS({DAGSEL_POINTER})});
  dagsel_value lanes = dagsel_read(b, DAGSEL_VECTOR(I32, 4), param(0), 4, 0);
  assert(dagsel_get_type(b, lanes) == DAGSEL_VECTOR(I32, 4));
  dagsel_value slot = dagsel_create_stack_slot(b, 16, 16);
  dagsel_write(b, dagsel_shuffle(b, lanes, lanes, LIST(int, 3, 2, 1, 0)), slot, 16, 1);
  dagsel_operation(b, DAGSEL_MEMCPY, DAGSEL_VOID, VALUES(param(0), slot, number(16)));
  dagsel_value ten = dagsel_get_integer(b, I32, 10);
  dagsel_value old = dagsel_update_atomically(b, DAGSEL_ADD, param(0), ten);
  dagsel_operation(b, DAGSEL_ATOMIC_FENCE, DAGSEL_VOID, NULL, 0);
  dagsel_value now = dagsel_operation(b, DAGSEL_ATOMIC_LOAD, I32, VALUES(param(0)));
  dagsel_operation(b, DAGSEL_ATOMIC_CMP_SWAP, I32,
                   VALUES(param(0), now, dagsel_binary(b, DAGSEL_MUL, now, ten)));
  int (*f)(int *) = load_returning(old);
  int numbers[] = {1, 2, 3, 4};
  assert(f(numbers) == 4 && numbers[0] == 140 && numbers[3] == 1);
}

struct big {
  long a, b, c;
};
struct pair {
  long whole;
  double part;
};
static struct pair split(struct big in, signed char scale) {
  return (struct pair){in.a * scale, in.c / 2.0};
}

static void test_calls(void) {
  // A struct comes in on the stack, and two results go out.
  dagsel_function_type split_type = {
      PARAMS({I64}, {F64}), PARAMS({DAGSEL_POINTER, DAGSEL_BY_VALUE, 24, 8},
                                   {DAGSEL_INT(8), DAGSEL_SIGN_EXTENDED})};
  begin(split_type);
  dagsel_value whole = dagsel_call_address(b, number((intptr_t)split), &split_type,
                                           VALUES(param(0), param(1)));
  dagsel_return(b, VALUES(whole, dagsel_binary(b, DAGSEL_FADD,
                                               dagsel_get_result(b, whole, 1),
                                               dagsel_get_float(b, F64, 0.25))));
  struct pair (*f)(struct big, signed char) = load();
  struct pair made = f((struct big){5, 6, 7}, -3);
  assert(made.whole == -15 && made.part == 3.75);

  // A variadic function passes its list on, with a format that data points to.
  dagsel_global text = dagsel_declare_data(b, NULL, DAGSEL_LOCAL);
  dagsel_global table = dagsel_declare_data(b, "table", DAGSEL_HIDDEN);
  dagsel_define_data(b, text, "..%d %g", 8, 1, 1, NULL, 0);
  dagsel_define_data(b, table, NULL, 8, 8, 0, LIST(dagsel_address, {0, text, 2}));
  dagsel_global print = dagsel_declare_function(
      b, "vsprintf",
      &(dagsel_function_type){PARAMS({I32}), PARAMS({I64}, {I64}, {I64})},
      DAGSEL_EXPORTED);
  begin((dagsel_function_type){PARAMS({I32}), PARAMS({DAGSEL_POINTER}), 1});
  dagsel_value list = dagsel_create_stack_slot(b, 24, 8);
  dagsel_operation(b, DAGSEL_VASTART, DAGSEL_VOID, &list, 1);
  dagsel_value format = dagsel_read(b, DAGSEL_POINTER, dagsel_get_address(b, table), 8, 0);
  int (*g)(char *, ...) = load_returning(dagsel_call(b, print, VALUES(param(0), format, list)));
  char printed[16];
  assert(g(printed, 12, 0.5) == 6 && strcmp(printed, "12 0.5") == 0);
}

static void test_control(void) {
  // It counts down by tail calls, far deeper than any stack.
  dagsel_function_type type = {PARAMS({I64}), PARAMS({I64})};
  dagsel_global self = begin(type);
  dagsel_block entry = dagsel_get_insert_block(b), done = dagsel_create_block(b);
  dagsel_block again = dagsel_create_block(b), never = dagsel_create_block(b);
  dagsel_variable result = dagsel_create_variable(b, I64);
  dagsel_set_insert_block(b, never);
  dagsel_unreachable(b);
  dagsel_set_insert_block(b, again);
  dagsel_tail_call(b, dagsel_get_address(b, self), &type,
                   VALUES(dagsel_binary(b, DAGSEL_SUB, param(0), number(1))));
  dagsel_set_insert_block(b, entry);
  dagsel_set(b, result, number(77));
  dagsel_switch(b, param(0), LIST(dagsel_case, {0, done}, {-1, never}), again);
  dagsel_set_insert_block(b, done);
  int64_t (*f)(int64_t) = load_returning(dagsel_get(b, result));
  assert(f(10000000) == 77);
}

static void test_ordered_memory(void) {
  begin((dagsel_function_type){PARAMS({I64}), PARAMS({DAGSEL_POINTER})});
  dagsel_value at = param(0);
  dagsel_prefetch(b, at, 1, 3);
  dagsel_value first = dagsel_read_in_order(b, I64, at, DAGSEL_ACQUIRE);
  dagsel_write_in_order(b, number(5), at, DAGSEL_RELEASE);
  dagsel_update_in_order(b, DAGSEL_ADD, at, first, DAGSEL_RELAXED);
  dagsel_fence(b, DAGSEL_ACQUIRE_RELEASE);
  dagsel_compare_exchange(b, at, number(7), number(70), DAGSEL_SEQUENTIALLY_CONSISTENT);
  int64_t (*f)(int64_t *) = load_returning(first);
  int64_t cell = 2;
  assert(f(&cell) == 2 && cell == 70);

  dagsel_type lanes = DAGSEL_VECTOR(I32, 4);
  begin((dagsel_function_type){PARAMS({I64}), PARAMS({DAGSEL_POINTER})});
  dagsel_value table = dagsel_read(b, lanes, param(0), 4, 0);
  dagsel_value slot = dagsel_create_stack_slot(b, 16, 16);
  dagsel_write(b, dagsel_shuffle_by(b, table, table), slot, 16, 0);
  dagsel_access(b, DAGSEL_MEMCPY, DAGSEL_VOID, VALUES(param(0), slot, number(16)), 4, 1);
  assert(dagsel_get_type(b, dagsel_get_undefined(b, DAGSEL_BFLOAT)) == DAGSEL_BFLOAT);
  dagsel_value wide = dagsel_get_from_bits(b, DAGSEL_INT(128), LIST(uint64_t, 1, 2));
  int64_t (*g)(int *) = load_returning(dagsel_operation_with(b, DAGSEL_EXTRACT_ELEMENT, I64, &wide, 1, 1));
  int numbers[] = {2, 9, 3, 1};
  assert(g(numbers) == 2 && memcmp(numbers, (int[]){3, 0, 1, 9}, 16) == 0);
}

static void test_hints_and_labels(void) {
  dagsel_function_type type = {PARAMS({I64}), PARAMS({I64})};
  dagsel_begin_function_with(b, dagsel_declare_function(b, "f", &type, DAGSEL_EXPORTED),
                             &(dagsel_function_options){DAGSEL_FRAME_POINTER, 256});
  dagsel_block choose = dagsel_create_block(b), jump = dagsel_create_block(b);
  dagsel_block rare = dagsel_create_block(b), usual = dagsel_create_block(b);
  dagsel_mark_cold(b, rare);
  dagsel_weighted_branch(b, dagsel_compare(b, DAGSEL_LT, param(0), number(0)), rare, choose, 1, 99);
  dagsel_set_insert_block(b, choose);
  dagsel_weighted_switch(b, param(0), LIST(dagsel_case, {7, jump}), usual, (uint32_t[]){1, 9});
  dagsel_set_insert_block(b, jump);
  dagsel_jump_indirectly(b, dagsel_get_address(b, dagsel_get_label(b, rare)));
  dagsel_set_insert_block(b, rare);
  dagsel_return(b, VALUES(number(-1)));
  dagsel_set_insert_block(b, usual);
  int64_t (*f)(int64_t) = load_returning(param(0));
  assert(f(-5) == -1 && f(7) == -1 && f(8) == 8 && (uintptr_t)f % 256 == 0);
}

static int64_t seven(void) { return 7; }

static void test_globals(void) {
  dagsel_namespace *names = dagsel_create_namespace();
  dagsel_set_namespace(b, names);
  dagsel_global own = dagsel_declare_thread_local(b, "own", DAGSEL_EXPORTED);
  dagsel_define_data(b, own, NULL, 8, 8, 0, NULL, 0);
  dagsel_global pair = dagsel_declare_data(b, "pair", DAGSEL_LOCAL);
  dagsel_set_section(b, pair, "pairs");
  dagsel_define_data(b, pair, (int[]){5, 6}, 8, 4, 0, NULL, 0);
  dagsel_define_alias(b, "second", pair, 4, DAGSEL_EXPORTED);

  // It counts its calls, and is called when the module is loaded.
  dagsel_function_type type = {PARAMS({I64})};
  dagsel_global count = dagsel_declare_function(b, "count", &type, DAGSEL_LOCAL);
  dagsel_add_constructor(b, count, 65535);
  dagsel_add_destructor(b, count, 65535);
  dagsel_declare_redirectable(b, "g", &type, count, DAGSEL_EXPORTED);
  dagsel_begin_function(b, count);
  dagsel_value at = dagsel_get_address(b, own);
  dagsel_value sum = dagsel_binary(b, DAGSEL_ADD, dagsel_read(b, I64, at, 8, 0), number(1));
  dagsel_write(b, sum, at, 8, 0);
  dagsel_return(b, &sum, 1);
  dagsel_end_function(b);
  dagsel_module *first = dagsel_load(b, NULL, NULL, 0);
  assert(*(int *)dagsel_lookup_in(names, "second") == 6);

  dagsel_global g = dagsel_declare_redirectable(b, "g", &type, (dagsel_global){0}, DAGSEL_EXPORTED);
  begin(type);
  int64_t (*f)(void) = load_returning(dagsel_call(b, g, NULL, 0));
  assert(f() == 2 && *(int64_t *)dagsel_lookup(first, "own") == 2);
  void *old = *(void **)dagsel_lookup(first, "g.target");
  assert(dagsel_holds_code(first, old) && !dagsel_holds_code(module, old));
  assert(dagsel_redirect_in(names, "g", seven) && f() == 7);
  assert(dagsel_redirect(first, "g", old) && f() == 3);
  assert(!dagsel_redirect(first, "own", old));
  dagsel_destroy_namespace(names);
  dagsel_set_namespace(b, NULL);
  dagsel_unload(first);
  assert(dagsel_is_loaded_code(old) && f() == 4);
}

static void test_placing(void) {
  dagsel_function_type type = {PARAMS({I64})};
  dagsel_global callee = dagsel_declare_function(b, "seven", &type, DAGSEL_EXPORTED);
  begin(type);
  dagsel_return(b, VALUES(dagsel_binary(b, DAGSEL_MUL, dagsel_call(b, callee, NULL, 0), number(6))));
  dagsel_end_function(b);
  const dagsel_code *code = dagsel_take_code(b);
  assert(code->num_relocations == 1 && strcmp(code->relocations[0].symbol, "seven") == 0);
  assert(code->num_symbols == 1 && strcmp(code->symbols[0].name, "f") == 0);
  char *start = mmap(NULL, code->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(start, code->bytes, code->size);
  memcpy(start + code->relocations[0].offset, &(void *){seven}, 8);
  mprotect(start, code->size, PROT_READ | PROT_EXEC);
  __builtin___clear_cache(start, start + code->size);
  assert(((int64_t (*)(void))(start + code->symbols[0].offset))() == 42);
}

static int failed_with(dagsel_builder *builder, const char *reason) {
  return !dagsel_finish(builder, NULL) && strstr(dagsel_get_error(builder), reason);
}

static void test_mistakes(void) {
  dagsel_function_type type = {PARAMS({I64}), PARAMS({I64})};
  begin(type);
  dagsel_binary(b, 9999, param(0), param(0));
  assert(failed_with(b, "the opcode 9999 is not known"));
  begin(type);
  assert(!dagsel_get_error(b));
  dagsel_create_variable(b, DAGSEL_INT(1 << 20));
  assert(failed_with(b, "too large"));
  begin(type);
  dagsel_return(b, NULL, 1);
  assert(failed_with(b, "is null"));
  assert(!dagsel_load(b, NULL, NULL, 1 << 20) && strstr(dagsel_get_error(b), "flags"));

  dagsel_builder *wrong = dagsel_create(NULL, "no-such-cpu", NULL, 0);
  assert(dagsel_get_error(wrong) && failed_with(wrong, "no-such-cpu"));
  dagsel_destroy(wrong);
}

static void *resolve(void *context, const char *name) {
  return strcmp(name, "answer") == 0 ? context : NULL;
}

static void test_ir(void) {
  static const char ir[] =
      "@answer = external global i32\n"
      "@text = constant [11 x i8] c\"destructor\\00\"\n"
      "@llvm.global_dtors = appending global [1 x {i32, ptr, ptr}]\n"
      "  [{i32, ptr, ptr} {i32 65535, ptr @stop, ptr null}]\n"
      "declare i32 @puts(ptr)\n"
      "define void @stop() { call i32 @puts(ptr @text) ret void }\n"
      "define i32 @f() { %a = load i32, ptr @answer ret i32 %a }";
  size_t size = 0;
  assert(memcmp(dagsel_compile_ir(b, ir, strlen(ir), &size), "\177ELF", 4) == 0);
  assert(size > 64);
  assert(!dagsel_compile_ir(b, "define", 6, &size) && dagsel_get_error(b));
  int answer = 42;
  dagsel_module *loaded = dagsel_load_ir(b, ir, strlen(ir), resolve, &answer, DAGSEL_GDB);
  assert(((int (*)(void))dagsel_lookup(loaded, "f"))() == 42);
  puts("unloading");
  dagsel_unload(loaded);
}

static void test_null_handles(void) {
  dagsel_builder *no = NULL;
  dagsel_global g = {0};
  dagsel_value v = {0};
  dagsel_block k = {0};
  dagsel_variable x = {0};
  dagsel_function_type type = {0};
  // Each runs without a builder, and then with one, but without other handles.
#define TRY(call) \
  do { \
    no = NULL; \
    call; \
    no = b; \
    begin(type); \
    call; \
    assert(failed_with(b, "")); \
  } while (0)
#define NONE(call) TRY(assert(!(call).bits))
  TRY(dagsel_fail(no, NULL));
  NONE(dagsel_declare_function(no, "g", NULL, DAGSEL_EXPORTED));
  NONE(dagsel_declare_data(no, NULL, DAGSEL_EXPORTED));
  TRY(dagsel_define_data(no, g, NULL, 1, 1, 0, NULL, 0));
  TRY(dagsel_begin_function(no, g));
  TRY(dagsel_end_function(no));
  NONE(dagsel_get_param(no, 0));
  TRY(dagsel_set_insert_block(no, k));
  NONE(dagsel_create_variable(no, DAGSEL_VOID));
  NONE(dagsel_get(no, x));
  TRY(dagsel_set(no, x, v));
  NONE(dagsel_get_integer(no, DAGSEL_VOID, 0));
  NONE(dagsel_get_float(no, DAGSEL_VOID, 0));
  NONE(dagsel_get_address(no, g));
  NONE(dagsel_create_stack_slot(no, 1, 0));
  NONE(dagsel_operation(no, DAGSEL_ABS, I64, &v, 1));
  NONE(dagsel_binary(no, DAGSEL_ADD, v, v));
  NONE(dagsel_compare(no, DAGSEL_EQ, v, v));
  NONE(dagsel_select(no, v, v, v));
  NONE(dagsel_shuffle(no, v, v, LIST(int, 0, 1)));
  NONE(dagsel_read(no, I64, v, 1, 0));
  TRY(dagsel_write(no, v, v, 1, 0));
  NONE(dagsel_update_atomically(no, DAGSEL_ADD, v, v));
  NONE(dagsel_call(no, g, NULL, 0));
  NONE(dagsel_call_address(no, v, &type, NULL, 0));
  NONE(dagsel_get_result(no, v, 0));
  TRY(assert(dagsel_get_type(no, v) == DAGSEL_VOID));
  TRY(dagsel_jump(no, k));
  TRY(dagsel_branch(no, v, k, k));
  TRY(dagsel_switch(no, v, NULL, 0, k));
  TRY(dagsel_return(no, &v, 1));
  TRY(dagsel_tail_call(no, v, &type, NULL, 0));
  NONE(dagsel_declare_thread_local(no, NULL, DAGSEL_EXPORTED));
  NONE(dagsel_declare_redirectable(no, NULL, &type, g, DAGSEL_EXPORTED));
  TRY(dagsel_define_alias(no, "a", g, 0, DAGSEL_EXPORTED));
  TRY(dagsel_set_section(no, g, NULL));
  TRY(dagsel_add_constructor(no, g, 0));
  TRY(dagsel_add_destructor(no, g, 0));
  TRY(dagsel_begin_function_with(no, g, NULL));
  TRY(dagsel_mark_cold(no, k));
  NONE(dagsel_get_label(no, k));
  NONE(dagsel_get_from_bits(no, I64, NULL, 1));
  NONE(dagsel_get_undefined(no, DAGSEL_VOID));
  NONE(dagsel_operation_with(no, DAGSEL_ASSERT_ZEXT, I64, &v, 1, 8));
  NONE(dagsel_shuffle_by(no, v, v));
  NONE(dagsel_read_in_order(no, I64, v, DAGSEL_ACQUIRE));
  TRY(dagsel_write_in_order(no, v, v, DAGSEL_RELEASE));
  NONE(dagsel_access(no, DAGSEL_MEMSET, DAGSEL_VOID, &v, 1, 1, 0));
  TRY(dagsel_prefetch(no, v, 0, 0));
  NONE(dagsel_compare_exchange(no, v, v, v, DAGSEL_RELAXED));
  TRY(dagsel_fence(no, 99));
  TRY(dagsel_jump_indirectly(no, v));
  assert(!dagsel_take_code(NULL) && !dagsel_redirect(NULL, "f", NULL));
  assert(!dagsel_lookup_in(NULL, "f") && !dagsel_redirect_in(NULL, "f", NULL));

  assert(!dagsel_create_block(NULL).bits && !dagsel_get_insert_block(NULL).bits);
  dagsel_unreachable(NULL);
  size_t size = 1, ir_size = 1;
  assert(!dagsel_finish(NULL, &size) && size == 0);
  assert(!dagsel_compile_ir(NULL, "", 0, &ir_size) && ir_size == 0);
  assert(!dagsel_load(NULL, NULL, NULL, 0) && !dagsel_load_ir(NULL, "", 0, NULL, NULL, 0));
  assert(strstr(dagsel_get_error(NULL), "the builder is null"));
  assert(!dagsel_compile_ir(b, NULL, 9, NULL) && strstr(dagsel_get_error(b), "IR is null"));
  assert(!dagsel_load_ir(b, NULL, 9, NULL, NULL, 0) && strstr(dagsel_get_error(b), "IR is null"));
  assert(!dagsel_lookup(NULL, "f") && !dagsel_lookup(module, NULL));
  dagsel_unload(NULL);
  dagsel_destroy(NULL);

  // The size is refused before the bytes are read.
  dagsel_define_data(b, dagsel_declare_data(b, "d", DAGSEL_LOCAL), "", 1ULL << 40, 1, 0, NULL, 0);
  assert(failed_with(b, "'d' is past the limit"));
}

// f(p, q) is *p + *p, with a store to *q between the loads. Since the test breaks
// its promise and passes one address twice, it sees whether f loads again.
static int64_t add_around_store(unsigned flags, unsigned helper_flags, uint32_t written,
                                int is_read_only) {
  dagsel_builder *usual = b;
  b = dagsel_create(NULL, NULL, NULL, flags | DAGSEL_VERIFY);
  dagsel_function_type type = {PARAMS({I64}), PARAMS({I64}, {I64})};
  dagsel_global helper = dagsel_declare_function(b, "helper", &type, DAGSEL_LOCAL);
  dagsel_begin_function_with(b, helper, &(dagsel_function_options){helper_flags});
  dagsel_write_in_class(b, number(10), param(1), 8, written);
  dagsel_return(b, VALUES(dagsel_read_in_class(b, I64, param(0), 8, 1, is_read_only)));
  dagsel_end_function(b);
  begin(type);
  dagsel_value first = dagsel_read_in_class(b, I64, param(0), 8, 1, is_read_only);
  dagsel_value second = dagsel_call(b, helper, VALUES(param(0), param(1)));
  dagsel_return(b, VALUES(dagsel_binary(b, DAGSEL_ADD, first, second)));
  int64_t cell = 1, sum = ((int64_t(*)(int64_t *, int64_t *))load())(&cell, &cell);
  dagsel_destroy(b);
  b = usual;
  return sum;
}

static void test_optimizer(void) {
  assert(add_around_store(0, 0, 2, 0) == 11);
  assert(add_around_store(DAGSEL_RUN_OPTIMIZER, 0, 1, 0) == 11);
  assert(add_around_store(DAGSEL_RUN_OPTIMIZER, 0, 2, 0) == 2);
  assert(add_around_store(DAGSEL_RUN_OPTIMIZER, DAGSEL_ALWAYS_INLINE, 0, 1) == 2);
  assert(add_around_store(DAGSEL_RUN_OPTIMIZER, DAGSEL_NEVER_INLINE, 2, 0) == 11);
}

int main(void) {
  assert(strchr(dagsel_version(), '.'));
  b = dagsel_create(NULL, NULL, NULL, DAGSEL_VERIFY);
  test_operations();
  test_memory();
  test_calls();
  test_control();
  test_ordered_memory();
  test_hints_and_labels();
  test_globals();
  test_placing();
  test_optimizer();
  test_mistakes();
  test_ir();
  test_null_handles();
  dagsel_unload(module);
  dagsel_destroy(b);
  puts("all is well");
}
