"""Tells lit what a test is and what its RUN lines may use. See docs/testing.md."""

import os
import shlex
from pathlib import Path
from typing import Any

import lit.formats  # type: ignore[import]

config: Any = globals()["config"]
source = Path(__file__).resolve().parent
build = Path(config.build_root)

config.name = "dagsel"
config.test_format = lit.formats.ShTest()
config.test_source_root = str(source)
config.suffixes = [".c", ".dag", ".ll", ".td", ".test"]
config.excludes = ["Inputs", "unit", "utils"]

tools = [build / "bin", build / "test/bin", source / "utils", config.llvm_tools]
config.environment["PATH"] = os.pathsep.join([*map(str, tools), config.environment["PATH"]])
# docs/testing.md explains the first. Damaged bitcode needs the second.
config.environment["ASAN_OPTIONS"] = "allow_user_poisoning=0:allocator_may_return_null=1"
config.substitutions += [
    ("%llc", "dag-llc -verify-machineinstrs"),
    ("%clang", "clang -fPIE -emit-llvm -c"),
    ("%run", "compile-and-run"),
    ("%python", "python3"),
    ("%build", shlex.quote(str(build))),
    ("%cmake", shlex.quote(config.cmake)),
    ("%root", shlex.quote(str(source.parent))),
]
if "-fsanitize" not in config.compiler_flags:
    # Programs that were built without a sanitizer cannot load code that has one.
    config.available_features.add("plain-libraries")
if config.register_units > 64:
    config.available_features.add("wide-register-sets")
if (build / "test/bin/fuzz-text").exists():
    config.available_features.add("fuzzers")
if (build / "lib/dagsel-clang.so").exists():
    config.available_features.add("plugin")
if (build / "bin/dag-prove").exists():
    config.available_features.add("prover")
