// The API's reference, drawn from its OpenAPI description, with a form to try each route that only reads.
import { el } from "../../maps/static/dom.js";

function field({ name, required, description, schema }) {
  const { enum: choices, maximum } = schema.anyOf?.[0] ?? schema;
  const placeholder = choices?.join(" | ") ?? schema.default;
  const note = [description, maximum && `At most ${maximum}.`, required && "Required."].filter(Boolean).join(" ");
  return el("label", {}, el("code", {}, name), el("input", { name, placeholder }), el("span.meta", {}, note));
}

function route(path, method, { description, parameters = [] }) {
  const answer = el("pre", { hidden: true, tabindex: 0 });
  async function onsubmit(event) {
    event.preventDefault();
    const given = new URLSearchParams([...new FormData(event.target)].filter(([, value]) => value));
    const filled = path.replace(/\{(\w+)\}/, (_, name) => encodeURIComponent(given.get(name) ?? ""));
    const address = filled === path ? `${path}?${given}` : filled;
    const reply = await fetch(address);
    const text = reply.headers.get("Content-Type").includes("json")
      ? JSON.stringify(await reply.json(), null, 2)
      : await reply.text();
    answer.textContent = `GET ${address}\n${reply.status} ${reply.statusText}\n\n${text.slice(0, 20000)}`;
    answer.hidden = false;
  }
  return el(
    "section",
    {},
    el("h2", {}, el("code", {}, `${method.toUpperCase()} ${path}`)),
    el("p", {}, description),
    method === "get" && el("form", { onsubmit }, parameters.map(field), el("button.button", {}, "Try it")),
    answer,
  );
}

async function start() {
  const { info, paths } = await (await fetch("/openapi.json")).json();
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map((entry) => route(path, ...entry)),
  );
  const links = [
    el("a", { href: "/openapi.json" }, "OpenAPI description"),
    " · ",
    el("a", { href: "/" }, "The explorer"),
  ];
  document.body.append(
    el(
      "div.explorer.docs",
      {},
      el("h1", {}, `HTTP API ${info.version}`),
      el("p", {}, info.description),
      el("p", {}, links),
      routes,
    ),
  );
}

start();
