// Shows the JSON of one function (see docs/dag-dump.md) as a column for each
// stage. Text from the input reaches the document only as text nodes.
"use strict";

const HELP = "Click a value to see what it came from and what it became. " +
  "Drag a graph to pan, and scroll to zoom. Double-click a title to see that stage alone.";

function element(tag, className, text) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  if (text !== undefined) made.textContent = text;
  return made;
}

function button(text, onClick, isPressed) {
  const made = element("button", "", text);
  if (isPressed !== undefined) made.setAttribute("aria-pressed", isPressed);
  made.addEventListener("click", onClick);
  return made;
}

function append(map, key, value) {
  if (!map.has(key)) map.set(key, []);
  map.get(key).push(value);
}

/** A picture that can be panned and zoomed. */
class Viewport {
  constructor(source) {
    this.root = element("div", "graph");
    const parsed = new DOMParser().parseFromString(source, "image/svg+xml");
    this.svg = this.root.appendChild(document.importNode(parsed.documentElement, true));
    // Graphviz makes tooltips of its own names for the nodes.
    for (const title of this.svg.querySelectorAll("title")) title.remove();
    const { width, height } = this.svg.viewBox.baseVal;
    this.whole = { width, height };
    this.wasDragged = false;

    this.root.addEventListener("wheel", (event) => {
      event.preventDefault();
      const box = this.root.getBoundingClientRect();
      this.zoom(Math.exp(-event.deltaY / 500), event.clientX - box.left - box.width / 2,
        event.clientY - box.top - box.height / 2);
    }, { passive: false });
    this.root.addEventListener("pointerdown", (event) => this.drag(event));
    new ResizeObserver(() => (this.isMoved ? this.update() : this.start())).observe(this.root);
  }

  drag(first) {
    const { x, y } = this;
    this.wasDragged = false;
    const listening = new AbortController();
    window.addEventListener("pointermove", (event) => {
      const dx = event.clientX - first.clientX, dy = event.clientY - first.clientY;
      this.wasDragged ||= Math.hypot(dx, dy) > 4;
      if (this.wasDragged) this.moveTo(x - dx / this.scale, y - dy / this.scale, this.scale);
    }, listening);
    window.addEventListener("pointerup", () => listening.abort(), listening);
  }

  /** Keeps the point that is (dx, dy) pixels from the middle where it is. */
  zoom(factor, dx, dy) {
    const scale = Math.min(6, Math.max(this.fittingScale() / 2, this.scale * factor));
    const shift = 1 / this.scale - 1 / scale;
    this.moveTo(this.x + dx * shift, this.y + dy * shift, scale);
  }

  fittingScale() {
    return Math.min(1.2, this.root.clientWidth / this.whole.width, this.root.clientHeight / this.whole.height);
  }

  fit() {
    this.moveTo(this.whole.width / 2, this.whole.height / 2, this.fittingScale());
  }

  /** A graph too big to read whole is shown from its entry block. */
  start() {
    if (!this.root.clientWidth) return;
    this.fit();
    const entry = this.svg.querySelector("[id^=header]");
    if (this.scale < 0.6 && entry) {
      this.reveal([entry]);
      this.moveTo(this.x, this.root.clientHeight / this.scale / 2, this.scale);
    }
    this.isMoved = false;
  }

  reveal(shapes) {
    if (!this.root.clientWidth) return;
    const box = this.root.getBoundingClientRect(), shape = shapes[0].getBoundingClientRect();
    this.moveTo(this.x + (shape.left + shape.width / 2 - box.left - box.width / 2) / this.scale,
      this.y + (shape.top + shape.height / 2 - box.top - box.height / 2) / this.scale,
      Math.max(this.scale, 0.8));
  }

  /** (x, y) is the point of the picture that is in the middle. */
  moveTo(x, y, scale) {
    Object.assign(this, { x, y, scale, isMoved: true });
    this.update();
  }

  update() {
    const width = this.root.clientWidth / this.scale, height = this.root.clientHeight / this.scale;
    this.svg.setAttribute("viewBox", `${this.x - width / 2} ${this.y - height / 2} ${width} ${height}`);
  }
}

/** One stage: its text, and its picture if it has one. */
class Column {
  constructor(stage) {
    this.stage = stage;
    this.items = new Map(stage.items.map((item) => [item.id, item]));
    /** By the id of an item: its stretch of text, and its shapes in the picture. */
    this.spans = new Map();
    this.shapes = new Map();

    this.root = element("section");
    this.root.dataset.stage = stage.stage;
    this.bar = this.root.appendChild(element("div", "bar"));
    this.bar.appendChild(element("h2", "", stage.stage)).addEventListener("dblclick", () => showAlone(this));
    this.text = this.root.appendChild(element("div", "text"));
    this.addLines();
    if (stage.note) this.root.append(element("p", "note", stage.note));
    if (stage.svg) this.addGraph();
    this.toggle = button(stage.stage, () => this.setOpen(this.root.hidden));
    this.setOpen(stage.open);
  }

  setOpen(isOpen) {
    this.root.hidden = !isOpen;
    this.toggle.setAttribute("aria-pressed", isOpen);
  }

  addLines() {
    const itemsByLine = new Map();
    for (const item of this.stage.items) append(itemsByLine, item.line, item);
    const headers = new Set(this.stage.blocks.map((block) => block.line));
    for (const line of this.stage.lines) {
      const row = this.text.appendChild(element("div", headers.has(line.id) ? "line header" : "line"));
      let rest = line.text;
      for (const item of itemsByLine.get(line.id) ?? []) {
        const start = rest.indexOf(item.text), span = element("span", "item", item.text);
        span.addEventListener("click", () => choose(this, [item.id]));
        this.spans.set(item.id, span);
        row.append(rest.slice(0, start), span);
        rest = rest.slice(start + item.text.length);
      }
      row.append(rest);
    }
  }

  addGraph() {
    this.viewport = new Viewport(this.stage.svg);
    this.root.classList.add("drawn");
    this.root.append(this.viewport.root);
    const shapesById = new Map();
    for (const shape of this.viewport.svg.querySelectorAll("g[id]")) shapesById.set(shape.id, shape);
    const bind = (shape, ids) => {
      if (!shape) return;
      shape.classList.add("target");
      for (const id of ids) append(this.shapes, id, shape);
      shape.addEventListener("click", (event) => {
        event.preventDefault();
        if (!this.viewport.wasDragged) choose(this, ids);
      });
    };
    for (const group of this.stage.groups) bind(shapesById.get(`group${group.id}`), group.items);
    for (const node of this.stage.nodes) {
      // A parameter is a link within the header of its block.
      const shape = shapesById.get(`box${node.id}`) ?? shapesById.get(`a_box${node.id}`);
      if (node.group !== undefined) bind(shape, this.stage.groups[node.group].items);
      else if (this.stage.stage !== "selected") bind(shape, [node.item]);
      else bind(shape, this.stage.items.filter((item) => item.origins.includes(node.item)).map((item) => item.id));
    }
    for (const [name, part] of [["text", this.text], ["graph", this.viewport.root]]) {
      this.bar.append(button(name, (event) => {
        part.hidden = !part.hidden;
        event.target.setAttribute("aria-pressed", !part.hidden);
      }, true));
    }
    this.bar.append(button("fit", () => this.viewport.fit()));
  }

  mark(className, ids) {
    for (const marked of this.root.querySelectorAll(`.${className}`)) marked.classList.remove(className);
    for (const id of ids)
      for (const shown of [this.spans.get(id), ...this.shapes.get(id) ?? []]) shown?.classList.add(className);
  }

  reveal(ids) {
    const first = [...ids].filter((id) => this.spans.has(id)).sort((a, b) => a - b)[0];
    if (first === undefined) return;
    const top = this.spans.get(first).getBoundingClientRect().top - this.text.getBoundingClientRect().top;
    if (top < 0 || top > this.text.clientHeight - 40) this.text.scrollTop += top - this.text.clientHeight / 3;
    if (this.shapes.has(first)) this.viewport.reveal(this.shapes.get(first));
  }
}

/** By the name of each stage, the items that `ids` came from or became. */
function follow(start, ids) {
  const found = new Map([[start.stage.stage, new Set(ids)]]);
  for (let column = start; columns.has(column.stage.source); column = columns.get(column.stage.source)) {
    const origins = [...found.get(column.stage.stage)].flatMap((id) => column.items.get(id)?.origins ?? []);
    found.set(column.stage.source, new Set(origins));
  }
  for (const [name, { stage }] of columns) {
    if (found.has(name)) continue;
    const heirs = stage.items.filter((item) => item.origins.some((id) => found.get(stage.source).has(id)));
    found.set(name, new Set(heirs.map((item) => item.id)));
  }
  return found;
}

function choose(start, ids, revealsStart = false) {
  const found = follow(start, ids);
  for (const [name, column] of columns) {
    column.mark("chosen", column === start ? ids : []);
    column.mark("related", column === start ? [] : found.get(name));
    if (column !== start || revealsStart) column.reveal(found.get(name));
  }
  const groups = (columns.get("selected")?.stage.groups ?? [])
    .filter((group) => group.items.some((id) => found.get("selected").has(id)));
  reasons.textContent = groups.map((group) =>
    [group.pattern, ...group.attempts].join("\n  ")).join("\n");
  reasons.hidden = !groups.length;
  const first = start.items.get(ids[0]);
  statusBar.textContent = first ? first.text : HELP;
}

function showAlone(wanted) {
  const isAlone = [...columns.values()].every((column) => column.root.hidden === (column !== wanted));
  for (const column of columns.values()) column.setOpen(isAlone ? column.stage.open : column === wanted);
}

let matches = [], position = -1;

function search() {
  const wanted = searchBox.value.trim().toLowerCase();
  matches = [];
  position = -1;
  for (const column of columns.values()) {
    const hits = wanted && !column.root.hidden
      ? column.stage.items.filter((item) => item.text.toLowerCase().includes(wanted)) : [];
    column.mark("match", hits.map((item) => item.id));
    for (const item of hits) matches.push([column, item.id]);
  }
  matchCount.textContent = wanted ? `${matches.length} found` : "";
}

function goToMatch(step) {
  if (!matches.length) return;
  position = (Math.max(position, step < 0 ? 0 : -1) + step + matches.length) % matches.length;
  const [column, id] = matches[position];
  choose(column, [id], true);
  column.root.scrollIntoView({ inline: "nearest" });
  matchCount.textContent = `${position + 1} of ${matches.length}`;
}

const data = JSON.parse(document.getElementById("data").textContent);
const columns = new Map(data.stages.map((stage) => [stage.stage, new Column(stage)]));
const statusBar = document.getElementById("status");
const reasons = document.getElementById("reasons");
const searchBox = document.getElementById("search");
const matchCount = document.getElementById("matches");

document.title = `${data.name} - dag-dump`;
document.getElementById("name").textContent = data.name;
for (const column of columns.values()) {
  document.getElementById("columns").append(column.root);
  document.getElementById("stages").append(column.toggle);
}
statusBar.textContent = HELP;
searchBox.addEventListener("input", search);
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target === searchBox) {
    goToMatch(event.shiftKey ? -1 : 1);
  } else if (event.key === "/" && event.target !== searchBox) {
    event.preventDefault();
    searchBox.select();
  } else if (event.key === "Escape") {
    choose(columns.values().next().value, []);
  }
});
