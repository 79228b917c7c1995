/* Runs the core off the main thread. It follows wasm-bindgen's glue, which defines `wasm_bindgen`. */

/** @typedef {{ put(name: string, bytes: Uint8Array): void, reply(request: string): string }} Core */
/** @typedef {{ initSync(from: { module: WebAssembly.Module }): void, Core: new () => Core }} Glue */

/* global wasm_bindgen */
/** @type {Glue} */
// @ts-expect-error The glue has no types of its own.
const glue = wasm_bindgen;

/** @type {Core | undefined} */
let core;

Reflect.set(self, "reportProgress", (/** @type {number} */ progress) => postMessage({ progress }));

/**
 * A browser refuses to read a file that was changed, moved or deleted after it was chosen. Lack of memory is another error.
 * @param {unknown} error
 */
function nullIfRefused(error) {
  if (error instanceof DOMException) return null;
  throw error;
}

/** @param {MessageEvent<{ module: WebAssembly.Module, files: [string, Blob][], request: string }>} event */
self.onmessage = async ({ data }) => {
  try {
    const contents = await Promise.all(data.files.map(([, file]) => file.arrayBuffer().catch(nullIfRefused)));
    if (contents.includes(null)) return postMessage({ unreadable: contents.indexOf(null) });
    glue.initSync({ module: data.module });
    core ??= new glue.Core();
    for (const [index, [name]] of data.files.entries()) core.put(name, new Uint8Array(contents[index] ?? []));
    postMessage({ reply: core.reply(data.request) });
  } catch (error) {
    postMessage({ crash: String(error) });
  }
};
