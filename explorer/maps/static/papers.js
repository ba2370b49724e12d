// Papers and topics as the side panel shows them.
import { dot } from "./colours.js";
import { el, icon, number, shorten } from "./dom.js";

export const titleOf = (paper) => paper.title || shorten(paper.abstract || paper.id, 70);

export const origin = (paper) => [paper.venue, paper.year].filter(Boolean).join(" ");

function authors({ authors: names = [] }, most) {
  return names.length > most ? `${names.slice(0, most - 1).join(", ")} et al.` : names.join(", ");
}

/** A link to the paper itself. Only a web address becomes one. */
function source(paper) {
  const href = [paper.url, paper.doi && `https://doi.org/${encodeURIComponent(paper.doi)}`].find(
    (address) => /^https?:\/\//i.test(address) && URL.canParse(address),
  );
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

/** `actions` gives the buttons for a paper, on a page that has any. */
export function paperList(papers, { state, scene, actions }) {
  function row(paper) {
    const topic = scene?.topicOf(paper.id);
    const similarity = paper.similarity?.toFixed(2);
    return el(
      "li.row",
      { "data-id": paper.id, "data-mark": paper.mark },
      topic ? dot(topic.colour) : el("span.dot"),
      el("a.title.stop", { ...state.link({ paper: paper.id }), dir: "auto" }, titleOf(paper)),
      similarity && el("span.figure", { title: "Cosine similarity" }, similarity),
      el("p.meta", {}, [origin(paper), authors(paper, 2)].filter(Boolean).join(" · ")),
      actions && el("div.actions", {}, actions(paper, { brief: true })),
      paper.why && reason(paper.why),
      paper.closest?.length > 0 && el("p.meta.because", {}, `Like your “${paper.closest[0].title}”`),
    );
  }
  return el("ol.papers", {}, papers.map(row));
}

export function paperPage(paper, { state, scene, actions }) {
  const topic = scene?.topicOf(paper.id);
  return [
    el("a.back", state.link({ paper: "" }), icon("back"), "Back"),
    el(
      "article",
      { "data-id": paper.id },
      el("h2", { dir: "auto", tabindex: -1 }, titleOf(paper)),
      el("p.authors", {}, authors(paper, 20)),
      el("p.meta", {}, [origin(paper), paper.id].filter(Boolean).join(" · ")),
      el("div.actions", {}, actions?.(paper, { brief: false }), source(paper)),
      paper.abstract
        ? el("p.abstract", { dir: "auto" }, paper.abstract)
        : el("p.meta", {}, "This paper has no abstract."),
      topic &&
        el(
          "a.chip",
          state.link({ topic: topic.id, paper: "", q: "", area: "", like: "", tab: "" }),
          dot(topic.colour),
          topic.label,
        ),
    ),
    heading("Nearest papers"),
  ];
}

export function topicList({ state, scene }) {
  const row = (topic) =>
    el(
      "li",
      { "data-id": `topic ${topic.id}` },
      el(
        "a.stop",
        state.link({ topic: topic.id }),
        dot(topic.colour),
        el("span", {}, topic.label),
        el("span.figure", {}, number(topic.size)),
      ),
    );
  return [heading("Topics"), el("ol.topics", {}, scene.topics.map(row))];
}

export const heading = (text, ...tools) => el("div.heading", {}, el("h3", {}, text), tools);

export const notice = (title, advice, ...tools) =>
  el("div.notice", {}, el("strong", {}, title), el("p", {}, advice), tools);

/** One removable chip for each thing in the state that narrows the list. */
export function chips({ state, scene }) {
  const now = state.get();
  const topic = scene?.findTopic(now.topic);
  const texts = {
    area: "Lassoed area",
    topic: topic ? [dot(topic.colour), topic.label] : `Topic ${now.topic}`,
    venue: now.venue,
    from: `From ${now.from}`,
    to: `To ${now.to}`,
    author: `By ${now.author}`,
    mode: `By ${now.mode === "dense" ? "meaning" : "words"} only`,
  };
  const chip = (name) => el("a.chip", { ...state.link({ [name]: "" }), title: "Remove" }, texts[name], icon("close"));
  return el(
    "div.chips",
    {},
    Object.keys(texts)
      .filter((name) => now[name])
      .map(chip),
  );
}
