// From a state to what must be fetched for it, and from that to a view: the panel's `nodes` and the map's `picture`.
import { lightOnTop } from "../../maps/static/lighting.js";
import { chips } from "../../maps/static/panel/chips.js";
import { notice } from "../../maps/static/panel/papers.js";
import { get } from "./api.js";
import { createHolder } from "./holding.js";
import { kindOf } from "./places.js";
import { addView } from "./views/add.js";
import { failureView, homeView } from "./views/home.js";
import { indexesView } from "./views/indexes.js";
import { listView } from "./views/list.js";
import { paperView } from "./views/paper.js";

/** Besides the libraries, the map can show the liked papers and each collection on top. */
const layersOf = ({ liked, collections }) => [
  ...(liked ? [{ value: "liked", name: "Liked papers", filter: { marked: "liked" } }] : []),
  ...Object.keys(collections).map((name) => ({ value: `collection:${name}`, name, filter: { collection: name } })),
];

export function createContent(context) {
  const holder = createHolder(context);

  async function forPanel(now) {
    const { status, scene } = context;
    if (now.panel === "indexes") return { view: indexesView };
    if (now.panel === "add") return { view: addView, history: await get("history").catch(() => undefined) };
    if (now.paper) return { view: paperView, ...(await holder.paper(now)) };
    if (!status.papers || !kindOf(now)) return (holder.release(), { view: homeView });
    if (!scene && (now.area || now.around || (now.topic && !status.map.error))) {
      return { view: () => ({ nodes: [chips(context), notice("Waiting for the map…")] }) };
    }
    return { view: listView, ...(await holder.list(now)) };
  }

  function forLayer(now) {
    const filter = layersOf(context.status).find(({ value }) => value === now.over)?.filter;
    return filter && !now.library ? get("ids", filter).catch(() => []) : undefined;
  }

  return {
    release: holder.release,

    async fetch(now) {
      const failed = (error) => ({ view: failureView, error });
      const [fetched, onTop] = await Promise.all([forPanel(now).catch(failed), forLayer(now)]);
      return { ...fetched, onTop };
    },

    /** It only reads, so it can be called whenever anything has changed. */
    viewOf(now, fetched) {
      const { scene, status } = context;
      const { nodes, picture, onTop = fetched.onTop } = fetched.view(now, fetched, context);
      return { nodes, picture: scene && { ...picture, ...lightOnTop(scene, now, layersOf(status), onTop) } };
    },
  };
}
