// Undo and redo, through the index's own history. Each request names its change, so it cannot take back another.
import { post } from "./api.js";

/** `onChanged` is called when the index has changed, and `onBusy` when a step begins or ends. */
export function createUndoing(outbox, { say, onChanged, onBusy }) {
  const stacks = { undo: [], redo: [] }; // this page's own changes, as { number, text }, the next one last
  let [queue, waiting] = [Promise.resolve(), 0];

  const action = (way) => ({ label: way === "undo" ? "Undo" : "Redo", run: () => step(way) });
  const offers = (...ways) => ways.filter((way) => stacks[way].length).map(action);

  async function go(way, chosen) {
    await outbox.settled();
    if (outbox.steps.length) {
      if (way === "undo" && outbox.failure() && !chosen) return outbox.discard(1);
      return say("Wait until your changes are saved.");
    }
    const change = chosen ?? stacks[way].at(-1);
    if (!change) return say(`This page has nothing to ${way}. Earlier changes are under Add, in History.`);
    await post(way, { change: change.number });
    stacks[way] = stacks[way].filter(({ number }) => number !== change.number);
    stacks[way === "undo" ? "redo" : "undo"].push(change);
    say(`${way === "undo" ? "Undone" : "Redone"}: ${change.text}`, offers("redo", "undo"), { passing: true });
    await onChanged();
  }

  /** `way` is "undo" or "redo". Without a `chosen` change, it takes this page's latest. */
  function step(way, chosen) {
    waiting++;
    onBusy();
    const done = () => (waiting--, onBusy());
    queue = queue.then(() => go(way, chosen).catch((error) => say(error.message))).then(done);
  }

  return {
    step,
    isBusy: () => waiting > 0,

    /** Announce a change that this page made. `more` are further actions for its message. */
    made(number, text, ...more) {
      if (!number) return say("That changed nothing.", more, { passing: true });
      [stacks.undo, stacks.redo] = [[...stacks.undo, { number, text }], []];
      say(text, [...more, action("undo")], { passing: true });
    },
  };
}
