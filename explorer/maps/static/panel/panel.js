// The scrolling side panel. A reader who goes back to a view finds it scrolled and focused as it was left.
import { el } from "../dom.js";
import { redraw } from "../redraw.js";
import { panelKey } from "../state.js";

/** `onPoint` is given the id of the paper under the pointer or the focus. */
export function createPanel(state, onPoint) {
  const rowId = (target) => target?.closest("li[data-id]")?.dataset.id;
  const point = (event) => onPoint(rowId(event.target));
  const node = el("main", { tabindex: -1, onpointerover: point, onfocusin: point, onpointerleave: point });
  const focused = () => node.getRootNode().activeElement;
  const stopOf = (id) => id && [...node.querySelectorAll(".stop")].find((stop) => rowId(stop) === id);
  const visits = new Map();
  let shown;

  function show(nodes) {
    const [before, now, hadFocus] = [shown ?? state.get(), state.get(), node.contains(focused())];
    const left = { top: node.scrollTop, row: rowId(focused()) };
    shown = now;
    redraw(node, nodes);

    let visit = left;
    if (panelKey(before) !== panelKey(now)) {
      visits.set(panelKey(before), left);
      visit = (state.wentBack() && visits.get(panelKey(now))) || { top: 0 };
      node.scrollTop = visit.top;
    }
    const paperChanged = before.paper !== now.paper;
    const moves = paperChanged ? hadFocus || focused() === document.body : hadFocus && !node.contains(focused());
    if (!moves) return;
    const ofPaper = paperChanged && (node.querySelector("h2") ?? stopOf(before.paper));
    (ofPaper || stopOf(visit.row) || node).focus({ preventScroll: true });
  }

  return { node, show };
}
