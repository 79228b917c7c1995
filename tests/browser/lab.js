/* What the lab's tests do on its page. The body of a test follows this, in one async function. */
/* exported PICTURE, enter, choose, drop, follow, press, ticked, exports, mean, rowsFitted */

const PICTURE = new Uint8Array([137, 80, 78, 71, 13, 10, 26, 10, 0, 0, 0, 13, 73, 72, 68, 82, 0, 0, 0, 1, 0, 0, 0, 1, 8, 6, 0, 0, 0, 31, 21, 196, 137]);

const one = (selector) => document.querySelector(selector);
const text = (selector) => one(selector).innerText;
const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

async function until(holds) {
  while (!holds()) await pause(20);
}

async function settled() {
  await pause(150);
  await until(() => document.body.dataset.phase === "idle");
}

async function enter(selector, value) {
  one(selector).value = value;
  for (const type of ["input", "change"]) one(selector).dispatchEvent(new Event(type));
  await settled();
}

function choose(selector, name, content) {
  const transfer = new DataTransfer();
  transfer.items.add(new File([content], name));
  one(selector).files = transfer.files;
  one(selector).dispatchEvent(new Event("change"));
}

function drop(name, content) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([content], name));
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
}

async function follow(fragment) {
  location.hash = fragment;
  await settled();
}

function ticked(option) {
  return [...document.querySelectorAll(`[id^=option-${option}]:checked`)].map((box) => box.value);
}

async function press(label, within = "body") {
  [...one(within).querySelectorAll("button")].find((button) => button.textContent.includes(label)).click();
  await settled();
}

/** The file that a button would download. */
async function saved(button) {
  const [create, click] = [URL.createObjectURL, HTMLAnchorElement.prototype.click];
  let blob;
  URL.createObjectURL = (given) => ((blob = given), "");
  HTMLAnchorElement.prototype.click = () => {};
  button.click();
  await until(() => blob);
  [URL.createObjectURL, HTMLAnchorElement.prototype.click] = [create, click];
  return blob;
}

async function exports() {
  if (text("#fault")) throw new Error(text("#fault"));
  const files = [];
  for (const id of ["results", "study", "data"]) files.push(one(`#save-${id}`) ? await (await saved(one(`#save-${id}`))).text() : "");
  return files;
}

async function results() {
  if (text("#error")) throw new Error(text("#error"));
  return JSON.parse(await (await saved(one("#save-results"))).text());
}

/** The posterior mean of the first parameter. */
async function mean() {
  return (await results()).parameters[0].mean;
}

async function rowsFitted() {
  return (await results()).rows;
}
