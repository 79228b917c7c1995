/* What the benchmark does on the lab's page. */
/* exported countLessons, timeLesson */

/** Any change has the model fitted and drawn anew, and every model takes this one. */
const TITLES = ["A", "B", "C", "D", "E"];

function enter(id, value) {
  const control = document.getElementById(id);
  control.value = value;
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
}

function reach(phase) {
  return new Promise((wake) => {
    const look = () => [phase, "idle"].includes(document.body.dataset.phase) && (watcher.disconnect(), wake());
    const watcher = new MutationObserver(look);
    watcher.observe(document.body, { attributeFilter: ["data-phase"] });
    look();
  });
}

async function countLessons() {
  await reach("idle");
  return document.getElementById("lesson").options.length - 1;
}

/** The median over changes that follow each other as in a drag, and then the wait for the rest of the last one. */
async function timeLesson(index) {
  enter("lesson", `${index}`);
  const title = document.getElementById("lesson").selectedOptions[0].text;
  await reach("checking");
  const times = [];
  let start = 0;
  for (const next of TITLES) {
    start = performance.now();
    enter("option-title", next);
    await reach("checking");
    const fault = document.getElementById("fault").textContent;
    if (fault) throw new Error(`${title}: ${fault}`);
    // Asking for its size has the browser lay the new page out.
    document.querySelector("#opening .cj").getBoundingClientRect();
    times.push(performance.now() - start);
  }
  await reach("idle");
  return { title, answer: times.sort((a, b) => a - b)[2], page: performance.now() - start };
}
