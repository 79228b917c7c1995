/* A worker with the core in it. It runs one request at a time, and is stopped to cancel one. */

import { part } from "./dom.js";

/** @typedef {{ request: string, files: [string, Blob][] }} Task */
/** @typedef {{ task: Task, settle: (reply: any) => void }} Turn */

/** A request that is about to finish is cheaper to wait for than a new worker. */
const PATIENCE_MS = 300;

const source = URL.createObjectURL(new Blob([part("worker").textContent ?? ""], { type: "text/javascript" }));

const compiled = (async () => {
  const text = atob(part("module").textContent ?? "");
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  const bytes = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(bytes, { headers: { "content-type": "application/wasm" } }));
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
