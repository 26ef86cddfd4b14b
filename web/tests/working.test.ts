// Writing and running at length: what outlives an error or a Stop, and what the page says meanwhile.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { answer, editorText, idle, link, output, press, serve, setText } from "./site";

const site = await serve();
after(async () => {
  await site.close();
  assert.deepEqual(site.faults, []);
});

const ENDLESS = "first(n for n in naturals if n < 0)";
const TAKE = "game Take(n) { subtract {1, 3, 4} }";

async function running(text: string) {
  const page = await site.blank();
  await page.goto(site.url + link(text));
  await page.locator("#results", { hasText: "begun" }).waitFor();
  return page;
}

test("definitions outlive a Stop, and the page says that it makes them again", async () => {
  const page = await running(`${TAKE}\nlet a = 5\nprint "begun"\n${ENDLESS}`);
  await press(page, "Stop");
  assert.equal(await answer(page, "grundy(Take(a))"), "3\n");
  assert.match(await page.locator(".note").innerText(), /made again/);
});

test("definitions outlive a late error", async () => {
  const page = await site.open(link(`${TAKE}\nlet a = 5\nlet a = 1 // 0\nlet b = 1`));
  assert.equal(await answer(page, "grundy(Take(a))"), "3\n");
  await answer(page, "b");
  assert.match(await page.locator("#results > .error").last().innerText(), /not defined/);
});

test("inputs wait in view during a run, and are answered in order", async () => {
  const page = await running(`print "begun"\n${ENDLESS}`);
  for (const [index, text] of ["1 + 1", "2 + 2"].entries()) {
    await page.getByRole("textbox", { name: "Prompt" }).fill(text);
    await page.keyboard.press("Enter");
    await page.locator("#waiting li").nth(index).waitFor();
  }
  assert.deepEqual(await page.locator("#waiting code").allInnerTexts(), ["1 + 1", "2 + 2"]);
  await press(page, "Stop");
  await idle(page);
  const lines = await page.locator("#results > *").allInnerTexts();
  assert.deepEqual(
    lines.map((line) => line.trim()),
    ["begun", "Stopped.", "1 + 1", "2", "2 + 2", "4"],
  );
});

test("the prompt tells when its definitions are older than the text", async () => {
  const page = await site.open(link("let a = 1"));
  assert.ok(await page.locator("#stale").isHidden());
  await setText(page, "let a = 2");
  assert.equal(await answer(page, "a"), "1\n");
  await press(page, "Run it");
  await idle(page);
  assert.equal(await answer(page, "a"), "2\n");
  assert.ok(await page.locator("#stale").isHidden());
});

test("Enter and Tab indent", async () => {
  const page = await site.open(link("1"));
  await setText(page, "game G(n) {");
  for (const line of ["subtract 1", "subtract 2", "}", ""]) {
    await page.keyboard.press("Enter");
    await page.keyboard.type(line);
  }
  await page.keyboard.press("Tab");
  await page.keyboard.type("3");
  assert.equal(await editorText(page), "game G(n) {\n  subtract 1\n  subtract 2\n}\n  3");
});

test("a failed download is told, and can be tried again", async () => {
  site.missing.add("sprague.wasm");
  const page = await site.open(link("print 6 * 7"));
  site.missing.clear();
  assert.match(await page.locator("#results > .error").innerText(), /could not be downloaded/);
  await press(page, "Try again");
  await idle(page);
  assert.equal(await output(page), "42\n");
  await page.locator(".cm-line .keyword").waitFor();
});

test("the list of files has what a program has saved, once", async () => {
  const page = await site.open(link('save("a.csv", [1]); save("a.csv", [1, 2])'));
  await press(page, "Files");
  const row = page.locator("#file-list li", { hasText: "a.csv" });
  assert.match(await row.innerText(), /16 bytes, saved by a program/);
  await row.getByRole("button").click();
  await press(page, "Close");
  await answer(page, 'read("a.csv")');
  assert.match(await page.locator("#results > .error").innerText(), /no file a.csv/);
});

test("headings stay, pictures enlarge, and an underline is not wrapped", async () => {
  const long = `print ${"1 + ".repeat(15)}unknown`;
  const page = await site.open(link(`table(Wythoff, 0..60, 0..60)\nplot(Chomp([9, 9]))\n${long}`), {
    viewport: { width: 360, height: 640 },
  });
  const gaps = await page.locator(".scrolls").evaluate((pane) => {
    pane.scrollTo(500, 500);
    const [own, corner] = [pane, pane.querySelector("th") ?? pane].map((one) => one.getBoundingClientRect());
    return [Math.abs((corner?.x ?? 0) - (own?.x ?? 9)), Math.abs((corner?.y ?? 0) - (own?.y ?? 9))];
  });
  assert.ok(gaps.every((gap) => gap < 2));
  assert.ok(await page.locator("#results > .error").evaluate((error) => error.scrollWidth > error.clientWidth));
  await page.locator(".enlarge").click();
  assert.ok(((await page.locator("#large-image").boundingBox())?.width ?? 0) > 500);
});
