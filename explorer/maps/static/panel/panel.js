// The scrolling side panel. A reader who comes back to a view finds it scrolled and focused as it was left.
import { el, present } from "../dom.js";
import { panelKey } from "../state.js";

/** What makes a control the same one after the panel has been drawn again. */
const identity = (node) =>
  `${node.closest("li[data-id]")?.dataset.id} ${node.tagName} ${node.ariaLabel ?? node.textContent}`;

/** `onPoint` is given the id of the paper under the pointer or the focus. */
export function createPanel(onPoint) {
  const point = (event) => onPoint(event.target.closest("li[data-id]")?.dataset.id);
  const node = el("main", { tabindex: -1, onpointerover: point, onfocusin: point, onpointerleave: point });
  const visits = new Map();
  let shown;

  function show(nodes, now) {
    const [before, focused] = [shown, node.getRootNode().activeElement];
    const held = node.contains(focused) && identity(focused);
    const inRow = focused?.closest("li");
    if (before) visits.set(panelKey(before), { top: node.scrollTop, focus: held });
    shown = now;
    node.replaceChildren(...present([nodes]));
    const { top = 0, focus } = visits.get(panelKey(now)) ?? {};
    node.scrollTop = top;

    const paperChanged = before && before.paper !== now.paper;
    if (!held && !(paperChanged && focused === document.body)) return;
    const controls = [...node.querySelectorAll("a, button, input, textarea, select, summary, h2")];
    const control = (wanted) => controls.find((each) => identity(each) === wanted);
    const closedRow = () => controls.find((each) => each.closest("li")?.dataset.id === before.paper);
    const next = paperChanged ? (node.querySelector("h2") ?? (before.paper && closedRow())) : !inRow && control(held);
    // Never a row that the reader did not choose, since the next key could mark it.
    (next || control(focus) || node).focus({ preventScroll: true });
  }

  return { node, show };
}
