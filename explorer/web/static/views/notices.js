// What the server says about a list, each with the link, button or command that remedies it.
import { el, icon, shorten } from "../../../maps/static/dom.js";
import { hasFilters, NO_FILTERS } from "../../../maps/static/panel/chips.js";
import { joined, several } from "../../../maps/static/state.js";

const LONG = 220; // characters

/** For one paper or, with no `id`, for every paper that lacks its list. */
export function referencesButton({ adding }, id) {
  const onclick = () => adding.fetch({ source: "references", query: id ? [id] : [] });
  const title = "Asks OpenAlex and Semantic Scholar, which are sent the ids and titles of published papers";
  const label = id ? "Fetch its references" : "Fetch the reference lists";
  return el("button.button", { onclick, title, disabled: adding.isBusy() }, icon("download"), label);
}

/** By a notice's kind. Each is given the notice's facts, and the context with the present state as `now`. */
const REMEDIES = {
  narrow_filter: (_, { now, link }) => hasFilters(now) && link("Remove the filters", NO_FILTERS),
  vague_dates: ({ years }, { link }) => years && link("Include them", { published: years }),
  corrected: ({ typed }, { now, link }) =>
    !now.like && !now.around && link(`Search for “${shorten(typed, 40)}”`, { as_typed: "1" }),
  negation: ({ topic, without }, { now, link }) =>
    link("Leave them out", { q: topic, without: joined([...several(now.without), without]) }),
  no_reference_lists: (_, context) => referencesButton(context),
  missing_works: (facts, { status }) =>
    facts.arguments && el("code", {}, `paper-explorer add ${facts.arguments} ${status.index_option}`),
  unknown_word({ word, suggestion }, { now: { q = "" }, link }) {
    const corrected = q.replace(/[\p{L}\p{N}]+/gu, (each) =>
      each.toLowerCase() === word.toLowerCase() ? suggestion : each,
    );
    return suggestion && corrected !== q && link("Search for that", { q: corrected });
  },
};

export function noticeList(notices = [], context) {
  const { state } = context;
  const link = (label, patch) => el("a", state.link(patch), label);
  return notices.map(({ kind, text, facts = {} }) => {
    const remedy = REMEDIES[kind]?.(facts, { ...context, link, now: state.get() });
    const whole = [text, remedy && [" ", remedy]];
    // A long notice is folded, or it would push the list out of sight.
    if (text.length <= LONG) return el("p.aside", {}, whole);
    return el("details.aside", {}, el("summary", {}, shorten(text, LONG / 2)), whole);
  });
}
