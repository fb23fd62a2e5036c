// Makes each target ask its C++ about addresses, immediates, fields and conditions.

#include <stdint.h>

#define JOIN(a, b) a##b
#define NAME(n) JOIN(f, n)
#define VALUE(T, ...)                                                          \
  T NAME(__COUNTER__)(T a, T b, T c, T *p, intptr_t i, int32_t k) {            \
    return __VA_ARGS__;                                                        \
  }
#define VECTOR(T) T __attribute__((vector_size(16)))
void use(void *);

#define ACCESSES(T)                                                            \
  static T JOIN(table, T)[64];                                                 \
  VALUE(T, p[1] + p[-2] + p[300] + p[5000] + p[i] + p[k] + p[(uint32_t)k + 1]) \
  VALUE(T, (use(JOIN(table, T)), JOIN(table, T)[3] + JOIN(table, T)[i]))       \
  VALUE(T, ({ T own[4] = {a, b}; use(own), use(own + 1), own[1]; }))           \
  VALUE(T, (p[i] = a, p[k + 2] = (T){0}, b))
#define STEPS(T)                                                               \
  int NAME(__COUNTER__)(T * p) { int v = *p++; return use(p), v; }             \
  int NAME(__COUNTER__)(T * p) { int v = *++p; return use(p), v; }             \
  void NAME(__COUNTER__)(T * p, T v) { *p++ = v, use(p); }                     \
  void NAME(__COUNTER__)(T * p, T v) { *++p = v, use(p); }
#define CONDITIONS(T)                                                          \
  VALUE(T, a == b ? c : a) VALUE(T, a != b ? 3 : c) VALUE(T, a < b ? c : 5)    \
  VALUE(T, a <= b) VALUE(T, a > b) VALUE(T, a >= b) VALUE(T, a < 0 ? c : b)    \
  VALUE(T, !(a < b) ? c : b) VALUE(T, a < b && b != c ? c : a)                 \
  VALUE(T, (a > b ? use(p) : use(0), a)) VALUE(T, (a == 0 && b < c ? use(p), b : a))
#define UPDATE(T, name) VALUE(T, __atomic_##name(p, a, __ATOMIC_SEQ_CST))
#define ATOMICS(T)                                                             \
  UPDATE(T, exchange_n) UPDATE(T, fetch_add) UPDATE(T, fetch_sub)              \
  UPDATE(T, fetch_and) UPDATE(T, fetch_or) UPDATE(T, fetch_xor)                \
  UPDATE(T, fetch_nand) UPDATE(T, fetch_min) UPDATE(T, fetch_max)              \
  VALUE(T, __atomic_compare_exchange_n(p, &a, b, 0, 5, 5))                     \
  VALUE(T, (__atomic_store_n(p, a, 3), __atomic_load_n(p + 1, 2)))
#define CONSTANT(T, n)                                                         \
  VALUE(T, a + (T)(n)) VALUE(T, (a & (T)(n)) ^ (b | (T)(n))) VALUE(T, a < (T)(n) ? b : c)
#define ARITHMETIC(T)                                                          \
  CONSTANT(T, 7) CONSTANT(T, -300) CONSTANT(T, 0xFF00) CONSTANT(T, 0x123456)   \
  CONSTANT(T, 0x5555555555555555) CONSTANT(T, ~0x3FFF0) CONSTANT(T, ~0x3F0)    \
  VALUE(T, a + (b << 3)) VALUE(T, a - (b >> 5)) VALUE(T, a ^ b >> 2)           \
  VALUE(T, a + (int8_t)b) VALUE(T, a + ((T)(uint16_t)b << 2))                  \
  VALUE(T, a >> 3 & 0x3F) VALUE(T, (T)(a << 4) >> 9) VALUE(T, (a & 0x1F) << 6) \
  VALUE(T, (T)(int8_t)b << 3) VALUE(T, (a & ~0x1F0) | (b << 4 & 0x1F0))        \
  VALUE(T, a << (b & (8 * sizeof a - 1))) VALUE(T, a >> k) VALUE(T, a * 9 + b) \
  VALUE(T, a << 7 | b >> (8 * sizeof a - 7)) VALUE(T, (T)k * (int32_t)a)       \
  VALUE(T, (T)(uint32_t)k * (uint32_t)a) VALUE(T, (uint32_t)(a + b))           \
  VALUE(T, (uint32_t)(k * 5 + (int32_t)a) >> 1) VALUE(T, (int32_t)(a >> 20))

#define INTEGERS(T) ACCESSES(T) CONDITIONS(T) ARITHMETIC(T) STEPS(T) ATOMICS(T)
INTEGERS(int32_t)
INTEGERS(uint32_t)
INTEGERS(int64_t)
INTEGERS(uint64_t)
#define NARROW(T) ACCESSES(T) STEPS(T) ATOMICS(T)
NARROW(int8_t)
NARROW(uint8_t)
NARROW(int16_t)
NARROW(uint16_t)
#define FLOATS(T)                                                              \
  ACCESSES(T) CONDITIONS(T) VALUE(T, a * (T)-0.375 + (T)31 - b * (T)0.1)       \
  VALUE(T, __builtin_isunordered(a, b) ? c : -a)
FLOATS(float)
FLOATS(double)

typedef VECTOR(int32_t) words;
ACCESSES(words)
VALUE(words, (a + 5) & ~b)
VALUE(words, (a == b) ^ (words){1, 2, 3, 4})
VALUE(words, (words){0})
VALUE(words, (p[0][0] = k * a[2], a[1] = k, a))
VALUE(words, a > 0)
VALUE(words, (a[1] = b[2], a[k & 3] = 7, a - 1))

extern int32_t elsewhere[];
VALUE(int32_t, elsewhere[2] + elsewhere[i])
