// Files that the reader drops or chooses. Each is { name, file }, and its name may have the folders that it was in.
import { count, number } from "../../maps/static/dom.js";

const base64Of = ({ name, file }) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve([name, reader.result.split(",")[1] ?? ""]);
    reader.onerror = () => reject(new Error(`${name} cannot be read.`));
    reader.readAsDataURL(file);
  });

/** The [name, base64] of each file. Beyond the limits, nothing is read, and the error ends with the `remedy`. */
export function encoded(files, { megabytes, most, remedy }) {
  const size = files.reduce((sum, { file }) => sum + file.size, 0) / 1e6;
  if (size > megabytes || files.length > most) {
    const limit = `${megabytes} MB in ${count(most, "file")}`;
    throw new Error(
      `That is ${number(Math.ceil(size))} MB in ${count(files.length, "file")}; the limit is ${limit}. ${remedy}`,
    );
  }
  return Promise.all(files.map(base64Of));
}

const asPromise = (start) => new Promise(start);

async function filesBelow(entry) {
  if (entry.isFile) return [{ name: entry.fullPath.slice(1), file: await asPromise(entry.file.bind(entry)) }];
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await asPromise(reader.readEntries.bind(reader))).length;) {
    for (const each of some) if (!each.name.startsWith(".")) found.push(...(await filesBelow(each)));
  }
  return found;
}

const named = (file) => ({ name: file.name, file });

/** The files of an <input>, which is emptied so that the same file can be chosen again after an edit. */
export function chosenIn(input) {
  const files = [...input.files].map(named);
  input.value = "";
  return files;
}

/** Anywhere on the page: a file that missed would make the browser leave the page to show it. */
export function listenForDrops(onFiles, onFault) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const open = (item, entry = item.webkitGetAsEntry()) =>
    entry?.isDirectory ? filesBelow(entry) : [named(item.getAsFile())];
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    Promise.all(items.map((item) => open(item))).then((found) => onFiles(found.flat()), onFault);
  });
}
