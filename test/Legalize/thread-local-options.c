// Options that say how a thread-local is reached.
// RUN: clang -O2 -fPIC -fno-plt -emit-llvm -c %s -o %t.bc
// RUN: %llc -relocation-model=pic %t.bc -o - | FileCheck %s --check-prefix=GOT
// RUN: %llc -relocation-model=pic -filetype=obj %t.bc -o %t.o
// RUN: clang %t.o -o %t && %t
// RUN: clang -shared %t.o -o %t.so && clang %t.so -o %t && %t
// RUN: dag-llc -run %t.bc
// GOT: callq *__tls_get_addr@GOTPCREL(%rip)

// RUN: %clang --target=thumbv7a-linux-gnueabihf -mthumb -mtp=soft %s -o - \
// RUN:   | %llc | FileCheck %s --check-prefix=SOFT
// SOFT: __aeabi_read_tp

_Thread_local volatile int Five = 5;

int main(void) { return Five - 5; }
