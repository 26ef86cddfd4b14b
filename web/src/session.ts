// The definitions in force. They outlive a worker that is stopped.

import { Engine } from "./engine";
import type { Send } from "./play";
import type { Ending, Result } from "./protocol";

/** A worker never gives memory back, so one that holds this much is replaced before a run. */
const LARGE_BYTES = 256 << 20;
const LIMIT_REACHED = 3;

type Take = (results: Result[]) => void;

export class Session {
  readonly engine = new Engine();
  /** The statements that have defined something, in order. */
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
    this.engine.stop(new Error("Stopped."));
  }

  /** Forgets the definitions, and ends whatever is running. */
  run(text: string, take: Take): Promise<Ending> {
    if (this.isBusy || this.engine.memory > LARGE_BYTES) this.stop();
    this.definitions = "";
    this.isLost = false;
    this.age++;
    return this.work(() => this.ask("run", text, take));
  }

  enter(text: string, take: Take): Promise<Ending> {
    return this.work(async () => {
      if (this.isLost && this.definitions) {
        take([
          { kind: "note", text: "The earlier definitions are made again first, with what their `let`s computed." },
        ]);
        this.isLost = false;
        const shown = ({ kind }: Result) => kind === "error" || kind === "progress";
        await this.engine.ask("run", { text: this.definitions }, (results) => take(results.filter(shown)));
      }
      this.isLost = false;
      return this.ask("enter", text, take);
    });
  }

  /** The means to play a game that has just been offered. */
  player(match: number): Send {
    const age = this.age;
    return async (action, show) => {
      if (age !== this.age) throw new Error("This game was stopped. Run its `play` again.");
      await this.work(async () => {
        let position = await this.engine.ask("play", { match, ...action });
        for (show(position); position.awaitsReply; show(position)) {
          position = await this.engine.ask("play", { match, action: "reply" });
        }
      });
    };
  }

  /** Work that belongs together counts as busy throughout. */
  async work<T>(task: () => Promise<T>): Promise<T> {
    this.onBusy(++this.open > 0);
    try {
      return await task();
    } finally {
      this.onBusy(--this.open > 0);
    }
  }

  private async ask(kind: "run" | "enter", text: string, take: Take): Promise<Ending> {
    const ending = await this.engine.ask(kind, { text }, (results) => {
      for (const result of results) if (result.kind === "definition") this.definitions += result.text;
      take(results.filter((result) => result.kind !== "definition"));
    });
    if (ending.status === LIMIT_REACHED && this.engine.memory > LARGE_BYTES) this.stop();
    return ending;
  }
}
