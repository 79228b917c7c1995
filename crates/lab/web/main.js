/* Builds the form, and keeps the answer in step with it. */

import { markStale, showFault, showReply } from "./answer.js";
import { button, fill, keepingFocus, make, menu, part } from "./dom.js";
import { questionFields } from "./fields.js";
import { priorFields } from "./prior.js";
import { Runner } from "./runner.js";
import { adopt, currentTable, load, parseLink, say, specOf, state } from "./state.js";
import { previewFields, tableFields, takeFile } from "./table.js";

/** A larger table is read only once, so it gets no draft. */
const LARGEST_DRAFT = 1e6;
const LONGEST_LINKED = 16_000;
/** How long the form must rest before the slow checks start, or before waiting is worth showing. */
const REST_MS = 250;

const progress = make("progress", { max: 1 });
const [clerk, drafts, fulls] = [new Runner(), new Runner(), new Runner((share) => (progress.value = share))];

/** Each change has a number, so that an old result never replaces a newer one. */
let [latest, shown] = [0, 0];
let isTableUnread = false;

/**
 * @param {Runner} runner
 * @param {string} job
 * @param {import("./state.js").Exercise} [exercise]
 */
async function ask(runner, job, exercise) {
  const table = currentTable();
  const data = !state.file && table && table[1].size <= LONGEST_LINKED ? state.text : null;
  exercise ??= { model: state.model, options: state.options, data };
  const named = [...state.extras].filter(([name]) => Object.values(state.options).flat().includes(name));
  const files = table && !["catalogue", "check"].includes(job) ? [...named, table] : named;
  const reply = await runner.run({ request: JSON.stringify({ job, language: state.language, exercise, table: table?.[0] }), files });
  return reply?.crash === undefined ? reply : { error: { message: say("crash", reply.crash) } };
}

/** @param {string} message */
function refuse(message) {
  showFault({ message });
}

/** @param {"idle" | "working" | "checking" | "cancelled"} phase */
function showPhase(phase) {
  document.body.dataset.phase = phase;
  const cancel = () => {
    shown = ++latest;
    for (const runner of [clerk, drafts, fulls]) runner.cancel();
    markStale(phase === "working");
    showPhase("cancelled");
  };
  progress.removeAttribute("value");
  progress.ariaLabel = say(phase);
  if (phase === "idle") fill(part("status"));
  else if (phase === "cancelled") fill(part("status"), make("span", {}, say(phase)), button(say("again"), refresh, "again"));
  else fill(part("status"), make("span", {}, say(phase)), progress, button(say("cancel"), cancel, "cancel"));
}

function drawForm() {
  const { usual, folded } = questionFields();
  keepingFocus(() => {
    fill(part("preview"), ...previewFields());
    fill(part("question"), make("h2", {}, say("question")), ...usual);
    fill(part("prior"), ...(state.model ? [make("h2", {}, say("prior")), ...priorFields(), make("h2", {}, say("more")), ...folded] : []));
  });
}

function drawTable() {
  keepingFocus(() => fill(part("table"), make("h2", {}, say("data")), ...tableFields(refuse)));
}

/** The box is left alone while it is typed in, since rebuilding it would break an input method. */
function isTyping() {
  const box = document.activeElement;
  return box instanceof HTMLTextAreaElement && box.id === "data" && box.value === state.text && !state.file;
}

/** @returns {Promise<{ error?: import("./state.js").Fault } | null>} `null` if a newer change took over */
async function readTable() {
  const reading = Object.entries(state.options).filter(([name]) => specOf(name)?.heading === "reading-the-table");
  const reply = currentTable() ? await ask(clerk, "survey", { model: "", options: Object.fromEntries(reading), data: null }) : {};
  if (!reply) return null;
  isTableUnread = "error" in reply;
  const before = JSON.stringify([state.survey, state.model]);
  if (!reply.error) state.survey = reply.columns ? reply : null;
  const names = state.survey?.columns.flatMap(({ name, listed }) => [name.toLowerCase(), listed.toLowerCase()]) ?? [];
  const isAnotherTable = state.options.y?.every((list) => !names.includes(list.toLowerCase()) && !names.includes(list.toLowerCase().split(",")[0]));
  const guess = state.survey?.questions[0];
  if (guess && !reply.error && (state.isGuessed || isAnotherTable)) adopt(guess.exercise);
  if (before !== JSON.stringify([state.survey, state.model]) || !part("question").contains(document.activeElement)) drawForm();
  return reply;
}

/**
 * @param {number} turn
 * @param {any} reply
 * @param {boolean} isFull
 * @returns {boolean} whether it is an answer to the present form
 */
function show(turn, reply, isFull) {
  if (!reply || turn < shown) return false;
  shown = turn;
  showFault(reply.error ?? null);
  if (reply.error) markStale(true);
  else showReply(reply, isFull);
  if (turn === latest) showPhase(isFull || reply.error ? "idle" : "checking");
  return turn === latest && !reply.error;
}

async function refresh() {
  const turn = ++latest;
  fulls.cancel();
  if (document.body.dataset.phase !== "working") showPhase("working");
  if (isTableUnread) {
    const read = await readTable();
    if (!read || turn !== latest || (read.error && !show(turn, read, true))) return;
  }
  if (!state.model || (!currentTable() && !["prior", "given", "resume"].some((name) => name in state.options))) {
    shown = turn;
    showFault(null);
    markStale(false);
    fill(part("exits"));
    fill(part("answer"), make("h1", {}, say("title")), make("p", { className: "lead" }, say("welcome")));
    return showPhase("idle");
  }
  if ((currentTable()?.[1].size ?? 0) <= LARGEST_DRAFT) {
    if (!show(turn, await ask(drafts, "draft"), false)) return;
    await new Promise((wake) => setTimeout(wake, REST_MS));
  }
  if (turn === latest) show(turn, await ask(fulls, "full"), true);
}

/** @param {string} language */
async function speak(language) {
  state.language = language;
  const reply = await ask(clerk, "catalogue");
  if (reply?.error) return showFault(reply.error);
  if (!reply) return;
  state.catalogue = reply;
  document.documentElement.lang = language;
  document.title = say("title");
  const change = async (/** @type {string} */ other) => {
    await speak(other);
    isTableUnread = true;
    refresh();
  };
  const languages = Object.assign(menu("language", state.catalogue.languages, language, change), { ariaLabel: say("language") });
  keepingFocus(() => fill(part("top"), make("b", {}, say("title")), make("span", {}, say("private")), languages));
  drawTable();
  drawForm();
}

/** A link replaces what is there only once it is known to be sound. */
async function followLink() {
  if (location.hash.length < 2) return;
  const link = parseLink(location.hash.slice(1));
  if (!link) return refuse(say("bad-link", say("unknown-link")));
  const reply = await ask(clerk, "check", link.exercise);
  if (reply?.error) return refuse(say("bad-link", reply.error.message));
  const language = state.catalogue.languages.find(([code]) => code === link.language)?.[0];
  if (language && language !== state.language) await speak(language);
  load(link.exercise);
}

addEventListener("lab-change", (event) => {
  const reach = /** @type {CustomEvent<string>} */ (event).detail;
  if (reach === "table") {
    isTableUnread = true;
    if (!isTyping()) drawTable();
  }
  if (reach === "form") drawForm();
  refresh();
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  takeFile(event.dataTransfer.files[0], refuse);
});
addEventListener("hashchange", followLink);

fill(part("form"), ...["table", "preview", "question", "prior"].map((id) => make("section", { id })));
await speak(/[#&]lang=ko\b/.test(location.hash) ? "ko" : state.language);
await refresh();
await followLink();
