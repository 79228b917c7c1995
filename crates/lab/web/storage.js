/* Keeps the entries through a reload. Session storage belongs to one tab and ends with it. */

import { hasWork, state } from "./state.js";

/** Browsers allow about five million characters, and writing them at every key would slow the typing. */
const LONGEST_STORED = 1e6;

/** Two frames of one course page share the storage, and differ in their links. */
function storageKey() {
  return `conjugate-lab-1 ${location.href}`;
}

/** @param {BeforeUnloadEvent} event */
function askBeforeLeaving(event) {
  if (hasWork()) event.preventDefault();
}

/** A file's contents are not stored, so the lab asks for it again. */
export function storeEntries() {
  const { file, typed } = state.entries;
  const entries = { ...state.entries, file: file && { ...file, content: null }, extras: {} };
  addEventListener("beforeunload", askBeforeLeaving);
  try {
    sessionStorage.removeItem(storageKey());
    if (typed.text.length > LONGEST_STORED) return;
    sessionStorage.setItem(storageKey(), JSON.stringify({ language: state.language, entries }));
    removeEventListener("beforeunload", askBeforeLeaving);
  } catch {
    // The storage is full or forbidden, so the browser will ask before it leaves the page.
  }
}

/** @returns {{ language: string, entries: import("./state.js").Entries } | null} */
export function storedEntries() {
  try {
    return JSON.parse(sessionStorage.getItem(storageKey()) ?? "null");
  } catch {
    return null;
  }
}

/** Whether the user has just followed the link in the address, and has not merely reloaded it or come back to it. */
export function isNewVisit() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  // A frame cannot tell, since reloading the page around it is a new visit to the frame.
  return window === top && navigation?.type === "navigate";
}
