// Calls to the server. A failure becomes an Error whose message is fit to show. It also has the reply's `status`, the
// server's name for its `kind`, and whether the request was `refused`, so that sending it again would not help.
import { el } from "../../maps/static/dom.js";
import { token } from "./token.js";

const LONGEST_KEPT_ALIVE = 15_000; // characters; a browser refuses to keep a body of over 64 kB alive
const LONGEST_QUERY = 8000; // characters of ids in one address

// Every call names its index, so that a server started again on another one cannot be given this page's marks.
const server = { index: new URLSearchParams(location.search).get("index") ?? undefined, status: undefined };

async function call(address, options) {
  let reply;
  try {
    const headers = { "Content-Type": "application/json", Authorization: `Bearer ${await token()}` };
    reply = await fetch(`/api/${address}`, { ...options, headers });
  } catch {
    const how = server.status ? ` with: ${server.status.command}` : " in the terminal.";
    throw new Error(`The server is not answering. Start it again${how}`);
  }
  if (reply.ok) return reply;
  const [{ status }, kind] = [reply, reply.headers.get("X-Error")];
  const { detail } = await reply.json().catch(() => ({}));
  const refused = status < 500 && status !== 401 && kind !== "UnknownIndex";
  const message = detail ?? `The server failed (${status}). Its terminal says why.`;
  throw Object.assign(new Error(message), { status, kind, refused });
}

function ask(route, parameters) {
  const pairs = Object.entries({ index: server.index, ...parameters }).flatMap(([name, values]) =>
    [values].flat().map((value) => [name, value]),
  );
  return call(`${route}?${new URLSearchParams(pairs.filter(([, value]) => value !== undefined))}`);
}

function send(method, route, values) {
  const body = JSON.stringify({ index: server.index, ...values });
  const keepalive = method === "PUT" && body.length < LONGEST_KEPT_ALIVE; // it may be sent as the page closes
  return call(route, { method, body, keepalive });
}

const withNotices = async (reply) => ({
  found: await reply.json(),
  notices: JSON.parse(reply.headers.get("X-Notices") ?? "[]"),
});

export const get = async (route, parameters) => (await ask(route, parameters)).json();

export const post = (route, body) => send("POST", route, body);

/** Make a change. Returns its number in the index's history, or 0 if nothing changed. */
export const change = async (route, body) => Number((await send("PUT", route, body)).headers.get("X-Change"));

export const getList = async (route, parameters) => withNotices(await ask(route, parameters));

export const postList = async (route, body) => withNotices(await post(route, body));

export const openIndex = (name, create = false) => post("indexes", { index: undefined, name, create });

export async function getStatus() {
  server.status = await get("status").catch(async (error) => {
    // A bookmark, or a restart, may find that the server has not opened this index. One with a name can be.
    const hasName = !server.status || !/[/\\]/.test(server.status.index_option);
    if (error.kind !== "UnknownIndex" || !hasName) throw error;
    await openIndex(server.index);
    return get("status");
  });
  server.index = server.status.name;
  return server.status;
}

/** Those of some papers that exist, asked for in batches so that no address grows too long. */
export async function getPapers(ids, index = server.index) {
  const size = Math.min(100, Math.ceil(LONGEST_QUERY / Math.max(1, ...ids.map((id) => id.length))));
  const batches = Array.from({ length: Math.ceil(ids.length / size) }, (_, i) => ids.slice(size * i, size * (i + 1)));
  return (await Promise.all(batches.map((id) => get("papers", { id, index })))).flat();
}

/** Hand the browser the file that a route replies with. */
export async function download(route, body) {
  const reply = await post(route, body);
  const name = reply.headers.get("Content-Disposition").match(/filename="(.*)"/)[1];
  const href = URL.createObjectURL(await reply.blob());
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
