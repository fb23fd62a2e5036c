// What each pass does to code that no optimizer has seen, and where it must
// hold back. The program prints the same as after cc -O0, on each target.

// DEFINE: %{triple} = x86_64-linux-gnu
// DEFINE: %{flags} =
// DEFINE: %{naive} = %clang --target=%{triple} %{flags} -O2 -Xclang -disable-llvm-passes %s -o - \
// DEFINE:   | opt -passes=sroa -o %t.bc
// DEFINE: %{run} = %{naive} && %run %t.bc -O3 -mtriple=%{triple} | diff - %t.expected
// RUN: cc %s -o %t && %t > %t.expected
// RUN: %{run}
// RUN: dag-dump -O3 %t.bc | FileCheck %s
// REDEFINE: %{triple} = aarch64-linux-gnu
// RUN: %{run}
// REDEFINE: %{triple} = riscv64-linux-gnu
// RUN: %{run}
// REDEFINE: %{triple} = thumbv7a-linux-gnueabihf
// REDEFINE: %{flags} = -mthumb -mfpu=vfpv3-d16
// RUN: %{run}

#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))
int Calls;
APART void unknown(void) { ++Calls; }

// CHECK-LABEL: {{^}}function @numbered(
// CHECK:       mul
// CHECK-NOT:   mul
// CHECK:       {{^[}]}}
APART int numbered(int A, int B) {
  if (A * B > 10)
    unknown();
  return A * B;
}

// A float is no int, but a char may be a part of one.
// CHECK-LABEL:   {{^}}function @reloaded(
// CHECK-COUNT-2: load
// CHECK-NOT:     load
// CHECK:         {{^[}]}}
APART int reloaded(int *P, float *F, char *C) {
  int Sum = *P;
  *F = 1;
  Sum += *P;
  *C = 3;
  return Sum + *P;
}

// CHECK-LABEL:   {{^}}function @unsettled(
// CHECK-COUNT-2: load<{{.*}}volatile>
// CHECK:         load
// CHECK:         atomic_fence
// CHECK:         load
APART int unsettled(volatile int *V, int *P) {
  int Sum = *V;
  Sum += *V;
  Sum += *P;
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
  return Sum + *P;
}

// CHECK-LABEL:   {{^}}function @implied(
// CHECK-COUNT-2: brcond
// CHECK-NOT:     brcond
// CHECK:         {{^[}]}}
APART void implied(int X) {
  if (X > 9) {
    unknown();
    if (X > 5)
      unknown();
    if ((unsigned)X > 20)
      unknown();
  }
}

static int scale(int X, int Mode) {
  switch (Mode) {
  case 0:
    return X;
  case 1:
    return X * 77;
  default:
    return X / Mode;
  }
}

// CHECK-LABEL: {{^}}function @specialized(
// CHECK-NEXT:  {{:$}}
// CHECK-NEXT:  mul {{.*}}<77>
// CHECK-NEXT:  ret
APART int specialized(int X) { return scale(scale(X, 0), 1); }

struct Pair {
  int Key;
  float Weight;
  char Rest[4];
};
static void bump(struct Pair *P) { P->Weight += (float)++P->Key; }
static void copy(struct Pair *To, struct Pair *From) { memcpy(To, From, sizeof *To); }
static void clear(struct Pair *P) { memset(P, 0, sizeof *P); }

// CHECK-LABEL: {{^}}function @promoted(
// CHECK-NOT:   FrameIndex
// CHECK:       {{^[}]}}
APART int promoted(struct Pair *Given, int Times) {
  struct Pair Own, Other;
  copy(&Own, Given);
  clear(&Other);
  while (Times--) {
    bump(&Own);
    bump(&Other);
  }
  copy(Given, &Own);
  return Other.Key + (int)Other.Weight;
}

struct Table {
  int **Columns, Size;
};

// Only the element is loaded in the loop, and nothing if it does not run.
// CHECK-LABEL:   {{^}}function @hoisted(
// CHECK:         brcond
// CHECK-COUNT-2: load
// CHECK:         sdiv
// CHECK:         br -> [[LOOP:[^(]+]](
// CHECK:         {{^}}[[LOOP]](
// CHECK:         load
// CHECK-NOT:     {{load|sdiv}}
// CHECK:         {{^[}]}}
APART int hoisted(struct Table *T, int Divisor) {
  int Sum = 0;
  for (int I = 0; I < T->Size; ++I)
    Sum += T->Columns[1][I] * (100 / Divisor);
  return Sum;
}

// main gives it null and zero, which the loop never gets to use.
APART int guarded(int *Values, int Count, int *Rare, int Divisor) {
  int Sum = 0;
  for (int I = 0; I < Count; ++I) {
    if (Values[I] < 0)
      break;
    Sum += *Rare + 100 / Divisor;
  }
  return Sum;
}

// CHECK-LABEL: {{^}}function @cached(
// CHECK:       load
// CHECK:       br -> [[LOOP:[^(]+]](
// CHECK:       {{^}}[[LOOP]](
// CHECK-NOT:   load
// CHECK:       store
APART void cached(int *Total, int Count) {
  for (int I = 0; I < Count; ++I)
    *Total = *Total * 3 + I;
}

static const int Primes[] = {2, 3, 5, 7};

// CHECK-LABEL: {{^}}function @unrolled(
// CHECK-NEXT:  {{:$}}
// CHECK-NEXT:  ret Constant:i32<210>
APART int unrolled(void) {
  int Product = 1;
  for (int I = 0; I < 4; ++I)
    Product *= Primes[I];
  return Product;
}

// CHECK-LABEL: {{^}}function @chosen(
// CHECK-NOT:   brcond
// CHECK:       {{^[}]}}
APART int chosen(int A, int B, float F) {
  if (A > 3 && B < A)
    B = 9;
  return B + (int)(F < 0 ? F - 0.5F : F + 0.5F);
}

int main(void) {
  int Cell = 0x100, Values[] = {4, 5, -1}, *Columns[] = {NULL, Values};
  float Float;
  printf("%d %d\n", numbered(3, 4), numbered(2, 2));
  printf("%d\n", reloaded(&Cell, &Float, (char *)&Cell));
  printf("%d\n", unsettled(&Cell, &Cell));
  for (int X = -1; X < 30; X += 6)
    implied(X);
  printf("%d %d\n", Calls, specialized(2));
  struct Pair Given = {1, 0.5F, "abc"};
  printf("%d ", promoted(&Given, 3));
  printf("%d %g %s\n", Given.Key, Given.Weight, Given.Rest);
  printf("%d %d\n", hoisted(&(struct Table){Columns, 3}, 7), hoisted(&(struct Table){NULL, 0}, 0));
  printf("%d %d\n", guarded(Values, 3, &Cell, 9), guarded(Values + 2, 1, NULL, 0));
  cached(NULL, 0);
  cached(&Cell, 5);
  printf("%d %d\n", Cell, unrolled());
  printf("%d %d %d\n", chosen(5, 1, -2.5F), chosen(5, 7, 2.5F), chosen(3, 1, 0));
}
