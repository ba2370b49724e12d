// The map, as the saved page, the notebook and the server all show it. It changes the state, and draws what it is shown.
import { clamp, el, present, svg } from "../dom.js";
import { origin } from "../panel/papers.js";
import { toArea, toPolygon } from "../scene.js";
import { stored } from "../stored.js";
import { boxAround, createCamera } from "./camera.js";
import { createControls } from "./controls.js";
import { listenForGestures } from "./gestures.js";
import { createLabels } from "./labels.js";
import { drawMarks, layOutBeads } from "./marks.js";
import { pick } from "./picking.js";
import { createPlot, FEW } from "./plot.js";

const DESCRIPTION =
  "Map of papers. Arrows move, plus and minus zoom. The list beside it has the same papers and topics.";

export function createMap(host, state) {
  const canvas = el("canvas", { tabindex: 0, role: "img", "aria-label": DESCRIPTION });
  const marks = svg("svg", { class: "marks", "aria-hidden": "true" });
  const names = el("div.labels", { "aria-hidden": "true" });
  const surface = el("div.surface", {}, canvas, marks, names);
  const tip = el("div.tip", { role: "tooltip", hidden: true });
  const controls = createControls(state, {
    onZoom: (factor) => camera.zoom(factor, undefined, true),
    onFit: () => camera.frame(whole, { glide: true }),
    onFitList: () => camera.frame(boxAround(view.lit.map(scene.place), 0.1), { glide: true, margin: 0.3 }),
  });
  host.append(surface, ...controls.nodes, tip);

  let scene, whole, paint, topic, trace, pointed, shownKey;
  let [view, beads, leaders] = [{}, [], []];
  const plot = createPlot(canvas);
  const camera = createCamera(canvas, (position) => {
    plot.look(position);
    hover();
    layOut();
  });
  const labels = createLabels(names, camera);
  const placeOf = (point) => (point === undefined ? undefined : { point, ...scene.place(point) });
  const picked = (position, reach) => pick(position, reach, { scene, view, camera, beads, labels }) ?? {};

  function layOut() {
    if (!scene) return;
    const boxes = controls.boxes(host);
    beads = layOutBeads(scene, view, camera, boxes);
    leaders = labels.place(boxes, beads, view.onTop?.papers ?? []);
    redraw();
  }

  function redraw() {
    const outline = trace ?? toPolygon(state.get().area ?? state.get().around ?? "").map(([x, y]) => ({ x, y }));
    marks.replaceChildren(...present(drawMarks({ scene, view, camera, paint, beads, outline, pointed, leaders })));
  }

  function point(place) {
    const same = place?.x === pointed?.x && place?.y === pointed?.y;
    pointed = place;
    if (!same) redraw();
  }

  function hover(position, reach) {
    const target = position ? picked(position, reach) : {};
    const paper = target.point === undefined ? target.paper : scene.paper(target.point);
    surface.classList.toggle("over", Boolean(paper || target.topic || target.detail));
    point(target.paper ? target : placeOf(target.point));
    tip.hidden = !paper;
    if (!paper) return;
    const rank = view.ranks?.get(target.point);
    const detail = [rank && `No. ${rank}`, origin(paper), target.in].filter(Boolean).join(" · ");
    tip.replaceChildren(el("strong", { dir: "auto" }, paper.title), el("span", {}, detail));
    const [[x, y], [width, height]] = [position, camera.size()];
    const top = y + tip.offsetHeight + 24 > height ? y - tip.offsetHeight - 14 : y + 16;
    tip.style.translate = `${Math.round(clamp(x + 12, 8, width - tip.offsetWidth - 8))}px ${Math.round(top)}px`;
  }

  function tap(position, reach) {
    const target = picked(position, reach);
    if (target.topic) state.set({ topic: target.topic.id, paper: "" });
    else if (target.detail) camera.zoom(2.5, camera.toScreen(target.detail), true);
    else if (target.paper) state.set({ paper: target.paper.id, in: target.in });
    else if (!target.isOpen) state.set({ paper: scene.ids[target.point] });
  }

  /** Move the camera only when the topic changes, or when a new view has something to see that is out of sight. */
  function follow(before, glide) {
    const [was, needed] = [topic, view.inSight ?? []];
    topic = scene.findTopic(state.get().topic)?.id;
    if (topic !== was && topic !== undefined) {
      camera.frame(boxAround(scene.where({ topic: String(topic) }).map(scene.place), 0.08), { glide });
    } else if (topic !== was) camera.frame(whole, { glide });
    else if (JSON.stringify(needed) !== JSON.stringify(before.inSight) && !needed.every(camera.sees)) {
      camera.frame(boxAround(needed), { glide, margin: 0.2, closest: camera.scale() });
    }
  }

  listenForGestures(surface, camera, {
    lassoIsOn: controls.lassoIsOn,
    onFit: () => camera.frame(whole, { glide: true }),
    onHover: hover,
    onTap: tap,
    onTrace(corners) {
      trace = corners;
      redraw();
    },
    onLasso(outline) {
      controls.endLasso();
      state.set({ area: toArea(outline.map(({ x, y }) => [x, y])) });
      redraw();
    },
  });
  // A reload keeps the zoom. It is not in the address, where every move would be a step or a new bookmark.
  const lastSeen = stored("camera", "sessionStorage");
  if (state.inAddress) {
    addEventListener("pagehide", () => lastSeen.set(JSON.stringify({ at: location.href, ...camera.position() })));
  }

  function start() {
    const { at, ...position } = JSON.parse(lastSeen.get() || "{}");
    camera.frame(whole);
    follow({}, false);
    if (at === location.href && position.zoom) camera.restore(position);
  }

  const observer = new ResizeObserver(() => (plot.restyle(), camera.resize()));
  observer.observe(canvas);

  return {
    /** A view has:
     *  `lit`, the points to pick out (all, if it is missing), and `ranks`, each one's rank if they are hits;
     *  `open`, the place of the open paper, with the points that are `near` it, that it `cites` and is `citedBy`;
     *  `inSight`, the places that the reader must be able to see;
     *  `layers`, the sets of papers that can be shown on top, and `onTop`, the one that is. */
    show(nextScene, nextView) {
      const key = JSON.stringify([nextView, state.get()]);
      if (nextScene === scene && key === shownKey) return;
      shownKey = key;
      const [first, before, nextPaint] = [!scene, view, nextScene.paint(state.get())];
      if (nextScene !== scene) {
        labels.use(nextScene);
        whole = boxAround(nextScene.points.map(nextScene.place));
      }
      if (nextPaint !== paint) {
        plot.draw(nextScene, nextPaint).then(() => (host.dataset.points = nextScene.points.length));
      }
      [scene, view, paint, beads, pointed] = [nextScene, nextView, nextPaint, [], undefined];
      host.dataset.colour = paint.by;
      host.classList.toggle("dimmed", view.lit?.length <= FEW);
      controls.update(paint, view);
      plot.light(view.lit);
      hover();
      layOut();
      if (first) start();
      else follow(before, true);
    },

    /** Ring the paper that the reader is pointing at in a list. */
    point: (id) => point(placeOf(scene.find(id))),

    destroy() {
      observer.disconnect();
      camera.destroy();
      plot.destroy();
    },
  };
}
