"""Prints a loop that carries many wide vectors, which start undefined or zero."""

COUNT = 400
VECTOR = "<32 x i32>"

print("declare i1 @again()\ndefine void @carry(ptr %p) {\nentry:\n  br label %loop\nloop:")
for n in range(COUNT):
    print(f"  %old{n} = phi {VECTOR} [ {'undef' if n % 2 else 'zeroinitializer'}, %entry ], [ %new{n}, %loop ]")
for n in range(COUNT):
    print(f"  store volatile {VECTOR} %old{n}, ptr %p\n  %new{n} = load volatile {VECTOR}, ptr %p")
print("  %more = call i1 @again()\n  br i1 %more, label %loop, label %exit\nexit:\n  ret void\n}")
