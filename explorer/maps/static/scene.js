// The columns that explorer/maps/scene.py writes. A "point" is a paper's position in them, and a "place" is { x, y }.
import { COLOURINGS, paintBy } from "./map/colours.js";
import { several } from "./state.js";

function contains(polygon, x, y) {
  let inside = false;
  for (let i = 0, j = polygon.length - 1; i < polygon.length; j = i++) {
    const [a, b] = [polygon[i], polygon[j]];
    if (a[1] > y !== b[1] > y && x < a[0] + ((b[0] - a[0]) * (y - a[1])) / (b[1] - a[1])) inside = !inside;
  }
  return inside;
}

/** An area is a lasso's outline, written short enough for an address: `x_y_x_y…`, in ten-thousandths. */
export const toArea = (polygon) =>
  polygon
    .flat()
    .map((value) => Math.round(value * 1e4))
    .join("_");

export function toPolygon(area) {
  const values = area.split("_").map((value) => Number(value) / 1e4 || 0);
  return Array.from({ length: values.length >> 1 }, (_, i) => values.slice(2 * i, 2 * i + 2));
}

/** `usualColour` is what the colours stand for until the reader chooses. */
export function readScene(columns, usualColour = "topic") {
  const { ids, titles, x, y, topic, topics, venue, venues, year, typicality, libraries } = columns;
  const points = ids.map((_, point) => point);
  const byId = new Map(ids.map((id, point) => [id, point]));
  const paints = {};
  const paper = (point) => ({ id: ids[point], title: titles[point], venue: venues[venue[point]], year: year[point] });
  const place = (point) => ({ x: x[point], y: y[point] });
  const findLibrary = (name) => libraries.find((each) => each.name === name);

  function testOf(state) {
    const [polygon, wanted] = [state.area && toPolygon(state.area), several(state.venue)];
    return (atX, atY, itsVenue, point) =>
      (!state.topic || String(topics[topic[point]]?.id) === state.topic) &&
      (!wanted.length || wanted.includes(itsVenue)) &&
      (!polygon || contains(polygon, atX, atY));
  }

  return {
    ...columns,
    points,
    paper,
    place,
    find: (id) => byId.get(id),
    findAll: (some) => some.map((id) => byId.get(id)).filter((point) => point !== undefined),
    findTopic: (id) => topics.find((each) => String(each.id) === id),
    findLibrary,
    topicOf: (id) => topics[topic[byId.get(id)]],

    /** The colours that a state asks for. The map, its legend and the list all take theirs from here. */
    paint({ colour }) {
      const by = COLOURINGS.includes(colour) ? colour : usualColour;
      return (paints[by] ??= paintBy(by, columns));
    },

    /** The points that agree with a state's topic, venues and area. A topic's most typical come first. */
    where(state) {
      const passes = testOf(state);
      const found = points.filter((point) => passes(x[point], y[point], venues[venue[point]], point));
      return state.topic ? found.sort((a, b) => typicality[a] - typicality[b]) : found;
    },

    /** The same for a library's papers, each of which has the topic of its nearest point. */
    libraryWhere(name, state) {
      const passes = testOf(state);
      const papers = findLibrary(name)?.papers ?? [];
      return papers.filter((each) => passes(each.x, each.y, each.venue, each.same ?? each.near[0]?.[0]));
    },
  };
}
