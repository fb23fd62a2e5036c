"""calls.py BUILD: builds the functions that Calls.cpp runs."""

from collections.abc import Callable
from ctypes import c_double

from capi import E, HERE, POINTER, VOID, Builder, floating, integer, run_everywhere, words

I32, I64, F64 = integer(32), integer(64), floating(64)


def build_tags(b: Builder, _: str) -> None:
    """`fail(Which, Address)` does one of these to the address, and tags that with `Which` times 2^32 + 1."""
    ones, report = b.declare_data("Ones", E["EXPORTED"]), b.function("reportCaller", [], [])
    fail = b.function("fail", [], [POINTER, POINTER])
    b.begin_function(fail)
    address, done = b.get_param(1), b.create_block()

    def load(kind: int) -> None:
        b.read(kind, address, 1, 0)

    def masked() -> None:
        lanes = 4 << 32 | I32
        enabled = b.compare(E["NE"], b.read(lanes, b.get_address(ones), 16, 0), b.get_integer(lanes, 0))
        b.access(E["MLOAD"], lanes, [address, enabled, b.get_undefined(lanes)], 4, 0)

    def trap() -> None:
        b.operation(E["TRAP"], VOID, [])

    ways: list[Callable[[], object]] = [
        trap, trap, trap,
        lambda: load(POINTER), lambda: load(POINTER), lambda: load(F64), lambda: load(integer(200)), masked,
        lambda: b.put(b.number(1), address), lambda: b.write(b.get_integer(integer(24), 0), address, 1, 0),
        lambda: b.read_in_order(I32, address, E["ACQUIRE"]),
        lambda: b.update_in_order(E["XOR"], address, b.number(1), E["RELAXED"]),
        lambda: b.compare_exchange(address, b.number(1), b.number(2), E["ACQUIRE"]),
        lambda: b.operation(E["MEMSET"], VOID, [address, b.get_integer(integer(8), 0), b.number(8)]),
        lambda: b.call(report, []), lambda: b.call(report, [])]
    for number, way in enumerate(ways, 1):
        this, other = b.fork(b.compare(E["EQ"], b.get_param(0), b.number(number)))
        b.set_insert_block(this)
        way()
        b.tag_last(number << 32 | number)
        b.jump(done)
        b.set_insert_block(other)
    b.jump(done)
    b.set_insert_block(done)
    b.end()

    # The optimizer may inline these checks, and must still tell them apart.
    checks = [b.function(f"check{number}", [POINTER], [POINTER]) for number in range(2)]
    for number, check in enumerate(checks):
        b.begin_function(check)
        b.trap_if(b.compare(E["EQ"], b.get_param(0), b.number(number)), 100 + number)
        loaded = b.fetch(b.get_param(0))
        b.tag_last(200 + number)
        b.end(b.offset(loaded, 1))
    b.begin_function(b.function("checkBoth", [POINTER], [POINTER, POINTER]))
    b.end(b.apply("ADD", *(b.call(check, [b.get_param(number)]) for number, check in enumerate(checks))))

    # It may peel this loop, whose check and load are the same each time.
    b.begin_function(b.function("checkInLoop", [], [POINTER, POINTER]))
    left, again, done = b.create_variable(POINTER), b.create_block(), b.create_block()
    b.set(left, b.get_param(1))
    b.jump(again)
    b.set_insert_block(again)
    b.trap_if(b.compare(E["EQ"], b.get_param(0), b.number(0)), 300)
    b.fetch(b.get_param(0))
    b.tag_last(301)
    b.trap_if(b.compare(E["EQ"], b.get(left), b.number(5)), 302)
    b.set(left, b.offset(b.get(left), -1))
    b.branch(b.compare(E["GT"], b.get(left), b.number(0)), again, done)
    b.set_insert_block(done)
    b.end()


def build_tail_calls(b: Builder, _: str) -> None:
    """A ring of functions, each of which adds up its arguments in the pinned register, and jumps to the next."""
    pair = b.declare_c_struct(words([I32, 0, I32, 4]), 2, 8, 4)
    large = b.declare_c_struct(words([word for at in range(8) for word in (I32, 4 * at)]), 8, 32, 4)
    ring: list[list[int]] = [[], [I32] * 20, [F64, I64] * 9, [pair, I32, large], [I64, integer(200), I64]]
    functions = [b.function(f"ring{number}", [large], [POINTER, *params], "TAIL") for number, params in enumerate(ring)]
    numbers = b.declare_data("Numbers", E["EXPORTED"])
    for number, params in enumerate(ring):
        b.begin_function(functions[number])
        b.pin_register(0, 0)
        for at, kind in enumerate(params, 1):
            value = b.get_param(at)
            value = (b.read(I32, b.offset(value, 4), 4, 0) if kind in (pair, large) else
                     b.operation(E["FP_TO_SINT"], I32, [value]) if kind == F64 else
                     value if kind == I32 else b.operation(E["TRUNCATE"], I32, [value]))
            value = b.operation(E["ZERO_EXTEND"], POINTER, [value]) if b.word_size == 8 else value
            b.set_pinned(b.apply("ADD", b.get_pinned(), b.apply("MUL", value, b.number(at))))
        last, more = b.fork(b.compare(E["EQ"], b.get_param(0), b.number(0)))
        b.set_insert_block(more)
        following = (number + 1) % len(ring)
        arguments = [b.get_address(numbers) if kind in (pair, large) else
                     b.get_float(kind, c_double(at)) if kind == F64 else b.get_integer(kind, at)
                     for at, kind in enumerate(ring[following], 1)]
        b.tail_call(b.get_address(functions[following]), b.signature([large], [POINTER, *ring[following]], "TAIL"),
                    [b.offset(b.get_param(0), -1), *arguments])
        b.set_insert_block(last)
        b.end(b.get_address(numbers))
    b.begin_function(b.function("goRound", [POINTER], [POINTER]))
    b.pin_register(0, 1)
    b.set_pinned(b.number(0))
    returned = b.call(functions[0], [b.get_param(0)])
    b.put(b.read(POINTER, b.offset(returned, 32 - b.word_size), 4, 0), b.get_address(b.declare_data("Last", 0)))
    b.end(b.get_pinned())


def build_pinned(b: Builder, triple: str) -> None:
    """`crowded` wants every register, and `withPinned` calls it by way of C++, which may throw."""
    name = {"x86_64": "rbx", "aarch64": "x21", "riscv64": "s5", "thumbv7a": "r10"}[triple.partition("-")[0]]
    through = b.function("callThrough", [], [POINTER])
    b.begin_function(b.function("crowded", [], [POINTER]))
    b.pin_register(name, 0)
    held = [b.read(POINTER, b.offset(b.get_param(0), at * b.word_size), b.word_size, 1) for at in range(40)]
    for each in held:
        b.set_pinned(b.apply("ADD", b.get_pinned(), b.apply("MUL", each, each)))
    b.end()
    b.begin_function(b.function("withPinned", [POINTER], [POINTER, POINTER]))
    b.pin_register(name, 1)
    b.set_pinned(b.number(1000))
    b.call_address(b.get_param(0), b.signature([], [POINTER]), [b.get_param(1)])
    total = b.get_pinned()
    b.call(through, [total])
    b.end(total)


def build_catches(b: Builder, _: str) -> None:
    """`catches(Which)` returns a number for each way that `thrower(Which)` may end, and logs its cleanup."""
    thrower, log = b.function("thrower", [I32], [I32]), b.function("logCleanup", [], [I32])
    of_int, of_double = (b.declare_data(name, E["EXPORTED"]) for name in ("_ZTIi", "_ZTId"))
    b.begin_function(b.function("catches", [I32], [I32]))
    step, join = b.create_variable(I32), b.create_block()
    first, second = b.create_landing_pad([of_double], 0), b.create_landing_pad([of_int, of_double], 1)
    for number, pad in enumerate((first, second, second), 1):
        b.set(step, b.get_integer(I32, 100 * number))
        b.set_landing_pad(pad)
        result = b.call(thrower, [b.get_param(0) if number == 2 else b.get_integer(I32, 0)])
    b.set_landing_pad(0)
    b.set(step, b.apply("ADD", b.get(step), result))
    b.jump(join)
    b.set_insert_block(first)
    b.unreachable()
    b.set_insert_block(second)
    position = b.get_result(b.get_exception(second), 1)
    caught, passes = b.fork(b.compare(E["NE"], position, b.get_integer(I32, 0)))
    b.set_insert_block(passes)
    b.call(log, [b.get(step)])
    b.resume(b.get_exception(second))
    b.set_insert_block(caught)
    low = b.read(I32, b.begin_catch(b.get_exception(second)), 4, 0)
    b.end_catch()
    b.set(step, b.apply("ADD", b.apply("ADD", b.get(step), position), low))
    b.jump(join)
    b.set_insert_block(join)
    b.end(b.get(step))


def build(b: Builder, triple: str) -> None:
    for part in (build_tags, build_tail_calls, build_pinned, build_catches):
        part(b, triple)


run_everywhere(build, lambda _: HERE / "Calls.cpp")
