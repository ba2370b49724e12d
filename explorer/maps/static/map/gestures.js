// Mouse, fingers and keys on the map. Positions are pixels from its top left corner.

const CORNERS = 48; // of a lasso, so that its outline fits in an address
const STEP = 60;
const PANS = { ArrowLeft: [STEP, 0], ArrowRight: [-STEP, 0], ArrowUp: [0, STEP], ArrowDown: [0, -STEP] };
const ZOOMS = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 };

/** How far a pointer may be from what it means, or slip during a tap. */
const reachOf = (event) => (event.pointerType === "touch" ? 14 : 6);

/** The middle of one or two pointers, and the distance between them. */
function grip(pointers) {
  const [a, b = a] = pointers.values();
  return { x: (a[0] + b[0]) / 2, y: (a[1] + b[1]) / 2, gap: Math.hypot(a[0] - b[0], a[1] - b[1]) || 1 };
}

/** `onHover` and `onTap` are given a position and a reach; `onHover` gets none when the pointer leaves. */
export function listenForGestures(surface, camera, { lassoIsOn, onTrace, onLasso, onHover, onTap, onFit }) {
  const pointers = new Map();
  let trace, tapStart;

  function at(event) {
    const { left, top } = surface.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, at(event));
    const alone = pointers.size === 1;
    trace = alone && (event.shiftKey || lassoIsOn()) ? [camera.toMap(...at(event))] : undefined;
    tapStart = alone && !trace ? at(event) : undefined;
    onHover();
    onTrace(trace);
  });

  surface.addEventListener("pointermove", (event) => {
    const [x, y] = at(event);
    if (!pointers.has(event.pointerId)) return event.pointerType === "touch" || onHover([x, y], reachOf(event));
    if (trace) return onTrace((trace = [...trace, camera.toMap(x, y)]));
    if (tapStart && Math.hypot(x - tapStart[0], y - tapStart[1]) < reachOf(event)) return;
    tapStart = undefined;
    const before = grip(pointers);
    const after = grip(pointers.set(event.pointerId, [x, y]));
    camera.pan(after.x - before.x, after.y - before.y);
    if (pointers.size > 1) camera.zoom(after.gap / before.gap, [after.x, after.y]);
  });

  function release(event) {
    if (!pointers.delete(event.pointerId)) return;
    const [outline, tapped, finished] = [trace, tapStart, event.type === "pointerup"];
    trace = tapStart = undefined;
    onTrace(undefined);
    if (finished && tapped) onTap(tapped, reachOf(event));
    if (finished && outline?.length > 2)
      onLasso(outline.filter((_, i) => i % Math.ceil(outline.length / CORNERS) === 0));
  }
  surface.addEventListener("pointerup", release);
  surface.addEventListener("pointercancel", release);
  surface.addEventListener("pointerleave", () => onHover());

  function wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    camera.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), at(event)); // a trackpad's pinch comes with Ctrl
  }
  surface.addEventListener("wheel", wheel, { capture: true, passive: false });

  surface.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "0") onFit();
    else if (PANS[event.key]) camera.pan(...PANS[event.key]);
    else if (ZOOMS[event.key]) camera.zoom(ZOOMS[event.key]);
    else return;
    event.preventDefault();
  });
}
