// The inputs at the prompt. Each waits in view for the work before it, so that it stands above its own results.

import { make } from "./dom";

export class Queue {
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly list: HTMLElement) {}

  /** Later inputs wait for this too. */
  follow(work: Promise<unknown>): void {
    this.last = Promise.allSettled([this.last, work]);
  }

  add(text: string, start: () => Promise<unknown>): Promise<unknown> {
    const row = make("li", {}, make("code", {}, text), make("span", {}, " waiting"));
    this.list.append(row);
    const done = this.last.then(() => {
      row.remove();
      return start();
    });
    this.follow(done);
    return done;
  }
}
