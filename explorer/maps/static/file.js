// The entry point of a saved page.
import { mountViewer } from "./viewer.js";

mountViewer(document.body, JSON.parse(document.getElementById("data").textContent), { place: "#", keys: document });
