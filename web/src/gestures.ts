// Which moves the clicks so far could make.

import type { Gesture } from "./protocol";

export interface Clicks {
  part: number;
  spots: number[];
}

export function fitting(gestures: Gesture[], { part, spots }: Clicks): Gesture[] {
  const fits = (gesture: Gesture) =>
    gesture.order === "fixed"
      ? spots.every((spot, index) => gesture.spots[index] === spot)
      : new Set(spots).size === spots.length && spots.every((spot) => gesture.spots.includes(spot));
  return gestures.filter((gesture) => gesture.part === part && fits(gesture));
}

function onlyMove(gestures: Gesture[]): number | undefined {
  const [first] = gestures;
  return gestures.every(({ move }) => move === first?.move) ? first?.move : undefined;
}

/** The move that has just these clicks, though others may have more. */
export function exactMove(fits: Gesture[], { spots }: Clicks): number | undefined {
  return onlyMove(fits.filter((gesture) => gesture.spots.length === spots.length));
}

/** The move to make at once, if the clicks leave no doubt. */
export function certainMove(fits: Gesture[], clicks: Clicks): number | undefined {
  if (exactMove(fits, clicks) !== undefined) return onlyMove(fits);
  // A bite of Chomp is known by its first row, though larger bites take the same counter there.
  const begun = fits.filter(({ order, spots }) => order === "enough" && spots[0] === Math.min(...clicks.spots));
  return onlyMove(begun) ?? (fits[0]?.order === "enough" ? onlyMove(fits) : undefined);
}
