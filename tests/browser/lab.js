/* What the lab's tests do on its page. The body of a test follows this, in one async function. */
/* exported enter, choose, press, exports */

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
