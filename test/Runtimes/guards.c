// What a runtime counts on holds at -O3 too, or the function is refused.

// RUN: cc %s -I %root/include -L %build/lib -Wl,-rpath,%build/lib -ldagsel-c -rdynamic -o %t
// RUN: %t | FileCheck %s
// REQUIRES: plain-libraries

#include "dagsel-c/dagsel.h"

#include <stdio.h>

static dagsel_builder *B;
static const dagsel_param Word = {DAGSEL_POINTER};
static const dagsel_function_type Unary = {&Word, 1, &Word, 1};

__asm__(".text; .globl spoil; spoil: mov $666, %r15; ret");

static dagsel_global declare(const char *Name) {
  return dagsel_declare_function(B, Name, &Unary, DAGSEL_EXPORTED);
}

static void end(dagsel_value Result) {
  dagsel_return(B, &Result, 1);
  dagsel_end_function(B);
}

static void run(void) {
  dagsel_module *Loaded = dagsel_load(B, 0, 0, 0);
  if (Loaded)
    printf("%ld\n", ((long (*)(long))dagsel_lookup(Loaded, "f"))(42));
  else
    puts(dagsel_get_error(B));
}

int main(void) {
  B = dagsel_create(NULL, NULL, NULL, DAGSEL_VERIFY | DAGSEL_RUN_OPTIMIZER);

  // Only the helper's own frame saves the pinned register.
  // CHECK: {{^}}42
  dagsel_set_convention(B, DAGSEL_CC_PRESERVE_NONE, 0);
  dagsel_global Spoil = declare("spoil");
  dagsel_set_convention(B, DAGSEL_CC_C, 0);
  dagsel_global Helper = declare("helper");
  dagsel_begin_function(B, Helper);
  dagsel_value X = dagsel_get_param(B, 0);
  end(dagsel_call(B, Spoil, &X, 1));
  dagsel_begin_function(B, declare("f"));
  dagsel_pin_register(B, "r15", 1);
  dagsel_set_pinned(B, X = dagsel_get_param(B, 0));
  dagsel_call(B, Helper, &X, 1);
  end(dagsel_get_pinned(B));
  run();

  // CHECK-NEXT: its references cannot be found without an unwind table or a frame pointer
  dagsel_function_options Options = {DAGSEL_NO_UNWINDING};
  dagsel_begin_function_with(B, declare("f"), &Options);
  end(dagsel_mark_reference(B, dagsel_get_param(B, 0)));
  run();

  // CHECK-NEXT: with stack probes, a tail call may have at most 1 KiB of arguments more
  dagsel_set_convention(B, DAGSEL_CC_TAIL, 0);
  dagsel_field Byte = {DAGSEL_INT(8), 0};
  dagsel_param Large = {dagsel_declare_c_struct(B, &Byte, 1, 60000, 8)};
  dagsel_function_type TakesLarge = {&Word, 1, &Large, 1};
  dagsel_begin_function(B, declare("f"));
  X = dagsel_get_param(B, 0);
  dagsel_tail_call(B, X, &TakesLarge, &X, 1);
  dagsel_end_function(B);
  run();
}
