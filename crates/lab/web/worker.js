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

/** @param {MessageEvent<{ module: WebAssembly.Module, files: [string, Blob][], request: string }>} event */
self.onmessage = async ({ data }) => {
  try {
    glue.initSync({ module: data.module });
    core ??= new glue.Core();
    for (const [name, file] of data.files) core.put(name, new Uint8Array(await file.arrayBuffer()));
    postMessage({ reply: core.reply(data.request) });
  } catch (error) {
    postMessage({ crash: String(error) });
  }
};
