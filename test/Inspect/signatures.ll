; What decides where a value is passed survives the text form: the code is the
; same whether it comes from the IR or from its dump.

; RUN: dag-dump %s --stage=built --format=text -o %t.dag
; RUN: FileCheck %s < %t.dag
; RUN: %llc %s -o - | grep -v '\.file' > %t.s
; RUN: %llc %t.dag -o - | grep -v '\.file' | diff %t.s -

target triple = "aarch64-linux-gnu"

; CHECK: i64 in_integer_array, i64 follows in_integer_array
; CHECK-SAME: f64 in_array stack_align 16
; CHECK-SAME: i8 in_struct, i1024 follows in_struct at 1) fastcc local_calls
define internal fastcc <{i8, i1024}> @f([2 x i64] %a, [8 x double] %b, double %c,
                                        [1 x double] alignstack(16) %d) {
  %x = extractvalue [1 x double] %d, 0
  %n = fptosi double %x to i8
  %r = insertvalue <{i8, i1024}> <{i8 0, i1024 7}>, i8 %n, 0
  ret <{i8, i1024}> %r
}
