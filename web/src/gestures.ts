// Which moves the clicks so far could make.

import type { Gesture } from "./protocol";

export interface Clicks {
  part: number;
  spots: number[];
}

export function fitting(gestures: Gesture[], { part, spots }: Clicks): Gesture[] {
  const fits = (gesture: Gesture) =>
    spots.every((spot, index) => following(gesture, index).includes(spot)) &&
    (gesture.order === "fixed" || new Set(spots).size === spots.length);
  return gestures.filter((gesture) => gesture.part === part && fits(gesture));
}

/** The spots that may be clicked after so many clicks. */
export function following({ order, spots, changes }: Gesture, done: number): number[] {
  if (order === "fixed") return spots.slice(done, done + 1);
  return done === 0 ? spots : changes;
}

function onlyMove(gestures: Gesture[]): number | undefined {
  const [first] = gestures;
  return gestures.every(({ move }) => move === first?.move) ? first?.move : undefined;
}

/** The least move that the clicks make, though others may go on from them. */
export function leastMove(fits: Gesture[], { spots }: Clicks): number | undefined {
  const whole = fits.filter(({ order, changes }) => order === "enough" || changes.length === spots.length);
  const least = Math.min(...whole.map(({ changes }) => changes.length));
  return onlyMove(whole.filter(({ changes }) => changes.length === least));
}

/** The move to make at once, if the clicks leave no doubt. */
export function certainMove(fits: Gesture[], clicks: Clicks): number | undefined {
  return leastMove(fits, clicks) === undefined ? undefined : onlyMove(fits);
}
