; An atomic update acquires and releases only as it is asked to, in each of its three forms.
; DEFINE: %{llc} = %llc -mtriple=aarch64-linux-gnu %s -o -
; RUN: %{llc} | FileCheck %s --check-prefixes=CHECK,LOOP
; RUN: %{llc} -mattr=+outline-atomics | FileCheck %s --check-prefixes=CHECK,CALL
; RUN: %{llc} -mattr=+outline-atomics,+lse | FileCheck %s --check-prefixes=CHECK,LSE
; RUN: %{llc} -mcpu=neoverse-n1 | FileCheck %s --check-prefixes=CHECK,LSE

; CHECK-LABEL: relaxed:
; LOOP: ldxr w
; LOOP: stxr w17
; CALL: bl __aarch64_ldadd4_relax
; LSE:  mov{{n?}} [[STEP:w[0-9]+]], #0
; LSE:  ldadd [[STEP]], w0, [x0]
define i32 @relaxed(ptr %p) {
  %old = atomicrmw sub ptr %p, i32 1 monotonic
  ret i32 %old
}

; CHECK-LABEL: acquires:
; LOOP: ldaxrb
; LOOP: stxrb
; CALL: bl __aarch64_ldclr1_acq{{$}}
; LSE:  ldclrab
define i8 @acquires(ptr %p, i8 %v) {
  %old = atomicrmw and ptr %p, i8 %v acquire
  ret i8 %old
}

; CHECK-LABEL: releases:
; LOOP: ldxr x
; LOOP: stlxr
; CALL: bl __aarch64_swp8_rel{{$}}
; LSE:  swpl x1, x0, [x0]
define i64 @releases(ptr %p, i64 %v) {
  %old = atomicrmw xchg ptr %p, i64 %v release
  ret i64 %old
}

; It must acquire if only a failure asks for that.
; CHECK-LABEL: merged:
; LOOP: ldaxrh
; LOOP: stlxrh
; CALL: bl __aarch64_cas2_acq_rel
; LSE:  casalh
define i1 @merged(ptr %p, i16 %a, i16 %b) {
  %pair = cmpxchg ptr %p, i16 %a, i16 %b release acquire
  %swapped = extractvalue { i16, i1 } %pair, 1
  ret i1 %swapped
}

; CHECK-LABEL: pair:
; LOOP: ldaxp
; LOOP: stxp
; CALL: bl __aarch64_cas16_acq{{$}}
; LSE:  caspa x0, x1, x2, x3
define i128 @pair(ptr %p, i128 %a, i128 %b) {
  %pair = cmpxchg ptr %p, i128 %a, i128 %b acquire acquire
  %old = extractvalue { i128, i1 } %pair, 0
  ret i128 %old
}

; CHECK-LABEL: greatest:
; LOOP: stlxr
; CALL: bl __aarch64_cas4_acq_rel
; LSE:  ldsmaxal w1, w0, [x0]
define i32 @greatest(ptr %p, i32 %v) {
  %old = atomicrmw max ptr %p, i32 %v seq_cst
  ret i32 %old
}
