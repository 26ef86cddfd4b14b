// Links, and the texts that the browser keeps.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { editorText, idle, link, output, press, serve, setText } from "./site";

const site = await serve();
after(async () => {
  await site.close();
  assert.deepEqual(site.faults, []);
});

test("the text survives a reload, an example and a link", async () => {
  const page = await site.open();
  await setText(page, "print 111");
  await page.reload();
  assert.equal(await editorText(page), "print 111");
  await press(page, "Examples");
  await page.getByRole("button", { name: /^jugs/ }).click();
  await page.reload();
  assert.match(await editorText(page), /puzzle/);
  await page.goto(site.url + link("print 222"));
  await page.locator(".cm-line", { hasText: "print 222" }).waitFor();
  await setText(page, "print 333");
  await page.waitForURL(site.url);
  await page.reload();
  assert.equal(await editorText(page), "print 333");
  await press(page, "Examples");
  await page.getByRole("button", { name: /^print 111/ }).click();
  await idle(page);
  assert.equal(await output(page), "111\n");
});

test("two tabs do not overwrite each other", async () => {
  const one = await site.open();
  await setText(one, "1");
  const other = await one.context().newPage();
  await other.goto(site.url);
  await setText(other, "2");
  await one.waitForFunction(() => Object.values(localStorage).some((entry) => JSON.parse(entry).text === "2"));
  await setText(one, "3");
  const texts = await one.evaluate(() => Object.values(localStorage).map((entry) => JSON.parse(entry).text));
  assert.deepEqual(texts.sort(), ["2", "3"]);
});

test("a browser that cannot keep the text says so", async () => {
  const page = await site.open();
  await page.evaluate("Storage.prototype.setItem = () => { throw new Error('full') }");
  await setText(page, "1");
  assert.match(await page.getByRole("alert").innerText(), /cannot keep/);
});

test("a shared link opens the same text", async () => {
  const text = '# 100% & more #code=+\nprint "𝒢 ≤ (a)."';
  const page = await site.open();
  await setText(page, text);
  await press(page, "Share");
  const address = await page.getByLabel("Link").inputValue();
  assert.equal(await editorText(await site.open(address.slice(site.url.length))), text);
});

// What users already have must open in every later version, so these texts are never changed.
test("version 1 of links and of stored programs opens", async () => {
  assert.equal(
    await editorText(await site.open("#code=print%201+2%2C%20%E2%8C%8A7%%202%E2%8C%8B%0A")),
    "print 1+2, ⌊7% 2⌋\n",
  );
  const localStorage = [
    { name: "sprague.1.program.mjl0a1b2-x1y2z3", value: '{"text":"print 1 ⊕ 2\\n","changed":1798275600000}' },
    { name: "sprague.1.program.damaged", value: "{" },
  ];
  const page = await site.open("", { storageState: { cookies: [], origins: [{ origin: site.url, localStorage }] } });
  assert.equal(await output(page), "3\n");
});
