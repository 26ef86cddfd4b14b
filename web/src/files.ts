// The files that `read` and `import` find, and the text of standard input.

import { button, byId, dialog, make } from "./dom";

const MAX_BYTES = 128 << 20;

export class Files {
  private readonly rows = new Map<string, HTMLElement>();
  private readonly input = byId("standard-input", HTMLTextAreaElement);

  /** `onChange` hears of a file without bytes when it is removed. */
  constructor(private readonly onChange: (name: string, bytes?: Uint8Array) => void) {
    const picker = byId("file-picker", HTMLInputElement);
    const element = dialog("files", () => {});
    picker.onchange = async () => {
      await Promise.all([...(picker.files ?? [])].map((file) => this.read(file)));
      picker.value = "";
    };
    this.input.oninput = () => this.setInput(this.input.value);
    addEventListener("dragover", (event) => event.preventDefault());
    // A file that is dropped on the editor is added too, and does not go into the text.
    const drop = (event: DragEvent) => {
      const files = [...(event.dataTransfer?.files ?? [])];
      if (files.length === 0) return;
      event.preventDefault();
      event.stopPropagation();
      if (!element.open) element.showModal();
      for (const file of files) void this.read(file);
    };
    addEventListener("drop", drop, { capture: true });
  }

  get hasInput(): boolean {
    return this.input.value !== "";
  }

  setInput(text: string): void {
    if (this.input.value !== text) this.input.value = text;
    this.onChange("-", new TextEncoder().encode(text));
  }

  /** `origin` says where it came from. */
  add(name: string, bytes: Uint8Array, origin: string): void {
    this.onChange(name, bytes);
    this.list(name, `${bytes.length.toLocaleString()} bytes, ${origin}`);
  }

  private async read(file: File): Promise<void> {
    const bytes = file.size > MAX_BYTES ? undefined : await file.arrayBuffer().catch(() => undefined);
    if (bytes) return this.add(file.name, new Uint8Array(bytes), "added by you");
    // An earlier file of that name would be read in its place.
    this.onChange(file.name);
    this.list(file.name, "not added: it is over 128 MB, or cannot be read");
  }

  private list(name: string, about: string): void {
    const remove = button("Remove", () => {
      this.onChange(name);
      this.rows.delete(name);
      row.remove();
    });
    const row = make("li", {}, make("span", {}, make("code", {}, name), ` ${about}`), remove);
    this.rows.get(name)?.remove();
    this.rows.set(name, row);
    byId("file-list", HTMLElement).prepend(row);
  }
}
