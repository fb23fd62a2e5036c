"""references.py BUILD SEED COUNT: random functions that hold many references, and addresses within objects."""

import random
import sys
from dataclasses import dataclass

from capi import E, HERE, POINTER, Builder, run_everywhere, words


@dataclass
class Callee:
    name: int
    count: int
    convention: str
    # Roughly how many calls a call of it makes.
    cost: int = 1


class Generator:
    """An object has a number and then a reference, which is never null. A function returns an object."""

    def __init__(self, b: Builder) -> None:
        self.b = b
        self.random = random.Random(int(sys.argv[2]))
        self.sum = b.declare_data("Sum", E["EXPORTED"])
        self.observe = b.function("observe", [], [POINTER], flags=E["NEVER_COLLECTS"])
        self.may_throw = b.function("mayThrow", [], [])
        self.allocate = b.function("allocate", [POINTER], [])
        self.begin(self.allocate)
        frame = b.operation(E["FRAMEADDR"], POINTER, [])
        b.end(b.call(b.function("collectAndAllocate", [POINTER], [POINTER]), [frame]))
        self.callees: list[Callee] = []
        self.variables: list[int] = []
        self.cost = self.pad = 0

    def begin(self, name: int) -> None:
        self.b.begin_function_with(name, words([E["FRAME_POINTER"], 0, 0, 0]))

    def pick(self, values: list[int]) -> int:
        chosen = self.random.randrange(len(values) + len(self.variables))
        return values[chosen] if chosen < len(values) else self.b.get(self.variables[chosen - len(values)])

    def note(self, number: int) -> None:
        b = self.b
        old = b.fetch(b.get_address(self.sum))
        b.put(b.apply("ADD", b.apply("MUL", old, b.number(31)), number), b.get_address(self.sum))

    def branch(self, values: list[int]) -> tuple[int, int]:
        b = self.b
        if self.random.randrange(3) == 0:
            return b.fork(b.compare(E["NE"], self.pick(values), self.pick(values)))
        return b.fork(b.compare(E["NE"], b.apply("AND", b.fetch(self.pick(values)), b.number(1)), b.number(0)))

    def statements(self, count: int, depth: int, outer: list[int], outer_links: list[int]) -> None:
        """`links` are the addresses of the second fields of objects."""
        b, values, links = self.b, list(outer), list(outer_links)
        for _ in range(count):
            kind = self.random.randrange(13 if depth else 10)
            if kind < 2:
                self.cost += 1
                values.append(b.mark_reference(b.call(self.allocate, [])))
            elif kind == 2 and self.callees and self.cost < 100:
                callee = self.random.choice(self.callees)
                self.cost += callee.cost
                values.append(b.mark_reference(b.call(callee.name, [self.pick(values) for _ in range(callee.count)])))
            elif kind == 3:
                b.set(self.random.choice(self.variables), self.pick(values))
            elif kind == 4:
                beyond = b.offset(self.pick(values), 3 * b.word_size)
                links.append(b.apply("SUB", beyond, b.number(2 * b.word_size)))
            elif kind == 5 and links:
                b.put(self.pick(values), self.random.choice(links))
            elif kind == 6 and links:
                values.append(b.mark_reference(b.fetch(self.random.choice(links))))
            elif kind == 7:
                b.call(self.observe, [b.fetch(self.pick(values))])
            elif kind == 8 and self.pad:
                b.call(self.may_throw, [])
            elif kind < 10:
                self.note(b.fetch(self.pick(values)))
            else:
                [self.choice, self.loop, self.attempt][kind - 10](depth - 1, values, links)
        for each in values[len(outer):]:
            if self.random.randrange(2):
                self.note(b.fetch(each))

    def choice(self, depth: int, values: list[int], links: list[int]) -> None:
        join = self.b.create_block()
        for way in self.branch(values):
            self.b.set_insert_block(way)
            self.statements(self.random.randrange(6), depth, values, links)
            self.b.jump(join)
        self.b.set_insert_block(join)

    def loop(self, depth: int, values: list[int], links: list[int]) -> None:
        b, before = self.b, self.cost
        left, again, done = b.create_variable(POINTER), b.create_block(), b.create_block()
        b.set(left, b.number(2))
        b.jump(again)
        b.set_insert_block(again)
        self.statements(6, depth, values, links)
        b.set(left, b.offset(b.get(left), -1))
        b.branch(b.compare(E["GT"], b.get(left), b.number(0)), again, done)
        b.set_insert_block(done)
        self.cost += self.cost - before

    def attempt(self, depth: int, values: list[int], links: list[int]) -> None:
        b, outer, join = self.b, self.pad, self.b.create_block()
        pad = self.pad = b.create_landing_pad([0], 0)
        b.set_landing_pad(pad)
        self.statements(8, depth, values, links)
        b.call(self.may_throw, [])
        b.jump(join)
        self.pad = outer
        b.set_landing_pad(outer)
        b.set_insert_block(pad)
        self.note(b.fetch(b.begin_catch(b.get_exception(pad))))
        b.end_catch()
        self.statements(3, depth, values, links)
        b.jump(join)
        b.set_insert_block(join)

    def define(self, number: int) -> Callee:
        b = self.b
        count, convention = self.random.choice([1, 2, 3, 12]), self.random.choice(["C", "TAIL", "TAIL"])
        made = Callee(b.function(f"f{number}", [POINTER], [POINTER] * count, convention), count, convention)
        self.begin(made.name)
        values = [b.mark_reference(b.get_param(each)) for each in range(count)]
        # The small ones are for the optimizer to inline.
        is_small = self.random.randrange(3) == 0
        self.variables = [b.create_reference() for _ in range(1 if is_small else self.random.choice([2, 30]))]
        self.cost = 1
        for each in self.variables:
            b.set(each, self.random.choice(values))
        if not is_small and self.random.randrange(4) == 0:
            b.put(b.number(0), b.operation(E["DYNAMIC_STACKALLOC"], POINTER, [b.number(40)]))
        self.statements(2 if is_small else 40, 0 if is_small else 2, values, [])
        for each in self.variables:
            self.note(b.fetch(b.get(each)))
        jumps = [each for each in self.callees if each.convention == convention == "TAIL" and each.cost < 100]
        if jumps and not is_small:
            callee = self.random.choice(jumps)
            self.cost += callee.cost
            b.tail_call(b.get_address(callee.name), b.signature([POINTER], [POINTER] * callee.count, "TAIL"),
                        [self.pick(values) for _ in range(callee.count)])
            b.end_function()
        else:
            b.end(self.pick(values))
        made.cost = self.cost
        return made


def build(b: Builder, _: str) -> None:
    generator = Generator(b)
    functions = []
    for number in range(int(sys.argv[3])):
        functions.append(generator.define(number))
        generator.callees = [each for each in functions if each.cost < 100]
    generator.begin(b.function("run", [], []))
    b.put(b.operation(E["FRAMEADDR"], POINTER, []), b.get_address(b.declare_data("FirstFrame", E["EXPORTED"])))
    for each in functions:
        arguments = [b.mark_reference(b.call(generator.allocate, [])) for _ in range(each.count)]
        generator.note(b.fetch(b.call(each.name, arguments)))
    b.end()


run_everywhere(build, lambda _: HERE / "Collector.cpp")
