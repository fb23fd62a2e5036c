// The JSON of docs/dag-dump.md with indexes, and the walk from stage to stage.

/** Filtering leaves gaps among the ids. */
const indexById = (list) => new Map(list.map((each) => [each.id, each]));

class Stage {
  constructor(json) {
    Object.assign(this, json);
    this.name = json.stage;
    this.lineById = indexById(this.lines);
    this.itemById = indexById(this.items);
    this.blockById = indexById(this.blocks);
    this.nodeById = indexById(this.nodes);
    this.blockByName = new Map(this.blocks.map((block) => [block.name, block]));
    this.blockByLine = new Map(this.blocks.map((block) => [block.line, block]));
    this.itemsByLine = groupBy(this.items, (item) => item.line);
    this.nodesByBlock = groupBy(this.nodes, (node) => node.block);
    this.nodesByItem = groupBy(this.nodes, (node) => node.item);
    /** By item of the source stage. */
    this.heirs = new Map();
    for (const item of this.items) for (const origin of item.origins) append(this.heirs, origin, item.id);
  }

  /** In the order of the text. */
  getItems(ids) {
    return [...ids].sort((a, b) => a - b).flatMap((id) => this.itemById.get(id) ?? []);
  }

  /** The block of that name, or else the one that it was split off. */
  findBlock(name) {
    return this.blockByName.get(name) ?? this.blockByName.get(name?.replace(/\$\d+$/, ""));
  }

  /** The blocks as text, with the nodes numbered in the order in which they are named. */
  getBody() {
    const numbers = new Map();
    const renumber = (name) => numbers.get(name) ?? numbers.set(name, `t${numbers.size}`).get(name);
    this.body ??= this.lines.filter((line) => line.id >= this.blocks[0]?.line)
      .map((line) => line.text.replace(/\bt\d+\b/g, renumber)).join("\n");
    return this.body;
  }
}

/** One function, compiled one way. */
class Run {
  constructor(json, title) {
    this.title = title;
    this.list = json.stages.map((stage) => new Stage(stage));
    this.stages = new Map(this.list.map((stage) => [stage.name, stage]));
    // A line of assembly has the cause of its instruction.
    for (const item of this.stages.get("assembly")?.items ?? []) {
      const { cause, why } = this.stages.get("allocated").itemById.get(item.origins[0]) ?? {};
      Object.assign(item, { cause, why });
    }
  }

  /** The stage before it, if that has the same text. */
  findTwin(name) {
    const stage = this.stages.get(name), before = this.list[this.list.indexOf(stage) - 1];
    return before?.nodes.length && before.lines.length === stage.lines.length &&
      before.getBody() === stage.getBody() ? before : undefined;
  }

  /** The stage that the subjects of a stage's folds, and the items of its nodes, belong to. */
  getFoldedStage(stage) {
    return this.stages.get(stage.source) ?? stage;
  }
  getDrawnStage(stage) {
    return stage.groups.length ? this.stages.get(stage.source) : stage;
  }

  /** By the name of each stage, the items that `ids` came from or became. */
  follow(name, ids) {
    const trail = new Map([[name, new Set(ids)]]);
    for (let stage = this.stages.get(name); this.stages.has(stage.source); stage = this.stages.get(stage.source))
      trail.set(stage.source, new Set(stage.getItems(trail.get(stage.name)).flatMap((item) => item.origins)));
    for (const stage of this.list)
      if (!trail.has(stage.name))
        trail.set(stage.name, new Set([...trail.get(stage.source) ?? []].flatMap((id) => stage.heirs.get(id) ?? [])));
    return trail;
  }
}

/** The trail in `to` of what `trail` marks in `from`, by way of the first stage that both have. */
function crossOver(trail, from, to, allRows, isFromLeft) {
  const [name, rows] = from.list.map((stage) => [stage.name, allRows[stage.name]]).find(([, found]) => found);
  const here = from.stages.get(name), there = to.stages.get(name);
  const partners = new Map(rows.map(([left, right]) => (isFromLeft ? [left, right] : [right, left])));
  return to.follow(name, here.getItems(trail.get(name)).flatMap((item) => {
    const place = here.itemsByLine.get(item.line).indexOf(item);
    return there.itemsByLine.get(partners.get(item.line))?.[place]?.id ?? [];
  }));
}

