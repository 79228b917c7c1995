/* Adds, moves and removes the points of a typed regression, on its own figure. */

import { button, make } from "./dom.js";
import { edit, say, state } from "./state.js";

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{ x: Point, y: Point, wide: number[], narrow: number[] }} Plot */

const MOST_POINTS = 200;

/** The typed table, if it is only the regression's two columns of plain numbers. */
function typedPoints() {
  const [head = "", ...lines] = state.entries.typed.text.trim().split(/\r?\n/);
  const separator = head.includes("\t") ? "\t" : ",";
  const names = head.split(separator).map((name) => name.trim());
  const order = [state.options.x, state.options.y].map((given) => names.indexOf(`${given}`));
  const rows = lines.map((line) => line.split(separator).map((cell) => (cell.trim() ? Number(cell) : NaN)));
  const isPlain = names.length === 2 && order[0] + order[1] === 1 && rows.every((row) => row.length === 2 && row.every(Number.isFinite));
  if (state.entries.file || state.model !== "regression" || !isPlain || rows.length > MOST_POINTS) return null;
  /** @param {number[]} pair */
  const swapped = (pair) => /** @type {Point} */ (order.map((index) => pair[index]));
  /** @param {Point[]} points */
  const write = (points) => {
    const { typed, question } = state.entries;
    const text = [head, ...points.map((point) => swapped(point).join(separator))].join("\n") + "\n";
    // Other points could suggest another question, but this is the one that the user is working on.
    edit({ typed: { ...typed, text }, question: { ...question, isGuessed: false } }, "points", points.length !== rows.length);
  };
  return { points: rows.map(swapped), write };
}

/** @param {(points: Point[]) => unknown} change */
function editPoints(change) {
  const table = typedPoints();
  if (!table) return;
  change(table.points);
  table.write(table.points);
}

/**
 * To about a thousandth of the axis.
 * @param {number} value
 * @param {Point} range
 */
function rounded(value, [low, high]) {
  return Number(value.toFixed(Math.min(Math.max(3 - Math.floor(Math.log10(high - low)), 0), 100)));
}

/**
 * The point under a pointer. A drag keeps the axes that it began with, since the figure's follow the data.
 * @param {Element} area
 * @param {Plot} plot
 * @returns {(event: MouseEvent) => Point}
 */
function locator(area, { x, y }) {
  const box = area.getBoundingClientRect();
  return ({ clientX, clientY }) => [
    rounded(x[0] + ((clientX - box.left) / box.width) * (x[1] - x[0]), x),
    rounded(y[0] + ((box.bottom - clientY) / box.height) * (y[1] - y[0]), y),
  ];
}

/**
 * @param {Point} point
 * @param {number} index
 * @param {Plot} plot
 * @param {HTMLElement} area
 */
function handle(point, index, plot, area) {
  const grip = make("button", { type: "button", id: `point-${index}`, className: "grip", ariaLabel: say("point", point.join(", ")) });
  const [across, up] = [plot.x, plot.y].map(([low, high], axis) => (100 * (point[axis] - low)) / (high - low));
  Object.assign(grip.style, { left: `${across}%`, bottom: `${up}%` });
  grip.onpointerdown = () => {
    const [locate, drag] = [locator(area, plot), new AbortController()];
    addEventListener("pointermove", (event) => editPoints((points) => (points[index] = locate(event))), drag);
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => drag.abort(), drag);
  };
  grip.onkeydown = (event) => {
    /** @type {Record<string, Point>} */
    const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
    const step = steps[event.key];
    /** @param {Point} from */
    const moved = (from) => /** @type {Point} */ ([plot.x, plot.y].map((range, axis) => (step[axis] ? rounded(from[axis] + (step[axis] * (range[1] - range[0])) / 50, range) : from[axis])));
    if (step) editPoints((points) => (points[index] = moved(points[index])));
    else if (["Delete", "Backspace"].includes(event.key)) editPoints((points) => points.splice(index, 1));
    else return;
    event.preventDefault();
  };
  return grip;
}

/**
 * In the middle of the widest gap, where a point teaches the most.
 * @param {Point[]} points
 * @param {Plot} plot
 */
function addInGap(points, plot) {
  const sorted = [...points].sort((a, b) => a[0] - b[0]);
  const gaps = sorted.slice(1).map((right, index) => [sorted[index], right]);
  const [[left, right] = [sorted[0], sorted[0]]] = gaps.sort((a, b) => b[1][0] - b[0][0] - (a[1][0] - a[0][0]));
  points.push([rounded((left[0] + right[0]) / 2, plot.x), rounded((left[1] + right[1]) / 2, plot.y)]);
}

/**
 * @param {Element} page
 * @param {Plot | null} plot
 */
export function offerPoints(page, plot) {
  const [figure, table] = [page.querySelector('.cj[id*="--fit--"]'), typedPoints()];
  const panels = figure?.querySelector(".cj-panels");
  const picture = [...(panels?.querySelectorAll("svg") ?? [])].find((svg) => svg.getBoundingClientRect().width > 0);
  if (!plot || !panels || !picture || !table) return;
  const [left, top, right, bottom] = picture.matches(".cj-wide") ? plot.wide : plot.narrow;
  const [outer, inner] = [panels, picture].map((one) => one.getBoundingClientRect());
  const scale = inner.width / picture.viewBox.baseVal.width;
  const area = make("div", { className: "plot" });
  const lengths = { left: inner.left - outer.left + scale * left, top: inner.top - outer.top + scale * top, width: scale * (right - left), height: scale * (bottom - top) };
  for (const [name, pixels] of Object.entries(lengths)) area.style.setProperty(name, `${pixels}px`);
  area.append(...table.points.map((point, index) => handle(point, index, plot, area)));
  // The end of a drag is a click on the area too.
  area.onpointerdown = ({ target }) => {
    area.onclick = (event) => target === area && editPoints((points) => points.push(locator(area, plot)(event)));
  };
  const hint = make("p", { className: "hint" }, say("points"), " ", button(say("add-point"), () => editPoints((points) => addInGap(points, plot)), "add-point"));
  figure?.querySelectorAll(".plot, .hint").forEach((old) => old.remove());
  panels.append(area);
  panels.after(hint);
}
