/* The prior: one of the model's forms, with a number and a slider for each of its keys. */

import { labelled, make, menu } from "./dom.js";
import { setOption } from "./question.js";
import { chosenModel, say, state } from "./state.js";

/** Where each key starts, unless it is a proportion's. @type {Record<string, number>} */
const STARTS = { a: 2, b: 2, shape: 2, strength: 10, lower: 1, upper: 5, mass: 0.9, g: 100 };
/** @type {Record<string, number>} */
const SHARE_STARTS = { mean: 0.5, mode: 0.5, median: 0.5, sd: 0.1, lower: 0.2, upper: 0.5 };

const NOTCHES = 100;

/** @param {string} form */
function keysOf(form) {
  return form.includes("=") ? form.split(",").map((pair) => pair.split("=")[0]) : [];
}

/** @param {string} key */
function isShare(key) {
  return key === "mass" || (state.model.startsWith("beta") && key in SHARE_STARTS);
}

/**
 * The value at each position of a slider, from 0 to 1, and the position of `start`.
 * @param {string} key
 * @param {number} start
 * @returns {[(position: number) => number, number]}
 */
function scaleOf(key, start) {
  if (isShare(key)) return [(position) => Math.min(Math.max(position, 0.01), 0.99), start];
  const isSigned = start <= 0 || (state.model.includes("normal") && ["mean", "lower", "upper"].includes(key));
  if (isSigned) return [(position) => start + 6 * (position - 0.5) * Math.max(Math.abs(start), 1), 0.5];
  return [(position) => start * 1000 ** (position - 0.5), 0.5];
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
function dial(key, values) {
  const number = make("input", { type: "text", inputMode: "decimal", id: `prior-${key}`, value: values.get(key) });
  const slider = make("input", { type: "range", id: `prior-${key}-slider`, min: "0", max: "1", step: `${1 / NOTCHES}`, ariaLabel: key });
  const store = () => {
    slider.ariaValueText = number.value;
    values.set(key, number.value.trim());
    setOption("prior", [[...values].map((pair) => pair.join("=")).join(",")], number.id);
  };
  const centre = () => {
    const [valueAt, position] = scaleOf(key, Number(number.value) || 0);
    // One slider cannot stand for a list, such as a number for each category.
    Object.assign(slider, { value: `${position}`, ariaValueText: number.value, disabled: Number.isNaN(Number(number.value)) });
    const textAt = (/** @type {number} */ notch) => `${Number(valueAt(notch / NOTCHES).toPrecision(3))}`;
    slider.oninput = () => {
      const wanted = Math.round(slider.valueAsNumber * NOTCHES);
      const possible = [...Array(NOTCHES + 1).keys()].filter((notch) => isPossible(new Map(values).set(key, textAt(notch))));
      const [nearest = wanted] = possible.sort((one, other) => Math.abs(one - wanted) - Math.abs(other - wanted));
      slider.value = `${nearest / NOTCHES}`;
      number.value = textAt(nearest);
      store();
    };
  };
  centre();
  number.oninput = () => {
    centre();
    store();
  };
  return make("div", { className: "dial" }, make("label", {}, make("span", {}, key), number), slider);
}

export function priorFields() {
  const forms = "pool" in state.options ? ["", "spread="] : ["", ...(chosenModel()?.priors.slice(1) ?? [])];
  const given = state.options.prior ?? [];
  const pairs = given.length === 1 ? given[0].toLowerCase().split(/,(?=\s*[a-z-]+\s*=)/).map((pair) => pair.split("=").map((side) => side.trim())) : [];
  const values = new Map(pairs.map(([key, value]) => [key, value]));
  const matches = (/** @type {string} */ form) => form === (given[0] ?? "") || (pairs.length > 0 && `${keysOf(form).sort()}` === `${[...values.keys()].sort()}`);
  const form = given.length > 1 ? undefined : forms.find(matches);
  const choose = (/** @type {string} */ next) => {
    const start = (/** @type {string} */ key) => (isShare(key) && SHARE_STARTS[key]) || STARTS[key] || 1;
    const prior = keysOf(next).map((key) => `${key}=${start(key)}`).join(",") || next;
    setOption("prior", prior ? [prior] : []);
  };
  /** @type {[string, string][]} */
  const entries = forms.map((one) => [one, one ? keysOf(one).join(", ") || one : say("default-prior")]);
  if (form === undefined) entries.push([given[0], given.join(" + ")]);
  return [labelled(say("prior-form"), menu("prior-form", entries, form ?? given[0], choose)), ...keysOf(form ?? "").map((key) => dial(key, values))];
}
