"""nested.py struct|expression DEPTH prints a function that uses something nested that deep."""

import sys

kind, depth = sys.argv[1], int(sys.argv[2])
if kind == "struct":
    print("%t0 = type { i8 }")
    for level in range(depth):
        print(f"%t{level + 1} = type {{ %t{level} }}")
    print(f"define void @f(ptr %p) {{\n  store %t{depth} zeroinitializer, ptr %p\n  ret void\n}}")
else:
    address = "i64 ptrtoint (ptr @f to i64)"
    print(f"define i64 @f() {{\n  ret {'i64 xor (' * depth}{address}{f', {address})' * depth}\n}}")
