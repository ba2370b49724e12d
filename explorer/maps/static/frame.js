// What every page has: heading, search box, side panel, map, theme and keys.
import { count, el, iconButton } from "./dom.js";
import { createMap } from "./map/map.js";
import { canPlot } from "./map/plot.js";
import { createPanel } from "./panel/panel.js";
import { createSearchBox } from "./panel/searchbox.js";

const ESCAPED = ["paper", "area", "q", "like", "around", "library", "topic", "tab"]; // Escape removes the first that is set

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

/** Fill `host`. Keys are heard on `keys`. `hints` are the [key, meaning] pairs that the page adds: each presses the
 *  button that has it as `aria-keyshortcuts`. `tools` go under the search box; for `onTyping`, see searchbox.js. */
export function createFrame(host, state, { placeholder, keys, hints = [], tools, onTyping }) {
  let map;
  const search = createSearchBox(state, placeholder, onTyping);
  const panel = createPanel((id) => map?.point(id));
  const [name, total] = [el("h1"), el("p.total")];
  const stage = el("section.map", { "aria-label": "Map" });
  const voice = el("p.voice", { role: "status" });
  const plotting = canPlot();
  const root = el(plotting ? "div.explorer" : "div.explorer.flat");
  const allHints = [["/", "search"], ["↑↓", "move"], ...hints];
  root.append(
    el("header", {}, el("div.masthead", {}, name, total, themeButton(root)), search.node, tools, voice),
    panel.node,
    plotting
      ? stage
      : el("aside.apology", {}, "The map needs WebGL, which this browser does not offer. Everything else works."),
    el(
      "footer",
      {},
      allHints.map(([key, meaning]) => el("span", {}, el("kbd", {}, key), meaning)),
    ),
  );
  host.append(root);

  const focused = () => root.getRootNode().activeElement;

  function step(by) {
    const stops = [search.input, ...panel.node.querySelectorAll(".stop")];
    const here = focused()?.closest("li")?.querySelector(".stop") ?? search.input;
    stops[stops.indexOf(here) + by]?.focus();
  }

  function press(key) {
    const paper = focused()?.closest("li.row") ?? panel.node.querySelector("article");
    const button = `[aria-keyshortcuts="${key}"]`;
    (paper?.querySelector(button) ?? root.querySelector(`[role="status"] ${button}`))?.click();
  }

  keys.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const inField = focused()?.matches("input:not([type=checkbox]), select, textarea");
    if (inField && (focused() !== search.input || event.key.length === 1)) return;
    if (event.key === "/") (search.input.select(), search.input.focus());
    else if (["ArrowDown", "j"].includes(event.key)) step(1);
    else if (["ArrowUp", "k"].includes(event.key)) step(-1);
    else if (event.key === "Escape") state.set({ [ESCAPED.find((key) => state.get()[key]) ?? "q"]: "" });
    else if (hints.some(([key]) => key === event.key) && !event.repeat) press(event.key);
    else return;
    event.preventDefault();
  });

  /** `picture` is what map/map.js calls a view. */
  function drawMap(scene, picture = {}) {
    if (plotting && scene?.points.length) (map ??= createMap(stage, state)).show(scene, picture);
  }

  return {
    root,
    stage,
    drawMap,
    panel: panel.node,
    sync: search.sync,
    focus: () => search.input.focus(),
    busy: (waiting) => (root.ariaBusy = waiting),
    destroy: () => map?.destroy(),

    title(text, detail) {
      [name.textContent, total.textContent] = [text, detail];
    },

    /** Draw the panel and the map together, from one view of the present state. */
    show(scene, { nodes, picture }) {
      drawMap(scene, picture);
      panel.show(nodes, state.get());
      const rows = panel.node.querySelectorAll("li.row").length;
      voice.textContent = `${count(rows, "paper")} listed`;
    },
  };
}
