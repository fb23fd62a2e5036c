; Features come from -mcpu, then -mattr, or from the function's own attributes.

; RUN: %llc %s -o - | FileCheck %s --check-prefixes=CHECK,WITHOUT
; RUN: %llc %s -o - -mcpu=x86-64-v2 | FileCheck %s --check-prefixes=CHECK,WITH
; RUN: %llc %s -o - -mattr=+avx2,+aes | FileCheck %s --check-prefixes=CHECK,WITH
; RUN: %llc %s -o - -mcpu=haswell -mattr=-ssse3 | not grep roundsd

; CHECK-LABEL: by_options:
; WITH: roundsd
; WITHOUT: floor
define double @by_options(double %x) {
  %y = call double @llvm.floor.f64(double %x)
  ret double %y
}

; CHECK-LABEL: by_attribute:
; CHECK: roundsd
define double @by_attribute(double %x) "target-cpu"="x86-64" "target-features"="+sse4.2" {
  %y = call double @llvm.floor.f64(double %x)
  ret double %y
}
