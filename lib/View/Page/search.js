// Finds text in the open stages, and the code that a pattern or a fold gave.

class Search {
  constructor(workspace) {
    Object.assign(this, { workspace, box: find("#search"), count: find("#matches"), matches: [] });
    this.box.addEventListener("input", () => this.update());
    this.box.addEventListener("keydown", (event) => event.key === "Enter" && this.step(event.shiftKey ? -1 : 1));
  }

  /** Call it also when the open stages have changed. It stays at the same match, if that is still there. */
  update() {
    const wanted = this.box.value.trim().toLowerCase(), last = wanted === this.wanted && this.matches[this.position];
    const listings = this.workspace.getListings();
    const holding = (stage) => (wanted ? stage.lines.filter((line) => line.text.toLowerCase().includes(wanted)) : []);
    for (const listing of listings) {
      listing.matches = new Map(holding(listing.stage).map(({ id }) => {
        const item = listing.stage.itemsByLine.get(id)?.find(({ text }) => text.toLowerCase().includes(wanted));
        return [id, { item, text: wanted }];
      }));
    }
    for (const run of wanted ? this.workspace.runs : []) this.addRules(run, wanted, listings.filter((each) => each.run === run));
    for (const listing of listings) listing.render(true);

    this.wanted = wanted;
    this.matches = listings.flatMap((listing) =>
      [...listing.matches].sort(([a], [b]) => a - b).map(([line, match]) => ({ listing, line, ...match })));
    this.position = this.matches.findIndex((match) => match.listing === last?.listing && match.line === last.line);
    const shown = new Set(listings.map((listing) => listing.stage.name));
    this.hidden = this.workspace.runs[0].list.filter((stage) => !shown.has(stage.name) && holding(stage).length);
    this.showCount();
  }

  /** A rule is found by its location or its whole name, and shows in the nearest open stage, the later ones first. */
  addRules(run, wanted, listings) {
    const isWanted = ({ name, location }) =>
      name.toLowerCase() === wanted || (/[.:]/.test(wanted) && this.isAt(location.toLowerCase(), wanted));
    for (const stage of run.list.filter(({ name }) => name !== "legalized")) {
      const patterns = stage.groups.filter(isWanted);
      const sets = [[stage, patterns.flatMap((group) => group.items)],
        [run.getDrawnStage(stage), patterns.flatMap((group) => (group.items.length ? [] : group.root))],
        [run.getFoldedStage(stage), stage.folds.filter(isWanted).flatMap((fold) => fold.subject ?? [])]];
      for (const [from, ids] of sets) {
        const isLater = (listing) => run.list.indexOf(listing.stage) >= run.list.indexOf(from);
        const nearest = [...listings.filter(isLater), ...listings.filter((listing) => !isLater(listing)).reverse()];
        for (const id of ids) {
          const trail = run.follow(from.name, [id]);
          const own = ({ stage: shown }) => shown.getItems(trail.get(shown.name)).filter((item) => (item.cause ?? "constant") === "constant");
          const listing = nearest.find((each) => own(each).length);
          for (const item of listing ? own(listing) : []) listing.matches.set(item.line, { item, text: item.text });
        }
      }
    }
  }

  /** Line 4 is not line 49. */
  isAt(location, wanted) {
    return /:\d+$/.test(wanted) ? location.endsWith(wanted) : location.includes(wanted);
  }

  showCount() {
    const { length } = this.matches, found = this.position < 0 ? `${length} found` : `${this.position + 1} of ${length}`;
    const elsewhere = !length && this.hidden.length ? `, but some in ${this.hidden.map((stage) => stage.name).join(", ")}` : "";
    this.count.textContent = this.wanted ? found + elsewhere : "";
  }

  step(direction) {
    const { length } = this.matches;
    if (!length) return;
    this.position = (Math.max(this.position, direction < 0 ? 0 : -1) + direction + length) % length;
    const { listing, line, item, text } = this.matches[this.position], { run, stage } = listing;
    if (item) this.workspace.choose(run, stage, [item.id]);
    else if (stage.blockByLine.has(line)) this.workspace.chooseBlock(run, stage, stage.blockByLine.get(line));
    listing.reveal(line, text);
    this.workspace.revealListing(listing);
    this.showCount();
  }
}

