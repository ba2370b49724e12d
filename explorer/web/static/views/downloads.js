// Buttons that save what is listed as a file.
import { el, icon } from "../../../maps/static/dom.js";
import { download } from "../api.js";

/** `formats` has each button's name by its format. `body` is the rest of the request to `route`. */
export function downloads(route, body, { say }, formats = { bibtex: "BibTeX", csv: "CSV" }) {
  const save = (format) =>
    download(route, { ...body, format }).catch((error) =>
      say(error.message, [{ label: "Try again", run: () => (say(), save(format)) }]),
    );
  return Object.entries(formats).map(([format, name]) =>
    el("button.quiet", { title: `Download as ${name}`, onclick: () => save(format) }, icon("download"), name),
  );
}
