/* In one column the answer lies far below the controls, so its first sentence, or the error, stays in sight. */

import { fill, make, part } from "./dom.js";
import { say } from "./state.js";

/** What the reader most needs to see. */
function headline() {
  return document.querySelector("#fault .warning") ?? document.querySelector("#answer:not(.stale) .answer, #needed");
}

function updatePeek() {
  const [peek, target] = [part("peek"), headline()];
  peek.hidden = !target || target.getBoundingClientRect().top < innerHeight - 40;
  if (!target || peek.hidden) return;
  peek.classList.toggle("is-fault", target.matches(".warning"));
  peek.title = say("go-to-answer");
  const text = (target.querySelector("p") ?? target).textContent ?? "";
  if (peek.textContent !== text) fill(peek, make("span", {}, text));
}

/** Takes the keyboard to the answer too, so that the next Tab goes on from there. */
export function goToAnswer() {
  const target = headline();
  if (!(target instanceof HTMLElement)) return;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "nearest" });
}

export function watchAnswer() {
  part("peek").onclick = goToAnswer;
  for (const event of ["scroll", "resize"]) addEventListener(event, updatePeek, { passive: true });
  const changes = new MutationObserver(updatePeek);
  for (const id of ["fault", "answer"]) changes.observe(part(id), { childList: true, subtree: true, attributeFilter: ["class"] });
}
