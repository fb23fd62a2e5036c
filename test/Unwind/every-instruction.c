// The unwind tables are right at every instruction. Inputs/step.c runs each of
// these functions one instruction at a time, and unwinds from each.
//
// RUN: cc -O1 -c %S/Inputs/step.c -o %t.step.o
// RUN: %run %s -- %t.step.o | FileCheck %s
// RUN: %clang -O2 -fno-omit-frame-pointer -fstack-clash-protection %s -o %t.bc
// RUN: %run %t.bc -- %t.step.o | FileCheck %s
// RUN: %clang -Os -fstack-clash-protection -fstack-protector-strong \
// RUN:   -fno-asynchronous-unwind-tables -funwind-tables -fcf-protection %s -o %t.bc
// RUN: %run %t.bc -- %t.step.o | FileCheck %s
// CHECK: unwound from every step

long opaque(long);
void touch(void *);

static long leaf(long X) { return X * 3; }

static long oneCall(long X) { return opaque(X) + 1; }

static long savesAll(long X) {
  long A = opaque(X), B = opaque(A), C = opaque(B), D = opaque(C);
  long E = opaque(D), F = opaque(E), G = opaque(F);
  return A * B + C * D + E * F + G * X;
}

static long manyExits(long X) {
  if (X == 0)
    return 5;
  long A = opaque(X);
  if (X == 1)
    return opaque(A + X);
  for (long I = 0; I != X; ++I)
    A += opaque(I);
  return X == 2 ? A : opaque(A) * X;
}

// The prologue of each comes after its early exit.
static long wrapped(long X) {
  return X == 0 ? 7 : opaque(X) * opaque(X + 1) + X;
}

static long wrappedLarge(long X) {
  if (X < 2)
    return X * 5;
  char Buffer[20000];
  touch(Buffer);
  return Buffer[0] + X;
}

static long exactly128(long X) {
  char Buffer[120];
  touch(Buffer);
  return X;
}

static long large(long X) {
  char Buffer[20000];
  touch(Buffer);
  return Buffer[0] + X;
}

static long realigned(long X) {
  _Alignas(128) char Buffer[9000];
  touch(Buffer);
  return Buffer[0] + X;
}

static long dynamic(long X) {
  char Buffer[X * 3000 + 1];
  touch(Buffer);
  return Buffer[0] + opaque(X);
}

static long both(long X) {
  _Alignas(64) char Fixed[64];
  char Buffer[X + 1];
  touch(Fixed);
  touch(Buffer);
  return Fixed[0] + Buffer[0];
}

long (*const Subjects[])(long) = {leaf,       oneCall, savesAll,  manyExits,
                                  exactly128, large,   realigned, dynamic,
                                  both,       wrapped, wrappedLarge, 0};
