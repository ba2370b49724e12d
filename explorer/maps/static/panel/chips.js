// A removable chip for each thing in the state that narrows or steers the list, so that nothing does so unseen.
import { dot, el, icon, shorten } from "../dom.js";
import { several, toggled } from "../state.js";

/** The filters, each with the words for one of its values. */
const FILTERS = {
  area: () => "Lassoed area",
  topic: (id, scene) => scene?.findTopic(id)?.label ?? `Topic ${id}`,
  venue: (name) => name,
  from: (year) => `From ${year}`,
  to: (year) => `To ${year}`,
  published: (dates) => `Published ${dates}`,
  author: (name) => `By ${name}`,
  with: (words) => `With “${words}”`,
  without: (words) => `Without “${words}”`,
  collection: (name) => `In ${name}`,
  cites: (id, scene) => `Cites ${quotedTitle(id, scene)}`,
  cited_by: (id, scene) => `Cited by ${quotedTitle(id, scene)}`,
  unseen: () => "Not marked",
  added_since: (day) => `Added since ${day}`,
};
const OTHERS = {
  library: (name) => `Library ${name}`,
  mode: (mode) => ({ dense: "By meaning only", keyword: "By words only" })[mode] ?? mode,
};

/** The change of state that removes every filter. */
export const NO_FILTERS = Object.fromEntries(Object.keys(FILTERS).map((name) => [name, ""]));

export const hasFilters = (now) => Object.keys(FILTERS).some((name) => now[name]);

const quotedTitle = (id, scene) => `“${shorten(scene?.titles[scene.find(id)] ?? id, 40)}”`;

export const chip = (attributes, ...contents) =>
  el("a.chip", { ...attributes, title: "Remove" }, contents, icon("close"));

/** `first` are chips of the caller's own. */
export function chips({ state, scene }, ...first) {
  const now = state.get();
  const topic = scene?.paint(now).by === "topic" && scene.findTopic(now.topic);
  const all = Object.entries({ ...OTHERS, ...FILTERS }).flatMap(([name, words]) =>
    several(now[name]).map((value) => {
      const badge = name === "topic" && topic && dot(topic.colour);
      return chip(state.link({ [name]: toggled(now[name], value) }), badge, words(value, scene));
    }),
  );
  const clear = all.length > 1 && el("a.clear", state.link({ ...NO_FILTERS, mode: "", library: "" }), "Clear all");
  return el("div.chips", {}, first, all, clear);
}
