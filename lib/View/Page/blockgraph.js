// The picture of one block. The nodes of a pattern are laid out by themselves, and then take part as one.

const CHARACTER_WIDTH = 6.65, SMALL_CHARACTER_WIDTH = 6.05;
const PORT_HEIGHT = 15, TITLE_HEIGHT = 18, NOTE_HEIGHT = 13, FRAME_MARGIN = 6;
const MAX_DRAWN_NODES = 240, MAX_PORTS = 10;

/** What a terminator passes to a parameter reads `t6 = t21`. */
const isPassed = (node, operand) => node.role === "terminator" && /^[^\s@]+ = /.test(operand.text);

/** A node as it is drawn: ports, then lines of text. */
class NodeBox {
  constructor(stage, node, isDrawn, isRoot) {
    this.node = node;
    this.ports = this.listPorts(stage, isDrawn);
    const [, opcode, payload] = node.operation.match(/^([^<]*)(?:<(.*)>)?$/s);
    const title = [[node.name && `${shorten(node.name, 20)} `, "faint"], [node.role === "parameter" ? "parameter" : opcode, "bold"],
      [node.types.length ? ` ${node.types.join(",")}` : "", "faint"]];
    this.lines = [{ parts: title, look: node.role, height: TITLE_HEIGHT }];
    const addNote = (text, look) => this.lines.push({ parts: [[shorten(text, 44), "small"]], look, height: NOTE_HEIGHT });
    if (payload) addNote(payload, node.role);
    const group = isRoot && stage.groups[node.group];
    if (group) {
      const name = group.items.length ? shorten(group.name, 30) : "no code";
      this.lines.push({ parts: [[name, "bold"]], look: "pattern", height: TITLE_HEIGHT - 2 });
      addNote(group.location, "pattern");
    }
    if (node.role === "terminator") for (const text of this.listExits(stage)) addNote(text, "exit");

    const measure = ([text, look]) => text.length * (look === "small" ? SMALL_CHARACTER_WIDTH : CHARACTER_WIDTH);
    const widths = this.ports.map((port) => port.text.length * SMALL_CHARACTER_WIDTH + 8);
    const portsWidth = widths.reduce((sum, width) => sum + width, 0);
    this.width = greatest(this.lines.map((line) => line.parts.reduce((sum, part) => sum + measure(part), 10)), portsWidth);
    this.height = this.lines.reduce((sum, line) => sum + line.height, this.ports.length ? PORT_HEIGHT : 0);
    let left = -this.width / 2;
    this.ports.forEach((port, place) => {
      port.width = widths[place] + (this.width - portsWidth) / widths.length;
      port.x = left + port.width / 2;
      left += port.width;
    });
  }

  /** Of too many, those without an arrow are the first to go. */
  listPorts(stage, isDrawn) {
    const { node } = this;
    let ports = node.operands.map((operand) => {
      const sources = isDrawn(operand.node) ? [operand.node] : [];
      const isRemote = operand.node !== undefined && !sources.length;
      return { text: shorten(operand.text, 22), sources, result: operand.result, look: isRemote ? "remote" : "port", operand };
    });
    if (ports.length > MAX_PORTS / 2) ports = ports.filter((port) => port.sources.length || !isPassed(node, port.operand));
    ports = ports.slice(0, ports.length > MAX_PORTS ? MAX_PORTS - 1 : MAX_PORTS);
    const rest = node.operands.length - ports.length;
    if (rest) ports.push({ text: `${rest} more`, sources: [], look: "port" });
    if (node.chains.length) ports.unshift({ text: "ch", sources: node.chains.filter(isDrawn), look: "port chain", isChain: true });
    return ports;
  }

  listExits(stage) {
    const { successors, conditions } = stage.blockById.get(this.node.block);
    const exits = successors.map((id, place) =>
      `${shorten(conditions[place] ?? "", 16)} → ${stage.blockById.get(id)?.name ?? "…"}`.trim());
    return exits.length > 5 ? [...exits.slice(0, 4), `and ${exits.length - 4} more`] : exits;
  }

  /** Where an arrow leaves, from the middle. */
  getOutlet({ isChain, result }) {
    const count = this.node.types.length;
    if (isChain) return count ? 8 - this.width / 2 : 0;
    return count > 1 ? this.width * ((result + 0.5) / count - 0.5) : 0;
  }

  draw() {
    const root = shape("g", { class: "node", transform: `translate(${this.x},${this.y})` });
    const addCell = (x, y, width, height, look, parts) => {
      const text = shape("text", { x, y: y + height / 2, class: look });
      for (const [words, style] of parts) text.append(shape("tspan", { class: style }, words));
      root.append(shape("rect", { x: x - width / 2, y, width, height, class: look }), text);
    };
    for (const port of this.ports) addCell(port.x, 0, port.width, PORT_HEIGHT, port.look, [[port.text, "small"]]);
    let y = this.ports.length ? PORT_HEIGHT : 0;
    for (const line of this.lines) {
      addCell(0, y, this.width, line.height, line.look, line.parts);
      y += line.height;
    }
    root.append(shape("rect", { class: "outline", x: -this.width / 2, width: this.width, height: this.height }));
    return root;
  }
}

class BlockGraph {
  /** `onChoose` gets a node. */
  constructor(root, onChoose) {
    Object.assign(this, { root, onChoose, viewport: new Viewport(root, "The graph of the block"), boxes: new Map() });
    root.querySelector(".fit").addEventListener("click", () => this.viewport.fit());
  }

  /** `marked` are nodes of the stage. */
  show(stage, block, marked) {
    const here = marked.filter((node) => node.block === block?.id);
    if (stage !== this.stage || block !== this.block || here.some((node) => !this.boxes.has(node.id)))
      this.draw(stage, block, here);
    const ids = new Set(here.map((node) => node.id));
    for (const [id, box] of this.boxes) box.shape.classList.toggle("related", ids.has(id));
    const operations = [...this.boxes.values()].filter((box) => box.node.role !== "parameter");
    this.viewport.reveal(here.map((node) => this.boxes.get(node.id)).findLast(Boolean) ?? operations[0]);
  }

  /** A parameter that the block only passes on, or leaves to other blocks, is not worth its room. */
  chooseNodes(all, marked) {
    const read = new Set(marked.map((node) => node.id));
    for (const node of all)
      for (const operand of node.operands) if (!isPassed(node, operand)) read.add(operand.node);
    const worthy = all.filter((node) => node.role !== "parameter" || read.has(node.id));
    return sliceAround(worthy, worthy.indexOf(marked.at(-1)), MAX_DRAWN_NODES);
  }

  draw(stage, block, marked) {
    Object.assign(this, { stage, block });
    const all = stage.nodesByBlock.get(block?.id) ?? [], nodes = this.chooseNodes(all, marked);
    this.root.querySelector("h2").textContent = block ? `block ${block.name}` : "no block";
    this.root.querySelector(".note").textContent = nodes.length < all.length ? `${nodes.length} of ${all.length} nodes` : "";
    const ids = new Set(nodes.map((node) => node.id));
    this.boxes = new Map(nodes.map((node) => {
      const isRoot = node.group !== undefined && stage.nodeById.get(node.id + 1)?.group !== node.group;
      return [node.id, new NodeBox(stage, node, (id) => id < node.id && ids.has(id), isRoot)];
    }));

    const boxes = [...this.boxes.values()];
    const arrows = boxes.flatMap((user) => user.ports.flatMap((port) => port.sources.map((id) => {
      const source = this.boxes.get(id);
      return { source, user, port, outlet: source.getOutlet(port), bundle: `${id} ${port.isChain ?? port.result}` };
    })));
    const frames = [...groupBy(boxes, (box) => box.node.group ?? box).values()].map((members) => ({ members }));
    for (const frame of frames) for (const box of frame.members) box.frame = frame;
    const entering = groupBy(arrows, (arrow) => arrow.user.frame);
    for (const frame of frames) this.layOutFrame(frame, entering.get(frame) ?? []);
    for (const arrow of arrows.filter(({ source, user }) => source.frame !== user.frame)) {
      const { source, user, gate } = arrow;
      arrow.outer = { from: source.frame, to: user.frame, fromX: source.x + arrow.outlet, toX: gate?.x ?? user.x + arrow.port.x, bundle: arrow.bundle };
    }
    if (nodes.at(-1)?.role === "terminator") frames.at(-1).isBottom = true;
    const size = layOut(frames, arrows.flatMap((arrow) => arrow.outer ?? []), { gapX: 14, gapY: 22, isLate: true });
    for (const frame of frames) moveCells(frame.cells, frame.x, frame.y);
    this.viewport.setPicture(this.paint(frames, arrows), size);
  }

  /** Leaves its cells placed from the middle of its top. An arrow from outside gets a gate, to pass the nodes above its user. */
  layOutFrame(frame, arrows) {
    const lower = new Set(arrows.flatMap(({ source, user }) => (source.frame === frame ? user : [])));
    for (const arrow of arrows.filter(({ user }) => lower.has(user))) {
      const { source, user, port, bundle } = arrow;
      if (source.frame !== frame) arrow.gate = { width: 0, height: 0, isWaypoint: true };
      arrow.inner = { from: arrow.gate ?? source, to: user, fromX: arrow.gate ? 0 : arrow.outlet, toX: port.x, bundle };
    }
    const nodes = [...arrows.flatMap((arrow) => arrow.gate ?? []), ...frame.members], edges = arrows.flatMap((arrow) => arrow.inner ?? []);
    const { width, height } = layOut(nodes, edges, { gapX: 12, gapY: 14, isLate: true });
    const margin = frame.members.length > 1 ? FRAME_MARGIN : 0;
    Object.assign(frame, { width: width + 2 * margin, height: height + 2 * margin, cells: new Set([...nodes, ...edges.flatMap((edge) => edge.via)]) });
    moveCells(frame.cells, -width / 2, margin);
  }

  paint(frames, arrows) {
    const picture = shape("g", {});
    for (const { x, y, width, height } of frames.filter((frame) => frame.members.length > 1))
      picture.append(shape("rect", { class: "frame", x: x - width / 2, y, width, height, rx: 6 }));
    for (const arrow of arrows) {
      const { source, user, port, gate, outer, inner } = arrow, look = port.isChain ? " chain" : "";
      const start = [source.x + arrow.outlet, source.y + source.height], end = [user.x + port.x, user.y];
      const path = gate ? tracePath(outer, start, [gate.x, gate.y]) + tracePath(inner, [gate.x, gate.y], end)
        : tracePath(outer ?? inner, start, end);
      picture.append(shape("path", { class: `arrow${look}`, d: path }), shape("path", { class: `head${look}`, d: traceArrowhead(end) }));
    }
    for (const box of this.boxes.values()) {
      box.shape = picture.appendChild(box.draw());
      box.shape.addEventListener("click", () => this.onChoose(box.node));
    }
    return picture;
  }
}

