// Games in the page. Many have rules of their own, so that no name can tell the page what they are.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import { IS_FIREFOX, idle, link, press, serve } from "./site";

const site = await serve();
after(async () => {
  await site.close();
  assert.deepEqual(site.faults, []);
});

/** Gives what the game then says. */
async function click(page: Page, ...names: string[]): Promise<string> {
  for (const name of names) {
    if ((await spot(page, name).count()) > 0) await page.mouse.click(...(await middle(page, name)));
    else await press(page, name);
    await idle(page);
  }
  return page.locator(".said").innerText();
}

const spot = (page: Page, name: string) => page.locator(`.spot[aria-label="${name}"]`).first();

/** Where on the screen the middle of a piece or a line is. */
function middle(page: Page, name: string): Promise<[number, number]> {
  return spot(page, name).evaluate((shape: SVGPolygonElement): [number, number] => {
    shape.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = shape.getBBox();
    const isLine = shape.tagName === "polyline";
    const at = isLine ? shape.getPointAtLength(shape.getTotalLength() / 2) : { x: x + width / 2, y: y + height / 2 };
    const seen = new DOMPoint(at.x, at.y).matrixTransform(shape.getScreenCTM() ?? undefined);
    return [seen.x, seen.y];
  });
}

async function twoPeople(program: string): Promise<Page> {
  const page = await site.open(link(program));
  await page.getByLabel("Opponent").selectOption("person");
  await idle(page);
  return page;
}

/** What each of these single clicks does from the start. */
async function eachClick(page: Page, ...names: string[]): Promise<string[]> {
  const moves = [];
  for (const name of names) {
    moves.push(/(?:plays|moves to) (.*?)\. /.exec(await click(page, name))?.[1] ?? "");
    await click(page, "New game");
  }
  return moves;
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

test("edges of a picture, by touch", { skip: IS_FIREFOX }, async () => {
  const rules = "game G(p: any) { move q for q in hackenbush_cuts(p, mover) }";
  const page = await site.open(link(`${rules}; play(G([(0, 1, "B"), (1, 2, "R"), (0, 3, "B")]))`), { hasTouch: true });
  assert.ok(await page.getByRole("button", { name: "red edge 2", exact: true }).isDisabled());
  assert.deepEqual(await page.locator(".moves button").allInnerTexts(), ["blue edge 1", "blue edge 3"]);
  assert.deepEqual(await page.locator(".players li").allInnerTexts(), ["You (Left: blue)", "The program (Right: red)"]);
  await page.touchscreen.tap(...(await middle(page, "blue edge 1")));
  await idle(page);
  assert.match(await click(page), /You play blue edge 1.*You win/);
});

test("counters of heaps, and undo after a loss", async () => {
  const rules = "game G(a, b) { reduce a, b; move (a - t, b - t) for t in 1..a }";
  const page = await site.open(link(`${rules}; play(G(2, 2))`));
  assert.match(await click(page, "counter 2 of a", "counter 2 of a"), /You move to G\(1, 2\)/);
  assert.match(await click(page, "Undo", "counter 2 of a", "counter 2 of b"), /G\(1, 1\).*The program wins/);
  assert.match(await click(page, "Undo", "counter 1 of b", "counter 1 of a"), /You win/);
});

test("a heap that splits", async () => {
  const row = await site.open(link("game G(n) { move (a, n - 2 - a) for a in 0..n - 2 }; play(G(7))"));
  assert.match(await click(row, "counter 3 of n", "counter 4 of n"), /You move to G\(2\) \+ G\(3\)/);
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

test("a bar is cut by a click, and every cut has a square", async () => {
  const chomp = await twoPeople("play(Chomp([3, 3, 3]))");
  assert.deepEqual(await eachClick(chomp, "piece 5", "piece 3"), ["Chomp([3, 1, 1])", "Chomp([2, 2, 2])"]);
  assert.ok(await spot(chomp, "piece 1").isDisabled());
  const bar = await twoPeople("play(StepChocolate[2](1, 1, 3))");
  // The columns have 1, 1, 1, 2 and 2 squares, and the second square is the bitter one.
  const cuts = await eachClick(bar, "piece 1", "piece 3", "piece 4", "piece 5", "piece 6");
  assert.deepEqual(
    cuts.map((cut) => cut.replace("StepChocolate[2]", "")),
    ["(0, 1, 3)", "(1, 0, 0)", "(1, 0, 1)", "(1, 0, 3)", "(1, 1, 2)"],
  );
});

test("a picture of one's own, as pieces and as a grid that shrinks", async () => {
  const lamps = 'picture [(rectangle(i, 0, 1, 1), if i in s then "gold" else "gray") for i < 3]';
  const page = await twoPeople(`game G(s: set) { move s - {i} for i in s; ${lamps} }; play(G({0, 1, 2}))`);
  assert.deepEqual(await eachClick(page, "piece 1", "piece 2"), ["G({1, 2})", "G({0, 2})"]);
  const strip = await twoPeople("game G(n) { subtract {1, 3}; picture grid(1, n) }; play(G(5))");
  assert.deepEqual(await eachClick(strip, "e1", "c1"), ["G(4)", "G(2)"]);
});

test("pins and cakes fall apart where they are clicked", async () => {
  const pins = await twoPeople("play(Kayles(7))");
  assert.match(await click(pins, "piece 5", "piece 6"), /Kayles\(4\) \+ Kayles\(1\)/);
  assert.match(await click(pins, "New game", "piece 4", "piece 4"), /Kayles\(3\) \+ Kayles\(3\)/);
  const cake = await twoPeople("play(Cutcake(1, 4))");
  assert.deepEqual(await eachClick(cake, "piece 6"), ["Cutcake(1, 2) + Cutcake(1, 2)"]);
});

test("coordinates that are no heaps are not drawn as counters", async () => {
  const page = await site.open(link("game G(n, m) { move (n - t, 2 * t) for t in 1..min(n, m) }; play(G(3, 9))"));
  assert.equal(await page.locator(".spot").count(), 0);
  assert.equal(await page.locator(".moves button").count(), 3);
});

test("twin edges and petals are each cut by their own click", async () => {
  const edges = '(0, 1, "G"), (1, 2, "B"), (1, 2, "G"), (1, 2, "R"), (2, 2, "B"), (2, 2, "G"), (2, 2, "R")';
  const page = await twoPeople(`play(Hackenbush([${edges}]))`);
  const own = ["blue edge 2", "green edge 3", "blue edge 5", "green edge 6"];
  assert.deepEqual(await eachClick(page, ...own, "red edge 4"), [...own, ""]);
});

test("a move that two rules give can be clicked", async () => {
  const page = await twoPeople("game G(n) { subtract {1, 2}; move n - 2 }; play(G(5))");
  assert.deepEqual(await eachClick(page, "counter 4 of n"), ["G(3)"]);
});

test("each vertex of a large graph is a move, and the graph stays whole", async () => {
  const page = await twoPeople("play(NodeKayles(grid_graph(5, 5)))");
  assert.equal(await page.locator(".moves button").count(), 25);
  assert.deepEqual(await eachClick(page, "vertex 0", "vertex 12"), ["vertex 0", "vertex 12"]);
  await click(page, "vertex 6", "vertex 18");
  assert.equal(await page.locator(".surface").count(), 1);
  assert.equal(await page.locator(".moves button").count(), 15);
  const path = await twoPeople("play(NodeKayles(path_graph(7)))");
  assert.match(await click(path, "vertex 3", "vertex 1"), /Player 2 plays vertex 0 or vertex 1/);
  const arcs = await twoPeople("play(ArcKayles(path_graph(5)))");
  assert.deepEqual(await eachClick(arcs, "edge 1–2"), ["edge 1–2"]);
});

test("a double click makes one move", async () => {
  const page = await twoPeople("game G(s: set) { move s - {x} for x in s }; play(G({1, 2, 3}))");
  const { x = 0, y = 0 } = (await page.locator(".moves button").first().boundingBox()) ?? {};
  await page.mouse.click(x + 9, y + 9, { clickCount: 2, delay: 150 });
  await idle(page);
  assert.equal(await page.locator(".moves button").count(), 2);
});

test("a board that is too large to solve can be played", async () => {
  const page = await site.open(link("play(Domineering(grid(8, 8)))"));
  assert.deepEqual(await page.locator(".players li").allInnerTexts(), [
    "You (Left: upright)",
    "The program (Right: across)",
  ]);
  assert.match(await click(page, "b2", "b3"), /You play b3-b2\. The program plays .* a guess\. Your move/);
});

test("the panel says what is played, by whom, and the score", async () => {
  const page = await twoPeople("play(dots_and_boxes(1, 1))");
  assert.ok(await page.getByLabel("Your side").isHidden());
  assert.match(await click(page, "piece 1"), /Score: Player 1 0, Player 2 0\. Player 2 to move/);
  assert.equal(await page.locator(".players [aria-current=true]").innerText(), "Player 2");
  await click(page, "Undo");
  assert.equal(await page.locator(".players [aria-current=true]").innerText(), "Player 1");
  assert.match(await click(page, "piece 1", "piece 2", "piece 3", "piece 4"), /Player 2 1\. Player 2 wins/);
  const misere = await site.open(link("play(misere(Nim(2)))"));
  assert.match(await misere.locator(".play h3").innerText(), /Nim\(2\)[\s\S]*misère/);
});

test("a piece is chosen by keyboard", async () => {
  const page = await twoPeople('play(Hex("..|.."))');
  await spot(page, "piece 6").focus();
  await page.keyboard.press("Enter");
  await idle(page);
  assert.match(await click(page), /Left plays b2\. Right to move/);
  assert.equal(await page.locator(".last").getAttribute("aria-label"), "piece 6");
});

test("at a phone's width the board and the winner stay in view", async () => {
  const program = 'print n for n < 30\nplay(ConnectFour("....|....|....|xxx.|ooox"))\nprint n for n < 30';
  const page = await site.open(link(program), { viewport: { width: 360, height: 640 } });
  assert.match(await click(page, "d2"), /You win/);
  const box = async (selector: string) => (await page.locator(selector).boundingBox()) ?? assert.fail(selector);
  const [pane, board, call] = [await box("#results"), await box(".surface"), await box(".call")];
  assert.ok(board.y >= pane.y && call.y + call.height <= pane.y + pane.height);
});

test("a token is moved by a click on its target", async () => {
  const strip = '[(rectangle(i, 0, 1, 1), "white") for i < 5] + [(disc(n + 1/2, 1/2, 1/3), "red")]';
  const page = await twoPeople(`game G(n) { reduce n; picture ${strip} }; play(G(4))`);
  assert.deepEqual(await eachClick(page, "piece 2", "piece 4"), ["G(1)", "G(3)"]);
  assert.match(await click(page, "piece 6", "piece 3"), /moves to G\(2\)/);
});

test("play goes on where a picture fails", async () => {
  const picture = '[(rectangle(i, 0, 1, 1), if n == 2 then "blu" else "red") for i < n]';
  const page = await twoPeople(`game G(n) { subtract 1; picture ${picture} }; play(G(4))`);
  assert.match(await click(page, "piece 4", "G(2)"), /The picture fails: .*"blu".*G\(2\)/);
  assert.match(await click(page, "G(1)", "piece 1"), /Player 2 wins/);
});
