// What the panel holds and the map lights for each state. A view resolves to { nodes, papers, open }.
import { count, el, icon, shorten } from "../../maps/static/dom.js";
import { chips, heading, notice, paperList, paperPage, titleOf, topicList } from "../../maps/static/papers.js";
import { get, getHits, getPapers } from "./api.js";

const PAGE = 30;
const MOST = 1000; // the server's bound on k
const EXAMPLES = 20; // of a lassoed area, for "More like these"

/** Ids may hold any character but a line break. */
export const likeThese = (ids) => ({ like: ids.join("\n"), q: "", paper: "", area: "", tab: "", k: "" });

const lengthOf = (now) => Math.min(Number(now.k) || PAGE, MOST);

const filtersOf = ({ venue, author, topic, from = "", to = "", tab }) => ({
  venue,
  author,
  topic,
  year: from || to ? `${from}-${to}` : "",
  marked: ["liked", "disliked"].includes(tab) ? tab : "",
});

function more(now, { state }) {
  const onclick = () => state.set({ k: lengthOf(now) + PAGE }, { replace: true });
  return lengthOf(now) < MOST && el("button.button.more", { onclick }, "Show more");
}

async function paperView(now, context) {
  const paper = await get(`papers/${encodeURIComponent(now.paper)}`);
  const page = paperPage(paper, context);
  try {
    const { hits } = await getHits("similar", { id: paper.id, k: 10 });
    return { open: paper.id, papers: [paper, ...hits], nodes: [page, paperList(hits, context)] };
  } catch (error) {
    return { open: paper.id, papers: [paper], nodes: [page, el("p.aside", {}, error.message)] };
  }
}

async function rankedView(now, context, title, route, parameters) {
  const k = lengthOf(now);
  const { hits, nothingClose } = await getHits(route, { ...parameters, ...filtersOf(now), k });
  if (!hits.length)
    return { papers: [], nodes: [chips(context), notice("No papers match", "Try other words, or remove a filter.")] };
  const warning =
    nothingClose && el("p.aside", {}, "Nothing in this index is close to that. These are the least distant.");
  return {
    papers: hits,
    nodes: [chips(context), warning, heading(title), paperList(hits, context), hits.length === k && more(now, context)],
  };
}

async function similarView(now, context) {
  const id = now.like.split("\n");
  const subject =
    id.length > 1
      ? count(id.length, "paper")
      : `“${shorten(titleOf(await get(`papers/${encodeURIComponent(id[0])}`)), 90)}”`;
  return rankedView(now, context, `More like ${subject}`, "similar", {
    id,
    about: now.q?.trim(),
    mode: now.mode,
    feedback: true,
  });
}

async function listView(now, context) {
  const { scene, state } = context;
  const filters = filtersOf(now);
  let ids = Object.values(filters).some(Boolean) ? await get("ids", filters) : scene.ids;
  if (now.area && scene) {
    const inside = new Set(scene.where({ area: now.area }).map((point) => scene.ids[point]));
    ids = ids.filter((id) => inside.has(id));
  }
  if (now.topic && scene) {
    const place = (id) => scene.typicality[scene.find(id)] ?? ids.length; // the map may lag behind the index
    ids = ids.toSorted((a, b) => place(a) - place(b));
  }
  if (!ids.length)
    return {
      papers: [],
      nodes: [chips(context), notice("No papers match", "Remove a filter, or lasso another area.")],
    };

  const examples = ids.filter((_, i) => i % Math.ceil(ids.length / EXAMPLES) === 0);
  const tool = now.area
    ? el("a.button", state.link(likeThese(examples)), icon("similar"), "More like these")
    : now.tab === "liked" &&
      el("a.button", { href: "/api/liked.bib", download: "liked.bib" }, icon("download"), "BibTeX");
  const shown = await getPapers(ids.slice(0, lengthOf(now)));
  const nodes = [
    chips(context),
    heading(count(ids.length, "paper"), tool),
    paperList(shown, context),
    ids.length > lengthOf(now) && more(now, context),
  ];
  return { papers: ids.map((id) => ({ id })), nodes };
}

export async function view(now, context) {
  const { scene, status } = context;
  if (!status.papers)
    return {
      nodes: notice(
        "This index is empty",
        "Add papers with: paper-explorer add FILE\nThey will appear here by themselves.",
      ),
    };
  if (now.paper) return paperView(now, context);
  if (now.area && scene) return listView(now, context);
  if (now.like) return similarView(now, context);
  if (now.q?.trim())
    return rankedView(now, context, "Best matches", "search", { q: now.q, mode: now.mode, feedback: true });
  if (["liked", "recommended"].includes(now.tab) && !status.liked) {
    return {
      nodes: notice(
        "No liked papers yet",
        "Press the heart on a few papers. Searches then lean towards them, and “For you” finds more of their kind.",
      ),
    };
  }
  if (now.tab === "recommended")
    return rankedView(now, context, `From the ${count(status.liked, "paper")} that you liked`, "recommend", {});
  if (Object.values(filtersOf(now)).some(Boolean)) return listView(now, context);
  if (scene?.topics.length) return { nodes: [chips(context), topicList(context)] };
  return { nodes: notice("Ready to search", "Describe what you are looking for, in a few words or a whole abstract.") };
}
