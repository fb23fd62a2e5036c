"""Runs dag-dump on each case of a file, and checks the place and the words of its error.

Cases are separated by blank lines. A line `^ message` puts the caret under the line before it. A case that is
indented is the body of a function, and any other comes after the line `dag 1`, unless it starts with `!`.
"""

import subprocess
import sys
from pathlib import Path

BEFORE_BODY = ["dag 1", "data @g size 8", "function @f(i32, i64, v4i32, f64) {",
               "entry(a: i32, p: i64, v: v4i32, d: f64):"]
AFTER_BODY = ["  ret", "}"]


def find_problem(case: str) -> str:
    lines = case.splitlines()
    if lines[0].startswith(" "):
        lines = BEFORE_BODY + lines + AFTER_BODY
    elif lines[0] == "!":
        lines = lines[1:]
    else:
        lines = ["dag 1", *lines]
    [number] = [i for i, line in enumerate(lines) if line.lstrip().startswith("^")]
    indent, message = lines.pop(number).split("^ ", 1)
    wanted = f"dag-dump: error: case.dag:{number}:{len(indent) + 1}: {message}\n{lines[number - 1]}\n{indent}^\n"
    Path("case.dag").write_text("\n".join(lines) + "\n")
    done = subprocess.run(["dag-dump", "case.dag"], capture_output=True, text=True, check=False)
    if (done.returncode, done.stdout, done.stderr) == (1, "", wanted):
        return ""
    return f"wanted:\n{wanted}got status {done.returncode}:\n{done.stderr}\n"


def main() -> None:
    cases = [case for case in Path(sys.argv[1]).read_text().split("\n\n") if not case.startswith(";")]
    problems = "".join(map(find_problem, cases))
    print(f"{len(cases)} cases")
    sys.exit((problems or None) if cases else "the file has no cases")


if __name__ == "__main__":
    main()
