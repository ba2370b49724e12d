// Names on the map: topics first, finer names as you zoom, and at last the papers' own titles.
import { el, shorten } from "./dom.js";

// A spot is [side, rise]: which side of its place a label takes (-1, 0 or 1), and how many pixels above it stands.
const RISES = [0, 16, -16, 30, -30, 46, -46];
const NUDGED = [0, 1, -1].flatMap((side) => RISES.map((rise) => [side, rise]));
const BESIDE = [1, -1].map((side) => [side, 0]).concat([-24, 24].map((rise) => [0, rise]));
const STYLES = {
  topic: { font: 12.5, weight: 600, width: 130, gap: 13, spots: NUDGED.slice(0, 3) },
  detail: { font: 11.5, weight: 500, width: 120, gap: 20, spots: NUDGED.slice(0, 1) },
  title: { font: 11, weight: 400, width: 165, gap: 4, spots: BESIDE },
};
// Among points that must stay in sight, a topic's name may stray further to find room.
const MAKING_WAY = { gap: 8, spots: NUDGED };
const SHARE_FOR_DETAIL = 0.75; // of all papers: with more in view, finer names would bury the topics'
const PIXELS_FOR_DETAIL = 70; // across a region, before its finer name is worth showing
const PIXELS_PER_TITLE = 4500; // of screen for each paper in view, before titles are
const CLEARANCE = 12; // between a point and the title beside it

const lead = (topic) => topic.label.split(", ")[0];
const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

export function createLabels(layer, plot) {
  const ruler = document.createElement("canvas").getContext("2d");
  const measure = (line) => ruler.measureText(line).width;
  let scene, details, made;

  function make(kind, text, hue) {
    const { font, weight, width } = STYLES[kind];
    ruler.font = `${weight} ${font}px Inter, system-ui, sans-serif`;
    let lines = [];
    const words = text.slice(0, 200).split(/\s+/);
    for (const word of words.map((each) => shorten(each, 26))) {
      if (lines.length && measure(`${lines.at(-1)} ${word}`) <= width) lines[lines.length - 1] += ` ${word}`;
      else lines.push(word);
    }
    if (lines.length > 2) lines = [lines[0], `${lines[1].replace(/[,:;.…]$/, "")}…`];
    const style = { font: ruler.font, "line-height": 1.2, "--hue": hue };
    const node = el(`span.label.${kind}`, { style }, lines.join("\n"));
    return { node, width: Math.max(...lines.map(measure)), height: lines.length * font * 1.2 };
  }

  function inView(width, height) {
    const [[left, top], [right, bottom]] = [plot.toMap(0, 0), plot.toMap(width, height)];
    const { x, y, points } = scene;
    return points.filter((point) => x[point] > left && x[point] < right && y[point] > bottom && y[point] < top);
  }

  /** Lay out the labels that fit, clear of each other, of the boxes in `taken` and of the `leading` points. */
  function place(taken, leading) {
    const [width, height] = plot.size();
    const shown = [];

    function offer(key, kind, text, { x, y, hue }, { gap, spots } = STYLES[kind]) {
      const [left, top] = plot.toScreen(x, y);
      if (left < 0 || left > width || top < 0 || top > height) return;
      if (!made.has(key)) made.set(key, make(kind, text, hue));
      const label = made.get(key);
      for (const [side, rise] of spots) {
        const centred = left + side * (CLEARANCE + label.width / 2) - label.width / 2;
        const a = Math.max(4, Math.min(width - label.width - 4, centred));
        const b = top - rise - label.height / 2;
        const [c, d] = [a + label.width, b + label.height];
        const room = [a - gap, b - gap / 2, c + gap, d + gap / 2];
        if (b < 0 || d > height || taken.some((box) => overlap(room, box))) continue;
        taken.push([a, b, c, d]);
        label.node.style.translate = `${Math.round(a)}px ${Math.round(b)}px`;
        label.node.style.textAlign = ["right", "center", "left"][side + 1];
        return shown.push(label.node);
      }
    }

    const visible = inView(width, height);
    const titled = visible.length * PIXELS_PER_TITLE <= width * height ? visible : [];
    const crowded = new Set(); // the topics of those points, which choose their spots first
    for (const point of [...leading, ...titled]) {
      crowded.add(scene.topics[scene.topic[point]]);
      const [left, top] = plot.toScreen(scene.x[point], scene.y[point]);
      taken.push([left - 4, top - 4, left + 4, top + 4]);
    }
    for (const topic of new Set([...crowded, ...scene.topics])) {
      offer(topic, "topic", lead(topic), topic, crowded.has(topic) ? MAKING_WAY : undefined);
    }
    const closeUp = !titled.length && visible.length < SHARE_FOR_DETAIL * scene.points.length;
    for (const detail of closeUp ? details : []) {
      if (detail.width * plot.pixelsPerUnit() > PIXELS_FOR_DETAIL) offer(detail, "detail", detail.label, detail);
    }
    for (const point of titled) offer(point, "title", scene.titles[point], { x: scene.x[point], y: scene.y[point] });
    layer.replaceChildren(...shown);
  }

  function use(next) {
    const leads = new Set(next.topics.map(lead));
    [scene, details, made] = [next, next.details.filter(({ label }) => !leads.has(label)), new Map()];
  }

  return { place, use };
}
