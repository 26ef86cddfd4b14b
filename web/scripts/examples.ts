// The programs of the menu: the examples, and the tutorial's steps with their prose as comments.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Example } from "../src/programs";

export const ROOT = join(import.meta.dirname, "../..");

const read = (path: string): string => readFileSync(join(ROOT, path), "utf8");
const COMMENT_WIDTH = 64;

function comment(paragraph: string): string {
  const plain = paragraph.replace(/\*([^*]+)\*/g, "$1").replace(/\s+/g, " ");
  return (plain.match(new RegExp(`\\S.{0,${COMMENT_WIDTH}}(?= |$)`, "g")) ?? []).map((line) => `# ${line}`).join("\n");
}

function tutorial(): Example[] {
  const sections = read("docs/tutorial.md").split("\n## ");
  return sections.flatMap((section) => {
    const [, number, title, body] = /^(\d+)\. (.*)\n([\s\S]*)/.exec(section) ?? [];
    if (!number || !title || !body) return [];
    // Each snippet of the tutorial stands alone, so a later one may repeat a definition.
    const seen = new Set<string>();
    const isNew = (line: string) => !(line.startsWith("game ") && seen.has(line)) && seen.add(line);
    // Every second piece is a fenced block.
    const pieces = body.split("```").flatMap((piece, index) => {
      if (index % 2 === 0) return piece.split("\n\n").map(comment);
      return piece.startsWith("game\n") ? piece.trim().split("\n").slice(1).filter(isNew).join("\n") : [];
    });
    const text = `${[`# ${number}. ${title}`, ...pieces].filter(Boolean).join("\n\n")}\n`;
    return { group: "Tutorial", name: `tutorial-${number}`, title: `${number}. ${title}`, text };
  });
}

/** The first is the one that a new user sees. */
export function examples(): Example[] {
  const files = readdirSync(join(ROOT, "examples")).filter((file) => file.endsWith(".game"));
  const example = (file: string): Example => {
    const name = file.replace(/\.game$/, "");
    const text = read(`examples/${file}`);
    // Its comment shows the command that gives it its input.
    const [, input] = /^#.* < (examples\/\S+)$/m.exec(text) ?? [];
    return { group: "Examples", name, title: name.replaceAll("-", " "), text, input: input && read(input) };
  };
  const welcome = { group: "Tutorial", name: "welcome", title: "Welcome", text: read("web/src/welcome.game") };
  return [welcome, ...tutorial(), ...files.sort().map(example)];
}

/** What the examples read. */
export function exampleFiles(): Record<string, string> {
  const files = readdirSync(join(ROOT, "examples/data"));
  return Object.fromEntries(files.map((file) => [`data/${file}`, read(`examples/data/${file}`)]));
}
