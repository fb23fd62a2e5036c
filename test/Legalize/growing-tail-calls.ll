; With tailcc a tail call may have more stack arguments than its caller. A million
; rounds would overflow the stack if any call stayed a call.

; RUN: %run %s -- -lstdc++ | FileCheck %s
; RUN: %run %s -mtriple=aarch64-linux-gnu -- -lstdc++ | FileCheck %s
; RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf -- -lstdc++ | FileCheck %s
; RUN: %run %s -mtriple=riscv64-linux-gnu -- -lstdc++ | FileCheck %s
;
; Lowered code keeps what it pops in the text of a graph.
; RUN: dag-dump %s --stage=combined > %t.dag
; RUN: %run %t.dag -- -lstdc++ | FileCheck %s

; CHECK:      returned 12000000
; CHECK-NEXT: caught after growing 1 2 3 4 5 6 7 8 9, kept 42
; CHECK-NEXT: caught after shrinking 1 2 3 4 5 6 7 8 9, kept 42

@returned = constant [15 x i8] c"returned %lld\0A\00"
@caught = constant [53 x i8] c"caught after %s %d %d %d %d %d %d %d %d %d, kept %d\0A\00"
@growing = constant [8 x i8] c"growing\00"
@shrinking = constant [10 x i8] c"shrinking\00"
@next = global ptr @short
@_ZTIi = external constant ptr
declare i32 @printf(ptr, ...)
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i32)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()

define void @throwIfEqual(i64 %a, i64 %b) {
  %equal = icmp eq i64 %a, %b
  br i1 %equal, label %throw, label %done
throw:
  %exception = call ptr @__cxa_allocate_exception(i32 4)
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
done:
  ret void
}

define tailcc i64 @short(i64 %left, i64 %sum) {
  call void @throwIfEqual(i64 %left, i64 -2)
  %ends = icmp eq i64 %left, 0
  br i1 %ends, label %done, label %more
more:
  %result = tail call tailcc i64 @long(i64 %left, [10 x i64] zeroinitializer, i64 %sum, i64 12)
  ret i64 %result
done:
  ret i64 %sum
}

; Its frame is dynamic and over-aligned, and its call is indirect.
define tailcc i64 @long(i64 %left, [10 x i64] %filler, i64 %sum, i64 %step) {
  %aligned = alloca i64, align 64
  %array = alloca i64, i64 %step
  store volatile i64 %step, ptr %array
  store volatile i64 %sum, ptr %aligned
  call void @throwIfEqual(i64 %left, i64 -3)
  %a = load volatile i64, ptr %array
  %b = load volatile i64, ptr %aligned
  %total = add i64 %a, %b
  %fewer = sub i64 %left, 1
  %callee = load volatile ptr, ptr @next
  %result = musttail call tailcc i64 %callee(i64 %fewer, i64 %total)
  ret i64 %result
}

; An exception leaves the stack pointer where the last callee had it. The handler
; has stack arguments of its own, which must not land on its locals.
define void @catch(i1 %grows) personality ptr @__gxx_personality_v0 {
entry:
  %local = alloca i32
  store volatile i32 42, ptr %local
  br i1 %grows, label %grow, label %shrink
grow:
  invoke tailcc i64 @short(i64 -3, i64 0) to label %done unwind label %pad
shrink:
  invoke tailcc i64 @long(i64 -1, [10 x i64] zeroinitializer, i64 0, i64 1) to label %done unwind label %pad
pad:
  %name = phi ptr [@growing, %grow], [@shrinking, %shrink]
  %thrown = landingpad {ptr, i32} catch ptr null
  %exception = extractvalue {ptr, i32} %thrown, 0
  call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  %kept = load volatile i32, ptr %local
  call i32 (ptr, ...) @printf(ptr @caught, ptr %name, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 %kept)
  br label %done
done:
  ret void
}

define i32 @main() {
  %sum = call tailcc i64 @short(i64 1000000, i64 0)
  call i32 (ptr, ...) @printf(ptr @returned, i64 %sum)
  call void @catch(i1 true)
  call void @catch(i1 false)
  ret i32 0
}
