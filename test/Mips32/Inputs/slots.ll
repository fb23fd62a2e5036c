target triple = "mips-linux-gnu"
declare void @take(i32)

; CHECK-LABEL: argument:
; CHECK: jal take
; CHECK-NEXT: li $a0, 7
; CHECK: jr $ra
; CHECK-NEXT: addiu $sp, $sp, 24
define void @argument() nounwind {
  call void @take(i32 7)
  ret void
}

; CHECK-LABEL: callee:
; CHECK: lw $t9, 0($a0)
; CHECK-NEXT: jr $t9
; CHECK-NEXT: nop
define void @callee(ptr %p) nounwind {
  %f = load ptr, ptr %p
  tail call void %f()
  ret void
}

; CHECK-LABEL: ordered:
; CHECK: sw $a1, 0($a0)
; CHECK-NEXT: jr $ra
; CHECK-NEXT: nop
define void @ordered(ptr %p, i32 %v) nounwind {
  store volatile i32 %v, ptr %p
  ret void
}
