// Follows the server, so that the page shows what this page, another one or a terminal has changed.
import { readScene } from "../../maps/static/scene.js";
import { get, getStatus } from "./api.js";

/** What the panel's contents depend on. */
const stampOf = ({ status, scene, alarm }) =>
  JSON.stringify([status?.version, status?.map.error, status?.job?.running, scene?.version, Boolean(alarm)]);

/** It keeps the `status`, `scene` and `alarm` of `context`. `onNews` is called when what is shown may have changed. */
export function createWatcher(context, { onNews, onProgress }) {
  let queue = Promise.resolve(); // one check at a time, so that an older answer cannot follow a newer
  let [asked, timer] = [0];

  /** The samples stand in only until the reader has an index, unless the reader went to them on purpose. */
  function leaveSamples({ own_index: own }) {
    const address = new URL(location);
    if (!own || (address.searchParams.has("index") && !context.adding.hasStarted())) return false;
    const { panel, q } = context.state.get();
    location.replace(`?${new URLSearchParams({ index: own, ...(panel ? { panel } : q && { q }) })}`);
    return true;
  }

  async function read() {
    const before = stampOf(context);
    try {
      const status = await getStatus();
      if (!context.outbox.steps.length && leaveSamples(status)) await new Promise(() => {});
      const { version } = status.map;
      if (version && version !== context.scene?.version) context.scene = { ...readScene(await get("map")), version };
      Object.assign(context, { status, alarm: undefined });
      context.adding.follow(status.job);
      if (context.outbox.failure()) context.outbox.flush();
    } catch (error) {
      context.alarm = error;
    }
    if (stampOf(context) !== before) onNews();
    clearTimeout(timer);
    timer = setTimeout(poll, context.status?.map.task || context.adding.isBusy() ? 400 : 2000);
  }

  const enqueue = () => (queue = queue.then(read));

  async function poll() {
    if (document.hidden && context.status) return; // it starts again when the page is looked at
    const seen = () => JSON.stringify([context.status, context.alarm?.message]);
    const before = seen();
    await enqueue();
    if (seen() !== before) onProgress();
  }

  /** Ask now, because the page knows of a change. */
  function check() {
    asked++;
    return enqueue().then(() => (asked--, onProgress()));
  }

  return {
    check,
    isBusy: () => asked > 0,
    start() {
      document.addEventListener("visibilitychange", poll);
      check();
    },
  };
}
