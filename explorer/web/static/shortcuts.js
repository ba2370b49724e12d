// The keys that change something. Each needs a modifier, so that no typing, however misplaced, can press one.
import { isField } from "../../maps/static/keys.js";

const MAC = navigator.platform.startsWith("Mac");
const [ALT, CONTROL] = MAC ? ["⌥", "⌘"] : ["Alt ", "Ctrl "];

export const HINTS = [
  [`${ALT}↑`, "like"],
  [`${ALT}↓`, "dislike"],
  [`${ALT}↵`, "more"],
  [`${CONTROL}Z`, "undo"],
];

/** Alt and a key presses the button that has them as `aria-keyshortcuts`, in the focused row or the open paper. */
export function listenForShortcuts(panel, undoing) {
  addEventListener("keydown", (event) => {
    const focused = document.activeElement;
    if (event.defaultPrevented || isField(focused)) return; // a field has its own undo
    let run;
    if (event.altKey) {
      const paper = focused.closest("li.row") ?? panel.querySelector("article");
      const button = paper?.querySelector(`[aria-keyshortcuts="Alt+${CSS.escape(event.key)}"]`);
      run = button && (() => button.click());
    } else if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z") {
      run = () => undoing.step(event.shiftKey ? "redo" : "undo");
    }
    if (run) event.preventDefault();
    if (!event.repeat) run?.();
  });
}
