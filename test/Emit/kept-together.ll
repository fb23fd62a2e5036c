; --gc-sections keeps a group whole, and a section with the one that it is
; associated with. Groups that are not deduplicated stay apart.

; DEFINE: %{link} = clang -fuse-ld=lld -Wl,--gc-sections -Wl,-z,start-stop-gc
; RUN: %llc -function-sections -filetype=obj %s -o %t.o
; RUN: %{link} %t.o -o %t && %t | FileCheck %s
; RUN: %llc -function-sections %s -o %t.s && cc -c %t.s -o %t.gas.o
; RUN: %{link} %t.gas.o -o %t && %t | FileCheck %s
; RUN: dag-dump --stage=built %s -o - | %llc -function-sections -filetype=obj -o %t.dag.o
; RUN: %{link} %t.dag.o -o %t && %t | FileCheck %s
; CHECK: 1 2

; RUN: llvm-objcopy --localize-symbol=main %t.o %t.copy.o
; RUN: %{link} -Wl,--no-gc-sections %t.o %t.copy.o -o %t && %t | grep '4 8'

$used = comdat nodeduplicate
$unused = comdat nodeduplicate
@used = internal global i32 0, comdat
@unused = internal global i32 0, comdat
@ofUsed = private global i8 1, section "grouped", comdat($used)
@ofUnused = private global i8 1, section "grouped", comdat($unused)

@withMain = private global i16 1, section "linked", !associated !0
@withDead = private global i16 1, section "linked", !associated !1
!0 = !{ptr @main}
!1 = !{ptr @dead}

@__start_grouped = external global i8
@__stop_grouped = external global i8
@__start_linked = external global i8
@__stop_linked = external global i8
@format = private constant [9 x i8] c"%ld %ld\0A\00"
declare i32 @printf(ptr, ...)

define internal void @dead() {
  ret void
}

define i32 @main() {
  %grouped = sub i64 ptrtoint (ptr @__stop_grouped to i64), ptrtoint (ptr @__start_grouped to i64)
  %linked = sub i64 ptrtoint (ptr @__stop_linked to i64), ptrtoint (ptr @__start_linked to i64)
  call i32 (ptr, ...) @printf(ptr @format, i64 %grouped, i64 %linked)
  %zero = load volatile i32, ptr @used
  ret i32 %zero
}
