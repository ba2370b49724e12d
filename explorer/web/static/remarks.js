// What the server says about a list or a hit, in the page's own words.
import { el, shorten } from "../../maps/static/dom.js";
import { hasFilters, NO_FILTERS } from "../../maps/static/panel/chips.js";

const LONG = 220; // characters

/** By a notice's kind: the link that remedies it, as [text, change of state]. */
const REMEDIES = {
  narrow_filter: (_, now) => hasFilters(now) && ["Remove the filters", NO_FILTERS],
  unknown_word({ word, suggestion }, { q = "" }) {
    const corrected = q.replace(/[\p{L}\p{N}]+/gu, (each) =>
      each.toLowerCase() === word.toLowerCase() ? suggestion : each,
    );
    return suggestion && corrected !== q && ["Search for that", { q: corrected }];
  },
  vague_dates: ({ years }) => years && ["Include them", { published: years }],
};

/** By a notice's kind: the command that remedies it, for what the page itself cannot do. */
const COMMANDS = {
  missing_works: (facts) => facts.arguments && `add ${facts.arguments}`,
  no_reference_lists: () => "fetch references",
};

export function noticeList(notices = [], { state, status }) {
  return notices.map(({ kind, text, facts = {} }) => {
    const [label, patch] = REMEDIES[kind]?.(facts, state.get()) || [];
    const command = COMMANDS[kind]?.(facts);
    const link = label && [" ", el("a", state.link(patch), label)];
    const remedy = command && el("code", {}, `paper-explorer ${command} ${status.index_option}`);
    // A long notice is folded, or it would push the list out of sight.
    if (text.length <= LONG) return el("p.aside", {}, text, link, remedy);
    return el("details.aside", {}, el("summary", {}, shorten(text, LONG / 2)), text, link, remedy);
  });
}

/** The lines under a row: why the paper is there, and what the reader has kept about it. */
export function remarksOn(hit, { note, collections }) {
  const because = (...text) => el("p.because", { dir: "auto" }, text);
  return [
    hit.why?.reasons.map((reason) => because(reason)),
    hit.closest?.length > 0 && because(`Like your “${hit.closest[0].title}”`),
    hit.uncited_key && because(`In your bibliography as ${hit.uncited_key}, but never cited`),
    hit.draft_sentence && because(`${hit.section || "Your draft"}: “${shorten(hit.draft_sentence, 180)}”`),
    collections.length > 0 && because(`In ${collections.join(", ")}`),
    note && el("p.own-note", { dir: "auto" }, note),
  ];
}
