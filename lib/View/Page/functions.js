// The list of a module's functions, with their sizes.

const MAX_LISTED_FUNCTIONS = 500;

class FunctionList {
  /** `onChoose` gets a position in `entries`. `refusals` are the messages for functions that the page lacks. */
  constructor(entries, refusals, [firstStage, lastStage], onChoose) {
    find("#refusals").append(...refusals.map((message) => element("p", "", `Left out: ${message}`)));
    this.entries = entries.map((entry, position) => ({ ...entry, position }));
    Object.assign(this, { onChoose, dialog: find("#functions"), box: find("#functions input"), order: "position" });
    this.columns = [["name", "function"], ["blocks", "blocks"], ["first", firstStage], ["last", lastStage]];
    if (entries.some((entry) => "differences" in entry)) this.columns.push(["differences", "lines that differ"]);
    find("#functions thead tr").append(...this.columns.map(([key, title]) => element("th", "", button(title, () => {
      this.order = key === "name" ? "position" : key;
      this.fill();
    }, "link"))));
    this.box.addEventListener("input", () => this.fill());
    this.dialog.addEventListener("keydown", (event) => this.press(event));
    this.dialog.addEventListener("click", (event) => event.target === this.dialog && this.dialog.close());
  }

  open() {
    this.box.value = "";
    this.fill();
    this.dialog.showModal();
  }

  /** In the order of the module, or the largest first. A whole name comes before those that only have it in them. */
  fill() {
    const wanted = this.box.value.trim().toLowerCase(), { order } = this;
    const isExact = (entry) => entry.name.toLowerCase() === wanted;
    const found = this.entries.filter((entry) => entry.name.toLowerCase().includes(wanted))
      .sort((a, b) => isExact(b) - isExact(a) || (order === "position" ? 0 : (b[order] ?? 0) - (a[order] ?? 0)));
    const rows = found.slice(0, MAX_LISTED_FUNCTIONS).map((entry) => {
      const row = element("tr", "", element("td", "", element("button", "link", code(entry.name))),
        ...this.columns.slice(1).map(([key]) => element("td", "", entry[key] ?? "")));
      row.addEventListener("click", () => {
        this.dialog.close();
        this.onChoose(entry.position);
      });
      return row;
    });
    if (found.length > rows.length)
      rows.push(element("tr", "", element("td", "faint", `and ${found.length - rows.length} more; type a part of the name`)));
    find("#functions tbody").replaceChildren(...rows);
  }

  press(event) {
    const stops = [this.box, ...this.dialog.querySelectorAll("tbody button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[clamp(stops.indexOf(event.target) + step, 0, stops.length - 1)].focus();
    else if (event.key === "Enter" && event.target === this.box) stops[1]?.click();
    else return;
    event.preventDefault();
  }
}

