; DEFINE: %{fails} = not %llc %s -o %t.s
; RUN: %{fails} -mtriple=thumbv5-none-eabi 2>&1 | FileCheck %s --check-prefix=OLD
; OLD: Thumb needs v6m, v7a, v7m, v7em, v8m.base or v8m.main
; RUN: %{fails} -mtriple=armv7-linux-gnueabihf 2>&1 | FileCheck %s --check-prefix=ARM
; ARM: give clang -mthumb
; RUN: %{fails} -mtriple=thumbebv7a-linux-gnueabihf 2>&1 | FileCheck %s --check-prefix=BIG
; BIG: 'thumbebv7a-linux-gnueabihf' is not supported
; RUN: %{fails} -mtriple=thumbv7em-none-eabihf -mcpu=cortex-m3 2>&1 | FileCheck %s --check-prefix=HARD
; RUN: %{fails} -mtriple=thumbv7a-linux-gnueabihf -mattr=-fpregs 2>&1 | FileCheck %s --check-prefix=HARD
; HARD: the hard-float ABI needs a float unit of VFPv3 or later
; RUN: %{fails} -mtriple=thumbv7m-none-eabi -mattr=+execute-only 2>&1 | FileCheck %s --check-prefix=PIC
; PIC: the feature 'execute-only' needs -relocation-model=static
; RUN: %{fails} -mtriple=thumbv6m-none-eabi -mattr=+execute-only -relocation-model=static 2>&1 \
; RUN:   | FileCheck %s --check-prefix=MOVT
; MOVT: the feature 'execute-only' is not supported without movt
; RUN: %{fails} -mtriple=thumbv7m-none-eabi -mcpu=cortex-m0 2>&1 | FileCheck %s --check-prefix=SMALL
; SMALL: the processor 'cortex-m0' lacks parts of the triple's architecture
; RUN: %{fails} -mtriple=thumbv7a-linux-gnueabihf 2>&1 | FileCheck %s --check-prefix=HANDLER
; HANDLER: the attribute 'interrupt' is not supported
; RUN: %{fails} -mtriple=thumbv7m-none-eabi -mcpu=haswell 2>&1 | FileCheck %s --check-prefix=CPU
; CPU: 'haswell' is not an ARM processor

define void @handler() "interrupt"="IRQ" {
  ret void
}
