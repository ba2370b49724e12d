// The draft that the reader has dropped or pasted. It is kept in this page only, and never in the address.
import { el, icon, iconButton } from "../../maps/static/dom.js";

const LARGEST = 45_000_000; // bytes; in base64, a little under what the server takes

const base64Of = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. For a folder, drop its files or a zip.`));
    reader.readAsDataURL(file);
  });

/** `onSend` is called when there is a new draft to rank against, and `onFault` with a message. */
export function createDraft({ onSend, onFault }) {
  const files = new Map();
  let sent;
  const label = "Or paste your draft, with its references";
  const text = el("textarea", { rows: 4, placeholder: label, "aria-label": label, spellcheck: "false" });
  const chosen = el("div.files");
  const picker = el("input.voice", { type: "file", multiple: true, onchange: () => add([...picker.files]) });

  function send() {
    const chip = (name) => {
      const remove = () => (files.delete(name), picker.focus(), send());
      return el("span.chip", {}, name, iconButton("close", `Remove ${name}`, { onclick: remove }));
    };
    chosen.replaceChildren(...[...files.keys()].map(chip));
    sent = files.size || text.value.trim() ? { text: text.value, files: Object.fromEntries(files) } : undefined;
    onSend();
  }

  async function add(dropped) {
    picker.value = ""; // so that the same file can be chosen again, after an edit
    try {
      if (dropped.reduce((sum, { size }) => sum + size, 0) > LARGEST) {
        throw new Error(`That is over ${LARGEST / 1e6} MB. Leave out the figures.`);
      }
      for (const file of dropped) files.set(file.name, await base64Of(file));
      send();
    } catch (error) {
      onFault(error.message);
    }
  }

  // Anywhere on the page: a file that missed would make the browser leave the page to show it.
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => hasFiles(event) && (event.preventDefault(), add([...event.dataTransfer.files])));

  const form = el(
    "form.draft",
    { onsubmit: (event) => (event.preventDefault(), send()) },
    el(
      "label.drop",
      {},
      picker,
      el("strong", {}, "Drop or choose a draft and its bibliography"),
      "LaTeX, Word, PDF, Markdown, Typst or a zip. It stays on this machine.",
    ),
    chosen,
    text,
    el("button.button", {}, icon("search"), "Find what it does not cite"),
  );
  return { form, sent: () => sent };
}
