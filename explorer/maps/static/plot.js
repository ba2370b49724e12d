// The points and the camera. regl-scatterplot and its quirks stop here.
import { createScatterplot } from "./vendor/scatterplot.js";

/** So few lit points would be lost among the rest, so the map draws a bead over each. */
export const FEW = 200;

const TOOLBAR = 30; // pixels at the top that a framed picture leaves free

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export function canPlot() {
  const gl = document.createElement("canvas").getContext("webgl");
  const able = Boolean(gl?.getExtension("OES_texture_float"));
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return able;
}

/** `onDraw` is called with each frame, and `onHover` with a point or undefined. */
export function createPlot(canvas, { onDraw, onHover }) {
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
  const camera = plot.get("camera");
  camera.setScaleBounds([0.2, 400]);
  plot.subscribe("drawing", onDraw);
  plot.subscribe("pointOver", onHover);
  plot.subscribe("pointOut", () => onHover(undefined));

  let scene, spatialIndex, lit, width, height;
  let queue = Promise.resolve(); // the library refuses a draw while another is under way

  function style() {
    if (!scene || !plot.get("isPointsDrawn")) return;
    const total = scene.points.length;
    const size = clamp((0.42 * Math.min(width, height)) / Math.sqrt(total), 1.7, 11);
    const opacity = total > 200_000 ? 0.4 : 0.8;
    plot.set({ pointSize: size, opacity: opacity * (!lit ? 1 : lit.length <= FEW ? 0.33 : 0.17) });
  }

  function light(points) {
    lit = points;
    if (!plot.get("isPointsDrawn")) return;
    plot.select([...(lit ?? [])], { preventEvent: true });
    style();
  }

  async function draw(next, { shades, palette }) {
    if (next !== scene) spatialIndex = undefined;
    scene = next;
    plot.deselect({ preventEvent: true });
    plot.set({ pointColor: palette });
    await plot.draw({ x: scene.x, y: scene.y, valueA: shades }, { zDataType: "categorical", spatialIndex });
    spatialIndex = plot.get("spatialIndex");
    // Drawn in order, the venue or year that was added last would cover the others.
    const scattered = (point) => (point * 0.618034) % 1;
    plot.set({ pointOrder: scene.points.toSorted((a, b) => scattered(a) - scattered(b)) });
    light(lit);
  }

  function look(target, distance, glide) {
    const transition = glide && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    plot.zoomToLocation(target, clamp(distance, 1 / 400, 5), { transition, transitionDuration: 400 });
  }

  const pixelsPerUnit = () => (camera.view[0] * height) / 2;
  const toScreen = (x, y) => [
    width / 2 + ((camera.view[0] * x + camera.view[12]) * height) / 2,
    height / 2 - ((camera.view[5] * y + camera.view[13]) * height) / 2,
  ];
  function toMap(left, top) {
    const origin = toScreen(0, 0);
    return [(left - origin[0]) / pixelsPerUnit(), (origin[1] - top) / pixelsPerUnit()];
  }

  return {
    light,
    toScreen,
    toMap,
    pixelsPerUnit,
    draw: (...drawing) => (queue = queue.then(() => draw(...drawing))),
    hovered: () => plot.get("hoveredPoint"),
    size: () => [width, height],
    destroy: () => plot.destroy(),

    resize() {
      [width, height] = [canvas.clientWidth, canvas.clientHeight];
      style();
    },

    /** Shift the picture by some pixels, and magnify it about its centre. */
    move(right, down, factor = 1, glide = false) {
      look(toMap(width / 2 - right, height / 2 - down), 1 / camera.view[0] / factor, glide);
    },

    frame([left, bottom, right, top], glide = false) {
      const margin = 0.09 * Math.min(width, height);
      const scale = Math.min((width - margin) / (right - left || 1), (height - margin - TOOLBAR) / (top - bottom || 1));
      look([(left + right) / 2, (bottom + top + TOOLBAR / scale) / 2], height / 2 / scale, glide);
    },
  };
}
