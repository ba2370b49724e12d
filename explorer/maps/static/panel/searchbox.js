// The search box. A search is one step in the history, however many letters it took.
import { el, icon } from "../dom.js";
import { listKey } from "../state.js";

/** `alsoSet` gives the rest of the change of state that typing makes. */
export function createSearchBox(state, placeholder, alsoSet = () => ({})) {
  let typing; // the search in progress: the `list` that it last showed, and its `fullest` text

  function oninput(event) {
    const [text, now] = [input.value, state.get()];
    if (typing?.list !== listKey(now) || now.paper || now.panel) typing = undefined;
    if (typing?.fullest && text[0] !== typing.fullest[0]) {
      // It was deleted or typed over. Back should return to the whole of it, and not to its first letter.
      state.set({ q: typing.fullest }, { replace: true });
      typing = undefined;
    }
    state.set({ q: text, paper: "", ...alsoSet(now) }, { replace: Boolean(typing) });
    const deleted = typing && event.inputType?.startsWith("delete");
    typing = { list: listKey(state.get()), fullest: deleted ? typing.fullest : text };
  }

  // Enter leaves the focus here, so that more letters lengthen the query.
  function onkeydown(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    typing = undefined;
    if (matchMedia("(pointer: coarse)").matches) input.blur(); // puts away the keyboard on the screen
  }

  const attributes = { type: "search", placeholder, "aria-label": placeholder, spellcheck: "false" };
  const input = el("input", { ...attributes, oninput, onkeydown, onblur: () => (typing = undefined) });

  return {
    input,
    node: el("label.search", {}, icon("search"), input),

    sync() {
      const { q = "" } = state.get();
      if (input.value !== q) input.value = q;
    },
  };
}
