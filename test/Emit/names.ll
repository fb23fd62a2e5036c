; A name stays a name, whatever it looks like to an assembler.

; RUN: split-file %s %t
; RUN: %llc -filetype=obj %t/library.ll -o %t/library.o
; RUN: %run %t/main.ll -- %t/library.o | FileCheck %s
; RUN: %llc %t/library.ll -o %t/library.s
; RUN: %run %t/main.ll -- %t/library.s | FileCheck %s
; CHECK: "36" \ é

; Only an object can hold these.
; RUN: %llc -filetype=obj %t/line.ll -o %t/line.o
; RUN: not %llc %t/line.ll -o %t/line.s 2>&1 | FileCheck %s --check-prefix=LINE
; LINE: is a name that assembly cannot spell
; RUN: %llc -filetype=obj %t/section.ll -o %t/section.o
; RUN: not %llc %t/section.ll -o %t/section.s 2>&1 | FileCheck %s --check-prefix=SECTION
; SECTION: 'table' names both a symbol and a section

;--- library.ll
$"group, \22one\22" = comdat any
@"%rax" = global i32 1
@"$5" = global i32 2, section "odd, \22section\22 #"
@"a\22; .err # \5C" = weak global i32 3, comdat($"group, \22one\22")
@"größe (x)" = common global i32 0
@"1f" = alias i32, ptr @"$5"

define i32 @"*f+4"() {
  ret i32 20
}

;--- main.ll
source_filename = "dir\5C\22quoted\22\0A.c"
@"%rax" = external global i32
@"a\22; .err # \5C" = external global i32
@"größe (x)" = external global i32
@"1f" = external global i32
@"not here" = extern_weak global i32
@"x@GOTPCREL" = internal global i32 4
@"two\0Alines" = internal global i32 6
@.LBB0_0 = internal global ptr @"1f"
@0 = private constant [11 x i8] c"\22%d\22 \5C \C3\A9\0A\00"
declare i32 @"*f+4"()
declare i32 @printf(ptr, ...)

define i32 @main() {
  %a = load i32, ptr @"%rax"
  %p = load volatile ptr, ptr @.LBB0_0
  %b = load i32, ptr %p
  %c = load i32, ptr @"a\22; .err # \5C"
  %d = load volatile i32, ptr @"x@GOTPCREL"
  %e = load volatile i32, ptr @"two\0Alines"
  %f = call i32 @"*f+4"()
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %ef = add i32 %e, %f
  %abcd = add i32 %ab, %cd
  %sum = add i32 %abcd, %ef
  call i32 (ptr, ...) @printf(ptr @0, i32 %sum)
  %zero = load i32, ptr @"größe (x)"
  %null = ptrtoint ptr @"not here" to i32
  %status = or i32 %zero, %null
  ret i32 %status
}

;--- line.ll
@"a\0A.err" = global i32 1

;--- section.ll
@table = global i32 1, section "table"
