/* Shows the core's page or its error, and offers the ways out. */

import { button, download, fill, keepingFocus, labelled, make, part } from "./dom.js";
import { choiceName, offers, reveal } from "./fields.js";
import { warningBox } from "./notices.js";
import { offerPoints } from "./points.js";
import { followAdvice, setOption } from "./question.js";
import { READING, TYPED, chosenModel, currentTable, edit, say, specOf, state, typedTable } from "./state.js";

/** @typedef {{ fragment: string, data: "held" | "withheld" | "too-large" }} Link */
/** @typedef {{ files: Record<string, string>, remedies: import("./state.js").Exercise[], plot: import("./points.js").Plot | null, command: string, study: string, link: Link }} Reply */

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
 * @param {boolean} isQuestion whether the text asks for a choice. Otherwise the option is only named
 * @param {() => void} [prepare] what each button does first
 * @returns {(Node | string)[]}
 */
export function withControls(text, isQuestion, prepare) {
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
    if (!isQuestion || (spec.heading !== READING && !chosenModel()?.options.includes(name))) {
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
  fill(part("error"), fault && warningBox(say("fault"), withControls(fault.message, true), fault.excerpt));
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
 * @param {Reply} reply
 * @param {boolean} isFull
 */
export function showReply(reply, isFull) {
  const page = new DOMParser().parseFromString(reply.files["index.html"].replaceAll(/ oninput="[^"]*"/g, ""), "text/html").querySelector("main");
  if (!page) return;
  offerFiles(page, reply.files);
  page.querySelectorAll(".warning pre").forEach((command, index) => {
    const follow = () => followAdvice(reply.remedies[index]);
    command.replaceWith(make("p", {}, Object.assign(button(say("try"), follow, `remedy-${index}`), { className: "remedy" })));
  });
  for (const paragraph of page.querySelectorAll(".warning p, figcaption")) {
    for (const node of [...paragraph.childNodes]) if (node instanceof Text) node.replaceWith(...withControls(node.data, false));
  }
  keepingFocus(() => {
    markStale(false);
    fill(part("answer"), ...page.childNodes);
    fill(part("exits"), ...exits(reply, isFull));
    offerPoints(part("answer"), reply.plot);
  });
  onresize = () => keepingFocus(() => offerPoints(part("answer"), reply.plot));
}
