/* The columns that a question names, and how it follows them when the table changes. */

import { modelOf, specOf } from "./state.js";

/** @typedef {import("./state.js").Column} Column */
/** @typedef {import("./state.js").Question} Question */

/** A word of a formula, or a name in backticks. */
const FORMULA_WORD = /`([^`]*)`|[\p{L}\p{N}_.]+/gu;
/** The options whose values may start with a column's name and `=`. */
const BY_NAME = ["label", "unit", "above", "below", "equals"];

/** @param {string} option */
export function isColumnOption(option) {
  return specOf(option)?.placeholder.startsWith("COL") ?? false;
}

/**
 * @param {string} model
 * @param {string} option
 */
export function takesSeveral(model, option) {
  return option === "x" || (option === "y" && Boolean(modelOf(model)?.severalY));
}

/**
 * As in the core, letter case does not matter.
 * @param {string} one
 * @param {string} other
 */
export function isSameName(one, other) {
  return one.trim().toLowerCase() === other.trim().toLowerCase();
}

/**
 * @param {Column[]} columns
 * @param {string} name
 */
export function findColumn(columns, name) {
  return columns.find((column) => column.name === name) ?? columns.find((column) => isSameName(column.name, name));
}

/**
 * A name as an item of a list of columns.
 * @param {string} name
 */
export function asListed(name) {
  return /[,"]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name;
}

/**
 * The columns that an option names. A list of them is written like a CSV header.
 * @param {{ model: string, options: import("./state.js").Options }} question
 * @param {string} option
 */
export function namesIn({ model, options }, option) {
  return (options[option] ?? []).flatMap((value) => {
    if (option === "time" && value === "row") return [];
    if (!takesSeveral(model, option) && !(option === "y" && value.startsWith('"'))) return [value];
    return [...value.matchAll(/\s*"((?:[^"]|"")*)"|[^,]+/g)].map(([plain, quoted]) => quoted?.replaceAll('""', '"') ?? plain.trim());
  });
}

/**
 * The words of the formula that must be columns, as far as can be told without a table.
 * @param {Question} question
 */
export function namesInFormula(question) {
  const formula = `${question.options.formula ?? ""}`.replace(/"[^"]*"|'[^']*'/g, " ");
  const isName = (/** @type {RegExpExecArray} */ { 0: word, index }) => !/^[\d.]/.test(word) && !/^\s*(\(|=[^=])/.test(formula.slice(index + word.length));
  return [...formula.matchAll(FORMULA_WORD)].filter(isName).map(([word, quoted]) => quoted ?? word);
}

/**
 * A column's name as a formula has it.
 * @param {string} name
 */
export function asTerm(name) {
  return /^\p{L}[\p{L}\p{N}_.]*$/u.test(name) ? name : `\`${name}\``;
}

/** @param {Question} question */
export function columnsInUse(question) {
  const words = [...`${question.options.formula ?? ""}`.matchAll(FORMULA_WORD)].map(([word, quoted]) => quoted ?? word);
  const named = Object.keys(question.options).filter(isColumnOption).flatMap((option) => namesIn(question, option));
  return [...named, ...words.filter((word) => findColumn(question.columns ?? [], word))];
}

/**
 * The column with this name, or else the one that had it: that has the same place and the same cells.
 * @param {string} name
 * @param {Column[]} before
 * @param {Column[]} columns
 */
function successor(name, before, columns) {
  const old = findColumn(before, name);
  const inPlace = old && columns[before.indexOf(old)];
  const isRenamed = inPlace && !findColumn(before, inPlace.name) && JSON.stringify(inPlace.cells) === JSON.stringify(old.cells);
  return findColumn(columns, name) ?? (isRenamed ? inPlace : undefined);
}

/**
 * The same question in the names of these columns, or `null` if they lack one that it needs.
 * @param {Question} question
 * @param {Column[]} columns
 * @returns {Question | null}
 */
export function carriedOver(question, columns) {
  const used = columnsInUse(question);
  const now = (/** @type {string} */ name) => (used.some((own) => isSameName(own, name)) ? successor(name, question.columns ?? [], columns)?.name : name);
  if (!used.every(now)) return null;
  const renamed = (/** @type {string} */ name) => now(name) ?? name;
  // A total that is renamed to the outcome's opposite, as "tails" is to "heads", has stopped being the total.
  const [outcome = "", total = ""] = ["y", "trials"].map((option) => namesIn(question, option)[0]);
  if (!isSameName(renamed(total), total) && findColumn(columns, renamed(outcome))?.opposite === renamed(total)) return null;
  const inFormula = (/** @type {string} */ word, /** @type {string | undefined} */ quoted) => {
    const name = renamed(quoted ?? word);
    if (isSameName(name, quoted ?? word)) return word;
    return asTerm(name);
  };
  const entries = Object.entries(question.options).map(([option, values]) => {
    if (option === "formula") return [option, values.map((formula) => formula.replace(FORMULA_WORD, inFormula))];
    if (BY_NAME.includes(option)) return [option, values.map((value) => value.replace(/^[^=]+(?==)/, renamed))];
    const names = isColumnOption(option) ? namesIn(question, option).map(renamed) : [];
    if (!names.length) return [option, values];
    return [option, takesSeveral(question.model, option) ? names.map(asListed) : names];
  });
  return { ...question, options: Object.fromEntries(entries), columns };
}
