; A node that no pattern matches is reported with the reasons and its source.
; RUN: not dag-llc %s -o %t 2>&1 | FileCheck %s --check-prefixes=CHECK,IR
; RUN: not dag-llc -j 2 %s -o %t 2>&1 | FileCheck %s --check-prefixes=CHECK,IR
; RUN: not dag-dump %s --explain 2>&1 | FileCheck %s --check-prefixes=CHECK,IR
; RUN: dag-dump %s --stage=combined | not dag-llc 2>&1 | FileCheck %s --check-prefixes=CHECK,DAG

; CHECK: in function 'f': cannot select {{.*}} = target.PSHUFB
; CHECK: PSHUFBrr ({{.*}}.td:{{[0-9]+}}): needs -mattr=+ssse3
; IR:    it came from: %picked = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %sum, <16 x i8> %b)
; DAG:   it came from: line {{[0-9]+}}, t{{[0-9]+}}: v16i8 = target.PSHUFB

define <16 x i8> @f(<16 x i8> %a, <16 x i8> %b) {
  %sum = add <16 x i8> %a, %b
  %picked = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %sum, <16 x i8> %b)
  ret <16 x i8> %picked
}

define void @g() {
  ret void
}
