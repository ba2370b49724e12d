// Which part of the map is in sight. A "box" is [left, bottom, right, top] in the map's units.
import { clamp } from "../dom.js";

const GLIDE = 400; // milliseconds
const TOOLBAR = 30; // pixels at the top that a framed picture leaves free
const [FURTHEST, CLOSEST] = [0.1, 200]; // how many times the window's shorter side one unit may be

/** The box around some places, less a share of stragglers on each side. */
export function boxAround(places, trim = 0) {
  const skip = Math.floor(places.length * trim);
  const [xs, ys] = ["x", "y"].map((axis) => Float64Array.from(places, (place) => place[axis]).sort());
  return [xs[skip], ys[skip], xs.at(-1 - skip), ys.at(-1 - skip)];
}

/** `onMove` is given { x, y, scale }: the place at the centre, and the pixels in a unit. */
export function createCamera(element, onMove) {
  let [width, height] = [element.clientWidth, element.clientHeight];
  let now = { x: 0, y: 0, scale: 1 };
  let aim = () => now; // where to look at the present size, so that resizing keeps the same things in sight
  let animation;

  const side = () => Math.min(width, height);
  const allowed = (scale) => clamp(scale, FURTHEST * side(), CLOSEST * side());
  const toScreen = ({ x, y }) => [width / 2 + (x - now.x) * now.scale, height / 2 - (y - now.y) * now.scale];
  const toMap = (left, top) => ({
    x: now.x + (left - width / 2) / now.scale,
    y: now.y - (top - height / 2) / now.scale,
  });

  function go(glide) {
    cancelAnimationFrame(animation);
    if (!side()) return; // a notebook may build its output before showing it
    const [from, to, start] = [now, aim(), performance.now()];
    const instant = !glide || matchMedia("(prefers-reduced-motion: reduce)").matches;
    (function step() {
      const share = instant ? 1 : 1 - Math.max(0, 1 - (performance.now() - start) / GLIDE) ** 3;
      const between = (a, b) => a + (b - a) * share;
      now = { x: between(from.x, to.x), y: between(from.y, to.y), scale: 1 / between(1 / from.scale, 1 / to.scale) };
      onMove(now);
      if (share < 1) animation = requestAnimationFrame(step);
    })();
  }

  function lookAt({ x, y }, scale, glide) {
    const zoom = scale / side();
    aim = () => ({ x, y, scale: zoom * side() });
    go(glide);
  }

  return {
    toScreen,
    toMap,
    size: () => [width, height],
    scale: () => now.scale,
    position: () => ({ x: now.x, y: now.y, zoom: now.scale / side() }),
    restore: ({ zoom, ...centre }) => lookAt(centre, zoom * side()),
    destroy: () => cancelAnimationFrame(animation),

    sees(place) {
      const [left, top] = toScreen(place);
      return left > 8 && left < width - 8 && top > 8 && top < height - 8;
    },

    resize() {
      [width, height] = [element.clientWidth, element.clientHeight];
      go(false);
    },

    /** Shift the picture by some pixels. */
    pan(right, down) {
      lookAt(toMap(width / 2 - right, height / 2 - down), now.scale);
    },

    /** Magnify the picture. What is at the pixel `about` stays there. */
    zoom(factor, about = [width / 2, height / 2], glide = false) {
      const [fixed, scale] = [toMap(...about), allowed(now.scale * factor)];
      const centre = { x: fixed.x - (about[0] - width / 2) / scale, y: fixed.y + (about[1] - height / 2) / scale };
      lookAt(centre, scale, glide);
    },

    /** Fill the window with a box. `margin` is a share of the window, and `closest` the most pixels in a unit. */
    frame([left, bottom, right, top], { glide = false, margin = 0.09, closest = Infinity } = {}) {
      aim = () => {
        const [across, down] = [width - margin * side(), height - margin * side() - TOOLBAR];
        const fitting = Math.min(across / (right - left), down / (top - bottom), closest, 20 * side());
        const scale = allowed(fitting);
        return { x: (left + right) / 2, y: (bottom + top + TOOLBAR / scale) / 2, scale };
      };
      go(glide);
    },
  };
}
