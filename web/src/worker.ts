// Runs sprague off the page's thread. It answers one request at a time.

import initialise, { Sprague } from "../generated/sprague_wasm.js";
import { loader } from "./loader";
import type { FromWorker, ToWorker } from "./protocol";

/** Results that come faster than this are sent together. */
const BATCH_MILLISECONDS = 50;

let waiting: string[] = [];
let lastSent = Number.NEGATIVE_INFINITY;
let panic: string | undefined;

const post = (message: FromWorker): void => postMessage(message);

function flush(): void {
  if (waiting.length > 0) post({ results: waiting });
  waiting = [];
  lastSent = performance.now();
}

/** No timer fires during a computation, but sprague often looks at the clock. */
function now(): number {
  const time = performance.now();
  if (waiting.length > 0 && time - lastSent > BATCH_MILLISECONDS) flush();
  return time;
}

function send(result: string): void {
  waiting.push(result);
  now();
}

function panicked(message: string): void {
  panic = message;
}

const refused = (error: unknown) => console.warn("sprague interprets what the browser would not compile:", error);

Object.assign(globalThis, { spragueHost: { send, now, panicked, ...loader(refused) } });

function cause(error: unknown): string {
  if (panic?.includes("overflow")) return "A size grew too large for the browser. The command can go further.";
  if (panic !== undefined) return `This is a bug in sprague, so please report it: ${panic}`;
  return /stack|recursion|out of bounds/i.test(String(error))
    ? "The recursion is too deep for the browser. Check that it has a base case; if so, ask for smaller values first."
    : "The browser ran out of memory. Ask a smaller question.";
}

async function start(module: WebAssembly.Module): Promise<(message: ToWorker) => void> {
  const { memory } = await initialise({ module_or_path: module });
  const sprague = Sprague.start();
  return (message) => {
    if ("file" in message) sprague.setFile(message.file, message.bytes);
    if (!("request" in message)) return;
    const answer = sprague.answer(message.request);
    flush();
    post({ answer, memory: memory.buffer.byteLength });
  };
}

let started: ReturnType<typeof start> | undefined;

self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) started = start(data.module);
  started
    ?.then((handle) => handle(data))
    .catch((error: unknown) => {
      flush();
      post({ crash: cause(error) });
    });
};
