// What became of the choice, and why. Each entry gives its answer first, and the way there on request.

const MAX_ENTRIES = 12;
const HINT = "Click a line or a node to see what it came from, what it became, and why. Press ? for the keys.";

const code = (text) => element("code", "", text);
const faint = (text) => element("span", "faint", text);

function reveal(summary, entries) {
  return element("details", "", element("summary", "", summary), ...entries);
}

class Answer {
  constructor(root, workspace) {
    Object.assign(this, { root, workspace });
  }

  show(choice) {
    this.root.scrollTop = 0;
    if (!choice) return this.root.replaceChildren(element("p", "faint", HINT));
    const { run, stage, ids, blockName } = choice;
    Object.assign(this, { run, stage, trail: choice.trails.get(run), list: element("dl") });
    const [item] = stage.getItems(ids);
    const place = `${stage.name}${item ? `, block ${blockName}` : ""}${choice.trails.size > 1 ? `, ${run.title}` : ""}`;
    this.root.replaceChildren(element("h2", "", code(item?.text ?? `block ${blockName}`), " ", faint(place)), this.list);
    if (!item) return this.addNeighbours(stage.findBlock(blockName));
    this.addCauses();
    this.addFates();
    this.addPatterns();
    this.addFolds();
    this.addRegisters();
    for (const each of new Set([run.list[0], run.list.at(-1), ...run.list]))
      if (each !== stage && (each.name !== "legalized" || this.workspace.open.has(each.name)))
        this.add(each.name, this.getMarked(each).map((marked) => this.link(each, marked)));
  }

  getMarked(stage) {
    return stage ? stage.getItems(this.trail.get(stage.name)) : [];
  }

  /** An entry is a list of nodes and strings, or one. */
  add(label, entries) {
    if (!entries.length) return;
    const rows = entries.slice(0, 20 * MAX_ENTRIES).map((entry) => element("div", "entry", ...[entry].flat()));
    const value = element("dd", "", ...rows.slice(0, MAX_ENTRIES));
    if (rows.length > MAX_ENTRIES) value.append(reveal(`${entries.length - MAX_ENTRIES} more`, rows.slice(MAX_ENTRIES)));
    value.dataset.about = label;
    this.list.append(element("dt", "", label), value);
  }

  link(stage, item, text = item.text) {
    return button(code(text), () => this.workspace.choose(this.run, stage, [item.id]), "link");
  }

  addNeighbours(block) {
    const { run, stage } = this, go = (other) => button(code(other.name), () => this.workspace.chooseBlock(run, stage, other), "link");
    const names = (blocks) => (blocks.length ? [[...new Set(blocks)].flatMap((other) => [go(other), " "])] : []);
    this.add("comes from", names(stage.blocks.filter((other) => other.successors.includes(block.id))));
    this.add("goes to", names(block.successors.flatMap((id) => stage.blockById.get(id) ?? [])));
  }

  /** Of the choice and what it came from. What the allocator adds later is under "registers". */
  addCauses() {
    const stages = this.run.list.slice(0, this.run.list.indexOf(this.stage) + 1);
    const causes = stages.flatMap((stage) => this.getMarked(stage)).filter((item) => item.cause);
    for (const [cause, items] of groupBy(causes, (item) => item.cause)) this.add(cause, [...new Set(items.map((item) => item.why))]);
  }

  addFates() {
    const stages = this.run.list.slice(this.run.list.indexOf(this.stage));
    const fated = stages.flatMap((stage) => this.getMarked(stage).filter((item) => item.fate).map((item) => ({ stage, item })));
    const hasCode = this.getMarked(this.run.list.at(-1)).length;
    this.add(hasCode ? "on the way" : "no code", [...groupBy(fated, ({ item }) => item.fate)].map(([fate, found]) => {
      const links = found.filter(({ stage }) => stage !== this.stage).slice(0, 4)
        .flatMap(({ stage, item }) => [" ", this.link(stage, item, shorten(item.name || item.text, 40))]);
      return [...links, links.length ? `: ${fate}` : fate];
    }));
  }

  addPatterns() {
    const stage = this.run.stages.get("selected");
    if (!stage) return;
    const made = this.trail.get(stage.name), roots = this.trail.get(stage.source);
    const groups = stage.groups.filter((group) => (group.items.length ? group.items.some((id) => made.has(id)) : roots.has(group.root)));
    // A constant or a comparison serves another pattern, which is the answer.
    const serves = (group) => !group.subject.match(/^\S+: /);
    groups.reverse().sort((a, b) => serves(a) - serves(b));
    this.add("pattern", [...groupBy(groups, (group) => `${group.location} ${group.pattern}`).values()].map((alike) => {
      const [{ name, location, pattern, items }] = alike;
      const failures = [...new Set(alike.flatMap((group) => group.attempts.slice(0, -1)))];
      const entry = [element("strong", "", items.length ? name : "no code"), " ", faint(location),
        alike.length > 1 ? ` ${alike.length} times ` : " ", code(pattern)];
      if (failures.length) entry.push(reveal(`${failures.length} tried before it`, failures.map((text) => element("div", "", code(text)))));
      return entry;
    }));
  }

  addFolds() {
    const sweep = this.stage.name === "legalized" ? "legalized" : "combined";
    const found = ["built", sweep].flatMap((name) => this.run.stages.get(name) ?? []).flatMap((stage) => {
      const marked = this.trail.get(this.run.getFoldedStage(stage).name);
      return stage.folds.flatMap((fold) => {
        const isSubject = marked.has(fold.subject);
        if (!isSubject && !fold.removed.some((id) => marked.has(id))) return [];
        const verb = !isSubject || fold.after === "nothing" ? "removed" : stage.name === "built" ? "made" : "changed";
        return [{ fold, effect: `${verb} it on the way to ${stage.name}` }];
      });
    });
    this.add("fold", [...groupBy(found, ({ fold }) => `${fold.name} ${fold.before} ${fold.after}`).values()].map(([{ fold, effect }]) => {
      const name = element("strong", "", fold.name);
      name.title = fold.rule;
      return [name, " ", faint(fold.location), ` ${effect}`, element("div", "", code(fold.before), " → ", code(fold.after))];
    }));
  }

  addRegisters() {
    const { stages, list } = this.run, allocated = stages.get("allocated");
    if (!allocated) return;
    const values = this.getMarked(stages.get("selected")).filter((item) => item.why);
    const isLater = list.indexOf(allocated) > list.indexOf(this.stage);
    const moves = isLater ? this.getMarked(allocated).filter((item) => item.cause) : [];
    this.add("registers", [
      ...new Set(values.map((item) => item.why)),
      ...[...groupBy(moves, (item) => `${item.cause}: ${item.why}`)].map(([text, items]) => [`${text} `,
        ...[...groupBy(items, (item) => item.block)].slice(0, 8).flatMap(([block, [item]]) =>
          [this.link(allocated, item, allocated.blockById.get(block).name), " "])]),
    ]);
  }
}

