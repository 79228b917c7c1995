/* The ways in for data, and the preview of how they were read. */

import { button, labelled, make, menu, part } from "./dom.js";
import { fold } from "./fields.js";
import { changed, load, say, state } from "./state.js";

const LARGEST_MB = 200;

/**
 * @param {File | undefined} file
 * @param {(message: string) => void} refuse
 */
export function takeFile(file, refuse) {
  if (!file) return;
  if (file.size > LARGEST_MB * 1e6) return refuse(say("too-large", LARGEST_MB));
  state.file = file;
  changed("table");
}

function lessonMenu() {
  const exercises = state.catalogue.lessons.flatMap(({ title, analyses }) =>
    analyses.map((one) => ({ text: one.title === title ? title : `${title} · ${one.title}`, exercise: one.exercise })),
  );
  /** @type {[string, string][]} */
  const entries = exercises.map(({ text }, index) => [`${index}`, text]);
  const chosen = exercises.findIndex(({ exercise }) => exercise.data === state.text && JSON.stringify(exercise.options) === JSON.stringify(state.options));
  return labelled(say("lesson"), menu("lesson", [["", "—"], ...entries], `${chosen}`, (index) => index && load(exercises[Number(index)].exercise)));
}

/** @param {(message: string) => void} refuse */
export function tableFields(refuse) {
  const text = make("textarea", { id: "data", rows: 5, wrap: "off", spellcheck: false, placeholder: say("example-data"), value: state.text });
  text.oninput = () => {
    state.text = text.value;
    /** @type {HTMLSelectElement} */ (part("lesson")).value = "";
    changed("table");
  };
  const chooser = make("input", { type: "file", id: "file" });
  chooser.onchange = () => takeFile(chooser.files?.[0], refuse);
  const remove = () => {
    state.file = null;
    changed("table");
  };
  return [
    state.file ? make("p", {}, button(say("remove", state.file.name), remove, "remove-file")) : labelled(say("type"), text),
    labelled(say("choose"), chooser),
    lessonMenu(),
  ];
}

export function previewFields() {
  const columns = state.survey?.columns ?? [];
  const heads = columns.map(({ name, kind }) => make("th", { scope: "col" }, name, make("small", {}, say(`kind-${kind}`))));
  const rows = (columns[0]?.cells ?? []).map((_, row) => make("tr", {}, ...columns.map(({ cells }) => make("td", {}, cells[row] || "—"))));
  const table = make("table", {}, make("caption", {}, say("preview")), make("thead", {}, make("tr", {}, ...heads)), make("tbody", {}, ...rows));
  return [
    columns.length > 0 && make("div", { className: "preview", tabIndex: 0, role: "group", ariaLabel: say("preview") }, table),
    fold("reading-the-table", state.catalogue.options.filter((spec) => spec.heading === "reading-the-table")),
  ];
}
