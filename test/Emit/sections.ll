; Each kind of data gets its section, and a program finds it there.

; RUN: %run %s | FileCheck %s --check-prefix=OUT
; RUN: %llc %s -filetype=obj -o %t.o
; RUN: llvm-objdump -t %t.o | FileCheck %s
; RUN: llvm-readelf -S %t.o | FileCheck %s --check-prefix=FLAGS
; RUN: %llc %s -o - | as -o %t.as.o --fatal-warnings
; RUN: llvm-objdump -t %t.as.o | FileCheck %s
; RUN: llvm-readelf -S %t.as.o | FileCheck %s --check-prefix=FLAGS
; RUN: %llc %s -relocation-model=static -filetype=obj -o %t.static.o
; RUN: llvm-objdump -t %t.static.o | FileCheck %s --check-prefix=STATIC
; RUN: cc -no-pie %t.static.o -o %t && %t | FileCheck %s --check-prefix=OUT

; CHECK-DAG: g O .data {{0+}}4 variable
@variable = dso_local global i32 1
; CHECK-DAG: g O .bss {{0+}}100000 zeros
@zeros = dso_local global [1048576 x i8] zeroinitializer, align 4096
; CHECK-DAG: g O .rodata {{0+}}4 .hidden fixed
@fixed = hidden constant i32 2
; CHECK-DAG: g O .data.rel.ro {{0+}}8 .protected pointer
; STATIC: g O .rodata {{0+}}8 .protected pointer
@pointer = protected constant ptr getelementptr (i8, ptr @pair, i64 4)
; CHECK-DAG: l O .rodata.cst8 {{0+}}8 pair
@pair = internal unnamed_addr constant [2 x i32] [i32 0, i32 3]
; CHECK-DAG: l O .rodata.str1.1 {{0+}}19 format
@format = internal unnamed_addr constant [25 x i8] c"%d %d %d %d %d %d %d %d\0A\00", align 1
; CHECK-DAG: l O .rodata {{0+}}5 holed
@holed = internal unnamed_addr constant [5 x i8] c"a\00\04b\00", align 1
; CHECK-DAG: O *COM* {{0+}}10 tentative
@tentative = common global i32 0, align 16
; CHECK-DAG: w O .data {{0+}}4 replaceable
@replaceable = weak global i32 5
; CHECK-DAG: g .tdata {{0+}}4 own
@own = thread_local global i32 6
; CHECK-DAG: g .tbss {{0+}}4 own_zero
@own_zero = thread_local global i32 0
; CHECK-DAG: g O mixed {{0+}}4 first
; CHECK-DAG: g O mixed {{0+}}4 second
; FLAGS-DAG: mixed PROGBITS {{.*}} WA
@first = dso_local constant i32 7, section "mixed"
@second = dso_local global i32 0, section "mixed"
; FLAGS-DAG: .bss.more NOBITS {{.*}} WA
@more = dso_local global i32 0, section ".bss.more"
; FLAGS-DAG: .note.GNU-stack PROGBITS {{[0 ]+[0-9a-f]+[0 ]+}}1

declare i32 @printf(ptr, ...)

; CHECK-DAG: g F startup {{[0-9a-f]+}} main
; FLAGS-DAG: startup PROGBITS {{.*}} AX
; OUT: 1 2 3 4 5 6 7 0
define i32 @main() section "startup" {
  %one = load volatile i32, ptr @variable
  %two = load volatile i32, ptr @fixed
  %p = load volatile ptr, ptr @pointer
  %three = load i32, ptr %p
  %byte = load volatile i8, ptr getelementptr (i8, ptr @holed, i64 2)
  %four = zext i8 %byte to i32
  %five = load volatile i32, ptr @replaceable
  %mine = call ptr @llvm.threadlocal.address(ptr @own)
  %six = load volatile i32, ptr %mine
  %seven = load volatile i32, ptr @first
  store volatile i32 %seven, ptr @second
  %slot = alloca ptr
  store volatile ptr @zeros, ptr %slot
  %address = load volatile i32, ptr %slot
  %misaligned = and i32 %address, 4095
  call i32 (ptr, ...) @printf(ptr @format, i32 %one, i32 %two, i32 %three, i32 %four,
                              i32 %five, i32 %six, i32 %seven, i32 %misaligned)
  %status = load volatile i32, ptr @tentative
  ret i32 %status
}
