/* Changes to the question. One that gives way is put aside with its settings, which return when it does. */

import { asListed, carriedOver, columnsInUse, isColumnOption, isSameName, namesIn, takesSeveral } from "./columns.js";
import { asBoxes, optionsBefore } from "./formula.js";
import { showNotice } from "./notices.js";
import { BAYES_TABLE, amend, edit, isReading, modelOf, only, say, specOf, state, withReading } from "./state.js";

/** @typedef {import("./state.js").Options} Options */
/** @typedef {import("./state.js").Question} Question */

const MOST_EARLIER = 20;
/** These mean the same to every model. */
const OF_ANY_MODEL = ["level", "decimals", "title"];
/** These reading options say what the cells of one outcome mean. */
const OF_THE_OUTCOME = ["success", "split"];

/** Whether an option is an assumption or a request, and does not say where the data are. @param {string} name */
function isSetting(name) {
  return specOf(name)?.heading !== "columns";
}

/**
 * @param {{ model: string, options: Options }} one
 * @param {{ model: string, options: Options }} other
 */
function isSameSubject(one, other) {
  return one.model === other.model && isSameName(`${namesIn(one, "y")}`, `${namesIn(other, "y")}`);
}

/** The questions that were put aside, with the present one first if the user chose it. */
function chosenQuestions(awaitsColumns = false) {
  const { question, earlier } = state.entries;
  return question.isGuessed ? earlier : [{ ...question, awaitsColumns }, ...earlier.filter((other) => !isSameSubject(question, other))].slice(0, MOST_EARLIER);
}

/**
 * The options that the user last gave to this model of this outcome.
 * @param {{ model: string, options: Options }} subject
 */
function optionsGivenTo(subject) {
  return chosenQuestions().find((other) => isSameSubject(subject, other))?.options ?? {};
}

/**
 * Says so if settings that the user chose are no longer in force.
 * @param {Question} before
 */
function noteSettingsPutAside(before) {
  const isGone = (/** @type {string} */ name) => isSetting(name) && `${state.options[name]}` !== `${before.options[name]}`;
  if (!before.isGuessed && before.model && Object.keys(before.options).some(isGone)) showNotice("put-aside");
}

/**
 * The reading options that still hold once the question has these options.
 * @param {Options} options
 */
function readingFor(options) {
  const old = state.options.y;
  return only(state.reading, (name) => !OF_THE_OUTCOME.includes(name) || !old || `${old}` === `${options.y}`);
}

/**
 * @param {string} model
 * @param {Options} options
 */
function switchTo(model, options) {
  const before = state.entries.question;
  const own = { ...only(before.options, (name) => OF_ANY_MODEL.includes(name)), ...only(options, (name) => !isReading(name)) };
  const question = { model, options: own, columns: state.survey?.columns ?? null, isGuessed: false };
  edit({ question, earlier: chosenQuestions(), ...withReading({ ...readingFor(own), ...only(options, isReading) }) });
  noteSettingsPutAside(before);
}

/** @param {import("./state.js").Exercise} suggestion */
export function isAsked({ model, options }) {
  return model === state.model && Object.entries(options).every(([name, values]) => `${state.options[name]}` === `${values}`);
}

/** @param {import("./state.js").Exercise} suggestion */
export function askSuggested(suggestion) {
  if (isAsked(suggestion)) amend({ question: { ...state.entries.question, isGuessed: false } });
  else switchTo(suggestion.model, { ...only(optionsGivenTo(suggestion), isSetting), ...suggestion.options });
}

/** @param {string} model */
export function chooseModel(model) {
  const question = modelOf(model)?.options.includes("x") ? state.entries.question : asBoxes(state.entries.question);
  const options = only(question.options, (name) => !isSetting(name) && modelOf(model)?.options.includes(name));
  const outcomes = namesIn(question, "y");
  if (options.y) options.y = takesSeveral(model, "y") ? outcomes.map(asListed) : outcomes.slice(0, 1);
  // Each column of numbers is a hypothesis. Without a table there is nothing to go on, so the model opens on an example.
  if (model === BAYES_TABLE && state.survey) options.y = state.survey.columns.filter(({ kind }) => kind === "number").map(({ name }) => asListed(name));
  /** @type {Options} */
  const example = model === BAYES_TABLE && !state.survey ? { prior: [say(`example-prior-${model}`)], given: [say(`example-given-${model}`)] } : {};
  switchTo(model, { ...example, ...optionsGivenTo({ model, options }), ...options });
}

/**
 * Does what a warning advises. Its command says nothing of the page's wording, which holds while the model does.
 * @param {import("./state.js").Exercise} remedy
 */
export function followAdvice({ model, options }) {
  const wording = only(state.options, (name) => model === state.model && ["label", "unit"].includes(name));
  switchTo(model, { ...wording, ...options });
}

/**
 * @param {string} name
 * @param {string[]} values none, to take the option away
 * @param {string} [source] the id of the control that is being typed in or dragged
 */
export function setOption(name, values, source) {
  const isUntickedInput = name === "x" && "formula" in state.options;
  if (!isUntickedInput && JSON.stringify(values) === JSON.stringify(state.options[name] ?? [])) return;
  const changed = (/** @type {Options} */ options) => only({ ...options, [name]: values }, (own) => own !== name || values.length);
  if (isReading(name)) return edit(withReading(changed(state.reading)), source);
  const question = { ...state.entries.question, options: changed(optionsBefore(state.entries.question, name, values.length > 0)), isGuessed: false };
  if (!isSetting(name)) question.columns = state.survey?.columns ?? question.columns;
  if (name === "y") question.options = withOutcomeAlone(question);
  edit({ question, ...withReading(readingFor(question.options)) }, source);
}

/**
 * Gives files to an option that names them.
 * @param {string} name
 * @param {Record<string, File>} files
 */
export function setFiles(name, files) {
  const { question, extras } = state.entries;
  edit({ extras: { ...extras, ...files }, question: { ...question, options: { ...question.options, [name]: Object.keys(files) }, isGuessed: false } });
}

/**
 * The options, with the outcome taken out of every other part that it played, such as an input.
 * @param {Question} question
 * @returns {Options}
 */
function withOutcomeAlone(question) {
  const isOutcome = (/** @type {string} */ name) => namesIn(question, "y").some((outcome) => isSameName(outcome, name));
  const clashes = (/** @type {string} */ option) => option !== "y" && isColumnOption(option) && namesIn(question, option).some(isOutcome);
  const inputs = namesIn(question, "x").filter((name) => !isOutcome(name));
  return { ...only(question.options, (option) => !clashes(option)), ...(inputs.length > 0 && { x: inputs.map(asListed) }) };
}

/**
 * Keeps the question if the table suits it. Otherwise takes an earlier one that it suits, or else the first suggestion.
 * @param {import("./state.js").Survey} survey
 */
export function followTable({ columns, questions }) {
  const { question, earlier } = state.entries;
  const needsColumns = (/** @type {Question} */ one) => columnsInUse(one).length > 0;
  const givesWay = question.isGuessed || ("given" in question.options && !needsColumns(question));
  if (!givesWay) {
    const hasNoColumns = Object.keys(question.options).every((name) => isSetting(name) && name !== "resume");
    const suggested = hasNoColumns ? questions.find(({ exercise }) => exercise.model === question.model)?.exercise.options : {};
    const kept = carriedOver({ ...question, options: { ...suggested, ...question.options } }, columns);
    if (kept) return amend({ question: kept });
    // A link's question waits for its table, and the core names any column that is missing.
    if (!question.columns) return;
  }
  const waiting = earlier.find((one) => one.awaitsColumns && needsColumns(one) && carriedOver(one, columns));
  const returning = waiting && carriedOver(waiting, columns);
  const guess = questions[0]?.exercise;
  const next = returning ?? (guess && { model: guess.model, options: { ...only(optionsGivenTo(guess), isSetting), ...guess.options }, columns, isGuessed: true });
  if (!next) return;
  amend({ question: next, earlier: chosenQuestions(true).filter((one) => one !== waiting) });
  if (!returning) noteSettingsPutAside(question);
  else if (Object.keys(returning.options).some(isSetting)) showNotice("returned");
}
