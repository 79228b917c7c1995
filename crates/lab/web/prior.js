/* The prior: one of the model's forms, with a number and a slider for each of its keys. */

import { namesIn } from "./columns.js";
import { makeDial, probabilityDials } from "./dial.js";
import { labelled, make, menu } from "./dom.js";
import { namedFields, nextNamed, parseNamed } from "./named.js";
import { setOption } from "./question.js";
import { BAYES_TABLE, chosenModel, say, state } from "./state.js";

/** Where each key starts, unless it is a proportion's. @type {Record<string, number>} */
const STARTS = { a: 2, b: 2, shape: 2, strength: 10, lower: 1, upper: 5, mass: 0.9, g: 100 };
/** @type {Record<string, number>} */
const SHARE_STARTS = { mean: 0.5, mode: 0.5, median: 0.5, sd: 0.1, lower: 0.2, upper: 0.5 };

/** The form that gives each parameter a distribution of its own. */
const BY_NAMES = "~";

/** @param {string} form */
function keysOf(form) {
  return form.includes("=") ? form.split(",").map((pair) => pair.split("=")[0]) : [];
}

/** @param {string} key */
function isShare(key) {
  return key === "mass" || (state.model.startsWith("beta") && key in SHARE_STARTS);
}

/**
 * Whether any distribution has these numbers. A slider's own range sees to each number alone.
 * @param {Map<string, string>} values
 */
function isPossible(values) {
  const [lower, upper, mean, sd] = ["lower", "upper", "mean", "sd"].map((key) => Number(values.get(key)));
  // The margin keeps rounding from letting the limit itself through.
  const isTooWide = isShare("sd") && sd ** 2 > 0.999 * mean * (1 - mean);
  return !(lower >= upper) && !isTooWide;
}

/**
 * @param {string} key
 * @param {Map<string, string>} values
 */
function keyDial(key, values) {
  const isSigned = state.model.includes("normal") && ["mean", "lower", "upper"].includes(key);
  const store = (/** @type {string} */ text) => {
    values.set(key, text);
    setOption("prior", [[...values].map((pair) => pair.join("=")).join(",")], `prior-${key}`);
  };
  const kind = isShare(key) ? "share" : isSigned ? "signed" : "positive";
  return makeDial({ id: `prior-${key}`, label: key, value: values.get(key) ?? "", kind, isPossible: (text) => isPossible(new Map(values).set(key, text)), store });
}

/**
 * A dial for each hypothesis of a Bayes table.
 * @param {string[]} given
 */
function hypothesisFields(given) {
  const pairsIn = (line = "") => line.split(",").map((pair) => pair.split("=").map((side) => side.trim())).filter((pair) => pair.length === 2);
  const typed = pairsIn(state.options.given?.[0]).map(([name]) => name).filter((name) => name !== "weight");
  // Without a prior, the hypotheses that the rows name are equally likely.
  const pairs = pairsIn(given[0]).length ? pairsIn(given[0]) : [...namesIn(state.entries.question, "y"), ...typed].map((name) => [name, "1"]);
  const parts = pairs.map(([label, value], index) => ({ id: `hypothesis-${index}`, label, value }));
  const store = (/** @type {string[]} */ values, /** @type {string} */ source) => setOption("prior", [values.map((value, index) => `${pairs[index][0]}=${value}`).join(",")], source);
  return [make("p", { className: "hint" }, say("hypotheses")), ...probabilityDials(parts, store)];
}

export function priorFields() {
  const given = state.options.prior ?? [];
  if (state.model === BAYES_TABLE) return hypothesisFields(given);
  const own = "pool" in state.options ? ["spread="] : (chosenModel()?.priors.slice(1) ?? []);
  // Shares add up to one, so they cannot each have a prior.
  const forms = ["", ...own, ...(state.model.startsWith("dirichlet") && !given.some(parseNamed) ? [] : [BY_NAMES])];
  const pairs = given.length === 1 ? given[0].toLowerCase().split(/,(?=\s*[a-z-]+\s*=)/).map((pair) => pair.split("=").map((side) => side.trim())) : [];
  const values = new Map(pairs.map(([key, value]) => [key, value]));
  const matches = (/** @type {string} */ form) => form === (given[0] ?? "") || (pairs.length > 0 && `${keysOf(form).sort()}` === `${[...values.keys()].sort()}`);
  const form = given.some(parseNamed) ? BY_NAMES : given.length > 1 ? undefined : forms.find(matches);
  const choose = (/** @type {string} */ next) => {
    const start = (/** @type {string} */ key) => (isShare(key) && SHARE_STARTS[key]) || STARTS[key] || 1;
    const prior = next === BY_NAMES ? nextNamed([]) : keysOf(next).map((key) => `${key}=${start(key)}`).join(",") || next;
    setOption("prior", prior ? [prior] : []);
  };
  /** @type {[string, string][]} */
  const entries = forms.map((one) => [one, one === BY_NAMES ? say("named-prior") : one ? keysOf(one).join(", ") || one : say("default-prior")]);
  if (form === undefined) entries.push([given[0], given.join(" + ")]);
  const fields = form === BY_NAMES ? namedFields(given) : keysOf(form ?? "").map((key) => keyDial(key, values));
  return [labelled(say("prior-form"), menu("prior-form", entries, form ?? given[0], choose)), ...fields];
}
