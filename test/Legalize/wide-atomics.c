// Atomics of two words race with clang's on one variable, and lose no update.
// Nothing links libatomic, whose locks clang's code would not take.

// DEFINE: %{peer} = clang -O2 -fPIE -DPEER -c %s -o %t.o
// RUN: %{peer} -mcx16
// RUN: %clang -O2 -mcx16 %s -o %t.bc
// RUN: %run %t.bc -- %t.o
// RUN: %{peer} --target=aarch64-linux-gnu
// RUN: %run %s -mtriple=aarch64-linux-gnu -- %t.o
// RUN: %{peer} --target=thumbv7a-linux-gnueabihf
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf -- %t.o

// With these features a load writes nothing.
// RUN: %{peer} -mcx16
// RUN: %clang -O2 -mcx16 -mavx -DREAD_ONLY %s -o %t.bc
// RUN: %run %t.bc -- %t.o
// RUN: %{peer} --target=aarch64-linux-gnu
// RUN: %clang -O2 --target=aarch64-linux-gnu -march=armv8.4-a -DREAD_ONLY %s -o %t.bc
// RUN: %run %t.bc -mtriple=aarch64-linux-gnu -- %t.o

#ifdef __SIZEOF_INT128__
typedef unsigned __int128 Pair;
#else
typedef unsigned long long Pair;
#endif
enum { Rounds = 20000, HalfBits = 4 * sizeof(Pair), Order = __ATOMIC_SEQ_CST };
static const Pair Step = (Pair)1 << HalfBits | 1;
extern Pair Count;
void *theirs(void *);

#ifdef PEER
Pair Count;
void *theirs(void *Unused) {
  for (int I = 0; I != Rounds; ++I)
    __atomic_fetch_add(&Count, Step, Order);
  return Unused;
}
#else
int pthread_create(unsigned long *, void *, void *(*)(void *), void *);
int pthread_join(unsigned long, void **);

int main(void) {
  unsigned long Thread;
  pthread_create(&Thread, 0, theirs, 0);
  int Wrong = 0;
  for (int I = 0; I != Rounds; ++I) {
    __atomic_fetch_add(&Count, Step, Order);
    Pair Seen = __atomic_load_n(&Count, Order);
    // This load is then an LDP, which QEMU 7.2 does in halves: it lacks LSE2.
#if !(defined READ_ONLY && defined __aarch64__)
    Wrong |= (unsigned long)Seen != Seen >> HalfBits;
#endif
    while (!__atomic_compare_exchange_n(&Count, &Seen, Seen + Step, 0, Order,
                                        Order)) {
    }
  }
  pthread_join(Thread, 0);
  Wrong |= __atomic_exchange_n(&Count, 2 * Step + 1, Order) != 3 * Rounds * Step;

  // Either half alone makes a comparison fail.
  for (Pair Guess = 2 * Step; Guess <= 3 * Step; Guess += Step) {
    Pair Seen = Guess;
    Wrong |= __atomic_compare_exchange_n(&Count, &Seen, 0, 0, Order, Order);
    Wrong |= Seen != 2 * Step + 1 || Count != Seen;
  }
  __atomic_store_n(&Count, Step + 4, Order);
  Wrong |= Count != Step + 4;
#ifdef READ_ONLY
  static const Pair Fixed = (Pair)7 << HalfBits | 9;
  const Pair *volatile Address = &Fixed;
  Wrong |= __atomic_load_n(Address, __ATOMIC_ACQUIRE) != Fixed;
#endif
  return Wrong;
}
#endif
