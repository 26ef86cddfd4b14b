// Looks up the built-ins, the prelude, the keywords and the words of the theory.

import { byId, dialog, make } from "./dom";
import type { Engine } from "./engine";
import type { Entry } from "./protocol";

export function referenceDialog(engine: Engine): void {
  const search = byId("search", HTMLInputElement);
  let entries: Entry[] = [];

  function list(): void {
    const wanted = search.value.trim().toLowerCase();
    const rank = ({ name, help }: Entry) =>
      [name.toLowerCase() === wanted, name.toLowerCase().includes(wanted), help.toLowerCase().includes(wanted)].indexOf(
        true,
      );
    const found = entries.filter((entry) => rank(entry) >= 0).sort((a, b) => rank(a) - rank(b));
    const item = ({ name, topic, help }: Entry, index: number) => {
      const summary = make("summary", {}, make("code", {}, name), make("span", {}, topic));
      return make("details", { open: wanted !== "" && index < 3 }, summary, make("pre", {}, help));
    };
    byId("entries", HTMLElement).replaceChildren(...(found.length > 0 ? found.map(item) : ["Nothing has that word."]));
  }

  search.oninput = list;
  dialog("reference", async () => {
    search.select();
    if (entries.length === 0) entries = await engine.ask("reference", {}).catch(() => []);
    list();
  });
}
