// The user's programs, kept in the browser. docs/playground.md has the format, which later versions must still read.

const PROGRAM = "sprague.1.program.";
const LAST = "sprague.1.last";

export interface Stored {
  id: string;
  text: string;
  /** When it was last changed, in milliseconds since 1970. */
  changed: number;
  /** The one that its owner gave it, if any. */
  name?: string;
}

/** A browser may refuse all storage, and an entry may be damaged. */
export function stored(id: string | null): Stored | undefined {
  try {
    const { text, changed, name } = JSON.parse(localStorage.getItem(PROGRAM + id) ?? "");
    if (id === null || typeof text !== "string") return undefined;
    return { id, text, changed: Number(changed), name: typeof name === "string" ? name : undefined };
  } catch {
    return undefined;
  }
}

function keys(): string[] {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

/** The newest first. */
export function allStored(): Stored[] {
  const ids = keys().flatMap((key) => (key.startsWith(PROGRAM) ? key.slice(PROGRAM.length) : []));
  return ids.flatMap((id) => stored(id) ?? []).sort((a, b) => b.changed - a.changed);
}

/** The one that this tab last showed, or else the newest. */
export function lastStored(): Stored | undefined {
  try {
    return stored(sessionStorage.getItem(LAST)) ?? allStored()[0];
  } catch {
    return allStored()[0];
  }
}

export function remember({ id }: Stored): void {
  try {
    sessionStorage.setItem(LAST, id);
  } catch {
    // The program is kept all the same, and a reload shows the newest.
  }
}

/**
 * Replaces the earlier text of a program. If another tab has changed that meanwhile, this becomes a program of its own.
 * It throws if the browser has no room.
 */
export function store(text: string, earlier?: Stored): Stored {
  const changed = Date.now();
  const kept = earlier && stored(earlier.id);
  const isOurs = earlier && kept?.text === earlier.text;
  const name = isOurs ? kept?.name : undefined;
  const id = isOurs ? earlier.id : `${changed.toString(36)}-${Math.random().toString(36).slice(2, 8)}`;
  localStorage.setItem(PROGRAM + id, JSON.stringify({ text, changed, name }));
  remember({ id, text, changed });
  return { id, text, changed, name };
}

/** It throws if the browser has no room. */
export function rename({ id }: Stored, name: string): void {
  const { text, changed } = stored(id) ?? {};
  if (text !== undefined)
    localStorage.setItem(PROGRAM + id, JSON.stringify({ text, changed, name: name || undefined }));
}

export function forget({ id }: Stored): void {
  localStorage.removeItem(PROGRAM + id);
}
