/** A condition of the whole cluster or controller that some trials need, and that would disturb the rest. */
export interface Mode {
  name: string;
  begin?(): Promise<void> | void;
  end?(): Promise<void> | void;
}

export const CALM: Mode = {name: 'calm'};

interface Waiter {
  who: object;
  mode: Mode;
  admit(): void;
}

/**
 * Decides who may act. Those on stage all want the same mode, and are few enough for the controller to keep up with.
 * A trial that is only waiting steps off, so that waits overlap.
 */
export class Stage {
  /** Counts the changes of mode. */
  turn = 0;
  #limit: number;
  #mode = CALM;
  #changing = false;
  readonly #acting = new Set<object>();
  #waiting: Waiter[] = [];

  constructor(
    limit: number,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.#limit = limit;
  }

  set limit(limit: number) {
    this.#limit = limit;
    this.#admit();
  }

  /** `first` jumps the queue: for work that other trials are waiting on, and for trials that are under way. */
  enter(who: object, mode: Mode = CALM, first = false): Promise<void> {
    if (this.#acting.has(who) && mode.name === this.#mode.name) return Promise.resolve();
    return new Promise((admit) => {
      this.#waiting[first ? 'unshift' : 'push']({who, mode, admit});
      this.leave(who);
    });
  }

  leave(who: object): void {
    this.#acting.delete(who);
    this.#admit();
  }

  #admit(): void {
    if (this.#changing) return;
    this.#waiting = this.#waiting.filter((waiter) => {
      if (waiter.mode.name !== this.#mode.name || this.#acting.size >= this.#limit) return true;
      this.#acting.add(waiter.who);
      waiter.admit();
      return false;
    });
    const next = this.#waiting[0]?.mode ?? CALM;
    if (this.#acting.size === 0 && next.name !== this.#mode.name) void this.#change(next);
  }

  async #change(next: Mode): Promise<void> {
    this.#changing = true;
    try {
      await this.#mode.end?.();
      await next.begin?.();
    } catch (error) {
      this.onFailure(error);
    }
    this.#mode = next;
    this.turn++;
    this.#changing = false;
    this.#admit();
  }
}
