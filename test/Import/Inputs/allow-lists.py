"""allow-lists.py ROOT LLVM-INCLUDE: prints each name that LLVM has and the tables lack."""

import re
import subprocess
import sys
from pathlib import Path

ROOT, INCLUDE = Path(sys.argv[1]), Path(sys.argv[2])


def read_table(path: str, name: str) -> list[str]:
    text = re.sub(r"//.*", "", (ROOT / path).read_text())
    rows = text.split(f"AllowListRow {name}[] = {{")[1].split("};")[0]
    return [
        word for row in rows.split("},") for word in "".join(re.findall(r'"(.*)"', row)).split()
    ]


def compare(kind: str, names: list[str], table: list[str]) -> None:
    assert names, kind
    for name in names:
        if table.count(name) != 1:
            print(f"the {kind} '{name}' is in the table {table.count(name)} times")
    print(f"compared each {kind}")


IMPORTER = "lib/LLVMImport/AllowLists.h"
attributes = (INCLUDE / "llvm/IR/Attributes.inc").read_text()
compare(
    "attribute",
    re.findall(r"^ATTRIBUTE_(?:ENUM|STRBOOL|COMPLEXSTR)\(\w+, ?(.*)\)", attributes, re.M),
    read_table(IMPORTER, "Attributes"),
)
kinds = (INCLUDE / "llvm/IR/FixedMetadataKinds.def").read_text()
compare(
    "kind of metadata",
    re.findall(r'LLVM_FIXED_MD_KIND\(\w+,\s*"(.*?)"', kinds),
    read_table(IMPORTER, "MetadataKinds"),
)
for target, triple in [
    ("X86", "x86_64"),
    ("AArch64", "aarch64"),
    ("RISCV", "riscv64"),
    ("Thumb2", "thumbv7a"),
]:
    command = ["llc", f"-mtriple={triple}", "-mattr=help"]
    listing = subprocess.run(command, input="", capture_output=True, text=True).stderr
    compare(
        f"feature of {target}",
        re.findall(r"^  (\S+)\s+- ", listing.split("Available features")[1], re.M),
        read_table(f"targets/{target}/{target}Features.h", "AllowedFeatures"),
    )
