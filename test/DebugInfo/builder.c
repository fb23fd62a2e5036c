// gdb breaks on a line of a function that the builder has made in memory, and
// steps, and prints. The source of that function is Inputs/toy.txt.

// REQUIRES: plain-libraries
// RUN: cc -g -I %root/include %s -L %build/lib -ldagsel-c -Wl,-rpath,%build/lib -o %t
// DEFINE: %{gdb} = gdb -nx -batch -ex 'set breakpoint pending on' -ex 'break toy.txt:4' \
// DEFINE:   -ex run -ex 'delete 1' -ex 'print limit' -ex 'print point' -ex next -ex next \
// DEFINE:   -ex 'print total' -ex step -ex backtrace -ex 'print base' -ex continue --args
// RUN: %{gdb} %t %S/Inputs/toy.txt 2>&1 | FileCheck %s
// RUN: %{gdb} %t %S/Inputs/toy.txt quick 2>&1 | FileCheck %s
// CHECK:      Breakpoint 1, sum (limit=3) at {{.*}}toy.txt:4
// CHECK-NEXT: total = total + square(point.x)
// CHECK-NEXT: $1 = 3
// CHECK-NEXT: $2 = {x = 3, next = 0x0}
// CHECK-NEXT: 3 for point.x
// CHECK-NEXT: 4 total =
// CHECK-NEXT: $3 = 9
// CHECK:      #0 square (x=2) at {{.*}}toy.txt:7
// CHECK-NEXT: #1 {{.*}} in sum (limit=3) at {{.*}}toy.txt:4
// CHECK-NEXT: #2 {{.*}} in main
// CHECK-NEXT: $4 = {10, 20}
// CHECK:      result 17
// CHECK-NEXT: dumped 2 functions, with lines 6 7 1 2 3 4 3 5
// CHECK-NEXT: mistake: in function 'late': describeFunction must come first

// With the optimizer, the call is inlined, and still has its frame.
// RUN: gdb -nx -batch -ex 'set breakpoint pending on' -ex 'break toy.txt:7' -ex run \
// RUN:   -ex backtrace -ex delete -ex continue --args %t %S/Inputs/toy.txt optimizer 2>&1 \
// RUN:   | FileCheck %s --check-prefix=INLINED
// INLINED:      #0 square ({{.*}}) at {{.*}}toy.txt:7
// INLINED-NEXT: #1 sum (limit=3) at {{.*}}toy.txt:4
// INLINED:      result 17

#include "dagsel-c/dagsel.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static dagsel_builder *B;
static dagsel_source_file File;
static dagsel_source_type Long;
static const dagsel_param Word = {DAGSEL_INT(64), DAGSEL_PLAIN, 0, 0};
static const dagsel_function_type Unary = {&Word, 1, &Word, 1, 0};

static dagsel_value number(int64_t Value) { return dagsel_get_integer(B, Word.type, Value); }
static void moveTo(unsigned Line) { dagsel_set_location(B, File, Line, 3); }

static dagsel_variable declare(const char *Name, dagsel_value First, unsigned Parameter) {
  dagsel_variable Made = dagsel_create_variable(B, Word.type);
  dagsel_describe_variable(B, Made, Name, Long, Parameter);
  dagsel_set(B, Made, First);
  return Made;
}

static dagsel_global buildSquare(void) {
  dagsel_global Square = dagsel_declare_function(B, "square", &Unary, DAGSEL_LOCAL);
  dagsel_begin_function(B, Square);
  dagsel_describe_function(B, "square", File, 6, Long);
  dagsel_value X = dagsel_get(B, declare("x", dagsel_get_param(B, 0), 1));
  moveTo(7);
  dagsel_value Product = dagsel_binary(B, DAGSEL_MUL, X, X);
  dagsel_return(B, &Product, 1);
  dagsel_end_function(B);
  return Square;
}

static void buildSum(dagsel_global Square) {
  dagsel_source_type Point = dagsel_declare_struct_type(B, "Point", 16);
  dagsel_add_field(B, Point, "x", Long, 0);
  dagsel_add_field(B, Point, "next", dagsel_declare_pointer_type(B, Point), 8);
  dagsel_begin_function(B, dagsel_declare_function(B, "sum", &Unary, DAGSEL_EXPORTED));
  dagsel_describe_function(B, "sum", File, 1, Long);
  dagsel_variable Limit = declare("limit", dagsel_get_param(B, 0), 1);
  dagsel_value Slot = dagsel_create_stack_slot(B, 16, 8);
  dagsel_describe_slot(B, Slot, "point", Point, 0);
  dagsel_block Loop = dagsel_create_block(B), Done = dagsel_create_block(B);
  moveTo(2);
  dagsel_variable Total = declare("total", number(0), 0);
  dagsel_write(B, number(0), dagsel_binary(B, DAGSEL_ADD, Slot, number(8)), 8, 1);
  moveTo(3);
  dagsel_write(B, dagsel_get(B, Limit), Slot, 8, 1);
  dagsel_jump(B, Loop);

  dagsel_set_insert_block(B, Loop);
  moveTo(4);
  dagsel_value X = dagsel_read(B, Word.type, Slot, 8, 1);
  dagsel_value Added = dagsel_call(B, Square, &X, 1);
  dagsel_set(B, Total, dagsel_binary(B, DAGSEL_ADD, dagsel_get(B, Total), Added));
  moveTo(3);
  X = dagsel_binary(B, DAGSEL_SUB, X, number(1));
  dagsel_write(B, X, Slot, 8, 1);
  dagsel_branch(B, dagsel_compare(B, DAGSEL_GT, X, number(0)), Loop, Done);

  dagsel_set_insert_block(B, Done);
  moveTo(5);
  X = dagsel_binary(B, DAGSEL_ADD, dagsel_get(B, Total), dagsel_get(B, Limit));
  dagsel_return(B, &X, 1);
  dagsel_end_function(B);
}

/// Prints the lines that perf would find, without repeats.
static void readJitDump(void) {
  static unsigned char Bytes[1 << 16];
  char Name[64], Lines[256] = "";
  snprintf(Name, sizeof Name, "/tmp/jit-%d.dump", (int)getpid());
  FILE *In = fopen(Name, "rb");
  size_t Size = fread(Bytes, 1, sizeof Bytes, In);
  remove(Name);
  uint32_t Head[2], Line = 0, Last = 0, NumFunctions = 0;
  for (size_t At = 40; At < Size; At += Head[1]) {
    memcpy(Head, Bytes + At, sizeof Head);
    NumFunctions += Head[0] == 0;
    for (size_t Row = At + 32; Head[0] == 2 && Row < At + Head[1];
         Row += 17 + strlen((char *)Bytes + Row + 16), Last = Line) {
      memcpy(&Line, Bytes + Row + 8, sizeof Line);
      if (Line != Last)
        sprintf(Lines + strlen(Lines), " %u", Line);
    }
  }
  printf("dumped %u functions, with lines%s\n", NumFunctions, Lines);
}

int main(int Count, char **Arguments) {
  unsigned Level = Count == 2                           ? 0
                   : strcmp(Arguments[2], "quick") == 0 ? DAGSEL_NO_OPTIMIZATION
                                                        : DAGSEL_RUN_OPTIMIZER;
  B = dagsel_create(NULL, NULL, NULL, DAGSEL_VERIFY | Level);
  File = dagsel_declare_file(B, Arguments[1]);
  Long = dagsel_declare_basic_type(B, "long", DAGSEL_AS_SIGNED, 8);
  const int64_t Base[] = {10, 20};
  dagsel_global Data = dagsel_declare_data(B, "", DAGSEL_LOCAL);
  dagsel_define_data(B, Data, Base, sizeof Base, 8, 0, NULL, 0);
  dagsel_describe_data(B, Data, "base", dagsel_declare_array_type(B, Long, 2), File, 1);
  buildSum(buildSquare());
  dagsel_module *Loaded = dagsel_load(B, NULL, NULL, DAGSEL_GDB | DAGSEL_JITDUMP);
  if (!Loaded)
    return puts(dagsel_get_error(B));
  printf("result %ld\n", ((long (*)(long))dagsel_lookup(Loaded, "sum"))(3));
  readJitDump();

  File = dagsel_declare_file(B, "other.txt");
  dagsel_begin_function(B, dagsel_declare_function(B, "late", &Unary, DAGSEL_EXPORTED));
  moveTo(1);
  printf("mistake: %s\n", dagsel_get_error(B));
}
