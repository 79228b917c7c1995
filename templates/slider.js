/* Shows the frame that a slider points at. Every frame is already in the page.
   Only the first copy of this script on a page listens. */
(() => {
  const page = document.documentElement;
  if (Reflect.has(page, "cjSliders")) return;
  Reflect.set(page, "cjSliders", true);

  /** @param {Event} event */
  const listen = (event) => {
    const [target] = event.composedPath();
    if (!(target instanceof HTMLInputElement) || !target.matches(".cj-slider input")) return;
    if (event instanceof KeyboardEvent) {
      /* Some hosts, such as mdBook, would also turn the page. */
      if (/^(Arrow|Page|Home|End)/.test(event.key)) event.stopPropagation();
      return;
    }
    const root = target.closest(".cj");
    if (!root) return;
    for (const part of root.querySelectorAll("[data-cj-frames]")) {
      const frames = part.getAttribute("data-cj-frames")?.split(" ");
      part.toggleAttribute("hidden", !frames?.includes(target.value));
    }
    /** @param {string} selector */
    const shown = (selector) => root.querySelector(selector + " > :not([hidden])")?.textContent ?? "";
    target.setAttribute("aria-valuetext", shown(".cj-value"));
    for (const picture of root.querySelectorAll("svg")) {
      picture.setAttribute("aria-label", shown(".cj-readout"));
    }
  };
  for (const type of ["input", "keydown"]) window.addEventListener(type, listen, true);
})();
