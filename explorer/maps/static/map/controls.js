// The buttons and the legend that float over the map.
import { el, iconButton, present } from "../dom.js";
import { COLOURINGS, legendOf } from "./colours.js";

export function createControls(state, { onZoom, onFit, onFitList }) {
  const choices = COLOURINGS.map((by) => el("button", { onclick: () => state.set({ colour: by }) }, by));
  const lasso = iconButton("lasso", "Lasso (or drag with Shift)", {
    "aria-pressed": "false",
    onclick: () => (lasso.ariaPressed = lasso.ariaPressed !== "true"),
  });
  const fitList = iconButton("target", "Zoom to the listed papers", { onclick: onFitList });
  const tools = [
    lasso,
    iconButton("plus", "Zoom in", { onclick: () => onZoom(2) }),
    iconButton("minus", "Zoom out", { onclick: () => onZoom(0.5) }),
    iconButton("fit", "Show the whole map", { onclick: onFit }),
    fitList,
  ];
  const layers = el("select", { "aria-label": "Show on top", onchange: () => state.set({ over: layers.value }) });
  const [legend, onTop] = [el("div.legend"), el("label.layers", {}, el("span.diamond"), layers)];
  const nodes = [
    el("div.control.colours", { role: "group", "aria-label": "Colour by" }, choices),
    el("div.control.tools", {}, tools),
    el("div.keys", {}, onTop, legend),
  ];

  function offerLayers(offered, chosen) {
    const options = [{ value: "nothing", name: "Nothing on top" }, ...offered];
    if (layers.offered !== JSON.stringify(options)) {
      layers.offered = JSON.stringify(options); // rebuilding would close the list, if the reader has it open
      layers.replaceChildren(...options.map(({ value, name }) => el("option", { value }, name)));
    }
    layers.value = chosen ?? "nothing";
    onTop.hidden = !offered.length;
  }

  function update(paint, view) {
    choices.forEach((choice, i) => (choice.ariaPressed = COLOURINGS[i] === paint.by));
    fitList.disabled = !view.lit?.length;
    offerLayers(view.layers ?? [], view.onTop?.value);
    const lineKey = (points, name, text) => points?.length > 0 && el("span", {}, el(`span.line.${name}`), text);
    const focused = [...legend.children].indexOf(legend.getRootNode().activeElement);
    const lines = [lineKey(view.cites, "cites", "It cites"), lineKey(view.citedBy, "cited-by", "Cites it")];
    legend.replaceChildren(...present([legendOf(paint, state), lines]));
    legend.children[focused]?.focus();
  }

  return {
    nodes,
    update,
    lassoIsOn: () => lasso.ariaPressed === "true",
    endLasso: () => (lasso.ariaPressed = false),

    /** The rectangles that labels must keep clear of. */
    boxes(host) {
      const { left, top } = host.getBoundingClientRect();
      return [nodes[0], nodes[1], onTop, legend]
        .map((node) => node.getBoundingClientRect())
        .map((box) => [box.left - left, box.top - top, box.right - left, box.bottom - top]);
    },
  };
}
