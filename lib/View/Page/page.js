// Starts the page, and binds its buttons and keys.

async function unpack(holder) {
  const text = atob(holder.textContent), bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; ++place) bytes[place] = text.charCodeAt(place);
  const stream = new Blob([bytes]).stream();
  return new Response(holder.classList.contains("deflated") ? stream.pipeThrough(new DecompressionStream("deflate")) : stream).json();
}

function bindKeys(workspace, functions) {
  const focusText = () => {
    const listings = workspace.getListings();
    (listings.find((listing) => listing.chosen.size) ?? listings[0])?.scroller.focus({ preventScroll: true });
  };
  // A row is the keys, what they do, and unless a part of the page handles them, how.
  const table = [
    ["↑ ↓", "The line above or below; also Page Up, Page Down, Home and End"],
    ["← →", "The same value in the stage to the left or right; with Shift, scroll sideways"],
    ["[ ]", "The block before or after", (key) => workspace.stepBlock(key === "[" ? -1 : 1)],
    ["/", "Search; Enter and Shift+Enter go from match to match", () => find("#search").select()],
    ["1 2 3 4 5 6 7", "Show or hide a stage", (key) => workspace.toggle(workspace.names[key - 1])],
    ["a", "All stages, or back to the first ones", () => workspace.toggleAll()],
    ["g", "The next stage in the pictures", () => workspace.stepPicture()],
    ["f m", "Fit the block, or the map", (key) => (key === "f" ? workspace.graph : workspace.map).viewport.fit()],
    ["p", "Show or hide the pictures", () => workspace.togglePictures()],
    ["d D", "The next difference between two runs, or the one before", (key) => workspace.stepDifference(key === "d" ? 1 : -1)],
    ["l", "The list of functions", () => functions.open()],
    ["Tab", "The next part. Arrows pan a picture or move a border, and + and - zoom."],
    ["Escape", "Leave the search, or clear the marks"],
    ["?", "These keys", () => find("#keys").showModal()],
  ];
  find("#keys dl").append(...table.flatMap(([keys, text]) => [element("dt", "", code(keys)), element("dd", "", text)]));
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.metaKey || event.ctrlKey !== event.altKey || find("dialog[open]")) return;
    const isTyping = event.target instanceof HTMLInputElement;
    const action = table.find(([keys]) => keys.split(" ").includes(event.key))?.[2];
    if (event.key === "Escape" && isTyping) focusText();
    else if (event.key === "Escape") workspace.clear();
    else if (action && !isTyping) action(event.key);
    else if (ARROWS[event.key] && !event.target.closest("input, #answer")) focusText();
    else return;
    event.preventDefault();
  });
  return focusText;
}

async function start() {
  const index = await unpack(find("script.index")), holders = document.querySelectorAll("script.function");
  const workspace = new Workspace(index);
  const getHash = (position) => `#${encodeURIComponent(index.functions[position].name)}`;
  const findAsked = () => index.functions.findIndex((_, position) => getHash(position) === location.hash);
  let latest;
  const show = async (position) => {
    latest = position;
    document.body.setAttribute("aria-busy", true);
    const json = await unpack(holders[position]), { name } = index.functions[position];
    if (position !== latest) return;
    document.title = `${name} - dag-dump`;
    find("#name").textContent = name;
    workspace.load(json);
    document.body.setAttribute("aria-busy", false);
  };
  await show(Math.max(0, findAsked()));

  const functions = new FunctionList(index.functions, index.refusals, [workspace.names[0], workspace.names.at(-1)],
    (position) => { location.hash = getHash(position); });
  const focusText = bindKeys(workspace, functions);
  window.addEventListener("hashchange", () => show(Math.max(0, findAsked())).then(focusText));
  const clicks = {
    "#name": () => functions.open(),
    "#all": () => workspace.toggleAll(),
    "#pictures": () => workspace.togglePictures(),
    "#difference": () => workspace.stepDifference(1),
    "#help": () => find("#keys").showModal(),
    "#keys": () => find("#keys").close(),
  };
  for (const [selector, action] of Object.entries(clicks)) find(selector).addEventListener("click", action);
  makeResizable(find("#answer-edge"), find("#answer"), "--answer");
  makeResizable(find("#side-edge"), find("aside"), "--side");
  makeResizable(find("#map-edge"), find("#map"), "--map");
  const isSeveral = index.functions.length + index.refusals.length > 1;
  find("#name").classList.toggle("several", isSeveral);
  focusText();
  if (isSeveral && findAsked() < 0) functions.open();
}

start().catch((error) => {
  find("#answer").textContent = `This browser cannot show the page: ${error.message}`;
  throw error;
});
