// The controls for marks, collections and notes. `showKept` fills them in, without moving a row or the focus.
import { el, icon, iconButton } from "../../maps/static/dom.js";
import { joined } from "../../maps/static/state.js";

/** The change of state that asks for more papers like some. The filters stay. */
export const likeThese = (ids) => ({ like: joined(ids), around: "", q: "", area: "", tab: "", library: "", paper: "" });

export function paperButtons(paper, { state, keeping }, { brief }) {
  function button(name, label, attributes) {
    const all = { class: `${brief ? "plain" : "button"} ${name}`, ...attributes };
    return brief ? iconButton(name, label, all) : el("button", all, icon(name), label);
  }
  const marker = (mark, key) => ({
    "data-sets": mark,
    "aria-keyshortcuts": key,
    onclick: () => keeping.toggleMark(paper, mark),
  });
  return [
    button("liked", "Like", marker("liked", "l")),
    button("disliked", "Dislike", marker("disliked", "d")),
    button("similar", "More like this", { "aria-keyshortcuts": "m", onclick: () => state.set(likeThese([paper.id])) }),
  ];
}

/** A field that puts papers in a collection, new or old. */
export function collectField(ids, context, label) {
  const names = () => Object.keys(context.status.collections);
  const suggestions = el("datalist", { id: "collections" });
  const onfocus = () => suggestions.replaceChildren(...names().map((value) => el("option", { value })));
  const input = el("input", { list: "collections", placeholder: label, "aria-label": label, required: true, onfocus });
  function onsubmit(event) {
    event.preventDefault();
    const typed = input.value.trim();
    const known = names().find((name) => name.toLowerCase() === typed.toLowerCase());
    if (typed) context.keeping.collect(known ?? typed, ids, Boolean(known));
    input.value = "";
  }
  return el("form.collect", { onsubmit }, input, suggestions, el("button.button", {}, "Add"));
}

export function keptEditor(paper, context) {
  let typed = false; // an untouched field must not overwrite a note that another process has written since
  function save() {
    if (typed) context.keeping.setNote(paper, note.value.trim());
    typed = false;
  }
  const note = el("textarea.note", {
    rows: 2,
    placeholder: "Your note",
    "aria-label": "Your note",
    oninput: () => (typed = true),
    onchange: save,
  });
  note.value = context.keeping.of(paper.id).note;
  return el("div.kept", {}, note, el("div.member-of"), collectField([paper.id], context, "Add to a collection"));
}

/** Save a note that is still being typed. A field that is taken off the page does not announce its change. */
export function saveTyping() {
  if (document.activeElement?.matches("textarea.note")) document.activeElement.dispatchEvent(new Event("change"));
}

function showCollections(node, id, { keeping, state, everything }) {
  const { collections } = keeping.of(id);
  if (node.shown === joined(collections)) return;
  node.shown = joined(collections);
  function remove(name) {
    node.parentElement.querySelector("input").focus();
    keeping.uncollect(name, id);
  }
  const chip = (name) =>
    el(
      "span.chip",
      {},
      el("a", state.link({ ...everything, paper: "", collection: name }), name),
      iconButton("close", `Take out of ${name}`, { onclick: () => remove(name) }),
    );
  node.replaceChildren(...collections.map(chip));
}

export function showKept(panel, context) {
  for (const node of panel.querySelectorAll("[data-id]:has([data-sets])")) {
    const { mark, note } = context.keeping.of(node.dataset.id);
    node.dataset.mark = mark ?? "";
    for (const button of node.querySelectorAll("[data-sets]")) button.ariaPressed = button.dataset.sets === mark;
    if (!node.matches("article")) continue;
    const field = node.querySelector(".note");
    if (field !== document.activeElement) field.value = note;
    showCollections(node.querySelector(".member-of"), node.dataset.id, context);
  }
}
