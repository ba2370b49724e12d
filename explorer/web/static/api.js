// Calls to the server. A failure becomes an Error whose message is fit to show.
import { el } from "../../maps/static/dom.js";
import { token } from "./token.js";

// Every call names its index, so that a server started again on another one cannot be given this page's marks.
const server = { index: new URLSearchParams(location.search).get("index") ?? undefined, command: undefined };

async function call(address, options) {
  let reply;
  try {
    const headers = { ...options?.headers, Authorization: `Bearer ${await token()}` };
    reply = await fetch(`/api/${address}`, { ...options, headers });
  } catch {
    const how = server.command ? ` with: ${server.command}` : " in the terminal.";
    throw new Error(`The server is not answering. Start it again${how}`);
  }
  if (reply.ok) return reply;
  const { detail } = await reply.json().catch(() => ({}));
  throw new Error(detail ?? `The server failed (${reply.status}). Its terminal says why.`);
}

function ask(route, parameters) {
  const pairs = Object.entries({ index: server.index, ...parameters }).flatMap(([name, values]) =>
    [values].flat().map((value) => [name, value]),
  );
  return call(`${route}?${new URLSearchParams(pairs.filter(([, value]) => value !== undefined))}`);
}

const send = (method, route, body) =>
  call(route, {
    method,
    keepalive: route === "notes", // a note may be saved as the page closes
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ index: server.index, ...body }),
  });

const withNotices = async (reply) => ({
  found: await reply.json(),
  notices: JSON.parse(reply.headers.get("X-Notices") ?? "[]"),
});

export const get = async (route, parameters) => (await ask(route, parameters)).json();

export const put = (route, body) => send("PUT", route, body);

export const getIds = async (filters) => withNotices(await ask("ids", filters));

export const getHits = async (route, body) => withNotices(await send("POST", route, body));

export async function getStatus() {
  const status = await get("status");
  Object.assign(server, { index: status.name, command: status.command });
  return status;
}

/** Papers by id, asked for in batches so that no address grows too long. */
export async function getPapers(ids, index = server.index) {
  const batches = Array.from({ length: Math.ceil(ids.length / 50) }, (_, i) => ids.slice(50 * i, 50 * i + 50));
  return (await Promise.all(batches.map((id) => get("papers", { id, index })))).flat();
}

/** Hand the browser the file that a route replies with. */
export async function download(route, body) {
  const reply = await send("POST", route, body);
  const name = reply.headers.get("Content-Disposition").match(/filename="(.*)"/)[1];
  const href = URL.createObjectURL(await reply.blob());
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
