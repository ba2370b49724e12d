// What a state means in the served page: the list that it asks for, and the changes that lead to another.
import { hasFilters, NO_FILTERS } from "../../maps/static/panel/chips.js";
import { joined, several } from "../../maps/static/state.js";

/** The tabs that list what the reader has kept. */
export const SHELVES = ["liked", "disliked", "notes"];

const without = (...names) => Object.fromEntries(names.map((name) => [name, ""]));
const NO_QUERY = without("q", "as_typed", "like", "around", "view");

/** Leave the list and whatever was opened to reach it, such as a collection. Venues, dates and words stay. */
export const ELSEWHERE = {
  ...NO_QUERY,
  ...without("tab", "source", "library", "paper", "area", "topic", "collection", "author", "cites", "cited_by"),
};

/** Go to the whole index. */
export const EVERYTHING = { ...ELSEWHERE, ...NO_FILTERS };

export const likeThese = (ids) => ({ ...ELSEWHERE, like: joined(ids) });

/** What sort of list a state asks for, if any. */
export function kindOf(now) {
  if (now.library) return "library";
  if (now.tab === "draft") return "related";
  if (now.tab === "recommended") return "recommend";
  if (now.tab === "notes") return "notes";
  const query = now.like || now.around ? "similar" : now.q?.trim() && "search";
  if (query) return ["survey", "people"].includes(now.view) ? now.view : query;
  if (hasFilters(now) || SHELVES.includes(now.tab)) return "filtered";
}

/** The change that takes out of a state what its list would not obey, so that no chip or address shows such a thing. */
export function correction(now, status) {
  const patch = {};
  const drop = (keys) => Object.assign(patch, keys);
  const leavesLibrary = ["q", "like", "around", "tab", "collection", "cites", "cited_by", "unseen"];
  if (leavesLibrary.some((key) => now[key])) drop(without("library"));
  if (now.area && now.around) drop(without("around", "like")); // the map has one lasso, and the new one wins
  if (["draft", "recommended"].includes(now.tab)) drop(NO_QUERY);
  if (now.tab === "notes") drop(without("like", "around", "view"));
  if (now.q && (now.like || now.around)) drop(without("view")); // a subject is words or papers, not both
  if (now.tab !== "recommended") drop(without("source"));
  else if (!now.source && !status.liked && status.libraries.length) patch.source = `library:${status.libraries[0]}`;
  return Object.entries(patch).some(([key, value]) => value !== (now[key] ?? "")) ? patch : undefined;
}

/** A state's filters, as the routes take them. The lasso is not among them, since only the map knows it. */
export function filtersOf(now) {
  const lists = ["venue", "author", "with", "without", "collection", "cites", "cited_by"];
  return {
    ...Object.fromEntries(lists.map((name) => [name, several(now[name])])),
    year: now.from || now.to ? `${now.from ?? ""}-${now.to ?? ""}` : undefined,
    published: now.published,
    topic: now.topic,
    added_since: now.added_since,
    unseen: Boolean(now.unseen),
    marked: ["liked", "disliked"].includes(now.tab) ? now.tab : undefined,
  };
}

/** Whether a paper with this mark, note and these collections belongs in a state's list. */
export function belongs(now, { mark, note, collections }) {
  const wanted = several(now.collection).map((name) => name.toLowerCase());
  if (wanted.length && !collections.some((name) => wanted.includes(name.toLowerCase()))) return false;
  return !SHELVES.includes(now.tab) || (now.tab === "notes" ? Boolean(note) : mark === now.tab);
}
