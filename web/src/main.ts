// Ties the parts of the page together.

import { button, byId, dialog } from "./dom";
import { Editor } from "./editor";
import { DownloadError, Engine } from "./engine";
import { Files } from "./files";
import { type Example, linkTo, Programs } from "./programs";
import { prompt } from "./prompt";
import type { Ending, Result } from "./protocol";
import { Queue } from "./queue";
import { referenceDialog } from "./reference";
import { Results } from "./results";
import { Session } from "./session";
import { SYMBOLS } from "./symbols";

/** The bundler fills these in. */
declare const EXAMPLES: Example[];
declare const EXAMPLE_FILES: Record<string, string>;

const list = byId("results", HTMLElement);
const status = byId("status", HTMLElement);
const stop = byId("stop", HTMLButtonElement);
const field = byId("prompt", HTMLTextAreaElement);

const session = new Session((isBusy) => {
  stop.disabled = !isBusy;
  list.ariaBusy = String(isBusy);
});
/** It serves the editor, also while a program runs. */
const helper = new Engine();
const files = new Files((name, bytes) => {
  for (const engine of [session.engine, helper]) engine.setFile(name, bytes);
  editor.checkSoon();
});
const results = new Results(list, session, (name, bytes) => files.add(name, bytes, "saved by a program"));
const queue = new Queue(byId("waiting", HTMLElement));
const stale = byId("stale", HTMLElement);
/** The text that the definitions at the prompt come from. */
let lastRun = "";
const editor: Editor = new Editor(byId("editor", HTMLElement), helper, (text) => {
  stale.hidden = text === lastRun;
  programs.keep(text);
});
const programs = new Programs(EXAMPLES, (text, input) => {
  editor.open(text);
  if (input !== undefined && !files.hasInput) files.setInput(input);
  void run();
});

/** Counts the runs, so that one which has been replaced says no more. */
let runs = 0;

async function follow(work: (take: (arrived: Result[]) => void) => Promise<Ending>, after: () => void) {
  const [own, started] = [runs, performance.now()];
  const take = (arrived: Result[]) => {
    for (const result of arrived) {
      if (result.kind === "progress") status.textContent = `Running: ${result.text}`;
      else results.add(result);
    }
    after();
  };
  status.textContent = "Running…";
  const ending = await work(take).catch((error: Error) => error);
  if (own !== runs) return undefined;
  if (ending instanceof Error) results.say("error", ending.message);
  if (ending instanceof DownloadError) list.append(button("Try again", retry));
  const isDone = !(ending instanceof Error) && ending.status === 0;
  status.textContent = `${isDone ? "Done in" : "Ended after"} ${((performance.now() - started) / 1000).toFixed(2)} s`;
  if (isDone) after();
  else results.showEnd();
  return ending instanceof Error ? undefined : ending;
}

function retry(): void {
  editor.refresh();
  void run();
}

async function run(): Promise<void> {
  const text = editor.text;
  runs++;
  results.clear();
  lastRun = text;
  stale.hidden = true;
  const running = follow(
    (take) => session.run(text, take),
    () => {},
  );
  queue.follow(running);
  const ending = await running;
  if (ending?.status === 0 && !list.hasChildNodes() && text.trim()) results.say("note", "It ran, and printed nothing.");
  if (ending && text === editor.text) await editor.check(ending.problem);
}

function enter(text: string): void {
  const start = () => {
    results.say("input", text);
    results.showEnd();
    return follow(
      (take) => session.enter(text, take),
      () => results.showEnd(),
    );
  };
  void session.work(() => queue.add(text, start));
}

for (const [name, text] of Object.entries(EXAMPLE_FILES)) {
  files.add(name, new TextEncoder().encode(text), "for the examples");
}
referenceDialog(helper);
prompt(field, (text) => helper.ask("incomplete", { text }), enter);

dialog("share", () => {
  const link = byId("link", HTMLInputElement);
  const say = (text: string) => byId("copied", HTMLElement).replaceChildren(text);
  link.value = linkTo(editor.text);
  link.select();
  say("Copy the link from here.");
  // A page that is not served securely has no clipboard.
  navigator.clipboard?.writeText(link.value).then(
    () => say("The link has been copied."),
    () => {},
  );
});

let isAtPrompt = false;
field.onfocus = () => {
  isAtPrompt = true;
};
byId("editor", HTMLElement).addEventListener("focusin", () => {
  isAtPrompt = false;
});
for (const { symbol, tex, ascii } of SYMBOLS) {
  const insert = () => {
    if (!isAtPrompt) return editor.insert(symbol);
    field.setRangeText(symbol, field.selectionStart, field.selectionEnd, "end");
    field.focus();
  };
  byId("symbols", HTMLElement).append(
    button(symbol, insert, { title: `Or type \\${tex} and Tab. In ASCII: ${ascii}` }),
  );
}

byId("run", HTMLButtonElement).onclick = byId("run-again", HTMLButtonElement).onclick = run;
// On a narrow screen, a game in play takes most of the editor's room until the editor or the prompt is used.
list.addEventListener("click", () => document.body.classList.remove("writing"));
for (const input of [field, byId("editor", HTMLElement)]) {
  input.addEventListener("focusin", () => document.body.classList.add("writing"));
}
stop.onclick = () => {
  session.stop();
  (isAtPrompt ? field : editor).focus();
};
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void run();
});
programs.openAddress();
