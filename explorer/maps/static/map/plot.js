// The points, drawn with WebGL. regl-scatterplot and its quirks stop here.
import { clamp } from "../dom.js";
import { createScatterplot } from "../vendor/scatterplot.js";

/** So few lit points would be lost among the rest, so the map draws a bead over each. */
export const FEW = 200;

// The library knows nothing of beads, names or fingers, so it only draws: gestures.js handles all input.
const MOUSE_EVENTS = ["mouseenter", "mousedown", "mousemove", "click", "dblclick", "wheel"];

export function canPlot() {
  const gl = document.createElement("canvas").getContext("webgl");
  const able = Boolean(gl?.getExtension("OES_texture_float"));
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return able;
}

export function createPlot(canvas) {
  for (const type of MOUSE_EVENTS) {
    canvas.parentElement.addEventListener(type, (event) => event.stopPropagation(), { capture: true, passive: true });
  }
  const plot = createScatterplot({
    canvas,
    syncEvents: true,
    colorBy: "valueA",
    pointOutlineWidth: 0,
    pointSizeSelected: 1.3,
    antiAliasing: 0.7,
    actionKeyMap: {},
    deselectOnDblClick: false,
    deselectOnEscape: false,
    spatialIndexUseWorker: false,
    lassoInitiatorParentElement: document.createElement("div"),
    lassoLongPressIndicatorParentElement: document.createElement("div"),
  });

  let scene, spatialIndex, lit;
  let queue = Promise.resolve(); // the library refuses a draw while another is under way

  function restyle() {
    if (!scene || !plot.get("isPointsDrawn")) return;
    const total = scene.points.length;
    const size = clamp((0.42 * Math.min(canvas.clientWidth, canvas.clientHeight)) / Math.sqrt(total), 2.3, 11);
    const opacity = total > 200_000 ? 0.4 : 0.8;
    plot.set({ pointSize: size, opacity: opacity * (!lit ? 1 : lit.length <= FEW ? 0.33 : 0.17) });
  }

  function light(points) {
    lit = points;
    if (!plot.get("isPointsDrawn")) return;
    if (lit?.length > FEW) plot.select([...lit], { preventEvent: true });
    else plot.deselect({ preventEvent: true });
    restyle();
  }

  async function draw(next, { shades, palette }) {
    if (next !== scene) spatialIndex = undefined;
    scene = next;
    plot.deselect({ preventEvent: true });
    plot.set({ pointColor: palette, pointColorActive: palette, pointColorHover: palette });
    await plot.draw({ x: scene.x, y: scene.y, valueA: shades }, { zDataType: "categorical", spatialIndex });
    spatialIndex = plot.get("spatialIndex");
    // Drawn in order, the venue or year that was added last would cover the others.
    const scattered = (point) => (point * 0.618034) % 1;
    plot.set({ pointOrder: scene.points.toSorted((a, b) => scattered(a) - scattered(b)) });
    light(lit);
  }

  return {
    light,
    restyle,
    draw: (...drawing) => (queue = queue.then(() => draw(...drawing))),
    look: ({ x, y, scale }) => plot.zoomToLocation([x, y], canvas.clientHeight / 2 / scale),
    destroy: () => plot.destroy(),
  };
}
