// The first view, and the one for a failure.
import { el, icon } from "../../../maps/static/dom.js";
import { chips } from "../../../maps/static/panel/chips.js";
import { libraryList, linkList, topicList } from "../../../maps/static/panel/contents.js";
import { notice } from "../../../maps/static/panel/papers.js";
import { EVERYTHING } from "../places.js";
import { waysToAdd } from "./add.js";
import { steering } from "./steering.js";

const welcome = (title, text, context) =>
  el("section.page", {}, el("h2", {}, title), el("p", {}, text), waysToAdd(context));

export function homeView(now, _, context) {
  const { scene, status, state } = context;
  if (!status.papers) return { nodes: welcome("This index is empty", "Add some papers to start.", context) };
  const collections = Object.entries(status.collections).map(([name, size]) => [
    icon("collect"),
    name,
    size,
    { collection: name },
  ]);
  const ready = notice("Ready to search", "Describe what you are looking for, in a few words or a whole abstract.");
  return {
    nodes: [
      chips(context),
      status.samples && welcome("These are sample papers", "Try a search on them, or start with your own.", context),
      scene && libraryList(context),
      linkList("Collections", collections, state),
      scene?.topics.length ? topicList(context) : ready,
    ],
  };
}

export const failureView = (now, { error }, context) => ({
  nodes: [
    chips(context),
    !now.paper && steering(now, context),
    notice(
      "That did not work",
      error.message,
      el("button.button", { onclick: context.renew }, "Try again"),
      " ",
      el("a.button", context.state.link({ ...EVERYTHING, mode: "", prior: "" }), "Start over"),
    ),
  ],
});
