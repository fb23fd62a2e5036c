; Blocks may come in any order, and those that cannot run may hold anything.
; RUN: %run %s

define i32 @backwards(i32 %n) noinline {
entry:
  br label %first
last:
  %result = phi i32 [ %doubled, %second ], [ %self, %dead ], [ %sum, %first ], [ %sum, %first ]
  ret i32 %result
dead:
  %self = add i32 %self, 1
  br i1 poison, label %dead, label %last
second:
  %doubled = shl i32 %sum, 1
  br label %last
first:
  %sum = add i32 %n, 10
  switch i32 %n, label %second [ i32 1, label %last
                                 i32 2, label %last ]
}

; Two indirect branches share their targets, which have phis.
define i32 @dispatch(i1 %early, i1 %up) noinline {
entry:
  %target = select i1 %up, ptr blockaddress(@dispatch, %plus), ptr blockaddress(@dispatch, %minus)
  br i1 %early, label %one, label %two
one:
  indirectbr ptr %target, [label %plus, label %minus]
two:
  indirectbr ptr %target, [label %minus, label %plus, label %plus]
plus:
  %p = phi i32 [ 1, %one ], [ 2, %two ], [ 2, %two ]
  ret i32 %p
minus:
  %m = phi i32 [ -1, %one ], [ -2, %two ]
  ret i32 %m
}

declare void @abort()

define void @expect(i32 %got, i32 %wanted) noinline {
  %right = icmp eq i32 %got, %wanted
  br i1 %right, label %yes, label %no
no:
  call void @abort()
  unreachable
yes:
  ret void
}

define i32 @main() {
  %a = call i32 @backwards(i32 2)
  call void @expect(i32 %a, i32 12)
  %b = call i32 @backwards(i32 3)
  call void @expect(i32 %b, i32 26)
  %c = call i32 @dispatch(i1 true, i1 true)
  call void @expect(i32 %c, i32 1)
  %d = call i32 @dispatch(i1 true, i1 false)
  call void @expect(i32 %d, i32 -1)
  %e = call i32 @dispatch(i1 false, i1 true)
  call void @expect(i32 %e, i32 2)
  %f = call i32 @dispatch(i1 false, i1 false)
  call void @expect(i32 %f, i32 -2)
  ret i32 0
}
