// The page for switching to another index, or making one.
import { el } from "../../../maps/static/dom.js";
import { wayOut } from "../../../maps/static/panel/papers.js";
import { openIndex } from "../api.js";

// Each index gets a new page, so that nothing held for one can be shown in, or saved to, another.
const addressOf = (index, more) => `?${new URLSearchParams({ index, ...more })}`;

export function indexesView(now, _, { status, state, say }) {
  const names = [...new Set([...status.indexes, ...status.named_indexes])].sort();
  function row(name) {
    const isOpen = name === status.name;
    const link = isOpen ? { ...state.link({ panel: "" }), "aria-current": "true" } : { href: addressOf(name) };
    return el("li", {}, el("a.stop", link, name, isOpen && el("span.figure", {}, "open")));
  }
  function onsubmit(event) {
    event.preventDefault();
    const name = event.target.elements.name.value.trim();
    const taken = names.find((each) => each.toLowerCase() === name.toLowerCase());
    if (taken) return say(`You already have an index called ${taken}.`);
    const go = () => location.assign(addressOf(name, { panel: "add" }));
    openIndex(name, true).then(go, (error) => say(error.message));
  }
  const label = "A new index's name";
  const field = el("input", {
    name: "name",
    placeholder: label,
    "aria-label": label,
    required: true,
    autocomplete: "off",
  });
  return {
    nodes: [
      wayOut(state, "Close"),
      el(
        "section.page",
        {},
        el("h2", {}, "Your indexes"),
        el("p", {}, "Each has its own papers, map, marks and notes."),
      ),
      el("ol.links.indexes", {}, names.map(row)),
      el("div.options", {}, el("form.collect", { onsubmit }, field, el("button.button", {}, "Make it"))),
    ],
  };
}
