// Games against the program. Each has rules of its own, so that no name can tell the page what it is.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import { idle, link, press, serve } from "./site";

const site = await serve();
after(async () => {
  await site.close();
  assert.deepEqual(site.faults, []);
});

/** Gives what the game then says. */
async function click(page: Page, ...names: string[]): Promise<string> {
  for (const name of names) {
    await press(page, name);
    await idle(page);
  }
  return page.locator(".said").innerText();
}

test("cells of a board, with hint and undo", async () => {
  const rules = 'game G(b: grid) { left rewrite ".|." -> "#|#"; right rewrite ".." -> "##" }';
  const page = await site.open(link(`${rules}; play(G("...|..."))`));
  assert.match(await click(page, "a1", "a2"), /You play a2-a1.*The program plays/);
  assert.match(await click(page, "Undo", "Hint"), /You can win: try b2-b1/);
  assert.equal(await page.locator(".hinted").count(), 2);
  assert.match(await click(page, "b2", "b1"), /You win/);
  await page.getByLabel("Your side").selectOption("Right");
  await idle(page);
  assert.match(await click(page, "a1", "b1"), /You play a1-b1/);
});

test("a piece, its target and its shot", async () => {
  const page = await site.open(link('play(Amazons("x..|##o"))'));
  assert.ok(await page.getByRole("button", { name: "c1", exact: true }).isDisabled());
  assert.match(await click(page, "a2", "b2", "a2"), /You play a2-b2\/a2/);
});

test("edges of a picture, by touch", async () => {
  const rules = "game G(p: any) { move q for q in hackenbush_cuts(p, mover) }";
  const page = await site.open(link(`${rules}; play(G([(0, 1, "B"), (1, 2, "R"), (0, 3, "B")]))`), { hasTouch: true });
  assert.ok(await page.getByRole("button", { name: "red edge 2", exact: true }).isDisabled());
  assert.deepEqual(await page.locator(".moves button").allInnerTexts(), ["cut blue edge 1", "cut blue edge 3"]);
  await page.getByRole("button", { name: "blue edge 1", exact: true }).tap();
  await idle(page);
  assert.match(await click(page), /You move to G\(\[\(0, 3, "B"\)\]\).*You win/);
});

test("counters of heaps, and undo after a loss", async () => {
  const rules = "game G(a, b) { reduce a, b; move (a - t, b - t) for t in 1..a }";
  const page = await site.open(link(`${rules}; play(G(2, 2))`));
  assert.match(await click(page, "counter 2 of a", "counter 2 of a"), /You move to G\(1, 2\)/);
  assert.match(await click(page, "Undo", "counter 2 of a", "counter 2 of b"), /G\(1, 1\).*The program wins/);
  assert.match(await click(page, "Undo", "counter 1 of b", "counter 1 of a"), /You win/);
});

test("a heap that splits, and a list of heaps", async () => {
  const row = await site.open(link("game G(n) { move (a, n - 2 - a) for a in 0..n - 2 }; play(G(7))"));
  assert.match(await click(row, "counter 3 of n", "counter 4 of n"), /You move to G\(2\) \+ G\(3\)/);
  const bar = await site.open(link("play(Chomp([3, 3, 3]))"));
  await bar.getByRole("button", { name: /counter 2 of .*\[1\]/ }).click();
  await idle(bar);
  assert.match(await click(bar), /You move to Chomp\(\[3, 1, 1\]\)/);
});

test("any other game has a list of moves, also for the keyboard", async () => {
  const page = await site.open(link("game G(s: set) { move s - {x} for x in s }; play(G({1, 2, 3}))"));
  assert.equal(await page.locator(".spot").count(), 0);
  await page.getByRole("button", { name: "G({1, 3})" }).focus();
  for (const keys of [["Enter"], ["Tab", "Enter"]]) {
    for (const key of keys) await page.keyboard.press(key);
    await idle(page);
  }
  assert.match(await click(page), /You win/);
});
