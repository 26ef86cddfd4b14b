// Measures the download, the first answer, and how much slower the page is than the command. See docs/playground.md.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { downloadBytes, idle, link, MOST_DOWNLOAD_BYTES, press, serve } from "../tests/site";
import { ROOT } from "./examples";

const RUNS = 3;
const COMMAND = join(ROOT, "target/release/sprague");
const CHOCOLATE = /```game\n([^`]*)/.exec(readFileSync(join(ROOT, "README.md"), "utf8"))?.[1] ?? "";
const WORKLOADS = {
  rays: "print grundy(Wythoff(4000, 4000))",
  heaps: "print grundy(GrundysGame(100_000))",
  values: "print temperature(Domineering(grid(2, 18)))",
  proof: "assert guess(StepChocolate[11]).proved",
  rules:
    "game G(x, y) { move (x - t, y + t // 2) for t in 1..x if t % 3 != 0; subtract {1, 2} from y }; print grundy(G(300, 300))",
};

async function best(measure: () => Promise<number> | number): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) times.push(await measure());
  return Math.min(...times);
}

function report(name: string, figure: number, unit: string, most: number): void {
  console.log(`${name.padEnd(14)}${figure.toFixed(2)} ${unit}${figure > most ? `, over the target of ${most}` : ""}`);
  if (figure > most) process.exitCode = 1;
}

const site = await serve();

/** From the start of navigation, in a new profile, to the first result or to the end of the run. */
async function opening(hash: string, selector: string): Promise<number> {
  const page = await site.blank();
  await page.goto(site.url + hash, { waitUntil: "commit" });
  const time = await page.waitForFunction((wanted) => document.querySelector(wanted) && performance.now(), selector);
  const seconds = Number(await time.jsonValue()) / 1000;
  await page.context().close();
  return seconds;
}

report("download", downloadBytes() / 1e6, "MB", MOST_DOWNLOAD_BYTES / 1e6);
report("first answer", await best(() => opening("", "#results > *")), "s", 1);
report("chocolate", await best(() => opening(link(CHOCOLATE), "#results[aria-busy=false]")), "s", 1);

for (const [name, code] of Object.entries(WORKLOADS)) {
  const page = await site.open(link(code));
  const inPage = await best(async () => {
    await press(page, "Run");
    await idle(page);
    return Number(/^Done in (.*) s/.exec(await page.locator("#status").innerText())?.[1]);
  });
  await page.context().close();
  const native = await best(() => {
    const start = performance.now();
    execFileSync(COMMAND, ["--threads", "1", "-e", code]);
    return (performance.now() - start) / 1000;
  });
  console.log(
    `${name.padEnd(14)}${inPage} s, the command ${native.toFixed(2)} s: ${(inPage / native).toFixed(1)} times`,
  );
}
await site.close();
