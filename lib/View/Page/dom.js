// Small helpers. Text from the input reaches the document only as text nodes.

const find = (selector) => document.querySelector(selector);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function shape(tag, attributes, text) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  if (text !== undefined) made.textContent = text;
  return made;
}

function button(text, onClick, className) {
  const made = element("button", className, text);
  made.addEventListener("click", onClick);
  return made;
}

function append(map, key, value) {
  if (!map.has(key)) map.set(key, []);
  map.get(key).push(value);
}

function groupBy(list, getKey) {
  const groups = new Map();
  for (const each of list) append(groups, getKey(each), each);
  return groups;
}

const greatest = (numbers, least = 0) => numbers.reduce((a, b) => Math.max(a, b), least);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const shorten = (text, limit) => (text.length > limit ? `${text.slice(0, limit - 1)}…` : text);

/** At most `limit` elements, with the one at `middle` among them. */
function sliceAround(list, middle, limit) {
  const first = clamp(middle - limit / 2, 0, list.length - limit);
  return list.slice(first, first + limit);
}

/** Calls `onMove(dx, dy)` until the pointer that went down in `first` is released. */
function followPointer(first, onMove) {
  const listening = new AbortController(), options = { signal: listening.signal };
  window.addEventListener("pointermove", (now) => onMove(now.clientX - first.clientX, now.clientY - first.clientY), options);
  for (const end of ["pointerup", "pointercancel"]) window.addEventListener(end, () => listening.abort(), options);
}

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Lets `edge` set a CSS variable to the size of `pane`, by dragging or by the arrow keys. */
function makeResizable(edge, pane, variable) {
  const start = () => {
    const box = pane.getBoundingClientRect(), line = edge.getBoundingClientRect();
    const isUpright = line.height > line.width;
    const sign = (isUpright ? line.left > box.left : line.top > box.top) ? 1 : -1;
    return (dx, dy) => {
      const size = isUpright ? box.width + sign * dx : box.height + sign * dy;
      find("main").style.setProperty(variable, `${clamp(size, 40, (isUpright ? innerWidth : innerHeight) - 160)}px`);
    };
  };
  edge.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    followPointer(event, start());
  });
  edge.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    start()(...ARROWS[event.key].map((step) => 30 * step));
  });
}

