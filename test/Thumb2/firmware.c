// Firmware with a vector table, and a timer's handler that computes with floats
// while the code that it interrupts does too. -Werror forbids the plugin to
// leave anything to LLVM.

// REQUIRES: plugin, plain-libraries
// DEFINE: %{cpu} =
// DEFINE: %{board} = mps2-an386
// DEFINE: %{flash} = 0
// DEFINE: %{check} = clang -fpass-plugin=%build/lib/dagsel-clang.so --target=arm-none-eabi \
// DEFINE:   -ffreestanding -Werror -Wno-arm-interrupt-vfp-clobber %{cpu} -c %s -o %t.o && \
// DEFINE:   arm-none-eabi-gcc %{cpu} -nostdlib -T %S/Inputs/firmware.ld -Wl,--defsym=Flash=%{flash} \
// DEFINE:   %t.o -lgcc -z noexecstack -o %t && timeout 60 qemu-system-arm -M %{board} -display none -monitor none \
// DEFINE:   -serial none -semihosting -kernel %t 2>&1 | FileCheck %s

// REDEFINE: %{cpu} = -Os -mcpu=cortex-m4 -mfloat-abi=hard
// RUN: %{check}
// REDEFINE: %{cpu} = -O0 -mcpu=cortex-m4 -mfloat-abi=softfp -mlong-calls
// RUN: %{check}
// REDEFINE: %{cpu} = -Os -mcpu=cortex-m0
// REDEFINE: %{board} = microbit
// RUN: %{check}
// REDEFINE: %{cpu} = -O2 -mcpu=cortex-m33 -mfloat-abi=hard -mpure-code
// REDEFINE: %{board} = mps2-an505
// REDEFINE: %{flash} = 0x10000000
// RUN: %{check}

// CHECK: the handler is right
// CHECK-NEXT: the main loop is right

#include <stdint.h>

#define REGISTER(Address) (*(volatile uint32_t *)(Address))
#define TIMER_CONTROL REGISTER(0xE000E010)
#define TIMER_RELOAD REGISTER(0xE000E014)
#define TIMER_VALUE REGISTER(0xE000E018)
#define COPROCESSOR_ACCESS REGISTER(0xE000ED88)

enum { WriteString = 4, Exit = 0x18, EndedWell = 0x20026, NumTicks = 8 };

static void askHost(uint32_t Request, uintptr_t Argument) {
  register uint32_t R0 __asm__("r0") = Request;
  register uintptr_t R1 __asm__("r1") = Argument;
  __asm__ volatile("bkpt 0xAB" : "+r"(R0) : "r"(R1) : "memory");
}

static volatile int Ticks, WasMisaligned;
static volatile float Level, Half;

__attribute__((noinline)) static float step(float From) {
  return From * Half + 3;
}

__attribute__((interrupt)) static void tick(void) {
  volatile double Aligned = 0;
  volatile uintptr_t Address = (uintptr_t)&Aligned;
  WasMisaligned |= Address % 8;
  if (Ticks == NumTicks)
    return;
  Level = step(Level);
  ++Ticks;
}

__attribute__((noinline)) static void run(void) {
  Half = 0.5f;
  Ticks = WasMisaligned = Level = 0;
  TIMER_RELOAD = 20000;
  TIMER_VALUE = 0;
  TIMER_CONTROL = 7;
  __builtin_arm_wfi();

  // Each round gives the same number back, unless the handler spoils a register.
  float Kept = 10, Factor = Half;
  while (Ticks != NumTicks)
    Kept = Kept * Factor + 5;
  TIMER_CONTROL = 0;
  if (Level == 6 - 6.0f / (1 << NumTicks) && !WasMisaligned)
    askHost(WriteString, (uintptr_t) "the handler is right\n");
  if (Kept == 10)
    askHost(WriteString, (uintptr_t) "the main loop is right\n");
}

void reset(void) {
#ifdef __ARM_FP
  COPROCESSOR_ACCESS |= 0xF << 20;
  __builtin_arm_dsb(15);
  __builtin_arm_isb(15);
#endif
  run();
  askHost(Exit, EndedWell);
}

static void fault(void) { askHost(Exit, 0); }

extern char StackTop[];
__attribute__((section(".vectors"), used)) static void *const Vectors[16] = {
    StackTop, reset, fault, fault, [15] = tick};
