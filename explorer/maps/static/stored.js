// A value in the browser's storage. Where that is denied, as it may be to a saved file, it lasts until the page closes.

/** `storage` is "localStorage" or "sessionStorage". */
export function stored(name, storage = "localStorage") {
  const key = `paper-explorer-${name}`;
  let unsaved;
  return {
    get() {
      try {
        return unsaved ?? window[storage].getItem(key) ?? "";
      } catch {
        return "";
      }
    },
    set(value) {
      try {
        window[storage].setItem(key, value);
      } catch {
        unsaved = value;
      }
    },
  };
}
