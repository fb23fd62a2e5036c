"""From dag-dump's JSON, prints what each line of assembly came from, and why an IR instruction has none."""

import json
import sys

stages = {stage["stage"]: stage for stage in json.load(sys.stdin)["functions"][0]["stages"]}
with_code = set()
fates: dict[int, str] = {}


def find_sources(name: str, position: int) -> tuple[set[str], set[int]]:
    """The causes on the way back, and the items of the IR."""
    item = stages[name]["items"][position]
    causes, ends = {item["cause"]} if "cause" in item else set(), {position} if name == "ir" else set()
    for origin in item["origins"]:
        more_causes, more_ends = find_sources(stages[name]["source"], origin)
        causes |= more_causes
        ends |= more_ends
    return causes, ends


ir = stages["ir"]["items"]
for line in stages["assembly"]["items"]:
    found_causes, found = find_sources("assembly", line["id"])
    with_code |= found
    print(line["text"], "<-", "; ".join([*sorted(found_causes), *(ir[each]["text"] for each in sorted(found))]))
for stage_name, stage in stages.items():
    for fated in stage["items"]:
        if "fate" in fated:
            fates.update(dict.fromkeys(find_sources(stage_name, fated["id"])[1] - with_code, fated["fate"]))
for each in sorted(fates):
    print(f"{ir[each]['text']}: {fates[each]}")
