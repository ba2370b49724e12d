// The one state from which the list, the map, the filters and the search box are all drawn.
// It is a flat object of strings, and it lives in the address, so that Back and bookmarks work.

/** The values of a key that may have several, such as `venue`. The state joins them with line breaks. */
export const several = (value) => (value ? value.split("\n") : []);

export const joined = (values) => values.join("\n");

/** The same values with one taken out or, if it was not there, put in. */
export function toggled(value, one) {
  const values = several(value);
  return joined(values.includes(one) ? values.filter((each) => each !== one) : [...values, one]);
}

function encode(state) {
  const pairs = Object.entries(state).flatMap(([name, value]) =>
    several(String(value ?? "")).map((one) => [name, one]),
  );
  const parameters = new URLSearchParams(pairs);
  parameters.sort();
  return String(parameters);
}

function decode(text) {
  const parameters = new URLSearchParams(text);
  const pairs = [...new Set(parameters.keys())].map((name) => [name, joined(parameters.getAll(name))]);
  return Object.fromEntries(pairs.filter(([, value]) => value));
}

/** The same for two states if the panel holds the same thing: a list, or the paper or page that is open above it. */
export const panelKey = ({ show, cite, k, colour, over, ...panel }) => encode(panel);

/** A text that is the same for two states if they list the same papers. */
export const listKey = ({ paper, in: library, panel, ...list }) => panelKey(list);

/** The change of state that closes whatever is open above the list. */
const CLOSED = { paper: "", in: "", show: "", cite: "", panel: "" };

/** The state after a change. A new list starts closed, short and whole, and a new paper at its nearest papers. */
function changed(now, patch) {
  const newList = listKey({ ...now, ...patch }) !== listKey(now);
  const closes = newList || "paper" in patch || "panel" in patch;
  return { ...now, ...(closes && CLOSED), ...(newList && { k: "", part: "" }), ...patch };
}

/** The lists that led to a list of similar papers, the latest last. Escape goes back through them. */
function originsAfter(origins, now, next) {
  if (!next.like && !next.around) return [];
  const same = next.like === now.like && next.around === now.around;
  return same ? origins : [...origins.slice(-20), encode({ ...now, ...CLOSED })];
}

/** `place` is "?" or "#", for that part of the address. A step has its `text`, its `depth` and its `origins`. */
function browserHistory(place, onBack) {
  addEventListener("popstate", onBack);
  return {
    read: () => ({ ...history.state, text: location[place === "?" ? "search" : "hash"].slice(1) }),
    push: ({ text, ...step }) => history.pushState(step, "", place + text),
    replace: ({ text, ...step }) => history.replaceState(step, "", place + text),
    back: () => history.back(),
  };
}

function memoryHistory(onBack) {
  const steps = [{ text: "" }];
  return {
    read: () => steps.at(-1),
    push: (step) => steps.push(step),
    replace: (step) => steps.splice(-1, 1, step),
    back: () => (steps.pop(), onBack()),
  };
}

/** With no `place` the state is kept in memory, as a notebook needs. */
export function createState(place, onChange) {
  let wentBack = false;
  const onBack = () => ((wentBack = true), onChange());
  const steps = place ? browserHistory(place, onBack) : memoryHistory(onBack);
  const present = () => ({ depth: 0, origins: [], ...steps.read() });
  const get = () => decode(present().text);

  /** Each change is a step that Back undoes, unless it is to `replace` the present step. */
  function set(patch, { replace = false } = {}) {
    const [{ depth, origins }, now] = [present(), get()];
    const text = encode(changed(now, patch));
    if (text === encode(now)) return;
    const next = decode(text);
    wentBack = listKey(next) === listKey(now) && !next.paper && !next.panel;
    const step = { text, depth: replace ? depth : depth + 1, origins: originsAfter(origins, now, next) };
    steps[replace ? "replace" : "push"](step);
    onChange();
  }

  /** Go from a list of similar papers to the list where it was asked for. */
  function leaveSimilar() {
    const { depth, origins } = present();
    if (!origins.length) return set({ like: "", around: "" });
    steps.push({ text: origins.at(-1), depth: depth + 1, origins: origins.slice(0, -1) });
    onBack();
  }

  /** The attributes of a link to a changed state. It is a real link: a modified click opens a new tab. */
  const link = (patch, follow = () => set(patch)) => ({
    href: `${place ?? "#"}${encode(changed(get(), patch))}`,
    onclick(event) {
      if (place && (event.metaKey || event.ctrlKey || event.shiftKey)) return;
      event.preventDefault();
      follow();
    },
  });

  /** A link that goes back one step. On the first page of a visit there is none, and it applies `patch`. */
  const backLink = (patch) => link(patch, () => (present().depth ? steps.back() : set(patch)));

  return { get, set, link, backLink, leaveSimilar, inAddress: Boolean(place), wentBack: () => wentBack };
}
