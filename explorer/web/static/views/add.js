// The page for adding papers: the ways to do it, the latest job's report, and the index's history.
import { count, el, icon, number, shorten } from "../../../maps/static/dom.js";
import { heading, wayOut } from "../../../maps/static/panel/papers.js";
import { UPLOAD_LIMITS } from "../adding.js";
import { jobCard } from "./job.js";
import { referencesButton } from "./notices.js";
import { dropZone } from "./steering.js";

const MOST_FETCHED = 500; // of a search's papers, which might be millions
const MOST_CHANGES = 12;

/** Each source's name, what to type for it, and the most papers to take. */
const SOURCES = {
  icml: ["ICML", "Year"],
  iclr: ["ICLR", "Year"],
  neurips: ["NeurIPS", "Year"],
  arxiv: ["arXiv", "Words, or cs.LG", MOST_FETCHED],
  pubmed: ["PubMed", "Words", MOST_FETCHED],
  openalex: ["OpenAlex", "Words", MOST_FETCHED],
};

let source = "icml";

function fetchForm({ adding, state, draw }) {
  const [name, hint, limit] = SOURCES[source];
  function onsubmit(event) {
    event.preventDefault();
    adding.fetch({ source, limit, query: [event.target.elements.query.value] });
    state.set({ panel: "add" });
  }
  const onchange = ({ target }) => ((source = target.value), draw());
  const options = Object.entries(SOURCES).map(([value, [text]]) => el("option", { value }, text));
  return el(
    "form.fetch",
    { onsubmit },
    el("select", { "aria-label": "Fetch from", onchange, properties: { value: source } }, options),
    el("input", { name: "query", placeholder: hint, "aria-label": "What to fetch", required: true }),
    el("button.button", { disabled: adding.isBusy() }, icon("download"), "Fetch"),
    el(
      "p.meta",
      {},
      limit ? `Sends your words to ${name}, and adds up to ${limit} papers.` : "Downloads the whole conference.",
    ),
  );
}

export function waysToAdd(context) {
  const { adding, state } = context;
  const start = (job) => (job(), state.set({ panel: "add" }));
  const zotero = () => start(() => adding.fetch({ source: "zotero" }));
  const limits = `Up to ${UPLOAD_LIMITS.megabytes} MB in ${count(UPLOAD_LIMITS.most, "file")}.`;
  return el(
    "div.ways",
    {},
    dropZone(
      "Drop or choose files or PDFs",
      `BibTeX, RIS, CSV, Excel, PubMed and more. ${limits} They stay on this machine.`,
      (files) => files.length && start(() => adding.upload(files)),
    ),
    el("button.button", { onclick: zotero, disabled: adding.isBusy() }, icon("collect"), "Read my Zotero library"),
    fetchForm(context),
  );
}

function question({ adding, draft, status, draw }) {
  const files = adding.undecided();
  if (!files.length) return undefined;
  const [what, are] = files.length === 1 ? [files[0].name, "It is"] : [count(files.length, "file"), "They are"];
  return el(
    "div.card.question",
    {},
    el("strong", {}, `What should be done with ${what}?`),
    el(
      "div.buttons",
      {},
      el("button.button.main", { onclick: () => adding.upload(files) }, `Add to ${status.name}`),
      el("button.button", { onclick: () => (adding.ask([]), draft.drop(files)) }, `${are} my draft`),
      el("button.button", { onclick: () => (adding.ask([]), draw()) }, "Cancel"),
    ),
  );
}

function unfinished({ adding, status }) {
  if (!status.pending || adding.isBusy()) return undefined;
  const finish = el("button.button", { onclick: () => adding.upload([]) }, "Finish");
  return el(
    "p.aside",
    {},
    `Found only by their words, until they are embedded: ${count(status.pending, "paper")}. `,
    finish,
  );
}

function historyList({ done, undone }, { undoing, adding }) {
  function row(change, way) {
    const text = `${change.action} ${shorten(change.subject, 80)}`;
    const counts = ["added", "updated", "removed"].filter((each) => change[each]);
    const detail = [
      new Date(change.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
      ...counts.map((each) => `${number(change[each])} ${each}`),
      !change.finished && "unfinished",
    ];
    const onclick = () => undoing.step(way.toLowerCase(), { number: change.number, text });
    return el(
      undone.includes(change) ? "li.change.undone" : "li.change",
      {},
      el("div", {}, el("span", {}, text), el("p.meta", {}, detail.filter(Boolean).join(" · "))),
      way && el("button.button", { onclick, disabled: adding.isBusy() }, way),
    );
  }
  const rows = [
    undone.slice(0, 1).map((change) => row(change, "Redo")),
    done.slice(0, MOST_CHANGES).map((change, i) => row(change, i === 0 && "Undo")),
  ].flat();
  return rows.length > 0 && [heading("History"), el("ol.changes", {}, rows)];
}

export function addView(now, { history }, context) {
  const { status, state } = context;
  const { samples, name, papers, with_references: known } = status;
  const references = `Reference lists are known for ${number(known)} of ${count(papers, "paper")}. `;
  return {
    nodes: [
      wayOut(state, "Close"),
      el(
        "section.page",
        {},
        el("h2", {}, samples ? "Add your own papers" : `Add papers to ${name}`),
        question(context),
        jobCard(history, context),
        unfinished(context),
        waysToAdd(context),
        !samples && known < papers && el("p.aside", {}, references, referencesButton(context)),
      ),
      history && !samples && historyList(history, context),
    ],
  };
}
