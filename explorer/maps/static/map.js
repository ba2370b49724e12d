// The map with its controls, as the saved page, the notebook and the server all show it.
import { COLOURINGS, colouring } from "./colours.js";
import { el, iconButton, present, svg } from "./dom.js";
import { listenForGestures } from "./gestures.js";
import { createLabels } from "./labels.js";
import { origin } from "./papers.js";
import { createPlot, FEW } from "./plot.js";
import { toArea, toPolygon } from "./scene.js";

const LEADING = 10;

const boxOf = ({ offsetLeft: x, offsetTop: y, offsetWidth, offsetHeight }) => [x, y, x + offsetWidth, y + offsetHeight];

/** The box around some points, less a share of stragglers on each side. */
function bounds(scene, points, trim = 0) {
  const skip = Math.floor(points.length * trim);
  const [xs, ys] = [scene.x, scene.y].map((axis) => Float32Array.from(points, (point) => axis[point]).sort());
  return [xs[skip], ys[skip], xs.at(-1 - skip), ys.at(-1 - skip)];
}

/** Clicks and lassos change `state`; the owner answers by calling `show`. */
export function createMap(host, state) {
  const canvas = el("canvas", {
    tabindex: 0,
    role: "img",
    "aria-label": "Map of papers. Arrows move, plus and minus zoom.",
  });
  const marks = svg("svg", { class: "marks", "aria-hidden": "true" });
  const names = el("div.labels", { "aria-hidden": "true" });
  const tip = el("div.tip", { role: "tooltip", hidden: true });
  const legend = el("div.legend");
  const choices = COLOURINGS.map((by) =>
    el("button", { onclick: () => state.set({ colour: by }, { replace: true }) }, by),
  );
  const lasso = iconButton("lasso", "Lasso (or drag with Shift)", { onclick: () => setLasso(!lassoIsOn()) });
  const zoom = (factor) => ({ onclick: () => plot.move(0, 0, factor, true) });
  const fit = (glide) => plot.frame(whole, glide);
  const controls = [
    el("div.control.colours", { role: "group", "aria-label": "Colour by" }, choices),
    el(
      "div.control.tools",
      {},
      lasso,
      iconButton("plus", "Zoom in", zoom(2)),
      iconButton("minus", "Zoom out", zoom(0.5)),
      iconButton("fit", "Show the whole map", { onclick: () => fit(true) }),
    ),
    legend,
  ];
  host.append(canvas, marks, names, ...controls, tip);

  let scene, whole, colour, paint, topic, trace, pointed;
  let view = {};
  const plot = createPlot(canvas, { onDraw: decorate, onHover: describe });
  const labels = createLabels(names, plot);
  const at = (point) => plot.toScreen(scene.x[point], scene.y[point]);
  const lassoIsOn = () => lasso.ariaPressed === "true";
  const setLasso = (on) => (lasso.ariaPressed = host.classList.toggle("lassoing", on));

  function decorate() {
    if (!scene) return;
    const outline = trace ?? toPolygon(state.get().area ?? "");
    const ringed = [view.open, pointed].filter((point) => point !== undefined).map(at);
    const spokes = view.open === undefined ? [] : (view.lit ?? []).map((point) => `M${ringed[0]}L${at(point)}`);
    const beads = view.lit?.length <= FEW ? view.lit : [];
    const radius = Math.min(...plot.size()) < 400 ? 4 : 5.5;
    function bead(point, rank) {
      const [cx, cy] = at(point);
      const r = radius * (rank < LEADING || scene.points.length <= FEW ? 1 : 0.72);
      return svg("circle", { class: "bead", cx, cy, r, fill: paint.palette[paint.shades[point]] });
    }
    marks.replaceChildren(
      svg("polygon", { points: outline.map((corner) => plot.toScreen(...corner)).join(" ") }),
      svg("path", { d: spokes.join("") }),
      ...beads.map(bead).reverse(),
      ...ringed.map(([cx, cy]) => svg("circle", { class: "ring", cx, cy, r: 9 })),
    );
    labels.place(controls.map(boxOf), beads.slice(0, LEADING));
  }

  function describe(point) {
    tip.hidden = point === undefined;
    canvas.classList.toggle("over", !tip.hidden);
    if (tip.hidden) return;
    const paper = scene.paper(point);
    tip.replaceChildren(el("strong", { dir: "auto" }, paper.title), el("span", {}, origin(paper)));
    const [[x, y], [width, height]] = [at(point), plot.size()];
    const top = y + tip.offsetHeight + 24 > height ? y - tip.offsetHeight - 14 : y + 16;
    const left = Math.max(8, Math.min(x + 12, width - tip.offsetWidth - 8));
    tip.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
  }

  function recolour(by) {
    colour = host.dataset.colour = by;
    paint = colouring(scene, by, state);
    legend.replaceChildren(...present(paint.legend));
    choices.forEach((choice, i) => (choice.ariaPressed = COLOURINGS[i] === by));
    plot.draw(scene, paint).then(() => (host.dataset.points = scene.points.length));
  }

  /** Move the camera only when the topic changes, or when what there is to see lies out of sight. */
  function follow(glide, moved) {
    const [width, height] = plot.size();
    const inSight = (point) => at(point).every((value, axis) => value > 0 && value < [width, height][axis]);
    const before = topic;
    topic = scene.findTopic(state.get().topic)?.id;
    if (topic !== before) {
      plot.frame(topic === undefined ? whole : bounds(scene, scene.where({ topic: String(topic) }), 0.08), glide);
    } else if (moved && view.open !== undefined) {
      if (!inSight(view.open)) plot.move(width / 2 - at(view.open)[0], height / 2 - at(view.open)[1], 1, true);
    } else if (moved && view.lit?.length && !view.lit.some(inSight)) fit(true);
  }

  listenForGestures(canvas, plot, {
    lassoIsOn,
    onFit: () => fit(true),
    onClick: (point) => state.set({ paper: scene.ids[point] }),
    onTrace(corners) {
      trace = corners;
      describe(undefined);
      decorate();
    },
    onLasso(outline) {
      trace = undefined;
      setLasso(false);
      state.set({ area: outline && toArea(outline), paper: "" });
      decorate();
    },
  });
  setLasso(false);
  plot.resize();
  const observer = new ResizeObserver(() => {
    const unplaced = !plot.size()[1]; // a notebook may build its output before showing it
    plot.resize();
    if (unplaced && scene && plot.size()[1]) fit(false);
  });
  observer.observe(canvas);

  return {
    /** Show a scene with the points in `lit` picked out (all, if there is no such list) and `open` joined to them. */
    show(next, { lit, open, colour: by }) {
      const [first, changed] = [!scene, next !== scene];
      const moved = open !== view.open || lit?.[0] !== view.lit?.[0];
      [scene, view, pointed] = [next, { lit, open }, undefined];
      if (changed) {
        labels.use(scene);
        whole = bounds(scene, scene.points);
      }
      if (!COLOURINGS.includes(by)) by = "topic";
      if (changed || by !== colour) recolour(by);
      host.classList.toggle("dimmed", Boolean(lit));
      plot.light(lit);
      if (!plot.size()[1]) return;
      if (first) fit(false);
      follow(!first, !first && moved);
    },

    /** Ring the paper that the reader is pointing at in a list. */
    point(id) {
      pointed = scene?.find(id);
      decorate();
    },

    destroy() {
      observer.disconnect();
      plot.destroy();
    },
  };
}
