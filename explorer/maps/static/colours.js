// Colours are chosen in OKLCH, where hues of equal lightness look equally strong.
import { el } from "./dom.js";

export const COLOURINGS = ["topic", "venue", "year"];
const VENUE_HUES = [250, 45, 160, 335, 95, 295, 205, 15];

function rgb(lightness, chroma, hue) {
  const [a, b] = [Math.cos, Math.sin].map((axis) => chroma * axis((hue * Math.PI) / 180));
  const [l, m, s] = [
    [0.3963, 0.2158],
    [-0.1056, -0.0639],
    [-0.0895, -1.2915],
  ].map((row) => (lightness + row[0] * a + row[1] * b) ** 3);
  return [
    [4.0767, -3.3077, 0.231],
    [-1.2684, 2.6098, -0.3413],
    [-0.0042, -0.7034, 1.7076],
  ].map((row) => {
    const linear = Math.min(1, Math.max(0, row[0] * l + row[1] * m + row[2] * s));
    return linear < 0.0031 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055;
  });
}

export const css = (colour) => `rgb(${colour.map((channel) => Math.round(channel * 255)).join(" ")})`;
const dot = (colour) => el("span.dot", { style: { background: css(colour) } });
const GREY = rgb(0.7, 0, 0);
const topicColour = (topic) => rgb(0.68, 0.135, topic.hue);
export const topicDot = (topic) => dot(topicColour(topic));

function byVenue({ venue, venues }, state) {
  // Venues come largest first. Past eight, colours cannot be told apart.
  const named = venues.filter(Boolean).slice(0, VENUE_HUES.length);
  const palette = [GREY, ...named.map((_, i) => rgb(0.67, 0.145, VENUE_HUES[i]))];
  const shade = venues.map((name) => named.indexOf(name) + 1);
  const legend = named.map((name, i) => el("a", state.link({ venue: name, paper: "" }), dot(palette[i + 1]), name));
  if (named.length < venues.length) legend.push(el("span", {}, dot(GREY), "Other or unknown"));
  return { shades: venue.map((code) => shade[code]), palette, legend };
}

function byYear({ year }) {
  // Steps are by rank, so that one very old paper does not squeeze the rest into a single colour.
  const years = [...new Set(year)].filter(Boolean).sort((a, b) => a - b);
  const ramp = years.map((_, i) => {
    const along = years.length > 1 ? i / (years.length - 1) : 0;
    return rgb(0.52 + 0.24 * along, 0.15, 255 + 175 * along);
  });
  const shade = new Map(years.map((value, i) => [value, i + 1]));
  const scale = el("span.ramp", { style: { background: `linear-gradient(90deg, ${ramp.map(css)})` } });
  const legend =
    years.length > 5
      ? [el("span", {}, String(years[0]), scale, String(years.at(-1)))]
      : years.map((value, i) => el("span", {}, dot(ramp[i]), String(value)));
  if (year.includes(null)) legend.push(el("span", {}, dot(GREY), "Unknown"));
  return { shades: year.map((value) => shade.get(value) ?? 0), palette: [GREY, ...ramp], legend };
}

const byTopic = ({ topic, topics }) => ({ shades: topic, palette: topics.map(topicColour), legend: [] });

/** Each point's place in a palette, the palette, and the nodes of its legend. */
export const colouring = (scene, by, state) => ({ topic: byTopic, venue: byVenue, year: byYear })[by](scene, state);
