; A table of distances from itself to functions that the linker moves.

; RUN: %llc -mtriple=riscv32 -mattr=+c,+relax -relocation-model=static -filetype=obj %s -o %t.o
; RUN: link-riscv rv32imc ilp32 %t.o -o %t && qemu-riscv32 %t

@table = internal constant [2 x i32] [
  i32 sub (i32 ptrtoint (ptr @two to i32), i32 ptrtoint (ptr @table to i32)),
  i32 sub (i32 ptrtoint (ptr @three to i32), i32 ptrtoint (ptr @table to i32))]

define private i32 @one() {
  ret i32 1
}

define private i32 @two() {
  %a = call i32 @one()
  %b = call i32 @one()
  %sum = add i32 %a, %b
  ret i32 %sum
}

define private i32 @three() {
  %a = call i32 @two()
  %sum = add i32 %a, 1
  ret i32 %sum
}

define i32 @main() {
  %distance = load volatile i32, ptr getelementptr (i32, ptr @table, i32 1)
  %callee = getelementptr i8, ptr @table, i32 %distance
  %got = call i32 %callee()
  %wrong = sub i32 %got, 3
  ret i32 %wrong
}
