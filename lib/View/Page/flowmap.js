// The map of the control flow: a box for each block.

const MAX_MAPPED_BLOCKS = 1200;

class FlowMap {
  /** `onChoose` gets a block. */
  constructor(root, onChoose) {
    Object.assign(this, { root, onChoose, viewport: new Viewport(root, "The control flow"), boxes: new Map() });
    root.querySelector("button").addEventListener("click", () => this.viewport.fit());
  }

  /** `marked` are the ids of blocks. */
  show(stage, current, marked) {
    if (stage !== this.stage || (current && !this.boxes.has(current.id))) this.draw(stage, current);
    for (const [id, box] of this.boxes) {
      box.shape.classList.toggle("current", id === current?.id);
      box.shape.classList.toggle("related", marked.has(id));
    }
    for (const edge of this.edges) edge.shape.classList.toggle("current", edge.ends.includes(current?.id));
    this.viewport.reveal(this.boxes.get(current?.id));
  }

  draw(stage, current) {
    this.stage = stage;
    const blocks = sliceAround(stage.blocks, stage.blocks.indexOf(current), MAX_MAPPED_BLOCKS);
    const total = `${stage.blocks.length} block${stage.blocks.length === 1 ? "" : "s"}`;
    this.root.querySelector(".note").textContent = blocks.length < stage.blocks.length ? `${blocks.length} of ${total}` : total;
    this.boxes = new Map(blocks.map((block) => {
      const label = shorten(block.name, 22);
      const ownWidth = label.length * CHARACTER_WIDTH + 12, roomForLoop = block.successors.includes(block.id) ? 30 : 0;
      return [block.id, { block, label, ownWidth, width: ownWidth + roomForLoop, height: TITLE_HEIGHT }];
    }));
    // Only a loop leads to an earlier block. Its edge is laid out the other way round, and to one side.
    this.edges = blocks.flatMap(({ id, successors }) => [...new Set(successors)].filter((to) => this.boxes.has(to)).map((to) => {
      const isBack = to <= id, [from, below] = (isBack ? [to, id] : [id, to]).map((end) => this.boxes.get(end));
      const aside = (box) => (isBack ? box.ownWidth / 2 - 5 : 0);
      return { from, to: below, fromX: aside(from), toX: aside(below), bundle: `${to} ${isBack}`, isBack, ends: [id, to] };
    }));
    const size = layOut([...this.boxes.values()], this.edges.filter((edge) => edge.from !== edge.to), { gapX: 12, gapY: 17 });

    const picture = shape("g", {});
    for (const edge of this.edges) edge.shape = picture.appendChild(this.drawEdge(edge));
    for (const box of this.boxes.values()) {
      const { x, y, ownWidth: width, height } = box;
      box.shape = picture.appendChild(shape("g", { class: "block" }));
      box.shape.append(shape("rect", { x: x - width / 2, y, width, height, rx: 4 }), shape("text", { x, y: y + height / 2 }, box.label));
      box.shape.addEventListener("click", () => this.onChoose(box.block));
    }
    this.viewport.setPicture(picture, size);
  }

  drawEdge(edge) {
    const { from, to } = edge, made = shape("g", { class: edge.isBack ? "flow back" : "flow" });
    const start = [from.x + edge.fromX, from.y + from.height], end = [to.x + edge.toX, to.y];
    const isLoop = from === to;
    made.append(shape("path", { class: "arrow", d: isLoop ? `M${start} c0,12 18,12 18,-9 S${end[0]},${end[1] - 12} ${end}` : tracePath(edge, start, end) }),
      shape("path", { class: "head", d: edge.isBack && !isLoop ? traceArrowhead(start, -1) : traceArrowhead(end) }));
    return made;
  }
}

