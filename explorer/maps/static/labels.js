// Names on the map: topics first, finer names as you zoom, and at last the papers' own titles.
import { el, shorten } from "./dom.js";

const STYLES = {
  topic: { font: 12.5, weight: 600, width: 150, gap: 12 },
  detail: { font: 11.5, weight: 500, width: 130, gap: 16 },
  title: { font: 11, weight: 400, width: 170, gap: 5 },
};
const PIXELS_FOR_DETAIL = 150; // across a group, before its finer name is worth showing
const PIXELS_PER_TITLE = 9000; // of screen for each paper in view, before titles are

const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

export function createLabels(layer, plot) {
  const ruler = document.createElement("canvas").getContext("2d");
  const family = getComputedStyle(layer).fontFamily;
  let scene, made;

  function make(kind, text, hue) {
    const { font, weight, width } = STYLES[kind];
    ruler.font = `${weight} ${font}px ${family}`;
    const measure = (line) => ruler.measureText(line).width;
    const lines = [];
    for (const word of shorten(text, 56).split(/\s+/)) {
      if (lines.length && measure(`${lines.at(-1)} ${word}`) <= width) lines[lines.length - 1] += ` ${word}`;
      else lines.push(word);
    }
    const style = { font: `${weight} ${font}px/1.2 ${family}`, "--hue": hue };
    const node = el(`span.label.${kind}`, { style }, lines.join("\n"));
    return { node, width: Math.max(...lines.map(measure)), height: lines.length * font * 1.2 };
  }

  function pointsInView(width, height) {
    const [[left, top], [right, bottom]] = [plot.toMap(0, 0), plot.toMap(width, height)];
    const { x, y } = scene;
    const points = [];
    for (let point = 0; point < x.length; point++) {
      if (x[point] < left || x[point] > right || y[point] < bottom || y[point] > top) continue;
      if (points.push(point) * PIXELS_PER_TITLE > width * height) return [];
    }
    return points;
  }

  /** Lay out the labels that fit, clear of each other and of the boxes in `taken`. */
  function place(taken) {
    const [width, height] = plot.size();
    const shown = [];

    function offer(key, kind, text, x, y, hue) {
      const [left, top] = plot.toScreen(x, y);
      if (left < 0 || left > width || top < 0 || top > height) return;
      if (!made.has(key)) made.set(key, make(kind, text, hue));
      const label = made.get(key);
      const gap = STYLES[kind].gap;
      const start = Math.max(4, Math.min(width - label.width - 4, left - label.width / 2));
      const tops = kind === "title" ? [top + 9, top - 9 - label.height] : [top - label.height / 2];
      const box = tops
        .map((at) => [start, at, start + label.width, at + label.height])
        .find(([a, b, c, d]) => !taken.some((other) => overlap([a - gap, b - gap / 2, c + gap, d + gap / 2], other)));
      if (!box) return;
      taken.push(box);
      label.node.style.translate = `${Math.round(box[0])}px ${Math.round(box[1])}px`;
      shown.push(label.node);
    }

    const titled = pointsInView(width, height);
    for (const topic of scene.topics) offer(topic, "topic", topic.label.split(", ")[0], topic.x, topic.y, topic.hue);
    for (const detail of titled.length ? [] : scene.details) {
      if (detail.width * plot.pixelsPerUnit() > PIXELS_FOR_DETAIL)
        offer(detail, "detail", detail.label, detail.x, detail.y);
    }
    for (const point of titled) {
      const [left, top] = plot.toScreen(scene.x[point], scene.y[point]);
      taken.push([left - 2, top - 2, left + 2, top + 2]);
    }
    for (const point of titled) offer(point, "title", scene.titles[point], scene.x[point], scene.y[point]);
    layer.replaceChildren(...shown);
  }

  return { place, use: (next) => ([scene, made] = [next, new Map()]) };
}
