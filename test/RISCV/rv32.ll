; What RV32 and the optional extensions select, and what they refuse.

; RUN: %llc -mtriple=riscv32 -mattr=+zbs,+zicond -relocation-model=static %s -o - | FileCheck %s
; RUN: %llc -mtriple=riscv32 %s -o - | FileCheck %s --check-prefix=PIC
; RUN: not %llc -mtriple=riscv32 -mattr=+64bit %s 2>&1 | FileCheck %s --check-prefix=WIDTH
; WIDTH: must agree with the triple
; RUN: not %llc -mtriple=riscv32 -mcpu=sifive-u74 %s 2>&1 | FileCheck %s --check-prefix=CPU
; CPU: 'sifive-u74' is not an RV32 processor

; The object's header tells the linker of the ABI.
; RUN: %llc -mtriple=riscv32 -mattr=+f,+c -filetype=obj %s -o - | llvm-readelf -h - \
; RUN:   | FileCheck %s --check-prefix=HEADER
; HEADER: ELF32
; HEADER: RVC, single-float ABI

@outside = external global i32

; CHECK-LABEL: read:
; CHECK: lui a0, %hi(outside)
; CHECK-NEXT: lw a0, %lo(outside)(a0)
; PIC: %got_pcrel_hi(outside)
; PIC-NEXT: lw
define i32 @read() {
  %v = load i32, ptr @outside
  ret i32 %v
}

; CHECK-LABEL: bits:
; CHECK: ori {{.*}}, 1024
; CHECK: binvi {{.*}}, 11
define i32 @bits(i32 %a) {
  %b = or i32 %a, 1024
  %c = xor i32 %b, 2048
  ret i32 %c
}

; CHECK-LABEL: zero_if:
; CHECK: czero.eqz a0, a1, a0
define i32 @zero_if(i32 %a, i32 %b) {
  %c = icmp eq i32 %a, 0
  %v = select i1 %c, i32 0, i32 %b
  ret i32 %v
}

; CHECK-LABEL: cycles:
; CHECK: 1: rdcycleh a1
; CHECK-NEXT: rdcycle a0
; CHECK-NEXT: rdcycleh t6
; CHECK-NEXT: bne a1, t6, 1b
define i64 @cycles() {
  %v = call i64 @llvm.readcyclecounter()
  ret i64 %v
}
