/* A control for each of the core's options. */

import { asListed, findColumn, isColumnOption, isSameName, namesIn, takesSeveral } from "./columns.js";
import { button, labelled, make, menu } from "./dom.js";
import { asBoxes, formulaOfBoxes } from "./formula.js";
import { askSuggested, chooseModel, isAsked, setFiles, setOption } from "./question.js";
import { BAYES_TABLE, READING, chosenModel, currentTable, say, state } from "./state.js";

/** @typedef {import("./state.js").Spec} Spec */

/** Shown unfolded, where the model takes them. So is any other option that has a value. */
const COMMON = ["y", "x", "trials", "exposure", "censored", "sigma", "group", "known", "degree", "above", "predict-at"];

/** Values worth offering, for options that take others too. @type {Record<string, string[]>} */
const USUAL = { decimal: ["point", "comma"], delimiter: ["comma", "semicolon", "tab", "pipe", "space"], encoding: ["cp949", "windows-1252", "utf-8"] };

/** @param {Spec} spec */
export function offers(spec) {
  const labelsOf = (/** @type {string[]} */ roles) => {
    const [name = ""] = roles.flatMap((role) => namesIn(state.entries.question, role));
    return findColumn(state.survey?.columns ?? [], name)?.labels ?? [];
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

/**
 * A word about an option, for the present model if that has its own.
 * @param {"example" | "label"} kind
 * @param {Spec} spec
 * @returns {string | undefined}
 */
function wordFor(kind, spec) {
  return state.catalogue.words[`${kind}-${spec.name}-${state.model}`] ?? state.catalogue.words[`${kind}-${spec.name}`];
}

/** @param {Spec} spec */
function severalColumns(spec) {
  const columns = state.survey?.columns ?? [];
  const [ticked, outcomes] = [spec.name, "y"].map((option) => namesIn(asBoxes(state.entries.question), option).map((name) => findColumn(columns, name)?.name ?? name));
  // A column that the table lacks is listed too, so that it can be unticked.
  const names = [...new Set([...columns.map((column) => column.name), ...ticked])];
  const labels = names.map((name, index) => {
    const checked = ticked.includes(name);
    const disabled = spec.name !== "y" && !checked && outcomes.some((outcome) => isSameName(outcome, name));
    const box = make("input", { type: "checkbox", id: `option-${spec.name}${index ? `-${index}` : ""}`, value: asListed(name), checked, disabled });
    box.onchange = () => setOption(spec.name, names.filter((own) => (own === name ? box.checked : ticked.includes(own))).map(asListed));
    return make("label", { className: "tick" }, box, name);
  });
  return make("fieldset", { className: "field" }, make("legend", {}, spec.label), make("div", { className: "ticks" }, ...labels));
}

/** @param {Spec} spec */
function fileField(spec) {
  const input = make("input", { type: "file", id: `option-${spec.name}`, multiple: spec.count === "Many" });
  input.onchange = () => {
    // The core finds files by name, so none may have the table's.
    const files = Object.fromEntries([...(input.files ?? [])].map((file) => [file.name === currentTable()?.[0] ? `${spec.name}-${file.name}` : file.name, file]));
    if (Object.keys(files).length) setFiles(spec.name, files);
  };
  const given = state.options[spec.name];
  if (!given) return labelled(spec.label, input);
  const isHeld = given.every((name) => state.entries.extras[name] instanceof File);
  const remove = button(say("remove", given.join(", ")), () => setOption(spec.name, []), isHeld ? input.id : `${input.id}-remove`);
  return isHeld ? make("div", { className: "field" }, make("span", {}, spec.label), remove) : make("div", {}, labelled(spec.label, input), remove);
}

/** @param {Spec} spec */
export function field(spec) {
  const { question } = state.entries;
  const otherView = { y: asBoxes(question).options.y, formula: [formulaOfBoxes(question)] }[spec.name];
  const [id, values] = [`option-${spec.name}`, state.options[spec.name] ?? otherView ?? []];
  if (spec.isPath) return fileField(spec);
  if (spec.count === "Switch") {
    const box = make("input", { type: "checkbox", id, checked: values.length > 0 });
    box.onchange = () => setOption(spec.name, box.checked ? [""] : []);
    return make("label", { className: "tick field" }, box, spec.label);
  }
  if (takesSeveral(state.model, spec.name)) return severalColumns(spec);
  const isColumn = isColumnOption(spec.name);
  if (isColumn || spec.choices.length) {
    const named = (/** @type {string} */ value) => /** @type {[string, string]} */ ([value, choiceName(value)]);
    const entries = new Map(isColumn ? state.survey?.columns.map(({ name }) => [name, name]) : spec.choices.map(named));
    if (spec.name === "time" && !entries.has("row")) entries.set(...named("row"));
    const chosen = values.join(", ");
    if (chosen && !entries.has(chosen)) entries.set(chosen, chosen);
    return labelled(spec.label, menu(id, [["", "—"], ...entries], chosen, (value) => setOption(spec.name, value ? [value] : [])));
  }
  const placeholder = wordFor("example", spec) ?? "";
  if (spec.count === "Many") {
    const lines = make("textarea", { id, rows: 2, placeholder, spellcheck: false, value: values.join("\n") });
    lines.oninput = () => setOption(spec.name, lines.value.split("\n").map((line) => line.trim()).filter(Boolean), id);
    return labelled(wordFor("label", spec) ?? spec.label, lines);
  }
  const input = make("input", { type: "text", id, placeholder, autocomplete: "off", spellcheck: false, value: values.join(",") });
  input.oninput = () => setOption(spec.name, [input.value.trim()].filter(Boolean), id);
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
  const inForce = make("small", { className: "in-force" });
  inForce.dataset.options = specs.map((spec) => spec.name).join(" ");
  const details = make("details", { open: unfolded.has(heading) }, make("summary", { id: `fold-${heading}` }, say(`heading-${heading}`), inForce), ...specs.map(field));
  details.ontoggle = () => details.isConnected && unfolded[details.open ? "add" : "delete"](heading);
  return specs.length > 0 && details;
}

/** While the formula is being typed its part of the form is not drawn again, so the boxes are set to follow it. */
export function followFormula() {
  for (const spec of state.catalogue.options.filter(({ name }) => ["y", "x", "degree"].includes(name))) {
    const box = document.getElementById(`option-${spec.name}`)?.closest(".field");
    const fresh = box && field(spec);
    if (fresh) box.replaceWith(fresh.querySelector(".field") ?? fresh);
  }
}

/** Lists under each fold's heading the options that are set inside it, so that none applies unseen. */
export function describeFolds() {
  const { options } = state;
  for (const list of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".in-force"))) {
    const specs = state.catalogue.options.filter(({ name }) => name in options && list.dataset.options?.split(" ").includes(name));
    const lines = specs.map(({ name, label, count }) => (count === "Switch" ? label : `${label}: ${options[name].map(choiceName).join(", ")}`));
    list.replaceChildren(...lines.map((line) => make("span", {}, line)));
  }
}

/**
 * Brings an option's control into view.
 * @param {Spec} spec
 */
export function reveal(spec) {
  // The prior has a part of the form to itself.
  const control = (spec.name === "prior" && document.getElementById("prior-form")) || document.getElementById(`option-${spec.name}`);
  const details = control?.closest("details");
  // The toggle event comes too late if the form is about to be drawn again.
  if (details) unfolded.add(spec.heading);
  details?.setAttribute("open", "");
  control?.focus();
}

/** The suggested questions, the model, and its usual options; then the rest, to be folded away. */
export function questionFields() {
  const questions = (state.survey?.questions ?? []).slice(0, 4).map(({ text, exercise }, index) =>
    make("button", { type: "button", id: `question-${index}`, className: "question", ariaPressed: `${isAsked(exercise)}`, onclick: () => askSuggested(exercise) }, text),
  );
  /** @type {[string, string][]} */
  const models = state.catalogue.models.map(({ name, title }) => [name, `${title} (${name})`]);
  // A link can set an option that the model does not take. It needs a control too, to be taken away.
  const taken = state.catalogue.options.filter((spec) => (chosenModel()?.options.includes(spec.name) || spec.name in state.options) && spec.heading !== READING);
  const isUsual = (/** @type {Spec} */ spec) => {
    const isNeedless = spec.heading === "columns" && !state.survey;
    const isRare = state.model === "regression" && ["sigma", "known", "above"].includes(spec.name);
    const isSet = spec.name in state.options && !["prior", "label", "unit"].includes(spec.name) && spec.heading !== "teaching";
    const isInvited = (spec.name === "formula" && chosenModel()?.options.includes("x") && !isNeedless) || (spec.name === "pool" && "group" in state.options) || (spec.name === "given" && !state.survey) || (spec.name === "time" && `${state.options.noise}` === "ar1");
    return isSet || isInvited || (spec.name === "prior" && state.model === BAYES_TABLE) || (COMMON.includes(spec.name) && !isNeedless && !isRare);
  };
  const rest = taken.filter((spec) => !isUsual(spec));
  const headings = [...new Set(rest.map((spec) => spec.heading))];
  return {
    usual: [...questions, labelled(say("model"), menu("model", [["", "—"], ...models], state.model, chooseModel)), ...taken.filter(isUsual).map(field)],
    folded: headings.map((heading) => fold(heading, rest.filter((spec) => spec.heading === heading))),
  };
}
