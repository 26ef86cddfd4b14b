// The code that the page compiles, and the size that the compiler leaves it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import { answer, ask, downloadBytes, idle, link, MOST_DOWNLOAD_BYTES, press, serve } from "./site";

const site = await serve();
after(async () => {
  await site.close();
  assert.deepEqual(site.faults, []);
});

const COUNT = 300_000;
const SQUARES = `sum(n * n % 7 for n < ${COUNT})`;
const SUM = `${Array.from({ length: COUNT }, (_, n) => (n * n) % 7).reduce((sum, term) => sum + term)}\n`;
const lastError = (page: Page) => page.locator("#results > .error").last().innerText();

/** From now on the workers write to the console when they fill a slot of the function table. */
async function watchSlots(page: Page): Promise<string[]> {
  const slots: string[] = [];
  page.on("console", (message) => slots.push(message.text()));
  const watch = `{
    const { prototype } = WebAssembly.Table, { set } = prototype;
    prototype.set = function (slot, entry) { if (entry) console.log(slot); set.call(this, slot, entry); };
  }`;
  await Promise.all(page.workers().map((worker) => worker.evaluate(`${watch}; 0`)));
  return slots;
}

test("the download is small enough", () => {
  assert.ok(downloadBytes() <= MOST_DOWNLOAD_BYTES, `it has ${downloadBytes()} bytes`);
});

test("a long loop is compiled, and the next takes its slot", async () => {
  const page = await site.open(link(SQUARES));
  const slots = await watchSlots(page);
  for (let run = 0; run < 3; run++) {
    await press(page, "Run");
    await idle(page);
  }
  assert.equal(await answer(page, SQUARES), SUM);
  assert.match(slots.join(), /^\d+(,\d+){2,}$/);
  assert.ok(new Set(slots).size < slots.length);
});

test("the interpreter answers where a security policy allows no new code", async () => {
  const page = await site.blank();
  const warnings: string[] = [];
  page.on("console", (message) => warnings.push(message.text()));
  await page.context().route("**/worker.js", async (route) => {
    const headers = { "content-type": "text/javascript", "content-security-policy": "script-src 'self'" };
    await route.fulfill({ response: await route.fetch(), headers });
  });
  await page.goto(
    site.url + link("game G(x, y) { move (x - t, y) for t in 1..x; move (x, y - t) for t in 1..y if t * t >= t }"),
  );
  await idle(page);
  assert.equal(await answer(page, SQUARES), SUM);
  assert.equal(await answer(page, "grundy(G(70, 90))"), `${70 ^ 90}\n`);
  assert.match(warnings.join(), /would not compile/);
});

test("Stop and the memory limit end compiled code", async () => {
  const page = await site.open(
    link("def f(a, b) = if a == 0 then (b, b, b, b, b, b, b, b) else max(f(a - 1, 3 * b), f(a - 1, 3 * b + 1))"),
  );
  const slots = await watchSlots(page);
  await ask(page, "first(n for n in naturals if n * n % 7 == 3 or n < 0)");
  await page.locator("#status", { hasText: /Running: \d+ s/ }).waitFor();
  assert.notEqual(slots.length, 0);
  await press(page, "Stop");
  assert.equal(await lastError(page), "Stopped.");
  await answer(page, "f(36, 0)");
  assert.match(await lastError(page), /memory limit/);
  assert.equal(await answer(page, "f(1, 1)[0]"), "4\n");
});
