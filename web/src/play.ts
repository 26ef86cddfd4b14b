// A game against the program, by mouse, touch or keyboard.

import { button, make } from "./dom";
import { type Clicks, certainMove, exactMove, fitting } from "./gestures";
import type { Action, Offer, Part, Position } from "./protocol";

const MOVES_SHOWN = 12;
/** Pictures are larger than in a file, so that a finger can hit their spots. */
const ZOOM = 1.3;
const NONE: Clicks = { part: -1, spots: [] };

class Match {
  readonly said = make("p", { className: "said", role: "status", tabIndex: -1 });
  readonly parts = make("div", { className: "parts" });
  readonly moves = make("div", { className: "moves", role: "group", ariaLabel: "Your moves" });
  readonly hint = button("Hint", () => this.act({ action: "hint" }));
  readonly undo = button("Undo", () => this.act({ action: "undo" }));
  private position?: Position;
  private clicks = NONE;
  private isWaiting = false;
  private spots: HTMLButtonElement[][] = [];

  constructor(private readonly send: (action: Action) => Promise<Position>) {}

  async act(action: Action): Promise<void> {
    if (this.isWaiting) return;
    this.isWaiting = true;
    const focused = document.activeElement;
    try {
      this.show(await this.send(action));
    } catch (error) {
      this.said.textContent = (error as Error).message;
    }
    this.isWaiting = false;
    // The keyboard stays in the game when the button that had it is gone.
    if (focused?.isConnected === false || focused?.matches(":disabled")) this.said.focus({ preventScroll: true });
  }

  private show(position: Position): void {
    this.position = position;
    this.spots = [];
    const last = position.result ? make("strong", {}, position.result) : position.hint === null ? "Your move." : "";
    this.said.replaceChildren(...position.said.map((line) => `${line} `), last);
    // An empty heap would only take up room.
    const isEmpty = ({ image, spots }: Part) => image !== null && spots.length === 0 && position.result === null;
    this.parts.replaceChildren(
      ...position.parts.flatMap((part, index) => (isEmpty(part) ? [] : this.picture(part, index))),
    );
    this.hint.disabled = position.result !== null;
    this.undo.disabled = !position.canUndo;
    this.select(NONE);
  }

  private picture({ name, image, spots }: Part, part: number): HTMLElement {
    if (!image) return make("code", {}, name);
    const buttons = spots.map(({ x, y, width, height, angle, name }, spot) => {
      const element = button("", () => this.click(part, spot), { className: "spot", ariaLabel: name });
      const [across, down] = [image.width, image.height].map(
        (whole) => (length: number) => `${(100 * length) / whole}%`,
      );
      Object.assign(element.style, {
        left: across?.(x),
        top: down?.(y),
        width: across?.(width),
        height: down?.(height),
      });
      element.style.rotate = `${angle}deg`;
      return element;
    });
    this.spots[part] = buttons;
    const [width, height] = [image.width * ZOOM, image.height * ZOOM];
    return make("div", { className: "surface" }, make("img", { src: image.url, alt: name, width, height }), ...buttons);
  }

  private fits(clicks: Clicks) {
    return fitting(this.position?.gestures ?? [], clicks);
  }

  private click(part: number, spot: number): void {
    const before = this.clicks.part === part ? this.clicks.spots : [];
    const more = { part, spots: [...before, spot] };
    const goesOn = this.fits(more).length > 0;
    // A second click on a spot makes the move as it stands, or else lets go.
    const isAgain = !goesOn && before.includes(spot);
    const clicks = goesOn ? more : isAgain ? this.clicks : { part, spots: [spot] };
    const move = (isAgain ? exactMove : certainMove)(this.fits(clicks), clicks);
    if (move !== undefined) void this.act({ action: "move", move });
    else this.select(isAgain ? NONE : clicks);
  }

  private select(clicks: Clicks): void {
    this.clicks = clicks;
    const { gestures = [], moves = [], hint = null } = this.position ?? {};
    const fits = this.fits(clicks);
    const hinted = gestures.find(({ move }) => move === hint);
    const next = (all: typeof gestures, done: number) =>
      new Set(all.flatMap(({ order, spots }) => (order === "fixed" ? spots.slice(done, done + 1) : spots)));
    const following = next(fits, clicks.spots.length);
    this.spots.forEach((buttons, part) => {
      const first = next(this.fits({ part, spots: [] }), 0);
      buttons.forEach((element, spot) => {
        const isChosen = part === clicks.part && clicks.spots.includes(spot);
        const follows = part === clicks.part && following.has(spot);
        element.disabled = !(isChosen || follows || first.has(spot));
        element.ariaPressed = String(isChosen);
        element.classList.toggle("follows", follows);
        element.classList.toggle("hinted", hinted?.part === part && hinted.spots.includes(spot));
      });
    });
    const shortest = fits.toSorted((a, b) => a.spots.length - b.spots.length).map(({ move }) => move);
    const offered = clicks === NONE ? [...(hint === null ? [] : [hint]), ...moves.keys()] : shortest;
    const exact = exactMove(fits, clicks);
    // Equal parts of a sum, and mirror images, give moves of one name.
    const named = new Map<string, number>();
    for (const move of offered) if (!named.has(moves[move] ?? "")) named.set(moves[move] ?? "", move);
    this.list([...named], hint ?? exact, named.size <= 1.5 * MOVES_SHOWN ? named.size : MOVES_SHOWN);
  }

  private list(moves: [name: string, move: number][], marked: number | undefined, most: number): void {
    const one = ([name, move]: [string, number]) =>
      button(name, () => this.act({ action: "move", move }), { className: move === marked ? "primary" : "" });
    const more = button(`and ${moves.length - most} more…`, () => {
      this.list(moves, marked, moves.length);
      this.moves.querySelectorAll("button")[most]?.focus();
    });
    this.moves.replaceChildren(...moves.slice(0, most).map(one), ...(moves.length > most ? [more] : []));
  }
}

export function playPanel({ game, isPartizan }: Offer, send: (action: Action) => Promise<Position>): HTMLElement {
  const match = new Match(send);
  const choice = (ariaLabel: string, ...options: [string, string][]) =>
    make("select", { ariaLabel, onchange: start }, ...options.map(([text, value]) => new Option(text, value)));
  const side = choice("Your side", ["You are Left", "Left"], ["You are Right", "Right"]);
  const starter = choice("Who starts", ["You start", "you"], ["The program starts", "program"]);
  function start(): void {
    void match.act({ action: "start", side: side.value, starts: starter.value === "you" });
  }
  start();
  const settings = [...(isPartizan ? [side] : []), starter, match.hint, match.undo, button("New game", start)];
  const tools = make("div", { className: "tools" }, ...settings);
  return make("section", { className: "play", ariaLabel: `Play ${game}` }, tools, match.parts, match.said, match.moves);
}
