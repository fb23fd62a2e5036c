define i64 @widen(i16 %x, i16 %y) {
  %one = insertelement <2 x i16> undef, i16 %x, i32 0
  %two = insertelement <2 x i16> %one, i16 %y, i32 1
  %wide = shufflevector <2 x i16> %two, <2 x i16> undef, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %masked = and <4 x i16> %wide, <i16 -1, i16 4095, i16 0, i16 0>
  %bits = bitcast <4 x i16> %masked to i64
  ret i64 %bits
}
