// A map that needs no server: every paper is in the data that it is given.
import { count, el } from "./dom.js";
import { createFrame } from "./frame.js";
import { chips, heading, notice, paperList, paperPage, topicList } from "./papers.js";
import { readScene } from "./scene.js";
import { createState } from "./state.js";

const PAGE = 50;

const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** `onLasso` is given the points inside the lasso whenever they change. */
export function mountViewer(host, data, { place, keys, onLasso }) {
  const scene = readScene(data.scene);
  const state = createState(place, render);
  const frame = createFrame(host, state, { placeholder: "Filter by title, abstract or author", keys });
  const context = { state, scene };
  let texts, folded, area; // the map is drawn while its texts are still being unpacked

  const paper = (point) => ({ ...scene.paper(point), ...texts?.[point] });

  /** The points that have every word, those with all in the title first. */
  function matching(points, query) {
    const words = fold(query).split(/\s+/).filter(Boolean);
    if (!words.length) return points;
    folded ??= scene.points
      .map(paper)
      .map(({ id, title, abstract, authors }) => [title, `${title} ${abstract} ${authors} ${id}`].map(fold));
    const has = (point, field) => words.every((word) => folded[point][field].includes(word));
    const found = points.filter((point) => has(point, 1));
    return [...found.filter((point) => has(point, 0)), ...found.filter((point) => !has(point, 0))];
  }

  function paperView(open) {
    const { near } = texts[open];
    const neighbours = near.map(([point, similarity]) => ({ ...paper(point), similarity }));
    return {
      open,
      lit: [open, ...near.map(([point]) => point)],
      nodes: [paperPage(paper(open), context), paperList(neighbours, context)],
    };
  }

  function listView(now) {
    const lit = matching(scene.where(now), now.q ?? "");
    const length = Number(now.k) || PAGE;
    const more = el(
      "button.button.more",
      { onclick: () => state.set({ k: length + PAGE }, { replace: true }) },
      "Show more",
    );
    const list = [
      heading(count(lit.length, "paper")),
      paperList(lit.slice(0, length).map(paper), context),
      lit.length > length && more,
    ];
    return {
      lit,
      nodes: [chips(context), lit.length ? list : notice("No papers match", "Try fewer words, or remove a filter.")],
    };
  }

  function view(now) {
    const open = scene.find(now.paper);
    if (!texts && (now.q || open !== undefined)) return { nodes: notice("Loading abstracts…") };
    if (open !== undefined) return paperView(open);
    if (now.q?.trim() || now.topic || now.venue || now.area) return listView(now);
    return { nodes: [topicList(context), data.note && el("p.aside", {}, data.note)] };
  }

  function render() {
    const now = state.get();
    const { nodes, ...picked } = view(now);
    frame.sync();
    frame.busy(!texts);
    frame.show(nodes);
    frame.draw(scene, { ...picked, colour: now.colour ?? data.colour });
    if (area !== now.area) onLasso?.(now.area ? scene.where({ area: now.area }) : []);
    area = now.area;
  }

  frame.title(scene.name, count(scene.points.length, "paper"));
  render();
  unpack(data.texts).then(
    (unpacked) => {
      texts = unpacked;
      render();
    },
    () => frame.show(notice("This map is damaged", "Its abstracts cannot be read. Save it again.")),
  );
  return frame;
}
