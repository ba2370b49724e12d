// Holds what was fetched. Rows stay put until the reader asks, or a like could move the next paper under the pointer.
import { listKey } from "../../maps/static/state.js";
import { getPapers } from "./api.js";
import { fetchList, idsOf, lengthOf } from "./lists.js";
import { fetchPaper } from "./paper.js";
import { kindOf } from "./places.js";

/** `newer` with the rows of `older` in front, in their old order. */
function extended(older, newer) {
  const listed = new Set(idsOf(older.papers));
  const papers = [...older.papers, ...newer.papers.filter(({ id }) => !listed.has(id))];
  return { ...newer, papers, ids: [...new Set([...idsOf(papers), ...newer.ids])] };
}

export function createHolder(context) {
  const { keeping } = context;
  let held; // { key, version, length, list, outdated, failure }
  let open; // { key, version, fetched }
  let turns = 0; // a slow answer may arrive after a later one

  async function read(now) {
    const learn = await keeping.beforeReading();
    const list = await fetchList(now, context);
    if (!now.library) learn(list.papers);
    return list;
  }

  /** After the index has changed: the same rows with their present marks, and whether the list would now differ. */
  async function checked(now, { list }) {
    const [learn, ids] = [await keeping.beforeReading(), idsOf(list.papers)];
    if (!now.library) learn(await getPapers(ids), ids);
    if (list.slow) return {};
    const fresh = await read(now).catch(() => ({ ids: [], papers: [] }));
    const kept = list.ranked || !fresh.ids.length ? list : extended(list, fresh);
    const order = ({ ids }) => String(list.ranked ? ids : ids.toSorted());
    return { list: kept, outdated: order(kept) !== order(fresh) };
  }

  /** What makes a list the same one: a draft and a lasso's papers are not in the address. */
  function keyOf(now) {
    const needsMap = now.area || now.around || now.topic;
    return String([
      listKey(now),
      kindOf(now) === "related" && context.draft.number(),
      needsMap && context.scene?.version,
    ]);
  }

  async function updated(before, now) {
    const [key, length, { version }] = [keyOf(now), lengthOf(now), context.status];
    if (before?.key !== key || (before.version !== version && !before.list.ids.length)) {
      return { key, version, length, list: await read(now) };
    }
    const longer = length > before.length;
    try {
      if (longer) return { ...before, length, failure: undefined, list: extended(before.list, await read(now)) };
      return version === before.version ? before : { ...before, version, ...(await checked(now, before)) };
    } catch (error) {
      return { ...before, failure: longer ? error.message : before.failure };
    }
  }

  return {
    /** The list for a state. It is the one that is held, if the state still means that one. */
    async list(now) {
      const turn = ++turns;
      const next = await updated(held, now);
      if (turn === turns) held = next;
      return next;
    },

    /** The open paper. If it cannot be fetched again it stays, and with it a note that is being written. */
    async paper(now) {
      const [key, { version }] = [JSON.stringify([now.paper, now.in, now.show, now.cite]), context.status];
      if (open?.key === key && open.version === version) return open.fetched;
      try {
        const learn = await keeping.beforeReading();
        const fetched = await fetchPaper(now, context);
        learn(now.in ? fetched.papers : [fetched.paper, ...fetched.papers]);
        open = { key, version, fetched };
      } catch (error) {
        if (open?.key !== key || error.refused) throw error;
      }
      return open.fetched;
    },

    release: () => (held = open = undefined),
  };
}
