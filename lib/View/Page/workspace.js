// One function on the screen: which stages are open, what is chosen, and keeping every part in step with that.

class Workspace {
  constructor(index) {
    Object.assign(this, { index, open: new Set(index.open), pictured: "selected" });
    this.answer = new Answer(find("#answer"), this);
    this.search = new Search(this);
    this.map = new FlowMap(find("#map"), (block) => this.chooseBlock(this.picturedRun, this.getPicturedStage(), block));
    this.graph = new BlockGraph(find("#graph"), (node) => this.chooseNode(node));
  }

  /** `json` has the `runs` of a function, and for two, the `rows` that pair up their lines. */
  load(json) {
    this.runs = json.runs.map((run, place) => new Run(run, this.index.runs[place]));
    Object.assign(this, { rows: json.rows, picturedRun: this.runs[0], choice: undefined, block: undefined, columns: new Map() });
    this.names = this.runs[0].list.map((stage) => stage.name);
    find("#stages").replaceChildren(...this.names.map((name, place) => {
      const made = button(name, () => this.toggle(name));
      made.title = `Show or hide this stage (${place + 1})`;
      return made;
    }));
    find("#graph nav").replaceChildren(...this.getPicturable().map(({ name }) => button(name, () => this.picture(name))));
    find("#difference").hidden = this.runs.length === 1;
    find("#columns").replaceChildren();
    const numBlocks = greatest(this.runs.flatMap((run) => run.list.map((stage) => stage.blocks.length)));
    find("main").classList.toggle("branchy", numBlocks > 6);
    find("#map").hidden = find("#map-edge").hidden = numBlocks === 1;
    this.arrange();
    this.answer.show(undefined);
    this.showPictures();
  }

  // The columns.

  getColumns() {
    return this.names.filter((name) => this.open.has(name)).map((name) => this.columns.get(name));
  }

  getListings() {
    return this.getColumns().flatMap((column) => (column.root.classList.contains("collapsed") ? [] : column.listings));
  }

  arrange() {
    for (const name of this.names)
      if (this.open.has(name) && !this.columns.has(name)) this.columns.set(name, new Column(this, name));
    const columns = this.getColumns(), holder = find("#columns");
    // A column that stays is not moved, since that would lose its place in the text.
    for (const { name, root } of this.columns.values()) if (!this.open.has(name)) root.remove();
    columns.forEach((column, place) => {
      if (!column.root.isConnected) holder.insertBefore(column.root, holder.children[place] ?? null);
      column.root.classList.toggle("collapsed", this.open.has(column.twin) && !column.isUnfolded);
    });
    this.names.forEach((name, place) => find("#stages").children[place].setAttribute("aria-pressed", this.open.has(name)));
    find("#all").setAttribute("aria-pressed", columns.length === this.names.length);
    find("main").classList.toggle("wide", this.getListings().length > 2);
    this.search.update();
    this.showMarks();
  }

  setOpen(names) {
    this.open = new Set(names);
    this.arrange();
  }

  toggle(name) {
    if (!name) return;
    if (!this.open.delete(name)) this.open.add(name);
    this.arrange();
    if (this.open.has(name)) this.revealListing(this.columns.get(name).listings[0]);
  }

  toggleAll() {
    const ends = [this.names[0], this.names.at(-1)];
    const fewer = this.index.open.length < this.names.length ? this.index.open : ends;
    this.setOpen(this.names.every((name) => this.open.has(name)) ? fewer : this.names);
  }

  showAlone(name) {
    this.setOpen(this.getColumns().length === 1 ? this.index.open : [name]);
  }

  unfold(column) {
    column.isUnfolded = true;
    this.arrange();
    column.listings[0].scroller.focus();
  }

  /** The two ends stay in place, and the others slide between them. */
  revealListing(listing) {
    const holder = find("#columns"), column = listing.root.closest(".column");
    if (column === holder.firstChild || column === holder.lastChild) return;
    const { left, right } = listing.root.getBoundingClientRect();
    holder.scrollLeft += Math.min(Math.max(0, right - holder.lastChild.getBoundingClientRect().left),
      left - holder.firstChild.getBoundingClientRect().right);
  }

  // The choice.

  /** `clicked` is a listing that the user has pointed at, and that must therefore stay still. */
  choose(run, stage, ids, clicked, blockName = stage.blockById.get(stage.itemById.get(ids[0])?.block)?.name) {
    const trail = run.follow(stage.name, ids);
    const trails = new Map(this.runs.map((each) =>
      [each, each === run ? trail : crossOver(trail, run, each, this.rows, run === this.runs[0])]));
    this.choice = { run, stage, ids: new Set(ids), blockName, trails };
    this.picturedRun = run;
    if (clicked && stage.nodes.length) this.pictured = stage.name;
    this.showMarks(clicked);
    this.answer.show(this.choice);
    this.showPictures();
  }

  chooseBlock(run, stage, block, clicked) {
    this.choose(run, stage, [], clicked, block.name);
  }

  /** A filter keeps a pattern's nodes together, even those that it leaves out of the text. */
  chooseNode(node) {
    const run = this.picturedRun, stage = this.getPicturedStage(), drawn = run.getDrawnStage(stage);
    if (drawn.itemById.has(node.item)) return this.choose(run, drawn, [node.item]);
    const made = stage.getItems(stage.groups[node.group]?.items ?? []);
    this.choose(run, stage, made.map((item) => item.id), undefined, this.block.name);
  }

  clear() {
    this.choice = undefined;
    this.showMarks();
    this.answer.show(undefined);
    this.showPictures();
  }

  showMarks(clicked) {
    const { choice } = this, none = new Set();
    for (const { listings } of this.getColumns()) {
      for (const listing of listings)
        listing.mark(listing.stage === choice?.stage ? choice.ids : none, choice?.trails.get(listing.run).get(listing.stage.name) ?? none);
      // Two runs scroll as one, so the one with the choice decides.
      const leader = listings.find((listing) => listing.run === choice?.run) ?? listings[0];
      if (choice && !listings.includes(clicked)) leader.revealChoice();
    }
  }

  /** Goes on to what the choice is in the next listing to the left or right. */
  stepSideways(from, direction) {
    const listings = this.getListings(), next = listings[listings.indexOf(from) + direction];
    if (!next) return;
    next.scroller.focus({ preventScroll: true });
    this.revealListing(next);
    const item = next.findMainMark();
    if (item) this.choose(next.run, next.stage, [item.id]);
  }

  stepBlock(direction) {
    const stage = this.getPicturedStage(), next = stage?.blocks[stage.blocks.indexOf(this.block) + direction];
    if (next) this.chooseBlock(this.picturedRun, stage, next);
  }

  /** To the start of the next stretch of rows that differ, in the last stage that has any. */
  stepDifference(direction) {
    const column = this.getColumns().findLast((each) => each.differences.length);
    if (!column) return;
    const starts = column.differences.filter((row, place) => column.differences[place - 1] !== row - 1);
    const now = column.difference ?? (direction < 0 ? 0 : -1);
    column.difference = (now + direction + starts.length) % starts.length;
    const row = starts[column.difference], listing = column.listings.find((each) => each.rows[row].line);
    const line = listing.rows[row].line.id, block = listing.stage.blockByLine.get(line), items = listing.stage.itemsByLine.get(line);
    if (block) this.chooseBlock(listing.run, listing.stage, block);
    else if (items) this.choose(listing.run, listing.stage, [items[0].id]);
    listing.revealRows(row);
  }

  // The pictures.

  getPicturable() {
    return this.picturedRun.list.filter((stage) => stage.nodes.length);
  }

  getPicturedStage() {
    return this.getPicturable().find(({ name }) => name === this.pictured) ?? this.getPicturable().at(-1);
  }

  picture(name) {
    this.pictured = name;
    this.showPictures();
  }

  stepPicture() {
    const stages = this.getPicturable();
    this.picture(stages[(stages.indexOf(this.getPicturedStage()) + 1) % stages.length]?.name);
  }

  togglePictures() {
    find("#pictures").setAttribute("aria-pressed", !find("main").classList.toggle("plain"));
  }

  showPictures() {
    const stage = this.getPicturedStage(), run = this.picturedRun;
    if (!stage) return find("main").classList.add("plain");
    for (const each of find("#graph nav").children) each.setAttribute("aria-pressed", each.textContent === stage.name);
    const ids = this.choice?.trails.get(run).get(run.getDrawnStage(stage).name) ?? [];
    const nodes = [...ids].flatMap((id) => stage.nodesByItem.get(id) ?? []).sort((a, b) => a.id - b.id);
    const marked = new Set(nodes.map((node) => node.block)), named = stage.findBlock(this.choice?.blockName);
    // A node may be drawn in another block than its own: that of the pattern that covers it.
    this.block = (!marked.size || marked.has(named?.id) ? named : stage.blockById.get(nodes[0].block)) ??
      stage.findBlock(this.block?.name) ?? stage.blocks[0];
    this.map.show(stage, this.block, marked);
    this.graph.show(stage, this.block, nodes);
  }
}

