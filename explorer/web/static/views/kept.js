// The controls for marks, collections and notes, and the lines under a row.
import { el, icon, iconButton, shorten } from "../../../maps/static/dom.js";
import { EVERYTHING, likeThese } from "../places.js";

export function paperButtons(paper, { state, keeping }, { brief }) {
  function button(name, label, attributes) {
    const all = { class: `${brief ? "plain" : "button"} ${name}`, ...attributes };
    return brief ? iconButton(name, label, all) : el("button", all, icon(name), label);
  }
  const marker = (mark, key) => ({
    "aria-pressed": String(keeping.of(paper.id).mark === mark),
    "aria-keyshortcuts": `Alt+${key}`,
    onclick: () => keeping.toggleMark(paper, mark),
  });
  const more = { "aria-keyshortcuts": "Alt+Enter", onclick: () => state.set(likeThese([paper.id])) };
  return [
    button("liked", "Like", marker("liked", "ArrowUp")),
    button("disliked", "Dislike", marker("disliked", "ArrowDown")),
    button("similar", "More like this", more),
  ];
}

/** A field that puts papers in a collection, new or old. */
export function collectField(ids, { status, keeping }, label) {
  const names = Object.keys(status.collections);
  function onsubmit(event) {
    event.preventDefault();
    const typed = event.target.elements.name.value.trim();
    event.target.reset();
    if (typed) keeping.collect(names.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? typed, ids);
  }
  const field = { name: "name", list: "collections", placeholder: label, "aria-label": label, autocomplete: "off" };
  const suggestions = names.map((value) => el("option", { value }));
  return el(
    "form.collect",
    { onsubmit },
    el("input", { ...field, required: true }),
    el("datalist", { id: "collections" }, suggestions),
    el("button.button", {}, "Add"),
  );
}

function unsavedLine(id, keeping) {
  const { refusal } = keeping.noteField(id);
  return keeping.isUnsaved(id) && el("p.unsaved", {}, refusal ? `Your note is not saved. ${refusal}` : "Not saved yet");
}

export function keptEditor(paper, context) {
  const { keeping, state } = context;
  const note = el("textarea.note", {
    rows: 2,
    placeholder: "Your note",
    "aria-label": "Your note",
    properties: { value: keeping.noteField(paper.id).note },
    oninput: ({ target }) => keeping.typeNote(paper, target.value),
    onblur: keeping.saveNotes,
  });
  const remove = (name) => keeping.collect(name, [paper.id], { remove: true });
  const chip = (name) =>
    el(
      "span.chip",
      { "data-id": name },
      el("a", state.link({ ...EVERYTHING, collection: name }), name),
      iconButton("close", `Take out of ${name}`, { onclick: () => remove(name) }),
    );
  return el(
    "div.kept",
    {},
    note,
    unsavedLine(paper.id, keeping),
    keeping.of(paper.id).collections.map(chip),
    collectField([paper.id], context, "Add to a collection"),
  );
}

/** What the served page adds to a row: its buttons, why the paper is there, and what the reader has kept about it. */
export function rowExtras(hit, context) {
  const { mark, note, collections, removed } = context.keeping.of(hit.id);
  const because = (...text) => el("p.because", { dir: "auto" }, text);
  if (removed) return { remarks: because("No longer in this index") };
  const remarks = [
    hit.why?.reasons.map((reason) => because(reason)),
    hit.closest?.length > 0 && because(`Like your “${hit.closest[0].title}”`),
    hit.uncited_key && because(`In your bibliography as ${hit.uncited_key}, but never cited`),
    hit.draft_sentence && because(`${hit.section || "Your draft"}: “${shorten(hit.draft_sentence, 180)}”`),
    collections.length > 0 && because(`In ${collections.join(", ")}`),
    note && el("p.own-note", { dir: "auto" }, shorten(note, 600)),
    unsavedLine(hit.id, context.keeping),
  ];
  return { mark, remarks, actions: paperButtons(hit, context, { brief: true }) };
}
