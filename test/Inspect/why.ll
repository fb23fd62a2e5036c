; Why a fold did not fire, and why a value did not keep a register.
; DEFINE: %{folds} = dag-dump %s --function=folds --stage=combined

; RUN: %{folds} --explain=%%shifted --why-not=ShiftOfSum > %t
; RUN: %{folds} --explain=%%seventh --why-not=UDivPowerOf2 >> %t
; RUN: %{folds} --explain=%%sum --why-not=AddConstants >> %t
; RUN: %{folds} --explain=%%other --why-not=SubSelf >> %t
; RUN: %{folds} --explain=%%eighth --why-not=UDivPowerOf2 >> %t
; RUN: %{folds} --explain=%%eighth --why-not=Division >> %t
; RUN: %{folds} --explain=%%shifted --why-not=ShiftOfSum -O0 >> %t
; RUN: %{folds} --explain=%%cast --why-not=BitcastOfBitcast >> %t
; RUN: FileCheck %s < %t

; CHECK-LABEL: why not ShiftOfSum:
; CHECK:         = shl [[SUM:t[0-9]+]],
; CHECK-NEXT:    [[SUM]] has another use, or is in another block
; CHECK-LABEL: why not UDivPowerOf2:
; CHECK:         (IsPowerOf2 (Unsigned $a)) does not hold, as $a is 7
; CHECK-LABEL: why not AddConstants:
; CHECK:         t1 is not add
; CHECK-LABEL: why not SubSelf:
; CHECK:         $x is both t1 and t2
; CHECK-LABEL: why not UDivPowerOf2:
; CHECK-NEXT:    it did fire, on the way to stage built
; CHECK-LABEL: why not Division:
; CHECK-NEXT:    UDivPowerOf2 took (udiv:i64 t1, 8)
; CHECK:         is not sdiv or udiv or srem or urem
; CHECK-LABEL: why not ShiftOfSum:
; CHECK:         it is a combine, and those are off at -O0
; CHECK-LABEL: why not BitcastOfBitcast:
; CHECK:         no operand of {{t[0-9]+}} is bitcast

define void @folds(i64 %x, i64 %y) {
  %sum = add i64 %x, 5
  %shifted = shl i64 %sum, 2
  %seventh = udiv i64 %x, 7
  %eighth = udiv i64 %x, 8
  %other = sub i64 %x, %y
  %cast = bitcast i64 %y to double
  call void (...) @use(i64 %sum, i64 %shifted, i64 %seventh, i64 %eighth, i64 %other, double %cast)
  ret void
}

; RUN: dag-dump %s --function=moves --explain | FileCheck %s --check-prefix=MOVES
; MOVES-LABEL: allocation:
; MOVES:         :FR64
; MOVES-NEXT:      it is split: it lives across a call of @use in block entry, and no register that it could have survives that
; MOVES-NEXT:      spill in entry, MOVSDmr
; MOVES:           reload in entry, $XMM0 = MOVSDrm {{.*}}: its user takes it in $XMM0
; MOVES:         :GR64
; MOVES-NEXT:      copy in entry, {{.*}}: it comes in $RDI, and does not live there
; RUN: dag-dump %s --function=moves --explain=%%real -O0 | FileCheck %s --check-prefix=QUICK
; QUICK:           it lives in memory: it outlasts a call or a join, and no callee-saved register was left for it
define void @moves(double %real, i64 %whole) {
entry:
  call void (...) @use()
  call void (...) @use(double %real, i64 %whole)
  ret void
}

; RUN: dag-dump %s --function=crowd --explain | FileCheck %s --check-prefix=CROWD
; CROWD: values that gain more from a register have all that it could use: $RBX (%{{[0-9]+}}), $RBP
define void @crowd(ptr %p) {
  %all = load volatile [7 x i64], ptr %p
  call void (...) @use()
  store volatile [7 x i64] %all, ptr %p
  ret void
}

declare void @use(...)
