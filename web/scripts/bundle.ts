// Makes web/dist from the sources and the WebAssembly module.

import { copyFileSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { exampleFiles, examples } from "./examples";

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/main.ts", "src/worker.ts", "src/style.css"],
  outdir: "dist",
  bundle: true,
  minify: true,
  target: ["chrome123", "firefox120", "safari17.5"],
  define: { EXAMPLES: JSON.stringify(examples()), EXAMPLE_FILES: JSON.stringify(exampleFiles()) },
});
copyFileSync("src/index.html", "dist/index.html");
copyFileSync("generated/sprague_wasm_bg.wasm", "dist/sprague.wasm");
