// Offers files: those that a program saves, and a program's own text.

import { make } from "./dom";
import type { Saved } from "./protocol";

async function png(svgInBase64: string, scale: number): Promise<Blob> {
  const image = make("img", { src: `data:image/svg+xml;base64,${svgInBase64}` });
  await image.decode();
  const canvas = new OffscreenCanvas(Math.floor(image.width * scale), Math.floor(image.height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/png" });
}

/** With this type, a saved page is never opened as a part of this site. */
function address(content: BlobPart): string {
  return URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
}

export function download(name: string, text: string): void {
  make("a", { download: name, href: address(text) }).click();
}

/** `keep` gets a file that a program could read back. */
export function downloadLink(
  { name, base64, scale }: Saved,
  keep: (name: string, bytes: Uint8Array) => void,
): HTMLElement {
  const link = make("a", { className: "download", download: name.replace(/.*\//, "") }, `Download ${name}`);
  const offer = (content: BlobPart) => {
    link.href = address(content);
  };
  if (scale === null) {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    keep(name, bytes);
    offer(bytes);
  } else png(base64, scale).then(offer, () => link.replaceWith(`This browser cannot make ${name}. Save it as .svg.`));
  return link;
}
