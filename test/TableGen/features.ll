; One description gives two widths of pointers, and a type that only a feature makes legal.
; DEFINE: %{duo} = %llc -load %build/lib/Duo.so -mtriple=duo %s -o -
; RUN: %{duo} | FileCheck %s --check-prefixes=CHECK,NARROW,SOFT,NARROW-SOFT
; RUN: %{duo} -O0 -mattr=+floats | FileCheck %s --check-prefixes=CHECK,NARROW,HARD
; RUN: %{duo} -mattr=+wide,+floats | FileCheck %s --check-prefixes=CHECK,WIDE,HARD
; RUN: %{duo} -O0 -mattr=+wide | FileCheck %s --check-prefixes=CHECK,WIDE,SOFT,WIDE-SOFT

; A pattern for iPTR covers an i32 only while pointers are narrow.
; RUN: not dag-tblgen -gen-matcher -DUNCOVERED -I %root/include %S/Inputs/Duo.td -o %t 2>&1 \
; RUN:   | FileCheck %s --check-prefix=UNCOVERED
; UNCOVERED: 'and' is legal for i32, but no pattern for 'and' always matches it

; CHECK-LABEL: second:
; NARROW: lw r0, 4(r0)
; WIDE:   ld r0, 8(r0)
define ptr @second(ptr %list) {
  %at = getelementptr ptr, ptr %list, i32 1
  %p = load ptr, ptr %at
  ret ptr %p
}

; CHECK-LABEL: sum:
; NARROW: add r0, r0, r1
; WIDE:   addw r0, r0, r1
define i32 @sum(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: mask:
; CHECK:  and r0, r0,
; NARROW: and r1, r1, r3
; CHECK-NEXT: ret
define i64 @mask(i64 %a, i64 %b) {
  %both = and i64 %a, %b
  ret i64 %both
}

; CHECK-LABEL: floats:
; HARD: fadd f0, f0, f1
; NARROW-SOFT: sw r8, 12(r9)
; WIDE-SOFT:   sd r8, 8(r9)
; SOFT: call __addsf3
define float @floats(float %a, float %b) {
  %sum = fadd float %a, %b
  ret float %sum
}

; CHECK-LABEL: address:
; NARROW-NEXT: {{.long|.4byte}} sum
; WIDE-NEXT:   {{.quad|.8byte}} sum
@address = global ptr @sum
