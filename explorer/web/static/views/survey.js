// A subject as a whole: its years, subtopics, foundations and people.
import { count, el, number } from "../../../maps/static/dom.js";
import { heading, paperList } from "../../../maps/static/panel/papers.js";
import { PREVIEWED } from "../lists.js";
import { downloads } from "./downloads.js";

const MOST_YEARS = 30;
const CAVEAT = "A name is only a name: two people may share one, and one person may have several.";

/** The subject's share of each year's papers, since counts rise with any growing index. A bar narrows to its year. */
function yearBars({ years, shares }, state) {
  const shown = Object.keys(shares).slice(-MOST_YEARS);
  if (shown.length < 2) return undefined;
  const most = Math.max(...shown.map((year) => shares[year]));
  const share = (year) => `${year}: ${(100 * shares[year]).toPrecision(2)}%`;
  const bars = shown.map((year) => {
    const label = `${share(year)}, ${count(years[year] ?? 0, "paper")}`;
    const bar = el("i", { style: { height: `${(100 * shares[year]) / most}%` } });
    return el("a", { ...state.link({ from: year, to: year }), title: label, "aria-label": label }, bar);
  });
  const caption = [share(shown[0]), "Share of each year's papers", share(shown.at(-1))];
  return el(
    "div.years",
    {},
    el("div.bars", {}, bars),
    el(
      "p.meta",
      {},
      caption.map((text) => el("span", {}, text)),
    ),
  );
}

/** A heading that opens all of a group's papers, above the first few. */
function group(name, ids, patch, list, context, remark) {
  const byId = new Map(list.papers.map((paper) => [paper.id, paper]));
  const first = ids.slice(0, PREVIEWED).flatMap((id) => byId.get(id) ?? []);
  const size = el("span.figure", {}, count(ids.length, "paper"));
  const title = el("a.stop", context.state.link(patch), el("span", { dir: "auto" }, name), remark, size);
  return el("section.group", {}, el("h4", { "aria-level": 3 }, title), paperList(first, context));
}

const papersBy = (name) => ({ view: "", author: name });

export function surveyBody(now, { list }, ids, context) {
  const [{ survey, request }, { state }] = [list, context];
  const subtopic = (each) =>
    group(each.label, each.paper_ids, { part: each.label }, list, context, each.new && el("span.new", {}, "new"));
  const section = (title, papers) =>
    papers.length > 0 && el("section.group", {}, heading(title), paperList(papers, context));
  const person = ({ name, paper_ids: theirs }) =>
    el("li", {}, el("a.stop", state.link(papersBy(name)), name, el("span.figure", {}, number(theirs.length))));
  const files = [downloads("survey", request, context, { html: "Report" }), downloads("export", { ids }, context)];
  return [
    heading(count(ids.length, "paper"), files),
    survey.key_phrase && el("p.meta.key-phrase", {}, `Found around the key phrase “${survey.key_phrase}”`),
    yearBars(survey, state),
    survey.subtopics.map(subtopic),
    section("Reviews of the subject", survey.surveys),
    section("What it builds on", survey.foundations),
    survey.people.length > 0 && [
      heading("People"),
      el("ol.links", {}, survey.people.map(person)),
      el("p.aside", {}, CAVEAT),
    ],
  ];
}

export const peopleBody = (now, { list }, ids, context) => [
  heading(
    `${list.people.length} ${list.people.length === 1 ? "person" : "people"}`,
    downloads("export", { ids }, context),
  ),
  list.people.map(({ name, paper_ids: theirs }) => group(name, theirs, papersBy(name), list, context)),
  el("p.aside", {}, CAVEAT),
];
