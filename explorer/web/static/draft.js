// The draft that the reader has dropped or pasted. It is kept in this page only, and never in the address.
import { encoded } from "./files.js";

export const DRAFT_LIMITS = { megabytes: 45, most: 2000, remedy: "Leave out the figures." };

const isBibliography = (name) =>
  /\.(bib|bibtex|biblatex|bbl|ris|nbib|enw|ciw|json|jsonl|csv|tsv|xlsx|xml|ya?ml)$/i.test(name);

/** Whether a file can only be a manuscript, or a part of one. A PDF may as well be a paper to add. */
export const isManuscript = (name) => /\.(tex|ltx|docx|odt|md|qmd|rmd|rnw|typ|ipynb|zip|tar|tgz|tar\.gz)$/i.test(name);

/** `onNew` is called when there is a new draft to rank against, or none. */
export function createDraft({ onNew, onFault }) {
  let files = new Map();
  let [text, typed, number] = ["", "", 0];
  let missing = []; // the files that the draft includes, and that were not sent

  function send() {
    number++;
    onNew();
  }

  const stem = (name) => name.replace(/^.*\//, "").replace(/\.\w+$/, "");
  const completes = (name) => isBibliography(name) || files.has(name) || missing.map(stem).includes(stem(name));

  const hasManuscriptFile = () => ![...files.keys()].every(isBibliography);

  return {
    hasManuscriptFile,
    names: () => [...files.keys()],
    number: () => number,
    sent: () => (files.size || text ? { text, files: Object.fromEntries(files) } : undefined),
    typed: () => typed,
    type: (value) => (typed = value),
    lacks: (names = []) => (missing = names),

    /** Files join the draft if they revise or complete it. Any others are a new draft, which replaces it. */
    async drop(dropped) {
      try {
        const arrived = await encoded(dropped, DRAFT_LIMITS);
        const hasManuscript = text || hasManuscriptFile();
        if (hasManuscript && !arrived.every(([name]) => completes(name))) [files, text, typed] = [new Map(), "", ""];
        files = new Map([...files, ...arrived]);
        send();
      } catch (error) {
        onFault(error);
      }
    },

    paste() {
      text = typed.trim();
      send();
    },

    remove(names) {
      for (const name of names) files.delete(name);
      send();
    },
  };
}
