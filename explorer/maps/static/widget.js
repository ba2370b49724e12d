// The entry point of the notebook widget. A shadow root keeps the notebook's styles and ours apart.
import { el } from "./dom.js";
import { mountViewer } from "./viewer.js";

export function render({ model, el: output }) {
  const host = el("div", { style: { height: "600px" }, "data-lm-suppress-shortcuts": "true" }); // keys typed here are not Jupyter's
  const shadow = host.attachShadow({ mode: "open" });
  shadow.append(el("style", {}, model.get("styles")));
  output.append(host);

  function onLasso(points) {
    model.set("lassoed", points);
    model.save_changes();
  }
  const frame = mountViewer(shadow, JSON.parse(model.get("data")), { place: null, keys: host, onLasso });
  frame.root.classList.add("inline");
  const { jpThemeLight } = document.body.dataset;
  if (jpThemeLight) frame.root.style.colorScheme = jpThemeLight === "true" ? "light" : "dark";
  return frame.destroy;
}
