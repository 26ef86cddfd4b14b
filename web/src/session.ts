// The definitions in force. They outlive a worker that is stopped.

import { Engine } from "./engine";
import type { Action, Ending, Position, Result } from "./protocol";

/** A worker never gives memory back, so one that holds this much is replaced before a run. */
const LARGE_BYTES = 256 << 20;
const LIMIT_REACHED = 3;

type Take = (results: Result[]) => void;

export class Session {
  readonly engine = new Engine();
  private definitions = "";
  private isLost = false;
  /** Counts the times that the worker has forgotten its games. */
  private age = 0;
  private open = 0;

  /** `onBusy` is told whenever work starts or ends. */
  constructor(private readonly onBusy: (isBusy: boolean) => void) {
    this.engine.onLoss = () => {
      this.isLost = true;
      this.age++;
    };
  }

  get isBusy(): boolean {
    return this.open > 0;
  }

  stop(): void {
    this.engine.stop("Stopped.");
  }

  /** Forgets the definitions, and ends whatever is running. */
  run(text: string, take: Take): Promise<Ending> {
    if (this.isBusy || this.engine.memory > LARGE_BYTES) this.stop();
    this.definitions = "";
    this.isLost = false;
    this.age++;
    return this.work(async () => this.keep(await this.engine.ask("run", { text }, take)));
  }

  enter(text: string, take: Take): Promise<Ending> {
    return this.work(async () => {
      if (this.isLost) {
        this.isLost = false;
        await this.engine.ask("run", { text: this.definitions });
      }
      return this.keep(await this.engine.ask("enter", { text }, take));
    });
  }

  /** The means to play a game that has just been offered. */
  player(match: number): (action: Action) => Promise<Position> {
    const age = this.age;
    return async (action) => {
      if (age !== this.age) throw new Error("This game was stopped. Run its `play` again.");
      return this.work(() => this.engine.ask("play", { match, ...action }));
    };
  }

  private keep(ending: Ending): Ending {
    this.definitions = ending.definitions;
    if (ending.status === LIMIT_REACHED && this.engine.memory > LARGE_BYTES) this.stop();
    return ending;
  }

  private async work<T>(task: () => Promise<T>): Promise<T> {
    this.onBusy(++this.open > 0);
    try {
      return await task();
    } finally {
      this.onBusy(--this.open > 0);
    }
  }
}
