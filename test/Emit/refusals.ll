; RUN: split-file %s %t
; DEFINE: %{fails} = not %llc -filetype=obj -o %t/out.o

; RUN: %{fails} %t/bss.ll 2>&1 | FileCheck %s --check-prefix=BSS
; BSS: 'one' cannot go in section '.bss', which holds only zeros
; RUN: %{fails} %t/code.ll 2>&1 | FileCheck %s --check-prefix=CODE
; CODE: 'counter' cannot go in section '.text', which holds code
; RUN: %{fails} %t/tls.ll 2>&1 | FileCheck %s --check-prefix=TLS
; TLS: 'own' cannot go in section 'both', which is not thread-local
; RUN: %{fails} %t/distance.ll 2>&1 | FileCheck %s --check-prefix=DISTANCE
; DISTANCE: 'gap' holds the distance from 'b', which is in another section
; RUN: %{fails} %t/huge.ll 2>&1 | FileCheck %s --check-prefix=HUGE
; HUGE: 'huge'

; RUN: %{fails} %t/empty.ll -mtriple=x86_64-apple-macosx 2>&1 | FileCheck %s --check-prefix=TRIPLE
; RUN: %{fails} %t/empty.ll -mtriple=x86_64-linux-gnux32 2>&1 | FileCheck %s --check-prefix=TRIPLE
; TRIPLE: the {{target 'x86_64-.*|environment 'gnux32}}' is not supported
; RUN: %{fails} %t/empty.ll -mcpu=pentium 2>&1 | FileCheck %s --check-prefix=CPU
; CPU: 'pentium' is not an x86-64 processor
; RUN: %{fails} %t/empty.ll -mattr=+x32 2>&1 | FileCheck %s --check-prefix=X32
; X32: the feature 'x32' is not supported

;--- bss.ll
@one = global i32 1, section ".bss"
;--- code.ll
@counter = global i32 1, section ".text"
;--- tls.ll
@common = global i32 1, section "both"
@own = thread_local global i32 1, section "both"
;--- distance.ll
@a = external global i8
@b = external global i8
@gap = global i64 sub (i64 ptrtoint (ptr @a to i64), i64 ptrtoint (ptr @b to i64))
;--- huge.ll
@huge = constant [3000000000 x i8] zeroinitializer
;--- empty.ll
