// What is drawn over the points: the lasso, a bead on each lit paper, lines from the open paper, and a library.
// The same list of beads is drawn and clicked, so a click cannot land on a paper other than the one that is seen.
import { svg } from "../dom.js";
import { FEW } from "./plot.js";

/** The best hits carry their rank, on the map and in the list. */
export const NUMBERED = 10;

const MOST_SPREAD = 60;
const MOST_TURNS = 1000; // of the spiral on which a bead looks for room
const GOLDEN_ANGLE = 2.399963;

/** Hits are alike, so they often lie on top of each other. Each takes the nearest free spot, the best hit first. */
function spread(beads, controls, [width, height]) {
  const under = ({ cx, cy, r }, [left, top, right, bottom]) =>
    cx + r > left && cx - r < right && cy + r > top && cy - r < bottom;
  const inside = ({ cx, cy }) => cx > 0 && cx < width && cy > 0 && cy < height;
  const placed = [];
  for (const bead of beads.filter(inside)) {
    const [left, top] = bead.home;
    const touches = (other) => Math.hypot(other.cx - bead.cx, other.cy - bead.cy) < other.r + bead.r + 1;
    const isFree = () => inside(bead) && !placed.some(touches) && !controls.some((box) => under(bead, box));
    for (let turn = 1; turn < MOST_TURNS && !isFree(); turn++) {
      const [distance, angle] = [3.5 * Math.sqrt(turn), turn * GOLDEN_ANGLE];
      [bead.cx, bead.cy] = [left + distance * Math.cos(angle), top + distance * Math.sin(angle)];
    }
    placed.push(bead);
  }
}

/** A bead for the open paper, if there is one, and for each lit paper if they are few. `controls` are boxes to avoid. */
export function layOutBeads(scene, { lit = [], ranks, open }, camera, controls) {
  const small = Math.min(...camera.size()) < 400;
  function bead(place, r, more) {
    const home = camera.toScreen(place);
    return { home, cx: home[0], cy: home[1], r, ...more };
  }
  const beads = (lit.length <= FEW ? lit : [])
    .filter((point) => point !== open?.point)
    .map((point) => {
      const rank = ranks?.get(point);
      return bead(scene.place(point), rank <= NUMBERED ? (small ? 7.5 : 9) : small ? 3.5 : 4.5, { point, rank });
    });
  if (open) beads.unshift(bead(open, 9, { point: open.point, isOpen: true }));
  if (ranks) spread(beads.slice(0, MOST_SPREAD), controls, camera.size());
  return beads;
}

const line = (from, to) => `M${from}L${to}`;
const centre = ({ cx, cy }) => [cx, cy];

function drawBead({ point, rank, isOpen, cx, cy, r }, scene, paint) {
  const fill = point === undefined ? "currentColor" : paint.of(point);
  if (isOpen) return [svg("circle", { class: "ring open", cx, cy, r }), svg("circle", { cx, cy, r: 5, fill })];
  return [
    svg("circle", { class: "bead", "data-id": scene.ids[point], cx, cy, r, fill }),
    rank <= NUMBERED && svg("text", { class: "rank", x: cx, y: cy }, String(rank)),
  ];
}

/** `pointed` is the place of the paper under the pointer, on the map or in the list; `leaders` join titles to beads. */
export function drawMarks({ scene, view, camera, paint, beads, outline, pointed, leaders }) {
  const beadOf = new Map(beads.map((bead) => [bead.point, centre(bead)]));
  const at = (point) => beadOf.get(point) ?? camera.toScreen(scene.place(point));
  const path = (name, parts) => svg("path", { class: name, d: parts.join("") });
  const spokes = (name, points = []) =>
    view.open &&
    path(
      name,
      points.slice(0, FEW).map((point) => line(centre(beads[0]), at(point))),
    );
  const diamond = (place) => `M${camera.toScreen(place)}m0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z`;
  const [cx, cy] = pointed ? (beadOf.get(pointed.point ?? NaN) ?? camera.toScreen(pointed)) : [];
  return [
    svg("polygon", { points: outline.map(camera.toScreen).join(" ") }),
    spokes("spokes", view.near),
    spokes("cites", view.cites),
    spokes("cited-by", view.citedBy),
    path("stems", [...beads.map((bead) => line(bead.home, centre(bead))), ...leaders.map((ends) => line(...ends))]),
    path("on-top", (view.onTop?.papers ?? []).filter(camera.sees).map(diamond)),
    beads.map((bead) => drawBead(bead, scene, paint)).reverse(),
    pointed && svg("circle", { class: "ring", cx, cy, r: 11 }),
  ];
}
