#!/usr/bin/env python3
"""Tests calls between dag-llc's code and llc's, over seeded random IR signatures.

Each side defines a function of every signature and calls the other side's. Values are cut from longer loads, so that
the bits which a convention leaves open are not zero. Around a call with one of the rarer conventions, the caller keeps
more values than there are registers. Prints each signature that fails. Needs LLVM's tools on the path.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator


@dataclass(frozen=True)
class Target:
    triple: str
    features: str = ""
    toolchain: str = "arm-linux-gnueabihf"
    abi: str = ""  # on RISC-V

    @property
    def is_arm(self) -> bool:
        return self.triple.startswith("thumb")

    @property
    def is_riscv(self) -> bool:
        return self.triple.startswith("riscv")

    @property
    def is_rv32(self) -> bool:
        return self.triple.startswith("riscv32")

    @property
    def rare_conventions(self) -> list[str]:
        if self.is_riscv:
            return ["preserve_mostcc"]
        common = ["preserve_mostcc", "preserve_allcc", "tailcc", "tailcc"]
        if self.is_arm:
            return common + ["arm_aapcscc"] + ["arm_aapcs_vfpcc"] * bool(self.features)
        return common + ["preserve_nonecc", "win64cc"] * 2 + ["coldcc", "x86_64_sysvcc"] * self.triple.startswith("x86")


TARGETS = {
    "x86_64": Target("x86_64-linux-gnu", toolchain="x86_64-linux-gnu"),
    "aarch64": Target("aarch64-linux-gnu", toolchain="aarch64-linux-gnu"),
    "riscv64": Target("riscv64-linux-gnu", "+m,+a,+f,+d,+c", "riscv64-linux-gnu", "lp64d"),
    "rv32im": Target("riscv32", "+m", abi="ilp32"),
    "rv32imf": Target("riscv32", "+m,+f", abi="ilp32f"),
    "rv32imfd": Target("riscv32", "+m,+f,+d", abi="ilp32d"),
    "thumb2": Target("thumbv7a-none-eabihf", "+neon"),
    "thumb2-no-neon": Target("thumbv7a-linux-gnueabihf", "-neon"),
    "thumb2-softfp": Target("thumbv7a-linux-gnueabi", "+vfp3d16,+neon"),
    "thumb2-soft": Target("thumbv7m-none-eabi"),
}

FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128}
DATA_SIZE = 4096

DRIVER = r"""#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
extern void (*const ours_all[])(void), (*const theirs_all[])(void);
static volatile int NumRight;
void check(int Holds) {
  NumRight += Holds;
  // Whatever C does not save is overwritten.
#if defined __x86_64__
  __asm__ volatile(".irp r, rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11\nmovq $-1, %\\r\n.endr\n"
                   ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\npcmpeqd %xmm\\n, %xmm\\n\n.endr");
#elif defined __aarch64__
  __asm__ volatile(".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17\nmov x\\n, -1\n.endr\n"
                   ".irp n, 8,9,10,11,12,13,14,15\nfmov d\\n, d\\n\n.endr\n"
                   ".irp n, 0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\nfmov d\\n, x0\n.endr");
#elif defined __riscv
  __asm__ volatile(".irp r, a0,a1,a2,a3,a4,a5,a6,a7,t0,t1,t2,t3,t4,t5,t6\nli \\r, -1\n.endr");
#endif
}
#ifdef __linux__
static sigjmp_buf Escape;
static void leave(int Signal) { siglongjmp(Escape, Signal); }
#endif
static int passes(void (*Caller)(void)) {
  NumRight = 0;
#ifdef __linux__
  if (sigsetjmp(Escape, 1))
    return 0;
#endif
  Caller();
  return NumRight == 2;
}
int main(void) {
#ifdef __linux__
  struct sigaction Action = {.sa_handler = leave};
  sigaction(SIGSEGV, &Action, 0);
  sigaction(SIGBUS, &Action, 0);
  setbuf(stdout, 0);
#endif
  for (int I = 0; ours_all[I]; ++I)
    printf("%d %d\n", passes(ours_all[I]), passes(theirs_all[I]));
}
"""


@dataclass(frozen=True)
class Type:
    """A scalar, a vector of `lanes` scalars, or an aggregate of `members`."""
    name: str
    scalar: str = ""
    lanes: int = 0
    members: tuple["Type", ...] = ()

    def leaves(self, path: str = "") -> Iterator[tuple[str, "Type"]]:
        if self.scalar:
            yield path, self
        for i, member in enumerate(self.members):
            yield from member.leaves(f"{path}, {i}")


@dataclass
class Value:
    type: Type
    offset: int  # Of its bits in @data.
    attribute: str = ""
    pointee: int = 0  # The bytes of a byval or sret argument.


@dataclass
class Signature:
    convention: str
    result: Value
    params: list[Value]
    is_variadic: bool
    is_forwarded: bool

    def lengthened(self) -> "Signature":
        """With further arguments, some of which go on the stack on any target."""
        more = [Value(Type("i64", "i64"), 0)] * (9 + len(self.params) % 3)
        return replace(self, params=self.params + more)

    def returns(self) -> str:
        return f"{self.convention} {self.result.attribute} {self.result.type.name}"

    def listed(self, names: list[str], ellipsis: bool = True) -> str:
        items = [f"{each.type.name} {each.attribute} {name}" for each, name in zip(self.params, names)]
        return "(" + ", ".join(items + ["..."] * (self.is_variadic and ellipsis)) + ")"

    def head(self, name: str) -> str:
        return f"{self.returns()} @{name}{self.listed([f'%a{i}' for i in range(len(self.params))])}"

    def call(self, name: str, args: list[str], ellipsis: bool) -> str:
        types = ", ".join([each.type.name for each in self.params] + ["..."] * self.is_variadic)
        return f"call {self.returns()} ({types}) @{name}{self.listed(args, ellipsis)}"


class Chooser:
    """Leaves out what dagsel refuses, and where it follows the psABI rather than llc."""

    def __init__(self, seed: int, target: Target, rare_share: float) -> None:
        self.rng = random.Random(seed)
        self.target = target
        self.rare_share = rare_share
        self.float_share = 0.0

    def scalar(self) -> Type:
        if self.rng.random() < self.float_share:
            names = ["float", "double"] * 3 + ["half", "bfloat", "fp128"]
            names += ["x86_fp80"] * self.target.triple.startswith("x86")
        else:
            names = ["ptr"] + [f"i{bits}" for bits in (1, 1, 5, 8, 8, 16, 16, 24, 32, 32, 32, 40, 64, 64, 64, 100,
                                                       128, 128, 130, 256)]
        name = self.rng.choice(names)
        return Type(name, name)

    def vector(self) -> Type:
        while True:
            lane, lanes = self.scalar().name, self.rng.choice([1, 2, 2, 2, 3, 4, 4, 4, 5, 6, 8, 8, 16, 32])
            size = lanes * (32 if lane == "ptr" else count_bits(lane))
            has_neon = "+neon" in self.target.features
            if size > 1024 or (lane in ("half", "bfloat") and (self.target.is_arm or self.target.is_riscv)):
                continue
            if lane == "double" and self.target.abi == "ilp32d":
                continue
            if not self.target.is_arm or has_neon or size not in (64, 128):
                return Type(f"<{lanes} x {lane}>", lane, lanes)

    def type(self, depth: int = 0) -> Type:
        kind = self.rng.random() * (1, 0.85, 0.7)[depth]
        if kind < 0.7:
            return self.scalar() if kind < 0.5 else self.vector()
        count = self.rng.choice([1, 2, 2, 2, 3, 3, 4, 4, 5])
        members = (self.type(depth + 1),) * count
        if self.rng.random() < 0.45:
            return Type(f"[{count} x {members[0].name}]", members=members)
        if self.rng.random() < 0.7:
            members = tuple(self.type(depth + 1) for _ in range(count))
        name = "{" + ", ".join(each.name for each in members) + "}"
        return Type(f"<{name}>" if self.rng.random() < 0.15 else name, members=members)

    def is_unfit(self, param: Type) -> bool:
        # llc crashes when it reads this from AArch64's stack.
        if self.target.triple.startswith("aarch64"):
            return "<3 x float>" in param.name and bool(param.members)
        # On RISC-V no member may follow one that goes by reference.
        word = 32 if self.target.is_rv32 else 64
        floats = {"f": ["float"], "d": ["float", "double"]}.get(self.target.abi[-1:], [])
        return self.target.is_riscv and any(
            each.scalar not in floats and (each.lanes or 1) * -(-count_bits(each.scalar) // word) > 2
            for _, each in list(param.leaves())[:-1])

    def value(self, is_param: bool) -> Value:
        offset = 64 * self.rng.randrange(DATA_SIZE // 64)
        if is_param and self.rng.random() < 0.06:
            size, align = self.rng.choice([0, 3, 4, 8, 12, 20, 70]), self.rng.choice([1, 4, 8, 16, 32])
            # llc pads ARM's stack even for an argument that is all in registers.
            if self.target.is_arm and size <= 16:
                align = min(align, 4)
            return Value(Type("ptr"), offset % 2048, f"byval([{size} x i8]) align {align}", size)
        made = self.type()
        while sum(each.lanes or 1 for _, each in made.leaves()) > 40 or (is_param and self.is_unfit(made)):
            made = self.type()
        if made.name.startswith("i"):
            return Value(made, offset, self.rng.choice(["", "zeroext", "signext"] * 3 + ["inreg"]))
        # On ARM, llc heeds alignstack only where the environment is plain EABI.
        if is_param and made.members and self.rng.random() < 0.3 and "gnueabi" not in self.target.triple:
            return Value(made, offset, f"alignstack({self.rng.choice([4, 8, 16])})")
        return Value(made, offset)

    def signature(self) -> Signature:
        self.float_share = self.rng.choice([0.1, 0.4, 0.4, 0.9])
        result = self.value(False)
        params = [self.value(True) for _ in range(self.rng.randrange(1, 13))]
        if self.rng.random() < 0.05:
            params.append(Value(Type("ptr", "ptr"), 0, "nest"))
        if self.rng.random() < 0.08:
            result = Value(Type("void"), 0)
            params.insert(0, Value(Type("ptr"), 64, "sret([24 x i8]) align 8" + self.rng.choice(["", " inreg"]), 24))
        if self.rng.random() < self.rare_share:
            return self.rare_signature(result, params)
        is_fast = self.rng.random() < 0.15
        if is_fast and self.target.is_riscv:
            params = [each for each in params if each.attribute != "nest" and not each.type.members
                      and not each.type.lanes and each.type.name not in ("i130", "i256")][:3]
            if self.target.is_rv32:
                params = [each for each in params if count_bits(each.type.name) <= 64]
        return Signature("fastcc" if is_fast else "ccc", result, params, not is_fast and self.rng.random() < 0.1,
                         self.rng.random() < 0.3)

    def rare_signature(self, result: Value, params: list[Value]) -> Signature:
        convention = self.rng.choice(self.target.rare_conventions)
        may_jump = self.target.is_arm or convention in ("tailcc", "x86_64_sysvcc")
        if convention == "preserve_nonecc":
            # Only lone words may go beyond the registers.
            words = [Value(Type(name, name), 64 * i) for i, name in enumerate(["i8", "i64", "i16", "i32"] * 7)]
            params = [each for each in params if "byval" not in each.attribute]
            while sum(count_words(each.type) for each in params) > 5:
                params.pop()
            params += words[:self.rng.randrange(1, len(words))]
            may_jump = True
        elif convention == "win64cc":
            may_jump = not any(leaf.lanes for each in params for _, leaf in each.type.leaves())
        elif convention == "tailcc":
            # The arguments of a tail call move, and so keep only the stack's own alignment.
            params = [each for each in params if not each.attribute.endswith(("align 16", "align 32"))]
        is_variadic = convention in ("win64cc", "preserve_allcc") and self.rng.random() < 0.3
        # llc crashes on a short float among Microsoft's variadic arguments on AArch64.
        is_variadic &= not any("half" in each.type.name or "bfloat" in each.type.name for each in params)
        return Signature(convention, result, params, is_variadic, may_jump and self.rng.random() < 0.6)


def count_bits(scalar: str) -> int:
    return 64 if scalar == "ptr" else FLOAT_BITS.get(scalar) or int(scalar[1:])


def count_words(of: Type) -> int:
    """At most this many integer registers hold it."""
    return sum((leaf.lanes or 1) * -(-count_bits(leaf.scalar) // 64) for _, leaf in of.leaves()
               if leaf.scalar not in FLOAT_BITS)


class Body:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.holds = "true"

    def add(self, text: str) -> str:
        self.lines.append(f"  %v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def run(self, text: str, has_value: bool) -> str:
        if has_value:
            return self.add(text)
        self.lines.append("  " + text)
        return ""

    def fetch(self, scalar: str, offset: int) -> str:
        bits = count_bits(scalar)
        whole = -(-bits // 64) * 64
        value = self.add(f"load volatile i{whole}, ptr {address(offset % (DATA_SIZE - 64))}, align 8")
        if whole != bits:
            value = self.add(f"trunc i{whole} {value} to i{bits}")
        return self.add(f"{'inttoptr' if scalar == 'ptr' else 'bitcast'} i{bits} {value} to {scalar}")

    def make(self, of: Value) -> str:
        whole, offset = "poison", of.offset
        for path, leaf in of.type.leaves():
            value = "poison"
            for lane in range(leaf.lanes or 1):
                item = self.fetch(leaf.scalar, offset := offset + 8)
                value = self.add(f"insertelement {leaf.name} {value}, {leaf.scalar} {item}, i32 {lane}") \
                    if leaf.lanes else item
            whole = self.add(f"insertvalue {of.type.name} {whole}, {leaf.name} {value}{path}") if path else value
        return whole

    def compare(self, scalar: str, values: list[str], extension: str = "") -> None:
        bits = count_bits(scalar)
        cast = "ptrtoint" if scalar == "ptr" else "bitcast"
        values = [self.add(f"{cast} {scalar} {each} to i{bits}") for each in values]
        if extension and bits % 64:
            # A sum shows the bits above the value, which a comparison would not read.
            wide = -(-bits // 64) * 64
            values = [self.add(f"{extension[0]}ext i{bits} {each} to i{wide}") for each in values]
            values, bits = [self.add(f"add i{wide} {values[0]}, {self.fetch(f'i{wide}', 0)}"),
                            self.add(f"add i{wide} {values[1]}, {self.fetch(f'i{wide}', 0)}")], wide
        self.holds = self.add(f"and i1 {self.holds}, {self.add(f'icmp eq i{bits} {values[0]}, {values[1]}')}")

    def expect(self, whole: str, of: Value) -> None:
        offset = of.offset
        for path, leaf in of.type.leaves():
            value = self.add(f"extractvalue {of.type.name} {whole}{path}") if path else whole
            for lane in range(leaf.lanes or 1):
                item = self.add(f"extractelement {leaf.name} {value}, i32 {lane}") if leaf.lanes else value
                self.compare(leaf.scalar, [item, self.fetch(leaf.scalar, offset := offset + 8)],
                             of.attribute if of.attribute.endswith("ext") else "")

    def expect_bytes(self, pointer: str, of: Value) -> None:
        """Then it changes them, which only a copy allows."""
        for i in sorted({*range(0, of.pointee, 4), *range(of.pointee)[-1:]}):
            place = self.add(f"getelementptr i8, ptr {pointer}, i32 {i}")
            self.compare("i8", [self.add(f"load i8, ptr {each}") for each in (place, address(of.offset + i))])
            self.lines.append(f"  store volatile i8 0, ptr {place}")

    def finish(self, head: str, result: str) -> str:
        self.run(f"call void @check(i32 {self.add(f'zext i1 {self.holds} to i32')})", False)
        return "\n".join([f"define {head} nounwind {{", *self.lines, f"  ret {result}", "}"])


def address(offset: int) -> str:
    return f"getelementptr (i8, ptr @data, i32 {offset})"


def define_callee(name: str, of: Signature) -> str:
    body = Body()
    for i, param in enumerate(of.params):
        if param.attribute.startswith("sret"):
            body.run(f"call void @llvm.memcpy(ptr %a{i}, ptr {address(param.offset)}, i32 {param.pointee}, i1 0)",
                     False)
        else:
            body.expect_bytes(f"%a{i}", param)
            body.expect(f"%a{i}", param)
    kind = of.result.type.name
    return body.finish(of.head(name), kind if kind == "void" else f"{kind} {body.make(of.result)}")


def define_forwarder(name: str, own: Signature, callee: str, of: Signature) -> str:
    args = [f"%a{i}" if i < len(own.params) else "0" for i in range(len(of.params))]
    call = ("tail " if of.convention == "tailcc" else "musttail ") + of.call(callee, args, True)
    kind = of.result.type.name
    body = f"{call}\n  ret void" if kind == "void" else f"%r = {call}\n  ret {kind} %r"
    return f"define {own.head(name)} nounwind {{\n  {body}\n}}"


def define_caller(name: str, callee: str, of: Signature) -> str:
    body = Body()
    args = [body.add("alloca [24 x i8], align 8") if each.attribute.startswith("sret") else
            body.make(each) if each.type.scalar or each.type.members else address(each.offset) for each in of.params]
    has_result = of.result.type.name != "void"
    kinds = [] if of.convention in ("ccc", "fastcc") else ["i64", "<2 x double>"] * 26
    loads = [f"load volatile {kind}, ptr {address(16 * i)}" for i, kind in enumerate(kinds)]
    kept = [body.add(load) for load in loads]
    result = body.run(of.call(callee, args, False), has_result)
    for kind, value, load in zip(kinds, kept, loads):
        body.run(f"store volatile {kind} {value}, ptr @kept", False)
        bits = 64 if kind == "i64" else 128
        copies = f"load volatile i{bits}, ptr @kept", load.replace(kind, f"i{bits}")
        body.compare(f"i{bits}", [body.add(each) for each in copies])
    body.expect(result, of.result)
    if of.params and of.params[0].attribute.startswith("sret"):
        body.expect_bytes(args[0], of.params[0])
    return body.finish(f"void @{name}()", "void")


def write_module(own: str, other: str, signatures: list[Signature], forwards: bool = False) -> str:
    # With bit 6 of each byte clear, no float is a NaN, which the x87 unit might change.
    data = "".join(f"\\{byte & ~0x40:02X}" for byte in random.Random(0).randbytes(DATA_SIZE))
    callers = "".join(f"ptr @{own}_caller{i}, " for i in range(len(signatures)))
    parts = [f'@data = internal constant [{DATA_SIZE} x i8] c"{data}", align 64', "declare void @check(i32)",
             "@kept = internal global i128 0, align 16",
             f"@{own}_all = constant [{len(signatures) + 1} x ptr] [{callers}ptr null]"]
    for i, each in enumerate(signatures):
        parts += [f"declare {each.head(f'{other}{i}')}", define_caller(f"{own}_caller{i}", f"{other}{i}", each)]
        if each.is_forwarded and forwards:
            # A callee that pops its arguments can have more than its caller, and then fewer.
            middle = each.lengthened() if each.convention == "tailcc" else each
            parts += [define_forwarder(f"{own}{i}", each, f"between{i}", middle),
                      define_forwarder(f"between{i}", middle, f"behind{i}", each), define_callee(f"behind{i}", each)]
        else:
            parts.append(define_callee(f"{own}{i}", each))
    return "\n".join(parts) + "\n"


def judge(dag_llc: str, name: str, seed: int, count: int, rare_share: float, folder: Path) -> list[bool]:
    """Whether each signature works. Leaves out those that llc gets wrong between two objects of its own, if dag-llc
    gets them right between two of its."""
    def run(*command: str) -> str:
        return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    target = TARGETS[name]
    chooser = Chooser(seed, target, rare_share)
    signatures = [chooser.signature() for _ in range(count)]
    options = [f"-mtriple={target.triple}", f"-mattr={target.features}", "-relocation-model=static", "-filetype=obj"]
    processor = target.toolchain.split("-")[0]
    emulator = [] if processor == "x86_64" else [f"qemu-{processor}", "-L", f"/usr/{target.toolchain}"]
    link = [f"{target.toolchain}-gcc", "-no-pie"]
    if target.is_rv32:
        emulator, link = ["qemu-riscv32"], ["link-riscv", name, target.abi]

    def run_llc(file: str, own: str, other: str) -> None:
        (folder / f"{file}.ll").write_text(write_module(own, other, signatures))
        run("llc", "-O1", *options, *[f"-target-abi={target.abi}"] * target.is_riscv, f"{file}.ll", "-o", f"{file}.o")

    def find_failures(ours: str, theirs: str = "theirs.o") -> set[int]:
        run(*link, "-Wl,--no-warn-mismatch,-z,noexecstack", "driver.c", ours, theirs, "-o", "program")
        lines = run("timeout", "60", *emulator, "./program").splitlines()
        return {i for i in range(count) if lines[i] != "1 1"}

    try:
        run_llc("theirs", "theirs", "ours")
    except subprocess.CalledProcessError:
        print(f"{name} seed {seed} is left out: llc cannot compile it")
        return []
    (folder / "driver.c").write_text(DRIVER)
    # Only this side has musttail calls, since llc cannot compile them all.
    (folder / "ours.ll").write_text(write_module("ours", "theirs", signatures, forwards=True))
    failed: set[int] = set()
    for level in "-O0", "-O2":
        run(dag_llc, "-verify-machineinstrs", level, *options, "ours.ll", "-o", "ours.o")
        failed |= find_failures("ours.o")
    left_out: set[int] = set()
    if failed:
        run_llc("control", "ours", "theirs")
        run(dag_llc, "-O2", *options, "theirs.ll", "-o", "mirror.o")
        left_out = failed & find_failures("control.o") - find_failures("ours.o", "mirror.o")
    for i in sorted(failed):
        verdict = "wrong in llc alone" if i in left_out else "failed"
        print(f"{name} seed {seed}, {verdict}: {signatures[i].head(str(i))}")
    return [i not in failed for i in range(count) if i not in left_out]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dag-llc", default="dag-llc")
    parser.add_argument("--target", action="append", choices=TARGETS, help="by default, all")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--count", type=int, default=40, help="signatures for each seed")
    parser.add_argument("--rare", type=float, default=0.3, help="the share with other conventions than ccc and fastcc")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the last files")
    args = parser.parse_args()
    dag_llc = str(Path(args.dag_llc).resolve()) if "/" in args.dag_llc else args.dag_llc
    verdicts: list[bool] = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.target or TARGETS:
            for seed in range(args.first_seed, args.first_seed + args.seeds):
                verdicts += judge(dag_llc, name, seed, args.count, args.rare, args.keep or Path(scratch))
    print(f"{len(verdicts)} signatures, {verdicts.count(False)} failed")
    return not (verdicts and all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
