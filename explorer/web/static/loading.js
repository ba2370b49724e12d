// Fetches what the state asks for: one view at a time, and always the latest, so that quick typing neither queues
// searches nor shows stale ones. Only a slow fetch is left behind when the reader moves on.
import { panelKey } from "../../maps/static/state.js";

const SLOW = 1500; // milliseconds
const MOST_LEFT_BEHIND = 2; // each still holds a connection, and a turn at the server

/** `onLoaded` is given what `content` fetched, and whether that was `afresh`. */
export function createLoader(state, content, { onChange, onLoaded }) {
  let shown; // { now, fetched }
  let active; // { now, afresh, slow }
  let wanted; // { afresh }
  let leftBehind = 0;

  const isCurrent = (now) => JSON.stringify(now) === JSON.stringify(state.get());

  async function run(turn) {
    if (turn.afresh) content.release();
    const timer = setTimeout(() => ((turn.slow = true), advance()), SLOW);
    const fetched = await content.fetch(turn.now);
    clearTimeout(timer);
    if (turn !== active) leftBehind--;
    else {
      active = undefined;
      if (isCurrent(turn.now)) {
        shown = { now: turn.now, fetched };
        onLoaded(fetched, turn.afresh);
      }
    }
    advance();
  }

  function advance() {
    if (active?.slow && !isCurrent(active.now) && leftBehind < MOST_LEFT_BEHIND)
      [active, leftBehind] = [undefined, leftBehind + 1];
    if (wanted && !active) {
      [active, wanted] = [{ ...wanted, now: state.get() }, undefined];
      run(active);
    }
    onChange();
  }

  const isStale = () =>
    Boolean(active?.afresh || wanted?.afresh || (shown && panelKey(shown.now) !== panelKey(state.get())));

  return {
    load({ afresh = false } = {}) {
      wanted = { afresh: afresh || wanted?.afresh };
      advance();
    },

    /** What was fetched for the present state, if it has arrived. */
    fetched: () => (shown && isCurrent(shown.now) ? shown.fetched : undefined),
    isBusy: () => Boolean(active),

    /** Whether the panel still holds something that is about to be replaced. */
    isStale,
    isSlow: () => Boolean(active?.slow) && (!shown || isStale()),
  };
}
