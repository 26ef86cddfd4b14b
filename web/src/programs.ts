// Which program is open. An example or a link is only shown; the first change makes it a program of the user's own.

import { button, byId, dialog, make } from "./dom";
import { Lease } from "./lease";
import { allStored, forget, lastStored, remember, rename, type Stored, store, stored } from "./storage";
import { Unsaved } from "./unsaved";

export interface Example {
  group: string;
  name: string;
  title: string;
  text: string;
  /** What it reads from standard input. */
  input?: string;
}

const CODE = "#code=";
const EXAMPLE = "#example=";

export function linkTo(text: string): string {
  // A chat program would cut a link off before a closing bracket or a full stop.
  const escaped = (sign: string) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`;
  return (
    location.href.replace(/#.*/, "") + CODE + encodeURIComponent(text.toWellFormed()).replace(/[()*!'.]/g, escaped)
  );
}

/** Unlike `decodeURIComponent`, this takes a stray `%` as it is. */
function decoded(text: string): string {
  return new URLSearchParams(`text=${text.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("text") ?? "";
}

function firstLine(text: string): string {
  return text.trim().split("\n")[0]?.replace(/^#\s*/, "").slice(0, 120) || "An empty program";
}

export class Programs {
  private own?: Stored;
  private lease?: Lease;
  private readonly unsaved = new Unsaved(firstLine);
  private readonly copyNote = byId("copy-note", HTMLElement);
  private readonly menus = [dialog("open", () => this.listExamples()), dialog("mine", () => this.listOwn())];

  constructor(
    private readonly examples: Example[],
    private readonly show: (text: string, input?: string) => void,
  ) {
    addEventListener("hashchange", () => this.openAddress());
    byId("new", HTMLButtonElement).onclick = () => this.go(CODE);
  }

  openAddress(): void {
    const { hash } = location;
    const example = this.examples.find(({ name }) => hash === EXAMPLE + name);
    const text = hash.startsWith(CODE) ? decoded(hash.slice(CODE.length)) : example?.text;
    this.unsaved.setAside();
    this.copyNote.hidden = true;
    this.adopt(text === undefined ? lastStored() : undefined, false);
    this.show(text ?? this.own?.text ?? this.examples[0]?.text ?? "", example?.input);
  }

  keep(text: string): void {
    let kept: Stored;
    try {
      kept = store(text, this.lease?.isHeld ? this.own : undefined);
    } catch {
      this.unsaved.hold(text);
      this.copyNote.hidden = true;
      return;
    }
    this.unsaved.clear();
    if (this.own && this.own.id !== kept.id && stored(this.own.id)) this.copyNote.hidden = false;
    this.adopt(kept, true);
    if (location.hash) history.replaceState(null, "", location.href.replace(/#.*/, ""));
  }

  private adopt(program: Stored | undefined, isWrittenHere: boolean): void {
    if (program?.id !== this.own?.id) {
      this.lease?.end();
      this.lease = program && new Lease(program.id, isWrittenHere);
    }
    this.own = program;
    if (program) remember(program);
  }

  private go(hash: string): void {
    for (const menu of this.menus) menu.close();
    history.pushState(null, "", location.href.replace(/#.*/, "") + hash);
    this.openAddress();
  }

  private ownRow(program: Stored): HTMLElement {
    const open = () => {
      remember(program);
      this.go("");
    };
    const title = () => stored(program.id)?.name ?? firstLine(program.text);
    const remove = () => {
      if (confirm(`Delete “${title()}” for good?`)) {
        forget(program);
        // There may be room for it now.
        if (this.unsaved.current !== undefined) this.keep(this.unsaved.current);
      }
      this.listOwn();
    };
    const name = make("input", { value: title(), ariaLabel: "Name", maxLength: 120 });
    name.onchange = () => {
      try {
        rename(program, name.value.trim());
      } catch {
        alert("The name could not be kept: this browser's storage is full.");
      }
      name.value = title();
    };
    const when = new Date(program.changed).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const about = make("span", {}, program.id === this.own?.id ? `${when}, open now` : when);
    return make("li", {}, make("label", {}, name, about), button("Open", open), button("Delete", remove));
  }

  private listOwn(): void {
    const rows = allStored().map((program) => this.ownRow(program));
    const none = make("li", {}, "None yet. A program is kept here as soon as you change its text.");
    byId("own-programs", HTMLElement).replaceChildren(...(rows.length > 0 ? rows : [none]));
  }

  private listExamples(): void {
    const groups = new Map<string, HTMLElement[]>();
    for (const { group, name, title, text } of this.examples) {
      const about = firstLine(text) === title ? "" : firstLine(text);
      const row = make(
        "li",
        {},
        choice(title, about, () => this.go(EXAMPLE + name)),
      );
      groups.set(group, [...(groups.get(group) ?? []), row]);
    }
    const section = ([title, rows]: [string, HTMLElement[]]) => [
      make("h3", {}, title),
      make("ul", { className: "choices" }, ...rows),
    ];
    byId("programs", HTMLElement).replaceChildren(...[...groups].flatMap(section));
  }
}

function choice(title: string, about: string, onclick: () => void): HTMLElement {
  return make(
    "button",
    { type: "button", className: "choice", onclick },
    make("b", {}, title),
    make("span", {}, about),
  );
}
