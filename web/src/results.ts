// Shows results as what they are.

import { button, byId, make } from "./dom";
import { downloadLink } from "./downloads";
import { playPanel } from "./play";
import type { Grid, Result } from "./protocol";
import type { Session } from "./session";

/** A browser lays out only the blocks that can be seen, so a long text is cut into many. */
const BLOCK_LETTERS = 20_000;

function table({ caption, header, rows }: Grid): HTMLElement {
  const head = make("tr", {}, ...header.map((text) => make("th", { scope: "col" }, text)));
  const body = rows.map(({ label, cells }) => {
    const cell = ([text, isP]: [string, boolean]) =>
      make("td", isP ? { className: "p", title: "P-position" } : {}, text);
    return make("tr", {}, make("th", { scope: "row" }, label), ...cells.map(cell));
  });
  const grid = make("table", {}, make("caption", {}, caption), make("thead", {}, head), make("tbody", {}, ...body));
  return make("div", { className: "scrolls", tabIndex: 0 }, grid);
}

/** Shows a picture over the whole page, where it can be zoomed and scrolled. */
function enlarge({ src, alt, naturalWidth }: HTMLImageElement): void {
  const [image, zoom] = [byId("large-image", HTMLImageElement), byId("zoom", HTMLInputElement)];
  const resize = () => {
    image.width = naturalWidth * zoom.valueAsNumber;
  };
  Object.assign(image, { src, alt });
  zoom.oninput = resize;
  resize();
  byId("large", HTMLDialogElement).showModal();
}

export class Results {
  constructor(
    private readonly list: HTMLElement,
    private readonly session: Session,
    private readonly onSaved: (name: string, bytes: Uint8Array) => void,
  ) {}

  clear(): void {
    for (const link of this.list.querySelectorAll("a")) URL.revokeObjectURL(link.href);
    this.list.replaceChildren();
  }

  say(className: "input" | "error" | "note", text: string): void {
    this.list.append(make("pre", { className }, text));
  }

  showEnd(): void {
    const last = this.list.lastElementChild;
    // The board matters more than the moves and buttons under it.
    if (last?.className === "play") last.scrollIntoView({ block: "start" });
    else this.list.scrollTop = this.list.scrollHeight;
  }

  add(result: Result): void {
    const last = this.list.lastElementChild;
    if (result.kind === "text" && last?.className === "text" && (last.textContent?.length ?? 0) < BLOCK_LETTERS) {
      last.append(result.text);
      last.normalize();
      return;
    }
    const element = this.element(result);
    // What the command would write for a result that is shown some other way.
    if (element.tagName !== "PRE") element.dataset.text = result.text;
    this.list.append(element);
  }

  private element(result: Result): HTMLElement {
    switch (result.kind) {
      case "table":
        return make("div", { className: "tables" }, ...result.grids.map(table));
      case "picture": {
        const { url, width, height } = result.image;
        const image = make("img", { src: url, width, height, alt: result.text.split("\n")[0] });
        const opener = button("", () => enlarge(image), { className: "enlarge", title: "Enlarge" });
        opener.append(image);
        return make("figure", {}, opener, ...(result.showsText ? [make("pre", {}, result.text)] : []));
      }
      case "download":
        return make("p", {}, downloadLink(result, this.onSaved));
      case "play":
        return playPanel(result, this.session.player(result.match));
      default:
        return make("pre", { className: result.kind }, result.text);
    }
  }
}
