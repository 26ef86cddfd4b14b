// Serves web/dist on this machine, and drives it in Chromium, or in Firefox if BROWSER says so.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, delimiter, extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { type BrowserContextOptions, chromium, firefox, type Page } from "playwright-core";
import { ROOT } from "../scripts/examples";

export const DIST = join(ROOT, "web/dist");
export const COMMAND = process.env.SPRAGUE ?? join(ROOT, "target/debug/sprague");
const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

export const MOST_DOWNLOAD_BYTES = 3_500_000;

/** Of the whole page, with gzip. */
export const downloadBytes = (): number =>
  readdirSync(DIST).reduce((sum, file) => sum + gzipSync(readFileSync(join(DIST, file)), { level: 9 }).length, 0);

export const IS_FIREFOX = process.env.BROWSER === "firefox";

function installed(...names: string[]): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return names.flatMap((name) => folders.map((at) => join(at, name))).find(existsSync);
}

/** The channel drives an unpatched Firefox, through WebDriver BiDi. From 1.65 on, Playwright sends a command that Firefox ESR lacks. */
const launch = () =>
  IS_FIREFOX
    ? firefox.launch({ channel: "moz-firefox", executablePath: installed("firefox", "firefox-esr") })
    : chromium.launch({
        executablePath: process.env.CHROMIUM ?? installed("chromium", "chromium-browser", "google-chrome"),
      });

export interface Site {
  url: string;
  /** What no page should do: throw an error, or ask another site for anything. */
  faults: string[];
  /** The files that the server pretends not to have. */
  missing: Set<string>;
  blank(options?: BrowserContextOptions): Promise<Page>;
  /** A page in a new profile, once it has run its program. */
  open(hash?: string, options?: BrowserContextOptions): Promise<Page>;
  close(): Promise<void>;
}

export async function serve(): Promise<Site> {
  const missing = new Set<string>();
  const server = createServer((request, response) => {
    const file = join(DIST, basename(request.url ?? "") || "index.html");
    if (existsSync(file) && !missing.has(basename(file)))
      response.setHeader("content-type", TYPES[extname(file)] ?? "application/wasm").end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const browser = await launch();
  const faults: string[] = [];
  async function blank(options: BrowserContextOptions = {}): Promise<Page> {
    const context = await browser.newContext(options);
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on(
      "request",
      (request) => request.url().includes(url) || request.url().startsWith("data:") || faults.push(request.url()),
    );
    return context.newPage();
  }
  return {
    url,
    faults,
    missing,
    blank,
    async open(hash = "", options = {}) {
      const page = await blank(options);
      await page.goto(url + hash);
      await idle(page);
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

export const link = (text: string): string => `#code=${encodeURIComponent(text)}`;

export async function idle(page: Page, timeout = 60_000): Promise<void> {
  await page.locator("#results[aria-busy=false]").waitFor({ state: "attached", timeout });
}

export async function press(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
}

export async function setText(page: Page, text: string): Promise<void> {
  await page.getByRole("textbox", { name: "Program" }).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function editorText(page: Page): Promise<string> {
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

/** The results since the last input, as the command would write them to standard output. */
export function output(page: Page): Promise<string> {
  return page.locator("#results > *").evaluateAll((all) => {
    const since = all.slice(all.findLastIndex((one) => one.className === "input") + 1);
    return since.map((one) => (one.className === "text" ? one.textContent : (one.dataset.text ?? ""))).join("");
  });
}

/** Types at the prompt, and does not wait for the answer. */
export async function ask(page: Page, text: string): Promise<void> {
  const before = await page.locator(".input").count();
  await page.getByRole("textbox", { name: "Prompt" }).fill(text);
  await page.keyboard.press("Enter");
  await page.locator(".input").nth(before).waitFor();
}

export async function answer(page: Page, text: string): Promise<string> {
  await ask(page, text);
  await idle(page);
  return output(page);
}
