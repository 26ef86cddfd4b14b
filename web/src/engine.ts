// A worker that runs sprague, and is replaced when it is stopped or crashes.

import type { FromWorker, Requests, Result, ToWorker } from "./protocol";

/** The download of sprague has failed. The next request tries it again. */
export class DownloadError extends Error {}

async function download(): Promise<WebAssembly.Module> {
  const response = await fetch("sprague.wasm");
  if (!response.ok) throw new Error(`status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

let downloaded: Promise<WebAssembly.Module> | undefined;

function compiled(): Promise<WebAssembly.Module> {
  downloaded ??= download().catch((error: Error) => {
    downloaded = undefined;
    throw new DownloadError(`sprague could not be downloaded (${error.message}). Check the connection.`);
  });
  return downloaded;
}

interface Pending {
  resolve: (answer: never) => void;
  reject: (error: Error) => void;
  onResults?: (results: Result[]) => void;
}

export class Engine {
  /** The bytes that the worker held after its last answer. */
  memory = 0;
  /** Called when the worker, and all that it knew, is gone. */
  onLoss: () => void = () => {};
  private worker?: Worker;
  private post: (message: ToWorker) => void = () => {};
  private pending: Pending[] = [];
  private readonly files = new Map<string, Uint8Array>();

  ask<K extends keyof Requests>(
    kind: K,
    fields: Requests[K][0],
    onResults?: Pending["onResults"],
  ): Promise<Requests[K][1]> {
    if (!this.worker) this.start();
    // Half of a surrogate pair is no text to Rust.
    const whole = (_: string, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value);
    this.post({ request: JSON.stringify({ kind, ...fields }, whole) });
    return new Promise((resolve, reject) => this.pending.push({ resolve, reject, onResults }));
  }

  /** Without bytes, the file is removed. */
  setFile(file: string, bytes?: Uint8Array): void {
    if (bytes) this.files.set(file, bytes);
    else this.files.delete(file);
    if (this.worker) this.post({ file, bytes });
  }

  /** Every open request fails with the reason. */
  stop(reason: Error): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.memory = 0;
    this.onLoss();
    for (const { reject } of this.pending.splice(0)) reject(reason);
  }

  private start(): void {
    const worker = new Worker("worker.js");
    const fail = (reason: Error) => this.worker === worker && this.stop(reason);
    const ready = compiled().then((module) => worker.postMessage({ module } satisfies ToWorker));
    ready.catch(fail);
    this.worker = worker;
    this.post = (message) =>
      ready.then(
        () => worker.postMessage(message),
        () => {},
      );
    worker.onerror = () =>
      fail(new DownloadError("sprague could not be downloaded, or could not start in this browser."));
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.worker === worker && this.receive(data);
    for (const [file, bytes] of this.files) this.post({ file, bytes });
  }

  private receive(message: FromWorker): void {
    if ("crash" in message) this.stop(new Error(message.crash));
    else if ("results" in message) this.pending[0]?.onResults?.(message.results.map((text) => JSON.parse(text)));
    else {
      this.memory = message.memory;
      const answer = JSON.parse(message.answer);
      const asker = this.pending.shift();
      if (answer?.failure) asker?.reject(new Error(answer.failure));
      else asker?.resolve(answer as never);
    }
  }
}
