// Every program of the menu gives the text that the command gives.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { examples, ROOT } from "../scripts/examples";
import { COMMAND, output, serve } from "./site";

const site = await serve();
const folder = mkdtempSync(join(tmpdir(), "sprague-"));
cpSync(join(ROOT, "examples/data"), join(folder, "data"), { recursive: true });
after(async () => {
  rmSync(folder, { recursive: true });
  await site.close();
  assert.deepEqual(site.faults, []);
});

for (const { name, text, input = "" } of examples()) {
  test(name, async () => {
    // The command would start a dialogue.
    writeFileSync(join(folder, "a.game"), text.replace(/^play\(.*/gm, ""));
    const wanted = execFileSync(COMMAND, ["a.game"], { cwd: folder, input, encoding: "utf8" });
    const page = await site.open(`#example=${name}`);
    assert.deepEqual(await page.locator("#results > .error").allInnerTexts(), []);
    assert.equal(await output(page), wanted);
    assert.notEqual(await page.locator("#results > :not(.note)").count(), 0);
    await page.context().close();
  });
}

test("a step of the tutorial defines its game once, and needs no terminal", () => {
  for (const { text } of examples().filter(({ group }) => group === "Tutorial")) {
    const games = text.match(/^game \w+/gm) ?? [];
    assert.deepEqual([...new Set(games)], games);
    assert.doesNotMatch(text, /terminal|REPL|Answer `1`/);
  }
});
