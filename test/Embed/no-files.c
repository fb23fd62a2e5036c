// The JIT keeps two kinds of file open. It must work in a process that can open
// none, and in one that closes them and gives their numbers to other files.
//
// REQUIRES: plain-libraries
// RUN: cc -x c++ -I%root/include %s -o %t -L%build/lib -ldagsel-c -Wl,-rpath,%build/lib -lstdc++
// RUN: %t forbid | FileCheck %s
// RUN: %t close | FileCheck %s
// CHECK: caught 0
// CHECK: caught 1
// CHECK: caught 2

#include "dagsel-c/dagsel.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static void thrower(int number) { throw number; }

static dagsel_module *load(dagsel_builder *b, int number) {
  dagsel_param one = {DAGSEL_INT(32)};
  dagsel_function_type own = {}, callee = {NULL, 0, &one, 1};
  dagsel_begin_function(b, dagsel_declare_function(b, "f", &own, DAGSEL_EXPORTED));
  dagsel_value argument = dagsel_get_integer(b, one.type, number);
  dagsel_call_address(b, dagsel_get_integer(b, DAGSEL_POINTER, (intptr_t)thrower), &callee, &argument, 1);
  dagsel_return(b, NULL, 0);
  dagsel_end_function(b);
  return dagsel_load(b, NULL, NULL, 0);
}

int main(int, char **argv) {
  int closes = strcmp(argv[1], "close") == 0;
  struct rlimit none = {0, 0};
  if (!closes)
    assert(setrlimit(RLIMIT_NOFILE, &none) == 0);
  dagsel_builder *b = dagsel_create(NULL, NULL, NULL, 0);
  dagsel_module *modules[3];
  for (int i = 0; i != 3; ++i) {
    dagsel_unload(load(b, -1));
    modules[i] = load(b, i);
    assert(modules[i]);
    for (int file = 3; closes && file != 10; ++file)
      dup2(STDERR_FILENO, file);
  }
  for (dagsel_module *each : modules) {
    try {
      ((void (*)())dagsel_lookup(each, "f"))();
    } catch (int number) {
      printf("caught %d\n", number);
    }
    dagsel_unload(each);
  }
}
