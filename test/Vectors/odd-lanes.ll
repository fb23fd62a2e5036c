; What the random comparison cannot ask llc, with values worked out from the Language Reference.
; RUN: %run %s | FileCheck %s
; RUN: %run %s -mtriple=aarch64-linux-gnu | FileCheck %s

@format = constant [8 x i8] c"%016lx\0A\00"
@bytes = global [16 x i8] c"\12\34\56\78\9a\bc\de\f1\ab\01\02\03\04\05\06\07"
@zero = global i32 0

define void @print(i64 %value) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  ret void
}
declare i32 @printf(ptr, ...)

define i32 @main() {
  %zero = load volatile i32, ptr @zero
  %slot = alloca [2 x i64]
  %second = getelementptr i64, ptr %slot, i64 1

  ; Lanes are packed without padding, and lane 21 straddles two words.
  ; CHECK: 0000000000000007
  %packed = load <24 x i3>, ptr @bytes, align 1
  %index = add i32 %zero, 21
  %lane = extractelement <24 x i3> %packed, i32 %index
  %lane.wide = zext i3 %lane to i64
  call void @print(i64 %lane.wide)

  ; CHECK-NEXT: 71debc9a78563412
  ; CHECK-NEXT: ffffffffffffffa9
  store <2 x i64> splat (i64 -1), ptr %slot, align 8
  %changed = insertelement <24 x i3> %packed, i3 2, i32 %index
  store <24 x i3> %changed, ptr %slot, align 1
  %low = load i64, ptr %slot
  call void @print(i64 %low)
  %high = load i64, ptr %second
  call void @print(i64 %high)

  ; CHECK-NEXT: 0000000000abf1de
  %dwords = load <3 x i32>, ptr @bytes, align 1
  %triples = bitcast <3 x i32> %dwords to <4 x i24>
  %third = extractelement <4 x i24> %triples, i32 2
  %third.wide = zext i24 %third to i64
  call void @print(i64 %third.wide)

  ; The padding of three lanes holds zeros here, and must not be divided by.
  ; CHECK-NEXT: 0000000000000003
  %ones = sdiv <3 x i32> %dwords, %dwords
  %twice = add <3 x i32> %dwords, %dwords
  %zeros = urem <3 x i32> zeroinitializer, %twice
  %both = or <3 x i32> %ones, %zeros
  %count = call i32 @llvm.vector.reduce.add(<3 x i32> %both)
  %count.wide = zext i32 %count to i64
  call void @print(i64 %count.wide)

  ; The longest vector: 0 + 1 + ... + 1023, and the 1000 lanes below 1000.
  ; CHECK-NEXT: 000000000007fe00
  ; CHECK-NEXT: 00000000000003e8
  %steps = call <1024 x i32> @llvm.stepvector()
  %first = insertelement <1024 x i32> poison, i32 %zero, i32 0
  %splat = shufflevector <1024 x i32> %first, <1024 x i32> poison, <1024 x i32> zeroinitializer
  %long = add <1024 x i32> %steps, %splat
  %reversed = call <1024 x i32> @llvm.vector.reverse(<1024 x i32> %long)
  %sum = call i32 @llvm.vector.reduce.add(<1024 x i32> %reversed)
  %sum.wide = zext i32 %sum to i64
  call void @print(i64 %sum.wide)
  %below = icmp ult <1024 x i32> %reversed, splat (i32 1000)
  %bits = bitcast <1024 x i1> %below to i1024
  %set = call i1024 @llvm.ctpop(i1024 %bits)
  %set.narrow = trunc i1024 %set to i64
  call void @print(i64 %set.narrow)

  ; Pointers as lanes. The one that is null is masked off.
  ; CHECK-NEXT: 00000000005609ab
  %pointers = getelementptr i8, <3 x ptr> <ptr @bytes, ptr null, ptr @bytes>, <3 x i32> <i32 8, i32 0, i32 2>
  %valid = icmp ne <3 x ptr> %pointers, zeroinitializer
  %gathered = call <3 x i8> @llvm.masked.gather(<3 x ptr> align 1 %pointers, <3 x i1> %valid, <3 x i8> splat (i8 9))
  %joined = bitcast <3 x i8> %gathered to i24
  %joined.wide = zext i24 %joined to i64
  call void @print(i64 %joined.wide)
  ret i32 0
}
