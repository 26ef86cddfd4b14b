// The right to overwrite a stored program, which one tab has at a time. The browser takes it back when the tab closes.

export class Lease {
  private isEnded = false;
  private release = () => {};

  /** A program that this tab has just made is held from the start, as no other tab knows it yet. */
  constructor(
    id: string,
    public isHeld: boolean,
  ) {
    const hold = async (lock: Lock | null) => {
      if (!lock || this.isEnded) return;
      this.isHeld = true;
      await new Promise<void>((release) => {
        this.release = release;
      });
    };
    // A page that is not served securely has no locks, and one without storage is refused them.
    navigator.locks?.request(`sprague.program.${id}`, { ifAvailable: true }, hold).catch(() => {});
  }

  end(): void {
    this.isEnded = true;
    this.release();
  }
}
