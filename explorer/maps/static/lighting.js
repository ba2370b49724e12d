// What the map shows for a list or an open paper, the same in a saved map and a served one. map/map.js has the fields.
import { FEW } from "./map/plot.js";

const ranksOf = (scene, ids) => new Map(ids.map((id, i) => [scene.find(id), i + 1]));

/** The map for a list of papers. */
export function lightList(scene, ids, { ranked = false } = {}) {
  const lit = scene.findAll(ids);
  const sample = lit.filter((_, i) => i % Math.ceil(lit.length / FEW) === 0);
  return { lit, ranks: ranked ? ranksOf(scene, ids) : undefined, inSight: sample.map(scene.place) };
}

/** The map for an open paper. `lists` has the ids of those that are `near` it, that it `cites` and is `cited_by`. */
export function lightPaper(scene, now, id, lists) {
  const guest = now.in && scene.findLibrary(now.in)?.papers.find((each) => each.id === id);
  const point = now.in ? (guest?.same ?? undefined) : scene.find(id);
  const open = guest
    ? { point, x: guest.x, y: guest.y }
    : point === undefined
      ? undefined
      : { point, ...scene.place(point) };
  const shown = listShown(now);
  const list = lightList(scene, lists[shown] ?? [], { ranked: true });
  return {
    ...list,
    open,
    near: shown === "near" ? list.lit : [],
    cites: scene.findAll(lists.cites ?? []),
    citedBy: scene.findAll(lists.cited_by ?? []),
    inSight: [open, ...(shown === "near" ? [] : list.inSight)].filter(Boolean),
  };
}

/** Which list stands under the open paper. */
export const listShown = ({ show }) => (["cites", "cited_by"].includes(show) ? show : "near");

/** The layers that can be shown on top: the libraries, and `others`, each with a `value` and a `name`.
 *  The first library is shown until the reader chooses. `ids` are the papers of the chosen one of `others`, or those
 *  of an open library that are listed. */
export function lightOnTop(scene, now, others = [], ids = undefined) {
  const libraries = scene.libraries.map(({ name }) => ({ value: `library:${name}`, name }));
  const layers = [...libraries, ...others];
  const chosen = layers.find(
    ({ value }) => value === (now.library ? `library:${now.library}` : (now.over ?? libraries[0]?.value)),
  );
  if (!chosen) return { layers };
  const own = (point) => ({ ...scene.place(point), paper: scene.paper(point) });
  const guest = (paper) => (paper.same === null ? { x: paper.x, y: paper.y, paper, in: chosen.name } : own(paper.same));
  const listed = now.library && ids && new Set(ids);
  const papers = libraries.includes(chosen)
    ? scene
        .findLibrary(chosen.name)
        .papers.filter(({ id }) => !listed || listed.has(id))
        .map(guest)
    : scene.findAll(ids ?? []).map(own);
  return { layers, onTop: { value: chosen.value, papers } };
}
