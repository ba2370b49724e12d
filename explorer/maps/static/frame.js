// What every page has: heading, search box, side panel, map, theme and keys.
import { count, el, iconButton } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { createMap } from "./map/map.js";
import { canPlot } from "./map/plot.js";
import { createPanel } from "./panel/panel.js";
import { createSearchBox } from "./panel/searchbox.js";
import { redraw } from "./redraw.js";
import { stored } from "./stored.js";

function themeButton(root) {
  const theme = stored("theme");
  root.style.colorScheme = theme.get();
  const isDark = () =>
    (root.style.colorScheme || (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  const onclick = () => theme.set((root.style.colorScheme = isDark() ? "light" : "dark"));
  return iconButton("theme", "Switch between light and dark", { onclick });
}

/** On an upright phone the map takes the list's room, so it can be folded away. */
function foldButton(root) {
  const folded = stored("folded");
  const show = () => (button.ariaPressed = !root.classList.toggle("folded", Boolean(folded.get())));
  const onclick = () => (folded.set(folded.get() ? "" : "yes"), show());
  const button = iconButton("map", "Show the map", { class: "plain fold", onclick });
  show();
  return button;
}

/** Fill `host`. Keys are heard on `keys`, and `hints` are the [key, meaning] pairs that the page adds to the footer.
 *  `tools` go under the search box; for `onTyping`, see searchbox.js. */
export function createFrame(host, state, { placeholder, keys, hints = [], tools, onTyping }) {
  let map;
  const search = createSearchBox(state, placeholder, onTyping);
  const panel = createPanel(state, (id) => map?.point(id));
  const heading = el("div.heading-line");
  const stage = el("section.map", { "aria-label": "Map" });
  const voice = el("p.voice", { role: "status" });
  const plotting = canPlot();
  const root = el(plotting ? "div.explorer" : "div.explorer.flat");
  const masthead = el("div.masthead", {}, heading, plotting && foldButton(root), themeButton(root));
  root.append(
    el("header", {}, masthead, search.node, tools, voice),
    panel.node,
    plotting
      ? stage
      : el("aside.apology", {}, "The map needs WebGL, which this browser does not offer. Everything else works."),
    el(
      "footer",
      {},
      [["↑↓", "move"], ...hints].map(([key, meaning]) => el("span", {}, el("kbd", {}, key), meaning)),
    ),
  );
  host.append(root);
  listenForKeys(keys, state, { input: search.input, panel: panel.node });

  return {
    root,
    stage,
    panel: panel.node,
    sync: search.sync,
    focus: () => search.input.focus(),
    busy: (waiting) => (root.ariaBusy = waiting),
    destroy: () => map?.destroy(),
    title: (name, detail, ...more) =>
      redraw(heading, el("div.names", {}, el("h1", {}, name), el("p.total", {}, detail)), more),

    /** Draw the panel and the map together, from one view of the present state. map/map.js describes a `picture`. */
    show(scene, { nodes, picture = {} }) {
      const hasMap = plotting && scene?.points.length > 0;
      if (hasMap) (map ??= createMap(stage, state)).show(scene, picture);
      stage.classList.toggle("blank", !hasMap);
      panel.show(nodes);
      redraw(voice, `${count(panel.node.querySelectorAll("li.row").length, "paper")} listed`);
    },
  };
}
