// The editor, the prompt, results, files and limits.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import { answer, ask, editorText, idle, link, output, press, serve, setText } from "./site";

const site = await serve();
after(async () => {
  await site.close();
  assert.deepEqual(site.faults, []);
});

const ENDLESS = "first(n for n in naturals if n < 0)";
const lastError = (page: Page) => page.locator("#results > .error").last().innerText();

async function run(page: Page, text: string): Promise<void> {
  await setText(page, text);
  await page.keyboard.press("Control+Enter");
  await idle(page);
}

test("it opens on an example that has run", async () => {
  const page = await site.open();
  assert.match(await output(page), /N-position, Grundy value 5[\s\S]*proved/);
  assert.equal(await page.locator("#results > .error").count(), 0);
  await page.locator(".cm-line .keyword", { hasText: "clamp" }).waitFor();
});

test("results are tables, pictures and downloads", async () => {
  const page = await site.open(
    link(`table(Wythoff, 0..2, 0..3); plot([1, 2]); thermograph({2 | 0}); grid(2, 2); graph(Nim(2)); Hackenbush("BR")
      save("a.csv", [5, 6]); save("a.png", plot([1, 2])); print read_numbers("a.csv"); table(Wythoff, 0..200, 0..200)`),
  );
  assert.deepEqual(await page.locator("tbody tr").nth(1).locator("td").allInnerTexts(), ["1", "2", "0", "4"]);
  assert.equal(await page.locator("td.p").count(), 3);
  const widths = await page
    .locator("figure img")
    .evaluateAll((all: HTMLImageElement[]) =>
      Promise.all(all.map((image) => image.decode().then(() => image.naturalWidth))),
    );
  assert.equal(widths.filter((width) => width > 50).length, 6);
  assert.match(await output(page), /\[\[0, 5\], \[1, 6\]\]/);
  const download = async (name: string) => {
    const link = page.getByRole("link", { name: `Download ${name}` });
    const [file] = await Promise.all([page.waitForEvent("download"), link.click()]);
    assert.equal(file.suggestedFilename(), name);
    return readFileSync(await file.path(), "latin1");
  };
  assert.equal(await download("a.csv"), "n,value\n0,5\n1,6\n");
  assert.equal((await download("a.png")).slice(1, 4), "PNG");
});

test("errors are underlined in place, as one types and after a run", async () => {
  const page = await site.open(link("1"));
  await setText(page, 'print "𝒢", 1 ≤ grundi(Nim(1))');
  await page.locator(".cm-lintRange-error").hover();
  assert.equal(await page.locator(".cm-lintRange-error").innerText(), "grundi");
  assert.match(await page.locator(".cm-diagnostic").innerText(), /did you mean `grundy`/);
  await run(page, 'print "𝒢"\nprint [1][2]');
  await page.locator(".cm-lintRange-error", { hasText: "2" }).first().waitFor();
  assert.match(await lastError(page), /out of range[\s\S]*program:2:/);
});

test("the editor completes, explains and types symbols", async () => {
  const page = await site.open(link("# Mine.\ndef twice(n) = 2 * n\n"));
  await page.locator(".cm-line").last().click();
  const typeAndComplete = async (text: string, option: string) => {
    await page.keyboard.type(text);
    await page.getByRole("option", { name: option }).first().waitFor();
    await page.keyboard.press("Tab");
  };
  await typeAndComplete("assert twi", "twice");
  await typeAndComplete("(1) \\le", "\\le");
  await press(page, "⌊");
  await page.keyboard.type("abs(5/2)");
  await press(page, "⌋");
  assert.match(await editorText(page), /assert twice\(1\) ≤⌊abs\(5\/2\)⌋$/);
  await page.locator(".builtin", { hasText: "abs" }).hover();
  assert.match(await page.locator(".cm-tooltip .help").innerText(), /abs\(x\)\n {2}The size/);
});

test("the reference and the menu open without leaving", async () => {
  const page = await site.open(link("1"));
  await press(page, "Reference");
  await page.keyboard.type("wythoff");
  assert.match(await page.locator("details[open] pre").first().innerText(), /game Wythoff\(x, y\) \{/);
  await page.keyboard.press("Escape");
  await press(page, "Examples");
  await page.getByRole("button", { name: "2. Find the pattern" }).click();
  await idle(page);
  assert.match(await output(page), /^7$/m);
});

test("the prompt keeps definitions, and waits for an unfinished input", async () => {
  const page = await site.open(link("game Take(n) { subtract {1, 3, 4} }"));
  const field = page.getByRole("textbox", { name: "Prompt" });
  await field.fill("def g(n) =");
  await page.keyboard.press("Enter");
  await page.keyboard.type("grundy(Take(n))");
  await page.waitForFunction(() => document.querySelector<HTMLTextAreaElement>("#prompt")?.value.includes("=\n"));
  await page.keyboard.press("Enter");
  await page.locator(".input").waitFor();
  assert.equal(await answer(page, "g(5)"), "3\n");
  await page.keyboard.press("ArrowUp");
  assert.equal(await field.inputValue(), "g(5)");
  assert.match(await answer(page, ":help reversible"), /opponent has an answer/);
});

test("results come while it runs, and Stop keeps the definitions", async () => {
  const page = await site.open(link("let a = 7"));
  await ask(page, `print 1; print 2; ${ENDLESS}`);
  await page.locator("#status", { hasText: /Running: \d+ s/ }).waitFor();
  assert.equal(await output(page), "1\n2\n");
  await press(page, "Stop");
  assert.equal(await lastError(page), "Stopped.");
  assert.equal(await answer(page, "a"), "7\n");
  // A new run ends the one before.
  await ask(page, ENDLESS);
  await run(page, "print 3");
  assert.equal(await page.locator("#results").innerText(), "3\n");
});

test("the page goes on after each limit", async () => {
  const page = await site.open(link("let a = 7\ndef f(n) = 1 + f(n + 1)\ndef named(n) = 1 + named(n: n + 1)"));
  for (const [text, message] of [
    ["f(0)", /recursion is too deep: the limit/],
    ["named(n: 0)", /recursion is too deep for the browser/],
    ["len([[n] * 10^6 for n < 10^5])", /memory/],
    ["print n for n in naturals", /output is too long/],
  ] as const) {
    await answer(page, text);
    assert.match(await lastError(page), message);
    assert.equal(await answer(page, "a"), "7\n");
  }
});

test("a memoised function recurses deeper than the browser's stack", async () => {
  const page = await site.open(link("def g(n) = mex(g(n - s) for s in [1, 2] if s <= n)\nprint g(50_000)"));
  assert.equal(await output(page), `${50_000 % 3}\n`);
});

test("sizes of 32 bits change no answer", async () => {
  const page = await site.open(link("game G(x, y) { move x -= 1 if x < 9; move y -= 1 }; table(G, 0..8, 0..8)"));
  assert.equal(await answer(page, "[grundy(G(x, 0)) for x in [1, 2^32 + 1]]"), "[1, 0]\n");
  assert.equal(await answer(page, "grundy(Subtraction[{1, 2}](2^32 + 1))"), `${(2 ** 32 + 1) % 3}\n`);
});

test("read and import find the files that were added", async () => {
  const page = await site.open(link('import "lib.game"\nprint k, read_numbers("my data.csv"), read("-")'));
  assert.match(await lastError(page), /no file lib.game/);
  await press(page, "Files");
  const file = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await page.getByLabel("Add files").setInputFiles([file("lib.game", "let k = 4"), file("my data.csv", "a;b\r\n1;2")]);
  await page.locator("#file-list li", { hasText: "added by you" }).nth(1).waitFor();
  await page.getByLabel("Standard input").fill("typed");
  await press(page, "Close");
  await press(page, "Run");
  await idle(page);
  assert.equal(await output(page), "4 [[1, 2]] typed\n");
});

test("a link's text is only ever text", async () => {
  const markup = "</text></svg><img src=x onerror=alert(1)><script>alert(1)</script><b>";
  const page = await site.open(
    link(`# ${markup}
      let s = "${markup}"
      game G(t: any) { move "<b>" if t == s }
      print s; table(G, [s]); plot([1], title: s, axes: (s, s)); graph(G(s)); play(G(s)); save("<b>.html", [1]); s + 1`),
  );
  await page.locator(".moves button").click();
  await idle(page);
  assert.ok((await output(page)).startsWith(markup) && (await lastError(page)).includes("<script>"));
  assert.equal(await page.locator("main :is(b, script, svg, img:not([src^='data:']))").count(), 0);
  await page.locator(".cm-content").pressSequentially(" ");
  await press(page, "Programs");
  assert.equal(await page.locator("#own-programs :is(img, script, b)").count(), 0);
});

test("it fits a phone, and follows the dark scheme", async () => {
  const page = await site.open("", { viewport: { width: 340, height: 640 }, colorScheme: "dark" });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(23, 26, 33)");
});

test("Tab leads from the buttons through the editor to the prompt", async () => {
  const page = await site.open(link("1"));
  const reached: (string | null | undefined)[] = [];
  for (let step = 0; step < 22; step++) {
    // In the editor, Tab indents unless it follows Escape.
    if (reached.at(-1) === "Program") await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    reached.push(await page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent));
  }
  const wanted = ["Run", "Examples", "Share", "Program", "≤", "Prompt"];
  assert.deepEqual([...new Set(reached.filter((name) => wanted.includes(name ?? "")))], wanted);
});
