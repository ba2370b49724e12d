// The reader's marks, collections and notes. A change shows at once, is saved in order, and can be undone.
import { count, el, iconButton, present, shorten } from "../../maps/static/dom.js";
import { titleOf } from "../../maps/static/panel/papers.js";
import { get, put } from "./api.js";

const MARKED = { liked: "Liked", disliked: "Disliked", null: "Removed the mark from" };

const quoted = (paper) => `“${shorten(titleOf(paper), 44)}”`;

/** `onChange` is called when what is kept has changed, and `onSaved` when the server has it too. */
export function createKeeping({ onChange, onSaved }) {
  const kept = new Map(); // by id: { mark, note, collections }
  const changedAt = new Map(); // by id: the `clock` at the reader's last change
  const undoable = [];
  const toast = el("div.toast", { role: "status" });
  let [clock, queue] = [0, Promise.resolve()];

  function say(text, label, action, key) {
    const button = action && el("button", { "aria-keyshortcuts": key, onclick: action }, label);
    const dismiss = iconButton("close", "Dismiss", { onclick: () => (toast.hidden = true) });
    const hadFocus = toast.contains(document.activeElement);
    toast.replaceChildren(...present([el("span", {}, text), button, dismiss]));
    toast.hidden = false;
    toast.classList.toggle("passing", key === "u");
    if (hadFocus) toast.querySelector("button").focus();
  }

  function update(ids, change) {
    for (const id of ids.filter((each) => kept.has(each))) {
      kept.set(id, { ...kept.get(id), ...change(kept.get(id)) });
      changedAt.set(id, ++clock);
    }
    onChange();
  }

  /** A step has `ids`, the `change` to what is kept of each, a `save`, and its `text`; `inverse` is the step back. */
  function take(step, inverse, { undoing = false } = {}) {
    update(step.ids, step.change);
    if (!undoing) undoable.push([inverse, step]);
    say(
      undoing ? `Undone: ${inverse.text}` : step.text,
      undoing ? "Undo more" : "Undo",
      undoable.length > 0 && undo,
      "u",
    );
    queue = queue.then(step.save).then(onSaved, (error) => {
      const position = undoable.findIndex(([, done]) => done === step);
      if (position >= 0) undoable.splice(position, 1);
      if (!step.keepUnsaved) update(step.ids, inverse.change);
      say(`Not saved. ${error.message}`, "Try again", () => take(step, inverse, { undoing }));
    });
  }

  const undo = () => take(...undoable.pop(), { undoing: true });

  const marking = (paper, mark) => ({
    ids: [paper.id],
    change: () => ({ mark }),
    save: () => put("marks", { ids: [paper.id], mark }),
    text: `${MARKED[mark]} ${quoted(paper)}`,
  });

  const noting = (paper, note) => ({
    ids: [paper.id],
    change: () => ({ note }),
    save: () => put("notes", { id: paper.id, note }),
    text: `Saved your note on ${quoted(paper)}`,
    keepUnsaved: true, // what the reader typed stays on the page
  });

  const collecting = (name, ids, remove) => ({
    ids,
    change: ({ collections }) => ({
      collections: [...collections.filter((each) => each !== name), ...(remove ? [] : [name])],
    }),
    save: () => put("collections", { name, ids, remove }),
    text: remove ? `Took ${count(ids.length, "paper")} out of ${name}` : `Put ${count(ids.length, "paper")} in ${name}`,
  });

  return {
    toast,
    say,

    /** Put away the word of a change when the reader moves on. Its key still undoes it, and a failure stays. */
    moveOn: () => (toast.hidden ||= toast.matches(".passing")),

    of: (id) => kept.get(id),

    /** Await this before asking the server for papers, and give them to the function that it returns. */
    async beforeReading() {
      await queue;
      const began = clock;
      return (papers) => {
        for (const { id, mark, note, collections } of papers) {
          if (!(changedAt.get(id) > began)) kept.set(id, { mark, note, collections });
        }
      };
    },

    toggleMark(paper, mark) {
      const before = kept.get(paper.id).mark;
      take(marking(paper, before === mark ? null : mark), marking(paper, before));
    },

    setNote(paper, note) {
      const before = kept.get(paper.id).note;
      if (note !== before) take(noting(paper, note), noting(paper, before));
    },

    uncollect: (name, id) => take(collecting(name, [id], true), collecting(name, [id], false)),

    /** Only the papers that are new to the collection are added, so that undoing leaves the others in it. */
    async collect(name, ids, exists) {
      try {
        await queue;
        const there = new Set(exists ? await get("ids", { collection: name }) : []);
        const added = ids.filter((id) => !there.has(id));
        if (added.length) take(collecting(name, added, false), collecting(name, added, true));
        else say(`Already in ${name}`);
      } catch (error) {
        say(`Not saved. ${error.message}`);
      }
    },
  };
}
