// Changes on their way to the server. They are sent in order, and one that does not arrive waits here to be sent again.

const PATIENCE = 1200; // milliseconds that a change may take before the page says so, and reads without it

/** A step has a `send`, and gets its result in `onSaved` or a refusal in `onRefused`. */
export function createOutbox(onChange) {
  const steps = [];
  let sending, failure;

  async function sendAll() {
    while (steps.length) {
      const [step] = steps;
      try {
        const result = await step.send();
        steps.shift();
        step.onSaved(result);
      } catch (error) {
        if (!error.refused) return void (failure = error.message);
        steps.shift();
        step.onRefused(error);
      } finally {
        if (steps[0] !== step) failure = undefined;
        onChange();
      }
    }
  }

  const flush = () => (sending ??= sendAll().finally(() => ((sending = undefined), onChange())));

  return {
    steps,
    flush,

    add(step) {
      const late = new Promise((done) => setTimeout(done, PATIENCE)).then(() => ((step.late = true), onChange()));
      steps.push(step);
      step.settled = Promise.race([flush(), late]);
      onChange();
    },

    /** Resolves when every change has been saved, has failed or is taking long. */
    settled: () => steps.at(-1)?.settled,

    /** Why the first change could not be saved, if it could not. */
    failure: () => failure,

    isStuck: () => steps.length > 0 && Boolean(failure || steps[0].late),
    isBusy: () => steps.length > 0 && !failure,

    /** Give up the latest changes, unless one is being sent. */
    discard(many = steps.length) {
      if (!sending) steps.splice(-many);
      if (!steps.length) failure = undefined;
      onChange();
    },
  };
}
