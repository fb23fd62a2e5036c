// Has the builder compile for a target that it loads, and prints the assembly.

#include "dagsel-c/dagsel.h"

#include <stdio.h>

int main(int argc, char **argv) {
  dagsel_builder *b = dagsel_create_with_target(argv[1], "mini32", NULL, NULL, DAGSEL_ASSEMBLY);
  dagsel_param word = {DAGSEL_POINTER};
  dagsel_function_type type = {&word, 1, &word, 1};
  dagsel_begin_function(b, dagsel_declare_function(b, "next", &type, DAGSEL_EXPORTED));
  dagsel_value sum = dagsel_binary(b, DAGSEL_ADD, dagsel_get_param(b, 0), dagsel_get_integer(b, word.type, 4));
  dagsel_return(b, &sum, 1);
  dagsel_end_function(b);
  const char *text = dagsel_finish(b, NULL);
  puts(text ? text : dagsel_get_error(b));
  return !text;
}
