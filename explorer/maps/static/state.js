// What a page shows is a flat object of strings. It lives in the address, so that Back and bookmarks work.

const encode = (state) =>
  String(new URLSearchParams(Object.entries(state).filter(([, value]) => value !== "" && value !== undefined)));

/** `place` is "?" or "#" for that part of the address, or null to keep the state in memory, as a notebook must. */
export function createState(place, onChange) {
  let kept = "";
  const read = () => (place ? location[place === "?" ? "search" : "hash"].slice(1) : kept);
  const get = () => Object.fromEntries(new URLSearchParams(read()));
  const address = (patch) => `${place ?? "#"}${encode({ ...get(), ...patch })}`;

  function set(patch, { replace = false } = {}) {
    const next = address(patch);
    if (next.slice(1) === read()) return;
    if (place) history[replace ? "replaceState" : "pushState"](null, "", next);
    else kept = next.slice(1);
    onChange();
  }

  /** The attributes of a link to a changed state. It is a real link: a modified click opens a new tab. */
  const link = (patch) => ({
    href: address(patch),
    onclick(event) {
      if (place && (event.metaKey || event.ctrlKey || event.shiftKey)) return;
      event.preventDefault();
      set(patch);
    },
  });

  if (place) addEventListener("popstate", () => onChange());
  return { get, set, link };
}
