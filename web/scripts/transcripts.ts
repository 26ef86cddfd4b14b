// Stands in for `sprague test --json --stats` in tests/differential, with the WebAssembly that `web/build` has made.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { loader } from "../src/loader";

type Bindings = typeof import("../generated/sprague_wasm.js");

/** The memory of an instance never shrinks, so a larger one is replaced. */
const MOST_BYTES = 256 << 20;

const named = { type: "string" } as const;
// The evaluator is the command's to test, so here its programs go to the back end too.
const options = { engine: named, timeout: named, "skip-passes": named, "evaluate-code": { type: "boolean" } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const folder = positionals[0] ?? ".";
const generated = (file: string) => new URL(`../generated/${file}`, import.meta.url);
const module = new WebAssembly.Module(readFileSync(generated("sprague_wasm_bg.wasm")));
let instances = 0;
const faults: string[] = [];

async function start() {
  // The page would go on in the interpreter, which would hide a fault of the back end.
  const note = (fault: unknown) => faults.push(`internal error: ${JSON.stringify(String(fault))}\n`);
  const host = { now: () => performance.now(), panicked: note, ...loader(note) };
  Object.assign(globalThis, { spragueHost: host });
  // The bindings hold one instance, and a new address gives new bindings.
  const { initSync, Sprague }: Bindings = await import(`${generated("sprague_wasm.js")}?${instances++}`);
  return { memory: initSync({ module }).memory, sprague: Sprague.start() };
}

let instance = await start();
for (const file of readdirSync(folder).sort()) {
  if (instance.memory.buffer.byteLength > MOST_BYTES) instance = await start();
  const text = readFileSync(join(folder, file), "utf8");
  const seconds = Number.parseInt(values.timeout ?? "", 10);
  const request = { kind: "test", text, engine: values.engine, seconds, skipsPasses: "skip-passes" in values };
  try {
    process.stdout.write(JSON.parse(instance.sprague.answer(JSON.stringify(request))) + faults.splice(0).join(""));
  } catch (error) {
    // A crash loses what the program has written, and with it the line by which the test tells the programs apart.
    console.log(`{"kind":"print","text":"start of program"}\n${faults.splice(0).join("")}crashed: ${error}`);
    instance = await start();
  }
}
