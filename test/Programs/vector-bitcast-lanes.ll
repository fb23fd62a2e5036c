; RUN: %run %s
; Guards against bitcasts that change lane width getting lane order, carries between lanes or the
; packing of one-bit lanes wrong.

@in0 = global i8 -1, align 1
@in1 = global i64 -9151594268559490240, align 8
@in2 = global i8 -115, align 1
@in3 = global i64 2147450880, align 8

define i64 @bits_to_lanes(i8 %bits, i64 %x) noinline {
  %m = bitcast i8 %bits to <8 x i1>
  %v = bitcast i64 %x to <8 x i8>
  %s = select <8 x i1> %m, <8 x i8> %v, <8 x i8> zeroinitializer
  %r = bitcast <8 x i8> %s to i64
  ret i64 %r
}

define i32 @lanes_to_bits(i64 %x) noinline {
  %v = bitcast i64 %x to <4 x i16>
  %m = icmp slt <4 x i16> %v, zeroinitializer
  %b = bitcast <4 x i1> %m to i4
  %r = zext i4 %b to i32
  ret i32 %r
}

define i64 @relane(i64 %x) noinline {
  %b = bitcast i64 %x to <8 x i8>
  %s = add <8 x i8> %b, <i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8>
  %w = bitcast <8 x i8> %s to <2 x i32>
  %t = lshr <2 x i32> %w, <i32 4, i32 12>
  %h = bitcast <2 x i32> %t to <4 x i16>
  %p = shufflevector <4 x i16> %h, <4 x i16> poison, <4 x i32> <i32 3, i32 0, i32 2, i32 1>
  %r = bitcast <4 x i16> %p to i64
  ret i64 %r
}

define i32 @main() {
check1:
  %a1.0 = load volatile i8, ptr @in0, align 1
  %a1.1 = load volatile i64, ptr @in1, align 8
  %r1 = call i64 @bits_to_lanes(i8 %a1.0, i64 %a1.1)
  %ok1 = icmp eq i64 %r1, -9151594268559490240
  br i1 %ok1, label %check2, label %fail
check2:
  %a2.0 = load volatile i8, ptr @in2, align 1
  %a2.1 = load volatile i64, ptr @in1, align 8
  %r2 = call i64 @bits_to_lanes(i8 %a2.0, i64 %a2.1)
  %ok2 = icmp eq i64 %r2, -9223372032593231808
  br i1 %ok2, label %check3, label %fail
check3:
  %a3.0 = load volatile i64, ptr @in1, align 8
  %r3 = call i32 @lanes_to_bits(i64 %a3.0)
  %ok3 = icmp eq i32 %r3, 11
  br i1 %ok3, label %check4, label %fail
check4:
  %a4.0 = load volatile i64, ptr @in3, align 8
  %r4 = call i32 @lanes_to_bits(i64 %a4.0)
  %ok4 = icmp eq i32 %r4, 1
  br i1 %ok4, label %check5, label %fail
check5:
  %a5.0 = load volatile i64, ptr @in1, align 8
  %r5 = call i64 @relane(i64 %a5.0)
  %ok5 = icmp eq i64 %r5, 9148350608965640
  br i1 %ok5, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ], [ 4, %check4 ],
                   [ 5, %check5 ]
  ret i32 %which
}
