/* Compiles a filter over a table, as a database would, and runs it:
 *
 *   query price '>' 99.5 and stock '<' 3 or id = 7
 *
 * "and" binds more tightly than "or", and both stop as soon as they can. */

#include "dagsel-c/dagsel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

struct row {
  int64_t id;
  double price;
  int16_t stock;
};

static const struct column {
  const char *name;
  size_t offset;
  dagsel_type type;
} columns[] = {{"id", offsetof(struct row, id), DAGSEL_INT(64)},
               {"price", offsetof(struct row, price), DAGSEL_FLOAT(64)},
               {"stock", offsetof(struct row, stock), DAGSEL_INT(16)}};

static const struct relation {
  const char *name;
  unsigned of_integers, of_floats;
} relations[] = {{"=", DAGSEL_EQ, DAGSEL_OEQ},
                 {"<", DAGSEL_LT, DAGSEL_OLT},
                 {">", DAGSEL_GT, DAGSEL_OGT}};

static dagsel_value add(dagsel_builder *b, dagsel_value to, int64_t number) {
  return dagsel_binary(b, DAGSEL_ADD, to,
                       dagsel_get_integer(b, dagsel_get_type(b, to), number));
}

/* Builds the test that three words spell. */
static dagsel_value build_test(dagsel_builder *b, dagsel_value row, char **words) {
  const struct column *column = NULL;
  const struct relation *relation = NULL;
  for (size_t i = 0; i != COUNT(columns); ++i)
    if (strcmp(words[0], columns[i].name) == 0)
      column = &columns[i];
  for (size_t i = 0; i != COUNT(relations); ++i)
    if (strcmp(words[1], relations[i].name) == 0)
      relation = &relations[i];
  int is_float = column && column->type == DAGSEL_FLOAT(64);
  char *end = NULL;
  dagsel_value bound =
      is_float ? dagsel_get_float(b, column->type, strtod(words[2], &end))
               : dagsel_get_integer(b, DAGSEL_INT(64), strtoll(words[2], &end, 10));
  if (!column || !relation || *end || end == words[2]) {
    dagsel_fail(b, "a test is id, price or stock, then =, < or >, then a number");
    return bound;
  }
  dagsel_value field = dagsel_read(b, column->type, add(b, row, column->offset), 1, 0);
  if (is_float)
    return dagsel_compare(b, relation->of_floats, field, bound);
  field = dagsel_operation(b, DAGSEL_SIGN_EXTEND, DAGSEL_INT(64), &field, 1);
  return dagsel_compare(b, relation->of_integers, field, bound);
}

/* Goes on in a block that is reached if the row matches. */
static void build_filter(dagsel_builder *b, dagsel_value row, char **words,
                         int count, dagsel_block rejected) {
  dagsel_block accepted = dagsel_create_block(b);
  dagsel_block alternative = dagsel_create_block(b);
  if (count % 4 != 3)
    dagsel_fail(b, "a query is tests of three words, with 'and' or 'or' between");
  for (int i = 0; i + 3 <= count; i += 4) {
    dagsel_block passed = dagsel_create_block(b);
    dagsel_branch(b, build_test(b, row, words + i), passed, alternative);
    dagsel_set_insert_block(b, passed);
    const char *joint = i + 3 == count ? "or" : words[i + 3];
    if (strcmp(joint, "or") == 0) {
      dagsel_jump(b, accepted);
      dagsel_set_insert_block(b, alternative);
      alternative = dagsel_create_block(b);
    } else if (strcmp(joint, "and") != 0) {
      dagsel_fail(b, "only 'and' or 'or' can join two tests");
    }
  }
  dagsel_jump(b, rejected);
  dagsel_set_insert_block(b, accepted);
}

typedef int64_t scan_function(const struct row *begin, const struct row *end);

static void build_scan(dagsel_builder *b, char **words, int count) {
  dagsel_param pointers[2] = {{.type = DAGSEL_POINTER}, {.type = DAGSEL_POINTER}};
  dagsel_param number = {.type = DAGSEL_INT(64)};
  dagsel_function_type type = {&number, 1, pointers, 2, 0};
  dagsel_begin_function(b, dagsel_declare_function(b, "scan", &type, DAGSEL_EXPORTED));
  dagsel_variable next = dagsel_create_variable(b, DAGSEL_POINTER);
  dagsel_variable matches = dagsel_create_variable(b, number.type);
  dagsel_block top = dagsel_create_block(b), body = dagsel_create_block(b);
  dagsel_block done = dagsel_create_block(b);
  dagsel_set(b, next, dagsel_get_param(b, 0));
  dagsel_jump(b, top);

  dagsel_set_insert_block(b, top);
  dagsel_value row = dagsel_get(b, next);
  dagsel_branch(b, dagsel_compare(b, DAGSEL_EQ, row, dagsel_get_param(b, 1)), done, body);

  dagsel_set_insert_block(b, body);
  dagsel_set(b, next, add(b, row, sizeof(struct row)));
  build_filter(b, row, words, count, top);
  dagsel_set(b, matches, add(b, dagsel_get(b, matches), 1));
  dagsel_jump(b, top);

  dagsel_set_insert_block(b, done);
  dagsel_value result = dagsel_get(b, matches);
  dagsel_return(b, &result, 1);
  dagsel_end_function(b);
}

int main(int argc, char **argv) {
  static struct row table[1000];
  for (int i = 0; i != COUNT(table); ++i)
    table[i] = (struct row){i, i / 4.0, (int16_t)(i % 10 - 2)};

  dagsel_builder *b = dagsel_create(NULL, "native", NULL, 0);
  build_scan(b, argv + 1, argc - 1);
  dagsel_module *module = dagsel_load(b, NULL, NULL, 0);
  if (!module)
    fprintf(stderr, "query: %s\n", dagsel_get_error(b));
  dagsel_destroy(b);
  if (!module)
    return 1;

  scan_function *scan = (scan_function *)dagsel_lookup(module, "scan");
  printf("%lld rows match\n", (long long)scan(table, table + COUNT(table)));
  dagsel_unload(module);
  return 0;
}
