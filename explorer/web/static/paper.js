// Fetches the open paper: the `paper`, the ids of those `related` to it in each way that is known, the `papers` of the
// way that is shown, and its `bibtex` if the reader has asked to cite it.
import { listShown } from "../../maps/static/lighting.js";
import { get, getPapers, post, postList } from "./api.js";
import { idsOf, PAGE } from "./lists.js";

/** A library's paper has only the nearest papers that placed it on the map. */
async function ofLibrary(now, paper, scene) {
  const near = scene?.findLibrary(now.in)?.papers.find(({ id }) => id === paper.id)?.near ?? [];
  const cosines = new Map(near.map(([point, cosine]) => [scene.ids[point], cosine]));
  const papers = (await getPapers([...cosines.keys()])).map((each) => ({ ...each, similarity: cosines.get(each.id) }));
  return { papers, related: { near: idsOf(papers) } };
}

async function ofIndex(now, paper, status) {
  const failed = (error) => ({ found: [], notices: [{ text: error.message }] });
  const [near, cites, citedBy] = await Promise.all([
    postList("similar", { id: [paper.id], k: 10 }).catch(failed),
    paper.references.length ? get("ids", { cited_by: paper.id }) : undefined,
    status.with_references ? get("ids", { cites: paper.id }) : undefined,
  ]);
  const [related, shown] = [{ near: idsOf(near.found), cites, cited_by: citedBy }, listShown(now)];
  if (shown === "near") return { related, papers: near.found, notices: near.notices };
  return { related, papers: await getPapers(related[shown]?.slice(0, PAGE) ?? []) };
}

export async function fetchPaper(now, { scene, status }) {
  const where = now.in && { index: now.in };
  const paper = await get(`papers/${encodeURIComponent(now.paper)}`, where);
  const bibtex = now.cite && (await (await post("export", { ids: [paper.id], ...where })).text());
  return { paper, bibtex, ...(await (now.in ? ofLibrary(now, paper, scene) : ofIndex(now, paper, status))) };
}
