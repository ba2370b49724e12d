// The entry point of the served explorer: keeps the page in step with the address and with the index.
import { count, el, icon, iconButton, number } from "../../maps/static/dom.js";
import { createFrame } from "../../maps/static/frame.js";
import { chips, notice } from "../../maps/static/papers.js";
import { readScene } from "../../maps/static/scene.js";
import { createState } from "../../maps/static/state.js";
import { get, putMark } from "./api.js";
import { createTools } from "./tools.js";
import { likeThese, view } from "./views.js";

const state = createState("?", render);
const tools = createTools(state);
const frame = createFrame(document.body, state, {
  placeholder: "Search by meaning or by words",
  keys: document,
  hints: [
    ["l", "like"],
    ["d", "dislike"],
    ["m", "more"],
  ],
  tools: tools.nodes,
  typingClears: { area: "" }, // the server searches the whole index
});
const context = { state, actions, scene: undefined, status: undefined };
const mapNotice = el("div.waiting", { role: "status" });
const alarm = el("p.alarm", { role: "alert" });
frame.stage.append(mapNotice);
frame.root.append(alarm);

function actions(paper, { brief }) {
  function markButton(mark, label, key) {
    const pressed = paper.mark === mark;
    const attributes = {
      class: `${brief ? "plain" : "button"} ${mark}`,
      "aria-pressed": String(pressed),
      "aria-keyshortcuts": key,
      onclick: () => saveMark(paper.id, pressed ? null : mark),
    };
    return brief ? iconButton(mark, label, attributes) : el("button", attributes, icon(mark), label);
  }
  const similar = { "aria-keyshortcuts": "m", onclick: () => state.set(likeThese([paper.id])) };
  return [
    markButton("liked", "Like", "l"),
    markButton("disliked", "Dislike", "d"),
    brief
      ? iconButton("similar", "More like this", similar)
      : el("button.button", similar, icon("similar"), "More like this"),
  ];
}

async function saveMark(id, mark) {
  try {
    await putMark(id, mark);
    await checkIndex();
  } catch (error) {
    frame.show(failure("That mark was not saved", error));
  }
}

const failure = (title, error) => [
  chips(context),
  notice(
    title,
    error.message,
    el("button.button", { onclick: render }, "Try again"),
    " ",
    el("a.button", { href: "/" }, "Start over"),
  ),
];

// One view is fetched at a time, and always the latest, so quick typing neither queues searches nor shows stale ones.
let rendering = false;
let outdated = false;
async function render() {
  frame.sync();
  if (!context.status) return;
  tools.update(context.status, context.scene);
  outdated = rendering;
  if (rendering) return;
  frame.busy((rendering = true));
  const now = state.get();
  const { nodes, papers, open } = await view(now, context).catch((error) => ({
    nodes: failure("That did not work", error),
  }));
  frame.busy((rendering = false));
  if (outdated) return render();
  const { scene } = context;
  document.title = `${now.q ? `${now.q} · ` : ""}${context.status.name} · paper-explorer`;
  frame.show(nodes);
  frame.draw(scene, { lit: papers && scene?.findAll(papers), open: scene?.find(open), colour: now.colour });
}

function describeMap({ task, done, total, error }) {
  mapNotice.classList.toggle("corner", Boolean(context.scene?.points.length));
  if (error) mapNotice.replaceChildren(el("strong", {}, "The map could not be made"), error);
  else if (task) mapNotice.replaceChildren(`${task}…`, el("progress", total ? { value: done, max: total } : {}));
  else mapNotice.replaceChildren(context.scene?.points.length ? "" : "The map appears once papers are embedded.");
  mapNotice.hidden = !mapNotice.textContent;
}

let seen, sceneVersion;
async function checkIndex() {
  const status = await get("status");
  if (status.map.version && status.map.version !== sceneVersion) {
    context.scene = readScene(await get("map"));
    sceneVersion = status.map.version;
  }
  context.status = status;
  frame.title(
    status.name,
    count(status.papers, "paper") + (status.pending ? `, ${number(status.pending)} still to embed` : ""),
  );
  describeMap(status.map);
  const version = `${status.version} ${sceneVersion}`;
  if (version !== seen) render();
  seen = version;
}

async function watchIndex() {
  try {
    if (!document.hidden || !seen) await checkIndex();
    alarm.textContent = "";
  } catch (error) {
    alarm.textContent = error.message;
    seen = undefined; // so that the view is fetched again when the server is back
  }
  setTimeout(watchIndex, context.status?.map.task ? 300 : 2000);
}

frame.busy(true);
if (matchMedia("(pointer: fine)").matches && !state.get().paper) frame.focus();
watchIndex();
