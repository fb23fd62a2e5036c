; Each instruction leads to assembly, or says why not.
; DEFINE: %{trail} = dag-dump %s --stage=ir,assembly --depth=0
; DEFINE: %{why} = dag-dump %s

; RUN: %{trail} --function=values --focus=%%slot | FileCheck %s --check-prefix=ADDRESS
; ADDRESS:      ; assembly
; ADDRESS:      movl $7, {{.*}}(%rsp)
; RUN: %{why} --function=values --explain=%%slot | FileCheck %s --check-prefix=SLOT
; SLOT:         it is the address frame 0, which any user has as an operand
; RUN: %{why} --function=values --explain=%%seven | FileCheck %s --check-prefix=SEVEN
; SEVEN:        it is the constant 7
; SEVEN:        Constants (Folds.cpp:{{[0-9]+}}): (add:i32 3, 4) -> 7
; RUN: %{why} --function=values --explain=%%dead | FileCheck %s --check-prefix=DEAD
; DEAD:         it is dead: nothing that runs uses it
; RUN: %{why} --function=values --explain=%%unused | FileCheck %s --check-prefix=UNUSED
; UNUSED:       it is a parameter that nothing uses
; RUN: %{why} --function=values --explain=%%p | FileCheck %s --check-prefix=PARAMETER
; PARAMETER:    it is a parameter, and stays where it arrives
; RUN: %{why} --function=values --explain=%%next | FileCheck %s --check-prefix=COVERED
; COVERED:      it is folded into its user by the pattern at X86
; RUN: %{why} --function=values --explain=%%low | FileCheck %s --check-prefix=FREE
; FREE:         it needs no instruction: its users read the register of its operand
; RUN: %{why} --function=values --explain=%%once | FileCheck %s --check-prefix=ONCE
; ONCE:         it is folded into its user
; ONCE:         AddConstants (Folds.td:{{[0-9]+}}): (add:i32 (add {{t[0-9]+}}, 1), 2) -> (add {{t[0-9]+}}, 3)
define i32 @values(ptr %p, i64 %wide, i32 %unused) {
  %slot = alloca i32
  %seven = add i32 3, 4
  %dead = mul i64 %wide, %wide
  store volatile i32 %seven, ptr %slot
  %next = getelementptr i32, ptr %p, i64 1
  %loaded = load volatile i32, ptr %next
  %low = trunc i64 %wide to i32
  %product = mul i32 %loaded, %low
  %once = add i32 %product, 1
  %twice = add i32 %once, 2
  ret i32 %twice
}

; The first and the third store merge, and the second is made again before them.
; RUN: dag-dump %s --function=effects --stage=all --format=json | %python %S/Inputs/origins.py | FileCheck %s --check-prefix=EFFECTS
; EFFECTS:      movw $9, 8(%rdi) <- %far = getelementptr i8, ptr %p, i64 8; store i16 9, ptr %far, align 1{{$}}
; EFFECTS-NEXT: movw $513, (%rdi) <- store i8 1, ptr %p, align 1; {{.*}}store i8 2, ptr %second, align 1{{$}}
; EFFECTS-NEXT: {{.*}} <- fence seq_cst{{$}}
; EFFECTS-NEXT: int3 <- call void @llvm.debugtrap(){{$}}
; EFFECTS-NEXT: retq <- ret void{{$}}
; EFFECTS:      store i8 5, ptr %p, align 1: the fold OverwrittenStore has removed it
; EFFECTS:      call void @llvm.assume(i1 true): it is only a hint
; EFFECTS:      ret void: it is dead: its block is never reached
define void @effects(ptr %p) {
  store i8 5, ptr %p, align 1
  store i8 1, ptr %p, align 1
  %far = getelementptr i8, ptr %p, i64 8
  store i16 9, ptr %far, align 1
  %second = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %second, align 1
  fence seq_cst
  call void @llvm.assume(i1 true)
  call void @llvm.debugtrap()
  ret void
never:
  ret void
}

; Equal constants share an instruction in the allocator, but not a trail.
; RUN: dag-dump %s --function=constants --stage=all --format=json | %python %S/Inputs/origins.py | FileCheck %s --check-prefix=CONSTANTS
; CONSTANTS:      pushq {{.*}} <- prologue{{$}}
; CONSTANTS:      movl $42, %edi <- constant; call void @first(i32 42){{$}}
; CONSTANTS:      movl $42, %edi <- constant; call void @second(i32 42){{$}}
; CONSTANTS:      popq {{.*}} <- epilogue; ret void{{$}}
define void @constants() {
  call void @first(i32 42)
  call void @second(i32 42)
  ret void
}

declare void @first(i32)
declare void @second(i32)
