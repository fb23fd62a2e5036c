// The text of a stage. Only the lines that are in view are in the document, so its length costs nothing.

const LINE_HEIGHT = 17, TEXT_CHARACTER_WIDTH = 7.22, MAX_TICKS = 200;

/** The text of one run. */
class Listing {
  /** A row is `{line, differs}`. It has no line where only the other run has one. */
  constructor(workspace, run, stage, rows) {
    Object.assign(this, { workspace, run, stage, rows, chosen: new Set(), related: new Set(), matches: new Map() });
    this.rowOfLine = new Map(rows.map((row, place) => [row.line?.id, place]));
    this.window = element("div", "window");
    this.sheet = element("div", "sheet", this.window);
    this.sheet.style.height = `${rows.length * LINE_HEIGHT}px`;
    this.length = greatest(stage.lines.map((line) => line.text.length + (stage.itemsByLine.get(line.id)?.[0].cause?.length ?? -2) + 3));
    this.sheet.style.width = `${this.length}ch`;
    this.scroller = element("div", "text", this.sheet);
    this.scroller.tabIndex = 0;
    this.scroller.setAttribute("aria-label", stage.name);
    this.ticks = element("div", "ticks");
    this.root = element("div", "listing", this.scroller, this.ticks);
    this.scroller.addEventListener("scroll", () => this.render());
    this.scroller.addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => this.render(true)).observe(this.scroller);
  }

  render(isStale) {
    const spare = 20, top = Math.floor(this.scroller.scrollTop / LINE_HEIGHT);
    if (!isStale && Math.abs(top - this.top) < spare / 2) return;
    this.top = top;
    const first = Math.max(0, top - spare), end = top + Math.ceil(this.scroller.clientHeight / LINE_HEIGHT) + spare;
    this.window.style.top = `${first * LINE_HEIGHT}px`;
    this.window.replaceChildren(...this.rows.slice(first, end).map((row) => this.makeRow(row)));
  }

  makeRow({ line, differs }) {
    const row = element("div", differs ? "line differs" : "line");
    if (!line) return element("div", "line absent");
    const { stage, workspace } = this, block = stage.blockByLine.get(line.id), match = this.matches.get(line.id);
    if (block) {
      row.classList.add("header");
      row.classList.toggle("current", block.name === workspace.choice?.blockName);
      row.addEventListener("click", () => workspace.chooseBlock(this.run, stage, block, this));
    }
    row.classList.toggle("match", match !== undefined);
    let rest = line.text;
    for (const item of stage.itemsByLine.get(line.id) ?? []) {
      const start = rest.indexOf(item.text), span = element("span", "item", item.text);
      span.classList.toggle("chosen", this.chosen.has(item.id));
      span.classList.toggle("related", this.related.has(item.id));
      span.addEventListener("click", (event) => {
        event.stopPropagation();
        workspace.choose(this.run, stage, [item.id], this);
      });
      row.append(rest.slice(0, start), span);
      rest = rest.slice(start + item.text.length);
      if (item.cause && !rest) row.append(element("span", "cause", `  ${item.cause}`));
    }
    row.append(rest);
    return row;
  }

  mark(chosen, related) {
    Object.assign(this, { chosen, related });
    const items = this.stage.getItems(related);
    const places = new Set(items.map((item) => Math.round(MAX_TICKS * this.rowOfLine.get(item.line) / this.rows.length)));
    const isLong = this.rows.length * LINE_HEIGHT > this.scroller.clientHeight;
    this.ticks.replaceChildren(...[...isLong ? places : []].map((place) => {
      const tick = element("div");
      tick.style.top = `${100 * place / MAX_TICKS}%`;
      return tick;
    }));
    this.render(true);
  }

  /**
   * The mark to show: one in the chosen block, and the value's own instruction before a copy of it. Of what went into
   * the choice, the last is its root.
   */
  findMainMark() {
    const { choice } = this.workspace, items = this.stage.getItems(this.chosen.size ? this.chosen : this.related);
    const score = (item) => 2 * !item.cause + (this.stage.blockById.get(item.block)?.name === choice.blockName);
    const { names } = this.workspace, isEarlier = names.indexOf(this.stage.name) < names.indexOf(choice?.stage.name);
    return (isEarlier ? items.reverse() : items).reduce((best, item) => (!best || score(item) > score(best) ? item : best), undefined);
  }

  revealChoice() {
    const item = this.findMainMark(), block = this.stage.findBlock(this.workspace.choice?.blockName);
    if (!item) return block && this.reveal(block.line, "");
    // The other marks come into view as far as they are near.
    const row = this.rowOfLine.get(item.line), reach = this.scroller.clientHeight / LINE_HEIGHT / 3;
    const near = this.stage.getItems(this.related).map(({ line }) => this.rowOfLine.get(line)).filter((other) => Math.abs(other - row) < reach);
    if (near.length) this.revealRows(near[0], near.at(-1));
    this.reveal(item.line, item.text);
  }

  /** Scrolls both ways, to `text` within a line. */
  reveal(line, text) {
    const { scroller } = this;
    this.revealRows(this.rowOfLine.get(line));
    const start = Math.max(0, this.stage.lineById.get(line).text.toLowerCase().indexOf(text.toLowerCase()));
    const left = start * TEXT_CHARACTER_WIDTH, right = left + Math.min(text.length * TEXT_CHARACTER_WIDTH, scroller.clientWidth / 2);
    if (right < scroller.clientWidth - 12) scroller.scrollLeft = 0;
    else if (left < scroller.scrollLeft || right > scroller.scrollLeft + scroller.clientWidth - 12)
      scroller.scrollLeft = left - scroller.clientWidth / 4;
  }

  revealRows(first, last = first) {
    const { scroller } = this, room = scroller.clientHeight, top = first * LINE_HEIGHT, height = (last - first + 1) * LINE_HEIGHT;
    if (top < scroller.scrollTop || top + height > scroller.scrollTop + room) scroller.scrollTop = top - (room - height) / 2.5;
    this.render();
  }

  press(event) {
    const page = Math.floor(this.scroller.clientHeight / LINE_HEIGHT), { items } = this.stage;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: items.length, Home: -items.length }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(step || ARROWS[event.key])) return;
    event.preventDefault();
    if (!step && event.shiftKey) return this.scroller.scrollBy(80 * ARROWS[event.key][0], 0);
    if (!step) return this.workspace.stepSideways(this, ARROWS[event.key][0]);
    // Without a mark, the first step leads to the chosen block, or to the top of what is in view.
    const block = this.stage.findBlock(this.workspace.choice?.blockName), now = items.indexOf(this.findMainMark());
    const top = this.rowOfLine.get(block?.line ?? -1) ?? this.scroller.scrollTop / LINE_HEIGHT;
    const start = items.findIndex((item) => this.rowOfLine.get(item.line) >= top);
    const next = items[clamp(now < 0 ? start + step - Math.sign(step) : now + step, 0, items.length - 1)];
    if (next) this.workspace.choose(this.run, this.stage, [next.id]);
  }
}

/** One stage: the text of one run, or of two side by side. */
class Column {
  constructor(workspace, name) {
    const { runs } = workspace, pairs = workspace.rows[name], stages = runs.map((run) => run.stages.get(name));
    this.name = name;
    this.differences = (pairs ?? []).flatMap(([, , isSame], row) => (isSame ? [] : [row]));
    this.listings = this.differences.length
      ? runs.map((run, side) => new Listing(workspace, run, stages[side],
        pairs.map((pair) => ({ line: stages[side].lineById.get(pair[side]), differs: !pair[2] }))))
      : [new Listing(workspace, runs[0], stages[0], stages[0].lines.map((line) => ({ line })))];

    const title = element("h2", "", name);
    title.addEventListener("dblclick", () => workspace.showAlone(name));
    const count = this.differences.length;
    const alike = pairs ? "the same in both runs" : workspace.index.runs.length > 1 ? "only in the first run" : "";
    const note = count ? `${count} line${count === 1 ? " differs" : "s differ"}` : alike;
    const body = element("div", "listings", ...this.listings.map((listing) => listing.root));
    this.root = element("section", "column", element("div", "bar", title, element("span", "note", note)), body);
    this.root.dataset.stage = name;
    this.root.style.setProperty("--sides", this.listings.length);
    this.root.style.setProperty("--length", clamp(this.listings[0].length, 34, 60));
    if (count) this.pairUp();

    const twins = runs.map((run) => run.stages.has(name) && run.findTwin(name));
    this.twin = twins.every(Boolean) ? twins[0].name : undefined;
    if (this.twin) this.root.append(button(`${name} = ${this.twin}`, () => workspace.unfold(this), "folded"));
  }

  pairUp() {
    const [left, right] = this.listings;
    for (const [one, other] of [[left, right], [right, left]]) {
      one.root.prepend(element("div", "run", one.run.title));
      one.scroller.addEventListener("scroll", () => { other.scroller.scrollTop = one.scroller.scrollTop; });
    }
  }
}

