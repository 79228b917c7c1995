/* Copies a figure or table as a fragment. A page opened from a file cannot fetch the fragment's
   own file, so it is put together again from what the page holds. */
(() => {
  /** Each exhibit as it was before any slider moved. */
  const originals = new Map([...document.querySelectorAll(".cj")].map((root) => [root, root.cloneNode(true)]));

  /** @param {Element} root */
  const fragment = (root) => {
    const copy = /** @type {Element} */ (originals.get(root)?.cloneNode(true));
    for (const part of copy.querySelectorAll(".cj-embed, .cj-number")) part.remove();
    /* As in the fragment's file: a brace could open a host's template tag, and only ASCII reads the same in any encoding. */
    const markup = copy.outerHTML.replace(/[{\u0080-\u{10ffff}]/gu, (letter) => `&#${letter.codePointAt(0)};`);
    const style = document.getElementById("cj-style")?.innerHTML;
    const script = root.querySelector(".cj-slider") && document.getElementById("cj-script")?.innerHTML;
    const extras = `<style>${style}</style>` + (script ? `<script>${script}</` + "script>" : "");
    return markup.slice(0, -"</div>".length) + extras + "</div>";
  };

  document.addEventListener("click", async ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    const root = target.closest(".cj");
    const status = root?.querySelector(".cj-embed [role=status]");
    const box = root?.querySelector("textarea");
    if (!root || !status || !box) return;
    box.value = fragment(root);
    try {
      await navigator.clipboard.writeText(box.value);
      status.textContent = target.dataset.copied ?? "";
    } catch {
      /* Browsers refuse the clipboard to pages served over plain HTTP. */
      box.hidden = false;
      box.select();
      status.textContent = target.dataset.refused ?? "";
    }
  });
})();
