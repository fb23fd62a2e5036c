; DEFINE: %{fails} = not %llc %s -o %t.s
; RUN: %{fails} -mtriple=thumbv6m-none-eabi 2>&1 | FileCheck %s --check-prefix=OLD
; OLD: Thumb needs v7a, v7m or v7em
; RUN: %{fails} -mtriple=armv7-linux-gnueabihf 2>&1 | FileCheck %s --check-prefix=ARM
; ARM: give clang -mthumb
; RUN: %{fails} -mtriple=thumbebv7a-linux-gnueabihf 2>&1 | FileCheck %s --check-prefix=BIG
; BIG: 'thumbebv7a-linux-gnueabihf' is not supported
; RUN: %{fails} -mtriple=thumbv7em-none-eabihf 2>&1 | FileCheck %s --check-prefix=HARD
; RUN: %{fails} -mtriple=thumbv7a-linux-gnueabihf -mattr=-fp64 2>&1 | FileCheck %s --check-prefix=HARD
; HARD: the hard-float ABI is supported only on v7a with VFPv3
; RUN: %{fails} -mtriple=thumbv7m-none-eabi -mattr=+strict-align 2>&1 | FileCheck %s --check-prefix=ALIGN
; ALIGN: the feature 'strict-align' is not supported
; RUN: %{fails} -mtriple=thumbv7m-none-eabi -mcpu=haswell 2>&1 | FileCheck %s --check-prefix=CPU
; CPU: 'haswell' is not an ARM processor
