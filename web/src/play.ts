// A game against the program or between two people, by mouse, touch or keyboard.

import { Board } from "./board";
import { button, make } from "./dom";
import type { Action, Offer, Position, Side } from "./protocol";

/** Carries out an action and the program's replies, and shows each position as it comes. */
export type Send = (action: Action, show: (position: Position) => void) => Promise<void>;

class Match {
  private readonly players = make("ul", { className: "players" });
  private readonly call = make("strong", { className: "call" });
  private readonly said = make("p", { className: "said", role: "status", tabIndex: -1 });
  readonly board = new Board((move) => this.act({ action: "move", move }));
  /** What must stay in view during play. */
  readonly table = make("div", { className: "table" }, this.players, this.board.parts, this.said);
  readonly hint = button("Hint", () => this.act({ action: "hint" }));
  readonly undo = button("Undo", () => this.act({ action: "undo" }));
  private isWaiting = false;

  constructor(private readonly send: Send) {}

  async act(action: Action): Promise<void> {
    if (this.isWaiting && action.action !== "start") return;
    this.isWaiting = true;
    const focused = document.activeElement;
    await this.send(action, (position) => {
      this.show(position);
      if (action.action !== "start") this.table.scrollIntoView({ block: "nearest" });
    }).catch((error: Error) => this.said.replaceChildren(error.message));
    this.isWaiting = false;
    // The keyboard stays in the game when the button that had it is gone.
    const isGone = focused?.isConnected === false || focused?.matches(":disabled");
    if (isGone && document.activeElement === document.body) this.said.focus({ preventScroll: true });
  }

  private show(position: Position): void {
    const { players, said, score, call, isOver, awaitsReply, canUndo } = position;
    this.players.replaceChildren(
      ...players.map(({ name, about, isToMove }) =>
        make("li", { ariaCurrent: String(isToMove) }, name, about && make("span", {}, ` (${about})`)),
      ),
    );
    this.call.textContent = call;
    this.call.classList.toggle("over", isOver);
    this.said.replaceChildren(...[...said, ...(score ? [score] : [])].map((line) => `${line} `), this.call);
    this.board.show(position);
    this.hint.disabled = isOver || awaitsReply;
    this.undo.disabled = !canUndo || awaitsReply;
  }
}

export function playPanel({ game, isPartizan, isMisere }: Offer, send: Send): HTMLElement {
  const match = new Match(send);
  const choice = (ariaLabel: string, ...options: [string, string][]) =>
    make("select", { ariaLabel, onchange: start }, ...options.map(([text, value]) => new Option(text, value)));
  const opponent = choice("Opponent", ["Against the program", "program"], ["Two people", "person"]);
  const side = choice("Your side", ["You are Left", "Left"], ["You are Right", "Right"]);
  const starter = choice("Who starts", ["You start", "you"], ["The program starts", "program"]);
  const firstSide = choice("Which side starts", ["Left starts", "Left"], ["Right starts", "Right"]);
  function start(): void {
    const isAlone = opponent.value === "program";
    const [user, program]: [Side, Side] = side.value === "Left" ? ["Left", "Right"] : ["Right", "Left"];
    side.hidden = !isPartizan || !isAlone;
    starter.hidden = !isAlone;
    firstSide.hidden = !isPartizan || isAlone;
    void match.act(
      isAlone
        ? { action: "start", program, starter: starter.value === "you" ? user : program }
        : { action: "start", program: null, starter: firstSide.value as Side },
    );
  }
  start();
  const enlarge = button("Enlarge", () => {
    enlarge.ariaPressed = String(match.board.parts.classList.toggle("large"));
  });
  const actions = [match.hint, match.undo, button("New game", start), enlarge];
  const convention = isMisere ? make("span", {}, " misère: whoever cannot move wins") : "";
  return make(
    "section",
    { className: "play", ariaLabel: `Play ${game}` },
    make("h3", { title: game }, make("code", {}, game), convention),
    match.table,
    match.board.moves,
    make("div", { className: "tools" }, ...actions, opponent, side, starter, firstSide),
  );
}
