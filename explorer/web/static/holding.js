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

  return {
    /** The list for a state. It is the one that is held, if the state still means that one. */
    async list(now) {
      const { version } = context.status;
      const needsMap = now.area || now.around || now.topic;
      const key = [
        listKey(now),
        kindOf(now) === "related" && context.draft.number(),
        needsMap && context.scene?.version,
      ];
      const length = lengthOf(now);
      if (held?.key !== String(key) || (held.version !== version && !held.list.ids.length)) {
        return (held = { key: String(key), version, length, list: await read(now) });
      }
      const before = held;
      try {
        if (length > before.length) {
          return (held = { ...before, length, failure: undefined, list: extended(before.list, await read(now)) });
        }
        if (version !== before.version) return (held = { ...before, version, ...(await checked(now, before)) });
        return before;
      } catch (error) {
        return (held = { ...before, failure: length > before.length ? error.message : before.failure });
      }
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
