// What a pointer on the map means. Whatever is drawn on top wins, and a lit paper wins over a faded one.

/** The item whose `distance` is least, if that is at most `most`. */
function nearest(items, distance, most) {
  let found;
  for (const item of items) {
    const here = distance(item);
    if (here <= most) [found, most] = [item, here];
  }
  return found;
}

/** { point }, { topic }, { detail }, a paper of the library that is on top, or undefined. */
export function pick([left, top], reach, { scene, view, camera, beads, labels }) {
  const here = camera.toMap(left, top);
  const fromCentre = ({ cx, cy }) => Math.hypot(cx - left, cy - top);
  const fromPlace = ({ x, y }) => Math.hypot(x - here.x, y - here.y) * camera.scale();
  function among(points) {
    const squared = (point) => (scene.x[point] - here.x) ** 2 + (scene.y[point] - here.y) ** 2;
    const point = nearest(points, squared, (reach / camera.scale()) ** 2);
    return point === undefined ? undefined : { point };
  }
  const under = beads.filter((bead) => fromCentre(bead) <= bead.r);
  const bead = under.find(({ rank }) => rank) ?? nearest(under, fromCentre, Infinity);
  return (
    bead ??
    nearest(view.onTop?.papers ?? [], fromPlace, 6) ??
    labels.at([left, top]) ??
    nearest(beads, (each) => fromCentre(each) - each.r, reach) ??
    among(view.lit ?? []) ??
    among(scene.points)
  );
}
