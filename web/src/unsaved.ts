// The texts that the browser would not keep. Each is offered as a download, so that none is dropped in silence.

import { button, byId } from "./dom";
import { download } from "./downloads";

interface Draft {
  text: string;
  isDownloaded: boolean;
}

export class Unsaved {
  /** The text in the editor. */
  private open?: Draft;
  /** Those that other programs have replaced there. */
  private earlier: Draft[] = [];

  constructor(private readonly title: (text: string) => string) {
    addEventListener("beforeunload", (event) => {
      if (this.drafts.some((draft) => !draft.isDownloaded)) event.preventDefault();
    });
  }

  get current(): string | undefined {
    return this.open?.text;
  }

  hold(text: string): void {
    this.open = { text, isDownloaded: false };
    this.show();
  }

  /** The text in the editor has been kept after all. */
  clear(): void {
    this.open = undefined;
    this.show();
  }

  /** The editor is about to show another program. */
  setAside(): void {
    this.earlier = this.drafts;
    this.clear();
  }

  private get drafts(): Draft[] {
    const waiting = this.earlier.filter((draft) => !draft.isDownloaded);
    return this.open ? [this.open, ...waiting] : waiting;
  }

  private show(): void {
    const offer = (draft: Draft) =>
      button(`Download “${this.title(draft.text).slice(0, 40)}”`, () => {
        download("program.game", draft.text);
        draft.isDownloaded = true;
      });
    byId("unsaved-texts", HTMLElement).replaceChildren(...this.drafts.map(offer));
    byId("unsaved", HTMLElement).hidden = this.drafts.length === 0;
  }
}
