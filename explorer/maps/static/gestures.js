// What the plotting library lacks: touch, the keyboard, and a lasso whose outline fits in an address.

const CORNERS = 48;
const STEP = 60;
const MOVES = {
  ArrowLeft: [STEP, 0],
  ArrowRight: [-STEP, 0],
  ArrowUp: [0, STEP],
  ArrowDown: [0, -STEP],
  "+": [0, 0, 1.4],
  "=": [0, 0, 1.4],
  "-": [0, 0, 1 / 1.4],
};

function spread(fingers) {
  const [a, b = a] = fingers.values();
  return { x: (a[0] + b[0]) / 2, y: (a[1] + b[1]) / 2, gap: Math.hypot(a[0] - b[0], a[1] - b[1]) || 1 };
}

export function listenForGestures(canvas, plot, { lassoIsOn, onTrace, onLasso, onClick, onFit }) {
  const fingers = new Map();
  const at = (event) => [event.offsetX, event.offsetY];
  let trace, start;

  canvas.addEventListener("pointerdown", (event) => {
    start = at(event);
    if (event.button === 0 && (event.shiftKey || lassoIsOn())) {
      event.preventDefault(); // no mouse events follow, so the library does not pan
      canvas.setPointerCapture(event.pointerId);
      trace = [plot.toMap(...start)];
    } else if (event.pointerType === "touch") fingers.set(event.pointerId, start);
  });

  canvas.addEventListener("pointermove", (event) => {
    if (trace) {
      trace.push(plot.toMap(...at(event)));
      onTrace(trace);
    } else if (fingers.has(event.pointerId)) {
      const before = spread(fingers);
      const after = spread(fingers.set(event.pointerId, at(event)));
      plot.move(after.x - before.x, after.y - before.y, after.gap / before.gap);
    }
  });

  for (const ending of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(ending, (event) => {
      fingers.delete(event.pointerId);
      if (!trace) return;
      const every = Math.ceil(trace.length / CORNERS);
      const outline = trace.filter((_, i) => i % every === 0);
      trace = start = undefined;
      onLasso(outline.length > 2 ? outline : undefined);
    });
  }

  // Caught on the way down, before the library can make the click into a selection of its own.
  function click(event) {
    if (event.target !== canvas) return;
    event.stopPropagation();
    if (start && Math.hypot(event.offsetX - start[0], event.offsetY - start[1]) < 5) onClick(plot.hovered());
  }
  canvas.parentElement.addEventListener("click", click, { capture: true });

  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "0") onFit();
    else if (MOVES[event.key]) plot.move(...MOVES[event.key]);
    else return;
    event.preventDefault();
  });
}
