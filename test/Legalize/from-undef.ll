; Nothing is stored from an undefined source, unless the access is volatile.
; RUN: %llc %s -o - | FileCheck %s

; CHECK-LABEL: nothing:
; CHECK-NOT: {{%rdi|mem}}
; CHECK: retq
define void @nothing(ptr %p, i64 %n) {
  call void @llvm.memcpy(ptr %p, ptr undef, i64 24, i1 false)
  call void @llvm.memmove(ptr %p, ptr undef, i64 %n, i1 false)
  call void @llvm.memset(ptr %p, i8 undef, i64 %n, i1 false)
  ret void
}

; CHECK-LABEL: kept:
; CHECK: memset
define void @kept(ptr %p, i64 %n) {
  call void @llvm.memset(ptr %p, i8 undef, i64 %n, i1 true)
  ret void
}
