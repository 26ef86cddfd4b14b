// The picture of a position, and the moves that are chosen on it or from a list.

import { button, make } from "./dom";
import { type Clicks, certainMove, fitting, following, leastMove } from "./gestures";
import type { Gesture, Part, Position, Spot } from "./protocol";

const MOVES_SHOWN = 12;
/** Pictures are larger than in a file, so that a finger can hit their spots. */
const ZOOM = 1.3;
const NONE: Clicks = { part: -1, spots: [] };

function svg(tag: string, attributes: Record<string, string>): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export class Board {
  readonly parts = make("div", { className: "parts" });
  readonly moves = make("div", { className: "moves", role: "group", ariaLabel: "Your moves" });
  private position?: Position;
  private clicks = NONE;
  /** By part and spot: the shape, and the margin round it that takes near misses. */
  private spots: [shape: SVGElement, margin: SVGElement][][] = [];
  private hasJustMoved = false;

  constructor(private readonly onMove: (move: number) => void) {}

  show(position: Position): void {
    const before = this.position;
    this.position = position;
    this.spots = [];
    // An empty heap would only take up room.
    const isEmpty = ({ image, spots }: Part) => image !== null && spots.length === 0 && position.parts.length > 1;
    this.parts.replaceChildren(
      ...position.parts.flatMap((part, index) => (isEmpty(part) ? [] : this.picture(part, index))),
    );
    this.select(NONE);
    if (before?.parts.length === position.parts.length && position.said.length > 0) this.markNew(before, position);
  }

  /** Outlines what the last move has put or painted, as its name may not say where. */
  private markNew(before: Position, { parts }: Position): void {
    parts.forEach(({ spots }, part) => {
      const looks = new Set(before.parts[part]?.spots.map(({ points, look }) => points + look));
      const isNew = spots.map(({ points, look }) => look !== "" && !looks.has(points + look));
      // A picture that has shifted is new everywhere.
      if (isNew.every(Boolean)) return;
      for (const [spot, [shape]] of this.spots[part]?.entries() ?? []) shape.classList.toggle("last", isNew[spot]);
    });
  }

  /** The second click of a double click must not make a second move. */
  private once(act: () => void): (event: UIEvent) => void {
    return ({ detail }) => {
      if (detail > 1 && this.hasJustMoved) return;
      this.hasJustMoved = false;
      act();
    };
  }

  private move(move: number): void {
    this.hasJustMoved = true;
    this.onMove(move);
  }

  private picture({ name, image, spots }: Part, part: number): HTMLElement {
    if (!image) return make("code", {}, name);
    const shapes = ({ points, isLine, name }: Spot, spot: number): [SVGElement, SVGElement] => {
      const tag = isLine ? "polyline" : "polygon";
      const shape = svg(tag, { points, class: "spot", role: "button", "aria-label": name });
      const margin = svg(tag, { points, class: "margin" });
      for (const element of [shape, margin]) {
        element.onclick = this.once(() => this.click(part, spot));
        element.onpointerenter = element.onfocus = () => this.preview(this.least(part, spot));
        element.onpointerleave = element.onblur = () => this.preview(undefined);
      }
      shape.onkeydown = (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        if (!event.repeat) this.click(part, spot);
      };
      return [shape, margin];
    };
    const own = spots.map(shapes);
    this.spots[part] = own;
    const layer = svg("svg", { viewBox: `0 0 ${image.width} ${image.height}` });
    layer.append(...own.map(([, margin]) => margin), ...own.map(([shape]) => shape));
    const surface = make("div", { className: "surface" }, make("img", { src: image.url, alt: name }), layer);
    surface.style.cssText = `--width: ${image.width * ZOOM}px; --ratio: ${image.width / image.height}`;
    return surface;
  }

  private fits(clicks: Clicks): Gesture[] {
    return fitting(this.position?.gestures ?? [], clicks);
  }

  /** The clicks so far with one more, or that one alone if it does not go on from them. */
  private extended(part: number, spot: number): Clicks {
    const more = { part, spots: [...(this.clicks.part === part ? this.clicks.spots : []), spot] };
    return this.fits(more).length > 0 ? more : { part, spots: [spot] };
  }

  private least(part: number, spot: number): Gesture | undefined {
    const clicks = this.extended(part, spot);
    const fits = this.fits(clicks);
    return fits.find(({ move }) => move === leastMove(fits, clicks));
  }

  private click(part: number, spot: number): void {
    const more = this.extended(part, spot);
    // A second click on a spot makes the least move that fits, or else lets go.
    const isAgain = more.spots.length === 1 && this.clicks.part === part && this.clicks.spots.includes(spot);
    const clicks = isAgain ? this.clicks : more;
    const fits = this.fits(clicks);
    const move = (isAgain ? leastMove : certainMove)(fits, clicks);
    if (move !== undefined) this.move(move);
    else this.select(isAgain || fits.length === 0 ? NONE : clicks);
  }

  private mark(className: string, gesture: Gesture | undefined): void {
    for (const marked of this.parts.querySelectorAll(`.${className}`)) marked.classList.remove(className);
    for (const spot of gesture?.changes ?? []) this.spots[gesture?.part ?? 0]?.[spot]?.[0].classList.add(className);
  }

  private preview(gesture: Gesture | undefined): void {
    this.mark("goes", gesture);
  }

  private gestureOf(wanted: number | null): Gesture | undefined {
    return [...this.fits(this.clicks), ...(this.position?.gestures ?? [])].find(({ move }) => move === wanted);
  }

  private select(clicks: Clicks): void {
    this.clicks = clicks;
    const { moves = [], hint = null } = this.position ?? {};
    const fits = this.fits(clicks);
    const next = new Set(fits.flatMap((gesture) => following(gesture, clicks.spots.length)));
    this.spots.forEach((own, part) => {
      const first = new Set(this.fits({ part, spots: [] }).flatMap((gesture) => following(gesture, 0)));
      own.forEach(([shape, margin], spot) => {
        const isChosen = part === clicks.part && clicks.spots.includes(spot);
        const follows = part === clicks.part && next.has(spot);
        const isOpen = isChosen || follows || first.has(spot);
        shape.ariaDisabled = margin.ariaDisabled = String(!isOpen);
        shape.ariaPressed = String(isChosen);
        shape.tabIndex = isOpen ? 0 : -1;
        shape.classList.toggle("follows", follows);
      });
    });
    this.mark("hinted", this.gestureOf(hint));
    this.preview(undefined);
    const shortest = fits.toSorted((a, b) => a.changes.length - b.changes.length).map(({ move }) => move);
    const offered = clicks === NONE ? [...(hint === null ? [] : [hint]), ...moves.keys()] : shortest;
    // Two moves have one name only if they are the same move in equal parts of a sum.
    const named = new Map<string, number>();
    for (const move of offered) if (!named.has(moves[move] ?? "")) named.set(moves[move] ?? "", move);
    this.list([...named], hint ?? leastMove(fits, clicks), named.size <= 2.5 * MOVES_SHOWN ? named.size : MOVES_SHOWN);
  }

  private list(moves: [name: string, move: number][], marked: number | undefined, most: number): void {
    const one = ([name, move]: [string, number]) => {
      const element = make("button", { type: "button", className: move === marked ? "primary" : "" }, name);
      element.onclick = this.once(() => this.move(move));
      element.onpointerenter = element.onfocus = () => this.preview(this.gestureOf(move));
      element.onpointerleave = element.onblur = () => this.preview(undefined);
      return element;
    };
    const more = button(`and ${moves.length - most} more…`, () => {
      this.list(moves, marked, moves.length);
      this.moves.querySelectorAll("button")[most]?.focus();
    });
    this.moves.replaceChildren(...moves.slice(0, most).map(one), ...(moves.length > most ? [more] : []));
  }
}
