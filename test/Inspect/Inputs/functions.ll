define i32 @sum(ptr %array, i64 %count, i32 %scale) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %added, %loop ]
  %address = getelementptr i32, ptr %array, i64 %i
  %element = load i32, ptr %address
  %product = mul i32 %element, %scale
  %added = add i32 %total, %product
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  store i32 %added, ptr %array
  store volatile i32 0, ptr null
  ret i32 %added
}

define i64 @far(i64 %x) {
  %same = or i64 %x, 0
  %first = add i64 %same, 5000000000
  %second = add i64 %x, 5000000000
  %product = mul i64 %first, %second
  %eighth = udiv i64 %product, 8
  ret i64 %eighth
}

declare void @elsewhere()
