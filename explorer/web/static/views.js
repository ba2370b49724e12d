// From a state and the data fetched for it to a view: the panel's `nodes`, and the `picture` that the map shows.
import { count, el, icon, number } from "../../maps/static/dom.js";
import { lightList, lightPaper, listShown } from "../../maps/static/lighting.js";
import { chip, chips, hasFilters, NO_FILTERS } from "../../maps/static/panel/chips.js";
import { libraryList, linkList, topicList } from "../../maps/static/panel/contents.js";
import {
  backLink,
  heading,
  listSwitch,
  moreButton,
  notice,
  paperList,
  paperPage,
} from "../../maps/static/panel/papers.js";
import { download } from "./api.js";
import { collectField, keptEditor, likeThese, paperButtons } from "./editors.js";
import { kindOf, lengthOf, PAGE } from "./lists.js";
import { noticeList } from "./remarks.js";
import { offer } from "./tools.js";

const MOST_IN_ADDRESS = 200; // ids

/** The change of state that leads back to the whole index. */
export const EVERYTHING = { ...NO_FILTERS, q: "", like: "", around: "", tab: "", library: "", source: "" };

const NOTHING_YET = {
  recommended: ["No liked papers yet", "Press the heart on a few papers, and this list finds more of their kind."],
  liked: ["No liked papers yet", "Press the heart on a paper to keep it here."],
  disliked: ["No disliked papers", "Papers that you dislike are left out of “For you”."],
};

export function homeView(context) {
  const { scene, status, state } = context;
  if (!status.papers) {
    return {
      nodes: notice(
        "This index is empty",
        `Add papers with: paper-explorer add FILE ${status.index_option}\nThey will appear here by themselves.`,
      ),
    };
  }
  const collections = Object.entries(status.collections).map(([name, size]) => [
    icon("collect"),
    name,
    size,
    { collection: name },
  ]);
  const ready = notice("Ready to search", "Describe what you are looking for, in a few words or a whole abstract.");
  const topics = scene?.topics.length ? topicList(context) : ready;
  return {
    nodes: [chips(context), scene && libraryList(context), linkList("Collections", collections, state), topics],
  };
}

function downloads(ids, { keeping }, [route, body] = ["export", { ids }]) {
  function save(format) {
    download(route, { ...body, format }).catch((error) => keeping.say(error.message, "Try again", () => save(format)));
  }
  const button = (format, name) =>
    el("button.quiet", { title: `Download as ${name}`, onclick: () => save(format) }, icon("download"), name);
  return [button("bibtex", "BibTeX"), button("csv", "CSV")];
}

/** The choices that steer a list, which stand above it even when it is empty. */
function steering(now, { state, status, draft }) {
  function check(name, text) {
    const onchange = ({ target }) => state.set({ [name]: target.checked ? "1" : "" });
    return el(
      "label.check",
      {},
      el("input", { type: "checkbox", "aria-label": text, checked: Boolean(now[name]), onchange }),
      text,
    );
  }
  const shelf = (tab, text) => el("a", { ...state.link({ tab }), "aria-current": now.tab === tab && "true" }, text);
  const kind = kindOf(now);
  if (kind === "related") return draft.form;
  if (kind === "recommend") {
    const sources = [
      ...status.indexes
        .filter((name) => name !== status.name)
        .map((name) => [`library:${name}`, `The library ${name}`]),
      ...Object.keys(status.collections).map((name) => [`collection:${name}`, `The collection ${name}`]),
    ];
    const select = el("select", { "aria-label": "Based on", onchange: () => state.set({ source: select.value }) });
    return el("div.options", {}, el("label.check", {}, "Based on", offer(select, "My likes", sources, now.source)));
  }
  return [
    ["liked", "disliked"].includes(now.tab) &&
      el(
        "div.options",
        {},
        el("nav.switch", { "aria-label": "Marks" }, shelf("liked", "Likes"), shelf("disliked", "Dislikes")),
      ),
    ["search", "similar"].includes(kind) &&
      el(
        "div.options",
        {},
        check("lean", "Lean towards my likes"),
        (status.with_references || now.prior) && check("prior", "What this builds on"),
      ),
  ];
}

/** What can be done with a whole list. */
function listActions(now, list, context) {
  const { state, scene } = context;
  const link = (name, text, patch) => el("a.button", state.link(patch), icon(name), text);
  const recommend = (source) => link("similar", "Recommend from these", { ...EVERYTHING, tab: "recommended", source });
  if (now.library) {
    const explore = el("a.button", { href: `?${new URLSearchParams({ index: now.library })}` }, "Explore it by itself");
    return el("div.options", {}, recommend(`library:${now.library}`), explore);
  }
  if (!now.area)
    return (
      now.collection &&
      !list.ranked &&
      !now.collection.includes("\n") &&
      el("div.options", {}, recommend(`collection:${now.collection}`))
    );
  // A whole area is named by its outline, since its ids would not fit in an address.
  const part = list.ids.length < scene.where({ area: now.area }).length && list.ids.length <= MOST_IN_ADDRESS;
  const more = link("similar", "More like these", part ? likeThese(list.ids) : { ...likeThese([]), around: now.area });
  return el("div.options", {}, more, collectField(list.ids, context, "Add all to a collection"));
}

function emptyNotice(now, { state, status, draft }) {
  const marks = now.tab === "disliked" ? status.disliked : status.liked || now.source;
  if (now.tab === "draft" && !draft.sent()) return undefined;
  if (NOTHING_YET[now.tab] && !marks) return notice(...NOTHING_YET[now.tab]);
  if (!hasFilters(now)) return notice("No papers match", "Try other words.");
  return notice(
    "No papers match",
    "None passes the filters.",
    el("a.button", state.link(NO_FILTERS), "Remove the filters"),
  );
}

export function listView(now, list, context) {
  const { scene, state } = context;
  const leave = { like: "", around: "" };
  const top = [
    list.subject && el("div.way-out", {}, backLink(state, leave)),
    chips(context, list.subject && chip(state.link(leave), `More like ${list.subject}`)),
    steering(now, context),
    noticeList(list.notices, context),
  ];
  if (!list.ids.length) return { nodes: [top, emptyNotice(now, context)], picture: list.title ? { lit: [] } : {} };
  return {
    nodes: [
      top,
      listActions(now, list, context),
      heading(list.title, downloads(list.ids, context, list.file)),
      paperList(list.papers, context, { ranked: list.ranked, library: now.library }),
      list.more && moreButton(state, lengthOf(now) + PAGE),
    ],
    picture: now.library ? { lit: [] } : scene && lightList(scene, list.ids, list),
  };
}

function citationNote(shown, paper, ids, status) {
  if (shown === "cited_by") return ids.length ? "" : "No paper in this index is known to cite it.";
  if (!paper.references.length)
    return `Its references are not known. To get them, run: paper-explorer fetch references ${status.index_option}`;
  return `This index has ${number(ids.length)} of its ${count(paper.references.length, "reference")}.`;
}

export function paperView(now, { paper, papers, related, notices }, context) {
  const { scene, state, status } = context;
  const shown = now.in ? "near" : listShown(now);
  const ids = related[shown];
  const own = !now.in && {
    actions: paperButtons(paper, context, { brief: false }),
    extras: keptEditor(paper, context),
  };
  const note = shown !== "near" && citationNote(shown, paper, ids, status);
  const all = { ...EVERYTHING, paper: "", [shown === "cites" ? "cited_by" : "cites"]: paper.id };
  return {
    nodes: [
      paperPage(paper, context, own || undefined),
      listSwitch(context, related, !now.in && status.with_references > 0),
      noticeList(notices, context),
      note && el("p.aside", {}, note),
      paperList(papers, context, { ranked: true }),
      ids.length > 0 &&
        el(
          "div.options",
          {},
          shown !== "near" && el("a.button", state.link(all), `Search and filter all ${number(ids.length)}`),
          downloads(ids, context),
        ),
    ],
    picture: scene && lightPaper(scene, now, paper.id, related),
  };
}

export const failureView = (now, error, context, retry) => ({
  nodes: [
    chips(context),
    now.tab === "draft" && !now.paper && context.draft.form,
    notice(
      "That did not work",
      error.message,
      el("button.button", { onclick: retry }, "Try again"),
      " ",
      el("a.button", context.state.link({ ...EVERYTHING, paper: "", mode: "", prior: "" }), "Start over"),
    ),
  ],
});
