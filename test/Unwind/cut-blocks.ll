; Thumb-2 cuts a block in two where it adds the PC to an address. The state of
; the frame must pass through the cut, so that the epilogue is described.
;
; RUN: %llc -O2 -relocation-model=pic %s -o - | FileCheck %s

target triple = "thumbv7a-linux-gnueabihf"

@Count = internal global i32 0
declare void @touch(ptr, ptr)

; CHECK-LABEL: walk:
; CHECK: sub sp,
; CHECK-NEXT: .cfi_def_cfa_offset
; CHECK: add {{r[0-9]+}}, pc
; CHECK: add sp,
; CHECK-NEXT: .cfi_def_cfa_offset 8
define void @walk() nounwind !dbg !3 {
  %Buffer = alloca [64 x i8]
  call void @touch(ptr %Buffer, ptr @Count), !dbg !5
  ret void, !dbg !5
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "walk.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "walk", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocation(line: 2, scope: !3)
