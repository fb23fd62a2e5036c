// Lays out an acyclic graph in rows, with every edge going down.
//
// An edge that passes a row gets a waypoint there. Then the rows are visited in turn, down and up: each cell
// asks for the mean position of its neighbours, and the row is sorted by those wishes and packed to
// minimize the squares of the distances from them. Each visit takes O(n log n).

/** Past this many waypoints, edges go straight. */
const MAX_WAYPOINTS = 20000;
const NUM_ROUNDS = 6;

/** With `isLate`, a node goes down to just above its first successor. */
function assignRows(nodes, edges, isLate) {
  const leaving = groupBy(edges, (edge) => edge.from);
  for (const node of nodes) node.row = 0;
  for (const node of nodes)
    for (const { to } of leaving.get(node) ?? []) to.row = Math.max(to.row, node.row + 1);
  const last = nodes.at(-1);
  if (last.isBottom) last.row = greatest(nodes.slice(0, -1).map((node) => node.row + 1));
  for (const node of isLate ? [...nodes].reverse() : [])
    if (leaving.has(node) && !node.isWaypoint) node.row = leaving.get(node).reduce((row, { to }) => Math.min(row, to.row - 1), Infinity);
}

/** Edges of one `bundle` share their waypoints. */
function linkCells(rows, edges) {
  const waypoints = new Map();
  const link = (upper, upperX, lower, lowerX) => {
    // Long edges should be straight.
    const weight = upper.isWaypoint && lower.isWaypoint ? 4 : 1;
    upper.below.push({ cell: lower, offset: lowerX - upperX, weight });
    lower.above.push({ cell: upper, offset: upperX - lowerX, weight });
  };
  for (const edge of edges) {
    edge.via = [];
    if (waypoints.size > MAX_WAYPOINTS && edge.to.row > edge.from.row + 1) continue;
    let upper = edge.from, upperX = edge.fromX;
    for (let row = edge.from.row + 1; row < edge.to.row; ++row) {
      const key = `${edge.bundle} ${row}`, isNew = !waypoints.has(key);
      if (isNew) rows[row].push(waypoints.set(key, { isWaypoint: true, width: 0, height: 0, above: [], below: [] }).get(key));
      const cell = waypoints.get(key);
      if (!cell.above.some((known) => known.cell === upper)) link(upper, upperX, cell, 0);
      edge.via.push(cell);
      [upper, upperX] = [cell, 0];
    }
    link(upper, upperX, edge.to, edge.toX);
  }
}

/** Cells that would overlap move as one run, to the mean of their wishes. */
function packRow(row, gap) {
  const runs = [];
  let start = 0;
  row.forEach((cell, place) => {
    const before = row[place - 1];
    if (before) start += (before.width + cell.width) / 2 + (before.isWaypoint || cell.isWaypoint ? gap / 2 : gap);
    cell.start = start;
    const run = { count: 1, weight: cell.weight, sum: cell.weight * (cell.wish - start) };
    while (runs.length && runs.at(-1).sum / runs.at(-1).weight >= run.sum / run.weight)
      for (const [key, value] of Object.entries(runs.pop())) run[key] += value;
    runs.push(run);
  });
  let place = 0;
  for (const run of runs)
    for (const cell of row.slice(place, place += run.count)) cell.x = cell.start + run.sum / run.weight;
}

function visitRow(row, sides, gap) {
  for (const cell of row) {
    // A cell without neighbours would rather stay, but gives way.
    let weight = 0.01, sum = weight * (cell.x ?? 0);
    for (const side of sides) {
      for (const link of cell[side]) {
        weight += link.weight;
        sum += link.weight * (link.cell.x + link.offset);
      }
    }
    Object.assign(cell, { weight, wish: sum / weight });
  }
  packRow(row.sort((a, b) => a.wish - b.wish), gap);
}

/**
 * `nodes` have a `width` and a `height`, and come before their successors. They get `x`, their middle, and `y`, their
 * top. An edge goes `from` one `to` another, at the offsets `fromX` and `toX`, and gets its waypoints in `via`.
 */
function layOut(nodes, edges, { gapX, gapY, isLate }) {
  if (!nodes.length) return { width: 0, height: 0 };
  assignRows(nodes, edges, isLate);
  const rows = Array.from({ length: greatest(nodes.map((node) => node.row)) + 1 }, () => []);
  for (const node of nodes) rows[node.row].push(Object.assign(node, { above: [], below: [] }));
  linkCells(rows, edges);
  const upwards = [...rows].reverse();
  for (let round = 0; round < NUM_ROUNDS; ++round) {
    const isSettling = round >= NUM_ROUNDS / 2;
    for (const row of rows) visitRow(row, isSettling ? ["above", "below"] : ["above"], gapX);
    for (const row of upwards) visitRow(row, isSettling ? ["above", "below"] : ["below"], gapX);
  }

  const cells = rows.flat(), left = -greatest(cells.map((cell) => cell.width / 2 - cell.x), -Infinity);
  let y = 0;
  for (const row of rows.filter((each) => each.length)) {
    const height = greatest(row.map((cell) => cell.height));
    for (const cell of row) Object.assign(cell, { x: cell.x - left, y, rowBottom: y + height });
    y += height + gapY;
  }
  return { width: greatest(cells.map((cell) => cell.x + cell.width / 2)), height: y - gapY };
}

function moveCells(cells, dx, dy) {
  for (const cell of cells) Object.assign(cell, { x: cell.x + dx, y: cell.y + dy, rowBottom: cell.rowBottom + dy });
}

/** An SVG path from `start` to `end`, both [x, y], that bends only between the rows. */
function tracePath(edge, start, end) {
  let [x, y] = [start[0], Math.max(start[1], edge.from.rowBottom)];
  let path = `M${start} V${y}`;
  const stops = [...edge.via.map((cell) => [cell.x, cell.y, cell.rowBottom]), [end[0], edge.to.y, end[1]]];
  for (const [nextX, top, bottom] of stops) {
    const middle = (y + top) / 2;
    path += ` C${x},${middle} ${nextX},${middle} ${nextX},${top}${bottom > top ? ` V${bottom}` : ""}`;
    [x, y] = [nextX, bottom];
  }
  return path;
}

/** A triangle with its tip at [x, y]. It points down, or up if `direction` is -1. */
const traceArrowhead = ([x, y], direction = 1) => `M${x},${y} l-3,${-6 * direction} h6 z`;

