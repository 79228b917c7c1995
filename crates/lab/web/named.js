/* Priors of the form NAME ~ DISTRIBUTION, one for each name, with a dial for each of their numbers. */

import { inProportion, makeDial, numberIn, probabilityDials, shortText } from "./dial.js";
import { button, fill, labelled, make, menu, part } from "./dom.js";
import { setOption } from "./question.js";
import { say, state } from "./state.js";

/** @typedef {{ name: string, distribution: string, items: string[] }} Named */

/** Each distribution's numbers, with the values at which they start. @type {Record<string, Record<string, number>>} */
const DISTRIBUTIONS = {
  normal: { mean: 0, sd: 10 },
  student: { df: 4, center: 0, scale: 10 },
  cauchy: { center: 0, scale: 2.5 },
  lognormal: { mu: 0, sd: 1 },
  exponential: { rate: 1 },
  gamma: { shape: 2, rate: 1 },
  beta: { a: 2, b: 2 },
  uniform: { low: 0, high: 1 },
  discrete: {},
  flat: {},
};
const SIGNED = ["mean", "center", "mu", "low", "high"];
/** A longer list is easier to change as text. */
const MOST_VALUES = 20;
const DISCRETE_START = ["0.25: 0.25", "0.5: 0.5", "0.75: 0.25"];

/** The names in the last answer, which a prior may be about. @type {string[]} */
let parameterNames = [];

/** @param {any} results */
export function offerParameters(results) {
  const parameters = results.population ?? (results.groups?.[0] ?? results).parameters ?? [];
  parameterNames = parameters.map((/** @type {{ name: string }} */ { name }) => name);
  const names = parameterNames.includes("intercept") ? [...parameterNames, "slopes"] : parameterNames;
  fill(part("parameter-names"), ...names.map((value) => make("option", { value })));
  document.getElementById("add-prior")?.toggleAttribute("hidden", !firstUnnamed(state.options.prior ?? []));
}

/**
 * The first parameter that these lines give no prior.
 * @param {string[]} lines
 */
function firstUnnamed(lines) {
  const named = lines.map((line) => parseNamed(line)?.name);
  // A life follows from a lifetime's rate, and the correlations of a mixed model take no prior.
  return parameterNames.find((name) => !named.includes(name) && !/^(mean_life|median_life|cor\[.*)$/.test(name));
}

/**
 * @param {string} line
 * @returns {Named | null}
 */
export function parseNamed(line) {
  const [, name, distribution, items] = line.match(/^([^~]*)~\s*([^\s(]*)\s*(?:\((.*)\))?\s*$/) ?? [];
  return name === undefined ? null : { name: name.trim(), distribution: distribution.toLowerCase(), items: items?.split(",").map((item) => item.trim()) ?? [] };
}

/** @param {Named} prior */
function lineOf({ name, distribution, items }) {
  return `${name} ~ ${distribution}${items.length ? `(${items.join(", ")})` : ""}`;
}

/**
 * @param {string} name
 * @param {string} distribution
 * @returns {Named}
 */
function startOf(name, distribution) {
  return { name, distribution, items: distribution === "discrete" ? DISCRETE_START : Object.values(DISTRIBUTIONS[distribution]).map(String) };
}

/**
 * A prior to begin with, on the first parameter that has none.
 * @param {string[]} lines
 */
export function nextNamed(lines) {
  const name = firstUnnamed(lines) ?? "";
  const isProportion = name === "p" || (name === "mean" && state.model.startsWith("beta"));
  const isPositive = /^(rate|sigma|sd|variance|shape|scale|strength)\b/.test(name) || (name === "mean" && state.model.startsWith("gamma"));
  return lineOf(startOf(name, isProportion ? "beta" : isPositive ? "exponential" : "normal"));
}

/**
 * @param {string} id
 * @param {Named} prior
 * @param {(source?: string) => void} store
 */
function numberDials(id, { distribution, items }, store) {
  const keys = Object.keys(DISTRIBUTIONS[distribution] ?? {}).slice(0, items.length);
  const reach = Math.abs(distribution === "uniform" ? numberIn(items[1] ?? "") - numberIn(items[0] ?? "") : numberIn(items.at(-1) ?? "")) || 1;
  return keys.map((key, index) => {
    const isPossible = (/** @type {string} */ text) => !(key === "low" && numberIn(text) >= numberIn(items[1] ?? "")) && !(key === "high" && numberIn(text) <= numberIn(items[0]));
    const change = (/** @type {string} */ text) => {
      items[index] = text;
      store(`${id}-${key}`);
    };
    return makeDial({ id: `${id}-${key}`, label: key, value: items[index], kind: SIGNED.includes(key) ? "signed" : "positive", reach, isPossible, store: change });
  });
}

/**
 * Each value of a discrete prior, and its probability.
 * @param {string} id
 * @param {Named} prior
 * @param {(source?: string) => void} store
 */
function discreteDials(id, prior, store) {
  if (prior.items.length > MOST_VALUES) return [];
  // Values without probabilities are equally likely.
  const pairs = prior.items.map((item) => item.split(":")).map(([value, weight = "1"]) => [value.trim(), weight.trim()]);
  const write = (/** @type {string[][]} */ own, source = "") => {
    prior.items = own.map((pair) => pair.join(": "));
    store(source);
  };
  const values = pairs.map(([value]) => numberIn(value));
  const kind = values.every((value) => value >= 0 && value <= 1) ? "share" : values.every((value) => value > 0) ? "positive" : "signed";
  const parts = pairs.map(([, value], index) => ({ id: `${id}-probability-${index}`, label: say("probability"), value }));
  const chances = probabilityDials(parts, (texts, source) => {
    texts.forEach((text, index) => (pairs[index][1] = text));
    write(pairs, source);
  });
  const rows = pairs.map((pair, index) => {
    const isPossible = (/** @type {string} */ text) => pairs.every((other) => other === pair || numberIn(other[0]) !== numberIn(text));
    const change = (/** @type {string} */ text) => {
      pair[0] = text;
      write(pairs, `${id}-value-${index}`);
    };
    return make("div", { className: "atom" }, makeDial({ id: `${id}-value-${index}`, label: say("value"), value: pair[0], kind, isPossible, store: change }), chances[index]);
  });
  const rewrite = (/** @type {string[][]} */ own) => write(inProportion(own.map(([, weight]) => weight)).map((chance, index) => [own[index][0], chance]));
  const add = () => {
    const highest = Math.max(...pairs.map(([value]) => numberIn(value) || 0), 0);
    rewrite([...pairs, [shortText(kind === "share" && highest < 1 ? (highest + 1) / 2 : highest + 1), pairs.at(-1)?.[1] ?? "1"]]);
  };
  const remove = Object.assign(button(say("remove-value"), () => rewrite(pairs.slice(0, -1)), `${id}-remove-value`), { disabled: pairs.length <= 2 });
  return [...rows, make("p", { className: "saves" }, button(say("add-value"), add, `${id}-add-value`), remove)];
}

/**
 * @param {Named} prior
 * @param {number} index its place among the lines of the option
 */
function namedField(prior, index) {
  const id = `named-${index}`;
  const replace = (/** @type {string[]} */ own, source = "") => setOption("prior", (state.options.prior ?? []).flatMap((line, other) => (other === index ? own : [line])), source);
  const store = (source = "") => replace([lineOf(prior)], source);
  const name = make("input", { type: "text", id: `${id}-name`, autocomplete: "off", spellcheck: false, value: prior.name });
  name.setAttribute("list", "parameter-names");
  name.oninput = () => {
    prior.name = name.value.trim();
    store(name.id);
  };
  /** @type {[string, string][]} */
  const entries = [...new Set([...Object.keys(DISTRIBUTIONS), prior.distribution])].map((own) => [own, own]);
  const choice = menu(`${id}-distribution`, entries, prior.distribution, (next) => replace([lineOf(startOf(prior.name, next))]));
  const remove = Object.assign(button("×", () => replace([]), `${id}-remove`), { ariaLabel: say("remove", prior.name) });
  const head = make("div", { className: "named-head" }, labelled(say("parameter"), name), labelled(say("distribution"), choice), remove);
  const dials = prior.distribution === "discrete" ? discreteDials(id, prior, store) : numberDials(id, prior, store);
  return make("div", { className: "named", role: "group", ariaLabel: prior.name }, head, ...dials);
}

/** @param {string[]} lines */
export function namedFields(lines) {
  const fields = lines.map(parseNamed).map((prior, index) => prior && namedField(prior, index));
  const add = () => setOption("prior", [...(state.options.prior ?? []), nextNamed(state.options.prior ?? [])]);
  return [...fields, make("p", {}, Object.assign(button(say("add-prior"), add, "add-prior"), { hidden: !firstUnnamed(lines) }))];
}
