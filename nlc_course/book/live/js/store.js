// What a reader has typed, kept by the browser. This is format 1 of docs/architecture.md: readers
// keep these entries across releases, so a field may be added but none changed.

/** @typedef {{code?: string, beforeReset?: string}} Entry `code` is absent until it is edited */

/** @param {string} box @returns {Entry} */
export function recall(box) {
  try {
    return JSON.parse(localStorage.getItem(`nlc-live:1:${box}`) ?? "{}") ?? {};
  } catch {
    return {};
  }
}

/** Whether it could be kept. @param {string} box @param {Entry} entry */
export function keep(box, entry) {
  try {
    localStorage.setItem(`nlc-live:1:${box}`, JSON.stringify(entry));
    return true;
  } catch {
    return false;
  }
}
