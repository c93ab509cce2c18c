import {clearScreenDown, moveCursor} from 'node:readline';
import {clip} from '../model/lines.js';
import type {Notice, ProblemNotice} from '../model/notice.js';
import {showElapsed} from '../model/words.js';
import {drawCulprits} from './culprits.js';
import {styleOf} from './style.js';

const REDRAW_MS = 1000;

/** Keeps a list of what is wrong right now at the foot of a terminal. */
export class ProblemScreen {
  readonly #problems = new Map<string, ProblemNotice>();
  readonly #startedAt = Date.now();
  #drawnAt = Date.now();
  #height = 0;

  constructor(
    private readonly stream: NodeJS.WriteStream,
    private readonly hide: <Data>(data: Data) => Data,
  ) {}

  take(notice: Notice): void {
    if (notice.type !== 'problem') return;
    const key = JSON.stringify([notice.rule, notice.object]);
    if (notice.event === 'began') this.#problems.set(key, notice);
    else this.#problems.delete(key);
  }

  advance(now: number): void {
    if (now === Infinity) return this.clear();
    if (now - this.#drawnAt < REDRAW_MS) return;
    this.#drawnAt = now;
    const {columns, rows} = this.stream;
    const style = {...styleOf(this.stream), width: columns - 1};
    const since = (at: number): string => showElapsed(Math.round((now - at) / 1000) * 1000);
    const problems = [...this.#problems.values()].map((each) => ({...this.hide(each), age: since(each.at)}));
    const title = `${problems.length === 0 ? 'Nothing wrong seen' : 'Wrong right now'}, after ${since(this.#startedAt)}`;
    const lines = ['', style.paint('bold', clip(title, style.width)), ...drawCulprits(problems, style)];
    // What has scrolled off the top could not be drawn over.
    const shown = lines.length < rows ? lines : [...lines.slice(0, rows - 2), clip('… and more', style.width)];
    this.clear();
    this.stream.write(`${shown.join('\n')}\n`);
    this.#height = shown.length;
  }

  clear(): void {
    if (this.#height === 0) return;
    moveCursor(this.stream, 0, -this.#height);
    clearScreenDown(this.stream);
    this.#height = 0;
  }
}
