/* A regression is stated by its boxes or by a formula. The core takes one of them, and the form shows both. */

import { asListed, asTerm, findColumn, namesIn, namesInFormula } from "./columns.js";
import { only, state } from "./state.js";

/** @typedef {import("./state.js").Question} Question */

/** The options whose place a formula takes. */
const BOXES = ["y", "x", "degree", "basis", "center", "scale", "no-intercept"];

/**
 * The formula that says the same as the boxes, or nothing if they say more than a sum of columns.
 * @param {Question} question
 */
export function formulaOfBoxes(question) {
  const [[y], inputs] = [namesIn(question, "y"), namesIn(question, "x")];
  const isSum = ["basis", "center", "scale"].every((name) => !(name in question.options)) && `${question.options.degree ?? 1}` === "1";
  return y && inputs.length > 0 && isSum ? `${asTerm(y)} ~ ${inputs.map(asTerm).join(" + ")}${"no-intercept" in question.options ? " - 1" : ""}` : "";
}

/**
 * The question with the boxes that its formula amounts to: the response's column, and those of the inputs.
 * @param {Question} question
 * @returns {Question}
 */
export function asBoxes(question) {
  if (!question.options.formula) return question;
  const [left, right = ""] = `${question.options.formula}`.split("~");
  const columnsOf = (/** @type {string} */ side) => [...new Set(namesInFormula({ ...question, options: { formula: [side] } }).flatMap((name) => findColumn(state.survey?.columns ?? [], name)?.name ?? []))];
  // The groups of random terms are no inputs.
  const [y, x] = [columnsOf(left).slice(0, 1), columnsOf(right.replace(/\|[^)]*/g, "")).map(asListed)];
  return { ...question, options: { ...only(question.options, (name) => name !== "formula"), ...(y.length > 0 && { y }), ...(x.length > 0 && { x }) } };
}

/**
 * The options to which a change of the option `name` applies, so that the two views never contradict each other.
 * @param {Question} question
 * @param {string} name
 * @param {boolean} isSet whether it gets a value, and does not lose one
 */
export function optionsBefore(question, name, isSet) {
  if (name === "formula" && isSet) return only(question.options, (own) => !BOXES.includes(own));
  return name === "formula" || (BOXES.includes(name) && (isSet || name === "x")) ? asBoxes(question).options : question.options;
}
