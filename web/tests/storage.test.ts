// Links, and the texts that the browser keeps.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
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
  await press(page, "Programs");
  await page.getByRole("button", { name: "Open" }).last().click();
  await idle(page);
  assert.equal(await output(page), "111\n");
});

async function anotherTab(page: Page): Promise<Page> {
  const other = await page.context().newPage();
  await other.goto(site.url);
  await idle(other);
  return other;
}

/** All the stored texts, once this tab sees the awaited one. */
async function kept(page: Page, awaited: string): Promise<string[]> {
  const texts = "Object.values(localStorage).flatMap((entry) => entry[0] === '{' ? JSON.parse(entry).text : [])";
  // The page's security policy forbids waiting on a string of code inside it.
  for (let tries = 0; tries < 600; tries++) {
    const seen = await page.evaluate<string[]>(texts);
    if (seen.includes(awaited)) return seen.sort();
    await page.waitForTimeout(50);
  }
  assert.fail(`"${awaited}" was never stored`);
}

test("a tab that opens a program after an edit does not overwrite that edit", async () => {
  const one = await site.open();
  await setText(one, "1");
  const other = await anotherTab(one);
  await setText(other, "2");
  assert.deepEqual(await kept(one, "2"), ["1", "2"]);
  assert.ok(await other.getByText("kept as a copy").isVisible());
  await setText(one, "3");
  await setText(other, "4");
  await kept(one, "4");
  assert.deepEqual(await kept(other, "3"), ["3", "4"]);
  await Promise.all([one.reload(), other.reload()]);
  assert.deepEqual([await editorText(one), await editorText(other)], ["3", "4"]);
});

test("two tabs with one program keep both edits, whichever comes first", async () => {
  for (const isReversed of [false, true]) {
    const one = await site.open();
    await setText(one, "0");
    const other = await anotherTab(one);
    const [first, second] = isReversed ? [other, one] : [one, other];
    await setText(first, "1");
    await first.close();
    await setText(second, "2");
    await kept(second, "1");
    assert.deepEqual(await kept(second, "2"), ["1", "2"]);
  }
});

test("one tab makes no copies, also after a reload", async () => {
  const page = await site.open();
  await setText(page, "1");
  await page.reload();
  await idle(page);
  await setText(page, "2");
  assert.deepEqual(await kept(page, "2"), ["2"]);
});

async function downloaded(page: Page, name: RegExp): Promise<string> {
  const arrival = page.waitForEvent("download");
  await page.getByRole("alert").getByRole("button", { name }).click();
  return readFileSync(await (await arrival).path(), "utf8");
}

test("when the storage is full, the page says so at once and offers the text", async () => {
  const page = await site.open();
  await setText(page, "# small");
  await page.evaluate(() => {
    for (let size = 1 << 23, count = 0; size >= 1; ) {
      try {
        localStorage.setItem(`filler${count++}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  const text = `# larger\nprint "${"≤".repeat(40)}"`;
  await setText(page, text);
  assert.match(await page.getByRole("alert").innerText(), /cannot keep/);
  assert.deepEqual(await kept(page, "# small"), ["# small"]);

  const asked = page.waitForEvent("dialog");
  await page.evaluate("setTimeout(() => location.reload())");
  assert.equal((await asked).type(), "beforeunload");
  await (await asked).dismiss();

  await press(page, "Examples");
  await page.getByRole("button", { name: /^jugs/ }).click();
  assert.equal(await downloaded(page, /larger/), text);

  await setText(page, "# third");
  await press(page, "Programs");
  page.once("dialog", (question) => question.accept());
  await press(page, "Delete");
  assert.deepEqual(await kept(page, "# third"), ["# third"]);
  await press(page, "Close");
  assert.ok(await page.getByRole("alert").isHidden());
});

test("without any storage, the page runs and offers the text", async () => {
  const page = await site.blank();
  await page.addInitScript(`for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError") } })`);
  await page.goto(site.url);
  await idle(page);
  await setText(page, "print 1");
  await page.keyboard.type("2");
  assert.equal(await downloaded(page, /print 12/), "print 12");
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
  assert.equal(await editorText(page), "print 1 ⊕ 2\n");
  assert.deepEqual(
    await page.evaluate("({ ...localStorage })"),
    Object.fromEntries(localStorage.map(({ name, value }) => [name, value])),
  );
});

test("a program that was stored without a name takes one, and keeps it through changes", async () => {
  const page = await site.open();
  const key = "sprague.1.program.old";
  await page.evaluate((key) => localStorage.setItem(key, '{"text":"# Heaps\\nprint 5","changed":1}'), key);
  await page.reload();
  await press(page, "Programs");
  assert.equal(await page.getByLabel("Name").inputValue(), "Heaps");
  await page.getByLabel("Name").fill("Lesson 3");
  await press(page, "Close");
  const entry = () => page.evaluate((key) => JSON.parse(localStorage.getItem(key) ?? ""), key);
  assert.deepEqual(await entry(), { text: "# Heaps\nprint 5", changed: 1, name: "Lesson 3" });
  await setText(page, "print 6");
  assert.deepEqual({ ...(await entry()), changed: 0 }, { text: "print 6", changed: 0, name: "Lesson 3" });
});
