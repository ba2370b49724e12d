// The entry point of the served explorer. It draws the page from the state, and again when the index changes.
import { count, el, icon, number, present } from "../../maps/static/dom.js";
import { createFrame } from "../../maps/static/frame.js";
import { lightOnTop, listShown } from "../../maps/static/lighting.js";
import { chips } from "../../maps/static/panel/chips.js";
import { notice } from "../../maps/static/panel/papers.js";
import { readScene } from "../../maps/static/scene.js";
import { createState } from "../../maps/static/state.js";
import { get, getPapers, getStatus } from "./api.js";
import { createDraft } from "./draft.js";
import { paperButtons, saveTyping, showKept } from "./editors.js";
import { createHolder } from "./holding.js";
import { createKeeping } from "./keeping.js";
import { fetchPaper, kindOf } from "./lists.js";
import { remarksOn } from "./remarks.js";
import { createTools } from "./tools.js";
import { EVERYTHING, failureView, homeView, listView, paperView } from "./views.js";

const state = createState("?", () => (keeping.moveOn(), render()));
const tools = createTools(state);
const frame = createFrame(document.body, state, {
  placeholder: "Search by meaning or by words",
  keys: document,
  hints: [
    ["l", "like"],
    ["d", "dislike"],
    ["m", "more"],
    ["u", "undo"],
  ],
  tools: tools.nodes,
  onTyping: ({ tab }) => ({ library: "", source: "", tab: ["liked", "disliked"].includes(tab) ? tab : "" }),
});
const keeping = createKeeping({ onChange: () => showKept(frame.panel, context), onSaved: () => void checkIndex() });
const draft = createDraft({
  onSend: () => (state.set({ tab: "draft", q: "", like: "", around: "", library: "", paper: "" }), renew()),
  onFault: keeping.say,
});
const context = {
  state,
  keeping,
  draft,
  scene: undefined,
  status: undefined,
  everything: EVERYTHING,
  byAuthor: (author) => ({ ...EVERYTHING, paper: "", author }),
  rowExtras: (paper) => ({
    actions: paperButtons(paper, context, { brief: true }),
    remarks: remarksOn(paper, keeping.of(paper.id)),
  }),
};
const holder = createHolder(context);
const mapNotice = el("div.waiting", { role: "status" });
const alarm = el("p.alarm", { role: "alert" });
const update = el(
  "button.update",
  { hidden: true, onclick: () => (frame.panel.focus(), renew()) },
  icon("refresh"),
  "Update the list",
);
frame.stage.append(mapNotice);
frame.root.append(el("aside.messages", { "aria-label": "Messages" }, update, alarm, keeping.toast));
addEventListener("pagehide", saveTyping);

async function viewOf(now) {
  if (now.paper) {
    const learn = await keeping.beforeReading();
    const open = await fetchPaper(now, context, now.in ? "near" : listShown(now));
    learn(now.in ? open.papers : [open.paper, ...open.papers]);
    return paperView(now, open, context);
  }
  if (!context.status.papers || !kindOf(now)) return (holder.release(), homeView(context));
  const needsMap = now.area || now.around || (now.topic && !context.status.map.error);
  if (needsMap && !context.scene) return { nodes: [chips(context), notice("Waiting for the map…")] };
  return listView(now, await holder.list(now), context);
}

/** The layers for the map: besides the libraries, the liked papers and each collection. */
async function onTop(now) {
  const { scene, status } = context;
  const layers = [
    ...(status.liked ? [{ value: "liked", name: "Liked papers", filter: { marked: "liked" } }] : []),
    ...Object.keys(status.collections).map((name) => ({
      value: `collection:${name}`,
      name,
      filter: { collection: name },
    })),
  ];
  const filter = layers.find(({ value }) => value === now.over)?.filter;
  return scene && lightOnTop(scene, now, layers, filter && (await get("ids", filter).catch(() => [])));
}

// One view is fetched at a time, and always the latest, so quick typing neither queues searches nor shows stale ones.
let [rendering, outdated, renewing] = [false, false, false];
let shown = {};
async function render() {
  saveTyping();
  frame.sync();
  if (!context.status) return;
  tools.update(context);
  outdated = rendering;
  if (rendering) return;
  frame.busy((rendering = true));
  if (renewing) holder.release();
  renewing = false;
  const now = state.get();
  const failed = (error) => ({ ...failureView(now, error, context, renew), failed: true });
  const [view, layers] = await Promise.all([viewOf(now).catch(failed), onTop(now)]);
  rendering = false;
  if (outdated) return render();
  shown = view;
  document.title = [now.q, context.status.name, "paper-explorer"].filter(Boolean).join(" · ");
  frame.show(context.scene, { nodes: view.nodes, picture: { ...view.picture, ...layers } });
  showKept(frame.panel, context);
  update.hidden = !holder.isOutdated(now);
  frame.busy(false);
}

/** Fetch the list afresh. This alone moves its rows. */
function renew() {
  renewing = true;
  render();
}

/** After a change to the index, by this page or another process: bring the marks up to date, and leave the rows. */
async function catchUp() {
  const ids = [...frame.panel.querySelectorAll("[data-id]:has([data-sets])")].map((node) => node.dataset.id);
  if (!ids.length) return renew();
  const [now, view, learn] = [state.get(), shown, await keeping.beforeReading()];
  const [papers, layers] = await Promise.all([getPapers(ids), onTop(now), holder.check(now)]);
  learn(papers);
  showKept(frame.panel, context);
  update.hidden = !holder.isOutdated(state.get());
  if (view === shown && !rendering) frame.drawMap(context.scene, { ...view.picture, ...layers });
}

function describeIndex({ name, papers, pending, map: { task, done, total, error } }) {
  frame.title(name, count(papers, "paper") + (pending ? `, ${number(pending)} still to embed` : ""));
  const drawn = Boolean(context.scene?.points.length);
  const nodes = error
    ? [el("strong", {}, "The map could not be made"), error]
    : task
      ? [`${task}…`, el("progress", { "aria-label": task, ...(total && { value: done, max: total }) })]
      : [!drawn && "The map appears once papers are embedded."];
  mapNotice.classList.toggle("corner", drawn);
  mapNotice.replaceChildren(...present(nodes));
}

async function readIndex() {
  const [before, status] = [context.status, await getStatus()];
  const newMap = status.map.version && status.map.version !== context.scene?.version;
  if (newMap) context.scene = { ...readScene(await get("map")), version: status.map.version };
  context.status = status;
  describeIndex(status);
  tools.update(context);
  if (alarm.textContent && shown.failed)
    renew(); // the server is back
  else if (before && status.version !== before.version) await catchUp();
  if (newMap || status.map.error !== before?.map.error) render();
}

let checking = Promise.resolve(); // one check at a time, so that an older answer cannot follow a newer
function checkIndex() {
  const report = (error) => (alarm.textContent = error?.message ?? "");
  return (checking = checking.then(readIndex).then(() => report(), report));
}

async function watchIndex() {
  if (!document.hidden || !context.status) await checkIndex();
  setTimeout(watchIndex, context.status?.map.task ? 300 : 2000);
}

frame.busy(true);
if (matchMedia("(pointer: fine)").matches && !state.get().paper) frame.focus();
watchIndex();
