; Two files share a comdat, of which the linker keeps one copy with its jump
; table. They also link as a shared library.

; RUN: split-file %s %t
; RUN: cat %t/shared.ll %t/first.ll > %t/a.ll
; RUN: cat %t/shared.ll %t/second.ll > %t/b.ll
; RUN: %llc -filetype=obj %t/b.ll -o %t/b.o
; RUN: llvm-readelf -g %t/b.o | FileCheck %s --check-prefix=GROUP
; RUN: %run %t/a.ll -- %t/b.o | FileCheck %s
; RUN: cc -shared -Wl,-z,text %t/b.o -o %t/libb.so
; RUN: %run %t/a.ll -- %t/libb.so | FileCheck %s

; GROUP: COMDAT group section {{.*}} [count]
; GROUP-DAG: .text.count
; GROUP-DAG: .rodata.count
; GROUP-DAG: .rela.rodata.count
; GROUP-DAG: .bss.total
; CHECK: 7 24 5

;--- shared.ll
$count = comdat any
@total = linkonce_odr global i32 0, comdat($count)

define linkonce_odr i32 @count(i32 %how) comdat {
  %old = load i32, ptr @total
  switch i32 %how, label %done [i32 0, label %add  i32 1, label %mul  i32 2, label %xor
                                i32 3, label %sub  i32 4, label %shl  i32 5, label %or]
add:
  %a = add i32 %old, 7
  br label %done
mul:
  %m = mul i32 %old, 11
  br label %done
xor:
  %x = xor i32 %old, 31
  br label %done
sub:
  %s = sub i32 3, %old
  br label %done
shl:
  %l = shl i32 %old, 4
  br label %done
or:
  %o = or i32 %old, 64
  br label %done
done:
  %new = phi i32 [%old, %0], [%a, %add], [%m, %mul], [%x, %xor], [%s, %sub], [%l, %shl], [%o, %or]
  store i32 %new, ptr @total
  ret i32 %new
}

;--- first.ll
@format = private constant [10 x i8] c"%d %d %d\0A\00"
@per_thread = external thread_local global i32
declare i32 @printf(ptr, ...)
declare i32 @elsewhere()

define i32 @main() {
  %here = call i32 @count(i32 0)
  %there = call i32 @elsewhere()
  %p = call ptr @llvm.threadlocal.address(ptr @per_thread)
  %own = load i32, ptr %p
  call i32 (ptr, ...) @printf(ptr @format, i32 %here, i32 %there, i32 %own)
  ret i32 0
}

;--- second.ll
@per_thread = thread_local global i32 0
@private_per_thread = private thread_local global i32 5

define i32 @elsewhere() {
  %from = call ptr @llvm.threadlocal.address(ptr @private_per_thread)
  %to = call ptr @llvm.threadlocal.address(ptr @per_thread)
  %five = load volatile i32, ptr %from
  store i32 %five, ptr %to
  %new = call i32 @count(i32 2)
  ret i32 %new
}
