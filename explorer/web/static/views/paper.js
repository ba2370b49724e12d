// One paper in full, above the papers that are near it, that it cites or that cite it.
import { count, el, icon, number } from "../../../maps/static/dom.js";
import { lightPaper, listShown } from "../../../maps/static/lighting.js";
import { listSwitch, paperList, paperPage } from "../../../maps/static/panel/papers.js";
import { EVERYTHING } from "../places.js";
import { downloads } from "./downloads.js";
import { keptEditor, paperButtons } from "./kept.js";
import { noticeList, referencesButton } from "./notices.js";

function citation(now, paper, bibtex, context) {
  const copy = () =>
    navigator.clipboard.writeText(bibtex).then(
      () => context.say("Copied the citation", [], { passing: true }),
      () => context.say("The browser did not allow copying. Select the citation, and copy it."),
    );
  const body = { ids: [paper.id], ...(now.in && { index: now.in }) };
  return el(
    "div.citation",
    {},
    el("pre", { tabindex: 0, role: "group", "aria-label": "BibTeX" }, bibtex.trim()),
    el("button.button", { onclick: copy }, "Copy"),
    downloads("export", body, context, { bibtex: "BibTeX", ris: "RIS" }),
  );
}

/** How much is known of the citations that are shown, and how to learn more. */
function coverage(shown, paper, ids, context) {
  const { with_references: known, papers } = context.status;
  if (shown === "cites") {
    if (!ids) return ["Its references are not known. ", referencesButton(context, paper.id)];
    const found = `This index has ${number(ids.length)} of its ${count(paper.references.length, "reference")}. `;
    // A list names works by a service's own ids, which a paper gets only when its own list is fetched.
    const mayBeMore = ids.length < paper.references.length && known < papers;
    return [
      found,
      mayBeMore && ["More may be recognised once its other papers have theirs. ", referencesButton(context)],
    ];
  }
  const text = `The references of ${number(known)} of this index's ${count(papers, "paper")} are known. `;
  return known < papers ? [text, referencesButton(context)] : !ids.length && "No paper in this index cites it.";
}

export function paperView(now, { paper, papers, related, notices, bibtex }, context) {
  const { scene, state } = context;
  const shown = now.in ? "near" : listShown(now);
  const ids = related[shown];
  const onclick = () => state.set({ cite: now.cite ? "" : "1" }, { replace: true });
  const cite = el("button.button.cite", { onclick, "aria-expanded": String(Boolean(bibtex)) }, icon("cite"), "Cite");
  const note = shown !== "near" && coverage(shown, paper, ids, context);
  const all = { ...EVERYTHING, [shown === "cites" ? "cited_by" : "cites"]: paper.id };
  return {
    nodes: [
      paperPage(paper, context, {
        actions: [!now.in && paperButtons(paper, context, { brief: false }), cite],
        citation: bibtex && citation(now, paper, bibtex, context),
        extras: !now.in && keptEditor(paper, context),
      }),
      listSwitch(context, related, !now.in),
      noticeList(notices, context),
      note && el("p.aside", {}, note),
      paperList(papers, context, { ranked: true }),
      ids?.length > 0 &&
        el(
          "div.options",
          {},
          shown !== "near" && el("a.button", state.link(all), `Search and filter all ${number(ids.length)}`),
          downloads("export", { ids }, context),
        ),
    ],
    picture: scene && lightPaper(scene, now, paper.id, related),
  };
}
