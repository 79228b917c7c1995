/* A number of a prior, as a box to type in and a slider beside it. */

import { make } from "./dom.js";

const NOTCHES = 100;

/**
 * @typedef {object} Dial
 * @property {string} id
 * @property {string} label
 * @property {string} value
 * @property {"share" | "signed" | "positive"} kind
 * @property {number} [reach] a signed slider goes at least three times this far each way
 * @property {(text: string) => boolean} [isPossible] whether the prior's other numbers allow this one
 * @property {(text: string, isDragged: boolean) => void} store
 */

/**
 * The value at each position of a slider, from 0 to 1, and the position of `start`.
 * @param {Dial} dial
 * @param {number} start
 * @returns {[(position: number) => number, number]}
 */
function scaleOf({ kind, reach = 1 }, start) {
  if (kind === "share") return [(position) => Math.min(Math.max(position, 0.01), 0.99), start];
  if (kind === "signed" || start <= 0) return [(position) => start + 6 * (position - 0.5) * Math.max(Math.abs(start), reach), 0.5];
  return [(position) => start * 1000 ** (position - 0.5), 0.5];
}

/**
 * Reads a number as the core does, which also takes `95%`, `1/3` and `sd = 2`.
 * @param {string} text
 */
export function numberIn(text) {
  const [above, below = "1"] = text.replace(/^.*=/, "").replace("−", "-").replace(/%\s*$/, "/100").split("/");
  return Number(above) / Number(below);
}

/** @param {number} value */
export function shortText(value) {
  return `${Number(value.toPrecision(3))}`;
}

/**
 * @param {Dial} dial
 * @returns {HTMLElement & { show(text: string): void }} `show` puts a number in it without storing that
 */
export function makeDial(dial) {
  const { id, label, isPossible = () => true } = dial;
  const number = make("input", { type: "text", inputMode: "decimal", id });
  const slider = make("input", { type: "range", id: `${id}-slider`, min: "0", max: "1", step: `${1 / NOTCHES}`, ariaLabel: label });
  const centre = () => {
    const [valueAt, position] = scaleOf(dial, numberIn(number.value) || 0);
    // One slider cannot stand for a list, such as a number for each category.
    Object.assign(slider, { value: `${position}`, ariaValueText: number.value, disabled: Number.isNaN(numberIn(number.value)) });
    const textAt = (/** @type {number} */ notch) => shortText(valueAt(notch / NOTCHES));
    slider.oninput = () => {
      const wanted = Math.round(slider.valueAsNumber * NOTCHES);
      const possible = [...Array(NOTCHES + 1).keys()].filter((notch) => isPossible(textAt(notch)));
      const [nearest = wanted] = possible.sort((one, other) => Math.abs(one - wanted) - Math.abs(other - wanted));
      slider.value = `${nearest / NOTCHES}`;
      slider.ariaValueText = number.value = textAt(nearest);
      dial.store(number.value, true);
    };
  };
  const show = (/** @type {string} */ text) => {
    number.value = text;
    centre();
  };
  show(dial.value);
  number.oninput = () => {
    centre();
    dial.store(number.value.trim(), false);
  };
  return Object.assign(make("div", { className: "dial" }, make("label", {}, make("span", {}, label), number), slider), { show });
}

/**
 * The probabilities that are in proportion to these weights, or else equal.
 * @param {string[]} weights
 * @param {number} [total] what they add up to
 */
export function inProportion(weights, total = 1) {
  const sum = weights.reduce((others, weight) => others + numberIn(weight), 0);
  return weights.map((weight) => shortText(total * (sum > 0 ? numberIn(weight) / sum : 1 / weights.length)));
}

/**
 * Dials for probabilities that add up to one. As one is dragged, the others share what is left in the same proportions.
 * Typing does that only where there are two, since more must be typed one after another.
 * @param {{ id: string, label: string, value: string }[]} parts their values may also be odds
 * @param {(values: string[], source: string) => void} store
 */
export function probabilityDials(parts, store) {
  const given = parts.map(({ value }) => value);
  const values = given.some((value) => numberIn(value) >= 1) ? inProportion(given) : given;
  const dials = parts.map((own, index) => {
    const change = (/** @type {string} */ text, /** @type {boolean} */ isDragged) => {
      values[index] = text;
      const left = 1 - numberIn(text);
      const others = [...values.keys()].filter((other) => other !== index && left > 0 && left < 1 && (isDragged || values.length === 2));
      inProportion(others.map((other) => values[other]), left).forEach((share, place) => dials[others[place]].show((values[others[place]] = share)));
      store(values, own.id);
    };
    return makeDial({ ...own, value: values[index], kind: "share", store: change });
  });
  return dials;
}
