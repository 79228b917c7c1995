/* Shows the core's page or its error, and offers the ways out. */

import { button, download, fill, keepingFocus, labelled, make, part } from "./dom.js";
import { choiceName, offers, reveal } from "./fields.js";
import { warningBox } from "./notices.js";
import { offerParameters } from "./named.js";
import { offerPoints } from "./points.js";
import { followAdvice, setOption } from "./question.js";
import { READING, TYPED, chosenModel, currentTable, edit, say, specOf, state, typedTable } from "./state.js";

/** @typedef {{ fragment: string, data: "held" | "withheld" | "too-large" }} Link */
/** @typedef {{ files: Record<string, string>, remedies: import("./state.js").Exercise[], plot: import("./points.js").Plot | null, command: string, study: string, link: Link }} Reply */

/** A glance has only the answer and the main figure, and a draft lacks the grid check and any simulation. @typedef {"glance" | "draft" | "full"} Stage */

/** The options that a warning is about, by its code, for advice that names none. @type {Record<string, string[]>} */
const SUBJECTS = {
  "prior-conflict": ["prior"],
  "prior-dominates": ["prior"],
  "prior-sensitive": ["prior"],
  "impossible-limit": ["above", "below"],
  "noise-mismatch": ["known", "sigma"],
  "unused-option": ["success"],
  "rough-integral": ["formula"],
};

/** A flag and the word after it, which may be a placeholder, a quoted value, a date pattern, a number or only the sentence going on. */
const FLAG = /(--[a-z][a-z-]*(?:[ =](?:[A-Za-z]+=VALUE|[A-Z]{2,}\b|'[^']+'|%\S*[A-Za-z]|-?\d+\.\d+|[\w-]+))?)/;

/**
 * The value that a word after a flag gives it, if it gives one.
 * @param {import("./state.js").Spec} spec
 * @param {string} word
 */
function valueIn(spec, word) {
  if (spec.count === "Switch") return null;
  if (offers(spec).includes(word) || /^-?\d+(\.\d+)?$/.test(word) || (spec.name === "time" && word === "row")) return word;
  return spec.heading === READING && /^('|%|none$)/.test(word) ? word.replace(/^'(.*)'$/, "$1") : null;
}

/**
 * The core names options by their flags. Here each becomes a button that sets it or leads to it.
 * @param {string} text
 * @param {(name: string) => boolean} isOffered whether the text asks the user to use an option. Otherwise it is only named
 * @param {() => void} [prepare] what each button does first
 * @returns {(Node | string)[]}
 */
export function withControls(text, isOffered, prepare) {
  const control = (/** @type {string} */ label, /** @type {() => void} */ act) =>
    button(label, () => {
      prepare?.();
      act();
    });
  return text.split(FLAG).flatMap((piece, index) => {
    const [, name = "", word = ""] = piece.match(/^--([a-z-]+).?(.*)$/s) ?? [];
    const spec = index % 2 ? specOf(name) : undefined;
    if (!spec) return [piece];
    const value = valueIn(spec, word);
    const rest = !word || value || /[A-Z]{2,}/.test(word) ? "" : ` ${word}`;
    if (!isOffered(name) || (spec.heading !== READING && !chosenModel()?.options.includes(name))) {
      return [`“${spec.label}${value ? `: ${choiceName(value)}` : ""}”${rest}`];
    }
    // A table can have several marks for a missing cell, and the core names them one at a time.
    const kept = name === "missing" ? (state.options.missing ?? []) : [];
    const set = (/** @type {string} */ own) => control(`${spec.label}: ${choiceName(own)}`, () => setOption(name, [...new Set([...kept, own])]));
    if (value) return [set(value)];
    if (spec.count === "Switch") return [control(spec.label, () => setOption(name, name in state.options ? [] : [""])), rest];
    const values = spec.heading === READING ? offers(spec) : [];
    return [...(values.length ? values.map(set) : [control(spec.label, () => reveal(spec))]), rest];
  });
}

/** @param {import("./state.js").Fault | null} fault */
export function showFault(fault) {
  fill(part("error"), fault && warningBox(say("fault"), withControls(fault.message, () => true), fault.excerpt));
}

/**
 * The last answer stays in view, but must not pass for that of the present form.
 * @param {boolean} isStale
 */
export function markStale(isStale) {
  for (const id of ["answer", "exits"]) Object.assign(part(id), { inert: isStale, className: isStale ? "stale" : "" });
}

/** @param {string} svg */
async function asPng(svg) {
  const image = make("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = make("canvas", { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return /** @type {Promise<Blob>} */ (new Promise((settle) => canvas.toBlob((blob) => settle(/** @type {Blob} */ (blob)))));
}

/**
 * The page has no folder here, so its links to its files become downloads.
 * @param {Element} page
 * @param {Reply["files"]} files
 */
function offerFiles(page, files) {
  page.querySelectorAll(".cj-embed button, .cj-embed textarea, .cj-embed [role=status]").forEach((one) => one.remove());
  for (const link of page.querySelectorAll("a")) {
    const name = decodeURIComponent(link.getAttribute("href") ?? "");
    const png = name.endsWith(".svg") ? [button("PNG", async () => download(name.replace(/svg$/, "png"), await asPng(files[name])))] : [];
    const own = Object.assign(button(link.textContent ?? "", () => download(name, files[name])), { disabled: !(name in files) });
    link.replaceWith(own, ...png);
  }
}

/**
 * The page as one file, without links to the files that would lie beside it.
 * @param {string} html
 */
function standingAlone(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  page.querySelectorAll(".cj-embed a, .colophon dl > :nth-last-child(-n + 2)").forEach((one) => one.remove());
  return `<!doctype html>\n${page.documentElement.outerHTML}\n`;
}

/**
 * @param {Reply} reply
 * @param {boolean} isFull
 */
function exits(reply, isFull) {
  /** @type {[string, string, () => string][]} */
  const files = [
    ["save-page", "index.html", () => standingAlone(reply.files["index.html"])],
    ["save-results", "results.json", () => reply.files["results.json"]],
    ["save-study", "study.toml", () => reply.study],
  ];
  const { file, typed } = state.entries;
  if (!file && typed.text.trim()) files.push(["save-data", TYPED, typedTable]);
  const saves = files.map(([key, name, content]) => Object.assign(button(say(key), () => download(name, content()), key), { disabled: !isFull }));
  return [make("h2", {}, say("exits")), make("p", { className: "saves" }, ...saves), make("p", { className: "hint" }, say("exits-hint")), ...linkFields(reply.link)];
}

/** @param {Link} link */
function linkFields({ fragment, data }) {
  const address = make("input", { type: "text", id: "link", readOnly: true, value: `${location.href.split("#")[0]}#${fragment}` });
  address.onfocus = () => address.select();
  const box = make("input", { type: "checkbox", id: "share-data", checked: state.entries.sharesData });
  box.onchange = () => {
    // The old link must not be copied while the new one is made.
    address.value = "";
    edit({ sharesData: box.checked, lesson: state.entries.lesson });
  };
  const hasData = currentTable() !== null || "given" in state.options;
  const note = make("p", { className: "hint", id: "link-note" }, say(hasData ? `link-data-${data}` : "link-alone"));
  return [labelled(say("link"), address), hasData && make("label", { className: "tick" }, box, say("share-data")), note];
}

/**
 * Names the options in an element's own text.
 * @param {Element} element
 * @param {(name: string) => boolean} isOffered
 */
function nameOptions(element, isOffered) {
  for (const node of [...element.childNodes]) if (node instanceof Text) node.replaceWith(...withControls(node.data, isOffered));
}

/**
 * Makes each warning's advice something to press: its command, any other option that it names, or else the option that it is about.
 * @param {Element} page
 * @param {Reply["remedies"]} remedies one for each warning that has a command
 */
function offerRemedies(page, remedies) {
  const commands = [...page.querySelectorAll(".warning pre")];
  for (const warning of /** @type {NodeListOf<HTMLElement>} */ (page.querySelectorAll(".warning"))) {
    const [finding, advice] = warning.querySelectorAll("p");
    const index = commands.findIndex((command) => warning.contains(command));
    const remedy = index < 0 ? null : remedies[index];
    nameOptions(finding, () => false);
    if (advice) nameOptions(advice, (name) => !remedy || !(name in remedy.options));
    const subjects = SUBJECTS[warning.dataset.code ?? ""] ?? [];
    const subject = specOf(subjects.find((name) => name in state.options) ?? subjects[0]);
    if (remedy) {
      commands[index].replaceWith(make("p", {}, Object.assign(button(say("try"), () => followAdvice(remedy), `remedy-${index}`), { className: "remedy" })));
    } else if (subject && !warning.querySelector("button")) {
      warning.append(make("p", {}, Object.assign(button(say("go-to", subject.label), () => reveal(subject)), { className: "remedy" })));
    }
  }
}

/**
 * @param {Reply} reply
 * @param {Stage} stage
 */
export function showReply(reply, stage) {
  const page = new DOMParser().parseFromString(reply.files["index.html"].replaceAll(/ oninput="[^"]*"/g, ""), "text/html").querySelector("main");
  if (!page) return;
  offerFiles(page, reply.files);
  offerRemedies(page, reply.remedies);
  page.querySelectorAll("figcaption").forEach((caption) => nameOptions(caption, () => false));
  offerParameters(JSON.parse(reply.files["results.json"]));
  const blocks = [...page.children];
  const end = 1 + Math.max(...[".answer", ".cj"].map((selector) => blocks.findIndex((block) => block.matches(selector))));
  keepingFocus(() => {
    markStale(false);
    if (!document.getElementById("rest")) fill(part("answer"), make("div", { id: "opening" }), make("div", { id: "rest" }));
    fill(part("opening"), ...blocks.slice(0, end));
    // After a glance the rest of the last page stays, so that nothing jumps under a reader who has scrolled down.
    if (stage !== "glance") fill(part("rest"), ...blocks.slice(end));
    Object.assign(part("rest"), { inert: stage === "glance", className: stage === "glance" ? "behind" : "" });
    fill(part("exits"), ...exits(reply, stage === "full"));
    offerPoints(part("answer"), reply.plot);
  });
  onresize = () => keepingFocus(() => offerPoints(part("answer"), reply.plot));
}
