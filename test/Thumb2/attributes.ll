; What an object tells the linker of its processor and its ABI.

; DEFINE: %{show} = -relocation-model=static -filetype=obj %s -o %t.o && \
; DEFINE:   arm-none-eabi-readelf -A %t.o | FileCheck %s
; RUN: %llc -mtriple=thumbv6m-none-eabi %{show} --check-prefix=M0 --implicit-check-not=unaligned
; M0: Tag_CPU_arch: v6S-M
; M0: Tag_THUMB_ISA_use: Thumb-1
; RUN: %llc -mtriple=thumbv8m.base-none-eabi %{show} --check-prefix=M23
; M23: Tag_CPU_arch: v8-M.baseline
; RUN: %llc -mtriple=thumbv7em-none-eabihf %{show} --check-prefix=M4
; M4: Tag_CPU_arch: v7E-M
; M4: Tag_FP_arch: VFPv4-D16
; M4: Tag_ABI_HardFP_use: SP only
; M4: Tag_ABI_VFP_args: VFP registers
; RUN: %llc -mtriple=thumbv7em-none-eabi -mcpu=cortex-m7 %{show} --check-prefix=M7 \
; RUN:   --implicit-check-not=HardFP --implicit-check-not=VFP_args
; M7: Tag_FP_arch: FPv5/FP-D16
; RUN: %llc -mtriple=thumbv8m.main-none-eabihf -mcpu=cortex-m33 -mattr=+execute-only %{show} \
; RUN:   --check-prefix=M33
; M33: Tag_CPU_arch: v8-M.mainline
; M33: Tag_DSP_extension: Allowed

; Execute-only code is marked so, and has no data among it.
; RUN: llvm-readelf -S -s %t.o | FileCheck %s --check-prefix=PURE --implicit-check-not='$d'
; RUN: %llc -mtriple=thumbv7m-none-eabi -mattr=+execute-only -relocation-model=static %s -o %t.s
; RUN: arm-none-eabi-as %t.s -o %t.o && llvm-readelf -S %t.o | FileCheck %s --check-prefix=PURE
; RUN: sed '$a module asm ".set anything, 1"' %s | %llc -mtriple=thumbv7m-none-eabi -mattr=+execute-only \
; RUN:   -relocation-model=static -filetype=obj | llvm-readelf -S - | FileCheck %s --check-prefix=PURE
; PURE: .text {{.*}} 00001{{.}} 00 AXy

; A linker warns if the sizes of C's types differ, so they are recorded, also by way of .dag text.
; RUN: echo 'int x;' | %clang --target=thumbv7m-none-eabi -fshort-enums -xc - -o %t.bc
; RUN: %llc -filetype=obj %t.bc -o %t.o && arm-none-eabi-readelf -A %t.o | FileCheck %s --check-prefix=ENUMS
; ENUMS: Tag_ABI_PCS_wchar_t: 4
; ENUMS: Tag_ABI_enum_size: small
; RUN: echo 'void f() {}' | %clang --target=thumbv7m-none-eabi -fshort-wchar -xc - -o %t.bc
; RUN: dag-dump --stage=built %t.bc > %t.dag && %llc %t.dag -o %t.s && arm-none-eabi-as %t.s -o %t.o
; RUN: arm-none-eabi-readelf -A %t.o | FileCheck %s --check-prefix=WIDE
; WIDE: Tag_ABI_PCS_wchar_t: 2
; WIDE: Tag_ABI_enum_size: int

@variable = external dso_local global float

define float @f() nounwind {
  %old = load float, ptr @variable
  %new = fadd float %old, 1234.5
  ret float %new
}
