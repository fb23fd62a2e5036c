// What the builder refuses of a language runtime, and sites in the JIT.
//
// REQUIRES: plain-libraries
// RUN: cc -std=c11 -Wall -Wno-comment -Werror -I%root/include %s -o %t \
// RUN:   -L%build/lib -ldagsel-c -Wl,-rpath,%build/lib
// RUN: %t | FileCheck %s

#include "dagsel-c/dagsel.h"

#include <stdio.h>

static dagsel_builder *B;
static const dagsel_param Word = {DAGSEL_POINTER};
static const dagsel_function_type Unary = {&Word, 1, &Word, 1};
static dagsel_global Callee;
static dagsel_value X;

static void begin(void) {
  Callee = dagsel_declare_function(B, "g", &Unary, DAGSEL_EXPORTED);
  dagsel_begin_function(B, dagsel_declare_function(B, "f", &Unary, DAGSEL_EXPORTED));
  X = dagsel_get_param(B, 0);
}
static dagsel_value call(void) { return dagsel_call(B, Callee, &X, 1); }
static void end(dagsel_value Result) {
  dagsel_return(B, &Result, 1);
  dagsel_end_function(B);
}
static void refuse(dagsel_value Result) {
  end(Result);
  puts(dagsel_finish(B, NULL) ? "accepted" : dagsel_get_error(B));
  begin();
}

static void moveOn(void *Count, const dagsel_site *Site) {
  printf("tag %d has %d\n", (int)Site->tag, (int)Site->num_references);
  *(char **)(Site->frame_pointer + Site->references[0]) += 100;
  ++*(int *)Count;
}
static const char *Called;
static intptr_t collect(intptr_t Unused) {
  int Count = 0;
  dagsel_for_each_active_site(moveOn, &Count);
  Called = (const char *)__builtin_return_address(0) - 1;
  return Count;
}
static void *resolve(void *Unused, const char *Name) { return collect; }

int main(void) {
  B = dagsel_create(NULL, NULL, NULL, DAGSEL_VERIFY);
  // An address within an object moves with it, and needs no place of its own.
  // CHECK:      tag 5 has 1
  // CHECK-NEXT: 1108, tag 5, then 0
  begin();
  dagsel_value Inner = dagsel_binary(B, DAGSEL_ADD, dagsel_mark_reference(B, X),
                                     dagsel_get_integer(B, DAGSEL_POINTER, 8));
  call(), dagsel_tag_last(B, 5), end(Inner);
  dagsel_module *Loaded = dagsel_load(B, resolve, NULL, 0);
  int Result = ((intptr_t(*)(intptr_t))dagsel_lookup(Loaded, "f"))(1000);
  dagsel_site Site = {0};
  dagsel_find_site(Called, &Site);
  dagsel_unload(Loaded);
  printf("%d, tag %d, then %d\n", Result, (int)Site.tag, dagsel_find_site(Called, NULL));

  begin();
  // CHECK-NEXT: there is no trap, call or access to tag
  dagsel_tag_last(B, 1), refuse(X);
  // CHECK-NEXT: a tag cannot be zero
  call(), dagsel_tag_last(B, 0), refuse(X);
  // CHECK-NEXT: has a tag already
  call(), dagsel_tag_last(B, 1), dagsel_tag_last(B, 2), refuse(X);
  // CHECK-NEXT: a tail call cannot have a tag
  dagsel_tail_call(B, X, &Unary, &X, 1), dagsel_tag_last(B, 1), refuse(X);
  // CHECK-NEXT: a division or a va_arg cannot have a tag
  dagsel_binary(B, DAGSEL_UDIV, X, call()), dagsel_tag_last(B, 1), refuse(X);

  // CHECK-NEXT: a reference is i8, but must be i64
  refuse(dagsel_mark_reference(B, dagsel_get_integer(B, DAGSEL_INT(8), 0)));
  // CHECK-NEXT: it has references, and its frame is aligned to more than 16 bytes
  dagsel_write(B, dagsel_mark_reference(B, X), dagsel_create_stack_slot(B, 8, 64), 8, 1);
  call(), refuse(X);
  // CHECK-NEXT: more than the limit of 2097152 references
  static dagsel_value Held[2100];
  for (int I = 0; I != 2100; ++I)
    Held[I] = dagsel_mark_reference(B, call());
  for (int I = 0; I != 2100; ++I)
    dagsel_write(B, Held[I], X, 8, 0);
  refuse(X);

  // CHECK-NEXT: read_pinned needs a register to have been pinned
  refuse(dagsel_get_pinned(B));
  // CHECK-NEXT: the target has no register 'x28' to pin
  dagsel_pin_register(B, "x28", 0), refuse(X);
  // CHECK-NEXT: cannot be pinned: it must be a general register that C saves
  dagsel_pin_register(B, "rax", 0), refuse(X);
  // CHECK-NEXT: it needs {{r12|R12}}, which is reserved
  dagsel_pin_register(B, "r12", 0), dagsel_set_convention(B, DAGSEL_CC_PRESERVE_NONE, 0);
  dagsel_value Returned = dagsel_call_address(B, X, &Unary, &X, 1);
  dagsel_set_convention(B, DAGSEL_CC_C, 0), refuse(Returned);
  // CHECK-NEXT: the calling convention 'arm_aapcscc' is not supported
  dagsel_set_convention(B, DAGSEL_CC_AAPCS, 0), dagsel_call_address(B, X, &Unary, &X, 1);
  dagsel_set_convention(B, DAGSEL_CC_C, 0), refuse(X);

  // CHECK-NEXT: a branch leads to a landing pad
  dagsel_jump(B, dagsel_create_landing_pad(B, NULL, 0, 0)), refuse(X);
  // CHECK-NEXT: block 1 is no landing pad
  dagsel_set_landing_pad(B, dagsel_create_block(B)), refuse(X);
  // CHECK-NEXT: a tail call cannot have a landing pad
  dagsel_set_landing_pad(B, dagsel_create_landing_pad(B, NULL, 0, 0));
  dagsel_tail_call(B, X, &Unary, &X, 1), refuse(X);
  // CHECK-NEXT: in block 1, a value of block 2 is used, but not every path
  dagsel_block Pad = dagsel_create_landing_pad(B, NULL, 0, 0);
  dagsel_set_landing_pad(B, Pad);
  Returned = dagsel_mark_reference(B, call());
  dagsel_unreachable(B), dagsel_set_insert_block(B, Pad), refuse(Returned);

  // CHECK-NEXT: the field at 4 ends past its struct
  dagsel_field Field = {DAGSEL_INT(64), 4};
  dagsel_declare_c_struct(B, &Field, 1, 8, 4), refuse(X);
  // CHECK-NEXT: a struct must be the only result
  dagsel_param Two[2] = {{dagsel_declare_c_struct(B, &Field, 1, 12, 4)}, Word};
  dagsel_call_address(B, X, &(dagsel_function_type){Two, 2}, NULL, 0), refuse(X);
  // CHECK-NEXT: a struct is not one of this module
  dagsel_call_address(B, X, &(dagsel_function_type){Two, 1}, NULL, 0), refuse(X);
  dagsel_destroy(B);
}
