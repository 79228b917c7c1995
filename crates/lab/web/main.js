/* Builds the form, and keeps the answer in step with it. */

import { markStale, showFault, showReply, withControls } from "./answer.js";
import { columnsInUse, namesInFormula } from "./columns.js";
import { button, fill, keepingFocus, make, menu, part } from "./dom.js";
import { describeFolds, fold, followFormula, questionFields } from "./fields.js";
import { parseLink } from "./link.js";
import { parseNamed } from "./named.js";
import { clearNotices, showNotice, showRefusal } from "./notices.js";
import { goToAnswer, watchAnswer } from "./peek.js";
import { priorFields } from "./prior.js";
import { followTable } from "./question.js";
import { Runner } from "./runner.js";
import { READING, amend, currentTable, hasWork, load, only, redo, say, specOf, state, undo } from "./state.js";
import { isNewVisit, storeEntries, storedEntries } from "./storage.js";
import { previewTable, tableFields, takeFile } from "./table.js";

/** A larger table is read only once, so it gets no glance and no draft. */
const LARGEST_DRAFT = 1e6;
/** How long the form must rest before the slow checks start, or before waiting is worth showing. */
const REST_MS = 250;

const progress = make("progress", { max: 1 });
const [clerk, drafts, fulls] = [new Runner(), new Runner(), new Runner((share) => (progress.value = share))];

/** Each change has a number, so that an old result never replaces a newer one. */
let [latest, shown] = [0, 0];
let isTableUnread = true;
/** The button that was last pressed in the answer or in a message. The change that it makes takes it away. @type {Element | null} */
let pressed = null;

/**
 * @param {Runner} runner
 * @param {string} job
 * @param {import("./state.js").Exercise} exercise
 * @param {[name: string, content: Blob | null] | null} [table]
 */
async function ask(runner, job, exercise, table = null) {
  const { extras, sharesData } = state.entries;
  const names = job === "check" ? [] : Object.values(only(exercise.options, (name) => specOf(name)?.isPath)).flat();
  /** @type {[string, Blob][]} */
  const files = [];
  for (const [name, content] of [...names.map((name) => /** @type {const} */ ([name, extras[name]])), ...(table ? [table] : [])]) {
    if (!(content instanceof Blob)) return { error: { message: say("file-again", name) } };
    files.push([name, content]);
  }
  const reply = await runner.run({ request: JSON.stringify({ job, language: state.language, exercise, table: table?.[0], sharesData }), files });
  if (reply?.unreadable !== undefined) {
    forgetFile(files[reply.unreadable][1]);
    return { error: { message: say("file-changed", files[reply.unreadable][0]) } };
  }
  return reply?.crash === undefined ? reply : { error: { message: say("crash", reply.crash) } };
}

/**
 * Lets go of a file that the browser can no longer read, and keeps the options that go with it.
 * @param {Blob} content
 */
function forgetFile(content) {
  const { file, extras } = state.entries;
  const others = Object.entries(extras).filter(([, extra]) => extra !== content);
  amend({ file: file?.content === content ? { ...file, content: null } : file, extras: Object.fromEntries(others) });
  drawForm();
}

/**
 * Goes back to the work that a file, link or lesson was to replace, and says why.
 * @param {import("./state.js").Fault} fault
 * @param {boolean} isWorthOpening whether the user could get on with it by changing the form
 */
function endTrial({ message, excerpt }, isWorthOpening) {
  // The buttons are made first, since they offer the labels and options of what was tried.
  const controls = withControls(message, () => true, redo);
  undo();
  showRefusal([...controls, isWorthOpening && button(say("open-anyway"), redo, "open-anyway")], excerpt);
}

/** @param {"idle" | "working" | "checking" | "cancelled"} phase */
function showPhase(phase) {
  document.body.dataset.phase = phase;
  const cancel = () => {
    shown = ++latest;
    for (const runner of [clerk, drafts, fulls]) runner.cancel();
    if (state.isOnTrial) return endTrial({ message: say("cancelled") }, true);
    markStale(phase === "working");
    showPhase("cancelled");
  };
  progress.removeAttribute("value");
  progress.ariaLabel = say(phase);
  if (phase === "idle") fill(part("status"));
  else if (phase === "cancelled") fill(part("status"), make("span", {}, say(phase)), button(say("again"), () => refresh(), "again"));
  else fill(part("status"), make("span", {}, say(phase)), progress, button(say("cancel"), cancel, "cancel"));
}

/**
 * The part that is being typed in or dragged is left alone, since rebuilding it would break an input method or the drag.
 * @param {string} [source] the id of that control
 */
function drawForm(source = "") {
  const isFree = (/** @type {string} */ id) => !source || !part(id).contains(document.getElementById(source));
  const headed = (/** @type {string} */ key, /** @type {import("./dom.js").Child[]} */ fields) => (state.model ? [make("h2", {}, say(key)), ...fields] : []);
  keepingFocus(() => {
    const step = (/** @type {string} */ id, /** @type {() => void} */ take, /** @type {unknown[]} */ steps) => Object.assign(button(say(id), take, id), { disabled: !steps.length });
    fill(part("steps"), step("undo", undo, state.past), step("redo", redo, state.future));
    if (isFree("reading")) fill(part("reading"), fold(READING, state.catalogue.options.filter((spec) => spec.heading === READING)));
    if (isFree("prior")) fill(part("prior"), ...headed("prior", priorFields()));
    // An option moves between these two when it gets a value, so they are drawn together.
    if (isFree("question") && isFree("more")) {
      const { usual, folded } = questionFields();
      fill(part("question"), make("h2", {}, say("question")), ...usual);
      fill(part("more"), ...headed("more", folded));
    }
  });
  if (source === "option-formula") followFormula();
  describeFolds();
}

function drawTable() {
  keepingFocus(() => fill(part("table"), make("h2", {}, say("data")), ...tableFields()));
}

/**
 * Shows how the table is read, and suits the question to it.
 * @param {string} source
 * @returns {Promise<{ error?: import("./state.js").Fault } | null>} `null` if a newer change took over
 */
async function readTable(source) {
  const [table, turn] = [currentTable(), latest];
  const reply = table ? await ask(clerk, "survey", { model: "", options: state.reading, data: null }, table) : {};
  if (!reply || turn !== latest) return null;
  isTableUnread = "error" in reply;
  const before = JSON.stringify([state.survey, state.entries.question]);
  state.survey = reply.columns ? reply : null;
  if (state.survey) followTable(state.survey);
  if (before !== JSON.stringify([state.survey, state.entries.question])) {
    fill(part("preview"), previewTable());
    drawForm(source);
    storeEntries();
  }
  return reply;
}

/**
 * @param {number} turn
 * @param {any} reply
 * @param {import("./answer.js").Stage} stage
 * @returns {boolean} whether it is an answer to the present form
 */
function show(turn, reply, stage) {
  const isFull = stage === "full";
  if (!reply || turn < shown) return false;
  shown = turn;
  if (state.isOnTrial && turn === latest && reply.error) {
    endTrial(reply.error, !isTableUnread || reply.error.message.includes(" --"));
    return false;
  }
  showFault(reply.error ?? null);
  if (reply.error) markStale(true);
  else showReply(reply, stage);
  if (turn !== latest) return false;
  if (pressed && !pressed.isConnected && document.activeElement === document.body) goToAnswer();
  if (isFull || reply.error) pressed = null;
  passTrial();
  showPhase(isFull || reply.error ? "idle" : "checking");
  return !reply.error;
}

function passTrial() {
  // A file leaves the typed table where it was. A link or a lesson does not.
  if (state.isOnTrial && !state.entries.file && !state.past.at(-1)?.lesson) showNotice("replaced");
  state.isOnTrial = false;
}

/** A link without its data still says which table it is for. */
function neededColumns() {
  const { question } = state.entries;
  const names = question.isGuessed ? [] : [...new Set([...namesInFormula(question), ...columnsInUse(question)])];
  return names.length > 0 && make("p", { id: "needed" }, say("needs-columns", names.join(", ")));
}

/** @param {number} milliseconds */
function rest(milliseconds) {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}

/** @param {string} [source] the id of the control that is being typed in or dragged */
async function refresh(source = "") {
  const turn = ++latest;
  fulls.cancel();
  if (document.body.dataset.phase !== "working") showPhase("working");
  if (isTableUnread) {
    const reading = readTable(source);
    // Moving a point changes no column, and a drag must not wait for the preview.
    const read = source === "points" ? {} : await reading;
    if (!read || turn !== latest || (read.error && !show(turn, read, "full"))) return;
  }
  const [table, exercise] = [currentTable(), { model: state.model, options: state.options, data: null }];
  // A regression's stated priors can be drawn without rows, between the points at which it predicts.
  const isPriorAlone = !table && ["formula", "predict-at"].every((name) => name in exercise.options) && exercise.options.prior?.some(parseNamed);
  if (isPriorAlone) fill(part("notice"), neededColumns());
  const isWaiting = !table && !isPriorAlone && !["given", "resume"].some((name) => name in exercise.options) && (!exercise.options.prior || "y" in exercise.options || "formula" in exercise.options);
  if (!state.model || isWaiting) {
    shown = turn;
    showFault(null);
    markStale(false);
    fill(part("exits"));
    fill(part("answer"), make("h1", {}, say("title")), make("p", { className: "lead" }, say(table ? "needs-question" : state.entries.question.isGuessed ? "welcome" : "needs-table")), !table && neededColumns());
    passTrial();
    return showPhase("idle");
  }
  if ((table?.[1]?.size ?? 0) <= LARGEST_DRAFT) {
    const start = performance.now();
    if (!show(turn, await ask(drafts, "glance", exercise, table), "glance")) return;
    // The draft would hold up the next glance, so the slower the model is, the longer the form must rest.
    await rest(Math.min(performance.now() - start, REST_MS));
    if (turn !== latest || !show(turn, await ask(drafts, "draft", exercise, table), "draft")) return;
    await rest(REST_MS);
  }
  if (turn === latest) show(turn, await ask(fulls, "full", exercise, table), "full");
}

/** @param {string} language */
async function speak(language) {
  state.language = language;
  const reply = await ask(clerk, "catalogue", { model: "", options: {}, data: null });
  if (reply?.error) return showFault(reply.error);
  if (!reply) return;
  state.catalogue = reply;
  document.documentElement.lang = language;
  document.title = say("title");
  const change = async (/** @type {string} */ other) => {
    await speak(other);
    clearNotices();
    storeEntries();
    isTableUnread = true;
    refresh();
  };
  const languages = Object.assign(menu("language", state.catalogue.languages, language, change), { ariaLabel: say("language") });
  keepingFocus(() => fill(part("top"), make("b", {}, say("title")), make("span", {}, say("private")), languages));
  drawTable();
  drawForm();
}

/** A link is tried out only once it is known to be whole, and its options to be sound. */
async function tryLink() {
  const link = parseLink(location.hash.slice(1));
  if (typeof link === "string") return showRefusal([say("bad-link", say(link))]);
  const reply = await ask(clerk, "check", link.exercise);
  if (!reply) return;
  if (reply.error) return showRefusal([say("bad-link", reply.error.message)]);
  const language = state.catalogue.languages.find(([code]) => code === link.language)?.[0];
  if (language && language !== state.language) await speak(language);
  load(link.exercise);
}

async function followLink() {
  const turn = latest;
  storeEntries();
  showPhase("working");
  if (location.hash.length > 1) await tryLink();
  if (turn === latest) await refresh();
}

addEventListener("lab-change", (event) => {
  const { before, source } = /** @type {CustomEvent<{ before: import("./state.js").Entries, source: string }>} */ (event).detail;
  const { typed, file, lesson } = state.entries;
  const isOtherTable = typed !== before.typed || file !== before.file;
  isTableUnread ||= isOtherTable;
  clearNotices();
  if (source !== "data" && (isOtherTable || lesson !== before.lesson)) drawTable();
  drawForm(source);
  storeEntries();
  refresh(source);
});
addEventListener("keydown", (event) => {
  // A box of text has the browser's own undo.
  const isInText = event.target instanceof Element && event.target.matches("textarea, input[type=text]");
  if (isInText || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  if (event.shiftKey) redo();
  else undo();
});
addEventListener("click", ({ target }) => (pressed = target instanceof Element ? target.closest("main button") : null), true);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  takeFile(event.dataTransfer.files[0]);
});
addEventListener("hashchange", followLink);

fill(part("form"), ...["steps", "table", "preview", "reading", "question", "prior", "more"].map((id) => make("section", { id })));
watchAnswer();
const stored = storedEntries();
if (stored) amend(stored.entries);
// After a reload, the link in the address is older than the work that was done on it.
const isLinkNew = !hasWork() || isNewVisit();
await speak(stored?.language ?? (/[#&]lang=ko\b/.test(location.hash) ? "ko" : state.language));
await (isLinkNew ? followLink() : refresh());
