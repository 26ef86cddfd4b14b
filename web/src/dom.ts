// Builds elements. A string only ever becomes a text node, so no program's text is read as HTML.

type Child = Node | string;

export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<Omit<HTMLElementTagNameMap[K], "innerHTML" | "outerHTML">> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function button(
  text: string,
  onclick: () => void,
  properties: Partial<HTMLButtonElement> = {},
): HTMLButtonElement {
  return make("button", { type: "button", onclick, ...properties }, text);
}

export function byId<T extends HTMLElement>(id: string, kind: new () => T): T {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`the page has no #${id}`);
}

/** The dialog with this id, which the button `id-button` opens. */
export function dialog(id: string, onOpen: () => void): HTMLDialogElement {
  const element = byId(id, HTMLDialogElement);
  byId(`${id}-button`, HTMLButtonElement).onclick = () => {
    element.showModal();
    onOpen();
  };
  element.onclick = (event) => {
    if (event.target === element) element.close();
  };
  return element;
}
