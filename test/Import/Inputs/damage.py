"""damage.py FILE COUNT gives dag-llc that many copies of the file, each with one byte changed."""

import random
import subprocess
import sys
from pathlib import Path

original = Path(sys.argv[1]).read_bytes()
for seed in range(int(sys.argv[2])):
    dice = random.Random(seed)
    damaged = bytearray(original)
    damaged[dice.randrange(len(damaged))] ^= dice.randrange(1, 256)
    done = subprocess.run(["dag-llc", "-filetype=obj"], input=damaged, capture_output=True, timeout=60)
    if done.returncode != 0 and (done.returncode != 1 or b"dag-llc: error: " not in done.stderr):
        sys.exit(f"seed {seed}: exit status {done.returncode}: {done.stderr!r}")
