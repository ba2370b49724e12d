// The row under the search box: tabs, and the filters that fold out of it. Both only show the state, and change it.
import { el, icon, number } from "../../maps/static/dom.js";
import { joined, several } from "../../maps/static/state.js";

const TABS = { "": "Explore", recommended: "For you", liked: "Liked", draft: "Draft" };
const MODES = [
  ["dense", "Meaning"],
  ["keyword", "Words"],
];

// Each field's label and, for a text, its hint. Semicolons separate the values of one that can have several.
const FIELDS = {
  venue: ["Venue"],
  from: ["From"],
  to: ["To"],
  author: ["Author", "Name; another"],
  published: ["Published", "2025-03..2025-06"],
  with: ["With the words", "Phrase; another"],
  without: ["Without the words", "Phrase; another"],
  topic: ["Topic"],
  collection: ["Collection"],
  mode: ["Match by"],
  added_since: ["Added since", "2025-12-01"],
};

/** Give a select its options and its value. A value that is not among them is offered too, so that it shows. */
export function offer(select, first, choices, value = "") {
  const options = [["", first], ...choices];
  if (!options.some(([each]) => String(each) === value)) options.push([value, several(value).join(" or ")]);
  if (select.offered !== JSON.stringify(options)) {
    select.offered = JSON.stringify(options); // rebuilding would close the list, if the reader has it open
    select.replaceChildren(...options.map(([each, text = each]) => el("option", { value: each }, String(text))));
  }
  select.value = value;
  return select;
}

function valueOf(field) {
  if (field.type === "checkbox") return field.checked ? "1" : "";
  return field.matches("select")
    ? field.value
    : joined(
        field.value
          .split(";")
          .map((each) => each.trim())
          .filter(Boolean),
      );
}

function createFilters(state) {
  const fields = Object.entries(FIELDS).map(([name, [, placeholder]]) =>
    placeholder ? el("input", { name, placeholder, spellcheck: "false" }) : el("select", { name }),
  );
  const unseen = el("input", { name: "unseen", type: "checkbox" });
  const form = el(
    "div.filters",
    {
      onchange: ({ target }) => state.set({ [target.name]: valueOf(target), library: "" }),
      hidden: true,
      id: "filters",
    },
    fields.map((field) => el(`label.${field.name}`, {}, el("span", {}, FIELDS[field.name][0]), field)),
    el("label.check", {}, unseen, "Leave out papers that I have marked"),
  );

  function update(now, { status, scene }) {
    const years = status.years.map((year) => [year]);
    const choices = {
      venue: status.venues.map((venue) => [venue]),
      from: years,
      to: years,
      topic: (scene?.topics ?? []).map((topic) => [topic.id, topic.label]),
      collection: Object.keys(status.collections).map((name) => [name]),
      mode: MODES,
    };
    for (const field of fields) {
      const { name } = field;
      if (choices[name]) offer(field, name === "mode" ? "Meaning and words" : "Any", choices[name], now[name]);
      else if (field.shown !== now[name]) field.value = several((field.shown = now[name])).join("; ");
    }
    unseen.checked = Boolean(now.unseen);
  }
  return { form, update };
}

export function createTools(state) {
  const filters = createFilters(state);
  const toggle = el(
    "button.toggle",
    { "aria-expanded": "false", "aria-controls": "filters" },
    icon("filter"),
    "Filters",
  );
  toggle.onclick = () => (toggle.ariaExpanded = !filters.form.toggleAttribute("hidden"));
  filters.form.addEventListener("keydown", (event) => {
    if (event.key === "Escape") (event.preventDefault(), toggle.click(), toggle.focus());
  });
  const tabs = Object.entries(TABS).map(([name, text]) => [name, el("a", {}, text, el("span.figure"))]);

  function update(context) {
    const now = state.get();
    for (const [name, tab] of tabs) {
      Object.assign(tab, state.link({ tab: name, q: "", paper: "", like: "", around: "", library: "", source: "" }));
      tab.ariaCurrent = (now.tab === "disliked" ? "liked" : (now.tab ?? "")) === name ? "page" : null;
      tab.lastChild.textContent = name === "liked" && context.status.liked ? ` ${number(context.status.liked)}` : "";
    }
    filters.update(now, context);
  }

  const nav = el(
    "nav",
    { "aria-label": "Views" },
    tabs.map(([, tab]) => tab),
  );
  return { nodes: [el("div.tabs", {}, nav, toggle), filters.form], update };
}
