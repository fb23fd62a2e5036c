// Debug info does not keep the linker from shortening code, and is right afterwards.

// DEFINE: %{check} = bash %S/Inputs/debug-info.sh %s %t
// RUN: %{check} 32 obj -g
// RUN: %{check} 32 obj -gdwarf-4
// RUN: %{check} 64 obj -g -mcmodel=medany
// RUN: %{check} 32 asm -g
// RUN: %{check} 32 obj -g -DASSEMBLY

// A split file has no relocations, so its ends of ranges are in the object.
// DEFINE: %{flags} =
// DEFINE: %{split} = %clang --target=riscv32 -march=rv32imc -O2 -g %{flags} %s -o - \
// DEFINE:   | %llc -filetype=obj -split-dwarf-file=%t.dwo -split-dwarf-output=%t.dwo -o %t.o \
// DEFINE:   && ld.lld -e walk -Ttext=0x400000 %t.o -o %t \
// DEFINE:   && ld.lld -e walk -Ttext=0x400000 %t.o -o %t.whole --no-relax \
// DEFINE:   && llvm-dwarfdump --verify --quiet %t %t.dwo \
// DEFINE:   && %python %S/Inputs/same-debug-info.py %t %t.whole llvm-addr2line \
// DEFINE:   && llvm-readelf -S %t.dwo | FileCheck %s --implicit-check-not=.rela
// RUN: %{split}
// REDEFINE: %{flags} = -DASSEMBLY
// RUN: %{split}
// CHECK: .debug_loclists.dwo

#ifdef ASSEMBLY
__asm__(".globl from_assembly");
#endif

volatile int Total;

__attribute__((noinline)) int step(int By) { return Total += By; }

static inline int twice(int By) {
  int First = step(By);
  if (First > 100)
    return step(-First);
  return First + step(By + Total);
}

int walk(int Count, int Start) {
  int Sum = twice(Start);
  for (int I = 0; I != Count; ++I) {
    int Next = twice(I) * step(Sum);
    Total = Next;
    Sum += step(Next ^ I);
  }
  return step(Sum + twice(Count));
}
