/* What the user has entered. Entries are replaced and never altered, so any earlier ones can come back. */

/** @typedef {Record<string, string[]>} Options */
/** @typedef {{ model: string, options: Options, data: string | null }} Exercise */
/** @typedef {{ name: string, label: string, heading: string, placeholder: string, count: "Switch" | "One" | "Many" | "List", choices: string[], isPath: boolean }} Spec */
/** @typedef {{ name: string, title: string, required: string[], severalY: boolean, constants: string[], priors: string[], options: string[] }} Model */
/** @typedef {{ title: string, analyses: { title: string, exercise: Exercise }[] }} Lesson */
/** @typedef {{ words: Record<string, string>, languages: [string, string][], models: Model[], options: Spec[], lessons: Lesson[] }} Catalogue */
/** @typedef {{ name: string, kind: string, cells: string[], labels: string[], opposite: string | null }} Column */
/** @typedef {{ columns: Column[], questions: { text: string, exercise: Exercise }[] }} Survey */
/** @typedef {{ message: string, excerpt?: string[] }} Fault */

/**
 * A model and its options, except those that say how the table is read.
 * @typedef {object} Question
 * @property {string} model
 * @property {Options} options
 * @property {Column[] | null} columns those of the last table that it suited, if there has been one
 * @property {boolean} isGuessed whether it follows the first suggestion, as it does until the user chooses
 * @property {boolean} [awaitsColumns] whether it was put aside because a table lacked its columns, and not by the user
 */

/**
 * A chosen file, with its own reading options.
 * @typedef {object} ChosenFile
 * @property {string} name
 * @property {number} size
 * @property {File | null} content `null` once the browser no longer lets the lab read it
 * @property {Options} reading
 */

/**
 * @typedef {object} Entries
 * @property {{ text: string, reading: Options }} typed the table in the box, which is used unless there is a file
 * @property {ChosenFile | null} file
 * @property {Record<string, File>} extras the files that options name
 * @property {Question} question
 * @property {Question[]} earlier the questions that were put aside, the latest first
 * @property {string} lesson the lesson menu's value, until something is changed
 * @property {boolean} sharesData whether the user asked for a link that holds this table's data
 */

export const TYPED = "data.csv";
export const BAYES_TABLE = "bayes-table";
export const READING = "reading-the-table";

const MOST_STEPS = 100;
/** Changes to one control that follow each other within this time are undone together. */
const STEP_MS = 1000;

/** @type {Entries} */
const BLANK = {
  typed: { text: "", reading: {} },
  file: null,
  extras: {},
  question: { model: "", options: {}, columns: null, isGuessed: true },
  earlier: [],
  lesson: "",
  sharesData: false,
};

export const state = {
  language: navigator.language.startsWith("ko") ? "ko" : "en",
  /** @type {Catalogue} */
  catalogue: { words: {}, languages: [], models: [], options: [], lessons: [] },
  /** @type {Survey | null} */
  survey: null,
  entries: BLANK,
  /** What Undo goes back to, the latest last. @type {Entries[]} */
  past: [],
  /** What Redo goes on to, the nearest last. @type {Entries[]} */
  future: [],
  /** Whether a file, link or lesson has taken the place of the user's work, and has not worked yet. */
  isOnTrial: false,
  get model() {
    return this.entries.question.model;
  },
  get reading() {
    return (this.entries.file ?? this.entries.typed).reading;
  },
  /** Every option in force. @returns {Options} */
  get options() {
    return { ...this.entries.question.options, ...this.reading };
  },
};

let lastEdit = { source: "", time: 0 };

/**
 * @param {Entries} entries
 * @param {string} source
 * @param {boolean} isOnTrial
 */
function moveTo(entries, source, isOnTrial) {
  const before = state.entries;
  Object.assign(state, { entries, isOnTrial });
  lastEdit = { source, time: performance.now() };
  dispatchEvent(new CustomEvent("lab-change", { detail: { before, source } }));
}

function beginStep() {
  state.past = [...state.past, state.entries].slice(-MOST_STEPS);
}

/**
 * Makes a change that Undo takes back.
 * @param {Partial<Entries>} change
 * @param {string} [source] the id of the control that is being typed in or dragged, and so must not be rebuilt
 * @param {boolean} [isOwnStep] whether to keep it apart from that control's last change
 */
export function edit(change, source = "", isOwnStep = !source) {
  if (isOwnStep || source !== lastEdit.source || performance.now() - lastEdit.time > STEP_MS) beginStep();
  state.future = [];
  moveTo({ ...state.entries, lesson: "", ...change }, source, false);
}

export function hasWork() {
  const { typed, file, question } = state.entries;
  return Boolean(typed.text.trim() || file || Object.keys(question.options).length);
}

/**
 * Puts a file, a link or a lesson in place of the user's work, which comes back if that fails or is cancelled.
 * @param {Partial<Entries>} change
 */
export function tryOut(change) {
  // A file that can no longer be read is nothing to go back to.
  const isOnTrial = state.isOnTrial || (hasWork() && state.entries.file?.content !== null);
  if (!state.isOnTrial) beginStep();
  state.future = [];
  moveTo({ ...state.entries, lesson: "", sharesData: false, ...change }, "", isOnTrial);
}

/**
 * Completes the last change with what followed from it. It is no step of its own.
 * @param {Partial<Entries>} change
 */
export function amend(change) {
  state.entries = { ...state.entries, ...change };
}

/**
 * @param {Entries[]} from
 * @param {Entries[]} to
 */
function travel(from, to) {
  const entries = from.pop();
  if (!entries) return;
  to.push(state.entries);
  moveTo(entries, "", false);
}

export function undo() {
  travel(state.past, state.future);
}

export function redo() {
  travel(state.future, state.past);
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

/** @param {string} name */
export function modelOf(name) {
  return state.catalogue.models.find((model) => model.name === name);
}

export function chosenModel() {
  return modelOf(state.model);
}

/** @param {string} name */
export function isReading(name) {
  return specOf(name)?.heading === READING;
}

/**
 * The options whose names pass a test.
 * @param {Options} options
 * @param {(name: string) => unknown} isKept
 * @returns {Options}
 */
export function only(options, isKept) {
  return Object.fromEntries(Object.entries(options).filter(([name]) => isKept(name)));
}

/**
 * The change that gives the table in use these reading options.
 * @param {Options} reading
 * @returns {Partial<Entries>}
 */
export function withReading(reading) {
  const { file, typed } = state.entries;
  if (JSON.stringify(reading) === JSON.stringify(state.reading)) return {};
  return file ? { file: { ...file, reading } } : { typed: { ...typed, reading } };
}

/**
 * Tries out a link's or a lesson's analysis.
 * @param {Exercise} exercise
 * @param {string} [lesson]
 */
export function load({ model, options, data }, lesson = "") {
  const question = { model, options: only(options, (name) => !isReading(name)), columns: null, isGuessed: false };
  tryOut({ ...BLANK, typed: { text: data ?? "", reading: only(options, isReading) }, question, lesson });
}

/** The text in the box as a table. A bare "7/20" or "7 of 20" is a row of successes and trials. */
export function typedTable() {
  return state.entries.typed.text.replace(/^\s*(\d+)\s*(?:\/|of|out of)\s*(\d+)\s*$/i, "successes,trials\n$1,$2\n");
}

/** @returns {[name: string, content: Blob | null] | null} */
export function currentTable() {
  const { file, typed } = state.entries;
  if (file) return [file.name, file.content];
  return typed.text.trim() ? [TYPED, new Blob([typedTable()])] : null;
}
