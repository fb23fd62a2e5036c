; RUN: %run %s
; Guards against an inlined memmove storing part of the destination before all of the overlapping
; source has been loaded, in either direction, or writing outside the destination.

@in0 = global ptr @rows
@in1 = global ptr getelementptr (i8, ptr @rows, i32 1)
@in2 = global ptr getelementptr (i8, ptr @rows, i32 16)
@in3 = global ptr getelementptr (i8, ptr @rows, i32 18)
@in4 = global ptr getelementptr (i8, ptr @rows, i32 21)
@in5 = global ptr getelementptr (i8, ptr @rows, i32 32)
@in6 = global ptr getelementptr (i8, ptr @rows, i32 36)
@in7 = global ptr getelementptr (i8, ptr @rows, i32 48)
@in8 = global ptr getelementptr (i8, ptr @rows, i32 52)
@in9 = global ptr getelementptr (i8, ptr @rows, i32 64)
@in10 = global ptr getelementptr (i8, ptr @rows, i32 80)

@rows = global [96 x i8] c"\81\A6\CB\F0\15\3A\5F\84\A9\CE\F3\18\3D\62\87\AC\D1\F6\1B\40\65\8A\AF\D4\F9\1E\43\68\8D\B2\D7\FC\21\46\6B\90\B5\DA\FF\24\49\6E\93\B8\DD\02\27\4C\71\96\BB\E0\05\2A\4F\74\99\BE\E3\08\2D\52\77\9C\C1\E6\0B\30\55\7A\9F\C4\E9\0E\33\58\7D\A2\C7\EC\11\36\5B\80\A5\CA\EF\14\39\5E\83\A8\CD\F2\17\3C", align 16

declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)

define i128 @move7(ptr %row, ptr %to, ptr %from) noinline {
  call void @llvm.memmove.p0.p0.i32(ptr align 1 %to, ptr align 1 %from, i32 7, i1 false)
  %r = load i128, ptr %row, align 8
  ret i128 %r
}

define i128 @move12(ptr %row, ptr %to, ptr %from) noinline {
  call void @llvm.memmove.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 12, i1 false)
  %r = load i128, ptr %row, align 8
  ret i128 %r
}

define i128 @slide_up(ptr %row) noinline {
  %next = getelementptr i8, ptr %row, i32 4
  call void @llvm.memmove.p0.p0.i32(ptr align 4 %next, ptr align 4 %row, i32 12, i1 false)
  %r = load i128, ptr %row, align 8
  ret i128 %r
}

define i128 @slide_down(ptr %row) noinline {
  %next = getelementptr i8, ptr %row, i32 4
  call void @llvm.memmove.p0.p0.i32(ptr align 4 %row, ptr align 4 %next, i32 12, i1 false)
  %r = load i128, ptr %row, align 8
  ret i128 %r
}

define i32 @main() {
check1:
  %a1.0 = load volatile ptr, ptr @in0
  %a1.1 = load volatile ptr, ptr @in1
  %a1.2 = load volatile ptr, ptr @in0
  %r1 = call i128 @move7(ptr %a1.0, ptr %a1.1, ptr %a1.2)
  %ok1 = icmp eq i128 %r1, -110952199053249275218506358773415247487
  br i1 %ok1, label %check2, label %fail
check2:
  %a2.0 = load volatile ptr, ptr @in2
  %a2.1 = load volatile ptr, ptr @in3
  %a2.2 = load volatile ptr, ptr @in4
  %r2 = call i128 @move7(ptr %a2.0, ptr %a2.1, ptr %a2.2)
  %ok2 = icmp eq i128 %r2, -4196946686206728397247593430964832559
  br i1 %ok2, label %check3, label %fail
check3:
  %a3.0 = load volatile ptr, ptr @in5
  %a3.1 = load volatile ptr, ptr @in6
  %a3.2 = load volatile ptr, ptr @in5
  %r3 = call i128 @move12(ptr %a3.0, ptr %a3.1, ptr %a3.2)
  %ok3 = icmp eq i128 %r3, -94938911198146288699906262541771520479
  br i1 %ok3, label %check4, label %fail
check4:
  %a4.0 = load volatile ptr, ptr @in7
  %a4.1 = load volatile ptr, ptr @in7
  %a4.2 = load volatile ptr, ptr @in8
  %r4 = call i128 @move12(ptr %a4.0, ptr %a4.1, ptr %a4.2)
  %ok4 = icmp eq i128 %r4, -132303249481047218454256006221773460987
  br i1 %ok4, label %check5, label %fail
check5:
  %a5.0 = load volatile ptr, ptr @in9
  %r5 = call i128 @slide_up(ptr %a5.0)
  %ok5 = icmp eq i128 %r5, 117237173243606048802015301501555828417
  br i1 %ok5, label %check6, label %fail
check6:
  %a6.0 = load volatile ptr, ptr @in10
  %r6 = call i128 @slide_down(ptr %a6.0)
  %ok6 = icmp eq i128 %r6, 79878027178336705027662309722397067941
  br i1 %ok6, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ], [ 4, %check4 ],
                   [ 5, %check5 ], [ 6, %check6 ]
  ret i32 %which
}
