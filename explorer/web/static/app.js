// The entry point of the served explorer. The state in the address says what to show: `load` fetches that, and `draw`
// makes the whole page from it. Every event changes the state or what is held, and then calls one of the two.
import { el } from "../../maps/static/dom.js";
import { createFrame } from "../../maps/static/frame.js";
import { redraw } from "../../maps/static/redraw.js";
import { createState } from "../../maps/static/state.js";
import { createAdding } from "./adding.js";
import { createContent } from "./content.js";
import { createDraft, isManuscript } from "./draft.js";
import { listenForDrops } from "./files.js";
import { createKeeping } from "./keeping.js";
import { createLoader } from "./loading.js";
import { createOutbox } from "./outbox.js";
import { correction, ELSEWHERE, EVERYTHING, SHELVES } from "./places.js";
import { HINTS, listenForShortcuts } from "./shortcuts.js";
import { createUndoing } from "./undoing.js";
import { summaryOf } from "./views/job.js";
import { rowExtras } from "./views/kept.js";
import { lockedView, mapNotice, messages, titleOf } from "./views/surround.js";
import { createTools } from "./views/tools.js";
import { createWatcher } from "./watching.js";

/** What views draw from. The watcher adds the server's `status`, the map's `scene`, and any `alarm`. */
const context = { everything: EVERYTHING, byAuthor: (author) => ({ ...EVERYTHING, author }), say, renew, draw };
const onFault = (error) => say(error.message);
const check = () => watcher.check();

const state = createState("?", () => {
  if (context.message?.passing) context.message = undefined;
  keeping.saveNotes();
  load();
});
const outbox = createOutbox(draw);
const undoing = createUndoing(outbox, { say, onChanged: check, onBusy: draw });
const keeping = createKeeping(outbox, {
  onSaved: (number, text) => (undoing.made(number, text), check()),
  onRefused: (error) => say(`Not saved. ${error.message}`),
});
const draft = createDraft({ onNew: showDraft, onFault });
const adding = createAdding(context, { check, onFault, onEnded: announceJob });
Object.assign(context, { state, outbox, undoing, keeping, draft, adding, check });
context.rowExtras = (paper) => rowExtras(paper, context);

const content = createContent(context);
const loader = createLoader(state, content, { onChange: draw, onLoaded });
const watcher = createWatcher(context, { onNews: load, onProgress: draw });
const tools = createTools(state);
const frame = createFrame(document.body, state, {
  placeholder: "Search by meaning or words",
  keys: document,
  hints: HINTS,
  tools: tools.nodes,
  onTyping: ({ tab }) => ({ tab: SHELVES.includes(tab) ? tab : "", as_typed: "" }),
});
const overMap = frame.stage.appendChild(el("div", { role: "status" }));
const overPanel = frame.root.appendChild(el("aside.messages", { "aria-label": "Messages" }));

function draw() {
  const [now, fetched] = [state.get(), loader.fetched()];
  redraw(overPanel, messages(context, { outdated: fetched?.outdated, slow: loader.isSlow() }));
  frame.busy([loader, watcher, undoing, outbox].some((each) => each.isBusy()));
  frame.panel.classList.toggle("stale", loader.isStale());
  frame.root.classList.toggle("locked", !context.status && context.alarm?.status === 401);
  if (!context.status) return frame.show(undefined, lockedView(context));
  frame.title(...titleOf(context));
  tools.update(context);
  redraw(overMap, mapNotice(context));
  if (!fetched) return;
  document.title = [now.q, context.status.name, "paper-explorer"].filter(Boolean).join(" · ");
  frame.show(context.scene, content.viewOf(now, fetched));
}

function load() {
  frame.sync();
  if (!context.status) return draw();
  const { paper, in: library, panel } = state.get();
  const patch = correction(state.get(), context.status);
  if (patch) state.set({ ...patch, paper, in: library, panel }, { replace: true });
  else loader.load();
}

function onLoaded({ failure, length }, afresh) {
  if (afresh) frame.panel.scrollTop = 0;
  if (failure) state.set({ k: length }, { replace: true }); // the list did not get longer
}

/** Fetch the list afresh. This alone moves its rows. */
function renew() {
  loader.load({ afresh: true });
}

/** Show a message, with `actions` that each have a `label` and a `run`. One that is `passing` goes with the view. */
function say(text, actions = [], { passing = false } = {}) {
  context.message = text && { text, actions, passing };
  draw();
}

function showDraft() {
  if (state.get().tab === "draft") state.set({ paper: "" });
  else state.set({ ...ELSEWHERE, tab: "draft" });
  renew();
}

function announceJob(job) {
  const details = { label: "Report", run: () => state.set({ panel: "add" }) };
  if (job.change && job.index === context.status.name) undoing.made(job.change, summaryOf(job), details);
  else say(summaryOf(job), [details]);
  if (state.get().panel === "add") say();
}

/** Files go where the reader is looking. If they might be either papers or a draft, the page asks. */
function onFiles(files) {
  if (!context.status || !files.length) return;
  const [{ tab, panel }, { samples, papers }] = [state.get(), context.status];
  if (panel !== "add" && papers && (tab === "draft" || files.some(({ name }) => isManuscript(name))))
    return draft.drop(files);
  if (panel === "add" || samples || !papers) adding.upload(files);
  else adding.ask(files);
  state.set({ panel: "add" });
}

listenForDrops(onFiles, onFault);
listenForShortcuts(frame.panel, undoing);
addEventListener("pagehide", keeping.saveNotes);
addEventListener("beforeunload", (event) => {
  keeping.saveNotes(); // a single change that is being sent outlives the page
  const atRisk = outbox.steps.length > 1 || outbox.isStuck() || (context.alarm && outbox.steps.length > 0);
  if (atRisk || keeping.hasRefusedNote()) event.preventDefault();
});

frame.busy(true);
frame.sync();
if (matchMedia("(pointer: fine)").matches && !state.get().paper) frame.focus();
watcher.start();
