"""Uses the pages of dag-dump as a person would.

browse.py jobs FOLDER   checks the pages that page.test has written there
browse.py names PAGE    prints the title, and checks that no name became markup
"""

import re
import sys
from pathlib import Path

from browser import Browser, start

STAGES = ["ir", "built", "legalized", "combined", "selected", "allocated", "assembly"]


def lit(window: Browser, stage: str) -> str:
    """What is marked, and can be seen."""
    return window.visible(f"[data-stage={stage}] .item:is(.related, .chosen)")


def answer(window: Browser, about: str) -> str:
    return window.visible(f"#answer [data-about='{about}'] .entry")


def view(window: Browser) -> list[float]:
    box = window.evaluate("document.querySelector('#graph svg').getAttribute('viewBox')")
    return [float(each) for each in box.split()]


def check_following(window: Browser) -> None:
    assert window.visible(".column h2").split() == ["ir", "assembly"]
    for is_all in (False, True):
        window.click("[data-stage=ir] .item", "%product = mul")
        assert "imull" in lit(window, "assembly") and "%product" in lit(window, "ir")
        assert re.match(r"IMUL32r\w X86Arith.td:\d+", answer(window, "pattern")), answer(window, "pattern")
        assert "mul" in window.visible("#graph .node.related")
        window.click("[data-stage=assembly] .item", "cmpq")
        assert "icmp ult" in lit(window, "ir") and "mul" not in lit(window, "ir") and "cmpq" in lit(window, "assembly")
        if not is_all:
            window.click("#all")
    assert window.texts(".column h2") == STAGES
    assert window.texts(".collapsed .folded") == ["combined = legalized"]
    assert "setcc" in lit(window, "built")
    window.click("#all")

    window.click("[data-stage=ir] .item", "%element")
    window.click("#graph .node", "shl")
    assert lit(window, "ir").startswith("%address") and "(%rdi," in lit(window, "assembly")
    assert "folded into its user" in answer(window, "on the way")
    window.click("[data-stage=ir] .item", "i64 %count")
    assert "parameter" in answer(window, "no code")
    window.press("Escape")
    assert not window.texts(".related, .chosen")


def check_pictures(window: Browser) -> None:
    window.click("#map .block", "loop")
    assert window.texts("#graph h2") == ["block loop"]
    window.click("#graph .fit")
    whole = view(window)
    assert len(window.find_visible("#graph .node")) == len(window.texts("#graph .node"))
    window.drag("#graph .picture", 50, -50)
    assert view(window)[0] < whole[0] and view(window)[1] > whole[1] and view(window)[2] == whole[2]
    window.mouse("mouseWheel", deltaX=0, deltaY=-300, **window.locate("#graph .picture"))
    window.settle()
    assert view(window)[2] < whole[2]
    # A fit takes effect when there is something to see.
    window.press("p", "f")
    assert not window.visible("#graph .node")
    window.press("p")
    assert view(window) == whole

    height = window.evaluate("document.querySelector('#answer').offsetHeight")
    window.drag("#answer-edge", 0, -100)
    assert window.evaluate("document.querySelector('#answer').offsetHeight") == height + 100
    window.drag("#answer-edge", 0, 100)
    paper = "getComputedStyle(document.body).backgroundColor"
    window.set_dark(True)
    assert max(map(int, re.findall(r"\d+", window.evaluate(paper)))) < 64
    window.set_dark(False)
    assert window.evaluate(paper) == "rgb(255, 255, 255)"


def check_searching(window: Browser) -> None:
    assert window.search("VOLATILE") == "1 found"
    window.click("#stages button", "built")
    assert window.texts("#matches") == ["2 found"]
    window.press("/", "Enter", "Enter")
    assert window.texts("#matches") == ["2 of 2"] and "store<" in lit(window, "built")
    window.click("#stages button", "ir")
    assert window.texts("#matches") == ["1 of 1"] and len(window.texts(".match")) == 1
    window.click("#stages button", "built")
    assert window.texts("#matches")[0].startswith("0 found, but some in ir, built")
    window.click("#stages button", "ir")

    assert window.search("done:") == "2 found"
    window.press("Enter")
    assert window.texts("#graph h2") == ["block done"]
    window.click("[data-stage=ir] .item", "%product")
    assert window.search(answer(window, "pattern").split()[1]) == "1 found"
    window.press("Enter")
    assert window.visible(".item.chosen").startswith("imull")
    window.press("Escape", "Escape")


def check_keyboard(window: Browser) -> None:
    window.press("ArrowLeft", "Home", *["ArrowDown"] * 8)
    assert window.visible(".item.chosen").startswith("%product"), window.visible(".item.chosen")
    window.press("ArrowRight")
    assert window.visible(".item.chosen").startswith("imull")
    window.press("4", "ArrowLeft")
    assert "i32 = mul" in window.visible("[data-stage=combined] .item.chosen")
    window.press("4", "]", "g")
    assert window.texts("#graph h2, #graph [aria-pressed=true]") == ["block done", "built"]
    window.press("?")
    assert "All stages" in window.visible("#keys dd")
    window.press("Escape", "l")
    assert re.search(r"sum3\d+\nfar1\d+", window.visible("#functions tbody tr"))
    window.press("ArrowDown", "ArrowDown", "Enter")
    assert window.texts("#name") == ["far"]

    reached = set()
    for _ in range(30):
        window.press("Tab")
        reached.add(window.evaluate("document.activeElement.id || document.activeElement.className"))
    assert {"text", "answer", "answer-edge", "picture", "fit", "all", "search"} <= reached, reached


def check_folds(window: Browser) -> None:
    window.click("[data-stage=ir] .item", "%wide")
    assert re.search(r"ConcatOfKnownLanes VectorFolds.cpp:\d+ made it.*\(concat_vectors:v4i16 .*undef\) → "
                     r"\(BUILD_VECTOR t1, t2, undef, undef\)", answer(window, "fold")), answer(window, "fold")
    window.click("[data-stage=ir] .item", "%one")
    assert re.findall(r"InsertIntoBuildVector \S+ (\w+) it", answer(window, "fold")) == ["made", "removed"]
    assert window.search("ShuffleIsConcat") == "1 found"


def check_large(window: Browser) -> None:
    assert len(window.find_visible("#functions tbody tr")) == 2
    window.click("#functions tbody tr", "run")
    assert len(window.texts("#map .block")) > 150
    # The constant is at the end of a line far down.
    assert window.search("7075") == "2 found"
    window.press("Enter", "Escape")
    assert "xor" in lit(window, "ir") and "$7075" in lit(window, "assembly")
    assert "xor" in window.visible("#graph .node.related")
    name = window.visible("#map .block.current")
    assert name.isdigit() and window.texts("#graph h2") == [f"block {name}"]
    window.press("a")
    for stage in STAGES:
        if window.texts(f"[data-stage={stage}]:not(.collapsed)"):
            assert re.match(rf"(\.L)?{name}\b", window.texts(f"[data-stage={stage}] .header.current")[0])
    assert "xor" in lit(window, "ir") and "$7075" in lit(window, "assembly")

    # A match in a column that has slid under the last one, and past the edge of its text.
    window.search("<@next>")
    window.press("Enter")
    assert window.evaluate("document.querySelector('[data-stage=built] .text').scrollLeft") > 0
    window.press("Escape", "ArrowRight", "ArrowRight", "ArrowRight")
    assert "CALL" in lit(window, "allocated") and "call" in lit(window, "assembly")

    window.press("a")
    window.search("(%rsp)")
    window.press("Enter")
    assert answer(window, "spill") and "lives across a call of @next" in answer(window, "registers")
    window.evaluate("document.querySelector('#answer').scrollTop = 50")
    window.press("Enter")
    assert window.evaluate("document.querySelector('#answer').scrollTop") == 0


def check_comparing(window: Browser) -> None:
    assert re.fullmatch(r"x86_64\S* -O2\naarch64\S* -O2", window.visible(".run"))
    assert window.visible("[data-stage=ir] .note") == "the same in both runs"
    assert ".Lloop:" in window.visible(".line:not(.differs)") and "imull" in window.visible(".differs")
    window.click("[data-stage=assembly] .item", "ldr")
    assert re.search(r"imull \(%rdi.*\nldr w", lit(window, "assembly")), lit(window, "assembly")
    assert "AArch64" in answer(window, "pattern")
    window.press("d", "d")
    assert window.visible(".differs .item.chosen")


def check_focus(window: Browser) -> None:
    # The load is drawn with its pattern, but is not in the text.
    window.click("#graph .node", "load")
    assert "imull" in lit(window, "assembly") and answer(window, "pattern").startswith("IMUL32rm")


def check_refusal(window: Browser) -> None:
    assert window.texts("#functions tbody button") == ["before", "after"]
    assert "in function 'refused'" in window.visible("#refusals p")
    window.click("#functions tbody tr", "after")
    window.click("[data-stage=ir] .item", "%next")
    assert "1(%rdi)" in lit(window, "assembly") and not answer(window, "fold")
    assert window.visible("[data-stage=assembly] .note") == "only in the first run"


def main() -> None:
    given = Path(sys.argv[2])
    with start() as window:
        if sys.argv[1] == "names":
            window.open(given)
            print(window.texts("#name")[0])
            window.click("[data-stage=ir] .item", "load")
            window.press("a", "l")
            assert not window.texts("img, b, i") and "<!--" in window.texts("[data-stage=ir] .item")[0]
            assert window.texts("#map .block") == ["_i_$1", "é", "_i_"]
            return
        window.open(given / "functions.html", "sum")
        for check in (check_following, check_pictures, check_searching, check_keyboard):
            check(window)
        for name, check in (("vectors", check_folds), ("machine", check_large), ("compare", check_comparing),
                            ("focus", check_focus), ("refused", check_refusal)):
            window.open(given / f"{name}.html")
            check(window)


if __name__ == "__main__":
    main()
