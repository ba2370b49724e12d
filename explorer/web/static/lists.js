// Which papers a state lists, as data. A list has a `title`, every paper's id in `ids`, the `papers` that are shown,
// its `notices`, whether it is `ranked` and has `more`, and the request that downloads it as a `file`.
import { count, shorten } from "../../maps/static/dom.js";
import { hasFilters } from "../../maps/static/panel/chips.js";
import { titleOf } from "../../maps/static/panel/papers.js";
import { several } from "../../maps/static/state.js";
import { get, getHits, getIds, getPapers } from "./api.js";

export const PAGE = 30;
const MOST_HITS = 1000; // the server's bound on k

export const lengthOf = (now) => Math.max(1, Math.floor(Number(now.k)) || PAGE);

const idsOf = (papers) => papers.map(({ id }) => id);
const inside = (area, scene) => scene.where({ area }).map((point) => scene.ids[point]);

function filtersOf(now) {
  const lists = ["venue", "author", "with", "without", "collection", "cites", "cited_by"];
  return {
    ...Object.fromEntries(lists.map((name) => [name, several(now[name])])),
    year: now.from || now.to ? `${now.from ?? ""}-${now.to ?? ""}` : undefined,
    published: now.published,
    topic: now.topic,
    added_since: now.added_since,
    unseen: Boolean(now.unseen),
    marked: ["liked", "disliked"].includes(now.tab) ? now.tab : undefined,
  };
}

/** What sort of list a state asks for, if any. */
export function kindOf(now) {
  if (now.library) return "library";
  if (now.tab === "draft") return "related";
  if (now.tab === "recommended") return "recommend";
  if (now.like || now.around) return "similar";
  if (now.q?.trim()) return "search";
  if (hasFilters(now) || ["liked", "disliked"].includes(now.tab)) return "filtered";
}

/** The request behind a state's `source`, which is "library:NAME", "collection:NAME" or nothing, for the likes. */
function sourceOf({ source = "" }) {
  const [, kind, name] = source.match(/^(library|collection):(.+)/) ?? [];
  return { name, body: kind ? { [kind === "library" ? "like" : "like_collection"]: [name] } : {} };
}

async function ranked(now, { scene }, route, body) {
  const k = Math.min(lengthOf(now), MOST_HITS);
  const request = { ...body, ...filtersOf(now), among: now.area && inside(now.area, scene), mode: now.mode, k };
  const { found: papers, notices } = await getHits(route, request);
  return { papers, notices, request, ids: idsOf(papers), ranked: true, more: papers.length === k && k < MOST_HITS };
}

const steering = (now) => ({ feedback: Boolean(now.lean), prior: Boolean(now.prior) });

const KINDS = {
  async search(now, context) {
    const title = now.prior ? "What the nearest papers build on" : "Best matches";
    return { ...(await ranked(now, context, "search", { q: now.q, ...steering(now) })), title };
  },

  async similar(now, context) {
    const id = now.around ? inside(now.around, context.scene) : several(now.like);
    const list = await ranked(now, context, "similar", { id, about: now.q?.trim(), ...steering(now) });
    const one = id.length === 1 && (await get(`papers/${encodeURIComponent(id[0])}`));
    const subject = one ? `“${shorten(titleOf(one), 60)}”` : count(id.length, now.around ? "lassoed paper" : "paper");
    return { ...list, subject, title: now.prior ? "What the nearest papers build on" : "Most alike" };
  },

  async recommend(now, context) {
    const { name, body } = sourceOf(now);
    if (!name && !context.status.liked) return { ids: [], papers: [] };
    return { ...(await ranked(now, context, "recommend", body)), title: "Recommended" };
  },

  async related(now, context) {
    const draft = context.draft.sent();
    if (!draft) return { ids: [], papers: [] };
    const list = await ranked(now, context, "related", draft);
    return { ...list, title: "Close, and not cited", file: ["related", list.request] };
  },

  async filtered(now, { scene }) {
    const onlyLasso = !now.tab && !hasFilters({ ...now, area: "" });
    let { found: ids, notices } = onlyLasso ? { found: scene.ids } : await getIds(filtersOf(now));
    if (now.area) {
      const lassoed = new Set(inside(now.area, scene));
      ids = ids.filter((id) => lassoed.has(id));
    }
    if (now.topic && scene) {
      const place = (id) => scene.typicality[scene.find(id)] ?? ids.length; // the map may lag behind the index
      ids = ids.toSorted((a, b) => place(a) - place(b));
    }
    const papers = await getPapers(ids.slice(0, lengthOf(now)));
    return { ids, papers, notices, title: count(ids.length, "paper"), more: ids.length > lengthOf(now) };
  },

  async library(now) {
    const { found: ids } = await getIds({ index: now.library });
    const papers = await getPapers(ids.slice(0, lengthOf(now)), now.library);
    const file = ["export", { ids, index: now.library }];
    return { ids, papers, file, title: count(ids.length, "paper"), more: ids.length > lengthOf(now) };
  },
};

export const fetchList = (now, context) => KINDS[kindOf(now)](now, context);

/** The open paper, with the ids of the papers related to it in each way, and the `papers` of the way that is shown. */
export async function fetchPaper(now, { scene, status }, shown) {
  const paper = await get(`papers/${encodeURIComponent(now.paper)}`, now.in && { index: now.in });
  if (now.in) {
    const near = scene?.findLibrary(now.in)?.papers.find(({ id }) => id === paper.id)?.near ?? [];
    const cosines = new Map(near.map(([point, cosine]) => [scene.ids[point], cosine]));
    const papers = (await getPapers([...cosines.keys()])).map((each) => ({
      ...each,
      similarity: cosines.get(each.id),
    }));
    return { paper, papers, related: { near: idsOf(papers) } };
  }
  const citations = (filter) => (status.with_references ? get("ids", { [filter]: paper.id }) : []);
  const failed = (error) => ({ found: [], notices: [{ text: error.message }] });
  const [near, cites, citedBy] = await Promise.all([
    getHits("similar", { id: [paper.id], k: 10 }).catch(failed),
    paper.references.length ? citations("cited_by") : [],
    citations("cites"),
  ]);
  const related = { near: idsOf(near.found), cites, cited_by: citedBy };
  if (shown === "near") return { paper, related, papers: near.found, notices: near.notices };
  return { paper, related, papers: await getPapers(related[shown].slice(0, PAGE)) };
}
