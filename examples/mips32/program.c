// Calls the C library, and is called back by it.

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static jmp_buf escape;
static _Thread_local int comparisons;

static int compare(const void *a, const void *b) {
  ++comparisons;
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static void say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
}

/// Runs a program for a stack machine.
static double evaluate(const char *code) {
  double stack[strlen(code)], *top = stack;
  for (; *code; ++code)
    switch (*code) {
    case '+': --top, top[-1] += *top; break;
    case '-': --top, top[-1] -= *top; break;
    case '*': --top, top[-1] *= *top; break;
    case '/': --top, top[-1] /= *top; break;
    case ',': top[-1] = sqrt(top[-1]); break;
    case '.': --top, top[-1] = pow(top[-1], *top); break;
    case '!': longjmp(escape, 7);
    default: *top++ = *code - '0';
    }
  return top[-1];
}

int main(int argc, char **argv) {
  qsort(argv + 1, argc - 1, sizeof *argv, compare);
  for (int i = 1; i != argc; ++i)
    say("%s is %.5f\n", argv[i], evaluate(argv[i]));
  say("sorted: %s\n", comparisons ? "yes" : "no");

  volatile union { long long whole; unsigned char bytes[8]; } n = {0x0102030405060708};
  say("%llx starts with %d\n", n.whole * argc / argc, n.bytes[0]);
  if (setjmp(escape) == 0)
    evaluate("1!");
  say("escaped\n");
}
