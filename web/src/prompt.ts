// The prompt below the results.

/** Enter sends the input, unless it is unfinished. The arrow keys bring back earlier ones. */
export function prompt(
  field: HTMLTextAreaElement,
  isIncomplete: (text: string) => Promise<boolean>,
  send: (text: string) => void,
): void {
  const history: string[] = [];
  let draft = "";
  let place = 0;
  const fit = () => {
    field.rows = Math.min(8, field.value.split("\n").length);
  };

  async function enter(): Promise<void> {
    // What is typed while the answer is awaited belongs to the next line.
    const text = field.value;
    field.value = "";
    if (!text.endsWith("\n") && (await isIncomplete(text).catch(() => false))) field.value = `${text}\n${field.value}`;
    else if (text.trim()) {
      place = history.push(text);
      send(text);
    }
    fit();
  }

  function recall(step: number): void {
    if (place === history.length) draft = field.value;
    place = Math.max(0, Math.min(history.length, place + step));
    field.value = history[place] ?? draft;
    fit();
  }

  field.oninput = fit;
  field.onkeydown = (event) => {
    if (event.isComposing || event.shiftKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter") void enter();
    else if (event.key === "ArrowUp" && !field.value.slice(0, field.selectionStart).includes("\n")) recall(-1);
    else if (event.key === "ArrowDown" && !field.value.slice(field.selectionEnd).includes("\n")) recall(1);
    else return;
    event.preventDefault();
  };
}
