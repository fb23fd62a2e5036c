; A block has one name at every stage, and --block takes no other.
; RUN: dag-dump %s --stage=all --block=3 | FileCheck %s --implicit-check-not=mul
; RUN: dag-dump %s --stage=all --block=3 -O0 | FileCheck %s --implicit-check-not=mul
; RUN: not dag-dump %s --block=bb1 2>&1 | FileCheck %s --check-prefix=OTHER
; RUN: %python %root/bench/round_trip.py --dag-dump dag-dump %s

; CHECK-COUNT-6: {{^}}3:
; CHECK:         {{^}}.L3:
; CHECK-NEXT:    movl $3,
; OTHER:         function 'f' has no block 'bb1'; without --block, the text shows their names

; One that a pass splits off is named after its block, and is shown with it.
; RUN: dag-dump %s --stage=combined,assembly --block=test | FileCheck %s --check-prefix=PARTS
; PARTS: test:
; PARTS:   brcond {{.*}} -> test$1, done
; PARTS: test$1:
; PARTS: .Ltest:
; PARTS: .Ltest$1:

; One that is joined to its predecessor is followed there.
; RUN: dag-dump %s --stage=assembly --block=joined | FileCheck %s --check-prefix=JOINED --implicit-check-not=ret
; JOINED: .L2:
; JOINED: imull

define void @f(i32 %0, i32 %1, ptr %p) {
  br label %joined
joined:
  %product = mul i32 %0, %1
  store volatile i32 %product, ptr %p
  %zero = icmp eq i32 %0, 0
  br i1 %zero, label %test, label %done
3:
  store volatile i32 3, ptr %p
  br label %done
test:
  %low = icmp ult i32 %0, 10
  %high = icmp ugt i32 %1, 20
  %both = and i1 %low, %high
  br i1 %both, label %3, label %done
done:
  ret void
}
