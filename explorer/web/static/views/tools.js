// The row under the search box: tabs, and the filters that fold out of it. Both only show the state, and change it.
import { el, icon, number } from "../../../maps/static/dom.js";
import { redraw } from "../../../maps/static/redraw.js";
import { joined, several } from "../../../maps/static/state.js";
import { ELSEWHERE, EVERYTHING, SHELVES } from "../places.js";

/** Each tab's text, and what it leaves behind. Liked drops every filter, so that it lists as many as it counts. */
const TABS = {
  "": ["Explore", ELSEWHERE],
  recommended: ["For you", ELSEWHERE],
  liked: ["Liked", EVERYTHING],
  draft: ["Draft", ELSEWHERE],
};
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

/** A select's options, from [value, text] pairs. A value that is not among them is offered too, so that it shows. */
export function optionsOf(choices, value) {
  const known = choices.some(([each]) => String(each) === value);
  const all = known ? choices : [...choices, [value, several(value).join(" or ")]];
  return all.map(([each, text = each]) => el("option", { value: each }, String(text)));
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
      onchange: ({ target }) => state.set({ [target.name]: valueOf(target) }),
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
      if (choices[name]) {
        const any = ["", name === "mode" ? "Meaning and words" : "Any"];
        redraw(field, optionsOf([any, ...choices[name]], now[name] ?? ""));
        if (field.value !== (now[name] ?? "")) field.value = now[name] ?? "";
      } else if (field.shown !== now[name]) field.value = several((field.shown = now[name])).join("; ");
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
  const nav = el("nav", { "aria-label": "Views" });

  function update(context) {
    const [now, { liked }] = [state.get(), context.status];
    const current = SHELVES.includes(now.tab) ? "liked" : (now.tab ?? "");
    const tab = ([name, [text, leave]]) =>
      el(
        "a",
        { ...state.link({ ...leave, tab: name }), "aria-current": name === current && !now.panel && "page" },
        text,
        name === "liked" && liked > 0 && el("span.figure", {}, ` ${number(liked)}`),
      );
    redraw(nav, Object.entries(TABS).map(tab));
    filters.update(now, context);
  }

  return { nodes: [el("div.tabs", {}, nav, toggle), filters.form], update };
}
