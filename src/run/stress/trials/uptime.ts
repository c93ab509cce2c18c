/** Since when the controller has been at work. Time before that is not held against it. Only `Restarts` changes it. */
export class Uptime {
  #since = 0;

  /** 0 until the first restart, and Infinity while the controller is stopped. */
  get since(): number {
    return this.#since;
  }

  markDown(): void {
    this.#since = Infinity;
  }

  markUp(now: number): void {
    this.#since = now;
  }
}
