// A list of papers. Its `ids` here are the one source of its count, its lit papers, its actions and its download.
import { count, el, icon, number } from "../../../maps/static/dom.js";
import { lightList } from "../../../maps/static/lighting.js";
import { chip, chips, NO_FILTERS } from "../../../maps/static/panel/chips.js";
import { backLink, heading, moreButton, notice, paperList } from "../../../maps/static/panel/papers.js";
import { lengthOf, MOST_HITS, PAGE } from "../lists.js";
import { belongs, EVERYTHING, likeThese } from "../places.js";
import { downloads } from "./downloads.js";
import { collectField } from "./kept.js";
import { noticeList } from "./notices.js";
import { steering } from "./steering.js";
import { peopleBody, surveyBody } from "./survey.js";

const MOST_IN_ADDRESS = 200; // ids

const NOTHING_YET = {
  recommended: ["No liked papers yet", "Press the heart on a few papers, and this list finds more of their kind."],
  liked: ["No liked papers yet", "Press the heart on a paper to keep it here."],
  disliked: ["No disliked papers", "Papers that you dislike are left out of “For you”."],
  notes: ["No notes yet", "Open a paper to write one."],
};

/** What can be done with a whole list. */
function listActions(now, list, ids, context) {
  const { state, scene } = context;
  const link = (name, text, patch) => el("a.button", state.link(patch), icon(name), text);
  const recommend = (source) => link("similar", "Recommend from these", { ...EVERYTHING, tab: "recommended", source });
  if (now.library) {
    const explore = el("a.button", { href: `?${new URLSearchParams({ index: now.library })}` }, "Explore it by itself");
    return [!now.area && !now.topic && recommend(`library:${now.library}`), explore];
  }
  if (now.area) {
    // A whole area is named by its outline alone, since its ids would not fit in an address.
    const isPart = ids.length < scene.where({ area: now.area }).length && ids.length <= MOST_IN_ADDRESS;
    const more = link("similar", "More like these", { ...likeThese(isPart ? ids : []), around: now.area });
    return [more, collectField(ids, context, "Add all to a collection")];
  }
  if (list.part) return collectField(ids, context, "Add all to a collection");
  return now.collection && !list.ranked && !now.collection.includes("\n") && recommend(`collection:${now.collection}`);
}

function emptyNotice(now, list, { state, status }) {
  if (list.toBlame) {
    const remedy = el("a.button", state.link(NO_FILTERS), "Remove the filters");
    return notice("No papers match", "None passes the filters.", remedy);
  }
  if (now.tab === "draft" && list.notAsked) return undefined;
  const isBare = now.tab === "recommended" ? list.notAsked : !now.q || status[now.tab] === 0;
  if (NOTHING_YET[now.tab] && isBare) return notice(...NOTHING_YET[now.tab]);
  return notice("No papers match", now.q ? "Try other words." : "This index has no others to offer.");
}

/** The rows, with a line above the hits at the end that have little to do with the query. */
function rows(now, { papers, ranked }, members, context) {
  const end = papers.findLastIndex((paper) => !paper.why?.weak) + 1;
  const part = (some, first) => paperList(some, context, { ranked, library: now.library, members, first });
  if (end === papers.length) return part(papers, 1);
  const line = el("p.aside.weak", {}, "Weak matches: from here on, the papers have little to do with this.");
  return [part(papers.slice(0, end), 1), line, part(papers.slice(end), end + 1)];
}

function plainBody(now, { list, failure }, ids, context) {
  const [route, body] = list.file ?? ["export", { ids, ...(now.library && { index: now.library }) }];
  const cut = `The list stops at ${number(MOST_HITS)} hits. To see others, add a filter.`;
  return [
    heading(list.title ?? count(ids.length, "paper"), ids.length > 0 && downloads(route, body, context)),
    rows(now, list, new Set(ids), context),
    failure && el("p.aside.failure", {}, `No more could be fetched. ${failure}`),
    list.more && moreButton(context.state, lengthOf(now) + PAGE),
    list.capped && el("p.aside.capped", {}, cut),
  ];
}

export function listView(now, held, context) {
  const [{ list }, { scene, state, keeping }] = [held, context];
  // A paper that the reader has just unliked keeps its row, faded, but is no longer part of the list.
  const stays = (kept) => !kept || (!kept.removed && belongs(now, kept));
  const shown = new Set(now.library ? [] : list.papers.map(({ id }) => id));
  const ids = list.ids.filter((id) => !shown.has(id) || stays(keeping.of(id)));
  const leave = { like: "", around: "" };
  const top = [
    list.examples && el("div.way-out", {}, backLink(state, leave)),
    chips(
      context,
      list.examples && chip(state.link(leave), `More like ${list.examples}`),
      list.part && chip(state.link({ part: "" }), list.part),
    ),
    steering(now, context),
    noticeList(list.notices, context),
  ];
  if (!list.ids.length) {
    return {
      nodes: [top, emptyNotice(now, list, context)],
      picture: list.notAsked ? {} : { lit: [] },
      ...(now.library && { onTop: [] }),
    };
  }
  const body = list.survey ? surveyBody : list.people ? peopleBody : plainBody;
  const nodes = [
    top,
    ids.length > 0 && el("div.options.whole", {}, listActions(now, list, ids, context)),
    body(now, held, ids, context),
  ];
  return now.library
    ? { nodes, picture: { lit: [] }, onTop: ids }
    : { nodes, picture: scene && lightList(scene, ids, list) };
}
