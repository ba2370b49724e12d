// The keys that every page has. No letter is a shortcut: wherever the focus is, typing goes to the search box.

const ESCAPED = ["paper", "panel", "part", "area", "view", "q"]; // Escape removes the first of these that is set
const ESCAPED_LAST = ["library", "topic", "collection", "tab"];

export const isField = (node) => Boolean(node?.matches("input:not([type=checkbox], [type=file]), select, textarea"));

function escape(state) {
  const now = state.get();
  const [first, last] = [ESCAPED, ESCAPED_LAST].map((keys) => keys.find((key) => now[key]));
  if (!first && (now.like || now.around)) state.leaveSimilar();
  else if (first ?? last) state.set({ [first ?? last]: "" });
}

/** Keys are heard on `target`. `input` is the search box, and the arrows move through the `.stop`s of `panel`. */
export function listenForKeys(target, state, { input, panel }) {
  const focused = () => panel.getRootNode().activeElement;
  let tabbed = false; // whether the reader put the focus where it is with the Tab key

  function step(by) {
    const stops = [input, ...panel.querySelectorAll(".stop")];
    const here = stops.indexOf(focused()?.closest("li")?.querySelector(".stop") ?? focused());
    const inSight = (stop) => stop.getBoundingClientRect().top >= panel.getBoundingClientRect().top;
    (here >= 0 ? stops[here + by] : stops.slice(1).find(inSight))?.focus();
  }

  function onkeydown(event) {
    const { key } = event;
    tabbed ||= key === "Tab";
    if (event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const typed = [...key].length === 1 || key === "Dead";
    if (isField(focused()) && (focused() !== input || typed)) return;
    if (key === " ") {
      // A click leaves the focus on its button, which a space that was meant as text would press again.
      if (!tabbed && focused()?.matches("button, [type=checkbox]")) event.preventDefault();
      return;
    }
    if (typed) (input.focus(), input.select());
    else if (key === "ArrowDown") step(1);
    else if (key === "ArrowUp") step(-1);
    else if (key === "Escape") escape(state);
    else return;
    if (!typed || key === "/") event.preventDefault();
  }

  target.addEventListener("keydown", onkeydown);
  target.addEventListener("pointerdown", () => (tabbed = false));
}
