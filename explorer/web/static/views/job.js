// A job that adds papers: its progress while it runs, and then its report.
import { count, el, number } from "../../../maps/static/dom.js";
import { noticeList } from "./notices.js";

export function summaryOf({ report, error }) {
  if (!report) return error;
  if ("got_references" in report && !report.added) {
    return `Got a reference list for ${number(report.got_references)} of ${count(report.asked, "paper")}.`;
  }
  if (!report.read) return report.embedded ? `Embedded ${count(report.embedded, "paper")}.` : "There were no papers.";
  const counts = { ...report, merged: report.merged.count, skipped: report.skipped.count };
  const [added, updated, unchanged, skipped] = ["added", "updated", "unchanged", "skipped"].map(
    (name) => `${number(counts[name])} ${name}`,
  );
  return `Read ${count(report.read, "record")}: ${added}, ${updated}, ${unchanged}, ${skipped}.`;
}

/** Before the server has begun, there is only the upload to wait for. */
export function jobProgress({ status: { job }, adding }) {
  const { task, done, total } = job?.running ? job : { task: "Sending" };
  const amount = total ? ` ${number(done)} of ${number(total)}` : done ? ` ${number(done)}` : "…";
  return el(
    "div.job",
    {},
    el("span", {}, task + amount),
    el("progress", { "aria-label": task, ...(total && { value: done, max: total }) }),
    job?.running && el("button.button", { onclick: adding.stop }, "Stop"),
  );
}

function recordList(title, { count: all, first }, describe) {
  const place = ({ source, position }) => (source ? `${source}, record ${position}` : "An earlier paper");
  const lines = first.map((record) => el("li", {}, `${place(record)}: `, describe(record)));
  const rest = all > first.length && el("li", {}, `And ${number(all - first.length)} more.`);
  return all > 0 && el("details", {}, el("summary", {}, `${title}: ${number(all)}`), el("ol", {}, lines, rest));
}

function reportLines(report, { state }) {
  const merge = ({ id, reason }) => ["into ", el("a", state.link({ paper: id }), id), `, by ${reason}`];
  return [
    report.without_abstract > 0 &&
      el("p", {}, `With no abstract, so found by title alone: ${number(report.without_abstract)}.`),
    recordList("Merged with another record of their paper", report.merged, merge),
    recordList("Skipped", report.skipped, ({ reason }) => reason),
  ];
}

export function jobCard(history, context) {
  const { status, adding, undoing, state } = context;
  const { job } = status;
  if (adding.isBusy()) return el("div.card", {}, job?.running && el("strong", {}, job.subject), jobProgress(context));
  if (!job || (job.index !== status.name && !(status.samples && job.error))) return undefined;
  const isFirst = (changes) => job.change && changes?.[0]?.number === job.change;
  const undone = history?.undone.some(({ number }) => number === job.change);
  const step = (way) => () => undoing.step(way, { number: job.change, text: `adding ${job.subject}` });
  return el(
    "div.card.report",
    {},
    el("strong", {}, job.subject),
    el("p", { role: "status" }, undone ? "This was undone." : summaryOf(job)),
    !undone && [job.report && reportLines(job.report, context), noticeList(job.notices.filter(isOfNote), context)],
    el(
      "div.buttons",
      {},
      !undone && job.change && el("a.button.main", state.link(context.everything), "Explore"),
      isFirst(history?.done) && el("button.button", { onclick: step("undo") }, "Undo this"),
      isFirst(history?.undone) && el("button.button", { onclick: step("redo") }, "Redo this"),
    ),
  );
}

/** Some notices only say why the job is slow, which is of no interest once it is over. */
const isOfNote = ({ kind }) => !["waiting", "preparing_model", "retrying", "listing_long"].includes(kind);
