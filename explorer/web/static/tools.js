// The row under the search box: tabs, and the filters that fold out of it.
import { el, icon, number } from "../../maps/static/dom.js";

const TABS = { "": "Explore", recommended: "For you", liked: "Liked", disliked: "Disliked" };

export function createTools(state) {
  const onchange = ({ target }) => state.set({ [target.name]: target.value.trim(), k: "" });
  const fields = Object.fromEntries(
    ["from", "to", "venue", "topic", "mode"].map((name) => [name, el("select", { name })]),
  );
  fields.author = el("input", { name: "author", placeholder: "Any", spellcheck: "false" });
  const labelled = (name, text) => el(`label.${name}`, {}, el("span", {}, text), fields[name]);
  const form = el(
    "div.filters",
    { onchange, hidden: true, id: "filters" },
    labelled("venue", "Venue"),
    labelled("from", "From"),
    labelled("to", "To"),
    labelled("author", "Author"),
    labelled("mode", "Match by"),
    labelled("topic", "Topic"),
  );
  const toggle = el(
    "button.toggle",
    { "aria-expanded": "false", "aria-controls": "filters" },
    icon("filter"),
    "Filters",
  );
  toggle.onclick = () => (toggle.ariaExpanded = !form.toggleAttribute("hidden"));
  const tabs = el("nav");

  // Rebuilt only on a change, which would close a list that the reader has open.
  function offer(name, choices) {
    const options = [["", name === "mode" ? "Meaning and words" : "Any"], ...choices];
    if (fields[name].offered === String(options)) return;
    fields[name].offered = String(options);
    fields[name].replaceChildren(...options.map(([value, text = value]) => el("option", { value }, String(text))));
  }

  function update(status, scene) {
    const now = state.get();
    const tab = ([name, text]) =>
      el(
        "a",
        {
          ...state.link({ tab: name, q: "", paper: "", like: "", area: "", k: "" }),
          "aria-current": (now.tab ?? "") === name && "page",
        },
        text,
        status[name] > 0 && el("span.figure", {}, number(status[name])),
      );
    const focused = [...tabs.children].indexOf(document.activeElement);
    tabs.replaceChildren(
      ...Object.entries(TABS)
        .filter(([name]) => name !== "disliked" || status.disliked || now.tab === name)
        .map(tab),
    );
    tabs.children[focused]?.focus();

    for (const end of ["from", "to"])
      offer(
        end,
        status.years.map((year) => [year]),
      );
    offer(
      "venue",
      status.venues.map((venue) => [venue]),
    );
    offer(
      "topic",
      (scene?.topics ?? []).map((topic) => [topic.id, topic.label]),
    );
    offer("mode", [
      ["dense", "Meaning"],
      ["keyword", "Words"],
    ]);
    for (const [name, field] of Object.entries(fields)) {
      if (field !== document.activeElement || name !== "author") field.value = now[name] ?? "";
    }
  }

  return { nodes: [el("div.tabs", {}, tabs, toggle), form], update };
}
