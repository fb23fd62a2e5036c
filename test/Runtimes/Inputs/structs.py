"""structs.py BUILD SEED COUNT: passes random structs and unions both ways between built code and gcc's."""

import random
import sys
from dataclasses import dataclass
from pathlib import Path

from capi import E, POINTER, VOID, Builder, floating, integer, run_everywhere, words

ROOM = 256


@dataclass
class Type:
    text: str
    size: int
    align: int
    # The type, the offset and the size of each scalar.
    fields: list[tuple[int, int, int]]
    is_struct: bool = False


def make_scalar(text: str, kind: int, size: int, used: int = 0) -> Type:
    return Type(text, size, size, [(kind, 0, used or size)])


def list_scalars(triple: str) -> list[Type]:
    scalars = [make_scalar(f"int{bits}_t", integer(bits), bits // 8) for bits in (8, 16, 32, 64)]
    scalars += [make_scalar("float", floating(32), 4), make_scalar("double", floating(64), 8)] * 3
    scalars.append(make_scalar("void *", POINTER, 4 if triple.startswith("thumb") else 8))
    if triple.startswith("thumb"):
        return scalars
    return scalars * 2 + [make_scalar("__int128", integer(128), 16), make_scalar("Vector", 4 << 32 | floating(32), 16),
                          make_scalar("long double", floating(80), 16, 10) if triple.startswith("x86") else
                          make_scalar("long double", floating(128), 16)]


def make_struct(chance: random.Random, scalars: list[Type]) -> Type:
    kinds = chance.sample(scalars, chance.choice([1, 1, 2, 3]))
    members = [chance.choice(kinds) for _ in range(chance.choice([1, 2, 2, 2, 3, 3, 4, 5, 9]))]
    is_union = len(members) > 1 and chance.randrange(8) == 0
    made = Type("union" if is_union else "struct", 0, max(each.align for each in members), [], True)
    for each in members:
        offset = 0 if is_union else made.size + -made.size % each.align
        made.fields.append((each.fields[0][0], offset, each.fields[0][2]))
        made.size = max(made.size, offset + each.size)
    made.size += -made.size % made.align
    made.text += " { " + "".join(f"{each.text} m{at}; " for at, each in enumerate(members)) + "}"
    return made


def make_signatures(triple: str) -> list[list[Type]]:
    """Each has its result first."""
    chance, scalars = random.Random(int(sys.argv[2])), list_scalars(triple)
    plain = [each for each in scalars if 4 <= each.size <= 8]
    return [[make_struct(chance, scalars),
             *(make_struct(chance, scalars) if chance.randrange(2) else chance.choice(plain)
               for _ in range(chance.randrange(12)))] for _ in range(int(sys.argv[3]))]


def write_driver(triple: str) -> Path:
    """Whoever sends takes its values from `Sent`, and whoever receives puts them in `Got`."""
    text = f"""#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef float Vector __attribute__((vector_size(16)));
_Alignas(16) unsigned char Sent[13][{ROOM}], Got[13][{ROOM}];
static void check(const char *Name, int Value, int Offset, int Size) {{
  if (memcmp(Sent[Value] + Offset, Got[Value] + Offset, Size) != 0)
    exit(fprintf(stderr, "%s: value %d differs at %d\\n", Name, Value, Offset));
}}
static void prepare(void) {{
  memset(Got, 0, sizeof Got);
  // As floats of any kind, these are normal.
  for (int At = 0; At != sizeof Sent; ++At)
    Sent[At / {ROOM}][At % {ROOM}] = 0x81 + rand() % 0x30;
}}
"""
    signatures = make_signatures(triple)
    for number, types in enumerate(signatures):
        names = [f"T{number}_{at}" for at in range(len(types))]
        text += "".join(f"typedef {each.text} {name};\n" for each, name in zip(types, names))
        params = ", ".join(f"{name} p{at}" for at, name in enumerate(names) if at) or "void"
        sent = [f"*({name} *)Sent[{at}]" for at, name in enumerate(names)]
        keeps = "".join(f"*({name} *)Got[{at}] = p{at}; " for at, name in enumerate(names) if at)
        checks = "".join(f"check(Name, {at}, {offset}, {size}); "
                         for at, each in enumerate(types) for _, offset, size in each.fields)
        text += f"""{names[0]} built{number}({params});
{names[0]} peer{number}({params}) {{ {keeps}return {sent[0]}; }}
void send{number}(void);
static void check{number}(const char *Name) {{ {checks}}}
static void test{number}(void) {{
  prepare(), send{number}(), check{number}("send{number}");
  prepare(), *({names[0]} *)Got[0] = built{number}({", ".join(sent[1:])}), check{number}("built{number}");
}}
"""
    calls = "".join(f"test{number}(); " for number in range(len(signatures)))
    Path("driver.c").write_text(text + f'int main(void) {{ {calls}puts("all agree"); }}\n')
    return Path("driver.c")


def build(b: Builder, triple: str) -> None:
    sent, got = b.declare_data("Sent", E["EXPORTED"]), b.declare_data("Got", E["EXPORTED"])

    def declare(of: Type) -> int:
        if not of.is_struct:
            return of.fields[0][0]
        fields = words([word for kind, offset, _ in of.fields for word in (kind, offset)])
        return b.declare_c_struct(fields, len(of.fields), of.size, of.align)

    def take(at: int, of: Type) -> int:
        address = b.offset(b.get_address(sent), at * ROOM)
        return address if of.is_struct else b.read(declare(of), address, of.align, 0)

    def keep(at: int, of: Type, value: int) -> None:
        address = b.offset(b.get_address(got), at * ROOM)
        if of.is_struct:
            b.operation(E["MEMCPY"], VOID, [address, value, b.number(of.size)])
        else:
            b.write(value, address, of.align, 0)

    for number, (result, *params) in enumerate(make_signatures(triple)):
        signature = [declare(result)], [declare(each) for each in params]
        b.begin_function(b.function(f"built{number}", *signature))
        for at, each in enumerate(params):
            keep(at + 1, each, b.get_param(at))
        b.end(take(0, result))
        peer = b.function(f"peer{number}", *signature)
        b.begin_function(b.function(f"send{number}", [], []))
        keep(0, result, b.call(peer, [take(at + 1, each) for at, each in enumerate(params)]))
        b.end()


run_everywhere(build, write_driver)
