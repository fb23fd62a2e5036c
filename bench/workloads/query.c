// Two queries over a table of columns, as a database's code generator writes
// them: each step calls a small helper, which finds its column anew.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { QUANTITY, PRICE, DISCOUNT, SHIPPED, STATUS, COLUMNS };
enum { ROWS = 1 << 14, GROUPS = 64, ROUNDS = 1500 };

struct column {
  void *values;
  uint64_t *nulls;
};
struct table {
  struct column *columns;
  int64_t rows;
};
struct group {
  int64_t count, quantity, revenue;
};
struct query {
  struct table *table;
  struct group *groups;
  int32_t first_day, last_day;
  int64_t total;
};

static struct column *get_column(struct query *q, int which) {
  return &q->table->columns[which];
}
static int64_t count_rows(struct query *q) { return q->table->rows; }
static int is_null(struct query *q, int which, int64_t row) {
  return get_column(q, which)->nulls[row >> 6] >> (row & 63) & 1;
}
static int32_t get_int(struct query *q, int which, int64_t row) {
  return ((int32_t *)get_column(q, which)->values)[row];
}
static int64_t get_long(struct query *q, int which, int64_t row) {
  return ((int64_t *)get_column(q, which)->values)[row];
}
static int is_between(int64_t value, int64_t low, int64_t high) {
  return value >= low && value <= high;
}
static int64_t add(int64_t a, int64_t b) {
  int64_t sum;
  if (__builtin_add_overflow(a, b, &sum))
    abort();
  return sum;
}
static int64_t multiply(int64_t a, int64_t b) {
  int64_t product;
  if (__builtin_mul_overflow(a, b, &product))
    abort();
  return product;
}
static struct group *find_group(struct query *q, uint32_t key) {
  return &q->groups[key * 2654435761U >> 26];
}

// select sum(price * discount) where shipped between ? and ?
//   and discount between 1 and 9 and quantity < 48
void filter_and_sum(struct query *q) {
  for (int64_t row = 0; row < count_rows(q); ++row) {
    if (is_null(q, SHIPPED, row) ||
        !is_between(get_int(q, SHIPPED, row), q->first_day, q->last_day))
      continue;
    if (!is_between(get_int(q, DISCOUNT, row), 1, 9) ||
        get_int(q, QUANTITY, row) >= 48)
      continue;
    q->total = add(q->total, multiply(get_long(q, PRICE, row),
                                      get_int(q, DISCOUNT, row)));
  }
}

// select count(*), sum(quantity), sum(price * (100 - discount))
//   where shipped <= ? group by status
void group_and_sum(struct query *q) {
  for (int64_t row = 0; row < count_rows(q); ++row) {
    if (is_null(q, SHIPPED, row) || get_int(q, SHIPPED, row) > q->last_day)
      continue;
    struct group *group = find_group(q, get_int(q, STATUS, row));
    group->count = add(group->count, 1);
    group->quantity = add(group->quantity, get_int(q, QUANTITY, row));
    group->revenue =
        add(group->revenue, multiply(get_long(q, PRICE, row),
                                     100 - get_int(q, DISCOUNT, row)));
  }
}

// The queries get their state as compiled ones would: from outside.
void (*volatile queries[])(struct query *) = {filter_and_sum, group_and_sum};

int main(void) {
  static const int limits[COLUMNS] = {50, 100000, 10, 2500, 40};
  struct column columns[COLUMNS];
  uint64_t state = 1;
  for (int which = 0; which != COLUMNS; ++which) {
    struct column *column = &columns[which];
    column->values = malloc(ROWS * sizeof(int64_t));
    column->nulls = calloc(ROWS / 64, sizeof(uint64_t));
    for (int row = 0; row != ROWS; ++row) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      // Rows come in order of their day, so most branches can be predicted.
      int value = which == SHIPPED ? row * limits[which] / ROWS
                                   : (int)(state >> 33) % limits[which];
      if (which == PRICE)
        ((int64_t *)column->values)[row] = value;
      else
        ((int32_t *)column->values)[row] = value;
      column->nulls[row / 64] |= (uint64_t)(state >> 56 == 0) << row % 64;
    }
  }
  struct table table = {columns, ROWS};
  struct query q = {&table, calloc(GROUPS, sizeof(struct group)), 200, 2300};
  for (int round = 0; round != 2 * ROUNDS; ++round)
    queries[round % 2](&q);
  printf("%lld\n", (long long)q.total);
  for (struct group *each = q.groups; each != q.groups + GROUPS; ++each)
    printf("%lld %lld %lld\n", (long long)each->count,
           (long long)each->quantity, (long long)each->revenue);
}
