"""Prints functions of very different sizes, most of which add symbols to the module as they are compiled."""

import random

CALLS = ["sin", "cos", "tan", "exp", "exp2", "log", "log2", "log10", "floor", "ceil", "round", "sinh", "cosh"]
dice = random.Random(1)
for number in range(200):
    kind, call = dice.choice(["float", "double", "fp128"]), dice.choice(CALLS)
    length = dice.choice([1, 2, 5, 20, 400])
    print(f"define {kind} @f{number}({kind} %x, i64 %v0, ptr %p) {{")
    for step in range(length):
        print(f"  %v{step + 1} = {dice.choice(['add', 'mul', 'xor'])} i64 %v{step}, {dice.randrange(1 << 40)}")
    print(f"  store {{ i64, [{number % 7} x i16] }} zeroinitializer, ptr %p")
    print(f"  store volatile i64 %v{length}, ptr %p")
    if number % 5 == 0:
        print(f"  store volatile ptr blockaddress(@f{dice.randrange(200)}, %last), ptr %p")
    print(f"  br label %last\nlast:\n  %y = call {kind} @llvm.{call}({kind} %x)\n  ret {kind} %y\n}}")
