// The reader's marks, collections and notes: what the server last said of each paper, with unsaved changes on top.
import { count, shorten } from "../../maps/static/dom.js";
import { titleOf } from "../../maps/static/panel/papers.js";
import { change } from "./api.js";

const MARKED = { liked: "Liked", disliked: "Disliked", null: "Removed the mark from" };

const quoted = (paper) => `“${shorten(titleOf(paper), 44)}”`;

/** `onSaved` is given the number of each change in the index's history, and the words for it. */
export function createKeeping(outbox, { onSaved, onRefused }) {
  const saved = new Map(); // by id: { mark, note, collections }, or { removed }
  const savedAt = new Map(); // by id: the `clock` when a change to it was last saved
  const typed = new Map(); // by id: a note that is not on its way yet, as { paper, note, refusal }
  let clock = 0;

  const waitingFor = (id) => outbox.steps.filter(({ ids }) => ids.includes(id));

  function of(id) {
    if (!saved.has(id)) return undefined;
    return waitingFor(id).reduce((kept, { apply }) => ({ ...kept, ...apply(kept) }), saved.get(id));
  }

  /** `apply` gives what the change makes of what is kept about each of the `ids`. */
  function take({ route, body, ids, apply, text, whenRefused = onRefused }) {
    outbox.add({
      ids,
      apply,
      send: () => change(route, body),
      onRefused: whenRefused,
      onSaved(number) {
        for (const id of ids) {
          if (saved.has(id)) saved.set(id, { ...saved.get(id), ...apply(saved.get(id)) });
          savedAt.set(id, ++clock);
        }
        onSaved(number, text);
      },
    });
  }

  function saveNotes() {
    for (const [id, { paper, note, refusal }] of typed) {
      if (refusal) continue;
      typed.delete(id);
      if (note === of(id).note) continue;
      take({
        route: "notes",
        body: { id, note },
        ids: [id],
        apply: () => ({ note }),
        text: `${note.trim() ? "Saved" : "Removed"} your note on ${quoted(paper)}`,
        whenRefused(error) {
          if (!typed.has(id)) typed.set(id, { paper, note, refusal: error.message }); // the text is not thrown away
          onRefused(error);
        },
      });
    }
  }

  return {
    of,
    saveNotes,

    /** Await this before asking for papers. Give them to the function that it returns, with the ids asked for. */
    async beforeReading() {
      await outbox.settled();
      const began = clock;
      return (papers, asked = []) => {
        const learn = (id, kept) => (savedAt.get(id) > began && saved.has(id)) || saved.set(id, kept);
        for (const id of asked) learn(id, { removed: true, mark: null, note: "", collections: [] });
        for (const { id, mark, note, collections } of papers) learn(id, { mark, note, collections });
      };
    },

    /** What a paper's note field holds, and why it was refused if it was. */
    noteField: (id) => typed.get(id) ?? of(id),
    typeNote: (paper, note) => typed.set(paper.id, { paper, note }),
    hasRefusedNote: () => [...typed.values()].some(({ refusal }) => refusal),
    isUnsaved: (id) => Boolean(typed.get(id)?.refusal) || (outbox.isStuck() && waitingFor(id).length > 0),

    toggleMark(paper, wanted) {
      saveNotes();
      const [ids, mark] = [[paper.id], of(paper.id).mark === wanted ? null : wanted];
      const text = `${MARKED[mark]} ${quoted(paper)}`;
      take({ route: "marks", body: { ids, mark }, ids, apply: () => ({ mark }), text });
    },

    collect(name, ids, { remove = false } = {}) {
      saveNotes();
      const others = (names) => names.filter((each) => each !== name);
      take({
        route: "collections",
        body: { name, ids, remove },
        ids,
        apply: ({ collections }) => ({ collections: remove ? others(collections) : [...others(collections), name] }),
        text: `${remove ? "Took" : "Put"} ${count(ids.length, "paper")} ${remove ? "out of" : "in"} ${name}`,
      });
    },
  };
}
