; The cheap forms that real programs depend on. random.test checks that they compute the right values.
; RUN: %llc %s -o - | FileCheck %s --check-prefixes=CHECK,SSE2
; RUN: %llc -mattr=+sse4.1 %s -o - | FileCheck %s --check-prefixes=CHECK,SSE41

; CHECK-LABEL: aligned_operand:
; CHECK: paddd (%rdi), %xmm0
define <4 x i32> @aligned_operand(<4 x i32> %a, ptr %p) {
  %b = load <4 x i32>, ptr %p, align 16
  %r = add <4 x i32> %a, %b
  ret <4 x i32> %r
}

; CHECK-LABEL: unaligned_operand:
; CHECK: movups (%rdi), [[B:%xmm[0-9]+]]
; CHECK-NEXT: paddd [[B]], %xmm0
define <4 x i32> @unaligned_operand(<4 x i32> %a, ptr %p) {
  %b = load <4 x i32>, ptr %p, align 8
  %r = add <4 x i32> %a, %b
  ret <4 x i32> %r
}

; CHECK-LABEL: widen_bytes:
; SSE2: punpcklbw
; SSE2: punpcklwd
; SSE41: pmovzxbd
; CHECK-NEXT: cvtdq2ps
define <4 x float> @widen_bytes(<4 x i8> %a) {
  %r = uitofp <4 x i8> %a to <4 x float>
  ret <4 x float> %r
}

; What is known to fit is packed without a mask.
; CHECK-LABEL: high_bytes:
; CHECK-NOT: pand
; CHECK: packuswb
define <16 x i8> @high_bytes(<16 x i16> %a) {
  %high = lshr <16 x i16> %a, splat (i16 8)
  %r = trunc <16 x i16> %high to <16 x i8>
  ret <16 x i8> %r
}

; CHECK-LABEL: high_product:
; CHECK: pmulhw %xmm1, %xmm0
; CHECK-NEXT: retq
define <8 x i16> @high_product(<8 x i16> %a, <8 x i16> %b) {
  %x = sext <8 x i16> %a to <8 x i32>
  %y = sext <8 x i16> %b to <8 x i32>
  %product = mul <8 x i32> %x, %y
  %high = lshr <8 x i32> %product, splat (i32 16)
  %r = trunc <8 x i32> %high to <8 x i16>
  ret <8 x i16> %r
}

; CHECK-LABEL: small_product:
; CHECK: pmaddwd
define <4 x i32> @small_product(<4 x i8> %a) {
  %x = zext <4 x i8> %a to <4 x i32>
  %r = mul <4 x i32> %x, splat (i32 77)
  ret <4 x i32> %r
}

; CHECK-LABEL: low_halves_product:
; CHECK-NOT: pand
; CHECK: pmuludq %xmm1, %xmm0
; CHECK-NEXT: retq
define <2 x i64> @low_halves_product(<2 x i64> %a, <2 x i64> %b) {
  %x = and <2 x i64> %a, splat (i64 4294967295)
  %y = and <2 x i64> %b, splat (i64 4294967295)
  %r = mul <2 x i64> %x, %y
  ret <2 x i64> %r
}

; CHECK-LABEL: one_amount:
; CHECK: psllw %xmm{{[0-9]+}}, %xmm0
; CHECK-NEXT: retq
define <4 x i16> @one_amount(<4 x i16> %a, i16 %n) {
  %first = insertelement <4 x i16> poison, i16 %n, i32 0
  %all = shufflevector <4 x i16> %first, <4 x i16> poison, <4 x i32> zeroinitializer
  %r = shl <4 x i16> %a, %all
  ret <4 x i16> %r
}

; CHECK-LABEL: lesser:
; CHECK: minps %xmm1, %xmm0
; CHECK-NEXT: retq
define <4 x float> @lesser(<4 x float> %a, <4 x float> %b) {
  %less = fcmp olt <4 x float> %a, %b
  %r = select <4 x i1> %less, <4 x float> %a, <4 x float> %b
  ret <4 x float> %r
}

; CHECK-LABEL: equal_bytes:
; CHECK: pcmpeqb %xmm1, %xmm0
; CHECK-NEXT: pmovmskb %xmm0, %eax
define i16 @equal_bytes(<16 x i8> %a, <16 x i8> %b) {
  %equal = icmp eq <16 x i8> %a, %b
  %r = bitcast <16 x i1> %equal to i16
  ret i16 %r
}

; CHECK-LABEL: window:
; SSE2-DAG: psrldq $3
; SSE2-DAG: pslldq $13
; SSE41: palignr $3
define <16 x i8> @window(<16 x i8> %a, <16 x i8> %b) {
  %r = shufflevector <16 x i8> %a, <16 x i8> %b, <16 x i32> <i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9,
      i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18>
  ret <16 x i8> %r
}
