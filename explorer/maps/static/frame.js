// The furniture of a page: heading, search box, side panel, theme and keys.
import { el, icon, iconButton, present } from "./dom.js";
import { createMap } from "./map.js";
import { canPlot } from "./plot.js";

const NARROWERS = ["paper", "area", "like", "q", "topic", "tab"]; // in the order in which Escape undoes them

function themeButton(root) {
  // A browser may deny storage to a saved file; the choice then lasts until the page closes.
  function remembered(theme) {
    try {
      if (theme) localStorage.setItem("paper-explorer-theme", theme);
      return localStorage.getItem("paper-explorer-theme");
    } catch {
      return theme;
    }
  }
  root.style.colorScheme = remembered() ?? "";
  const isDark = () =>
    (root.style.colorScheme || (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  const onclick = () => (root.style.colorScheme = remembered(isDark() ? "light" : "dark"));
  return iconButton("theme", "Switch between light and dark", { onclick });
}

/** Fill `host`. Keys are heard on `keys`, and `hints` are the [key, meaning] pairs that the page adds. */
export function createFrame(host, state, { placeholder, keys, hints = [], tools, typingClears }) {
  // A new search is one step in the history, however many letters it took.
  function oninput() {
    const { q, paper } = state.get();
    state.set({ q: input.value, paper: "", k: "", ...typingClears }, { replace: typing && Boolean(q) && !paper });
    typing = true;
  }
  let typing = false;
  const input = el("input", {
    type: "search",
    placeholder,
    "aria-label": placeholder,
    spellcheck: "false",
    oninput,
    onblur: () => (typing = false),
  });
  const [name, total] = [el("h1"), el("p.total")];
  const pointAt = (event) => map?.point(event.target.closest("li[data-id]")?.dataset.id);
  const panel = el("main", { onpointerover: pointAt, onfocusin: pointAt, onpointerleave: pointAt });
  const stage = el("section.map", { "aria-label": "Map" });
  const voice = el("p.voice", { role: "status" });
  const plotting = canPlot();
  const root = el(plotting ? "div.explorer" : "div.explorer.flat");
  const allHints = [["/", "search"], ["↑↓", "move"], ...hints, ["esc", "back"]];
  root.append(
    el(
      "header",
      {},
      el("div.masthead", {}, name, total, themeButton(root)),
      el("label.search", {}, icon("search"), input),
      tools,
      voice,
    ),
    panel,
    plotting
      ? stage
      : el("p.apology", {}, "The map needs WebGL, which this browser does not offer. Everything else works."),
    el(
      "footer",
      {},
      allHints.map(([key, meaning]) => el("span", {}, el("kbd", {}, key), meaning)),
    ),
  );
  host.append(root);

  let map, shown;
  const places = new Map();
  const focused = () => root.getRootNode().activeElement;

  function step(by) {
    const stops = [input, ...panel.querySelectorAll(".stop")];
    const here = focused()?.closest("li")?.querySelector(".stop") ?? input;
    stops[stops.indexOf(here) + by]?.focus();
  }

  keys.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const inField = focused()?.matches("input, select");
    if (inField && (focused() !== input || event.key.length === 1)) return;
    if (event.key === "/") (input.select(), input.focus());
    else if (["ArrowDown", "j"].includes(event.key) || (inField && event.key === "Enter")) step(1);
    else if (["ArrowUp", "k"].includes(event.key)) step(-1);
    else if (event.key === "Escape") state.set({ [NARROWERS.find((key) => state.get()[key]) ?? "q"]: "" });
    else if (hints.some(([key]) => key === event.key)) {
      const paper = focused()?.closest("li.row") ?? panel.querySelector("article");
      paper?.querySelector(`[aria-keyshortcuts="${event.key}"]`)?.click();
    } else return;
    event.preventDefault();
  });

  return {
    root,
    stage,
    focus: () => input.focus(),
    busy: (waiting) => (root.ariaBusy = waiting),
    destroy: () => map?.destroy(),

    title(text, detail) {
      [name.textContent, total.textContent] = [text, detail];
    },

    /** Keep the search box in step with the state, after Back for instance. */
    sync() {
      const { q = "" } = state.get();
      if (input.value !== q) input.value = q;
    },

    /** Fill the panel. A reader who comes back to a view finds it scrolled and focused as it was left. */
    show(nodes) {
      const { colour, k, ...view } = state.get();
      const hadFocus = panel.contains(focused());
      const rows = () => [...panel.querySelectorAll("li[data-id]")];
      const row = hadFocus ? focused().closest("li") : null;
      places.set(shown, { top: panel.scrollTop, id: row?.dataset.id, rank: rows().indexOf(row) });
      shown = JSON.stringify(Object.entries(view).sort());
      panel.replaceChildren(...present([nodes]));
      const { top = 0, id, rank } = places.get(shown) ?? {};
      panel.scrollTop = top;
      voice.textContent = `Listing ${rows().length}`;
      if (!hadFocus) return;
      const again = rows().find((each) => each.dataset.id === id) ?? rows()[rank];
      (again?.querySelector(".stop") ?? panel.querySelector("h2, .stop") ?? input).focus({ preventScroll: true });
    },

    draw(scene, view) {
      if (plotting && scene?.points.length) (map ??= createMap(stage, state)).show(scene, view);
    },
  };
}
