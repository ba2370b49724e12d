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

/** A text that is the same for two states if they list the same papers. */
export const listKey = ({ paper, in: library, show, k, colour, over, ...list }) => encode(list);

/** The same for what the panel holds: the list, or the paper that is open above it. */
export const panelKey = ({ show, k, colour, over, ...panel }) => encode(panel);

/** The state after a change. A new list starts closed and short, and a new paper at its nearest papers. */
function changed(now, patch) {
  const newList = listKey({ ...now, ...patch }) !== listKey(now);
  const closed = newList || "paper" in patch ? { paper: "", in: "", show: "" } : {};
  return { ...now, ...closed, ...(newList && { k: "" }), ...patch };
}

/** `place` is "?" or "#", for that part of the address. */
function browserHistory(place, onChange) {
  addEventListener("popstate", () => onChange());
  const depth = () => history.state?.depth ?? 0;
  return {
    depth,
    read: () => location[place === "?" ? "search" : "hash"].slice(1),
    push: (text) => history.pushState({ depth: depth() + 1 }, "", place + text),
    replace: (text) => history.replaceState({ depth: depth() }, "", place + text),
    back: () => history.back(),
  };
}

function memoryHistory(onChange) {
  const steps = [""];
  return {
    depth: () => steps.length - 1,
    read: () => steps.at(-1),
    push: (text) => steps.push(text),
    replace: (text) => steps.splice(-1, 1, text),
    back: () => (steps.pop(), onChange()),
  };
}

/** With no `place` the state is kept in memory, as a notebook needs. */
export function createState(place, onChange) {
  const steps = place ? browserHistory(place, onChange) : memoryHistory(onChange);
  const get = () => decode(steps.read());

  /** Each change is a step that Back undoes, unless it is to `replace` the present step. */
  function set(patch, { replace = false } = {}) {
    const next = encode(changed(get(), patch));
    if (next === encode(get())) return;
    steps[replace ? "replace" : "push"](next);
    onChange();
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
  const backLink = (patch) => link(patch, () => (steps.depth() ? steps.back() : set(patch)));

  return { get, set, link, backLink };
}
