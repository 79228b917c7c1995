/* The ways in for data, and the preview of how they were read. */

import { button, labelled, make, menu, part } from "./dom.js";
import { showRefusal } from "./notices.js";
import { edit, load, only, say, state, tryOut } from "./state.js";

const LARGEST_MB = 200;

/**
 * The reading options that a newly chosen file starts with. Those of another table never pass to it.
 * @param {File} chosen
 */
function readingOf(chosen) {
  const { file, typed } = state.entries;
  // These were set, by hand or by a link, for the first table to come.
  if (!file) return typed.text.trim() ? {} : typed.reading;
  const isAskedFor = file.name === chosen.name && !file.content;
  const isUnchanged = file.name === chosen.name && file.size === chosen.size && file.content?.lastModified === chosen.lastModified;
  if (!isAskedFor && !isUnchanged) return {};
  // An edit may have moved the lines.
  return only(file.reading, (name) => file.size === chosen.size || !["first-line", "last-line"].includes(name));
}

/** @param {File | undefined} chosen */
export function takeFile(chosen) {
  if (!chosen) return;
  if (chosen.size > LARGEST_MB * 1e6) return showRefusal([say("too-large", LARGEST_MB)]);
  const { typed } = state.entries;
  const file = { name: chosen.name, size: chosen.size, content: chosen, reading: readingOf(chosen) };
  tryOut({ file, typed: typed.text.trim() ? typed : { text: "", reading: {} } });
}

/**
 * Whether one edit made another table, as pasting over it does: most of the old lines or of the new ones differ.
 * @param {string} before
 * @param {string} after
 */
function isAnotherTable(before, after) {
  const [old, now] = [before, after].map((text) => text.split(/\r?\n/).filter((line) => line.trim()));
  // An edit in the middle leaves lines in place as counted from the top or from the bottom.
  const kept = old.filter((line, index) => line === now[index] || line === now[index + now.length - old.length]).length;
  return old.length > 1 && 2 * kept < Math.max(old.length, now.length - 1);
}

/** @param {string} text */
function takeText(text) {
  const { typed, sharesData } = state.entries;
  const isAnother = isAnotherTable(typed.text, text);
  /** @type {HTMLSelectElement} */ (part("lesson")).value = "";
  edit({ typed: { text, reading: isAnother ? {} : typed.reading }, sharesData: sharesData && !isAnother }, "data", isAnother);
}

function lessonMenu() {
  const exercises = state.catalogue.lessons.flatMap(({ title, analyses }) =>
    analyses.map((one) => ({ text: one.title === title ? title : `${title} · ${one.title}`, exercise: one.exercise })),
  );
  /** @type {[string, string][]} */
  const entries = exercises.map(({ text }, index) => [`${index}`, text]);
  return labelled(say("lesson"), menu("lesson", [["", "—"], ...entries], state.entries.lesson, (index) => index && load(exercises[Number(index)].exercise, index)));
}

export function tableFields() {
  const { file, typed } = state.entries;
  const text = make("textarea", { id: "data", rows: 5, wrap: "off", spellcheck: false, placeholder: say("example-data"), value: typed.text });
  text.oninput = () => takeText(text.value);
  const chooser = make("input", { type: "file", id: "file" });
  chooser.onchange = () => takeFile(chooser.files?.[0]);
  const remove = () => edit({ file: null, sharesData: false });
  return [file ? make("p", {}, button(say("remove", file.name), remove, "remove-file")) : labelled(say("type"), text), labelled(say("choose"), chooser), lessonMenu()];
}

export function previewTable() {
  const columns = state.survey?.columns ?? [];
  const heads = columns.map(({ name, kind }) => make("th", { scope: "col" }, name, make("small", {}, say(`kind-${kind}`))));
  const rows = (columns[0]?.cells ?? []).map((_, row) => make("tr", {}, ...columns.map(({ cells }) => make("td", {}, cells[row] || "—"))));
  const table = make("table", {}, make("caption", {}, say("preview")), make("thead", {}, make("tr", {}, ...heads)), make("tbody", {}, ...rows));
  return columns.length > 0 && make("div", { className: "preview", tabIndex: 0, role: "group", ariaLabel: say("preview") }, table);
}
