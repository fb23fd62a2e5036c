"""same-debug-info.py RELAXED WHOLE ADDR2LINE...

The debug info of two links of one object must say the same of each instruction.
Relaxing deletes only the first words of addresses and calls. So an address is named by how many other instructions
come before it, and by whether it lies within one.
"""

import bisect
import difflib
import re
import subprocess
import sys


def run(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def describe(program: str) -> tuple[int, list[str]]:
    listing = run("llvm-objdump", "-d", "-M", "no-aliases", program)
    code = [(int(address, 16), len(bits) // 2, name)
            for address, bits, name in re.findall(r"(?m)^ +([0-9a-f]+): ([0-9a-f]+)\s+(\S+)", listing)]
    kept = [address for address, _, name in code if name not in ("lui", "c.lui", "auipc")]
    first, end = code[0][0], code[-1][0] + code[-1][1]
    edges = {end, *(address for address, _, _ in code)}

    def rename(number: re.Match[str]) -> str:
        address = int(number[0], 16)
        if not first <= address <= end:
            return "number"
        return f"{bisect.bisect_left(kept, address)}{'' if address in edges else ' within'}"

    dump = run("llvm-dwarfdump", "--debug-info", "--debug-line", program).partition("\n")[2]
    rows = re.findall(r"(?m)^ +(0x[0-9a-f]+: CFA.*)", run("llvm-dwarfdump", "--debug-frame", program))
    lines = re.sub(r"\b0x[0-9a-f]+", rename, "\n".join([dump, *rows])).splitlines()
    for tool in sys.argv[3:]:
        answers = run(tool, "-f", "-i", "-e", program, *map(hex, kept))
        assert "??" not in answers, answers
        lines += answers.splitlines()
    return end - first, lines


(short, relaxed), (long, whole) = map(describe, sys.argv[1:3])
assert short < long, "nothing was relaxed"
sys.exit("\n".join(difflib.unified_diff(whole, relaxed, lineterm="")) or None)
