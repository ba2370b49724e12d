// Papers as the side panel shows them. `context` has the state, the scene, and what a served page adds.
import { dot, el, icon, iconButton, number, shorten } from "../dom.js";
import { listShown } from "../lighting.js";
import { NUMBERED } from "../map/marks.js";

const MOST_AUTHORS = 20;

export const titleOf = (paper) => paper.title || shorten(paper.abstract || paper.id, 70);

export const origin = (paper) => [paper.venue, paper.year].filter(Boolean).join(" ");

/** Whether the paper's source gave only its first authors. */
const hasMoreAuthors = (paper) => paper.citation_names?.at(-1) === "others";

function firstAuthor(paper) {
  const { authors = [] } = paper;
  return authors.length > 2 || hasMoreAuthors(paper) ? `${authors[0]} et al.` : authors.join(", ");
}

/** Each name is a link to that author's papers. A long list is folded. */
function authorLinks(paper, { state, byAuthor }) {
  const { authors = [] } = paper;
  const links = (names) => names.map((name, i) => [i > 0 && ", ", el("a", state.link(byAuthor(name)), name)]);
  const rest = authors.slice(MOST_AUTHORS);
  return el(
    "div.authors",
    {},
    links(authors.slice(0, MOST_AUTHORS)),
    hasMoreAuthors(paper) && " et al.",
    rest.length > 0 && el("details", {}, el("summary", {}, `and ${number(rest.length)} more`), links(rest)),
  );
}

/** A link to the paper itself. Only a web address becomes one. */
function source({ url, doi, arxiv_id: arxiv }) {
  const href = [
    url,
    doi && `https://doi.org/${encodeURIComponent(doi)}`,
    arxiv && `https://arxiv.org/abs/${encodeURI(arxiv)}`,
  ].find((address) => /^https?:\/\//i.test(address) && URL.canParse(address));
  return (
    href && el("a.button", { href, target: "_blank", rel: "noopener noreferrer" }, new URL(href).host, icon("outside"))
  );
}

/** A hit's best sentence, with the words that matched marked; failing that, the words that it shares. */
function reason({ sentence, highlights = [], terms = [] }) {
  if (!sentence) return terms.length > 0 && el("p.why", {}, `Shares ${terms.join(", ")}`);
  const letters = [...sentence]; // the offsets count code points, as Python does
  const text = (start, end) => letters.slice(start, end).join("");
  const parts = highlights.map(([start, end], i) => [
    text(highlights[i - 1]?.[1], start),
    el("mark", {}, text(start, end)),
  ]);
  return el("p.why", { dir: "auto" }, parts, text(highlights.at(-1)?.[1]));
}

/** The papers of a `library` are not this index's own, so they have no colour and cannot be marked.
 *  `members` has the ids that still belong in the list: any other row is faded. `first` is the first row's rank. */
export function paperList(papers, { state, scene, rowExtras }, { ranked, library = "", members, first = 1 } = {}) {
  const paint = scene?.paint(state.get());
  function badge(paper, rank) {
    if (library) return el("span.diamond");
    const colour = paint?.of(scene.find(paper.id)) ?? "";
    if (!ranked || rank > NUMBERED) return dot(colour);
    return el("span.dot.rank", { style: { background: colour }, "aria-hidden": "true" }, String(rank));
  }
  function row(paper, i) {
    const similarity = paper.similarity?.toFixed(2).replace("-0.00", "0.00");
    const { mark, actions, remarks } = (!library && rowExtras?.(paper)) || {};
    return el(
      members && !members.has(paper.id) ? "li.row.gone" : "li.row",
      { "data-id": paper.id, "data-mark": mark },
      badge(paper, first + i),
      el("a.title.stop", { ...state.link({ paper: paper.id, in: library }), dir: "auto" }, titleOf(paper)),
      similarity &&
        el("span.figure", { title: "Similarity of meaning (cosine). Words count for the order too." }, similarity),
      el("p.meta", {}, [origin(paper), firstAuthor(paper)].filter(Boolean).join(" · ")),
      actions && el("div.actions", {}, actions),
      paper.why && reason(paper.why),
      remarks,
    );
  }
  return el("ol.papers", {}, papers.map(row));
}

/** One paper in full. `actions`, `citation` and `extras` are the nodes that a served page adds. */
export function paperPage(paper, context, { actions, citation, extras } = {}) {
  const { state, scene, everything } = context;
  const library = state.get().in;
  const topic = !library && scene?.topicOf(paper.id);
  return [
    wayOut(state, "Close this paper"),
    el(
      "article",
      { "data-id": library ? null : paper.id },
      el("h2", { dir: "auto", tabindex: -1 }, titleOf(paper)),
      authorLinks(paper, context),
      el("p.meta", {}, [origin(paper), paper.id, library && `in ${library}`].filter(Boolean).join(" · ")),
      el("div.actions", {}, actions, source(paper)),
      citation,
      paper.abstract && el("p.abstract", { dir: "auto" }, paper.abstract),
      paper.abstract === "" && el("p.meta", {}, "This paper has no abstract."),
      topic &&
        el(
          "a.chip",
          state.link({ ...everything, paper: "", topic: topic.id }),
          scene.paint(state.get()).by === "topic" && dot(topic.colour),
          topic.label,
        ),
      extras,
    ),
  ];
}

export const backLink = (state, patch) => el("a.back", state.backLink(patch), icon("back"), "Back");

/** Back and Close, for what is open above the list. */
export const wayOut = (state, label) =>
  el(
    "div.way-out",
    {},
    backLink(state, { paper: "" }),
    iconButton("close", label, { onclick: () => state.set({ paper: "" }) }),
  );

/** The choice of list under an open paper. A list that is not known is missing, and so has no count. */
export function listSwitch({ state }, { cites, cited_by: citedBy }, always = false) {
  if (!always && !cites?.length && !citedBy?.length) return heading("Nearest papers");
  const choice = (name, text, ids) =>
    el(
      "a",
      {
        ...state.link({ show: name === "near" ? "" : name }),
        "aria-current": listShown(state.get()) === name && "true",
      },
      text,
      ids && el("span.figure", {}, ` ${number(ids.length)}`),
    );
  const choices = [choice("near", "Nearest"), choice("cites", "Cites", cites), choice("cited_by", "Cited by", citedBy)];
  return el("div.heading", {}, el("nav.switch", { "aria-label": "Papers related to this one" }, choices));
}

export const heading = (text, ...tools) =>
  el("div.heading", {}, el("h3", { "aria-level": 2 }, text), el("div.heading-tools", {}, tools));

export const notice = (title, advice, ...tools) =>
  el("div.notice", {}, el("strong", {}, title), el("p", {}, advice), tools);

/** The button that lengthens a list. It is not a step for Back to undo, and the arrows go on from the last row. */
export function moreButton(state, k) {
  function onclick({ currentTarget }) {
    [...currentTarget.parentElement.querySelectorAll("li .stop")].at(-1)?.focus({ preventScroll: true });
    state.set({ k }, { replace: true });
  }
  return el("button.button.more.stop", { onclick }, "Show more");
}
