// Names on the map: topics first, finer names as you zoom, and at last the papers' own titles.
import { clamp, el, shorten } from "../dom.js";
import { NUMBERED } from "./marks.js";
import { FEW } from "./plot.js";

// A spot is [side, rise]: how many pixels to the side of its place a label begins (0 centres it), and how many above.
const spots = (sides, rises) =>
  sides.flatMap((side) => rises.map((rise) => [side, rise])).sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
const ON = spots([0], [0, 16, -16]);
const NEAR = spots([0, 12, -12, 40, -40], [0, 16, -16, 30, -30, 46, -46, 64, -64]);
const BESIDE = [...spots([14, -14], [0]), ...spots([0], [26, -26])];
const AROUND = [...BESIDE, ...spots([30, -30, 55, -55, 85, -85], [0, 22, -22, 44, -44, 66, -66])];

const STYLES = {
  topic: { font: 12.5, weight: 600, width: 130, gap: 13, spots: ON },
  detail: { font: 11.5, weight: 500, width: 120, gap: 20, spots: ON.slice(0, 1) },
  title: { font: 11, weight: 400, width: 165, gap: 4, spots: BESIDE },
  hit: { font: 11.5, weight: 500, width: 175, gap: 8, spots: BESIDE },
};
const PIXELS_PER_LARGE_TOPIC = 35_000; // of screen: so many of the largest topics may stray further to find room
const PIXELS_PER_HIT_TITLE = 200_000; // likewise for the best hits, with a line back to their beads
const SHARE_FOR_DETAIL = 0.75; // of all papers: with more in view, finer names would bury the topics'
const PIXELS_FOR_DETAIL = 70; // across a region, before its finer name is worth showing
const PIXELS_PER_TITLE = 4500; // of screen for each paper in view, before titles are shown

const lead = (topic) => topic.label.split(", ")[0];
const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
const square = ([left, top], r) => [left - r, top - r, left + r, top + r];

export function createLabels(layer, camera) {
  const ruler = document.createElement("canvas").getContext("2d");
  const measure = (line) => ruler.measureText(line).width;
  let scene, details, made;
  let shown = [];

  function make(kind, text, hue) {
    const { font, weight, width } = STYLES[kind];
    ruler.font = `${weight} ${font}px Inter, system-ui, sans-serif`;
    let lines = [];
    const words = text.slice(0, 200).split(/\s+/);
    for (const word of words.map((each) => shorten(each, 26))) {
      if (lines.length && measure(`${lines.at(-1)} ${word}`) <= width) lines[lines.length - 1] += ` ${word}`;
      else lines.push(word);
    }
    if (lines.length > 2 && kind !== "topic") lines = [lines[0], `${lines[1].replace(/[,:;.…]$/, "")}…`];
    const style = { font: ruler.font, "line-height": 1.2, "--hue": hue ?? 0 };
    const node = el(`span.label.${kind}`, { style }, lines.join("\n"));
    return { node, width: Math.max(...lines.map(measure)), height: lines.length * font * 1.2 };
  }

  function inView() {
    const [{ x: left, y: top }, { x: right, y: bottom }] = [camera.toMap(0, 0), camera.toMap(...camera.size())];
    const { x, y, points } = scene;
    return points.filter((point) => x[point] > left && x[point] < right && y[point] > bottom && y[point] < top);
  }

  /** Lay out the labels that fit, clear of each other, of the boxes in `taken`, of the hits' beads and of
   *  the papers `onTop`. Returns the lines that join titles to their beads. */
  function place(taken, beads, onTop) {
    const [width, height] = camera.size();
    const leaders = [];
    shown = [];

    /** `target` is what the label names: { topic }, { detail } or { point }. */
    function offer(kind, target, text, [left, top], { gap, spots } = STYLES[kind]) {
      if (left < 0 || left > width || top < 0 || top > height) return;
      const key = `${kind} ${target.topic?.id ?? target.point ?? target.detail.x} ${text}`;
      if (!made.has(key)) made.set(key, make(kind, text, target.topic?.hue));
      const label = made.get(key);
      for (const [side, rise] of spots) {
        const a = clamp(left + side + ((Math.sign(side) - 1) * label.width) / 2, 4, width - label.width - 4);
        const b = top - rise - label.height / 2;
        const [c, d] = [a + label.width, b + label.height];
        const room = [a - gap, b - gap / 2, c + gap, d + gap / 2];
        if (b < 0 || d > height || taken.some((box) => overlap(room, box))) continue;
        taken.push([a, b, c, d]);
        label.node.style.translate = `${Math.round(a)}px ${Math.round(b)}px`;
        label.node.style.textAlign = ["right", "center", "left"][Math.sign(side) + 1];
        shown.push({ node: label.node, box: [a, b, c, d], target });
        if (kind === "hit")
          leaders.push([
            [left, top],
            [clamp(left, a - 2, c + 2), clamp(top, b, d)],
          ]);
        return;
      }
    }
    const offerTopic = (topic, style) => offer("topic", { topic }, lead(topic), camera.toScreen(topic), style);
    const offerHit = ({ point, rank, cx, cy }, style) =>
      offer("hit", { point }, `${rank}. ${scene.titles[point]}`, [cx, cy], style);

    const visible = inView();
    const titled = visible.length * PIXELS_PER_TITLE <= width * height ? visible : [];
    const beadOf = new Map(beads.map((bead) => [bead.point, [bead.cx, bead.cy]]));
    const at = (point) => beadOf.get(point) ?? camera.toScreen(scene.place(point));
    const hits = beads.filter(({ rank }) => rank <= NUMBERED);
    for (const { cx, cy, r, rank, isOpen } of beads) taken.push(square([cx, cy], rank || isOpen ? r : 1));
    for (const paper of onTop.length <= FEW ? onTop : []) taken.push(square(camera.toScreen(paper), 1));
    for (const point of titled) taken.push(square(at(point), 4));

    const [large, best] = [PIXELS_PER_LARGE_TOPIC, PIXELS_PER_HIT_TITLE].map((each) =>
      Math.ceil((width * height) / each),
    );
    for (const hit of hits.slice(0, best)) offerHit(hit, { gap: 8, spots: AROUND });
    for (const topic of scene.topics.slice(0, large + 3)) offerTopic(topic, { gap: 7, spots: NEAR });
    for (const hit of hits.slice(best)) offerHit(hit);
    for (const topic of scene.topics.slice(large + 3)) offerTopic(topic);
    const closeUp = !titled.length && visible.length < SHARE_FOR_DETAIL * scene.points.length;
    for (const detail of closeUp ? details : []) {
      if (detail.width * camera.scale() > PIXELS_FOR_DETAIL) {
        offer("detail", { detail }, detail.label, camera.toScreen(detail));
      }
    }
    const named = new Set(shown.map(({ target }) => target.point));
    for (const point of titled) if (!named.has(point)) offer("title", { point }, scene.titles[point], at(point));
    layer.replaceChildren(...shown.map(({ node }) => node));
    return leaders;
  }

  return {
    place,

    /** What the label at a position names, if there is one. */
    at: (position) => shown.find(({ box }) => overlap(box, square(position, 1)))?.target,

    use(next) {
      const leads = new Set(next.topics.map(lead));
      [scene, details, made] = [next, next.details.filter(({ label }) => !leads.has(label)), new Map()];
    },
  };
}
