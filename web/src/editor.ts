// The editor. All that it knows of the language comes from sprague, in a worker of its own.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentService } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip, keymap, lineNumbers } from "@codemirror/view";
import { make } from "./dom";
import type { Engine } from "./engine";
import type { Problem } from "./protocol";
import { SYMBOLS } from "./symbols";

const CHECK_MILLISECONDS = 350;

const recolour = StateEffect.define<DecorationSet>();
const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(recolour))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

const help = (text: string): HTMLElement => make("pre", { className: "help" }, text);

function diagnostic({ from, to, message, hint }: Problem): Diagnostic {
  return { from, to, severity: "error", message: hint ? `${message}\nhelp: ${hint}` : message };
}

/** Tab takes the first completion. Enter takes only one that was chosen, so that it can still end a line. */
function complete(view: EditorView): boolean {
  return (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) && acceptCompletion(view);
}

/** Escape and then Tab leaves the editor. */
function tab(view: EditorView): boolean {
  const { from, empty } = view.state.selection.main;
  const line = view.state.doc.lineAt(from);
  if (complete(view)) return true;
  if (!empty || !line.text.slice(0, from - line.from).trim()) return indentMore(view);
  view.dispatch(view.state.replaceSelection("  "));
  return true;
}

/** A line stands as far in as the one before, further after an opening bracket, and less far if it starts with a closing one. */
const indentation = indentService.of((context, at) => {
  const line = context.lineAt(at, 1);
  const before =
    line.from === 0
      ? ""
      : context.lineAt(line.from === at && context.simulatedBreak === at ? at : line.from - 1, -1).text;
  const step = Number(/[{[(]\s*$/.test(before)) - Number(/^\s*[}\])]/.test(line.text));
  return Math.max(0, before.search(/\S|$/) + step * context.unit);
});

export class Editor {
  private readonly view: EditorView;
  private timer = 0;
  /** The error of the last run, while the text is as it was then. */
  private failure: Problem | null = null;

  constructor(
    parent: HTMLElement,
    private readonly engine: Engine,
    private readonly onChange: (text: string) => void,
  ) {
    this.view = new EditorView({ parent });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Shows another program, with a history of its own. */
  open(doc: string): void {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions() }));
    this.refresh();
  }

  insert(text: string): void {
    this.view.dispatch(this.view.state.replaceSelection(text));
    this.view.focus();
  }

  focus(): void {
    this.view.focus();
  }

  /** Underlines the text's errors, and that of a run of it. */
  async check(failure = this.failure): Promise<void> {
    this.failure = failure;
    const doc = this.view.state.doc;
    const problems = await this.engine.ask("problems", { text: this.text }).catch((): Problem[] => []);
    if (doc !== this.view.state.doc) return;
    if (failure && !problems.some(({ from }) => from === failure.from)) problems.push(failure);
    this.view.dispatch(setDiagnostics(this.view.state, problems.map(diagnostic)));
  }

  checkSoon(): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.check(), CHECK_MILLISECONDS);
  }

  /** Colours the text and checks it anew. */
  refresh(): void {
    this.failure = null;
    this.checkSoon();
    void this.colour();
  }

  private async colour(): Promise<void> {
    const doc = this.view.state.doc;
    const tokens = await this.engine.ask("colours", { text: this.text }).catch(() => []);
    const marks = tokens.map(([from, to, kind]) => Decoration.mark({ class: kind }).range(from, to));
    if (doc === this.view.state.doc) this.view.dispatch({ effects: recolour.of(Decoration.set(marks)) });
  }

  private async completions(context: CompletionContext): Promise<CompletionResult | null> {
    const command = context.matchBefore(/\\\w*/);
    if (command) {
      const options = SYMBOLS.map(({ symbol, tex }) => ({ label: `\\${tex}`, detail: symbol, apply: symbol }));
      return { from: command.from, options, validFor: /^\\\w*$/ };
    }
    if (!context.explicit && !context.matchBefore(/[\p{L}_]\w+/u)) return null;
    const { from, items } = await this.engine.ask("completions", { text: this.text, at: context.pos });
    const options = items.map((item) => ({
      label: item.name,
      type: item.kind,
      info: item.help ? () => help(item.help) : undefined,
    }));
    return { from, options, validFor: /^\w*$/ };
  }

  private extensions() {
    return [
      colours,
      lineNumbers(),
      history(),
      indentation,
      indentOnInput(),
      EditorState.languageData.of(() => [{ indentOnInput: /^\s*}$/ }]),
      bracketMatching({ brackets: "()[]{}⌊⌋⌈⌉" }),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Program" }),
      autocompletion({ override: [(context) => this.completions(context)], selectOnOpen: false, interactionDelay: 0 }),
      hoverTooltip(async (_, at) => {
        const found = await this.engine.ask("hover", { text: this.text, at });
        return found && { pos: found.from, end: found.to, create: () => ({ dom: help(found.help) }) };
      }),
      // The page runs the program at Mod-Enter.
      keymap.of([
        { key: "Mod-Enter", run: () => true },
        { key: "Tab", run: tab, shift: indentLess },
      ]),
      keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        this.refresh();
        this.onChange(this.text);
      }),
    ];
  }
}
