"""Checks the includes of the project in ROOT against docs/architecture.md.

Usage: layers.py ROOT
"""

import re
import sys
from fnmatch import fnmatch
from pathlib import Path
from typing import Iterator

INCLUDE = re.compile(r'^#\s*include ["<]([^">]+)[">]', re.MULTILINE)
LLVM_BACK_END = re.compile(r"llvm/(CodeGen|MC|Target|Transforms)/")
INSTALLED, SHARED = "include/", "lib/include/"


def read_table(page: str, heading: str) -> list[list[str]]:
    """The cells of the first table under a heading, without its head."""
    table = re.search(rf"^#+ {heading}\n.*?\n\|---[^\n]*\n(.*?)\n\n", page, re.M | re.S)
    if not table:
        sys.exit(f"docs/architecture.md has no table under '{heading}'")
    return [line.strip("|").split("|") for line in table[1].splitlines()]


def get_layer(path: str) -> str:
    if path.startswith("include/dagsel-c/"):
        return "CAPI"
    if found := re.match(r"(?:(?:lib/)?include/dagsel|lib)/(\w+)/", path):
        return found[1]
    return "targets/NAME" if re.match(r"targets/\w+/", path) else path.split("/")[0]


class Project:
    def __init__(self, root: Path) -> None:
        self.page = (root / "docs/architecture.md").read_text()
        self.includes = {
            str(path.relative_to(root)): INCLUDE.findall(path.read_text())
            for folder in ("include", "lib", "targets", "tools")
            for path in sorted((root / folder).rglob("*"))
            if path.suffix in (".cpp", ".def", ".h")
        }
        self.usable: dict[str, set[str]] = {}

    def find_header(self, name: str) -> str | None:
        paths = (folder + name for folder in (INSTALLED, SHARED, "lib/"))
        return next((path for path in paths if path in self.includes), None)

    def read_layers(self) -> Iterator[str]:
        """Reading from the bottom up leaves no room for a cycle."""
        for names, _, uses in reversed(read_table(self.page, "Layers")):
            below: set[str] = set()
            for used in re.findall(r"`([^`]+)`", uses):
                if used not in self.usable:
                    yield f"docs/architecture.md: {used} is not below {names.strip()}"
                below |= self.usable.get(used, set())
            for name in re.findall(r"`([^`]+)`", names):
                self.usable[name] = below | {name}

    def check_include(self, path: str, name: str) -> str | None:
        layer = get_layer(path)
        is_allowed = path.startswith("tools/dagsel-clang/") or (layer == "Assembler" and name.startswith("llvm/MC/"))
        if LLVM_BACK_END.match(name) and not is_allowed:
            return "is part of LLVM's back end"
        if name.startswith("llvm/IR/") and layer not in ("LLVMImport", "tools"):
            return "is only for LLVMImport"
        header = self.find_header(name)
        if not header:
            return None
        owner = get_layer(header)
        if path.startswith((INSTALLED, "targets/")) and not header.startswith(INSTALLED):
            return "is not installed"
        if not header.startswith((INSTALLED, SHARED)) and not path.startswith(f"lib/{owner}/"):
            return f"is private to {owner}"
        if owner not in self.usable[layer]:
            return f"is not in a layer that {layer} uses"
        return None

    def check_includes(self) -> Iterator[str]:
        for path, names in self.includes.items():
            if get_layer(path) not in self.usable:
                yield f"{path}: the table of layers lacks {get_layer(path)}"
                continue
            for name in names:
                if problem := self.check_include(path, name):
                    yield f"{path}: {name} {problem}"

    def check_installed(self) -> Iterator[str]:
        """Each is listed for someone, or a listed one or a target includes it."""
        installed = {path for path in self.includes if path.startswith(INSTALLED)}
        pending = [path for path in self.includes if path.startswith("targets/")]
        for row in read_table(self.page, "Headers"):
            for pattern in re.findall(r"`([^`]+\.h)`", row[-1]):
                listed = [path for path in installed if fnmatch(path, f"*/{pattern}")]
                if not listed:
                    yield f"docs/architecture.md: {pattern} is not installed"
                pending += listed
        needed = set(pending)
        while pending:
            for header in map(self.find_header, self.includes[pending.pop()]):
                if header and header not in needed:
                    needed.add(header)
                    pending.append(header)
        for path in sorted(installed - needed):
            yield f"{path}: neither embedders nor targets need it, so it belongs in lib/"


def main() -> None:
    project = Project(Path(sys.argv[1]))
    problems = [*project.read_layers(), *project.check_includes(), *project.check_installed()]
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
