// A map that needs no server: every paper is in the data that it is given.
import { count, el } from "./dom.js";
import { createFrame } from "./frame.js";
import { lightList, lightOnTop, lightPaper, listShown } from "./lighting.js";
import { createMatcher } from "./matching.js";
import { chips } from "./panel/chips.js";
import { libraryList, topicList } from "./panel/contents.js";
import { heading, listSwitch, moreButton, notice, paperList, paperPage } from "./panel/papers.js";
import { readScene } from "./scene.js";
import { createState } from "./state.js";

const PAGE = 50;
const EVERYTHING = { q: "", topic: "", venue: "", area: "", library: "" };

async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** `onLasso` is given the points inside the lasso whenever they change. */
export function mountViewer(host, data, { place, keys, onLasso }) {
  const scene = readScene(data.scene, data.colour);
  const state = createState(place, render);
  const placeholder = "Filter by title, abstract or author";
  const frame = createFrame(host, state, { placeholder, keys, onTyping: () => ({ library: "" }) });
  const byAuthor = (name) => ({ ...EVERYTHING, q: name, paper: "" });
  const context = { state, scene, everything: EVERYTHING, byAuthor };
  let texts, match, area; // the map is drawn while its texts are still being unpacked

  const paper = (point) => ({ ...scene.paper(point), ...texts?.[point] });
  const idsOf = (papers) => papers.map(({ id }) => id);

  function paperView(now, open, point) {
    const papers = {
      near: open.near.map(([other, similarity]) => ({ ...paper(other), similarity })),
      cites: (open.cites ?? []).map(paper),
      cited_by: scene.points.filter((other) => texts[other].cites?.includes(point)).map(paper),
    };
    const ids = Object.fromEntries(Object.entries(papers).map(([name, list]) => [name, idsOf(list)]));
    const list = paperList(papers[listShown(now)], context, { ranked: true });
    return {
      nodes: [paperPage(open, context), listSwitch(context, { ...ids, cites: open.cites && ids.cites }), list],
      picture: lightPaper(scene, now, open.id, ids),
    };
  }

  /** `toPaper` turns each of the `items` that is shown into a paper. */
  function listed(now, items, toPaper) {
    if (!items.length) return [chips(context), notice("No papers match", "Try fewer words, or remove a filter.")];
    const length = Number(now.k) || PAGE;
    return [
      chips(context),
      heading(count(items.length, "paper")),
      paperList(items.slice(0, length).map(toPaper), context, { library: now.library }),
      items.length > length && moreButton(state, length + PAGE),
    ];
  }

  function listView(now) {
    let points = scene.where(now);
    if (now.q?.trim()) points = (match ??= createMatcher(scene.points.map(paper)))(points, now.q);
    const picture = lightList(
      scene,
      points.map((point) => scene.ids[point]),
    );
    return { nodes: listed(now, points, paper), picture };
  }

  function libraryView(now) {
    const papers = scene.libraryWhere(now.library, now);
    const picture = { lit: [], ...lightOnTop(scene, now, [], idsOf(papers)) };
    return { nodes: listed(now, papers, (each) => each), picture };
  }

  function view(now) {
    const point = now.in ? undefined : scene.find(now.paper);
    const guest = scene.findLibrary(now.in)?.papers.find(({ id }) => id === now.paper);
    const library = scene.findLibrary(now.library);
    if (!texts && (now.q || now.paper)) return { nodes: notice("Loading abstracts…") };
    if (guest || point !== undefined) return paperView(now, guest ?? paper(point), point);
    if (library) return libraryView(now);
    if (now.q?.trim() || now.topic || now.venue || now.area) return listView(now);
    return { nodes: [libraryList(context), topicList(context), data.note && el("p.aside", {}, data.note)] };
  }

  function render() {
    const now = state.get();
    const { nodes, picture } = view(now);
    frame.sync();
    frame.busy(!texts);
    frame.show(scene, { nodes, picture: { ...lightOnTop(scene, now), ...picture } });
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
    () => frame.show(scene, { nodes: notice("This map is damaged", "Its abstracts cannot be read. Save it again.") }),
  );
  return frame;
}
