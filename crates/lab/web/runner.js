/* A worker with the core in it. It runs one request at a time, and is stopped to cancel one. */

import { part } from "./dom.js";

/** @typedef {{ request: string, files: [string, Blob][] }} Task */
/** @typedef {{ task: Task, settle: (reply: any) => void }} Turn */

/** A request that is about to finish is cheaper to wait for than a new worker. */
const PATIENCE_MS = 300;

const source = URL.createObjectURL(new Blob([part("worker").textContent ?? ""], { type: "text/javascript" }));

/* global wasm_bindgen */
/** @type {((from: { module_or_path: Promise<ArrayBuffer> }) => Promise<unknown>) & { unpack(packed: Uint8Array): Uint8Array<ArrayBuffer> }} */
// @ts-expect-error The unpacker's glue, which comes before this script, has no types of its own.
const unpacker = wasm_bindgen;

/**
 * The bytes that a part of the page holds, as the packer's `base91` wrote them: their number, and then two digits for each 13 bits.
 * @param {string} id
 */
function bytesOfPart(id) {
  const digits = new Uint8Array(128);
  for (let code = 33, digit = 0; code < 127; code++) if (!"<{@".includes(String.fromCharCode(code))) digits[code] = digit++;
  const [count, text] = (part(id).textContent ?? "").split(" ");
  const bytes = new Uint8Array(Number(count));
  for (let index = 0, place = 0, bits = 0, held = 0; index < bytes.length; index++) {
    if (held < 8) {
      bits = (bits << 13) | (91 * digits[text.charCodeAt(place++)] + digits[text.charCodeAt(place++)]);
      held += 13;
    }
    held -= 8;
    bytes[index] = bits >> held;
  }
  return bytes;
}

/** The browser decompresses the unpacker, which decompresses the core. */
const compiled = (async () => {
  const unzipped = new Blob([bytesOfPart("unpacker")]).stream().pipeThrough(new DecompressionStream("gzip"));
  await unpacker({ module_or_path: new Response(unzipped).arrayBuffer() });
  return WebAssembly.compile(unpacker.unpack(bytesOfPart("module")));
})();

export class Runner {
  /** @type {Worker | null} */ #worker = new Worker(source);
  /** @type {Turn | null} */ #running = null;
  /** @type {Turn | null} */ #waiting = null;
  #timer = 0;
  #onProgress;

  /** @param {(share: number) => void} [onProgress] */
  constructor(onProgress) {
    this.#onProgress = onProgress;
  }

  /**
   * The core's reply, or `null` if a newer request or a cancellation took its place.
   * @param {Task} task
   * @returns {Promise<any>}
   */
  run(task) {
    return new Promise((settle) => {
      this.#waiting?.settle(null);
      this.#waiting = { task, settle };
      if (!this.#running) this.#next();
      else this.#timer ||= setTimeout(() => this.#stop(null), PATIENCE_MS);
    });
  }

  cancel() {
    this.#waiting?.settle(null);
    this.#waiting = null;
    if (this.#running) this.#stop(null);
  }

  /** @param {unknown} reply */
  #stop(reply) {
    this.#worker?.terminate();
    this.#worker = null;
    this.#finish(reply);
  }

  /** @param {unknown} reply */
  #finish(reply) {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#running?.settle(reply);
    this.#running = null;
    this.#next();
  }

  async #next() {
    const turn = this.#waiting;
    if (!turn) return;
    [this.#running, this.#waiting] = [turn, null];
    const module = await compiled.catch((error) => this.#finish({ crash: String(error) }));
    if (this.#running !== turn) return;
    this.#worker ??= new Worker(source);
    this.#worker.onerror = ({ message }) => this.#stop({ crash: message });
    this.#worker.onmessage = ({ data }) => {
      if (this.#running !== turn) return;
      if ("progress" in data) this.#onProgress?.(data.progress);
      else if ("crash" in data) this.#stop(data);
      else if ("unreadable" in data) this.#finish(data);
      else this.#finish(JSON.parse(data.reply));
    };
    this.#worker.postMessage({ module, ...turn.task });
  }
}
