/* Elements are built from nodes and text, never from markup, so a user's text stays text. */

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style">>} properties
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} text
 * @param {() => unknown} onclick
 * @param {string} [id]
 */
export function button(text, onclick, id) {
  return make("button", { type: "button", onclick, ...(id && { id }) }, text);
}

/**
 * @param {string} text
 * @param {HTMLElement} control
 */
export function labelled(text, control) {
  return make("label", { className: "field" }, make("span", {}, text), control);
}

/**
 * @param {string} id
 * @param {[value: string, text: string][]} entries
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
export function menu(id, entries, chosen, choose) {
  const options = entries.map(([value, text]) => make("option", { value, selected: value === chosen }, text));
  const select = make("select", { id, onchange: () => choose(select.value) }, ...options);
  return select;
}

/**
 * Rebuilds part of the page, and gives the focus back to the element with the same id.
 * @param {() => void} rebuild
 */
export function keepingFocus(rebuild) {
  const before = document.activeElement;
  const caret = before instanceof HTMLTextAreaElement || before instanceof HTMLInputElement ? before.selectionStart : null;
  rebuild();
  if (!before?.id || before.isConnected) return;
  const after = document.getElementById(before.id);
  after?.focus({ preventScroll: true });
  if (caret !== null && (after instanceof HTMLTextAreaElement || after instanceof HTMLInputElement)) after.setSelectionRange(caret, caret);
}

/**
 * @param {string} name
 * @param {Blob | string} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
