; A body is built for its own function's features, whatever the module and the
; function before it have. Only with VFP does the importer open up a call of sqrt.
; RUN: %llc -mtriple=thumbv7a-linux-gnueabi %s -o - | FileCheck %s
; RUN: %llc -mtriple=thumbv7a-linux-gnueabi -O0 %s -o - | FileCheck %s

declare double @sqrt(double)

; CHECK-LABEL: with:
; CHECK: vsqrt.f64
define double @with(double %x) "target-features"="+vfp3d16" {
  %root = call double @sqrt(double %x)
  ret double %root
}

; CHECK-LABEL: without:
; CHECK-NOT: {{vsqrt|dcmp}}
; CHECK: bl sqrt
; CHECK-NOT: {{sqrt|dcmp}}
; CHECK-LABEL: again:
define double @without(double %x) "target-features"="-vfp3d16" {
  %root = call double @sqrt(double %x)
  ret double %root
}

; CHECK: vsqrt.f64
define double @again(double %x) "target-features"="+vfp3d16" {
  %root = call double @sqrt(double %x)
  ret double %root
}
