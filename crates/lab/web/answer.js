/* Shows the core's page or its error, and offers the ways out. */

import { button, download, fill, keepingFocus, labelled, make, part } from "./dom.js";
import { choiceName, offers, reveal } from "./fields.js";
import { offerPoints } from "./points.js";
import { TYPED, adopt, changed, chosenModel, say, setOption, specOf, state } from "./state.js";

/** @typedef {{ files: Record<string, string>, remedies: import("./state.js").Exercise[], plot: import("./points.js").Plot | null, command: string, study: string, fragment: string }} Reply */

/**
 * The core names options by their flags. Here each becomes a button that sets it or leads to it.
 * @param {string} text
 * @param {boolean} isQuestion whether the text asks for a choice. Otherwise the option is only named
 * @returns {(Node | string)[]}
 */
function withControls(text, isQuestion) {
  const pieces = text.split(/(--[a-z][a-z-]*(?: (?:[A-Za-z]+=VALUE|[A-Z]{2,}\b|[\w-]+))?)/);
  return pieces.flatMap((piece, index) => {
    const [name, word = ""] = piece.slice(2).split(" ");
    const spec = index % 2 ? specOf(name) : undefined;
    if (!spec) return [piece];
    const isValue = offers(spec).includes(word) || (/^-?\d+$/.test(word) && spec.count !== "Switch");
    const rest = !word || isValue || /[A-Z]{2,}/.test(word) ? "" : ` ${word}`;
    const set = (/** @type {string} */ value) => button(`${spec.label}: ${choiceName(value)}`, () => setOption(name, [value], "form"));
    if (!isQuestion || (spec.heading !== "reading-the-table" && !chosenModel()?.options.includes(name))) {
      return [`“${spec.label}${isValue ? `: ${choiceName(word)}` : ""}”${rest}`];
    }
    if (isValue) return [set(word), rest];
    if (spec.count === "Switch") return [button(spec.label, () => setOption(name, name in state.options ? [] : [""], "form")), rest];
    const values = spec.heading === "reading-the-table" ? offers(spec) : [];
    return [...(values.length ? values.map(set) : [button(spec.label, () => reveal(spec))]), rest];
  });
}

/** @param {import("./state.js").Fault | null} fault */
export function showFault(fault) {
  const excerpt = fault?.excerpt?.length ? make("pre", {}, fault.excerpt.join("\n")) : null;
  fill(part("fault"), fault && make("div", { className: "warning" }, make("p", {}, make("b", {}, say("fault")), " ", ...withControls(fault.message, true)), excerpt));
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
  if (!state.file && state.text.trim()) files.push(["save-data", TYPED, () => state.text]);
  const saves = files.map(([key, name, content]) => Object.assign(button(say(key), () => download(name, content()), key), { disabled: !isFull }));
  const link = make("input", { type: "text", id: "link", readOnly: true, value: `${location.href.split("#")[0]}#${reply.fragment}` });
  link.onfocus = () => link.select();
  const holdsData = reply.fragment.includes("&data=") || "given" in state.options;
  const note = holdsData ? "link-with-data" : state.file || state.text.trim() ? "link-without-data" : "link-alone";
  return [make("h2", {}, say("exits")), make("p", { className: "saves" }, ...saves), make("p", { className: "hint" }, say("exits-hint")), labelled(say("link"), link), make("p", { className: "hint", id: "link-note" }, say(note))];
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
    const follow = () => {
      adopt(reply.remedies[index]);
      state.isGuessed = false;
      changed("form");
    };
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
