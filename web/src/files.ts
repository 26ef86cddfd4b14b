// The files that `read` and `import` find, and the text of standard input.

import { button, byId, dialog, make } from "./dom";

const MAX_BYTES = 128 << 20;

/** `set` removes a file if it is given no bytes. */
export function filesDialog(set: (name: string, bytes?: Uint8Array) => void): void {
  const picker = byId("file-picker", HTMLInputElement);
  const input = byId("standard-input", HTMLTextAreaElement);
  const rows = new Map<string, HTMLElement>();
  const list = () => byId("file-list", HTMLElement).replaceChildren(...rows.values());
  const element = dialog("files", list);

  async function add(file: File): Promise<void> {
    const bytes = file.size > MAX_BYTES ? undefined : await file.arrayBuffer().catch(() => undefined);
    if (bytes) set(file.name, new Uint8Array(bytes));
    const remove = () => {
      set(file.name);
      rows.delete(file.name);
      list();
    };
    const about = bytes ? `${file.size.toLocaleString()} bytes` : "not added: it is over 128 MB, or cannot be read";
    rows.set(
      file.name,
      make("li", {}, make("span", {}, make("code", {}, file.name), ` ${about}`), button("Remove", remove)),
    );
    list();
  }

  picker.onchange = async () => {
    await Promise.all([...(picker.files ?? [])].map(add));
    picker.value = "";
  };
  input.oninput = () => set("-", new TextEncoder().encode(input.value));
  addEventListener("dragover", (event) => event.preventDefault());
  // A file that is dropped on the editor is added too, and does not go into the text.
  const drop = (event: DragEvent) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    if (!element.open) element.showModal();
    void Promise.all(files.map(add));
  };
  addEventListener("drop", drop, { capture: true });
}
