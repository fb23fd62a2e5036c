#!/usr/bin/env python3
"""Writes IR with a function for each intrinsic of NEON at each of its types, and a table of them.

Each reads its arguments 16 bytes apart and writes its results likewise. One that takes an address gets the fifth
and later.
"""

import re
from collections.abc import Iterator

BYTES, WORDS = ["v8i8", "v16i8"], ["v2i32", "v4i32"]
MIDDLE = ["v4i16", "v8i16", *WORDS]
NARROW = BYTES + MIDDLE
INTEGERS = [*NARROW, "v1i64", "v2i64"]
SCALARS = [*INTEGERS, "i32", "i64"]
FLOATS = ["v2f32", "v4f32", "v2f64"]
ALL_FLOATS = [*FLOATS, "v1f64", "f32", "f64"]
HALVES = ["v8i8", "v4i16", "v2i32"]
# The name, the results, and the arguments: each a type, perhaps with a constant.
Call = tuple[str, list[str], list[str]]


def shape(vt: str) -> tuple[int, str, int]:
    lanes, kind, bits = re.findall(r"(?:v(\d+))?([if])(\d+)", vt)[0]
    return int(lanes or 0), kind, int(bits)


def change(vt: str, kind: str = "", scale: int = 1) -> str:
    lanes, own, bits = shape(vt)
    return (f"v{lanes}" if lanes else "") + f"{kind or own}{bits * scale}"


def spell(vt: str) -> str:
    if vt == "ptr":
        return vt
    lanes, kind, bits = shape(vt)
    lane = f"i{bits}" if kind == "i" else {16: "half", 32: "float", 64: "double"}[bits]
    return f"<{lanes} x {lane}>" if lanes else lane


def uniform() -> Iterator[Call]:
    for names, types, count in [
        ("cls", NARROW, 1), ("sqabs sqneg", SCALARS, 1), ("abs", [*INTEGERS, "i64"], 1), ("urecpe ursqrte", WORDS, 1),
        ("frecpe frsqrte", ALL_FLOATS, 1), ("frecpx", ["f32", "f64"], 1), ("pmul", BYTES, 2),
        ("smax umax smin umin shadd uhadd srhadd urhadd shsub uhsub sabd uabd smaxp umaxp sminp uminp", NARROW, 2),
        ("sqadd uqadd sqsub uqsub suqadd usqadd sqshl uqshl sqrshl uqrshl", SCALARS, 2),
        ("sshl ushl srshl urshl", [*INTEGERS, "i64"], 2), ("addp", [*NARROW, "v2i64"], 2),
        ("sqdmulh sqrdmulh", [*MIDDLE, "i32"], 2), ("sqrdmlah sqrdmlsh", [*MIDDLE, "i32"], 3),
        ("faddp fmaxp fminp fmaxnmp fminnmp fabd", FLOATS, 2),
        ("fmax fmin fmaxnm fminnm frecps frsqrts fmulx", ALL_FLOATS, 2),
    ]:
        for name in names.split():
            yield from ((f"neon.{name}", [vt], [vt] * count) for vt in types)
    for name, count in [("aese", 2), ("aesd", 2), ("aesmc", 1), ("aesimc", 1)]:
        yield f"crypto.{name}", ["v16i8"], ["v16i8"] * count
    for names, count in [("sha1su1 sha256su0", 2), ("sha1su0 sha256h sha256h2 sha256su1", 3)]:
        yield from ((f"crypto.{name}", ["v4i32"], ["v4i32"] * count) for name in names.split())


def shifts() -> Iterator[Call]:
    for vt in INTEGERS:
        bits = shape(vt)[2]
        for amount in (1, bits - 1, bits, -1, -bits, -bits - 1):
            for name in "sshl ushl srshl urshl sqshl uqshl sqrshl".split() + ["sqshlu"] * (0 <= amount < bits):
                yield f"neon.{name}", [vt], [vt, f"{vt}=splat (i{bits} {amount})"]
        for name, amount in [("vsli", 0), ("vsli", bits - 1), ("vsri", 1), ("vsri", bits)]:
            yield f"neon.{name}", [vt], [vt, vt, f"i32={amount}"]
    for vt in [*HALVES, "i32"]:
        for name in "sqshrn uqshrn sqrshrn uqrshrn sqshrun sqrshrun".split() + ["rshrn"] * (vt != "i32"):
            yield from ((f"neon.{name}", [vt], [change(vt, scale=2), f"i32={n}"]) for n in (1, shape(vt)[2]))


def resizing() -> Iterator[Call]:
    for vt in HALVES:
        wide = change(vt, scale=2)
        yield from ((f"neon.{name}", [vt], [wide]) for name in ("sqxtn", "uqxtn", "sqxtun"))
        yield from ((f"neon.{name}", [vt], [wide] * 2) for name in ("raddhn", "rsubhn"))
        for name in ("smull", "umull", "pmull" if vt == "v8i8" else "sqdmull"):
            yield f"neon.{name}", [wide], [vt] * 2
    for vt in NARROW:
        lanes, _, bits = shape(vt)
        for sign in "su":
            yield f"neon.{sign}addlp", [f"v{lanes // 2}i{2 * bits}"], [vt]
            yield f"neon.{sign}addlv", ["i64" if bits == 32 else "i32"], [vt]
            if bits == 32:
                yield from ((f"neon.{sign}{name}v", ["i32"], [vt]) for name in ("add", "max", "min"))
                yield f"neon.{sign}dot", [vt], [vt] + [f"v{4 * lanes}i8"] * 2
    for vt in ALL_FLOATS:
        integers = change(vt, "i")
        for sign in "su":
            yield from ((f"neon.fcvt{mode}{sign}", [integers], [vt]) for mode in "npmaz")
            yield f"neon.vcvtfp2fx{sign}", [integers], [vt, "i32=5"]
            yield f"neon.vcvtfx{sign}2fp", [vt], [integers, "i32=5"]
    for vt in FLOATS:
        yield from ((f"neon.{name}", [change(vt, "i")], [vt] * 2) for name in ("facge", "facgt"))
        yield from ((f"neon.f{name}v", [vt[2:]], [vt]) for name in ("add", "max", "min", "maxnm", "minnm"))
    yield from ((f"neon.scalar.{name}", ["i32"], ["i64"]) for name in ("sqxtn", "uqxtn", "sqxtun"))
    yield from ((f"crypto.sha1{name}", ["v4i32"], ["v4i32", "i32", "v4i32"]) for name in "cpm")
    for size in "bhwx":
        yield from ((f"crc32{c}{size}", ["i32"], ["i32", "i64" if size == "x" else "i32"]) for c in ("", "c"))
    yield from [
        ("neon.sqdmulls.scalar", ["i64"], ["i32", "i32"]), ("neon.pmull64", ["v16i8"], ["i64", "i64"]),
        ("neon.fcvtxn", ["v2f32"], ["v2f64"]), ("sisd.fcvtxn", ["f32"], ["f64"]),
        ("sisd.fabd", ["f64"], ["f64", "f64"]), ("neon.fcvtas", ["i32"], ["f64"]),
        ("neon.vcvtfp2hf", ["v4i16"], ["v4f32"]), ("neon.vcvthf2fp", ["v4f32"], ["v4i16"]),
        ("neon.sqdmulh.lane", ["v8i16"], ["v8i16", "v4i16", "i32=3"]), ("neon.saddv", ["i64"], ["v2i64"]),
        ("neon.sqrdmulh.laneq", ["v2i32"], ["v2i32", "v4i32", "i32=3"]), ("neon.uaddv", ["i32"], ["v8i8"]),
        ("crypto.sha1h", ["i32"], ["i32"]), ("cls", ["i32"], ["i32"]), ("cls64", ["i32"], ["i64"]),
    ]


def lists() -> Iterator[Call]:
    for count in range(1, 5):
        for vt in BYTES:
            yield f"neon.tbl{count}", [vt], ["v16i8"] * count + [vt]
            yield f"neon.tbx{count}", [vt], [vt] + ["v16i8"] * count + [vt]
        for vt in [*INTEGERS, "v2f32", "v2f64", "v4f16"] * (count > 1):
            members, lane = [vt] * count, f"i64={shape(vt)[0] - 1}"
            yield from ((f"neon.{name}", members, ["ptr"]) for name in (f"ld{count}", f"ld{count}r", f"ld1x{count}"))
            for name in (f"st{count}", f"st1x{count}"):
                yield f"neon.{name}", [], [*members, "ptr"]
            yield f"neon.ld{count}lane", members, [*members, lane, "ptr"]
            yield f"neon.st{count}lane", [], [*members, lane, "ptr"]


def write_function(number: int, call: Call) -> None:
    name, results, arguments = call
    print(f"define internal void @f{number}(ptr %in, ptr %out) {{")
    passed = []
    for i, (vt, _, constant) in enumerate(argument.partition("=") for argument in arguments):
        print(f"  %p{i} = getelementptr i128, ptr %in, i64 {4 if vt == 'ptr' else i}")
        if not constant and vt != "ptr":
            print(f"  %a{i} = load {spell(vt)}, ptr %p{i}")
        passed.append(f"{spell(vt)} {constant or (f'%p{i}' if vt == 'ptr' else f'%a{i}')}")
    whole = ", ".join(map(spell, results))
    whole = f"{{{whole}}}" if len(results) > 1 else whole
    print(f"  {'%r = ' * bool(results)}call {whole or 'void'} @llvm.aarch64.{name}({', '.join(passed)})")
    if name.endswith("saddlv") and arguments[0].endswith("i8"):
        # Only the low half of such a sum is defined.
        print("  %low = trunc i32 %r to i16\n  store i16 %low, ptr %out")
        results = []
    for i, vt in enumerate(results):
        if len(results) > 1:
            print(f"  %r{i} = extractvalue {whole} %r, {i}")
        print(f"  %q{i} = getelementptr i128, ptr %out, i64 {i}")
        print(f"  store {spell(vt)} %r{i if len(results) > 1 else ''}, ptr %q{i}")
    text = f"{name} {' '.join(results)} of {' '.join(arguments)}"
    print(f'  ret void\n}}\n@n{number} = private constant [{len(text) + 1} x i8] c"{text}\\00"')


def main() -> None:
    calls = [*uniform(), *shifts(), *resizing(), *lists()]
    for number, call in enumerate(calls):
        write_function(number, call)
    rows = "".join(f"ptr @n{number}, ptr @f{number}, " for number in range(len(calls)))
    print(f"@Cases = constant [{2 * len(calls) + 1} x ptr] [{rows}ptr null]")


if __name__ == "__main__":
    main()
