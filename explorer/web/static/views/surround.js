// What stands around the panel: the heading, the word on the map's progress, and the messages.
import { count, el, icon, iconButton, number } from "../../../maps/static/dom.js";
import { notice } from "../../../maps/static/panel/papers.js";
import { offerToken } from "../token.js";
import { jobProgress } from "./job.js";

export function titleOf({ state, status: { name, papers, pending, samples } }) {
  const switcher = { ...state.link({ panel: "indexes" }), title: "Switch to another index, or make one" };
  return [
    el("a.switcher", switcher, el("span", {}, name), icon("down")),
    count(papers, samples ? "sample paper" : "paper") + (pending ? `, ${number(pending)} to embed` : ""),
    el("a.quiet.add", { ...state.link({ panel: "add" }), "aria-label": "Add papers" }, icon("plus"), "Add"),
  ];
}

export function mapNotice({ scene, status }) {
  const { task, done, total, error } = status.map;
  const drawn = Boolean(scene?.points.length);
  const nodes = error
    ? [el("strong", {}, "The map could not be made"), error]
    : task
      ? [`${task}…`, el("progress", { "aria-label": task, ...(total && { value: done, max: total }) })]
      : [!drawn && "The map appears once papers are added."];
  return el(drawn ? "div.waiting.corner" : "div.waiting", {}, nodes);
}

/** The panel until the server has answered. It may want its token, or not have the index that the address names. */
export function lockedView({ alarm, check, say }) {
  if (alarm?.kind === "UnknownIndex") {
    return { nodes: notice("There is no such index", alarm.message, el("a.button", { href: "/" }, "Start over")) };
  }
  if (alarm?.status !== 401) return { nodes: [] };
  async function onsubmit(event) {
    event.preventDefault();
    const pasted = event.target.elements.token.value.trim();
    await offerToken(URL.canParse(pasted) ? new URL(pasted).searchParams.get("token") : pasted);
    await check();
    if (event.target.isConnected) say("That is not this server's token.", [], { passing: true });
    else say();
  }
  const field = el("input", {
    name: "token",
    "aria-label": "The address or its token",
    autocomplete: "off",
    required: true,
  });
  const advice = "Open the address that the serve command printed in its terminal, or paste it here. Once is enough.";
  const form = el("form.collect", { onsubmit }, field, el("button.button", {}, "Enter"));
  return { nodes: notice("This server needs its token", advice, form) };
}

function toast({ message, say }) {
  const button = ({ label, run }) => el("button", { "data-id": label, onclick: run }, label);
  return el(
    message?.passing ? "div.toast.passing" : "div.toast",
    { role: "status" },
    message && [
      el("span", {}, message.text),
      message.actions.map(button),
      iconButton("close", "Dismiss", { onclick: () => say() }),
    ],
  );
}

function unsaved({ outbox, alarm }) {
  if (!outbox.isStuck()) return undefined;
  const { length } = outbox.steps;
  const text = `${count(length, "change")} ${length === 1 ? "is" : "are"} not saved yet.`;
  const why = alarm ? "Keep this page open." : (outbox.failure() ?? "The index is busy. Keep this page open.");
  const discard = outbox.failure() && el("button", { onclick: () => outbox.discard() }, "Discard");
  return el("div.pending", { role: "status" }, el("span", {}, `${text} ${why}`), discard);
}

const slowText = ({ q = "" }) =>
  /(?![a-z])\p{L}/iu.test(q)
    ? "Still working. The first search in another language can take a minute or two."
    : "Still working…";

/** `outdated` says that the list would now be different, and `slow` that the next view is taking long. */
export function messages(context, { outdated, slow }) {
  const { status, alarm, adding, state, renew } = context;
  const isExplained = !status && (alarm?.status === 401 || alarm?.kind === "UnknownIndex");
  return [
    slow && el("p.card.slow", { role: "status" }, slowText(state.get())),
    outdated && el("button.update", { onclick: renew }, icon("refresh"), "Update the list"),
    status && adding.isBusy() && state.get().panel !== "add" && el("div.card", {}, jobProgress(context)),
    el("p.alarm", { role: "alert" }, !isExplained && alarm?.message),
    unsaved(context),
    toast(context),
  ];
}
