#!@INTERPRETER@
"""Makes dagsel the back end of rustc: RUSTC_WRAPPER=dagsel-rustc cargo build.

With -Clinker-plugin-lto, rustc leaves each codegen unit as bitcode where an object would be. This script compiles
those with dag-llc: in a library once rustc has written it, and for anything that is linked by standing in for the
linker. A unit that dag-llc refuses goes to llc.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NoReturn

# The build fills these in.
LLVM_TOOLS = Path("@LLVM_TOOLS_BINARY_DIR@")
LLVM_VERSION = "@LLVM_VERSION_MAJOR@"

SELF = Path(__file__).resolve()
DAG_LLC = SELF.with_name("dag-llc")
# Set while rustc runs: the folder in which its wrapper and its linker leave things for each other.
FOLDER_VARIABLE = "DAGSEL_RUSTC_FOLDER"
ARCHIVE_SUFFIXES = {"lib": ".rlib", "rlib": ".rlib", "staticlib": ".a"}


class Arguments:
    """Those of rustc, in any of their spellings. Codegen options are under names such as '-Copt-level'."""

    def __init__(self, words: list[str]) -> None:
        self.pairs: list[tuple[str, str]] = []
        for word, following in zip(words, [*words[1:], ""]):
            name, equals, value = word.partition("=")
            if word.startswith("--"):
                value = value if equals else following
            elif word.startswith("-"):
                name, value = word[:2], word[2:] or following
            if name in ("-C", "--codegen"):
                key, _, value = value.partition("=")
                name = "-C" + key.replace("_", "-")
            self.pairs.append(("-Copt-level", "3") if word == "-O" else (name, value))

    def has(self, name: str) -> bool:
        return any(each == name for each, _ in self.pairs)

    def last(self, name: str, default: str = "") -> str:
        return next((value for each, value in reversed(self.pairs) if each == name), default)

    def items(self, name: str) -> list[str]:
        return [item for each, value in self.pairs if each == name for item in value.split(",") if item]

    def is_on(self, name: str, default: bool = False) -> bool:
        return self.last(name) not in ("n", "no", "off", "false") if self.has(name) else default


def expand_lists(words: list[str]) -> list[str]:
    return [each for word in words
            for each in (Path(word[1:]).read_text().splitlines() if word.startswith("@") else [word])]


def run(*command: str | Path) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def run_or_exit(*command: str | Path) -> str:
    done = run(*command)
    if done.returncode != 0:
        sys.exit(f"error: {command[0]} failed: {done.stderr.strip()}")
    return done.stdout


def is_bitcode(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"BC\xC0\xDE"


def compile_unit(bitcode: Path, output: Path, options: list[str]) -> list[str]:
    """Returns the warnings."""
    done = run(DAG_LLC, "-disable-verify", *options, bitcode, "-o", output)
    if done.returncode == 0:
        return [line.replace("dag-llc: warning:", "dagsel:") for line in done.stderr.splitlines()]
    run_or_exit(LLVM_TOOLS / "llc", *options, bitcode, "-o", output)
    reason = done.stderr.partition("\n")[0].removeprefix("dag-llc: error: ") or f"status {done.returncode}"
    return [f"dagsel leaves a unit to LLVM: {reason}"]


def compile_units(files: list[Path], folder: Path) -> dict[Path, Path]:
    """Gives the object for each file that is bitcode. The file itself stays, as rustc's cache may share it."""
    options = json.loads((folder / "settings.json").read_text())["options"]
    (folder / "objects").mkdir(exist_ok=True)
    objects = {file: folder / "objects" / file.name for file in files if is_bitcode(file)}
    with ThreadPoolExecutor(os.cpu_count()) as pool, (folder / "warnings").open("a") as warnings:
        for lines in pool.map(lambda file: compile_unit(file, objects[file], options), objects):
            warnings.writelines(line + "\n" for line in lines)
    return objects


def link(folder: Path, words: list[str]) -> NoReturn:
    # In a list, rustc puts a backslash before each space and backslash.
    is_listed = len(words) == 1 and words[0].startswith("@")
    if is_listed:
        words = [re.sub(r"\\(.)", r"\1", word) for word in expand_lists(words)]
    objects = compile_units([Path(word) for word in words if word.endswith(".rcgu.o")], folder)
    words = [str(objects.get(Path(word), word)) for word in words if not re.match(r"(-Wl,)?-plugin-opt=", word)]
    if is_listed:
        (folder / "list").write_text("".join(re.sub(r"([ \\])", r"\\\1", word) + "\n" for word in words))
        words = [f"@{folder / 'list'}"]
    linker = json.loads((folder / "settings.json").read_text())["linker"]
    del os.environ[FOLDER_VARIABLE]
    os.execvp(linker, [linker, *words])


def compile_archive(archive: Path, folder: Path) -> None:
    members = Path(tempfile.mkdtemp(dir=folder))
    run_or_exit(LLVM_TOOLS / "llvm-ar", "x", f"--output={members}", archive)
    objects = compile_units(sorted(members.glob("*.rcgu.o")), folder)
    run_or_exit(LLVM_TOOLS / "llvm-ar", "rs", archive, *objects.values())


def find_obstacle(args: Arguments, version: str, target: str) -> str:
    """Why the whole crate is left to rustc's own back end, or nothing."""
    theirs = re.search(r"^LLVM version: (\d+)", version, re.MULTILINE)
    if not theirs or int(theirs[1]) > int(LLVM_VERSION):
        return f"rustc does not use LLVM {LLVM_VERSION} or an earlier one"
    if not re.fullmatch(r"(x86_64|aarch64)-unknown-linux-(gnu|musl)", target):
        return f"the target '{target}' is not supported"
    is_library = bool({"lib", "rlib"} & set(args.items("--crate-type")))
    if args.is_on("-Clto") or args.is_on("-Clinker-plugin-lto") or (is_library and args.is_on("-Cembed-bitcode", True)):
        return "link-time optimization is not supported, nor the bitcode that is embedded for it"
    if ARCHIVE_SUFFIXES.keys() & args.items("--crate-type") and (args.has("-o") or not args.has("--crate-name")):
        return "a library must be named by --crate-name, and not by -o"
    if any(kind.startswith("obj") for kind in args.items("--emit")):
        return "the option '--emit obj' is not supported"
    allowed = {"-Crelocation-model": ("pic", "pie", "static"), "-Csplit-debuginfo": ("off",),
               "-Clinker-flavor": ("gcc",), "-Cllvm-args": (), "-Csoft-float": (), "-Z": ()}
    for name, value in args.pairs:
        if value not in allowed.get(name, (value,)):
            return f"the option '{name} {value}' is not supported"
    return ""


def choose_options(args: Arguments) -> list[str]:
    """What the bitcode does not say itself. dag-llc and llc spell them alike."""
    level = args.last("-Copt-level", "0")
    model = "static" if args.last("-Crelocation-model") == "static" else "pic"
    # What dag-llc adds at -O3 is for IR that no optimizer has seen.
    options = [f"-O{level if level in ('0', '1') else 2}", f"-relocation-model={model}", "-filetype=obj"]
    if not args.is_on("-Clink-dead-code"):
        options += ["-function-sections", "-data-sections"]
    return options


def choose_flags(args: Arguments) -> list[str]:
    level = args.last("-Copt-level", "0")
    flags = ["-Clinker-plugin-lto"]
    # rustc would count on the linker to finish optimizing, and to inline from one unit into another.
    if level != "0" and not args.has("-Cno-prepopulate-passes"):
        flags += ["-Cno-prepopulate-passes", f"-Cpasses=default<O{level}>"]
    if not args.has("-Ccodegen-units") and not args.has("-Cincremental"):
        flags.append("-Ccodegen-units=1")
    return flags


def finish_outputs(args: Arguments, folder: Path) -> None:
    stem, outputs = args.last("--crate-name") + args.last("-Cextra-filename"), Path(args.last("--out-dir"))
    if not args.has("--test"):
        for suffix in {ARCHIVE_SUFFIXES[kind] for kind in args.items("--crate-type") if kind in ARCHIVE_SUFFIXES}:
            compile_archive(outputs / f"lib{stem}{suffix}", folder)
    # Cargo builds the crate again when any file of its first rule changes.
    if "dep-info" in args.items("--emit") and (rules := outputs / f"{stem}.d").exists():
        ours = "".join(" " + str(file).replace(" ", "\\ ") for file in (DAG_LLC, SELF))
        rules.write_text(rules.read_text().replace("\n", ours + "\n", 1))


def warn(args: Arguments, message: str) -> None:
    print(f"warning: {args.last('--crate-name', 'rustc')}: {message}", file=sys.stderr)


def compile_crate(command: list[str], args: Arguments, folder: Path) -> int:
    linker = args.last("-Clinker", "cc")
    (folder / "settings.json").write_text(json.dumps({"linker": linker, "options": choose_options(args)}))
    (folder / "warnings").touch()
    # rustc picks the flavour of a linker by its name, and takes its own lld only if none is given. So the stand-in
    # has the same name, and comes first on the path.
    stand_in = folder / "bin" / Path(linker).name
    stand_in.parent.mkdir()
    stand_in.symlink_to(SELF)
    flags = choose_flags(args) + [f"-Clinker={stand_in}"] * args.has("-Clinker")
    environment = {**os.environ, FOLDER_VARIABLE: str(folder)}
    if not args.has("-Clinker"):
        environment["PATH"] = f"{stand_in.parent}{os.pathsep}{os.environ['PATH']}"
    # Cargo's jobserver is a pair of open files.
    status = subprocess.run(command + flags, env=environment, close_fds=False).returncode
    if status == 0:
        finish_outputs(args, folder)
    for warning in dict.fromkeys((folder / "warnings").read_text().splitlines()):
        # As with rustc's own warnings, a dependency keeps quiet about what it could do without.
        if warning.startswith("dagsel leaves") or args.last("--cap-lints") != "allow":
            warn(args, warning)
    return status if status >= 0 else 128 - status


def wrap(command: list[str]) -> int:
    # A second wrapper, such as clippy's, comes between this and rustc.
    words = expand_lists(command[1:])
    args = Arguments(words)
    if words[-1:] == ["-vV"]:
        # Cargo builds afresh whenever this text changes.
        print(run_or_exit(*command), end="")
        print("back end: dagsel")
        return 0
    kinds = [kind.partition("=")[0] for kind in args.items("--emit")] or ["link"]
    if "link" not in kinds or args.has("--print") or not any(word.endswith(".rs") for word in words):
        os.execvp(command[0], command)
    version = run_or_exit(*command[:2 if Path(command[1]).stem == "rustc" else 1], "-vV")
    target = args.last("--target") or "".join(re.findall(r"^host: (.*)", version, re.MULTILINE))
    if obstacle := find_obstacle(args, version, target):
        warn(args, f"dagsel leaves this crate to LLVM: {obstacle}")
        os.execvp(command[0], command)
    with tempfile.TemporaryDirectory(prefix="dagsel-rustc-") as folder:
        return compile_crate(command, args, Path(folder))


def main() -> int:
    folder = os.environ.get(FOLDER_VARIABLE)
    if folder and Path(sys.argv[0]).parent == Path(folder, "bin"):
        os.environ["PATH"] = os.environ["PATH"].replace(f"{Path(folder, 'bin')}{os.pathsep}", "")
        link(Path(folder), sys.argv[1:])
    if len(sys.argv) < 3:
        print(__doc__, end="")
        return 0 if sys.argv[1:] == ["--help"] else 2
    return wrap(sys.argv[1:])


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        sys.exit(f"error: dagsel-rustc: {error}")
