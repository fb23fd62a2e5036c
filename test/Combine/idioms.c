// Idioms that the combiner takes apart give what GCC's unoptimized code does, both as
// an optimizer leaves them and as they are written.
// RUN: cc -O0 -w %s -o %t.peer && %t.peer > %t.expected
// RUN: %run %s | diff %t.expected -
// RUN: %run %s -mtriple=aarch64-linux-gnu | diff %t.expected -
// RUN: %run %s -mtriple=riscv64-linux-gnu | diff %t.expected -
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf | diff %t.expected -
// RUN: %clang -O0 -Xclang -disable-O0-optnone %s -o - \
// RUN:   | opt -passes='sroa,simplifycfg' -o %t.bc
// RUN: %run %t.bc -mattr=+ssse3 | diff %t.expected -

#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef int8_t i8;
typedef uint8_t u8;
typedef int16_t i16;
typedef uint16_t u16;
typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;
#define V(T, N) T __attribute__((vector_size(sizeof(T) * N)))
#define MIN(A, B) ((A) < (B) ? (A) : (B))
#define MAX(A, B) ((A) > (B) ? (A) : (B))
#define SHUFFLE __builtin_shufflevector
#define SIGN(X) (((X) > 0) - ((X) < 0))

#define LOOP(T, W, Low, High, X)                                                        \
  X(T, Average, d[i] = ((W)a[i] + b[i] + 1) >> 1)                                       \
  X(T, Floor, d[i] = ((W)a[i] + b[i]) >> 1)                                             \
  X(T, Distance, d[i] = a[i] < b[i] ? (u32)b[i] - a[i] : (u32)a[i] - b[i])              \
  X(T, Sum, d[i] = MIN(MAX((i64)a[i] + b[i], Low), High))                               \
  X(T, Narrow, d[i] = MIN(MAX(((const W *)a)[i], Low), High))                           \
  X(T, Dot, s += (u32)a[i] * b[i])                                                      \
  X(T, Total, s += a[i])                                                                \
  X(T, Differences, s += a[i] < b[i] ? (i64)b[i] - a[i] : (i64)a[i] - b[i])
#define LOOPS(X)                                                                        \
  LOOP(i8, i16, -128, 127, X) LOOP(u8, u16, 0, 255, X) LOOP(i16, i32, -32768, 32767, X) \
  LOOP(u16, u32, 0, 65535, X) LOOP(i32, i64, INT32_MIN, INT32_MAX, X)

#define SCALAR(T, X)                                                                    \
  X(T, Divides, d[0] = a[0] % 6 == 0; d[1] = a[1] % 7 != 0; d[2] = a[2] / 7;            \
    d[3] = a[3] % 16; d[4] = a[4] / 100; d[5] = a[5] % (T)-5)                           \
  X(T, Checks, d[3] = __builtin_add_overflow(a[0], b[0], d);                            \
    d[4] = __builtin_sub_overflow(a[1], (T)2, d + 1);                                   \
    d[5] = __builtin_mul_overflow(a[2], b[2], d + 2);                                   \
    d[6] = __builtin_sub_overflow(a[3], b[3], d + 7) ? 5 : a[4])                        \
  X(T, Counts, d[0] = __builtin_parityll(a[0]); d[1] = __builtin_popcountll(a[1]);      \
    d[2] = __builtin_popcountll(a[2] & b[2] & b[3]) == 1; d[3] = a[3] >= 10 && a[3] <= 90; \
    d[4] = __builtin_popcountll(a[4] & b[4] & b[5]) > 1)                                \
  X(T, Choices, d[0] = a[0] < 0 ? b[0] : 0; d[1] = MAX(a[1], 0); d[2] = MIN(a[2], b[2]); \
    d[3] = SIGN(a[3]); d[4] = (u64)a[4] + (a[5] < b[5]); d[5] = a[6] < b[6] ? ~a[7] : a[7])
#define SCALARS(X)                                                                      \
  SCALAR(i8, X) SCALAR(u8, X) SCALAR(i16, X) SCALAR(u16, X) SCALAR(i32, X)              \
  SCALAR(u32, X) SCALAR(i64, X) SCALAR(u64, X)

#define VECTOR(T, X)                                                                    \
  X(T, Words, D[0] = (A[0] & ~B[0]) + (A[1] >> 3) - (B[1] << 2))                        \
  X(T, Overlap, D[1] = A[0]; D[0] = SHUFFLE(D[1], B[0], 3, 2, 1, 0); D[1] += D[0] / 7)  \
  X(T, Lane, d[0] = (A[0] + B[0])[b[9] & 3]; d[1] = (A[1] ^ B[1])[2])                   \
  X(T, Gather, D[0] = (Four){a[3], a[2], a[1], a[0]};                                   \
    D[1] = (Four){a[4] + b[0], a[5] + b[1], a[6] + b[2], a[7] + b[3]})                  \
  X(T, Chain, D[0] = (SHUFFLE(A[0], A[0], 1, 0, 3, 3) & (Four){-1, 0, -1, 0}) |         \
                     (B[0] & (Four){0, -1, 0, -1}))                                     \
  X(T, Unread, Four X = SHUFFLE(A[0], B[0], 1, 4, 7, 2) * A[1]; X[0] = b[9];            \
    d[0] = X[1]; d[1] = X[3])
#define VECTORS(X) VECTOR(u8, X) VECTOR(u16, X) VECTOR(u32, X) VECTOR(u64, X)

#define ORDER(N, X) X(u8, Order##N, d[0] = SIGN(memcmp(a, b, N)); d[1] = !memcmp(a + 1, b + 1, N))
#define ORDERS(X) ORDER(1, X) ORDER(3, X) ORDER(4, X) ORDER(7, X) ORDER(16, X) ORDER(40, X)

#define DEFINE(T, Name, ...)                                                            \
  __attribute__((noinline)) u32 Name##T(T *restrict d, const T *a, const T *b) {        \
    typedef V(T, 4) __attribute__((may_alias)) Four;                                    \
    Four *D = (Four *)d;                                                                \
    const Four *A = (const Four *)a, *B = (const Four *)b;                              \
    u32 s = 0;                                                                          \
    __VA_ARGS__;                                                                        \
    return s;                                                                           \
  }
#define DEFINE_LOOP(T, Name, ...) DEFINE(T, Name, for (int i = 0; i != 16; ++i) __VA_ARGS__)
LOOPS(DEFINE_LOOP) SCALARS(DEFINE) VECTORS(DEFINE) ORDERS(DEFINE)

typedef u32 Idiom(void *, const void *, const void *);

/// Bytes are often at the edges of their range, and often alike in both inputs.
__attribute__((noinline)) static void check(const char *Name, Idiom *Run) {
  static _Alignas(32) u8 D[128], A[128], B[128];
  u32 Hash = 0, State = 1;
  for (int Round = 0; Round != 300; ++Round) {
#pragma clang loop unroll(disable)
    for (int I = 0; I != 128; ++I) {
      State = State * 1664525 + 1013904223;
      A[I] = (State >> 30) < (u32)Round % 5 ? "\0\xff\x80\x7f"[State >> 28 & 3] : State >> 20;
      B[I] = Round % 3 == 0 && (State >> 8 & 15) ? A[I] : State >> 12;
    }
    Hash = Hash * 31 + Run(D, A, B);
    for (int I = 0; I != 128; ++I)
      Hash = Hash * 31 + D[I];
  }
  printf("%s %x\n", Name, Hash);
}

#define CHECK(T, Name, ...) check(#Name #T, (Idiom *)Name##T);
int main(void) { LOOPS(CHECK) SCALARS(CHECK) VECTORS(CHECK) ORDERS(CHECK) }
