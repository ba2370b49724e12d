// The panel's first view: the libraries, collections and topics that there are to open.
import { dot, el, number } from "../dom.js";
import { heading } from "./papers.js";

/** `entries` are [badge, name, size, the change of state that opens it]. */
export function linkList(title, entries, state) {
  const row = ([badge, name, size, patch]) => {
    const figure = size !== undefined && el("span.figure", {}, number(size));
    return el("li", {}, el("a.stop", state.link(patch), badge, el("span", {}, name), figure));
  };
  return (
    entries.length > 0 && [
      heading(title),
      el(`ol.links.${title.toLowerCase().replace(" ", "-")}`, {}, entries.map(row)),
    ]
  );
}

export function libraryList({ state, scene }) {
  const entry = ({ name, papers }) => [el("span.diamond"), name, papers.length, { library: name }];
  return linkList("Libraries", scene.libraries.map(entry), state);
}

export function topicList({ state, scene }) {
  const tinted = scene.paint(state.get()).by === "topic"; // or the dots would contradict the legend
  const entry = ({ id, label, size, colour }) => [dot(tinted ? colour : ""), label, size, { topic: id }];
  return linkList("Topics", scene.topics.map(entry), state);
}
