/* What the user has entered, and the link that restores it. */

/** @typedef {{ model: string, options: Record<string, string[]>, data: string | null }} Exercise */
/** @typedef {{ name: string, label: string, heading: string, placeholder: string, count: "Switch" | "One" | "Many" | "List", choices: string[], isPath: boolean }} Spec */
/** @typedef {{ name: string, title: string, required: string[], severalY: boolean, constants: string[], priors: string[], options: string[] }} Model */
/** @typedef {{ title: string, analyses: { title: string, exercise: Exercise }[] }} Lesson */
/** @typedef {{ words: Record<string, string>, languages: [string, string][], models: Model[], options: Spec[], lessons: Lesson[] }} Catalogue */
/** @typedef {{ name: string, listed: string, kind: string, cells: string[], labels: string[] }} Column */
/** @typedef {{ columns: Column[], questions: { text: string, exercise: Exercise }[] }} Survey */
/** @typedef {{ message: string, excerpt?: string[] }} Fault */

export const TYPED = "data.csv";

export const state = {
  language: navigator.language.startsWith("ko") ? "ko" : "en",
  /** @type {Catalogue} */
  catalogue: { words: {}, languages: [], models: [], options: [], lessons: [] },
  model: "",
  /** @type {Record<string, string[]>} */
  options: {},
  /** The typed or pasted table, unless there is a file. */
  text: "",
  /** @type {File | null} */
  file: null,
  /** The files that options name. @type {Map<string, File>} */
  extras: new Map(),
  /** @type {Survey | null} */
  survey: null,
  /** Whether the model follows the first suggestion, as it does until the user chooses. */
  isGuessed: true,
};

/**
 * Tells the page what has changed: a `value` alone, or the `form` too, or the `table` as well.
 * @param {"value" | "form" | "table"} detail
 */
export function changed(detail) {
  dispatchEvent(new CustomEvent("lab-change", { detail }));
}

/**
 * @param {string} key
 * @param {string | number} [value]
 */
export function say(key, value = "") {
  return (state.catalogue.words[key] ?? key).replace("{}", () => String(value));
}

/** @param {string} name */
export function specOf(name) {
  return state.catalogue.options.find((spec) => spec.name === name);
}

export function chosenModel() {
  return state.catalogue.models.find((model) => model.name === state.model);
}

/**
 * @param {string} name
 * @param {string[]} values
 * @param {"value" | "form"} [reach]
 */
export function setOption(name, values, reach = "value") {
  if (values.length) state.options[name] = values;
  else delete state.options[name];
  const isReading = specOf(name)?.heading === "reading-the-table";
  state.isGuessed &&= isReading;
  changed(isReading ? "table" : reach);
}

/**
 * Takes another model and its options, and goes on reading the table as before.
 * @param {Exercise} exercise
 */
export function adopt({ model, options }) {
  const isOfOtherColumn = (/** @type {string} */ name) => name === "success" && `${options.y}` !== `${state.options.y}`;
  const reading = Object.entries(state.options).filter(([name]) => specOf(name)?.heading === "reading-the-table" && !isOfOtherColumn(name));
  Object.assign(state, { model, options: { ...Object.fromEntries(reading), ...structuredClone(options) } });
}

/** @param {Exercise} exercise */
export function load({ model, options, data }) {
  Object.assign(state, { model, options: structuredClone(options), text: data ?? "", file: null, isGuessed: !model });
  changed("table");
}

/** @returns {[name: string, content: Blob] | null} */
export function currentTable() {
  if (state.file) return [state.file.name, state.file];
  return state.text.trim() ? [TYPED, new Blob([state.text])] : null;
}

/**
 * The other half of `Exercise::fragment`. The core checks the model and the options.
 * @param {string} fragment
 * @returns {{ language: string | null, exercise: Exercise } | null} `null` if it is no link of this format
 */
export function parseLink(fragment) {
  try {
    decodeURIComponent(fragment);
  } catch {
    return null;
  }
  const pairs = new URLSearchParams(fragment);
  if (pairs.get("v") !== "1") return null;
  const names = [...new Set(pairs.keys())].filter((name) => !["v", "lang", "model", "data"].includes(name));
  const options = Object.fromEntries(names.map((name) => [name, pairs.getAll(name)]));
  return { language: pairs.get("lang"), exercise: { model: pairs.get("model") ?? "", options, data: pairs.get("data") } };
}
