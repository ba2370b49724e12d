// The server's token. It comes in the address once, and is then kept in storage that only this port's pages can read.
const KEY = "paper-explorer-token";

let held; // for a browser that denies storage
let arrived;

function remember(value) {
  try {
    localStorage.setItem(KEY, value);
  } catch {
    held = value;
  }
}

function recall() {
  try {
    return held ?? localStorage.getItem(KEY) ?? "";
  } catch {
    return "";
  }
}

/** Keep the token that the server gives for this one. A wrong one leaves the stored one alone. */
export function offerToken(given) {
  const exchange = async () => {
    const reply = await fetch("/api/token", { method: "POST", headers: { Authorization: `Bearer ${given}` } });
    if (reply.ok) remember((await reply.json()).token);
  };
  return (arrived = exchange().catch(() => {}));
}

export async function token() {
  await arrived;
  return recall();
}

// Out of the address at once, so that no bookmark, screenshot or copied link carries it.
const address = new URL(location);
if (address.searchParams.has("token")) {
  offerToken(address.searchParams.get("token"));
  address.searchParams.delete("token");
  history.replaceState(history.state, "", address);
}
