; The largest types that are accepted compile, and give the right values.
; RUN: %run %s

define i1 @square(i64 %x) noinline {
  %wide = zext i64 %x to i4096
  %high = shl i4096 %wide, 1980
  %odd = or i4096 %high, 1
  %product = mul i4096 %odd, %odd
  %root = udiv i4096 %product, %odd
  %same = icmp eq i4096 %root, %odd
  ret i1 %same
}

define i32 @sum(i32 %x) noinline {
  %first = insertelement <1024 x i32> poison, i32 %x, i32 0
  %all = shufflevector <1024 x i32> %first, <1024 x i32> poison, <1024 x i32> zeroinitializer
  %steps = call <1024 x i32> @llvm.stepvector.v1024i32()
  %products = mul <1024 x i32> %all, %steps
  %total = call i32 @llvm.vector.reduce.add.v1024i32(<1024 x i32> %products)
  ret i32 %total
}

define i8 @last([1024 x i8] %array) noinline {
  %byte = extractvalue [1024 x i8] %array, 1023
  ret i8 %byte
}

define i32 @main() {
  %a = call i1 @square(i64 -12345)
  %total = call i32 @sum(i32 3)
  %b = icmp eq i32 %total, 1571328
  %array = insertvalue [1024 x i8] zeroinitializer, i8 9, 1023
  %byte = call i8 @last([1024 x i8] %array)
  %c = icmp eq i8 %byte, 9
  %ab = and i1 %a, %b
  %abc = and i1 %ab, %c
  %status = select i1 %abc, i32 0, i32 1
  ret i32 %status
}
