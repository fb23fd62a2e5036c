// A picture that can be panned and zoomed.

/** Text is hard to read below this. */
const READABLE_SCALE = 0.72;

class Viewport {
  constructor(parent, label) {
    this.svg = shape("svg", {});
    this.root = parent.appendChild(element("div", "picture", this.svg));
    this.root.tabIndex = 0;
    this.root.setAttribute("aria-label", label);
    /** (x, y) is the point of the picture that is in the middle. */
    Object.assign(this, { x: 0, y: 0, scale: 1, whole: { width: 1, height: 1 } });
    /** What was last asked for. It is done again at each new size, since a hidden picture has none. */
    this.wish = () => {};
    new ResizeObserver(() => this.ask(this.wish)).observe(this.root);

    this.root.addEventListener("wheel", (event) => {
      event.preventDefault();
      const box = this.root.getBoundingClientRect();
      this.zoom(Math.exp(-event.deltaY / 500), event.clientX - box.left - box.width / 2,
        event.clientY - box.top - box.height / 2);
    }, { passive: false });
    this.root.addEventListener("pointerdown", (event) => this.drag(event));
    this.root.addEventListener("click", (event) => this.wasDragged && event.stopPropagation(), true);
    this.root.addEventListener("keydown", (event) => this.press(event));
  }

  setPicture(content, { width, height }) {
    this.svg.replaceChildren(content);
    this.whole = { width, height };
    this.isNew = true;
  }

  ask(wish) {
    this.wish = wish;
    if (!this.root.clientWidth || !this.root.clientHeight) return;
    wish();
    this.isNew = false;
    const width = this.root.clientWidth / this.scale, height = this.root.clientHeight / this.scale;
    this.svg.setAttribute("viewBox", `${this.x - width / 2} ${this.y - height / 2} ${width} ${height}`);
  }

  moveTo(x, y, scale) {
    this.ask(() => Object.assign(this, { x, y, scale }));
  }

  drag(first) {
    const { x, y, scale } = this;
    this.wasDragged = false;
    followPointer(first, (dx, dy) => {
      this.wasDragged ||= Math.hypot(dx, dy) > 4;
      if (this.wasDragged) this.moveTo(x - dx / scale, y - dy / scale, scale);
    });
  }

  press(event) {
    const step = 60 / this.scale, factor = { "+": 1.25, "=": 1.25, "-": 0.8 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(factor || ARROWS[event.key])) return;
    event.preventDefault();
    if (factor) this.zoom(factor, 0, 0);
    else this.moveTo(this.x + step * ARROWS[event.key][0], this.y + step * ARROWS[event.key][1], this.scale);
  }

  /** Keeps the point that is (dx, dy) pixels from the middle where it is. */
  zoom(factor, dx, dy) {
    const scale = clamp(this.scale * factor, this.getFittingScale() / 2, 6);
    const shift = 1 / this.scale - 1 / scale;
    this.moveTo(this.x + dx * shift, this.y + dy * shift, scale);
  }

  getFittingScale() {
    const margin = 24;
    return Math.min(1.1, this.root.clientWidth / (this.whole.width + margin),
      this.root.clientHeight / (this.whole.height + margin));
  }

  fit() {
    this.ask(() => this.showWhole());
  }

  showWhole() {
    Object.assign(this, { x: this.whole.width / 2, y: this.whole.height / 2, scale: this.getFittingScale() });
  }

  /** Shows the whole picture if that can be read, and otherwise the part round `box`, a node that is laid out. */
  reveal(box) {
    this.ask(() => {
      if (!box || this.getFittingScale() >= READABLE_SCALE) return this.showWhole();
      const scale = this.isNew || this.scale < READABLE_SCALE ? 0.85 : this.scale;
      const place = (now, wanted, size, whole, room) => {
        const half = room / scale / 2 - 12;
        if (scale === this.scale && !this.isNew && Math.abs(wanted - now) + size / 2 <= half) return now;
        return whole <= 2 * half ? whole / 2 : clamp(wanted, half, whole - half);
      };
      this.x = place(this.x, box.x, box.width, this.whole.width, this.root.clientWidth);
      this.y = place(this.y, box.y + box.height / 2, box.height, this.whole.height, this.root.clientHeight);
      this.scale = scale;
    });
  }
}

