// Which of the scene's colours each point takes, and the legend that says so.
import { el } from "./dom.js";

export const COLOURINGS = ["topic", "venue", "year"];
const GREY = "#9e9e9e";

export const dot = (colour) => el("span.dot", { style: { background: colour } });

/** `key` has a [value, colour] pair for each value that is not to be grey. */
function paint(values, key, legend, rest) {
  const shade = new Map(key.map(([value], i) => [value, i + 1]));
  const shades = values.map((value) => shade.get(value) ?? 0);
  return {
    shades,
    palette: [GREY, ...key.map(([, colour]) => colour)],
    legend: [legend, shades.includes(0) && el("span", {}, dot(GREY), rest)],
  };
}

function byVenue({ venue, venues, colours }, state) {
  const entry = ([name, colour]) => el("a", state.link({ venue: name, paper: "" }), dot(colour), el("span", {}, name));
  const names = venue.map((code) => venues[code]);
  return paint(names, colours.venue, colours.venue.map(entry), "Other or unknown");
}

function byYear({ year, colours: { year: key } }) {
  const ramp = el("span.ramp", { style: { background: `linear-gradient(90deg, ${key.map(([, colour]) => colour)})` } });
  const legend =
    key.length > 5
      ? el("span", {}, String(key[0][0]), ramp, String(key.at(-1)[0]))
      : key.map(([value, colour]) => el("span", {}, dot(colour), String(value)));
  return paint(year, key, legend, "Unknown");
}

const byTopic = ({ topic, topics }) => ({ shades: topic, palette: topics.map(({ colour }) => colour), legend: [] });

/** Each point's place in a palette, the palette, and the nodes of its legend. */
export const colouring = (scene, by, state) => ({ topic: byTopic, venue: byVenue, year: byYear })[by](scene, state);
