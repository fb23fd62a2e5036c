define i32 @before(i32 %x) {
  ret i32 %x
}

define void @refused(i32 %x, ptr %p) {
  %same = or i32 %x, 0
  %wide = load ppc_fp128, ptr %p
  ret void
}

define i32 @after(i32 %x) {
  %next = add i32 %x, 1
  ret i32 %next
}
