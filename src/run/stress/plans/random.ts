import {createHash} from 'node:crypto';

/** Numbers that depend only on the seed and a name, so a scenario run alone gets the trials it had in a whole run. */
export class Random {
  #drawn = 0;

  constructor(
    private readonly seed: number,
    private readonly name: string,
  ) {}

  /** From `least` to `most`, inclusive. */
  between(least: number, most: number): number {
    const bytes = createHash('sha256').update(`${this.seed} ${this.name} ${this.#drawn++}`).digest();
    return least + (bytes.readUInt32BE() % (most - least + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }

  shuffle<Item>(items: readonly Item[]): Item[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.between(0, left.length - 1), 1));
  }
}
