; Values whose bytes are put together or taken apart. Each line prints two equal numbers.
target triple = "mips-linux-gnu"

@format = constant [11 x i8] c"%llx %llx\0A\00"
@bytes = global [32 x i8] c"\01\02\03\04\05\06\07\08\09\0A\0B\0C\0D\0E\0F\10\11\12\13\14\15\16\17\18\19\1A\1B\1C\1D\1E\1F\20", align 8
@amount = global i256 72
@distance = global i32 sub (i32 ptrtoint (ptr @amount to i32), i32 ptrtoint (ptr @bytes to i32))
declare i32 @printf(ptr, ...)

define void @show(i64 %a, i64 %b) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %a, i64 %b)
  ret void
}

define i64 @byValue(i32 %a, ptr byval([7 x i8]) align 4 %small, ptr byval([9 x i8]) align 4 %split) noinline {
  %x = load i56, ptr %small, align 4
  %y = load i64, ptr %split, align 4
  %wide = zext i56 %x to i64
  %sum = add i64 %wide, %y
  ret i64 %sum
}

define i32 @main() {
  %odd = load i40, ptr @bytes, align 1
  %odd.wide = zext i40 %odd to i64
  call void @show(i64 %odd.wide, i64 u0x0102030405)

  %long = load i256, ptr @bytes, align 8
  %by = load i256, ptr @amount
  %shifted = lshr i256 %long, %by
  %low = trunc i256 %shifted to i64
  call void @show(i64 %low, i64 u0x1011121314151617)

  %lanes = load <4 x i16>, ptr @bytes, align 8
  %turned = shufflevector <4 x i16> %lanes, <4 x i16> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  %joined = bitcast <4 x i16> %turned to i64
  call void @show(i64 %joined, i64 u0x0304050607080102)

  %sum = call i64 @byValue(i32 0, ptr byval([7 x i8]) align 4 @bytes, ptr byval([9 x i8]) align 4 @bytes)
  call void @show(i64 %sum, i64 u0x01030507090B0D0F)

  %kept = load i32, ptr @distance
  %kept.wide = sext i32 %kept to i64
  %from = ptrtoint ptr @bytes to i64
  %to = ptrtoint ptr @amount to i64
  %found = sub i64 %to, %from
  call void @show(i64 %kept.wide, i64 %found)
  ret i32 0
}
