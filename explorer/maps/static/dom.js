// Every node is built here. Children are appended and never parsed, so a paper's text cannot become markup.

/** Give a node its one handler for a type of event, in place of any that it had. */
export function listen(node, type, handler) {
  node.handlers ??= {};
  if (!(type in node.handlers)) node.addEventListener(type, (event) => node.handlers[type]?.(event));
  node.handlers[type] = handler;
}

/** `properties` are what no attribute holds, such as a field's present `value`. */
function fill(node, { properties, style = {}, ...attributes }, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) listen(node, name.slice(2), value);
    else if (value !== undefined && value !== null && value !== false) node.setAttribute(name, value);
  }
  for (const rule of Object.entries(style)) node.style.setProperty(...rule);
  node.append(...present(children));
  return properties ? Object.assign(node, properties, { properties }) : node;
}

/** Flatten nested lists, and drop the gaps that `condition && node` leaves. */
export const present = (nodes) => nodes.flat(Infinity).filter(Boolean);

/** `el("a.title", { href }, "text")` */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const ICONS = {
  back: "M14 6l-6 6 6 6",
  cite: "M5 8h5v5c0 2-1 3.5-3.5 4M5 8v5h5M14 8h5v5c0 2-1 3.5-3.5 4M14 8v5h5",
  close: "M7 7l10 10M17 7L7 17",
  collect: "M7 4h10v16l-5-4-5 4z",
  disliked: "M12 4a8 8 0 100 16 8 8 0 000-16zM6.4 6.4l11.2 11.2",
  down: "M7 10l5 5 5-5",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  filter: "M4 7h16M7 12h10M10 17h4",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  lasso:
    "M7 14.5C5 13.5 4 12 4 10c0-3.3 3.6-6 8-6s8 2.7 8 6-3.6 6-8 6h-1M9 13.5a2 2 0 100 4 2 2 0 000-4zM9 17.5c0 2-1 3-3 3.5",
  liked: "M12 19.5S4 15 4 9.3A4.3 4.3 0 0112 7a4.3 4.3 0 018 2.3c0 5.7-8 10.2-8 10.2z",
  map: "M4 6.5L9.5 4.5l5 2L20 4.5v13l-5.5 2-5-2-5.5 2zM9.5 4.5v13M14.5 6.5v13",
  minus: "M6 12h12",
  outside: "M8 16l8-8M9 8h7v7",
  plus: "M6 12h12M12 6v12",
  refresh: "M19 12a7 7 0 11-2.1-5M19 4v4h-4",
  search: "M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.5 15.5L20 20",
  similar: "M9 6.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11zM15 6.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11z",
  target: "M12 7a5 5 0 100 10 5 5 0 000-10zM12 3v4M12 17v4M3 12h4M17 12h4",
  theme: "M19.5 14.5A8 8 0 019.5 4.5a8 8 0 1010 10z",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export const iconButton = (name, label, attributes) =>
  el("button.plain", { type: "button", title: label, "aria-label": label, ...attributes }, icon(name));

export const dot = (colour) => el("span.dot", { style: { background: colour } });

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export const number = (value) => value.toLocaleString("en");

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const shorten = (text, length) => (text.length > length ? `${text.slice(0, length - 1).trimEnd()}…` : text);
