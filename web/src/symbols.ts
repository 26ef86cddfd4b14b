// The signs that a keyboard lacks, each with its name in TeX and its spelling in ASCII.

const TABLE = [
  ["≤", "le", "<="],
  ["≥", "ge", ">="],
  ["≠", "ne", "!="],
  ["⌊", "lfloor", "floor("],
  ["⌋", "rfloor", ")"],
  ["⊕", "oplus", "xor"],
  ["∈", "in", "in"],
  ["√", "sqrt", "sqrt"],
  ["φ", "phi", "phi"],
  ["↑", "uparrow", "up"],
  ["↓", "downarrow", "down"],
] as const;

export const SYMBOLS = TABLE.map(([symbol, tex, ascii]) => ({ symbol, tex, ascii }));
