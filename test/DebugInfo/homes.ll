; At -O0, a variable that is declared at a pointer argument can be seen after
; the last use of that, as rustc's large parameters are.

; RUN: %llc -O0 -filetype=obj %s -o %t.o && cc %t.o -o %t
; RUN: gdb -nx -batch -ex 'break stop' -ex run -ex up -ex 'print large' %t 2>&1 | FileCheck %s
; CHECK: $1 = 42

target triple = "x86_64-linux-gnu"

define void @stop(i64 %overwrites) {
  ret void
}

define void @take(ptr align 8 %large) !dbg !4 {
  #dbg_declare(ptr %large, !5, !DIExpression(), !7)
  call void @stop(i64 0), !dbg !7
  ret void, !dbg !7
}

define i32 @main() {
  %value = alloca i64
  store i64 42, ptr %value
  call void @take(ptr %value)
  ret i32 0
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "homes.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{null})
!4 = distinct !DISubprogram(name: "take", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocalVariable(name: "large", arg: 1, scope: !4, file: !1, line: 1, type: !6)
!6 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, scope: !4)
