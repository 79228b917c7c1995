/* A control for each of the core's options. */

import { button, labelled, make, menu } from "./dom.js";
import { adopt, changed, chosenModel, say, setOption, specOf, state } from "./state.js";

/** @typedef {import("./state.js").Spec} Spec */

/** Shown unfolded, where the model takes them. So is any other option that has a value. */
const COMMON = ["y", "x", "trials", "exposure", "censored", "sigma", "group", "known", "degree", "above", "predict-at"];

/** Values worth offering, for options that take others too. @type {Record<string, string[]>} */
const USUAL = { decimal: ["point", "comma"], delimiter: ["comma", "semicolon", "tab", "pipe", "space"], encoding: ["cp949", "windows-1252", "utf-8"] };

/** @param {Spec} spec */
export function offers(spec) {
  const labelsOf = (/** @type {string[]} */ roles) => {
    const names = roles.flatMap((role) => state.options[role] ?? []).slice(0, 1);
    return state.survey?.columns.find((column) => names.includes(column.name))?.labels ?? [];
  };
  if (spec.name === "success") return labelsOf(["event", "censored", "y"]);
  if (spec.name === "control") return labelsOf(["group"]);
  if (spec.name === "known") return chosenModel()?.constants.map((name) => `${name}=1`) ?? [];
  return USUAL[spec.name] ?? spec.choices;
}

/** @param {string} value */
export function choiceName(value) {
  return state.catalogue.words[`choice-${value}`] ?? value;
}

/** @param {Spec} spec */
function severalColumns(spec) {
  const columns = state.survey?.columns ?? [];
  const given = state.options[spec.name] ?? [];
  const names = given.flatMap((list) => (columns.some((column) => column.listed === list) ? [list] : list.split(",")));
  const boxes = columns.map(({ listed }, index) => {
    const box = make("input", { type: "checkbox", id: `option-${spec.name}${index ? `-${index}` : ""}`, value: listed, checked: names.includes(listed) });
    box.onchange = () => setOption(spec.name, boxes.filter((one) => one.checked).map((one) => one.value));
    return box;
  });
  const labels = boxes.map((box, index) => make("label", { className: "tick" }, box, columns[index].name));
  return make("fieldset", { className: "field" }, make("legend", {}, spec.label), make("div", { className: "ticks" }, ...labels));
}

/** @param {Spec} spec */
function fileField(spec) {
  const input = make("input", { type: "file", id: `option-${spec.name}`, multiple: spec.count === "Many" });
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    for (const file of files) state.extras.set(file.name, file);
    setOption(spec.name, files.map((file) => file.name), "form");
  };
  const given = state.options[spec.name];
  if (!given) return labelled(spec.label, input);
  const remove = button(say("remove", given.join(", ")), () => setOption(spec.name, [], "form"), input.id);
  return make("div", { className: "field" }, make("span", {}, spec.label), remove);
}

/** @param {Spec} spec */
export function field(spec) {
  const [id, values] = [`option-${spec.name}`, state.options[spec.name] ?? []];
  const choose = (/** @type {string} */ value) => setOption(spec.name, value ? [value] : []);
  if (spec.isPath) return fileField(spec);
  if (spec.count === "Switch") {
    const box = make("input", { type: "checkbox", id, checked: values.length > 0 });
    box.onchange = () => setOption(spec.name, box.checked ? [""] : [], "form");
    return make("label", { className: "tick field" }, box, spec.label);
  }
  const isColumn = spec.placeholder.startsWith("COL");
  if (isColumn && (spec.name === "x" || (spec.name === "y" && chosenModel()?.severalY))) return severalColumns(spec);
  if (isColumn || spec.choices.length) {
    const names = new Set([...(isColumn ? (state.survey?.columns ?? []).map((column) => column.name) : spec.choices), ...values]);
    /** @type {[string, string][]} */
    const entries = [...names].map((name) => [name, isColumn ? name : choiceName(name)]);
    return labelled(spec.label, menu(id, [["", "—"], ...entries], values[0] ?? "", choose));
  }
  const placeholder = state.catalogue.words[`example-${spec.name}`] ?? "";
  if (spec.count === "Many") {
    const lines = make("textarea", { id, rows: 2, placeholder, spellcheck: false, value: values.join("\n") });
    lines.oninput = () => setOption(spec.name, lines.value.split("\n").map((line) => line.trim()).filter(Boolean));
    return labelled(spec.label, lines);
  }
  const input = make("input", { type: "text", id, placeholder, autocomplete: "off", spellcheck: false, value: values.join(",") });
  input.oninput = () => choose(input.value.trim());
  input.setAttribute("list", `${id}-offers`);
  const list = make("datalist", { id: `${id}-offers` }, ...offers(spec).map((value) => make("option", { value })));
  return make("div", {}, labelled(spec.label, input), list);
}

/** The folds that the user has opened. @type {Set<string>} */
const unfolded = new Set();

/**
 * @param {string} heading
 * @param {Spec[]} specs
 */
export function fold(heading, specs) {
  const details = make("details", { open: unfolded.has(heading) }, make("summary", { id: `fold-${heading}` }, say(`heading-${heading}`)), ...specs.map(field));
  details.ontoggle = () => unfolded[details.open ? "add" : "delete"](heading);
  return specs.length > 0 && details;
}

/**
 * Brings an option's control into view.
 * @param {Spec} spec
 */
export function reveal(spec) {
  const control = document.getElementById(`option-${spec.name}`);
  control?.closest("details")?.setAttribute("open", "");
  control?.focus();
}

/** @param {string} name */
function chooseModel(name) {
  const taken = state.catalogue.models.find((model) => model.name === name)?.options ?? [];
  const columns = Object.entries(state.options).filter(([key]) => taken.includes(key) && specOf(key)?.heading === "columns");
  adopt({ model: name, options: Object.fromEntries(columns), data: null });
  state.isGuessed = false;
  changed("form");
}

/** The suggested questions, the model, and its usual options; then the rest, to be folded away. */
export function questionFields() {
  const questions = (state.survey?.questions ?? []).slice(0, 4).map(({ text, exercise }, index) => {
    const ask = () => {
      adopt(exercise);
      state.isGuessed = false;
      changed("form");
    };
    const isAsked = exercise.model === state.model && Object.entries(exercise.options).every(([name, values]) => `${state.options[name]}` === `${values}`);
    return make("button", { type: "button", id: `question-${index}`, className: "question", ariaPressed: `${isAsked}`, onclick: ask }, text);
  });
  /** @type {[string, string][]} */
  const models = state.catalogue.models.map(({ name, title }) => [name, `${title} (${name})`]);
  const taken = state.catalogue.options.filter((spec) => chosenModel()?.options.includes(spec.name) && spec.heading !== "reading-the-table");
  const isUsual = (/** @type {Spec} */ spec) => {
    const isNeedless = spec.heading === "columns" && !state.survey;
    const isRare = state.model === "regression" && ["sigma", "known", "above"].includes(spec.name);
    const isSet = spec.name in state.options && !["prior", "label", "unit"].includes(spec.name) && spec.heading !== "teaching";
    const isInvited = (spec.name === "pool" && "group" in state.options) || (spec.name === "given" && !state.survey);
    return isSet || isInvited || (COMMON.includes(spec.name) && !isNeedless && !isRare);
  };
  const rest = taken.filter((spec) => !isUsual(spec));
  const headings = [...new Set(rest.map((spec) => spec.heading))];
  return {
    usual: [...questions, labelled(say("model"), menu("model", [["", "—"], ...models], state.model, chooseModel)), ...taken.filter(isUsual).map(field)],
    folded: headings.map((heading) => fold(heading, rest.filter((spec) => spec.heading === heading))),
  };
}
