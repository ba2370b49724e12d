// The server's token. It comes in the address once, and is then kept in storage that only this port's pages can read.
import { stored } from "../../maps/static/stored.js";

const kept = stored("token");
let arrived;

/** Keep the token that the server gives for this one. A wrong one leaves the stored one alone. */
export function offerToken(given) {
  async function exchange() {
    const reply = await fetch("/api/token", { method: "POST", headers: { Authorization: `Bearer ${given}` } });
    if (reply.ok) kept.set((await reply.json()).token);
  }
  return (arrived = exchange().catch(() => {}));
}

export async function token() {
  await arrived;
  return kept.get();
}

// Out of the address at once, so that no bookmark, screenshot or copied link carries it.
const address = new URL(location);
if (address.searchParams.has("token")) {
  offerToken(address.searchParams.get("token"));
  address.searchParams.delete("token");
  history.replaceState(history.state, "", address);
}
