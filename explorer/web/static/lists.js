// Fetches the list that a state asks for. The rows, the lit papers, the count and the download all come from it:
//   ids      every paper in the list       papers   those that are shown          notices  what the server said
//   ranked   whether they are hits         more     whether Show more has more    capped   whether hits were cut off
// A list may also have a `title`, the `examples` that it is like, and the `file` request that downloads it.
import { count, shorten } from "../../maps/static/dom.js";
import { hasFilters, NO_FILTERS } from "../../maps/static/panel/chips.js";
import { titleOf } from "../../maps/static/panel/papers.js";
import { several } from "../../maps/static/state.js";
import { get, getList, getPapers, openIndex, postList } from "./api.js";
import { filtersOf, kindOf } from "./places.js";

export const PAGE = 30;
export const MOST_HITS = 1000; // the server's bound on k
export const PREVIEWED = 3; // papers under each subtopic or person

export const lengthOf = (now) => Math.max(1, Math.floor(Number(now.k)) || PAGE);
export const idsOf = (papers) => papers.map(({ id }) => id);

const NOT_ASKED = { ids: [], papers: [], notAsked: true };
const inside = (area, scene) => scene.where({ area }).map((point) => scene.ids[point]);
const narrowed = (now, scene) => ({ ...filtersOf(now), among: now.area ? inside(now.area, scene) : undefined });
const steering = (now) => ({ feedback: Boolean(now.lean), prior: Boolean(now.prior) });

/** The papers that a list is to be like, and the words for them. */
async function examplesOf(now, scene) {
  const id = now.like ? several(now.like) : inside(now.around, scene);
  const one = id.length === 1 && (await get(`papers/${encodeURIComponent(id[0])}`));
  return [id, one ? `“${shorten(titleOf(one), 60)}”` : count(id.length, now.around ? "lassoed paper" : "paper")];
}

/** A subject in words or in papers, as the survey and the people take it. */
async function subjectOf(now, scene) {
  const [id, examples] = now.like || now.around ? await examplesOf(now, scene) : [];
  return {
    examples,
    request: { ...(id ? { id } : { q: now.q, as_typed: Boolean(now.as_typed) }), ...narrowed(now, scene) },
  };
}

async function ranked(now, scene, route, body) {
  const k = Math.min(lengthOf(now), MOST_HITS);
  const request = { ...narrowed(now, scene), ...body, mode: now.mode, k };
  const { found: papers, notices } = await postList(route, request);
  const [more, capped] = [papers.length === k && k < MOST_HITS, papers.length === MOST_HITS];
  return { papers, notices, request, ids: idsOf(papers), ranked: true, more, capped };
}

async function unranked(now, ids, notices, index) {
  const papers = await getPapers(ids.slice(0, lengthOf(now)), index);
  return { ids, papers, notices, more: ids.length > lengthOf(now) };
}

/** The ids that a route gives for a state's filters, less those outside its lasso. */
async function passing(now, scene, route, more) {
  const { found, notices } = await getList(route, { ...filtersOf(now), ...more });
  const lassoed = now.area && new Set(inside(now.area, scene));
  return [lassoed ? found.filter((id) => lassoed.has(id)) : found, notices];
}

const KINDS = {
  async search(now, { scene }) {
    const list = await ranked(now, scene, "search", { q: now.q, as_typed: Boolean(now.as_typed), ...steering(now) });
    return { ...list, title: now.prior ? "What the nearest papers build on" : "Best matches" };
  },

  async similar(now, { scene }) {
    const [id, examples] = await examplesOf(now, scene);
    // Examples are never hits. If they are only some of a lasso's papers, the rest must be left out too.
    const lassoed = now.around && now.like && new Set(inside(now.around, scene));
    const outside = lassoed && { among: scene.ids.filter((each) => !lassoed.has(each)) };
    const list = await ranked(now, scene, "similar", { id, about: now.q?.trim(), ...steering(now), ...outside });
    return { ...list, examples, title: now.prior ? "What the nearest papers build on" : "Most alike" };
  },

  async recommend(now, { scene, status }) {
    const [, kind, name] = now.source?.match(/^(library|collection):(.+)/s) ?? [];
    if (!kind && !status.liked) return NOT_ASKED;
    if (kind === "library" && !status.indexes.includes(name)) await openIndex(name);
    const body = kind && { [kind === "library" ? "like" : "like_collection"]: [name] };
    return { ...(await ranked(now, scene, "recommend", body)), title: "Recommended" };
  },

  async related(now, { scene, draft }) {
    if (!draft.sent()) return NOT_ASKED;
    const list = await ranked(now, scene, "related", draft.sent());
    draft.lacks(list.notices.find(({ kind }) => kind === "draft_files_missing")?.facts.files);
    return { ...list, title: "Close, and not cited", file: ["related", list.request], slow: true };
  },

  async survey(now, { scene }) {
    const { examples, request } = await subjectOf(now, scene);
    const { found: survey, notices } = await postList("survey", request);
    const common = { examples, request, notices, slow: true };
    const part = survey.subtopics.find(({ label }) => label === now.part);
    if (part) return { ...common, ...(await unranked(now, part.paper_ids, notices)), part: part.label };
    const previewed = new Set(survey.subtopics.flatMap(({ paper_ids: ids }) => ids.slice(0, PREVIEWED)));
    const papers = [...survey.papers.filter(({ id }) => previewed.has(id)), ...survey.surveys, ...survey.foundations];
    return { ...common, survey, papers, ids: idsOf(survey.papers) };
  },

  async people(now, { scene }) {
    const { examples, request } = await subjectOf(now, scene);
    const { found: people, notices } = await postList("people", { ...request, k: 20 });
    const papersOf = (most) => [...new Set(people.flatMap(({ paper_ids: ids }) => ids.slice(0, most)))];
    return { examples, notices, people, ids: papersOf(), papers: await getPapers(papersOf(PREVIEWED)), slow: true };
  },

  async notes(now, { scene }) {
    return unranked(now, ...(await passing(now, scene, "notes", { q: now.q })));
  },

  async filtered(now, { scene }) {
    const onlyLasso = !now.tab && !hasFilters({ ...now, area: "" });
    const [ids, notices] = onlyLasso ? [inside(now.area, scene)] : await passing(now, scene, "ids");
    const place = (id) => scene.typicality[scene.find(id)] ?? ids.length; // the map may lag behind the index
    return unranked(now, now.topic && scene ? ids.toSorted((a, b) => place(a) - place(b)) : ids, notices);
  },

  async library(now, { scene }) {
    const { library: index, area, topic } = now;
    const { found, notices } = await getList("ids", { ...filtersOf(now), topic: undefined, index });
    const there = (area || topic) && new Set(idsOf(scene?.libraryWhere(index, { area, topic }) ?? []));
    return unranked(now, there ? found.filter((id) => there.has(id)) : found, notices, index);
  },
};

/** An empty list says whether the filters are `toBlame`: whether it would have papers without them. */
export async function fetchList(now, context) {
  const fetch = KINDS[kindOf(now)];
  const list = await fetch(now, context);
  if (list.ids.length || list.notAsked || !hasFilters(now)) return list;
  const unfiltered = { ...now, ...NO_FILTERS, k: "1" };
  return { ...list, toBlame: !kindOf(unfiltered) || (await fetch(unfiltered, context)).ids.length > 0 };
}
