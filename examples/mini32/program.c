// A little of everything that C has, with putchar as its only library.

#include <stdarg.h>
#include <stdint.h>

int putchar(int);

static void printNumber(uint64_t n, unsigned base) {
  if (n >= base)
    printNumber(n / base, base);
  putchar("0123456789abcdef"[n % base]);
}

static void print(const char *format, ...) {
  va_list args;
  va_start(args, format);
  for (; *format; ++format) {
    if (*format != '%') {
      putchar(*format);
      continue;
    }
    switch (*++format) {
    case 'd': {
      int n = va_arg(args, int);
      if (n < 0)
        putchar('-');
      printNumber(n < 0 ? -(int64_t)n : n, 10);
      break;
    }
    case 'x':
      printNumber(va_arg(args, unsigned), 16);
      break;
    case 'L':
      printNumber(va_arg(args, uint64_t), 10);
      break;
    case 's':
      for (const char *s = va_arg(args, const char *); *s; ++s)
        putchar(*s);
    }
  }
  va_end(args);
}

static int countPrimes(int limit) {
  char composite[limit];
  int count = 0;
  for (int i = 0; i < limit; ++i)
    composite[i] = 0;
  for (int i = 2; i < limit; ++i)
    if (!composite[i]) {
      ++count;
      for (int j = 2 * i; j < limit; j += i)
        composite[j] = 1;
    }
  return count;
}

static uint32_t crc32(const char *text) {
  uint32_t crc = ~0U;
  for (; *text; ++text) {
    crc ^= (uint8_t)*text;
    for (int bit = 0; bit < 8; ++bit)
      crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
  }
  return ~crc;
}

struct Entry {
  short key;
  const char *name;
};

static int byKey(struct Entry a, struct Entry b) { return a.key < b.key; }

static void sort(struct Entry *list, int n, int (*less)(struct Entry, struct Entry)) {
  for (int i = 1; i < n; ++i)
    for (int j = i; j > 0 && less(list[j], list[j - 1]); --j) {
      struct Entry held = list[j];
      list[j] = list[j - 1];
      list[j - 1] = held;
    }
}

static uint64_t factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

static double squareRoot(double x) {
  double guess = x;
  while (guess * guess - x > 1e-12)
    guess = (guess + x / guess) / 2;
  return guess;
}

// Volatile, so that the work is left for run time.
volatile int limit = 10000, twenty = 20;
const char *volatile digits = "123456789";
struct Entry entries[] = {{7, "seven"}, {-300, "minus"}, {12, "twelve"}, {0, "zero"}};

int main(void) {
  print("primes: %d\n", countPrimes(limit));
  print("crc32: %x\n", crc32(digits));
  print("20!: %L\n", factorial(twenty));
  sort(entries, 4, byKey);
  for (int i = 0; i < 4; ++i)
    print("%d %s\n", entries[i].key, entries[i].name);
  print("root of 20: %d\n", (int)(squareRoot(twenty) * 1e6));
  return 0;
}
