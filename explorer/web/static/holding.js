// Rows stay put until the reader asks. Otherwise a like could reorder the list, and the next key mark another paper.
import { listKey } from "../../maps/static/state.js";
import { fetchList, kindOf, lengthOf } from "./lists.js";

/** `newer` with the rows of `older` in front, in their old order. */
function lengthened(older, newer) {
  const listed = new Set(older.papers.map(({ id }) => id));
  const papers = [...older.papers, ...newer.papers.filter(({ id }) => !listed.has(id))];
  return { ...newer, papers, ids: newer.ranked ? papers.map(({ id }) => id) : newer.ids };
}

export function createHolder(context) {
  let held; // { key, length, list, outdated }

  async function fetched(now) {
    const learn = await context.keeping.beforeReading();
    const list = await fetchList(now, context);
    if (!now.library) learn(list.papers);
    return list;
  }

  return {
    /** The list for a state: the one that is held, if the state still means that one. */
    async list(now) {
      const [key, length] = [listKey(now), lengthOf(now)];
      if (held?.key !== key) held = { key, length, list: await fetched(now) };
      else if (length > held.length) held = { ...held, length, list: lengthened(held.list, await fetched(now)) };
      return held.list;
    },

    /** Call when the index has changed. An empty list is let go, and any other may become outdated. */
    async check(now) {
      const checked = held;
      if (checked?.key !== listKey(now) || !checked.list.ids.length) return void (held = undefined);
      if (kindOf(now) === "related") return; // a draft takes too long to rank again at every mark
      const fresh = await fetchList(now, context).catch(() => ({ ids: [] }));
      checked.outdated = String(fresh.ids) !== String(checked.list.ids);
    },

    isOutdated: (now) => Boolean(held?.outdated && held.key === listKey(now) && !now.paper),
    release: () => (held = undefined),
  };
}
