/* What the tests ask of a page. A function named for faults returns a list that should be empty. */
(() => {
  /** @param {ParentNode} parent @param {string} selector */
  const visible = (parent, selector) =>
    [...parent.querySelectorAll(selector)].filter((element) =>
      !element.closest("[hidden]") && element.getBoundingClientRect().width > 0);

  /** The box of a text's letters: one em high, since a font's own box includes the space between lines.
   * @param {SVGTextElement} text */
  const lettering = (text) => {
    const { a, b } = text.getScreenCTM() ?? new DOMMatrix();
    const size = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
    const { x, y, width, height } = text.getBoundingClientRect();
    const box = Math.abs(a) > Math.abs(b)
      ? new DOMRect(x, y + (height - size) / 2, width, size)
      : new DOMRect(x + (width - size) / 2, y, size, height);
    return { words: text.textContent, size, box };
  };

  /** @param {Element} picture */
  const pictureFaults = (picture) => {
    const frame = picture.getBoundingClientRect();
    const texts = visible(picture, "text").map((text) => lettering(/** @type {SVGTextElement} */ (text)));
    return texts.flatMap(({ words, size, box }, index) => {
      const inside = box.left >= frame.left - 0.5 && box.right <= frame.right + 0.5
        && box.top >= frame.top - 0.5 && box.bottom <= frame.bottom + 0.5;
      const struck = texts.slice(0, index).filter(({ box: other }) =>
        box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom);
      return [
        ...(size < 10 || size > 20 ? [`"${words}" is ${size.toFixed(1)} px`] : []),
        ...(inside ? [] : [`"${words}" is clipped`]),
        ...struck.map((other) => `"${words}" overlaps "${other.words}"`),
      ];
    });
  };

  /** @param {Element} scroller */
  const scrollerFaults = (scroller) => {
    const cue = getComputedStyle(scroller.children[0], "::before");
    const hasCue = cue.content.length > 6 && parseFloat(cue.width) > 100 && parseFloat(cue.paddingBottom) > 10;
    const room = scroller.getBoundingClientRect();
    const [name, ...cells] = [...scroller.querySelectorAll("tr")].at(-1)?.children ?? [];
    const width = scroller.querySelector("table")?.offsetWidth ?? 0;
    if (scroller.scrollWidth <= scroller.clientWidth) return hasCue ? ["a cue, but nothing is hidden"] : [];
    const faults = hasCue ? [] : [`no cue that a table of ${width} px scrolls`];
    const unseen = new Set(cells);
    for (let left = 0; left < scroller.scrollWidth; left += 15) {
      scroller.scrollTo({ left, behavior: "instant" });
      const held = name.getBoundingClientRect();
      if (Math.abs(held.left - room.left) > 1) faults.push(`the row "${name.textContent}" loses its name`);
      for (const cell of cells) {
        const box = cell.getBoundingClientRect();
        if (box.left < held.right - 3 && box.right > held.right + 3) faults.push(`"${cell.textContent}" loses its start`);
        if (box.left >= held.right - 3 && box.right <= room.right + 3) unseen.delete(cell);
      }
    }
    scroller.scrollTo({ left: 0, behavior: "instant" });
    return [...faults, ...[...unseen].map((cell) => `"${cell.textContent}" is never whole`)];
  };

  const probes = {
    scrollers: () => visible(document, ".cj-scroll").filter((box) => box.scrollWidth > box.clientWidth),

    /** A table that hides numbers without a cue, or that loses a name or a sign as it scrolls. */
    tableFaults: () => visible(document, ".cj-scroll").flatMap((scroller) =>
      [...new Set(scrollerFaults(scroller))].map((fault) => `${scroller.closest(".cj")?.id}: ${fault}`)),

    /** MathML that is not laid out as mathematics, or that its box cuts off. */
    formulaFaults: () => [
      ...visible(document, "mfrac").flatMap((fraction) => {
        const [over, under] = [...fraction.children].map((part) => part.getBoundingClientRect());
        return over.top + over.bottom < under.top + under.bottom - 8 ? [] : [`"${fraction.textContent}" is not stacked`];
      }),
      ...[...document.querySelectorAll("math")].flatMap((math) => {
        const [own, room] = [math, math.closest(".formula") ?? math].map((part) => part.getBoundingClientRect());
        const isWhole = own.width > 0 && own.top >= room.top - 1 && own.bottom <= room.bottom + 1 && own.right <= room.right + 1;
        return isWhole && !math.querySelector("merror") ? [] : [`"${math.textContent}" is cut off`];
      }),
    ],

    /** Text that is too small, too large, clipped or overlapping, in any frame of any figure. */
    textFaults: () => [...document.querySelectorAll(".cj")].flatMap((root) => {
      const slider = root.querySelector("input");
      const look = () => visible(root, "svg").flatMap(pictureFaults);
      const faults = look();
      for (let frame = 0; slider && frame <= Number(slider.max) + 1; frame++) {
        slider.value = frame > Number(slider.max) ? slider.defaultValue : String(frame);
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        faults.push(...look());
      }
      return [...new Set(faults)].map((fault) => `${root.id}: ${fault}`);
    }),

    scrollFaults: () => {
      const { offsetWidth: clientWidth } = document.documentElement;
      const scrollWidth = Math.floor(document.body.getBoundingClientRect().left) + document.body.scrollWidth;
      return scrollWidth > clientWidth ? [`the page is ${scrollWidth} px wide in a window of ${clientWidth}`] : [];
    },

    /** Needs axe-core in the page. */
    accessibilityFaults: async () => {
      /** @type {{violations: {id: string, impact: string, nodes: {html: string}[]}[]}} */
      const { violations } = await Reflect.get(window, "axe").run({ resultTypes: ["violations"] });
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
    },

    /** A selector for each figure that has a slider. */
    sliders: () => [...document.querySelectorAll(".cj:has(input)")].map((root) => `#${root.id}`),

    /** What a reader sees of one figure or table. @param {string} selector */
    view: (selector) => {
      const root = document.querySelector(selector) ?? document.createElement("div");
      /** @param {string} part */
      const texts = (part) => visible(root, part).map((element) => element.textContent);
      const shown = visible(root, "svg").flatMap((picture) => [...picture.querySelectorAll("path")]);
      const drawn = shown.filter((path) => getComputedStyle(path.parentElement ?? path).display !== "none");
      return {
        value: texts(".cj-value > span").join(),
        readout: texts(".cj-readout > span").join(),
        cells: texts("td"),
        labels: texts("text"),
        axes: visible(root, ".cj-axis, .cj-tick").map((part) => part.outerHTML),
        paths: drawn.map((path) => path.getAttribute("d")),
        descriptions: visible(root, "svg[role=img]").map((picture) => picture.getAttribute("aria-label")),
      };
    },

    /** The computed values of the first visible match. @param {string} selector @param {string[]} properties */
    style: (selector, properties) => {
      const style = getComputedStyle(visible(document, selector)[0]);
      return properties.map((property) => style.getPropertyValue(property));
    },

    /** Every style of the host's own elements, but for those that follow from the page's length. */
    hostStyles: () => [...document.querySelectorAll("body, .host, .host *")].map((element) => {
      const style = getComputedStyle(element);
      const kept = [...style].filter((name) => !/^(height|block-size|.*-origin)$/.test(name));
      return kept.map((name) => `${name}: ${style.getPropertyValue(name)}`).join("; ");
    }),
  };

  Reflect.set(window, "probes", probes);
})();
