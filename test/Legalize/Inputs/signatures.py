#!/usr/bin/env python3
"""Prints seeded C that tests a calling convention between two compilers.

Compile it once with -DFIRST and once without, and link the two. Each side calls the other with every signature, and
checks what arrives and what comes back. The program prints the lines that failed, and then how many checks it made.
"""

import argparse
import random
from dataclasses import dataclass, field

PROMOTED = {"_Bool": "int", "signed char": "int", "unsigned char": "int", "short": "int", "unsigned short": "int",
            "float": "double"}
SCALARS = [*PROMOTED, "int", "unsigned", "long long", "float", "double", "double", "long double"]
WIDE_SCALARS = ["__int128", "__float128", "_Float16"]

PRELUDE = """#include <stdarg.h>
int printf(const char *, ...);
#ifdef FIRST
#define OWN(Name) first_##Name
#define OTHER(Name) second_##Name
int NumChecks, NumFailed;
#else
#define OWN(Name) second_##Name
#define OTHER(Name) first_##Name
extern int NumChecks, NumFailed;
#endif
void first_check(int Holds, int Line);
#define CHECK(Holds) first_check(Holds, __LINE__)
typedef float Floats __attribute__((vector_size(16)));
typedef short Shorts __attribute__((vector_size(8)));"""

POSTLUDE = """#ifdef FIRST
void first_check(int Holds, int Line) {
  ++NumChecks;
  if (!Holds && ++NumFailed)
    printf("line %d failed\\n", Line);
}
void second_all(void);
int main(void) {
  first_all();
  second_all();
  printf("%d checks, %d failed\\n", NumChecks, NumFailed);
  return NumFailed != 0;
}
#endif"""


@dataclass
class Type:
    name: str
    # How to reach each scalar in it, with {} for the value, and that scalar's type.
    leaves: list[tuple[str, str]] = field(default_factory=list)


def scalar(name: str) -> Type:
    return Type(name, [("{}", name)])


class Generator:
    def __init__(self, seed: int, wide: bool) -> None:
        self.rng = random.Random(seed)
        self.members = [scalar(name) for name in SCALARS]
        self.members += [Type(f"_Complex {part}", [("__real__ {}", part), ("__imag__ {}", part)])
                         for part in ("float", "double", "long double")]
        self.members += [Type("Floats", [(f"{{}}[{i}]", "float") for i in range(4)]),
                         Type("Shorts", [(f"{{}}[{i}]", "short") for i in range(4)])]
        self.plain = self.members + [scalar(name) for name in WIDE_SCALARS if wide]
        self.structs: list[Type] = []

    def add_struct(self) -> None:
        made = Type(f"struct S{len(self.structs)}")
        fields = ""
        for i in range(self.rng.choice([1, 1, 2, 2, 3, 5])):
            small = [each for each in self.structs if len(each.leaves) < 5]
            member = self.rng.choice(small if small and self.rng.random() < 0.15 else self.members)
            length = self.rng.choice([0, 0, 0, 0, 2, 3, 9])
            fields += f" {member.name} M{i}{f'[{length}]' if length else ''};"
            for place in [f"{{}}.M{i}[{j}]" for j in range(length)] or [f"{{}}.M{i}"]:
                made.leaves += [(path.format(place), name) for path, name in member.leaves]
        aligned = " __attribute__((aligned(32)))" if self.rng.random() < 0.05 else ""
        print(f"{made.name} {{{fields} }}{aligned};")
        self.structs.append(made)

    def pick(self) -> Type:
        return self.rng.choice(self.structs if self.rng.random() < 0.35 else self.plain)

    def literal(self, name: str) -> str:
        if name == "__int128":
            return f"((__int128){self.rng.getrandbits(62)} << 64 | {self.rng.getrandbits(62)})"
        if name == "_Float16":
            return f"(_Float16){self.rng.randrange(-999, 999) / 8}"
        if "float" in name or "double" in name:
            return f"({name}){self.rng.uniform(-999, 999).hex()}"
        return f"({name}){self.rng.getrandbits(1 if name == '_Bool' else 64)}ULL"

    def value(self, variable: str, of: Type) -> tuple[str, str]:
        """Statements that make the variable, and ones that check it."""
        parts = [(path.format(variable), self.literal(name)) for path, name in of.leaves]
        return (f"  {of.name} {variable};" + "".join(f" {place} = {value};" for place, value in parts),
                "  CHECK(" + " && ".join(f"{place} == {value}" for place, value in parts) + ");")

    def add_function(self, number: int) -> None:
        result = self.pick()
        types = [self.pick() for _ in range(self.rng.randrange(1, 18))]
        fixed = self.rng.randrange(1, len(types) + 1) if self.rng.random() < 0.35 else None
        if fixed:
            types[fixed - 1:] = [scalar(PROMOTED[each.name]) if each.name in PROMOTED else each
                                 for each in types[fixed - 1:]]
        values = [self.value(f"A{i}", each) for i, each in enumerate(types)]
        make_result, check_result = self.value("Result", result)
        params = ", ".join(f"{each.name} A{i}" for i, each in enumerate(types[:fixed])) + (", ..." if fixed else "")

        print(f"{result.name} OTHER(callee{number})({params});\n{result.name} OWN(callee{number})({params}) {{")
        if fixed:
            print(f"  va_list List, Copy;\n  va_start(List, A{fixed - 1});\n  va_copy(Copy, List);")
            for i in range(fixed, len(types)):
                print(f"  {types[i].name} A{i} = va_arg(Copy, {types[i].name});")
            print("  va_end(Copy);\n  va_end(List);")
        print(*(check for _, check in values), make_result, "  return Result;\n}", sep="\n")
        print(f"static void caller{number}(void) {{", *(make for make, _ in values), sep="\n")
        print(f"  {result.name} Result = OTHER(callee{number})({', '.join(f'A{i}' for i in range(len(types)))});")
        print(check_result + "\n}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--wide", action="store_true", help="also use " + ", ".join(WIDE_SCALARS))
    args = parser.parse_args()
    print(PRELUDE)
    generator = Generator(args.seed, args.wide)
    for _ in range(40):
        generator.add_struct()
    for number in range(args.count):
        generator.add_function(number)
    print("void OWN(all)(void) {", *(f"  caller{number}();" for number in range(args.count)), "}", POSTLUDE, sep="\n")


if __name__ == "__main__":
    main()
