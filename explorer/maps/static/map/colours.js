// Which of the scene's colours each point takes, and the legend that says so.
import { dot, el } from "../dom.js";
import { several, toggled } from "../state.js";

export const COLOURINGS = ["topic", "venue", "year"];
const GREY = "#9e9e9e";
const MOST_YEARS_LISTED = 8;

/** `key` has a [value, colour] pair for each value that is not to be grey. */
function byKey(values, key) {
  const shade = new Map(key.map(([value], i) => [value, i + 1]));
  const shades = values.map((value) => shade.get(value) ?? 0);
  return { key, shades, palette: [GREY, ...key.map(([, colour]) => colour)], hasGrey: shades.includes(0) };
}

/** `shades` has each point's position in `palette`. */
export function paintBy(by, { topic, topics, venue, venues, year, colours }) {
  const values = by === "venue" ? venue.map((code) => venues[code]) : year;
  const paint =
    by === "topic" ? { shades: topic, palette: topics.map(({ colour }) => colour) } : byKey(values, colours[by]);
  return { by, ...paint, of: (point) => paint.palette[paint.shades[point]] };
}

function venueLinks(key, state) {
  const { venue } = state.get();
  return key.map(([name, colour]) => {
    const left = venue && !several(venue).includes(name);
    return el(
      left ? "a.left-out" : "a",
      state.link({ venue: toggled(venue, name) }),
      dot(colour),
      el("span", {}, name),
    );
  });
}

/** Every year is a step of equal width, so the middle one is named too: the years need not be evenly spaced. */
function yearSteps(key) {
  const steps = (some) => some.map(([year, colour]) => el("i", { title: year, style: { background: colour } }));
  const half = key.length >> 1;
  const name = (position) => String(key.at(position)[0]);
  const [early, late] = [key.slice(0, half), key.slice(half)].map((some) => el("span.ramp", {}, steps(some)));
  return el("span", {}, name(0), early, name(half), late, name(-1));
}

/** Topics need no legend, since their names stand on the map. */
export function legendOf({ by, key, hasGrey }, state) {
  if (by === "topic") return [];
  const entry = ([text, colour]) => el("span", {}, dot(colour), String(text));
  if (by === "venue") return [venueLinks(key, state), hasGrey && entry(["Other or unknown", GREY])];
  if (key.length === 1 && !hasGrey) return [entry([`All from ${key[0][0]}`, key[0][1]])];
  return [key.length > MOST_YEARS_LISTED ? yearSteps(key) : key.map(entry), hasGrey && entry(["Unknown", GREY])];
}
