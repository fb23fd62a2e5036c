; The float environment, the clocks and the thread pointer.

; RUN: %run %s | FileCheck %s
; RUN: %run %s -mtriple=aarch64-linux-gnu | FileCheck %s
; RUN: %run %s -mtriple=riscv64-linux-gnu | FileCheck %s
; RUN: %llc %s -mtriple=thumbv7a-linux-gnueabihf -o - | FileCheck %s --check-prefix=COUNTS
; A program may not read ARM's counter.
; RUN: sed 's/call i1 @advances()/or i1 1, 1/' %s > %t.ll
; RUN: %run %t.ll -mtriple=thumbv7a-linux-gnueabihf | FileCheck %s
; RUN: not %llc %s -mtriple=x86_64-unknown-freebsd14 -o /dev/null 2>&1 | FileCheck %s --check-prefix=BSD

; CHECK: environment 2 1 2, modes 3 1 3, clock 1, thread 1
; COUNTS: mrc p15, #0, r{{[0-9]+}}, c9, c13, #0
; BSD: 'llvm.get.fpenv.i256' without Linux's C library is not supported

@format = constant [59 x i8] c"environment %d %d %d, modes %d %d %d, clock %d, thread %d\0A\00"
@own = thread_local global i32 0
declare i32 @printf(ptr, ...)

define i1 @advances() {
entry:
  %start = call i64 @llvm.readcyclecounter()
  br label %wait
wait:
  %round = phi i32 [0, %entry], [%next, %wait]
  %next = add i32 %round, 1
  %now = call i64 @llvm.readcyclecounter()
  %later = icmp ugt i64 %now, %start
  %tired = icmp eq i32 %next, 10000000
  %stop = or i1 %later, %tired
  br i1 %stop, label %done, label %wait
done:
  ret i1 %later
}

define i32 @main() strictfp {
  call void @llvm.set.rounding(i32 2)
  %environment = call i256 @llvm.get.fpenv()
  %e0 = call i32 @llvm.get.rounding()
  call void @llvm.reset.fpenv()
  %e1 = call i32 @llvm.get.rounding()
  call void @llvm.set.fpenv(i256 %environment)
  %e2 = call i32 @llvm.get.rounding()

  call void @llvm.set.rounding(i32 3)
  %modes = call i64 @llvm.get.fpmode()
  %m0 = call i32 @llvm.get.rounding()
  call void @llvm.reset.fpmode()
  %m1 = call i32 @llvm.get.rounding()
  call void @llvm.set.fpmode(i64 %modes)
  %m2 = call i32 @llvm.get.rounding()

  %advances = call i1 @advances()
  %clock = zext i1 %advances to i32

  ; A program's own thread-locals lie right beside it.
  %pointer = call ptr @llvm.thread.pointer()
  %low = getelementptr i8, ptr %pointer, i32 -64
  %high = getelementptr i8, ptr %pointer, i32 64
  %above = icmp ugt ptr @own, %low
  %below = icmp ult ptr @own, %high
  %near = and i1 %above, %below
  %thread = zext i1 %near to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %e0, i32 %e1, i32 %e2, i32 %m0, i32 %m1, i32 %m2, i32 %clock, i32 %thread)
  ret i32 0
}
