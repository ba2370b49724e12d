// The choices that steer a list. They stand above it even when it is empty or has failed.
import { count, el, icon, iconButton } from "../../../maps/static/dom.js";
import { DRAFT_LIMITS } from "../draft.js";
import { chosenIn } from "../files.js";
import { kindOf, SHELVES } from "../places.js";
import { optionsOf } from "./tools.js";

const MOST_FILES_NAMED = 6;

/** `choices` has the text for each value of the state's `key`. */
function choice(state, label, key, choices) {
  const current = (value) => (state.get()[key] ?? "") === value && "true";
  const link = ([value, text]) => el("a", { ...state.link({ [key]: value }), "aria-current": current(value) }, text);
  return el("nav.switch", { "aria-label": label }, Object.entries(choices).map(link));
}

function checkbox(state, name, text) {
  const onchange = ({ target }) => state.set({ [name]: target.checked ? "1" : "" });
  const properties = { checked: Boolean(state.get()[name]) };
  return el("label.check", {}, el("input", { type: "checkbox", properties, onchange }), text);
}

export const dropZone = (title, detail, onFiles) =>
  el(
    "label.drop",
    {},
    el("input.voice", { type: "file", multiple: true, onchange: ({ target }) => onFiles(chosenIn(target)) }),
    el("strong", {}, title),
    detail,
  );

function draftForm({ draft }) {
  const chip = (text, names) =>
    el("span.chip", {}, text, iconButton("close", `Remove ${text}`, { onclick: () => draft.remove(names) }));
  const names = draft.names();
  const kinds = `LaTeX, Word, PDF, Markdown, Typst, a folder or a zip, up to ${DRAFT_LIMITS.megabytes} MB.`;
  const onFiles = (files) => files.length && draft.drop(files);
  const label = "Or paste your draft, with its references";
  const pasting = [
    el("textarea", {
      placeholder: label,
      "aria-label": label,
      spellcheck: "false",
      properties: { value: draft.typed() },
      oninput: ({ target }) => draft.type(target.value),
    }),
    el("button.button", {}, icon("search"), "Find what it does not cite"),
  ];
  const hasFile = draft.hasManuscriptFile();
  return el(
    "form.draft",
    { onsubmit: (event) => (event.preventDefault(), draft.paste()) },
    hasFile
      ? dropZone("Drop its bibliography, or another draft", "", onFiles)
      : dropZone("Drop or choose a draft and its bibliography", `${kinds} It stays on this machine.`, onFiles),
    names.length > MOST_FILES_NAMED
      ? chip(count(names.length, "file"), names)
      : names.map((name) => chip(name, [name])),
    !hasFile && pasting,
  );
}

function sourceField(now, { state, status }) {
  const others = new Set([...status.indexes, ...status.named_indexes].filter((name) => name !== status.name));
  const sources = [
    ["likes", "My likes"],
    ...Object.keys(status.collections).map((name) => [`collection:${name}`, `The collection ${name}`]),
    ...[...others].map((name) => [`library:${name}`, `The index ${name}`]),
  ];
  const value = now.source ?? "likes";
  const onchange = ({ target }) => state.set({ source: target.value });
  const select = el("select", { "aria-label": "Based on", onchange, properties: { value } }, optionsOf(sources, value));
  return el("label.check", {}, "Based on", select);
}

export function steering(now, context) {
  const { state, status } = context;
  const kind = kindOf(now);
  if (kind === "related") return draftForm(context);
  if (kind === "recommend") return el("div.options", {}, sourceField(now, context));
  const hits = ["search", "similar"].includes(kind);
  const hasSubject = (hits && !(kind === "similar" && now.q)) || ["survey", "people"].includes(kind);
  const shelves = { liked: "Likes", disliked: "Dislikes", notes: "Notes" };
  return el(
    "div.options",
    {},
    SHELVES.includes(now.tab) && choice(state, "What you have kept", "tab", shelves),
    hasSubject && choice(state, "Show the subject as", "view", { "": "Papers", survey: "Survey", people: "People" }),
    hits && checkbox(state, "lean", "Lean towards my likes"),
    hits && (status.with_references > 0 || now.prior) && checkbox(state, "prior", "What this builds on"),
  );
}
