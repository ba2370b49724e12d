// Starting a job that adds papers. The server's status has its progress and its report, so a reload loses neither.
import { post } from "./api.js";
import { encoded } from "./files.js";

export const UPLOAD_LIMITS = {
  megabytes: 150,
  most: 2000,
  remedy: "Add them in parts, or with: paper-explorer add FOLDER",
};

/** The server takes no name with a folder in it. */
const flattened = ({ name, file }) => ({ name: name.replace(/[/\\]/g, " › ").slice(-200), file });

/** `check` asks for the server's status, and `onEnded` is given the job when it is over. */
export function createAdding(context, { check, onEnded, onFault }) {
  let [sending, started, undecided] = [false, false, []];
  let awaited; // the number of the job whose end is still to be announced

  const isBusy = () => sending || Boolean(context.status?.job?.running);

  async function run(request) {
    if (isBusy()) return onFault(new Error("Papers are still being added. Wait, or stop that."));
    const number = (context.status.job?.number ?? 0) + 1;
    [sending, started, undecided, awaited] = [true, true, [], number];
    check();
    let failure;
    await request().catch((error) => (failure = error));
    sending = false;
    await check();
    if (failure && context.status.job?.number !== number) onFault(failure); // else the job's own report has it
  }

  return {
    isBusy,

    /** Call with each new status's job. */
    follow(job) {
      if (job?.running) awaited = job.number;
      else if (job && job.number === awaited) ((awaited = undefined), onEnded(job));
    },

    hasStarted: () => started,

    /** Files that were dropped where they might be either papers to add or a draft. */
    undecided: () => undecided,
    ask: (files) => (undecided = files),

    upload: (files) =>
      run(async () => post("add", { files: Object.fromEntries(await encoded(files.map(flattened), UPLOAD_LIMITS)) })),
    fetch: (body) => run(() => post("fetch", body)),
    stop: () => post("stop").then(check, onFault),
  };
}
