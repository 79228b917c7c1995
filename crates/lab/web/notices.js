/* What the lab says about a change that it made or refused. It stays until the next change. */

import { button, fill, make, part } from "./dom.js";
import { say, undo } from "./state.js";

/** @param {string} key */
export function showNotice(key) {
  fill(part("notice"), make("p", {}, say(key), " ", button(say("undo"), undo)));
}

/**
 * @param {string} heading
 * @param {import("./dom.js").Child[]} message
 * @param {string[]} [excerpt]
 */
export function warningBox(heading, message, excerpt = []) {
  return make("div", { className: "warning" }, make("p", {}, make("b", {}, heading), " ", ...message), excerpt.length > 0 && make("pre", {}, excerpt.join("\n")));
}

/**
 * @param {import("./dom.js").Child[]} message
 * @param {string[]} [excerpt]
 */
export function showRefusal(message, excerpt) {
  const close = Object.assign(button("×", () => fill(part("refusal"))), { className: "close", ariaLabel: say("close") });
  const box = warningBox(say("unchanged"), message, excerpt);
  box.prepend(close);
  fill(part("refusal"), box);
}

export function clearNotices() {
  fill(part("notice"));
  fill(part("refusal"));
}
