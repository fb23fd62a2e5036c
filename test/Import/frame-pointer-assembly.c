// Empty assembly may read or clobber the frame pointer, and so cannot harm it.
// RUN: %run %s
// RUN: %run %s -mtriple=aarch64-linux-gnu
// RUN: %run %s -mtriple=riscv64-linux-gnu
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf

#if defined __x86_64__
#define FRAME "rbp"
#elif defined __aarch64__
#define FRAME "x29"
#elif defined __riscv
#define FRAME "s0"
#else
#define FRAME "r7"
#endif

volatile int Length = 40;

int main(void) {
  volatile char Bytes[Length];
  Bytes[3] = 7;
  __asm__ volatile("" ::: FRAME);
#ifndef __aarch64__
  register long Frame __asm__(FRAME);
  __asm__ volatile("" : "=r"(Frame));
  Bytes[4] = (char)(Frame + 1);
  Bytes[3] += (Bytes[4] & 1) - 1;
#endif
  return Bytes[3] - 7;
}
