// Calls to the server. A failure becomes an Error whose message is fit to show.

async function call(address, options) {
  let reply;
  try {
    reply = await fetch(address, options);
  } catch {
    throw new Error("The server is not answering. Start it again with: paper-explorer serve");
  }
  if (reply.ok) return reply;
  const { detail } = await reply.json().catch(() => ({}));
  throw new Error(detail ?? `The server failed (${reply.status}). Its terminal says why.`);
}

function address(route, parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([name, values]) => [values].flat().map((value) => [name, value]));
  return `/api/${route}?${new URLSearchParams(pairs.filter(([, value]) => value !== undefined && value !== ""))}`;
}

export const get = async (route, parameters) => (await call(address(route, parameters))).json();

export async function getHits(route, parameters) {
  const reply = await call(address(route, parameters));
  return { hits: await reply.json(), nothingClose: reply.headers.has("X-Nothing-Close") };
}

/** Papers by id, asked for in batches so that no address grows too long. */
export async function getPapers(ids) {
  const batches = Array.from({ length: Math.ceil(ids.length / 50) }, (_, i) => ids.slice(50 * i, 50 * i + 50));
  return (await Promise.all(batches.map((id) => get("papers", { id })))).flat();
}

export const putMark = (id, mark) =>
  call("/api/marks", {
    method: "PUT",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ids: [id], mark }),
  });
