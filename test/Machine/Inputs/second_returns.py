"""Prints a program whose functions check their values after a second return.

Each function counts in a loop, with more values than there are registers. On its third round it
derives others from them and calls setjmp or vfork. It goes on counting, and on a later round makes
that call return again. The derived values are then read in ways that selection folds or combines.
"""

import re
from collections.abc import Callable

COUNTERS = 14
MARKED_ROUND = 2

# From the counter X: how D is made before the call, how R is read after it, and R given X.
KINDS: dict[str, tuple[str, str, Callable[[int], int]]] = {
    "address": ("D = getelementptr [256 x i32], ptr @table, i32 0, i32 X", "R = load i32, ptr D",
                lambda x: 3 * x),
    "compare": ("D = icmp ult i32 X, LIMIT", "R = select i1 D, i32 7, i32 9", lambda x: 7),
    "extend": ("D = zext i32 X to i64", "R.w = mul i64 D, D\n  R = trunc i64 R.w to i32", lambda x: x * x),
    "reassociate": ("D = add i32 X, 5", "R = add i32 D, 6", lambda x: x + 11),
    "shift": ("D = shl i32 X, 2", "R = add i32 D, %again", lambda x: 4 * x + 1),
    "same": ("D = freeze i32 X", "R = xor i32 D, 1", lambda x: x ^ 1),
    "real": ("D = sitofp i32 X to double", "R = fptosi double D to i32", lambda x: x),
    "vector": ("D = insertelement <4 x i32> splat (i32 1), i32 X, i32 2",
               "R = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> D)", lambda x: x + 3),
}
# The call, which gives zero the first time; and what makes it return again.
WAYS = {
    "jump": ("call i32 @_setjmp(ptr @buffer)", "call void @_longjmp(ptr @buffer, i32 1)"),
    "pointer": ("call i32 %setjmp(ptr @buffer) returns_twice", "call void @_longjmp(ptr @buffer, i32 1)"),
    "among": ("call i32 @_setjmp(ptr @buffer)",
              "call void @use(i32 0) returns_twice\n  call void @_longjmp(ptr @buffer, i32 1)"),
    "fork": ("call i32 @vfork()", "call void @_exit(i32 0)"),
}


def print_function(kind: str, way: str) -> None:
    make, read, expect = KINDS[kind]
    counters = range(COUNTERS)

    def each(text: str) -> None:
        for k in counters:
            names = {"LIMIT": k + MARKED_ROUND + 1, "X": f"%x{k}", "D": f"%d{k}", "R": f"%r{k}", "K": k}
            print(" ", "".join(str(names.get(word, word)) for word in re.split("([A-Z]+)", text)))

    print(f"define i32 @{kind}.{way}(ptr %setjmp) noinline {{\nentry:\n  br label %loop\nloop:")
    each("X = phi i32 [ K, %entry ], [ X.next, %latch ]")
    print(f"  %marked = icmp eq i32 %x0, {MARKED_ROUND}\n  br i1 %marked, label %mark, label %work\nmark:")
    each(make)
    print(f"  %result = {WAYS[way][0]}\n  %first = icmp eq i32 %result, 0")
    print("  br i1 %first, label %work, label %done\nwork:")
    each("call void @use(i32 X)")
    print("  %last = icmp eq i32 %x0, 6\n  br i1 %last, label %leave, label %latch\nlatch:")
    each("X.next = add i32 X, 1")
    print(f"  br label %loop\nleave:\n  {WAYS[way][1]}\n  unreachable\ndone:")
    print("  %again = load volatile i32, ptr @one")
    each(read)
    for k in counters:
        print(f"  call void @expect(ptr @{kind}.{way}.name, i32 %r{k}, i32 {expect(k + MARKED_ROUND)})")
    print(f'  ret i32 0\n}}\n@{kind}.{way}.name = constant [{len(kind + way) + 2} x i8] c"{kind}.{way}\\00"')


print(f"""@buffer = global [128 x i64] zeroinitializer, align 16
@table = global [256 x i32] [{", ".join(f"i32 {3 * n}" for n in range(256))}]
@one = global i32 1
@checks = global i32 0
@wrong = constant [16 x i8] c"%s: %d, not %d\\0A\\00"
@total = constant [11 x i8] c"%d checks\\0A\\00"
declare i32 @_setjmp(ptr) returns_twice
declare i32 @vfork() returns_twice
declare void @_longjmp(ptr, i32)
declare void @_exit(i32)
declare i32 @printf(ptr, ...)
define void @use(i32 %x) noinline {{
  ret void
}}
define void @expect(ptr %name, i32 %got, i32 %wanted) noinline {{
  %before = load i32, ptr @checks
  %after = add i32 %before, 1
  store i32 %after, ptr @checks
  %right = icmp eq i32 %got, %wanted
  br i1 %right, label %return, label %report
report:
  call i32 (ptr, ...) @printf(ptr @wrong, ptr %name, i32 %got, i32 %wanted)
  br label %return
return:
  ret void
}}""")
cases = [(kind, way) for kind in KINDS for way in WAYS]
for case in cases:
    print_function(*case)
print("define i32 @main() {")
for case in cases:
    print(f"  call i32 @{'.'.join(case)}(ptr @_setjmp)")
print("  %n = load i32, ptr @checks\n  call i32 (ptr, ...) @printf(ptr @total, i32 %n)\n  ret i32 0\n}")
